"""`check` on histories: it passes right code, names known mistakes, and never guesses."""

import numpy as np
import pytest
from PIL import Image
from students import descend

import visualiser as gd
from samples import houses, random_data, random_problem, tiny
from visualiser.homework.version import Version

both_models = pytest.mark.parametrize("model", ["linear", "logistic"])
both_floats = pytest.mark.parametrize("dtype", [np.float64, np.float32])

BUGS = {  # the cause, and the step at which it first shows
    "plus": ("flipped sign", 1),
    "sum": ("sum for a mean", 1),
    "in turn": ("parameters updated one at a time", 1),
    "skip 0": ("frozen intercept", 1),
    "stale": ("stale gradient", 2),
    "late": ("stale gradient", 2),
    "accumulate": ("gradient never reset", 2),
    "no copy": ("every row is the same array", 1),
}


def case(seed, model, scaling="minmax", **settings):
    """A problem, a stable rate, and a start that is zero for even seeds."""
    problem = random_problem(seed, model, scaling=scaling, **settings)
    random = np.random.default_rng(seed)
    start = problem.from_standard @ random.normal(size=len(problem.terms)) * problem.unit
    return problem, random.uniform(0.1, 0.9) / problem.largest_curvature, start * (seed % 2)


def outcome(report):
    return report.ok, report.first_wrong_step, report.cause


@both_models
@both_floats
@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
def test_right_code_passes(model, dtype, scaling):
    for seed in range(8):
        problem, rate, start = case(seed, model, scaling, ridge=3 * (seed > 5))
        history = descend(problem, rate, 60, start=start, dtype=dtype)
        report = gd.check(problem, history[seed % 3 == 0 :], learning_rate=rate, start=start)
        assert outcome(report) == (True, None, None), seed


@both_models
@both_floats
@pytest.mark.parametrize("bug", BUGS)
def test_each_mistake_is_named_at_its_first_step(model, dtype, bug):
    cause, step = BUGS[bug]
    for seed in range(6):
        problem, rate, start = case(seed, model)
        times = 2 if seed > 3 and model == "linear" else 1
        history = descend(problem, rate, 40, bug, start, dtype, times=times)
        history = np.array(history[seed % 3 == 0 :])
        report = gd.check(problem, history, learning_rate=rate, start=start)
        assert outcome(report) == (False, step, cause), seed


@both_floats
def test_a_missing_sigmoid(dtype):
    for seed in range(6):
        problem, rate, start = case(seed, "logistic", "standard")
        history = descend(problem, rate, 400, "no sigmoid", start, dtype)
        report = gd.check(problem, history, learning_rate=rate, start=start)
        assert outcome(report) == (False, 1, "missing sigmoid")


@both_models
@both_floats
@pytest.mark.parametrize(
    ("ours", "theirs", "words"),
    [
        ("standard", "sample", "sample deviation"),
        ("standard", "minmax", "Yours are min–max"),
        ("standard", "centred", "centred only"),
        ("standard", "none", "Yours are unscaled"),
        ("none", "standard", "Yours are standardised,"),
    ],
)
def test_other_scaling_is_named(model, dtype, ours, theirs, words):
    for seed in range(4):
        problem, rate, start = case(seed, model, ours)
        history = descend(problem, rate, 40, start=start, dtype=dtype, scaling=theirs)
        report = gd.check(problem, history, learning_rate=rate, start=start)
        assert (report.ok, report.cause) == (False, "features scaled differently"), seed
        assert words in " ".join(str(report).split())


@both_models
@pytest.mark.parametrize(
    ("bug", "cause"),
    [
        ("no penalty", "missing penalty"),
        ("penalise all", "penalised intercept"),
        ("whole penalty", "penalty not divided by m"),
        ("plus", "flipped sign"),
    ],
)
def test_mistakes_with_ridge(model, bug, cause):
    for seed in range(4):
        problem, rate, start = case(seed, model, ridge=2)
        history = descend(problem, rate, 20, bug, start)
        assert gd.check(problem, history, learning_rate=rate, start=start).cause == cause


