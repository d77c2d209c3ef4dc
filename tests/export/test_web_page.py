"""A saved web page, in a real browser, beside the same runs made in Python."""

import json
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from playwright.sync_api import expect

import visualiser as gd
from driving import Driver
from samples import houses, tiny
from visualiser.cli import main
from visualiser.export import recording, vary
from visualiser.views.layout import stacked_size
from visualiser.views.picture import Picture
from visualiser.views.scene import Scene

NAME = "</script><b id=bold>$page"


def contents(path):
    return json.loads(
        re.search('type="application/json">(.*?)</script>', path.read_text("utf-8"))[1]
    )


def awkward():
    return gd.Linear(gd.load({NAME: [1, 2, 3], "y": [2, 3, 5]}), "none")


@pytest.fixture(scope="module", autouse=True)
def every_place_however_busy_the_machine():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vary, "PATIENCE", 1e6)
        yield


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blog")
    frame = '<iframe src="post.html" width="1300" height="700" sandbox="allow-scripts"></iframe>'
    (folder / "blog.html").write_text(frame)
    run = gd.descend(awkward(), learning_rate=0.1)
    return gd.save(folder / "post.html", run, frames=30, title=NAME)


@pytest.fixture
def few_places(monkeypatch):
    monkeypatch.setattr(vary, "PLACES", 5)


def test_the_slider_has_about_forty_rates_with_the_runs_own_and_the_limit(post):
    slider = contents(post)["slider"]
    rates = np.array(slider["values"], float)
    assert 36 <= len(rates) <= 44
    assert rates[slider["handle"]] == 0.1
    X = np.array([[1, 1], [1, 2], [1, 3]])
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 3).max()
    [(_, share, words)] = slider["marks"]
    assert words == f"limit {limit:.3g}"
    assert rates[int(share * (len(rates) - 1))] <= limit < rates[int(share * (len(rates) - 1)) + 1]


def test_the_verdict_and_the_numbers_follow_the_slider(post, page):
    page.goto(post.as_uri())
    ui, rates = Driver(page), contents(post)["slider"]["values"]
    for place in (0, 20, len(rates) - 1):
        run = gd.descend(awkward(), learning_rate=float(rates[place]))
        ui.field("Learning rate").fill(str(place))
        expect(ui.verdict).to_contain_text(run.verdict.headline)
        expect(ui.step).to_have_text(f"step {run.iterations:,} of {run.iterations:,}")
        ui.canvas.press("Home")
        ui.canvas.press("ArrowRight")
        expect(ui.step).to_contain_text("step 1 of")
        # From zero, the first step is α times the mean of xy.
        slope = float(ui.cell(NAME).inner_text())
        assert slope == pytest.approx(float(rates[place]) * 23 / 3, rel=1e-3)


def test_the_picture_is_the_one_that_matplotlib_draws(tmp_path, browser):
    run = gd.descend(houses())
    path = gd.save(tmp_path / "a.html", run, vary=None, size=(1200, 400), frames=60)
    with browser.new_context(viewport={"width": 1200, "height": 768}) as context:
        (page := context.new_page()).goto(path.as_uri())
        ui, scene = Driver(page), Scene(Picture((run,)), (1200, 400), 1, has_titles=False)
        ui.wait_to_show(scene)
        ui.field("Step").fill("2")
        ui.wait_to_show(scene, 2)


def test_it_plays_in_a_sandboxed_frame_from_a_static_server_and_asks_for_nothing(post, page):
    requests, handler = [], partial(SimpleHTTPRequestHandler, directory=post.parent)
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/blog.html")
        server.shutdown()
    frame, last = page.frame_locator("iframe"), gd.descend(awkward(), learning_rate=0.1).iterations
    expect(frame.locator(".gd-step")).to_have_text(f"step {last:,} of {last:,}")
    frame.get_by_role("button", name="Play").click()
    expect(frame.get_by_role("button", name="Pause")).to_be_visible()
    expect(frame.get_by_role("button", name="Play")).to_be_visible()
    frame.get_by_label("Learning rate").press("End")
    expect(frame.locator(".gd-verdict")).to_contain_text("Diverged")
    expect(frame.locator("h1")).to_have_text(NAME)
    expect(frame.locator("#bold")).to_have_count(0)
    assert set(requests) - {"favicon.ico"} == {"blog.html", "post.html"}


@pytest.mark.parametrize("size", [(390, 720), (720, 390)])
def test_on_a_phone_it_is_sharp_and_the_bar_is_in_sight(post, browser, size):
    screen = {
        "viewport": dict(zip(("width", "height"), size, strict=True)),
        "device_scale_factor": 3,
    }
    with browser.new_context(**screen, is_mobile=True, has_touch=True) as context:
        (page := context.new_page()).goto(post.as_uri())
        ui = Driver(page)
        assert ui.canvas.evaluate("canvas => canvas.width") == pytest.approx(3 * size[0], rel=0.08)
        assert page.evaluate("document.documentElement.scrollWidth") == size[0]
        for part in (ui.field("Learning rate"), ui.button("Play")):
            expect(part).to_be_in_viewport(ratio=1)


