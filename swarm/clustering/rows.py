"""The rows to be clustered: distinct points with weights, and samples that stand in for them."""

from functools import cached_property

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints
from swarm.clustering.distances import WIDTH, RowArrays, find_nearest, new_tile, sum_costs
from swarm.numerics.random import Random

_LEAST_TILES, _MOST_BLOCKS = 40, 128


class Rows:
    """Contiguous points, `(count, features)`, in which NaN is a missing value."""

    def __init__(self, points: Floats, weights: Floats | None = None) -> None:
        self.points = points
        self.weights = own = np.ones(len(points)) if weights is None else weights
        sums = threads.parallel_map(
            np.sum, np.array_split(points, 1 + points.size // 2**20), points.size / 10
        )
        self.holes = holes = bool(np.isnan(sum(sums)))
        length = WIDTH * max(_LEAST_TILES, -(-len(points) // (WIDTH * _MOST_BLOCKS)))
        self.blocks = np.split(np.arange(len(points)), range(length, len(points), length))
        """The rows' numbers, in runs that each have sums of their own."""

        def arrays() -> RowArrays:
            room = new_tile(points.shape[1]), np.empty((2, length), np.int64), np.empty(length)
            return RowArrays(points, own, holes, *room)

        self.arrays = threads.per_thread(arrays)

    def __len__(self) -> int:
        return len(self.points)

    def pass_nanoseconds(self, clusters: int) -> float:
        """About what it takes to measure every row from so many centres."""
        return 10 * len(self) + self.points.size * (clusters + 8) / 20

    def distinct(self) -> "Rows":
        """Each point once, weighted by its copies, and without those that have no value at all."""
        keys = fingerprints(self.points)
        if not self.holes and np.diff(np.sort(keys)).all():
            return self
        _, firsts, copies = np.unique(keys, return_index=True, return_counts=True)
        kept = ~np.isnan(self.points)[firsts].all(axis=1)
        return Rows(self.points[firsts[kept]], copies[kept].astype(np.float64))

    def costs(self, candidates: Floats, squared: bool) -> Floats:
        """The cost of each set of centres in `candidates`, `(n, clusters, features)`."""
        totals = np.zeros((len(self.blocks), len(candidates)))
        count = len(candidates)

        def measure(start: int, stop: int) -> None:
            """Cells of `totals`, counted along its rows."""
            for block in range(start // count, -(-stop // count)):
                some = slice(max(start - block * count, 0), stop - block * count)
                run = self.blocks[block]
                sum_costs(self.arrays(), run, candidates[some], squared, totals[block, some])

        threads.split(measure, totals.size, self.pass_nanoseconds(count * candidates.shape[1]))
        return np.asarray(totals.sum(axis=0))

    def nearest(self, centers: Floats) -> tuple[Ints, Floats]:
        """Each row's two nearest centres and its distances to them, both `(2, count)`."""
        ranks, bounds = np.empty((2, len(self)), np.int64), np.empty((2, len(self)))
        threads.parallel_map(
            lambda run: find_nearest(self.arrays(), centers, run, ranks, bounds),
            self.blocks,
            self.pass_nanoseconds(len(centers)),
        )
        return ranks, bounds

    def as_centers(self, chosen: Ints) -> Floats:
        points = self.points[chosen]
        return np.where(np.isnan(points), self._means, points) if self.holes else points

    def draw(self, count: int, random: Random, appeal: Floats | float = 1.0) -> Floats:
        """Different rows as centres, each with a chance in proportion to weight times `appeal`."""
        count = min(count, len(self))
        keys = self.weights * appeal / np.log(random.uniform(len(self)) + 1e-300)
        return self.as_centers(np.sort(np.argpartition(keys, count - 1)[:count]))

    def extend(self, centers: Floats, count: int, squared: bool, random: Random) -> Floats:
        """`centers` and `count` more, drawn from the rows that they serve worst."""
        costs = self.nearest(centers)[1][0] ** (1 + squared)
        return np.vstack([centers, self.draw(count, random, costs)])

    def scatter(self, clusters: int, squared: bool, random: Random) -> Floats:
        """About twice `clusters` centres, which between them leave no group of rows far away."""
        centers = self.draw(clusters, random)
        for _ in range(2):
            centers = self.extend(centers, (clusters + 1) // 2, squared, random)
        return centers

    def samples(
        self, sizes: list[int], clusters: int, squared: bool, random: Random
    ) -> list["Rows"]:
        """Nested samples of about those sizes, weighted to estimate any centres' cost without bias.

        Costly rows and those of small groups are favoured, since a uniform sample would miss them.
        """
        ranks, bounds = self.nearest(self.scatter(clusters, squared, random))
        masses = np.bincount(ranks[0], self.weights)
        costs = bounds[0] ** (1 + squared) + 1e-300
        parts = self.weights, self.weights / masses[ranks[0]], self.weights * costs
        shares = sum((part / (4 * part.sum()) for part in parts), np.float64(0.25 / len(self)))
        draws, samples = random.uniform(len(self)), []
        for size in sizes:
            chances = np.minimum(size * shares, 1.0)
            kept = np.flatnonzero(draws < chances)
            samples.append(Rows(self.points[kept], self.weights[kept] / chances[kept]))
        return samples

    @cached_property
    def _means(self) -> Floats:
        present = ~np.isnan(self.points)
        return np.asarray(self.points.sum(axis=0, where=present) / present.sum(axis=0).clip(1))


def fingerprints(points: Floats) -> Ints:
    """A 64-bit hash of each row; sorting those is far quicker than sorting rows."""
    multipliers = np.random.default_rng(0).integers(2**62, size=points.shape[1]) * 2 + 1
    keys = np.empty(len(points), np.int64)
    step = max(2**16 // points.shape[1], 1)  # a block that stays in the cache

    def fill(first: int) -> None:
        words = (points[first : first + step] + 0.0).view(np.uint64)  # -0.0 becomes 0.0
        for _ in range(2):
            words ^= words >> np.uint64(32)
            words *= multipliers.view(np.uint64)
        keys[first : first + step] = np.einsum("ij->i", words).view(np.int64)

    threads.parallel_map(fill, range(0, len(points), step), points.size / 10)
    return keys
