"""The optimum for squared error, in one step."""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast import algebra
from visualiser.engine.fast.least_squares import LeastSquares


def solve_normal_equation(table: LeastSquares, ridge_root: Array, curved: Array) -> Array:
    """XᵀXθ = Xᵀy, solved as the triangular system Rθ = Qᵀy. Forming XᵀX would lose digits."""
    system = np.vstack([table.small_x, ridge_root]) @ curved
    target = np.concatenate([table.small_centred_y, np.zeros(len(ridge_root))])
    small = np.column_stack([system, target])
    if len(small) > small.shape[1]:  # it is triangular already, unless ridge or `curved` changed it
        small = algebra.r_factor([small])
    standard = curved @ np.linalg.solve(small[:-1, :-1], small[:-1, -1])
    standard[0] += table.offset
    return standard
