"""The Scene: a figure of any step, quickly.

It is drawn in layers, from the one that changes least: the header, each panel's axes, and then the
data and contours. Those are saved. Only the few artists of the step are drawn for every frame.
"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from visualiser.engine.solution import Solution
from visualiser.views import decoration, theme
from visualiser.views.catalogue import PanelKind, panel_kinds
from visualiser.views.composition import Header, Lettering, Placement, compose
from visualiser.views.layers import Layer, Layers
from visualiser.views.layout import Box
from visualiser.views.panel import Panel
from visualiser.views.picture import Picture

Pixels = NDArray[np.uint32]  # height × width, each pixel's four bytes being R, G, B and A


class Scene:
    def __init__(
        self,
        picture: Picture,
        size: tuple[int, int],
        zoom: float | None = None,
        counter: bool = False,
        figure_class: type[Figure] = Figure,
        has_titles: bool = True,
        has_notes: bool = True,
    ) -> None:
        """`zoom` is real pixels per layout pixel. `counter` leaves room for the step and cost."""
        self._has_counter, self._has_titles, self.has_notes = counter, has_titles, has_notes
        zoom = zoom or _fitting_zoom(size, len(panel_kinds(picture)))
        with theme.applied():
            self.figure = figure_class(dpi=theme.DPI * zoom)
        self._canvas = FigureCanvasAgg(self.figure)
        self.panels: list[Panel] = []
        self.placements: list[Placement] = []
        self.kinds: list[PanelKind] = []
        self._placed: list[tuple[Header | Placement, list[Artist]]] = []  # each with its lettering
        self.data_looks: list[object] = []  # for each panel: whatever its data layer depends on
        self.resize(size, zoom)
        self.show(picture)

    def resize(self, size: tuple[int, int], zoom: float) -> None:
        """To be followed by `show`."""
        self.size, self.zoom = size, zoom
        self.figure.set_dpi(dpi := theme.DPI * zoom)
        self.figure.set_size_inches((size[0] + 1e-6) / dpi, (size[1] + 1e-6) / dpi)
        self._start_afresh()

    def show(self, picture: Picture, reframe: bool = True, like: "Scene | None" = None) -> None:
        """Take a new picture. While a control is moving, the axes can be left as they are.

        `like` is a Scene of this picture at another size, whose limits this one is to share.
        This one is then used for its axes only.
        """
        self.picture = picture
        if (kinds := panel_kinds(picture)) != self.kinds:
            self._make_panels(kinds)
            reframe = True
        if reframe or not self._placed:
            area = Box(0, 0, self.size[0] / self.zoom, self.size[1] / self.zoom)
            lettering = Lettering(self._has_counter, self._has_titles, self.has_notes)
            self.header, self.placements = compose(
                picture,
                self.panels,
                area,
                lettering,
                like.placements if like else None,
                like.panels if like else None,
            )
            self._place([self.header, *self.placements])
            # With no optimum, a slice passes through the run's last step, and that may have moved.
            self._framed_for = (
                None if all(each.exact for each in picture.problems) else picture.runs
            )
        if like is None:
            self.data_looks = [
                (panel, panel.still_depends_on(picture), self._framed_for) for panel in self.panels
            ]

    def draw(self, position: float, probe: Solution | None = None) -> Pixels:
        """The picture at this position. The array is reused by the next call."""
        renderer = self._canvas.get_renderer()
        self._layers.draw(renderer, [*self.axes_layers(), Layer(self.data_looks, self._still)])
        for artist in self._moving(position, probe):
            artist.draw(renderer)
        return np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]

    def axes_layers(self) -> list[Layer]:
        """The header, and then each panel's axes."""
        return [Layer(part, partial(self._themed, part, words)) for part, words in self._placed]

    def freeze(self, position: float) -> Figure:
        """An ordinary Figure of one position. The Scene is not to be used afterwards."""
        artists = [*self._still(), *self._moving(position, None)]
        for order, artist in enumerate(artists):
            artist.set(animated=False, zorder=3 + order / len(artists))
        with theme.applied():
            words = self.picture.counter(position)
            decoration.write(self.figure, *self.header.counter_place, words, ha="right")
            for panel in self.panels:
                panel.clear(keep=artists)
                for axis in (panel.axes.xaxis, panel.axes.yaxis):
                    axis.get_major_ticks()  # made now, so that they take the theme
        return self.figure

    def panel_at(self, x: float, y: float) -> Panel | None:
        """The panel under a point, given in matplotlib's pixels from the bottom left."""
        near = (each for each in self.panels if each.axes.bbox.padded(1).contains(x, y))
        return next(near, None)

    def _still(self) -> Iterator[Artist]:
        for panel in self.panels:
            yield from panel.still(self.picture)

    def _moving(self, position: float, probe: Solution | None) -> Iterator[Artist]:
        for panel in self.panels:
            yield from panel.moving(self.picture, position, probe)

    def _make_panels(self, kinds: list[PanelKind]) -> None:
        """A panel that stays in its place is kept. A new one takes over the old one's axes."""
        pairs = enumerate(zip(self.kinds, kinds, strict=False))
        staying = {at: self.panels[at] for at, (old, new) in pairs if old == new}
        for panel in set(self.panels) - set(staying.values()):
            panel.clear(keep=[])
        if len(kinds) != len(self.kinds):
            self._make_axes(len(kinds))
        self.kinds = kinds
        self.panels = [
            staying.get(at) or kind.panel_class(self.figure.axes[at], *kind.arguments)
            for at, kind in enumerate(kinds)
        ]

    def _make_axes(self, count: int) -> None:
        """Axes are slow to make, so only the missing ones are added."""
        with theme.applied():
            while len(self.figure.axes) < count:
                self.figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        for spare in self.figure.axes[count:]:
            self.figure.delaxes(spare)
        self._start_afresh()

    def _place(self, parts: list[Header | Placement]) -> None:
        """Put on the figure whichever of these parts have changed."""
        placed = []
        earlier: list[Any] = self._placed or [(None, [])] * len(parts)
        for part, (before, lettering) in zip(parts, earlier, strict=True):
            if part != before:
                for artist in lettering:
                    artist.remove()
                with theme.applied():
                    lettering = part.put_on(self.figure)
            placed.append((part, lettering))
        self._placed = placed

    def _themed(self, part: Header | Placement, lettering: list[Artist]) -> Iterator[Artist]:
        with theme.applied():  # matplotlib makes ticks only as it draws them
            yield part.axes if isinstance(part, Placement) else self.figure.patch
            yield from lettering

    def _start_afresh(self) -> None:
        for _, lettering in self._placed:
            for artist in lettering:
                artist.remove()
        self._placed, self._layers = [], Layers()


def _fitting_zoom(size: tuple[int, int], panels: int) -> float:
    """A larger picture gets larger text, not more empty space."""
    width, height = size
    comfortable = max(panels, 2) * (160_000 if width > 2.4 * height else 225_000)  # square pixels
    return min(math.sqrt(width * height / comfortable), height / 400)
