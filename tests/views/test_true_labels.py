"""What a panel says agrees with what it draws."""

import numpy as np
import pytest
from matplotlib.text import Text

import visualiser as gd
from visualiser.state.settings import Settings
from visualiser.views import theme
from visualiser.views.film import Film
from visualiser.views.naming import labels
from visualiser.views.picture import Picture
from visualiser.views.scene import Scene


def panel_of(run, name):
    scene = Scene(Picture((run,), panels=(name,)), (800, 500))
    scene.draw(0)
    return scene.panels[0], scene.picture


def test_with_several_parameters_the_parabola_has_the_run_at_its_own_cost():
    run = gd.descend(gd.Linear(gd.load("waves"), degree=9), iterations=200)
    panel, picture = panel_of(run, "parabola")
    path = next(iter(panel.moving(picture, 200, None)))
    assert path.get_ydata()[[0, -1]] == pytest.approx(run.costs[[0, -1]])


@pytest.mark.parametrize(("convention", "share"), [("half-mean", 0.5), ("mean", 1)])
def test_half_of_the_squared_error_is_called_a_half(convention, share):
    panel, picture = panel_of(gd.descend(gd.Linear(gd.load("iris"), convention=convention)), "loss")
    errors, losses = next(iter(panel.still(picture))).get_data()
    assert losses == pytest.approx(share * errors**2)
    assert ("½" in panel.framing.y.label) == (share == 0.5)


def test_the_legend_keeps_its_spacing_when_the_picture_is_resized():
    picture = Picture((gd.descend(gd.Linear(gd.load("houses"))),))
    resized, fresh = Film(picture, (1100, 600)), Film(picture, (1100, 340))
    resized.axes()
    resized.scene.resize((1100, 340), 1)
    resized.scene.show(picture)
    points = [np.concatenate([each for _, each in film.axes()[1]]) for film in (resized, fresh)]
    assert np.array_equal(*points)


def test_a_run_that_differs_by_a_default_is_named_by_it():
    problem = gd.Linear(gd.load("houses"))
    runs = [gd.descend(problem, "minibatch", iterations=9, **each) for each in ({"decay": 1}, {})]
    assert [name.partition(".")[0] for name in labels(runs)] == ["decay 1", "decay 0"]


def test_only_newtons_rate_outlives_a_change_of_degree():
    rates = [
        Settings(rule=rule, learning_rate=0.3).changed(degree=2).learning_rate
        for rule in ("newton", "batch")
    ]
    assert rates == [0.3, None]


@pytest.mark.parametrize(
    ("ours", "theirs", "names"),
    [
        ({"learning_rate": 0.6}, {"learning_rate": 0.3}, ["current α", "α = 0.3"]),
        ({"start": [1, 2]}, {"start": [3, 4]}, ["current start", "from (3, 4)"]),
        ({"decay": 1.0}, {}, ["decay 1", "decay 0"]),
    ],
)
def test_a_live_run_is_named_by_what_differs_but_not_by_a_dragged_value(ours, theirs, names):
    problem = gd.Linear(gd.load("houses"))
    runs = [gd.descend(problem, iterations=9, **each) for each in (ours, theirs)]
    assert labels(runs, live=True) == names


def words_on(panel, picture):
    return [each.get_text() for each in panel.still(picture) if isinstance(each, Text)]


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ({"u": [1, 2, 3], "y": [5, 3, 1]}, {}, ["best fit: h = 7 − 2·u"]),
        ({"u": [0.1, 0.2, 0.7], "y": [0.3, 0.6, 2.1]}, {}, ["best fit: h = 0 + 3·u"]),
        ({"u": [1, 2, 3], "y": [2, 4, 6]}, {"intercept": False}, ["best fit: h = 2·u"]),
        ({"long " * 12: [1, 2, 3], "y": [5, 3, 1]}, {}, ["h = 7 − 2·x₁"]),
        ({"u": [1, 2, 3], "y": [5, 3, 1]}, {"degree": 2}, []),
    ],
)
def test_the_best_line_has_its_equation_in_the_datas_units(data, settings, words):
    run = gd.descend(gd.Linear(gd.load(data), **settings), iterations=1)
    assert words_on(*panel_of(run, "fit")) == words
    assert not gd.plot(run, panels="fit", show_exact=False).axes[0].texts


