"""The optimum for absolute error. It passes exactly through some of the rows."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.exact.interior_point import least_absolute_move
from visualiser.engine.fast.merged_rows import solve_on_few_rows
from visualiser.engine.objective import Objective


def solve_absolute(problem: Objective, standard: Array) -> tuple[Array, Array, bool, int]:
    """θ, the standard parameters, whether no other optimum is near, and the steps taken."""

    def cost(standard: Array) -> float:
        return problem.cost(problem.from_standard @ standard)

    columns, y, curved = problem.mean_loss.columns(slice(None)), problem.y, problem.directions[0]
    penalised, sizes = np.flatnonzero(problem.penalty.lasso), np.ones(len(y))
    if problem.lasso:  # each |θ| in the penalty is like the error of one more row, whose y is 0
        extra = problem.from_standard[penalised].T * problem.penalty.lasso[penalised] * problem.rows
        columns, y = np.hstack([columns, extra]), np.append(y, np.zeros(len(penalised)))
        standard = min(standard, 0 * standard, key=cost)  # the penalty can make it a poor start
        curved, sizes = np.eye(len(standard)), np.append(sizes, np.abs(extra).max(axis=0))
    ridge_root = problem.standard_ridge_root
    tiny = max(1e-9 * problem.unit, 1e-12 * np.abs(y).max())  # an error that counts as none
    precision, steps = 1e-4 * tiny * max(sizes.min(), 1e-12), 0

    def solve(columns: Array, y: Array, rows_for_each: float, start: Array) -> Array:
        nonlocal steps
        root = ridge_root * np.sqrt(problem.rows / rows_for_each)  # for a sum, and not a mean
        movable = columns if curved.shape[1] == len(columns) else curved.T @ columns
        move, taken = least_absolute_move(
            movable, start @ columns - y, root @ curved, root @ start, precision
        )
        steps += taken
        return start + curved @ move

    standard = solve_on_few_rows(solve, columns, y, standard)

    # Move the fit the last tiny way onto the rows that it passes through.
    errors = (standard @ columns - y) / sizes
    is_on_the_fit = np.abs(errors) < 100 * tiny
    touching = (columns[:, is_on_the_fit] / sizes[is_on_the_fit]).T
    move, _, rank, _ = np.linalg.lstsq(touching, errors[is_on_the_fit], rcond=1e-10)
    standard = min(standard - move, standard, key=cost)
    theta = problem.from_standard @ standard
    effects = np.abs(theta) * np.abs(problem.to_standard).max(axis=0)
    theta[penalised[effects[penalised] < 100 * tiny]] = 0
    if problem.ridge and rank < curved.shape[1]:  # those rows alone don't hold the fit still
        rank = np.linalg.matrix_rank(np.vstack([touching, ridge_root]) @ curved)
    return theta, standard, bool(rank >= curved.shape[1]), steps
