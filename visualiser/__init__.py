"""Watch gradient descent fit your data.

import visualiser as gd

run = gd.descend(gd.Linear(gd.load("houses")))
gd.explore(run)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from visualiser.data.dataset import Dataset
from visualiser.data.editing import edit
from visualiser.data.load import load
from visualiser.engine import rules
from visualiser.engine.descent import descend
from visualiser.engine.linear import Linear
from visualiser.engine.logistic import Logistic
from visualiser.engine.problem import Problem
from visualiser.engine.run import Run
from visualiser.errors import InputError
from visualiser.homework.check import check

if TYPE_CHECKING:
    from visualiser.app.explorer import explore
    from visualiser.export.save import save
    from visualiser.views.figure import plot

__all__ = [
    "Dataset",
    "InputError",
    "Linear",
    "Logistic",
    "Problem",
    "Run",
    "check",
    "descend",
    "edit",
    "explore",
    "load",
    "plot",
    "rules",
    "save",
]

# These need matplotlib or the widgets, which are slow to import, so they wait for their first use.
_DRAWING = {"explore": "app.explorer", "plot": "views.figure", "save": "export.save"}


def __getattr__(name: str) -> Any:
    if name not in _DRAWING:
        raise AttributeError(f"module 'visualiser' has no attribute {name!r}")
    return getattr(import_module(f"visualiser.{_DRAWING[name]}"), name)


def __dir__() -> list[str]:
    return __all__
