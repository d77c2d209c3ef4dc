import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from visualiser.data.cases import as_cases
from visualiser.data.dataset import Classes
from visualiser.data.examples import EXAMPLES
from visualiser.data.load import load, read
from visualiser.errors import InputError


def test_the_dataset_owns_read_only_copies():
    x, y = np.arange(6.0).reshape(3, 2), np.array([2.0, 3, 5])
    data = load(x=x, y=y)
    x[:], y[:] = 0, 0
    assert (data.x.tolist(), data.y.tolist()) == ([[0, 1], [2, 3], [4, 5]], [2, 3, 5])
    assert (data.x_names, data.y_name, data.classes) == (("x1", "x2"), "y", None)
    assert not data.x.flags.writeable and not data.y.flags.writeable


@pytest.mark.parametrize(
    "x",
    [
        [1, np.nan, 3, 4],
        [1, np.inf, 3, 4],
        [1, None, 3, 4],
        ["1", "n/a", "3", "4"],
        [Decimal(1), pd.NA, np.float32(3), np.int64(4)],
        np.ma.array([1, 2, 3, 4], mask=[0, 1, 0, 0]),
        pd.Series([1, None, 3, 4], dtype="Int64"),
        pd.Series([1, None, 3, 4], dtype="category"),
    ],
)
def test_missing_rows_are_dropped_and_named(x):
    data = load(x=x, y=[5, 6, 7, 9])
    assert (data.x[:, 0].tolist(), data.y.tolist(), data.dropped_rows) == ([1, 3, 4], [5, 7, 9], 1)
    assert "“x”: row 2" in data.notes[0]


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (np.array([True, False, True]), Classes("False", "True")),
        (["yes", "no", "yes"], Classes("no", "yes")),
        (pd.Series(["b", "a", "b"], dtype="category"), Classes("a", "b")),
        (np.array([[1], [0], [1]]), Classes("0", "1")),
    ],
)
def test_labels(y, classes):
    data = load(x=[1, 2, 3], y=y)
    assert (data.y.tolist(), data.classes) == ([1, 0, 1], classes)


@pytest.mark.parametrize("dtype", ["m8[ns]", object])
def test_durations_become_days(dtype):
    waits = pd.Series(pd.to_timedelta(["1D", "36h", None, "27h"])).astype(dtype)
    data = load(x=waits, y=[1, 2, 3, 5])
    assert (data.x[:, 0].tolist(), data.units) == ([1, 1.5, 1.125], {"x": "days"})
    assert as_cases(waits.dropna(), data).tolist() == data.x.tolist()


def test_frames_and_series_keep_their_names():
    days = pd.to_datetime(["2024-01-01", None, "2024-01-11", "2024-01-12"])
    frame = pd.DataFrame({"on": days, "area": [1, 2, 3, 4], "rent": [2.0, 3, 5, 9]})
    for data in (load(frame), load(x=frame[["area"]], y=frame["rent"])):
        assert (data.x_names, data.y_name) == (("area",), "rent")
    assert load(frame, x="on").x[:, 0].tolist() == [0, 10, 11]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": [1, 2]}, "both x and y"),
        ({"x": [1, 2], "y": [1, 2, 3]}, "“x” has 2 rows but “y” has 3"),
        ({"x": [[1, 2], [3]], "y": [1, 2]}, "differ in length"),
        ({"x": [1, 2], "y": [[1, 2], [3, 4]]}, "one column"),
        ({"x": "area", "y": "rent"}, "give the file or DataFrame first"),
        ({"x": [], "y": []}, "no rows"),
        ({"x": [1j, 2j, 3j], "y": [1, 2, 3]}, "complex"),
        ({"x": [10**400, 1], "y": [1, None]}, "No row can be used"),
        ({"source": [1, 2], "x": [1, 2]}, "give arrays by name"),
        ({"source": "houses", "x": [1.5, 2.5]}, "names or positions"),
        ({"source": "houses", "sheet": 2}, "houses is not a workbook"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        load(**arguments)


@pytest.mark.parametrize("y", [["a", "b", None, "c", "a"], [3, 2, None, 1, 3]])
def test_a_dataset_can_be_picked_from_again(y):
    data = load(x=np.arange(10).reshape(5, 2), y=y, positive=y[1])
    assert read(data).dataset() is data
    narrower = read(data).dataset(x="x2")
    assert (narrower.classes, narrower.notes) == (data.classes, data.notes)
    assert (narrower.y.tolist(), narrower.dropped_rows) == (data.y.tolist(), 1)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_whole(name):
    data, example = load(name), EXAMPLES[name]
    assert (data.x_names, data.y_name, data.notes) == (example.x, example.y, ())
    assert set(example.units) <= set(read(name).names)


@pytest.mark.parametrize(
    ("name", "chosen", "x", "y"),
    [
        ("houses", {"x": "age"}, ("age",), "price"),
        ("houses", {"y": "area"}, ("rooms", "age", "price"), "area"),
        ("anscombe", {"y": "y4"}, ("x4",), "y4"),
        ("anscombe", {"x": "x2"}, ("x2",), "y2"),
        ("penguins", {"y": "body_mass"}, ("bill_depth",), "body_mass"),
    ],
)
def test_an_example_completes_the_choice(name, chosen, x, y):
    data = load(name, **chosen)
    assert (data.x_names, data.y_name) == (x, y)


def test_examples_and_arrays_need_no_pandas():
    code = (
        "import sys; from visualiser.data.load import load;"
        "load('penguins'); load(x=[1, 2], y=['a', 'b']); sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
