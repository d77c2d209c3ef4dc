"""What one widget is showing, and how that changes.

an action ──► a new State ──checked──► its runs ──► the picture, at once
                                                └─► the controls and read-outs, soon after
"""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from visualiser.app.actions import Actions, let_input_in
from visualiser.app.history import History, State
from visualiser.app.turns import Turns, Urgency
from visualiser.data.examples import EXAMPLES
from visualiser.errors import InputError
from visualiser.lessons.lesson import Lesson, bundled
from visualiser.runs import Run
from visualiser.state.computation import Computation
from visualiser.state.settings import GIVEN, IN_LESSON, UPLOAD, Settings
from visualiser.state.source import Source

Result = TypeVar("Result")

SECONDS_WHILE_DRAGGING = 0.012  # of descent before the first picture: one screen frame in all
SECONDS_OTHERWISE = 0.08
SECONDS_TO_REST = 0.3  # a control that has been still this long has come to rest
SECONDS_BETWEEN_PICTURES = 0.2  # of a long descent
LARGE = 200_000  # cells, from which setting up a problem takes a noticeable time
# Another look at the same run stays at the same step, or goes on playing.
ONLY_THE_VIEW = {"panels", "enlarged", "viewpoint", "pair", "extras", "notation", "threshold"}


class Reframe(Enum):
    """When the axes are fitted to the new picture. While a control moves, they stay put."""

    NOW = auto()
    AT_REST = auto()
    NOT_YET = auto()  # the pointer is still down


@dataclass(frozen=True)
class Draft:
    """A file that isn't on screen, because it can't be read or its columns can't be fitted yet."""

    file: Any
    reading: dict[str, Any]
    settings: Settings
    source: Source | None = None
    sheets: tuple[str, ...] = ()


