"""Tables from what is already in memory: arrays, DataFrames and Datasets."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from visualiser.data.cells import quoted, text_of
from visualiser.data.column import Column
from visualiser.data.dataset import Dataset
from visualiser.data.table import Table, refuse_if_too_large, unique_names
from visualiser.errors import InputError
from visualiser.text import counted

Named = list[tuple[str, np.ndarray]]


def is_frame(source: object) -> bool:
    """A DataFrame or a dict of columns, recognised without importing pandas."""
    return isinstance(source, Mapping) or (hasattr(source, "columns") and hasattr(source, "shape"))


def from_frame(frame: Any) -> Table:
    return Table("data", _columns(_split(frame, "data")))


def from_arrays(x: Any, y: Any) -> Table:
    features, targets = _split(x, "x"), _split(y, "y")
    if len(targets) != 1:
        raise InputError(f"y must be one column, but it has {len(targets)}.")
    columns = _columns(features + targets)
    *x_names, y_name = (column.name for column in columns)
    return Table("data", columns, usual=[(tuple(x_names), y_name)])


def from_dataset(data: Dataset) -> Table:
    y: np.ndarray = data.y
    if (classes := data.classes) and classes.positive != text_of(classes.positive_value):
        y = np.where(y == classes.positive_value, classes.positive, classes.negative)
    columns = [
        Column(name, cells, name, data.units.get(name, ""), coding=data.codings.get(name))
        for name, cells in zip([*data.x_names, data.y_name], [*data.x.T, y], strict=True)
    ]
    return Table(
        data.name,
        columns,
        dropped_rows=data.dropped_rows,
        notes=data.notes,
        usual=[(data.x_names, data.y_name)],
        origin=data,
    )


def _split(source: Any, name: str) -> Named:
    """Each column of a frame or an array, with its own name or one made from `name`."""
    if is_frame(source):
        items = source.items() if hasattr(source, "items") else ((c.name, c) for c in source)
        return [(text_of(key), _cells(values, quoted(text_of(key)), 1)) for key, values in items]
    cells = _cells(source, name, 2)
    if cells.ndim == 1:
        own_name = getattr(source, "name", None)  # a Series has one
        return [(text_of(own_name) if isinstance(own_name, str) else name, cells)]
    refuse_if_too_large(*cells.shape)
    if cells.shape[1] == 1:
        return [(name, cells[:, 0])]
    return [(f"{name}{position}", column) for position, column in enumerate(cells.T, 1)]


def _cells(values: Any, name: str, most_dimensions: int) -> np.ndarray:
    try:
        cells = np.asarray(values)
    except ValueError as error:
        raise InputError(f"The rows of {name} differ in length. Make them equal.") from error
    if not 1 <= cells.ndim <= most_dimensions:
        raise InputError(
            f"{name} must be a list or an array with one row for each case, but it is "
            f"{type(values).__name__} of shape {cells.shape}. To pick columns by name, give the "
            "file or DataFrame first."
        )
    if cells.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Give their real part or their size.")
    if cells.dtype.kind == "m":
        cells = np.array([text_of(cell) for cell in cells.flat]).reshape(cells.shape)
    if cells.dtype.kind in "MS":  # dates and bytes are read as they are written
        cells = cells.astype(str)
    if isinstance(values, np.ma.MaskedArray):
        cells = cells if cells.dtype.kind in "iuf" else cells.astype(object)
        cells = np.where(np.ma.getmaskarray(values), np.nan, cells)
    return cells


def _columns(named: Named) -> list[Column]:
    for heading, cells in named[:-1]:
        if len(cells) != len(named[-1][1]):
            raise InputError(
                f"{quoted(heading)} has {counted(len(cells), 'row')} but {quoted(named[-1][0])} "
                f"has {len(named[-1][1]):,}. Give each one row for each case."
            )
    names = unique_names(heading for heading, _ in named)
    return [Column(n, cells, heading) for n, (heading, cells) in zip(names, named, strict=True)]
