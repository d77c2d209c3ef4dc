"""Which versions of the homework, right or faulty, would have given the student's numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Protocol

from visualiser.data.dataset import Array
from visualiser.homework.formula import DOUBLE, Formula, Precision
from visualiser.homework.mistakes import CONVENTIONS, Version

RESOLUTION = 0.1  # agreement proves nothing unless an error of this share would have shown


@dataclass(frozen=True)
class Comparison:
    """A version's numbers against the student's, up to and including the first row that differs."""

    expected: Array
    agrees: Array  # for each number
    telling: Array  # for each row: whether it stands clear of the rounding

    @property
    def fits(self) -> bool:
        return bool(self.agrees.all())

    @property
    def rows_right(self) -> int:
        return len(self.agrees) - (not self.fits)


class Compare(Protocol):
    def __call__(self, version: Version, precision: Precision) -> Comparison: ...


@dataclass(frozen=True)
class Diagnosis:
    precision: Precision
    factor: float  # the convention that their numbers follow
    right: Comparison  # with the right version, under that convention
    suspects: tuple[Version, ...]  # one for each known mistake that fits every number

    @property
    def ok(self) -> bool | None:
        """None where the numbers agree, but would have done so for almost any code."""
        if not self.right.fits:
            return False
        return True if self.right.telling.any() else None


def diagnose(
    compare: Compare,
    right: Formula,
    mistakes: Callable[[], Iterable[Version]],
    precisions: list[Precision],
    first_row_is_typical: bool = False,
) -> Diagnosis:
    """Allow the least rounding that explains the numbers, so that no mistake hides in the rest."""
    for precision in precisions:
        suspects: dict[str, tuple[Version, float]] = {}
        for version in mistakes():
            for factor in version.conventions:
                if version.cause not in suspects:
                    scaled = replace(version, formula=version.formula.times(factor))
                    if compare(scaled, precision).fits:
                        suspects[version.cause] = _reading(version, factor)

        rights = {each: compare(Version("", right.times(each)), precision) for each in CONVENTIONS}
        favoured = [factor for _, factor in suspects.values()] or [1.0]
        factor = max(rights, key=lambda each: (rights[each].rows_right, each in favoured))
        best = rights[factor]
        # Code that is right to 15 digits at first can't plead float32 later on.
        proven = first_row_is_typical and precision.computing is DOUBLE and best.rows_right > 0
        if best.fits or suspects or proven:
            break
    return Diagnosis(precision, factor, best, tuple(version for version, _ in suspects.values()))


def _reading(version: Version, factor: float) -> tuple[Version, float]:
    """A mistake that fits with this factor, and the convention that the fit is evidence of."""
    if version.wrong_divisor and factor != 1:
        detail = f"The sum is also {'doubled' if factor > 1 else 'halved'}."
        return replace(version, detail=detail), 1.0
    return version, factor
