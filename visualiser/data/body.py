"""The rows below the header become a Table, less empty rows and columns, notes and totals."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from visualiser.data.cells import is_words, parse_number, quoted, text_of
from visualiser.data.column import Column
from visualiser.data.convert import RowNames
from visualiser.data.layout import HEAD_ROWS, Layout, Rows, is_blank, is_comment, padded
from visualiser.data.table import Table, unique_names
from visualiser.text import counted

_SUMMARY = re.compile(
    r"((grand |sub-?)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|sd"
    r"|std\.? ?(dev)?|summe|gesamt|totale|totaal|итого|合计|总计|合計|平均|합계) ?:?",
    re.IGNORECASE,
)
_TOTALS = {"Total", "TOTAL", "total", "Subtotal", "SUBTOTAL", "subtotal", "Sub-total"}
_REMARK = re.compile(r"\D+:.*")  # as in "Source: census, 2021"


def build_table(
    name: str,
    layout: Layout,
    cells: list[np.ndarray],
    empty: NDArray[np.bool_],
    ragged: Rows,
    separator: str = "",
) -> Table:
    """`cells` has an array for each column, from row `layout.start` on, with NaN for a blank.

    `ragged` has the lines that didn't fit; they count as `empty`. A sheet has no separator.
    """

    def row(number: int) -> list[str]:
        return ragged.get(number) or [text_of(column[number - layout.start]) for column in cells]

    word = "line" if separator else "row"
    notes, keep = list(layout.notes), ~empty
    if second := _find_second_table(layout, empty, row):
        notes.append(f"Another table starts at {word} {second}. Only the first was read.")
        keep[second - layout.start :] = False
        ragged = {number: ragged[number] for number in ragged if number < second}
    last = [*(layout.start + np.flatnonzero(keep)[-HEAD_ROWS:]).tolist(), *ragged]
    from_below = sorted(last, reverse=True)
    footnotes = takewhile(lambda n: _is_footnote(row(n), layout, n in ragged), from_below)
    totals = (layout.start + place for place in _find_totals(cells) if keep[place])
    footer = {number: row(number) for number in [*footnotes, *totals]}
    keep[[number - layout.start for number in footer]] = False
    if not keep.all():
        cells = [column[keep] for column in cells]
    rows = RowNames(word, layout.start + np.flatnonzero(keep))
    columns = _name_columns(layout, cells, "," if separator == ";" else ".")
    if _ends_in_sums(columns):
        footer[rows.number(-1)] = [text_of(column.cells[-1]) for column in columns]
        columns = [replace(column, cells=column.cells[:-1]) for column in columns]

    comments = {number: line for number, line in ragged.items() if is_comment(line)}
    skipped = layout.skipped | comments | footer
    dropped = {number: line for number, line in ragged.items() if number not in skipped}

    def describe(chosen: Rows) -> str:
        joint = separator if separator.strip() else " "
        texts = ((number, joint.join(chosen[number]).strip(joint)) for number in sorted(chosen))
        return rows.describe(texts, len(chosen))

    if layout.headings is None:
        notes.append("Found no header, so the columns are named by position.")
    notes += [
        f"{quoted(column.heading)} names more than one column. One became {quoted(column.name)}."
        for column in columns
        if column.heading and column.heading != column.name
    ][:3]
    if skipped:
        notes.append(f"Skipped what isn't data: {describe(skipped)}.")
    if dropped:
        notes.append(
            f"Dropped {counted(len(dropped), 'row')} with more or fewer than {layout.width} "
            f"cells: {describe(dropped)}."
        )
    return Table(name, columns, rows, len(dropped), tuple(notes))


def blanks(cells: np.ndarray) -> NDArray[np.bool_]:
    return cells != cells  # true of NaN alone, among words as among numbers


def _name_columns(layout: Layout, cells: list[np.ndarray], likely_decimal: str) -> list[Column]:
    headings: Sequence[str | None] = layout.headings or [None] * layout.width
    units = padded(layout.units, layout.width)
    used = [p for p, column in enumerate(cells) if headings[p] or not blanks(column).all()]
    names = unique_names(headings[place] for place in used)
    return [
        Column(name, cells[p], headings[p], units[p], layout.decimal, likely_decimal)
        for name, p in zip(names, used, strict=True)
    ]


def _find_second_table(
    layout: Layout, empty: NDArray[np.bool_], row: Callable[[int], list[str]]
) -> int | None:
    """Where a gap is followed by a different header, perhaps under a title, and then numbers."""
    after_gaps = np.flatnonzero(empty[:-1] & ~empty[1:])[:HEAD_ROWS] + 1
    for number in (layout.start + after_gaps).tolist():
        end = min(number + 3, layout.start + len(empty))
        for names, below in pairwise(map(row, range(number, end))):
            if names == layout.headings:
                break
            words = sum(is_words(names[p]) for p in layout.numeric if p < len(names))
            is_header = words > 1 and not any(map(parse_number, names)) and not is_comment(names)
            if (
                is_header
                and any(map(parse_number, below))
                and not empty[: number - layout.start].all()
            ):
                return number
    return None


def _find_totals(cells: list[np.ndarray]) -> list[int]:
    """The rows, wherever they stand, whose first cell is "Total" or "Subtotal"."""
    first = cells[0].tolist() if cells[0].dtype == object else []
    return [place for place, cell in enumerate(first) if cell in _TOTALS]


def _is_footnote(row: list[str], layout: Layout, is_ragged: bool) -> bool:
    filled = [place for place, cell in enumerate(row) if cell]
    if not filled or not layout.numeric:
        return False
    first = row[filled[0]]
    if is_blank(row) or is_comment(row):
        return True
    if not is_words(first):
        return False
    out_of_place = is_ragged or filled[0] in layout.numeric
    if _SUMMARY.fullmatch(first):  # unless it is someone called Max
        return out_of_place or not re.match("max|min", first, re.IGNORECASE)
    if any(map(parse_number, row)):
        return out_of_place and (bool(_REMARK.fullmatch(first)) or first.count(" ") > 1)
    return out_of_place or (len(filled) == 1 and " " in first)


def _ends_in_sums(columns: list[Column]) -> bool:
    """Whether the last row adds up the others. In a few rows it may do so by chance, as 1, 2, 3."""
    found = False
    for column in columns:
        if len(column.cells) > 5 and parse_number(text_of(column.cells[-1])):
            values = column.numbers.values
            with np.errstate(all="ignore"):
                total = np.nansum(values[:-1])
                if not np.isclose(values[-1], total, rtol=1e-6, atol=0):
                    return False
            found |= bool(total and np.count_nonzero(values[:-1]) > 2)
    return found
