"""The words and numbers under the picture: the verdict, and the contents of each tab."""

from collections.abc import Callable, Sequence
from html import escape

from visualiser import markup
from visualiser.app.controls import data
from visualiser.app.controls.control import Control, Looks
from visualiser.app.session import Session
from visualiser.app.wording import with_control_names
from visualiser.engine.solution import Solution
from visualiser.explain import exact_working, working
from visualiser.explain.forecast import forecast_words
from visualiser.explain.glossary import with_glossary
from visualiser.explain.remarks import notes, prediction_words, quality_in_words, validation_words
from visualiser.explain.report import Report
from visualiser.markup import heading, paragraphs
from visualiser.state.readings import verdict_html
from visualiser.text import counted, listed, number
from visualiser.views.fonts import advice_for

PREVIEW_COLUMNS = 40
COLUMNS_IN_SIGHT = 8
MOST_ROWS_FOR_MEASURES = 100_000  # while playing, a longer table's ROC curve would be too slow
HINT = (
    "Drag a point or the line, click to add a point, or click the contour to start from there. "
    "On a touch screen, hold your finger still first."
)


def tabs(session: Session) -> list[tuple[str, str]]:
    """While a class is guessing, the exact solution has no tab."""
    problem, count = session.run.problem, len(session.computation.data.notes)
    is_formula = problem.exact and not problem.exact.steps
    exact = [("equation", "Normal equation" if is_formula else "Exact solution")]
    return [
        ("results", "Results"),
        ("working", "This step"),
        *(exact if session.settings.show_exact else []),
        (data.TAB, f"Data ({counted(count, 'note')})" if count else "Data"),
    ]


def _step(session: Session) -> int:
    return int(session.picture.traces[0].step_at(session.position))


def _verdict(session: Session) -> str:
    settings, run = session.settings, session.run
    if unfinished := session.computation.unfinished:
        slowest = unfinished[0]
        bar = f'<progress value="{slowest.steps}" max="{slowest.plan.iterations}"></progress>'
        return f"<p><b>Descending…</b> {bar} {counted(slowest.steps, 'step')} so far.</p>"
    if not settings.show_exact:
        cost = f"At step {_step(session):,}, the cost is {number(run[_step(session)].cost, 4)}."
        return f"<p><b>{cost}</b> The exact answer is hidden.</p>"
    is_earlier = session.position < session.picture.last and not settings.label
    lead = "At the end of the run: " if is_earlier else ""
    html = verdict_html(session.computation, session.picture, lead)
    if case := settings.new_case:
        html = paragraphs(prediction_words(run[_step(session)], case, settings.threshold)) + html
    is_alone = len(session.picture.runs) == 1 and not (case or session.state.open_lesson)
    if is_alone and not session.history.past and _can_edit(session):
        html += f"<p><small>{HINT}</small></p>"
    return html


def _can_edit(session: Session) -> bool:
    problem = session.run.problem
    return len(problem.terms) == 2 and not problem.labels and session.settings.panels is None


def _table(session: Session) -> str:
    settings, run, step = session.settings, session.run, _step(session)
    report = Report(run, run.verdict, step, settings.threshold, settings.show_exact)
    in_full = run.problem.rows <= MOST_ROWS_FOR_MEASURES or session.playhead is None
    html = heading(f"Step {step:,}, beside the exact answer") + report.table_html(in_full)
    confusions = "".join(markup.table(head, body) for head, *body in report.confusions())
    return with_glossary(html + confusions)


def _remarks(session: Session) -> str:
    run, data_notes = session.run, session.computation.data.notes
    if not session.settings.show_exact:
        return ""
    about_the_model = notes(run.problem)[len(data_notes) :]
    words = [
        _before_and_after(session),
        validation_words(run),
        forecast_words(run.forecast),
        *about_the_model,
    ]
    return with_glossary(paragraphs(*words))


