"""Takes steps from a rule, which may be a student's, and explains whatever goes wrong in it."""

import inspect
import linecache
import traceback
from collections.abc import Generator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from visualiser import limits
from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem
from visualiser.engine.rules import Rule, batch
from visualiser.engine.run import Plan
from visualiser.errors import InputError


class Stepper:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.taken = 0
        self._watched = _Watched(problem)
        self.rows_used = self._watched.rows_used
        self.failure: InputError | None = None
        self._problem = problem
        self._name = plan.rule_name
        rule, learning_rate = plan.rule, plan.learning_rate
        # Batch picks no rows, so it needs no watching; and numpy multiplies quicker by an array.
        seen, rate = (
            (problem, np.array(learning_rate)) if rule is batch else (self._watched, learning_rate)
        )
        try:
            steps = rule(seen, plan.start.copy(), rate, **plan.settings)
        except Exception as error:
            raise self._explain(error) from error
        if not isinstance(steps, Generator):
            raise InputError(
                f"The rule {self._name}{_definition(rule)} is not a generator. "
                "It should loop, and `yield theta` after each update instead of returning it."
            )
        self._steps: Any = steps

    def take(self, count: int) -> Array:
        """Up to `count` more θ: fewer if the rule ends, or if it fails and sets `failure`."""
        shape = (len(self._problem.terms),)
        thetas = np.empty((count, *shape))
        first = self.taken
        try:
            for theta in islice(self._steps, count):
                if getattr(theta, "shape", None) != shape:
                    self._check_shape(theta, shape)
                thetas[self.taken - first] = theta  # a copy, so the rule may update θ in place
                self.taken = self._watched.step = self.taken + 1
        except Exception as error:
            self.failure = self._explain(error)
        return thetas[: self.taken - first]

    def _check_shape(self, theta: Any, shape: tuple[int]) -> None:
        try:
            found: Any = np.asarray(theta, dtype=float).shape
            given = "None" if theta is None else f"shape {found}"
        except (ValueError, TypeError):
            found, given = None, f"a {type(theta).__name__} that is not θ alone"
        if found != shape:
            frame = self._steps.gi_frame
            raise InputError(
                f"At step {self.taken + 1} the rule {self._name} yielded {given}, but θ has "
                f"shape {shape}.{_quote(frame.f_code.co_filename, frame.f_lineno)}"
            )

    def _explain(self, error: Exception) -> InputError:
        if isinstance(error, InputError):
            return error
        package = str(Path(__file__).parent)
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if not frame.filename.startswith(package)]
        same_file = [frame for frame in theirs if frame.filename == theirs[0].filename]
        if same_file:
            hint = _quote(same_file[-1].filename, same_file[-1].lineno or 0)
        else:
            hint = "\nA rule is called as rule(problem, theta, learning_rate, **its_settings)."
        failure = InputError(
            f"At step {self.taken + 1} the rule {self._name} raised "
            f"{type(error).__name__}: {error}{hint}"
        )
        failure.__cause__ = error
        return failure


class _Watched:
    """The problem as a rule sees it: the same, but it notes which rows each step asks about."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.step = 0  # the steps taken so far
        self.rows_used: dict[int, np.ndarray] = {}  # by step, where it didn't use them all
        self._rows_recorded = 0

    def gradient(self, theta: Array, rows: Any = None) -> Array:
        if rows is not None:
            self._note_rows(rows)
        return self._problem.gradient(theta, rows)

    def _note_rows(self, rows: Any) -> None:
        indices = np.array(rows).ravel()
        if indices.dtype.kind not in "iu":  # a slice or a mask
            everything = range(self._problem.rows)
            indices = (
                np.array(everything[rows]) if isinstance(rows, slice) else np.flatnonzero(rows)
            )
        self._rows_recorded += len(indices)
        limits.refuse_above(
            limits.ITERATIONS_TIMES_TERMS,
            self._rows_recorded,
            "iterations × rows in a batch",
            'Lower "iterations" or "batch_size".',
        )
        step = self.step + 1
        earlier = self.rows_used.get(step)
        self.rows_used[step] = indices if earlier is None else np.append(earlier, indices)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._problem, name)


def _definition(rule: Rule) -> str:
    if not inspect.isfunction(rule):
        return ""
    return f" ({_place(rule.__code__.co_filename, rule.__code__.co_firstlineno)})"


def _quote(filename: str, line: int) -> str:
    return f"\n  {_place(filename, line)}: {linecache.getline(filename, line).strip()}"


def _place(filename: str, line: int) -> str:
    is_cell = Path(filename).stem.isdecimal()  # how a notebook's kernel names them
    return f"{'its cell' if is_cell else Path(filename).name}, line {line}"
