"""Round costs for the contours, and places to write them."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from visualiser.data.dataset import Array
from visualiser.text import number
from visualiser.views import theme
from visualiser.views.panel import ON_A_PHONE, Panel, rectangle

TEXT = 11.5
CLEAR_OF_THE_OPTIMUM = 40  # pixels. Every path ends there, and would run through a value.


def rounded(costs: Array, lowest: float) -> Array:
    """Each rising cost, with only the digits that it needs to differ from the one before."""
    gaps = np.maximum(np.diff(costs, prepend=lowest), 1e-300)
    units = 10.0 ** np.floor(np.log10(gaps / 1.5))
    return np.round(costs / units) * units


def _written(cost: float) -> str:
    if abs(cost) < 1e7:
        return number(cost, 7 if abs(cost) > 1e-3 else 3)
    power = math.floor(math.log10(abs(cost)))
    return f"{number(cost / 10.0**power, 3)}e{power}"


def values_on(panel: Panel, contours: dict[float, Array], avoid: Array) -> Iterator[Artist]:
    """Write every second contour's cost on it, away from other values and the points to avoid.

    Those points lead from the start to the optimum.
    """
    limits = np.array([panel.framing.x.limits, panel.framing.y.limits])
    pixel, size = panel.pixel, panel.size_in_pixels
    taken = (avoid - limits[:, 0]) / pixel  # all in pixels, from the bottom left
    start, optimum = taken[0], taken[-1]
    # The values run from the optimum towards the corner that is furthest from the start.
    target = np.where(start > optimum, 0.2, 0.8) * size
    plates = []
    words: list[tuple[Array, str]] = []
    for cost, points in list(contours.items())[::2]:
        text = _written(cost)
        half = np.array([3.5 * len(text) + 3, 7])
        pixels = (points - limits[:, 0]) / pixel
        margin = (half + 4) * np.maximum(size / ON_A_PHONE, 1)
        pixels = pixels[((pixels > margin) & (pixels < size - margin)).all(axis=1)]
        distances = np.hypot(*(pixels - target).T)
        apart = np.abs(pixels[:, None] - taken) > [2 * half[0] + 4, 24]
        is_free = apart.any(axis=2).all(axis=1)
        if not is_free.any() or text in (each for _, each in words):
            continue
        best = pixels[is_free][distances[is_free].argmin()]
        if np.hypot(*(best - optimum)) < CLEAR_OF_THE_OPTIMUM:
            continue
        taken = np.vstack([taken, best])
        centre = limits[:, 0] + best * pixel
        plates.append(rectangle(*(centre - half * pixel), *(2 * half * pixel)))
        words.append((centre, text))
    yield panel.shapes("plates", plates, (1, 1, 1, 0.72), linewidths=0)
    style = {"color": theme.CONTOUR_INK, "ha": "center", "va": "center", "fontsize": TEXT}
    for index, (centre, text) in enumerate(words):
        yield panel.text(("value", index), centre[0], centre[1], text, **style)
