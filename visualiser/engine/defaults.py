"""The learning rate and the iteration limit for a run that names none. Each rule picks its own."""

import math
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from visualiser import limits, options
from visualiser.data.dataset import Array
from visualiser.engine.forecast import FOR_EVER, distances_after, steps_needed
from visualiser.engine.problem import Problem
from visualiser.text import round_down

MOST_STEPS = 1_000_000
FEWER_STEPS = 50_000
MOST_WORK = 2e10  # multiplications: some seconds
SLOW_STEP = 1e6
SHORT_RUN = 500  # enough to show what a run that can't arrive is doing
MEDIUM_RUN = 2_000  # for one that would arrive, but too late
NEWTON_RUN = 100
OWN_RULE_RUN = 10_000  # at least; it may be slower than batch descent
BETA = 0.9  # the share of its velocity that momentum keeps
MOMENTUM_GAIN = round(1 / (1 - BETA))  # how many times quicker it is along a valley's floor
STEPS_ON_A_STRAIGHT_SLOPE = 40
MOST_STARTS_REMEMBERED = 100

# Learning rates


def safe_rate(problem: Problem, start: Array, settings: dict[str, Any]) -> float:
    """A rate that is safe, and slow enough to leave a path worth watching."""
    if not problem.has_curvature_limit:
        return round_down(1 / _measured_curvature(problem, start))
    # 1/curvature would cross a round bowl in one step, so take a share of it. A narrow valley needs
    # all that it can have. A classifier's gets flatter on the way, so it can have more.
    narrowness = math.sqrt(problem.largest_curvature) / math.sqrt(problem.eigenvalues[-1])
    # Where steps are slow, nobody wants more of them to watch.
    least = 1 if problem.work_per_step > SLOW_STEP else 0.25
    most = 1.9 if problem.labels and problem.exact else 1
    return round_down(min(max(narrowness / 16, least), most) / problem.largest_curvature)


# With many terms it is slow to measure, and the page asks for it after every move.
_KNOWN_CURVATURES: WeakKeyDictionary[Problem, dict[bytes, float]] = WeakKeyDictionary()


def _measured_curvature(problem: Problem, start: Array) -> float:
    known = _KNOWN_CURVATURES.setdefault(problem, {})
    if (key := start.tobytes()) not in known:
        if len(known) >= MOST_STARTS_REMEMBERED:
            known.clear()
        known[key] = _measure_curvature(problem, start)
    return known[key]


def _measure_curvature(problem: Problem, start: Array) -> float:
    """For a cost with no known limit: how fast its gradient changes, over a sensible step."""
    standard, loss = problem.to_standard @ start, problem.mean_loss
    with np.errstate(all="ignore"):
        journey = np.abs(loss.scores(standard) - loss.y).mean() or problem.unit
        slope = np.abs(problem.loss.slope(loss.scores(standard), loss.y)).mean()
        points = [start, *([problem.exact.theta] if problem.exact else [])]
        roots = [problem.hessian_root(each) for each in points]
    curvatures = [np.linalg.norm(root, 2) ** 2 for root in roots if np.isfinite(root).all()]
    # A straight slope has no curvature to go by. Cover the journey in a few dozen steps.
    steps = 1 if problem.loss.is_smooth and problem.exact else STEPS_ON_A_STRAIGHT_SLOPE
    straight = steps * np.nan_to_num(slope / journey, posinf=0) * problem.largest_curvature
    return float(max(2 * max(curvatures, default=0), straight)) or problem.largest_curvature


def minibatch_rate(problem: Problem, start: Array, settings: dict[str, Any]) -> float:
    """A few rows can curve more sharply than the whole table: one row, by all its axes together."""
    size = settings.get("batch_size", options.BATCH_SIZE.default)
    curvature = problem.largest_curvature + np.sum(problem.steepest_root**2) / size
    if not problem.has_curvature_limit:
        curvature *= _measured_curvature(problem, start) / problem.largest_curvature / 2
    share = problem.convention.multiplier(min(size, problem.rows)) / problem.multiplier
    return round_down(0.25 / curvature / share)


