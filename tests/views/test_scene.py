"""What is drawn, and that it never depends on what was drawn before."""

import io
import subprocess
import sys
from functools import cache

import matplotlib
import matplotlib.style
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose
from PIL import Image

import visualiser as gd
from samples import Cauchy, houses, labelled_data, random_data, tiny
from visualiser import options
from visualiser.engine.models import problem_for
from visualiser.views import fonts, theme
from visualiser.views.catalogue import suited_panels
from visualiser.views.contour import Contour
from visualiser.views.convergence import Convergence
from visualiser.views.fit import Fit
from visualiser.views.fit_plane import PlaneFit
from visualiser.views.pacing import Pacing
from visualiser.views.picture import Picture
from visualiser.views.scene import Scene


def run_on(data, descent=None, **settings):
    return gd.descend(problem_for(data, **settings), **(descent or {}))


@cache
def assorted():
    line = gd.load(x=[1, 2, 3], y=[2, 4, 6])
    return {
        "opening": [gd.descend(houses())],
        "diverging": [gd.descend(houses(), learning_rate=0.7)],
        "overflowing": [gd.descend(houses(), learning_rate=1e30, tolerance=0)],
        "no steps": [gd.descend(houses(), iterations=0)],
        "perfect, 10,000 steps": [run_on(line, {"iterations": 10_000, "tolerance": 0})],
        "from the optimum": [run_on(line, {"start": [0, 2]}, scaling="none")],
        "all zero": [run_on(gd.load(x=[1, 2, 3], y=[0, 0, 0]))],
        "constant x": [run_on(gd.load(x=[0.1] * 3, y=[1, 2, 4]))],
        "constant x, unscaled": [run_on(gd.load(x=[5] * 3, y=[1, 2, 4]), scaling="none")],
        "far from zero": [
            run_on(gd.load(x=1e9 + np.arange(9), y=np.arange(9) ** 2 * 1e-7), scaling="none")
        ],
        "curve": [run_on(gd.load("page-speed"), degree=3)],
        "sigmoid": [run_on(gd.load("renewals"))],
        "bouncing": [run_on(gd.load("renewals"), {"learning_rate": 900})],
        "separable": [run_on(gd.load(x=[1, 2, 3, 4], y=[0, 0, 1, 1]))],
        "boundary": [run_on(gd.load("chips"), degree=2)],
        "many features": [run_on(random_data(0, rows=5000, features=4), {"rule": "minibatch"})],
        "many, logistic": [run_on(random_data(0, "logistic", rows=5000, features=3))],
        "race": [gd.descend(houses(), rule) for rule in gd.rules.BY_NAME],
        "side by side": [gd.descend(houses()), gd.descend(houses("standard"))],
    }


def scene_of(*runs, **choices):
    return Scene(Picture(runs, **choices), (1200, 400), 1)


def rgb(figure):
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return np.asarray(Image.open(image).convert("RGB"))


def lines(axes, colour):
    return [line for line in axes.lines if line.get_color() == colour]


def words(figure):
    return " ".join(text.get_text() for text in figure.findobj(matplotlib.text.Text))


@pytest.mark.parametrize("name", assorted())
def test_every_kind_of_run_draws_in_every_panel(name):
    runs = assorted()[name]
    panels = suited_panels(Picture(tuple(runs)))
    scene = Scene(
        Picture(tuple(runs), panels, extras=tuple(options.EXTRAS.choices)), (2000, 1400), 1
    )
    for position in Pacing(scene.picture).frames(4):
        pixels = scene.draw(position)[::-1, :, None].view(np.uint8)[..., :3]
    for panel in scene.panels:
        assert np.isfinite([panel.axes.get_xlim(), panel.axes.get_ylim()]).all()
        if not isinstance(panel, Fit | Contour | Convergence) or isinstance(panel, PlaneFit):
            continue  # the others have no mark in the run's colour, or it may leave them
        left, bottom, right, top = panel.axes.bbox.padded(5).extents.astype(int)
        inside = pixels[bottom:top, left:right].astype(int)
        # Runs can hide one another, and a panel may be for one run only.
        colours = [255 * np.array(to_rgb(trace.colour)) for trace in scene.picture.traces]
        assert any((np.abs(inside - each).max(axis=2) < 25).any() for each in colours), type(panel)


