"""Quick Newton steps when the terms are nearly alike, as they are at a high degree.

The Hessian then loses too many digits, and its root is slow to find. But one root can mix the terms
into new ones, whose Hessian is I. For many steps afterwards, that Hessian keeps enough digits.
"""

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast import algebra
from visualiser.engine.fast.mean_loss import MeanLoss, columns_of


class WhitenedTable:
    def __init__(self, table: MeanLoss, added_root: Array, root: Array, curved: Array) -> None:
        """`root` is along the curved directions. It includes the curvature in `added_root`."""
        self._to_new, self._from_new = root @ curved.T, curved @ np.linalg.inv(root)
        columns = self._from_new.T @ table.columns(slice(None))
        self._table = type(table)(table.loss, columns_of(columns), table.y)
        added_root = added_root @ self._from_new
        self._added_hessian = added_root.T @ added_root

    def newton_step(self, standard: Array, gradient: Array) -> Array | None:
        """None once the Hessian has changed too much."""
        hessian = self._table.hessian(self._to_new @ standard) + self._added_hessian
        if not algebra.is_well_conditioned(hessian, share=1e-9):
            return None
        return -self._from_new @ np.linalg.solve(hessian, gradient @ self._from_new)
