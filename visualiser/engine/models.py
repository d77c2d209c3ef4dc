"""Which model a dataset gets."""

from typing import Any

from visualiser import options
from visualiser.data.dataset import Dataset
from visualiser.engine.linear import Linear
from visualiser.engine.logistic import Logistic
from visualiser.engine.problem import Problem


def model_for(data: Dataset, model: str | None = None) -> str:
    """The named model or, without a name, the one that the target calls for."""
    return options.MODEL.check(model) or ("logistic" if data.classes else "linear")


def problem_for(data: Dataset, model: str | None = None, **settings: Any) -> Problem:
    return (Logistic if model_for(data, model) == "logistic" else Linear)(data, **settings)
