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
from visualiser.data.summaries import SUMMARY_NAME, find_summaries
from visualiser.data.table import Table, unique_names
from visualiser.text import counted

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
    footer = {number: row(number) for number in footnotes}
    keep[[number - layout.start for number in footer]] = False
    kept = cells if keep.all() else [column[keep] for column in cells]
    numbers = layout.start + np.flatnonzero(keep)
    columns = _name_columns(layout, kept, "," if separator == ";" else ".")
    summaries = find_summaries(columns, RowNames(word, numbers))
    doubtful = {number: row(number) for number in numbers[list(summaries.doubtful)].tolist()}
    if places := list(summaries.rows):
        footer |= {number: row(number) for number in numbers[places].tolist()}
        columns = [replace(column, cells=np.delete(column.cells, places)) for column in columns]
        numbers = np.delete(numbers, places)
    rows = RowNames(word, numbers)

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
    if by_name := {number: line for number, line in doubtful.items() if number in footer}:
        notes.append(
            f"Only the name marks a summary in {describe(by_name)}. If that is data, rename it."
        )
    if as_data := {number: line for number, line in doubtful.items() if number not in footer}:
        notes.append(f"Kept what may be a summary: {describe(as_data)}. If it is one, delete it.")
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
    if not used:
        return []
    # An empty column within the table is counted, so that positions are those in the file.
    names = unique_names(headings[used[0] :])
    last_named = max((place for place in used if headings[place]), default=layout.width)
    return [
        Column(
            names[p - used[0]],
            cells[p],
            headings[p],
            units[p],
            layout.decimal,
            likely_decimal,
            position=p - used[0] + 1,
            is_aside=p > last_named,
        )
        for p in used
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
    if out_of_place and SUMMARY_NAME.search(first):
        return True
    if any(map(parse_number, row)):
        return out_of_place and (bool(_REMARK.fullmatch(first)) or first.count(" ") > 1)
    return out_of_place or (len(filled) == 1 and " " in first)
