"""The cost at thousands of θ, quickly enough to draw. A long table is sampled."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem
from visualiser.views.sample import some_rows

MOST_ROWS = 1_000


def landscape_rows(problem: Problem) -> int:
    """How many rows `landscape` uses."""
    is_whole = problem.mean_loss.is_quick or problem.is_overridden
    return problem.rows if is_whole else min(problem.rows, MOST_ROWS)


def landscape(problem: Problem, thetas: Array) -> Array:
    with np.errstate(all="ignore"):
        costs = _costs(problem, thetas)
    # A user's loss may be undefined in places, or too large for a float.
    is_usable = np.abs(costs) < 1e300
    return np.where(is_usable, costs, costs[is_usable].max(initial=0))


def _costs(problem: Problem, thetas: Array) -> Array:
    if problem.is_overridden:
        return problem.costs(thetas)
    standard, whole = thetas @ problem.to_standard.T, problem.mean_loss
    if landscape_rows(problem) == problem.rows:
        return problem.cost_from_loss(whole.value(standard), thetas)
    sample = whole.on_rows(some_rows(problem.rows, MOST_ROWS))
    losses = sample.value(standard)
    if problem.exact:  # tilt and lift the sample's valley, so that its floor is the true optimum
        best = problem.exact.standard
        (loss, gradient), (sampled, slope) = (
            each.value_and_gradient(best) for each in (whole, sample)
        )
        losses += (standard - best) @ (gradient - slope) + loss - sampled
    return problem.cost_from_loss(losses, thetas)
