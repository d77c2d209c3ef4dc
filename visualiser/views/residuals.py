"""Residuals against predictions. A pattern here is something that the model has missed."""

from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist

from visualiser.data.dataset import Array
from visualiser.engine.objective import Objective
from visualiser.engine.solution import Solution
from visualiser.views import theme
from visualiser.views.fit import VALIDATION_ENTRY, column_label, target_limits
from visualiser.views.layout import Box
from visualiser.views.panel import (
    AxisScale,
    Framing,
    LegendEntries,
    Panel,
    sentences,
    title_of,
    within_reach,
)
from visualiser.views.picture import Picture
from visualiser.views.sample import RowSample, sample_note

MOST_ROWS = 400
OUT_OF_SIGHT = "These residuals are too large to show."


class Residuals(Panel):
    def frame(self, picture: Picture, box: Box) -> Framing:
        data, problem, symbol = picture.data, picture.problem, picture.notation.prediction
        sample = RowSample(data, MOST_ROWS)
        y = sample.y(problem)
        predicted = sample.predictions(problem, problem.exact.theta) if problem.exact else y
        # There is room for the residuals of a flat line, so that the class sees them shrink.
        spread = np.ptp(y) or problem.unit
        reach = max(1.25 * np.abs(y - predicted).max(), 0.3 * spread) if problem.exact else spread
        across = AxisScale(
            f"prediction {symbol} of {column_label(data, data.y_name)}",
            target_limits(
                [predicted.min(), predicted.max(), y.mean() - y.std(), y.mean() + y.std()]
            ),
        )
        note = sentences("A good fit leaves no pattern.", sample_note(len(data), MOST_ROWS))
        up = AxisScale(f"residual y − {symbol}", (-reach, reach))
        return Framing(title_of("residuals"), note, across, up)

    def legend(self, picture: Picture) -> LegendEntries:
        if picture.data.validation:
            yield VALIDATION_ENTRY

    def still(self, picture: Picture) -> Iterator[Artist]:
        held_back = picture.data.validation
        self._training = RowSample(picture.data, MOST_ROWS)
        self._validation = RowSample(held_back, MOST_ROWS // 2) if held_back else None
        self._size = 7 if len(picture.data) <= 40 else 4.5
        yield self.line("zero", self.framing.x.limits, [0, 0], color=theme.MUTED, linewidth=1.2)
        for index, optimum in enumerate(picture.optima):
            if not optimum.problem.labels:
                places = self._places(self._training, optimum.problem, optimum.theta)
                style = theme.dots(theme.EXACT_TINT, self._size + 4)
                yield self.line(("exact", index), *places, **style)

    def moving(self, picture: Picture, position: float, probe: Solution | None) -> Iterator[Artist]:
        for index, trace in reversed(list(enumerate(picture.traces))):
            problem, theta = trace.run.problem, trace.theta_at(position)
            if problem.labels:
                continue
            places = self._places(self._training, problem, theta)
            yield self.line(("run", index), *places, **theme.dots(trace.colour, self._size))
            if index == 0 and not self._is_any_in_sight(*places):
                place = self.at(0.5, 0.92)
                yield self.label("too large", place, OUT_OF_SIGHT, color=theme.MUTED, ha="center")
            if self._validation:
                places = self._places(self._validation, problem, theta)
                style = theme.hollow(theme.dots(trace.colour, self._size))
                yield self.line(("validation", index), *places, **style)

    def _is_any_in_sight(self, x: Array, y: Array) -> bool:
        (left, right), (bottom, top) = self.framing.x.limits, self.framing.y.limits
        return bool(((left <= x) & (x <= right) & (bottom <= y) & (y <= top)).any())

    def _places(self, sample: RowSample, problem: Objective, theta: Array) -> tuple[Array, Array]:
        predicted = sample.predictions(problem, theta)
        return (
            within_reach(predicted, self.framing.x.limits),
            within_reach(sample.y(problem) - predicted, self.framing.y.limits),
        )
