"""Logistic regression: h = σ(θ·x), and J is the mean cross-entropy.

Everything here is written in terms of a row's *miss*: its score, with the sign that makes it
positive when the row is on the wrong side. The odds against the row's true label are then e^miss,
its cross-entropy is log(1 + odds), and |h − y| is odds / (1 + odds).
"""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.engine.problem import Problem
from visualiser.errors import InputError

LARGE_TABLE = 20_000  # cells; from here on, a pass over the rows is worth remembering
LANDSCAPE_ROWS = 1_000
NEWTON_STEPS = 100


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
        self._signed = signed  # weights @ signed gives every row's miss
        self._blocks = [signed[:, rows] for rows in algebra.blocks(self.rows, len(self.terms))]
        self._mean_to_theta = self.to_weights / self.rows
        self._remembered_pass = lru_cache(4_000_000 // (len(self.terms) + 40))(self._pass)

    @staticmethod
    def link(scores: Array) -> Array:
        return _chance(_odds(scores))

    @staticmethod
    def score_for(predictions: Any) -> Any:
        return np.log(predictions / (1 - predictions))

    def misfit_of_weights(self, weights: Array) -> Any:
        if self._signed.size < LARGE_TABLE:
            return _mean_cross_entropy(weights, self._signed)
        return self._each(weights, 0)

    def _misfit_gradient(self, theta: Array) -> Array:
        weights = np.dot(theta, self.to_weights.T)
        if weights.ndim == 1 and self._signed.size < LARGE_TABLE:
            errors = _chance(_odds(weights.dot(self._signed)))
            return self._signed.dot(errors).dot(self._mean_to_theta)
        return self._each(weights, 1) @ self.to_weights

    def _misfit(self, theta: Array) -> Any:
        if theta.ndim > 1 and self._signed.size >= LARGE_TABLE:
            # One at a time, as the gradient converts them, so that they round alike and are found.
            return np.array([self._misfit(row) for row in theta])
        return self.misfit_of_weights(np.dot(theta, self.to_weights.T))

    def _each(self, weights: Array, part: int) -> Any:
        if weights.ndim > 1:
            return np.array([self._each(row, part) for row in weights])
        return self._remembered_pass(weights.tobytes())[part]

    def _pass(self, packed_weights: bytes) -> tuple[float, Array]:
        """Cost and gradient together, with one exp and one log a row."""
        weights = np.frombuffer(packed_weights)
        cost, gradient = 0.0, np.zeros(len(weights))
        for block in self._blocks:
            misses = weights @ block
            odds = _odds(misses)
            cost += _cross_entropy(misses, odds).sum()
            gradient += block @ _chance(odds)
        return cost / self.rows, gradient / self.rows

    def misfit_root(self, weights: Array) -> Array:
        if not weights.any():
            return self.summary / 2  # every h is ½

        def weighted(block: Array) -> Array:
            odds = np.exp(-np.abs(weights @ block))
            return (block * (np.sqrt(odds) / (1 + odds))).T  # √(h(1 − h))

        return algebra.triangle(map(weighted, self._blocks)) / math.sqrt(self.rows)

    def _solve(self) -> Array | None:
        """Newton's method. There is no closed form, and for separable classes no optimum."""
        curved = self.curved_directions
        penalty_root = self._penalty_root @ self.from_weights

        def evaluate(weights: Array) -> tuple[float, Array]:
            misfit, gradient = self._pass(weights.tobytes())
            shrunk = penalty_root @ weights
            return misfit + float(shrunk @ shrunk) / 2, gradient + shrunk @ penalty_root

        weights = np.zeros(len(self.terms))
        cost, gradient = evaluate(weights)
        while self.exact_steps < NEWTON_STEPS:
            self.exact_steps += 1
            root = algebra.triangle([self.misfit_root(weights) @ curved, penalty_root @ curved])
            if not root.diagonal().all():
                return None  # every row that bears on some direction is beyond all doubt
            step = -curved @ np.linalg.solve(root, np.linalg.solve(root.T, gradient @ curved))
            changes = step @ self._signed
            # Towards an optimum the steps vanish. Without one, some miss always falls by 1 or more.
            if np.abs(changes).max() < 1e-6:
                return weights + step
            if self._separates(step, changes) or self._separates(weights, weights @ self._signed):
                return None
            while (trial := evaluate(weights + step))[0] > cost * (1 + 1e-12):
                step /= 2
            weights, (cost, gradient) = weights + step, trial
        return weights if np.abs(changes).max() < 0.1 else None

    def _separates(self, direction: Array, misses: Array) -> bool:
        """Whether going this way helps some rows and harms none, so that it pays for ever."""
        if self.ridge and 0 < self.y.mean() < 1:
            return False
        rounding = 10 * self.standard.noise @ np.abs(direction)
        return bool(misses.max() <= rounding < -misses.min())

    def quality(self, weights: Array) -> float:
        misses = weights @ self._signed
        ties = np.count_nonzero(self.y[misses == 0])  # exactly ½ is called positive
        return (np.count_nonzero(misses < 0) + ties) / self.rows

    @cached_property
    def summary(self) -> Array:
        return algebra.triangle(block.T for block in self._blocks) / math.sqrt(self.rows)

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
            return _mean_cross_entropy(weights, self._signed) + self.penalty(thetas)
        rows = np.random.default_rng(0).choice(self.rows, LANDSCAPE_ROWS, replace=False)
        sample = self._signed[:, rows]
        costs = _mean_cross_entropy(weights, sample)
        if self.exact:  # tilt and lift the sample's valley so that its floor is the true optimum
            best = self.exact.weights
            cost, gradient = self._remembered_pass(best.tobytes())
            tilt = gradient - sample @ self.link(best @ sample) / LANDSCAPE_ROWS
            costs += (weights - best) @ tilt + cost - _mean_cross_entropy(best, sample)
        return costs + self.penalty(thetas)


def _odds(scores: Array) -> Array:
    # Past e⁴⁰, adding 1 changes nothing in a float. The cap alters no result; it stops overflow.
    return np.exp(np.minimum(scores, 40.0))


def _chance(odds: Array) -> Array:
    return odds / (1.0 + odds)


def _cross_entropy(misses: Array, odds: Array) -> Array:
    return np.maximum(np.log1p(odds), misses)  # past the cap, log(1 + e^miss) is the miss itself


def _mean_cross_entropy(weights: Array, signed: Array) -> Any:
    at_once = max(32_768 // signed.shape[1], 1)
    if weights.ndim > 1 and len(weights) > at_once:
        parts = np.split(weights, range(at_once, len(weights), at_once))
        return np.concatenate([_mean_cross_entropy(part, signed) for part in parts])
    misses = weights @ signed
    return _cross_entropy(misses, _odds(misses)).mean(axis=-1)
