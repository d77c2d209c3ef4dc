"""The linear algebra that the models share."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast.threads import one_blas_thread, sum_over

# A Newton step needs only a few right digits, because the next step corrects it. So the smallest
# eigenvalue of its matrix may be as little as this share of the largest.
FOR_A_STEP = 1e-13
CELLS_IN_THE_CACHE = 32_768


def blocks(rows: int, terms: int) -> list[slice]:
    """Runs of rows that are small enough to stay in the processor's cache."""
    size = max(CELLS_IN_THE_CACHE // terms, 8 * terms)
    return [slice(first, first + size) for first in range(0, rows, size)]


def kron(outer: Array, inner: Array) -> Array:
    """A copy of `inner` for each number in `outer`, times that number. np.kron is slow to call."""
    products = outer[:, None, :, None] * inner[:, None, :]
    return products.reshape(len(outer) * len(inner), outer.shape[1] * inner.shape[1])


@one_blas_thread
def r_factor(parts: Iterable[Array]) -> Array:
    """The square R of a QR factorisation of the parts, stacked one above another.

    RᵀR equals XᵀX, so R stands in for the whole table. Forming XᵀX would lose half the digits.
    """
    pieces = (part[rows] for part in parts for rows in blocks(*part.shape))
    small = np.vstack([np.linalg.qr(piece, mode="r") for piece in pieces])
    width = small.shape[1]
    if len(small) > width:
        return r_factor([small])
    return np.vstack([small, np.zeros((width - len(small), width))])


@one_blas_thread
def quick_r_factor(sources: Sequence[Any], part_from: Callable[[Any], Array]) -> Array:
    """`r_factor`, ten times sooner if the columns are so distinct that XᵀX keeps nine digits.

    That is ample for a curvature, which only steers. It is not used to solve for coefficients.
    """
    products = products_of(sources, part_from)
    if not np.isfinite(products).all():
        return products
    if is_well_conditioned(products):
        return np.linalg.cholesky(products, upper=True)
    return r_factor(map(part_from, sources))


def products_of(sources: Sequence[Any], part_from: Callable[[Any], Array]) -> Any:
    """XᵀX, where X is the parts stacked one above another."""

    def products_in(source: Any) -> Array:
        part = part_from(source)
        return part.T.dot(part)

    return sum_over(sources, products_in)


def weighted_solver(columns: Array, weights: Array, more_rows: Array) -> Callable[[Array], Array]:
    """A function that solves equations whose matrix is XᵀWX, with more rows of weight 1."""
    roots, parts = np.sqrt(weights), blocks(*columns.T.shape)

    def weighted(rows: slice) -> Array:
        return (columns[:, rows] * roots[rows]).T

    products = products_of(parts, weighted) + more_rows.T.dot(more_rows)
    if is_well_conditioned(products, share=FOR_A_STEP):
        return partial(np.linalg.solve, products)
    return partial(solve_by_root, r_factor([*map(weighted, parts), more_rows]))


def solve_by_root(root: Array, vector: Array) -> Array:
    """(RᵀR)⁻¹ times the vector."""
    return np.linalg.solve(root, np.linalg.solve(root.T, vector))


def is_well_conditioned(symmetric: Array, least: float = 1e-200, share: float = 1e-6) -> bool:
    """Whether each eigenvalue is over `least`, and over this share of the largest."""
    largest = np.abs(symmetric).sum(axis=0).max(initial=0)  # no eigenvalue is above this
    if not math.isfinite(largest):
        return False
    try:  # it works only if every eigenvalue is positive, and is far quicker than finding them
        np.linalg.cholesky(symmetric - max(share * largest, least) * np.eye(len(symmetric)))
    except np.linalg.LinAlgError:
        return False
    return True


@one_blas_thread
def split_directions(matrix: Array, noise: Array) -> tuple[Array, Array]:
    """Orthonormal columns for the directions that the matrix changes, and for its null space.

    A direction is in the null space when its effect is no more than the columns' rounding noise.
    """
    effects = matrix / noise
    if is_well_conditioned(effects.T @ effects, least=1):
        return np.eye(len(noise)), np.empty((len(noise), 0))
    _, singular_values, directions = np.linalg.svd(effects)
    flat = directions[np.count_nonzero(singular_values > 1) :].T / noise[:, None]
    if not flat.size:
        return np.eye(len(noise)), flat
    basis = np.linalg.qr(flat, mode="complete").Q
    return basis[:, flat.shape[1] :], basis[:, : flat.shape[1]]
