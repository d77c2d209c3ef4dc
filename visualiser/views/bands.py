"""Contours of values on a grid, as matplotlib paths."""

from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from matplotlib.path import Path

from visualiser.data.dataset import Array


def bands(x: Array, y: Array, values: Array, levels: Array) -> list[Path]:
    """The region between each level and the next."""
    tracer = contourpy.contour_generator(x, y, values, fill_type="ChunkCombinedCode")
    found: list[Any] = [tracer.filled(low, high) for low, high in pairwise(levels)]
    return [
        Path(np.empty((0, 2))) if points is None else Path(points, codes)
        for (points,), (codes,) in found
    ]


def outline(x: Array, y: Array, values: Array, levels: Any) -> Array:
    """The lines at these levels, as points with NaN between one line and the next."""
    tracer = contourpy.contour_generator(x, y, values, line_type="ChunkCombinedNan")
    found: list[Any] = [tracer.lines(level)[0][0] for level in levels]
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(np.vstack([line, gap]) for line in found if line is not None)])
