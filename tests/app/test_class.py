"""What a visitor leaves for later, so that a class can share a server. No browser."""

import asyncio
import time
from types import SimpleNamespace

import pytest
from user import User

import visualiser as gd
from visualiser.app.connection import SECONDS_BETWEEN_VIEWS
from visualiser.app.turns import Turns, Urgency
from visualiser.engine import defaults
from visualiser.state.opening import CLASS_FOLDER
from visualiser.views.film import Film
from visualiser.views.strokes import pack


@pytest.fixture
def in_a_class(monkeypatch, tmp_path):
    monkeypatch.setenv(CLASS_FOLDER, str(tmp_path))
    monkeypatch.setattr("os.cpu_count", lambda: 2)


async def test_a_slider_is_answered_while_another_visitor_has_the_turn(in_a_class):
    user = await User.of(draws=True)
    async with Turns().take(Urgency.ON_SCREEN):
        before, user.frame_messages = user.picture["number"], 0
        user.act("learning_rate", "0.02", gesture=1)
        user.send("play", progress=0)
        await asyncio.sleep(1)
        assert (user.run.learning_rate, user.picture["number"]) == (0.02, before + 1)
        assert not user.frame_messages
    await user.wait()
    assert user.picture["description"] and user.frame_messages


async def test_a_turn_is_given_back_after_an_error(in_a_class):
    with pytest.raises(ZeroDivisionError):
        async with (first := Turns()).take(Urgency.SOON):
            raise ZeroDivisionError
    async with asyncio.timeout(10), Turns().take(Urgency.SOON):
        assert first.are_shared


async def test_the_step_is_reported_often_only_while_some_words_follow_it():
    user = await User.of()
    assert user.view["secondsBetweenReports"] > 5
    await user.do(tab="working")
    assert user.view["secondsBetweenReports"] < 0.5
    await user.do(tab="", lesson="the-cliff")
    assert user.view["secondsBetweenReports"] < 0.5


@pytest.mark.parametrize(
    "changes",
    [{"learning_rate": "0.003"}, {"scaling": "none"}, {"degree": "3"}, {"validation": "0.3"}],
)
async def test_the_panels_that_were_not_drawn_again_are_still_right(changes):
    user = await User.of(draws=True)
    await user.do(**changes)
    fresh = Film(user.session.picture, user.scene.size)
    assert pack([user.connection.projector.film.still()]) == pack([fresh.still()])


async def test_during_a_drag_every_move_is_drawn_but_the_words_follow_less_often():
    user = await User.of(draws=True)
    first, user.view_messages, began = user.picture["number"], 0, time.monotonic()
    for move in range(1, 11):
        user.act("learning_rate", str(move / 1000), gesture=1)
        await asyncio.sleep(0.06)
    assert user.picture["number"] >= first + 10
    assert user.view_messages <= 1 + (time.monotonic() - began) / SECONDS_BETWEEN_VIEWS
    await user.wait()
    assert user.value("learning_rate") == "0.01"


@pytest.mark.parametrize(("is_loopback", "mark"), [(True, b"p"), (False, b"z")])
async def test_a_new_picture_is_compressed_only_for_a_network(is_loopback, mark):
    user = await User.of(draws=True)
    user.session.view["is_loopback"] = is_loopback
    await user.do(degree="2")
    assert user.picture["buffers"][0][:1] == mark


async def test_a_visitor_who_waits_long_tries_less_often(in_a_class, monkeypatch):
    pauses, holder = [], Turns().take(Urgency.SOON)

    async def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == 6:
            await holder.__aexit__(None, None, None)

    await holder.__aenter__()
    monkeypatch.setattr("visualiser.app.turns.asyncio", SimpleNamespace(sleep=pause))
    async with Turns().take(Urgency.ON_SCREEN):
        assert pauses == pytest.approx([0.03, 0.06, 0.12, 0.24, 0.33, 0.33])


async def test_moving_the_rate_does_not_work_out_the_sliders_range_again(monkeypatch):
    user = await User.of(gd.Linear(gd.load("houses"), loss="absolute"))
    before, measured = user.controls["learning_rate"]["values"], []
    monkeypatch.setattr(defaults, "_measure_curvature", lambda *given: measured.append(1) or 1.0)
    await user.do(learning_rate=str(before[len(before) // 2]))
    assert user.run.learning_rate == float(before[len(before) // 2])
    assert not measured