def test_with_scripts_off_it_shows_a_still_and_the_words(post, browser):
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(post.as_uri())
        assert page.locator("img").bounding_box()["height"] > 300
        words = page.locator("body").inner_text()
    assert "Converged" in words
    assert NAME in words


@pytest.mark.parametrize(
    ("name", "example", "rule"),
    [
        ("degree", "waves", "batch"),
        ("ridge", "houses", "batch"),
        ("lasso", "houses", None),
        ("threshold", "renewals", "batch"),
        ("batch_size", "houses", "minibatch"),
    ],
)
def test_vary_picks_the_control(tmp_path, few_places, name, example, rule):
    model = gd.Logistic if name == "threshold" else gd.Linear
    run = gd.descend(model(gd.load(example)), rule, iterations=30)
    page = contents(gd.save(tmp_path / "a.html", run, vary=name, frames=4))
    tables = {place["table"] for place in page["places"]}
    assert len(page["places"]) == len(page["slider"]["values"]) >= 5
    assert len(tables) >= 4


def test_pinned_runs_stay_as_they_are(tmp_path, few_places):
    runs = [gd.descend(tiny(), learning_rate=rate) for rate in (0.1, 0.2)]
    places = contents(gd.save(tmp_path / "a.html", *runs, frames=4))["places"]
    assert len(places) >= 5
    assert all(runs[1].verdict.headline in place["verdict"] for place in places)


def test_a_race_and_an_own_rule_replay_unless_vary_is_given(tmp_path, few_places):
    def own(problem, theta, learning_rate):
        while True:
            theta = theta - learning_rate * problem.gradient(theta)
            yield theta

    race = [gd.descend(tiny(), rule) for rule in ("batch", "adam")]
    for runs in (race, [gd.descend(tiny(), own, learning_rate=0.1, iterations=20)]):
        assert "slider" not in contents(gd.save(tmp_path / "a.html", *runs, frames=4))
        varied = gd.save(tmp_path / "a.html", *runs, frames=4, vary="learning_rate")
        assert len(contents(varied)["places"]) >= 5


def test_slow_runs_get_fewer_places_and_the_page_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(vary, "PATIENCE", 0)
    page = contents(gd.save(tmp_path / "a.html", gd.descend(tiny(), learning_rate=0.1), frames=4))
    assert len(page["places"]) == vary.FEWEST_PLACES
    assert page["slider"]["value"] == "0.1"
    assert "only 5 places" in page["remark"]
    assert page["remark"] in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "name", "cause"),
    [
        ("a.html", "colour", "must be"),
        ("a.html", "threshold", "doesn't have"),
        ("a.gif", "ridge", "html"),
    ],
)
def test_a_control_that_cannot_vary_is_refused(tmp_path, file, name, cause):
    with pytest.raises(gd.InputError, match=cause):
        gd.save(tmp_path / file, gd.descend(tiny()), vary=name)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def lesson_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vary, "PLACES", 5)
        assert main(["publish", "one-step-by-hand", "-o", str(folder)]) == 0
    return (folder / "one-step-by-hand.html").as_uri()


def test_a_hall_sees_what_to_try(lesson_page, page):
    page.goto(f"{lesson_page}#present")
    ui = Driver(page)
    ui.button("Reveal").click()
    expect(ui.button("Leave")).to_be_visible()
    expect(ui.control("try_this")).to_be_in_viewport(ratio=1)


def test_on_a_phone_asking_again_brings_the_question_into_sight(lesson_page, page):
    page.set_viewport_size({"width": 390, "height": 600})
    page.goto(lesson_page)
    ui = Driver(page)
    ui.button("Reveal").click()
    expect(ui.control("answer")).to_be_visible()
    expect(ui.control("question")).not_to_be_in_viewport()
    ui.button("Ask again").click()
    expect(ui.control("scene")).to_be_in_viewport(ratio=1)


def test_names_that_are_placed_for_a_laptop_stay_apart_on_a_phone():
    run = gd.descend(gd.Linear(gd.load("waves"), degree=12, ridge=0.5), iterations=20)
    picture = Picture((run,), ("penalty", "fit"))
    phone = Scene(picture, stacked_size(*recording.PHONE, 2), 1).placements[0].inner
    axes = Scene(picture, recording.BESIDE_A_LESSON, 1).freeze(20).axes[0]
    heights = [text.get_position()[1] for text in axes.texts if text.get_text().startswith("θ")]
    gaps = np.diff(np.sort(heights)) / np.ptp(axes.get_ylim()) * phone.height
    assert gaps.min() > axes.texts[0].get_fontsize()
