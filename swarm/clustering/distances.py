"""Distances from rows to centres, a tile of rows at a time.

A tile holds rows as columns, so every loop runs along rows and vectorises whatever the number of
features. Differences are taken before squaring: expanding the square would lose a tight cluster
that lies far from the origin. A missing value (NaN) adds nothing to a distance.
"""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import inline, kernel, reduction
from swarm.numerics.vectors import dot

WIDTH = 88  # whole vectors, but no power of two, whose stride would crowd a few cache sets
_WORKING_ROWS = 5


class RowArrays(NamedTuple):
    """`Rows`, as kernels take them."""

    points: Floats
    weights: Floats
    holes: bool
    """Whether any value is missing."""
    tile: Floats
    work: Ints
    """`(2, the rows in a block)`. Each thread has its own, and its own `tile`."""


def new_tile(features: int) -> Floats:
    """Room for `WIDTH` rows and for working values, aligned to cache lines."""
    size = (features + _WORKING_ROWS) * WIDTH
    memory = np.zeros(size + 8)
    first = -memory.ctypes.data % 64 // 8
    return memory[first : first + size].reshape(-1, WIDTH)


@inline
def gap(value: float, center: float) -> float:
    return value - center if value == value else 0.0


@reduction
def squared_distance(row: Floats, center: Floats) -> float:
    total = 0.0
    for j in range(row.size):
        total += gap(row[j], center[j]) ** 2
    return total


@inline
def _load(points: Floats, chosen: Ints, tile: Floats) -> None:
    """Fill the tile with the first of the `chosen` rows, repeating the last if there are few."""
    last = chosen.size - 1
    for i in range(0, WIDTH, 2):
        one, other = points[chosen[min(i, last)]], points[chosen[min(i + 1, last)]]
        for j in range(one.size):
            tile[j, i], tile[j, i + 1] = one[j], other[j]


@inline
def _measure(tile: Floats, center: Floats, holes: bool) -> None:
    """Put the squared distances of the tile's rows in its last row."""
    out = tile[-1]
    for i in range(WIDTH):
        out[i] = 0.0
    # Four features at a time spare three in four of the loads and stores of the sum.
    fours = 0 if holes else center.size // 4 * 4
    for j in range(0, fours, 4):
        x0, x1, x2, x3 = tile[j], tile[j + 1], tile[j + 2], tile[j + 3]
        c0, c1, c2, c3 = center[j], center[j + 1], center[j + 2], center[j + 3]
        for i in range(WIDTH):
            a, b, c, d = x0[i] - c0, x1[i] - c1, x2[i] - c2, x3[i] - c3
            out[i] = out[i] + a * a + b * b + c * c + d * d
    for j in range(fours, center.size):
        x0, c0 = tile[j], center[j]
        for i in range(WIDTH):
            a = gap(x0[i], c0)
            out[i] += a * a


@kernel
def sum_costs(
    rows: RowArrays, run: Ints, candidates: Floats, squared: bool, totals: Floats
) -> None:
    """Add to `totals` the cost in a `run` of rows of `candidates`, `(n, clusters, features)`."""
    points, holes, tile = rows.points, rows.holes, rows.tile
    weights = rows.weights[run[0] : run[-1] + 1]
    squares, least = tile[-1], tile[-2]
    for first in range(0, run.size, WIDTH):
        _load(points, run[first:], tile)
        for n in range(len(candidates)):
            for c in range(candidates.shape[1]):
                _measure(tile, candidates[n, c], holes)
                for i in range(WIDTH):
                    new, old = squares[i], least[i]
                    least[i] = new if (c == 0) | (new < old) else old
            for i in range(0 if squared else WIDTH):
                least[i] = math.sqrt(least[i])
            totals[n] += dot(weights[first : first + WIDTH], least)


@kernel
def find_nearest(
    rows: RowArrays, centers: Floats, chosen: Ints, ranks: Ints, bounds: Floats
) -> None:
    """For the `chosen` rows, put the nearest and the second nearest centre in the two rows of
    `ranks`, and the distances to them in `bounds`. A tie goes to the earlier centre."""
    points, holes, tile = rows.points, rows.holes, rows.tile
    squares, best, second, winner, runner = tile[-1], tile[-2], tile[-3], tile[-4], tile[-5]
    for first in range(0, chosen.size, WIDTH):
        _load(points, chosen[first:], tile)
        for i in range(WIDTH):
            best[i] = second[i] = np.inf
            winner[i] = runner[i] = 0.0
        for c in range(len(centers)):
            _measure(tile, centers[c], holes)
            for i in range(WIDTH):
                new, one, two, won, ran = squares[i], best[i], second[i], winner[i], runner[i]
                best[i], winner[i] = new if new < one else one, float(c) if new < one else won
                loser, lost = one if new < one else new, won if new < one else float(c)
                second[i], runner[i] = loser if loser < two else two, lost if loser < two else ran
        for i in range(min(WIDTH, chosen.size - first)):
            at = chosen[first + i]
            ranks[0, at], ranks[1, at] = int(winner[i]), int(runner[i])
            bounds[0, at], bounds[1, at] = math.sqrt(best[i]), math.sqrt(second[i])
