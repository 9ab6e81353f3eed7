"""The default for clustering: a population of local minima, bred on ever larger samples."""

import math

import numpy as np
from pydantic import Field

from swarm.arrays import Floats
from swarm.clustering.kmeans import CenterOptimizer
from swarm.clustering.local_search import LONG, LocalSearch
from swarm.clustering.merging import thin
from swarm.clustering.rows import Rows
from swarm.clustering.steps import Rule
from swarm.numerics.random import Random
from swarm.optimizers.base import Settings

_FIRST_SAMPLE, _ROWS_PER_CLUSTER, _GROWTH = 3_000, 50, 6
_ROUGH, _FINE = 2e-5, 1e-11  # the tolerances of a child's search, and of the last one
_FINE_PER_ROW = 1e-12  # on long data, centres can creep for hundreds of passes and gain nothing
_ALIKE = 5e-5  # costs this close probably belong to one arrangement


class MemeticClustering(CenterOptimizer):
    """A memetic algorithm: a genetic algorithm whose every child is taken to a local minimum, after
    Fränti 2000 (doi:10.1016/S0167-8655(99)00133-6). Use it unless you are comparing methods.

    Children are scattered afresh, crossed from two parents, or changed from one; each then
    descends. When they stop improving, the best members move up to a larger sample, with less
    patience. The last level is all the rows, where the winner is refined to the end.
    """

    source = "After Fränti 2000 (crossing by merging), Fränti 2018 (swaps) and Fritzke 2020"
    advice = "The default: a population of centres, each refined locally. It stops by itself."

    class Params(Settings):
        population: int = Field(16, ge=1, le=1_000)
        """How many sets of centres are kept."""
        effort: float = Field(1.0, ge=0, le=10**5)
        """Multiplies how many children in a row may fail to improve on the best."""

    params: Params

    def attach(self, rows: Rows, squared: bool, seed: int) -> None:
        super().attach(rows, squared, seed)
        sizes, size = [], max(_FIRST_SAMPLE, _ROWS_PER_CLUSTER * self.clusters)
        while 2 * size < len(rows):
            sizes.append(size)
            size *= _GROWTH
        if sizes:
            self.levels[:0] = rows.samples(sizes, self.clusters, squared, Random(seed, 1))

    def prepare(self) -> None:
        super().prepare()
        self.members: list[tuple[float, Floats]] = []
        self.promoted: list[Floats] = []
        self.children = self.failures = 0
        self.polishing = False

    @property
    def fraction(self) -> float:
        within = self.children / (self.children + self._patience + 1)
        return (self.level + within) / len(self.levels)

    @property
    def _patience(self) -> int:
        """More clusters have more minima; a larger sample has less left to learn."""
        return int(self.params.effort * min(30 + self.clusters, 50)) >> max(2 * self.level - 1, 0)

    def begin(self, rows: Rows, most: int) -> list[LocalSearch]:
        if self.polishing:
            tolerance = max(_FINE, _FINE_PER_ROW * len(rows))
            return [LocalSearch(rows, self.members[0][1], self._rule(tolerance))]
        if self.promoted:
            starts, self.promoted = self.promoted[:most], self.promoted[most:]
            return [LocalSearch(rows, centers, self._rule(_ROUGH)) for centers in starts]
        if self._founding:
            wanted, rule = self.params.population - self.searches, self._rule(_ROUGH)
        else:
            wanted, rule = self._patience - self.failures, self._rule(_ROUGH, self.members[-1][0])
        count = 1 if self.clusters == 1 else min(wanted, most)
        lots = [(self.searches + number, self.random.spawn()) for number in range(count)]
        self.children += count
        return self.side_by_side(lambda lot: LocalSearch(rows, self._child(rows, *lot), rule), lots)

    def conclude(self, brood: list[LocalSearch]) -> list[Floats]:
        best = min(brood, key=lambda local: local.cost)
        if self.polishing:
            self.finished = True
            return [best.centers]
        improved = not self.members or best.cost < self.members[0][0] * (1 - _ALIKE)
        # Measuring centres on all of long data costs more than finding them on a sample.
        proposed = improved and (not self.members or len(self.levels[-1]) < LONG or self._last)
        self._admit([local for local in brood if local.cost < Rule(*local.rule).bar])
        blameless = improved or self._founding or not self.children
        self.failures = 0 if blameless else self.failures + len(brood)
        self.searches += len(brood)
        weary = self.failures >= self._patience or self.children >= 5 * self._patience
        # One cluster's cost is convex, and nothing improves on a cost of 0.
        if self.clusters == 1 or not best.cost or (weary and not (self._founding or self.promoted)):
            self._advance()
        return [best.centers] * proposed

    @property
    def _founding(self) -> bool:
        return not self.level and self.searches < self.params.population

    @property
    def _last(self) -> bool:
        return self.level + 1 == len(self.levels)

    def _rule(self, tolerance: float, bar: float = math.inf) -> Rule:
        return Rule(self.squared, False, tolerance, bar)

    def _child(self, rows: Rows, number: int, random: Random) -> Floats:
        clusters, squared = self.clusters, self.squared
        kind, first, second = random.uniform(3)
        if self._founding or (not self.level and kind < 0.2):
            if number % 2:  # merging tends to one arrangement, so half go without
                some = rows.draw(clusters - clusters // 2, random)
                return rows.extend(some, clusters // 2, squared, random)
            return thin(rows, rows.scatter(clusters, squared, random), clusters, squared)

        others = [centers for _, centers in self.members]
        parent = others.pop(int(first**3 * len(others)))
        if kind > 0.75 and others:
            return thin(
                rows, np.vstack([parent, others[int(second * len(others))]]), clusters, squared
            )
        count = 1 + int(second**2 * (1 + clusters / 4))
        crowd = rows.extend(parent, count, squared, random)
        # The more clusters, the less likely it is that those dropped by chance can be spared.
        if kind > 0.75 - 0.55 * clusters / (clusters + 20):
            return thin(rows, crowd, clusters, squared)
        return np.delete(crowd, random.permutation(clusters)[: len(crowd) - clusters], axis=0)

    def _admit(self, found: list[LocalSearch]) -> None:
        """Keep the best few that are not alike."""
        new = [(local.cost, local.centers.copy()) for local in found]
        ranked = sorted(self.members + new, key=lambda member: member[0])
        self.members, bar = [], -math.inf
        for member in ranked:
            if member[0] > bar and len(self.members) < self.params.population:
                self.members.append(member)
                bar = member[0] * (1 + _ALIKE)

    def _advance(self) -> None:
        if self._last:
            self.polishing = True
            return
        survivors = self.members[: max(self.params.population >> (self.level + 1), 2)]
        self.promoted, self.members = [centers for _, centers in survivors], []
        self.level += 1
        self.children = self.failures = 0