@both_models
@both_floats
@pytest.mark.parametrize("bug", ["momentum", "decay"])
def test_another_optimiser_is_not_called_wrong(model, dtype, bug):
    for seed in range(6):
        problem, rate, start = case(seed, model, ["standard", "minmax"][seed > 2])
        history = descend(problem, rate, 30, bug, start, dtype)
        report = gd.check(problem, history, learning_rate=rate, start=start)
        assert outcome(report) == (None, None, None)
        assert "Did you mean" in " ".join(str(report).split())


@both_models
def test_a_mistake_must_fit_the_whole_history(model):
    problem, rate, _ = case(0, model)
    history = np.array(descend(problem, rate, 30, "skip 0"))
    history[-1, 1] *= 1.001
    assert outcome(gd.check(problem, history, learning_rate=rate, batch_size=problem.rows)) == (
        False,
        1,
        None,
    )


@both_floats
def test_a_bug_that_sets_in_late(dtype):
    history = descend(houses(), 0.01, 600, "skip 0", dtype=dtype, at=500)
    assert outcome(gd.check(houses(), history, learning_rate=0.01)) == (False, 500, None)


def test_a_late_bug_is_seen_when_the_run_has_all_but_converged():
    history = descend(houses("standard"), 0.1, 300, "plus", at=200)
    assert np.allclose(history[-1], houses("standard").exact.theta, rtol=1e-4)
    assert gd.check(houses("standard"), history, learning_rate=0.1).first_wrong_step == 200


@both_models
@pytest.mark.parametrize("bug", ["", *BUGS])
def test_a_tiny_rate_hides_nothing(model, bug):
    problem = random_problem(3, model, scaling="minmax")
    report = gd.check(problem, descend(problem, 1e-10, 20, bug), learning_rate=1e-10)
    assert (report.ok, report.cause) == ((False, BUGS[bug][0]) if bug else (True, None))


@both_models
@pytest.mark.parametrize("scaling", ["standard", "none"])
def test_thousands_of_float32_steps(model, scaling):
    problem, rate, _ = case(1, model, scaling)
    history = descend(problem, rate, 4000, dtype=np.float32)
    assert gd.check(problem, [row.tolist() for row in history], learning_rate=rate).ok


def test_a_gradient_that_piles_up_is_named_after_many_float32_steps():
    problem = gd.Linear(gd.load("iris"), scaling="minmax")
    history = descend(problem, 0.02, 1000, "accumulate", dtype=np.float32)
    assert gd.check(problem, history, learning_rate=0.02).cause == "gradient never reset"


def test_float32_data_with_a_float64_theta():
    problem = houses("standard")
    X, theta, history = problem.X.astype(np.float32), np.zeros(2), []
    for _ in range(50):
        theta = theta - 0.1 * X.T @ (X @ theta - problem.y) / len(X)
        history.append(theta)
    report = gd.check(problem, history, learning_rate=0.1)
    assert report.ok
    assert "single precision" in str(report)


