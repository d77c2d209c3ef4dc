"""Makes a checked history into runs, to draw them and to judge the learning rate."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import rules
from visualiser.engine.descent import Descent
from visualiser.engine.models import problem_for
from visualiser.engine.planning import Plan
from visualiser.engine.problem import Problem
from visualiser.engine.rule import Rule
from visualiser.errors import InputError
from visualiser.explain.judging import verdict
from visualiser.explain.notation import Notation
from visualiser.explain.verdict import Verdict
from visualiser.homework import loops
from visualiser.homework.diagnosis import Diagnosis
from visualiser.homework.replay import steps_of
from visualiser.homework.replay_parameters import ParameterReading
from visualiser.homework.schedules import Schedule
from visualiser.runs import RecordedRun, Run

ABOUT_THE_RATE = ("diverged", "bouncing", "zigzagging", "crawling", "flat", "no optimum")


def their_run_and_ours(diagnosis: Diagnosis[ParameterReading], found: Verdict) -> tuple[Run, Run]:
    """Theirs, for as long as it can be drawn, and the right one under their convention."""
    reading, problem = diagnosis.reading, diagnosis.right.problem
    schedule, records = reading.schedule, len(reading.path) - 1
    steps = schedule.first_gap + schedule.gap * (records - 1)
    correct = _right_run(diagnosis, problem, reading.path[0], steps)
    if schedule.gap > 1:  # so that both runs have a point for each record
        thetas = np.vstack([reading.path[0], correct.thetas[schedule.first_gap :: schedule.gap]])
        correct = _recorded(problem, correct.plan, thetas, correct.verdict, schedule)
    correct.label = "correct"
    return _recorded(problem, correct.plan, reading.path, found, schedule), correct


def verdict_on_rate(
    diagnosis: Diagnosis[Any], start: Array, steps: int, notation: Notation
) -> Iterator[str]:
    """Right code can still fail, because of its rate or its data."""
    problem = diagnosis.right.problem
    if diagnosis.right.convention != 1:  # so that the rates in the verdict are the student's
        problem = problem_for(problem.data, **problem.options._replace(convention="mean")._asdict())
    try:
        found = verdict(_right_run(diagnosis, problem, start, steps), notation)
    except InputError:  # the optimum can't be found, but the code is still right
        return
    if found.kind in ABOUT_THE_RATE:
        yield f"The code is right, but the run has a problem. {found.headline} {found.reason}"


def _right_run(diagnosis: Diagnosis[Any], problem: Problem, start: Array, steps: int) -> Run:
    right, schedule, rate = diagnosis.right, diagnosis.reading.schedule, diagnosis.reading.rate
    our_rate = rate * right.convention * right.problem.multiplier / problem.multiplier
    if schedule.size == problem.rows:
        rule = rules.proximal if right.loop is loops.proximal else rules.batch
        descent = Descent(problem, Plan(rule, our_rate, steps, 0.0, start))
        descent.advance()
        return Run.of(descent)

    thetas, rows_used, every_row = [start], {}, np.arange(problem.rows)
    with np.errstate(all="ignore"):
        for theta, rows in islice(steps_of(right, start.copy(), rate, schedule), steps):
            rows_used[len(thetas)] = every_row[rows]
            thetas.append(theta.copy())
    drawable = _until_overflow(problem, np.array(thetas))
    plan = Plan(rules.minibatch, our_rate, steps, 0.0, start, {"batch_size": schedule.size})
    return Run(problem, plan, drawable, rows_used, blew_up=len(drawable) < len(thetas))


def _recorded(
    problem: Problem, plan: Plan, path: Array, found: Verdict, schedule: Schedule
) -> RecordedRun:
    thetas = _until_overflow(problem, path)
    first_cost, last_cost = problem.costs(thetas[[0, -1]])
    blew_up = len(thetas) < len(path) and last_cost > first_cost

    def your_code(problem: Problem, theta: Array, learning_rate: float) -> Iterator[Array]:
        yield from thetas[1:]

    plan = replace(plan, rule=Rule(your_code), iterations=len(thetas) - 1, settings={})
    rows_used = {}
    if schedule.size < problem.rows and schedule.gap == 1:  # an epoch uses the whole table
        every_row, steps = np.arange(problem.rows), range(1, len(thetas))
        rows_used = {step: every_row[rows] for step, rows in zip(steps, cycle(schedule.batches))}
    return RecordedRun(problem, plan, thetas, bool(blew_up), found, rows_used)


def _until_overflow(problem: Problem, path: Array) -> Array:
    drawable = ~problem.overflows(path)
    drawable[0] = True
    return path[np.logical_and.accumulate(drawable)]
