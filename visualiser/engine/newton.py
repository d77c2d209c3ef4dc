"""The logistic optimum, by Newton's method with safeguards. (`rules.newton` is the bare rule.)"""

import math
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.engine.features import EPSILON
from visualiser.engine.separation import Separation, separation_around
from visualiser.errors import InputError

if TYPE_CHECKING:
    from visualiser.engine.logistic import Logistic

MOST_NEWTON_STEPS = 1_000
SUSPICIOUS = 15  # steps; ordinary data take under ten
MOST_HALVINGS = 40
MOST_ROUNDING = 1e-5  # in log-odds; with more, we can't vouch for an answer
SAMPLE = 10_000  # rows


def solve(problem: "Logistic") -> tuple[Array | Separation, int]:
    """The optimum's weights, or why there is none; and the steps that it took."""
    if problem.y.min() == problem.y.max():
        return Separation(problem.rows, ()), 0
    curved, penalty_root = problem.curved_directions, problem.penalty_root @ problem.from_weights

    def evaluate(weights: Array) -> tuple[float, Array]:
        misfit, gradient = problem.one_pass(weights)
        shrunk = penalty_root @ weights
        return misfit + float(shrunk @ shrunk) / 2, gradient + shrunk @ penalty_root

    weights, head_start = _head_start(problem)
    cost, gradient = evaluate(weights)
    if cost > math.log(2):  # the cost at zero, so the sample misled us
        cost, gradient = evaluate(weights := np.zeros_like(weights))
    for steps in range(head_start + 1, MOST_NEWTON_STEPS):
        root = problem.misfit_root(weights)
        if problem.ridge or problem.flat_directions.size:
            root = algebra.triangle([root @ curved, penalty_root @ curved])
        rounding = EPSILON * np.abs(weights).sum()  # of each miss; a far outlier makes it large
        if rounding > MOST_ROUNDING or not (np.abs(root.diagonal()) > 1e-100).all():
            break
        step = -curved @ np.linalg.solve(root, np.linalg.solve(root.T, gradient @ curved))
        # Towards an optimum the misses settle. Without one, some miss always falls by 1 or more.
        misses, moves = np.array([weights, step]) @ problem.signed
        if (np.abs(moves) < max(1e-7, 30 * rounding) * (1 + np.abs(misses))).all():
            return weights + step, steps
        if not problem.ridge and (separation := _separation(problem, misses, steps)):
            return separation, steps

        for _ in range(MOST_HALVINGS):
            if (trial := evaluate(weights + step))[0] <= cost * (1 + 1e-12) + rounding:
                break
            step /= 2
        else:
            break
        weights, (cost, gradient) = weights + step, trial
    raise InputError(
        "These classes are so nearly separable, or one row is so far from the rest, that the "
        'arithmetic can\'t find the optimum, or tell whether there is one. Lower "degree", use '
        'fewer columns, look for a mistyped number, or add "ridge".'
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


def _separation(problem: "Logistic", misses: Array, steps: int) -> Separation | None:
    if misses.max() < -MOST_ROUNDING * 100:
        return Separation(problem.rows, problem.terms[1:])
    if steps < SUSPICIOUS or steps % 5:
        return None
    doubtful = misses > -steps / 2  # the miss of a row that is set apart falls by 1 at each step
    return separation_around(problem, doubtful) if doubtful.any() else None
