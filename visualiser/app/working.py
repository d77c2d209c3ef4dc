"""The arithmetic, with its real numbers, to be checked by hand."""

import math
from collections.abc import Iterable
from html import escape

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import rules, textbook
from visualiser.engine.problem import Problem
from visualiser.engine.run import Run
from visualiser.markup import heading
from visualiser.text import number, subscript

MOST_TERMS = 6
MOST_ROWS = 11
DIGITS = 6
UPDATES = {
    "batch": "θ ← θ − α·∇J(θ)",
    "minibatch": "θ ← θ − α·∇J(θ), with ∇J from this step's rows alone",
    "momentum": "v ← β·v + ∇J(θ), then θ ← θ − α·v",
    "adam": "θ ← θ − α·d, where d = mean(∇J) / √mean(∇J²), with running means",
    "newton": "θ ← θ − α·d, where d = H⁻¹∇J(θ)",
}


def step_html(run: Run, step: int) -> str:
    """The step that leaves `step`. None leaves the end, so there we show an earlier one."""
    problem = run.problem
    lines = _formulas(problem)
    if not run.iterations:
        return heading("The cost") + _lines(lines)
    title = ""
    if step >= run.iterations and run.verdict.step and run.verdict.step <= run.iterations:
        step = run.verdict.step - 1
    elif step >= run.iterations:  # a converged run's last step is all zeros, so take its first
        step = 0 if run.status == "converged" else run.iterations - 1
        title = "The last step" if step else "The first step"
    title = title or f"Step {step:,} → {step + 1:,}"
    before, after = run.thetas[step : step + 2]
    rows = run.rows_used(step + 1)
    count = problem.rows if rows is None else len(rows)
    gradient, sums = problem.gradient(before, rows), textbook.error_sums(problem, before, rows)
    is_ours = rules.is_built_in(run.plan.rule)
    is_plain = run.is_batch or run.plan.rule is rules.minibatch
    is_own_mix = is_ours and not is_plain  # then the step shows what the rule made of it
    if is_ours or is_plain:
        update = UPDATES["batch" if run.is_batch else run.plan.rule_name]
    else:
        update = "What plain descent would do from here, and what this code did:"

    slopes, moves = [], []
    for index in range(min(len(before), MOST_TERMS)):
        theta, weight = f"θ{subscript(index)}", f"·x{subscript(index)}" * (index > 0)
        penalty = f" + λ{theta}/{problem.rows:,}" * bool(index and problem.ridge)
        slopes.append(
            f"∂J/∂{theta} = Σ(h − y){weight} / m{penalty} = "
            f"{_n(sums[index])} / {count:,}{penalty} = {_n(gradient[index])}"
        )
        push = (before - after)[index] / run.learning_rate if is_own_mix else gradient[index]
        if run.plan.rule is rules.momentum:
            beta = run.plan.settings.get("beta", rules.BETA)
            last = (run.thetas[max(step - 1, 0)] - before)[index] / run.learning_rate
            blend = f"{_n(beta)} × {_bracketed(last)} + {_bracketed(gradient[index])}"
            moves.append(f"v{subscript(index)} ← {blend} = {_n(push)}")
        change = f"{_n(run.learning_rate)} × {_bracketed(push)}"
        result = _ours(after[index])
        if not (is_ours or is_plain):
            result = f"{_n(before[index] - run.learning_rate * push)}; it gave {result}"
        moves.append(f"{theta} ← {_n(before[index])} − {change} = {result}")
    if len(before) > MOST_TERMS:
        moves.append(f"…and so on, for all {len(before)} parameters.")
    return (
        heading(f"{title}, worked out")
        + _lines(lines)
        + (_rows(problem, before, rows) if count <= MOST_ROWS and len(before) <= 3 else "")
        + _lines(slopes)
        + _lines([update, *moves])
    )


def exact_html(problem: Problem) -> str:
    if problem.model == "logistic":
        return heading("Reading the score") + _log_odds(problem)
    assert problem.exact
    left = "(XᵀX + λD)" if problem.ridge else "XᵀX"
    html = heading("The normal equation")
    if problem.ridge:
        units = "X as descended; D is the identity, but 0 for the intercept"
    else:
        units = "X holds a column of ones, then the data in their own units"
    html += _lines([f"{left} θ = Xᵀy <small>({units})</small>"])
    if len(problem.terms) <= 4:
        matrix, target, theta = textbook.normal_equation(problem)
        solved = _matrix(theta[:, None], "gd-exact")
        html += f'<div class="gd-sum">{_matrix(matrix)}{solved} = {_matrix(target[:, None])}</div>'
    else:
        html += _lines([f"XᵀX is {len(problem.terms)} × {len(problem.terms)}: too large to show."])
    if len(problem.terms) == 2 and not problem.ridge and (line := textbook.simple_line(problem)):
        html += _lines(
            [
                f"slope = r·σ<sub>y</sub>/σ<sub>x</sub> = {_n(line.correlation)} × "
                f"{_n(line.y_deviation)} / {_n(line.x_deviation)} = {_exact(line.slope)}",
                f"R² = SSR/SST = {_n(line.explained)} / {_n(line.total)} = "
                f"{_exact(line.explained / line.total)}",
                "<small>SSR = Σ(h − ȳ)² is the variation that the line explains, "
                "and SST = Σ(y − ȳ)² is all of it.</small>",
            ]
        )
    return html


