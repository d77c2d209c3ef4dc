"""What a run did, why, and what to try, in a sentence or two."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from visualiser.engine import defaults, rules
from visualiser.engine.forecast import steps_needed
from visualiser.engine.problem import Problem
from visualiser.text import counted, listed, number, round_down

if TYPE_CHECKING:
    from visualiser.engine.run import Run

FAR_OUT = 100  # a logistic cost; at θ = 0 it is 0.69


@dataclass(frozen=True)
class Verdict:
    kind: str  # a fixed phrase, for programs
    headline: str
    reason: str
    step: int | None = None  # the one most worth a look, if any

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


def verdict(run: "Run") -> Verdict:
    if run.status != "converged" and (fault := _fault_in_rule(run)):
        return Verdict(
            run.status, "Diverged." if run.status == "diverged" else "Not finished.", fault
        )
    if run.status == "diverged":
        return _diverged(run)
    if run.problem.exact is None:
        return _no_optimum(run)
    if run.status == "converged":
        return _converged(run)
    if run.forecast is None:
        return _unfinished_rule(run)
    return _never_arriving(run) if run.forecast.iterations is None else _on_its_way(run)


def redundancy(problem: Problem) -> str:
    """Which terms make the optimum ambiguous, as a clause. Empty if none do."""
    flat = problem.flat_directions
    shares = (flat**2).sum(axis=1)  # 1 for a term that is a flat direction all by itself
    pairs = list(zip(problem.terms, shares, strict=True))[1:]
    constant = [f"“{term}”" for term, share in pairs if share > 1 - 1e-9]
    collinear = [f"“{term}”" for term, share in pairs if 1e-12 < share <= 1 - 1e-9]
    clauses = []
    if constant:
        clauses.append(f"{listed(constant)} {'is' if len(constant) == 1 else 'are'} constant")
    if collinear:
        few = " (there are more terms than rows)" if len(problem.terms) > problem.rows else ""
        clauses.append(f"{listed(collinear)} are collinear{few}")
    return ", and ".join(clauses)


def _fault_in_rule(run: "Run") -> str:
    """What seems wrong with a rule of the user's own. Another rate wouldn't cure it."""
    if rules.is_built_in(run.plan.rule):
        return ""
    moves = np.diff(run.thetas[:3], axis=0)
    if len(moves) and run.rows is None and moves[0] @ run[0].gradient > 0:
        return "Its first step went uphill, along the gradient; check the sign."
    if run.status == "unfinished" and run.iterations < run.plan.iterations:
        return (
            f"The rule stopped yielding after {counted(run.iterations, 'step')}; is it in a loop?"
        )
    if run.iterations > 2 and (run.thetas[1:] == run.theta).all():
        return "θ never moves after step 1; is the new θ assigned back to it?"
    return ""


def _diverged(run: "Run") -> Verdict:
    if run.forecast is None and run.cost <= run[0].cost:
        step = f"{run.iterations + 1:,}"
        reason = f"At step {step} θ overflowed, or was not a number; check the rule and its rate."
    elif run.forecast is None:
        reason = f"At {_rate(run)} θ moves ever further from the optimum; try a smaller rate."
    elif run.learning_rate <= run.forecast.largest_stable_rate:
        reason = "The start is so far out that the numbers overflow; try one nearer zero."
    else:
        limit = run.forecast.largest_stable_rate
        reason = (
            f"{_rate(run, limit)} is above the largest stable rate, "
            f"{_apart(limit, run.learning_rate)}, so each step overshoots the valley by more "
            f"than the last{_try_rate(run)}."
        )
    return Verdict("diverged", "Diverged.", reason)


def _no_optimum(run: "Run") -> Verdict:
    problem = run.problem
    assert problem.separation
    rows, terms = problem.separation
    cure = "θ grows for ever. A ridge penalty gives it an optimum."
    if np.ptp(problem.y) == 0:
        reason = "Every row has the same label, so the cost falls for ever as the intercept grows."
    elif rows == problem.rows:
        boundary = "A boundary" if run.quality == 1 else "A boundary that this run has yet to find"
        reason = (
            f"{boundary} separates the classes with no row on its wrong side, so a steeper "
            f"sigmoid always costs less and {cure}"
        )
    else:
        names = listed([f"“{term}”" for term in terms], most=5)
        reason = (
            f"At least {rows:,} of the {problem.rows:,} rows can be predicted perfectly from "
            f"{names}, at no cost to the rest, so {cure}"
        )
    return Verdict("no optimum", "There is no optimum.", reason)


def _converged(run: "Run") -> Verdict:
    problem, forecast = run.problem, run.forecast
    steps = counted(run.iterations, "step")
    if run.iterations and not run.plan.tolerance:
        arrival = int(np.argmax(problem.distance(run.thetas) <= run.plan.close_enough))
        steps = counted(arrival, "step")
    if cause := redundancy(problem):
        return Verdict(
            "many optima",
            f"Converged in {steps}, to one of many optima.",
            f"Other coefficients fit equally well, because {cause}; drop a column or add ridge.",
        )
    reason = f"It agrees with the exact solution to within {number(run.plan.close_enough)}."
    if forecast and run.iterations > 1:
        if _overshoots(run):
            reason = f"{_rate(run)} overshoots, so it zigzagged across the valley on the way"
        elif run.learning_rate > forecast.largest_stable_rate:
            reason = (
                f"{_rate(run)} is not guaranteed safe, but the cost is gentler near the optimum"
            )
        else:
            reason = f"{_rate(run)} is safe, so every step went downhill"
        quicker = _quicker_rate(run)
        reason += (
            f"; {_even_so(run, quicker)}α = {number(quicker)} would be quicker." if quicker else "."
        )
    return Verdict("converged", f"Converged in {steps}.", reason)


def _never_arriving(run: "Run") -> Verdict:
    assert run.forecast
    assert run.forecast.settling_rate
    limit = run.forecast.settling_rate
    if run.learning_rate < limit * (1 - 1e-12):
        reason = "This valley is too narrow for the arithmetic to reach its end"
        return Verdict("crawling", "Crawling.", f"{reason}{_advice(run)}.")
    if run.problem.model == "linear":
        reason = f"{_rate(run)} is exactly the limit, so each step lands as high as it began"
    else:
        reason = (
            f"{_rate(run, limit)} is too large to settle (the limit is "
            f"{_apart(limit, run.learning_rate)}), yet this cost's slope is bounded, "
            "so it can't blow up"
        )
    return Verdict("bouncing", "Bouncing for ever.", f"{reason}{_try_rate(run)}.")


def _on_its_way(run: "Run") -> Verdict:
    forecast = run.forecast
    assert forecast
    assert forecast.iterations is not None
    needed = forecast.iterations
    if needed <= run.iterations:  # the logistic estimate fell short, or rounding got in the way
        needs = "it needs more steps"
    else:
        needs = f"it needs {forecast.steps_in_words}"

    if run.problem.model == "logistic" and run[0].cost > run.cost > FAR_OUT:
        reason = (
            "This far out the cost is a straight slope, so steps stay short; start nearer zero."
        )
        return Verdict("crawling", "Crawling.", reason)
    if _overshoots(run):
        reason = f"{_rate(run)} overshoots the valley floor at each step, and {needs}"
        patience = "; allow more, or try a smaller rate for a smoother path"
        cure = _try_rate(run) or (_advice(run) if needed > defaults.MOST_STEPS else patience)
        return Verdict("zigzagging", "Zigzagging, but on its way.", f"{reason}{cure}.")
    if _has_levelled_off(run) and (error := _worst_error(run)):
        reason = f"The cost curve looks level, but {error}: {needs}{_advice(run)}."
        return Verdict("flat", "Flat, but not finished.", reason)
    if run.iterations >= 10 and needed > max(10 * run.iterations, 1000):
        return Verdict("crawling", "Crawling.", f"At {_rate(run)} {needs}{_advice(run)}.")
    reason = f"It stopped after {counted(run.iterations, 'step')}, and at {_rate(run)} {needs}"
    return Verdict("unfinished", "On its way.", f"{reason}; allow more iterations.")


def _unfinished_rule(run: "Run") -> Verdict:
    error = _worst_error(run)
    if run.rows is not None and len(run.rows) < run.problem.rows and _wanders(run):
        return Verdict(
            "noisy",
            "Noisy.",
            f"Each step follows {counted(len(run.rows), 'row')} of {run.problem.rows:,}, so it "
            "jitters about; a smaller rate or a larger batch calms it.",
        )
    state = f"After {counted(run.iterations, 'step')} {error or 'it is close, but not there'}"
    cure = "more iterations" if run.plan.rule is not rules.newton else "a start nearer the optimum"
    return Verdict("unfinished", "Not finished.", f"{state}; try {cure} or another rate.")


def _wanders(run: "Run") -> bool:
    """Whether the last quarter of the path was mostly to and fro."""
    path = run.thetas[3 * run.iterations // 4 :]
    travelled = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    return bool(np.linalg.norm(path[-1] - path[0]) < 0.3 * travelled)


def _overshoots(run: "Run") -> bool:
    """Whether swings across the valley are large enough to see: each over half the last."""
    return bool(run.learning_rate > 1.5 / run.problem.valley[0][0])


def _has_levelled_off(run: "Run") -> bool:
    """Whether the second half of the cost curve looks flat beside the first."""
    start, middle = run[0].cost, run[run.iterations // 2].cost
    return run.iterations >= 4 and middle - run.cost < 0.01 * (start - run.cost)


def _worst_error(run: "Run") -> str:
    """Such as "the intercept is still 93% off". Empty if every coefficient is within 1%."""
    problem, exact = run.problem, run.problem.exact
    assert exact
    if not exact.unique:
        return "it is still short of the valley floor" if problem.distance(run.theta) > 0.01 else ""
    errors = np.abs(run.coefficients - exact.coefficients) / problem.coefficient_sizes
    worst = int(np.argmax(errors))
    if errors[worst] < 0.01:
        return ""
    name = "the slope" if len(errors) == 2 else f"the coefficient of “{problem.terms[worst]}”"
    return f"{name if worst else 'the intercept'} is still {number(100 * errors[worst], 2)}% off"


def _advice(run: "Run") -> str:
    """Why a stable run is slow, and the cure."""
    problem, forecast = run.problem, run.forecast
    assert forecast
    narrowness = problem.narrowness
    if run.learning_rate < 0.02 * forecast.largest_stable_rate and narrowness < 100:
        return f", because the steps are tiny{_try_rate(run)}"
    if narrowness < 3:
        return _try_rate(run)
    momentums_reach = defaults.MOMENTUM_GAIN * defaults.most_steps(problem)
    if problem.scaling != "standard":
        cure = "standardising"
    elif forecast.iterations and forecast.iterations < momentums_reach / 2:
        cure = "momentum, or Newton's method"
    else:
        cure = "Newton's method as the rule"
    shape = f"{number(narrowness, 2)} times longer than it is wide"
    return f", because the valley is {shape}; try {cure}"


def _try_rate(run: "Run") -> str:
    quicker = _quicker_rate(run)
    return f"; {_even_so(run, quicker)}try α = {number(quicker)}" if quicker else ""


def _even_so(run: "Run", quicker: float) -> str:
    """Advice to overshoot by more needs a reason."""
    needs_one = _overshoots(run) and quicker > run.learning_rate
    return "but the floor is the slow part, so " if needs_one else ""


def _quicker_rate(run: "Run") -> float | None:
    """The best safe rate, if it is clearly better than this run's."""
    forecast, plan = run.forecast, run.plan
    assert forecast
    # Rounded down, because in a narrow valley rounding up would cross the limit.
    best = round_down(forecast.best_rate or 1 / run.problem.largest_curvature)
    if forecast.iterations is None:
        return best
    needed = steps_needed(run.problem, best, plan.start, plan.close_enough)
    return best if needed is not None and needed < 0.85 * forecast.iterations else None


def _rate(run: "Run", limit: float = 0.0) -> str:
    return f"α = {_apart(run.learning_rate, limit)}"


def _apart(value: float, other: float) -> str:
    """The value, with enough digits to tell it from the other."""
    differing = (
        digits for digits in range(3, 16) if number(value, digits) != number(other, digits)
    )
    return number(value, next(differing, 3))
