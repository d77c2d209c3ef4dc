"""Draws layers one over another, starting again only from the first that has changed."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox


class Layer(NamedTuple):
    looks: object  # equal looks draw the same pixels
    artists: Callable[[], Iterable[Artist]]


class Layers:
    def __init__(self) -> None:
        self._saved: list[tuple[object, Any]] = []  # each layer's looks, and the pixels up to it

    def draw(self, renderer: RendererAgg, layers: list[Layer]) -> None:
        for index, (layer, (looks, _)) in enumerate(zip(layers, self._saved, strict=False)):
            if layer.looks is not looks and layer.looks != looks:
                del self._saved[index:]
                break
        if self._saved:
            renderer.restore_region(self._saved[-1][1])
        for layer in layers[len(self._saved) :]:
            for artist in layer.artists():
                artist.draw(renderer)
            everything = Bbox.from_bounds(0, 0, renderer.width, renderer.height)
            self._saved.append((layer.looks, renderer.copy_from_bbox(everything)))
