"""The shortcut for losses that are made of pieces: the Huber loss and absolute error.

A row's loss is a parabola while its error is within δ, and a straight line beyond. (For absolute
error, δ is 0.) During a few short steps, most rows are sure to stay on their side of δ. Their
losses then add up to one bowl, which is worked out once. Only the other rows need a pass.
"""

import math
from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.fast.blocked import BlockedLoss, is_identity
from visualiser.engine.fast.mean_loss import Gradient
from visualiser.engine.fast.threads import each_of, one_blas_thread
from visualiser.engine.losses import Huber

LONG_TABLE = 2_000  # rows
MOST_TERMS = 100  # with more, a bowl takes too long to work out
FEWEST_STEPS = 6  # across a region's radius; with fewer, making the region saves no time
SMALL_BLOCK = 8_000  # numbers; BLAS starts no threads for so few

Rows = tuple[Array, Array]  # terms × rows, and y


class Region(NamedTuple):
    """Parameters within `radius` of `centre`, where only the rows in `unsure` can cross δ."""

    centre: Array
    radius: float
    unsure: list[Rows]
    # The bowl of all the other rows: its loss and gradient at the centre, and its Hessian.
    loss: float
    gradient: Array
    hessian: Array
    is_curved: list[np.ndarray]  # for each block, the rows that are summed in the Hessian


class PiecewiseLoss(BlockedLoss):
    _region: Region | None = None
    _previous: Array | None = None  # the parameters of the last pass
    _last_loss = 0.0

    @property
    @abstractmethod
    def _delta(self) -> float: ...

    @property
    @abstractmethod
    def _usual_error(self) -> float: ...

    @abstractmethod
    def _slopes(self, errors: Array) -> Array: ...

    @abstractmethod
    def _total_loss(self, errors: Array, slopes: Array, dot: Any = np.dot) -> Any:
        """A row whose slope is given as 0 adds nothing."""

    @cached
    def _lengths(self) -> list[Array]:
        """A move of length d changes a row's error by at most d times the length of its terms."""
        return [np.sqrt(np.einsum("ij,ij->j", block, block)) for block in self._blocks]

    def _values(self, many: Array) -> Array:
        errors = self._times_table(many)
        errors -= self.y
        return self._total_loss(errors, self._slopes(errors), np.vecdot) / self.rows

    def small_gradient(self, to_standard: Array) -> Gradient:
        columns, y, slopes = to_standard.T @ self._blocks[0], self.y, self._slopes
        mean_of = columns / self.rows
        return lambda theta: mean_of.dot(slopes(theta.dot(columns) - y))

    def one_pass(self, standard: Array) -> tuple[float, Array]:
        loss, gradient = self._sums_by_region(standard)
        loss /= self.rows
        self._last_loss = max(loss, 0)
        return loss, gradient / self.rows

    def value_and_gradient(self, standard: Array) -> tuple[float, Array]:
        loss, gradient = self._sums(standard, self._blocks_with_y)
        return loss / self.rows, gradient / self.rows

    def _sums(self, standard: Array, parts: list[Rows]) -> tuple[float, Array]:
        if parts[0][0].size < SMALL_BLOCK and len(parts) == 1:
            return self._block_sums(standard, *parts[0])
        (loss, gradient), *rest = each_of(parts, lambda part: self._block_sums(standard, *part))
        for more_loss, more_gradient in rest:
            loss, gradient = loss + more_loss, gradient + more_gradient
        return loss, gradient

    def _block_sums(self, standard: Array, block: Array, y: Array) -> tuple[float, Array]:
        errors = standard.dot(block)
        errors -= y
        slopes = self._slopes(errors)
        return self._total_loss(errors, slopes), block.dot(slopes)

    def _sums_by_region(self, standard: Array) -> tuple[float, Array]:
        if not (region := self._region_around(standard)):
            return self._sums(standard, self._blocks_with_y)
        loss, gradient = self._sums(standard, region.unsure)
        move = standard - region.centre
        here = region.gradient + region.hessian.dot(move)
        # Along a move, a bowl rises by the move times its mean gradient.
        return loss + region.loss + move.dot(region.gradient + here) / 2, gradient + here

    def _region_around(self, standard: Array) -> Region | None:
        """The last region if it still holds, or a new one if the steps are short enough."""
        region, previous, self._previous = self._region, self._previous, standard
        if region and math.dist(standard.tolist(), region.centre.tolist()) <= region.radius:
            return region
        if previous is None or self.rows < LONG_TABLE or len(standard) > MOST_TERMS:
            return None
        # A larger region lasts for more steps, but has more unsure rows. This balances the two.
        step = math.dist(standard.tolist(), previous.tolist())
        radius = math.sqrt(2 * step * self._usual_error / math.sqrt(len(standard) + 1))
        if not 0 < FEWEST_STEPS * step < radius:
            return None
        # The centre is ahead, where the next steps are likely to go.
        centre = standard + (standard - previous) * (radius / step - 2)
        region = self._region = self._make_region(centre, radius, region)
        return region

    @one_blas_thread
    def _make_region(self, centre: Array, radius: float, last: Region | None) -> Region:
        loss, gradient = 0.0, np.zeros(len(centre))
        hessian = last.hessian.copy() if last else np.zeros((len(centre), len(centre)))
        unsure_terms, unsure_y, all_curved = [], [], []
        for place, (block, y) in enumerate(self._blocks_with_y):
            errors = centre.dot(block) - y
            past_delta = np.abs(errors) - self._delta
            is_sure = np.abs(past_delta) > radius * self._lengths[place]
            slopes = self._slopes(errors) * is_sure
            loss += self._total_loss(errors, slopes)
            gradient += block.dot(slopes)

            # Few rows have joined or left the Hessian since the last region. Only those are summed.
            all_curved.append(is_curved := is_sure & (past_delta < 0))
            changed = np.flatnonzero(is_curved != last.is_curved[place] if last else is_curved)
            terms = block.take(changed, axis=1)
            hessian += (terms * np.where(is_curved[changed], 1.0, -1.0)).dot(terms.T)

            unsure_terms.append(block.take(rows := np.flatnonzero(~is_sure), axis=1))
            unsure_y.append(y[rows])
        unsure = np.concatenate(unsure_terms, axis=1), np.concatenate(unsure_y)
        return Region(centre, radius, [unsure], loss, gradient, hessian, all_curved)


