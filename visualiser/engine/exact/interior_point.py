"""The smallest total absolute error, by an interior-point method (Mehrotra, 1992).

Newton's method needs curvature, and |error| has only a corner. So we solve equations instead.
Each error is split into two positive parts, as error = above − below. Each row also has a slope
between −1 and 1. At the optimum the gradient from those slopes is zero, and for every row

    above × (1 − slope) = 0    and    below × (1 + slope) = 0.

So a row has a slope of ±1, unless its error is zero. Each step is a Newton step on these
equations, with a small target in place of the 0. The target shrinks from step to step.
"""

from collections.abc import Callable

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast import algebra

MOST_STEPS = 200
SIDES = np.array([[1.0], [-1.0]])  # above and below


def least_absolute_move(
    columns: Array, errors: Array, ridge_root: Array, shrunk: Array, precision: float
) -> tuple[Array, int]:
    """The move with the least Σ|errors + move·x| + ½|shrunk + ridge_root·move|², and the steps."""
    move = np.zeros(len(columns))
    parts = np.maximum(SIDES * errors, 0) + max(np.abs(errors).mean(), 10 * precision)
    slacks = np.ones_like(parts)  # 1 − slope, and 1 + slope
    for steps in range(MOST_STEPS):
        gap = np.vdot(parts, slacks) / parts.size  # the mean of the products that should be 0
        if gap < precision:
            return move, steps
        ridge_gradient = (shrunk + ridge_root @ move) @ ridge_root
        step_to = _newton_steps(columns, errors, parts, slacks, ridge_root, ridge_gradient)

        # A trial step aims at 0. The further it gets, the smaller the real step's target can be.
        *_, of_parts, of_slacks, share = step_to(np.zeros_like(parts))
        gap_left = np.vdot(parts + share * of_parts, slacks + share * of_slacks) / parts.size
        targets = gap * (gap_left / gap) ** 3 - of_parts * of_slacks
        step, of_errors, of_parts, of_slacks, share = step_to(targets)

        move, errors = move + share * step, errors + share * of_errors
        parts, slacks = parts + share * of_parts, slacks + share * of_slacks
    return move, MOST_STEPS


def _newton_steps(
    columns: Array,
    errors: Array,
    parts: Array,
    slacks: Array,
    ridge_root: Array,
    ridge_gradient: Array,
) -> Callable[[Array], tuple[Array, Array, Array, Array, float]]:
    """A function from targets to the step, the changes that it makes, and the share to take."""
    ratios = parts / slacks
    weights = 1 / (ratios[0] + ratios[1])  # how quickly a row's slope follows its error
    slopes = (slacks[1] - slacks[0]) / 2
    solve = algebra.weighted_solver(columns, weights, ridge_root)

    def step_to(targets: Array) -> tuple[Array, Array, Array, Array, float]:
        wanted_parts = targets / slacks
        excess = errors - wanted_parts[0] + wanted_parts[1]
        step = -solve(columns.dot(slopes + weights * excess) + ridge_gradient)
        of_errors = step.dot(columns)
        of_slacks = -SIDES * (weights * (excess + of_errors))
        of_parts = wanted_parts - parts - ratios * of_slacks
        # Every part and every slack must stay above zero.
        steepest_fall = -min((of_parts / parts).min(), (of_slacks / slacks).min())
        return step, of_errors, of_parts, of_slacks, 0.999 / max(steepest_fall, 0.999)

    return step_to
