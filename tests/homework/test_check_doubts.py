"""`check` asks where a loop may be right, and still says "wrong" where it can be sure."""

from collections import Counter

import numpy as np
import pytest
from students import descend, six_points, words

import visualiser as gd
from samples import houses, random_problem
from visualiser.homework.replay_parameters import ParameterReading
from visualiser.homework.version import Version

P = six_points()
BATCHES = [[0, 1, 2, 3], [4, 5]] * 4


def optimise(problem, kind, rate):
    theta, velocity, squares, history = np.zeros(len(problem.terms)), 0, 0, []
    for step in range(30):
        gradient = problem.gradient(theta - 0.9 * rate * velocity * (kind == "nesterov"))
        velocity = 0.9 * velocity + gradient
        squares = 0.9 * squares + 0.1 * gradient**2
        directions = {
            "momentum": velocity,
            "nesterov": velocity,
            "average": 0.1 * velocity,
            "halving": gradient / 2 ** (step // 10),
            "rmsprop": gradient / np.sqrt(squares),
        }
        theta = theta - rate * directions[kind]
        history.append(theta)
    return history


def on_batches(batches, divisor=len):
    history = [np.zeros(2)]
    for rows in batches:
        errors = P.X[rows] @ history[-1] - P.y[rows]
        history.append(history[-1] - 0.01 * P.X[rows].T @ errors / divisor(rows))
    return history


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize(
    ("kind", "named"),
    [
        ("momentum", "momentum"),
        ("nesterov", "momentum"),
        ("average", "momentum"),
        ("halving", "decaying rate"),
        ("rmsprop", "RMSProp"),
    ],
)
def test_another_optimiser_gets_a_question(model, kind, named):
    problem = random_problem(2, model, scaling="minmax")
    history = optimise(problem, kind, 0.05)
    report = gd.check(problem, history, learning_rate=0.05, batch_size=problem.rows)
    assert (report.ok, report.first_wrong_step) == (None, None)
    assert named in words(report)


@pytest.mark.parametrize("gap", [1, 2])
def test_shuffled_batches_that_it_was_not_told_about(gap):
    history = on_batches([[5, 0, 2], [1, 4, 3], [3, 0, 1], [2, 5, 4]] * 2)[::gap]
    report = gd.check(P, history, learning_rate=0.01)
    assert report.ok is None
    assert "rows=" in words(report)
    assert gd.check(P, history, learning_rate=0.01, batch_size=6).ok is False


def test_one_right_parameter_shows_that_every_row_was_used():
    history = [np.zeros(2)]
    for _ in range(9):
        history.append(history[-1] - 0.01 * P.gradient(history[-1]) * [1, 0.7])
    assert gd.check(P, history, learning_rate=0.01).ok is False


def test_rounded_numbers_get_a_question():
    report = gd.check(houses(), np.round(descend(houses(), 0.01, 20), 2), learning_rate=0.01)
    assert report.ok is None
    assert "all their digits" in words(report)


@pytest.mark.parametrize(
    ("count", "cause"),
    [(6, "batch divided by all the rows"), (4, "last batch divided by the batch size")],
)
def test_a_wrong_divisor_is_named_when_the_last_batch_is_small(count, cause):
    history = on_batches(BATCHES, lambda rows: count)
    assert gd.check(P, history, learning_rate=0.01, batch_size=4).cause == cause


@pytest.mark.parametrize(
    ("cause", "gradient"),
    [
        ("intercept's gradient multiplied by x", lambda e, x: [(e * x).mean()] * 2),
        ("added up before multiplying by x", lambda e, x: [e.mean(), e.mean() * x.mean()]),
    ],
)
def test_x_in_the_wrong_place(cause, gradient):
    assert gd.check(P, gradient=lambda theta: gradient(P.X @ theta - P.y, P.X[:, 1])).cause == cause


def test_missing_brackets():
    report = gd.check(P, cost=lambda x, y, m, b: np.mean((y - m * x + b) ** 2))
    assert report.cause == "intercept has the wrong sign"


def test_a_threshold_without_the_rate():
    history = [np.zeros(2)]
    for _ in range(9):
        b, w = history[-1] - 0.01 * P.gradient(history[-1])
        history.append(np.array([b, np.sign(w) * max(abs(w) - 1.2 / 12, 0)]))
    report = gd.check(six_points(lasso=1.2), history, learning_rate=0.01)
    assert report.cause == "threshold not multiplied by the rate"


def test_their_run_knows_the_rows_of_each_step():
    history = on_batches(BATCHES)
    theirs, _ = gd.check(P, history, learning_rate=0.01, rows=BATCHES).runs
    assert [step.rows.tolist() for step in list(theirs)[1:]] == BATCHES
    by_epoch, _ = gd.check(P, history[::2], learning_rate=0.01, batch_size=4).runs
    assert by_epoch.rows_used(1) is None


def test_what_is_far_off_is_not_tried_again_with_more_rounding(monkeypatch):
    compare, precisions = ParameterReading.compare, set()

    def watched(self, version, precision, mistake=None):
        if mistake and mistake.cause == "flipped sign":
            precisions.add(precision.computing.bits)
        return compare(self, version, precision, mistake)

    monkeypatch.setattr(ParameterReading, "compare", watched)
    assert gd.check(P, descend(P, 0.03, 9), learning_rate=0.01, batch_size=6).ok is False
    assert precisions == {64}


def test_a_mistake_whose_costs_explode_is_not_followed_to_the_end(monkeypatch):
    random = np.random.default_rng(0)
    x = random.normal(size=(2000, 3))
    problem = gd.Linear(gd.load(x=x, y=x @ [1, 2, 3] + random.normal(size=2000) + 4))
    costs = [problem.cost(theta) + 1 for theta in descend(problem, 0.1, 60)[1:]]
    cost, calls = Version.cost, Counter()

    def watched(version, theta):
        calls[version] += 1
        return cost(version, theta)

    monkeypatch.setattr(Version, "cost", watched)
    assert gd.check(problem, costs, learning_rate=0.1, batch_size=2000).ok is None
    assert max(calls.values()) < 10
