"""Least squares by a QR factor that takes in rows a few at a time.

A factor is `(q, q + 1)`: the triangle R of a Jacobian with q columns, and beside it Qᵀ times the
residuals. Unlike the normal equations it does not square the condition number, so it copes with a
cubic in years or a line in Unix times. The update is LAPACK's `tpqrt2`, by Householder reflections.
"""

import math

from swarm.arrays import Floats
from swarm.numerics.kernel import inline, reduction
from swarm.numerics.vectors import add_scaled, dot

DEPENDENT = 3e-14
"""A column is a mix of those before it if no more than this share of it is left after them."""


@reduction
def absorb(factor: Floats, columns: Floats, first: int, last: int, triangular: bool) -> None:
    """Add the rows `first` to `last` of a matrix whose `columns` are given, and overwrite them.

    If `triangular`, column j is known to be 0 after its first j + 1 rows.
    """
    for j in range(len(factor)):
        end = min(first + j + 1, last) if triangular else last
        below, pivot = columns[j, first:end], factor[j, j]
        square, scale = dot(below, below), 1.0
        if not 1e-100 < square < 1e100:
            scale = _rescale(below, pivot)
            if scale == 0:
                continue
            square, pivot = dot(below, below), pivot / scale
        norm = math.sqrt(square + pivot * pivot)
        if pivot == 0 and norm * scale <= DEPENDENT * _largest(factor[:j, j]):
            continue
        head = pivot + math.copysign(norm, pivot)
        weight = -1 / (norm * abs(head))
        factor[j, j] = -math.copysign(norm * scale, pivot)
        k, row = j + 1, factor[j]
        while k + 4 <= len(row):  # four sums at once hide each other's latency
            a, b = columns[k, first:end], columns[k + 1, first:end]
            c, d = columns[k + 2, first:end], columns[k + 3, first:end]
            with_a = with_b = with_c = with_d = 0.0
            for i in range(len(below)):
                with_a += below[i] * a[i]
                with_b += below[i] * b[i]
                with_c += below[i] * c[i]
                with_d += below[i] * d[i]
            for product in (with_a, with_b, with_c, with_d):
                _reflect(row, k, product, head, weight, below, columns[k, first:end])
                k += 1
        for rest in range(k, len(row)):
            other = columns[rest, first:end]
            _reflect(row, rest, dot(below, other), head, weight, below, other)


@inline
def _reflect(
    row: Floats, k: int, product: float, head: float, weight: float, below: Floats, other: Floats
) -> None:
    """Apply a reflection to column `k`, whose `other` rows have this `product` with `below`."""
    share = weight * (head * row[k] + product)
    if share:  # 0 where a peak is far from these rows
        row[k] += share * head
        add_scaled(share, below, other)


@inline
def back_substitute(factor: Floats, solution: Floats, first: int, last: int) -> None:
    """Fill `solution[first:last]` with the step that cancels the residuals, given its later
    entries. A dependent column takes no step."""
    width = len(solution)
    for j in range(last - 1, first - 1, -1):
        rest = factor[j, width]
        for k in range(j + 1, width):
            rest += factor[j, k] * solution[k]
        solution[j] = -rest / factor[j, j] if factor[j, j] else 0.0


@inline
def _rescale(values: Floats, pivot: float) -> float:
    """Divide `values` by the answer, so that their squares neither overflow nor vanish. The answer
    is 0 if there is nothing to add."""
    largest = _largest(values)
    if largest < 1e-300:
        return 0.0
    largest = max(largest, abs(pivot))
    for i in range(values.size):
        values[i] /= largest
    return largest


@inline
def _largest(values: Floats) -> float:
    result = 0.0
    for i in range(values.size):
        result = max(result, abs(values[i]))
    return result
