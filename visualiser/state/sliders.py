"""The places that each slider can take. The live page and a published one both use these."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from visualiser import limits, options
from visualiser.runs import Run
from visualiser.state.computation import Computation
from visualiser.text import number, round_down

MOST_DEGREE = 12


class Slider(NamedTuple):
    option: options.Option
    values: list[float]
    current: float
    marks: list[tuple[str, float, str]]  # a kind, the value at which it starts, and its words

    def described(self) -> dict[str, Any]:
        """For controls.js, which holds no maths: every value as text, and each mark's place."""
        return {
            "values": [f"{value:.12g}" for value in self.values],
            "handle": _nearest(self.values, self.current),
            "value": f"{self.current:.6g}".replace("e-0", "e-"),
            "symbol": self.option.symbol or f"{self.option.label} value",
            "marks": [[kind, self._share_at(value), words] for kind, value, words in self.marks],
        }

    def _share_at(self, value: float) -> float:
        """How far along the track this value is, from 0 to 1."""
        place = float(np.interp(value, self.values, np.arange(len(self.values))))
        return round(place / max(len(self.values) - 1, 1), 4)


def slider_for(name: str, computation: Computation, places: int) -> Slider:
    """With about this many places, the current value among them."""
    option, run = options.BY_NAME[name], computation.runs[0]
    current = run.learning_rate if name == "learning_rate" else getattr(computation.settings, name)
    current = option.check(current)
    values = sorted({float(f"{value:.3g}") for value in _VALUES[name](run, places)})
    # The current value replaces the nearest one, so that the others don't move during a drag.
    # But the first place stays, because it is often 0, which turns the option off.
    nearest = _nearest(values, current)
    if values[0] <= current <= values[-1] and (nearest or not current):
        values[nearest] = current
    has_marks = name == "learning_rate" and computation.settings.show_exact
    marks = _rate_marks(run) if has_marks else []
    return Slider(option, sorted({*values, current}), current, marks)


def _nearest(values: list[float], value: float) -> int:
    return int(np.abs(np.array(values) - value).argmin())


def _rates(run: Run, places: int) -> Any:
    """On a log scale, from a thousandth of the largest stable rate to somewhat above it."""
    problem, rule = run.problem, run.plan.rule
    limit = 2 / problem.largest_curvature
    if not (rule.rate_follows_curvature and problem.has_curvature_limit) or rule.uses_batches:
        # No limit is known, so guess one from the default rate.
        limit = 6 * rule.default_rate(problem, np.zeros_like(run.plan.start), run.plan.settings)
    # In powers of ten. A loss whose slope is bounded can take larger rates before it goes wrong.
    below, above = -3, 1.5 if problem.loss.has_bounded_slope else 0.6
    if places > 100:
        power = round(math.log10(limit), 1)
        return np.logspace(power + below, power + above + 0.4, places)
    # With few places, half go near the limit, where the picture changes fastest.
    powers = np.interp(np.linspace(0, 1, places), [0, 0.35, 0.85, 1], [below, -0.8, 0.03, above])
    return limit * 10**powers


def _rate_marks(run: Run) -> list[tuple[str, float, str]]:
    if (forecast := run.forecast) is None:
        return []
    safe, limit = forecast.largest_stable_rate, forecast.settling_rate
    marks = []
    if not forecast.is_exact:
        marks.append(("risky", safe, f"safe up to {number(round_down(safe, 3))}"))
    if limit:
        marks.append(("unsafe", limit, f"limit {number(limit, 3)}"))
    return marks


def _degrees(run: Run, places: int) -> Any:
    """1, 2, and the higher degrees that don't give too many terms."""
    features = len(run.problem.data.x_names)
    most_terms = min(limits.TERMS, 40 * run.problem.rows, 300)
    higher = range(3, MOST_DEGREE + 1)
    return [1, 2, *(each for each in higher if math.comb(features + each, each) <= most_terms)]


def _batch_sizes(run: Run, places: int) -> Any:
    return np.geomspace(1, min(run.problem.rows, 999), min(places, 24)).round()


def _ridges(run: Run, places: int) -> Any:
    top = math.ceil(math.log10(run.problem.rows)) + 1
    return [0, *np.logspace(top - 7, top, min(places, 57))]


def _lassos(run: Run, places: int) -> Any:
    """Above about 2m times the spread of y, lasso leaves no parameter but the intercept."""
    problem = run.problem
    top = round(math.log10(3 * problem.rows * (problem.unit if problem.loss.is_smooth else 1)), 1)
    return [0, *np.logspace(top - 4, top, min(places, 81))]


_VALUES: dict[str, Callable[[Run, int], Any]] = {
    "learning_rate": _rates,
    "degree": _degrees,
    "ridge": _ridges,
    "lasso": _lassos,
    "threshold": lambda run, places: np.arange(2, 100, 2 if places > 20 else 8) / 100,
    "batch_size": _batch_sizes,
    "decay": lambda run, places: [0, *np.logspace(-3, 1, min(places, 25))],
    "sample": lambda run, places: range(min(places, 20)),
}
SLIDERS = tuple(_VALUES)
