"""Validation curves: how the optimum changes with the degree, or with the penalty's λ."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from visualiser import limits
from visualiser.data.dataset import Array, Dataset
from visualiser.engine.exact.lasso import minimise_with_lasso
from visualiser.engine.exact.solve import Optimum, solve
from visualiser.engine.fast.least_squares import LeastSquares
from visualiser.engine.features import Features
from visualiser.engine.models import problem_for
from visualiser.engine.problem import Problem
from visualiser.errors import InputError

USUAL_TOP_DEGREE = 12
MOST_TERMS = 100
STRENGTHS = 33  # how many values of λ are tried
MOST_ROWS, MOST_ROWS_FOR_LEAST_SQUARES = 2_000, 20_000
CURVES_KEPT = 100  # for each dataset


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """The costs leave out the penalty. NaN stands where there is no optimum."""

    settings: Array  # each degree, or each λ
    training: Array
    validation: Array | None
    thetas: Array  # the optimum at each setting; a term that a degree lacks is 0
    rows: int  # how many training rows were used

    @property
    def best(self) -> int | None:
        """The place of the lowest validation cost."""
        if self.validation is None or np.isnan(self.validation).all():
            return None
        return int(np.nanargmin(self.validation))


# A curve holds only numbers, so it is freed together with its dataset.
_kept: WeakKeyDictionary[Dataset, dict[Hashable, ValidationCurve]] = WeakKeyDictionary()


def degree_curve(problem: Problem) -> ValidationCurve:
    """The optimum at each degree, with the problem's other options as they are."""
    key = problem.options._replace(degree=0)
    curve = _remembered(problem, key, lambda: _by_degree(problem, 1))
    if problem.degree <= curve.settings[-1]:
        return curve
    top = min(problem.degree + -problem.degree % 6, limits.DEGREE)
    top = top if len(problem.data.x_names) == 1 else problem.degree
    return _remembered(problem, (key, top), lambda: _by_degree(problem, top))


def penalty_name(problem: Problem) -> str:
    """The option that `penalty_curve` varies."""
    return "lasso" if problem.lasso else "ridge"


def penalty_curve(problem: Problem) -> ValidationCurve:
    """The optimum at each λ, from almost no penalty to one that leaves almost no parameter."""
    name = penalty_name(problem)
    key = (name, *(problem.options._asdict() | {name: None}).values())
    return _remembered(problem, key, lambda: _by_penalty(problem, name))


def falling_direction(problem: Problem) -> Array:
    """Where the classes are separable: a direction of θ in which the cost falls for ever.

    It is the way that the optimum goes as a ridge penalty fades away.
    """

    def fading() -> ValidationCurve:
        data, strengths = _sample(problem), problem.rows * np.array([1e-6, 1e-8])
        variants = [_variant(problem, data, scaling="standard", ridge=each) for each in strengths]
        return _solved_one_by_one(problem, strengths, variants)

    near, far = np.nan_to_num(_remembered(problem, ("fading", problem.options), fading).thetas)
    is_complete = problem.separation and problem.separation.is_complete
    return problem.from_standard @ (far if is_complete else far - near)


def _remembered(
    problem: Problem, key: Hashable, compute: Callable[[], ValidationCurve]
) -> ValidationCurve:
    curves = _kept.setdefault(problem.data, {})
    curve = curves.pop(key, None) or compute()
    curves[key] = curve  # the most recently used comes last
    if len(curves) > CURVES_KEPT:
        curves.pop(next(iter(curves)), None)
    return curve


