"""A Scene as strokes: its axes, its data, and a frame for any step. Each frame stands alone."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.transforms import BboxBase

from visualiser.data.dataset import Array
from visualiser.engine.solution import Solution
from visualiser.text import number
from visualiser.views.pacing import Pacing
from visualiser.views.picture import Picture
from visualiser.views.scene import Scene
from visualiser.views.strokes import WHOLE_FIGURE, Drawing, Recorder

Recorded = tuple[dict[str, Any], Drawing]  # with the facts that the player needs about it

FIRST_STEPS = 20  # that are always held, so that stepping through the start skips none


class Part(NamedTuple):
    looks: object  # equal looks give the same strokes
    artists: Callable[[], Iterable[Artist]]
    panel: int
    box: BboxBase


class Film:
    def __init__(self, picture: Picture, size: tuple[int, int], has_notes: bool = True) -> None:
        self.scene = Scene(picture, size, zoom=1, has_titles=False, has_notes=has_notes)
        self._recorder = Recorder()
        self._kept: dict[str, list[tuple[object, Drawing]]] = {"axes": [], "still": []}
        self._pacing: Pacing | None = None

    @property
    def pacing(self) -> Pacing:
        if self._pacing is None or self._pacing.picture is not self.scene.picture:
            self._pacing = Pacing(self.scene.picture)
        return self._pacing

    def axes(self) -> Recorded:
        """The legend and the axes, and where each panel is. The browser writes the titles."""
        scene = self.scene
        parts = [  # the strokes are shares of the whole figure, so they depend on its size
            Part((layer.looks, scene.size), layer.artists, WHOLE_FIGURE, scene.figure.bbox)
            for layer in scene.axes_layers()
        ]
        strokes = self._record_changed("axes", parts)
        names = [kind.name for kind in scene.kinds]
        panels = [
            {
                "name": name,
                "title": _heading(each.framing.title, is_alone=names.count(name) == 1),
                "cell": each.cell,
                "box": each.inner,
            }
            for name, each in zip(names, scene.placements, strict=True)
        ]
        facts = {"role": "axes", "size": scene.size, "panels": panels}
        return facts, strokes

    def still(self) -> Recorded:
        """The data and the contours.

        Call this before `frame`, whenever `scene.data_looks` changes.
        """
        scene = self.scene
        looks = list(zip(scene.data_looks, scene.placements, strict=True))
        parts = [
            Part(looks[index], partial(panel.still, scene.picture), index, panel.axes.bbox)
            for index, panel in enumerate(scene.panels)
        ]
        return {"role": "still"}, self._record_changed("still", parts)

    def _record_changed(self, role: str, parts: list[Part]) -> Drawing:
        """The strokes of all the parts. One that looks as it did last time isn't drawn again."""
        kept = []
        for part in parts:
            drawing = next((each for looks, each in self._kept[role] if looks == part.looks), None)
            if drawing is None:
                drawing = self._recorder.record(part.artists(), part.panel, part.box)
            kept.append((part.looks, drawing))
        self._kept[role] = kept
        return [stroke for _, drawing in kept for stroke in drawing]

    def frame(self, position: float, probe: Solution | None = None) -> Recorded:
        picture, drawing = self.scene.picture, []
        for index, panel in enumerate(self.scene.panels):
            artists = panel.moving(picture, position, probe)
            drawing += self._recorder.record(artists, index, panel.axes.bbox)
        progress = 1.0 if position >= picture.last else round(self.pacing.progress(position), 5)
        facts = {"position": round(float(position), 4), "progress": progress}
        return {"role": "frame", **facts, "words": _in_words(picture, position)}, drawing

    def key_steps(self, count: int) -> Array:
        """Whole steps to step and scrub through: the first ones, and others all along the run."""
        last = self.scene.picture.last
        if last <= count:
            return np.arange(last + 1.0)
        along = self.pacing.frames(max(count - FIRST_STEPS - count // 8, 2))
        evenly = np.linspace(0, last, count // 8)
        return np.unique(np.concatenate([np.arange(FIRST_STEPS + 1), along, evenly]).round())


def _heading(title: str, is_alone: bool) -> str:
    """What follows the colon is only to tell apart two panels of one kind."""
    return title.partition(": ")[0] if is_alone else title


def _in_words(picture: Picture, position: float) -> str:
    first = picture.traces[0]
    if picture.by == "passes":
        epochs = (each * first.pace * first.stride for each in (position, picture.last))
        return "epoch {} of {}".format(*(number(each, 3) for each in epochs))
    # How many steps there are would tell a class that is still guessing.
    return f"step {int(position):,}" + f" of {picture.last:,}" * picture.show_exact
