"""What a student's function returned, and the ways in which those numbers can be read."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.errors import InputError
from visualiser.homework.calling import Call
from visualiser.homework.containers import as_array, flat_numbers, pieces
from visualiser.homework.diagnosis import RESOLUTION, Comparison
from visualiser.homework.layouts import ParameterLayout
from visualiser.homework.mistake import COST, Mistake
from visualiser.homework.rounding import Precision, Rounding
from visualiser.homework.version import Version
from visualiser.text import counted


class WrongShapeError(InputError):
    """The function ran, but it returned too many numbers or too few."""


@dataclass(frozen=True, eq=False)
class Answers:
    """A function's costs or gradients at several θ, in our order. It is an `Interpretation`."""

    kind: str
    call: Call
    right: Version
    thetas: Array
    values: Array
    words: str  # how the result was read
    has_both: bool  # whether it returns the cost with the gradient
    evidence_needed: int = 0
    is_guess: bool = False

    def is_searched_for_mistakes(self, precision: Precision) -> bool:
        return True

    def compare(
        self, version: Version, precision: Precision, mistake: Mistake | None = None
    ) -> Comparison:
        rounding = Rounding(version, precision)
        expected, agrees, informative = [], [], []
        for theta, value in zip(self.thetas, self.values, strict=True):
            if self.kind == COST:
                ours, error = np.array([version.cost(theta)]), rounding.of_cost(theta)
            else:
                ours = version.gradient(theta)
                error = rounding.of_gradient(theta) + rounding.of_lasso(theta)
            expected.append(ours)
            tolerance = error + rounding.relative * np.abs(ours)
            agrees.append(np.abs(value - ours) <= tolerance)
            # θ = 0 proves little, because much wrong code gives the right numbers there.
            informative.append(theta.any() and (RESOLUTION * np.abs(ours) > error).any())
            if not agrees[-1].all():
                break
        excess = float(np.max(np.abs(value - ours) / tolerance))
        return Comparison(np.array(expected), np.array(agrees), np.array(informative), excess)


def answers(
    kind: str, function: Callable[..., Any], call: Call, right: Version, thetas: Array
) -> list[Answers]:
    """Every reading of what this call returns."""
    terms = thetas.shape[1]
    results = [_checked_result(kind, function, call, theta) for theta in thetas]
    if len({len(numbers) for numbers, _ in results}) > 1:
        raise WrongShapeError(f"Your {kind} function does not always return as many numbers.")
    numbers, sizes = np.array([numbers for numbers, _ in results]), results[0][1]
    has_both = numbers.shape[1] == terms + 1

    found = []
    for cost, gradient, words in _cost_and_gradient(numbers, sizes, has_both):
        if kind == COST:
            found.append(Answers(kind, call, right, thetas, cost, words, has_both))
            continue
        for layout, order in _gradient_layouts(call.layout):
            values = layout.in_our_order(gradient)
            both = f"{words} {order}".strip()
            found.append(Answers(kind, call, right, thetas, values, both, has_both))
    return found


def _checked_result(
    kind: str, function: Callable[..., Any], call: Call, theta: Array
) -> tuple[Array, list[int]]:
    """The numbers that it returns, and how many are in each piece."""
    try:
        result = call.result(function, theta)
    except Exception as error:
        given = call.words or (
            f"Here θ has shape {theta.shape}, X {call.problem.definition.X.shape} and y "
            f"{call.problem.y.shape}, as in problem.X and problem.y."
        )
        raise InputError(
            f"Your {kind} function raised {type(error).__name__}: {error}\n{given} "
            "Columns, np.matrix and other forms did not work either."
        ) from error

    size = 1 if kind == COST else len(theta)
    needed = f"Your {kind} function should return {counted(size, 'number')}"
    if result is None:
        raise InputError(f"{needed}, but it returns nothing. Is `return` missing?")
    try:
        numbers, sizes = flat_numbers(result), [as_array(each).size for each in pieces(result)]
    except (ValueError, TypeError):
        raise InputError(f"{needed}, not this {type(result).__name__}.") from None
    has_both = len(numbers) == len(theta) + 1 and len(sizes) > 1 and 1 in (sizes[0], sizes[-1])
    if len(numbers) != size and not has_both:
        found = f"an array of shape {tuple(np.shape(result))}" if len(sizes) == 1 else len(numbers)
        raise WrongShapeError(f"{needed}, not {found}.")
    return numbers, sizes


def _cost_and_gradient(
    numbers: Array, sizes: list[int], has_both: bool
) -> Iterator[tuple[Array, Array, str]]:
    if not has_both:
        yield numbers, numbers, ""
        return
    if sizes[0] == 1:
        yield numbers[:, :1], numbers[:, 1:], "It returns the cost, and then the gradient."
    if sizes[-1] == 1:
        yield numbers[:, -1:], numbers[:, :-1], "It returns the gradient, and then the cost."


def _gradient_layouts(given: ParameterLayout) -> Iterator[tuple[ParameterLayout, str]]:
    """The gradient of one array has that array's order. Separate ones may come in either order."""
    if len(given.pieces) == 1:
        yield given, ""
        return
    first = ParameterLayout(given.pieces[::-1]) if given.intercept_is_last else given
    last = ParameterLayout((*first.pieces[1:], first.pieces[0]))
    yield first, "The intercept's gradient was read first."
    yield last, "The intercept's gradient was read last."
