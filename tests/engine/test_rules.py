"""Our rules against scikit-learn's optimisers and statsmodels, and rules of a student's own."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from sklearn.linear_model import SGDRegressor
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

import visualiser as gd
from samples import houses, random_problem, tiny
from visualiser.data.examples import EXAMPLES
from visualiser.engine.models import problem_for

ORACLES = {
    "batch": lambda theta: SGDOptimizer([theta], 0.05, momentum=0, nesterov=False),
    "minibatch": lambda theta: SGDOptimizer([theta], 0.05, momentum=0, nesterov=False),
    "momentum": lambda theta: SGDOptimizer([theta], 0.05, momentum=0.9, nesterov=False),
    "adam": lambda theta: AdamOptimizer([theta], 0.05, epsilon=0),  # it places ε differently
}


@pytest.mark.parametrize("name", ORACLES)
def test_step_for_step_against_scikit_learn(name):
    problem = random_problem(4, "logistic")
    settings = {"epsilon": 0} if name == "adam" else {}
    run = gd.descend(problem, name, learning_rate=0.05, iterations=60, tolerance=0, **settings)
    theta = np.zeros(len(problem.terms))
    oracle = ORACLES[name](theta)
    for step in list(run)[1:]:
        rows = slice(None) if step.rows is None else step.rows
        X, y = problem.X[rows], problem.y[rows]
        oracle.update_params([theta], [X.T @ (1 / (1 + np.exp(-X @ theta)) - y) / len(y)])
        assert_allclose(step.theta, theta, atol=1e-10)


def test_a_batch_of_one_is_stochastic_descent():
    problem = houses("standard")
    run = gd.descend(problem, "minibatch", learning_rate=0.02, iterations=30, batch_size=1)
    oracle = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.02)
    for step in list(run)[1:]:
        oracle.partial_fit(problem.X[step.rows, 1:], problem.y[step.rows])
        assert_allclose(step.theta, np.append(oracle.intercept_, oracle.coef_))
    assert run.passes[-1] == pytest.approx(30 / problem.rows)


def test_only_a_minibatch_run_that_wanders_is_called_noisy():
    assert gd.descend(houses("standard"), "minibatch").verdict.kind == "noisy"
    assert gd.descend(houses(), "minibatch", learning_rate=1e-6).verdict.kind == "unfinished"


def test_newton_step_for_step_against_statsmodels():
    problem = random_problem(4, "logistic")
    oracle = sm.Logit(problem.y, problem.X).fit(disp=False, retall=True, ridge_factor=0)
    run = gd.descend(problem, gd.rules.newton, iterations=4, tolerance=0)
    assert_allclose(run.thetas, oracle.mle_retvals["allvecs"][1:6], atol=1e-10)


def test_minibatch_is_seeded():
    first, again, other = (gd.descend(houses(), "minibatch", seed=seed) for seed in (1, 1, 2))
    assert (first.thetas == again.thetas).all()
    assert (first.thetas != other.thetas).any()


@pytest.mark.parametrize("name", [*EXAMPLES, "unscaled houses"])
@pytest.mark.parametrize("rule", gd.rules.BY_NAME)
def test_default_rates_work(rule, name):
    problem = problem_for(gd.load(name)) if name in EXAMPLES else houses()
    run = gd.descend(problem, rule)
    if rule == "minibatch":
        assert run.status == "unfinished"
        assert run.costs[-100:].mean() < 1.15 * problem.exact.cost  # it jitters near the floor
    else:
        assert run.status == "converged"
    assert (run.forecast is not None) == (rule == "batch")


def test_momentum_outlives_the_batch_limit_and_has_its_own():
    limit = 2 / houses().largest_curvature
    assert gd.descend(houses(), "momentum", learning_rate=1.5 * limit).status == "converged"
    assert gd.descend(houses(), "momentum", learning_rate=2 * limit).status == "diverged"


def in_place(problem, theta, learning_rate):
    while True:
        theta -= learning_rate * problem.gradient(theta)
        yield theta


def test_a_students_rule_may_update_in_place():
    start = np.array([1.0, -1.0])
    theirs = gd.descend(tiny(), in_place, start=start)
    ours = gd.descend(tiny(), start=start)
    assert_allclose(theirs.thetas, ours.thetas, rtol=0, atol=1e-12)
    stepped = gd.descend(tiny(), lambda *given: gd.rules.batch(*given), start=start)
    assert (theirs.thetas == stepped.thetas).all()
    assert list(start) == [1, -1]
    assert theirs.forecast == ours.forecast
    assert gd.descend(tiny(), in_place, learning_rate=0.361, iterations=50).status == "diverged"


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_a_rule_that_climbs_has_diverged(model):
    run = gd.descend(random_problem(0, model), uphill, iterations=200)
    assert (run.status, run.forecast) == ("diverged", None)


def test_a_rule_may_end_early():
    def twice(problem, theta, learning_rate):
        yield [1, 1]
        yield theta

    assert gd.descend(tiny(), twice).thetas.tolist() == [[0, 0], [1, 1], [0, 0]]


def uphill(problem, theta, learning_rate):
    while True:
        theta = theta + learning_rate * problem.gradient(theta)
        yield theta


def unassigned(problem, theta, learning_rate):
    while True:
        yield theta - learning_rate * problem.gradient(theta)


def unlooped(problem, theta, learning_rate):
    yield theta - learning_rate * problem.gradient(theta)


@pytest.mark.parametrize(
    ("rule", "hint"), [(uphill, "sign"), (unassigned, "assigned"), (unlooped, "loop")]
)
def test_a_slip_in_a_rule_is_not_blamed_on_the_rate(rule, hint):
    assert hint in gd.descend(tiny(), rule).verdict.reason


def test_adam_descends_by_default_even_in_wild_units():
    run = gd.descend(gd.Logistic(gd.load("penguins"), "none"), "adam", iterations=2000)
    assert run.cost < run.costs[0]


def with_cost(problem, theta, learning_rate):
    yield theta, problem.cost(theta)


def returns(problem, theta, learning_rate):
    return theta


def column(problem, theta, learning_rate):
    yield theta.reshape(-1, 1)


def bare(problem, theta, learning_rate):
    yield


def raises(problem, theta, learning_rate):
    yield theta
    yield problem.gradient(np.zeros(7))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (returns, r"returns \(test_rules.py, line \d+\) is not a generator"),
        (column, r"(?s)shape \(2, 1\).*test_rules.py, line \d+: yield theta.reshape"),
        (with_cost, r"(?s)not θ alone.*line \d+: yield theta, problem"),
        (bare, "yielded None"),
        (raises, r"(?s)step 2.*ValueError.*test_rules.py, line \d+: yield problem.gradient"),
        (lambda theta: theta, r"called as rule\(problem, theta, learning_rate"),
    ],
)
def test_a_faulty_rule_is_pointed_at(rule, message):
    with pytest.raises(gd.InputError, match=message):
        gd.descend(tiny(), rule)
