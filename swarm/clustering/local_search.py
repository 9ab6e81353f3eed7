"""From any centres to a local minimum: assign rows, move centres, and repeat.

Squares take Lloyd's step to the mean, then Hartigan's transfers of single rows. Distances take
Weiszfeld's step towards the geometric median. Hamerly's bounds skip the rows that cannot change.
"""

import math
from typing import Any

import numpy as np

from swarm import threads
from swarm.arrays import Floats
from swarm.clustering.assignment import BlockSums, Clusters, assign
from swarm.clustering.rows import Rows
from swarm.clustering.steps import GOING, SETTLED, Rule, Standing, descend
from swarm.state import Stateful

MOST_PASSES = 500
LONG = 50_000
"""From this many rows, threads share each pass. On fewer, each has a search of its own."""


class LocalSearch(Stateful):
    """A snapshot gives a named tuple back as a list, so they are named anew at each use."""

    standing: Standing

    def __init__(self, rows: Rows, centers: Floats, rule: Rule) -> None:
        self.rule, self.centers, self.finished = rule, centers.copy(), False
        self._restart(rows, 0)

    @property
    def cost(self) -> float:
        return Standing(*self.standing).cost

    @property
    def clusters(self) -> Clusters:
        return Clusters(self.centers, *self.arrays)

    def run(self, rows: Rows, passes: int = MOST_PASSES) -> None:
        """Make up to so many passes, and perhaps finish."""
        rule, standing = Rule(*self.rule), Standing(*self.standing)
        clusters, sums = self.clusters, BlockSums.of(len(rows.blocks), self.centers)
        end = min(standing.passes + passes, MOST_PASSES)

        def assign_some(first: int, last: int) -> None:
            afresh = standing.summed == math.inf
            assign(rows.arrays(), clusters, sums, (first, last), rule.squared, afresh)

        while standing.passes < end and standing.status == GOING:
            if shared := len(rows) >= LONG:
                threads.split(assign_some, len(rows.blocks), rows.pass_nanoseconds(0))
            count = 0 if shared else end - standing.passes
            standing = Standing(*descend(rows.arrays(), clusters, sums, rule, standing, count))

        self.standing = standing
        spent = standing.passes == MOST_PASSES
        if standing.status == SETTLED and not spent and self._refill(rows):
            self._restart(rows, standing.passes)
        else:
            self.finished = spent or standing.status != GOING

    def masses(self, rows: Rows) -> Floats:
        labels = self.clusters.ranks[0]
        return np.bincount(labels, rows.weights, len(self.centers)).astype(np.float64)

    def _restart(self, rows: Rows, passes: int) -> None:
        """With crossed bounds, the next pass assigns every row."""
        count, (pull, mass) = len(self.centers), np.zeros((2, *self.centers.shape))
        ranks, bounds = np.zeros((2, len(rows)), np.int64), np.zeros((2, len(rows)))
        bounds[0] = np.inf
        self.arrays: Any = pull, mass, np.empty(count, np.int64), np.zeros(count), ranks, bounds
        self.standing = Standing(passes=passes)

    def _refill(self, rows: Rows) -> bool:
        """Move any centres that have no rows to the rows that are served worst."""
        empty = np.flatnonzero(self.masses(rows) == 0)
        if not empty.size or not self.cost:
            return False
        distances = rows.nearest(self.centers)[1][0]
        self.centers[empty] = rows.as_centers(np.argsort(-distances)[: empty.size])
        return True
