"""A head start for Newton's method, where there are many parameters.

A Hessian then takes as long as dozens of gradients. The BFGS method needs none: it starts from a
guess at H⁻¹, and corrects it by how the gradient changes along each step.
"""

from collections.abc import Callable

import numpy as np

from visualiser.data.dataset import Array
from visualiser.engine.fast.algebra import is_well_conditioned

MOST_STEPS = 60


def bfgs(
    evaluate: Callable[[Array], tuple[float, Array]], hessian: Array, scores: int
) -> tuple[Array, int] | None:
    """The optimum, and the steps to it. None unless every step works and it soon arrives.

    It starts at zero, where `hessian` is the Hessian for each score's own parameters. `evaluate`
    gives the cost and the gradient.
    """
    if not is_well_conditioned(hessian):
        return None
    point, guess = np.zeros(scores * len(hessian)), np.linalg.inv(hessian).astype(float)
    cost, gradient = evaluate(point)
    history: list[tuple[Array, Array]] = []
    for _ in range(MOST_STEPS):
        step = -_times_inverse(gradient, guess, history)
        if np.abs(step).max() < 1e-10:
            return point + step, len(history)
        new_cost, new_gradient = evaluate(point + step)
        if new_cost > cost * (1 + 1e-12):
            step = step / 4
            new_cost, new_gradient = evaluate(point + step)
        change = new_gradient - gradient
        if not (new_cost <= cost * (1 + 1e-12) and step @ change > 0):
            return None
        history.append((step, change))
        point, cost, gradient = point + step, new_cost, new_gradient
    return None


def _times_guess(vector: Array, guess: Array) -> Array:
    return (vector.reshape(-1, len(guess)) @ guess).ravel()


def _times_inverse(vector: Array, guess: Array, history: list[tuple[Array, Array]]) -> Array:
    """H⁻¹ times the vector, with the guess corrected by every step and its change of gradient."""
    shares = []
    for step, change in reversed(history):
        shares.append(step @ vector / (step @ change))
        vector = vector - shares[-1] * change
    vector = _times_guess(vector, guess)
    if history:  # the cost gets flatter on the way, so the guess is scaled to suit the last step
        step, change = history[-1]
        vector *= (step @ change) / (change @ _times_guess(change, guess))
    for (step, change), share in zip(history, reversed(shares), strict=True):
        vector = vector + (share - change @ vector / (step @ change)) * step
    return vector
