"""The way in: any source becomes a Table, and a Table gives a Dataset."""

import csv
import io
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from visualiser.data.dataset import Dataset
from visualiser.data.examples import EXAMPLES
from visualiser.data.table import Table


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def load(
    source: Any = None,
    x: Any = None,
    y: Any = None,
    *,
    positive: Any = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Dataset:
    if source is not None:
        return read(source, sheet=sheet, encoding=encoding).dataset(x, y, positive)
    features = np.asarray(x).reshape(len(y), -1).T
    names = [f"x{n + 1}" for n in range(len(features))] if len(features) > 1 else ["x"]
    return Table("data", dict(zip(names, features, strict=True), y=y)).dataset(positive=positive)


def read(source: Any, *, sheet: str | int | None = None, encoding: str | None = None) -> Table:
    if isinstance(source, Table):
        return source
    if isinstance(source, Dataset):
        columns = dict(zip(source.x_names, source.x.T, strict=True)) | {source.y_name: source.y}
        return Table(source.name, columns, units=dict(source.units))
    if isinstance(source, str) and source in EXAMPLES:
        example = EXAMPLES[source]
        text = (files("visualiser.data") / "examples" / f"{source}.csv").read_text("utf-8")
        columns = {name: cells for name, *cells in zip(*csv.reader(text.splitlines()), strict=True)}
        return Table(source, columns, example.x, example.y, example.units)
    if isinstance(source, str | Path):
        source = Upload(Path(source).name, Path(source).read_bytes())
    if isinstance(source, Upload):
        import pandas as pd

        frame = pd.read_csv(io.BytesIO(source.content), float_precision="round_trip")
        return Table(source.name, {str(name): frame[name] for name in frame})
    return Table("data", {str(name): source[name] for name in source})
