"""The steps of batch descent on a linear problem, thousands at a time.

On a bowl with Hessian H, each move is the one before it, multiplied by I − αH. So one move gives
all that follow. The rule then checks every step at once, and what rounding has cost is put back.
"""

from collections.abc import Iterator

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import rules
from visualiser.engine.problem import Problem
from visualiser.engine.run import Plan
from visualiser.errors import InputError

FIRST, LONGEST = 128, 2_048  # steps in a leap
MOST_TERMS = 32  # with more, multiplying matrices costs about as much as stepping


def leaps(problem: Problem, theta: Array, learning_rate: float) -> Iterator[Array]:
    """Each is some more θ, one to a row. In here they are one to a column, which is quicker."""
    powers = [np.eye(len(theta)) - learning_rate * problem.hessian(theta)]  # to the 1, 2, 4, 8…
    length = FIRST
    while True:
        while 2 ** len(powers) < length:
            powers.append(powers[-1] @ powers[-1])

        moves = -learning_rate * problem.gradient(theta)[:, None]
        for power in powers:
            moves = np.concatenate([moves, power @ moves], axis=1)
        path = np.concatenate([theta[:, None], moves], axis=1).cumsum(axis=1)

        landings = next(rules.batch(problem, path[:, :-1].T, learning_rate)).T
        slips = np.subtract(landings, path[:, 1:], order="C")
        for index, power in enumerate(powers):  # a slip lives on in later steps, as a move does
            slips[:, 2**index :] += power @ slips[:, : -(2**index)]
        thetas = (path[:, 1:] + slips).T

        yield thetas
        theta, length = thetas[-1], LONGEST


def can_leap(problem: Problem, plan: Plan) -> bool:
    """An unstable rate is left to the rule, because the powers of I − αH would overflow."""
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
