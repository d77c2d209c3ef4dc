"""The rows that a panel works with in every frame. A long table is sampled."""

from functools import lru_cache

import numpy as np

from visualiser.data.dataset import Array, Dataset
from visualiser.engine.objective import Objective


@lru_cache(maxsize=32)
def some_rows(count: int, most: int) -> np.ndarray:
    random = np.random.default_rng(0)
    rows = np.arange(count) if count <= most else random.choice(count, most, replace=False)
    rows.flags.writeable = False  # every caller gets this same array
    return rows


def sample_note(count: int, most: int) -> str:
    return f"This is a sample of {most:,} of the {count:,} rows." if count > most else ""


class RowSample:
    def __init__(self, data: Dataset, most: int) -> None:
        self.data, self.rows = data, some_rows(len(data), most)
        self.x = data.x[self.rows]
        self._columns: dict[Objective, Array] = {}
        self._targets: dict[Objective, Array] = {}

    def y(self, problem: Objective) -> Array:
        if problem not in self._targets:
            self._targets[problem] = problem.target(self.data)[self.rows]
        return self._targets[problem]

    def y_for_loss(self, problem: Objective) -> Array:
        """Softmax's loss wants a column for each label."""
        y = self.y(problem)
        return np.eye(len(problem.score_labels))[y.astype(int)] if problem.score_labels else y

    def scores(self, problem: Objective, theta: Array) -> Array:
        if problem not in self._columns:
            self._columns[problem] = problem.features.columns(self.x)
        return problem.scores(theta, self._columns[problem])

    def predictions(self, problem: Objective, theta: Array) -> Array:
        return problem.loss.predict(self.scores(problem, theta))

    def predictions_of_own_label(self, problem: Objective, theta: Array) -> Array:
        return of_own_label(problem, self.predictions(problem, theta), self.y(problem))


def of_own_label(problem: Objective, predictions: Array, y: Array) -> Array:
    """Softmax predicts a probability for every label. Take that of each row's true one."""
    return predictions[np.arange(len(y)), y.astype(int)] if problem.score_labels else predictions
