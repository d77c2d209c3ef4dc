"""Numbers that stand for a missing value, such as −999."""

import numpy as np

from visualiser.data.dataset import Array

USUAL_CODES = (-9999.0, -999.0, -200.0, -99.0)
_NEIGHBOURS = 10  # different values


def guess_codes(values: Array) -> list[float]:
    """The usual codes that repeat, far below the rest of the column."""
    if np.fmin.reduce(values) not in USUAL_CODES:
        return []
    rest = values[np.isfinite(values) & ~np.isin(values, USUAL_CODES)]

    def is_far(code: float) -> bool:
        # Nobody measures −999 among positive numbers, however widely those are spread.
        return _is_far_below(code, rest, 2) or (code != -200 and rest.size > 1 and rest.min() >= 0)

    return [code for code in USUAL_CODES if np.count_nonzero(values == code) > 1 and is_far(code)]


def doubtful_extremes(values: Array) -> list[float]:
    """The lowest and the highest value, if far from the rest, and a usual code or in a few rows."""
    found, values = [], np.ascontiguousarray(values)  # far quicker to scan
    for sign, extreme in ((1, values.min()), (-1, values.max())):
        is_usual, is_extreme = extreme in USUAL_CODES, values == extreme
        if is_usual or 1 < np.count_nonzero(is_extreme) < len(values) / 3:
            rest = sign * values[~is_extreme]
            # A code is a whole number. Any other must be far from every value, not just the next.
            neighbours = _NEIGHBOURS if extreme % 1 == 0 else len(values)
            is_far = _is_far_below(sign * extreme, rest, 4, neighbours)
            if is_far or (is_usual and (rest >= 0).all()):
                found.append(float(extreme))
    return found


def _is_far_below(value: float, rest: Array, least: int, neighbours: int = _NEIGHBOURS) -> bool:
    """Whether the gap above it is wider than the span of its neighbours, or of all the rest."""
    if not rest.size:
        return False
    is_near = rest < 2 * rest.min() - value
    return len(np.unique(rest[is_near])) >= (least if is_near.all() else neighbours)