def _before_and_after(session: Session) -> str:
    computation, lesson = session.computation, session.state.open_lesson
    edits = computation.settings.edits
    if not edits or (lesson and lesson.answered.settings.edits == edits):
        return ""
    edited, unchanged = f"You have edited {counted(len(edits), 'point')}.", "The file is unchanged."
    before, after = computation.unedited.exact, computation.problem.exact
    if not (before and after):
        return f"{edited} {unchanged}"
    names = [computation.problem.quality_name, *computation.problem.terms]
    changes = [
        f"{name} from {was} to {now}"
        for name, was, now in zip(names, _main_numbers(before), _main_numbers(after), strict=True)
        if was != now
    ]
    effect = f"changed {listed(changes, most=5)}" if changes else "hardly changed the fit"
    return f"{edited} That {effect}. {unchanged}"


def _main_numbers(fit: Solution) -> list[str]:
    coefficients = [number(value, 4) for value in fit.coefficients]
    return [quality_in_words(fit.problem, fit.quality), *coefficients]


def _working(session: Session) -> str:
    run, notation = session.run, session.picture.notation
    if not session.settings.show_exact and not session.position:
        return working.cost_html(run.problem, notation)
    return working.step_html(run, _step(session), notation)


def _equation(session: Session) -> str:
    return exact_working.exact_html(session.run.problem, session.picture.notation)


def _busy(session: Session) -> str:
    return f"<progress></progress> {session.busy}" if session.busy else ""


def _notes(session: Session) -> str:
    if data.is_unreadable(session):
        return ""
    found = data.current_table(session).notes if session.draft else session.computation.data.notes
    return paragraphs(*map(with_control_names, found), advice_for(session.computation.data))


def _preview(session: Session) -> str:
    """The header, the first rows, and the rows that were left out in reading."""
    table, (x, y) = data.current_table(session), data.chosen_columns(session)
    if data.is_unreadable(session):
        return heading("This could not be read. Try another sheet, header or encoding.")
    order = list(range(len(table.names)))
    if len(order) > COLUMNS_IN_SIGHT:  # then bring the chosen ones to the front
        order.sort(key=lambda place: (table.names[place] != y, table.names[place] not in x))
    order, roles = order[:PREVIEW_COLUMNS], dict.fromkeys(x, "gd-feature") | {y or "": "gd-target"}

    def row(name: str, cells: Sequence[str], tag: str) -> str:
        shown = (
            f'<{tag} class="{roles.get(table.names[p], "")}">{escape(cells[p][:200])}</{tag}>'
            for p in order
        )
        return f"<tr><th>{name}</th>{''.join(shown)}</tr>"

    word = table.rows.word
    rows = {
        table.rows.number(at): row(f"{word} {table.rows.number(at):,}", cells, "td")
        for at, cells in enumerate(table.preview(3))
    }
    for line, text in table.left_out:
        cell = f'<td colspan="{len(order)}">{escape(text[:200])}</td>'
        rows[line] = f'<tr class="gd-left-out"><th>{word} {line:,}, left out</th>{cell}</tr>'
    line = table.header_line or 0
    head = row(f"header, {word} {line:,}" if line else "", table.names, "th")
    size = f"{counted(len(table), 'row')}, {counted(len(table.names), 'column')}"
    body = "".join(rows[line] for line in sorted(rows))
    return (
        heading(f"{table.name}: {size}")
        + f"<div><table><thead>{head}</thead><tbody>{body}</tbody></table></div>"
    )


def _readout(name: str, place: str, html: Callable[[Session], str]) -> Control:
    def looks(session: Session) -> Looks:
        return {"value": value} if (value := html(session)) else None

    return Control(name, "html", "", place, looks)


CONTROLS = [
    _readout("busy", "status", _busy),
    _readout("verdict", "verdict", _verdict),
    _readout("table", "results", _table),
    _readout("remarks", "results", _remarks),
    _readout("working", "working", _working),
    _readout("equation", "equation", _equation),
    _readout("notes", data.TAB, _notes),
    _readout("preview", data.TAB, _preview),
]
