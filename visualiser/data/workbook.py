"""Tables in Excel workbooks."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from visualiser import limits
from visualiser.data.body import blanks, build_table
from visualiser.data.cells import decimal_mark, parse_number, quoted, quoted_list, text_of
from visualiser.data.layout import HEAD_ROWS, Layout, find_layout
from visualiser.data.table import Table, refuse_if_too_large
from visualiser.errors import InputError

_ALWAYS_UNPACKED = 20_000_000
_HEAD_CELLS = 50_000
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>""")
_SHEET_OPTION = 'the "sheet" option (--sheet)'
_CURE = "Save the table alone as CSV."
_DAMAGE = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
)


def read_workbook(name: str, content: bytes, sheet: str | int | None) -> Table:
    try:
        if content.startswith(b"PK"):
            _refuse_if_it_would_swell(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        candidates = visible if sheet is None else [_find_sheet(names, sheet)]
        found = [
            (page, layout)
            for page in (book.get_sheet_by_name(n, load_merged_cells=False) for n in candidates)
            if (layout := _layout_of(page))
        ]
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(
            f"{name} can't be opened as a workbook: it is damaged, has a password, or is another "
            "kind of file. Save it again as .xlsx or CSV, with no password."
        ) from error
    if not found:
        raise InputError(
            f"Found no table of two or more columns in {name}, on {quoted_list(candidates, 'or')}."
        )

    # A cover sheet may hold a few numbers. Take the first sheet that is in the same league.
    most = max(layout.score for _, layout in found)
    page, layout = next((page, layout) for page, layout in found if 3 * layout.score >= most)
    table = _read_sheet(name, page, layout)
    notes = table.notes
    if sheet is None and len(names) > 1:
        others = quoted_list((other for other in names if other != page.name), "or")
        notes = (f"Read the sheet {quoted(page.name)}. For {others}, use {_SHEET_OPTION}.", *notes)
    return replace(table, sheets=names, sheet=page.name, notes=notes)


def _find_sheet(names: tuple[str, ...], wanted: str | int) -> str:
    by_position = {str(position): name for position, name in enumerate(names, 1)}
    by_name = {text_of(name).casefold(): name for name in names}
    if name := (by_position | by_name).get(text_of(wanted).casefold()):
        return name
    raise InputError(
        f"There is no sheet {quoted(text_of(wanted))}. Give {_SHEET_OPTION} a position from 1, "
        f"or one of {quoted_list(names, 'or', most=100)}."
    )


def _layout_of(page: CalamineSheet) -> Layout | None:
    if page.start is None:
        return None
    refuse_if_too_large(page.height, page.width)
    limits.refuse_above(limits.SHEET_CELLS, page.height * page.width, "cells in a sheet", _CURE)
    head = page.to_python(nrows=min(HEAD_ROWS, max(10, _HEAD_CELLS // page.width)))
    rows = {n: [text_of(cell) for cell in row] for n, row in enumerate(head, page.start[0] + 1)}
    layout = find_layout(rows)
    if layout:  # only numbers that were typed as text have a decimal mark
        typed = (text_of(cell) for row in head for cell in row if isinstance(cell, str))
        layout.decimal = decimal_mark(map(parse_number, typed))
    return layout


def _read_sheet(name: str, page: CalamineSheet, layout: Layout) -> Table:
    top = page.start[0] if page.start else 0
    grid = np.array(page.to_python(), dtype=object)[layout.start - 1 - top :]
    grid[grid == ""] = np.nan
    return build_table(name, layout, list(grid.T), np.asarray(blanks(grid).all(axis=1)), ragged={})


def _refuse_if_it_would_swell(content: bytes) -> None:
    """calamine sets memory aside for a sheet's whole rectangle, and can't be stopped once begun.

    Only .xlsx can be measured first. An .xls sheet has at most 65,536 × 256 cells.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if {"content.xml", "xl/workbook.bin"} & {name.lower() for name in archive.namelist()}:
            raise InputError("An .ods or .xlsb workbook can't be read. Save it as .xlsx or CSV.")
        unpacked = sum(member.file_size for member in archive.infolist())
        in_proportion = max(limits.UNPACKING * len(content), _ALWAYS_UNPACKED)
        limit = min(limits.UNPACKED_WORKBOOK_BYTES, in_proportion)
        limits.refuse_above(limit, unpacked, "bytes in the unpacked workbook", _CURE)
        for member in archive.infolist():
            height = width = 0
            # Reading to the end also fails if the member lied about its size.
            with archive.open(member) as stream:
                overlap = b""
                while chunk := stream.read(1_000_000):
                    if cells := _FILLED_CELL.findall(overlap + chunk):
                        letters, numbers = map(set, zip(*cells, strict=True))
                        width = max(width, *map(_column_number, letters))
                        height = max(height, *map(int, numbers))
                    overlap = chunk[-1_000:]
                    limits.refuse_above(
                        limits.SHEET_CELLS, height * width, "cells in a sheet", _CURE
                    )


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))
