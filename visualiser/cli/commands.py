"""What the commands do. Each imports only what it needs, so that `fit` starts quickly."""

import argparse
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from visualiser import options
from visualiser.cli.arguments import PICTURE
from visualiser.cli.choices import opening_from
from visualiser.data.cases import case_from_text
from visualiser.errors import InputError
from visualiser.explain.as_json import as_json
from visualiser.explain.remarks import notes, prediction_words
from visualiser.state.computation import Computation
from visualiser.state.opening import STANDARD_INPUT, Opening
from visualiser.state.settings import GIVEN
from visualiser.state.source import Source
from visualiser.text import counted, listed

DATA_ARE_IN_THE_PAGE = "Each page holds the data's points, so anyone who can open it can read them."


def serve(given: argparse.Namespace) -> None:
    # Jupyter's optional checker of web addresses takes a second to import, and is never used here.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from visualiser.app.server import serve
    from visualiser.lessons.lesson import read_lesson_file
    from visualiser.lessons.prepared import prepare

    if given.data and given.data.lower().endswith(".toml"):
        given.data, given.lesson = None, given.data
    if given.data == STANDARD_INPUT:
        raise InputError("The page can't read standard input. Save the table, and name that file.")
    opening = opening_from(given)
    # Bad input is refused here, and not in every visitor's browser.
    computation = _computation(opening)
    folder = mkdtemp(prefix="visualiser-")
    try:
        if given.lesson:
            lesson, settings = read_lesson_file(given.lesson), computation.settings
            own_data = {GIVEN: computation.source} if opening.file else {}
            prepare(given.lesson, lesson, own_data, settings.notation, settings.convention)
            # Every visitor gets the lesson as it is now, even if its file is edited later.
            (copy := Path(folder, "lesson.toml")).write_bytes(lesson.content)
            opening = replace(opening, lesson=str(copy))
        where = {"host": given.host, "port": given.port, "visitors": given.visitors}
        serve(opening.environment(), browser=not given.no_browser, **where)
    finally:  # TemporaryDirectory can recurse for ever on a folder that is still in use.
        shutil.rmtree(folder, ignore_errors=True)


def publish(given: argparse.Namespace) -> None:
    from visualiser.export.publish import check_folder, publish
    from visualiser.lessons.lesson import bundled, read_lesson_file
    from visualiser.lessons.prepared import prepare

    lessons = []
    for name in given.lessons or bundled():
        if name in bundled():
            lessons.append((name, bundled()[name]))
        elif name.lower().endswith(".toml"):
            lessons.append((Path(name).stem, read_lesson_file(name)))
        else:
            names = listed(list(bundled()), "or", most=50)
            raise InputError(f'"{name}" is not a .toml file, or one of {names}.')
    folder, notes = Path(given.output).expanduser(), list[str]()
    check_folder(folder, [name for name, _ in lessons])
    own_data = {GIVEN: Source.read(given.data)} if given.data else {}
    preferences = options.NOTATION.check(given.notation), options.CONVENTION.check(given.convention)
    prepared = [prepare(name, lesson, own_data, *preferences) for name, lesson in lessons]
    with _progress_bar("") as bar:
        for name, share in publish(folder, prepared, notes):
            if bar.desc != name and bar.disable:  # a log gets a line for each page
                print(f"Writing {name}.html", flush=True)
            bar.desc = name
            bar.update(share - bar.n)
    done = f"Wrote {counted(len(prepared), 'lesson')} and index.html to {given.output}."
    print(*notes, done, DATA_ARE_IN_THE_PAGE, sep="\n")


def _progress_bar(name: str) -> Any:
    from tqdm import tqdm

    bar_format = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    bar = tqdm(desc=name, total=1, disable=None, leave=False, bar_format=bar_format)
    bar.desc = name  # one that is turned off has none
    return bar


def fit(given: argparse.Namespace) -> None:
    settings, source = opening_from(given).read()
    if given.json and settings.pins:
        raise InputError("--json describes one run, so it takes one --rule.")
    cases = []
    if given.predict:  # read these before the slow part, in case one is wrong
        data = source.table.dataset(settings.x, settings.y, settings.positive)
        cases = [case_from_text(case, data) for case in given.predict]
    computation = Computation(source, settings)
    computation.advance()
    reports = [run.report(None, settings.threshold, settings.notation) for run in computation.runs]
    if given.json:
        print(json.dumps(as_json(reports[0], cases), allow_nan=False))
    else:
        texts = (
            [repr(each), *(prediction_words(each.run, case, settings.threshold) for case in cases)]
            for each in reports
        )
        print("\n\n".join("\n".join(lines) for lines in texts))


def save(given: argparse.Namespace) -> None:
    from visualiser.export.save import refuse_to_replace_data, save, writer_for

    # Whatever can be refused without the fit is refused before it.
    output, opening = Path(given.output).expanduser(), opening_from(given)
    writer_for(output)
    for data_file in (opening.file, opening.validation_file):
        refuse_to_replace_data(output, Path(data_file) if data_file else None)
    given_options = [option for option in PICTURE if getattr(given, option.name) is not None]
    choices = {option.name: option.check(getattr(given, option.name)) for option in given_options}
    pair = given.pair and given.pair.split(",")
    computation = _computation(opening)
    computation.advance()
    with _progress_bar(given.output) as bar:
        save(
            given.output,
            computation.runs,
            pair=pair,
            **({"vary": given.vary} if given.vary else {}),
            notation=computation.settings.notation,
            threshold=computation.settings.threshold,
            step=given.step,
            progress=lambda done: bar.update(done - bar.n),
            **choices,
        )
    for note in notes(computation.problem):
        print(note)
    print(*computation.picture().verdicts, f"Wrote {given.output}.", sep="\n")
    if output.suffix.lower() == ".html":
        print(DATA_ARE_IN_THE_PAGE)


def _computation(opening: Opening) -> Computation:
    settings, source = opening.read()
    return Computation(source, settings)