def test_a_picture_is_the_same_whatever_was_drawn_before():
    random, names = np.random.default_rng(0), list(assorted())
    scene = scene_of(*assorted()["opening"])
    for name in ["diverging", "opening", *random.permutation(names)]:
        panels = (
            "fit",
            random.choice(["contour", "surface"]),
            random.choice(["convergence", "gap", "parameters", "loss", "degrees", "penalty"]),
        )
        picture = Picture(tuple(assorted()[name]), panels)
        scene.show(picture)
        scene.draw(picture.last)
        position = random.uniform(0, min(picture.last, 9))
        assert (scene.draw(position) == Scene(picture, (1200, 400), 1).draw(position)).all(), name


@pytest.mark.parametrize("panel", ["contour", "surface"])
def test_a_new_start_or_pair_redraws_the_terrain(panel):
    problem = problem_for(gd.load("penguins"))
    near, far = (gd.descend(problem, start=[0, start, 0], iterations=3) for start in (0, 90))
    scene = scene_of(near, panels=(panel,))
    for run, pair in ((near, None), (far, None), (far, (0, 1))):
        fresh = scene_of(run, panels=(panel,), pair=pair)
        scene.show(fresh.picture)
        assert (scene.draw(1) == fresh.draw(1)).all()


def test_the_axes_stay_put_until_reframed():
    scene = scene_of(gd.descend(houses()))
    limits = [(panel.axes.get_xlim(), panel.axes.get_ylim()) for panel in scene.panels]
    scene.show(Picture((gd.descend(houses(), learning_rate=3),)), reframe=False)
    scene.draw(scene.picture.last)
    assert limits == [(panel.axes.get_xlim(), panel.axes.get_ylim()) for panel in scene.panels]


def test_the_contour_is_not_transposed_and_has_equal_scales():
    problem = tiny()
    assert (problem.cost([0, 1]), problem.cost([1, 0])) == pytest.approx((1, 3.5))
    axes = gd.plot(gd.descend(problem), size=(1500, 380)).axes[1]
    (a, _), (_, b) = axes.transData.get_matrix()[:2, :2]
    assert a == pytest.approx(b)
    assert np.ptp(axes.get_xlim()) > 1.2 * np.ptp(axes.get_ylim())

    points = lines(axes, theme.CONTOUR_LINES)[0].get_xydata()
    rings = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    costs = [problem.cost(ring[1:]) for ring in rings if len(ring) > 20]
    assert len(costs) >= 8
    for ring in costs:
        assert_allclose(ring, ring.mean(), rtol=0.02)


def test_the_panels_show_the_steps_own_numbers():
    run = gd.descend(houses("standard"))
    fit, contour, convergence = gd.plot(run, step=3).axes
    residuals, line = lines(fit, theme.DESCENT)
    assert_allclose(line.get_ydata(), run[3].predict(line.get_xdata()))
    assert_allclose(residuals.get_ydata()[1::3], run[3].predict(run.problem.data.x))
    exact = lines(fit, theme.EXACT)[0]
    assert_allclose(exact.get_ydata(), run.problem.exact.predict(exact.get_xdata()))
    assert_allclose(lines(contour, theme.DESCENT)[0].get_xydata()[:4], run.thetas[:4], atol=1e-9)
    assert_allclose(lines(contour, theme.EXACT)[0].get_xydata(), [run.problem.exact.theta])
    assert_allclose(lines(convergence, theme.DESCENT)[0].get_ydata()[:4], run.costs[:4])
    assert_allclose(lines(convergence, theme.EXACT)[0].get_ydata(), run.problem.exact.cost)

    (gap,) = gd.plot(run, panels="gap").axes
    assert gap.get_yscale() == "log"
    assert_allclose(gap.lines[0].get_ydata()[:9], run.costs[:9] - run.problem.exact.cost)


