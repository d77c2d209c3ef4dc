"""Filled shapes that are quick to draw again, with new outlines and new colours.

matplotlib's collection works out every property of every shape at each draw. Ours differ only in
their fill, so one pen serves for them all.
"""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection

from visualiser.views.quick_artist import QuickArtist


class Shapes(QuickArtist, PathCollection):
    def draw_quickly(self, renderer: Any) -> None:
        fills = np.asarray(self.get_facecolor()).tolist()
        for path, fill in zip(self.get_paths(), cycle(fills)):
            outline = self._scale.transform_path_non_affine(path)
            renderer.draw_path(self._pen, outline, self._to_pixels, tuple(fill))

    def prepare(self, renderer: Any) -> None:
        self._pen = renderer.new_gc()
        self._pen.set_clip_rectangle(self.get_clip_box())
        self._pen.set_antialiased(np.all(self.get_antialiased()))
        edges = np.asarray(self.get_edgecolor())
        self._pen.set_linewidth(float(np.max(self.get_linewidth())) if len(edges) else 0)
        if len(edges):
            self._pen.set_foreground(tuple(edges[0].tolist()))
