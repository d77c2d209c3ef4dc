"""Convergence: the cost at each step against the lowest possible, or the gap between them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from visualiser.data.dataset import Array
from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.layout import Box
from visualiser.views.naming import cost_name
from visualiser.views.panel import (
    ON_A_PHONE,
    AxisScale,
    Framing,
    LegendEntries,
    Panel,
    decades,
)
from visualiser.views.picture import Picture, Trace
from visualiser.views.time_axis import TimeAxis, busy_until, so_far

MOST_GROWTH = 12  # plain axes show the cost up to so many times the first one


class Convergence(Panel):
    def __init__(self, axes: Axes, gap: bool, group: int = 0) -> None:
        super().__init__(axes)
        self.gap = gap
        self.group = group  # among the picture's kinds of cost

    def _traces(self, picture: Picture) -> list[Trace]:
        return picture.cost_groups[self.group]

    def frame(self, picture: Picture, box: Box) -> Framing:
        everyone = self._traces(picture)
        problem = everyone[0].run.problem
        # A run that blows up would flatten the others, and tell a class that is still guessing.
        traces = [trace for trace in everyone if trace.run.status != "diverged"] or everyone
        heights = np.concatenate([self._heights(trace) for trace in traces])
        start = max(self._heights(trace)[0] for trace in traces)
        if len(traces) < len(everyone):
            heights = np.append(heights, 2 * start)
        elif not picture.show_exact:
            heights = np.minimum(heights, 2 * start)
        self.time = TimeAxis.of(picture, everyone, busy_until(traces, self._curve_to_time))
        name = "gap" if self.gap else "convergence"
        title = self.time.title(name, cost_name(problem, picture.problems))

        if self.gap:
            label = "J − minimum" if problem.exact else "cost J"
            note = (
                "A straight line means steady progress."
                if problem.exact
                else "No minimum is known."
            )
            y = AxisScale(f"{label} (log scale)", decades(heights), "log")
            return Framing(title, note, self.time.scale(), y)

        optima = [each.run.problem.exact for each in everyone]
        lowest = min([heights.min(), *(each.cost for each in optima if each)])
        note = "A lower cost is a better fit."
        if problem.data.validation:
            note = "Descent never sees the validation rows."
            held_back = np.concatenate([self._validation(each) for each in traces])
            heights = np.append(heights, np.minimum(held_back, 2 * heights.max()))
            lowest = min(lowest, heights.min())
        if heights.max() > MOST_GROWTH * start > 0 and lowest >= 0:
            leaving = max(_time_above(each, MOST_GROWTH * start) for each in traces)
            if leaving < 3 * traces[0].stride or np.isinf(leaving):
                limits = decades(np.append(heights, max(lowest, 1e-6 * start)), below=0.13)
                y = AxisScale("cost J (log scale)", limits, "log")
                return Framing(title, note, self.time.scale(), y)
            heights = np.minimum(heights, MOST_GROWTH * start)
            self.time = TimeAxis.of(picture, everyone, leaving)
            note = "The cost grows until it leaves the picture."
        # There is always room under the lowest line for its label.
        span = heights.max() - min(lowest, 0) or 1.0
        room = min(21 / min(box.height, ON_A_PHONE[1]), 0.2) * 1.2 * span
        y = AxisScale("cost J", (min(0, lowest - room), heights.max() + 0.07 * span))
        if problem.data.validation and picture.show_exact:
            self._make_room_for_stop(picture, traces[0])
        return Framing(title, note, self.time.scale(), y)

    def _make_room_for_stop(self, picture: Picture, trace: Trace) -> None:
        """The turn in the validation cost must come before the break in the axis."""
        stop = (trace.run.best_step or 0) * trace.stride
        if (self.time.knee or 0) / 1.5 < stop < self.time.end / 10:
            self.time = TimeAxis.of(picture, self._traces(picture), stop)

    def _curve_to_time(self, trace: Trace) -> Array:
        return np.log(self._heights(trace)) if self.gap else trace.costs

    def _heights(self, trace: Trace) -> Array:
        exact = trace.run.problem.exact
        gaps = trace.costs - exact.cost if self.gap and exact else trace.costs
        # A log axis has no zero, and below this floor a difference of costs is rounding anyway.
        floor = max(1e-15 * (exact.cost if exact else 0), 1e-28 * trace.run.problem.unit**2)
        return np.maximum(gaps, floor) if self.gap or gaps.min() >= 0 else gaps

    def _validation(self, trace: Trace) -> Array:
        assert trace.run.validation_costs is not None
        return np.nan_to_num(trace.run.validation_costs[trace.steps], nan=1e300, posinf=1e300)

    def _validation_style(self, picture: Picture, trace: Trace) -> dict[str, Any]:
        if len(picture.runs) == 1:
            return theme.VALIDATION_LINE
        return {"color": trace.colour, "linewidth": 2, "linestyle": (0, (1, 1.5))}

    def legend(self, picture: Picture) -> LegendEntries:
        if picture.data.validation and not self.gap:
            yield "validation cost", self._validation_style(picture, picture.traces[0])

    def still_depends_on(self, picture: Picture) -> object:
        return super().still_depends_on(picture), self.time

    def still(self, picture: Picture) -> Iterator[Artist]:
        yield from self.time.shading(self)
        if self.gap:
            return
        problems = [trace.run.problem for trace in self._traces(picture)]
        optima = [each.exact for each in problems]
        levels = {float(f"{each.cost:.10g}") for each in optima if each and picture.show_exact}
        across, (bottom, top) = self.framing.x.limits, self.framing.y.limits
        for index, cost in enumerate(sorted(levels)):
            level = max(cost, bottom)
            yield self.line(("lowest", index), across, [level, level], **theme.exact_line())
            if len(levels) == 1 and all(optima) and level < top:
                x, y = self.beside(0, level, 6, -7)
                yield self.text("lowest", x, y, "lowest possible", color=theme.EXACT, va="top")

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        traces = self._traces(picture)
        has_validation = picture.data.validation and not self.gap
        if has_validation and picture.show_exact:
            yield from self._early_stop(traces[0], position)
        for index, trace in reversed(list(enumerate(traces))):
            if has_validation:
                style = self._validation_style(picture, trace)
                dot = theme.hollow(theme.dots(style["color"], 9))
                heights = self._validation(trace)
                yield from self._curve(("validation", index), trace, heights, position, style, dot)
            style, dot = {"color": trace.colour, "linewidth": 2.6}, theme.badge(trace.colour)
            yield from self._curve(index, trace, self._heights(trace), position, style, dot)

    def _curve(
        self,
        name: Any,
        trace: Trace,
        heights: Array,
        position: float,
        style: dict[str, Any],
        dot_style: dict[str, Any],
    ) -> Iterator[Artist]:
        bottom, top = self.framing.y.limits
        times, y = so_far(trace, np.clip(heights, bottom, top + 1e3 * (top - bottom)), position)
        x = self.time.place(times)
        yield self.line(("curve", name), x, y, **style)
        if x[-1] <= self.framing.x.limits[1]:
            if y[-1] > top:
                dot_style = dot_style | {"marker": "^"}
            dot = self.line(("now", name), x[-1:], [min(y[-1], top)], **dot_style)
            dot.set_clip_on(False)
            yield dot

    def _early_stop(self, trace: Trace, position: float) -> Iterator[Artist]:
        """It appears when descent gets there, and only if the validation cost rises afterwards."""
        best, costs = trace.run.best_step, trace.run.validation_costs
        assert best is not None
        assert costs is not None
        if trace.step_at(position) < best or costs[-1] <= 1.001 * costs[best]:
            return
        x = float(self.time.place(np.array(best * trace.stride)))
        if (share := self.share_across(x)) > 1 or costs[best] > self.framing.y.limits[1]:
            return
        height = self.at(0, 0.84)[1]
        yield self.line("stop", [x, x], [costs[best], height], color=theme.VALIDATION, linewidth=1)
        yield self.line("stop's dot", [x], [costs[best]], **theme.badge(theme.VALIDATION, 11, "D"))
        align = "left" if share < 0.3 else "right" if share > 0.7 else "center"
        words, place = f"stop early: step {best:,}", self.at(share, 0.87)
        yield self.label("stop", place, words, color=theme.VALIDATION, ha=align)


def _time_above(trace: Trace, cost: float) -> float:
    """When the cost passes this one for good. If it comes back down, that is never."""
    if trace.costs[-1] <= cost:
        return np.inf
    return float(trace.steps[np.flatnonzero(trace.costs <= cost)[-1] + 1] * trace.stride)