@both_models
@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
def test_our_own_descent_passes(model, scaling):
    for seed in range(6):
        problem = random_problem(seed, model, scaling=scaling, degree=1 + seed % 3, ridge=seed // 4)
        report = gd.check(problem, gd.descend(problem, iterations=50))
        assert report.ok
        assert "single precision" not in str(report)


@pytest.mark.parametrize("share_of_limit", [1e-6, 0.01, 0.5, 0.9999])
@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
def test_our_own_long_linear_runs_pass(scaling, share_of_limit):
    tables = [gd.load(name) for name in ("houses", "galton", "anscombe", "iris")]
    for data in [*tables, *(random_problem(seed, "linear").data for seed in range(4))]:
        problem = gd.Linear(data, scaling)
        rate = share_of_limit * 2 / problem.largest_curvature
        run = gd.descend(problem, learning_rate=rate, iterations=4500, tolerance=0)
        report = gd.check(problem, run.thetas.copy(), learning_rate=rate)
        assert report.ok
        assert "single precision" not in str(report)


@pytest.mark.parametrize("bug", ["", "plus"])
def test_steps_that_are_lost_in_rounding_prove_nothing(bug):
    problem = houses()
    for rate, start, dtype in [(0.01, problem.exact.theta, float), (1e-12, [5, 5], np.float32)]:
        history = descend(problem, rate, 10, bug, start, dtype)
        report = gd.check(problem, history, learning_rate=rate, start=start)
        assert outcome(report) == (None, None, None)
        assert not report
        assert "can't show" in str(report)


def test_it_says_what_the_data_cannot_reveal():
    # One standardised feature is orthogonal to the ones, so the order of updates doesn't matter.
    hidden = gd.check(
        houses("standard"), descend(houses("standard"), 0.1, 400, "in turn"), learning_rate=0.1
    )
    assert (hidden.ok, hidden.suspects) == (True, ("parameters updated one at a time",))
    assert "can't reveal" in str(hidden)
    assert "little more than rounding" in str(hidden)
    assert gd.check(houses(), descend(houses(), 0.1, 40), learning_rate=0.1).suspects == ()
    one_step = gd.check(houses(), descend(houses(), 0.1, 1), learning_rate=0.1)
    assert "stale gradient" in one_step.suspects


def test_two_mistakes_that_fit_alike_are_both_named():
    report = gd.check(tiny(), np.zeros((5, 2)), learning_rate=0.01)
    assert outcome(report) == (False, 1, None)
    assert report.suspects == (
        "update not kept",
        "whole-number division",
        "whole-number parameters",
    )
    assert "give the same numbers" in str(report)


def test_an_integer_theta_and_an_update_that_is_not_kept():
    problem = houses()
    theta, truncated = np.array([0, 0]), []
    for _ in range(10):
        theta[:] = theta - 0.1 * problem.gradient(theta)
        truncated.append(theta.copy())
    assert gd.check(problem, truncated, learning_rate=0.1).cause == "whole-number parameters"
    repeated = [-0.1 * problem.gradient(np.zeros(2)) for _ in range(10)]
    assert outcome(gd.check(problem, repeated, learning_rate=0.1)) == (False, 2, "update not kept")


def test_equal_rows_are_one_array_only_on_evidence():
    row = np.array([1.5, 2.5])
    assert gd.check(houses(), [row] * 9, learning_rate=0.1).cause == "every row is the same array"
    report = gd.check(houses(), np.tile(row, (9, 1)), learning_rate=0.1)
    assert report.cause is None
    assert "All its rows are equal" in str(report)


def test_the_intercept_last_with_the_start_in_our_order():
    history = descend(houses(), 0.1, 9, "ones last", start=[7, 3])
    for rows in (history, history[1:]):
        report = gd.check(houses(), rows, learning_rate=0.1, start=[3, 7])
        assert report.ok
        assert "intercept last" in str(report)


@both_models
@pytest.mark.parametrize("times", [2, 0.5])
def test_only_twice_the_squared_error_is_a_convention(model, times):
    problem, rate, _ = case(0, model)
    report = gd.check(problem, descend(problem, rate, 30, times=times), learning_rate=rate)
    if (model, times) == ("linear", 2):
        assert outcome(report) == (True, None, "another cost convention")
        np.testing.assert_allclose(report.runs[0].thetas, report.runs[1].thetas, rtol=1e-9)
    else:
        assert outcome(report) == (False, 1, "factor of two")


def test_dividing_by_the_number_of_parameters_is_no_convention():
    cause = "divided by the number of parameters"
    for problem, suspects in [
        (houses(), ("sum for a mean", cause)),
        (gd.Linear(random_data(0, features=2)), (cause,)),
    ]:
        history = descend(problem, 0.001, 20, times=problem.rows / len(problem.terms))
        report = gd.check(problem, history, learning_rate=0.001)
        assert (report.ok, report.suspects) == (False, suspects)
        assert "another cost convention" not in str(report)
        np.testing.assert_allclose(report.runs[1].thetas, descend(problem, 0.001, 20))


def test_a_convention_that_shows_apart_from_the_mistake_is_followed():
    report = gd.check(houses(), descend(houses(), 0.1, 9, "skip 0", times=2), learning_rate=0.1)
    np.testing.assert_allclose(report.runs[1].thetas, descend(houses(), 0.1, 9, times=2))


def test_finely_rounded_numbers_are_not_said_to_be_float32():
    report = gd.check(houses(), np.round(descend(houses(), 0.1, 100), 4), learning_rate=0.1)
    assert report.ok
    assert "float32, rounding the numbers or" in " ".join(str(report).split())


@pytest.mark.parametrize("bug", ["", "plus"])
def test_unused_rows_are_pointed_out(bug):
    history = np.vstack([descend(houses(), 0.1, 20, bug), np.zeros((5, 2))])
    report = gd.check(houses(), history, learning_rate=0.1)
    assert "From step 21 on, every row is zero" in str(report)


def test_clues_where_no_mistake_is_known():
    def words(history):
        report = gd.check(houses(), history, learning_rate=0.01, batch_size=houses().rows)
        assert outcome(report) == (False, 1, None)
        return " ".join(str(report).split())

    assert "learning rate were 0.03" in words(descend(houses(), 0.03, 20))
    assert "rounded" in words(np.array(descend(houses(), 0.01, 20)) * [1, 1.0008])


def test_it_asks_for_a_start_that_it_was_not_given():
    history = descend(houses(), 0.01, 20, start=[1, 1])
    report = gd.check(houses(), history, learning_rate=0.01)
    assert outcome(report) == (None, None, None)
    assert "start=" in str(report)
    assert gd.check(houses(), history, learning_rate=0.01, start=[0, 0]).ok is False
    flipped = descend(houses(), 0.01, 20, "plus", start=[1, 1])
    assert outcome(gd.check(houses(), flipped, learning_rate=0.01)) == (False, 1, "flipped sign")


@both_floats
def test_right_code_may_diverge(dtype):
    history = descend(houses(), 5.0, 500, dtype=dtype)
    assert np.isnan(history[-1]).all()
    report = gd.check(houses(), history, learning_rate=5)
    assert report.ok
    assert "overflows at step" in str(report)
    for run in report.runs:
        assert run.status == "diverged"
        assert np.isfinite(run.costs).all()


def test_right_code_may_bounce_chaotically():
    problem = gd.Logistic(gd.load("challenger"), scaling="none")
    for dtype in (np.float64, np.float32):
        assert gd.check(problem, descend(problem, 0.1, 1000, dtype=dtype), learning_rate=0.1).ok


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e200])
@pytest.mark.parametrize("step", [1, 7])
def test_a_number_that_is_lost_without_reason_is_wrong(bad, step):
    history = np.array(descend(houses(), 0.1, 10))
    history[step:] = bad
    report = gd.check(houses(), history, learning_rate=0.1)
    assert outcome(report) == (False, step, None)
    assert len(report.runs[0]) == step
    assert gd.plot(report).axes


