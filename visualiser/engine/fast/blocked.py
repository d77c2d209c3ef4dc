"""The cost and the gradient from one pass over the rows, in blocks that fit the processor's cache.

A step asks for the gradient, and a picture asks later for the cost. One pass serves both.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.fast.mean_loss import Gradient, MeanLoss
from visualiser.engine.fast.threads import each_of

LARGE_TABLE = 10_000  # rows × parameters; from here on, a pass is worth remembering
MOST_REMEMBERED = 4_000_000  # numbers
CELLS_IN_A_BLOCK = 400_000


class BlockedLoss(MeanLoss, ABC):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._passes: dict[bytes, tuple[float, Array]] = {}

    @abstractmethod
    def one_pass(self, standard: Array) -> tuple[float, Array]:
        """The mean loss and its gradient."""

    @abstractmethod
    def small_gradient(self, to_standard: Array) -> Gradient:
        """For a small table, where the time goes on calling numpy and not on the arithmetic."""

    @cached
    def _block_rows(self) -> list[slice]:
        """Nearly equal runs of rows: one, or an even number, so that two cores finish together."""
        cells = self.rows * len(self.columns(slice(1))) + self.y.size
        count = 2 * round(cells / CELLS_IN_A_BLOCK / 2) or 1
        size = 16 * math.ceil(self.rows / count / 16)  # the processor is quicker with sixteens
        return [slice(first, first + size) for first in range(0, self.rows, size)]

    @cached
    def _blocks(self) -> list[Array]:
        return each_of(self._block_rows, self._block)

    @cached
    def _blocks_with_y(self) -> list[tuple[Array, Array]]:
        targets = (self.y[rows] for rows in self._block_rows)
        return list(zip(self._blocks, targets, strict=True))

    def _block(self, rows: slice) -> Array:
        return self.columns(rows)

    def _times_table(self, parameters: Array) -> Array:
        parts = [parameters.dot(block) for block in self._blocks]
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    def scores(self, standard: Array) -> Array:
        return self._times_table(standard)

    def _is_large(self, parameters: int) -> bool:
        return self.rows * parameters >= LARGE_TABLE

    def value(self, standard: Array) -> Any:
        if standard.ndim == 1 and self._is_large(len(standard)):
            return self._remembered_pass(standard)[0]
        if standard.ndim > 1 and self.y.size > LARGE_TABLE:
            return np.array([self.value(each) for each in standard])
        return super().value(standard) if standard.ndim > 1 else self._values(standard[None])[0]

    def value_at(self, theta: Array, to_standard: Array) -> Any:
        if theta.ndim == 1 or not self._is_large(len(to_standard)):
            return super().value_at(theta, to_standard)
        # One at a time, as the gradient converts them, so that they round alike and are found.
        standard = theta if is_identity(to_standard) else map(to_standard.dot, theta)
        return np.array([self._remembered_pass(each)[0] for each in standard])

    def gradient_function(self, to_standard: Array) -> Gradient | None:
        if not self._is_large(len(to_standard)):
            return self.small_gradient(to_standard)
        if is_identity(to_standard):  # a copy, so that the caller can't change what we remember
            return lambda theta: self._remembered_pass(theta.astype(float))[1].copy()
        return lambda theta: self._remembered_pass(to_standard.dot(theta))[1].dot(to_standard)

    def _remembered_pass(self, standard: Array) -> tuple[float, Array]:
        if (found := self._passes.get(key := standard.tobytes())) is None:
            if len(self._passes) * (len(standard) + 40) > MOST_REMEMBERED:
                self._passes.clear()
            found = self._passes[key] = self.one_pass(standard)
        return found


def is_identity(matrix: Array) -> bool:
    return np.array_equal(matrix, np.eye(len(matrix)))


def sum_of_logs(values: Array) -> float:
    """ln a + ln b = ln ab, and a product is far cheaper than a log. It can overflow to ∞."""
    if len(values) > 2_000:
        left_over = len(values) % 16
        products = np.multiply.reduce(values[left_over:].reshape(16, -1))
        values = np.concatenate([values[:left_over], products]) if left_over else products
    return np.add.reduce(np.log(values))


def is_trusted(mean_loss: Any) -> Any:
    """The quick ways to a log loss can overflow, and ln(1 + x) loses the digits of a tiny x."""
    return (mean_loss > 1e-3) & (mean_loss < math.inf)
