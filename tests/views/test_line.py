"""Our quick line, against matplotlib's own."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from visualiser.views import theme
from visualiser.views.line import Line

STYLES = [
    {"color": "red", "linewidth": 3, "alpha": 0.3, "snap": True},
    {"color": "blue", "marker": "s"},
    theme.exact_line(),
    theme.badge("green", 15, "*"),
    theme.ring("black", 12),
    theme.dots("grey", 8, "x", markeredgewidth=1.5),
]


def frames(kind, style):
    """One line drawn again and again, while its data, the scale and the density change."""
    figure = Figure((3, 2))
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot(ylim=(0.1, 1))
    line = axes.add_artist(kind([], [], animated=True, **style))
    random = np.random.default_rng(0)
    for count, scale, dpi in [
        (0, "linear", 100),
        (5, "linear", 100),
        (300, "log", 100),
        (1, "log", 100),
        (9, "linear", 230),
    ]:
        figure.set_dpi(dpi)
        axes.set_yscale(scale)
        x, y = random.uniform(-0.2, 1.2, (2, count))
        y[3::4] = np.nan
        line.set_data(x, y)
        renderer = canvas.get_renderer()
        renderer.clear()
        line.draw(renderer)
        yield np.array(renderer.buffer_rgba())


@pytest.mark.parametrize("style", STYLES)
def test_it_draws_the_same_pixels(style):
    ours, theirs = list(frames(Line, style)), list(frames(Line2D, style))
    assert theirs[2][..., 3].any()
    for our_frame, their_frame in zip(ours, theirs, strict=True):
        assert np.array_equal(our_frame, their_frame)