def _formulas(problem: Problem) -> list[str]:
    shown = range(1, min(len(problem.terms), 4))
    score = " + ".join(["θ₀", *(f"θ{subscript(each)}x{subscript(each)}" for each in shown)])
    score += " + …" * (len(problem.terms) > 4)
    penalty = " + λ/2m · Σθⱼ²" * bool(problem.ridge)
    if problem.model == "linear":
        lines = [f"h = {score}, and J = Σ(h − y)² / 2m{penalty}"]
    else:
        lines = [
            f"h = 1 / (1 + e<sup>−z</sup>), where z = {score}",
            f"J = −Σ[y·ln h + (1 − y)·ln(1 − h)] / m{penalty}",
        ]
    meanings = []
    for index in shown:
        name, scale = escape(problem.terms[index]), problem.features.before
        if problem.scaling != "none" and problem.degree == 1:
            name = (
                f"({name} − {_bracketed(scale.centre[index - 1])}) / {_n(scale.spread[index - 1])}"
            )
        elif problem.scaling != "none":
            name += f", {problem.scaling_in_words}"
        meanings.append(f"x{subscript(index)} = {name}")
    return [*lines, f"<small>{'; '.join(meanings)}</small>"]


def _rows(problem: Problem, theta: Array, rows: np.ndarray | None) -> str:
    chosen = slice(None) if rows is None else rows
    terms, y = problem.features.columns(problem.data.x[chosen]), problem.y[chosen]
    h = problem.link(theta @ terms)
    names = [f"x{subscript(index)}" for index in range(1, len(theta))]
    head = [*names, "y", "h", "h − y", *(f"(h − y)·{name}" for name in names)]
    body = np.vstack([terms[1:], y, h, (h - y) * terms]).T
    cells = "".join(f"<th>{name}</th>" for name in head)
    return f'<table class="gd-rows"><tr>{cells}</tr>{_cells(body, DIGITS - 1)}</table>'


def _log_odds(problem: Problem) -> str:
    classes, exact = problem.data.classes, problem.exact
    assert classes
    lines = [f"The score z is the log-odds of “{escape(classes.positive)}”: z = ln(P / (1 − P))."]
    if exact is None:
        return _lines([*lines, "With no optimum, the odds grow ever more extreme."])
    (intercept, *slopes), names = exact.coefficients, [escape(name) for name in problem.terms[1:]]
    pairs = list(zip(slopes, names, strict=True))[:MOST_TERMS]
    terms = "".join(
        f" {'−+'[int(slope >= 0)]} {_exact(abs(slope))}·{name}" for slope, name in pairs
    )
    lines.append(f"z = {_exact(intercept)}{terms}{' + …' * (len(slopes) > MOST_TERMS)}")
    if problem.degree == 1:
        lines += [
            f"Adding 1 to {name} multiplies the odds by e<sup>{number(slope, 4)}</sup> = "
            f"{_n(math.exp(slope) if slope < 700 else math.inf)}."
            for slope, name in pairs[:3]
        ]
        if len(slopes) == 1 and slopes[0]:
            lines.append(f"The odds are even at {names[0]} = {_exact(-intercept / slopes[0])}.")
    lines.append("<small>No formula gives these numbers. Newton's method finds them.</small>")
    return _lines(lines)


def _matrix(values: Array, colour: str = "") -> str:
    return f'<table class="gd-matrix {colour}">{_cells(values, DIGITS + 1)}</table>'


def _cells(values: Array, digits: int) -> str:
    rows = ("".join(f"<td>{number(value, digits)}</td>" for value in row) for row in values)
    return "".join(f"<tr>{row}</tr>" for row in rows)


def _lines(lines: Iterable[str]) -> str:
    return f"<p>{'<br>'.join(filter(None, lines))}</p>"


def _n(value: float) -> str:
    return number(value, DIGITS)


def _bracketed(value: float) -> str:
    return f"({_n(value)})" if value < 0 else _n(value)


def _ours(value: float) -> str:
    return f'<b class="gd-descent">{_n(value)}</b>'


def _exact(value: float) -> str:
    return f'<b class="gd-exact">{_n(value)}</b>'
