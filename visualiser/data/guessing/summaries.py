"""Finds the rows of a table that are not data, such as a total or an average.

A row is a summary only if it passes two tests. It has the name of a statistic. And its numbers
are that statistic of some other rows. We say that it "covers" those rows.

    name    hours   score
    Ann     2       51
    Max     4       60      Data: Max is also the name of a person.
    Bo      6       75
    Mean    4       62      A summary: (2 + 4 + 6) / 3 = 4, and (51 + 60 + 75) / 3 = 62.
    Total   5       6       Doubtful: it has the name, but not the numbers.

It is bad to lose a row of data. So a doubtful row is kept, and the user is told about it.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from visualiser.data.cells import text_of
from visualiser.data.dataset import Array

Statistic = Callable[..., Any]

# Each pattern of names, and the formulas that it can mean. `ddof=1` divides by n − 1, not by n.
_STATISTICS: dict[str, list[Any]] = {
    "(sub)?totals?|totale|totaal|sum|summe|gesamt|итого|合计|总计|合計|합계": [np.sum],
    "mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|平均": [np.mean],
    r"sd|std|(std?\.?|standard) ?dev(iation)?": [np.std, partial(np.std, ddof=1)],
    "variance": [np.var, partial(np.var, ddof=1)],
    "median": [np.median],
    "count": [len],
    "max(imum)?|highest": [np.max],
    "min(imum)?|lowest": [np.min],
    "range": [np.ptp],
}
_HAS_STATISTIC = re.compile(rf"\b(?:{'|'.join(_STATISTICS)})\b")
# Such as "Mean" or "North total". "Total carbs" is more likely the name of a thing.
_ENDS_WITH_STATISTIC = re.compile(_HAS_STATISTIC.pattern + "$")
_MAY_BE_PERSON = re.compile(r"\b(max|min)\b")

_MOST_FOOTER_ROWS = 20
_FEWEST_NUMBERS_ADDED = 5  # a sum of fewer numbers can be right by chance


def statistics_named(text: str) -> list[Statistic]:
    """The formulas that a name can mean. For example, "Grand total" gives [np.sum]."""
    if word := _HAS_STATISTIC.search(text.casefold()):
        for pattern, statistics in _STATISTICS.items():
            if re.match(pattern, word[0]):
                return statistics
    return []


def find_summaries(names: Sequence[np.ndarray], numbers: list[Array]) -> tuple[set[int], set[int]]:
    """The summary rows, and the doubtful rows. `names` are the columns that could name a row."""
    values = np.array(numbers)  # values[column, row]
    named = _NamedRows(names, row_count=values.shape[1])
    summaries = _summaries(values, named)
    doubtful = _doubtful_names(named) | _doubtful_numbers(values) | _rows_below(summaries, named)
    return set(summaries), doubtful - set(summaries)


class _NamedRows:
    """The first test: which rows have a statistic in their name."""

    def __init__(self, columns: Sequence[np.ndarray], row_count: int) -> None:
        self.by_name = _rows_by_name(columns)
        self.all = set(chain(*self.by_name.values()))
        self.people = self._matching(_MAY_BE_PERSON)
        self.clear = self._matching(_ENDS_WITH_STATISTIC) - self.people
        self.row_count = row_count
        self.last_rows = range(row_count)[-_MOST_FOOTER_ROWS:]
        # A footer goes from a named row to the end. At least half of its rows are named.
        endings = [set(range(row, row_count)) for row in self.last_rows if row in self.all]
        self.footers = [rows for rows in endings if len(rows & self.all) >= len(rows) / 2]

    def _matching(self, pattern: re.Pattern[str]) -> set[int]:
        return {row for name, rows in self.by_name.items() if pattern.search(name) for row in rows}


def _rows_by_name(columns: Sequence[np.ndarray]) -> dict[str, list[int]]:
    """For example, {"subtotal": [3, 7], "grand total": [8]}."""
    rows_by_name: dict[str, set[int]] = {}  # a row may have the same name in two columns
    for column in columns:
        cells = column.tolist()
        # A long column repeats its words. It is faster to search each word only once.
        texts = {cell for cell in cells if isinstance(cell, str)}
        names = {text for text in texts if _HAS_STATISTIC.search(text.casefold())}
        if not names:
            continue
        for row, cell in enumerate(cells):
            if isinstance(cell, str) and cell in names:
                rows_by_name.setdefault(text_of(cell).casefold().rstrip(" :."), set()).add(row)
    return {name: sorted(rows) for name, rows in rows_by_name.items()}


def _summaries(values: Array, named: _NamedRows) -> dict[int, int]:
    """Each summary row, and the last row that it covers.

    To test a summary, we must know which rows are data. But a named row may be data too. So we
    make several guesses about which rows are not data, and we test each guess.
    """
    first_and_last = {0, named.row_count - 1}
    guesses = [named.all - named.people, named.clear, named.clear & first_and_last, *named.footers]
    summaries: dict[int, int] = {}
    for guess in guesses:
        if guess.issubset(summaries):
            continue
        may_be_rounded = guess & named.clear if guess in named.footers else set()
        passed = _Guess(values, guess.union(summaries), may_be_rounded).summaries(named.by_name)
        # Max may be a person with the highest score. So Max needs another summary in the guess.
        is_alone = len(guess.intersection(summaries | passed)) < 2
        for row, last_covered in passed.items():
            if not (is_alone and row in named.people):
                summaries[row] = last_covered
    return summaries


class _Guess:
    """The second test. If `not_data` are taken out, which of them are statistics of the rest?"""

    def __init__(self, values: Array, not_data: set[int], may_be_rounded: set[int]) -> None:
        self.values, self.not_data, self.may_be_rounded = values, not_data, may_be_rounded
        taken_out = sorted(not_data)
        self.data_rows = np.delete(np.arange(values.shape[1]), taken_out)
        self.data = values[:, self.data_rows]
        # The rows that were taken out cut the data into groups. A cut is an index of `data_rows`.
        cuts = [0, *np.searchsorted(self.data_rows, taken_out).tolist(), len(self.data_rows)]
        self.group_above = {row: (cuts[n], cuts[n + 1]) for n, row in enumerate(taken_out)}
        self.group_below = {row: (cuts[n + 1], cuts[n + 2]) for n, row in enumerate(taken_out)}

    def summaries(self, rows_by_name: dict[str, list[int]]) -> dict[int, int]:
        found: dict[int, int] = {}
        for name, rows in rows_by_name.items():
            if _MAY_BE_PERSON.search(name):  # one Max may be a person, and another a summary
                rows = [row for row in rows if row in self.not_data]
            if self.not_data.issuperset(rows):
                found |= self._all_or_none(rows, statistics_named(name))
        return found

    def _all_or_none(self, rows: list[int], statistics: list[Statistic]) -> dict[int, int]:
        """These rows have the same name. If one of them is data, then the others are too."""
        found, previous_cut = {}, 0
        for row in rows:
            above, below = self.group_above[row], self.group_below[row]
            cut = above[1]
            since_same_name, everything = (previous_cut, cut), (0, len(self.data_rows))
            last = self._last_covered(row, statistics, [above, below, since_same_name, everything])
            if last is None:
                return {}
            found[row], previous_cut = last, cut
        return found if len(found) == len(rows) else {}

    def _last_covered(
        self, row: int, statistics: list[Statistic], groups: list[tuple[int, int]]
    ) -> int | None:
        """The last row of the first group that this row summarises, if there is such a group."""
        numbers, may_be_rounded = self.values[:, row], row in self.may_be_rounded
        for start, end in dict.fromkeys(groups):  # each different group once, in order
            for statistic in statistics:
                if _is_statistic(numbers, self.data[:, start:end], statistic, may_be_rounded):
                    return int(self.data_rows[end - 1])
        return None


def _is_statistic(
    numbers: Array, covered: Array, statistic: Statistic, may_be_rounded: bool = False
) -> bool:
    """Whether each of a row's numbers is this statistic of its column in `covered`."""
    is_sum = statistic is np.sum
    right_columns = wrong_columns = numbers_added = 0
    for number, column in zip(numbers.tolist(), covered, strict=True):
        if has_gaps := not np.isfinite(column).all():
            column = column[np.isfinite(column)]
        if not np.isfinite(number) or not column.size:
            continue  # an empty cell shows nothing
        # A group of one row can have a total. Nobody writes the mean of one row.
        if (len(column) > 1 or is_sum) and _rounds_to(statistic(column), number, may_be_rounded):
            right_columns += 1
            if is_sum and number > column.max():
                numbers_added += len(column)
        elif has_gaps or column.min() <= number <= column.max():  # a total may count hidden cells
            wrong_columns += 1
        else:
            return False
    if wrong_columns:
        # A row of totals may hold an average where a sum has no meaning, as for a percentage.
        return numbers_added >= _FEWEST_NUMBERS_ADDED
    # One number that equals one other number is not enough evidence.
    return right_columns > 1 or (right_columns == 1 and covered.shape[1] > 1)


