"""The fit for softmax: the region in which each label is the most probable one."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_rgba

from visualiser.data.dataset import Array
from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.fit import PROBE, Fit, feature_scale
from visualiser.views.layout import Box
from visualiser.views.panel import AxisScale, Framing, joined
from visualiser.views.picture import Picture
from visualiser.views.tracer import Tracer


class RegionFit(Fit):
    """For two features."""

    takes_pointer = shows_features = True
    grid_shape = (70, 70)

    def spots(self, picture: Picture, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], x[:, 1]

    def frame(self, picture: Picture, box: Box) -> Framing:
        note = "The shading shows the most probable label."
        return self.framed(picture, note, feature_scale(picture, 0), feature_scale(picture, 1))

    def still(self, picture: Picture) -> Iterator[Artist]:
        self.begin(picture)
        scales = zip((self.framing.x, self.framing.y), self.grid_shape, strict=True)
        self._x, self._y = np.meshgrid(*(np.linspace(*each.limits, n) for each, n in scales))
        self._cases = np.column_stack([self._x.ravel(), self._y.ravel()])[
            :, : picture.data.x.shape[1]
        ]
        yield from self.still_fits(picture, self._lines)
        yield from self.points(picture)
        yield from self.marks(picture)

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        fits = [Solution(each.run.problem, each.theta_at(position)) for each in picture.traces]
        leads = self._leads(fits[0])
        regions = [lead.bands([0, np.inf])[0] for lead in leads]
        shades = [to_rgba(theme.label_dots(index, 0)["color"], 0.16) for index in range(len(leads))]
        yield self.shapes("regions", regions, shades, linewidths=0)
        for index, trace in reversed(list(enumerate(picture.traces))):
            lines = self._lines(fits[index], None if index else leads)
            yield self.line(("run", index), *lines, color=trace.colour, linewidth=3)
        if probe:
            yield self.line("probe", *self._lines(probe), **PROBE)
        yield from self.rows_in_use(picture, position)
        if case := picture.new_case:
            height = case[1] if len(case) > 1 else fits[0].predict([case]).max()
            yield self.line("case", case[:1], [height], **theme.badge(theme.INK, 11, "D"))

    def _lines(self, fit: Solution, leads: list[Tracer] | None = None) -> Array:
        return np.vstack([lead.outline(0) for lead in (leads or self._leads(fit))[:-1]]).T

    def _leads(self, fit: Solution) -> list[Tracer]:
        """For each label, how far its score is above the best of the others, all over the grid."""
        scores = self.scores(fit.problem, fit.theta, "grid", self._cases).T
        leads = [own - np.delete(scores, at, axis=0).max(axis=0) for at, own in enumerate(scores)]
        return [Tracer(self._x, self._y, lead.reshape(self._x.shape)) for lead in leads]


class ProbabilityFit(RegionFit):
    """For one feature: each label's probability is a curve, and its rows are marked below."""

    takes_pointer = shows_features = False
    grid_shape = (160, 2)

    def spots(self, picture: Picture, x: Array, y: Array) -> tuple[Array, Array]:
        return x[:, 0], -0.07 - 0.13 * y / max(len(picture.problem.labels) - 1, 1)

    def frame(self, picture: Picture, box: Box) -> Framing:
        y = AxisScale("probability", (-0.27, 1.05), names=((0, "0"), (0.5, "0.5"), (1, "1")))
        note = "Each curve is one label's probability. The shading shows the highest."
        return self.framed(picture, note, feature_scale(picture, 0), y)

    def _lines(self, fit: Solution, leads: list[Tracer] | None = None) -> Array:
        across = self._x[0]
        scores = self.scores(fit.problem, fit.theta, "curve", across[:, None])
        curves = fit.problem.loss.predict(scores).reshape(len(across), -1).T
        return joined([np.column_stack([across, curve]) for curve in curves]).T
