"""The shortcut for log loss.

Each row's terms are given the sign that makes its score positive when the row is classified
wrongly. That is minus the margin. The odds against the row's true label are then e to that power.
Its loss is ln(1 + odds), and |h − y| is odds / (1 + odds), or 1 − 1 / (1 + odds). So y drops out,
and one exponential serves for both.
"""

from collections.abc import Callable

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.fast.blocked import BlockedLoss, is_trusted, sum_of_logs
from visualiser.engine.fast.mean_loss import Gradient
from visualiser.engine.fast.threads import sum_over

# Past e⁴⁰, adding 1 changes nothing in a float. So this cap stops overflow, and alters no result.
CAP = 40.0


class BlockedLogLoss(BlockedLoss):
    def _block(self, rows: slice) -> Array:
        block = self.columns(rows)
        block *= 1 - 2 * self.y[rows]
        return block

    @cached
    def _term_means(self) -> Array:
        return sum_over(self._blocks, lambda block: block.sum(axis=1)) / self.rows

    def scores(self, standard: Array) -> Array:
        return self._times_table(standard) * (1 - 2 * self.y)

    def _values(self, many: Array) -> Array:
        losses = self._times_table(many)  # one array for every stage: a new one is slow to make
        with np.errstate(over="ignore"):
            np.log1p(np.exp(losses, out=losses), out=losses)
        means = np.add.reduce(losses, axis=-1) / self.rows
        if (overflowed := np.isinf(means)).any():
            means[overflowed] = _losses(self._times_table(many[overflowed])).mean(axis=-1)
        return means

    def small_gradient(self, to_standard: Array) -> Gradient:
        signed = to_standard.T @ self._blocks[0]
        mean_of, ones, caps = signed / self.rows, np.ones(self.rows), np.full(self.rows, CAP)

        def gradient(theta: Array) -> Array:
            odds = np.exp(np.minimum(theta.dot(signed), caps))  # whole arrays are the quickest
            return mean_of.dot(odds / (ones + odds))

        return gradient

    def one_pass(self, standard: Array) -> tuple[float, Array]:
        def sums_for(block: Array) -> Array:
            totals = standard.dot(block)  # one array is used for every stage, to stay in the cache
            np.exp(totals, out=totals)
            totals += 1.0
            sums = np.empty(len(block) + 1)
            sums[-1] = sum_of_logs(totals)
            block.dot(np.divide(1.0, totals, out=totals), out=sums[:-1])
            return sums

        means = sum_over(self._blocks, sums_for) / self.rows
        if is_trusted(means[-1]):
            return means[-1], self._term_means - means[:-1]
        return self._careful_pass(standard)

    def _careful_pass(self, standard: Array) -> tuple[float, Array]:
        def sums_for(block: Array) -> Array:
            log_odds = standard.dot(block)
            odds = _odds(log_odds)
            return np.append(block.dot(odds / (1.0 + odds)), _losses(log_odds).sum())

        means = sum_over(self._blocks, sums_for) / self.rows
        return means[-1], means[:-1]

    value_and_gradient = one_pass

    def _weighted_rows(self, standard: Array) -> tuple[list[Array], Callable[[Array], Array]]:
        def weighted(block: Array) -> Array:
            odds = np.exp(-np.abs(standard.dot(block)))
            return (block * (np.sqrt(odds) / (1 + odds))).T  # √(h(1 − h))

        return self._blocks, weighted


def _odds(log_odds: Array) -> Array:
    return np.exp(np.minimum(log_odds, CAP))


def _losses(log_odds: Array) -> Array:
    return np.maximum(np.log1p(_odds(log_odds)), log_odds)  # past the cap, the 1 adds nothing
