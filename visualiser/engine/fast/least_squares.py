"""The shortcut for squared error.

One QR factorisation of [X | y] leaves a small table with a row for each term. It has the same cost
and gradient as the whole table, so a step takes the same time for a million rows as for ten.
"""

import math
from typing import Any

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.fast import algebra
from visualiser.engine.fast.mean_loss import Columns, Gradient, MeanLoss
from visualiser.engine.losses import Squared


class LeastSquares(MeanLoss):
    is_quick = True

    def __init__(self, columns: Columns, y: Array, has_intercept: bool) -> None:
        super().__init__(Squared(), columns, y)
        # The intercept can take y's mean. Removing it first stops a large mean from costing digits.
        self.offset = float(y.mean()) if has_intercept else 0.0
        blocks = algebra.blocks(self.rows, len(columns(slice(1))))
        parts = (np.vstack([columns(rows), y[rows] - self.offset]).T for rows in blocks)
        small = algebra.r_factor(parts) / math.sqrt(self.rows)
        self.small_x, self.small_centred_y = small[:, :-1], small[:, -1]
        self._small_y = self.small_centred_y + self.offset * small[:, 0]
        self.y_deviation = float(np.linalg.norm(small[1:, -1]) if has_intercept else y.std())

    def value(self, standard: Array) -> Any:
        errors = standard @ self.small_x.T - self._small_y
        return (errors**2).sum(axis=-1) / 2

    def value_and_gradient(self, standard: Array) -> tuple[float, Array]:
        errors = self.small_x @ standard - self._small_y
        return float(errors @ errors) / 2, errors @ self.small_x

    def gradient_function(self, to_standard: Array) -> Gradient:
        X, y = self.small_x @ to_standard, self._small_y
        columns = X.T.copy()

        def gradient(theta: Array) -> Array:
            """Xᵀ(Xθ − y) / m. The small table has the 1/m in it already."""
            errors = theta.dot(columns)  # .dot is quicker to call than @
            errors -= y
            return errors.dot(X)

        return gradient

    def hessian(self, standard: Array) -> Array:
        return self.r_factor.T @ self.r_factor

    def hessian_root(self, standard: Array) -> Array:
        return self.r_factor  # a bowl has the same curvature everywhere

    @cached
    def r_factor(self) -> Array:
        return self.small_x[:-1]

    def work_per_step(self, parameters: int) -> int:
        return parameters**2
