"""One column of cells, read as numbers, dates or labels. Nothing is converted until it is used."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from visualiser import limits
from visualiser.caching import cached
from visualiser.data.cells import (
    CURRENCY,
    Number,
    decimal_mark,
    is_compact_date,
    is_missing,
    may_be_thousands,
    parse_date,
    parse_number,
    quoted,
    text_of,
)
from visualiser.data.dataset import Array, Coding
from visualiser.data.guessing.missing_codes import guess_codes

_SAMPLE = 1_000  # cells that decide what kind a long column is
_NUMBERED_LABEL = re.compile(r"\d+(st|nd|rd|th|[a-e]|\+)", re.IGNORECASE)


class Reading(NamedTuple):
    values: Array  # not finite where a cell can't be used
    unit: str = ""
    notes: tuple[str, ...] = ()
    coding: Coding = Coding()


class Distinct(NamedTuple):
    texts: list[str]
    codes: NDArray[np.intp]  # for each row, its place in texts


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: np.ndarray
    heading: str | None = None  # as written: "" if left blank, None in a table with no header
    unit: str = ""
    decimal: str | None = "."  # the mark that the rest of the file proves, if any
    likely_decimal: str = "."  # the one to assume, with a note, if none is proved
    coding: Coding | None = None  # of cells that a Dataset has converted already
    position: int | None = None  # in a file or a DataFrame, from 1
    is_aside: bool = False  # unnamed, and to the right of the named columns
    missing: tuple[str, ...] | None = None  # the user's codes for a missing value; None to guess

    @property
    def is_first(self) -> bool:
        return self.position == 1

    @cached
    def kind(self) -> Literal["numbers", "dates", "text"]:
        """Whatever at least half of the cells hold, without the missing values."""
        if self.cells.dtype.kind in "iuf":
            return "dates" if self._are_dates(self.cells) else "numbers"
        if self.has_numbered_labels:
            return "text"
        judged = self.sample if self.sample.filled else self
        if 2 * np.isfinite(judged.parsed.values).sum() >= judged.filled:
            return "dates" if self._are_dates(judged.parsed.values) else "numbers"
        return "dates" if 2 * np.isfinite(judged.days.values).sum() >= judged.filled else "text"

    @cached
    def has_numbered_labels(self) -> bool:
        """A few values that repeat, some of which only look like numbers: 2nd, 7B, 3+."""
        if self.coding:
            return bool(self.coding.labels)
        sample = self.sample
        count = sum(not self.is_missing(text) for text in sample.distinct.texts)
        if count > min(limits.FEATURE_LABELS, sample.filled / 2):
            return False
        unread = map(text_of, sample.cells[np.isnan(sample.parsed.values)])
        return len(list(filter(_NUMBERED_LABEL.fullmatch, unread))) > 1  # one may be a mistake

    def _are_dates(self, numbers: np.ndarray) -> bool:
        """Whether they are dates written like 20240131."""
        first = numbers[:_SAMPLE][~np.isnan(numbers[:_SAMPLE])]
        texts = (text_of(number.item()) for number in first)
        return not self.coding and len(first) > 1 and all(map(is_compact_date, texts))

    @cached
    def sample(self) -> "Column":
        if len(self.cells) <= _SAMPLE:
            return self
        rows = np.random.default_rng(0).integers(len(self.cells), size=_SAMPLE)
        return replace(self, cells=self.cells[rows])

    @cached
    def filled(self) -> int:
        """How many cells hold something other than a missing value."""
        if self.cells.dtype.kind in "iuf":
            return int(np.count_nonzero(~np.isnan(self.numbers.values)))
        texts, codes = self.distinct
        return int(np.array([not self.is_missing(text) for text in texts], bool)[codes].sum())

    def is_missing(self, text: str) -> bool:
        return is_missing(text) or text.casefold() in (self.missing or ())

    @cached
    def distinct(self) -> Distinct:
        if self.cells.dtype.kind in "bU" and len(self.cells):  # two labels need no dictionary
            differs = self.cells != self.cells[0]
            pair = self.cells[[0, differs.argmax()]]
            if not (differs & (self.cells != pair[1])).any():
                return Distinct([text_of(cell) for cell in pair], differs.astype(np.intp))
        written = self.cells.tolist()
        if set(map(type, written)) != {str}:
            written = [cell if type(cell) is str else text_of(cell) for cell in written]
        places = {text: place for place, text in enumerate(dict.fromkeys(written))}
        codes = np.fromiter(map(places.__getitem__, written), np.intp, len(written))
        return Distinct([text_of(text) for text in places], codes)

    @cached
    def missing_codes(self) -> list[float]:
        """The numbers that stand for a missing value."""
        if self.missing is not None:
            return [number.value(".") for number in map(parse_number, self.missing) if number]
        return [] if self.coding else guess_codes(self.parsed.values)

    @cached
    def numbers(self) -> Reading:
        """The values, with NaN for a code."""
        values = self.parsed.values
        if self.missing_codes:
            values = np.where(np.isin(values, self.missing_codes), np.nan, values)
        return self.parsed._replace(values=values)

    @cached
    def parsed(self) -> Reading:
        """Every cell that can be read as a number."""
        if self.cells.dtype.kind in "iuf":
            coding = self.coding or Coding(decimal="," if self.decimal == "," else None)
            return Reading(self.cells.astype(float, copy=False), self.unit, (), coding)
        # Cells that are numbers already must not be read again under another decimal mark.
        ready = np.array(list(map(_is_number, self.cells.tolist())), bool)
        given = self.cells[ready].astype(float)
        texts, codes = replace(self, cells=self.cells[~ready]).distinct
        parsed = [parse_number(text) for text in texts]
        mark = decimal_mark(parsed) or self.decimal or self.likely_decimal
        counts = np.bincount(codes, minlength=len(texts)).tolist()
        units = _agreed_units(parsed, counts, plain=int(np.isfinite(given).sum()))
        parsed = [number if number and number.unit in units else None for number in parsed]
        values = np.empty(len(ready))
        values[ready] = given if "" in units else np.nan
        values[~ready] = np.array([n.value(mark) if n else np.nan for n in parsed])[codes]
        coding = Coding(decimal=mark if mark == "," or any("," in text for text in texts) else None)
        unit = "" if "%" in units else self.unit or max(units)  # 25% has become a plain 0.25
        return Reading(values, unit, self._describe(texts, parsed, mark), coding)

    @cached
    def mixed_units(self) -> list[str]:
        """A cell in each unit, if that is all that keeps the column from being numbers."""
        texts = [text for text in self.sample.distinct.texts if not self.is_missing(text)]
        numbers = [(number.unit, text) for text in texts if (number := parse_number(text))]
        by_unit = dict(numbers)
        is_mixed = len(by_unit) > 1 and 2 * len(numbers) > len(texts) > 2
        return list(by_unit.values()) if is_mixed and not self.has_numbered_labels else []

    @cached
    def days(self) -> Reading:
        """Dates as days since the earliest. Only year-first dates: 01/02/2024 could be either."""
        texts, codes = self.distinct
        dates = [parse_date(text) for text in texts]
        first = min(filter(None, dates), default=None)
        if first is None:
            return Reading(np.full(len(codes), np.nan))
        days = np.array([(date - first) / timedelta(days=1) if date else np.nan for date in dates])
        unit = f"days since {first.replace(tzinfo=None)}".removesuffix(" 00:00:00")
        note = f"Read the dates in {quoted(self.name)} as {unit}."
        return Reading(days[codes], unit, (note,), Coding(first_date=first))

    def _describe(
        self, texts: list[str], parsed: list[Number | None], mark: str
    ) -> tuple[str, ...]:
        """Show one conversion, if possible one that could be read in two ways."""
        proved = self.decimal or decimal_mark(parsed)
        numbers = [(text, n) for text, n in zip(texts, parsed, strict=True) if n]
        doubt_points = not proved and (mark == "," or may_be_thousands(texts))
        for text, number in [] if proved else numbers:
            if number.is_ambiguous and ("," in text or doubt_points):
                return (
                    f"{quoted(text)} in {quoted(self.name)} could be {number.either}, and was "
                    f"read as {text_of(number.value(mark))}. If that is wrong, save the file with "
                    "decimal points, commas between cells and no thousands marks.",
                )
        for text, number in numbers:
            if not _is_spelt_plainly(text, value := number.value(mark)):
                return (f"In {quoted(self.name)}, read {quoted(text)} as {text_of(value)}.",)
        return ()


def _is_number(cell: object) -> bool:
    return isinstance(cell, float) or (type(cell) is int and cell.bit_length() < 1_000)


def _agreed_units(parsed: list[Number | None], counts: list[int], plain: int) -> set[str]:
    """The units whose numbers can be compared. 12 kg and 300 g can't, nor can 5% and 5."""
    tally = Counter({"": plain})
    for number, count in zip(parsed, counts, strict=True):
        if number:
            tally[number.unit] += count
    currencies = [unit for unit in tally if CURRENCY.fullmatch(unit)]
    if len(currencies) == 1:  # people often leave the sign off some prices
        return {"", *currencies}
    unit, count = tally.most_common(1)[0]
    return {unit} if count >= 0.8 * tally.total() else {""}


def _is_spelt_plainly(text: str, value: float) -> bool:
    try:
        return float(text) == value
    except ValueError:
        return False
