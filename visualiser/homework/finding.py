"""What was found about one piece of work, in words and numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.homework.diagnosis import Diagnosis, Suspect
from visualiser.homework.rounding import SINGLE
from visualiser.homework.wording import Wording
from visualiser.text import listed, number

MOST_TERMS_SHOWN = 12


@dataclass(frozen=True)
class NumberTable:
    """Their numbers beside the right ones."""

    title: str
    terms: Sequence[tuple[str, str]]  # the symbol and the name of each row
    context: dict[str, Array]  # columns that come first
    theirs: Array
    right: Array
    agrees: Array

    def cells(self) -> list[list[str]]:
        """Headings, then a row for each term. Where there are too many, wrong ones come first."""
        rows = [["", *self.context, "yours", "correct", "", ""]]
        for j in sorted(np.argsort(self.agrees, kind="stable")[:MOST_TERMS_SHOWN]):
            digits = 5 if self.agrees[j] else _digits_to_tell(self.theirs[j], self.right[j])
            columns = (*self.context.values(), self.theirs, self.right)
            symbol, name = self.terms[j]
            numbers = [number(column[j], digits) for column in columns]
            rows.append([symbol, *numbers, "✓" if self.agrees[j] else "✗", name])
        return rows

    @property
    def caption(self) -> str:
        if len(self.terms) <= MOST_TERMS_SHOWN:
            return self.title
        return f"{self.title} ({MOST_TERMS_SHOWN} of {len(self.terms):,} terms)"


def _digits_to_tell(theirs: float, right: float) -> int:
    return next((n for n in range(5, 17) if number(theirs, n - 1) != number(right, n - 1)), 17)


@dataclass(frozen=True)
class Finding:
    headline: str
    ok: bool | None
    suspects: tuple[Suspect, ...]
    diagnosis: Diagnosis[Any]
    wording: Wording
    table: NumberTable | None
    how_it_was_read: Sequence[str]
    remarks: Sequence[str]
    first_wrong_step: int | None = None

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(suspect.mistake.cause for suspect in self.suspects)

    @property
    def cause(self) -> str | None:
        if self.ok:
            return "another cost convention" if self.diagnosis.right.convention != 1 else None
        return self.causes[0] if self.ok is False and len(self.causes) == 1 else None

    def paragraphs(self) -> Iterator[str]:
        if self.ok is False:
            yield from self._explanations()
        yield from self.remarks
        if how := " ".join(filter(None, self.how_it_was_read)):
            yield how
        if self.diagnosis.right.convention != 1 and self.ok is not None:
            yield (
                f"You follow another cost convention: J = {self.wording.squared_error(2)}, with no "
                '½. That is not a mistake. The "correct" numbers follow your convention.'
            )
        if self.ok and self.suspects:
            yield (
                "These numbers can't reveal every mistake. They would be the same with "
                f"{quoted(self.causes, 'or')}. To be sure, check again with unscaled features, "
                "a start that is not zero, more steps or another rate."
            )
        if self.ok and self.diagnosis.precision.computing is SINGLE:
            yield (
                "The agreement is only to single precision. Working in float32, "
                "rounding the numbers or a very small mistake could each explain that."
            )

    def _explanations(self) -> Iterator[str]:
        if len(self.suspects) > 1:
            yield f"{quoted(self.causes, 'and')} give the same numbers. It could be any of them."
        for mistake, version in self.suspects:
            lead = "Likely cause" if len(self.suspects) == 1 else "Possible cause"
            advice = self.wording.fill(mistake.advice)
            yield " ".join(filter(None, [f"{lead}: {mistake.cause}.", version.detail, advice]))
        if not self.suspects and self.table:
            yield "No known mistake fits all the numbers. There may be more than one, or a new one."
            theirs, right = self.table.theirs, self.table.right
            if not np.isfinite(theirs).all():
                yield "Look for a division by zero, an exp that overflows, or a log of 0 or less."
            elif np.allclose(theirs, right, rtol=1e-3, atol=0):
                yield "The difference is small. If you rounded your numbers, give them in full."


def point(theta: Array, symbols: Sequence[str]) -> str:
    """Such as "b = 0, w = 1.5"."""
    shown = [f"{symbol} = {number(each)}" for symbol, each in zip(symbols, theta[:4], strict=False)]
    return ", ".join(shown + ["…"] * (len(theta) > len(shown)))


def quoted(causes: Sequence[str], last: str) -> str:
    return listed([f'"{cause}"' for cause in causes], last)
