"""Each parameter, step by step, on its way to its best value."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.layout import Box
from visualiser.views.naming import problem_name
from visualiser.views.panel import (
    AxisScale,
    Framing,
    Panel,
    joined,
    padded,
    sentences,
    within_reach,
)
from visualiser.views.picture import Picture
from visualiser.views.plane import traces_on
from visualiser.views.term_names import (
    MARGIN_FOR_NAMES,
    MOST_CURVES,
    curve_styles,
    largest,
    names_in_margin,
    term_colours,
    term_names,
)
from visualiser.views.time_axis import TimeAxis, busy_until, so_far


class Parameters(Panel):
    def __init__(self, axes: Axes, index: int) -> None:
        super().__init__(axes)
        self.index = index  # among the picture's kinds of problem

    def frame(self, picture: Picture, box: Box) -> Framing:
        problem, traces = picture.problems[self.index], traces_on(picture, self.index)
        calm = [trace for trace in traces if trace.run.status != "diverged"]
        values = [0 * traces[0].run.theta, *(trace.run.thetas[0] for trace in traces)]
        values += [trace.run.thetas[trace.steps] for trace in calm]
        # An optimum that descent never comes near would flatten the curves.
        if problem.exact and not (calm and _is_far(problem.exact.theta, np.vstack(values))):
            values.append(problem.exact.theta)
        self._sizes = np.abs(np.vstack(values)).max(axis=0)
        has_swings = len(calm) < len(traces) and picture.show_exact
        limits = padded(np.vstack(values), 1 if has_swings else 0.08)
        busy = busy_until(calm, lambda each: each.run.thetas[each.steps]) if calm else 0
        self.time = TimeAxis.of(picture, traces, busy)
        self._room = MARGIN_FOR_NAMES * box.width + 6  # a name may reach beyond the axes
        note = sentences(
            "Dashes mark the best values." if problem.exact and picture.show_exact else "",
            f"These are the {MOST_CURVES} largest." if len(problem.terms) > MOST_CURVES else "",
        )
        scaled = "scaled " if problem.scaling != "none" else ""
        y = AxisScale(f"{scaled}parameter", limits)
        title = self.time.title("parameters", problem_name(problem, picture.problems))
        x = self.time.scale(MARGIN_FOR_NAMES / (1 - MARGIN_FOR_NAMES))
        return Framing(title, note, x, y)

    def still_depends_on(self, picture: Picture) -> object:
        return super().still_depends_on(picture), self.time, self._shown(picture)

    def _shown(self, picture: Picture) -> list[int]:
        count = len(picture.problems[self.index].terms)
        if count != len(self._sizes):  # the terms have changed since the axes were framed
            return list(range(min(count, MOST_CURVES)))
        return largest(self._sizes, MOST_CURVES)

    def still(self, picture: Picture) -> Iterator[Artist]:
        yield from self.time.shading(self)
        yield self.line("zero", [0, self.time.width], [0, 0], color=theme.RULES, linewidth=1)
        if (exact := picture.problems[self.index].exact) and picture.show_exact:
            for term, colour in term_colours(self._shown(picture)).items():
                level = within_reach(exact.theta[[term, term]], self.framing.y.limits)
                # Faint, because the names are written over them.
                style = theme.exact_line(color=colour, linewidth=1, alpha=0.4)
                yield self.line(("best", term), [0, self.time.width], level, **style)

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        problem, traces = picture.problems[self.index], traces_on(picture, self.index)
        shown = self._shown(picture)
        for index, trace in reversed(list(enumerate(traces))):
            thetas = within_reach(trace.run.thetas[trace.steps], self.framing.y.limits)
            curves = {}
            for term in sorted(shown):
                times, heights = so_far(trace, thetas[:, term], position)
                curves[term] = np.column_stack([self.time.place(times), heights])
            if len(traces) > 1:  # then a colour means a run
                points = joined(list(curves.values()))
                yield self.line(("run", index), *points.T, color=trace.colour, linewidth=2)
            else:
                for term, style in curve_styles(shown).items():
                    yield self.line(term, *curves[term].T, **style)
            ends = np.array([curve[-1] for curve in curves.values()])
            yield self.line(("now", index), *ends.T, **theme.badge(trace.colour, 9))
        names = term_names(picture, problem, shown, self._room)
        now = np.clip(traces[0].theta_at(position), *self.framing.y.limits)
        x = self.beside(min(ends[0, 0], self.time.width), 0, 9, 0)[0]  # the first run came last
        colour = traces[0].colour if len(traces) > 1 else None
        yield from names_in_margin(self, x, names, now, "left", colour)


def _is_far(best: np.ndarray, thetas: np.ndarray) -> bool:
    return bool(np.abs(best).max() > 4 * np.abs(thetas).max() > 0)
