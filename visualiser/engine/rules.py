"""Update rules. Each is a generator that yields θ after every step; `descend` does the stopping.

A rule of your own is the same kind of thing: copy `batch` and change it.
"""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np

from visualiser import options
from visualiser.data.dataset import Array
from visualiser.engine.problem import Problem

Rule = Callable[..., Iterator[Array]]

BETA = 0.9


def batch(problem: Problem, theta: Array, learning_rate: float) -> Iterator[Array]:
    """Step against the gradient of the whole table."""
    while True:
        theta = theta - learning_rate * problem.gradient(theta)
        yield theta


def minibatch(
    problem: Problem,
    theta: Array,
    learning_rate: float,
    batch_size: int = options.BATCH_SIZE.default,
    seed: int = 0,
) -> Iterator[Array]:
    """Estimate the gradient from a few rows, drawn afresh each step. One row is stochastic."""
    random = np.random.default_rng(seed)
    while True:
        rows = random.choice(problem.rows, min(batch_size, problem.rows), replace=False)
        theta = theta - learning_rate * problem.gradient(theta, rows)
        yield theta


def momentum(
    problem: Problem, theta: Array, learning_rate: float, beta: float = BETA
) -> Iterator[Array]:
    """Keep most of the last step's velocity, as a heavy ball would (Polyak, 1964)."""
    velocity = np.zeros_like(theta)
    while True:
        velocity = beta * velocity + problem.gradient(theta)
        theta = theta - learning_rate * velocity
        yield theta


def adam(
    problem: Problem,
    theta: Array,
    learning_rate: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
) -> Iterator[Array]:
    """Move each parameter by its mean gradient over its typical one (Kingma and Ba, 2015)."""
    mean, mean_square = np.zeros_like(theta), np.zeros_like(theta)
    for step in count(1):
        gradient = problem.gradient(theta)
        mean = beta1 * mean + (1 - beta1) * gradient
        mean_square = beta2 * mean_square + (1 - beta2) * gradient**2
        # Both averages start at zero. Dividing by 1 − βᵗ undoes that bias.
        typical = np.sqrt(mean_square / (1 - beta2**step))
        theta = theta - learning_rate * mean / (1 - beta1**step) / (typical + epsilon)
        yield theta


def newton(problem: Problem, theta: Array, learning_rate: float) -> Iterator[Array]:
    """Jump to the bottom of the bowl that has the cost's slope and curvature here."""
    while True:
        step = np.linalg.lstsq(problem.hessian(theta), problem.gradient(theta), rcond=1e-15)[0]
        theta = theta - learning_rate * step
        yield theta


BY_NAME: dict[str, Rule] = {
    "batch": batch,
    "minibatch": minibatch,
    "momentum": momentum,
    "adam": adam,
    "newton": newton,
}


def is_built_in(rule: Rule) -> bool:
    return rule in BY_NAME.values()
