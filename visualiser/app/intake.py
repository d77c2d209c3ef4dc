"""Receives a chosen, dropped or pasted file, in pieces: ipywidgets' own upload stops at 10 MiB."""

from collections.abc import Callable
from typing import Any

import anywidget

from visualiser import limits
from visualiser.app.canvas import STATIC
from visualiser.app.session import Session
from visualiser.data.load import Upload
from visualiser.errors import InputError


class Intake(anywidget.AnyWidget):
    _esm = (STATIC / "intake.js").read_text("utf-8")

    def __init__(self, session: Session, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_file: Callable[[Upload], None] = lambda upload: None
        self._received: bytearray | None = None  # None while no file is wanted
        self.on_msg(session.jobs.guarded(self._receive))

    def cancel(self) -> None:
        """Refuse the rest of any file that is on its way."""
        self._received = None

    def _receive(self, _: Any, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        """The browser sends its next piece only when it hears that this one was accepted."""
        accepted = False
        try:
            if piece["offset"] == 0:
                self._received = bytearray()
            if self._received is None:
                return
            size = max(piece["size"], len(self._received) + len(buffers[0]))
            limits.refuse_above(limits.FILE_BYTES, size, "bytes in the file", "Use a part of it.")
            if piece["offset"] != len(self._received):
                raise InputError("Part of the file was lost on the way. Try again.")
            self._received += buffers[0]
            accepted = True
        finally:
            self.send({"accepted": accepted})
        if len(self._received) >= piece["size"]:
            content, self._received = bytes(self._received), None
            self.on_file(Upload(str(piece["name"])[:200], content))
