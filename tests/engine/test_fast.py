"""The shortcuts for long and wide tables, against the definition."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression, QuantileRegressor
from threadpoolctl import threadpool_info, threadpool_limits

import visualiser as gd
from visualiser.engine import curves
from visualiser.engine.fast import merged_rows


def make(kind, rows, features, **settings):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, features)) + random.normal(size=(rows, 1))
    y = x @ random.normal(size=features) / features**0.5 + random.logistic(size=rows)
    if kind == "logistic":
        return gd.Logistic(gd.load(x=x, y=y > 0), **settings)
    if kind in ("softmax", "ten labels"):
        edges = [-1, 1] if kind == "softmax" else np.linspace(-2, 2, 9)
        return gd.Softmax(gd.load(x=x, y=np.digitize(y, edges)), **settings)
    return gd.Linear(gd.load(x=x, y=y), loss=kind, **settings)


@pytest.mark.parametrize("scaling", ["standard", "minmax"])
@pytest.mark.parametrize("rows", [80, 3_001, 120_001])
@pytest.mark.parametrize("kind", ["logistic", "softmax", "ten labels", "huber", "absolute"])
def test_a_pass_equals_the_definition_at_any_distance_from_the_optimum(kind, rows, scaling):
    problem = make(kind, rows, 4, scaling=scaling, ridge=1)
    moves = np.random.default_rng(1).normal(size=(8, len(problem.terms)))
    thetas = problem.exact.theta + moves * np.c_[[0, 1e-6, 1e-3, 0.03, 0.2, 1, 30, 1e4]]
    plain = problem.definition
    costs = list(map(plain.cost, thetas))
    assert_allclose(
        [problem.costs(thetas), list(map(problem.cost, thetas))], [costs] * 2, rtol=1e-11
    )
    if kind == "absolute":  # its optimum is on a corner, where there is no gradient
        thetas = thetas[1:]
    assert_allclose(problem.gradients(thetas), list(map(plain.gradient, thetas)), atol=1e-11)


@pytest.mark.parametrize("rule", ["batch", "momentum", "adam"])
@pytest.mark.parametrize("rate", [0.003, 0.1, 1.5])
@pytest.mark.parametrize("scaling", ["standard", "minmax"])
@pytest.mark.parametrize("loss", ["huber", "absolute"])
def test_every_step_of_a_long_run_equals_the_definition(loss, scaling, rate, rule):
    problem = make(loss, 6_000, 4, scaling=scaling)
    run = gd.descend(problem, rule, learning_rate=rate, iterations=400, tolerance=0)
    plain = problem.definition
    assert_allclose(run.costs, list(map(plain.cost, run.thetas)), rtol=1e-12)
    assert_allclose(run.gradients, list(map(plain.gradient, run.thetas)), atol=1e-12)


@pytest.mark.parametrize("model", [gd.Logistic, gd.Softmax])
def test_a_tiny_loss_keeps_its_digits(model):
    x = np.tile([-1.0, 1.0], 5_000)
    problem = model(gd.load(x=x, y=x > 0))
    theta = np.zeros(len(problem.terms))
    theta[-1] = 18
    assert problem.cost(theta) == pytest.approx(problem.definition.cost(theta), rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("kind", "rows", "features"),
    [
        ("logistic", 400_000, 2),
        ("logistic", 8_000, 130),
        ("softmax", 50_000, 6),
        ("huber", 150_000, 6),
        ("squared", 3_000, 130),
        ("absolute", 60_000, 3),
    ],
)
def test_a_run_is_the_same_with_any_number_of_threads(kind, rows, features):
    def results(threads):
        with threadpool_limits(threads):
            run = gd.descend(make(kind, rows, features), iterations=15)
            found = [*run.thetas.ravel(), *run.costs, *run.problem.exact.theta]
            assert {library["num_threads"] for library in threadpool_info()} == {threads}
        return found

    assert_array_equal(results(1), results(3))


@pytest.mark.parametrize("ridge", [0, 5])
def test_many_features_agree_with_scikit_learn(ridge):
    problem = make("logistic", 2_000, 60, ridge=ridge)
    oracle = LogisticRegression(
        C=1 / ridge if ridge else 1e300, solver="newton-cholesky", tol=1e-13
    )
    oracle.fit(problem.X[:, 1:], problem.y)
    assert_allclose(problem.exact.theta, np.append(oracle.intercept_, oracle.coef_), atol=1e-9)


@pytest.mark.parametrize("ridge", [0, 5])
def test_softmax_with_many_features_agrees_with_scikit_learn(ridge):
    problem = make("softmax", 3_000, 30, ridge=ridge)
    oracle = LogisticRegression(C=1 / ridge if ridge else 1e300, solver="newton-cg", tol=1e-13)
    oracle.fit(problem.X[:, 1:], problem.y)
    wanted = oracle.predict_proba(problem.X[:, 1:])
    assert_allclose(problem.exact.predict(problem.data.x), wanted, atol=1e-7)


def test_absolute_error_with_many_features_agrees_with_scikit_learn_in_few_steps():
    problem = make("absolute", 800, 60)
    oracle = QuantileRegressor(alpha=0).fit(problem.X[:, 1:], problem.y)
    assert_allclose(problem.exact.theta, np.append(oracle.intercept_, oracle.coef_), atol=1e-8)
    assert problem.exact.unique and problem.exact.steps < 20


@pytest.mark.parametrize("ridge", [0.1, 10, 1_000])
def test_absolute_error_with_ridge_reaches_the_bound_from_its_dual(ridge):
    problem = make("absolute", 60, 3, ridge=ridge, intercept=False)
    X, y = problem.X, problem.y

    def minus_bound(slopes):
        pull = slopes @ X
        return slopes @ y + pull @ pull / 2 / ridge, y + X @ pull / ridge

    best = minimize(minus_bound, 0 * y, jac=True, bounds=[(-1, 1)] * 60, method="SLSQP", tol=1e-14)
    assert problem.exact.cost == pytest.approx(-best.fun / 60, rel=1e-8)


@pytest.mark.parametrize("kind", ["logistic", "softmax", "huber"])
def test_the_hessian_is_the_slope_of_the_gradient(kind):
    problem = make(kind, 150_000, 4)
    theta, plain = problem.exact.theta, problem.definition
    moves = 1e-6 * np.eye(len(theta))
    slopes = [
        (plain.gradient(theta + move) - plain.gradient(theta - move)) / 2e-6 for move in moves
    ]
    assert_allclose(problem.mean_loss.hessian(theta), slopes, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("logistic", {}),
        ("softmax", {}),
        ("squared", {"lasso": 30}),
        ("squared", {"lasso": 3, "ridge": 20, "scaling": "minmax"}),
    ],
)
def test_a_degree_curve_has_each_degrees_own_optimum(kind, settings):
    curve = curves.degree_curve(make(kind, 1_500, 2, **settings))
    for degree, cost in enumerate(curve.training, 1):
        problem = make(kind, 1_500, 2, degree=degree, **settings)
        assert cost == pytest.approx(problem.mean_loss.value(problem.exact.standard), rel=1e-7)


def test_the_gradient_is_zero_at_the_optimum_when_the_terms_are_nearly_alike():
    problem = make("logistic", 2_000, 2, degree=11)
    slopes = problem.loss.predict(problem.X @ problem.exact.theta) - problem.y
    assert_allclose(slopes @ np.linalg.qr(problem.X).Q, 0, atol=1e-7)


@pytest.mark.parametrize("kind", ["huber", "absolute", "logistic", "softmax"])
def test_a_long_table_is_kept_once(kind):
    problem = make(kind, 60_000, 20)
    tracemalloc.start()
    try:
        run = gd.descend(problem, iterations=20)
        assert np.isfinite(run.costs).all()
        kept = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert kept < 1.6 * problem.data.x.nbytes


def test_many_features_can_still_be_separable():
    assert make("logistic", 90, 60).separation.is_complete


@pytest.mark.parametrize("settings", [{}, {"lasso": 9_000}, {"ridge": 5_000}, {"degree": 2}])
@pytest.mark.parametrize("is_awkward", [False, True])
def test_merged_rows_give_the_whole_tables_optimum(is_awkward, settings, monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(25_000, 2))
    y = x @ [1, 0.1] + random.standard_t(2, len(x))
    if is_awkward:  # many ties, and a feature that only three rows have
        x, y = np.c_[x[:, 0].round(), np.arange(len(x)) < 3], y.round()
    merged = gd.Linear(gd.load(x=x, y=y), loss="absolute", **settings).exact
    monkeypatch.setattr(merged_rows, "LONG_TABLE", np.inf)
    whole = gd.Linear(gd.load(x=x, y=y), loss="absolute", **settings).exact
    assert (merged.cost, merged.unique) == (pytest.approx(whole.cost, rel=1e-10), whole.unique)


@pytest.mark.parametrize("kind", ["squared", "absolute", "logistic"])
def test_the_gradient_without_lasso(kind):
    both, smooth = (make(kind, 50, 3, ridge=2, lasso=lasso, convention="sum") for lasso in (4, 0))
    theta = np.array([1, -2, 0, 3.0])
    assert_allclose(both.gradient_without_lasso(theta), smooth.definition.gradient(theta))


def test_lasso_can_leave_one_optimum_for_absolute_error_with_more_terms_than_rows():
    random = np.random.default_rng(446)
    for _ in range(30):
        x, y = random.normal(size=(3, 3)), random.normal(size=3)
        problem = gd.Linear(gd.load(x=x, y=y), loss="absolute", lasso=1)
        # At a single optimum, the cost rises at once in every direction.
        moves = 1e-4 * random.normal(size=(200, 4))
        assert (problem.cost(problem.exact.theta + moves) > problem.exact.cost + 1e-9).all()
        assert problem.exact.unique
