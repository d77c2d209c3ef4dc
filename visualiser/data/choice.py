"""Which columns to fit: those that were asked for, or the likely ones."""

import re
from collections.abc import Sequence

import numpy as np

from visualiser.data.cells import quoted, quoted_list, text_of
from visualiser.data.column import Column
from visualiser.data.labels import labels_of
from visualiser.errors import InputError
from visualiser.text import listed

_ON_REQUEST = ("dates", "two labels")
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|unnamed: \d+)|.*[a-z]I[dD]|编号|編號")
_COUNTER_NAME = re.compile(
    r"(.*[ _.]|row|sl?|sr)?(no|nr|num|number|index|idx)\.?|row(names?)?|obs|case|serial"
    r"|#|№|序号|番号|번호",
    re.IGNORECASE,
)


def find(columns: Sequence[Column], wanted: object) -> Column:
    """A column by its name, then by its name in any case, then by its position from 1."""
    if not isinstance(wanted, str | int | np.integer):
        raise InputError(
            "With a file or a table, x and y are column names or positions. "
            "To fit arrays, give x and y alone."
        )
    text = text_of(wanted)
    matches = [column for column in columns if column.name == text]
    matches = matches or [c for c in columns if c.name.casefold() == text.casefold()]
    if len(matches) > 1:
        names = quoted_list((column.name for column in matches), "or")
        raise InputError(f"{quoted(text)} could be {names}. Write it in the same letter case.")
    positions = [column.position or place for place, column in enumerate(columns, 1)]
    matches = matches or [c for p, c in zip(positions, columns, strict=True) if str(p) == text]
    if not matches and text in map(str, range(1, positions[-1])):
        raise InputError(f"Column {text} is empty. Choose another.")
    if not matches:
        raise InputError(
            f"There is no column {quoted(text)}. Give a position from 1 to {positions[-1]}, or "
            f"one of {quoted_list((column.name for column in columns), 'or', most=100)}."
        )
    return matches[0]


def can_be_feature(column: Column) -> bool:
    if column.kind == "text":
        return len(labels_of(column)) == 2
    return bool(column.sample.filled or column.filled)


def can_be_target(column: Column) -> bool:
    return len(labels_of(column)) >= 2 if column.kind == "text" else can_be_feature(column)


def default_target(
    columns: Sequence[Column], positive: object, spare_one: bool
) -> tuple[Column, list[str]]:
    """The last column that can be fitted, with a note if that isn't the last of all.

    `spare_one` says that x is yet to be found among the same columns.
    """
    if not columns:
        raise InputError("Every column is a feature, which leaves none for y. Take one out of x.")
    suits = can_be_feature if positive is None else can_be_target
    suitable = (c for c in reversed(columns) if c.kind != "dates" and suits(c) and not _flaw(c))
    last = columns[-1]
    column = next(suitable, last)
    if column is last or (
        spare_one and not any(can_be_feature(c) for c in columns if c not in (column, last))
    ):
        return last, []
    reason, advice = _flaw(last) or _contents(last), 'Choose another with the "y" option (-y)'
    if reason == "text" and can_be_target(last):
        reason = f"labels {quoted_list(labels_of(last), most=4)}"
        advice += ', and one label against the rest with the "positive" option (--positive)'
    passed = f"{quoted(last.name)} ({reason})"
    return column, [f"Took {quoted(column.name)} as y, passing over {passed}. {advice}."]


def default_features(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """The columns of numbers, with a note of the others. Failing that, whatever can be used."""
    reasons = {c: _flaw(c) or ("" if c.kind == "numbers" else _contents(c)) for c in columns}
    chosen = [column for column in columns if not reasons[column]]
    if not chosen:
        usable = list(filter(can_be_feature, columns))
        chosen = [column for column in usable if not _flaw(column)] or usable
    # With nothing usable, go on with a column anyway: its refusal will say what is wrong.
    chosen = chosen or list(columns[:1])
    left_out = [f"{quoted(c.name)} ({reasons[c]})" for c in columns if c not in chosen]
    note = f"Left out of x: {listed(left_out)}."
    if usable_too := [c.name for c in columns if c not in chosen and reasons[c] in _ON_REQUEST]:
        note += f' The "x" option (-x) can add {quoted_list(usable_too)}.'
    return chosen, [note] if left_out else []


def _contents(column: Column) -> str:
    if column.kind != "text":
        return column.kind
    return (
        "two labels" if can_be_feature(column) else "mixed units" if column.mixed_units else "text"
    )


def _flaw(column: Column) -> str:
    """Why a column shouldn't be fitted unless it is asked for."""
    if 2 * column.sample.filled < len(column.sample.cells):
        return "mostly empty" if column.sample.filled or column.filled else "empty"
    if column.is_aside:
        return "no name"
    return "row numbers" if column.kind == "numbers" and _numbers_the_rows(column) else ""


def _numbers_the_rows(column: Column) -> bool:
    """An id is any whole number, different in each row. A vaguer name must count up as well."""
    if not column.heading and column.name != "column 1":
        return False
    is_id = column.heading == "" or _ID_NAME.fullmatch(column.heading or "")
    if column.heading and not is_id and not _COUNTER_NAME.fullmatch(column.heading):
        return False
    values = column.numbers.values[:1_000]
    values = values[np.isfinite(values)]
    if len(values) < 2 or (values % 1).any() or len(set(values)) < len(values):
        return False
    steps = np.diff(values)
    return bool(is_id or (values[0] in (0, 1) and steps.min() > 0 and np.median(steps) == 1))
