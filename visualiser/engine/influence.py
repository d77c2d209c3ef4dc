"""Which rows pull hardest on the fit."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.engine.problem import Problem


def cooks_distances(problem: Problem) -> Array:
    """How far the exact fit would move without each row, in units of its own uncertainty.

    For logistic this is the usual one-step approximation. All zero where there is no optimum,
    or no error to explain.
    """
    exact = problem.exact
    if exact is None or exact.cost <= (1e-12 * problem.unit) ** 2:
        return np.zeros(problem.rows)
    predictions = problem.link(exact.weights @ problem.columns)
    squared_errors = (problem.y - predictions) ** 2

    curved = problem.curved_directions
    root = algebra.triangle([problem.hessian_root(exact.theta) @ problem.from_weights @ curved])
    reach = (np.linalg.solve(root.T, curved.T @ problem.columns) ** 2).sum(axis=0) / problem.rows
    rank = curved.shape[1]
    if problem.model == "linear":
        leverage, variance = reach, squared_errors.sum() / max(problem.rows - rank, 1)
    else:
        leverage, variance = reach * predictions * (1 - predictions), 1.0

    # A row with a leverage of 1 decides part of the fit all by itself.
    alone = leverage > 1 - 1e-9
    slack = np.where(alone, 1, 1 - leverage)
    return np.where(alone, np.inf, squared_errors * reach / (rank * variance * slack**2))


def influential_rows(problem: Problem, most: int = 10) -> np.ndarray:
    """The rows with a Cook's distance above the customary 4/m, worst first."""
    distances = cooks_distances(problem)
    above = np.flatnonzero(distances > 4 / problem.rows)
    return above[np.argsort(-distances[above])][:most]
