"""What the checker must know about one mistake. The known mistakes are listed in mistakes.py.

A mistake is named only if one of its versions gives every one of the student's numbers. In the
advice, $theta, $intercept, $h and $m become the student's own symbols. $convention and $penalty
become a sentence about this problem's cost.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from visualiser.homework.version import Version

COST, GRADIENT, LOOP = "cost", "gradient", "loop"

WrongVersions = Callable[[Version], Iterable[Version]]


@dataclass(frozen=True, eq=False)
class Mistake:
    cause: str  # a fixed phrase, for programs too
    advice: str
    versions: WrongVersions = lambda right: ()  # from the right version to the wrong ones
    found_in: tuple[str, ...] = (COST, GRADIENT)  # the parts of the homework that can have it
    when: Callable[[Version], object] = lambda right: True  # whether this problem allows it
    hides_convention: bool = False  # if so, a factor of two may be a part of this mistake
