"""Picks the exact method that suits a problem."""

from typing import NamedTuple

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import losses
from visualiser.engine.exact.absolute import solve_absolute
from visualiser.engine.exact.classifier import solve_classifier
from visualiser.engine.exact.newton import Newton
from visualiser.engine.exact.normal_equation import solve_normal_equation
from visualiser.engine.exact.separation import Separation
from visualiser.engine.fast.least_squares import LeastSquares
from visualiser.engine.fast.threads import one_blas_thread
from visualiser.engine.objective import Objective
from visualiser.engine.own_loss import seems_convex


class Optimum(NamedTuple):
    theta: Array
    standard: Array
    steps: int
    is_isolated: bool = True  # False if the loss itself has a flat bottom, as absolute error can


def method_for(problem: Objective) -> str:
    if isinstance(problem.mean_loss, LeastSquares):
        return "active-set method" if problem.lasso else "normal equation"
    return "interior-point method" if type(problem.loss) is losses.Absolute else "Newton's method"


@one_blas_thread
def solve(problem: Objective, guess: Array | None = None) -> Optimum | Separation | None:
    """The optimum, or proof that there is none. None if we can't tell, for a user's own loss.

    A good guess at a classifier's standard parameters saves steps.
    """
    if problem.labels and losses.is_built_in(problem.loss):
        found, steps = solve_classifier(problem, guess)
        return found if isinstance(found, Separation) else _tidied(problem, found, steps)
    start = np.zeros(len(problem.terms)) if problem.labels else least_squares_fit(problem)
    if isinstance(problem.mean_loss, LeastSquares) and not problem.lasso:
        return _tidied(problem, start, steps=0)
    if type(problem.loss) is losses.Absolute:
        theta, standard, is_isolated, steps = solve_absolute(problem, start)
        return Optimum(theta, standard, steps, is_isolated)
    if losses.is_built_in(problem.loss) or seems_convex(problem.loss, problem.y, problem.unit):
        with np.errstate(all="ignore"):
            return _by_newton(problem, start)
    return None


def least_squares_fit(problem: Objective) -> Array:
    table, curved = problem.least_squares, problem.directions[0]
    return solve_normal_equation(table, problem.standard_ridge_root, curved)


def _by_newton(problem: Objective, start: Array) -> Optimum | None:
    loss, mean_loss = problem.loss, problem.mean_loss
    usual_curvature = loss.most_curvature
    if usual_curvature is None:
        # A user's loss may be undefined at the least-squares fit, or very steep there.
        zero = np.zeros_like(start)
        if np.isnan(cost := mean_loss.value(start)) or mean_loss.value(zero) < cost:
            start = zero
        usual_curvature = float(loss.curvature(mean_loss.scores(start), problem.y).mean())
        if not usual_curvature > 0:
            return None
    least_curvature = 0.0 if loss.is_quadratic else 1e-10 * usual_curvature
    close_enough = 1e-9 * problem.unit + 1e-13 * np.abs(start).max()
    newton = Newton(problem, mean_loss, least_curvature)
    for steps, (standard, step) in enumerate(newton.path(start), 1):
        change = np.abs(mean_loss.r_factor @ step).max()  # in the scores
        if change > 1e4 * close_enough:
            continue
        # Along a flat bottom, a step is only rounding noise, magnified. It gets no smaller.
        is_isolated = loss.is_quadratic or _curves_every_way(problem, standard, least_curvature)
        if change < close_enough or not is_isolated:
            return _tidied(problem, standard + step, steps)._replace(is_isolated=is_isolated)
    return None


def _curves_every_way(problem: Objective, standard: Array, least_curvature: float) -> bool:
    """Whether even the flattest direction curves far more than `least_curvature` would make it."""
    flattest = np.linalg.norm(problem.curved_root(standard), -2)  # the smallest singular value
    least_spread = np.linalg.norm(problem.mean_loss.r_factor @ problem.directions[0], -2)
    return bool(flattest**2 > 100 * least_curvature * least_spread**2)


def _tidied(problem: Objective, standard: Array, steps: int) -> Optimum:
    theta, flat = problem.from_standard @ standard, problem.directions[1]
    if problem.lasso:  # converting has blurred its exact zeros
        blur = 1e-13 * np.abs(problem.from_standard) @ np.abs(standard)
        theta[~problem.is_intercept & (np.abs(theta) <= blur)] = 0
        if problem.score_labels and problem.intercept:
            theta[problem.is_intercept] -= theta[problem.is_intercept].mean()
        return Optimum(theta, problem.to_standard @ theta, steps)
    if flat.size:
        # Of the many optima, take the one that descent from zero heads for: the nearest.
        level = problem.from_standard @ flat
        slide = np.linalg.lstsq(level, theta)[0]
        # In extreme units that is so far off that rounding would change the fit.
        change = problem.for_each_score(problem.mean_loss.r_factor) @ flat @ slide
        if problem.score_labels or np.abs(change).max() < 1e-9 * problem.unit:
            theta, standard = theta - level @ slide, standard - flat @ slide
    return Optimum(theta, standard, steps)
