"""Logistic regression: h = σ(θ·x), and J is the mean cross-entropy.

Everything here is written in terms of a row's *miss*: its score, with the sign that makes it
positive when the row is on the wrong side. The odds against the row's true label are then e^miss,
its cross-entropy is log(1 + odds), and |h − y| is odds / (1 + odds).
"""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra, newton
from visualiser.engine.problem import Problem
from visualiser.engine.separation import Separation
from visualiser.errors import InputError

LARGE_TABLE = 20_000  # cells; from here on, a pass over the rows is worth remembering
MOST_REMEMBERED = 4_000_000  # numbers
LANDSCAPE_ROWS = 1_000
BLOCK = 65_536  # rows; their misses and odds stay in the processor's cache
# Past e⁴⁰, adding 1 changes nothing in a float. So this cap stops overflow, and alters no result.
CAP = 40.0


class Pass(NamedTuple):
    cost: float
    gradient: Array


class Logistic(Problem):
    """The probability of the positive label, on a Dataset whose target has two labels."""

    model = "logistic"
    exact_method = "Newton's method"
    quality_name = "accuracy"
    unit = 1.0  # one unit of log-odds

    def _prepare(self) -> None:
        if self.data.classes is None:
            raise InputError(
                f"Logistic regression needs two labels, and “{self.data.y_name}” does not have "
                'exactly two. Use the linear model, or name one value as "positive".'
            )
        self.y = (self.data.y == self.data.classes.positive_value).astype(float)
        signed = self.standard.columns(self.data.x)
        signed *= 1 - 2 * self.y
        self.signed = signed  # weights @ signed gives every row's miss
        self._extents = np.maximum(signed.max(axis=1), -signed.min(axis=1))
        self._blocks = np.hsplit(signed, range(BLOCK, self.rows, BLOCK))
        self._mean_to_theta = self.to_weights / self.rows
        self._passes: dict[bytes, Pass] = {}

    @staticmethod
    def link(scores: Array) -> Array:
        return _chance(_odds(scores))

    @staticmethod
    def score_for(predictions: Any) -> Any:
        return np.log(predictions / (1 - predictions))

    def misfit_of_weights(self, weights: Array) -> Any:
        if self.signed.size < LARGE_TABLE:
            return _mean_cross_entropy(weights, self.signed)
        if weights.ndim > 1:
            return np.array([self.misfit_of_weights(row) for row in weights])
        return self._remembered_pass(weights).cost

    def _misfit(self, theta: Array) -> Any:
        if theta.ndim > 1 and self.signed.size >= LARGE_TABLE:
            # One at a time, as the gradient converts them, so that they round alike and are found.
            return np.array([self._misfit(row) for row in theta])
        return self.misfit_of_weights(theta.dot(self.to_weights.T))

    def _misfit_gradient(self, theta: Array) -> Array:
        if theta.ndim > 1:
            return np.array([self._misfit_gradient(row) for row in theta])
        weights = theta.dot(self.to_weights.T)
        if self.signed.size >= LARGE_TABLE:
            return self._remembered_pass(weights).gradient @ self.to_weights
        errors = _chance(_odds(weights.dot(self.signed)))
        return self.signed.dot(errors).dot(self._mean_to_theta)

    def _remembered_pass(self, weights: Array) -> Pass:
        """A step asks for the gradient, and a picture later for the cost. One pass serves both."""
        if (found := self._passes.get(weights.tobytes())) is None:
            if len(self._passes) * (len(weights) + 40) > MOST_REMEMBERED:
                self._passes.clear()
            found = self._passes[weights.tobytes()] = self.one_pass(weights)
        return found

    def one_pass(self, weights: Array) -> Pass:
        """Cost and gradient together."""
        cost, gradient = 0.0, np.zeros(len(weights))
        is_moderate = np.abs(weights) @ self._extents < CAP  # so no miss can reach the cap
        for block in self._blocks:
            misses = weights @ block
            if is_moderate:
                odds = np.exp(misses, out=misses)
                cost += _sum_of_logs(totals := 1.0 + odds)
                errors = np.divide(odds, totals, out=odds)
            else:
                cost += _cross_entropy(misses, odds := _odds(misses)).sum()
                errors = _chance(odds)
            gradient += block @ errors
        return Pass(cost / self.rows, gradient / self.rows)

    def misfit_root(self, weights: Array) -> Array:
        if not weights.any():
            return self.summary / 2  # every h is ½

        def weighted(block: Array) -> Array:
            odds = np.exp(-np.abs(weights @ block))
            return (block * (np.sqrt(odds) / (1 + odds))).T  # √(h(1 − h))

        return algebra.quick_triangle(lambda: map(weighted, self._blocks)) / math.sqrt(self.rows)

    def _solve(self) -> Array | None:
        found, self.exact_steps = newton.solve(self)  # there is no closed form
        if isinstance(found, Separation):
            self.separation = found
            return None
        return found

    def quality(self, weights: Array) -> float:
        misses = weights @ self.signed
        ties = np.count_nonzero(self.y[misses == 0])  # exactly ½ is called positive
        return (np.count_nonzero(misses < 0) + ties) / self.rows

    @cached_property
    def summary(self) -> Array:
        return algebra.quick_triangle(lambda: map(np.transpose, self._blocks)) / math.sqrt(
            self.rows
        )

    @property
    def distant_curvature(self) -> float:
        return self.ridge / self.rows  # far out, cross-entropy is a straight slope

    @property
    def work_per_step(self) -> int:
        return self.rows * (len(self.terms) + 10)

    @property
    def landscape_rows(self) -> int:
        return min(self.rows, LANDSCAPE_ROWS)

    def landscape(self, thetas: Array) -> Array:
        weights = thetas @ self.to_weights.T
        if self.rows <= LANDSCAPE_ROWS:
            return _mean_cross_entropy(weights, self.signed) + self.penalty(thetas)
        rows = np.random.default_rng(0).choice(self.rows, LANDSCAPE_ROWS, replace=False)
        sample = self.signed[:, rows]
        costs = _mean_cross_entropy(weights, sample)
        if self.exact:  # tilt and lift the sample's valley so that its floor is the true optimum
            best = self.exact.weights
            cost, gradient = self._remembered_pass(best)
            tilt = gradient - sample @ self.link(best @ sample) / LANDSCAPE_ROWS
            costs += (weights - best) @ tilt + cost - _mean_cross_entropy(best, sample)
        return costs + self.penalty(thetas)


def _odds(scores: Array) -> Array:
    return np.exp(np.minimum(scores, CAP))


def _chance(odds: Array) -> Array:
    return odds / (1.0 + odds)


def _cross_entropy(misses: Array, odds: Array) -> Array:
    return np.maximum(np.log1p(odds), misses)  # past the cap, log(1 + e^miss) is the miss itself


def _sum_of_logs(values: Array) -> float:
    """log a + log b = log ab, and a product is far cheaper than a log. Sixteen can't overflow."""
    whole = len(values) - len(values) % 16
    return np.log(values[:whole].reshape(16, -1).prod(axis=0)).sum() + np.log(values[whole:]).sum()


def _mean_cross_entropy(weights: Array, signed: Array) -> Any:
    at_once = max(32_768 // signed.shape[1], 1)
    if weights.ndim > 1 and len(weights) > at_once:
        parts = np.split(weights, range(at_once, len(weights), at_once))
        return np.concatenate([_mean_cross_entropy(part, signed) for part in parts])
    misses = weights @ signed
    return _cross_entropy(misses, _odds(misses)).mean(axis=-1)
