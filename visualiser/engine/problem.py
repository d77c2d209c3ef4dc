"""A problem is a cost function together with its optimum, and the shape of the valley around it."""

from typing import Any

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine import losses
from visualiser.engine.exact.separation import Separation
from visualiser.engine.exact.solve import Optimum, method_for, solve
from visualiser.engine.fast import algebra
from visualiser.engine.objective import Objective
from visualiser.engine.solution import Exact


class Problem(Objective):
    # The optimum

    @property
    def exact(self) -> Exact | None:
        """The optimum, found without descent. None if there is none, or we can't find it."""
        found = self._solved
        if not isinstance(found, Optimum):
            return None
        # Keeping the Exact would make a cycle, and a large table would outlive its use.
        return Exact(self, found.theta, found.standard, self._is_unique, found.steps)

    @property
    def separation(self) -> Separation | None:
        """Why there is no optimum, if the classes are separable."""
        return self._solved if isinstance(self._solved, Separation) else None

    @property
    def exact_method(self) -> str:
        return method_for(self)

    @cached
    def _solved(self) -> Optimum | Separation | None:
        return solve(self) if self.follows_its_loss else None

    @cached
    def follows_its_loss(self) -> bool:
        """False for a subclass whose cost or gradient is another, of which we know nothing."""
        if not self.is_overridden:
            return True
        standard = self.unit * np.random.default_rng(0).normal(size=(3, len(self.terms)))
        return all(
            np.allclose(self.gradient(theta), Objective.gradient(self, theta), rtol=1e-7, atol=0)
            and np.isclose(self.cost(theta), Objective.cost(self, theta), rtol=1e-7, atol=0)
            for theta in standard @ self.from_standard.T
        )

    @property
    def has_flat_bottom(self) -> bool:
        """Whether the loss itself, and not the columns, leaves many optima."""
        return isinstance(self._solved, Optimum) and not self._solved.is_isolated

    @cached
    def redundant_terms(self) -> Array:
        """Combinations of terms that can be added to an optimum, and leave it an optimum."""
        flat = self.term_directions[1]
        if not (flat.size and self.lasso and isinstance(self._solved, Optimum)):
            return flat
        if type(self.loss) is losses.Absolute and self._solved.is_isolated:
            return flat[:, :0]  # its method has looked in these directions too
        # Lasso keeps a term at zero unless the loss pulls on it as hard as the penalty does.
        pulls = self.mean_loss.value_and_gradient(self._solved.standard)[1] @ self.to_standard
        is_free = (np.abs(pulls) >= (1 - 1e-6) * self.penalty.lasso) | (self._solved.theta != 0)
        is_free = is_free.reshape(-1, len(flat)).any(axis=0)
        held = np.diag(~is_free).astype(float)
        both = algebra.r_factor([self.mean_loss.r_factor, held])
        return algebra.split_directions(both, self.standard_features.noise)[1]

    @cached
    def _is_unique(self) -> bool:
        return not (self.redundant_terms.size or self.has_flat_bottom)

    # How far a θ is from it

    def distance(self, thetas: Array) -> Any:
        """For each θ, its worst relative error, whatever the units. It is 0 at any optimum."""
        exact = self.exact
        if exact is None:
            return np.full(thetas.shape[:-1], np.inf)
        if self.has_flat_bottom:  # only the cost can tell
            scale = exact.cost or self.multiplier * self.unit
            gaps = np.maximum(self.cost(thetas) - exact.cost, 0) / scale
            return np.sqrt(gaps) if self.loss.is_smooth else gaps
        distances = np.abs(self._to_relative_errors @ (thetas - exact.theta).T).max(axis=0)
        if self.lasso and self.directions[1].size:  # a flat direction can still change the penalty
            excess = self.penalty.value(thetas) - self.penalty.value(exact.theta)
            return np.maximum(distances, excess / (self.penalty.value(exact.theta) or exact.cost))
        return distances

    @cached
    def coefficient_sizes(self) -> Array:
        """What errors are relative to: each exact coefficient, or one that would barely matter."""
        assert self.exact
        negligible = 1e-3 * self.unit * np.abs(self.standard_to_coefficients).sum(axis=1)
        return np.maximum(np.abs(self.exact.coefficients), negligible)

    @cached
    def _to_relative_errors(self) -> Array:
        # Moving along a flat direction leads to another optimum, so it doesn't count.
        flat = self.directions[1]
        to_standard = self.to_standard - flat @ (flat.T @ self.to_standard)
        to_coefficients = self.standard_to_coefficients @ to_standard
        relative = to_coefficients / self.coefficient_sizes[:, None]
        # At a high degree the parameters are huge and nearly cancel. Floats can't hold them to a
        # millionth of the unit, so the scores are held to that instead.
        assert self.exact
        coarse_unit = 1e-4 * np.abs(self.exact.standard).max()
        if coarse_unit > self.unit:
            to_scores = self.for_each_score(self.mean_loss.r_factor) @ to_standard
            return np.vstack([to_standard / coarse_unit, to_scores / self.unit, relative])
        return np.vstack([to_standard / self.unit, relative])

    def overflows(self, thetas: Array) -> Any:
        """Which θ are not numbers, or so large that their cost would not be."""
        with np.errstate(all="ignore"):
            standard = thetas.T if self.scaling == "standard" else self.to_standard @ thetas.T
            sizes = np.abs(standard).max(axis=0)
            is_usable = sizes < 1e150 / np.sqrt(self.multiplier)
            if not (losses.is_built_in(self.loss) and self.follows_its_loss) and len(thetas):
                is_usable &= np.abs(self.costs(thetas)) < 1e290
            return ~is_usable

    # Curvature

    @property
    def has_curvature_limit(self) -> bool:
        """Whether some learning rate is known to be safe everywhere."""
        return self.loss.most_curvature is not None and self.follows_its_loss

    @cached
    def steepest_root(self) -> Array:
        """A Hessian root with the loss at its most curved, or with a curvature of 1 if unknown."""
        r_factor = self.for_each_score(self.mean_loss.r_factor)
        return self.root_with_ridge(np.sqrt(self.loss.most_curvature or 1) * r_factor)

    @cached
    def largest_curvature(self) -> float:
        """If the loss has a limit, no direction curves more sharply than this, at any θ."""
        return float(np.linalg.norm(self.steepest_root, 2) ** 2) or 1.0

    @cached
    def root_at_optimum(self) -> Array:
        """The Hessian root at the optimum. Where there is none, the columns give the shape."""
        if self.exact and self.loss.is_smooth and not self.has_flat_bottom:
            return self.hessian_root(self.exact.theta)
        return self.steepest_root

    @cached
    def _eigenpairs(self) -> tuple[Array, Array]:
        root, rank = self.root_at_optimum, max(self.directions[0].shape[1], 1)
        if self.lasso and self.exact:  # near the optimum, its zeros no longer move
            is_free = (self.exact.theta != 0) | self.is_intercept
            root = root * is_free if is_free.any() else root
            rank = max(min(rank, int(np.linalg.matrix_rank(root, rtol=1e-7))), 1)
        _, roots, vectors = np.linalg.svd(root, full_matrices=False)
        return np.maximum(roots[:rank] ** 2, 1e-290), vectors[:rank]

    @property
    def eigenvalues(self) -> Array:
        """The curvature along each axis of the valley, largest first. Flat axes are left out."""
        return self._eigenpairs[0]

    @property
    def eigenvectors(self) -> Array:
        """Those axes, one to a row."""
        return self._eigenpairs[1]

    @property
    def narrowness(self) -> float:
        """How many times longer than wide the valley is: the root of the condition number."""
        roots = np.sqrt(self.eigenvalues)
        return float(roots[0] / roots[-1])

    @property
    def distant_curvature(self) -> float | None:
        """The largest curvature far from the optimum, if known. It decides what can diverge."""
        if not self.follows_its_loss:
            return None
        if self.loss.has_bounded_slope:
            return self.multiplier * self.ridge / self.rows
        return self.largest_curvature if self.loss.is_quadratic else None

    def diverges_at(self, learning_rate: float) -> bool:
        """Whether batch descent surely does. Each of its steps multiplies the error by 1 − αλ."""
        return learning_rate * (self.distant_curvature or 0) > 2 + 1e-12

    @property
    def work_per_step(self) -> int:
        return self.mean_loss.work_per_step(len(self.terms))
