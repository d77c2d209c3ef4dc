"""One choice of θ, read as a fitted model."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from visualiser.data.dataset import Array, Dataset
from visualiser.errors import InputError
from visualiser.text import counted, listed, number

if TYPE_CHECKING:
    from visualiser.engine.problem import Problem


class Solution:
    def __init__(self, problem: "Problem", theta: Array, weights: Array | None = None) -> None:
        self.problem = problem
        self.theta = theta
        self.weights = problem.to_weights @ theta if weights is None else weights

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


def as_cases(x: Any, data: Dataset) -> Array:
    """New cases as rows × features. A DataFrame or a dict is read by its column names."""
    names = data.x_names
    needed = f"A case needs {counted(len(names), 'number')}: {listed(names)}."
    if hasattr(x, "columns") or isinstance(x, dict):
        given = {str(name).strip().casefold(): name for name in x}
        if missing := [name for name in names if name.casefold() not in given]:
            raise InputError(f"The new cases have no {listed(missing)}. {needed}")
        x = np.column_stack([x[given[name.casefold()]] for name in names])
    try:
        cases = np.asarray(x, dtype=float)
    except (ValueError, TypeError):
        raise InputError(f"The new cases are not a table of numbers. {needed}") from None
    if cases.ndim < 2:
        cases = cases.reshape(-1, 1) if len(names) == 1 else cases.reshape(1, -1)
    if cases.shape[1:] != (len(names),):
        raise InputError(f"{needed} These have {cases.shape[-1]}.")
    return cases
