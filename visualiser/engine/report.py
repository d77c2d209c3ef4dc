"""Descent beside the exact solution: as text, as HTML and as JSON."""

import math
import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from visualiser import markup
from visualiser.engine.remarks import describe, forecast_words, notes
from visualiser.engine.solution import Exact, Solution
from visualiser.text import counted, number

if TYPE_CHECKING:
    from visualiser.engine.run import Run

MOST_TERMS_IN_HTML = 30


class Report:
    """The table for a run: at its end, or at the given step."""

    def __init__(self, run: "Run", step: int | None = None, show_exact: bool = True) -> None:
        self.run, self.problem = run, run.problem
        self.step = run if step is None else run[step]
        self.show_exact = show_exact

    def rows(self, most_terms: int | None = None) -> list[tuple[str, str, str]]:
        problem = self.problem
        terms = problem.terms[:most_terms]

        def column(solution: Solution, steps: str) -> list[str]:
            values = solution.coefficients
            if isinstance(solution, Exact):  # so that an exact 0 isn't 1e−16
                values = np.where(np.abs(values) < 1e-11 * problem.coefficient_sizes, 0, values)
            coefficients = map(number, values[: len(terms)])
            return [*coefficients, number(solution.cost), solution.quality_in_words, steps]

        names = [*terms, "cost J", problem.quality_name, "steps"]
        if problem.exact and self.show_exact:
            steps = "none" if problem.model == "linear" else f"{problem.exact_steps}"
            exact = column(problem.exact, steps)
        else:
            exact = ["–" if self.show_exact else "?"] * len(names)
        return list(zip(names, column(self.step, f"{self.step.index:,}"), exact, strict=True))

    @property
    def headings(self) -> tuple[str, str, str]:
        rule = self.run.plan.label or self.run.plan.rule_name
        method = self.problem.exact_method
        descent = "Gradient descent" if rule == "batch" else f"Descent ({rule})"
        return "", descent, method[0].upper() + method[1:]

    def text(self) -> str:
        rows = [self.headings, *self.rows()]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        table = [
            f"{name}{' ' * (widths[0] - _width(name))}   {ours:>{widths[1]}}   {exact:>{widths[2]}}"
            for name, ours, exact in rows
        ]
        verdict, *remarks = (
            textwrap.fill(words, 96, break_on_hyphens=False)
            for words in (str(self.run.verdict), *self._remarks())
        )
        return "\n".join([describe(self.problem), "", *table, "", verdict, *remarks])

    def table_html(self) -> str:
        hidden = len(self.problem.terms) - MOST_TERMS_IN_HTML
        caption = f"Not shown: {counted(hidden, 'term')}" if hidden > 0 else ""
        return markup.table(self.headings, self.rows(MOST_TERMS_IN_HTML), caption)

    def html(self) -> str:
        verdict = self.run.verdict
        return markup.without_maths(
            markup.paragraphs(describe(self.problem))
            + self.table_html()
            + f"<p><b>{escape(verdict.headline)}</b> {escape(verdict.reason)}</p>"
            + markup.paragraphs(*self._remarks())
        )

    def json(self, cases: Sequence[Sequence[float]] = ()) -> dict[str, Any]:
        run, problem, exact = self.run, self.problem, self.problem.exact

        def fitted(solution: Solution) -> dict[str, Any]:
            return {
                "coefficients": [strict(value) for value in solution.coefficients],
                "cost": strict(solution.cost),
                "r_squared" if problem.model == "linear" else "accuracy": strict(solution.quality),
            }

        def predicted(case: Sequence[float]) -> dict[str, Any]:
            ours, best = (fit and strict(fit.predict([case])[0]) for fit in (run, exact))
            return {"x": case, "descent": ours, "exact": best}

        forecast = run.forecast and {
            "largest_stable_rate": run.forecast.largest_stable_rate,
            "best_rate": run.forecast.best_rate,
            "iterations": run.forecast.iterations,
        }
        classes = problem.data.classes if problem.model == "logistic" else None
        return {
            "model": problem.model,
            **({"positive": classes.positive} if classes else {}),
            "rows": problem.rows,
            "dropped_rows": problem.data.dropped_rows,
            "terms": list(problem.terms),
            "descent": {
                "status": run.status,
                "iterations": run.iterations,
                "learning_rate": run.learning_rate,
                **fitted(run),
            },
            "exact": exact and {**fitted(exact), "unique": exact.unique},
            "forecast": forecast,
            "verdict": str(run.verdict),
            "notes": notes(problem),
            **({"predictions": list(map(predicted, cases))} if cases else {}),
        }

    def _remarks(self) -> list[str]:
        return [*filter(None, [forecast_words(self.run)]), *notes(self.problem)]


def strict(value: float) -> float | None:
    """JSON has no infinity and no NaN."""
    return float(value) if math.isfinite(value) else None


def _width(text: str) -> int:
    """Columns in a terminal, where a Chinese character takes two."""
    return sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
