"""Colours and sizes. The theme is scoped: it neither reads nor changes the user's own settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# Okabe and Ito's colours, which colour-blind readers can tell apart.
DESCENT = "#d55e00"
EXACT = "#0072b2"
EXACT_TINT = "#9cc8e1"
RUNS: tuple[str, ...] = (DESCENT, "#009e73", "#cc79a7", "#222222", "#999933", "#56b4e9")
RUNS += ("#882255", "#f0b400", "#332288", "#8c8c8c")  # more than they gave, for a large race
TERMS = ("#44505c", "#00876c", "#b5478b", "#a67c00", "#5e3c99", "#2a8fbd", "#a23b2a", "#6b8e23")
VALIDATION = "#00795c"
VALIDATION_LINE: dict[str, Any] = {"color": VALIDATION, "linewidth": 2.4}
RIGHT, WRONG = "#009e73", "#c2548f"

INK = "#1f2933"
MUTED = "#5b6875"
POINTS = "#56616d"
RULES = "#b4bdc6"
POSITIVE = "#5e3c99"
NEGATIVE = "#8a939c"
LABELS = (NEGATIVE, POSITIVE, "#1b9e8f", "#b8860b", "#c2548f", "#222222", "#7a9a01")
MARKERS = "o^svPX"
VALLEY, HILLTOP, CONTOUR_LINES = "#fbfdff", "#a9c5df", "#8fa9c2"
CONTOUR_INK = "#3f6488"
WASH = "#f1f4f7"

DPI = 72  # so that a point is a pixel, and every size here is in CSS pixels
TEXT = 14
SMALL_TEXT = 12.5
HEADING = 16.5
LETTER = 0.58  # an average letter's width, as a share of the font size

_SETTINGS = {
    "font.size": TEXT,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": RULES,
    "axes.linewidth": 1,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": RULES,
    "ytick.color": RULES,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "xtick.labelsize": SMALL_TEXT,
    "ytick.labelsize": SMALL_TEXT,
    "lines.solid_capstyle": "round",
    "pdf.fonttype": 42,  # text that can be selected, and that journals accept
}


@contextmanager
def applied() -> Iterator[None]:
    """Like matplotlib's `rc_context`, which is slow because it copies and checks every setting."""
    from matplotlib import rcParams  # not at the top: the colours are also wanted without it

    changes = {key: value for key, value in _all_settings().items() if rcParams[key] != value}
    before = {key: rcParams[key] for key in changes}
    rcParams.update(changes)
    try:
        yield
    finally:
        rcParams.update(before)


@cache
def _all_settings() -> Any:
    from matplotlib import rcParamsDefault

    groups: tuple[str, ...] = (
        "axes",
        "xtick",
        "ytick",
        "lines",
        "markers",
        "font",
        "text",
        "legend",
        "patch",
        "path",
    )
    groups += ("figure", "savefig")
    return {
        key: rcParamsDefault[key] for key in rcParamsDefault if key.split(".")[0] in groups
    } | _SETTINGS


def exact_line(**changes: Any) -> dict[str, Any]:
    return {"color": EXACT, "linewidth": 2.2, "linestyle": (0, (4, 4)), **changes}


def dots(colour: str, size: float, marker: str = "o", **changes: Any) -> dict[str, Any]:
    plain = {"linestyle": "none", "markeredgewidth": 0, "markeredgecolor": colour}
    return {**plain, "marker": marker, "color": colour, "markersize": size, **changes}


def label_dots(index: int, size: float, **changes: Any) -> dict[str, Any]:
    """Each label has its own colour and its own shape."""
    colour, marker = LABELS[index % len(LABELS)], MARKERS[index % len(MARKERS)]
    return dots(colour, size, marker, **changes)


def badge(colour: str, size: float = 12, marker: str = "o") -> dict[str, Any]:
    """A marker with a white rim, so that it stands out on anything."""
    return dots(colour, size, marker, markeredgecolor="white", markeredgewidth=1.3)


def hollow(style: dict[str, Any]) -> dict[str, Any]:
    """The same marker for a validation row."""
    size = style["markersize"] + 0.5
    return style | {"markerfacecolor": "white", "markeredgewidth": 1.4, "markersize": size}


def start_ring(colour: str) -> dict[str, Any]:
    return ring(colour, 9, 2) | {"markerfacecolor": "white"}


def star() -> dict[str, Any]:
    return badge(EXACT, 17, "*") | {"markeredgewidth": 0.7}


def ring(colour: str, size: float, width: float = 1.6) -> dict[str, Any]:
    return dots(colour, size, markerfacecolor="none", markeredgewidth=width)
