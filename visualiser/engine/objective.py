"""A cost function on a Dataset: the options are checked, and the terms and the penalty are made.

θ is in the units that the user chose to descend in. `standard` is the same model's parameters for
the standardised terms, and `coefficients` are those for the data's own units.
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from visualiser import limits, options
from visualiser.caching import cached
from visualiser.data.dataset import Array, Dataset
from visualiser.engine.cost import Convention, CostFunction, Penalty
from visualiser.engine.fast import algebra
from visualiser.engine.fast.least_squares import LeastSquares
from visualiser.engine.fast.mean_loss import Columns, MeanLoss
from visualiser.engine.fast.threads import one_blas_thread
from visualiser.engine.features import Features, check_magnitudes
from visualiser.engine.losses import Loss
from visualiser.errors import InputError

ONE_ROW = (int, np.integer)


class ProblemOptions(NamedTuple):
    """What tells two problems on one dataset apart."""

    model: str | None
    scaling: str
    degree: int
    ridge: float
    lasso: float
    loss: str | Loss | None  # None is the model's usual loss
    delta: float | None
    convention: str | None
    intercept: bool


class Objective(ABC):
    model: ClassVar[str]
    quality_name: ClassVar[str]

    loss: Loss
    least_squares: LeastSquares  # a regression has it, whatever its loss
    labels: tuple[str, ...] = ()  # what a classifier chooses between; y holds a label's place
    score_labels: tuple[str, ...] = ()  # set if each label has its own score and parameters
    unit = 1.0  # a standard parameter of this size matters; distances are measured in it

    @one_blas_thread
    def __init__(
        self,
        data: Dataset,
        scaling: str = "standard",
        degree: int = 1,
        ridge: float = 0.0,
        *,
        lasso: float = 0.0,
        loss: Any = None,
        convention: str | None = None,
        intercept: bool = True,
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError(
                f"{type(self).__name__} takes a Dataset, not {type(data).__name__}. "
                "Make one with visualiser.load(...)."
            )
        self.data, self.rows = data, len(data)
        self.scaling: str = options.SCALING.check("none" if scaling is None else scaling)
        self.degree: int = options.DEGREE.check(degree)
        self.ridge: float = options.RIDGE.check(ridge)
        self.lasso: float = options.LASSO.check(lasso)
        self.intercept: bool = options.INTERCEPT.check(intercept)
        for part in filter(None, (data, data.validation)):
            check_magnitudes(part, self.degree)
        self._find_labels()
        self.y = self.target(data)
        self._make_terms()

        named_loss, delta = self._choose_loss(loss)
        convention = options.CONVENTION.check(convention)
        self.options = ProblemOptions(
            model=self.model,
            scaling=self.scaling,
            degree=self.degree,
            ridge=self.ridge,
            lasso=self.lasso,
            loss=named_loss,
            delta=delta,
            convention=convention,
            intercept=self.intercept,
        )
        has_no_half = self.loss.has_half and convention in ("mean", "sum")
        self.convention = Convention(2.0 if has_no_half else 1.0, convention in ("sum", "half-sum"))
        self.multiplier = self.convention.multiplier(self.rows)
        strength = ~self.is_intercept / self.rows
        self.penalty = Penalty(self.ridge * strength, self.lasso * strength / 2)
        self._has_penalty = bool(self.ridge or self.lasso)

        self.mean_loss = self._mean_loss_on(data)
        self._quick_gradient = self.mean_loss.gradient_function(self.to_standard)

    def _make_terms(self) -> None:
        standard = self.standard_features = self._features("standard")
        self.features = standard if self.scaling == "standard" else self._features(self.scaling)
        self.terms = names = self.features.names
        if self.score_labels:
            self.terms = tuple(f"{label}: {name}" for label in self.score_labels for name in names)
            cure = 'Lower "degree" or choose fewer columns for "x".'
            limits.refuse_above(limits.TERMS, len(self.terms), "labels × terms", cure)
        self.is_intercept = self.intercept & (np.arange(len(self.terms)) % len(names) == 0)
        self.to_standard = self._conversion(self.features, standard)
        self.from_standard = self._conversion(standard, self.features)

    def _features(self, scaling: str) -> Features:
        return Features(self.data, self.degree, scaling, self.intercept)

    def _conversion(self, source: Features, target: Features) -> Array:
        return self.for_each_score(source.conversion_to(target))

    @cached
    def to_coefficients(self) -> Array:
        return self._conversion(self.features, self._features("none"))

    @cached
    def standard_to_coefficients(self) -> Array:
        if self.features is self.standard_features:
            return self.to_coefficients
        return self._conversion(self.standard_features, self._features("none"))

    def for_each_score(self, matrix: Array) -> Any:
        """A matrix about the terms, repeated along the diagonal if each label has its own."""
        return algebra.kron(np.eye(len(self.score_labels)), matrix) if self.score_labels else matrix

    # What a rule may ask for

    def cost(self, theta: Array) -> Any:
        """J(θ)."""
        theta = np.asarray(theta, dtype=float)
        return self.cost_from_loss(self.mean_loss.value_at(theta, self.to_standard), theta)

    def gradient(self, theta: Array, rows: Any = None) -> Array:
        """∇J(θ), on every row or on the given ones."""
        theta = np.asarray(theta)
        if rows is not None or self._quick_gradient is None:
            return self.definition.gradient(theta, [rows] if isinstance(rows, ONE_ROW) else rows)
        gradient = self._quick_gradient(theta)
        if self.lasso:
            gradient = gradient + self.penalty.slope(theta)
        elif self.ridge:
            gradient = gradient + self.penalty.ridge * theta
        return gradient if self.multiplier == 1 else self.multiplier * gradient

    def gradient_without_lasso(self, theta: Array) -> Array:
        """The gradient of the smooth part of J, for the proximal step."""
        if self._quick_gradient is None or self.is_overridden:
            return self.gradient(theta) - self.multiplier * self.penalty.lasso * np.sign(theta)
        gradient = self._quick_gradient(theta)
        if self.ridge:
            gradient = gradient + self.penalty.ridge * theta
        return gradient if self.multiplier == 1 else self.multiplier * gradient

    def hessian(self, theta: Array) -> Array:
        """The matrix of second derivatives of J at θ."""
        root = self.hessian_root(theta)
        return root.T @ root

    @property
    def X(self) -> Array:
        """The matrix that is descended on: a column of ones, then the terms, scaled if asked."""
        return self.features.columns(self.data.x).T

    @cached
    def definition(self) -> CostFunction:
        """This cost in the textbook's form, with no shortcut."""
        penalty = self.penalty if self._has_penalty else None
        return CostFunction(self.X, self.mean_loss.y, self.loss, penalty, self.convention)

    # The same for many θ, one to a row

    def costs(self, thetas: Array) -> Array:
        if self.is_overridden:
            return np.array([self.cost(theta) for theta in thetas])
        return self.cost(thetas)

    def gradients(self, thetas: Array) -> Array:
        if self.mean_loss.is_quick and not self.is_overridden:
            return self.gradient(thetas)
        return np.array([self.gradient(theta) for theta in thetas])

    @property
    def is_overridden(self) -> bool:
        """Whether a subclass has its own cost or gradient. No shortcut may then go round them."""
        return (
            getattr(self.cost, "__func__", None) is not Objective.cost
            or getattr(self.gradient, "__func__", None) is not Objective.gradient
        )

    # The parts of the cost

    def cost_from_loss(self, mean_loss: Any, theta: Array) -> Any:
        return self.multiplier * (
            mean_loss + (self.penalty.value(theta) if self._has_penalty else 0)
        )

    def hessian_root(self, theta: Array) -> Array:
        """A small matrix A for which AᵀA is the Hessian."""
        return self.root_with_ridge(self.mean_loss.hessian_root(self.to_standard @ theta))

    def curved_root(self, standard: Array) -> Array:
        """A Hessian root for the standard parameters, along the directions that aren't flat."""
        roots = [self.mean_loss.hessian_root(standard), self.standard_ridge_root]
        return np.vstack(roots) @ self.directions[0]

    def solve_hessian(self, theta: Array, vector: Array) -> Array:
        """H⁻¹ times the vector. It has no part in a direction where the cost doesn't curve."""
        inverse = self._inverse_of_bowl if self.loss.is_quadratic else self._inverse_root(theta)
        to_theta = self._curved_to_theta
        return to_theta @ (inverse @ (vector @ to_theta @ inverse)) / self.multiplier

    def _inverse_root(self, theta: Array) -> Any:
        """H is AᵀA. Inverting H itself would lose twice as many digits as inverting A does."""
        root = self.curved_root(self.to_standard @ theta)
        return np.linalg.pinv(root, rcond=1e-15) if np.isfinite(root).all() else np.nan * root.T

    @cached
    def _inverse_of_bowl(self) -> Array:
        return self._inverse_root(np.zeros(len(self.terms)))  # it is the same at every θ

    @cached
    def _curved_to_theta(self) -> Array:
        return self.from_standard @ self.directions[0]

    def root_with_ridge(self, standard_root: Array) -> Array:
        root = standard_root @ self.to_standard
        return np.sqrt(self.multiplier) * (
            np.vstack([root, self.ridge_root]) if self.ridge else root
        )

    @property
    def ridge_root(self) -> Array:
        return np.diag(np.sqrt(self.penalty.ridge))

    @cached
    def standard_ridge_root(self) -> Array:
        """The ridge penalty is half the squared length of this times the standard parameters."""
        is_penalised = self.penalty.ridge > 0
        return np.sqrt(self.penalty.ridge[is_penalised, None]) * self.from_standard[is_penalised]

    @cached
    def validation_loss(self) -> MeanLoss | None:
        """The mean loss on the validation rows, which are scaled as the training rows were."""
        return self._mean_loss_on(self.data.validation) if self.data.validation else None

    def validation_costs(self, thetas: Array) -> Any:
        """By the same loss and convention, without the penalty. None with no validation set."""
        if (part := self.validation_loss) is None:
            return None
        with np.errstate(all="ignore"):
            return self.convention.multiplier(part.rows) * part.value_at(thetas, self.to_standard)

    def standard_columns(self, data: Dataset) -> Columns:
        features = self.standard_features  # not self, or a table would be kept alive by a cycle
        return lambda rows: features.columns(data.x[rows])

    def scores(self, theta: Array, columns: Array) -> Array:
        """θ·x, for terms × cases. With a score for each label, it gives cases × labels."""
        if self.score_labels:
            return (theta.reshape(len(self.score_labels), -1) @ columns).T
        return theta @ columns

    # Directions in which the cost doesn't change

    @cached
    def term_directions(self) -> tuple[Array, Array]:
        """The combinations of terms that change the scores, and those that don't."""
        count = len(self.features.names)
        if self.ridge:  # the penalty curves every direction that the data leave flat
            return np.eye(count), np.empty((count, 0))
        return algebra.split_directions(self.mean_loss.r_factor, self.standard_features.noise)

    @cached
    def directions(self) -> tuple[Array, Array]:
        """Among the standard parameters: those in which the cost curves, and the flat ones."""
        return self.term_directions

    # What each model supplies

    def _find_labels(self) -> None:  # noqa: B027  (a regression has none)
        """Refuse a target that the model can't fit."""

    def target(self, data: Dataset) -> Array:
        return data.y

    @abstractmethod
    def _choose_loss(self, wanted: Any) -> tuple[str | Loss | None, float | None]:
        """Set `loss`, and give the loss and the δ for `options`."""

    @abstractmethod
    def _mean_loss_on(self, data: Dataset) -> MeanLoss: ...

    @abstractmethod
    def quality(self, standard: Array, part: MeanLoss) -> float:
        """R² or accuracy, on the training rows or the validation rows."""

    def __repr__(self) -> str:
        usual = {"lasso": 0, "loss": None, "delta": None, "convention": None, "intercept": True}
        chosen = list(self.options._asdict().items())[1:]
        shown = [f"{name}={value!r}" for name, value in chosen if usual.get(name, "") != value]
        columns = ", ".join(self.data.x_columns)
        return f"<{type(self).__name__}: {self.data.y_name} by {columns}, {', '.join(shown)}>"
