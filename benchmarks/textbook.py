"""The peer for descent: the numpy loop from a course, with nothing worked out twice."""

import numpy as np


def design(x, scale=True):
    """Ones, then the features. Column-major, which makes the loop faster on a long table."""
    x = (x - x.mean(axis=0)) / x.std(axis=0) if scale else x
    return np.asfortranarray(np.column_stack([np.ones(len(x)), x]))


def sigmoid(scores):
    return 1 / (1 + np.exp(-scores))


def descend(model, X, y, learning_rate, iterations):
    """Every θ and its cost, starting from zero."""
    m, theta = len(y), np.zeros(X.shape[1])
    not_y = 1 - y
    thetas, costs = [], []
    for _ in range(iterations + 1):
        if model == "linear":
            errors = X @ theta - y
            costs.append(errors @ errors / (2 * m))
        else:
            h = sigmoid(X @ theta)
            errors = h - y
            costs.append(-(y @ np.log(h) + not_y @ np.log(1 - h)) / m)
        thetas.append(theta)
        theta = theta - learning_rate / m * (X.T @ errors)
    return np.array(thetas), np.array(costs)
