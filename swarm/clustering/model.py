"""Centres in the user's units, and the coordinates in which distances to them are taken."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints
from swarm.clustering.rows import Rows


class Coordinates(NamedTuple):
    """A point is (values − offset) / scale, and a distance between points times `unit` is the
    user's. Unless features are standardised, neither step rounds."""

    offset: Floats
    scale: Floats
    unit: float

    @classmethod
    def of(cls, columns: Sequence[Floats], extremes: Floats, standardize: bool) -> Self:
        low, high = extremes
        # Within a factor of two subtraction is exact; beyond it, there is no offset worth removing.
        narrow = high - low <= np.minimum(abs(low), abs(high))
        offset, spans = np.where(narrow, low, 0.0), high - low
        if not standardize:
            unit = math.ldexp(1.0, math.frexp(spans.max())[1])  # so that no square underflows
            return cls(offset, np.full(len(columns), unit), unit)

        def deviation(j: int) -> float:
            return float(spans[j] * np.nanstd((columns[j] - low[j]) / spans[j]) if spans[j] else 1)

        deviations = threads.parallel_map(deviation, range(len(columns)), _work(columns))
        return cls(offset, np.array(deviations), 1.0)

    def rows(self, columns: Sequence[Floats]) -> Rows:
        points = np.empty((len(columns[0]), len(columns)))
        step = 4096  # a block that stays in the cache while it is turned

        def turn(first: int) -> None:
            block = np.array([column[first : first + step] for column in columns])
            points[first : first + step] = self.encode(block.T)

        threads.parallel_map(turn, range(0, len(points), step), _work(columns))
        return Rows(points)

    def encode(self, values: Floats) -> Floats:
        return (values - self.offset) / self.scale

    def decode(self, points: Floats) -> Floats:
        return points * self.scale + self.offset

    def assign(self, rows: Rows, centers: Floats) -> tuple[Ints, Floats]:
        """Each row's cluster and its distance from the centre; -1 and NaN if it has no values."""
        ranks, bounds = rows.nearest(self.encode(centers))
        clusters, distances = ranks[0], bounds[0] * self.unit
        if rows.holes:
            blank = np.isnan(rows.points).all(axis=1)
            clusters[blank], distances[blank] = -1, np.nan
        return clusters, distances


def extremes_of(columns: Sequence[Floats]) -> Floats:
    """Each column's least value, above its greatest."""
    ends = threads.parallel_map(
        lambda column: (np.fmin.reduce(column), np.fmax.reduce(column)), columns, _work(columns)
    )
    return np.array(ends).T


def _work(columns: Sequence[Floats]) -> float:
    return len(columns) * len(columns[0]) / 10


def best_matching(clusters: Ints, classes: Ints, count: int) -> tuple[float, dict[int, int]]:
    """The accuracy when each of `count` clusters stands for a different class, at best, and the
    class of each cluster that has one."""
    from scipy.optimize import linear_sum_assignment

    width = int(classes.max()) + 1
    table = np.bincount(clusters * width + classes, minlength=count * width).reshape(count, width)
    rows, columns = linear_sum_assignment(table, maximize=True)
    pairs = {int(r): int(c) for r, c in zip(rows, columns, strict=True) if table[r, c]}
    return float(table[rows, columns].sum() / len(clusters)), pairs
