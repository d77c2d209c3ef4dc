"""`check` takes a history, a cost function, a gradient function, or all three."""

from collections.abc import Callable
from typing import Any

import numpy as np

from visualiser.engine.problem import Problem
from visualiser.errors import InputError
from visualiser.explain.notation import USUAL, Notation, notation_named
from visualiser.homework.costs import check_costs
from visualiser.homework.finding import Finding
from visualiser.homework.functions import check_functions
from visualiser.homework.history import RecordedSteps
from visualiser.homework.mistake import COST, GRADIENT
from visualiser.homework.report import CheckReport
from visualiser.homework.signature import Signature
from visualiser.homework.steps import check_steps


def check(
    problem: Problem,
    thetas: Any = None,
    *,
    learning_rate: float | None = None,
    start: Any = None,
    batch_size: int | None = None,
    rows: Any = None,
    cost: Callable[..., Any] | None = None,
    gradient: Callable[..., Any] | None = None,
    notation: str | None = None,
) -> CheckReport:
    """Compare your own gradient descent on `problem.X` and `problem.y` with the right one.

    thetas          θ, (w, b) or the cost after each step, with or without the start. Or a Run.
    learning_rate   The α that your loop used.
    start           The parameters that it began from. By default zeros.
    batch_size      The number of rows in each step. `problem.rows` accepts only batch descent.
    rows            The row numbers of each step, if they were not in order.
    cost, gradient  Your functions, such as f(X, y, theta) or f(x, y, w, b).
    notation        "theta", "w-b" or "beta". By default it follows your code.

    The report has `ok`, `first_wrong_step` and `cause`. Print it, or pass it to `plot`.
    """
    if not isinstance(problem, Problem):
        raise InputError(
            f"check takes a problem first, such as Linear(data), not {type(problem).__name__}."
        )
    if not problem.follows_its_loss:
        raise InputError("check can't judge a subclass with its own cost. Use Linear(loss=…).")
    given = {COST: cost, GRADIENT: gradient}
    functions = {kind: function for kind, function in given.items() if function is not None}
    if thetas is None and not functions:
        raise InputError(
            "There is nothing to check. Pass your history of θ, or cost=… or gradient=…."
        )
    suggested = [Signature(problem, kind, each).notation for kind, each in functions.items()]
    symbols = notation_named(notation) if notation else next(filter(None, suggested), None)

    findings = []
    with np.errstate(all="ignore"):  # faulty code overflows; that is a finding, not a warning
        if thetas is not None:
            history = RecordedSteps(problem, thetas, learning_rate, start, batch_size, rows)
            findings.append(_check_history(history, symbols))
        findings += check_functions(problem, functions, symbols or USUAL)
    return CheckReport(findings)


def _check_history(history: RecordedSteps, notation: Notation | None) -> Finding:
    if history.holds_costs:
        return check_costs(history, notation or USUAL)
    found = check_steps(history, notation)
    # With one parameter, a list of numbers may hold either that parameter or the costs.
    if len(history.problem.terms) == 1 and not (found.ok or found.suspects):
        as_costs = check_costs(history, notation or USUAL)
        return found if as_costs.ok is None else as_costs
    return found
