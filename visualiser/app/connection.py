"""The messages between a Session and its browser. live.js is the other end."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Any

from visualiser.app import view
from visualiser.app.actions import Action
from visualiser.app.controls import teaching
from visualiser.app.gestures import Gestures
from visualiser.app.projector import Projector
from visualiser.app.session import Session
from visualiser.app.sharing.sharing import follow_link
from visualiser.app.uploads import Uploads
from visualiser.errors import InputError

SECONDS_BEFORE_THE_VIEW = 0.04  # the picture goes first, and nobody reads faster
SECONDS_BETWEEN_VIEWS = 0.2  # during a drag, where each view would hold up a picture

Send = Callable[[dict[str, Any], list[bytes]], None]


class Connection:
    def __init__(self, session: Session, send: Send) -> None:
        self.session, self._send = session, send
        self.projector, self.uploads = Projector(session), Uploads()
        self.gestures = Gestures(session, self.projector)
        self.on_view: Callable[[], None] = lambda: None
        self.first_action: Action | None = None  # for when the first browser arrives
        self._started = self._finished = 0  # of the browser's messages, which it numbers
        self._sent = 0  # and we number ours, so that it notices a lost one
        self._first_picture_of_run = 0
        self._specs: dict[str, Any] = {}  # the controls as the browser has them
        self._refreshed_at = 0.0
        session.on_picture, session.on_change = self.projector.show, self._refresh_soon
        session.tell_browser = self.tell

    def tell(self, kind: str, *buffers: bytes, **facts: Any) -> None:
        """The controls mustn't be set from a view that was made in the middle of a slow action."""
        self._sent += 1
        if kind == "picture" and not facts["isSameRun"]:
            self._first_picture_of_run = facts["number"]
        heard = self._finished if kind == "view" else self._started
        self._send({"type": kind, "count": self._sent, "heard": heard, **facts}, list(buffers))

    def receive(self, message: dict[str, Any], buffers: list[Any]) -> None:
        kind, session = message.get("type"), self.session
        control = view.CONTROLS.get(message.get("name", "")) if kind == "act" else None
        if kind == "piece":  # a file doesn't wait its turn until it is whole
            self._take_piece(message, buffers[0])
        elif control and control.kind != "file":
            run = partial(control.act, session, message.get("value"))
            replaces_scene = control.replaces_scene and bool(message.get("value"))
            is_preference = control.name in teaching.PREFERENCES
            action = Action(control.name, run, control.sets_value, replaces_scene, is_preference)
            self._submit(action, message)
        elif handler := self._handlers.get(str(kind)):
            self._submit(Action("", partial(handler, message)), message)

    @property
    def _handlers(self) -> dict[str, Callable[[dict[str, Any]], Awaitable[None]]]:
        return {
            "hello": self._hello,
            "room": self._resize,
            "link": self._follow_link,
            "pointer": self.gestures.hear,
            "at": self._move,
            "play": self._play,
            "back": partial(teaching.go_back, self.session),
        }

    def _submit(self, action: Action, message: dict[str, Any]) -> None:
        async def run() -> None:
            session = self.session
            session.gesture = message.get("gesture")
            if action.control not in ("", "tab", "sharing"):
                session.error = None
            self._started = number = message.get("number", self._started)
            count = self._sent
            try:
                await action.run()
            finally:
                self._finished = number
                if self._sent == count and message.get("type") == "pointer":
                    self.tell("heard")
                self._refresh_soon()

        if action.replaces_scene:
            self.uploads.cancel()
        self.session.actions.submit(replace(action, run=run))

    def _take_piece(self, piece: dict[str, Any], content: Any) -> None:
        try:
            if upload := self.uploads.take(piece, content):
                run = partial(view.CONTROLS["upload"].act, self.session, upload)
                self._submit(Action("upload", run, replaces_scene=True), {})
        except InputError as error:
            self.session.refuse("upload", str(error))
        self.tell("piece", id=piece["id"], offset=self.uploads.next_offset)

    async def _hello(self, message: dict[str, Any]) -> None:
        """A browser that has just arrived, or that has missed something, gets everything."""
        session, self._specs = self.session, {}
        is_first = "page" not in session.view
        session.view |= {
            "page": str(message.get("page", "")),
            "is_loopback": message.get("isLoopback"),
        }
        session.view["is_sharing"] = bool(message.get("isSharing"))
        try:
            if is_first and message.get("isRoomy"):
                session.tab = "results"
            if is_first and (action := self.first_action):
                await action.run()
            if is_first:
                view.describe(session)  # so that the opening scene is known, and needs no address
            if message.get("fragment") and session.view.get("is_page"):
                await self._follow_link(message)
        finally:
            if is_first:
                session.history.past.clear()  # Undo stops at the scene that the visitor first saw
            self.projector.resize(message["room"], afresh=True)
            self._refresh()

    async def _resize(self, message: dict[str, Any]) -> None:
        self.projector.resize(message["room"], afresh=False)

    async def _follow_link(self, message: dict[str, Any]) -> None:
        await follow_link(self.session, str(message["fragment"]))

    async def _move(self, message: dict[str, Any]) -> None:
        """The browser may still have been showing an earlier run, which had another length."""
        session, is_playing = self.session, bool(message["isPlaying"])
        if is_playing and message["picture"] < self._first_picture_of_run:
            return
        position = session.picture.last if message["isAtEnd"] else int(message["position"])
        session.move_to(position, is_playing)
        if not is_playing:
            self.projector.send_step(session.position, bool(message["isHeld"]))

    async def _play(self, message: dict[str, Any]) -> None:
        progress = min(max(float(message["progress"]), 0), 1)
        self.projector.send_playback(progress, float(self.session.view.get("speed", 1)))

    def _refresh_soon(self) -> None:
        async def later() -> None:
            await asyncio.sleep(SECONDS_BEFORE_THE_VIEW)
            if self.session.gesture is not None:
                await asyncio.sleep(self._refreshed_at + SECONDS_BETWEEN_VIEWS - time.monotonic())
            self._refresh()

        if "page" in self.session.view and not self.session.actions.is_running("view"):
            self.session.actions.start("view", later())

    def _refresh(self) -> None:
        """A control that hasn't changed is sent by its name alone."""
        described = view.describe(self.session)
        specs = {spec["name"]: spec for spec in described["controls"]}
        described["controls"] = [
            name if self._specs.get(name) == spec else spec for name, spec in specs.items()
        ]
        self._specs, self._refreshed_at = specs, time.monotonic()
        self.tell("view", **described, secondsBetweenReports=self._seconds_between_reports())
        self.on_view()

    def _seconds_between_reports(self) -> float:
        """How often a browser that is playing should say which step it has got to."""
        session, settings = self.session, self.session.settings
        shows_step = session.tab in ("results", "working") or session.view.get("is_sharing")
        if shows_step or settings.new_case or not settings.show_exact:
            return 1 if session.turns.are_shared else 0.25
        return 10  # no words on the page depend on the step
