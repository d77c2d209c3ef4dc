"""The right loop, and loops that go wrong although their gradient is right.

Each updates θ in place. That lets the checker put the student's own θ there after every step, so
that each step is judged alone and rounding never piles up.
"""

from collections.abc import Callable, Iterator

import numpy as np

from visualiser.data.dataset import Array

Gradient = Callable[[Array], Array]
Loop = Callable[[Gradient, Array, float], Iterator[Array]]


def right(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        theta -= rate * gradient(theta)
        yield theta


def one_at_a_time(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        for j in range(len(theta)):
            theta[j] -= rate * gradient(theta)[j]
        yield theta


def slopes_then_intercept(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        theta[1:] -= rate * gradient(theta)[1:]
        theta[0] -= rate * gradient(theta)[0]
        yield theta


def intercept_then_slopes(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        theta[0] -= rate * gradient(theta)[0]
        theta[1:] -= rate * gradient(theta)[1:]
        yield theta


def frozen_intercept(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        theta[1:] -= rate * gradient(theta)[1:]
        yield theta


def gradient_outside_loop(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    slope = gradient(theta)
    while True:
        theta -= rate * slope
        yield theta


def gradient_a_step_late(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    previous = theta.copy()
    while True:
        slope = gradient(previous)
        previous = theta.copy()
        theta -= rate * slope
        yield theta


def gradient_never_reset(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    previous = theta.copy()
    while True:
        total = (previous - theta) / rate  # read from their last move, rounding and all
        previous = theta.copy()
        total += gradient(theta)
        theta -= rate * total
        yield theta


def update_not_assigned(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    start = theta.copy()
    while True:
        yield start - rate * gradient(start)


def no_update(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    start = theta.copy()
    while True:
        yield start


def whole_numbers(gradient: Gradient, theta: Array, rate: float) -> Iterator[Array]:
    while True:
        theta[:] = np.trunc(theta - rate * gradient(theta))
        yield theta
