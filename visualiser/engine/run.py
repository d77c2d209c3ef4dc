"""A finished descent: every step, and how it ended."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from visualiser import options
from visualiser.data.dataset import Array
from visualiser.engine import rules
from visualiser.engine.forecast import Forecast, forecast
from visualiser.engine.problem import Problem
from visualiser.engine.report import Report
from visualiser.engine.solution import Solution
from visualiser.engine.verdict import Verdict, verdict

Status = Literal["converged", "diverged", "unfinished"]


@dataclass(frozen=True, eq=False)
class Plan:
    """What a run was asked to do, with every default filled in."""

    rule: rules.Rule
    learning_rate: float
    iterations: int
    tolerance: float
    start: Array
    settings: dict[str, Any] = field(default_factory=dict)  # the rule's own
    limit_was_given: bool = True
    label: str = ""  # a name for legends, where the rule's own won't do

    @property
    def rule_name(self) -> str:
        function = getattr(self.rule, "func", self.rule)  # the one inside a partial
        return getattr(function, "__name__", type(self.rule).__name__)

    @property
    def close_enough(self) -> float:
        """A tolerance of 0 never stops a run, but the run can still be said to have arrived."""
        return self.tolerance or options.TOLERANCE.default


class Step(Solution):
    """The state after `index` steps. `rows` are those that led to it, or None for all."""

    def __init__(self, problem: Problem, theta: Array, index: int, rows: np.ndarray | None) -> None:
        super().__init__(problem, theta)
        self.index = index
        self.rows = rows

    @property
    def gradient(self) -> Array:
        return self.problem.gradient(self.theta)


class Run(Step):
    """Its last step, and the history that led there. Row 0 of each array is the start."""

    def __init__(
        self,
        problem: Problem,
        plan: Plan,
        thetas: Array,
        rows_used: Mapping[int, np.ndarray] | None = None,
        blew_up: bool = False,
    ) -> None:
        self.plan = plan
        self.thetas = thetas
        self.thetas.flags.writeable = False
        self.iterations = len(thetas) - 1
        self.learning_rate = plan.learning_rate
        self._rows_used = rows_used or {}
        self._blew_up = blew_up
        super().__init__(problem, thetas[-1], self.iterations, self._rows_used.get(self.iterations))

    def __len__(self) -> int:
        return len(self.thetas)

    def __getitem__(self, index: int) -> Step:
        if not -len(self) <= index < len(self):
            raise IndexError(f"This run has steps 0 to {self.iterations}, not {index}.")
        index = range(len(self))[index]
        return Step(self.problem, self.thetas[index], index, self._rows_used.get(index))

    def __iter__(self) -> Iterator[Step]:
        return (self[index] for index in range(len(self)))

    def rows_used(self, step: int) -> np.ndarray | None:
        return self._rows_used.get(step)

    @cached_property
    def costs(self) -> Array:
        return self.problem.cost(self.thetas)

    @cached_property
    def gradients(self) -> Array:
        return self.problem.gradient(self.thetas)

    @cached_property
    def passes(self) -> Array:
        """How many times over the data had been read by each step."""
        shares = np.ones(len(self))
        shares[0] = 0
        for step, rows in self._rows_used.items():
            if step < len(self):
                shares[step] = len(rows) / self.problem.rows
        return shares.cumsum()

    @cached_property
    def status(self) -> Status:
        if self.problem.distance(self.theta) <= self.plan.close_enough:
            return "converged"
        return "diverged" if self._blew_up or self._grows_without_bound() else "unfinished"

    def _grows_without_bound(self) -> bool:
        if self.is_batch:
            return self.problem.blows_up_at(self.learning_rate)  # known before it shows
        if self.plan.rule is rules.adam:
            return False  # its steps stay about the size of the rate
        if len(self) < 8 or self.cost <= self[0].cost:
            return False
        # For any other rule, go by the evidence: it strays further in every quarter of the run.
        strays = np.abs(self.thetas - self.thetas[0]).max(axis=1)
        peaks = np.array([quarter.max() for quarter in np.array_split(strays, 4)])
        return bool((peaks[1:] > 1.2 * peaks[:-1]).all())

    @cached_property
    def is_batch(self) -> bool:
        """Whether this is plain batch descent, even if it was written by someone else."""
        if rules.is_built_in(self.plan.rule):
            return self.plan.rule is rules.batch
        if not self.iterations:
            return False
        checked = np.unique(np.geomspace(1, self.iterations, 30).round().astype(int))
        before, after = self.thetas[checked - 1], self.thetas[checked]
        with np.errstate(all="ignore"):
            moves = self.learning_rate * self.problem.gradient(before)
            slack = 1e-6 * np.abs(moves) + 1e-12 * np.abs(before).max(axis=1, keepdims=True)
            return bool((np.abs(before - moves - after) <= slack).all())

    @cached_property
    def forecast(self) -> Forecast | None:
        """What the curvature predicts. None for other rules than batch, of which it isn't true."""
        if not self.is_batch:
            return None
        return forecast(self.problem, self.learning_rate, self.plan.start, self.plan.close_enough)

    @cached_property
    def verdict(self) -> Verdict:
        """What happened, why, and what to try."""
        return verdict(self)

    def __repr__(self) -> str:
        return Report(self).text()

    def _repr_html_(self) -> str:
        return Report(self).html()
