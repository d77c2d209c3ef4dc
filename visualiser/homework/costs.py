"""Checks a history that holds only the cost of each step."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from visualiser.explain.notation import Notation
from visualiser.homework.comparing_runs import verdict_on_rate
from visualiser.homework.diagnosis import diagnose
from visualiser.homework.finding import Finding, NumberTable, quoted
from visualiser.homework.history import RecordedSteps
from visualiser.homework.layouts import every_order
from visualiser.homework.mistake import COST, GRADIENT, LOOP
from visualiser.homework.replay_costs import CostReading
from visualiser.homework.rounding import precisions
from visualiser.homework.version import Version, accepted_conventions
from visualiser.homework.wording import Wording


def check_costs(history: RecordedSteps, notation: Notation) -> Finding:
    wording, costs = Wording(history.problem, notation), history.records
    readings = list(_readings(history))
    diagnosis = diagnose(readings, [COST, GRADIENT, LOOP], precisions(history.storing))
    reading, comparison = diagnosis.reading, diagnosis.comparison
    schedule, shown = reading.schedule, len(comparison.expected) - 1
    step = shown + bool(schedule.first_gap)

    when = "after" if schedule.first_gap else "before"
    how = [f"It was read as a list of costs, each from {when} its step.", schedule.words]
    if reading.cost_convention != 1:
        how.append(f"The costs are {wording.squared_error(2)}.")

    remarks: list[str] = []
    if diagnosis.ok and diagnosis.has_enough_evidence:
        ok: bool | None = True
        headline = f"Your {len(costs):,} costs are right."
        remarks += verdict_on_rate(diagnosis, reading.start, schedule.gap * len(costs), notation)
    elif diagnosis.ok is False and diagnosis.suspects:
        ok, headline = False, "Your costs are wrong."
    else:  # another start, or another measure of the cost, would explain any difference
        ok, headline = None, "These costs can't show whether your loop is right."
        if diagnosis.ok is False:
            remarks.append("They differ from the correct ones, and no known mistake explains it.")
        elif diagnosis.suspects:
            causes = [each.mistake.cause for each in diagnosis.suspects]
            remarks.append(f"A mistake would also give them: {quoted(causes, 'or')}.")
        remarks.append(
            "Can you record the parameters after each step, and check those? If the loop did not "
            "begin at zero, also give start=…."
        )
    table = NumberTable(
        f"{schedule.unit.capitalize()} {step:,}",
        [("J", "cost")],
        {},
        costs[shown],
        comparison.expected[shown],
        comparison.agrees[shown],
    )
    wrong_step = step if ok is False and step else None
    suspects = diagnosis.suspects
    return Finding(headline, ok, suspects, diagnosis, wording, table, how, remarks, wrong_step)


def _readings(history: RecordedSteps) -> Iterator[CostReading]:
    right, costs = Version.right(history.problem), history.records[:, 0]
    orders = every_order(history.problem)  # `start` may be in any of them
    starts = dict.fromkeys(tuple(layout.in_our_order(history.start)) for layout in orders)
    for schedule, start in product(history.schedules, map(np.array, starts)):
        version = replace(right, batch_size=schedule.size)
        is_usual = schedule.first_gap == schedule.gap
        for first_gap in (schedule.first_gap, 0) if is_usual else (schedule.first_gap,):
            timing = replace(schedule, first_gap=first_gap)
            for convention in accepted_conventions(history.problem):
                yield CostReading(version, history.rate, timing, start, costs, convention)
