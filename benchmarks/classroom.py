"""Thirty visitors on one server, beside one alone: `python benchmarks/classroom.py`.

Thirty browsers on the server's machine would measure the browsers. So these visitors are threads
that make the requests a browser makes (every script, with an empty cache) and send the messages
that canvas.js sends, but paint nothing. One real Chromium tab is timed too: alone, and in the rush.
The visitors share the server's cores, which counts against the server.
"""

import argparse
import os
import random
import select
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

TESTS = Path(__file__).parents[1] / "tests"
sys.path += [str(TESTS), str(TESTS / "server")]

import browsing  # noqa: E402
from visiting import Visitor  # noqa: E402

ARRIVAL_SECONDS = 10
PAUSE_SECONDS = (2, 4)  # between moves
LONE_VISITS = 3
SCREEN = {"width": 1366, "height": 768}
FRAME, BATCH, IN_FLIGHT = 1 / 60, 6, 2  # as in canvas.js


class Playback:
    """The pacing of canvas.js: ask ahead of the clock, and for fewer frames if they come slowly."""

    def __init__(self, message):
        self.id, self.seconds = message["id"], message["seconds"]
        self.start = self.asked = self.shown = message["from"]
        self.began = None  # when the first frames arrive
        self.requests, self.waiting = [], []
        self.spacing, self.last_answer = FRAME, 0

    def progress(self, now):
        return min(self.start + (now - (self.began or now)) / self.seconds, 1)

    def next_request(self, now):
        stride, present = self.spacing / self.seconds, self.progress(now)
        well_ahead = self.asked > present + 2 * BATCH * stride
        if len(self.requests) >= IN_FLIGHT or self.asked >= 1 or well_ahead:
            return None
        if self.asked < present:
            self.asked = min(present + BATCH * stride, 1 - stride / 2)
        progress = []
        while len(progress) < BATCH and self.asked < 1:
            self.asked = min(self.asked + stride, 1)
            progress.append(self.asked)
        self.requests.append(now)
        return {"type": "more", "id": self.id, "progress": progress, "shown": self.shown}

    def answered(self, progress, now):
        each = (now - max(self.requests.pop(0), self.last_answer)) / len(progress)
        self.spacing = max(FRAME, (self.spacing + min(1.2 * each, 0.3)) / 2)
        self.last_answer, self.began = now, self.began or now
        self.waiting += progress

    def show_due(self, now):
        """Returns whether the picture changed."""
        before = self.shown
        while self.waiting and self.waiting[0] <= self.progress(now + FRAME / 2):
            self.shown = self.waiting.pop(0)
        return self.shown != before


