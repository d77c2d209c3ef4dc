"""The learning rate and the iteration limit for a run that names none."""

import math
from typing import Any

import numpy as np

from visualiser import limits, options
from visualiser.data.dataset import Array
from visualiser.engine import rules
from visualiser.engine.forecast import FOR_EVER, distances_after, steps_needed
from visualiser.engine.problem import Problem
from visualiser.text import round_down

MOST_STEPS = 1_000_000
FEWER_STEPS = 50_000
MOST_WORK = 2e10  # multiplications: some seconds
SLOW_STEP = 1e6
SHORT_RUN = 500  # enough to show what a run that can't arrive is doing
GLIMPSE = 2_000  # of one that would arrive, but too late
NEWTON_RUN = 100
UNKNOWN_RULE = 10_000  # at least; it may be slower than batch
MOMENTUM_GAIN = round(1 / (1 - rules.BETA))  # how many times quicker it is along a valley's floor


def learning_rate(
    problem: Problem, rule: rules.Rule, start: Array, settings: dict[str, Any]
) -> float:
    """A rate that is safe, and slow enough to leave a path worth watching."""
    if rule is rules.newton:
        return 1.0
    if rule is rules.adam:
        # Adam moves θ by about the rate each step, whatever the gradient.
        if problem.exact is None:
            return round_down(0.1 * problem.unit)
        # So take a tenth of the journey, unless that would carry it right across the valley.
        journey = np.abs(problem.exact.theta - start).max()
        width = math.sqrt(
            2 * max(problem.cost(start) - problem.exact.cost, 0) / problem.largest_curvature
        )
        return round_down(min(0.1 * journey, width) or problem.unit)
    curvatures, _ = problem.valley
    if rule is rules.minibatch:
        # A few rows can curve more sharply than the whole table: one row, by the sum of them all.
        everywhere = np.sum(problem.hessian_root(np.zeros_like(start)) ** 2)
        size = settings.get("batch_size", options.BATCH_SIZE.default)
        return round_down(0.25 / (problem.largest_curvature + everywhere / size))
    # 1/curvature would cross a round bowl in one step, so take a share of it. A narrow valley needs
    # all that it can have; a logistic one flattens as it goes, so it can have more without zigzags.
    narrowness = math.sqrt(problem.largest_curvature) / math.sqrt(curvatures[-1])
    # Where steps are slow, nobody wants more of them to watch.
    least = 1 if problem.work_per_step > SLOW_STEP else 0.25
    most = 1.9 if problem.model == "logistic" and problem.exact else 1
    return round_down(min(max(narrowness / 16, least), most) / problem.largest_curvature)


def iterations(
    problem: Problem, rule: rules.Rule, learning_rate: float, start: Array, tolerance: float
) -> int:
    """Long enough to arrive where that is within reach, and short where it is not."""
    if rule is rules.newton:
        return NEWTON_RUN
    if problem.exact is None or rule is rules.minibatch:
        return SHORT_RUN
    if rule in (rules.momentum, rules.adam) and not tolerance:
        return SHORT_RUN
    most = most_steps(problem)
    if rule is rules.adam:
        return min(most, FEWER_STEPS)
    if learning_rate * problem.largest_curvature < 0.2:  # the cure for a timid rate is not waiting
        most = min(most, FEWER_STEPS)

    # The forecast is for batch descent. The other rules are judged from it.
    close_enough = tolerance or options.TOLERANCE.default
    reach = most if problem.model == "linear" else 2 * most  # logistic's forecast is an estimate
    horizons = np.array([reach, MOMENTUM_GAIN * reach, FOR_EVER])
    arrives, with_momentum, ever = (
        distances_after(horizons, problem, learning_rate, start) <= close_enough
    )

    if rule is rules.momentum:
        return most if with_momentum else min(most, FEWER_STEPS)
    if not arrives:
        return GLIMPSE if ever else SHORT_RUN
    if tolerance and rule is rules.batch:
        return most
    ample = 2 * (steps_needed(problem, learning_rate, start, close_enough) or 0)
    return min(max(ample, UNKNOWN_RULE if tolerance else SHORT_RUN), most)


def most_steps(problem: Problem) -> int:
    """As many as are worth waiting for."""
    affordable = max(int(MOST_WORK / problem.work_per_step), GLIMPSE)
    return min(MOST_STEPS, affordable, limits.ITERATIONS_TIMES_TERMS // len(problem.terms))
