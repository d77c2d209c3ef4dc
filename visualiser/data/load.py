"""The way in: any source becomes a Table, and a Table gives a Dataset."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from visualiser import limits
from visualiser.data import arrays
from visualiser.data.cells import quoted, text_of
from visualiser.data.dataset import Dataset
from visualiser.data.examples import EXAMPLES, read_example
from visualiser.data.table import Table
from visualiser.errors import InputError
from visualiser.text import listed

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx, .xls


@dataclass(frozen=True)
class Upload:
    """A file that is already in memory, or cells pasted from a spreadsheet as UTF-8."""

    name: str
    content: bytes = field(repr=False)


def load(
    source: Any = None,
    x: Any = None,
    y: Any = None,
    *,
    positive: object = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Make a Dataset from a file, an example's name or a DataFrame, or from arrays alone.

    With a source, `x` and `y` are column names or positions from 1; by default y is the last
    column and x the other numeric ones. Without one, they are the values. `positive` is the label
    that counts as yes. Whatever was dropped, converted or assumed is in the Dataset's `notes`.
    """
    if source is not None:
        return read(source, sheet=sheet, encoding=encoding).dataset(x, y, positive)
    if x is None or y is None:
        raise InputError("Give a file, an example's name or a DataFrame, or else both x and y.")
    return arrays.from_arrays(x, y).dataset(positive=positive)


def read(source: Any, *, sheet: str | int | None = None, encoding: str | None = None) -> Table:
    """Read every column of a source, so that Datasets can be picked from it."""
    if isinstance(source, Table):
        return source
    if isinstance(source, Dataset):
        return arrays.from_dataset(source)
    is_example = isinstance(source, str) and source in EXAMPLES
    if is_example or arrays.is_frame(source):
        _refuse_sheet(f"The example {source}" if is_example else "This table", sheet)
    if is_example:
        return read_example(source)
    if isinstance(source, str | os.PathLike):
        source = _open(Path(source))
    if isinstance(source, Upload):
        return _read_file(text_of(source.name), bytes(source.content), sheet, encoding)
    if arrays.is_frame(source):
        return arrays.from_frame(source)
    raise InputError(
        f"Can't read a table from {type(source).__name__}. Give a path, an example's name or a "
        "DataFrame, or give arrays by name: load(x=…, y=…)."
    )


def _open(path: Path) -> Upload:
    try:
        with path.expanduser().open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            # A pipe has no size, so it is read until it has passed the limit.
            content = b"" if size > limits.FILE_BYTES else file.read(size or limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(
            f"There is no file {quoted(text_of(path), 200)}. Check the path, or name an example: "
            f"{listed(list(EXAMPLES), 'or')}."
        ) from None
    except (OSError, ValueError, RuntimeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't open {quoted(text_of(path), 200)}: {reason}.") from error
    _refuse_large_file(size)
    return Upload(path.name, content)


def _refuse_large_file(size: int) -> None:
    limits.refuse_above(limits.FILE_BYTES, size, "bytes in the file", "Use a part of it.")


def _refuse_sheet(name: str, sheet: str | int | None) -> None:
    if sheet is not None:
        raise InputError(f'{name} is not a workbook. Leave out the "sheet" option (--sheet).')


def _read_file(name: str, content: bytes, sheet: str | int | None, encoding: str | None) -> Table:
    """Go by the content, whatever the suffix claims. The readers' libraries are slow to import."""
    _refuse_large_file(len(content))
    if content.startswith(_WORKBOOK_SIGNATURES):
        from visualiser.data.workbook import read_workbook

        return read_workbook(name, content, sheet)
    _refuse_sheet(name, sheet)
    from visualiser.data.delimited import read_text

    return read_text(name, content, encoding)
