"""The fit for one feature: a line with its residuals, or a sigmoid with its threshold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba

from visualiser.data.dataset import Array
from visualiser.engine.objective import Objective
from visualiser.engine.solution import Solution
from visualiser.text import number
from visualiser.views import theme
from visualiser.views.equation import best_equations
from visualiser.views.fit import (
    CROWD,
    PROBE,
    THRESHOLD,
    TRAIL,
    Fit,
    feature_scale,
    target_scale,
    trail,
)
from visualiser.views.layout import Box
from visualiser.views.panel import (
    Framing,
    LegendEntries,
    joined,
    rectangle,
    threshold_choice,
    within_reach,
)
from visualiser.views.picture import Picture, Trace
from visualiser.views.sample import some_rows

MOST_RESIDUALS = 200
MOST_SQUARES = 40
MEAN = {"color": theme.MUTED, "linewidth": 2}
TRUTH = {"color": theme.INK, "linewidth": 1.8, "linestyle": (0, (1, 1.6))}


class CurveFit(Fit):
    takes_pointer = shows_features = shows_equation = True

    def spots(self, picture: Picture, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], y

    def frame(self, picture: Picture, box: Box) -> Framing:
        data, problem = picture.data, picture.problem
        note = "Each thin line is a residual." if len(picture.runs) == 1 else ""
        if problem.labels:
            note = "The dashed grey line is the threshold."
        elif picture.shows("squares"):
            note = "Each square's area is a squared error."
            if len(data) > MOST_SQUARES:
                note += f" {MOST_SQUARES} rows have one."
        elif picture.show_exact and picture.runs[0].status == "diverged":
            note = "A diverging line leaves the picture."
        elif note and len(data) > MOST_RESIDUALS:
            note = f"The thin lines are {MOST_RESIDUALS} of the residuals."
        return self.framed(picture, note, feature_scale(picture, 0), target_scale(picture))

    def legend(self, picture: Picture) -> LegendEntries:
        yield from super().legend(picture)
        if picture.shows("mean"):
            yield "mean of y", MEAN
        if picture.shows("truth"):
            yield "true curve", TRUTH
        if picture.shows("trail"):
            yield "earlier steps", {"color": picture.traces[0].colour, **TRAIL}

    def chosen_at(self, picture: Picture, x: float, y: float) -> dict[str, Any]:
        return threshold_choice(picture, y)

    def still(self, picture: Picture) -> Iterator[Artist]:
        self.begin(picture)
        self._grid = np.linspace(*self.framing.x.limits, 160)
        some = np.linspace(0, len(self.rows) - 1, min(len(self.rows), MOST_RESIDUALS)).astype(int)
        x, y = self.places(picture, self.rows[some])
        # One line for all the residuals, broken by NaN, is far quicker than one for each.
        self._residual_x, self._residual_y = np.repeat(x, 3), np.repeat(y, 3)
        self._residual_y[2::3] = np.nan
        self._squared = self.places(picture, self.rows[some_rows(len(self.rows), MOST_SQUARES)])

        if picture.shows("mean"):
            mean = picture.problem.y.mean()
            if picture.shows("squares"):  # R² compares the fit's squares with these
                yield self._squares(
                    "mean's squares", np.full_like(self._squared[1], mean), theme.MUTED
                )
            yield self.line("mean", self._grid[[0, -1]], [mean, mean], **MEAN)
        if picture.shows("truth") and picture.data.truth:
            yield self.line("truth", self._grid, picture.data.truth(self._grid[:, None]), **TRUTH)
        # The exact fits go under the points, so that their bands hide none.
        yield from self.still_fits(
            picture, lambda fit: (self._grid, self._curve(fit.problem, fit.theta))
        )
        yield from self.points(picture)
        yield from self.marks(picture)
        yield from best_equations(self, picture)

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        first = picture.traces[0]
        if picture.problem.labels:
            yield self.line("threshold", self._grid[[0, -1]], [picture.cut] * 2, **THRESHOLD)
        yield from self._extras(picture, position)
        if len(picture.runs) == 1 and not picture.problem.labels:
            yield self._residuals(first, first.theta_at(position))
        for index, trace in reversed(list(enumerate(picture.traces))):
            problem, theta = trace.run.problem, trace.theta_at(position)
            heights = self._curve(problem, theta)
            if problem.labels:
                yield self._threshold(index, heights - picture.cut, trace.colour)
            if len(self.rows) > CROWD:
                yield self.line(("halo", index), self._grid, heights, color="white", linewidth=5.5)
            yield self.line(("run", index), self._grid, heights, color=trace.colour, linewidth=3.4)
        if probe:
            yield self.line("probe", self._grid, self._curve(probe.problem, probe.theta), **PROBE)
        yield from self.rows_in_use(picture, position)
        if picture.new_case:
            yield from self._new_case(picture, picture.new_case[0], position)

    def _new_case(self, picture: Picture, x: float, position: float) -> Iterator[Artist]:
        """Each run's prediction. The highest is written above its mark, and the lowest below."""
        fits = [Solution(each.run.problem, each.theta_at(position)) for each in picture.traces]
        predictions = np.sort(np.concatenate([fit.predict([x]) for fit in fits]))
        bottom, top = limits = self.framing.y.limits
        heights = within_reach(predictions, limits)
        yield self.line("case", [x] * len(fits), heights, **theme.badge(theme.INK, 11, "D"))
        align = "right" if self.share_across(x) > 0.5 else "left"
        for y, up, side in [(predictions[-1], 4, "bottom"), (predictions[0], -9, "top")][
            : len(fits)
        ]:
            if bottom < y < top:
                yield self.label("case", self.beside(x, y, 0, up), number(y, 3), ha=align, va=side)

    def _extras(self, picture: Picture, position: float) -> Iterator[Artist]:
        trace, problem = picture.traces[0], picture.problem
        theta = trace.theta_at(position)
        if picture.shows("trail"):
            is_straight = problem.degree == 1 and not problem.labels
            kept = slice(None, None, 53 if is_straight else 3)  # both keep the grid's two ends
            lines = [
                np.column_stack([self._grid, self._curve(problem, each)])[kept]
                for each in trail(trace, position)
            ]
            yield self.line("trail", *joined(lines).T, color=trace.colour, **TRAIL)
        if picture.shows("squares"):
            scores = self.scores(problem, theta, "squares", self._squared[0][:, None])
            yield self._squares("squares", problem.loss.predict(scores), trace.colour)
        if picture.shows("mean"):
            with np.errstate(over="ignore"):
                words = f"R² = {number(round(Solution(problem, theta).quality, 10), 3)}"
            style = {"color": trace.colour, "va": "top", "fontsize": theme.TEXT, "weight": "bold"}
            yield self.label("R²", self.at(0.03, 0.98), words, **style)

    def _squares(self, name: str, fitted: Array, colour: str) -> Artist:
        """Each has a residual as one side, and reaches towards the middle of the picture."""
        x, y = self._squared
        heights = within_reach(fitted, self.framing.y.limits) - y
        widths = np.abs(heights) * np.divide(*self.pixel)
        widths = np.where(x > np.mean(self.framing.x.limits), -widths, widths)
        squares = [rectangle(*each) for each in zip(x, y, widths, heights, strict=True)]
        style = {"linewidths": 0.8, "edgecolors": to_rgba(colour, 0.5)}
        return self.shapes(name, squares, to_rgba(colour, 0.1), **style)

    def _curve(self, problem: Objective, theta: Array) -> Array:
        heights = problem.loss.predict(self.scores(problem, theta, "grid", self._grid[:, None]))
        return within_reach(heights, self.framing.y.limits)

    def _residuals(self, trace: Trace, theta: Array) -> Artist:
        fitted = self.scores(trace.run.problem, theta, "residuals", self._residual_x[::3, None])
        self._residual_y[1::3] = np.clip(
            trace.run.problem.loss.predict(fitted), *self.framing.y.limits
        )
        return self.line(
            "residuals",
            self._residual_x,
            self._residual_y,
            color=trace.colour,
            alpha=0.3,
            linewidth=1,
            solid_capstyle="butt",
            snap=True,
        )

    def _threshold(self, index: int, excess: Array, colour: str) -> Artist:
        """An upright line wherever the prediction changes from one label to the other."""
        left = np.flatnonzero((excess[:-1] < 0) != (excess[1:] < 0))
        share = excess[left] / (excess[left] - excess[left + 1])
        x = self._grid[left] + share * (self._grid[1] - self._grid[0])
        y = np.tile([*self.framing.y.limits, np.nan], len(x))
        return self.line(("threshold", index), np.repeat(x, 3), y, color=colour, linewidth=1.1)
