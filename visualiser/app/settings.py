"""Everything that the user has chosen. Links, lessons and the command line all come to this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from visualiser import limits, options
from visualiser.data.examples import EXAMPLES
from visualiser.engine import rules
from visualiser.engine.run import Run
from visualiser.errors import InputError
from visualiser.text import listed

GIVEN = "given"  # data named on the command line, or passed in from Python
UPLOAD = "upload"
IN_LESSON = "lesson"  # a table that a lesson brings with it
MOST_PINS = 4
MOST_EDITS = 2_000


@dataclass(frozen=True)
class Recipe:
    """How to make one run from a dataset. None leaves the choice to the engine."""

    model: str | None = None
    scaling: str = options.SCALING.default
    degree: int = options.DEGREE.default
    ridge: float = options.RIDGE.default
    rule: str | rules.Rule = options.RULE.default
    batch_size: int = options.BATCH_SIZE.default
    learning_rate: float | None = None
    iterations: int | None = None
    tolerance: float = options.TOLERANCE.default
    start: tuple[float, ...] | None = None
    # Only Python can set these, so they never travel in a link or a lesson.
    rule_settings: Mapping[str, Any] = field(default_factory=dict, compare=False)
    label: str = ""  # set on a student's recorded path, which can't be run again

    @classmethod
    def of(cls, run: Run) -> "Recipe":
        problem, plan = run.problem, run.plan
        own = dict(plan.settings)
        is_ours = plan.rule in rules.BY_NAME.values()
        size = options.BATCH_SIZE.default
        return cls(
            problem.model,
            problem.scaling,
            problem.degree,
            problem.ridge,
            plan.rule_name if is_ours else plan.rule,
            own.pop("batch_size", size) if plan.rule is rules.minibatch else size,
            plan.learning_rate,
            plan.iterations if plan.limit_was_given else None,
            plan.tolerance,
            tuple(plan.start.tolist()) if plan.start.any() else None,
            own,
            plan.label,
        )

    @property
    def recipe(self) -> "Recipe":
        """Just these fields, even of Settings."""
        return Recipe(**{each.name: getattr(self, each.name) for each in fields(Recipe)})

    @property
    def kind(self) -> tuple[Any, ...]:
        return self.model, self.scaling, self.degree, self.ridge

    @property
    def keywords_for_rule(self) -> dict[str, Any]:
        size = {"batch_size": self.batch_size} if self.rule == "minibatch" else {}
        return {**size, **self.rule_settings}


@dataclass(frozen=True)
class Settings(Recipe):
    data: str = "houses"  # an example's name or one of the three above; never a path
    x: tuple[str, ...] | None = None
    y: str | None = None
    positive: str | None = None
    edits: Mapping[int, tuple[float, ...] | None] = field(default_factory=dict)
    pins: tuple[Recipe, ...] = ()
    panels: tuple[str, ...] = options.PANELS.default
    pair: tuple[int, int] | None = None
    by: str = options.BY.default
    show_exact: bool = True
    mark_influential: bool = False
    new_case: tuple[float, ...] | None = None
    step: int | None = None  # None is the end

    @property
    def columns(self) -> tuple[Any, ...]:
        return self.data, self.x, self.y, self.positive

    def changed(self, **changes: Any) -> "Settings":
        """With these changes, and without the earlier choices that they make meaningless."""
        defaults = Settings()
        differing = (name for name, value in changes.items() if value != getattr(self, name))
        outdated = {name for change in differing for name in _OUTDATES.get(change, ())}
        if self.step == 0 and changes.get("show_exact", self.show_exact):
            outdated.add("step")  # at the start there is no path, so a change wouldn't show
        if self.label and outdated:
            outdated |= {"rule", "label"}
        changed = replace(self, **{name: getattr(defaults, name) for name in outdated} | changes)
        if "pins" in changes or changed.kind == self.kind:
            return changed
        return replace(
            changed, pins=tuple(self._kept_in_the_race(pin, changed) for pin in changed.pins)
        )

    def _kept_in_the_race(self, pin: Recipe, changed: "Settings") -> Recipe:
        """A pin that differs by its rule is a rival, and a race is on one problem."""
        if pin.rule == self.rule or pin.kind != self.kind:
            return pin
        return replace(
            changed.recipe,
            rule=pin.rule,
            batch_size=pin.batch_size,
            rule_settings=pin.rule_settings,
            learning_rate=None,
        )

    def to_plain(self) -> dict[str, Any]:
        """What differs from the defaults, as JSON and TOML can hold it."""
        plain = {"data": self.data, **_differences(self, Settings())}
        if self.edits:
            plain["edits"] = [[row, *(values or ())] for row, values in self.edits.items()]
        if self.pins:
            plain["pins"] = [_differences(pin, Recipe()) for pin in self.pins]
        return plain


# The first sight is unscaled, because its ellipses and curving path are more telling than circles.
OPENING = Settings(scaling="none")

_FOR_A_COST = ("learning_rate", "step")
_FOR_A_THETA = (*_FOR_A_COST, "start", "pair")
_FOR_A_DATASET = (*_FOR_A_THETA, "edits", "pins", "new_case")
_OUTDATES = {
    "x": _FOR_A_DATASET,
    "y": (*_FOR_A_DATASET, "model", "positive"),
    "positive": (*_FOR_A_DATASET, "model"),
    "model": _FOR_A_COST,
    "scaling": (*_FOR_A_COST, "start"),
    "degree": _FOR_A_THETA,
    "ridge": _FOR_A_COST,
    "rule": (*_FOR_A_COST, "rule_settings"),
}


def checked(plain: Any, known: Mapping[str, Callable[[Any], Any]] | None = None) -> dict[str, Any]:
    """Settings from outside, in their proper types. Nothing here can name a file or any code."""
    known = known or _CHECKS
    if not isinstance(plain, dict):
        raise InputError("Settings must be a table of names and values.")
    values = {}
    for name, value in plain.items():
        if name not in known:
            raise InputError(
                f'There is no setting "{name[:40]}". There are {listed(list(known), most=30)}.'
            )
        try:
            values[name] = known[name](value)
        except InputError:
            raise
        except (ValueError, TypeError, OverflowError):
            raise InputError(f'The setting "{name}" can\'t be {repr(value)[:60]}.') from None
    return values


def _differences(chosen: Recipe, defaults: Recipe) -> dict[str, Any]:
    names = [each.name for each in fields(defaults) if each.name in _CHECKS]
    values = {name: getattr(chosen, name) for name in names}
    if callable(values["rule"]):
        raise InputError('A rule of your own is code, so it can only travel by "Copy as Python".')
    return {name: value for name, value in values.items() if value != getattr(defaults, name)}


def _typed(kind: type) -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        if type(value) is not kind:
            raise TypeError
        return value

    return check


def _data(name: Any) -> str:
    if name not in (*EXAMPLES, GIVEN, UPLOAD, IN_LESSON):
        raise InputError(f'"data" must be one of the examples: {listed(list(EXAMPLES), "or")}.')
    return name


def _index(value: Any) -> int:
    if not 0 <= _typed(int)(value) <= 100 * limits.ROWS:
        raise ValueError
    return value


def _pair(value: Any) -> tuple[int, int]:
    first, second = map(_index, value)
    if first == second:
        raise ValueError
    return first, second


def _edits(rows: Any) -> dict[int, tuple[float, ...] | None]:
    limits.refuse_above(MOST_EDITS, len(rows), "edited points", "Edit the file itself instead.")
    return {_index(row): options.NEW_CASE.check(values or None) for row, *values in rows}


def _pins(recipes: Any) -> tuple[Recipe, ...]:
    limits.refuse_above(MOST_PINS, len(recipes), "pinned runs", "Remove some.")
    return tuple(Recipe(**checked(recipe, _RECIPE_CHECKS)) for recipe in recipes)


_RECIPE_CHECKS = {each.name: each.check for each in options.OF_THE_PROBLEM + options.OF_THE_RUN}
_CHECKS: dict[str, Callable[[Any], Any]] = {
    "data": _data,
    "x": lambda names: (names,) if isinstance(names, str) else tuple(map(_typed(str), names)),
    "y": _typed(str),
    "positive": str,
    **_RECIPE_CHECKS,
    "edits": _edits,
    "pins": _pins,
    "panels": options.PANELS.check,
    "pair": _pair,
    "by": options.BY.check,
    "show_exact": _typed(bool),
    "mark_influential": _typed(bool),
    "new_case": options.NEW_CASE.check,
    "step": _index,
}
