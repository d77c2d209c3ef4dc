import numpy as np
import pytest

from visualiser import limits
from visualiser.data.load import Upload, load
from visualiser.errors import InputError


def test_a_file_that_is_too_large(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="Too many bytes in the file"):
        load(tmp_path / "big.csv")


@pytest.mark.parametrize(
    ("start", "piece", "times", "message"),
    [
        (b"x,y\n", b"1,2\n", limits.ROWS + 1, "rows"),
        (b"", b"1,", 30_000, "columns"),
        (b"", b"1,", 3_000_000, "bytes in a line"),
        (b"1," * 5_000 + b"1", b"\n", 100_000, "cells"),
        (b"1,2\n" * 600, b"1,2,3\n", 60_000, "lines that don't fit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_past_a_limit(start, piece, times, message):
    with pytest.raises(InputError, match=f"Too many {message}"):
        load(Upload("big.csv", start + piece * times))


@pytest.mark.parametrize("shape", [(limits.ROWS + 1, 1), (2, limits.TERMS + 1), (10**6, 1_000)])
def test_arrays_past_a_limit(shape):
    with pytest.raises(InputError, match="Too many"):
        load(x=np.broadcast_to(1.0, shape), y=np.broadcast_to(1.0, shape[0]))
