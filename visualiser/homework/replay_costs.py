"""Compares the costs that a student recorded with those that our loop gives.

A cost does not tell us the student's θ. So our loop runs from the start, and is never corrected.
Rounding errors then add up, and we must allow a larger difference at each step. For example:

    step   our cost   the student's cost   tolerance
    1      8.0        8.0                  0.000001    They agree.
    2      4.5        4.500001             0.000002    They agree.
    3      2.5        3.1                  0.000003    They differ, so step 3 is wrong.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from visualiser.data.dataset import Array
from visualiser.homework.diagnosis import RESOLUTION, Comparison
from visualiser.homework.mistake import COST, Mistake
from visualiser.homework.mistakes import INTERCEPT_LAST
from visualiser.homework.replay import HistoryReading, steps_of
from visualiser.homework.rounding import SINGLE, Precision, Rounding
from visualiser.homework.version import Version

# A cost is "lost" if it is near to overflow, or if its rounding error is as large as it is.
MOST_LOST_COSTS = 3  # one after another
NEAR_OVERFLOW = 0.9  # as a power of the largest float


@dataclass(frozen=True, eq=False)
class CostReading(HistoryReading):
    """A history in which each record is a cost."""

    start: Array
    costs: Array
    cost_convention: float

    @property
    def evidence_needed(self) -> int:
        return 2  # one cost can agree by chance

    def compare(
        self, version: Version, precision: Precision, mistake: Mistake | None = None
    ) -> Comparison:
        if mistake is INTERCEPT_LAST:  # any order of the parameters gives the same costs
            return Comparison(np.zeros((1, 1)), np.array([[False]]), np.array([False]))
        excesses = []
        for for_steps, for_costs in self._places_for(version, mistake):
            for_costs = replace(for_costs, convention=self.cost_convention)
            comparison = self._compare(for_steps, for_costs, precision, mistake)
            if comparison.fits:
                break
            excesses.append(comparison.excess)
        return replace(comparison, excess=float(np.min(excesses or 0)))

    def _places_for(
        self, version: Version, mistake: Mistake | None
    ) -> list[tuple[Version, Version]]:
        """A mistake may be in the steps, in the recorded cost, or in both.

        Each pair has the version that takes the steps, and the version that gives the costs.
        """
        right = replace(self.right, convention=version.convention)
        in_steps, in_costs, in_both = (version, right), (right, version), (version, version)
        if not mistake or COST not in mistake.found_in:
            return [in_steps]
        if mistake.found_in == (COST,):
            return [in_costs]
        return [in_steps, in_costs, in_both]

    def _compare(
        self, for_steps: Version, for_costs: Version, precision: Precision, mistake: Mistake | None
    ) -> Comparison:
        largest_cost = float(precision.computing.max) ** NEAR_OVERFLOW
        our_costs = self._our_costs(for_steps, for_costs, precision)
        previous, lost_costs = for_costs.cost(self.start), 0
        expected, agrees, informative, worst_share = [], [], [], 0.0
        for record, theirs in enumerate(self.costs, 1):
            ours, tolerance = next(our_costs)
            is_lost = not tolerance < abs(ours) < largest_cost
            lost_costs = lost_costs + 1 if is_lost else 0
            # We can't compare a lost cost, so we accept it. But the first two must really agree.
            is_close = abs(theirs - ours) <= tolerance or (is_lost and record > 2)
            expected.append([ours])
            agrees.append([is_close])
            informative.append(not is_lost and RESOLUTION * abs(ours - previous) > tolerance)
            previous = ours
            if not is_lost:
                worst_share = max(worst_share, abs(theirs / ours - 1))

            # In these two cases, later costs would prove nothing.
            is_poor_guess = self.is_guess and record > 2 and sum(informative) < self.evidence_needed
            has_diverged = mistake and lost_costs > MOST_LOST_COSTS
            if not is_close or is_poor_guess or has_diverged:
                break
        # Rounding that is as large as the cost hides any difference. So does an overflow.
        difference = min(abs(theirs - ours), abs(ours))
        excess = float(difference / tolerance) if abs(ours) < SINGLE.max**NEAR_OVERFLOW else 0.0
        rows = np.array(expected), np.array(agrees), np.array(informative)
        return Comparison(*rows, excess, worst_share)

    def _our_costs(
        self, for_steps: Version, for_costs: Version, precision: Precision
    ) -> Iterator[tuple[float, float]]:
        """Our cost at each record, and how far rounding alone can move it."""
        in_steps, in_costs = Rounding(for_steps, precision), Rounding(for_costs, precision)
        steps = steps_of(for_steps, self.start.copy(), self.rate, self.schedule)
        theta, error_in_theta = self.start, 0.0
        for gap in self.gaps():
            for _ in range(gap):  # the gap is 0 if the first record is the cost at the start
                theta, _ = next(steps)
            # The old error may grow, and each step adds a new one.
            new_error = self.rate * in_steps.of_gradient(theta) + in_steps.relative * np.abs(theta)
            error_in_theta *= self.error_growth(for_steps, gap)
            error_in_theta += gap * float(np.linalg.norm(new_error))
            # An error in θ changes the cost by about that error times the slope.
            slope = np.linalg.norm(for_costs.gradient(theta))
            yield for_costs.cost(theta), in_costs.of_cost(theta) + error_in_theta * slope
