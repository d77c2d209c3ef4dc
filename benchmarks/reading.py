"""Fit a million-row CSV from the command line, beside pandas starting and reading the same file."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.cases import MILLION
from benchmarks.measuring import in_turns, python, visualiser
from benchmarks.report import Row


def tables():
    """Seeded tables with three features, by description."""
    random = np.random.default_rng(0)
    features = pd.DataFrame(random.normal(size=(MILLION, 3)), columns=["a", "b", "c"])
    score = features @ [1.0, -2.0, 0.5]
    numbers = features.assign(y=score + random.normal(size=MILLION))
    labels = np.where(score + random.logistic(size=MILLION) > 0, "Yes", "No")
    return {
        "linear, 4 decimals": numbers.round(4),
        "linear, 17 digits": numbers,
        "logistic, Yes or No": features.round(4).assign(y=labels),
    }


def fit(path):
    result = json.loads(visualiser("fit", path, "--json"))
    assert (result["rows"], result["descent"]["status"]) == (MILLION, "converged"), result


def rows():
    """Both are whole processes, and ours must use every row and converge."""
    with TemporaryDirectory() as folder:
        path = str(Path(folder, "big.csv"))
        read = partial(python, "-c", f"import pandas; pandas.read_csv({path!r})")
        for description, table in tables().items():
            table.to_csv(path, index=False)
            work = f"`visualiser fit`, a million rows, {description}"
            yield Row(work, "s", *in_turns(partial(fit, path), read), "pandas reading", within=2)