def test_the_boundary_and_threshold_are_at_one_half():
    run = assorted()["boundary"][0]
    boundary = lines(gd.plot(run).axes[0], theme.DESCENT)[0].get_xydata()
    assert_allclose(run.predict(boundary[np.isfinite(boundary[:, 0])]), 0.5, atol=0.005)
    run = assorted()["sigmoid"][0]
    threshold = lines(gd.plot(run).axes[0], theme.DESCENT)[0].get_xdata()[0]
    assert run.predict(threshold) == pytest.approx(0.5, abs=1e-3)


def test_a_diverging_path_leaves_with_an_arrow_after_its_swings_have_grown():
    calm, wild = (gd.plot(*assorted()[name]).axes[1] for name in ("opening", "diverging"))
    slopes = assorted()["diverging"][0].thetas[:4, 1]
    assert wild.get_ylim()[0] < slopes.min() < slopes.max() < wild.get_ylim()[1]
    guessing = gd.plot(*assorted()["diverging"], show_exact=False).axes[1]
    assert guessing.get_ylim() == pytest.approx(calm.get_ylim(), rel=0.2)
    assert len(wild.collections) == len(calm.collections) + 1


def test_slices_samples_scaling_and_skew_are_labelled():
    said = words(gd.plot(*assorted()["many, logistic"], pair=("X3", "intercept"), panels="contour"))
    for remark in (
        "held at their best",
        "sample of",
        "θ₃ (scaled x3)",
        "θ₀ (scaled intercept)",
    ):
        assert remark in said
    assert "different scales" in words(gd.plot(run_on(gd.load("galton"), scaling="none")))
    setosa = gd.load("iris", x=[1, 3], y="species", positive="setosa")
    assert "no minimum" in words(gd.plot(run_on(setosa)))


def test_the_legend_names_what_differs():
    def legend(*runs):
        return [text.get_text() for text in gd.plot(*runs).legends[0].get_texts()]

    slow, quick = (gd.descend(houses(), learning_rate=rate) for rate in (0.01, 0.3))
    assert legend(slow, quick) == ["α = 0.01", "α = 0.3", "normal equation", "start", "optimum"]
    scaled = gd.descend(houses("standard"), learning_rate=0.3)
    assert legend(quick, scaled)[:2] == ["unscaled", "standardised"]
    with pytest.raises(gd.InputError, match="one dataset"):
        gd.plot(slow, gd.descend(tiny()))


def test_frames_go_where_the_motion_is():
    run = gd.descend(houses(), iterations=3000, tolerance=0)
    positions = Pacing(Picture((run,))).frames(150)
    assert (positions[0], positions[-1], len(positions)) == (0, 3000, 150)
    assert (np.diff(positions) >= 0).all()
    assert np.count_nonzero(positions <= 10) > 40


def test_names_are_drawn_as_text():
    name = r"$\frac <b> $ 'x'"
    figure = gd.plot(run_on(gd.load({name: [1, 2, 4], "_$y$": [1, 3, 4]})), title="$_$")
    assert rgb(figure).shape == (400, 1200, 3)
    assert figure.axes[0].get_xlabel() == name


def test_chinese_and_korean_use_a_system_font():
    run = run_on(gd.load({"面积": [1, 2, 4], "가격": [1, 3, 4]}))
    if fonts.advice_for(run.problem.data):
        pytest.skip("No font for Chinese and Korean is installed")
    figure = gd.plot(run)
    rgb(figure)  # a missing glyph would warn, and warnings are errors here
    assert figure.axes[0].get_ylabel() == "가격"


def test_a_missing_font_gets_one_message(monkeypatch):
    monkeypatch.setattr(fonts, "_system_fonts", list)
    monkeypatch.setattr(fonts, "_family_with", fonts._family_with.__wrapped__)
    with pytest.warns(UserWarning, match="fonts-noto-cjk") as caught:
        rgb(gd.plot(run_on(gd.load({"面积": [1, 2, 4], "가격": [1, 3, 4]}))))
    assert len(caught) == 1


def test_the_users_own_style_neither_leaks_in_nor_is_changed():
    run = gd.descend(houses())
    plain = scene_of(run).draw(5).copy()
    theirs = {"axes.facecolor": "black", "font.size": 30, "axes.grid": True, "lines.marker": "x"}
    with matplotlib.rc_context(theirs):
        assert (scene_of(run).draw(5) == plain).all()
        assert matplotlib.rcParams["font.size"] == 30


