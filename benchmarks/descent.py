"""From arrays to a finished run, beside the textbook loop; and the cost of a mini-batch step."""

from functools import partial

import numpy as np

import visualiser as gd
from benchmarks import textbook
from benchmarks.cases import MILLION, Case
from benchmarks.measuring import in_turns
from benchmarks.report import Row


def beside_textbook(work, case, repeats, **target):
    """Both standardise, take every step and record every cost, and their costs must agree.

    Ours includes checking the data and finding the exact solution.
    """
    x, y = case.arrays()
    costs = {}

    def ours():
        costs["ours"] = case.descend(x, y).costs

    def peer():
        X = textbook.design(x)
        _, costs["peer"] = textbook.descend(case.model, X, y, case.learning_rate, case.iterations)

    times = in_turns(ours, peer, repeats=repeats)
    np.testing.assert_allclose(costs["ours"], costs["peer"], rtol=1e-8)
    return Row(work, "ms", *times, "textbook loop", **target)


def minibatch_step(rows, batch_size, steps=2_000):
    """The mean over a whole call of `descend`, on a problem that is already set up."""
    case = Case(rows=rows, features=3)
    settings = {"batch_size": batch_size, "iterations": steps, "tolerance": 0}
    work = partial(gd.descend, case.problem(*case.arrays()), "minibatch", **settings)
    return np.divide(in_turns(work, repeats=5), steps)


def rows():
    linear, logistic = Case(rows=MILLION), Case("logistic", MILLION, iterations=300)
    yield beside_textbook("Linear descent, a million rows, 1,500 steps", linear, 3, faster=50)
    yield beside_textbook("Logistic descent, a million rows, 300 steps", logistic, 3, faster=2.5)
    for model in ("linear", "logistic"):
        work = f"{model.title()} descent, 100 rows, 1,500 steps"
        yield beside_textbook(work, Case(model), 21, within=2)

    # A table a thousand times as long may cost a step some cache misses, but nothing more.
    short, long = minibatch_step(1_000, 32), minibatch_step(MILLION, 32)
    yield Row("Mini-batch step of 32, a million rows", "µs", long, short, "1,000 rows", within=2)
    small, large = minibatch_step(MILLION, 320), minibatch_step(MILLION, 3_200)
    yield Row("Mini-batch step of 3,200, a million rows", "µs", large, small, "of 320", within=10)