class Student(Visitor):
    """Moves the learning rate every few seconds. One who `plays` presses Play after each move."""

    def __init__(self, link, seed, plays):
        super().__init__(link)
        self.random, self.plays = random.Random(seed), plays
        self.playback = None
        self.delays, self.lags = [], []
        self.seconds_playing = self.bytes_playing = self.frames_played = 0

    def arrive(self, scripts, width):
        began = time.perf_counter()
        self.open_page()
        for path in scripts:
            assert self.request(path, **{"Accept-Encoding": "gzip"})[0] == 200
        self.check_connection()
        widgets = self.connect().widgets()

        def find(key, value):
            return next(each for each, state in widgets.items() if value in state.get(key, ""))

        self.canvas, self.play_button = find("_esm", "gd-canvas"), find("description", "Play")
        self.slider = find("description", "Learning rate")
        self.opening_rate = widgets[self.slider]["value"]
        self.exponent = 0
        self.say({"type": "arrive", "page": self.link.netloc, "fragment": ""})
        size = {"type": "size", "width": width, "height": SCREEN["height"], "density": 1}
        self.wait_for_picture(self.say(size))
        self.first_picture = time.perf_counter() - began

    def stay(self, seconds):
        began, bytes_before = time.perf_counter(), self.bytes_received
        while time.perf_counter() < began + seconds:
            next_move = time.perf_counter() + self.random.uniform(*PAUSE_SECONDS)
            while self.plays and time.perf_counter() < next_move:
                self.play(until=next_move)
            while time.perf_counter() < next_move:
                self.listen(next_move - time.perf_counter())
            self.check_connection()
            self.move()
        self.bytes_a_second = (self.bytes_received - bytes_before) / (time.perf_counter() - began)

    def move(self):
        # Always by several notches, or the page would rightly do nothing.
        self.exponent = self.random.choice(
            [n / 10 for n in range(-8, 2) if n / 10 != self.exponent]
        )
        state = {"value": self.opening_rate * 10**self.exponent}
        began = time.perf_counter()
        picture = self.wait_for_picture(self.tell(self.slider, method="update", state=state))
        self.delays.append(time.perf_counter() - began)
        while "zones" not in picture:  # They come when the slider has rested and the axes reframe.
            picture = self.wait_for_picture()

    def play(self, until):
        self.tell(self.play_button, method="custom", content={"event": "click"})
        while not self.playback:
            self.handle(self.receive())
        playback, began, bytes_before = self.playback, time.perf_counter(), self.bytes_received
        while self.playback and (now := time.perf_counter()) < until:
            if playback.show_due(now):
                self.frames_played += 1
            if playback.began:
                self.lags.append(max(playback.progress(now) - playback.shown, 0) * playback.seconds)
            if playback.shown >= 1:
                self.wait_for_picture(self.say({"type": "stopped", "id": playback.id, "shown": 1}))
            elif request := playback.next_request(now):
                self.say(request)
            self.listen(FRAME / 2)
        self.seconds_playing += time.perf_counter() - began
        self.bytes_playing += self.bytes_received - bytes_before

    def check_connection(self):
        assert self.request(f"/api/kernels/{self.kernel_id}")[0] == 200

    def say(self, content):
        return self.tell(self.canvas, method="custom", content=content)

    def wait_for_picture(self, request=None):
        """A picture that was drawn before the kernel had taken up the request doesn't count."""
        heard = request is None
        while True:
            message = self.receive()
            heard = heard or message.parent_id == request
            if (picture := self.handle(message)) and heard:
                return picture

    def listen(self, seconds):
        ready, _, _ = select.select([self.socket.sock], [], [], max(seconds, 0))
        if ready and (message := self.receive_frame()):
            self.handle(message)

    def handle(self, message):
        """Returns the content if it is a picture to be shown at once."""
        content = message.content.get("data", {}).get("content", {})
        match content:
            case {"type": "play"}:
                self.playback = Playback(content)
            case {"type": "frames", "id": playback_id, "progress": progress}:
                if self.playback and self.playback.id == playback_id:
                    self.playback.answered(progress, time.perf_counter())
            case {"type": "frames"}:
                self.playback = None
                return content
        return None


def visit_in_chromium(browser, link):
    """Seconds to the first picture, the scripts that were fetched, and the picture's width."""
    with browser.new_context(viewport=SCREEN) as context:
        page, paths = context.new_page(), []
        page.on("request", lambda request: paths.append(urlsplit(request.url).path))
        began = time.perf_counter()
        page.goto(link, wait_until="commit")
        canvas = browsing.wait_for_picture(page)
        seconds = time.perf_counter() - began
        return (
            seconds,
            [path for path in paths if "/static/" in path],
            canvas.bounding_box()["width"],
        )


def summary(students):
    delays = [delay for student in students for delay in student.delays]
    first_pictures = [student.first_picture for student in students]
    players = [student for student in students if student.plays]
    return {
        "first picture, median (s)": np.median(first_pictures),
        "first picture, slowest (s)": max(first_pictures),
        "moves": len(delays),
        "delay, median (ms)": 1000 * np.median(delays),
        "delay, 95th percentile (ms)": 1000 * np.percentile(delays, 95),
        "kB/s each, mean": np.mean([student.bytes_a_second for student in students]) / 1000,
        "kB/s while playing, most": max(
            each.bytes_playing / each.seconds_playing for each in players
        )
        / 1000,
        "frames/s while playing, mean": np.mean(
            [each.frames_played / each.seconds_playing for each in players]
        ),
        "picture behind the clock, 95th percentile (ms)": 1000
        * np.percentile([lag for each in players for lag in each.lags], 95),
    }


