"""A table, and where it came from."""

import os
from dataclasses import dataclass
from typing import Any

from visualiser.data.examples import EXAMPLES
from visualiser.data.load import Upload, read
from visualiser.data.table import Table


@dataclass(frozen=True, eq=False)
class Source:
    table: Table
    file: str | Upload | None = None  # kept so that it can be read again, as another sheet
    sheet: str | None = None
    encoding: str | None = None

    @classmethod
    def read(cls, origin: Any, sheet: str | None = None, encoding: str | None = None) -> "Source":
        file = os.fspath(origin) if isinstance(origin, os.PathLike) else origin
        is_file = isinstance(file, Upload) or (isinstance(file, str) and file not in EXAMPLES)
        table = read(origin, sheet=sheet, encoding=encoding)
        return cls(table, file if is_file else None, sheet, encoding)