def _by_degree(problem: Problem, at_least: int) -> ValidationCurve:
    data = _sample(problem)
    sizes = _terms_by_degree(problem, data, at_least)
    while True:
        try:
            largest = _variant(problem, data, degree=len(sizes))
            break
        except InputError:  # the powers are too large for a float
            if len(sizes) == 1:
                raise
            sizes.pop()
    degrees = np.arange(1.0, len(sizes) + 1)
    table = largest.mean_loss
    if not isinstance(table, LeastSquares):
        lower = [_variant(problem, data, degree=degree) for degree in range(1, len(sizes))]
        return _solved_one_by_one(problem, degrees, [*lower, largest])

    # A lower degree has the first columns of a higher one, so one small table serves them all.
    if problem.lasso:  # an infinite penalty keeps a term out
        is_in = np.arange(sizes[-1]) < np.c_[sizes]
        lassos = np.where(is_in, largest.penalty.lasso, np.inf)
        return _lasso_curve(problem, degrees, largest, lassos)
    system = np.vstack([table.small_x, largest.standard_ridge_root])
    target = np.append(table.small_centred_y, np.zeros(len(largest.standard_ridge_root)))
    standard = np.zeros((len(sizes), sizes[-1]))
    for row, size in zip(standard, sizes, strict=True):
        row[:size] = np.linalg.lstsq(system[:, :size], target, rcond=1e-13)[0]
    standard[:, 0] += table.offset
    return _curve_through(problem, degrees, largest, standard)


def _terms_by_degree(problem: Problem, data: Dataset, at_least: int) -> list[int]:
    """How many terms each degree has, from 1 up to the highest that is worth trying."""
    sizes: list[int] = []
    for degree in range(1, max(USUAL_TOP_DEGREE, at_least) + 1):
        try:
            size = len(Features(data, degree, "none", problem.intercept).terms)
        except InputError:
            break
        if degree > at_least and size * max(len(problem.score_labels), 1) > MOST_TERMS:
            break
        sizes.append(size)
    return sizes


def _by_penalty(problem: Problem, name: str) -> ValidationCurve:
    data = _sample(problem)
    base = problem if data is problem.data else _variant(problem, data)
    strengths = _lasso_range(base) if name == "lasso" else _ridge_range(base)
    settings = strengths * problem.rows / base.rows
    table = base.mean_loss
    if not isinstance(table, LeastSquares):
        variants = [_variant(problem, data, **{name: each}) for each in settings]
        return _solved_one_by_one(problem, settings, variants)

    weights = ~base.is_intercept / base.rows
    if name == "lasso":
        return _lasso_curve(problem, settings, base, strengths[:, None] * weights / 2)

    # Ridge is least squares with a few more rows. numpy solves all the systems in one call.
    penalties = np.sqrt(strengths[:, None] * weights)[..., None] * base.from_standard
    small = np.column_stack([table.small_x, table.small_centred_y])
    systems = np.hstack(
        [np.tile(small, (STRENGTHS, 1, 1)), np.pad(penalties, ((0, 0), (0, 0), (0, 1)))]
    )
    r_factors = np.asarray(np.linalg.qr(systems, mode="r"))
    standard = np.linalg.solve(r_factors[:, :-1, :-1], r_factors[:, :-1, -1:])[..., 0]
    standard[:, 0] += table.offset
    return _curve_through(problem, settings, base, standard)


def _lasso_curve(
    problem: Problem, settings: Array, variant: Problem, strengths: Array
) -> ValidationCurve:
    """For squared error. `strengths` has a row for each setting, and a column for each term."""
    table, zero = variant.mean_loss, np.zeros(len(variant.terms))
    root = np.vstack([table.r_factor, variant.standard_ridge_root])
    thetas = minimise_with_lasso(variant, strengths, root, zero, table.value_and_gradient(zero)[1])
    losses = _mean_losses(variant, thetas @ variant.to_standard.T)
    return _as_curve(problem, settings, losses, thetas, variant.rows)


def _penalised_columns(problem: Problem) -> Array:
    X = problem.X
    return X[:, 1:] - X[:, 1:].mean(axis=0) if problem.intercept else X


def _ridge_range(problem: Problem) -> Array:
    """Ridge halves a direction's parameter when λ equals that direction's curvature."""
    curvatures = np.linalg.svd(_penalised_columns(problem), compute_uv=False) ** 2
    curvatures *= problem.loss.most_curvature or 1 / problem.unit
    largest = curvatures[0] or 1.0
    smallest = np.clip(curvatures[-1] / 100, 1e-6 * largest, 1e-3 * largest)
    return np.geomspace(min(smallest, 1e25), min(30 * largest, 1e26), STRENGTHS)


