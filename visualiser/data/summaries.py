"""Rows that sum up other rows. A name alone may mislead, so the arithmetic is checked."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from visualiser.data.cells import is_words, text_of
from visualiser.data.column import Column
from visualiser.data.convert import RowNames
from visualiser.data.dataset import Array

SUMMARY_NAME = re.compile(
    r"\b((grand |sub-?)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|sd"
    r"|(std?\.?|standard) ?(dev(iation)?)?|variance|summe|gesamt|mittelwert|durchschnitt|moyenne"
    r"|promedio|totale|totaal|итого|合计|总计|合計|平均|합계)\b ?:?",
    re.IGNORECASE,
)
_TOTALS = {"Total", "TOTAL", "total", "Subtotal", "SUBTOTAL", "subtotal", "Sub-total"}
_PEOPLE = {"max", "min"}
_CERTAIN, _SUSPECT = 0.0003, 0.01  # chances that an unmarked row is a statistic by accident
_FOOT_ROWS = 12
_WITNESSES = 10  # columns that are checked

Statistic = Callable[[Array], float]
_TELLING: list[Statistic] = [np.sum, np.mean, np.std, lambda v: v.std(ddof=1)]
# An ordinary row often equals one of these, so they count only beside some other sign.
_COMMONPLACE: list[Statistic] = [np.median, np.min, np.max, len, np.var, lambda v: v.var(ddof=1)]


class Summaries(NamedTuple):
    rows: set[int]
    doubtful: set[int]  # skipped or not, their name and their numbers leave it open


def find_summaries(columns: Sequence[Column], rows: RowNames) -> Summaries:
    witnesses = [column for column in columns[:_WITNESSES] if not column.is_aside]
    values = [column.numbers.values for column in witnesses if column.kind == "numbers"]
    if not values:
        return Summaries(set(), set())
    with np.errstate(all="ignore"):
        totals, unproved = _find_totals(columns[0].cells, values)
        if totals:
            values = [column.copy() for column in values]
            for column in values:
                column[list(totals)] = np.nan
        foot, doubtful = _find_foot(witnesses, values, rows, totals)
    return Summaries(totals | foot, unproved - foot | doubtful)


def _find_totals(first: np.ndarray, values: list[Array]) -> tuple[set[int], set[int]]:
    """Rows called Total, wherever they stand: those that add others up, and those that don't."""
    cells = first.tolist() if first.dtype == object else []
    at = np.array([row for row, cell in enumerate(cells) if cell in _TOTALS], int)
    if not at.size:
        return set(), set()
    votes = np.zeros(len(at))
    for column in values:
        parts = np.nan_to_num(column)
        parts[at] = 0
        so_far, whole = parts.cumsum()[at], parts.sum()
        groups = np.diff(so_far, prepend=0, append=whole)
        sums = np.array([groups[:-1], groups[1:], so_far, np.full(len(at), whole)])
        adds_up = np.isclose(column[at], sums, rtol=0.005, atol=0).any(axis=0)  # parts are rounded
        votes += np.where(adds_up, 1, np.where(np.isfinite(column[at]), -1, 0))
    return set(at[votes >= 0].tolist()), set(at[votes < 0].tolist())


def _find_foot(
    columns: list[Column], values: list[Array], rows: RowNames, totals: set[int]
) -> Summaries:
    """The run of last rows that sum up those above it, or that are called Mean or the like."""
    count = len(values[0])
    last = [row for row in range(max(2, count - _FOOT_ROWS), count) if row not in totals]

    def name(row: int) -> str:
        first = next(filter(None, (text_of(column.cells[row]) for column in columns)), "")
        return first.casefold() if is_words(first) else ""

    def is_worded(row: int) -> bool:
        """A name that recurs is a category, such as "average" beside "poor" and "good"."""
        earlier = (name(other) for other in range(max(0, row - 50), row) if other not in totals)
        return bool(SUMMARY_NAME.search(name(row))) and name(row) not in earlier

    def stands_out(row: int) -> bool:
        """By its name, by having none, or by an empty line above it."""
        usual_gap, gap = np.diff([rows.number(row - back) for back in (2, 1, 0)])
        lacks_name = not name(row) and name(row - 1) and name(row - 2)
        return bool(gap > usual_gap or lacks_name or is_worded(row))

    doubtful = set()
    for place, top in enumerate(last):
        if not stands_out(top) and top < max(4, count - 3):
            continue
        run, proved, named = last[place:], set(), set()
        for row in run:
            is_expected = row > top or is_worded(row)
            chance = _chance(values, row, top, _TELLING + _COMMONPLACE if is_expected else _TELLING)
            if chance is not None and (is_expected or stands_out(row) or chance < _CERTAIN):
                proved.add(row)
            elif is_worded(row) and SUMMARY_NAME.fullmatch(name(row)) and name(row) not in _PEOPLE:
                named.add(row)
            elif row == top:
                if is_worded(row) or (chance is not None and chance < _SUSPECT):
                    doubtful.add(row)
                break
        if proved | named == set(run) or (top in proved and SUMMARY_NAME.fullmatch(name(top))):
            return Summaries(proved | named, doubtful | set(run) - proved)
        doubtful |= named
    return Summaries(set(), doubtful)


def _chance(values: list[Array], row: int, top: int, statistics: list[Statistic]) -> float | None:
    """If a row is one statistic of the rows above `top`, roughly how likely that is by accident."""
    filled = [column for column in values if np.isfinite(column[row])]
    for statistic in statistics if filled else []:
        chance = 1.0
        for column in filled:
            value, above = float(column[row]), column[:top][np.isfinite(column[:top])]
            last_digit = 10.0 ** min(0, int(Decimal(text_of(value)).as_tuple().exponent))
            slack = max(last_digit / 2, 1e-9 * abs(value))
            if len(above) < 2 or not abs(statistic(above) - value) <= slack:
                break
            # A sum of a few rows may come about by accident, as in 1, 2, 3.
            is_long_sum = statistic is np.sum and np.count_nonzero(above) > 4
            chance *= 0 if is_long_sum and value > above.max() else min(1, slack / above.std())
        else:
            return chance
    return None
