"""Runs our own loop in the way that the student ran theirs, so that we can compare the two.

A history does not say how it was made. For example, 10 records from a table of 100 rows may be:

- 10 steps that each use all the rows;
- 10 steps that each use one row;
- 10 epochs, each with 4 batches of 25 rows.

Each of these is one "reading" of the history. The "gap" is the number of steps from one record to
the next. It is 1, 1 and 4 here. replay_parameters.py and replay_costs.py do the comparing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.homework.loops import LoopInputs
from visualiser.homework.rounding import FULL, Precision
from visualiser.homework.schedules import Schedule
from visualiser.homework.version import Version

LONGEST_SEARCHED_EPOCH = 200  # steps; trying every mistake on a longer one is slow


def steps_of(
    version: Version, theta: Array, rate: float, schedule: Schedule
) -> Iterator[tuple[Array, Any]]:
    """θ after each step, and the rows that it used. The loop changes `theta` in place."""
    rows = None

    def gradient(theta: Array) -> Array:
        return version.gradient(theta, rows)  # the `for` below changes `rows` before each step

    lasso = _lasso_strength(version, schedule.size)
    loop = version.loop(LoopInputs(gradient, rate, version.problem.is_intercept, lasso), theta)
    for rows in cycle(schedule.batches):
        yield next(loop), rows


def _lasso_strength(version: Version, batch_size: int) -> Any:
    """A proximal step needs this. It has the same multipliers as the gradient."""
    cost = version.definition
    multiplier = cost.convention.multiplier(batch_size) * version.convention
    return multiplier * (np.abs(version.factor) * (cost.penalty.lasso if cost.penalty else 0))


@dataclass(frozen=True, eq=False)
class HistoryReading:
    """One way to understand a history: its rate, and the rows of each step."""

    right: Version
    rate: float
    schedule: Schedule

    @property
    def is_guess(self) -> bool:
        return self.schedule.is_guess

    @property
    def evidence_needed(self) -> int:
        return 2 if self.is_guess else 0  # we try many guesses, so one record can agree by chance

    def is_searched_for_mistakes(self, precision: Precision) -> bool:
        """Trying every mistake with every guess is slow. We guess only one row for each step."""
        if not self.is_guess:
            return True
        gap = self.schedule.gap
        is_quick = gap == 1 or (gap <= LONGEST_SEARCHED_EPOCH and precision == FULL)
        return self.schedule.size == 1 and is_quick

    def gaps(self) -> Iterator[int]:
        """The number of steps before each record."""
        yield self.schedule.first_gap
        while True:
            yield self.schedule.gap

    def error_growth(self, version: Version, steps: int) -> float:
        """The most that an error in θ can be multiplied by, in this many steps.

        One step multiplies it by |1 − rate × curvature|. At a safe rate, that is at most 1.
        """
        rate = self.rate * version.convention * np.abs(version.factor).max()
        growth_by_batch = np.maximum(rate * self._curvatures - 1, 1)
        # The geometric mean of the batches, to the power of `steps`.
        return float(np.exp(steps * np.log(growth_by_batch).mean()))

    @cached
    def _curvatures(self) -> Array:
        """An upper limit on the curvature of the cost, for each batch before the first record."""
        problem, schedule = self.right.problem, self.schedule
        if schedule.size == problem.rows:
            return np.array([problem.largest_curvature])
        batches = (problem.definition.X[rows] for rows in islice(schedule.batches, schedule.gap))
        # The mean of |x|² is never less than the largest eigenvalue of XᵀX / m.
        mean_squares = np.array([np.vdot(X, X) / len(X) for X in batches])
        of_loss = (problem.loss.most_curvature or 1) * mean_squares
        of_penalty = problem.ridge / problem.rows
        return problem.convention.multiplier(schedule.size) * (of_loss + of_penalty)
