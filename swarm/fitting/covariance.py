"""The covariance of fitted values, from the QR factor of the Jacobian at the optimum.

It is kept as a square root, whose rows' lengths are the standard errors. That neither squares the
condition number nor underflows where a value is as small as 1e-160.
"""

from typing import NamedTuple, Self

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting.sweep import accumulate

_INVOLVED = 1e-6  # the least share of a direction that the data leave open


class Covariance(NamedTuple):
    """For each group, over its own variables and the shared ones."""

    root: Floats
    """`(groups, variables, q)`. Times its transpose, it gives the covariance."""
    open: Floats
    """Of the same shape: directions in which the variables can move with no change in the fit."""
    own: int
    """The columns from this one on are common to all groups, and correlate them."""

    @classmethod
    def of(cls, factors: Floats, columns: Ints, own: int, size: int, precision: float) -> Self:
        """For residuals of variance 1. A column counts as a mix of others to within `precision`."""
        count, width = factors.shape[:2]
        root, loose = np.zeros((2, count, size, width))
        if not width:
            return cls(root, loose, own)
        factors = factors.copy()
        if own < width and count > 1:
            stacked = factors[:, own:, own:].reshape(1, -1, width - own + 1)
            scale = np.hypot.reduce(factors[:, :, own:-1].reshape(-1, width - own), axis=0)
            factors[:, own:, own:] = triangles(stacked)
        norms = np.hypot.reduce(factors[:, :, :-1], axis=1)
        if own < width and count > 1:
            norms[:, own:] = scale
        norms[~(norms > 0)] = 1.0
        factors[:, :, :-1] /= norms[:, None]
        diagonal = np.einsum("gjj->gj", factors[:, :, :-1])
        if (faint := (abs(diagonal) < precision) & (diagonal != 0)).any():
            diagonal[faint] = 0.0
            factors = triangles(factors)
            diagonal = np.einsum("gjj->gj", factors[:, :, :-1])
        missing = diagonal == 0
        diagonal[missing] = 1.0
        inverse = _inverse(factors[:, :, :-1])
        root[:, columns] = np.where(missing[:, None], 0.0, inverse) / norms[:, :, None]
        involved = missing[:, None] & (abs(inverse) > _INVOLVED)
        loose[:, columns] = np.where(involved, inverse, 0.0) / norms[:, :, None]
        return cls(root, loose, own)

    def scaled(self, deviations: Floats) -> Self:
        """For residuals of these standard deviations: one for all groups, or each group's."""
        return self._replace(root=self.root * deviations[:, None, None])

    @property
    def undetermined(self) -> Bools:
        return np.asarray(self.open.any(axis=2))

    def standard_errors(self) -> Floats:
        """`(groups, variables)`, with NaN where the data leave a variable open."""
        return np.where(self.undetermined, np.nan, np.hypot.reduce(self.root, axis=2, initial=0))

    def propagate(self, slopes: Floats, groups: Ints) -> tuple[Floats, Floats]:
        """By the delta method, for quantities with the gradients `slopes`, `(n, variables)`: their
        standard errors, and their rows of the root."""
        rows = np.einsum("nv,nvq->nq", slopes, self.root[groups])
        errors = np.hypot.reduce(rows, axis=1, initial=0)
        if self.open.any():
            terms = slopes[:, :, None] * self.open[groups]
            errors[(abs(terms.sum(axis=1)) > 1e-4 * abs(terms).sum(axis=1)).any(axis=1)] = np.nan
        return errors, rows

    def correlations(self, groups: Ints, variables: Ints) -> Floats:
        """Between the given variables, each in the given group."""
        rows = self.root[groups, variables] / self.standard_errors()[groups, variables, None]
        own, shared = rows[:, : self.own], rows[:, self.own :]
        matrix: Floats = (groups[:, None] == groups) * (own @ own.T) + shared @ shared.T
        np.fill_diagonal(matrix, matrix.diagonal().round())
        return matrix.clip(-1, 1)


def triangles(matrices: Floats) -> Floats:
    """The QR factor of each of `matrices`, `(n, rows, q + 1)`."""
    count, rows, height = matrices.shape
    outputs = np.zeros((1 + height, count * rows))
    outputs[1:] = matrices.reshape(-1, height).T
    factors = np.zeros((count, height - 1, height))
    accumulate(outputs, np.arange(count + 1) * rows, np.zeros(count), factors)
    return factors


def _inverse(upper: Floats) -> Floats:
    """By back substitution, which for many small matrices is far quicker than LAPACK's calls."""
    inverse = np.zeros(upper.shape)
    for j in reversed(range(upper.shape[1])):
        inverse[:, j] = -np.einsum("gk,gkc->gc", upper[:, j, j + 1 :], inverse[:, j + 1 :])
        inverse[:, j, j] = 1.0
        inverse[:, j] /= upper[:, j, j, None]
    return inverse
