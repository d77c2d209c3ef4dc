"""Faults that people report in programs like this one."""

import json
import re

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import visualiser as gd
from samples import tiny
from visualiser.engine.report import Report


def thousands(scaling):
    return gd.Linear(gd.load(x=[1000, 2000, 3000], y=[200, 300, 500]), scaling)


def test_one_step_by_hand():
    run = gd.descend(tiny(), learning_rate=0.1, iterations=1)
    assert_allclose(run.thetas, [[0, 0], [0.333333, 0.766667]], atol=1e-6)
    assert_allclose(run.costs, [6.3333, 1.2826], atol=1e-4)
    assert_allclose(run.problem.exact.coefficients, [1 / 3, 1.5])


def test_divergence_is_seen_while_still_finite():
    run = gd.descend(tiny(), learning_rate=0.37, iterations=1000, tolerance=0)
    assert (run.status, run.iterations) == ("diverged", 1000)
    assert np.isfinite(run.costs).all()
    assert run.forecast.largest_stable_rate == pytest.approx(0.3605897)
    assert gd.descend(tiny(), learning_rate=0.3606, iterations=3).status == "diverged"
    assert gd.descend(tiny(), learning_rate=0.35).status == "converged"


@pytest.mark.parametrize("tolerance", [None, 0])
@pytest.mark.parametrize("rate", [0.01, 1e100, 1e308])
def test_overflow_is_a_status_and_never_a_warning(rate, tolerance):
    run = gd.descend(thousands("none"), learning_rate=rate, tolerance=tolerance)
    assert run.status == "diverged"
    assert np.isfinite(run.costs).all()
    assert np.isfinite(run.gradients).all()
    assert "Diverged" in repr(run)
    json.dumps(Report(run).json(), allow_nan=False)


def test_a_flat_cost_is_not_convergence():
    run = gd.descend(thousands("none"), learning_rate=1e-7)
    assert (run.status, run.verdict.kind) == ("unfinished", "flat")
    assert "the intercept is still 100% off" in run.verdict.reason
    assert_allclose(run.problem.exact.coefficients, [33.3333, 0.15], rtol=1e-5)


def test_scaled_theta_is_reported_in_the_datas_units():
    run = gd.descend(thousands("standard"))
    assert_allclose(run.thetas[-1], [333.333, 122.474], rtol=1e-5)
    assert_allclose(run.coefficients, [33.3333, 0.15], rtol=1e-5)


def test_cross_entropy_is_exact_at_any_score():
    problem = gd.Logistic(gd.load(x=[-800, 40, 800], y=[0, 0, 1]), "none")
    assert problem.cost([0, 1]) == pytest.approx(40 / 3, rel=1e-12)
    assert problem.cost([0, -1]) == pytest.approx(1600 / 3, rel=1e-12)


def test_collinear_columns_are_named():
    run = gd.descend(gd.Linear(gd.load(x=[[1, 2], [2, 4], [3, 6], [4, 8]], y=[2, 3, 5, 6])))
    assert not run.problem.exact.unique
    assert run.problem.exact.cost == pytest.approx(0.025)
    assert (run.status, run.verdict.kind) == ("converged", "many optima")
    assert "“x1” and “x2” are collinear" in run.verdict.reason


@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
@pytest.mark.parametrize("x", [[0.1, 0.1, 0.1], [0.3, 0.1 + 0.2, 0.3], [0, 0, 0], [1e9] * 3])
def test_a_constant_column_is_named(x, scaling):
    run = gd.descend(gd.Linear(gd.load(x=x, y=[2, 3, 7]), scaling))
    assert not run.problem.exact.unique
    assert "“x” is constant" in run.verdict.reason
    assert_allclose(run.predict(x), 4, rtol=1e-5)


@pytest.mark.parametrize(
    ("x", "y"), [([1, 2, 3, 4], [0, 0, 1, 1]), ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1])]
)
def test_separable_classes_have_no_optimum(x, y):
    run = gd.descend(gd.Logistic(gd.load(x=x, y=y)))
    assert run.problem.exact is None
    assert (run.status, run.verdict.kind) == ("unfinished", "no optimum")
    assert Report(run).json()["exact"] is None
    assert gd.descend(run.problem, learning_rate=500, tolerance=0.1).status == "unfinished"


@pytest.mark.parametrize(("y", "positive"), [([1, 2, 1, 2], "2"), ([-1, 1, -1, 1], "1")])
def test_any_two_labels(y, positive):
    run = gd.descend(gd.Logistic(gd.load(x=[1, 2, 3, 4], y=y)))
    assert_allclose(run.coefficients, [-2.270461, 0.908184], rtol=1e-5)
    assert f"“{positive}” (the positive label)" in " ".join(repr(run).split())


def test_a_perfect_fit_and_a_constant_target():
    run = gd.descend(gd.Linear(gd.load(x=[1, 2, 3], y=[2, 4, 6])))
    assert run.status == "converged"
    assert run.problem.exact.cost == pytest.approx(0, abs=1e-25)
    level = gd.descend(gd.Linear(gd.load(x=[1, 2, 3], y=[0.1] * 3)))
    assert level.status == "converged"
    assert Report(level).json()["descent"]["r_squared"] is None


def test_a_target_far_from_zero():
    x = np.arange(10.0)
    run = gd.descend(gd.Linear(gd.load(x=x, y=1.7e12 + 2 * x + np.sin(x))))
    assert run.status == "converged"
    assert_allclose(run.coefficients, run.problem.exact.coefficients, rtol=1e-5)
    assert run.cost == pytest.approx(run.problem.exact.cost, rel=0.01)


def national_accounts():
    return gd.Linear(gd.load(sm.datasets.macrodata.load_pandas().data, y="unemp"))


def test_the_cures_for_a_very_narrow_valley_work():
    problem = national_accounts()
    assert "try momentum, or Newton's method" in gd.descend(problem).verdict.reason
    assert [gd.descend(problem, rule).status for rule in ("momentum", "newton")] == [
        "converged"
    ] * 2


def test_the_rate_that_is_printed_as_stable_is():
    problem = national_accounts()
    printed = re.search(r"Any rate below (\S+) is stable", repr(gd.descend(problem)))[1]
    assert gd.descend(problem, learning_rate=float(printed), iterations=9).status == "unfinished"


def test_a_far_logistic_start_is_blamed():
    run = gd.descend(gd.Logistic(gd.load("penguins")), start=[1e5] * 3, iterations=1000)
    assert "start nearer zero" in run.verdict.reason


def test_a_hopeless_zigzag_is_not_told_to_wait():
    problem = gd.Linear(national_accounts().data, "none")
    verdict = gd.descend(problem, learning_rate=1.99 / problem.largest_curvature).verdict
    assert (verdict.kind, verdict.reason.split("; ")[-1]) == ("zigzagging", "try standardising.")