class Session:
    def __init__(
        self, settings: Settings, given: Source | None = None, runs: Sequence[Run] = ()
    ) -> None:
        self.actions, self.history, self.turns = Actions(self.refuse), History(), Turns()
        self.given = given  # as it was first read
        self.sources = {GIVEN: given} if given else {}
        self.lessons: dict[str, Lesson] = dict(bundled())
        self.on_picture: Callable[[bool], None] = lambda reframe: None
        self.on_change: Callable[[], None] = lambda: None
        self.tell_browser: Callable[..., None] = lambda *message, **facts: None

        # None of these is a choice that Undo or a link should bring back.
        self.error: tuple[str, str] | None = None  # a control's name, and the message
        self.busy = ""  # what we are waiting for, if anything
        self.draft: Draft | None = None
        self.tab = ""
        self.gesture: object = None  # of the action under way
        self.playhead: int | None = None  # the step on screen, while playing
        self.view: dict[str, Any] = {}  # by control: values such as an export's format

        self.state = State(self.source_of(settings), settings)
        self.computation = Computation(self.state.source, settings, runs=runs)
        self.computation.advance()
        self.picture = self.computation.picture(live=True)

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def run(self) -> Run:
        return self.picture.runs[0]

    @property
    def position(self) -> int:
        step = self.settings.step if self.playhead is None else self.playhead
        return self.picture.last if step is None else min(step, self.picture.last)

    def source_of(self, settings: Settings) -> Source:
        if settings.data in EXAMPLES and settings.data not in self.sources:
            self.sources[settings.data] = Source.read(settings.data)
        if settings.data not in self.sources:
            whose = {UPLOAD: "Uploaded data", IN_LESSON: "A lesson's own table"}
            what = whose.get(settings.data, "That scene's data")
            raise InputError(f"{what} can't travel in a link. Open it here again.")
        return self.sources[settings.data]

    async def change(self, reframe: Reframe = Reframe.NOW, **changes: Any) -> None:
        settings = self.settings.changed(**changes)
        if is_same_run := set(changes) <= ONLY_THE_VIEW:
            settings = replace(settings, step=self.settings.step)
        await self.go_to(replace(self.state, settings=settings), reframe, plays_on=is_same_run)

    async def go_to(
        self,
        state: State,
        reframe: Reframe = Reframe.NOW,
        known: Computation | None = None,
        is_undoable: bool = True,
        plays_on: bool = False,
    ) -> None:
        """Accept a new state. If it is no good, this raises and nothing has changed."""
        make = partial(_checked_computation, state, known or self.computation)
        if reframe is Reframe.NOW and _is_slow(state):
            computation = await self.while_busy("Working…", make)
        else:
            computation = make()
        seconds = SECONDS_OTHERWISE if reframe is Reframe.NOW else SECONDS_WHILE_DRAGGING
        computation.advance(seconds)
        if all(2 * each.steps > each.plan.iterations for each in computation.unfinished):
            computation.advance(seconds)  # finishing is quicker than drawing a second picture
        picture = computation.picture(live=True)
        if is_undoable:
            self.history.record(self.state, state, self.gesture)
        self.sources[state.settings.data] = state.source
        self.state, self.computation, self.picture = state, computation, picture
        self.error = self.draft = None
        self.playhead = self.playhead if plays_on else None
        self._publish(reframe is Reframe.NOW)
        self.actions.start("descent", self._finish(reframe))

    async def undo(self) -> None:
        if self.history.past:
            now = self.state
            await self.go_to(self.history.past[-1], is_undoable=False)
            self.history.undo(now)

    async def redo(self) -> None:
        if self.history.future:
            now = self.state
            await self.go_to(self.history.future[-1], is_undoable=False)
            self.history.redo(now)

    async def while_busy(self, words: str, job: Callable[[], Result]) -> Result:
        """For work that can't be cut into slices. Newer input can still be heard."""
        self.busy = words
        self.on_change()
        try:
            return await asyncio.to_thread(job)
        finally:
            self.busy = "" if self.busy == words else self.busy
            self.on_change()

    async def _finish(self, reframe: Reframe) -> None:
        """Take the rest of the steps, and draw again."""
        began = drawn = time.perf_counter()
        if self.computation.unfinished:
            await let_input_in()
        while self.computation.unfinished:
            try:
                for _ in self.computation.finish():
                    if time.perf_counter() - drawn > SECONDS_BETWEEN_PICTURES:
                        self._publish(reframe=False, is_new=True)
                        drawn = time.perf_counter()
                    await let_input_in()
            except InputError as failure:  # in the user's own rule; show how far it got
                self.refuse("", str(failure))
            self._publish(reframe is Reframe.NOW, is_new=True)
        if reframe is Reframe.AT_REST:
            await asyncio.sleep(began + SECONDS_TO_REST - time.perf_counter())
            async with self.turns.take(Urgency.ON_SCREEN):
                self.on_picture(True)  # only the axes change, so the controls stay as they are

    def _publish(self, reframe: bool, is_new: bool = False) -> None:
        if is_new:
            self.picture = self.computation.picture(live=True)
        self.on_picture(reframe)
        self.on_change()

    def move_to(self, position: int, is_playing: bool = False) -> None:
        """Playing, stepping and scrubbing change this one integer."""
        self.playhead = position if is_playing else None
        # A change that is made while playing shows the whole of the new run.
        is_at_end = position >= self.picture.last or (is_playing and self.settings.show_exact)
        settings = replace(self.settings, step=None if is_at_end else max(position, 0))
        self.state = replace(self.state, settings=settings)
        self.on_change()

    def refuse(self, control: str, message: str) -> None:
        self.error = control, message
        self.on_change()


def _checked_computation(state: State, known: Computation) -> Computation:
    computation = Computation(state.source, state.settings, known)
    for problem in computation.problems:
        _ = problem.exact  # it can be slow, and it can be refused
    return computation


def _is_slow(state: State) -> bool:
    settings, table = state.settings, state.source.table
    features = len(settings.x or table.names)
    terms = math.comb(features + settings.degree, settings.degree)
    is_iterative = settings.lasso or settings.loss or settings.model
    return terms > 40 or terms * len(table) > (LARGE / 20 if is_iterative else LARGE)
