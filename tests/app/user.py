"""A user with no browser. It sends the messages that live.js sends, and reads the answers."""

import asyncio
import html
import itertools
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import visualiser as gd
from browsing import PATIENCE
from visualiser.app.connection import Connection
from visualiser.app.projector import USUAL_ROOM

LESSON = b"""version = 2
title = "Two rates"
scene = "A line through three points."
question = "Where does it stop?"
answer = "It stops after {steps} steps."
show = ["learning_rate", "iterations", "points"]
[settings]
scaling = "none"
learning_rate = 0.05
iterations = 30
[table]
x = [1, 2, 3]
y = [2, 3, 5]
"""
FLATS = b"id;area;rent\n1;30,5;500\n2;50;720\n3;?;800\n4;65;910\n5;100;1300\n"


def run_alone(coroutine):
    """On a thread of its own, because Playwright may have a loop running in this one."""
    with ThreadPoolExecutor() as thread:
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, PATIENCE)).result()


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


class User:
    """Only the methods that are awaited let Python answer. The others come with no pause."""

    def __init__(self, session, is_page=True):
        self.session, self.connection = session, Connection(session, self._hear)
        session.view["is_page"] = is_page
        self.controls, self.view, self.downloads, self.picture = {}, {}, [], {}
        self.frame_messages = self.view_messages = 0
        self._numbers = itertools.count(1)

    @classmethod
    async def of(cls, *subjects, fragment="", draws=False, **choices):
        return await cls(gd.explore(*subjects, **choices).session).arrive(fragment, draws)

    async def arrive(self, fragment="", draws=False):
        room = USUAL_ROOM if draws else None  # with no room, nothing is drawn
        self.send("hello", room=room, fragment=fragment, page="http://here/", isLoopback=True)
        return await self.wait()

    def _hear(self, message, buffers):
        if message["type"] == "view":
            self.view_messages += 1
            specs = (self.controls[s] if isinstance(s, str) else s for s in message["controls"])
            self.view, self.controls = message, {spec["name"]: spec for spec in specs}
        elif message["type"] == "download":
            self.downloads.append((message["name"], buffers[0]))
        elif message["type"] == "frames":
            self.frame_messages += 1
        elif message["type"] in ("picture", "preview", "piece"):
            setattr(self, message["type"], message | {"buffers": buffers})

    def send(self, kind, *buffers, **facts):
        self.connection.receive({"type": kind, "number": next(self._numbers), **facts}, buffers)

    def act(self, name, value=None, gesture=None):
        self.send("act", name=name, value=value, gesture=gesture)

    def go_to(self, position, **facts):
        usual = {"isPlaying": False, "isHeld": True, "isAtEnd": False}
        self.send("at", position=position, **usual | facts)

    def upload(self, name, content):
        self.send("piece", content, id=object(), name=name, size=len(content), offset=0)

    async def wait(self):
        await self.session.actions.finished()
        assert "fault of ours" not in self.error
        return self

    async def do(self, *names, **values):
        """Press these buttons, then set these controls, and then wait for the answers."""
        for name, value in (dict.fromkeys(names) | values).items():
            self.act(name, value)
        await self.wait()

    async def open(self, name, content):
        self.upload(name, content)
        await self.wait()

    @property
    def scene(self):
        return self.connection.projector.film.scene

    def pixel(self, panel, x, y):
        return self.scene.panels[panel].axes.transData.transform([x, y])

    def point(self, phase, pixel, gesture=None, twice=False):
        x, y = np.divide(pixel, self.scene.size)
        self.send("pointer", phase=phase, x=x, y=y, gesture=gesture, twice=twice, touch=False)

    def drag(self, *pixels, gesture=None, twice=False):
        """With one pixel, this is a click."""
        gesture = gesture or object()
        self.point("down", pixels[0], gesture, twice)
        for pixel in pixels[1:]:
            self.point("drag", pixel, gesture)
        self.point("up", pixels[-1], gesture)

    @property
    def settings(self):
        return self.session.settings

    @property
    def runs(self):
        return self.session.picture.runs

    @property
    def run(self):
        return self.runs[0]

    @property
    def error(self):
        return self.view["error"][1] if self.view.get("error") else ""

    def value(self, name):
        return self.controls[name]["value"]

    def words(self, name):
        return plain(self.value(name))

    def choices(self, name):
        return [value for value, *_ in self.controls[name]["choices"]]


def are_same(runs, others):
    pairs = zip(runs, others, strict=True)
    return all(np.array_equal(one.thetas, other.thetas, equal_nan=True) for one, other in pairs)
