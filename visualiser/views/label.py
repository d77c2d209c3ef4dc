"""One line of text that is quick to draw again, with new words or in a new place.

matplotlib's Text looks up its font and lays itself out at every draw. A label is level and has one
line, so it needs only the width of its words.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from visualiser.views import fonts, theme
from visualiser.views.quick_artist import QuickArtist

# For each alignment: how far the baseline is below the label's place, as a share of the font size.
BASELINE_BELOW = {"top": 0.76, "center": 0.3, "baseline": 0.0, "bottom": -0.4}
WIDTH_TO_THE_LEFT = {"left": 0.0, "center": 0.5, "right": 1.0}
BOLD_WIDENING = 1.15


class Label(QuickArtist, Text):
    def __init__(
        self, axes: Axes, va: str = "baseline", fontsize: float = theme.SMALL_TEXT, **style: Any
    ) -> None:
        self._points_down = BASELINE_BELOW[va] * fontsize
        down = ScaledTranslation(0, -self._points_down / theme.DPI, axes.figure.dpi_scale_trans)
        super().__init__(
            fontsize=fontsize,
            transform=axes.transData + down,
            clip_on=False,
            parse_math=False,
            **style,
        )

    def say(self, words: str) -> None:
        if words != self.get_text():
            lettering = fonts.lettering(words)
            self.set_text(lettering["text"])
            self.set_fontfamily(lettering["fontfamily"])

    def draw_quickly(self, renderer: Any) -> None:
        words = self.get_text()
        place = self._scale.transform_non_affine(np.array([self.get_position()], dtype=float))
        x, y = self._to_pixels.transform(place)[0].tolist()
        y -= renderer.points_to_pixels(self._points_down)
        if not (words and abs(x) + abs(y) < 1e6):  # this also leaves out NaN
            return
        share = WIDTH_TO_THE_LEFT[self.get_horizontalalignment()]
        if isinstance(renderer, RendererAgg):
            image, width = self._image_of(words)
            left, margin = round(x - share * width), len(image) // 3
            renderer.draw_image(self._pen, left - margin, round(y) - margin, image)
        else:
            x -= share * self.rough_width
            renderer.draw_text(self._pen, x, y, words, self.get_fontproperties(), 0.0, False, self)

    @property
    def rough_width(self) -> float:
        """Good enough for a browser, which has its own fonts. Measuring new words is slow."""
        widening = BOLD_WIDENING if self.get_fontweight() == "bold" else 1
        return widening * fonts.width(self.get_text(), float(self.get_fontsize()))

    def prepare(self, renderer: Any) -> None:
        @lru_cache(maxsize=100)
        @theme.applied()
        def image_of(words: str) -> tuple[Any, float]:
            """With the words' width. Copying pixels is far quicker than drawing letters again."""
            font = self.get_fontproperties()
            width = renderer.get_text_width_height_descent(words, font, False)[0]
            margin = math.ceil(renderer.points_to_pixels(self.get_fontsize()))
            small = RendererAgg(math.ceil(width) + 2 * margin, 3 * margin, renderer.dpi)
            small.draw_text(self._pen, margin, 2 * margin, words, font, 0.0)
            return np.asarray(small.buffer_rgba())[::-1].copy(), width  # bottom row first

        self._image_of = image_of
        self._pen = renderer.new_gc()
        self._pen.set_foreground(self.get_color())
