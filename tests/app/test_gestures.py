"""Each gesture, by mouse and by touch, in the real page."""

import json
from urllib.parse import parse_qs

import numpy as np
import pytest
from playwright.sync_api import expect

import visualiser as gd
from browsing import wait_until
from samples import houses

FIT, CONTOUR = 0, 1


class Mouse:
    def __init__(self, page):
        self.mouse = page.mouse

    def down(self, place):
        self.mouse.move(*place)
        self.mouse.down()

    def move(self, place):
        self.mouse.move(*place, steps=4)

    def up(self):
        self.mouse.up()


class Finger:
    def __init__(self, page):
        self.browser = page.context.new_cdp_session(page)

    def _touch(self, kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        self.browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def down(self, place):
        self._touch("touchStart", place)

    def move(self, place):
        self._touch("touchMove", place)

    def up(self):
        self._touch("touchEnd")


def setting(ui, name, fits=lambda value: True):
    """A setting, once the page's address holds a value that fits."""

    def value():
        found = parse_qs(ui.page.evaluate("location.hash.slice(1)")).get(name)
        return found and fits(json.loads(found[0])) and json.loads(found[0])

    return wait_until(value, 30)


def edited(data, rows):
    return gd.edit(data, {row: values or None for row, *values in rows})


def opened(visit, hand, *runs, fragment="", **choices):
    ui = visit(fragment, has_touch=hand is Finger)
    scene = ui.scene_of(*runs, **choices)
    ui.wait_to_show(scene)
    return ui, scene, hand(ui.page)


@pytest.mark.parametrize("hand", [Mouse, Finger])
def test_dragging_the_start(visit, hand):
    ui, scene, pointer = opened(visit, hand, gd.descend(houses()))
    pointer.down(ui.place(scene, CONTOUR, -100, 50))
    assert setting(ui, "start") == pytest.approx([-100, 50], abs=1.5)
    pointer.move(ui.place(scene, CONTOUR, 100, 200))
    start = setting(ui, "start", lambda start: start[0] > 98)
    assert start == pytest.approx([100, 200], abs=1.5)

    run = gd.descend(houses(), start=start)
    scene.show(ui.scene_of(run).picture, reframe=False)
    ui.wait_to_show(scene)  # every panel has followed, on the same axes, before the release
    pointer.up()
    ui.wait_to_show(ui.scene_of(run))


def test_hovering_shows_that_points_line(visit):
    ui, scene, _ = opened(visit, Mouse, gd.descend(houses()))
    ui.page.mouse.move(*ui.place(scene, CONTOUR, 100, 20))
    expect(ui.app.locator(".gd-caption")).to_contain_text("costs")
    across, up = scene.panels[FIT].axes.transData.transform([2.7, 100 + 20 * 2.7]).astype(int)
    assert ui.pixels()[-up - 3 : -up + 3, across].sum(axis=1).min() < 250
    ui.page.mouse.move(5, 5)
    ui.wait_to_show(scene)


@pytest.mark.parametrize("hand", [Mouse, Finger])
def test_dragging_adding_and_removing_points_with_undo(visit, hand):
    data = gd.load("houses")
    ui, scene, pointer = opened(visit, hand, gd.descend(houses()))
    row = int(data.y.argmax())
    pointer.down(ui.place(scene, FIT, data.x[row, 0], data.y[row]))
    pointer.move(ui.place(scene, FIT, 0.8, 450))
    moved = setting(ui, "edits", lambda edits: edits[0][1] < 0.83)
    assert moved[0] == pytest.approx([row, 0.8, 450], rel=0.02)
    slope = gd.Linear(edited(data, moved)).exact.coefficients[1]
    expect(ui.cell("area", 2)).to_have_text(f"{slope:.5g}")  # before the release
    pointer.up()

    def current(edits):
        run = gd.descend(gd.Linear(edited(data, edits), "none"))
        left_out = tuple((*data.x[row], data.y[row]) for row, *values in edits if not values)
        scene = ui.scene_of(run, earlier=houses().exact, left_out=left_out)
        ui.wait_to_show(scene)
        return scene

    scene = current(moved)
    pointer.down(ui.place(scene, FIT, 2.7, 40))
    pointer.up()
    added = setting(ui, "edits", lambda edits: len(edits) == 2)
    assert added[1] == pytest.approx([150, 2.7, 40], rel=0.06)

    scene = current(added)
    for _ in range(2):
        pointer.down(ui.place(scene, FIT, *moved[0][1:]))
        pointer.up()
    current(setting(ui, "edits", lambda edits: edits[0] == [row]))

    for earlier in (added, moved):
        ui.button("Undo").click()
        current(earlier)
    ui.button("Undo").click()
    ui.wait_to_show(ui.scene_of(gd.descend(houses())))
    expect(ui.button("Undo")).to_be_hidden()


def test_a_point_dragged_across_the_threshold_changes_its_label(visit):
    data = gd.load("challenger")
    run = gd.descend(gd.Logistic(data))
    ui, scene, pointer = opened(visit, Mouse, run, fragment="data=challenger")
    row = int(data.x.argmax())
    pointer.down(ui.place(scene, FIT, data.x[row, 0], 0))
    pointer.move(ui.place(scene, FIT, data.x[row, 0], 0.8))
    pointer.up()
    assert setting(ui, "edits", lambda edits: edits[0][2] == 1)[0][0] == row
    expect(ui.table).to_contain_text("Newton's method")


def test_a_swipe_between_the_points_scrolls_and_edits_nothing(visit):
    ui = visit(size=(420, 700), has_touch=True)
    scene = ui.scene_of(gd.descend(houses()))
    ui.wait_to_show(scene)
    x, y = ui.place(scene, FIT, 2.6, 20)
    finger = Finger(ui.page)
    finger.down((x, y))
    for rise in range(20, 200, 20):
        finger.move((x, y - rise))
    finger.up()
    wait_until(lambda: ui.canvas.bounding_box()["y"] < 0, 30)
    ui.wait_to_show(scene)


def test_influential_points_are_left_out_in_one_click(visit):
    ui = visit('data=anscombe&x=["x3"]&y=y3')
    ui.unfold("Points")
    ui.field("Mark influential points").check()
    ui.button("Leave them out").click()
    assert setting(ui, "edits") == [[2]]
    expect(ui.verdict).to_contain_text("x3 from 0.4997 to 0.3454")


def test_pins_side_by_side_the_surface_and_hiding(visit):
    ui, first = visit(), gd.descend(houses())
    ui.button("Pin this run to compare").click()
    ui.type("α =", "0.5")
    second = gd.descend(houses(), learning_rate=0.5)
    ui.wait_to_show(ui.scene_of(second, first))

    ui.unfold("View")
    ui.button("Scaled beside unscaled").click()
    ui.field("3D cost surface").check()
    ui.field("Hide the exact answer").check()
    runs = (second, first, gd.descend(houses("standard")))
    scene = ui.scene_of(*runs, panels=("fit", "surface", "convergence"), show_exact=False)
    assert len(scene.panels) == 4
    ui.wait_to_show(scene, 0)
    assert not (ui.pixels() == np.array([0x00, 0x72, 0xB2])).all(axis=-1).any()
    expect(ui.cell("area", 2)).to_have_text("?")

    for rate in "123":
        ui.type("α =", rate)
        ui.button("Pin this run to compare").click()
    expect(ui.message).to_contain_text("Up to 4")


def test_a_race_of_the_rules(visit):
    ui = visit()
    ui.unfold("Rule and start")
    ui.choose("Rule", "Adam")
    ui.button("Race the other rules").click()
    ui.choose("Race by", "Passes over the data")
    names = ["adam", "batch", "minibatch", "momentum", "newton"]
    runs = [
        gd.descend(houses(), name, **({"batch_size": 8} if name == "minibatch" else {}))
        for name in names
    ]
    ui.wait_to_show(ui.scene_of(*runs, by="passes"))
    expect(ui.app.locator(".gd-forecast")).to_have_count(0)
