"""The three models. Each says what its target is, which loss it has, and how good a fit is."""

import math
from typing import Any

import numpy as np

from visualiser import limits, options
from visualiser.caching import cached
from visualiser.data.cells import quoted, quoted_list, text_of
from visualiser.data.dataset import Array, Dataset
from visualiser.engine import losses
from visualiser.engine.classification import classify
from visualiser.engine.exact.normal_equation import solve_normal_equation
from visualiser.engine.fast import algebra
from visualiser.engine.fast.least_squares import LeastSquares
from visualiser.engine.fast.log_loss import BlockedLogLoss
from visualiser.engine.fast.mean_loss import MeanLoss
from visualiser.engine.fast.piecewise import AbsoluteLoss, HuberLoss
from visualiser.engine.fast.softmax import SoftmaxLoss
from visualiser.engine.features import EPSILON
from visualiser.engine.objective import ProblemOptions
from visualiser.engine.own_loss import CheckedLoss, check_slope
from visualiser.engine.problem import Problem
from visualiser.errors import InputError
from visualiser.text import round_down

NamedLoss = tuple[str | losses.Loss | None, float | None]  # the loss and δ, as options hold them

LINEAR_LOSSES = {"squared": losses.Squared, "absolute": losses.Absolute, "huber": losses.Huber}
SHORTCUTS: dict[type, type[MeanLoss]] = {losses.Absolute: AbsoluteLoss, losses.Huber: HuberLoss}


def _as_loss(wanted: Any) -> losses.Loss:
    """From a loss, its class or its name."""
    if isinstance(wanted, losses.Loss):
        return wanted
    if isinstance(wanted, type) and issubclass(wanted, losses.Loss):
        return wanted()
    return LINEAR_LOSSES[options.LOSS.check(wanted) or "squared"]()


class Linear(Problem):
    """Linear regression: the prediction is the score θ·x.

    loss        "squared" (the default), "absolute", "huber", or a `losses.Loss`.
    ridge       λ, for a penalty of λ/2m · Σθ². `lasso` is λ for λ/2m · Σ|θ|.
    convention  "half-mean" (the default), "mean", "half-sum" or "sum".
    intercept   False makes the fit pass through the origin.
    """

    model = "linear"
    quality_name = "R²"

    def _find_labels(self) -> None:
        if labels := self.data.labels:
            raise InputError(
                f"{quoted(self.data.y_name)} has the labels {quoted_list(labels, most=5)}, "
                'which are not quantities. Use the softmax model, or name one label as "positive".'
            )

    def _choose_loss(self, wanted: Any) -> NamedLoss:
        table = self.least_squares = LeastSquares(
            self.standard_columns(self.data), self.y, self.intercept
        )
        size = abs(table.offset) if self.intercept else np.abs(self.y).max()
        self.unit = max(table.y_deviation, 1e-8 * size) or 1.0  # no finer than y's own digits

        loss = _as_loss(wanted)
        if isinstance(loss, losses.LogLoss | losses.CrossEntropy):
            raise InputError(f"Linear regression can't use {loss.name}, which is for labels.")
        if not losses.is_built_in(loss):
            self.loss = CheckedLoss(loss)
            check_slope(self.loss, self.y, self.unit)
            return loss, None
        if isinstance(loss, losses.Huber):
            self.loss = losses.Huber(loss.delta or self._usual_delta())
            return "huber", loss.delta
        self.loss = loss
        return ("absolute" if isinstance(loss, losses.Absolute) else None), None

    def _usual_delta(self) -> float:
        """Huber's 1.345 standard deviations of the residuals. A median ignores outliers."""
        table, no_ridge = self.least_squares, np.empty((0, len(self.terms)))
        curved, _ = algebra.split_directions(table.r_factor, self.standard_features.noise)
        residuals = self.y - table.scores(solve_normal_equation(table, no_ridge, curved))
        deviation = np.median(np.abs(residuals - np.median(residuals))) / 0.6745
        return round_down(1.345 * (deviation if deviation > 1e-6 * self.unit else self.unit), 3)

    def _mean_loss_on(self, data: Dataset) -> MeanLoss:
        if type(self.loss) is not losses.Squared:
            shortcut = SHORTCUTS.get(type(self.loss), MeanLoss)
            return shortcut(self.loss, self.standard_columns(data), data.y)
        if data is self.data:
            return self.least_squares
        return LeastSquares(self.standard_columns(data), data.y, self.intercept)

    def quality(self, standard: Array, part: MeanLoss) -> float:
        """R²: the share of y's variance that the fit explains."""
        if isinstance(part, LeastSquares):
            error, deviation, size = 2 * part.value(standard), part.y_deviation, abs(part.offset)
        else:
            errors = self.loss.predict(part.scores(standard)) - part.y
            error, deviation, size = (errors**2).mean(), part.y.std(), abs(part.y.mean())
        if deviation <= 4 * EPSILON * size:
            return math.nan  # a constant y leaves nothing to explain
        return float(1 - error / deviation**2)


