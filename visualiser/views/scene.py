"""The Scene: a figure of any step, quickly.

It is drawn in three layers, and a copy is saved after each of the first two. The axes and all text
change rarely and are slow; the data and contours change when a point is dragged; and only the few
artists of the step are drawn for every frame.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from visualiser.engine.solution import Solution
from visualiser.views import decoration, layout, theme
from visualiser.views.contour import Contour
from visualiser.views.convergence import Convergence
from visualiser.views.fit_boundary import BoundaryFit
from visualiser.views.fit_curve import CurveFit
from visualiser.views.fit_predicted import PredictedFit
from visualiser.views.layout import Box
from visualiser.views.panel import Panel
from visualiser.views.picture import Picture
from visualiser.views.surface import Surface

Pixels = NDArray[np.uint32]  # height × width, each pixel's four bytes being R, G, B and A

COUNTER_WIDTH = 250


class Scene:
    def __init__(
        self,
        picture: Picture,
        size: tuple[int, int],
        zoom: float | None = None,
        counter: bool = False,
        figure_class: type[Figure] = Figure,
    ) -> None:
        """`zoom` is real pixels per layout pixel. `counter` leaves room for the step and cost."""
        self._has_counter = counter
        zoom = zoom or _fitting_zoom(size, len(panel_kinds(picture)))
        with theme.applied():
            self.figure = figure_class(dpi=theme.DPI * zoom)
        self.resize(size, zoom)
        self._canvas = FigureCanvasAgg(self.figure)
        self.panels: list[Panel] = []
        self._kinds: list[tuple[Any, ...]] = []
        self._lettering: list[Artist] = []
        self._stilled: object = None
        self._axes_layer: Any = None
        self._data_layer: Any = None
        self.show(picture)

    def resize(self, size: tuple[int, int], zoom: float) -> None:
        """To be followed by `show`."""
        self.size, self.zoom = size, zoom
        self.area = Box(0, 0, size[0] / zoom, size[1] / zoom)
        self.figure.set_dpi(dpi := theme.DPI * zoom)
        self.figure.set_size_inches((size[0] + 1e-6) / dpi, (size[1] + 1e-6) / dpi)
        self._framed: object = None

    def show(self, picture: Picture, reframe: bool = True) -> None:
        """Take a new picture. While a control is moving, the axes can be left as they are."""
        self.picture = picture
        if panel_kinds(picture) != self._kinds:
            self._make_panels()
            reframe = True
        if reframe:
            self._frame()
        stilled = (
            picture.kinds,
            picture.show_exact,
            picture.marked_rows,
            picture.left_out,
            self._framed,
        )
        if stilled != self._stilled or (reframe and not all(each.exact for each in picture.kinds)):
            self._stilled, self._data_layer = stilled, None

    def draw(self, position: float, probe: Solution | None = None) -> Pixels:
        """The picture at this position. The array is reused by the next call."""
        renderer = self._canvas.get_renderer()
        if self._data_layer is None:
            if self._axes_layer is None:
                with theme.applied():
                    self._canvas.draw()
                self._axes_layer = renderer.copy_from_bbox(self.figure.bbox)
            else:
                renderer.restore_region(self._axes_layer)
            for artist in self._still():
                artist.draw(renderer)
            self._data_layer = renderer.copy_from_bbox(self.figure.bbox)
        else:
            renderer.restore_region(self._data_layer)
        for artist in self._moving(position, probe):
            artist.draw(renderer)
        return np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]

    def freeze(self, position: float) -> Figure:
        """An ordinary Figure of one position. The Scene is not to be used afterwards."""
        artists = [*self._still(), *self._moving(position, None)]
        for order, artist in enumerate(artists):
            artist.set(animated=False, zorder=3 + order / len(artists))
        with theme.applied():
            words = self.picture.counter(position)
            decoration.write(self.figure, *self.counter_place, words, ha="right")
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

    def _make_panels(self) -> None:
        """Axes are slow to make, so new panels take over the old ones'."""
        self._kinds = panel_kinds(self.picture)
        for panel in self.panels:
            panel.clear(keep=[])
        with theme.applied():
            while len(self.figure.axes) < len(self._kinds):
                self.figure.add_axes((0, 0, 1, 1), autoscale_on=False)
        for spare in self.figure.axes[len(self._kinds) :]:
            self.figure.delaxes(spare)
        pairs = zip(self._kinds, self.figure.axes, strict=True)
        self.panels = [kind(axes, *details) for (kind, *details), axes in pairs]
        self._framed = None

    def _frame(self) -> None:
        picture, area = self.picture, self.area
        entries = self._legend_entries()
        top = 8 + 30 * bool(picture.title)
        legend_width = area.width - 2 * decoration.EDGE
        self.counter_place = (area.width - decoration.EDGE, top + 15)
        if self._has_counter and area.width > 2.6 * COUNTER_WIDTH:
            legend_width -= COUNTER_WIDTH
        elif self._has_counter:
            top += decoration.LEGEND_LINE
        lines = math.ceil(len(entries) / decoration.legend_columns(entries, legend_width))
        below = area.inset(0, top + lines * decoration.LEGEND_LINE + 4, 0, 0)
        cells = layout.cells(below, len(self.panels))
        inners = self._fit_panels(cells)

        framed = (
            [panel.framing for panel in self.panels],
            inners,
            entries,
            picture.title,
            self.size,
        )
        if framed == self._framed:
            return
        self._framed, self._axes_layer = framed, None
        for artist in self._lettering:
            artist.remove()
        with theme.applied():
            self._lettering = [decoration.legend(self.figure, entries, top, legend_width)]
            if picture.title:
                size = min(21, legend_width / len(picture.title) / 0.7)
                style = {"fontsize": size, "weight": "bold"}
                title = decoration.write(self.figure, decoration.EDGE, 28, picture.title, **style)
                self._lettering.append(title)
            for panel, cell, inner in zip(self.panels, cells, inners, strict=True):
                left, bottom = inner.left / area.width, 1 - (inner.top + inner.height) / area.height
                box = (left, bottom, inner.width / area.width, inner.height / area.height)
                panel.axes.set_position(box)
                decoration.decorate(panel.axes, panel.framing, cell, inner)
                self._lettering += decoration.headings(self.figure, panel.framing, cell)

    def _fit_panels(self, cells: list[Box]) -> list[Box]:
        """Margins depend on the labels and the contour's limits on the margins, so go twice."""
        pairs = list(zip(self.panels, cells, strict=True))
        rough = [
            panel.frame(self.picture, cell.width - 80, cell.height - 95) for panel, cell in pairs
        ]
        notes = [len(decoration.note_lines(*each)) for each in zip(rough, cells, strict=True)]
        inners = []
        for (panel, cell), framing in zip(pairs, rough, strict=True):
            beside = [
                lines for lines, other in zip(notes, cells, strict=True) if other.top == cell.top
            ]
            top = 31 + decoration.LINE * max(beside)
            left = decoration.left_margin(framing, cell)
            bottom = decoration.EDGE if framing.bare else decoration.BOTTOM_MARGIN
            inner = cell.inset(left, top, decoration.EDGE + 2, bottom)
            inner = inner._replace(**{key: round(value) for key, value in inner._asdict().items()})
            panel.framing = framing
            if isinstance(panel, Contour):
                panel.framing = panel.frame(self.picture, inner.width, inner.height)
            inners.append(inner)
        return inners

    def _legend_entries(self) -> list[decoration.LegendEntry]:
        picture = self.picture
        entries = [
            (each.label, {"color": each.colour, "linewidth": 3.4}) for each in picture.traces
        ]
        if picture.optima:
            methods = {optimum.problem.exact_method for optimum in picture.optima}
            name = methods.pop() if len(methods) == 1 else "exact solutions"
            entries.append((name, theme.exact_line()))
        return entries + [entry for panel in self.panels for entry in panel.legend(picture)]


def panel_kinds(picture: Picture) -> list[tuple[Any, ...]]:
    """The class of each panel that the picture needs, with its arguments."""
    features = len(picture.data.x_names)
    two_labels = picture.problem.model == "logistic"
    fit = (
        CurveFit if features == 1 else BoundaryFit if features == 2 and two_labels else PredictedFit
    )
    problems = range(len(picture.kinds))
    kinds: dict[str, list[tuple[Any, ...]]] = {
        "fit": [(fit,)],
        "contour": [(Contour, index) for index in problems],
        "surface": [(Surface, index) for index in problems],
        "convergence": [(Convergence, False)],
        "gap": [(Convergence, True)],
    }
    return [kind for name in picture.panels for kind in kinds[name]]


def _fitting_zoom(size: tuple[int, int], panels: int) -> float:
    """A larger picture gets larger text, not more empty space."""
    width, height = size
    comfortable = max(panels, 2) * (160_000 if width > 2.4 * height else 225_000)  # square pixels
    return math.sqrt(width * height / comfortable)
