"""The cost and gradient as a student writes them, and how far rounding can move each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem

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


def squared_error(scores: Array, y: Array) -> Array:
    return (scores - y) ** 2 / 2


def cross_entropy(scores: Array, y: Array) -> Array:
    return np.logaddexp(0, scores) - y * scores


@dataclass(frozen=True, eq=False)
class Formula:
    """A problem with every part exposed, so that a mistake can replace one."""

    X: Array
    y: Array
    link: Callable[[Array], Array]
    loss: Callable[[Array, Array], Array]
    shrinkage: Array  # λ/m for each term that ridge penalises
    offsets: Array  # what centring took from each column of X; it costs digits
    factor: float = 1.0

    @classmethod
    def of(cls, problem: Problem) -> "Formula":
        scale = problem.features.before
        offsets = np.abs(scale.centre) / scale.spread
        return cls(
            problem.X,
            problem.y,
            problem.link,
            squared_error if problem.model == "linear" else cross_entropy,
            problem.shrinkage,
            np.array([offsets[list(term)].sum() for term in problem.features.terms]),
        )

    def cost(self, theta: Array) -> Array:
        misfit = self.loss(self.X @ theta, self.y).mean()
        return self.factor * misfit + self.shrinkage * theta @ theta / 2

    def gradient(self, theta: Array) -> Array:
        errors = self.link(self.X @ theta) - self.y
        return self.factor * (errors @ self.X) / len(errors) + self.shrinkage * theta

    def times(self, factor: float) -> "Formula":
        return replace(self, factor=factor * self.factor, shrinkage=factor * self.shrinkage)

    # Rounding goes by the size of what is added up, not of the result: near the optimum a gradient
    # is a small difference of large numbers. Each of these takes many θ, one to a row.

    def cost_noise(self, thetas: Array, precision: Precision) -> Array:
        rounding, _, score_noise = self._noises(thetas, precision)
        misfit = self._error_size(thetas) * (score_noise + rounding * self._error_size(thetas))
        penalty = np.abs(self.shrinkage * thetas**2).sum(axis=1, keepdims=True)
        return abs(self.factor) * misfit + rounding * penalty

    def gradient_noise(self, thetas: Array, precision: Precision) -> Array:
        rounding, column_noise, score_noise = self._noises(thetas, precision)
        h_noise = score_noise
        if self.loss is cross_entropy:  # where the sigmoid is flat, it hides the noise in a score
            scores = thetas @ self.X.T
            swings = self.link(scores + score_noise) - self.link(scores - score_noise)
            h_noise = swings.mean(axis=1, keepdims=True) / 2
        misfit = self._sizes * h_noise + column_noise * self._error_size(thetas)
        return abs(self.factor) * misfit + rounding * np.abs(self.shrinkage * thetas)

    def largest_sum(self, thetas: Array) -> Array:
        """No total on the way to the gradient is larger than this."""
        penalty = np.abs(self.shrinkage * thetas)
        return len(self.y) * (self._sizes * self._error_size(thetas) + penalty).max(axis=1)

    def _noises(self, thetas: Array, precision: Precision) -> tuple[float, Array, Array]:
        """That of a sum, relative to its parts; that of each column of X; that of a score θ·x."""
        roundings = 8 + math.sqrt(self.X.size)  # they add up like a random walk
        rounding = roundings * float(precision.computing.eps)
        columns = rounding * self._sizes + roundings * float(precision.scaling.eps) * self.offsets
        return rounding, columns, np.abs(thetas) @ columns[:, None]

    def _error_size(self, thetas: Array) -> Array:
        """The typical |h| + |y|, or more."""
        return self.link(np.abs(thetas) @ self._sizes[:, None]) + self._y_size

    @cached_property
    def _sizes(self) -> Array:
        return np.sqrt((self.X**2).mean(axis=0))

    @cached_property
    def _y_size(self) -> float:
        return math.sqrt((self.y**2).mean())
