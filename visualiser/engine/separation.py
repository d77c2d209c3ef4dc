"""Proof that a logistic cost has no optimum: a direction that helps some rows and harms none."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine import algebra
from visualiser.engine.features import Features

if TYPE_CHECKING:
    from visualiser.engine.logistic import Logistic

NEWTON_STEPS = 30


class Separation(NamedTuple):
    rows: int  # how many are predicted ever more surely, at the least
    terms: tuple[str, ...]  # those that it takes, besides the intercept


def separation_around(problem: "Logistic", doubtful: np.ndarray) -> Separation | None:
    """Look for a boundary through the doubtful rows, with no other on its wrong side."""
    data = problem.data
    # Scaled by themselves, or a far outlier would make them seem to lie on one spot.
    features = Features(replace(data, x=data.x[doubtful]), problem.degree, "standard")
    signed = (features.columns(data.x) * (1 - 2 * problem.y)).T
    is_constant = ~signed[doubtful].any(axis=0) & signed.any(axis=0)
    signed[:, is_constant] /= np.abs(signed[:, is_constant]).max(axis=0)  # these had no scale
    summary = algebra.triangle([signed[doubtful]]) / np.sqrt(doubtful.sum())
    _, unfelt = algebra.split_directions(summary, features.noise)

    felt, noise = signed @ unfelt, np.maximum(np.abs(signed), 1) @ features.noise
    apart = ~doubtful & (np.linalg.norm(felt, axis=1) > 100 * noise)
    if not apart.any():
        return None
    blend = _most_helpful(felt[apart])
    unhelped = apart & (felt @ blend > -NEWTON_STEPS / 2 - noise * np.linalg.norm(blend))
    if unhelped.any():  # any such boundary must pass through these as well
        return separation_around(problem, doubtful | unhelped)
    shares = np.abs(unfelt @ blend)
    used = np.flatnonzero(shares[1:] > 1e-6 * shares.max()) + 1
    return Separation(int(apart.sum()), tuple(problem.terms[index] for index in used))


def _most_helpful(signed: Array) -> Array:
    """Newton's method on Σ e^miss. Each step lowers by 1 the misses that can fall for ever."""
    direction = np.zeros(signed.shape[1])
    for _ in range(NEWTON_STEPS):
        misses = signed @ direction
        roots = np.exp((misses - misses.max()) / 2)
        direction -= np.linalg.lstsq(signed * roots[:, None], roots, rcond=1e-12)[0]
    return direction
