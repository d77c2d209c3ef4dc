"""Sends the picture to the browser as strokes: the current frame first, and then the run."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from visualiser import limits
from visualiser.app.actions import let_input_in
from visualiser.app.controls.panels import menu_for
from visualiser.app.session import SECONDS_TO_REST, Session
from visualiser.app.turns import Urgency
from visualiser.engine.solution import Solution
from visualiser.views import layout
from visualiser.views.catalogue import panel_kinds
from visualiser.views.film import Film, Recorded
from visualiser.views.pacing import seconds_to_play
from visualiser.views.panel import Panel
from visualiser.views.strokes import pack

KEY_STEPS = 64  # sent after every change
SECONDS_BEFORE_KEY_STEPS = 0.03
NEIGHBOURS = 3  # on each side of a step that is asked for
FRAMES_A_SECOND = 60
MOST_FRAMES = 1_000
SECONDS_A_SLICE = 0.004  # of drawing, after which new input is heard
SECONDS_A_TURN = 0.012  # the same in a class, where each slice is sent at once
USUAL_ROOM = {"width": 1120, "height": 590, "canScroll": False, "isPresenting": False}


class Projector:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.film: Film | None = None
        self._room: dict[str, Any] | None = None  # until a browser says how large it is
        self._number = 0  # counts pictures, so that the browser can ignore an old one's frames
        self._sent: set[float] = set()
        self._shown: dict[str, Any] = {}  # what the browser has, by part
        self._menus: list[Any] = []  # one for each panel's heading

    def prepare(self) -> None:
        """The first drawing is the slowest, so make one while no browser is waiting yet."""
        if self.film is None:
            self.film = Film(self.session.picture, *self._shape(USUAL_ROOM))
            pack([self.film.axes(), self.film.still(), self.film.frame(self.session.position)])

    def resize(self, room: dict[str, Any], afresh: bool) -> None:
        self._room = room
        if afresh:
            self._shown = {}
        self.show(reframe=True)

    def show(self, reframe: bool) -> None:
        if self._room is None:
            return
        session, picture = self.session, self.session.picture
        size, has_notes = self._shape(self._room)
        film = self.film = self.film or Film(picture, size, has_notes)
        scene, kinds_before = film.scene, film.scene.kinds
        if (size, has_notes) != (scene.size, scene.has_notes):
            scene.has_notes, reframe = has_notes, True
            scene.resize(size, 1)
        scene.show(picture, reframe)

        drawings = []
        if reframe or scene.kinds != kinds_before:
            self._menus = [menu_for(session, kind.name) for kind in scene.kinds]
        if self._is_new("axes", (scene.size, scene.header, scene.placements, self._menus)):
            drawings.append(self._axes(film))
        if self._is_new("still", (scene.data_looks, scene.placements)):
            drawings.append(film.still())
        self._number, self._sent = self._number + 1, {session.position}
        # A browser takes some milliseconds to start unpacking. That pays only over a network.
        is_compressed = bool(drawings) and not session.view.get("is_loopback")
        session.tell_browser(
            "picture",
            pack([*drawings, film.frame(session.position)], effort=int(is_compressed)),
            number=self._number,
            position=session.position,
            isSameRun=not self._is_new("picture", picture) or session.playhead is not None,
            last=picture.last,
            seconds=seconds_to_play(picture),
            description=picture.description if reframe else None,
        )
        session.actions.cancel("playback")
        wait = SECONDS_BEFORE_KEY_STEPS + SECONDS_TO_REST * (not reframe)
        session.actions.start("key steps", self._send_key_steps(after=wait))

    def _axes(self, film: Film) -> Recorded:
        facts, strokes = film.axes()
        for each, panel, menu in zip(facts["panels"], film.scene.panels, self._menus, strict=True):
            each |= {"choices": menu, "takesPointer": self.takes_pointer(panel)}
        return facts | {"isEnlarged": bool(self.session.settings.enlarged)}, strokes

    def takes_pointer(self, panel: Panel) -> bool:
        """A student's recorded run has a label. It can be turned, but it can't be changed."""
        return panel.can_turn or (panel.takes_pointer and not self.session.settings.label)

    def _is_new(self, part: str, looks: Any) -> bool:
        is_new, self._shown[part] = part not in self._shown or self._shown[part] != looks, looks
        return is_new

    def _shape(self, room: dict[str, Any]) -> tuple[tuple[int, int], bool]:
        """On a wide screen, and above all in a hall, the text and the lines grow too."""
        width, height = (
            float(np.clip(room[side], 200, limits.PICTURE_SIDE)) for side in ("width", "height")
        )
        zoom = max(width / 880, 1) if room["isPresenting"] else max(width / 1180, 1) ** 0.8
        size = round(width / zoom), round(height / zoom)
        if room["canScroll"]:
            size = layout.stacked_size(*size, len(panel_kinds(self.session.picture)))
        return size, not room["isPresenting"]

    def send_step(self, position: int, is_held: bool) -> None:
        """The step that the browser is waiting for, and then those beside it."""
        if self.film and not is_held:
            self._send([self.film.frame(position)])
        last = min(position + NEIGHBOURS, self.session.picture.last)
        neighbours = range(max(position - NEIGHBOURS, 0), last + 1)
        self.session.actions.start("neighbours", self._stream(neighbours, Urgency.SOON))

    def send_playback(self, progress: float, speed: float) -> None:
        if self.film and self.session.picture.last:
            self.session.actions.cancel("key steps")
            positions = self._to_play(self.film, progress, speed)
            self.session.actions.start("playback", self._stream(positions, Urgency.SOON))

    def _to_play(self, film: Film, progress: float, speed: float) -> Iterator[float]:
        """A frame for every refresh of the screen, starting from where the browser has got to."""
        began, seconds = time.perf_counter(), film.pacing.seconds / speed
        count = min(round(FRAMES_A_SECOND * seconds) + 1, MOST_FRAMES)
        positions = film.pacing.frames(count).round(4)
        # In a class there may be no time for all. So a few go first, and late ones are skipped.
        for stride in (24, 6) if self.session.turns.are_shared else ():
            for index in range(0, count, stride):
                if index / count >= progress + (time.perf_counter() - began) / seconds:
                    yield positions[index]
        yield from positions[int(progress * (count - 1)) :]
        yield from film.key_steps(KEY_STEPS)

    def send_preview(self, probe: Solution, caption: str) -> None:
        """The current frame, with the fit for the θ under the pointer."""
        if self.film:
            frame = pack([self.film.frame(self.session.position, probe)])
            self.session.tell_browser("preview", frame, number=self._number, caption=caption)

    async def _send_key_steps(self, after: float) -> None:
        await asyncio.sleep(after)  # by then a drag may have made them pointless
        if self.film:
            position = self.session.position
            just_before = range(max(position - NEIGHBOURS, 0), position)
            await self._stream([*self.film.key_steps(KEY_STEPS), *just_before], Urgency.IN_ADVANCE)

    async def _stream(self, positions: Iterable[float], urgency: Urgency) -> None:
        number, turns = self._number, self.session.turns
        batch: dict[float, Recorded] = {}
        batch_size = 8  # longer batches compress better, but the first must be soon
        waiting = (each for each in positions if each not in self._sent and each not in batch)
        seconds = SECONDS_A_TURN if turns.are_shared else SECONDS_A_SLICE
        is_done = False
        while not is_done:
            async with turns.take(urgency):
                if self.film is None or number != self._number:
                    return
                end = time.perf_counter() + seconds
                for position in waiting:
                    batch[position] = self.film.frame(position)
                    if time.perf_counter() > end:
                        break
                else:
                    is_done = True
                if batch and (is_done or turns.are_shared or len(batch) >= batch_size):
                    self._send(list(batch.values()))
                    batch.clear()
                    batch_size = min(2 * batch_size, 48)
            if urgency is Urgency.SOON:  # the first frames of others matter more than our next
                urgency = Urgency.WHILE_PLAYING
            await let_input_in()

    def _send(self, frames: list[Recorded]) -> None:
        self._sent.update(facts["position"] for facts, _ in frames)
        self.session.tell_browser(
            "frames", pack(frames, effort=6 * (len(frames) > 1)), number=self._number
        )
