"""The page on a laptop and in a hall, in a real browser."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from user import FLATS, LESSON

import visualiser as gd
from browsing import PATIENCE, serving, wait_until
from driving import MOST_DIFFERENCE, difference
from samples import houses, large_csv
from visualiser.app.sharing.link import fragment_for
from visualiser.state.computation import Computation
from visualiser.state.settings import Settings
from visualiser.state.source import Source
from visualiser.text import number
from visualiser.views.picture import Picture

FIT, CONTOUR = 0, 1


def opening_scene(ui):
    return ui.wait_to_show_runs(gd.descend(houses()))


def test_it_opens_on_a_finished_run_with_few_controls_and_a_large_picture(ui):
    scene, run = opening_scene(ui), gd.descend(houses())
    expect(ui.verdict).to_contain_text(f"Converged in {run.iterations:,} steps")
    expect(ui.canvas).to_have_attribute("aria-label", scene.picture.description)
    for part in (ui.canvas, ui.button("Play"), ui.field("Learning rate"), ui.button("Share")):
        expect(part).to_be_in_viewport(ratio=0.99)
    box = ui.canvas.bounding_box()
    assert box["width"] * box["height"] >= 0.55 * 1366 * 768
    # A group of ticks, or of tabs, is one choice.
    controls = "button:not([role=tab]), select, input:not(fieldset *), summary, fieldset, .gd-tabs"
    assert 10 < ui.app.locator(controls).locator("visible=true").count() < 24
    expect(ui.cell("area", 2)).to_have_text(f"{run.coefficients[1]:.2f}")


def test_the_canvas_is_like_its_own_step_and_run_and_no_other(ui):
    scene = opening_scene(ui)
    ui.canvas.press("Home")
    for _ in range(3):
        ui.canvas.press("ArrowRight")
    ui.wait_to_show(scene, 3)
    other = ui.scene_for(Picture((gd.descend(houses(), learning_rate=0.14),), live=True))
    for wrong in ((scene, 2), (scene, 4), (other, 3)):
        assert difference(ui.pixels(), *wrong) > MOST_DIFFERENCE


@pytest.mark.parametrize(
    "chosen",
    [
        {"race": True, "by": "passes", "side_by_side": True, "iterations": 60},
        {"race": True, "panels": ("surface", "parameters", "residuals"), "iterations": 60},
        {"data": "penguins", "panels": ("fit", "confusion", "roc", "loss"), "iterations": 60},
        {"scaling": "none", "learning_rate": 0.65, "show_exact": False, "step": 4},
    ],
    ids=["race", "surface", "classifier", "hidden"],
)
def test_other_scenes_look_as_matplotlib_draws_them(ui, chosen):
    settings = Settings(**chosen)
    ui.follow(fragment_for(settings))
    computation = Computation(Source.read(settings.data), settings)
    computation.advance()
    ui.wait_to_show_picture(computation.picture(live=True), settings.step)


def test_dragging_the_rate_over_the_limit_and_back(ui):
    before = ui.paints
    ui.slide("Learning rate", 0.3, 0.6, 0.9)
    expect(ui.verdict).to_contain_text("Diverged")
    assert ui.paints > before + 1
    ui.slide("Learning rate", 0.7)
    expect(ui.verdict).to_contain_text("Converged")
    ui.wait_to_show_runs(gd.descend(houses(), learning_rate=float(ui.field("α").input_value())))


def test_a_typed_rate_is_used_exactly_even_off_the_slider(ui):
    for rate in ("0.12345", "1e-9", "5000"):
        ui.type("α", rate)
        ui.settings(lambda settings, rate=rate: settings.learning_rate == float(rate))
        assert float(ui.field("α").input_value()) == float(rate)


def test_the_handle_follows_the_rate_to_another_range_and_speaks_its_value(ui):
    ui.choose("Example", "Palmer penguins")
    ui.choose("Scaling", "None")
    usual = gd.descend(gd.Logistic(gd.load("penguins"), "none"), iterations=0).learning_rate
    expect(ui.field("α")).to_have_value(number(usual).replace("−", "-"))
    ui.settle()
    slider = ui.app.get_by_role("slider", name="Learning rate")
    slider.press("ArrowRight")
    spoken = float(slider.get_attribute("aria-valuetext"))
    assert usual < spoken < 1.15 * usual
    ui.settings(lambda settings: settings.learning_rate == spoken)


def test_the_tab_key_passes_through_menus_and_text_boxes(ui):
    ui.field("Example").press("Tab")
    expect(ui.button("Your own file…")).to_be_focused()
    ui.field("α").press("Tab")
    expect(ui.button("Play")).to_be_focused()


def test_the_focus_stays_near_a_button_that_goes(ui):
    ui.follow("v=2&edits=[[3]]")
    ui.button("Restore the data").press("Enter")
    expect(ui.button("Restore the data")).to_have_count(0)
    expect(ui.app.locator(".gd-side :focus")).to_have_count(1)


def test_play_pause_and_step(ui):
    scene = opening_scene(ui)
    last = scene.picture.last
    ui.button("Play").click()
    ui.button("Pause").click()
    ui.settle()
    paused = ui.shown_step
    assert paused < last
    ui.wait_to_show(scene, paused)
    ui.button("Next").click()
    expect(ui.cell("steps")).to_have_text(f"{paused + 1:,}")
    ui.unfold("Show")
    ui.choose("Speed", "4×")
    ui.canvas.press(" ")
    expect(ui.cell("steps")).to_have_text(f"{last:,}")
    expect(ui.button("Play")).to_be_visible()
    ui.choose("Speed", "1×")


def test_another_notation_leaves_it_playing_and_another_rate_shows_the_end(ui):
    ui.unfold("Show")
    ui.choose("Speed", "¼×")
    ui.button("Play").click()
    ui.field("Notation").select_option("beta")
    ui.settings(lambda settings: settings.notation == "beta")
    expect(ui.button("Pause")).to_be_visible()
    assert ui.shown_step < int(ui.field("Step").get_attribute("max"))
    ui.type("α", "0.05")
    expect(ui.button("Play")).to_be_visible()
    assert ui.shown_step == int(ui.field("Step").get_attribute("max"))
    ui.choose("Speed", "1×")
    ui.field("Notation").select_option("theta")


def test_examples_columns_and_options(ui):
    ui.choose("Example", "Palmer penguins")
    ui.choose("Predict", "flipper_length")
    ui.choose("Scaling", "Min–max")
    ui.unfold("Optimiser")
    ui.type("Iterations", "40")
    ui.type("Tolerance", "0")
    ui.settle()
    data = gd.load("penguins", x=ui.settings(lambda now: not now.tolerance).x, y="flipper_length")
    run = gd.descend(gd.Linear(data, "minmax"), iterations=40, tolerance=0)
    ui.wait_to_show_runs(run)


def test_a_refusal_is_beside_its_control_and_moves_nothing(ui):
    scene, box = opening_scene(ui), ui.canvas.bounding_box()
    ui.unfold("Optimiser")
    ui.type("Tolerance", "lots")
    expect(ui.control("tolerance").get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    ui.type("α", "abc")
    expect(ui.control("learning_rate").get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert ui.canvas.bounding_box() == box
    ui.page.mouse.click(*ui.place(scene, CONTOUR, -30, 200))
    assert ui.settings(lambda now: now.start).start == pytest.approx([-30, 200], abs=1.5)
    expect(ui.error).to_have_count(0)
    expect(ui.field("α")).to_have_value("0.13")
    assert ui.canvas.bounding_box() == box


def test_a_heading_is_a_menu_of_the_panels_that_suit(ui):
    menu, titles = ui.field("Panel: Cost by step"), ui.app.locator(".gd-headings h2")
    expect(menu).not_to_contain_text("ROC")
    menu.select_option(label="Residuals")
    expect(titles).to_have_text(["Fit", "Cost contour", "Residuals"])
    ui.field("Panel: Fit").select_option(label="Enlarge")
    expect(titles).to_have_text(["Fit"])
    ui.button("Show all panels").click()
    ui.field("Panel: Cost contour").select_option(label="Remove")
    ui.wait_to_show_runs(gd.descend(houses()), panels=("fit", "residuals"))


def test_dragging_the_start_keeps_the_axes_until_the_release(ui):
    scene, mouse = opening_scene(ui), ui.page.mouse
    mouse.move(*ui.place(scene, CONTOUR, -50, 50))
    mouse.down()
    mouse.move(*ui.place(scene, CONTOUR, 60, 200), steps=4)
    start = ui.settings(lambda now: now.start and now.start[0] > 58).start
    assert start == pytest.approx([60, 200], abs=1.5)
    run = gd.descend(houses(), start=start)
    scene.show(Picture((run,), live=True), reframe=False)
    ui.wait_to_show(scene)
    mouse.up()
    mouse.move(0, 0)
    ui.wait_to_show_runs(run)


def test_hovering_shows_that_points_line(ui):
    scene = opening_scene(ui)
    ui.page.mouse.move(*ui.place(scene, CONTOUR, 60, 20))
    expect(ui.app.locator(".gd-caption")).to_contain_text("the cost is")
    across, up = scene.panels[FIT].axes.transData.transform([2.7, 60 + 20 * 2.7]).astype(int)
    assert ui.pixels()[-up - 4 : -up + 4, across].sum(axis=1).min() < 400
    ui.page.mouse.move(0, 0)
    ui.wait_to_show(scene)


def test_dragging_adding_and_removing_points_with_undo(ui):
    scene, mouse, data = opening_scene(ui), ui.page.mouse, gd.load("houses")
    row = int(data.y.argmax())

    def shown(edits):
        run = gd.descend(gd.Linear(gd.edit(data, edits), "none"))
        left_out = tuple((*data.x[row], data.y[row]) for row in edits if not edits[row])
        mouse.move(0, 0)
        return ui.wait_to_show_runs(run, earlier=houses().exact, left_out=left_out)

    mouse.move(*ui.place(scene, FIT, data.x[row, 0], data.y[row]))
    mouse.down()
    mouse.move(*ui.place(scene, FIT, 0.8, 450), steps=4)
    moved = ui.settings(lambda now: now.edits and now.edits[row][0] < 0.83).edits
    assert moved[row] == pytest.approx((0.8, 450), rel=0.02)
    mouse.up()
    mouse.click(*ui.place(shown(moved), FIT, 2.7, 40))
    added = ui.settings(lambda now: len(now.edits) == 2).edits
    assert added[150] == pytest.approx((2.7, 40), rel=0.06)
    mouse.dblclick(*ui.place(shown(added), FIT, *moved[row]))
    shown(added | {row: None})
    ui.button("Undo").click()
    ui.page.keyboard.press("Control+z")
    shown(moved)


def test_a_clicker_goes_through_a_lesson_in_a_hall(ui):
    ui.upload("mine.toml", LESSON)
    question, answer = ui.control("question"), ui.control("answer")
    expect(question).to_have_text("Where does it stop?")
    ui.button("Present").click()
    assert question.evaluate("box => parseFloat(getComputedStyle(box).fontSize)") >= 28
    wait_until(lambda: ui.canvas.bounding_box()["width"] > 1300)
    expect(ui.button("Share")).to_be_hidden()
    ui.page.keyboard.press("PageDown")
    expect(ui.button("Pause")).to_be_in_viewport(ratio=1)
    expect(answer).to_be_in_viewport(ratio=1)  # when the animation ends
    expect(ui.step).to_have_text("step 30 of 30")
    ui.page.keyboard.press("PageUp")
    expect(ui.step).to_have_text("step 0")
    expect(answer).to_have_count(0)
    ui.page.keyboard.press("Escape")

    ui.field("Lesson").select_option("the-cliff")
    ui.button("Present").click()
    for stage in ("asking", "playing", "answered"):
        ui.settle()
        expect(ui.app).to_have_attribute("data-stage", stage)
        ui.page.keyboard.press("PageDown")
    expect(ui.app).to_have_attribute("data-stage", "asking")
    expect(ui.app.locator(".gd-for-lesson select")).not_to_have_value("the-cliff")


def test_drop_and_paste_and_names_stay_text(ui):
    send = """([kind, text]) => {
        const transfer = new DataTransfer(), options = { bubbles: true, cancelable: true };
        if (kind === "drop") transfer.items.add(new File([text], "<i id=slant>.csv"));
        else transfer.setData("text/plain", text);
        document.body.dispatchEvent(kind === "drop"
            ? new DragEvent(kind, { dataTransfer: transfer, ...options })
            : new ClipboardEvent(kind, { clipboardData: transfer, ...options }));
    }"""
    ui.page.evaluate(send, ["paste", "dose\teffect\r\n1\t3\r\n2\t6\r\n4\t12\r\n"])
    expect(ui.control("preview")).to_contain_text("pasted cells")
    expect(ui.cell("dose", 2)).to_have_text("3")
    name = "<b id=bold>$a$ \"q\" 'r'</b>"
    ui.page.evaluate(send, ["drop", f"{name}\t$y$ <u id=line>\n1\t3\n2\t6\n4\t13\n"])
    expect(ui.control("preview")).to_contain_text(name)
    ui.unfold("Model")
    ui.type("Predict for", "1; 2")
    expect(ui.error).to_contain_text(name)
    expect(ui.page.locator("#bold, #slant, #line, mjx-container")).to_have_count(0)


@pytest.fixture(scope="module")
def large_file(tmp_path_factory):
    return large_csv(tmp_path_factory.mktemp("large"))


def test_a_50_mb_upload(ui, large_file):
    ui.app.locator("input[type=file]").set_input_files(large_file)
    expect(ui.field("Upload")).to_be_visible()
    expect(ui.control("preview")).to_contain_text("large.csv", timeout=PATIENCE * 1000)
    expect(ui.cell("size", 2)).to_have_text("3")


@pytest.mark.parametrize("other", ["anscombe", "flats.csv"])
def test_an_upload_gives_way_to_other_data(ui, large_file, other):
    ui.page.evaluate("""() => {
        const gate = new Promise((resolve) => (window.carryOn = resolve));
        File.prototype.slice = function (from, to) {
            const piece = Blob.prototype.slice.call(this, from, to);
            return from ? { arrayBuffer: () => gate.then(() => piece.arrayBuffer()) } : piece;
        };
    }""")
    ui.app.locator("input[type=file]").set_input_files(large_file)
    bar = ui.field("Upload")
    wait_until(lambda: bar.evaluate("bar => bar.value"))
    if other == "anscombe":
        ui.field("Example").select_option(other)
    else:
        ui.upload(other, FLATS)
    ui.page.evaluate("carryOn()")
    expect(bar).to_be_hidden()
    if other == "anscombe":  # an upload opens this tab itself, and a click would then close it
        ui.open_tab("Data")
    expect(ui.control("preview")).to_contain_text(other)


def test_a_link_and_a_reload_restore_the_scene(ui, visit):
    ui.choose("Example", "Anscombe's quartet")
    ui.unfold("Compare")
    ui.button("Pin this run").click()
    ui.type("α", "1.5")
    ui.settle()
    ui.canvas.press("Home")
    ui.button("Next").click()
    ui.share()
    ui.button("Copy link").click()
    expect(ui.control("link")).to_contain_text("Copied.")
    link = ui.page.evaluate("navigator.clipboard.readText()")
    assert "token" not in link

    problem = gd.Linear(gd.load("anscombe"))
    runs = [gd.descend(problem, learning_rate=rate) for rate in (1.5, 0.25)]
    other = visit(link.partition("#")[2], device_scale_factor=2)
    other.wait_to_show_runs(*runs, position=1)
    assert other.pixels().shape[1] == 2 * other.canvas.bounding_box()["width"]
    other.button("Next").click()
    other.settings(lambda settings: settings.step == 2)
    other.page.reload()
    expect(other.step).to_contain_text("step 2 of", timeout=PATIENCE * 1000)
    other.wait_to_show_runs(*runs, position=2)


def test_where_copying_is_refused_the_text_is_selected(ui):
    ui.page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    script = ui.copied("script")
    ui.button("Copy as Python").click()
    expect(ui.control("script")).to_contain_text("The text is selected")
    assert "gd.descend" in script
    assert ui.page.evaluate("getSelection().toString()").strip() == script.strip()
    ui.page.evaluate("delete navigator.clipboard.writeText")


def test_a_download_is_a_click_that_the_document_hears_as_vs_code_needs(ui):
    ui.follow("v=2&iterations=3")
    ui.page.evaluate(
        "document.body.addEventListener('click', (e) => window.got = e.target.download)"
    )
    gif = Image.open(io.BytesIO(ui.download()))
    assert (gif.size, gif.is_animated) == ((1200, 400), True)
    assert ui.page.evaluate("window.got") == "descent.gif"


def test_a_narrow_window_reflows(ui):
    ui.page.set_viewport_size({"width": 420, "height": 800})
    wait_until(lambda: np.divide(*ui.pixels().shape[:2]) > 1.5)
    opening_scene(ui)
    assert ui.app.evaluate("app => app.scrollWidth") <= 420


def test_a_class_server_opens_on_its_file_and_its_links_work_in_another_browser(visit, tmp_path):
    (tmp_path / "flats.csv").write_text("rent,area\n500,30\n720,50\n910,65\n1300,100\n")
    flags = ("-y", "rent", "--iterations", "7", "--host", "0.0.0.0", "--visitors", 2)
    with serving("flats.csv", *flags, cwd=tmp_path) as server:
        ui = visit(url=server.url)
        problem = gd.Linear(gd.load(tmp_path / "flats.csv", y="rent"))
        ui.wait_to_show_runs(gd.descend(problem, iterations=7))
        ui.type("α", "0.5")
        other = visit(url=ui.copied("link"))
        other.wait_to_show_runs(gd.descend(problem, iterations=7, learning_rate=0.5))
        for each in (ui, other):
            each.page.goto("about:blank")


def test_a_served_lesson_opens_on_its_question_and_a_reload_warns_of_an_upload(visit, tmp_path):
    (tmp_path / "mine.toml").write_bytes(LESSON)
    with serving("mine.toml", cwd=tmp_path) as server:
        ui = visit(url=server.url)
        expect(ui.control("question")).to_have_text("Where does it stop?")
        ui.upload("flats.csv", FLATS)
        expect(ui.control("preview")).to_contain_text("flats.csv")
        ui.button("Back").click()  # a browser warns only a user who has touched the page
        warnings = []
        ui.page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
        ui.page.goto("about:blank")
        assert warnings == ["beforeunload"]
