"""The optimum for logistic or softmax regression. No formula gives it, and there may be none."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.exact.newton import Newton
from visualiser.engine.exact.separation import Separation, margins, separation_around
from visualiser.engine.fast.quasi_newton import bfgs
from visualiser.engine.features import EPSILON
from visualiser.engine.objective import Objective
from visualiser.errors import InputError

SUSPICIOUS = 15  # steps; ordinary data take under ten
MOST_ROUNDING = 1e-5  # in a margin; with more, we can't be sure of an answer
SAMPLE = 10_000  # rows
FIRST_ROWS = 500
MANY_TERMS = 30
SLOW_HESSIAN = 5e6  # multiplications


def solve_classifier(problem: Objective, guess: Array | None) -> tuple[Array | Separation, int]:
    """The optimum's standard parameters, or why there is none; and the steps that it took."""
    counts = np.bincount(problem.y.astype(np.intp), minlength=len(problem.labels))
    if problem.intercept and not counts.all():  # that label's intercept would fall for ever
        absent = tuple(problem.labels[place] for place in np.flatnonzero(counts == 0))
        return Separation(problem.rows, (), absent=absent), 0
    table = problem.mean_loss
    start, head_start = _head_start(problem) if guess is None else (guess, 0)
    first_rows = table.on_rows(slice(FIRST_ROWS)) if table.rows > 4 * FIRST_ROWS else None
    for steps, (standard, step) in enumerate(Newton(problem, table).path(start), head_start + 1):
        if _rounding(standard) > MOST_ROUNDING:
            break
        if first_rows and steps < SUSPICIOUS:  # they can show that it is too early to stop
            now = margins(first_rows, standard)
            if now.min() < 0 and not _have_settled(now, margins(first_rows, step), standard):
                continue
        now = margins(table, standard)
        if _have_settled(now, margins(table, step), standard):
            return standard + step, steps
        if not (problem.ridge or problem.lasso) and (found := _separation(problem, now, steps)):
            return found, steps
    raise InputError(
        "These classes are so nearly separable, or one row is so far from the rest, that the "
        'arithmetic can\'t find the optimum, or tell whether there is one. Lower "degree", use '
        'fewer columns, look for a mistyped number, or add "ridge".'
    )


def _rounding(standard: Array) -> float:
    """The rounding error in a margin. A far outlier makes it large."""
    return EPSILON * np.abs(standard).sum()


def _have_settled(margins: Array, changes: Array, standard: Array) -> bool:
    """Towards an optimum the margins settle. Without one, some margin grows by 1 at each step."""
    share = max(1e-7, 30 * _rounding(standard))
    return bool((np.abs(changes) < share * (1 + np.abs(margins))).all())


def _head_start(problem: Objective) -> tuple[Array, int]:
    """The first steps can be cheap ones: with no Hessian, or on a sample of a long table."""
    zero = np.zeros(len(problem.terms))
    is_slow = len(zero) >= MANY_TERMS and problem.rows * len(zero) ** 2 >= SLOW_HESSIAN
    if is_slow and not (problem.lasso or problem.term_directions[1].size):
        # At zero, every label is as likely as any other. So every row has the same curvature.
        root, scores = problem.mean_loss.r_factor, len(problem.score_labels)
        ridge = problem.standard_ridge_root[:, : len(root)]
        hessian = root.T @ root * (1 / scores if scores else 1 / 4) + ridge.T @ ridge
        if found := bfgs(Newton(problem, problem.mean_loss).evaluate, hessian, scores or 1):
            return found
    stride = problem.rows // (SAMPLE + 100 * len(problem.terms))
    if stride >= 5:
        newton = Newton(problem, problem.mean_loss.on_rows(slice(None, None, stride)))
        for steps, (standard, step) in zip(range(1, SUSPICIOUS), newton.path(zero), strict=False):
            if np.abs(step).max() < 1e-3:
                is_misled = problem.mean_loss.value(standard) > np.log(len(problem.labels))
                return (zero, 0) if is_misled else (standard, steps)
    return zero, 0


def _separation(problem: Objective, margins: Array, steps: int) -> Separation | None:
    if margins.min() > MOST_ROUNDING * 100:
        terms = problem.features.names[problem.intercept :]
        return Separation(problem.rows, terms, problem.score_labels, is_complete=True)
    if steps < SUSPICIOUS or steps % 5:
        return None
    is_doubtful = margins < steps / 2
    return separation_around(problem, is_doubtful) if is_doubtful.any() else None
