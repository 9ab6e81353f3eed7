"""Symmetric systems [[H + diag(top), Jᵀ], [J, −diag(bottom)]], as Newton's method meets them
under constraints. Dense ones go to LAPACK, and sparse ones to QDLDL."""

from typing import Any

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import kernel
from swarm.numerics.vectors import add_up

_LEAST_PIVOT = 1e-9  # QDLDL does not pivot, so refinement makes up for this much added


class SaddlePoint:
    """`hessian` gives the rows and columns of H's entries on and above the diagonal."""

    def __init__(
        self, size: int, constraints: int, hessian: tuple[Ints, Ints], jacobian: tuple[Ints, Ints]
    ) -> None:
        self._size, self._order = size, (order := size + constraints)
        rows = np.concatenate([hessian[0], jacobian[1], np.arange(order)])
        columns = np.concatenate([hessian[1], size + jacobian[0], np.arange(order)])
        self._dense = order <= 40 or len(rows) > 0.05 * order**2
        self._slots, self._length = columns * order + rows, order**2
        self.work = order**3 // 100 if self._dense else 30 * len(rows)
        """About how many operations a factorisation takes."""
        if not self._dense:
            self._analyse()

    def _analyse(self) -> None:
        import qdldl
        from scipy.sparse import csc_matrix

        order = self._order
        places, self._slots = np.unique(self._slots, return_inverse=True)
        columns, rows = np.divmod(places, order)
        starts = np.searchsorted(columns, np.arange(order + 1))
        self._upper = csc_matrix((1.0 * (rows == columns), rows, starts), (order, order))
        self._rows, self._columns, self._length = rows, columns, len(places)
        self._solver: Any = qdldl.Solver(self._upper, upper=True)

    def factor(self, hessian: Floats, jacobian: Floats, top: Floats, bottom: Floats) -> bool:
        """Factor the matrix, and say whether it has one negative eigenvalue for each constraint
        and no other, so that a step by it leads downhill."""
        parts = np.concatenate([hessian, jacobian, top, -bottom])
        entries = add_up(self._slots, parts, self._length)
        if self._dense:
            from scipy.linalg.lapack import dsytrf

            matrix = entries.reshape(self._order, -1).T
            *self._factors, failed = dsytrf(matrix, lwork=64 * self._order, overwrite_a=True)
            single = self._factors[0].diagonal()[self._factors[1] > 0]
            positive = np.count_nonzero(single > 0) + (self._order - len(single)) // 2
            return not failed and bool(positive == self._size)
        diagonal = self._slots[-self._order :]
        self._upper.data[:] = self._entries = entries
        self._upper.data[diagonal[: self._size]] += _LEAST_PIVOT
        self._upper.data[diagonal[self._size :]] -= _LEAST_PIVOT
        self._solver.update(self._upper, upper=True)
        pivots = self._solver.factors()[1]
        return bool(np.count_nonzero(pivots > 0) == self._size and pivots.all())

    def solve(self, right: Floats) -> Floats:
        if self._dense:
            from scipy.linalg.lapack import dsytrs

            return np.asarray(dsytrs(*self._factors, right)[0])
        x: Floats = self._solver.solve(right)
        whole = last = right @ right
        for _ in range(8):
            _subtract_product(self._rows, self._columns, self._entries, x, residual := right.copy())
            if not 1e-18 * whole < (size := residual @ residual) < last / 2:
                break
            x, last = x + self._solver.solve(residual), size
        return x


@kernel
def _subtract_product(rows: Ints, columns: Ints, entries: Floats, x: Floats, out: Floats) -> None:
    """Of `x` with the symmetric matrix that has these entries on and above its diagonal."""
    for k in range(len(entries)):
        out[rows[k]] -= entries[k] * x[columns[k]]
        if rows[k] != columns[k]:
            out[columns[k]] -= entries[k] * x[rows[k]]
