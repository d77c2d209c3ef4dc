"""The fit for two features and two labels: the decision boundary, and probability as shading."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba

from visualiser.data.dataset import Array
from visualiser.engine.classification import log_odds
from visualiser.engine.objective import Objective
from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.fit import PROBE, TRAIL, Fit, feature_scale, trail
from visualiser.views.layout import Box
from visualiser.views.panel import Framing, LegendEntries, joined, threshold_choice
from visualiser.views.picture import Picture
from visualiser.views.tracer import Tracer

# Flat bands, not a smooth gradient: they can be read, and only their edges change between frames.
CHANCES = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
SHADES = [to_rgba(theme.POSITIVE, alpha) for alpha in (0.04, 0.09, 0.15, 0.21, 0.28)]


class BoundaryFit(Fit):
    takes_pointer = shows_features = True

    def spots(self, picture: Picture, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], x[:, 1]

    def frame(self, picture: Picture, box: Box) -> Framing:
        note = f"Darker shading means a higher probability of {picture.problem.labels[1]}."
        return self.framed(picture, note, feature_scale(picture, 0), feature_scale(picture, 1))

    def legend(self, picture: Picture) -> LegendEntries:
        yield from super().legend(picture)
        if picture.shows("trail"):
            yield "earlier steps", {"color": picture.traces[0].colour, **TRAIL}

    def chosen_at(self, picture: Picture, x: float, y: float) -> dict[str, Any]:
        """The threshold that puts the first run's last boundary through this place."""
        problem = picture.problem
        scores = problem.scores(picture.runs[0].theta, problem.features.columns(np.array([[x, y]])))
        return threshold_choice(picture, problem.loss.predict(scores)[0])

    def still(self, picture: Picture) -> Iterator[Artist]:
        self.begin(picture)
        count = 60 if any(problem.degree > 1 for problem in picture.problems) else 2
        sides = (np.linspace(*scale.limits, count) for scale in (self.framing.x, self.framing.y))
        self._x, self._y = np.meshgrid(*sides)
        self._cases = np.column_stack([self._x.ravel(), self._y.ravel()])
        self._levels = np.append(log_odds(CHANCES), np.inf)
        yield from self.points(picture)
        yield from self.marks(picture)

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        self._threshold = picture.cut
        traces = picture.traces
        tracers = [self._tracer(each.run.problem, each.theta_at(position)) for each in traces]
        yield self.shapes("shading", tracers[0].bands(self._levels), SHADES, linewidths=0)
        yield from self.still_fits(picture, self._boundary_of)
        if picture.shows("trail"):
            first = picture.traces[0]
            earlier = [Solution(picture.problem, each) for each in trail(first, position)]
            lines = [self._boundary_of(fit).T for fit in earlier]
            yield self.line("trail", *joined(lines).T, color=first.colour, **TRAIL)
        for index, trace in reversed(list(enumerate(traces))):
            boundary = tracers[index].outline(self._level(trace.run.problem)).T
            yield self.line(("run", index), *boundary, color=trace.colour, linewidth=3.4)
        if probe:
            yield self.line("probe", *self._boundary_of(probe), **PROBE)
        yield from self.rows_in_use(picture, position)
        if case := picture.new_case:
            yield self.line("case", case[:1], case[1:], **theme.badge(theme.INK, 11, "D"))

    def _tracer(self, problem: Objective, theta: Array) -> Tracer:
        scores = self.scores(problem, theta, "grid", self._cases)
        return Tracer(self._x, self._y, scores.reshape(self._x.shape))

    def _level(self, problem: Objective) -> float:
        """The score at which the predicted label changes."""
        if not problem.labels:  # a linear model's score is its prediction
            return self._threshold
        return float(np.clip(log_odds(self._threshold), -1e300, 1e300))

    def _boundary_of(self, fit: Solution) -> Array:
        return self._tracer(fit.problem, fit.theta).outline(self._level(fit.problem)).T
