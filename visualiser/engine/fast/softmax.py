"""The shortcut for softmax, where each label has its own parameters.

Only differences between scores matter. So a pass subtracts the first label's parameters from all of
them, and that label needs no arithmetic. The part of the gradient that comes from y is summed once.
"""

import math
from itertools import combinations

import numpy as np

from visualiser.caching import cached
from visualiser.data.dataset import Array
from visualiser.engine.fast.blocked import BlockedLoss, is_trusted, sum_of_logs
from visualiser.engine.fast.mean_loss import Gradient
from visualiser.engine.fast.threads import sum_over

FEW_LABELS = 6
SAFE_SCORE = 300  # e to this power is far from overflowing
SMALL_LOSS = 0.1  # a pass subtracts two sums, so below this it is too rough for a line search


class SoftmaxLoss(BlockedLoss):
    @cached
    def _own_sums(self) -> Array:
        return sum_over(self._blocks_with_y, lambda part: part[1].T[1:].dot(part[0].T))

    def _by_label(self, standard: Array) -> Array:
        return standard.reshape(*standard.shape[:-1], self.y.shape[1], -1)

    def scores(self, standard: Array) -> Array:
        return self._times_table(self._by_label(standard)).T

    def small_gradient(self, to_standard: Array) -> Gradient:
        labels, terms = self.y.shape[1], len(self._blocks[0])
        X, y = self._blocks[0].T @ to_standard[:terms, :terms], self.y.T.copy()
        columns, mean_of, ones = X.T.copy(), X / self.rows, np.ones(labels)
        longest_row = np.linalg.norm(X, axis=1).max()

        def gradient(theta: Array) -> Array:
            h = theta.reshape(labels, terms).dot(columns)
            if math.sqrt(theta.dot(theta)) * longest_row > SAFE_SCORE:
                h -= np.maximum.reduce(h)
            np.exp(h, out=h)
            h /= ones.dot(h)
            h -= y
            return h.dot(mean_of).ravel()

        return gradient

    def one_pass(self, standard: Array) -> tuple[float, Array]:
        by_label = self._by_label(standard)
        differences = by_label[1:] - by_label[0]

        # BLAS is slow with a thin matrix, so a few labels go one at a time.
        is_few = len(differences) <= FEW_LABELS

        def sums_for(block: Array) -> Array:
            h = (differences[:, None] @ block)[:, 0] if is_few else differences.dot(block)
            totals = np.add.reduce(np.exp(h, out=h), initial=1.0)
            log_sum = sum_of_logs(totals)
            h *= np.divide(1.0, totals, out=totals)
            term_sums = [block.dot(row) for row in h] if is_few else h.dot(block.T)
            return np.concatenate([*term_sums, [log_sum]])

        sums = sum_over(self._blocks, sums_for)
        loss = (sums[-1] - np.vdot(differences, self._own_sums)) / self.rows
        if not is_trusted(loss):
            return super().value_and_gradient(standard)
        others = (sums[:-1].reshape(differences.shape) - self._own_sums) / self.rows
        return loss, np.concatenate([-np.add.reduce(others), others.ravel()])  # they sum to zero

    def value_and_gradient(self, standard: Array) -> tuple[float, Array]:
        loss, gradient = self.one_pass(standard)
        return (loss, gradient) if loss > SMALL_LOSS else super().value_and_gradient(standard)

    def _values(self, many: Array) -> Array:
        by_label = self._by_label(many)
        differences = by_label[:, 1:] - by_label[:, :1]
        scores = self._times_table(differences.reshape(-1, by_label.shape[-1]))
        scores = scores.reshape(len(many), -1, self.rows)
        with np.errstate(over="ignore"):
            logs = np.log(np.exp(scores, out=scores).sum(axis=1, initial=1.0))
        own = differences.reshape(len(many), -1) @ self._own_sums.ravel()
        losses = (logs.sum(axis=1) - own) / self.rows
        for place in np.flatnonzero(~is_trusted(losses)):
            losses[place] = self.definition.cost(many[place])
        return losses

    def hessian(self, standard: Array) -> Array:
        """Each pair of labels curves the cost along the difference of their parameters."""
        by_label = self._by_label(standard)
        (labels, terms), (one, other) = by_label.shape, self._pairs

        def products_in(block: Array) -> Array:
            roots = np.sqrt(self.loss.predict(by_label.dot(block).T).T)
            weighted = (block * (roots[a] * roots[b]) for a, b in zip(one, other, strict=True))
            return np.array([each.dot(each.T) for each in weighted])

        hessian, own = np.zeros((labels, terms, labels, terms)), np.arange(labels)
        hessian[one, :, other] = hessian[other, :, one] = -sum_over(self._blocks, products_in)
        hessian[own, :, own] = -hessian.sum(axis=2)
        return hessian.reshape(len(standard), -1) / self.rows

    @cached
    def _pairs(self) -> tuple[list[int], list[int]]:
        pairs = list(combinations(range(self.y.shape[1]), 2))
        return [one for one, _ in pairs], [other for _, other in pairs]

    def hessian_root(self, standard: Array) -> Array:
        eigenvalues, eigenvectors = np.linalg.eigh(self.hessian(standard))
        return np.sqrt(np.maximum(eigenvalues, 0))[:, None] * eigenvectors.T