def test_importing_loads_no_widgets_and_plotting_no_pyplot():
    code = (
        "import sys, visualiser as gd; run = gd.descend(gd.Linear(gd.load('houses')));"
        "assert not {'matplotlib', 'ipywidgets', 'pandas'} & set(sys.modules);"
        "gd.plot(run); assert not {'matplotlib.pyplot', 'ipywidgets'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_years_have_no_comma():
    figure = gd.plot(run_on(gd.load(x=[1971, 1985, 2003, 2020], y=[1, 3, 2, 5])))
    assert "2000" in [label.get_text() for label in figure.axes[0].get_xticklabels()]


NEW_PROBLEMS = {
    "one parameter": lambda: gd.Linear(gd.load("houses"), intercept=False),
    "absolute error": lambda: gd.Linear(gd.load("houses"), loss="absolute"),
    "no exact solution": lambda: gd.Linear(gd.load("houses"), loss=Cauchy()),
    "lasso": lambda: gd.Linear(gd.load("houses", x=["area", "age"]), lasso=9000),
    "labels as a feature": lambda: gd.Logistic(gd.load("penguins", x=["body_mass", "species"])),
    **{
        f"softmax on {count}": lambda count=count: gd.Softmax(labelled_data(0, features=count))
        for count in (1, 2, 3)
    },
}


@pytest.mark.parametrize("kind", NEW_PROBLEMS)
def test_every_panel_moves_for_every_kind_of_problem(kind):
    run = gd.descend(NEW_PROBLEMS[kind](), iterations=300, tolerance=0)
    for panel in suited_panels(Picture((run,))):
        scene = Scene(Picture((run,), panels=(panel,)), (500, 400))
        assert (scene.draw(0).copy() != scene.draw(300)).any(), panel


def test_softmaxs_regions_are_those_of_its_predictions():
    run = gd.descend(gd.Softmax(data := labelled_data(0, features=2)))
    (regions,) = gd.plot(run, panels=["fit"]).axes[0].collections
    chances = run.predict(data.x)
    is_clear = np.diff(np.sort(chances))[:, -1] > 0.05
    for label, path in enumerate(regions.get_paths()):
        assert (path.contains_points(data.x) == (chances.argmax(axis=1) == label))[is_clear].all()


def test_a_number_and_a_label_give_a_line_for_each_label():
    run = gd.descend(gd.Linear(gd.load("penguins", x=["bill_depth", "species"], y="body_mass")))
    lines = gd.plot(run, panels=["fit"]).axes[0].lines
    x, y = next(line for line in lines if line.get_color() == theme.DESCENT).get_data()
    labels = np.repeat(["Adelie", "Chinstrap", "Gentoo"], len(x) // 3)
    np.testing.assert_allclose(y, run.predict({"bill_depth": x, "species": labels}))


@pytest.mark.parametrize("width", range(240, 640, 31))
def test_the_legend_stays_inside_a_small_figure(width):
    figure = gd.plot(*assorted()["opening"], size=(width, 777))
    assert max(row.get_window_extent().x1 for row in figure.legends) < width


def test_a_change_of_one_panel_keeps_the_others_and_draws_as_a_new_scene_would():
    runs = tuple(assorted()["opening"])
    scene = Scene(Picture(runs), (900, 300))
    scene.draw(5)
    for last in ("surface", "gap", "residuals", "convergence"):
        kept, picture = scene.panels[:2], Picture(runs, panels=("fit", "contour", last))
        scene.show(picture, reframe=False)
        assert scene.panels[:2] == kept
        assert np.array_equal(scene.draw(5), Scene(picture, (900, 300)).draw(5)), last


def test_markers_and_labels_look_the_same_in_the_classic_style():
    def pixels():
        return Scene(Picture(tuple(assorted()["opening"])), (900, 300)).draw(5)

    usual = pixels()
    with matplotlib.style.context("classic"):
        assert np.array_equal(pixels(), usual)
