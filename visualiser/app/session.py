"""What one widget is showing, and the only way to change it.

a control ──change──► Settings ──► Work ──► Picture ──► the canvas, at once
                                                    └─► the read-outs and controls, soon after
"""

import math
import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any

from visualiser.app.jobs import Job, Jobs, Result, in_background
from visualiser.app.settings import GIVEN, IN_LESSON, UPLOAD, Settings
from visualiser.app.source import Source
from visualiser.app.work import SLICE, Work
from visualiser.data.examples import EXAMPLES
from visualiser.engine.run import Run
from visualiser.errors import InputError

GLANCE = 0.012  # seconds of descent for a moving control: with the drawing, one screen frame
PATIENCE = 0.08  # and any other control
REST = 0.3  # a control that has been still this long has come to rest
REFRESH = 0.1  # between updates of the read-outs; nobody reads faster
LARGE = 200_000  # cells, from which setting up a problem takes a noticeable time


class Session:
    def __init__(
        self, settings: Settings, given: Source | None = None, runs: Sequence[Run] = ()
    ) -> None:
        self.jobs = Jobs(lambda error: self.say(error, is_error=True))
        self.sources = {GIVEN: given} if given else {}
        self.on_picture: list[Callable[[bool], None]] = []  # told whether to reframe
        self.on_open: list[Callable[[], None]] = []  # a lesson or a link has replaced the scene
        self.on_refresh: list[Callable[[], None]] = []
        self.message, self.is_error = "", False
        self.busy = ""  # what we are waiting for, if anything
        self.refreshing = False
        self.requests = 0  # counts calls of `show`
        self.playhead: int | None = None  # the step on screen, while playing
        self.draft: Settings | None = None  # a new table's, while its columns can't be fitted
        self.settings = settings
        self.work = Work(self.source_of(settings), settings, runs=runs)
        self.work.advance()
        self.picture = self.work.picture(live=True)

    @property
    def position(self) -> int:
        step = self.settings.step if self.playhead is None else self.playhead
        return self.picture.last if step is None else min(step, self.picture.last)

    @property
    def run(self) -> Run:
        return self.picture.runs[0]

    def source_of(self, settings: Settings) -> Source:
        if settings.data in EXAMPLES and settings.data not in self.sources:
            self.sources[settings.data] = Source.read(settings.data)
        if settings.data not in self.sources:
            whose = {UPLOAD: "Uploaded data", IN_LESSON: "A lesson's own table"}.get(
                settings.data, "That scene's data"
            )
            raise InputError(f"{whose} can't travel in a link. Open it here again.")
        return self.sources[settings.data]

    def change(self, moving: bool = False, **changes: Any) -> None:
        """While a control is `moving`, the axes stay put. They reframe when it rests."""
        self.show(self.settings.changed(**changes), REST if moving else 0)

    def open(self, settings: Settings) -> None:
        self.show(settings, then=self.on_open)

    def show(
        self,
        settings: Settings,
        reframe_after: float | None = 0,
        then: Sequence[Callable[[], None]] = (),
    ) -> None:
        """Go to these settings or, if they are no good, stay as we are and say why."""
        self.busy, self.requests = "", self.requests + 1
        self.jobs.start("change", self._go(settings, reframe_after, then))

    def _go(
        self, settings: Settings, reframe_after: float | None, then: Sequence[Callable[[], None]]
    ) -> Job:
        source, previous = self.source_of(settings), self.work

        def begin() -> Work:
            work = Work(source, settings, previous)
            work.advance(PATIENCE if reframe_after == 0 else GLANCE)
            return work

        if reframe_after == 0 and _is_large(source, settings):
            work = yield from self.working("Working…", begin)
        else:
            work = begin()
        self.settings, self.work, self.draft, self.playhead = settings, work, None, None
        self.message, self.is_error = "", False
        self.jobs.start("descent", self._follow(reframe_after, then))

    def working(self, words: str, action: Callable[[], Result]) -> Generator[float, None, Result]:
        """Part of a "change" job: shows that we are busy, while newer input can still be heard."""
        self.busy = words
        self.refresh_soon()
        result = yield from in_background(action)
        self.busy = ""
        return result

    def _follow(self, reframe_after: float | None, then: Sequence[Callable[[], None]]) -> Job:
        """Draw what there is, finish the runs, and draw again."""
        began = drawn = time.perf_counter()
        self._draw(reframe=reframe_after == 0)
        for listener in then:
            listener()
        if self.work.unfinished:
            for _ in self.work.finish():
                if not self.work.unfinished:
                    break
                if time.perf_counter() - drawn > 2 * REFRESH + SLICE:
                    self._draw(reframe=False)
                    drawn = time.perf_counter()
                yield None
            self._draw(reframe=reframe_after == 0)
        if reframe_after:
            yield max(began + reframe_after - time.perf_counter(), 0)
            self._draw(reframe=True)

    def _draw(self, reframe: bool) -> None:
        self.picture = self.work.picture(live=True)
        for listener in self.on_picture:
            listener(reframe)
        self.refresh_soon()

    def move_to(self, position: int | None) -> None:
        """Playing, stepping and scrubbing change this one integer."""
        self.playhead = None
        at_end = position is None or position >= self.picture.last
        self.settings = replace(self.settings, step=None if at_end else max(position or 0, 0))
        self.refresh_soon()

    def say(self, message: str, is_error: bool = False) -> None:
        self.message, self.is_error, self.busy = message, is_error, ""
        self.refresh_soon()

    def refresh_soon(self) -> None:
        if not self.jobs.is_running("refresh"):
            self.jobs.start("refresh", self._refresh_later())

    def _refresh_later(self) -> Job:
        # The picture goes first: the browser shouldn't be laying out text while it could paint.
        yield REFRESH / 2
        self.refresh()

    def refresh(self) -> None:
        """Setting a control's value calls it back, so `refreshing` tells it that this is us."""
        self.refreshing = True
        try:
            for listener in self.on_refresh:
                listener()
        finally:
            self.refreshing = False


def _is_large(source: Source, settings: Settings) -> bool:
    features = len(settings.x or source.table.names)
    terms = math.comb(features + settings.degree, settings.degree)
    return terms > 20 or terms * len(source.table) > LARGE
