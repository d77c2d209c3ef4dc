"""Proof that a classifier has no optimum: a direction that helps some rows and harms none.

A margin is the score of a row's own label, less that of another label. Along such a direction some
margins grow for ever, and the cost keeps falling.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast import algebra
from visualiser.engine.fast.mean_loss import MeanLoss
from visualiser.engine.features import Features
from visualiser.engine.objective import Objective

ROWS_AT_ONCE = 500  # that are given to the linear programme


class Separation(NamedTuple):
    rows: int  # how many are predicted ever more surely, at the least
    terms: tuple[str, ...]  # those that it takes, besides the intercept
    labels: tuple[str, ...] = ()  # for softmax, those that are separable from all the others
    is_complete: bool = False  # whether every row can be classified correctly
    absent: tuple[str, ...] = ()  # labels that have no training rows


def margins(table: MeanLoss, standard: Array) -> Array:
    """Rows × the other labels."""
    if table.y.ndim == 1:
        return (table.scores(standard) * (2 * table.y - 1))[:, None]
    scores, is_own = table.scores(standard).T, table.y.T
    is_past_own = np.logical_or.accumulate(is_own[:-1] == 1)
    return ((scores * is_own).sum(axis=0) - np.where(is_past_own, scores[1:], scores[:-1])).T


def separation_around(problem: Objective, is_doubtful: np.ndarray) -> Separation | None:
    """Look for a direction that leaves the doubtful margins as they are, and lowers no other."""
    data, others = problem.data, is_doubtful.shape[1]
    # Scaled by the doubtful rows, or a far outlier would make them seem to lie on one spot.
    near = replace(data, x=data.x[is_doubtful.any(axis=1)])
    features = Features(near, problem.degree, "standard", problem.intercept)
    X = features.columns(data.x).T
    is_constant = ~X[is_doubtful.any(axis=1)].any(axis=0) & X.any(axis=0)
    X[:, is_constant] /= np.abs(X[:, is_constant]).max(axis=0)  # these had no scale

    effects, is_doubtful = _effects_on_margins(problem, X), is_doubtful.ravel()
    column_noise = np.tile(features.noise, effects.shape[1] // X.shape[1])
    r_factor = algebra.r_factor([effects[is_doubtful]]) / np.sqrt(is_doubtful.sum())
    _, harmless = algebra.split_directions(r_factor, column_noise)

    moves, noise = effects @ harmless, np.maximum(np.abs(effects), 1) @ column_noise
    lengths = np.linalg.norm(moves, axis=1)
    can_move = ~is_doubtful & (lengths > 100 * noise)
    if not can_move.any():
        return None
    direction = _most_helpful(moves[can_move] / lengths[can_move, None])
    gains = moves @ direction
    is_helped = can_move & (gains > 1e-6 * lengths)
    if not is_helped.any():
        return None
    if (is_harmed := can_move & (gains < -100 * noise)).any():  # within the solver's tolerance
        return separation_around(problem, (is_doubtful | is_harmed).reshape(-1, others))

    shares = np.abs(harmless @ direction).reshape(-1, X.shape[1]).max(axis=0)
    used = [
        features.names[at]
        for at in np.flatnonzero(shares > 1e-6 * shares.max())
        if features.terms[at]
    ]
    is_clear = (~is_doubtful & can_move).reshape(-1, others).all(axis=1)
    apart = [
        label
        for place, label in enumerate(problem.score_labels)
        if is_clear[problem.y == place].all()
    ]
    return Separation(
        int(is_helped.reshape(-1, others).any(axis=1).sum()), tuple(used), tuple(apart)
    )


def _effects_on_margins(problem: Objective, X: Array) -> Array:
    """How each margin changes with each parameter."""
    if not problem.score_labels:
        return X * (2 * problem.y - 1)[:, None]
    own = problem.mean_loss.y
    row, other = np.nonzero(own == 0)
    signs = own[row] - np.eye(own.shape[1])[other]
    # Only differences between scores matter, so the first label's parameters can stay at zero.
    return (signs[:, 1:, None] * X[row, None, :]).reshape(len(row), -1)


def _most_helpful(moves: Array) -> Array:
    """The direction that raises the margins most, and lowers none. It is zero if none exists."""
    from scipy.optimize import linprog  # slow to import, so it waits until it is needed

    # A few rows decide the answer. Start with some, and add any that the answer would harm.
    chosen = np.arange(0, len(moves), len(moves) // ROWS_AT_ONCE + 1)
    while True:
        found = linprog(-moves.mean(axis=0), -moves[chosen], np.zeros(len(chosen)), bounds=(-1, 1))
        direction = found.x if found.success else np.zeros(moves.shape[1])
        gains = moves @ direction
        harmed = np.setdiff1d(np.argsort(gains)[: min(ROWS_AT_ONCE, (gains < -1e-9).sum())], chosen)
        if not len(harmed):
            return direction
        chosen = np.append(chosen, harmed)
