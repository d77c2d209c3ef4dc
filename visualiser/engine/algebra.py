"""The linear algebra that both models share."""

from collections.abc import Iterable

import numpy as np

from visualiser.data.dataset import Array


def blocks(rows: int, terms: int) -> list[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    size = max(32_768 // terms, 8 * terms)
    return [slice(first, first + size) for first in range(0, rows, size)]


def triangle(parts: Iterable[Array]) -> Array:
    """The square R of a QR factorisation of the parts, stacked one above another.

    RᵀR equals XᵀX, so R stands in for the whole table. Forming XᵀX would lose half the digits.
    """
    small = np.vstack([np.linalg.qr(part, mode="r") for part in parts])
    width = small.shape[1]
    return np.asarray(np.linalg.qr(np.vstack([small, np.zeros((width, width))]), mode="r"))


def split_directions(matrix: Array, noise: Array) -> tuple[Array, Array]:
    """Orthonormal columns for the directions that the matrix feels, and for those it doesn't.

    A direction is not felt when its effect is no more than the columns' rounding noise.
    """
    _, strengths, directions = np.linalg.svd(matrix / noise)
    flat = directions[np.count_nonzero(strengths > 1) :].T / noise[:, None]
    if not flat.size:
        return np.eye(len(noise)), flat
    basis = np.linalg.qr(flat, mode="complete").Q
    return basis[:, flat.shape[1] :], basis[:, : flat.shape[1]]
