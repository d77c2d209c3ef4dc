"""The sweep: one thing varied at a time, for both models, through every interface.

The base is 100 rows, one feature and 300 iterations. Features vary on 10,000 rows, since 300 need
more than 100. The seed is one that no other benchmark uses. Samples are few, so this finds gaps
and doesn't size them finely. To rank them, each figure is held to its nearest headline target.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import textbook
from benchmarks.browser import chromium, log_at_rest, our_page, tab
from benchmarks.cases import MILLION, Case
from benchmarks.descent import beside_textbook
from benchmarks.exports import our_export
from benchmarks.hosts import lab, voila, write_cell
from benchmarks.measuring import in_turns, python, seconds, visualiser
from benchmarks.report import Row
from benchmarks.slider import slide_ipympl, slide_ours, write_ipympl
from driving import Driver

BASE = Case(iterations=300, seed=2718)
VARIATIONS = {
    "base": {},
    "10,000 rows": {"rows": 10_000},
    "a million rows": {"rows": MILLION},
    "10 features": {"rows": 10_000, "features": 10},
    "300 features": {"rows": 10_000, "features": 300},
    "50 iterations": {"iterations": 50},
    "100,000 iterations": {"iterations": 100_000},
}
CASES = {
    f"{model}, {name}": replace(BASE, model=model, **changes)
    for model in ("linear", "logistic")
    for name, changes in VARIATIONS.items()
}
MOVES = 4
EXPLORE = """import visualiser as gd
from benchmarks.cases import Case
case = {case!r}
display(gd.explore(case.descend(*case.arrays())))"""


def arguments(case, folder):
    """The command line's words for the run that `case.descend` makes."""
    run = ("--learning-rate", case.learning_rate, "--iterations", case.iterations)
    return case.write_csv(folder), *run, "--tolerance", 0


def outside_the_browser(folder):
    """Descent beside the textbook loop, `fit` beside pandas reading, GIFs beside the base's."""
    output, base = folder / "out.gif", {}
    our_export(output, BASE, *BASE.arrays(), frames=2)  # loads the fonts
    for name, case in CASES.items():
        is_headline = (case.model, case.rows) == ("logistic", MILLION)
        target = {"faster": 2.5} if is_headline else {"within": 2}
        yield beside_textbook(f"Python, descent: {name}", case, 2, **target)

        path, *run = arguments(case, folder)
        read = partial(python, "-c", f"import pandas; pandas.read_csv({str(path)!r})")
        times = in_turns(partial(visualiser, "fit", path, *run), read, repeats=1)
        yield Row(f"Command line, fit: {name}", "s", *times, "pandas reading", within=2)

        for interface, save in {
            "Python": partial(our_export, output, case, *case.arrays()),
            "Command line": partial(visualiser, "gif", path, *run, "-o", output),
        }.items():
            work, taken = f"{interface}, GIF: {name}", seconds(save)
            if name.endswith("base"):
                base[interface] = taken
                yield Row(work, "s", taken)
            else:
                allowed = 2 if case.model == "linear" else 4
                yield Row(work, "s", taken, base[interface], "base", within=allowed)


def in_the_browser(browser, folder, cases, density):
    """The slider to the whole run, beside ipympl in the same host, as in the slider group."""

    def beside_ipympl(host, name, ui, open_peer):
        case = cases[name]
        ours, (x, y) = slide_ours(ui, MOVES), case.arrays()
        write_ipympl(folder, case.model, textbook.design(x), y, ours)
        peer = slide_ipympl(open_peer(), MOVES)
        work = f"{host}, slider: {name}{', high density' * (density > 1)}"
        return Row(work, "ms", ours.whole, peer, "ipympl", faster=8)

    with voila(folder, extensions=["jupyter-matplotlib"]) as server, tab(browser, density) as page:

        def open_in_voila():
            page.goto(server.url)
            return page

        for name, case in cases.items():
            with our_page(browser, *arguments(case, folder), density=density) as (ui, _):
                yield beside_ipympl("Voila", name, ui, open_in_voila)

    with lab(browser, folder, density) as run_cell:
        for name, case in cases.items():
            write_cell(folder, EXPLORE.format(case=case))
            ui = Driver(run_cell())
            log_at_rest(ui.page, quiet=0.5)
            yield beside_ipympl("JupyterLab", name, ui, run_cell)


def rows():
    bases = {name: case for name, case in CASES.items() if name.endswith("base")}
    with TemporaryDirectory() as folder:
        yield from outside_the_browser(Path(folder))
        with chromium() as browser:
            yield from in_the_browser(browser, Path(folder), CASES, density=1)
            yield from in_the_browser(browser, Path(folder), bases, density=2)
