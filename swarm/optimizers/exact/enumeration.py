"""Trying every point, where all variables are discrete and their points are few."""

import math

import numpy as np

from swarm.arrays import Floats
from swarm.optimizers.base import Run
from swarm.search.space import Space


def count_points(space: Space) -> float:
    return math.inf if space.adjustable.any() else float(math.prod(_choices(space).tolist()))


def _choices(space: Space) -> Floats:
    """How many each element has, given those before it."""
    counts = space.limits[1] - space.limits[0] + 1
    for rows in space.permutations:
        counts[rows] -= np.arange(rows.stop - rows.start)
    return np.asarray(counts)


class Enumeration(Run):
    solves = True

    def __init__(self, space: Space, batch: int, price: float) -> None:
        """`price` is the work of one point."""
        self.space, self.batch, self.done, self.price = space, batch, 0, price

    def ask(self, progress: float) -> Floats:
        space, counts = self.space, _choices(self.space)
        numbers = np.arange(self.done, min(self.done + self.batch, int(count_points(space))))
        levels = np.repeat(space.limits[0][:, None], len(numbers), axis=1)
        levels[space.free] += np.unravel_index(numbers, tuple(counts[space.free].astype(int)))
        for rows in space.permutations:  # from Lehmer's code
            for row in reversed(range(rows.start, rows.stop)):
                levels[row + 1 : rows.stop] += levels[row + 1 : rows.stop] >= levels[row]
        self.values, self.effort = space.values(levels), self.price * len(numbers)
        return space.encode(self.values)

    def tell(self, costs: Floats) -> None:
        self.done += len(costs)
        self.finished = self.proved = self.done == count_points(self.space)
