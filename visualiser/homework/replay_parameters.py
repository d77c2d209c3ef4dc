"""Compares the parameters that a student recorded with those that our loop gives.

Each of our steps begins at the student's own θ. So we find the first step that is wrong, and
rounding errors do not add up from one record to the next. For example:

    the student's θ before   our step gives   the student's θ after
    0.0                      0.5              0.5      They agree.
    0.5                      0.75             1.0      They differ, so step 2 is wrong.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.homework.diagnosis import RESOLUTION, Comparison
from visualiser.homework.layouts import ParameterLayout
from visualiser.homework.mistake import Mistake
from visualiser.homework.replay import HistoryReading, steps_of
from visualiser.homework.rounding import Precision, Rounding
from visualiser.homework.version import Version


@dataclass(frozen=True, eq=False)
class ParameterReading(HistoryReading):
    """A history in which each record is a θ."""

    layout: ParameterLayout
    path: Array  # the start, and then each record, in our order

    def compare(
        self, version: Version, precision: Precision, mistake: Mistake | None = None
    ) -> Comparison:
        rounding = Rounding(version, precision)
        theta = self.path[0].copy()
        steps = steps_of(version, theta, self.rate, self.schedule)
        expected, agrees, informative = [], [], []
        for before, theirs, gap in zip(self.path, self.path[1:], self.gaps(), strict=False):
            for _ in range(gap):
                ours, rows = next(steps)
            ours = ours.copy()
            theta[:] = theirs  # our loop will continue from the student's θ

            tolerance = self._tolerance(rounding, before, ours, rows, gap)
            is_close = np.abs(theirs - ours) <= tolerance
            is_finite = np.isfinite(theirs).all()
            if not is_finite:
                # Right code overflows too, if the rate is too large.
                is_close |= self._may_overflow(rounding, before, ours, rows, gap)
            if np.isfinite(before).all():
                is_close |= ~np.isfinite(ours)  # we overflowed, so we have no number to compare

            # A step that is as small as the rounding error would agree with any code.
            is_large_step = (RESOLUTION * np.abs(ours - before) > tolerance).any()
            informative.append(is_finite and is_large_step)
            if mistake and gap > 1 and not informative[0]:
                is_close[:] = False  # this mistake is so unstable that it would fit any history
            expected.append(ours)
            agrees.append(is_close)

            # A guess with many steps to a record is slow to follow, so it needs evidence at once.
            first_records = informative[: self.evidence_needed if gap > 1 else 1]
            is_poor_guess = self.is_guess and not all(first_records)
            if is_poor_guess or not is_close.all():
                break
        excess = float(np.max(np.abs(theirs - ours) / tolerance)) if is_finite else 0.0
        return Comparison(np.array(expected), np.array(agrees), np.array(informative), excess)

    def _tolerance(
        self, rounding: Rounding, before: Array, after: Array, rows: Any, gap: int
    ) -> Array:
        """How far rounding alone can move each parameter, from one record to the next."""
        storing = rounding.precision.storing
        error_in_step = self.rate * _error_in_gradient(rounding, before, rows, gap)
        error_in_storing = 2 * float(storing.eps) * np.maximum(np.abs(before), np.abs(after))
        tolerance = error_in_step + error_in_storing + float(storing.tiny)
        if gap > 1:
            # Every step adds an error. The error of one parameter spreads to all the others.
            tolerance = tolerance + self.rate * rounding.of_gradient(after)
            tolerance = gap * self.error_growth(rounding.version, gap) * tolerance.max()
        return tolerance + self.rate * rounding.of_lasso(before)

    def _may_overflow(
        self, rounding: Rounding, before: Array, after: Array, rows: Any, gap: int
    ) -> bool:
        """Whether this step needs a number that is too large for the student's kind of float."""
        # A rounding error is a fixed share of the terms that are added, so it gives their size.
        largest_term = _error_in_gradient(rounding, before, rows, gap).max() / rounding.relative
        largest = max(largest_term * max(self.rate, 1), np.abs(after).max())
        # Leave room for a sum over all the rows, and for a few factors of two.
        limit = float(rounding.precision.computing.max) / 4 / rounding.version.problem.rows
        return not (largest < limit and np.isfinite(after).all())


def _error_in_gradient(rounding: Rounding, theta: Array, rows: Any, gap: int) -> Array:
    """If a record stands for several steps, the whole table is used in place of one batch."""
    return rounding.of_gradient(theta, rows if gap == 1 else None)
