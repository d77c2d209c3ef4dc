"""The command line: serve, fit, gif and save."""

import argparse
import json
import os
import re
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from visualiser import options
from visualiser.app.opening import Opening
from visualiser.app.settings import GIVEN, OPENING
from visualiser.app.work import Work
from visualiser.data.examples import EXAMPLES
from visualiser.engine.report import Report, notes, prediction_words, strict
from visualiser.errors import InputError
from visualiser.options import Option

RECIPE = [each for each in options.OF_THE_PROBLEM + options.OF_THE_RUN if each is not options.RULE]


def main(arguments: Sequence[str] | None = None) -> int:
    words = _with_command(list(sys.argv[1:] if arguments is None else arguments))
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # θ in an old code page
    warnings.formatwarning = lambda message, *_, **__: f"visualiser: {message}\n"
    try:
        given = _parser().parse_args(words)
        given.action(given)
        sys.stdout.flush()
    except InputError as error:
        print(f"visualiser: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("visualiser: There is not enough memory. Try fewer rows or terms.", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as with `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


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


def _with_command(words: list[str]) -> list[str]:
    """No command means serve. Also join `--start -1,2`, which argparse would take for a flag."""
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    joined: list[str] = []
    for word in words:
        if joined and joined[-1].startswith("--") and re.match(r"-\.?\d", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> Any:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="visualiser", description="Watch gradient descent fit your data.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, action: Any, help: str, data: str | None = None
    ) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=help, description=help.capitalize() + ".")
        sub.set_defaults(action=action)
        sub.add_argument(
            "data", metavar="DATA", nargs=data, help=f"a file, or one of {', '.join(EXAMPLES)}"
        )
        _add_shared(sub)
        return sub

    serving = command("serve", serve, "open the page in a browser (the default)", data="?")
    serving.add_argument(
        "--lesson", metavar="FILE", help="a lesson to open; it may also be the DATA"
    )
    serving.add_argument("--port", type=int, help="default: the first free one from 8866")
    serving.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets a class in (default: only you)"
    )
    serving.add_argument("--visitors", type=int, default=40, help="the most at once (default: 40)")
    serving.add_argument("--no-browser", action="store_true", help="just print the address")

    fitting = command("fit", fit, "print descent beside the exact solution")
    fitting.add_argument("--json", action="store_true", help="print strict JSON and nothing else")
    fitting.add_argument(
        "--predict",
        metavar="X",
        action="append",
        default=[],
        help=f"{options.NEW_CASE.help}; repeatable",
    )

    for name, help in (
        ("save", "write a .gif, .mp4, .html, .png, .svg, .pdf or .csv"),
        ("gif", "short for save"),
    ):
        saving = command(name, save, help)
        usual = {"default": "descent.gif"} if name == "gif" else {"required": True}
        saving.add_argument(
            "-o", "--output", metavar="FILE", help="its suffix picks the format", **usual
        )
        for option in (
            options.FRAMES,
            options.FPS,
            options.SIZE,
            options.PANELS,
            options.TITLE,
            options.BY,
        ):
            _add_option(saving, option)
        saving.add_argument(
            "--step", type=int, help="the step that a still shows (default: the last)"
        )
        saving.add_argument("--pair", metavar="A,B", help="the two terms on the contour")
    return parser


def _add_shared(parser: argparse.ArgumentParser) -> None:
    data = parser.add_argument_group("data")
    data.add_argument(
        "-x",
        metavar="COLUMN",
        action="append",
        help="a feature, by name or position from 1; repeatable",
    )
    data.add_argument("-y", metavar="COLUMN", help="the target (default: the last column)")
    data.add_argument("--positive", metavar="LABEL", help="the label that counts as yes")
    data.add_argument("--sheet", help="a workbook's sheet, by name or position from 1")
    data.add_argument("--encoding", help="a text file's encoding, such as gbk")
    descent = parser.add_argument_group("descent")
    for option in RECIPE:
        _add_option(descent, option)
    _add_option(descent, options.RULE, action="append")


def _add_option(parser: Any, option: Option, **extras: Any) -> None:
    default = option.default
    shown = (
        ("x" if option is options.SIZE else ",").join(map(str, default))
        if isinstance(default, tuple)
        else default
    )
    help = f"{option.help} (default: {shown})" if default else option.help
    is_menu = option.choices and option is not options.PANELS
    parser.add_argument(
        option.flag, metavar="|".join(option.choices) if is_menu else None, help=help, **extras
    )
