"""What the pointer does to the picture. test_page.py and test_phone.py use a real pointer."""

import numpy as np
import pytest
from user import User

import visualiser as gd
from samples import houses

FIT, CONTOUR = 0, 1


async def test_a_click_starts_where_the_hover_said():
    user = await User.of(gd.Linear(gd.load("houses"), degree=2), draws=True, panels="fit,contour")
    pixel = user.scene.panels[CONTOUR].axes.transAxes.transform([0.55, 0.52])
    user.point("hover", pixel)
    user.drag(pixel)
    await user.wait()
    promised = user.preview["caption"].split("the cost is ")[1].split(". ")[0]
    assert user.run[0].cost == pytest.approx(float(promised.replace(",", "")), rel=1e-3)


@pytest.mark.parametrize("place", [(0.8, 0.15), (0.995, 0.995)])
async def test_a_double_click_beside_a_point_leaves_nothing_to_undo(place):
    user = await User.of(draws=True)
    pixel = user.scene.panels[FIT].axes.transAxes.transform(place)  # a point in a corner reframes
    user.drag(pixel, gesture=1)
    await user.wait()
    assert user.settings.edits
    user.drag(pixel, gesture=1, twice=True)
    await user.wait()
    assert (user.settings.edits, user.session.history.past) == ({}, [])


async def test_a_click_on_a_point_does_not_move_it():
    user, data = await User.of(draws=True), gd.load("houses")
    pixel = user.pixel(FIT, data.x[data.y.argmax(), 0], data.y.max())
    user.drag(pixel + 3, pixel + 4)
    await user.wait()
    assert user.settings.edits == {}


async def test_a_point_dragged_across_the_middle_changes_its_label():
    user, data = await User.of("challenger", draws=True), gd.load("challenger")
    row = int(data.x.argmax())
    user.drag(*(user.pixel(FIT, data.x[row, 0], height) for height in (0, 0.8)))
    await user.wait()
    assert user.settings.edits == {row: pytest.approx((data.x[row, 0], 1), abs=0.1)}


async def test_the_line_turns_about_its_far_end_and_becomes_the_start():
    user, exact = await User.of(draws=True), houses().exact
    left = user.scene.panels[FIT].framing.x.limits[0]
    user.drag(user.pixel(FIT, 2.62, exact.predict(2.62)[0]), user.pixel(FIT, 2.62, 100))
    await user.wait()
    assert (user.session.position, user.settings.edits) == (0, {})
    assert user.run[0].predict([left, 2.62]) == pytest.approx([exact.predict(left)[0], 100], abs=1)


async def test_the_threshold_is_dragged():
    user = await User.of("challenger", draws=True)
    user.drag(user.pixel(FIT, 77, 0.5), user.pixel(FIT, 77, 0.3))
    await user.wait()
    assert (user.settings.threshold, user.settings.edits) == (pytest.approx(0.3, abs=0.02), {})


async def test_the_surface_turns_and_nothing_else_changes():
    user = await User.of(draws=True, panels="fit,surface")
    run, before = user.run, user.scene.draw(0).copy()
    middle = user.scene.panels[1].axes.transAxes.transform([0.5, 0.5])
    user.drag(middle, middle + np.array([100, -25]))
    await user.wait()
    assert (user.settings.viewpoint, user.run) == ((40, 10), run)
    assert (user.scene.draw(0) != before).mean() > 0.05
    await user.do("undo")
    assert user.settings.viewpoint == (0, 0)


async def test_a_softmax_point_is_dragged_and_keeps_its_label():
    data = gd.load("penguins", y="species", x=["bill_depth", "body_mass"])
    user, row = await User.of(data, draws=True), int(data.x[:, 1].argmax())
    user.drag(user.scene.panels[FIT].axes.transAxes.transform([0.99, 0.99]))
    await user.wait()
    assert user.settings.edits == {}
    user.drag(user.pixel(FIT, *data.x[row]), user.pixel(FIT, 17, 5_000))
    await user.wait()
    assert user.settings.edits == {row: pytest.approx((17, 5_000, data.y[row]), rel=0.01)}


async def test_only_the_numbers_that_an_edit_changed_are_listed():
    user = await User.of(gd.load(x=[1, 2, 3], y=[3, 5, 7]))
    await user.session.change(edits={3: (4.0, 9.0)})
    await user.do(tab="results")
    said = " ".join(str(control.get("value")) for control in user.controls.values())
    assert "edited 1 point" in said
    assert "hardly changed" in said
    assert "from 2 to 2" not in said
