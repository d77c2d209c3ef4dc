"""New cases to predict from, read as the data were."""

import math
import re
from collections.abc import Mapping
from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np

from visualiser.data.cells import CURRENCY, is_missing, parse_date, parse_number, quoted, text_of
from visualiser.data.dataset import Array, Coding, Dataset
from visualiser.errors import InputError
from visualiser.text import counted, listed

# The ways to cut typed text into values. All but the last two leave a comma within a number.
_CUTS = (";", "\t", r",\s", r",?\s+", ",", r"\s*,\s*|\s+")


def as_cases(x: Any, data: Dataset) -> Array:
    """New cases as rows × features. A DataFrame, a dict or a Series is read by its labels.

    Plain numbers are taken as already converted, and a missing value becomes NaN.
    """
    names = data.x_names
    try:
        if _is_labelled(x, names):
            columns = [_cells(values).ravel() for values in _by_name(x, data)]
        else:
            cells = _cells(x)
            if cells.ndim < 2:
                cells = cells.reshape(-1, 1) if len(names) == 1 else cells.reshape(1, -1)
            if cells.shape[1:] != (len(names),):
                raise InputError(f"{_needs(data)} These have {cells.shape[-1]}.")
            if cells.dtype.kind in "biuf":
                return cells.astype(float, copy=False)
            columns = list(cells.T)
        return np.column_stack([_column(c, n, data) for c, n in zip(columns, names, strict=True)])
    except InputError:
        raise
    except (ValueError, OverflowError):
        raise InputError(f"The new cases are not a table. {_needs(data)}") from None


def case_from_text(text: str, data: Dataset) -> tuple[float, ...]:
    """One case as a person types it. The number of features shows which commas separate values."""
    cuts = [re.split(cut, text.strip()) for cut in (_CUTS[:1] if ";" in text else _CUTS)]
    cases, refusals = [], []
    for values in (cut for cut in cuts if len(cut) == len(data.x_names)):
        pairs = zip(map(text_of, values), data.x_names, strict=True)
        try:
            cases.append(tuple(_from_text(value, name, data) for value, name in pairs))
        except InputError as refusal:
            refusals.append(refusal)
    if len(set(cases)) > 1:
        either = listed(["; ".join(map(text_of, case)) for case in dict.fromkeys(cases)], "or")
        raise InputError(f"{quoted(text)} could be {either}. Put semicolons between the values.")
    if cases:
        return cases[0]
    advice = " Put semicolons between values that hold commas or spaces." * (len(data.x_names) > 1)
    wrong_count = f"{_needs(data)} {quoted(text)} has {len(cuts[-1]) if text.strip() else 0}."
    raise refusals[0] if refusals else InputError(wrong_count + advice)


def _is_labelled(x: Any, names: tuple[str, ...]) -> bool:
    """A Series may be one case, labelled by feature, or many cases of the only feature."""
    if hasattr(x, "columns") or isinstance(x, Mapping):
        return True
    if not hasattr(x, "keys") or [_key(x.name)] == [_key(name) for name in names]:
        return False
    labels = list(x.keys())
    if len(names) > 1 and set(map(_key, labels)) >= set(map(_key, names)):
        return True
    return any(isinstance(label, str) for label in labels)


def _by_name(x: Any, data: Dataset) -> list[Any]:
    labels = x.keys() if hasattr(x, "keys") else x.columns
    given = {_key(label): label for label in labels} | {text_of(label): label for label in labels}
    found = {name: given.get(name, given.get(_key(name))) for name in data.x_names}
    if missing := [name for name, label in found.items() if label is None]:
        raise InputError(f"The new cases have no {listed(missing)}. {_needs(data)}")
    return [x[label] for label in found.values()]


def _key(label: object) -> str:
    return text_of(label).casefold()


def _cells(values: Any) -> np.ndarray:
    cells = np.asarray(values)
    # Beside a word, numpy would turn the numbers into text.
    return np.asarray(values, dtype=object) if cells.dtype.kind == "U" else cells


def _column(cells: np.ndarray, name: str, data: Dataset) -> Array:
    if cells.dtype.kind in "biuf":
        return cells.astype(float)
    return np.array([_from_cell(cell, name, data) for cell in cells], float)


def _from_cell(cell: Any, name: str, data: Dataset) -> float:
    coding, text = data.codings.get(name, Coding()), text_of(cell)
    if isinstance(cell, Real) and not isinstance(cell, np.timedelta64):
        return float(cell)
    if is_missing(text) and _key(text) not in map(_key, coding.labels):
        return math.nan
    return _from_text(text, name, data, coding.decimal)


def _from_text(text: str, name: str, data: Dataset, mark: str | None = None) -> float:
    """`mark` is the decimal mark to assume. Without one, 1,650 is refused."""
    coding, unit = data.codings.get(name, Coding()), data.units.get(name, "")
    if _key(text) in (labels := [_key(label) for label in coding.labels]):
        return float(labels.index(_key(text)))
    number = parse_number(text)
    if not number and coding.first_date and (date := parse_date(text)):
        return (date - coding.first_date) / timedelta(days=1)
    is_money = bool(number and CURRENCY.fullmatch(number.unit))
    if (
        not number
        or not math.isfinite(number.value("."))
        or not (number.unit in ("", unit) or (is_money and not unit))
    ):
        takes = _takes(name, data) or (f"a number in {unit}" if unit else "a number")
        raise InputError(f"{quoted(name)} takes {takes}, not {quoted(text)}.")
    if mark or not number.is_ambiguous:
        return number.value(mark or ".")
    if "." in text and coding.decimal != ",":
        return number.with_point
    if is_money:  # prices don't have three decimals
        return max(number.with_point, number.with_comma, key=abs)
    raise InputError(
        f"{quoted(text)} for {quoted(name)} could be {number.either}. Write it with no thousands "
        "mark, or with more or fewer than three decimals."
    )


def _takes(name: str, data: Dataset) -> str:
    """What a feature takes, unless it is a plain number."""
    coding = data.codings.get(name, Coding())
    if coding.first_date:
        return f"a date such as {coding.first_date.date()}"
    return " or ".join(map(quoted, coding.labels))


def _needs(data: Dataset) -> str:
    names = data.x_names
    described = [f"{n} ({takes})" if (takes := _takes(n, data)) else n for n in names]
    noun = "number" if tuple(described) == names else "value"
    return f"A case needs {counted(len(names), noun)}: {listed(described)}."