def wait_until_warm(server, places):
    """Starting a spare kernel takes a core. Behind a lone visitor, that would flatter the class."""

    def is_warm():
        with suppress(psutil.NoSuchProcess):  # the last visitor's, on its way out
            kernels = server.descendants()
            before = sum(kernel.cpu_times().user for kernel in kernels)
            time.sleep(0.5)
            busy = sum(kernel.cpu_times().user for kernel in kernels) - before
            return len(kernels) == places and busy < 0.05

    browsing.wait_until(is_warm, seconds=30 * places)


def memory(server, kernels):
    """A kernel's resident size counts in full the libraries that all of them share. Linux only."""
    sizes = [kernel.memory_full_info() for kernel in kernels]
    total = (
        sum(size.pss for size in sizes) + psutil.Process(server.process.pid).memory_full_info().pss
    )
    return {
        "MB a visitor, server included": total / len(kernels) / 1e6,
        "MB resident, largest kernel": max(size.rss for size in sizes) / 1e6,
    }


def lesson(server, browser, visitors, seconds):
    """Lone visits, and then the class. Any error in any visitor ends the benchmark."""
    places = visitors + 1
    in_chromium = []
    for _ in range(LONE_VISITS):
        in_chromium.append(visit_in_chromium(browser, server.url))
        wait_until_warm(server, places)
    _, scripts, width = in_chromium[0]

    def attend(student, wait, stay):
        time.sleep(wait)
        student.arrive(scripts, width)
        student.stay(stay)

    lone_students = [Student(server.url, seed, plays=seed == 0) for seed in range(LONE_VISITS)]
    for student in lone_students:
        with student:
            # A fifth of the moves are a player's, as in the class.
            attend(student, 0, seconds / 2 if student.plays else seconds)
            student.say_goodbye()
        wait_until_warm(server, places)
    alone = summary(lone_students)
    alone["first picture in Chromium (s)"] = np.median([visit[0] for visit in in_chromium])

    students = [Student(server.url, seed, plays=seed % 5 == 0) for seed in range(visitors)]
    arrivals = np.random.default_rng(0).uniform(0, ARRIVAL_SECONDS, visitors)
    with ThreadPoolExecutor(visitors) as threads:
        visits = threads.map(attend, students, arrivals, ARRIVAL_SECONDS + seconds - arrivals)
        time.sleep(ARRIVAL_SECONDS / 2)
        in_the_rush, *_ = visit_in_chromium(browser, server.url)
        list(visits)
    together = summary(students) | {"first picture in Chromium (s)": in_the_rush}

    kernels = [
        kernel
        for kernel in server.descendants()
        if any(student.kernel_id in kernel.cmdline()[-1] for student in students)
    ]
    assert len(kernels) == visitors
    together |= memory(server, kernels)
    for student in students:
        student.vanish()  # the slow way: a tab that says goodbye is freed at once
    began = time.perf_counter()
    browsing.wait_until(lambda: not any(map(browsing.alive, kernels)), seconds=600)
    together["kernels gone after (s)"] = time.perf_counter() - began
    return alone, together


def measure(visitors=30, seconds=60):
    """The figures for a lone visitor and for the class, each by name."""
    places = visitors + 1  # and one for Chromium
    with (
        browsing.serving("--host", "0.0.0.0", "--visitors", places) as server,
        sync_playwright() as playwright,
    ):
        began = time.perf_counter()
        wait_until_warm(server, places)
        warm_up, start_up_output = time.perf_counter() - began, server.output
        alone, together = lesson(server, browsing.launch_chromium(playwright), visitors, seconds)
        # Both the server and its kernels report faults here.
        errors = server.output.removeprefix(start_up_output).splitlines()
    return {
        "alone": alone,
        "class": together | {"warm-up (s)": warm_up, "lines of errors": len(errors)},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--seconds", type=float, default=60, help="after the last has arrived")
    figures = measure(**vars(parser.parse_args()))
    print(f"{f'On {os.cpu_count()} cores':48}{'alone':>9}{'class':>9}{'ratio':>9}")
    for name, together in figures["class"].items():
        alone = figures["alone"].get(name)
        row = [alone, together, alone and together / alone]
        print(f"{name:48}" + "".join(" " * 9 if cell is None else f"{cell:9.4g}" for cell in row))
