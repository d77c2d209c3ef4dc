"""What the commands do. Each imports only what it needs, so that `fit` starts quickly."""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualiser import options
from visualiser.app.opening import Opening
from visualiser.app.settings import GIVEN, OPENING
from visualiser.app.work import Work
from visualiser.cli.arguments import RECIPE
from visualiser.data.examples import EXAMPLES
from visualiser.engine.report import Report, notes, prediction_words, strict
from visualiser.errors import InputError


def serve(given: argparse.Namespace) -> None:
    from visualiser.app.lesson import read_lesson_file
    from visualiser.app.server import serve

    if given.data and given.data.lower().endswith(".toml"):
        given.data, given.lesson = None, given.data
    opening = _opening(given)
    if given.lesson:
        read_lesson_file(given.lesson)
        opening = replace(opening, lesson=str(Path(given.lesson).expanduser().resolve()))
    _work(opening)  # so that bad input is refused here, and not in every visitor's browser
    where = {"host": given.host, "port": given.port, "visitors": given.visitors}
    serve(opening.environment(), browser=not given.no_browser, **where)


def fit(given: argparse.Namespace) -> None:
    cases = [options.NEW_CASE.check(case) for case in given.predict]
    work = _work(_opening(given))
    work.advance()
    runs = work.runs
    if given.json and len(runs) > 1:
        raise InputError("--json describes one run, so it takes one --rule.")
    if given.json:
        report, exact = Report(runs[0]).json(), work.problem.exact
        if cases:
            report["predictions"] = [
                {
                    "x": case,
                    "descent": strict(runs[0].predict([case])[0]),
                    "exact": exact and strict(exact.predict([case])[0]),
                }
                for case in cases
            ]
        print(json.dumps(report, allow_nan=False))
    else:
        print(
            "\n\n".join(
                "\n".join([repr(run), *(prediction_words(run, case) for case in cases)])
                for run in runs
            )
        )


def save(given: argparse.Namespace) -> None:
    from tqdm import tqdm

    from visualiser.export.save import save, writer_for

    writer_for(Path(given.output))  # refuse a wrong suffix before the work, not after it
    opening = _opening(given)
    if opening.file and Path(given.output).expanduser().resolve() == Path(opening.file):
        raise InputError(f'"{given.output}" is the data itself. Give -o another name.')
    names = ("frames", "fps", "size", "title", "panels", "by", "step")
    choices = {name: getattr(given, name) for name in names}
    pair = given.pair and given.pair.split(",")
    work = _work(opening)
    work.advance()
    bar_format = "{desc} {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(desc=given.output, total=1, disable=None, leave=False, bar_format=bar_format) as bar:
        save(
            given.output,
            work.runs,
            pair=pair,
            progress=lambda done: bar.update(done - bar.n),
            **choices,
        )
    for note in notes(work.problem):
        print(note)
    print(f"Wrote {given.output}. {work.runs[0].verdict.headline}")


def _work(opening: Opening) -> Work:
    settings, source = opening.read()
    return Work(source, settings)


def _opening(given: argparse.Namespace) -> Opening:
    def chosen(*names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(given, name)) is not None}

    first, *others = given.rule or [None]
    recipe = chosen(*(option.name for option in RECIPE))
    file = None
    if given.data is None:
        recipe = {"scaling": OPENING.scaling} | recipe
    elif given.data not in EXAMPLES:
        file = os.path.abspath(Path(given.data).expanduser())  # noqa: PTH100  (/dev/stdin is a link)
    settings = {
        "data": GIVEN if file else given.data or OPENING.data,
        **chosen("x", "y", "positive"),
        **recipe,
        "rule": first,
        "pins": [recipe | {"rule": rule} for rule in others],
    }
    return Opening(settings, file, given.sheet, given.encoding)
