"""The cost as a map: contours, the optimum, and the path that descent takes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.path import Path

from visualiser.data.dataset import Array
from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.constraint import equal_penalty
from visualiser.views.contour_values import rounded, values_on
from visualiser.views.landscape import landscape
from visualiser.views.layout import Box
from visualiser.views.naming import problem_name
from visualiser.views.panel import (
    AxisScale,
    Framing,
    LegendEntries,
    Panel,
    polygon,
    sentences,
    title_of,
)
from visualiser.views.picture import Picture, Trace
from visualiser.views.plane import Plane, anchor, curvature, pair_on, parameter_label, traces_on
from visualiser.views.requirements import has_constraint
from visualiser.views.tracer import Tracer

LEVELS = 11
STEPS_DOTTED = 60
GRADIENT = {"color": theme.INK, "linewidth": 2.2}
CONSTRAINT = {"color": theme.POSITIVE, "linewidth": 2}
UNPENALISED = {"color": theme.INK, "linewidth": 1.4, "linestyle": (0, (1, 1.8))}


class Contour(Panel):
    takes_pointer = True

    def __init__(self, axes: Axes, index: int) -> None:
        super().__init__(axes)
        self.index = index  # among the picture's kinds of problem

    def frame(self, picture: Picture, box: Box) -> Framing:
        plane = self.plane = Plane.around(picture, self.index, box.width / box.height)
        problem = picture.problems[self.index]
        low, high = plane.centre - plane.reach, plane.centre + plane.reach
        x, y = (
            AxisScale(parameter_label(picture, problem, plane.pair[side]), (low[side], high[side]))
            for side in (0, 1)
        )
        note = sentences(
            plane.note(picture, self.index) or "Each point is one possible fit.",
            "" if plane.equal_scales else "The axes have different scales.",
        )
        return Framing(title_of("contour", problem_name(problem, picture.problems)), note, x, y)

    def legend(self, picture: Picture) -> LegendEntries:
        problem = picture.problems[self.index]
        if self.index == 0:
            yield "start", theme.start_ring(theme.MUTED if picture.runs[1:] else theme.DESCENT)
            if picture.optima:
                yield "optimum", theme.star()
            if picture.shows("gradient") and self.takes_pointer:
                yield "gradient", GRADIENT
        if self._shows_constraint(picture) and self.takes_pointer:
            yield "equal penalty", CONSTRAINT
            if problem.exact and picture.show_exact:
                yield "unpenalised cost", UNPENALISED

    def _shows_constraint(self, picture: Picture) -> bool:
        return picture.shows("constraint") and has_constraint(picture.problems[self.index])

    def follow(self, picture: Picture) -> None:
        """Take the picture's problem, which may have fewer terms than when the axes were framed."""
        self.problem, self.through = picture.problems[self.index], anchor(picture, self.index)
        if max(self.plane.pair) >= len(self.through):
            self.plane = replace(self.plane, pair=pair_on(picture, self.index))

    def still(self, picture: Picture) -> Iterator[Artist]:
        self.follow(picture)
        x, y, costs, levels = self.terrain()
        # The square root turns a bowl into a cone, on which straight lines between grid points
        # are nearly exact.
        heights, roots = np.sqrt(costs - costs.min()), np.sqrt(np.maximum(levels - costs.min(), 0))
        shades = relief()(np.linspace(0, 1, len(levels) + 1))
        edges = np.unique(np.concatenate([[-1], roots, [np.inf]]))
        tracer = Tracer(x, y, heights)
        yield self.shapes("bands", tracer.bands(edges), shades, linewidths=0, antialiaseds=False)
        lines = [tracer.outline(root) for root in roots]
        yield self.line("levels", *np.vstack(lines).T, color=theme.CONTOUR_LINES, linewidth=0.9)
        contours = list(zip(levels.tolist(), lines, strict=True))
        if picture.show_exact and (optima := self._line_of_optima()) is not None:
            yield self.line("optima", *optima.T, **theme.exact_line())
            del contours[0]  # its value would be written on that line
        # Descent usually starts from zero, so the values keep clear of the way from there.
        way = np.linspace(0, self.through[self.plane.pair], 8)
        yield from values_on(self, dict(contours), way)
        if self._shows_constraint(picture) and self.problem.exact and picture.show_exact:
            yield self._unpenalised(x, y, costs)

    def _line_of_optima(self) -> Array | None:
        """If the valley's floor is level, every point along it is an optimum."""
        if self.problem.exact is None or self.problem.exact.unique:
            return None
        curvatures, directions = np.linalg.eigh(curvature(self.problem, self.plane.pair))
        if curvatures[0] >= 1e-14 * curvatures[1]:  # it is level in a direction that isn't shown
            return None
        along = 4 * np.hypot(*self.plane.reach) * directions[:, 0]
        return self.through[self.plane.pair] + np.array([-along, along])

    def _unpenalised(self, x: Array, y: Array, costs: Array) -> Artist:
        """The contour of the cost without its penalty that just touches the penalty's shape."""
        problem, points = self.problem, np.column_stack([x.ravel(), y.ravel()])
        thetas = self.plane.thetas(problem, self.through, points)
        losses = costs - problem.multiplier * problem.penalty.value(thetas).reshape(x.shape)
        level = problem.cost(self.through) - problem.multiplier * problem.penalty.value(
            self.through
        )
        return self.line("unpenalised", *Tracer(x, y, losses).outline(level).T, **UNPENALISED)

    def terrain(self) -> tuple[Array, Array, Array, Array]:
        """A grid of points, the cost at each, and the costs at which to draw contours.

        The grid lies along the valley and is finest on its floor, so that however narrow the
        valley is, its contours are smooth.
        """
        plane = self.plane
        middle = np.clip(plane.to_unit(self.through[plane.pair]), -1, 1)
        spacing = np.linspace(-1, 1, 61 if self.problem.mean_loss.is_quick else 45)
        spacing *= np.abs(spacing) * 1.42 * (1 + np.abs(middle).max())
        grid = np.stack(np.meshgrid(spacing, spacing), axis=-1).reshape(-1, 2)
        unit_points = middle + grid @ plane.principal_axes(self.problem)
        points = plane.from_unit(unit_points)
        costs = landscape(self.problem, plane.thetas(self.problem, self.through, points))
        heights = np.sqrt(costs - costs.min())

        away = np.abs(unit_points).max(axis=1)
        top = heights[away <= 1.05].max() or 1.0
        floor_at_edge = heights[away > 1].min()
        lowest = np.clip(0.25 * floor_at_edge / top, 0.015, 0.05)
        levels = top * np.linspace(np.sqrt(lowest), 0.97, LEVELS) ** 2
        x, y, costs = (each.reshape(len(spacing), -1) for each in (*points.T, costs))
        return x, y, costs, rounded(costs.min() + levels**2, costs.min())

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        trace = traces_on(picture, self.index)[0]
        theta = trace.theta_at(position)
        is_in_sight = np.abs(self.plane.to_unit(theta[self.plane.pair])).max() <= 1
        if self._shows_constraint(picture) and is_in_sight:
            edge = equal_penalty(self.problem, self.plane.pair, theta[self.plane.pair])
            yield self.shapes(
                "inside", [polygon(edge)], to_rgba(theme.POSITIVE, 0.14), linewidths=0
            )
            yield self.line("constraint", *edge.T, **CONSTRAINT)
        if picture.shows("gradient") and is_in_sight:
            yield from self._gradient(trace, theta)
        yield from self.paths(picture, position, probe)

    def _gradient(self, trace: Trace, theta: Array) -> Iterator[Artist]:
        """The direction is true. The length shrinks only slowly, so that it stays in sight."""
        pair = self.plane.pair
        now, first = (self.problem.gradient(each)[pair] for each in (theta, trace.run.thetas[0]))
        size, first_size = np.hypot(*(now / self.pixel)), np.hypot(*(first / self.pixel))
        if not size > 1e-5 * first_size > 0:
            return
        pixels = (
            26 + 0.2 * min(2 * self.plane.reach / self.pixel) * min(size / first_size, 1) ** 0.5
        )
        shaft, tip = (theta[pair] + now / size * length for length in (pixels - 10, pixels))
        yield self.line("gradient", *np.transpose([theta[pair], shaft]), **GRADIENT)
        head = self._arrow(np.array([theta[pair], tip]), 13)
        yield self.shapes("gradient's head", [head], theme.INK, linewidths=0)

    def paths(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        # The first run goes on top, unless it diverges: then it would scribble over the others.
        traces = list(enumerate(traces_on(picture, self.index)))[::-1]
        if len(traces) > 1:
            traces.sort(key=lambda pair: pair[1].run.status != "diverged")
        for index, trace in traces:
            yield from self._path(index, trace, position, len(traces) > 2)
        if self.problem.exact and picture.show_exact:
            yield self.line("optimum", *self._spot(self.through), **theme.star())
        if probe and probe.problem is self.problem:
            yield self.line("probe", *self._spot(probe.theta), **theme.ring(theme.INK, 12))

    def _spot(self, theta: Array) -> Array:
        return self.place(self.plane.to_unit(theta[None, self.plane.pair])).T

    def _path(self, index: int, trace: Trace, position: float, is_race: bool) -> Iterator[Artist]:
        unit_points, heading = self.plane.path(trace, position)
        x, y = self.place(unit_points).T
        colour = trace.colour
        # A path that bounces to and fro for long is drawn finer, or it would become a solid slab.
        length = np.minimum(np.abs(np.diff(unit_points, axis=0)).max(axis=1), 2).sum()
        width = round(min(max(40 / (length + 1), 0.3), 1.9), 1)
        yield self.line(("path", index), x, y, color=colour, linewidth=width)
        dotted = min(len(x) - 1, STEPS_DOTTED)
        yield self.line(
            ("steps", index), x[:dotted], y[:dotted], **theme.dots(colour, 3 if is_race else 5)
        )
        yield self.line(("start", index), x[:1], y[:1], **theme.start_ring(colour))
        if heading is None:
            yield self.line(
                ("now", index), x[-1:], y[-1:], **theme.badge(colour, 11 if is_race else 15)
            )
        else:
            ends = np.array(
                [unit_points[-1] - 1e-3 * heading / np.hypot(*heading), unit_points[-1]]
            )
            yield self.shapes(
                ("arrow", index), [self._arrow(self.place(ends))], colour, linewidths=0
            )

    def place(self, unit_points: Array) -> Array:
        """Where points of the unit square are drawn."""
        return self.plane.from_unit(unit_points)

    def _arrow(self, ends: Array, length: float = 20) -> Path:
        """A head on the end of this short line."""
        to_pixels = self.axes.transData
        tail, tip = to_pixels.transform(ends)
        along = (tip - tail) / (np.hypot(*(tip - tail)) or 1) * self.axes.figure.dpi / theme.DPI
        across = np.array([-along[1], along[0]])
        base = tip - length * along
        corners = [tip, base + 0.4 * length * across, base - 0.4 * length * across, tip]
        return Path(to_pixels.inverted().transform(corners), closed=True)


@cache
def relief() -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("relief", [theme.VALLEY, theme.HILLTOP])
