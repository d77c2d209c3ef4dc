"""The lowest point of a bowl plus a lasso penalty. Some parameters come out as exactly zero."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.objective import Objective


def minimise_with_lasso(
    problem: Objective, strengths: Array, root: Array, standard: Array, gradient: Array
) -> Array:
    """The θ for the bowl that has this Hessian root and this gradient, at these parameters.

    The penalty is Σ strength·|θ|. `strengths` has a row for each answer that is wanted.
    """
    # The bowl is ½|Aθ − b|², plus a constant.
    A = root @ problem.to_standard
    b = (
        root @ standard
        - np.linalg.lstsq(root.T, gradient, rcond=1e-7 if problem.score_labels else None)[0]
    )
    # An intercept is free, so take out the part of A and b that it can always explain.
    free, penalised = A[:, problem.is_intercept], ~problem.is_intercept
    inverse = np.linalg.pinv(free, rcond=1e-7)
    rest = A[:, penalised] - free @ (inverse @ A[:, penalised])

    thetas, target = np.zeros(strengths.shape), b - free @ (inverse @ b)
    thetas[:, penalised] = [_lasso(rest, target, each[penalised]) for each in strengths]
    thetas[:, problem.is_intercept] = (b - thetas @ A.T) @ inverse.T
    return thetas


def _lasso(A: Array, b: Array, strengths: Array) -> Array:
    """Minimise ½|Aθ − b|² + Σ strength·|θ|.

    Its dual asks for the nearest point to b in a polytope. Lawson and Hanson (1974, chapter 23)
    turn that into least squares with no negative unknowns, which SciPy solves exactly.
    """
    from scipy.optimize import nnls  # slow to import, so it waits until it is needed

    lengths, size = np.linalg.norm(A, axis=0), np.linalg.norm(b) or 1.0
    lengths[lengths == 0] = 1
    A, b, strengths = A / lengths, b / size, strengths / lengths / size
    excess = np.concatenate([b @ A - strengths, -b @ A - strengths])
    system = np.vstack([np.hstack([-A, A]), np.maximum(excess, -1e6)])
    parts, _ = nnls(system, np.append(np.zeros(len(A)), 1), maxiter=50 * len(excess))
    positive, negative = np.split(parts / (1 - system[-1] @ parts), 2)
    return (positive - negative) * size / lengths
