"""Generated regression problems, as arrays and as files."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import visualiser as gd

MILLION = 1_000_000


@dataclass(frozen=True)
class Case:
    model: str = "linear"
    rows: int = 100
    features: int = 1
    iterations: int = 1_500
    seed: int = 0

    def arrays(self):
        """Correlated features, each in its own units, and a noisy target that depends on all."""
        random = np.random.default_rng(self.seed)
        hidden = random.normal(size=(self.rows, self.features)) + random.normal(size=(self.rows, 1))
        x = (hidden + random.uniform(0, 5, self.features)) * random.uniform(1, 50, self.features)
        score = hidden @ random.normal(size=self.features)
        score = 0.5 + 2 * score / score.std()
        if self.model == "linear":
            return x, 10 * (3 + score + random.normal(size=self.rows))
        return x, (score + random.logistic(size=self.rows) > 0).astype(float)

    def write_csv(self, folder):
        x, y = self.arrays()
        path = folder / f"{self.model}-{self.rows}-{self.features}-{self.seed}.csv"
        pd.DataFrame(x).add_prefix("x").assign(y=y).round(4).to_csv(path, index=False)
        return path

    @property
    def learning_rate(self):
        """Stable, since no curvature of standardised features exceeds their number."""
        return 0.1 / self.features

    def problem(self, x, y):
        return (gd.Linear if self.model == "linear" else gd.Logistic)(gd.load(x=x, y=y))

    def descend(self, x, y):
        """From arrays to a run that takes every iteration."""
        settings = {"learning_rate": self.learning_rate, "iterations": self.iterations}
        return gd.descend(self.problem(x, y), tolerance=0, **settings)
