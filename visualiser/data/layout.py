"""Find the table in the first rows of a file or sheet: its width, its header and where it starts.

The numbers lead the way. They show how wide the table is and which columns are numeric, and the
header is then a row above them that has words in those columns.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from visualiser.data.cells import (
    CURRENCY,
    decimal_mark,
    is_missing,
    is_words,
    parse_number,
    quoted_list,
)

HEAD_ROWS = 500  # how far down the table may start

Rows = dict[int, list[str]]  # cells, by the number of their row or line

_NUMBERS_AS_NAMES = "Took the first row as the columns' names, though it has numbers."
_COMMENT = re.compile(r"(#+|//|%)( |$)")
_RULE = re.compile(r"[-=_:+ ]{3,}|```\w*")
# Words that stand where a measurement would, and so mark a row of data.
_NO_READING = re.compile(
    r"[<>≤≥~] ?([\d.,]+|lo[dq])|n[./]?d\.?|bdl|blq|tb[acd]|pending|unknown|absent"
    r"|(not|no) (detected|measured|tested|recorded|available|data)",
    re.IGNORECASE,
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|in .+|.*[/°℃%²³^].*|.*({CURRENCY.pattern}).*|-|(sq\.? ?)?(ft|feet|in|mi|m)"
    r"|[kcmµμn]?(m[23]?|g|s|l|v|a|w|wh|j|n|pa|hz|mol)|k|c|f|h|hrs?|min|sec|yrs?|lbs?|oz|mph|pcs|deg"
    r"|(second|minute|hour|day|week|month|year|metre|meter|mile|gram|dollar|euro|pound|degree)s"
    r"|inches|percent|count|units?|thousands|millions|celsius|kelvin|ppm|rpm|bpm|mmhg|kcal|ha|ohms?"
    r"|(kilo|centi|milli)\w+|newtons|volts|acres|litres|liters|tonnes|points",
    re.IGNORECASE,
)


@dataclass
class Layout:
    width: int  # cells in a row
    least: int  # a shorter row has lost a cell, and nobody can say which
    numeric: list[int]  # the columns that mostly hold numbers
    decimal: str | None  # the decimal mark, if the numbers prove one
    body: Rows  # the rows that show all this
    start: int = 0  # the number of the first row of data
    headings: list[str] | None = None
    units: list[str] = field(default_factory=list)
    skipped: Rows = field(default_factory=dict)  # titles and the like
    unfit_header: list[str] | None = None  # names above the table, but too many or too few
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        """How many numbers it accounts for."""
        return len(self.body) * len(self.numeric)


def is_comment(cells: list[str]) -> bool:
    return bool(cells and _COMMENT.match(cells[0]))


def is_blank(cells: list[str]) -> bool:
    """Empty, or only a ruled line."""
    return all(not cell or _RULE.fullmatch(cell) for cell in cells)


def trimmed(cells: list[str]) -> list[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]


def padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]


def find_layout(rows: Rows, separator: str = "") -> Layout | None:
    """The layout, or None if no row has two cells. A sheet has no separator."""
    blank = {number for number, cells in rows.items() if is_blank(cells)}
    rows = {number: cells for number, cells in rows.items() if number not in blank}
    layout = _measure(rows)
    if layout is None:
        return None
    data_start = _start_of_numbers(layout)
    above = {number: cells for number, cells in rows.items() if number < data_start}
    header = _find_header(above, layout, separator) or _find_odd_header(rows, layout, separator)
    if header is None:
        layout.start = _top_of_numbers(rows, min(layout.body))
    else:
        layout.start = header + 1
        below = next((number for number in rows if number > header), header)
        if below in above and _is_second_header(rows[below], layout):
            layout.start = below + 1
            if _is_units(rows[below]):
                layout.units = padded([cell.strip("()[]-") for cell in rows[below]], layout.width)
    while layout.start in blank:  # such as a line ruled under the header
        layout.start += 1
    layout.skipped = {n: rows[n] for n in rows if n < layout.start and n != header}
    data = (cells for number, cells in layout.body.items() if number >= layout.start)
    layout.decimal = decimal_mark(parse_number(c[place]) for c in data for place in layout.numeric)
    if separator == ",":
        layout.decimal = layout.decimal or "."
    return layout


def _measure(rows: Rows) -> Layout | None:
    """Take the width that accounts for the most numbers, and see which columns hold them."""
    rows = {n: cells for n, cells in rows.items() if len(cells) > 1 and not is_comment(cells)}
    numbers = {n: [bool(parse_number(cell)) for cell in cells] for n, cells in rows.items()}
    votes: Counter[int] = Counter()
    for found in numbers.values():
        votes[len(found)] += 1 + 2 * sum(found)
    if not votes:
        return None
    width = votes.most_common(1)[0][0]
    wide = {number: cells for number, cells in rows.items() if len(cells) == width}
    body = {number: cells for number, cells in wide.items() if any(numbers[number])} or wide
    numeric = []
    for place in range(width):
        found = [numbers[n][place] for n, cells in body.items() if not is_missing(cells[place])]
        if found and 2 * sum(found) >= len(found):
            numeric.append(place)
    least = max(len(trimmed(cells)) for cells in body.values())
    return Layout(width, least, numeric, None, body)


def _start_of_numbers(layout: Layout) -> int:
    """The first of three clean rows in succession. One alone may be a line like "Version,2"."""
    numbers = list(layout.body)
    if not layout.numeric:  # a table of words alone: its first full row is the header
        return max(numbers[:10], key=lambda number: sum(map(bool, layout.body[number]))) + 1
    clean = [_is_clean(cells, layout) for cells in layout.body.values()]
    for run in (3, 2, 1):
        for place in range(len(clean) - run + 1):
            if all(clean[place : place + run]):
                return numbers[place]
    return numbers[0]


def _is_clean(cells: list[str], layout: Layout) -> bool:
    numeric = [cells[place] for place in layout.numeric]
    return not any(map(is_words, numeric)) and 2 * sum(map(bool, numeric)) >= len(numeric)


def _find_header(above: Rows, layout: Layout, separator: str) -> int | None:
    """Of the rows that could name the columns, take the best, and the lowest of equals."""
    ranked = []
    for number, written in above.items():
        cells = _without_comment_sign(written, layout.width, separator)
        if not layout.least <= len(cells) or len(trimmed(cells)) > layout.width:
            continue
        cells = padded(cells, layout.width)
        over_numbers = [cells[place] for place in layout.numeric] or cells
        words = sum(map(is_words, over_numbers))
        # A title fills one cell. So does the header of a pandas Series, but not the first.
        if not words or (sum(map(bool, cells)) < 2 and not (layout.least == 2 and cells[1])):
            continue
        rank = (
            not is_comment(written),
            2 * words > sum(map(bool, over_numbers)),
            not (number - 1 in above and any(map(_NO_READING.fullmatch, over_numbers))),
            not _is_units(cells),
            len(set(cells) - {""}),
            -number if _is_units(cells) or any(map(parse_number, over_numbers)) else number,
        )
        ranked.append((rank, number, cells))
    if not ranked:
        return None
    best, number, layout.headings = max(ranked)
    if any(rank[:-1] == best[:-1] and other == number - 1 for rank, other, _ in ranked):
        layout.notes.append(
            f"Took {quoted_list(layout.headings, most=4)} as the columns' names, though the row "
            "above could be. If that is wrong, delete this row."
        )
    if any(parse_number(layout.headings[place]) for place in layout.numeric):
        layout.notes.append(_NUMBERS_AS_NAMES)
    return number


def _find_odd_header(rows: Rows, layout: Layout, separator: str) -> int | None:
    """A header that has more or fewer cells than the rows below, or that is all numbers."""
    first = min(layout.body)
    number = _top_of_numbers(rows, first) - 1
    names = trimmed(rows.get(number, []))
    if not separator or len(names) < 2 or is_comment(names) or any(map(parse_number, names)):
        if not _counts_columns(layout):
            return None
        layout.headings, number = rows[first], first
        layout.notes.append(_NUMBERS_AS_NAMES)
    elif len(names) == layout.width - 1 and _starts_with_row_names(layout, separator):
        layout.headings = ["", *names]  # as R and pandas print a table
        layout.notes.append("The header is one name short, so the first column is row names.")
    elif len(names) > layout.width and separator != " ":
        layout.headings, layout.width = names, len(names)
        layout.notes.append("Rows are shorter than the header: their last cells count as empty.")
    else:
        layout.unfit_header = names
        return None
    return number


def _top_of_numbers(rows: Rows, first: int) -> int:
    """Rows without words just above the first good one are data too, if faulty."""
    while first - 1 in rows and not any(map(is_words, rows[first - 1])):
        first -= 1
    return first


def _counts_columns(layout: Layout) -> bool:
    """Whether the first row is 0, 1, 2, … as pandas names columns, or 2019, 2020, …"""

    def counts(cells: list[str]) -> bool:
        names = [cells[place] for place in layout.numeric if place or cells[0]]
        if len(names) < 2 or not all(re.fullmatch(r"\d{1,4}", name) for name in names):
            return False
        years = 1800 < int(names[0]) < 2200
        positions = names[0] == "0" and (len(names) > 2 or not cells[0])
        return (years or positions) and all(int(b) - int(a) == 1 for a, b in pairwise(names))

    first, *rest = layout.body.values()
    return bool(rest) and counts(first) and not any(map(counts, rest))


def _starts_with_row_names(layout: Layout, separator: str) -> bool:
    names = [cells[0] for cells in layout.body.values()]
    if len(set(names)) < len(names):
        return False
    # Between commas, a cell too many is more likely the second half of 12,5.
    counts = names[0] in ("0", "1") and all(map(str.isdecimal, names)) and separator != ","
    return counts or 0 not in layout.numeric


def _without_comment_sign(cells: list[str], width: int, separator: str) -> list[str]:
    """numpy writes its header as a comment. A lone # may also be the name of the row numbers."""
    if not is_comment(cells):
        return cells
    first = _COMMENT.sub("", cells[0], count=1)
    if first:
        return [first, *cells[1:]]
    return cells[1:] if separator == " " and len(cells) > width else cells


def _is_second_header(cells: list[str], layout: Layout) -> bool:
    numbers = list(filter(None, map(parse_number, cells)))
    if numbers and not (all(number.unit for number in numbers) and _is_units(cells)):  # as $000
        return False
    over_numbers = [cells[place] for place in layout.numeric if place < len(cells)]
    return any(map(is_words, over_numbers)) and not any(map(_NO_READING.fullmatch, over_numbers))


def _is_units(cells: list[str]) -> bool:
    """Half must look like units, or all where the only sign is a letter, as in "t, v"."""
    filled = [cell for cell in cells if cell]
    units = [cell for cell in filled if len(cell) < 20 and _UNIT.fullmatch(cell)]
    only_letters = all(len(unit) == 1 and unit.isalpha() for unit in units)
    return len(units) >= (len(filled) if only_letters else len(filled) / 2)