class Classifier(Problem):
    quality_name = "accuracy"

    def quality(self, standard: Array, part: MeanLoss) -> float:
        return classify(part.scores(standard), part.y).accuracy

    def _refuse_loss(self, wanted: Any) -> None:
        if wanted is not None and type(wanted) is not type(self.loss):
            raise InputError(
                f'The {self.model} model uses {self.loss.name}. "loss" goes with the linear model.'
            )


class Logistic(Classifier):
    """Logistic regression: the sigmoid of θ·x is the probability of the positive label.

    It takes the same options as Linear, except `loss`.
    """

    model = "logistic"

    def _find_labels(self) -> None:
        if (classes := self.data.classes) is None:
            other = "softmax" if self.data.labels else "linear"
            raise InputError(
                f"Logistic regression needs two labels, and “{self.data.y_name}” does not have "
                f'exactly two. Use the {other} model, or name one value as "positive".'
            )
        self.labels = (classes.negative, classes.positive)

    def target(self, data: Dataset) -> Array:
        assert self.data.classes
        return self.data.classes.is_positive(data.y).astype(float)

    def _choose_loss(self, wanted: Any) -> NamedLoss:
        self.loss = losses.LogLoss()
        self._refuse_loss(wanted)
        return None, None

    def _mean_loss_on(self, data: Dataset) -> MeanLoss:
        y = self.y if data is self.data else self.target(data)
        return BlockedLogLoss(self.loss, self.standard_columns(data), y)


class Softmax(Classifier):
    """Softmax regression: each label has a score, and the scores become probabilities.

    θ holds the first label's parameters, then the second's, and so on, with the labels in sorted
    order. It takes the same options as Logistic.
    """

    model = "softmax"

    def _find_labels(self) -> None:
        data = self.data
        if data.classes:
            self.labels = tuple(
                sorted([data.classes.negative, data.classes.positive], key=str.casefold)
            )
        elif data.labels:
            self.labels = data.labels
        else:
            self._values = np.unique(
                np.append(data.y, data.validation.y if data.validation else [])
            )
            if (
                len(self._values) > limits.LABELS
                or (self._values % 1).any()
                or len(self._values) < 2
            ):
                raise InputError(
                    f"Softmax regression needs 2 to {limits.LABELS} labels, as words or whole "
                    f"numbers, and “{data.y_name}” is not like that. Use the linear model."
                )
            self.labels = tuple(map(text_of, self._values.tolist()))
        self.score_labels = self.labels

    def target(self, data: Dataset) -> Array:
        if classes := self.data.classes:
            positive = self.labels.index(classes.positive)
            return np.where(classes.is_positive(data.y), positive, 1.0 - positive)
        if self.data.labels:
            return np.clip(data.y.round(), 0, len(self.labels) - 1)
        return self._values.searchsorted(data.y).astype(float)

    def _choose_loss(self, wanted: Any) -> NamedLoss:
        self.loss = losses.CrossEntropy()
        self._refuse_loss(wanted)
        return None, None

    def _mean_loss_on(self, data: Dataset) -> MeanLoss:
        one_hot = np.arange(len(self.labels))[:, None] == self.target(data)
        return SoftmaxLoss(self.loss, self.standard_columns(data), one_hot.astype(float).T)

    @cached
    def directions(self) -> tuple[Array, Array]:
        """Adding the same to every label's score changes no probability, so that is flat too."""
        (curved, flat), count = self.term_directions, len(self.labels)
        basis, kron = np.linalg.qr(np.ones((count, 1)), mode="complete").Q, algebra.kron
        alike, differences = basis[:, :1], basis[:, 1:]
        is_free = self.is_intercept[: len(curved)] if self.ridge else np.ones(curved.shape[1], bool)
        return (
            np.hstack([kron(differences, curved), kron(alike, curved[:, ~is_free])]),
            np.hstack([kron(np.eye(count), flat), kron(alike, curved[:, is_free])]),
        )


MODELS: dict[str, type[Problem]] = {each.model: each for each in (Linear, Logistic, Softmax)}


def model_for(data: Dataset, model: str | None = None) -> str:
    """The named model or, without a name, the one that the target calls for."""
    usual = Softmax if data.labels else Logistic if data.classes else Linear
    return options.MODEL.check(model) or usual.model


def as_reported(data: Dataset, chosen: ProblemOptions) -> ProblemOptions:
    """The options as the problem made from them will report them."""
    model = model_for(data, chosen.model)
    is_usual = model == Linear.model and chosen.loss == "squared"
    return chosen._replace(model=model, loss=None if is_usual else chosen.loss)


def problem_for(
    data: Dataset, model: str | None = None, delta: float | None = None, **settings: Any
) -> Problem:
    if delta is not None:
        if settings.get("loss") != "huber":
            raise InputError('"delta" goes with the Huber loss.')
        settings["loss"] = losses.Huber(delta)
    return MODELS[model_for(data, model)](data, **settings)