def _rounds_to(exact: float, written: float, may_be_rounded: bool) -> bool:
    """For example, 3.43 rounds to 3.4. It rounds to 3 only if `may_be_rounded`."""
    decimal_places = -int(Decimal(text_of(written)).as_tuple().exponent)
    if decimal_places > 0:
        tolerance = 10.0**-decimal_places / 2
    elif may_be_rounded:
        tolerance = 0.5
    else:  # a small whole number is often near to the statistic by chance
        tolerance = min(0.5, 0.025 * abs(written))
    error_in_data = 0.002 * abs(written)  # the data may have been rounded too
    return abs(exact - written) <= max(tolerance, error_in_data)


def _doubtful_names(named: _NamedRows) -> set[int]:
    """The rows that look like summaries from their names alone."""
    doubtful = set()
    for name, rows in named.by_name.items():
        # A name that repeats is a label, like "average" with "poor" and "good". But totals repeat.
        is_label = len(rows) > 1 and statistics_named(name) != [np.sum]
        if _ENDS_WITH_STATISTIC.search(name) and not is_label:
            doubtful.update(rows)
    # Max is taken to be a person, unless every row below it is named too.
    named_footer = {row for rows in named.footers if rows <= named.all for row in rows}
    return doubtful - (named.people - named_footer)


def _doubtful_numbers(values: Array) -> set[int]:
    """The first row and the last two, if they look like summaries from their numbers alone."""
    last = values.shape[1] - 1
    return {row for row in (0, last - 1, last) if row >= 0 and _is_sum_or_mean(values, row)}


def _is_sum_or_mean(values: Array, row: int) -> bool:
    numbers = values[:, row]
    covered = values[:, 1:] if row == 0 else values[:, :row]
    if covered.shape[1] < 3 or covered.size < 6:
        return False  # so few numbers can agree by chance
    if _is_statistic(numbers, covered, np.sum):
        return True
    # Data can be near the mean by chance, if it has whole numbers or its columns hardly vary.
    has_fraction = (numbers % 1 > 0).any()
    varies = (np.abs(covered - values[:, [row]]) > 0.01 * np.abs(covered)).any()
    return bool(has_fraction and varies) and _is_statistic(numbers, covered, np.mean)


def _rows_below(summaries: dict[int, int], named: _NamedRows) -> set[int]:
    """A few rows below the covered rows may be more summaries. Many such rows are data."""
    if not summaries:
        return set()
    last_covered = max(summaries.values())
    below = {row for row in named.last_rows if row > last_covered and row not in summaries}
    return below if len(below) <= last_covered else set()
