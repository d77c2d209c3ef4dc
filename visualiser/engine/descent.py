"""The loop: take steps, record each θ, and stop on arrival, on divergence or at the limit.

In its simplest form it is this:

    for theta in rule(problem, start, learning_rate):
        thetas.append(theta)
        if has_arrived(theta) or has_diverged(theta) or len(thetas) > iterations:
            break

Those checks take longer than a small step does, so `Descent` makes them on many steps at once.
"""

import math
import time
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast.leaps import FIRST, Leaper
from visualiser.engine.fast.threads import one_blas_thread
from visualiser.engine.planning import Plan
from visualiser.engine.problem import Problem
from visualiser.engine.stepper import Stepper, leaper_for

FAR_AWAY = 1e9  # times the distance from the start to the optimum


class Descent:
    """A run in the making. The page advances it a little at a time, to stay responsive."""

    @one_blas_thread
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem, self.plan = problem, plan
        self.steps, self.blew_up = 0, False
        self.stepper = leaper_for(problem, plan) or Stepper(problem, plan)
        self._steps_at_once = FIRST if isinstance(self.stepper, Leaper) else 1
        self._thetas = [plan.start[None]]
        journey = float(problem.distance(plan.start))
        self._too_far = FAR_AWAY * max(journey, 1) if self._may_stop_far_away() else math.inf
        self.finished = plan.iterations == 0 or bool(self._has_arrived(journey))

    @one_blas_thread
    def advance(self, seconds: float = math.inf) -> None:
        deadline = time.perf_counter() + seconds
        with np.errstate(all="ignore"):  # divergence is a result, not a warning
            while not self.finished and (began := time.perf_counter()) < deadline:
                self._take(min(self._steps_at_once, self.plan.iterations - self.steps))
                # Checking many steps at once is cheap, but a slow step is not worth wasting.
                took = time.perf_counter() - began
                if took < 0.0002 or (took < 0.004 and self._steps_at_once < self.steps / 10):
                    self._steps_at_once *= 2

    def _take(self, count: int) -> None:
        thetas = self.stepper.take(count)
        # With a tolerance of 0, no distance can stop the run.
        distances = self.problem.distance(thetas) if self.plan.tolerance else np.zeros(len(thetas))
        overflowed = self.problem.overflows(thetas)
        too_far = distances > self._too_far
        stops = np.flatnonzero(overflowed | too_far | self._has_arrived(distances))
        if len(stops):
            last = stops[0]
            self.blew_up = bool(overflowed[last] or too_far[last])
            thetas = thetas[: last if overflowed[last] else last + 1]
        self._thetas.append(thetas)
        self.steps += len(thetas)
        self.finished = len(stops) > 0 or len(thetas) < count or self.steps == self.plan.iterations
        if self.stepper.failure and not len(stops):
            raise self.stepper.failure

    def _has_arrived(self, distances: Any) -> Any:
        return (distances <= self.plan.tolerance) & (self.plan.tolerance > 0)

    def _may_stop_far_away(self) -> bool:
        """Whether going very far away shows that this run will never come back."""
        plan, problem = self.plan, self.problem
        if not plan.tolerance or problem.distant_curvature == 0 or plan.setting("decay"):
            return False
        # A stable rate can go far in a skewed valley, and still arrive.
        is_batch = plan.rule.is_plain and not plan.rule.uses_batches and problem.distant_curvature
        return not is_batch or problem.diverges_at(plan.learning_rate)

    @property
    def thetas(self) -> Array:
        """The steps so far."""
        if len(self._thetas) > 1:
            self._thetas = [np.concatenate(self._thetas)]
        return self._thetas[0]
