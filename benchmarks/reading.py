"""Fit a million-row CSV from the command line, beside pandas starting and reading the same file."""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

ROWS = 1_000_000


def tables():
    """Seeded tables with three features, by description."""
    random = np.random.default_rng(0)
    features = pd.DataFrame(random.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
    score = features @ [1.0, -2.0, 0.5]
    numbers = features.assign(y=score + random.normal(size=ROWS))
    labels = np.where(score + random.logistic(size=ROWS) > 0, "Yes", "No")
    return {
        "linear, 4 decimals": numbers.round(4),
        "linear, 17 digits": numbers,
        "logistic, Yes or No": features.round(4).assign(y=labels),
    }


def timed(*arguments):
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE)
    return time.perf_counter() - start, done.stdout


def measure(repeats=5):
    """Median seconds for each file, as {description: (ours, pandas')}. The two take turns."""
    results = {}
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "big.csv")
        for description, table in tables().items():
            table.to_csv(path, index=False)
            ours, theirs = [], []
            for _ in range(repeats):
                seconds, printed = timed("-m", "visualiser", "fit", path, "--json")
                fit = json.loads(printed)
                if (fit["rows"], fit["descent"]["status"]) != (ROWS, "converged"):
                    raise RuntimeError(f"The fit is incomplete: {fit}")
                ours.append(seconds)
                theirs.append(timed("-c", f"import pandas; pandas.read_csv({path!r})")[0])
            results[description] = median(ours), median(theirs)
    return results


if __name__ == "__main__":
    for description, (ours, theirs) in measure().items():
        print(f"{description}: {ours:.2f} s, pandas {theirs:.2f} s, {ours / theirs:.1f}× its time")