class HuberLoss(PiecewiseLoss):
    loss: Huber

    @property
    def _delta(self) -> float:
        return self.loss.delta

    _usual_error = _delta

    @cached
    def _limits(self) -> tuple[Array, Array]:
        return np.array(-self._delta), np.array(self._delta)  # numpy is quicker with arrays

    def _slopes(self, errors: Array) -> Array:
        low, high = self._limits
        if errors.size > 1_000:  # clip is quicker for each row, but slower to call
            return errors.clip(low, high)
        return np.minimum(np.maximum(errors, low), high)

    def _total_loss(self, errors: Array, slopes: Array, dot: Any = np.dot) -> Any:
        return dot(slopes, errors) - dot(slopes, slopes) / 2


class AbsoluteLoss(PiecewiseLoss):
    _delta = 0.0

    @property
    def _usual_error(self) -> float:
        return self._last_loss

    def _slopes(self, errors: Array) -> Array:
        return np.sign(errors)

    def _total_loss(self, errors: Array, slopes: Array, dot: Any = np.dot) -> Any:
        return dot(slopes, errors)

    def gradient_function(self, to_standard: Array) -> Gradient | None:
        # Converting θ can turn an error of exactly 0 into 10⁻¹⁶, which has another sign.
        return super().gradient_function(to_standard) if is_identity(to_standard) else None
