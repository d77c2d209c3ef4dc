"""Which panels a picture gets, where they go, and the lettering round them."""

import math
from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from visualiser.views import decoration, layout, theme
from visualiser.views.contour import Contour
from visualiser.views.convergence import Convergence
from visualiser.views.decoration import EDGE, LEGEND_LINE, LegendEntry
from visualiser.views.fit_boundary import BoundaryFit
from visualiser.views.fit_curve import CurveFit
from visualiser.views.fit_predicted import PredictedFit
from visualiser.views.layout import Box
from visualiser.views.panel import Framing, Panel
from visualiser.views.picture import Picture
from visualiser.views.surface import Surface

COUNTER_WIDTH = 310


def panel_kinds(picture: Picture) -> list[tuple[Any, ...]]:
    """The class of each panel that the picture needs, with its arguments."""
    features = len(picture.data.x_names)
    has_boundary = features == 2 and picture.problem.model == "logistic"
    problems = range(len(picture.kinds))
    kinds: dict[str, list[tuple[Any, ...]]] = {
        "fit": [(CurveFit if features == 1 else BoundaryFit if has_boundary else PredictedFit,)],
        "contour": [(Contour, index) for index in problems],
        "surface": [(Surface, index) for index in problems],
        "convergence": [(Convergence, False)],
        "gap": [(Convergence, True)],
    }
    return [kind for name in picture.panels for kind in kinds[name]]


@dataclass(frozen=True)
class Composition:
    """Everything in the slowest layer. Two that are equal draw the same."""

    area: Box
    title: str
    legend: list[LegendEntry]
    legend_box: Box
    counter_place: tuple[float, float]  # the right end of its baseline
    panels: list[tuple[Framing, Box, Box]]  # each with its cell, and the axes' box in that

    @classmethod
    def of(cls, picture: Picture, panels: list[Panel], area: Box, counter: bool) -> "Composition":
        """This also gives each panel its framing."""
        top, width = 8 + 30 * bool(picture.title), area.width - 2 * EDGE
        counter_place = (area.width - EDGE, top + 15)
        if counter and area.width > 2.6 * COUNTER_WIDTH:
            width -= COUNTER_WIDTH
        elif counter:
            top += LEGEND_LINE
        entries = _legend_entries(picture, panels)
        height = LEGEND_LINE * math.ceil(len(entries) / decoration.legend_columns(entries, width))
        cells = layout.cells(area.inset(0, top + height + 4, 0, 0), len(panels))
        if len(picture.kinds) == 2 and len(cells) == 4 and cells[1].top != cells[2].top:
            cells = [cells[place] for place in (0, 2, 3, 1)]  # keep the two contours side by side
        framed = _frame(picture, panels, cells)
        return cls(
            area, picture.title, entries, Box(EDGE, top, width, height), counter_place, framed
        )

    def put_on(self, figure: Figure) -> list[Artist]:
        """Arrange the figure's axes, and return the lettering that was added."""
        area = self.area
        lettering = [decoration.legend(figure, self.legend, self.legend_box)]
        if self.title:
            size = min(21, (area.width - 2 * EDGE) / len(self.title) / 0.7)
            lettering.append(
                decoration.write(figure, EDGE, 28, self.title, fontsize=size, weight="bold")
            )
        for axes, (framing, cell, inner) in zip(figure.axes, self.panels, strict=True):
            left, bottom = inner.left / area.width, 1 - (inner.top + inner.height) / area.height
            axes.set_position((left, bottom, inner.width / area.width, inner.height / area.height))
            decoration.decorate(axes, framing, cell, inner)
            lettering += decoration.headings(figure, framing, cell)
        return lettering


def _frame(
    picture: Picture, panels: list[Panel], cells: list[Box]
) -> list[tuple[Framing, Box, Box]]:
    """Margins depend on the labels, and a contour's limits on the margins, so it goes twice."""
    note_lines: dict[float, int] = {}  # the most in each row of panels
    for panel, cell in zip(panels, cells, strict=True):
        panel.framing = panel.frame(picture, cell.inset(64, 47, EDGE, decoration.BOTTOM_MARGIN))
        lines = len(decoration.note_lines(panel.framing, cell))
        note_lines[cell.top] = max(lines, note_lines.get(cell.top, 0))

    framed = []
    for panel, cell in zip(panels, cells, strict=True):
        left = decoration.left_margin(panel.framing, cell)
        top = 31 + decoration.LINE * note_lines[cell.top]
        bottom = EDGE if panel.framing.bare else decoration.BOTTOM_MARGIN
        inner = Box(*map(round, cell.inset(left, top, EDGE + 2, bottom)))
        if isinstance(panel, Contour):
            panel.framing = panel.frame(picture, inner)
        framed.append((panel.framing, cell, inner))
    return framed


def _legend_entries(picture: Picture, panels: list[Panel]) -> list[LegendEntry]:
    entries = [(each.label, {"color": each.colour, "linewidth": 3.4}) for each in picture.traces]
    if picture.optima:
        methods = {optimum.problem.exact_method for optimum in picture.optima}
        name = methods.pop() if len(methods) == 1 else "exact solutions"
        entries.append((name, theme.exact_line(linestyle=(0, (4, 3)))))
    return entries + [entry for panel in panels for entry in panel.legend(picture)]
