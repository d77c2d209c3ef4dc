"""The loop: take steps, record each θ, and stop on arrival, on blowing up or at the limit.

In essence:

    for theta in rule(problem, start, learning_rate):
        thetas.append(theta)
        if arrived(theta) or blown_up(theta) or len(thetas) > iterations:
            break

Those checks cost more than a small step does, so `Descent` makes them on many steps at once.
For batch descent on a linear problem, `leaps.py` also takes the steps many at once.
"""

import math
import time
from typing import Any

import numpy as np

from visualiser.engine import rules
from visualiser.engine.forecast import steps_needed
from visualiser.engine.leaps import FIRST, Leaper, can_leap
from visualiser.engine.planning import make_plan
from visualiser.engine.problem import Problem
from visualiser.engine.run import Plan, Run
from visualiser.engine.stepper import Stepper

BLOWN_UP = 1e9  # times the size of the whole journey


def descend(
    problem: Problem,
    rule: rules.Rule | str = rules.batch,
    *,
    learning_rate: float | None = None,
    iterations: int | None = None,
    tolerance: float | None = None,
    start: Any = None,
    **settings: Any,
) -> Run:
    """Run an update rule on a problem, and record every step.

    learning_rate   α. By default a safe one, from the curvature.
    iterations      The most steps to take. By default enough for ordinary data to finish.
    tolerance       Stop within this relative distance of the optimum (1e-6). 0 never stops early.
    start           The first θ, as descended, so scaled if the problem is. By default zeros.

    Other keywords are the rule's own settings, such as `batch_size` or `beta`.
    """
    descent = Descent(
        problem, make_plan(problem, rule, learning_rate, iterations, tolerance, start, settings)
    )
    descent.advance()
    return descent.run


class Descent:
    """A run in the making. The page advances it a slice at a time, to stay responsive."""

    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.steps = 0
        self._stepper: Leaper | Stepper
        if can_leap(problem, plan):
            self._stepper, self._stride = Leaper(problem, plan), FIRST
        else:
            self._stepper, self._stride = Stepper(problem, plan), 1
        self._thetas = [plan.start[None]]
        self._run: Run | None = None
        self._blew_up = False
        journey = float(problem.distance(plan.start))
        self._too_far = BLOWN_UP * max(journey, 1) if self._may_be_cut_short() else math.inf
        self.finished = plan.iterations == 0 or bool(self._arrived(journey))

    def advance(self, seconds: float = math.inf) -> None:
        deadline = time.perf_counter() + seconds
        with np.errstate(all="ignore"):  # divergence is a result, not a warning
            while not self.finished and (began := time.perf_counter()) < deadline:
                self._take(min(self._stride, self.plan.iterations - self.steps))
                # Checking many steps at once is cheap, but a slow step is not worth wasting.
                took = time.perf_counter() - began
                if took < 0.0002 or (took < 0.002 and self._stride < self.steps / 20):
                    self._stride *= 2

    def _take(self, count: int) -> None:
        thetas = self._stepper.take(count)
        distances = self.problem.distance(thetas)
        overflowed = self.problem.overflows(thetas)
        blown_up = distances > self._too_far
        stops = np.flatnonzero(overflowed | blown_up | self._arrived(distances))
        if len(stops):
            last = stops[0]
            self._blew_up = bool(overflowed[last] or blown_up[last])
            thetas = thetas[: last if overflowed[last] else last + 1]
        self._thetas.append(thetas)
        self._run = None
        self.steps += len(thetas)
        self.finished = len(stops) > 0 or len(thetas) < count or self.steps == self.plan.iterations
        if self._stepper.failure and not len(stops):
            raise self._stepper.failure

    def _may_be_cut_short(self) -> bool:
        """Whether straying very far shows that this run will never come back."""
        plan, problem = self.plan, self.problem
        if not (plan.tolerance and problem.distant_curvature):
            return False
        # A stable rate can stray far in a skewed valley, and still arrive.
        return plan.rule is not rules.batch or problem.blows_up_at(plan.learning_rate)

    def _arrived(self, distances: Any) -> Any:
        return (distances <= self.plan.tolerance) & (self.plan.tolerance > 0)

    @property
    def expected_steps(self) -> int:
        """For a progress bar: the forecast, where there is one, or else the limit."""
        plan = self.plan
        if plan.rule is not rules.batch or not plan.tolerance:
            return plan.iterations
        needed = steps_needed(self.problem, plan.learning_rate, plan.start, plan.tolerance)
        return min(max(needed or plan.iterations, self.steps), plan.iterations)

    @property
    def run(self) -> Run:
        """The steps so far."""
        if self._run is None:
            self._thetas = [np.concatenate(self._thetas)]
            rows_used = self._stepper.rows_used
            self._run = Run(self.problem, self.plan, self._thetas[0], rows_used, self._blew_up)
        return self._run
