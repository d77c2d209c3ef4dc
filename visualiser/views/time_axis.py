"""The axis of steps, for the panels that show something step by step.

Most runs do nearly all their work in the first few steps, and then go on for thousands. The axis
is then broken in two: the first steps get most of the room, and the rest are compressed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist

from visualiser.data.dataset import Array
from visualiser.views import theme, ticks
from visualiser.views.panel import AxisScale, Panel, rectangle, title_of
from visualiser.views.picture import Picture, Trace

COMPRESSED_WIDTH = 0.7  # as a share of the first part's width


@dataclass(frozen=True)
class TimeAxis:
    unit: str
    end: float
    knee: float | None = None  # where the compressed part begins

    @classmethod
    def of(cls, picture: Picture, traces: Sequence[Trace], busy: float) -> "TimeAxis":
        unit = "epoch" if picture.by == "passes" else "step"
        end = max(max(trace.run.iterations, 1) * trace.stride for trace in traces)
        wanted = max(1.5 * busy, 10 * min(trace.stride for trace in traces))
        power = 10.0 ** np.floor(np.log10(wanted))
        knee = next(float(each * power) for each in (1, 2, 4, 10) if each * power >= wanted)
        return cls(unit, end, knee if end > 5 * knee else None)

    def title(self, panel: str, detail: str) -> str:
        return title_of(panel, detail).replace("by step", f"by {self.unit}", 1)

    def place(self, times: Array) -> Array:
        if self.knee is None:
            return times
        squeeze = COMPRESSED_WIDTH * self.knee / (self.end - self.knee)
        return np.where(times <= self.knee, times, self.knee + squeeze * (times - self.knee))

    @property
    def width(self) -> float:
        return float(self.place(np.array(self.end)))

    def scale(self, margin: float = 0.03) -> AxisScale:
        limits = (0, self.width * (1 + margin))
        if self.knee is None and margin < 0.1:
            return AxisScale(self.unit, limits, whole=self.unit == "step")
        if self.knee is None:  # no tick goes in a wide margin
            locator = ticks.locator("linear", (0, self.end), 4, self.unit == "step")
            times = [each for each in locator.tick_values(0, self.end) if 0 <= each <= self.end]
            words = ticks.Plain().format_ticks(times)
            return AxisScale(self.unit, limits, names=tuple(zip(times, words, strict=True)))
        times = [0, self.knee / 2, self.knee, self.end]
        words = [f"{each:,.0f}" if each >= 100 else f"{each:.3g}" for each in times]
        names = tuple(zip(self.place(np.array(times)).tolist(), words, strict=True))
        return AxisScale(f"{self.unit} (compressed after {words[2]})", limits, names=names)

    def shading(self, panel: Panel) -> Iterator[Artist]:
        if self.knee is not None:
            bottom, top = panel.framing.y.limits
            area = rectangle(self.knee, bottom, self.width - self.knee, top - bottom)
            yield panel.shapes("compressed", [area], theme.WASH, linewidths=0)


def busy_until(traces: Sequence[Trace], curve_of: Callable[[Trace], Array]) -> float:
    """When every run has settled. A break before then would put a false bend in its curve."""
    settling = [trace for trace in traces if trace.run.status != "diverged"]
    end = max(trace.run.iterations * trace.stride for trace in traces)
    return max((_settled_by(trace, curve_of(trace)) for trace in settling), default=end)


def _settled_by(trace: Trace, heights: Array) -> float:
    """When a curve, with a height for each of the trace's steps, has done 95% of its moving."""
    remaining = np.abs(heights - heights[-1]).reshape(len(heights), -1).max(axis=1)
    moving = np.flatnonzero(remaining > 0.05 * remaining.max())
    if not len(moving):
        return trace.run.iterations * trace.stride
    return float(trace.steps[min(moving[-1] + 1, len(heights) - 1)] * trace.stride)


def so_far(trace: Trace, heights: Array, position: float) -> tuple[Array, Array]:
    """Times and heights up to this position. `heights` has one for each of the trace's steps."""
    step, taken = trace.step_at(position), trace.drawn_by(position)
    now = np.interp(step, trace.steps[: taken + 1], heights[: taken + 1])
    return np.append(trace.steps[:taken], step) * trace.stride, np.append(heights[:taken], now)
