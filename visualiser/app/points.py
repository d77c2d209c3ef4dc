"""Editing the data's points, with undo."""

from collections.abc import Sequence

import ipywidgets
import numpy as np

from visualiser import limits, options
from visualiser.app.parts import Parts, offer, show
from visualiser.app.settings import MOST_EDITS
from visualiser.data.dataset import Dataset
from visualiser.data.editing import Edits, surviving_rows
from visualiser.errors import InputError


class Points:
    def __init__(self, parts: Parts) -> None:
        session = self.session = parts.session
        self._history: list[Edits] = []
        self._history_of: Dataset | None = None
        text = ipywidgets.Text
        self.undo = parts.button("Undo", self._undo, tooltip="Undo the last change to the points")
        self.restore = parts.button("Restore the data", lambda: self._commit({}))
        self.label = parts.field(ipywidgets.Dropdown, "New points are", lambda _: None)
        self.mark = parts.field(
            ipywidgets.Checkbox,
            "Mark influential points",
            lambda on: session.change(mark_influential=on),
            tooltip="Up to ten with a Cook's distance above 4/m",
        )
        self.leave_out = parts.button("Leave them out", self._leave_out)
        self.add = parts.field(text, "Add a point", self._add_typed)
        self.remove = parts.field(
            text, "Remove a point", self._remove_typed, placeholder="its row, from 1"
        )
        self.widgets = [self.undo, self.restore]
        parts.named |= {
            "influence": parts.box("stack", self.mark, self.leave_out),
            "points": parts.box("stack", self.label, self.add, self.remove),
        }
        session.on_refresh.append(self.refresh)

    def key_of(self, row: int) -> int:
        """The number that edits know a row of the edited data by."""
        return int(
            surviving_rows(len(self.session.work.original), self.session.settings.edits)[row]
        )

    def new_key(self) -> int:
        edits = self.session.settings.edits
        limits.refuse_above(MOST_EDITS, len(edits) + 1, "edited points", "Edit the file instead.")
        return max(len(self.session.work.original), max(edits, default=0) + 1)

    def y_for(self, positive: bool) -> float:
        """What y holds in a row of this class."""
        data = self.session.work.original
        assert data.classes
        value = data.classes.positive_value
        return value if positive else float(data.y[np.argmax(data.y != value)])

    def remember(self, before: Edits) -> None:
        if before != self.session.settings.edits:
            self._undoable().append(before)
            self.session.refresh_soon()

    def put(self, rows: Edits) -> None:
        self._commit({**self.session.settings.edits, **rows})

    def _commit(self, edits: Edits) -> None:
        before = self.session.settings.edits
        self.session.change(edits=edits)
        self.remember(before)

    def _undoable(self) -> list[Edits]:
        if self._history_of is not self.session.work.original:
            self._history, self._history_of = [], self.session.work.original
        del self._history[:-200]
        return self._history

    def _undo(self) -> None:
        if history := self._undoable():
            self.session.change(edits=history.pop())

    def _leave_out(self) -> None:
        before = self.session.settings.edits
        removed = dict.fromkeys(map(self.key_of, self.session.picture.marked_rows))
        self.session.change(edits={**before, **removed}, mark_influential=False)
        self.remember(before)

    def _add_typed(self, text: str) -> None:
        if text.strip():
            values: Sequence[float] = options.NEW_CASE.check(text)
            if self.session.work.problem.model == "logistic":
                values = (*values, self.y_for(self.label.value))
            self.put({self.new_key(): tuple(values)})

    def _remove_typed(self, text: str) -> None:
        count = len(self.session.work.data)
        if text.strip():
            if not (text.strip().isdecimal() and 1 <= int(text[:20]) <= count):
                raise InputError(f"The row to remove must be a number from 1 to {count:,}.")
            self.put({self.key_of(int(text) - 1): None})

    def refresh(self) -> None:
        session = self.session
        data, is_logistic = session.work.data, session.work.problem.model == "logistic"
        show(self.undo, self._undoable())
        show(self.restore, session.settings.edits)
        self.mark.value = session.settings.mark_influential
        show(self.leave_out, session.picture.marked_rows)
        show(self.label, is_logistic)
        if data.classes:
            labels = [(data.classes.positive, True), (data.classes.negative, False)]
            offer(self.label, labels, self.label.value is not False)
        self.add.placeholder = ", ".join([*data.x_names, *[data.y_name] * (not is_logistic)])
        self.add.value = self.remove.value = ""


def rounded(value: float, span: float) -> float:
    """To a thousandth of the axis or so: finer than a pixel, and short enough for a link."""
    return round(float(value), 3 - int(np.floor(np.log10(span))))
