"""What Line, Shapes and Label share: each works out its style once, and then only draws."""

from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.transforms import CompositeAffine2D


class QuickArtist(Artist):
    _renderer: Any = None  # that it has been prepared for

    def draw(self, renderer: Any) -> None:
        if not self.get_animated():  # it is in a finished Figure, which its owner may restyle
            super().draw(renderer)
            return
        if renderer is not self._renderer:
            self._renderer, axes = renderer, cast(Any, self.axes)
            # The two halves of `transData`. Kept apart, the second remembers its matrix.
            self._scale = axes.transScale
            self._to_pixels = CompositeAffine2D(axes.transLimits, axes.transAxes)
            self.prepare(renderer)
        self.draw_quickly(renderer)

    def prepare(self, renderer: Any) -> None:
        raise NotImplementedError

    def draw_quickly(self, renderer: Any) -> None:
        raise NotImplementedError
