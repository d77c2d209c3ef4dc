"""The steps of batch descent on a linear problem, many at a time.

On a bowl with Hessian H, each step multiplies the gradient by the same matrix, I − αH. So the n
steps from any θ add up to a single one, whose learning rate is a matrix:

    θ − S·∇J(θ),   where   S = α·[I + (I − αH) + … + (I − αH)ⁿ⁻¹]

That leap turns the last n steps into the next n all at once. They are the steps of `rules.batch`,
up to rounding, and come about fifty times sooner.
"""

from collections.abc import Iterator

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import rules
from visualiser.engine.problem import Problem
from visualiser.engine.run import Plan
from visualiser.errors import InputError

LONGEST = 1_024  # steps; rounding grows with the length of a leap
MOST_TERMS = 100  # with more, multiplying matrices costs more than a short run does


def leaps(problem: Problem, start: Array, learning_rate: float) -> Iterator[Array]:
    """Step 1, then steps 2 and 3, then 4 to 7, and so on."""
    thetas = start[None]
    rate = learning_rate * np.eye(len(start))  # S
    shrink = np.eye(len(start)) - learning_rate * problem.hessian(start)  # (I − αH)ⁿ
    while True:
        later = thetas - problem.gradient(thetas) @ rate
        yield later
        if len(later) < LONGEST:
            thetas = np.concatenate([thetas, later])
            rate, shrink = rate + rate @ shrink, shrink @ shrink
        else:
            thetas = later


def can_leap(problem: Problem, plan: Plan) -> bool:
    """An unstable rate is left to the rule, because S would overflow before θ does."""
    return (
        plan.rule is rules.batch
        and problem.model == "linear"
        and len(problem.terms) <= MOST_TERMS
        and plan.learning_rate * problem.largest_curvature < 2
    )


class Leaper:
    """Stands in for a Stepper. The steps don't depend on how many are asked for at a time."""

    failure: InputError | None = None

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.rows_used: dict[int, np.ndarray] = {}
        self._leaps = leaps(problem, plan.start, plan.learning_rate)
        self._ahead = np.empty((0, len(plan.start)))

    def take(self, count: int) -> Array:
        parts, ready = [self._ahead], len(self._ahead)
        while ready < count:
            parts.append(next(self._leaps))
            ready += len(parts[-1])
        thetas = np.concatenate(parts)
        self._ahead = thetas[count:]
        return thetas[:count]
