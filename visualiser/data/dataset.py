"""The numbers that a model is fitted to, with their names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Classes:
    """The two sides of a yes-or-no target."""

    negative: str
    positive: str
    positive_value: float = 1.0  # what y holds in a positive row

    @property
    def are_words(self) -> bool:
        """Whether y holds 0 and 1 in place of the labels themselves."""
        return self.positive_value == 1 and self.positive != "1"


@dataclass(frozen=True)
class Coding:
    """How a feature's cells became numbers, so that a new case can be read alike."""

    first_date: datetime | None = None  # day 0
    labels: tuple[str, ...] = ()  # those of 0 and 1
    decimal: str | None = None  # the decimal mark, where numbers were written with commas


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Finite numbers, one row a case. Make one with `load`."""

    x: Array  # rows × features
    y: Array  # numbers keep their values; text labels become 0 and 1
    x_names: tuple[str, ...]
    y_name: str
    classes: Classes | None = None  # set where y has two labels, or one was named as positive
    name: str = "data"
    dropped_rows: int = 0
    notes: tuple[str, ...] = ()  # whatever was dropped, converted or assumed in reading
    units: Mapping[str, str] = field(default_factory=dict)  # by column name, where known
    codings: Mapping[str, Coding] = field(default_factory=dict)  # by feature name

    def __len__(self) -> int:
        return len(self.y)

    def __repr__(self) -> str:
        columns = f"{self.y_name} by {', '.join(self.x_names)}"
        return "\n".join([f"<Dataset {self.name}: {columns}, {len(self):,} rows>", *self.notes])
