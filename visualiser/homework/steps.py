"""Checks a history of parameters one step at a time, each from the student's own θ before it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from visualiser.explain.notation import NOTATIONS, USUAL, Notation
from visualiser.homework.comparing_runs import verdict_on_rate
from visualiser.homework.diagnosis import Diagnosis, Suspect, diagnose
from visualiser.homework.doubts import ASK_FOR_EARLY_STEPS, question_about
from visualiser.homework.finding import Finding, NumberTable, point
from visualiser.homework.history import RecordedSteps
from visualiser.homework.layouts import every_order
from visualiser.homework.mistake import GRADIENT, LOOP
from visualiser.homework.mistakes import SAME_ARRAY
from visualiser.homework.replay import steps_of
from visualiser.homework.replay_parameters import ParameterReading
from visualiser.homework.rounding import precisions
from visualiser.homework.version import Version, accepted_conventions
from visualiser.homework.wording import Wording
from visualiser.text import counted, number

AT_THE_OPTIMUM = 1e-4  # a relative distance; it allows for float32

StepDiagnosis = Diagnosis[ParameterReading]


def check_steps(history: RecordedSteps, notation: Notation | None) -> Finding:
    readings = list(_readings(history))
    diagnosis = _diagnose(history, readings)
    if diagnosis.ok is False and _is_one_array(history, diagnosis):
        same = Suspect(SAME_ARRAY, diagnosis.right)
        diagnosis = replace(diagnosis, suspects=(*diagnosis.suspects, same))

    # Without a known mistake, a step that differs may only mean that we assumed too much.
    question, assumes_start = "", False
    if diagnosis.ok is False and not diagnosis.suspects:
        if not diagnosis.comparison.evidence and (later := _from_first_record(history)):
            diagnosis, assumes_start = later, True
        elif not _stands_still(history.records):
            question = question_about(history, diagnosis, readings)
        elif history.problem.distance(diagnosis.reading.path[-1]) < AT_THE_OPTIMUM:
            question = ASK_FOR_EARLY_STEPS

    reading, comparison = diagnosis.reading, diagnosis.comparison
    path, schedule, layout = reading.path, reading.schedule, reading.layout
    usual = NOTATIONS["w-b"] if layout.intercept_is_last else USUAL
    wording = Wording(history.problem, notation or usual)
    how = [_order_in_words(reading, wording), schedule.words]
    if assumes_start:
        start = point(path[0], wording.symbols)
        how.append(f"The loop did not begin at zero, so it was judged from the first row: {start}.")
        if diagnosis.ok:
            question = "Every later step is right. Where did your loop begin? Say so with start=…."

    ok, step = diagnosis.ok, comparison.rows_right + 1
    if question:
        ok, headline, remarks = None, "Can't tell yet whether your loop is right.", [question]
        step = 1 if assumes_start else step
    elif ok is False:
        headline = f"{schedule.unit.capitalize()} {step:,} is the first that is wrong."
        remarks = [] if diagnosis.suspects else list(_clues(history, diagnosis, step))
    else:
        last_finite = int(np.isfinite(path).all(axis=1).sum()) - 1
        step = min(max(last_finite, 1), comparison.rows_right)
        headline = f"Your history of {counted(len(path) - 1, schedule.unit)} is right."
        remarks = list(_caveats(diagnosis, wording))
        if ok is None:
            headline = "This history can't show whether your loop is right."

    table = NumberTable(
        f"{schedule.unit.capitalize()} {step:,}",
        wording.parameters,
        {"before": path[step - 1]},
        path[step],
        comparison.expected[step - 1],
        comparison.agrees[step - 1],
    )
    wrong_step = step if ok is False else None
    suspects = diagnosis.suspects
    return Finding(headline, ok, suspects, diagnosis, wording, table, how, remarks, wrong_step)


def _diagnose(history: RecordedSteps, readings: list[ParameterReading]) -> StepDiagnosis:
    return diagnose(readings, [GRADIENT, LOOP], precisions(history.storing))


def _readings(
    history: RecordedSteps, from_first_record: bool = False
) -> Iterator[ParameterReading]:
    right, orders = Version.right(history.problem), every_order(history.problem)
    for schedule in history.schedules:
        for layout in orders:
            records = layout.in_our_order(history.records)
            paths = [records]
            if not from_first_record:  # `start` may be in their order or in ours
                starts = {tuple(it) for it in (layout.in_our_order(history.start), history.start)}
                paths = []
                for start in map(np.array, sorted(starts)):
                    steps = records[1:] if history.begins_with(start[layout.order]) else records
                    paths.append(np.vstack([start, steps]))
            version = replace(right, batch_size=schedule.size)
            for path in paths:
                if len(path) > 1:
                    yield ParameterReading(version, history.rate, schedule, layout, path)


def _from_first_record(history: RecordedSteps) -> StepDiagnosis | None:
    """What the later steps show, if we were not told the start and they show anything."""
    records = history.records
    if history.has_given_start or len(records) < 3 or history.begins_with(history.start):
        return None
    if _stands_still(records) or not np.isfinite(records[0]).all():
        return None
    readings = [it for it in _readings(history, from_first_record=True) if not it.schedule.is_guess]
    later = _diagnose(history, readings)
    return later if later.ok or (later.ok is False and later.suspects) else None


def _order_in_words(reading: ParameterReading, wording: Wording) -> str:
    layout = reading.layout
    if layout.words:
        place = "last" if layout.intercept_is_last else "first"
        intercepts = f", and the intercepts {place}" if wording.problem.intercept else ""
        return f"The parameters were read with {layout.words}{intercepts}."
    if layout.intercept_is_last:
        symbols = f"({wording.notation.letter}, {wording.notation.intercept})"
        return f"Each record was read as {symbols}, with the intercept last."
    return ""


def _stands_still(records: np.ndarray) -> bool:
    return len(records) > 1 and np.array_equal(records[1:], records[:-1], equal_nan=True)


def _is_one_array(history: RecordedSteps, diagnosis: StepDiagnosis) -> bool:
    """Either the list shows it, or every row is the θ at which the right loop would have ended."""
    if history.shares_an_array and not diagnosis.suspects:
        return True
    reading = diagnosis.reading
    if not _stands_still(reading.path[1:]):
        return False
    start, last, count = reading.path[0], reading.path[-1], len(reading.path) - 1
    rounding = count * float(history.storing.eps)
    for convention in accepted_conventions(history.problem):
        right = replace(reading.right, convention=convention)
        steps = steps_of(right, start.copy(), history.rate, reading.schedule)
        # Their first row may have been the start, or the first step.
        for end, _ in islice(steps, count - 2, count):
            tolerance = 1e-3 * np.abs(end - start).max() + rounding * np.abs(end)
            if np.isfinite(end).all() and (np.abs(last - end) <= tolerance).all():
                return True
    return False


def _caveats(diagnosis: StepDiagnosis, wording: Wording) -> Iterator[str]:
    """What else to know about a history that agrees with ours."""
    path, schedule = diagnosis.reading.path, diagnosis.reading.schedule
    if diagnosis.ok is None:
        yield (
            "Its steps are lost in rounding or overflow, so wrong code would give the same "
            "numbers. Start further from the optimum, or use a rate nearer "
            f"{number(1 / wording.problem.largest_curvature, 1)}."
        )
        return
    yield from verdict_on_rate(diagnosis, path[0], schedule.gap * (len(path) - 1), wording.notation)
    finite = np.isfinite(path).all(axis=1)
    if not finite.all():
        yield f"It overflows at {schedule.unit} {finite.argmin():,}."
    last_informative = np.flatnonzero(diagnosis.comparison.informative)[-1] + 1
    if last_informative < finite.sum() - 1:
        yield (
            f"After {schedule.unit} {last_informative:,}, the parameters move by little more than "
            "rounding. A mistake in the later steps might not show."
        )


def _clues(history: RecordedSteps, diagnosis: StepDiagnosis, step: int) -> Iterator[str]:
    """Facts that may help, where no known mistake fits. Each is checked against the history."""
    reading, right = diagnosis.reading, diagnosis.right
    path, is_batch = reading.path, not reading.schedule.words

    def follows(path: np.ndarray, factor: float = 1.0) -> bool:
        version = replace(right, factor=factor)
        result = replace(reading, path=path).compare(version, diagnosis.precision)
        return result.fits and result.evidence > 0

    if _stands_still(path[1:]):
        yield "All its rows are equal. If θ changes in place, record theta.copy()."
    elif is_batch and len(path) > step + 1 and follows(path[step:]):
        yield "Every later step follows correctly from the one before."
    if path[1:].any() and not path[-1].any():
        unused = np.flatnonzero(path.any(axis=1))[-1] + 1
        yield (
            f"From step {unused:,} on, every row is zero. If you made the array in advance, pass "
            "only the rows that you filled."
        )
    move = diagnosis.comparison.expected[0] - path[0]
    ratio = float((path[1] - path[0]) @ move / (move @ move))
    if 0 < ratio < np.inf and follows(path, ratio):
        yield (
            f"Every step is {number(ratio)} times the right one, as if the learning rate were "
            f"{number(ratio * history.rate)}."
        )
