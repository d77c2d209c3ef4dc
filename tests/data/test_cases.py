"""New cases are read as the data were."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from visualiser.data.cases import as_cases, case_from_text
from visualiser.data.editing import edit
from visualiser.data.load import Upload, load, read
from visualiser.errors import InputError

FRAME = pd.DataFrame(
    {
        "on": pd.to_datetime(["2024-01-11", "2024-01-01", "2024-02-01"]),
        "sex": ["male", "female", "male"],
        "pay": ["$3,000", "$950", "$1,200.50"],
        "age": [30, 41, 52],
        "y": [1.0, 2, 4],
    }
)
MIXED = load(FRAME, x=["on", "sex", "pay"])
ONE, TWO = load("houses"), load("houses", x=["area", "age"])


@pytest.mark.parametrize(
    "case",
    [
        FRAME[:1],
        FRAME.iloc[0][::-1],
        {"PAY": 3000, "sex": "Male", "on": "2024-01-11"},
        [date(2024, 1, 11), "male", "$3,000"],
        [np.datetime64("2024-01-11", "ns"), 1, "3,000"],
        [[10, 1, 3000]],
    ],
)
def test_dates_labels_and_prices(case):
    assert as_cases(case, MIXED).tolist() == [[10, 1, 3000]]


def test_a_series_of_the_only_feature_is_many_cases():
    by_date = load(FRAME, x="on")
    for dates in (FRAME["on"], FRAME.set_index("sex")["on"], FRAME["on"].to_numpy()):
        assert as_cases(dates, by_date).tolist() == [[10], [0], [31]]


def test_the_coding_survives_picking_and_editing():
    data = edit(read(edit(MIXED, {1: None})).dataset(["sex", "on"]), {0: (0, 5, 1)})
    assert case_from_text("female 2024-01-03", data) == (0, 2)


def test_the_decimal_mark_is_remembered():
    data = load(Upload("de.csv", b"x;y\n1.200;2,5\n850;3\n990;7\n"))
    assert as_cases(["1.200", "2,5", None], data)[:2, 0].tolist() == [1200, 2.5]
    with pytest.raises(InputError, match=r"could be 1\.2 or 1200"):
        case_from_text("1.200", data)


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        (pd.Series({"area": 2, "rooms": 3}), "have no age"),
        ({"area": [1, 2], "age": [3]}, "not a table"),
        ([[1, 2], [3]], "not a table"),
        ({"area": FRAME["on"], "age": FRAME["age"]}, "“area” takes a number"),
    ],
)
def test_refused_cases(cases, message):
    with pytest.raises(InputError, match=message):
        as_cases(cases, TWO)


@pytest.mark.parametrize(
    ("text", "data", "case"),
    [
        ("2,5", ONE, (2.5,)),
        ("1.650", ONE, (1.65,)),
        ("1 650", ONE, (1650,)),
        ("1,650,000", ONE, (1_650_000,)),
        ("$3,000", load(FRAME, x="age"), (3000,)),
        ("2,5", TWO, (2, 5)),
        (" 2 , -5 ", TWO, (2, -5)),
        ("2,5 30", TWO, (2.5, 30)),
        ("2,5, 30", TWO, (2.5, 30)),
        ("2,5;1,200.5", TWO, (2.5, 1200.5)),
        ("2024-01-02 12:00, MALE, $3,000", MIXED, (1.5, 1, 3000)),
        ("10,1,3000", MIXED, (10, 1, 3000)),
    ],
)
def test_typed_cases(text, data, case):
    assert case_from_text(text, data) == case


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("1,650", ONE, "could be 1650 or 1.65"),
        ("1 200,5", TWO, "could be 1; 200.5 or 1200; 5"),
        ("1,650,3", TWO, "2 numbers: area and age.*has 3.*semicolons"),
        ("2 kg", ONE, "takes a number in thousand sq ft"),
        ("nan", ONE, "takes a number"),
        ("1e999", ONE, "takes a number"),
        ("1", MIXED, r"on \(a date such as 2024-01-01\), sex \(“female” or “male”\) and pay"),
        ("1/2/2024 male 5", MIXED, "“on” takes a date"),
        ("1 man 5", MIXED, "“sex” takes “female” or “male”, not “man”"),
    ],
)
def test_refused_text(text, data, message):
    with pytest.raises(InputError, match=message):
        case_from_text(text, data)
