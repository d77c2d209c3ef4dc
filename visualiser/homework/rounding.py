"""How far rounding can move a cost or a gradient. Only a larger difference is a mistake.

The error depends on the size of the terms, not of their sum. Near the optimum, a gradient is a
small difference of large numbers.
"""

import math
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.cost import CostFunction
from visualiser.homework.version import Version

DOUBLE, SINGLE = np.finfo(np.float64), np.finfo(np.float32)


@dataclass(frozen=True)
class Precision:
    """The kind of float in which each part of the work may have been done."""

    storing: np.finfo
    computing: np.finfo
    scaling: np.finfo


FULL = Precision(DOUBLE, DOUBLE, DOUBLE)


def precisions(storing: np.finfo) -> list[Precision]:
    """Finest first. Even a float64 θ may have come from float32 data."""
    single = [Precision(storing, SINGLE, DOUBLE), Precision(storing, SINGLE, SINGLE)]
    return [FULL, *single] if storing is DOUBLE else single


class Magnitudes:
    """How large the numbers in a table are. This is the same at every θ."""

    def __init__(self, table: CostFunction) -> None:
        X = table.X
        self.of_cells = np.abs(X)
        self.of_columns = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))  # the root mean square
        self.of_y = np.abs(table.y).mean()


# Hundreds of versions share one table. Its entry goes when the table does.
_KNOWN_MAGNITUDES: WeakKeyDictionary[CostFunction, Magnitudes] = WeakKeyDictionary()


def _magnitudes(table: CostFunction) -> Magnitudes:
    if table not in _KNOWN_MAGNITUDES:
        _KNOWN_MAGNITUDES[table] = Magnitudes(table)
    return _KNOWN_MAGNITUDES[table]


class Rounding:
    """The largest rounding error in each of one version's results."""

    def __init__(self, version: Version, precision: Precision) -> None:
        self.version, self.precision = version, precision
        count = 8 + math.sqrt(version.definition.X.size)  # many errors add up like a random walk
        self.relative = count * float(precision.computing.eps)
        self._of_scaling = count * float(precision.scaling.eps) * version.offsets
        self._of_probability = self.relative if version.problem.labels else 0.0
        sizes = _magnitudes(version.definition).of_columns
        self._of_columns = self.relative * sizes + self._of_scaling

    def of_cost(self, theta: Array) -> Any:
        whole = self.version.definition
        scores, slopes, score_error, slope_error = self._of_rows(whole, theta)
        error = (slopes.mean() + np.mean(slope_error)) * score_error + self._of_probability
        error += self.relative * np.abs(whole.loss.value(scores, whole.y)).mean()
        if whole.penalty:
            error += self.relative * abs(whole.penalty.value(theta))
        return self._multiplier(whole) * error

    def of_gradient(self, theta: Array, rows: Any = None) -> Array:
        part = self.version.on(rows)
        _, slopes, _, slope_error = self._of_rows(part, theta)
        of_sum = (slope_error + self.relative * slopes).T @ _magnitudes(part).of_cells / len(part.y)
        error = (of_sum + self._of_scaling * slopes.mean()).ravel()
        if part.penalty:
            error += self.relative * np.abs(part.penalty.slope(theta))
        return self._multiplier(part) * error

    def of_lasso(self, theta: Array) -> Any:
        """|θ| has no slope at 0, so any value from −1 to 1 is right there."""
        whole = self.version.definition
        if not whole.penalty:
            return 0.0
        return self._multiplier(whole) * np.abs(whole.penalty.lasso) * (theta == 0)

    def _of_rows(self, part: CostFunction, theta: Array) -> tuple[Array, Array, float, Any]:
        """Each row's score and the size of its slope, and then the error in each of those."""
        loss, y, scores = part.loss, part.y, part.scores(theta, part.X)
        error = (np.abs(theta).reshape(-1, len(self._of_columns)) @ self._of_columns).max()
        error += self.relative * _magnitudes(part).of_y + float(DOUBLE.tiny)
        if loss.is_quadratic or y.ndim > 1:
            of_slope: Any = error * (loss.most_curvature or 1)  # the same for every row
        else:  # this is zero where the slope is flat, and the whole jump where it jumps
            of_slope = np.abs(loss.slope(scores + error, y) - loss.slope(scores - error, y)) / 2
        return scores, np.abs(loss.slope(scores, y)), error, of_slope + self._of_probability

    def _multiplier(self, part: CostFunction) -> Any:
        version = self.version
        return np.abs(version.convention * version.factor * part.convention.multiplier(len(part.y)))
