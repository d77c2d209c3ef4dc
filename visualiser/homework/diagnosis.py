"""Which versions of the homework, right or wrong, would have given the student's numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from visualiser.data.dataset import Array
from visualiser.homework import loops
from visualiser.homework.mistake import LOOP, Mistake
from visualiser.homework.mistakes import MISTAKES
from visualiser.homework.rounding import DOUBLE, SINGLE, Precision
from visualiser.homework.version import Version, accepted_conventions

RESOLUTION = 0.1  # agreement proves nothing unless an error of this share would have shown
VISIBLE_SHARE = 1e-4  # a larger difference shows in the digits that a report prints
# float32 allows this many times more rounding than float64, with a margin.
BEYOND_ANY_ROUNDING = 10 * float(SINGLE.eps) / float(DOUBLE.eps)


@dataclass(frozen=True)
class Comparison:
    """A version's numbers against the student's, up to and including the first row that differs."""

    expected: Array
    agrees: Array  # for each number
    informative: Array  # for each row: whether a mistake would have been larger than the rounding
    excess: float = 0.0  # the difference in the last row, as a multiple of the rounding
    worst_share: float = 0.0  # for costs: the largest difference, as a share of the cost

    @property
    def fits(self) -> bool:
        return bool(self.agrees.all())

    @property
    def rows_right(self) -> int:
        return len(self.agrees) - (not self.fits)

    @property
    def evidence(self) -> int:
        """How many rows agree, where wrong code would not have."""
        return int(self.informative[: self.rows_right].sum())


class Interpretation(Protocol):
    """One way to understand what the student gave us."""

    @property
    def right(self) -> Version: ...

    @property
    def is_guess(self) -> bool:
        """Whether it assumes a kind of descent that nobody told us about."""

    @property
    def evidence_needed(self) -> int:
        """A guess is accepted only if this many informative rows agree."""

    def is_searched_for_mistakes(self, precision: Precision) -> bool: ...

    def compare(
        self, version: Version, precision: Precision, mistake: Mistake | None = None
    ) -> Comparison: ...


AnyReading = TypeVar("AnyReading", bound=Interpretation)


class Suspect(NamedTuple):
    mistake: Mistake
    version: Version


@dataclass(frozen=True)
class Diagnosis(Generic[AnyReading]):
    reading: AnyReading
    precision: Precision
    right: Version  # with the student's convention and kind of step
    comparison: Comparison  # with that version
    suspects: tuple[Suspect, ...] = ()  # each known mistake that fits every number
    is_far: bool = False  # whether no rounding could make any right version fit

    @property
    def has_enough_evidence(self) -> bool:
        return self.comparison.evidence >= self.reading.evidence_needed

    @property
    def ok(self) -> bool | None:
        """None where the numbers agree, but would have done so for almost any code."""
        if not self.comparison.fits:
            return False
        return True if self.comparison.evidence else None


def diagnose(
    readings: Sequence[AnyReading], parts: Sequence[str], precisions: Sequence[Precision]
) -> Diagnosis[AnyReading]:
    """Try the finest precision first, because allowing more rounding could hide a mistake.

    The likeliest reading comes first. Code that is right under any reading is right.
    """
    # What is far from their numbers at one precision is not tried again at the next.
    far_readings: dict[AnyReading, Diagnosis[AnyReading]] = {}
    far_mistakes: dict[AnyReading, set[Mistake]] = {reading: set() for reading in readings}
    for precision in precisions:
        tried: list[Diagnosis[AnyReading]] = []
        for reading in readings:
            if reading in far_readings:
                tried.append(replace(far_readings[reading], precision=precision))
                continue
            found = _nearest_right(reading, precision, parts)
            if found.is_far and not found.comparison.rows_right:
                far_readings[reading] = found
            if found.comparison.fits and found.has_enough_evidence:
                found = _with_hidden_mistakes(found, tried, parts)
                return _mistake_that_fits_better(found, precisions[0], parts) or _doubted(found)
            tried.append(found)

        for found in tried:
            if found.ok is not False or not found.reading.is_searched_for_mistakes(precision):
                continue
            if suspects := tuple(_suspects(found, parts, far_mistakes[found.reading])):
                favoured = suspects[0].version.convention
                found = _nearest_right(found.reading, precision, parts, favoured)
                return replace(found, suspects=suspects)

        credible = [each for each in tried if each.has_enough_evidence]
        best = max(credible or tried, key=lambda each: each.comparison.evidence)
        # A loop that is right to 15 digits at first can't be using float32.
        if LOOP in parts and precision.computing is DOUBLE and best.comparison.evidence:
            break
    return best


def _with_hidden_mistakes(
    found: Diagnosis[AnyReading], others: list[Diagnosis[AnyReading]], parts: Sequence[str]
) -> Diagnosis[AnyReading]:
    """For numbers that agree with a right version: add the mistakes that would also give them.

    If we had to guess the kind of descent, and a mistake needs no guess, then we can't tell.
    """
    for other in others:
        is_rival = found.reading.is_guess and not other.reading.is_guess
        if is_rival and (suspects := tuple(_suspects(other, parts, set()))):
            return _cannot_tell(found, suspects)
    return replace(found, suspects=tuple(_suspects(found, parts, set())))


def _mistake_that_fits_better(
    found: Diagnosis[AnyReading], finest: Precision, parts: Sequence[str]
) -> Diagnosis[AnyReading] | None:
    """Rounding is no excuse, if a mistake gives their numbers to every digit."""
    if found.precision == finest or not found.suspects:
        return None
    strict = _nearest_right(found.reading, finest, parts)
    ruled_out = set(MISTAKES) - {each.mistake for each in found.suspects}
    suspects = () if strict.comparison.fits else tuple(_suspects(strict, parts, ruled_out))
    return replace(strict, suspects=suspects) if suspects else None


def _doubted(found: Diagnosis[AnyReading]) -> Diagnosis[AnyReading]:
    """After many float32 steps, we allow a large difference. A mistake may fit far more closely."""
    share = found.comparison.worst_share
    if not share > VISIBLE_SHARE:
        return found

    def fits_closely(suspect: Suspect) -> bool:
        comparison = found.reading.compare(suspect.version, found.precision, suspect.mistake)
        return comparison.worst_share < share / 100

    closer = tuple(filter(fits_closely, found.suspects))
    return _cannot_tell(found, closer) if closer else found


def _cannot_tell(
    found: Diagnosis[AnyReading], suspects: tuple[Suspect, ...]
) -> Diagnosis[AnyReading]:
    """These mistakes give the numbers too, so no row is evidence that the code is right."""
    no_rows = np.zeros_like(found.comparison.informative)
    comparison = replace(found.comparison, informative=no_rows)
    return replace(found, comparison=comparison, suspects=suspects)


def _nearest_right(
    reading: AnyReading, precision: Precision, parts: Sequence[str], favoured: float = 1.0
) -> Diagnosis[AnyReading]:
    """Of the right versions, the one that agrees for longest."""
    tried = []
    for right in _right_versions(reading.right, parts):
        tried.append(Diagnosis(reading, precision, right, reading.compare(right, precision)))
        if tried[-1].ok:
            return tried[-1]
    best = max(tried, key=lambda it: (it.comparison.rows_right, it.right.convention == favoured))
    return replace(best, is_far=all(_is_far(reading, each.comparison) for each in tried))


def _is_far(reading: Interpretation, comparison: Comparison) -> bool:
    """Where the loss has a corner, a little more rounding can make a large difference."""
    is_smooth = reading.right.problem.loss.is_smooth
    return is_smooth and not comparison.fits and comparison.excess > BEYOND_ANY_ROUNDING


def _right_versions(right: Version, parts: Sequence[str]) -> Iterator[Version]:
    has_choice = right.problem.lasso and LOOP in parts
    for convention in accepted_conventions(right.problem):
        for loop in (loops.plain, loops.proximal) if has_choice else (loops.plain,):
            yield replace(right, convention=convention, loop=loop)


def _suspects(
    found: Diagnosis[AnyReading], parts: Sequence[str], far: set[Mistake]
) -> Iterator[Suspect]:
    """The mistakes in `far` are not tried. Those that prove to be far are added to it."""
    reading = found.reading
    for mistake in MISTAKES:
        is_in_these_parts = any(part in mistake.found_in for part in parts)
        if mistake in far or not is_in_these_parts or not mistake.when(reading.right):
            continue
        is_far = True
        for version in _wrong_versions(mistake, reading.right, parts):
            comparison = reading.compare(version, found.precision, mistake)
            is_far = is_far and _is_far(reading, comparison)
            if comparison.fits and comparison.evidence >= reading.evidence_needed:
                yield Suspect(mistake, version)
                break
        if is_far:
            far.add(mistake)


def _wrong_versions(mistake: Mistake, right: Version, parts: Sequence[str]) -> Iterator[Version]:
    for each in _right_versions(right, parts):
        if each.convention == 1 or not mistake.hides_convention:
            yield from mistake.versions(each)
