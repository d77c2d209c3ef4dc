"""Linear regression: h = θ·x, and J = Σ(h − y)² / 2m."""

import math
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.engine.features import EPSILON
from visualiser.engine.problem import Problem


class Linear(Problem):
    """Least squares on a Dataset.

    One QR factorisation of [X | y] leaves a table with a row for each term, and the same cost and
    gradient as the whole. After it, a step costs the same for a million rows as for ten.
    """

    model = "linear"
    exact_method = "normal equation"
    quality_name = "R²"

    def _prepare(self) -> None:
        self.y = self.data.y
        self._mean = self.y.mean()  # taken out first, so that a large mean costs no digits
        parts = (
            np.vstack([self.standard.columns(self.data.x[rows]), self.y[rows] - self._mean]).T
            for rows in algebra.blocks(self.rows, len(self.terms))
        )
        small = algebra.triangle(parts) / math.sqrt(self.rows)
        # The small table comes in two sets of units: for the standardised weights, and for θ.
        self._small_standard_x, self._small_centred_y = small[:, :-1], small[:, -1]
        self._small_x = self._small_standard_x @ self.to_weights
        self._small_columns = self._small_x.T.copy()
        self._small_y = self._small_centred_y + self._mean * small[:, 0]

        self._deviation = float(np.linalg.norm(self._small_centred_y[1:]))
        self.unit = max(self._deviation, 1e-8 * abs(self._mean)) or 1.0  # no finer than y's digits

    @staticmethod
    def link(scores: Array) -> Array:
        return scores

    @staticmethod
    def score_for(predictions: Any) -> Any:
        return predictions

    def misfit_of_weights(self, weights: Array) -> Any:
        errors = weights @ self._small_standard_x.T - self._small_y
        return (errors**2).sum(axis=-1) / 2

    def _misfit_gradient(self, theta: Array) -> Array:
        """Xᵀ(Xθ − y) / m. The small table has the 1/m in it already."""
        errors = theta.dot(self._small_columns)  # .dot is quicker to call than @
        errors -= self._small_y
        return errors.dot(self._small_x)

    def misfit_root(self, weights: Array) -> Array:
        return self.summary  # a bowl curves alike everywhere

    def _solve(self) -> Array:
        """The normal equation XᵀXθ = Xᵀy, solved as the triangular system Rθ = Qᵀy."""
        system = np.vstack([self._small_standard_x, self.penalty_root @ self.from_weights])
        target = np.concatenate([self._small_centred_y, np.zeros(len(self.terms))])
        small = algebra.triangle([np.column_stack([system @ self.curved_directions, target])])
        weights = self.curved_directions @ np.linalg.solve(small[:-1, :-1], small[:-1, -1])
        weights[0] += self._mean
        return weights

    def quality(self, weights: Array) -> float:
        if self._deviation <= 4 * EPSILON * abs(self._mean):
            return math.nan  # a constant y leaves nothing to explain
        return 1 - 2 * float(self.misfit_of_weights(weights)) / self._deviation**2

    @property
    def summary(self) -> Array:
        return self._small_standard_x[:-1]

    @property
    def distant_curvature(self) -> float:
        return self.largest_curvature

    @property
    def work_per_step(self) -> int:
        return len(self.terms) ** 2
