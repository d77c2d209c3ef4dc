"""From chosen columns to a Dataset, with an account of every row that is dropped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from visualiser import limits
from visualiser.data.cells import is_missing, parse_number, quoted, quoted_list, text_of
from visualiser.data.column import Column, Reading
from visualiser.data.dataset import Coding, Dataset
from visualiser.data.labels import labels_of, number_classes, text_classes, text_labels, yes_like
from visualiser.errors import InputError
from visualiser.text import counted, listed

_MOST_NAMED = 10


@dataclass(frozen=True)
class RowNames:
    """How the user finds a row: by its line in a text file, or its row in a sheet or an array."""

    word: str = "row"
    numbers: NDArray[np.intp] | None = None  # None: count from 1

    def number(self, row: int) -> int:
        return row + 1 if self.numbers is None else int(self.numbers[row])

    def describe(self, rows: Iterable[tuple[int, str]], count: int) -> str:
        """As in "lines 4 (“n/a”) and 9", from each row's number and what it holds."""
        named = [
            f"{number} ({quoted(text, 40)})" if text else str(number)
            for number, text in islice(rows, _MOST_NAMED)
        ]
        more = [f"{count - len(named):,} more"] if count > len(named) else []
        return f"{self.word}{'s' if count > 1 else ''} {listed(named + more)}"


def convert(x: Sequence[Column], y: Column, positive: object, rows: RowNames) -> Dataset:
    limits.refuse_above(limits.TERMS, len(x), "features", 'Pick some with the "x" option (-x).')
    cells = len(x) * len(y.cells)
    limits.refuse_above(limits.ROWS_TIMES_TERMS, cells, "rows × features", "Use fewer of either.")
    if y.kind == "text" and positive is None and y.mixed_units:
        raise InputError(_refusal_of_text(y))
    labels = text_labels(y) if y.kind == "text" else None
    readings = [_as_numbers(column) for column in x]
    readings.append(Reading(np.where(labels.codes < 0, np.nan, 0)) if labels else _as_numbers(y))
    notes = [note for reading in readings for note in reading.notes]

    values = np.array([reading.values for reading in readings])  # a copy, one row a column
    keep = np.ones(len(y.cells), bool)
    for column, usable in zip([*x, y], np.isfinite(values), strict=True):
        if not usable.all() and (lost := np.flatnonzero(keep & ~usable)).size:
            notes.append(_note_of_dropped(column, lost, rows))
            keep &= usable
    if not keep.any():
        raise InputError(" ".join(["No row can be used.", *notes, "Choose other columns."]))
    if not keep.all():
        values = values.compress(keep, axis=1)

    if labels:
        values[-1], classes = text_classes(y.name, labels.texts, labels.codes[keep], positive)
    values.flags.writeable = False
    return Dataset(
        x=values[:-1].T,
        y=values[-1],
        x_names=tuple(column.name for column in x),
        y_name=y.name,
        classes=classes if labels else number_classes(y.name, values[-1], positive),
        dropped_rows=len(keep) - values.shape[1],
        notes=tuple(notes),
        units={c.name: r.unit for c, r in zip([*x, y], readings, strict=True) if r.unit},
        codings={c.name: r.coding for c, r in zip(x, readings[:-1], strict=True)},
    )


def _as_numbers(column: Column) -> Reading:
    if column.kind == "numbers":
        return column.numbers
    if column.kind == "dates":
        return column.days
    if len(labels_of(column)) != 2:
        raise InputError(_refusal_of_text(column))
    labels, codes = text_labels(column)
    one = labels.index(yes_like(*labels))
    note = (
        f"In {quoted(column.name)}, {quoted(labels[one])} is 1 and {quoted(labels[1 - one])} is 0."
    )
    coding = Coding(labels=(labels[1 - one], labels[one]))
    return Reading(np.where(codes < 0, np.nan, codes == one), f"1 = {labels[one]}", (note,), coding)


def _refusal_of_text(column: Column) -> str:
    if column.mixed_units:
        return (
            f"{quoted(column.name)} mixes units, as in {quoted_list(column.mixed_units[:3])}. "
            "Write its numbers in one unit, or choose another column."
        )
    texts = [text for text in column.sample.distinct.texts if not is_missing(text)]
    words = [text for text in texts if not parse_number(text)] or texts
    return (
        f"{quoted(column.name)} holds text, such as {quoted_list(words[:3])}. A feature must hold "
        "numbers, two labels, or dates written like 2024-01-31. Choose another column."
    )


def _note_of_dropped(column: Column, lost: NDArray[np.intp], rows: RowNames) -> str:
    named = rows.describe(((rows.number(r), text_of(column.cells[r])) for r in lost), len(lost))
    wanted = {"numbers": "number", "dates": "date", "text": "label"}[column.kind]
    return (
        f"Dropped {counted(len(lost), 'row')} with no usable {wanted} in "
        f"{quoted(column.name)}: {named}."
    )
