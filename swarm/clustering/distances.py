"""Distances from rows to centres, a tile of rows at a time.

A tile holds rows as columns, so every loop runs along rows and vectorises whatever the number of
features. Differences are taken before squaring: expanding the square would lose a tight cluster
that lies far from the origin. A missing value (NaN) adds nothing to a distance.
"""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics import simd
from swarm.numerics.kernel import inline, kernel, reduction
from swarm.numerics.simd import LANES, larger, load, spread, store
from swarm.numerics.vectors import dot, fill

_VECTORS = 5  # no power of two, whose stride would crowd a few cache sets
WIDTH = _VECTORS * LANES
_WORKING_ROWS = 8
_Top = tuple[float, float, float, float]
"""The two least squared distances so far, and their centres."""


class RowArrays(NamedTuple):
    """`Rows`, as kernels take them."""

    points: Floats
    weights: Floats
    holes: bool
    """Whether any value is missing."""
    tile: Floats
    work: Ints
    shares: Floats
    """Room for two integers and a float for each row of a block. Each thread has its own, and its
    own `tile`."""


def new_tile(features: int) -> Floats:
    """Room for `WIDTH` rows and for working values, aligned to cache lines."""
    return simd.rows((features + _WORKING_ROWS) * _VECTORS).reshape(-1, WIDTH)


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
def _measure(tile: Floats, centers: Floats, first: int, holes: bool) -> None:
    """Put the squared distances from four centres in the tile's last four rows. They are infinite
    past the last centre. The sums stay in registers, and each value loaded serves all four."""
    last, out = len(centers) - 1, (len(tile) - 4) * _VECTORS
    c0, c1 = centers[first], centers[min(first + 1, last)]
    c2, c3 = centers[min(first + 2, last)], centers[min(first + 3, last)]
    for v in range(_VECTORS):
        s0, s1 = spread(0.0), spread(0.0 if first + 1 <= last else np.inf)
        s2 = spread(0.0 if first + 2 <= last else np.inf)
        s3 = spread(0.0 if first + 3 <= last else np.inf)
        for j in range(c0.size):
            x = load(tile, j * _VECTORS + v)
            a, b, c, d = x - c0[j], x - c1[j], x - c2[j], x - c3[j]
            if holes:
                s0, s1 = larger(s0 + a * a, s0), larger(s1 + b * b, s1)
                s2, s3 = larger(s2 + c * c, s2), larger(s3 + d * d, s3)
            else:
                s0, s1, s2, s3 = s0 + a * a, s1 + b * b, s2 + c * c, s3 + d * d
        store(tile, out + v, s0)
        store(tile, out + _VECTORS + v, s1)
        store(tile, out + 2 * _VECTORS + v, s2)
        store(tile, out + 3 * _VECTORS + v, s3)


@kernel
def sum_costs(
    rows: RowArrays, run: Ints, candidates: Floats, squared: bool, totals: Floats
) -> None:
    """Add to `totals` the cost in a `run` of rows of `candidates`, `(n, clusters, features)`."""
    points, holes, tile = rows.points, rows.holes, rows.tile
    weights = rows.weights[run[0] : run[-1] + 1]
    least = tile[-5]
    for first in range(0, run.size, WIDTH):
        _load(points, run[first:], tile)
        for n in range(len(candidates)):
            fill(np.inf, least)
            for c in range(0, candidates.shape[1], 4):
                _measure(tile, candidates[n], c, holes)
                for m in range(-4, 0):
                    squares = tile[m]
                    for i in range(WIDTH):
                        least[i] = squares[i] if squares[i] < least[i] else least[i]
            for i in range(0 if squared else WIDTH):
                least[i] = math.sqrt(least[i])
            totals[n] += dot(weights[first : first + WIDTH], least)


@inline
def _rank(new: float, center: float, top: _Top) -> _Top:
    one, two, won, ran = top
    loser, lost = one if new < one else new, won if new < one else center
    two, ran = loser if loser < two else two, lost if loser < two else ran
    return new if new < one else one, two, center if new < one else won, ran


@kernel
def find_nearest(
    rows: RowArrays, centers: Floats, chosen: Ints, ranks: Ints, bounds: Floats
) -> None:
    """For the `chosen` rows, put the nearest and the second nearest centre in the two rows of
    `ranks`, and the distances to them in `bounds`. A tie goes to the earlier centre."""
    points, holes, tile = rows.points, rows.holes, rows.tile
    best, second, winner, runner = tile[-5], tile[-6], tile[-7], tile[-8]
    s0, s1, s2, s3 = tile[-4], tile[-3], tile[-2], tile[-1]
    for first in range(0, chosen.size, WIDTH):
        _load(points, chosen[first:], tile)
        for i in range(WIDTH):
            best[i] = second[i] = np.inf
            winner[i] = runner[i] = 0.0
        for c in range(0, len(centers), 4):
            _measure(tile, centers, c, holes)
            for i in range(WIDTH):
                top = _rank(s0[i], c + 0.0, (best[i], second[i], winner[i], runner[i]))
                top = _rank(s3[i], c + 3.0, _rank(s2[i], c + 2.0, _rank(s1[i], c + 1.0, top)))
                best[i], second[i], winner[i], runner[i] = top
        for i in range(min(WIDTH, chosen.size - first)):
            at = chosen[first + i]
            ranks[0, at], ranks[1, at] = int(winner[i]), int(runner[i])
            bounds[0, at], bounds[1, at] = math.sqrt(best[i]), math.sqrt(second[i])
