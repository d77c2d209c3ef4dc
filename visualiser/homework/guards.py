"""The usual ways to keep log(0) out of a logistic cost."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.logistic import Logistic
from visualiser.homework.formula import DOUBLE, Formula
from visualiser.homework.mistakes import Version

SIZES = (*(10.0**-power for power in range(1, 17)), float(DOUBLE.eps))
REVEALING_SCORE = -50.0  # here h is far below the smallest guard


def added(size: float, scores: Array, y: Array) -> Array:
    h = Logistic.link(scores)
    return -y * np.log(h + size) - (1 - y) * np.log(1 - h + size)


def clipped(size: float, scores: Array, y: Array) -> Array:
    return added(0, np.clip(scores, np.log(size / (1 - size)), np.log((1 - size) / size)), y)


def guarded_costs(right: Formula) -> Iterator[Version]:
    for size in SIZES:
        for loss, words in (
            (added, f"adds {size:.2g} inside each logarithm"),
            (clipped, f"clips h at {size:.2g}"),
        ):
            formula = replace(right, loss=partial(loss, size))
            yield Version("guarded logarithm", formula, detail=words)
