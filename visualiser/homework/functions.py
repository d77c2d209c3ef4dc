"""Checks a cost or a gradient function by trying it at several θ."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem
from visualiser.errors import InputError
from visualiser.explain.notation import Notation
from visualiser.homework import wrong_losses
from visualiser.homework.answers import Answers, WrongShapeError, answers
from visualiser.homework.calling import COLUMNS, FLAT, Call, calls, styles
from visualiser.homework.conditions import has_two_labels
from visualiser.homework.diagnosis import Diagnosis, Suspect, diagnose
from visualiser.homework.finding import Finding, NumberTable, point
from visualiser.homework.mistake import COST, GRADIENT
from visualiser.homework.mistakes import BROADCASTING, GUARDED_LOGARITHM, MISMATCHED_CONVENTIONS
from visualiser.homework.rounding import DOUBLE, FULL, precisions
from visualiser.homework.signature import Signature
from visualiser.homework.version import Version, accepted_conventions
from visualiser.homework.wording import Wording

TRIALS = 8
REVEALING_SCORE = -50.0  # here h is far below the smallest guard against log(0)
LONG_TABLE = 3_000  # rows; arguments of the wrong shape can make an array of rows × rows

Function = Callable[..., Any]


def check_functions(
    problem: Problem, functions: dict[str, Function], notation: Notation
) -> list[Finding]:
    wording = Wording(problem, notation)
    findings = {kind: _check(kind, function, wording) for kind, function in functions.items()}
    if len(findings) == 1:  # a function that returns the cost and the gradient is checked for both
        ((kind, function),) = functions.items()
        if findings[kind].diagnosis.reading.has_both:
            other = GRADIENT if kind == COST else COST
            findings[other] = _check(other, function, wording)

    rights = [finding.diagnosis.right for finding in findings.values() if finding.ok]
    if len({right.convention for right in rights}) > 1:
        findings[GRADIENT] = replace(
            findings[GRADIENT],
            headline="Your gradient does not match your cost.",
            ok=False,
            suspects=(Suspect(MISMATCHED_CONVENTIONS, rights[0]),),
        )
    return [findings[kind] for kind in (COST, GRADIENT) if kind in findings]


def _check(kind: str, function: Function, wording: Wording) -> Finding:
    problem = wording.problem
    readings, failures = _readings(problem, kind, function)
    diagnosis = diagnose(readings, [kind], precisions(DOUBLE))
    if diagnosis.ok and (broadcast := _broadcasting(diagnosis, function, readings, failures)):
        return _finding_of_broadcasting(broadcast, diagnosis, wording)

    reading, remarks = diagnosis.reading, []
    is_constant = bool((reading.values == reading.values[0]).all())
    if diagnosis.ok is False and is_constant:
        remarks.append("It always returns the same. Is a placeholder still there to replace?")
    elif kind == COST and has_two_labels(reading.right) and (guard := _guard(function, diagnosis)):
        if diagnosis.ok:  # the guard accounts for any difference, so rounding need not
            diagnosis = replace(diagnosis, precision=FULL)
            remarks.append(f"{guard.detail} {GUARDED_LOGARITHM.advice}")
        else:
            diagnosis = replace(diagnosis, suspects=(Suspect(GUARDED_LOGARITHM, guard),))

    ok = diagnosis.ok
    headline = {
        True: f"Your {kind} is right at all {TRIALS} points that were tried.",
        False: f"Your {kind} is wrong.",
        None: f"This problem can't show whether your {kind} is right. Rounding hides it.",
    }[ok]
    is_sure = reading.call.style is FLAT and reading.call.signature.is_certain
    if ok is False and not (diagnosis.suspects or is_sure or is_constant):
        ok, headline = None, f"Can't tell whether your {kind} is right."
        remarks.append(
            "Its numbers differ from the correct ones, but it may expect other arguments. What "
            f"does it expect? Say so like this: {kind}=lambda X, y, theta: my_{kind}(…). There, "
            "X is problem.X, and y and theta are flat."
        )
    how = [reading.call.words, reading.words]
    table = _table(diagnosis, wording)
    return Finding(headline, ok, diagnosis.suspects, diagnosis, wording, table, how, remarks)


def _readings(
    problem: Problem, kind: str, function: Function
) -> tuple[list[Answers], dict[Call, InputError]]:
    """What it returns for each way of calling it that works, and why the others failed."""
    signature, right = Signature(problem, kind, function), Version.right(problem)
    thetas = _trial_thetas(problem)
    readings: list[Answers] = []
    failures: dict[Call, InputError] = {}
    for style in styles():
        for call in calls(problem, signature, style):
            is_risky = problem.rows > LONG_TABLE and np.shape(call.columns) == (1,)
            if is_risky and readings:
                continue
            try:
                found = answers(kind, function, call, right, thetas)
            except InputError as failure:
                failures[call] = failure.with_traceback(None)
                continue
            readings += found
            if any(map(_is_exactly_right, found)):
                return readings, failures
        if readings and problem.rows > LONG_TABLE:
            break
    if not readings:
        raise next(iter(failures.values()))
    return readings, failures


def _is_exactly_right(reading: Answers) -> bool:
    right = reading.right
    versions = (replace(right, convention=each) for each in accepted_conventions(right.problem))
    return any(reading.compare(version, FULL).fits for version in versions)


def _broadcasting(
    diagnosis: Diagnosis[Answers],
    function: Function,
    readings: list[Answers],
    failures: dict[Call, InputError],
) -> Answers | InputError | None:
    """What it gives for problem.y, if that is silently wrong and only y as a column is right."""
    call = diagnosis.reading.call
    # np.matrix has no flat form, so code that makes one must expect y as a column.
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    if call.style is not COLUMNS or {"matrix", "asmatrix", "mat"} & set(names):
        return None

    def is_same_but_flat(other: Call) -> bool:
        shapes = [[piece.shape for piece in each.layout.pieces] for each in (call, other)]
        same_order = np.array_equal(other.layout.order, call.layout.order)
        same_columns = np.array_equal(other.columns, call.columns)
        return other.style is FLAT and shapes[0] == shapes[1] and same_order and same_columns

    wrong_shapes = [
        failure
        for other, failure in failures.items()
        if is_same_but_flat(other) and isinstance(failure, WrongShapeError)
    ]
    flat_readings = [each for each in readings if is_same_but_flat(each.call)]
    alike = [each for each in flat_readings if each.words == diagnosis.reading.words]
    return alike[0] if alike else wrong_shapes[0] if wrong_shapes else None


def _finding_of_broadcasting(
    flat: Answers | InputError, diagnosis: Diagnosis[Answers], wording: Wording
) -> Finding:
    kind, table = diagnosis.reading.kind, None
    remarks = [
        "It is right when y is a column, but problem.y is flat. If your course always gives y as "
        f"a column, say so: {kind}=lambda X, y, theta: my_{kind}(X, y.reshape(-1, 1), theta)."
    ]
    if isinstance(flat, Answers):
        comparison = flat.compare(diagnosis.right, diagnosis.precision)
        table = _table(replace(diagnosis, reading=flat, comparison=comparison), wording)
    else:
        remarks.insert(0, str(flat))
    suspects = (Suspect(BROADCASTING, diagnosis.right),)
    headline = f"Your {kind} is wrong for a flat y."
    return Finding(headline, False, suspects, diagnosis, wording, table, [], remarks)


def _table(diagnosis: Diagnosis[Answers], wording: Wording) -> NumberTable:
    reading, comparison = diagnosis.reading, diagnosis.comparison
    shown = len(comparison.expected) - 1
    return NumberTable(
        f"{reading.kind.capitalize()} at {point(reading.thetas[shown], wording.symbols)}",
        [("J", "cost")] if reading.kind == COST else wording.parameters,
        {},
        reading.values[shown],
        comparison.expected[shown],
        comparison.agrees[shown],
    )


def _guard(cost: Function, diagnosis: Diagnosis[Answers]) -> Version | None:
    """The guard against log(0) that gives their costs. A clip shows only at an extreme θ."""
    reading = diagnosis.reading
    extreme = np.zeros_like(reading.thetas[0])
    extreme[0] = REVEALING_SCORE
    thetas = np.vstack([extreme, reading.thetas])
    try:
        found = answers(COST, cost, reading.call, reading.right, thetas)
    except InputError:  # their code need not work so far out
        return None
    reading = next(each for each in found if each.words == reading.words)
    if reading.compare(diagnosis.right, FULL).fits:
        return None
    guards = [it for it in wrong_losses.guarded(diagnosis.right) if reading.compare(it, FULL).fits]
    words = ", or ".join(guard.detail for guard in guards)
    return replace(guards[0], detail=f"Your cost {words}.") if guards else None


def _trial_thetas(problem: Problem) -> Array:
    """Zero, then θ of all signs whose scores are small, so that a textbook log(1 − h) is exact."""
    weights = np.random.default_rng(0).normal(size=(TRIALS, len(problem.terms)))
    whole = problem.definition
    for row in weights:
        row *= 3 * problem.unit / np.abs(whole.scores(problem.from_standard @ row, whole.X)).max()
    if problem.intercept and not problem.labels:
        weights[::2, 0] += problem.y.mean()  # where the errors have both signs
    weights[0] = 0
    return weights @ problem.from_standard.T
