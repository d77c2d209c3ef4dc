"""Totals and averages are left out, and rows of data never are."""

import random

import pandas as pd
import pytest

from visualiser.data.load import Upload, load, read

NAMED = "n,x,y\na,1,2\nb,2,3\nc,3,5\nd,4,6\ne,7,9\n"
SKIPPED, KEPT = "Skipped as a total or summary: line", "may be a summary of other rows: line"


def table(text):
    return read(Upload("table.csv", text.encode()))


@pytest.mark.parametrize(
    ("text", "rows", "said"),
    [
        (NAMED + "Average,3.4,5\nStd. deviation,2.3,2.7", 5, f"{SKIPPED}s 7"),
        (NAMED + "Overall average:,3.4,5", 5, f"{SKIPPED} 7"),
        (NAMED + "Total (all),17,25", 5, f"{SKIPPED} 7"),
        (NAMED + "Total,,25", 5, f"{SKIPPED} 7"),
        (NAMED + "Total,3.7,25", 5, f"{SKIPPED} 7"),  # x is a weighted average
        (NAMED + "Min,1,2\nMax,7,9\nMedian,3,5\nCount,5,5", 5, f"{SKIPPED}s 7"),
        (NAMED.replace("e,", "Max,") + "Mean,3.4,5\nSD,2.3,2.7", 5, f"{SKIPPED}s 7"),
        (NAMED.replace("b,", "Total,") + "Grand total,17,25", 5, f"{SKIPPED} 7"),
        (NAMED.replace("b,", "Max,") + "Mean,3.4,5\nMax,7,9", 5, SKIPPED),
        ("n,x,y\na,1,2\nb,2,4\nMean,1.5,3\nc,3,5\nd,5,6\nMean,4,5.5", 4, f"{SKIPPED}s 4"),
        ("n,x,y\na,1,2\nb,2,4\nA Total,3,6\nc,3,5\nC Total,3,5\nTotal,6,11", 3, f"{SKIPPED}s 4"),
        ("m,n,x,y\nN,a,1,2\nN,b,2,4\nS,c,3,5\nS,d,5,6\nTotal,Total,11,17", 4, f"{SKIPPED} 6"),
        (
            "m,n,x,y\nN,a,1,2\nN,b,2,4\nN,Total,3,6\nS,c,3,5\nS,d,5,6\nS,Total,8,11\n"
            "Total,Total,11,17",
            4,
            f"{SKIPPED}s 4",
        ),
        (NAMED.replace("a,1", "a,n/a") + "Total,17,25", 5, f"{SKIPPED} 7"),
        (NAMED + "Keskiarvo,3.4,5", 6, f"{KEPT} 7"),
        (NAMED + ",17,25", 6, f"{KEPT} 7"),
        (NAMED + "Total,5,6", 6, f"{KEPT} 7"),
        (NAMED + "Total,17,60", 6, f"{KEPT} 7"),
        (NAMED + "Mean,17,25", 6, f"{KEPT} 7"),
        (NAMED + "Max,7,9", 6, f"{KEPT} 7"),
        (NAMED.replace("b,", "Total,"), 5, f"{KEPT} 3"),
    ],
)
def test_a_summary_needs_both_the_name_and_the_numbers(text, rows, said):
    found = table(text)
    assert (len(found), found.dropped_rows) == (rows, 0) and said in " ".join(found.notes)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,2\n2,3\n3,5\n4,6\n5,9\n3,5",
        NAMED.replace("b,", "average,") + "average,3,5",
        NAMED.replace("d,", "Total carbs,") + "f,8,9",
        NAMED.replace("e,", "Max,") + "f,1,3",
    ],
)
def test_ordinary_rows_need_no_note(text):
    assert (len(table(text)), table(text).notes) == (6, ())


def test_a_dataframe_is_read_as_its_csv_is():
    frame = pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 3, 5, 9]}, index=list("abcd"))
    frame.loc["Total"] = frame.sum()
    for source in (frame, frame.reset_index(), Upload("a.csv", frame.to_csv().encode())):
        assert load(source, "x", "y").y.tolist() == [2, 3, 5, 9]
    for x in (frame.x, frame[["x"]], frame.x.tolist()):
        data = load(x=x, y=frame.y)
        assert data.y.tolist() == [2, 3, 5, 9] and "Total" in data.notes[0]


