"""One choice of θ, read as a fitted model."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from visualiser.data.cases import as_cases
from visualiser.data.dataset import Array
from visualiser.text import number

if TYPE_CHECKING:
    from visualiser.engine.problem import Problem


class Solution:
    def __init__(self, problem: "Problem", theta: Array, weights: Array | None = None) -> None:
        self.problem = problem
        self.theta = theta
        self.weights = theta.dot(problem.to_weights.T) if weights is None else weights

    @property
    def coefficients(self) -> Array:
        """Intercept first, in the data's own units."""
        return self.problem.to_coefficients @ self.theta

    @cached_property
    def cost(self) -> float:
        problem = self.problem
        return float(problem.misfit_of_weights(self.weights) + problem.penalty(self.theta))

    @cached_property
    def quality(self) -> float:
        """`r_squared` or `accuracy`, whichever the model has."""
        return self.problem.quality(self.weights)

    @property
    def quality_in_words(self) -> str:
        is_share = self.problem.model == "logistic"
        return f"{self.quality:.1%}" if is_share else number(round(self.quality, 10), 4)

    @property
    def r_squared(self) -> float | None:
        return self.quality if self.problem.model == "linear" else None

    @property
    def accuracy(self) -> float | None:
        """The share of rows on the right side of a 0.5 threshold."""
        return self.quality if self.problem.model == "logistic" else None

    def predict(self, x: Any) -> Array:
        """A value for each new case or, for logistic, the probability of the positive label."""
        problem = self.problem
        return problem.link(self.weights @ problem.standard.columns(as_cases(x, problem.data)))

    def __repr__(self) -> str:
        pairs = zip(self.problem.terms, self.coefficients, strict=True)
        terms = ", ".join(f"{term} {number(value)}" for term, value in pairs)
        return f"<{type(self).__name__}: {terms}; cost {number(self.cost)}>"


class Exact(Solution):
    """An optimum."""

    @property
    def coefficients(self) -> Array:
        return self.problem.weights_to_coefficients @ self.weights

    @property
    def unique(self) -> bool:
        return not self.problem.flat_directions.size
