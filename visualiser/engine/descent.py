"""The loop: take steps, record each θ, and stop on arrival, on blowing up or at the limit.

In essence:

    for theta in rule(problem, start, learning_rate):
        thetas.append(theta)
        if arrived(theta) or blown_up(theta) or len(thetas) > iterations:
            break

Those checks cost more than a small step does, so `Descent` makes them on many steps at once.
"""

import inspect
import math
import time
from typing import Any

import numpy as np

from visualiser import limits, options
from visualiser.data.dataset import Array
from visualiser.engine import defaults, rules
from visualiser.engine.forecast import steps_needed
from visualiser.engine.leaps import FIRST, Leaper, can_leap
from visualiser.engine.problem import Problem
from visualiser.engine.run import Plan, Run
from visualiser.engine.stepper import Stepper
from visualiser.errors import InputError
from visualiser.text import counted, listed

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


def make_plan(
    problem: Problem,
    rule: rules.Rule | str,
    learning_rate: float | None,
    iterations: int | None,
    tolerance: float | None,
    start: Any,
    settings: dict[str, Any],
) -> Plan:
    """Check what was asked for, and fill in the rest."""
    if not isinstance(problem, Problem):
        raise InputError(
            f"descend takes a problem, such as Linear(data), not {type(problem).__name__}."
        )
    if not callable(rule):
        rule = rules.BY_NAME[options.RULE.check(rule)]
    if settings and rules.is_built_in(rule):
        settings = _checked_settings(rule, settings)
    theta = starting_theta(problem, start)
    within: float = options.TOLERANCE.check(tolerance)
    most = options.ITERATIONS.check(iterations)
    recorded = (most or 0) * len(theta)
    limits.refuse_above(
        limits.ITERATIONS_TIMES_TERMS, recorded, "iterations × terms", 'Lower "iterations".'
    )
    rate = options.LEARNING_RATE.check(learning_rate)
    if rate is None:
        rate = defaults.learning_rate(problem, rule, theta, settings)
    limit = defaults.iterations(problem, rule, rate, theta, within) if most is None else most
    return Plan(rule, rate, limit, within, theta, settings, limit_was_given=most is not None)


def _checked_settings(rule: rules.Rule, settings: dict[str, Any]) -> dict[str, Any]:
    own = list(inspect.signature(rule).parameters)[3:]
    if unknown := set(settings) - set(own):
        known = listed(["learning_rate", "iterations", "tolerance", "start", *own])
        raise InputError(
            f'There is no setting "{min(unknown)}". With {rule.__name__}, there are {known}.'
        )
    given = {name: value for name, value in settings.items() if value is not None}
    return {name: options.OF_THE_RULES[name].check(value) for name, value in given.items()}


def starting_theta(problem: Problem, start: Any) -> Array:
    given = options.START.check(start)
    theta = np.zeros(len(problem.terms)) if given is None else np.array(given)
    if len(theta) != len(problem.terms):
        raise InputError(
            f'"start" needs {counted(len(problem.terms), "number")} '
            f"({listed(problem.terms)}), not {len(theta)}."
        )
    return theta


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
        can_blow_up = plan.tolerance and problem.distant_curvature
        self._too_far = BLOWN_UP * max(journey, 1) if can_blow_up else math.inf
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
        blown_up = (distances > self._too_far) & self._can_escape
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

    @property
    def _can_escape(self) -> bool:
        """A stable rate can stray far in a skewed valley, but it always comes back."""
        unstable = self.plan.learning_rate * self.problem.distant_curvature > 2
        return unstable or self.plan.rule is not rules.batch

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
