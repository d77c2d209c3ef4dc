"""The logistic optimum by Newton's method, or proof that the classes are separable."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.errors import InputError

if TYPE_CHECKING:
    from visualiser.engine.logistic import Logistic

MOST_STEPS = 1_000  # ordinary data take under ten
MOST_HALVINGS = 40
SAMPLE = 10_000  # rows


def solve(problem: "Logistic") -> tuple[Array | None, int]:
    """The optimum's weights, or None if there is none; and the steps that it took."""
    curved, penalty_root = problem.curved_directions, problem.penalty_root @ problem.from_weights

    def evaluate(weights: Array) -> tuple[float, Array]:
        misfit, gradient = problem.one_pass(weights)
        shrunk = penalty_root @ weights
        return misfit + float(shrunk @ shrunk) / 2, gradient + shrunk @ penalty_root

    weights, head_start = _head_start(problem)
    cost, gradient = evaluate(weights)
    if cost > math.log(2):  # the cost at zero, so the sample misled us
        cost, gradient = evaluate(weights := np.zeros_like(weights))
    for steps in range(head_start + 1, MOST_STEPS):
        root = algebra.triangle([problem.misfit_root(weights) @ curved, penalty_root @ curved])
        if not (np.abs(root.diagonal()) > 1e-100).all():
            break
        step = -curved @ np.linalg.solve(root, np.linalg.solve(root.T, gradient @ curved))
        # Towards an optimum the steps vanish. Without one, some miss always falls by 1 or more.
        if np.abs(step @ problem.signed).max() < 1e-6:
            return weights + step, steps
        if _separates(problem, step) or _separates(problem, weights):
            return None, steps

        promised = -gradient @ step
        for _ in range(MOST_HALVINGS):
            if (trial := evaluate(weights + step))[0] <= cost * (1 + 1e-12):
                break
            step /= 2
        # A far outlier's miss never stops moving, but what is left to gain is lost in rounding.
        if promised < 1e-17 or (trial[0] >= cost and promised < 1e-13 and -gradient @ step < 1e-17):
            return weights, steps
        if trial[0] > cost * (1 + 1e-12):
            break
        weights, (cost, gradient) = weights + step, trial
    raise InputError(
        "These classes are so nearly separable that the arithmetic can't find the optimum, or tell "
        'whether there is one. Lower "degree", use fewer columns, or add "ridge".'
    )


def _head_start(problem: "Logistic") -> tuple[Array, int]:
    """On a long table, the first steps are as well taken on a sample of it."""
    stride = problem.rows // (SAMPLE + 100 * len(problem.terms))
    if stride >= 5 and not problem.ridge and not problem.flat_directions.size:
        rows = replace(problem.data, x=problem.data.x[::stride], y=problem.data.y[::stride])
        with suppress(InputError):
            sample = type(problem)(rows, degree=problem.degree)
            if exact := sample.exact:
                conversion = sample.standard.conversion_to(problem.standard)
                return conversion @ exact.weights, sample.exact_steps
    return np.zeros(len(problem.terms)), 0


def _separates(problem: "Logistic", direction: Array) -> bool:
    """Whether going this way helps some rows and harms none, so that it pays for ever."""
    if problem.ridge and 0 < problem.y.mean() < 1:
        return False
    misses = direction @ problem.signed
    rounding = 10 * problem.standard.noise @ np.abs(direction)
    return bool(misses.max() <= rounding < -misses.min())