def test_every_usual_container():
    history = descend(tiny(), 0.1, 5, start=[1, -1])
    array = np.array(history)
    columns = [history[0], *array[1:, :, None]]
    for thetas in (array, array.tolist(), tuple(map(tuple, array)), array[:, :, None], columns):
        for start in ([1, -1], np.array([[1], [-1]])):
            assert gd.check(tiny(), thetas, learning_rate=0.1, start=start).ok


def test_the_report_shows_both_numbers_of_a_step_worked_by_hand():
    # The gradient at zero is (−10/3, −23/3).
    report = gd.check(tiny(), [[-1.0, -2.3]], learning_rate=0.3)
    lines = [line.split() for line in str(report).splitlines()]
    assert ["θ₀", "0", "−1", "1", "✗", "intercept"] in lines
    assert "<td>−2.3</td><td>2.3</td>" in report._repr_html_()
    assert "flipped sign" in report._repr_html_()


def test_a_name_stays_text():
    problem = gd.Linear(gd.load(x={"<img src=x>": [1, 2, 4]}, y=[1, 2, 3]))
    html = gd.check(problem, [[1, 1]], learning_rate=0.1)._repr_html_()
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html


def test_a_wrong_term_is_shown_among_many():
    problem = gd.Linear(random_data(0, features=40))
    history = np.array(descend(problem, 0.01, 1))
    history[1, 37] *= 1.5
    assert "θ₃₇" in str(gd.check(problem, history, learning_rate=0.01))