def adam_rate(problem: Problem, start: Array, settings: dict[str, Any]) -> float:
    """Adam moves θ by about the rate each step, whatever the gradient."""
    if problem.exact is None:
        return round_down(0.1 * problem.unit)
    # So take a tenth of the journey, unless that would carry it right across the valley.
    journey = np.abs(problem.exact.theta - start).max()
    curvature = problem.largest_curvature
    if not problem.has_curvature_limit:
        curvature = _measured_curvature(problem, start)
    width = math.sqrt(2 * max(problem.cost(start) - problem.exact.cost, 0) / curvature)
    return round_down(min(0.1 * journey, width) or problem.unit)


def whole_step(problem: Problem, start: Array, settings: dict[str, Any]) -> float:
    return 1.0


# Iteration limits: long enough to arrive where that is possible, and short where it is not


def short_run(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    return SHORT_RUN


def newton_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    return NEWTON_RUN


def adam_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    can_arrive = tolerance and problem.exact and can_settle(problem)
    return min(most_steps(problem), FEWER_STEPS) if can_arrive else SHORT_RUN


def momentum_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    unknown = adam_iterations(problem, rate, start, tolerance)
    if unknown == SHORT_RUN or not problem.has_curvature_limit:
        return unknown
    most, (_, with_momentum, _) = _arrivals(problem, rate, start, tolerance)
    return most if with_momentum else min(most, FEWER_STEPS)


def batch_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    if not can_settle(problem):
        return SHORT_RUN
    return proximal_iterations(problem, rate, start, tolerance)


def proximal_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    return _by_forecast(problem, rate, start, tolerance, least=MOST_STEPS)


def own_rule_iterations(problem: Problem, rate: float, start: Array, tolerance: float) -> int:
    return _by_forecast(problem, rate, start, tolerance, least=OWN_RULE_RUN)


def _by_forecast(problem: Problem, rate: float, start: Array, tolerance: float, least: int) -> int:
    if problem.separation or not problem.loss.is_smooth:
        return SHORT_RUN
    if not (problem.exact and problem.has_curvature_limit) or problem.has_flat_bottom:
        return min(most_steps(problem), FEWER_STEPS) if problem.exact and tolerance else MEDIUM_RUN
    most, (arrives, _, ever) = _arrivals(problem, rate, start, tolerance)
    if not arrives:
        return MEDIUM_RUN if ever else SHORT_RUN
    if tolerance and least >= most:
        return most
    ample = 2 * (steps_needed(problem, rate, start, tolerance or options.TOLERANCE.default) or 0)
    return min(max(ample, least if tolerance else SHORT_RUN), most)


def _arrivals(problem: Problem, rate: float, start: Array, tolerance: float) -> tuple[int, Any]:
    """The steps worth waiting for. Does batch descent arrive in them, with momentum, or ever?"""
    most = most_steps(problem)
    if rate * problem.largest_curvature < 0.2:  # a rate that is too small needs changing, not time
        most = min(most, FEWER_STEPS)
    steps = most if problem.loss.is_quadratic else 2 * most  # that forecast is only an estimate
    distances = distances_after(
        np.array([steps, MOMENTUM_GAIN * steps, FOR_EVER]), problem, rate, start
    )
    return most, distances <= (tolerance or options.TOLERANCE.default)


def can_settle(problem: Problem) -> bool:
    """At a corner of the cost the gradient never becomes small, so a fixed rate keeps jumping."""
    exact = problem.exact
    is_at_a_zero = problem.lasso and exact and not exact.theta[~problem.is_intercept].all()
    return problem.loss.is_smooth and not is_at_a_zero


def most_steps(problem: Problem) -> int:
    """As many as are worth waiting for."""
    affordable = max(int(MOST_WORK / problem.work_per_step), MEDIUM_RUN)
    return min(MOST_STEPS, affordable, limits.ITERATIONS_TIMES_TERMS // len(problem.terms))