PEOPLE = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lu"]
LIKE_STATISTICS = ["Max", "Min", "Mean", "Total", "Count", "Sum", "Median", "Average", "SD"]


def test_no_clean_table_loses_or_gains_a_row():
    for seed in range(3_000):
        chance = random.Random(seed)
        count = chance.randint(4, 12)
        names = chance.sample(PEOPLE, count)
        for name in chance.sample(LIKE_STATISTICS, chance.randint(1, 3)):
            names[chance.choice([0, -1, -2, chance.randrange(count)])] = name
        hours = [chance.randint(1, 12) for _ in names]
        scores = [chance.randint(300, 999) / chance.choice([1, 10]) for _ in names]
        lines = [",".join(map(str, row)) for row in zip(names, hours, scores, strict=True)]
        text = "\n".join(["name,hours,score"] * chance.randint(0, 1) + lines)
        data = table(text).dataset(x=2, y=3)
        assert (data.x[:, 0].tolist(), data.y.tolist()) == (hours, scores), text


CLASS = "name,hours,score\nAnn,2,51\nBob,4,60\nCy,5,72\nDi,7,80\nEd,9,95\n"
FOOT = "Average,5.4,71.6\nMax,9,95\nMin,2,51\n"


@pytest.mark.parametrize(
    ("below", "kept", "named"),
    [
        (FOOT + "Range,7,44", [], []),
        (FOOT + "Pass mark,,50", ["Pass mark"], ["Pass mark"]),
        ("Average,5.4,71.6\nHighest,9,95\nLowest,2,51", [], []),
        ("Mean,5.4,71.6\nN,5,5\nSD,2.7,17.2\nSEM,1.2,7.7", ["N", "SEM"], ["N", "SEM"]),
        ("Mean,5.4,71.6\nN,5,5\nSEM,1.2,7.7", ["N", "SEM"], ["N", "SEM"]),
        ("Max,10,99\nAverage,6.17,76.17\nMax,10,99\nMin,2,51", ["Max"], []),
        ("Average,5,72", [], []),
        ('"Smith, Mr. Max",3,55\nFlo,6,70', ["Smith, Mr. Max", "Flo"], []),
    ],
)
def test_a_row_at_the_foot_is_skipped_or_named(below, kept, named):
    found = table(CLASS + below)
    assert [row[0] for row in found.preview(20)[5:]] == kept
    doubts = "".join(note for note in found.notes if KEPT in note)
    assert [name for name in kept if f"“{name}," in doubts] == named


def test_a_class_average_may_be_rounded_to_whole_numbers():
    for seed in range(200):
        chance = random.Random(seed)
        rows = [(chance.randint(1, 12), chance.randint(30, 99)) for _ in range(20)]
        lines = [f"pupil,{hours},{score}" for hours, score in rows]
        hours, score = (round(sum(column) / 20) for column in zip(*rows, strict=True))
        assert len(table("\n".join(["n,x,y", *lines, f"Average,{hours},{score}"]))) == 20


def test_keep_totals_keeps_them_in_every_kind_of_source():
    frame = pd.DataFrame({"x": [1, 2, 4, 7], "y": [2, 3, 5, 9]}, index=list("abcd"))
    frame.loc["Total"] = frame.sum()
    file = Upload("a.csv", frame.to_csv().encode())
    for arguments in ((frame, "x", "y"), (file, "x", "y"), (None, frame.x, frame.y)):
        assert "keep_totals" in load(*arguments).notes[0]
        data = load(*arguments, keep_totals=True)
        assert (data.y.tolist(), data.notes) == ([2, 3, 5, 9, 19], ())


def test_ordinary_rows_below_a_total_are_not_called_summaries():
    found = table("n,x,y\nBP,10,20\nShell,20,35\nTotal,30,55\nEni,15,31\nRepsol,12,22\nOMV,8,19")
    [note] = found.notes
    assert note.startswith(f"{SKIPPED} 4")


@pytest.mark.parametrize("step", [0, 0.25])
def test_no_row_of_columns_that_hardly_vary_is_called_a_mean(step):
    rows = "".join(f"{2015 + n},{1234.5678 + step * n}\n" for n in range(10))
    assert not table(f"year,y\n{rows}").notes
