import io
import zipfile
from datetime import date

import openpyxl
import pytest

from visualiser.data.load import Upload, load, read
from visualiser.errors import InputError

FLATS = [["area", "rent"], [50, 900.5], [70, 1.234], [60, 1100], [80, 1500]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return Upload("not really.csv", content.getvalue())


def with_sheet_edited(upload, old, new):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(upload.content)) as source,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return Upload(upload.name, content.getvalue())


def test_a_table_among_titles_notes_and_gaps():
    rows = [["Flats"], [], FLATS[0], ["m²", "€"], FLATS[1], [], ["n/a", 7], *FLATS[2:], ["Rounded"]]
    data = load(workbook(Sheet=[[], *([None, *row] for row in rows)]))
    assert (data.x[:, 0].tolist(), data.dropped_rows) == ([50, 70, 60, 80], 1)
    assert data.units == {"area": "m²", "rent": "€"}
    assert "row 8 (“n/a”)" in data.notes[-1]


def test_the_table_is_found_past_a_cover_sheet():
    book = workbook(Empty=[], About=[["By", "Ann"], ["Version", 2]], Flats=FLATS, Old=FLATS[:3])
    table = read(book)
    assert (table.sheet, table.sheets) == ("Flats", ("Empty", "About", "Flats", "Old"))
    assert "--sheet" in table.dataset().notes[0]
    assert [len(load(book, sheet=sheet)) for sheet in ("old", 4, "4")] == [2, 2, 2]
    with pytest.raises(InputError, match=r"no sheet “New”.*“Flats” or “Old”"):
        load(book, sheet="New")
    with pytest.raises(InputError, match="no table"):
        load(book, sheet="Empty")


def test_a_decimal_comma_in_text_leaves_true_numbers_alone():
    data = load(workbook(Sheet=[*FLATS, [90, "12,5"], [95, "1.250"]]))
    assert data.y.tolist() == [900.5, 1.234, 1100, 1500, 12.5, 1250]


def test_dates_and_booleans():
    rows = [["on", "sold"], [date(2024, 1, 1), True], [date(2024, 2, 1), False]]
    data = load(workbook(Sheet=rows))
    assert (data.x[:, 0].tolist(), data.y.tolist()) == ([0, 31], [1, 0])


def test_an_opendocument_workbook_is_refused_by_name():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(InputError, match=r"\.ods.*Save it as \.xlsx"):
        load(Upload("flats.ods", content.getvalue()))


def test_a_damaged_workbook():
    with pytest.raises(InputError, match="can't be opened as a workbook"):
        load(Upload("cut.xlsx", workbook(Sheet=FLATS).content[:900]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"<sheetData>", b"<sheetData>" + b" " * 21_000_000, "bytes in the unpacked workbook"),
        (b'r="B5"', b'r="XFD1048576"', "cells in a sheet"),
    ],
    ids=["padding", "a far cell"],
)
def test_a_workbook_that_would_swell(old, new, message):
    with pytest.raises(InputError, match=message):
        load(with_sheet_edited(workbook(Sheet=FLATS), old, new))