@pytest.mark.parametrize("first", [0, 2015, 1_000_000])
@pytest.mark.parametrize("slope", [12.349, -0.1224])
def test_the_written_equation_gives_the_line_even_far_from_zero(first, slope):
    u = first + np.arange(10.0)
    y = 100 + slope * (u - first)
    [words] = words_on(*panel_of(gd.descend(gd.Linear(gd.load({"u": u, "y": y}))), "fit"))
    numbers = words.partition("=")[2].replace("−", "-").replace(",", "").replace("- ", "+ -")
    intercept, written_slope = map(float, numbers.removesuffix("·u").split(" + "))
    assert np.abs(intercept + written_slope * u - y).max() <= 0.01 * np.ptp(y)


def test_only_a_level_valley_has_a_line_of_optima():
    def dashed(columns):
        data = gd.load("anscombe", x=columns, y="y1")
        run = gd.descend(gd.Linear(data, intercept=False, scaling="none"))
        lines = gd.plot(run, panels="contour").axes[0].lines
        return run.problem, [line.get_xydata() for line in lines if line.is_dashed()]

    problem, (ends,) = dashed(["x1", "x2"])
    assert np.ptp(ends, axis=0).min() > 1
    assert problem.cost(ends) == pytest.approx([problem.exact.cost] * 2)
    assert not dashed(["x1", "x4"])[1]


def test_no_two_named_curves_have_one_colour():
    run = gd.descend(gd.Linear(gd.load("waves"), degree=12, ridge=0.5), iterations=50)
    for name in ("parameters", "penalty"):
        axes = gd.plot(run, panels=name).axes[0]
        named = [text.get_color() for text in axes.texts if text.get_text().startswith("θ")]
        curves = [line.get_color() for line in axes.lines if len(line.get_xdata()) > 20]
        assert len(curves) > len(named) > 4
        assert sorted(each for each in curves if each != theme.RULES) == sorted(set(named))


def test_a_figure_counts_in_epochs_as_the_page_does():
    run = gd.descend(gd.Linear(gd.load("houses")), "minibatch", epochs=3)
    assert Picture((run,), by="passes").counter(run.iterations).startswith("epoch 3 ")


@pytest.mark.parametrize(("by", "unit"), [("steps", "step"), ("passes", "epoch")])
def test_a_heading_names_what_its_axis_counts(by, unit):
    run = gd.descend(gd.Linear(gd.load("houses")), "minibatch", epochs=3)
    film = Film(Picture((run,), panels=("convergence", "parameters"), by=by), (900, 400))
    headings = [panel["title"] for panel in film.axes()[0]["panels"]]
    assert headings == [f"Cost by {unit}", f"Parameters by {unit}"]


def test_the_residuals_say_when_none_is_in_sight():
    x = np.arange(30.0)
    run = gd.descend(gd.Linear(gd.load(x=x, y=1000 + x + np.sin(x))))

    def words(step):
        return [
            each.get_text() for each in gd.plot(run, panels="residuals", step=step).axes[0].texts
        ]

    assert words(0) == ["These residuals are too large to show."]
    assert words(-1) == []


def test_large_contour_values_are_all_written_alike():
    x = np.arange(30.0)
    run = gd.descend(gd.Linear(gd.load(x=x, y=2e4 * x + 5e4 * np.sin(x))))
    words = [each.get_text() for each in gd.plot(run, panels="contour").axes[0].texts]
    assert {each.partition("e")[2] for each in words} >= {"9", "10"}
    assert not any("," in each for each in words)
