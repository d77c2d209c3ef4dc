"""Named columns, from which a Dataset is picked."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from visualiser.data.dataset import Classes, Dataset
from visualiser.errors import InputError
from visualiser.text import counted, listed


@dataclass(eq=False)
class Table:
    name: str
    columns: dict[str, Any]
    default_x: tuple[str, ...] = ()
    default_y: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, cells in self.columns.items():
            self.columns[name] = np.asarray(cells)
            with suppress(ValueError):
                self.columns[name] = self.columns[name].astype(float)

    def __len__(self) -> int:
        return len(self.columns[self.names[0]])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.names if self.columns[name].dtype == float)

    @property
    def target_names(self) -> tuple[str, ...]:
        return self.names

    def labels(self, column: str) -> tuple[str, ...]:
        distinct = np.unique(self.columns[column])
        return tuple(map(_label, distinct)) if len(distinct) <= 20 else ()

    def preview(self, rows: int = 5) -> list[list[str]]:
        heads = (cells[:rows] for cells in self.columns.values())
        return [list(map(_label, row)) for row in zip(*heads, strict=True)]

    def dataset(self, x: Any = None, y: Any = None, positive: Any = None) -> Dataset:
        y = y or self.default_y or self.names[-1]
        x = [x] if isinstance(x, str) else x
        x = x or [name for name in self.default_x or self.feature_names if name != y]
        for name in [*x, y]:
            if name not in self.columns:
                raise InputError(f"No column {name}. The columns are {listed(self.names)}.")
        features = np.column_stack([self.columns[name] for name in x])
        target, classes = self.columns[y], None
        labels: Sequence[str] = self.labels(y)
        if len(labels) == 2 or positive is not None:
            positive = labels[1] if positive is None else str(positive)
            negative = listed([label for label in labels if label != positive], "or")
            if target.dtype == float:
                classes = Classes(negative, positive, float(positive))
            else:
                classes, target = Classes(negative, positive), (target == positive) * 1.0
        keep = np.isfinite(features).all(axis=1) & np.isfinite(target)
        dropped = int((~keep).sum())
        notes = (f"Dropped {counted(dropped, 'row')}.",) if dropped else ()
        return Dataset(
            features[keep],
            target[keep],
            tuple(x),
            y,
            classes,
            self.name,
            dropped,
            notes,
            self.units,
        )


def _label(cell: Any) -> str:
    return f"{cell:g}" if isinstance(cell, float) else str(cell)