def test_the_report_is_drawn_as_two_runs(tmp_path):
    history = descend(houses(), 0.1, 30, "skip 0")
    report = gd.check(houses(), history[1:], learning_rate=0.1)
    theirs, right = report.runs
    np.testing.assert_array_equal(theirs.thetas, history)
    np.testing.assert_allclose(right.thetas, descend(houses(), 0.1, 30))
    replayed = gd.descend(houses(), theirs.plan.rule, iterations=99, tolerance=0)
    np.testing.assert_array_equal(replayed.thetas, history)
    assert (theirs.label, right.label) == ("your code", "correct")
    assert theirs.verdict.step == 1
    with Image.open(gd.save(tmp_path / "both.gif", report, frames=4)) as gif:
        assert gif.n_frames == 4


def test_the_report_can_be_explored():
    gd.explore(gd.check(houses(), descend(houses(), 0.1, 9, "skip 0"), learning_rate=0.1)).close()


@pytest.mark.parametrize(
    ("thetas", "settings", "message"),
    [
        (None, {}, "nothing to check"),
        ([[1, 2]], {"learning_rate": None}, "rate that your loop used"),
        ([[1, 2]], {"learning_rate": -1}, "above 0"),
        ([[1, 2]], {"start": [1]}, "needs 2 numbers"),
        ([], {}, "empty"),
        ([[0, 0]], {}, "only the start"),
        ([1, 2], {}, "only the last θ"),
        ([[1, 2]], {"rows": [[7]]}, "from 0 to 2"),
        ([[1, 2]], {"rows": 3}, "must be a list"),
        ([[1, 2]] * 5, {"rows": [0, 0]}, "has 2 steps, but the history has 5"),
        ([[1, 2]], {"batch_size": 0}, "batch_size"),
        ([[1, 2]], {"notation": "greek"}, "notation"),
        ([[1, 2], [1, 2, 3], [1, 2]], {}, "Row 1 has 3 numbers"),
        ("thetas", {}, "Can't read"),
        (iter([[1, 2]]), {}, "Can't read"),
        (np.broadcast_to(1.0, (10**9, 2)), {}, "Too many steps"),
    ],
)
def test_bad_input(thetas, settings, message):
    with pytest.raises(gd.InputError, match=message):
        gd.check(tiny(), thetas, **{"learning_rate": 0.1, **settings})


def test_the_problem_comes_first():
    with pytest.raises(gd.InputError, match="problem first"):
        gd.check(gd.load("houses"), [[1, 2]], learning_rate=0.1)


def test_a_guess_that_has_converged_is_not_followed_to_the_end(monkeypatch):
    """Every row is the optimum, which is also what a record of every 1,000th step would hold."""
    problem, calls, gradient = houses("standard"), [], Version.gradient
    monkeypatch.setattr(Version, "gradient", lambda *given: calls.append(1) or gradient(*given))
    history = descend(problem, 0.2, 2_000, bug="no copy")
    assert gd.check(problem, history, learning_rate=0.2).cause == "every row is the same array"
    assert len(calls) < 100_000


@pytest.mark.parametrize("gap", [10, 100])
def test_rounding_does_not_excuse_a_mistake_that_gives_every_digit(gap):
    problem = gd.Logistic(gd.load("penguins"))
    costs = problem.cost(np.array(descend(problem, 0.02, 1_000, bug="skip 0")))[1::gap]
    report = gd.check(problem, costs, learning_rate=0.02)
    assert report.ok is False
    assert "frozen intercept" in report.suspects


def test_records_that_all_come_after_convergence_are_not_called_wrong():
    problem = houses("standard")
    report = gd.check(problem, descend(problem, 0.1, 3_000)[1_000::1_000], learning_rate=0.1)
    assert report.ok is None
    assert "Every row is the optimum" in str(report)


@pytest.mark.parametrize("gap", [1, 10])
@pytest.mark.parametrize(("bug", "ok"), [("", True), ("skip 0", None)])
def test_float32_costs_do_not_pass_if_a_mistake_fits_far_more_closely(bug, ok, gap):
    problem = gd.Logistic(gd.load("penguins"))
    thetas = np.array(descend(problem, 0.02, 1_000, bug=bug, dtype=np.float32))
    report = gd.check(problem, problem.cost(thetas)[1::gap].astype(np.float32), learning_rate=0.02)
    assert report.ok is ok
    assert ok or "frozen intercept" in str(report)
