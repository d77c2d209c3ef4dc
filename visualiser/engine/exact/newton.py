"""Newton's method, with a line search to keep it safe. (`rules.newton` is the bare rule.)"""

from collections.abc import Iterator

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.exact.lasso import minimise_with_lasso
from visualiser.engine.fast import algebra
from visualiser.engine.fast.mean_loss import MeanLoss
from visualiser.engine.fast.whitened import WhitenedTable
from visualiser.engine.features import EPSILON
from visualiser.engine.objective import Objective

MOST_STEPS = 1_000
MOST_HALVINGS = 60


class Newton:
    """It works on the standard parameters. `least_curvature` keeps a step finite on a line."""

    def __init__(
        self, problem: Objective, mean_loss: MeanLoss, least_curvature: float = 0.0
    ) -> None:
        self.problem, self.mean_loss = problem, mean_loss
        self._ridge_root = problem.standard_ridge_root
        self._added_root = self._ridge_root  # for the curvature that is not the loss's own
        if least_curvature:
            least = np.sqrt(least_curvature) * mean_loss.r_factor
            self._added_root = np.vstack([self._ridge_root, least])
        self._needs_root = bool(problem.lasso)
        self._whitened: WhitenedTable | None = None

    def path(self, standard: Array) -> Iterator[tuple[Array, Array]]:
        """Each point, with the full step from it. It ends early only if it is stuck."""
        cost, gradient = self.evaluate(standard)
        for _ in range(MOST_STEPS):
            step = self._step(standard, gradient)
            if step is None or not np.isfinite(step).all():
                return
            yield standard, step
            highest = cost + self._rounding_error(cost, standard)
            for _ in range(MOST_HALVINGS):
                new_cost, new_gradient = self.evaluate(standard + step)
                if new_cost <= highest:
                    break
                step = step / 2
            else:
                return
            standard, cost, gradient = standard + step, new_cost, new_gradient

    def _rounding_error(self, cost: float, standard: Array) -> float:
        """A rise in the cost that is smaller than this may not be real."""
        in_a_score = EPSILON * np.abs(standard).sum() / self.problem.unit
        return 1e-12 * abs(cost) + in_a_score * min(abs(cost), 1)

    def evaluate(self, standard: Array) -> tuple[float, Array]:
        """The cost, and the gradient of all of it but the lasso penalty."""
        loss, gradient = self.mean_loss.value_and_gradient(standard)
        if self.problem.lasso:
            loss += self.problem.penalty.lasso @ np.abs(self.problem.from_standard @ standard)
        if not self.problem.ridge:
            return loss, gradient
        shrunk = self._ridge_root @ standard
        return loss + float(shrunk @ shrunk) / 2, gradient + shrunk @ self._ridge_root

    def _step(self, standard: Array, gradient: Array) -> Array | None:
        """−H⁻¹∇J, in the quickest way that keeps enough digits."""
        if not self._needs_root:
            hessian = self.mean_loss.hessian(standard) + self._added_hessian
            flat = self.problem.directions[1]
            if flat.size:  # with some curvature there, the equations have only one answer
                hessian += hessian.diagonal().max() * self._onto_flat
                gradient = gradient - flat @ (gradient @ flat)
            if algebra.is_well_conditioned(hessian, share=algebra.FOR_A_STEP):
                return -np.linalg.solve(hessian, gradient).astype(float)
            self._needs_root = True
        if self._whitened and (step := self._whitened.newton_step(standard, gradient)) is not None:
            return step
        return self._step_by_root(standard, gradient)

    @cached
    def _added_hessian(self) -> Array:
        return self._added_root.T @ self._added_root

    @cached
    def _onto_flat(self) -> Array:
        return self.problem.directions[1] @ self.problem.directions[1].T

    def _step_by_root(self, standard: Array, gradient: Array) -> Array | None:
        """Slower, but the Hessian's root keeps twice as many digits."""
        problem, root = self.problem, self.mean_loss.hessian_root(standard)
        if not np.isfinite(root).all():
            return None
        root, curved = np.vstack([root, self._added_root]), problem.directions[0]
        if problem.lasso:
            strengths = problem.penalty.lasso[None]
            theta = minimise_with_lasso(problem, strengths, root, standard, gradient)[0]
            return problem.to_standard @ theta - standard
        if len(root) > curved.shape[1]:
            root = algebra.r_factor([root @ curved])
        if not (np.abs(root.diagonal()) > 1e-100).all():
            return None
        if not problem.score_labels:
            self._whitened = WhitenedTable(self.mean_loss, self._added_root, root, curved)
        return -curved @ algebra.solve_by_root(root, gradient @ curved)
