"""The mean loss on a table, for any loss. Its subclasses have shortcuts for particular losses.

The parameters here are `standard`: those for the standardised terms. The arithmetic is accurate in
them, whatever units the user chose to descend in.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.cost import CostFunction
from visualiser.engine.fast import algebra
from visualiser.engine.losses import Loss

Columns = Callable[[Any], Array]  # gives the standardised terms of some rows, as terms × rows
Gradient = Callable[[Array], Array]

CELLS_AT_ONCE = 32_768  # so many scores stay in the processor's cache


class MeanLoss:
    is_quick = False  # whether its time is the same for any number of rows

    def __init__(self, loss: Loss, columns: Columns, y: Array) -> None:
        self.loss, self.columns, self.y, self.rows = loss, columns, y, len(y)

    @cached
    def definition(self) -> CostFunction:
        return CostFunction(self.columns(slice(None)).T, self.y, self.loss)

    def on_rows(self, rows: Any) -> "MeanLoss":
        return type(self)(self.loss, columns_of(self.columns(rows)), self.y[rows])

    def scores(self, standard: Array) -> Array:
        return self.definition.scores(standard, self.definition.X)

    def value(self, standard: Array) -> Any:
        """This also takes many sets of parameters, one to a row."""
        if standard.ndim == 1:
            return self.definition.cost(standard)
        at_once = max(CELLS_AT_ONCE // self.y.size, 1)
        parts = np.split(standard, range(at_once, len(standard), at_once))
        return np.concatenate([self._values(part) for part in parts])

    def _values(self, many: Array) -> Array:
        """The loss sees one long table: all the rows, once for each set of parameters."""
        scores = self._times_table(many).ravel()
        losses = self.loss.value(scores, np.tile(self.y, len(many)))
        return losses.reshape(len(many), self.rows).mean(axis=1)

    def value_at(self, theta: Array, to_standard: Array) -> Any:
        return self.value(theta.dot(to_standard.T))

    def value_and_gradient(self, standard: Array) -> tuple[float, Array]:
        return self.definition.cost(standard), self.definition.gradient(standard)

    def gradient_function(self, to_standard: Array) -> Gradient | None:
        """A shortcut to the gradient with respect to θ, if there is one."""
        return None

    def hessian(self, standard: Array) -> Array:
        """Downward curvature counts as none."""
        return algebra.products_of(*self._weighted_rows(standard)) / self.rows

    def hessian_root(self, standard: Array) -> Array:
        """A small matrix A for which AᵀA is the Hessian. It keeps more digits than the Hessian."""
        return algebra.quick_r_factor(*self._weighted_rows(standard)) / math.sqrt(self.rows)

    def _weighted_rows(self, standard: Array) -> tuple[Sequence[Any], Callable[[Any], Array]]:
        """Blocks, and a function that gives a block's rows times the roots of their curvatures."""
        roots = np.sqrt(np.maximum(self.loss.curvature(self.scores(standard), self.y), 0))
        blocks = list(zip(self._blocks, self._block_rows, strict=True))
        return blocks, lambda each: (each[0] * roots[each[1]]).T

    @cached
    def r_factor(self) -> Array:
        """A small triangular R for which RᵀR = XᵀX / m."""
        return algebra.quick_r_factor(self._blocks, np.transpose) / math.sqrt(self.rows)

    def _times_table(self, parameters: Array) -> Array:
        """The last axis of the result has a place for each row."""
        return parameters @ self.definition.X.T

    @cached
    def _block_rows(self) -> list[slice]:
        """The rows in each block."""
        return algebra.blocks(*self.definition.X.shape)

    @cached
    def _blocks(self) -> list[Array]:
        """The table in pieces that fit the processor's cache. Each is terms × rows."""
        return [self.definition.X[rows].T for rows in self._block_rows]

    def work_per_step(self, parameters: int) -> int:
        """Roughly how many multiplications one gradient takes."""
        return self.rows * parameters + 10 * self.y.size


def columns_of(matrix: Array) -> Columns:
    """For a matrix of terms × rows that is already made."""
    return lambda rows: matrix[:, rows].copy()
