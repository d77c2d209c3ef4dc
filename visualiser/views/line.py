"""A Line2D that is quick to draw again with new data.

Line2D spends longer working out its style than Agg does drawing it. A panel's lines never change
their style, so each is asked once what it tells the renderer, and that is repeated.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Transform

from visualiser.views.quick_artist import QuickArtist

Stroke = Callable[[Path, Transform], None]


class Line(QuickArtist, Line2D):
    def prepare(self, renderer: Any) -> None:
        self._strokes: list[Stroke] | None = None  # a line with no points can't be rehearsed

    def draw_quickly(self, renderer: Any) -> None:
        points = np.array(self.get_data(), dtype=float).T
        if not len(points):
            return
        if self._strokes is None:
            Line2D.draw(self, rehearsal := Rehearsal(renderer))
            self._strokes = rehearsal.strokes
        path = Path(self._scale.transform_non_affine(points))
        for stroke in self._strokes:
            stroke(path, self._to_pixels)


class Rehearsal(RendererBase):
    """Draws nothing, but notes how to make each stroke on the real renderer, along any path."""

    def __init__(self, renderer: RendererBase) -> None:
        super().__init__()
        self.renderer = renderer
        self.strokes: list[Stroke] = []

    def points_to_pixels(self, points: Any) -> Any:
        return self.renderer.points_to_pixels(points)

    def draw_path(self, gc: Any, *_: Any) -> None:
        draw = self.renderer.draw_path
        self.strokes.append(lambda path, affine: draw(gc, path, affine))

    def draw_markers(self, gc: Any, marker: Path, size: Transform, *rest: Any) -> None:
        draw, fill = self.renderer.draw_markers, rest[-1]
        self.strokes.append(lambda path, affine: draw(gc, marker, size, path, affine, fill))
