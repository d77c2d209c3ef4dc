"""Ways in which a loop may be right, although its steps are not those of plain gradient descent.

These are tried only if no known mistake fits. None of them proves that the loop is right, so each
leads to a question.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.homework.diagnosis import Diagnosis
from visualiser.homework.history import RecordedSteps
from visualiser.homework.replay import steps_of
from visualiser.homework.replay_parameters import ParameterReading
from visualiser.homework.version import Version, accepted_conventions

STEPS_STUDIED = 12  # from the first step that differs
RELATIVE_TOLERANCE = 1e-4  # as a share of a step; it allows for float32
MOST_DECIMALS = 8  # that a print-out shows
USUAL_RHOS = (0, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)  # RMSProp's ρ. Adam begins as if it were 0.

ASK_FOR_ROWS = "Which rows did each step use? Record their numbers, and pass them as rows=[…]."
ASK_FOR_EARLY_STEPS = (
    "Every row is the optimum, so none shows a step. Can you record a copy of the parameters "
    "after each of the first steps?"
)
ASK_FOR_PLAIN = (
    "Did you mean to use it? This check knows only plain gradient descent, with a fixed learning "
    "rate. Try your loop in that form, and check again."
)


def question_about(
    history: RecordedSteps,
    diagnosis: Diagnosis[ParameterReading],
    readings: Sequence[ParameterReading],
) -> str:
    """What we must know before we call this history wrong. Empty if it is certainly wrong."""
    reading, first = diagnosis.reading, diagnosis.comparison.rows_right
    if not np.isfinite(reading.path[: first + 2] ** 2).all():
        return ""
    # If no step agrees, we don't know the order of the parameters, or the convention.
    likely = [reading] if first else [it for it in readings if not it.schedule.is_guess]
    rights = [diagnosis.right] if first else list(_conventions(diagnosis.right))
    candidates = [
        Moves(each, right, first, history.storing)
        for each in likely
        if each.schedule.gap == 1
        for right in rights
    ]
    if any(moves.are_rounded() for moves in candidates):
        return "Your numbers seem to be rounded. Can you give them with all their digits?"
    if any(moves.have_another_fixed_rate() for moves in candidates):
        return ""
    for fits, words in (
        (Moves.have_a_changing_rate, "a learning rate that changes, such as a decaying rate"),
        (Moves.have_momentum, "momentum"),
        (Moves.begin_with_equal_sizes, "an adaptive optimiser, such as Adam or RMSProp"),
    ):
        if any(map(fits, candidates)):
            return f"Your steps look like those of {words}. {ASK_FOR_PLAIN}"

    count = history.problem.rows
    if not history.has_given_rows and (history.batch_size or count) < count:
        return f"The steps are not those for the rows in order. {ASK_FOR_ROWS}"
    if reading.schedule.gap > 1:
        return (
            "There are many steps between two records, and the learning rate may change there. "
            "Can you record the parameters after every step?"
        )
    knows_rows = history.has_given_rows or history.batch_size or diagnosis.comparison.evidence
    skipped = int(history.has_given_start)  # if it is not their start, step 1 shows nothing
    if knows_rows or any(moves.have_one_right_parameter(skipped) for moves in candidates):
        return ""
    return (
        f"Does each step use all {count:,} rows? Then say so with batch_size={count}. If the "
        "steps use fewer, record the row numbers of each step, and pass them as rows=[…]. If you "
        "recorded only some of the steps, record every step."
    )


def _conventions(right: Version) -> Iterator[Version]:
    return (replace(right, convention=each) for each in accepted_conventions(right.problem))


@dataclass(frozen=True)
class Moves:
    """The student's steps, and the plain step from each of their points. Each step is a row."""

    reading: ParameterReading
    right: Version
    first: int  # the index of the first step that differs
    storing: np.finfo

    @cached
    def path(self) -> Array:
        path = self.reading.path[: self.first + STEPS_STUDIED + 1]
        return path[np.logical_and.accumulate(np.isfinite(path**2).all(axis=1))]

    @cached
    def theirs(self) -> Array:
        return np.diff(self.path, axis=0)

    @cached
    def plain(self) -> Array:
        theta, found = self.reading.path[0].copy(), np.empty_like(self.theirs)
        steps = steps_of(self.right, theta, self.reading.rate, self.reading.schedule)
        for index, before in enumerate(self.path[:-1]):
            theta[:] = before
            found[index] = next(steps)[0] - before
        return np.nan_to_num(found)

    @cached
    def tolerance(self) -> Array:
        rounding = 16 * float(self.storing.eps) * np.abs(self.path[1:])
        return (RELATIVE_TOLERANCE * np.abs(self.theirs) + rounding).max(axis=1, keepdims=True)

    def are_rounded(self) -> bool:
        records = self.path[1:]
        for decimals in range(1, MOST_DECIMALS + 1):
            if len(records) and np.array_equal(records, records.round(decimals)):
                is_close = np.abs(self.theirs - self.plain) <= 2 * 10.0**-decimals
                return bool(self.theirs.any() and is_close.all())
        return False

    def have_another_fixed_rate(self) -> bool:
        if len(self.theirs) < 2:
            return False
        ratio = self.theirs[0] @ self.plain[0] / (self.plain[0] @ self.plain[0])
        return bool((np.abs(self.theirs - ratio * self.plain) <= self.tolerance / 10).all())

    def have_one_right_parameter(self, skipped: int) -> bool:
        """A mini-batch would change the steps of every parameter."""
        theirs, plain = self.theirs[skipped:], self.plain[skipped:]
        is_right = np.abs(theirs - plain) <= RELATIVE_TOLERANCE * np.abs(plain)
        return len(is_right) > 2 and bool((is_right.all(axis=0) & plain.all(axis=0)).any())

    def have_a_changing_rate(self) -> bool:
        return self._are_sums_of(self.plain)

    def have_momentum(self) -> bool:
        """Each step adds a part of the step before. Nesterov's form also looks ahead."""
        previous, previous_plain = (
            np.vstack([np.zeros_like(each[:1]), each[:-1]]) for each in (self.theirs, self.plain)
        )
        if self._are_sums_of(self.plain, previous):
            return True
        if len(self.theirs) < 4 or not self._is_sum_of(0, [self.plain]):
            return False
        parts = np.stack([previous, self.plain, previous_plain], axis=-1)[1:].reshape(-1, 3)
        target = self.theirs[1:].ravel()
        weights = np.linalg.lstsq(parts, target, rcond=None)[0]
        # This is exact for squared error, and close for other losses.
        is_close = np.linalg.norm(parts @ weights - target) < 0.02 * np.linalg.norm(target)
        return bool(is_close and 0.1 < weights[0] < 1 and weights[1] > 0)

    def begin_with_equal_sizes(self) -> bool:
        """These optimisers divide each part of the first gradient by its own size."""
        if self.first or not len(self.theirs):
            return False
        is_moving = np.abs(self.plain[0]) > RELATIVE_TOLERANCE * np.abs(self.plain[0]).max()
        sizes = (self.theirs[0] * np.sign(self.plain[0]))[is_moving]
        usual = self.reading.rate / np.sqrt(1 - np.array(USUAL_RHOS))
        return len(sizes) > 0 and any(np.allclose(sizes, size, rtol=0.01, atol=0) for size in usual)

    def _are_sums_of(self, *parts: Array) -> bool:
        steps = range(self.first, len(self.theirs))
        has_moved = bool(self.theirs[self.first : self.first + 1].any())
        return has_moved and all(self._is_sum_of(step, parts) for step in steps)

    def _is_sum_of(self, step: int, parts: Sequence[Array]) -> bool:
        """Whether positive multiples of some of the parts add up to their step."""
        for chosen in (*([part] for part in parts), parts):
            columns = np.column_stack([part[step] for part in chosen])
            weights = np.linalg.lstsq(columns, self.theirs[step], rcond=None)[0].clip(0)
            if (np.abs(columns @ weights - self.theirs[step]) <= self.tolerance[step]).all():
                return True
        return False