def _lasso_range(problem: Problem) -> Array:
    """Every parameter is zero once λ/2 outweighs the loss's strongest pull on any of them."""
    y = problem.mean_loss.y
    if problem.labels or problem.loss.is_quadratic:
        slopes = y.mean(axis=0) * problem.intercept - y
    else:
        slopes = problem.loss.slope(np.full_like(y, np.median(y) * problem.intercept), y)
    largest = min(2 * np.abs(slopes.T @ _penalised_columns(problem)).max() or 1.0, 1e26)
    return np.geomspace(largest * (1e-4 if problem.degree > 1 else 1e-3), 2 * largest, STRENGTHS)


def _sample(problem: Problem) -> Dataset:
    """The data, or a sample of a long table."""
    data = problem.data
    most = MOST_ROWS_FOR_LEAST_SQUARES if problem.mean_loss.is_quick else MOST_ROWS

    def shortened(part: Dataset) -> Dataset:
        if len(part) <= most:
            return part
        rows = np.random.default_rng(0).choice(len(part), most, replace=False)
        if problem.labels:  # a rare label must not be lost
            firsts = np.unique(problem.target(part), return_index=True)[1]
            rows = np.append(firsts, rows[~np.isin(rows, firsts)])[:most]
        return replace(part, x=part.x[rows], y=part.y[rows])

    training, validation = shortened(data), data.validation and shortened(data.validation)
    if training is data and validation is data.validation:
        return data
    return replace(training, validation=validation)


def _variant(problem: Problem, data: Dataset, **changes: Any) -> Problem:
    chosen = problem.options._asdict() | changes
    for name in ("ridge", "lasso"):  # the penalty is λ/m, and a sample has a smaller m
        chosen[name] *= len(data) / problem.rows
    return problem_for(data, **chosen)


def _solved_one_by_one(
    problem: Problem, settings: Array, variants: list[Problem]
) -> ValidationCurve:
    losses = np.full((2, len(variants)), np.nan)
    thetas = np.full((len(variants), len(variants[-1].terms)), np.nan)
    last = None
    for place, variant in enumerate(variants):
        exact = _optimum(variant, None if last is None else _padded(last, variant))
        if not exact and variant.labels and variant.degree < variants[-1].degree:
            break  # a higher degree can separate whatever this one can
        if exact:
            losses[:, place] = _mean_losses(variant, exact.standard[None])[:, 0]
            thetas[place], last = _padded(exact.theta, variants[-1]), exact.standard
    return _as_curve(problem, settings, losses, thetas, variants[0].rows)


def _optimum(problem: Problem, guess: Array | None) -> Optimum | None:
    """The last optimum on a curve is a good guess at the next one."""
    try:
        found = solve(problem, guess)
    except InputError:  # the classes are too nearly separable for the arithmetic
        return None if guess is None else _optimum(problem, None)
    return found if isinstance(found, Optimum) else None


def _padded(parameters: Array, problem: Problem) -> Array:
    """With a zero for each term that this problem's higher degree adds."""
    by_label = parameters.reshape(len(problem.score_labels) or 1, -1)
    padded = np.zeros((len(by_label), len(problem.features.names)))
    padded[:, : by_label.shape[1]] = by_label
    return padded.ravel()


def _curve_through(
    problem: Problem, settings: Array, variant: Problem, standard: Array
) -> ValidationCurve:
    thetas = standard @ variant.from_standard.T
    return _as_curve(problem, settings, _mean_losses(variant, standard), thetas, variant.rows)


def _mean_losses(problem: Problem, standard: Array) -> Array:
    """On the training rows, and on the validation rows."""
    training, part = problem.mean_loss.value(standard), problem.validation_loss
    with np.errstate(all="ignore"):
        return np.array([training, part.value(standard) if part else np.nan * training])


def _as_curve(
    problem: Problem, settings: Array, losses: Array, thetas: Array, rows: int
) -> ValidationCurve:
    held_back = problem.data.validation
    validation = problem.convention.multiplier(len(held_back)) * losses[1] if held_back else None
    return ValidationCurve(settings, problem.multiplier * losses[0], validation, thetas, rows)
