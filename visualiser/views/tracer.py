"""Contours of values on a grid, as lines or as filled regions."""

from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from matplotlib.path import Path

from visualiser.data.dataset import Array

GAP = np.full((1, 2), np.nan)


class Tracer:
    """It takes longer to make one than to trace a level, so use one for all the levels."""

    def __init__(self, x: Array, y: Array, values: Array) -> None:
        self._generator: Any = contourpy.contour_generator(
            x, y, values, fill_type="ChunkCombinedCode", line_type="ChunkCombinedNan"
        )

    def bands(self, levels: Any) -> list[Path]:
        """The region between each level and the next."""
        found = (self._generator.filled(low, high) for low, high in pairwise(levels))
        return [
            Path(np.empty((0, 2))) if points is None else Path(points, codes)
            for (points,), (codes,) in found
        ]

    def outline(self, level: float) -> Array:
        """The lines at this level, as points with NaN before and after each line."""
        ((points,),) = self._generator.lines(level)
        return GAP if points is None else np.concatenate([GAP, points, GAP])
