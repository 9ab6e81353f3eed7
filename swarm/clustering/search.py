"""Clustering as an objective, and its search."""

from collections.abc import Sequence
from copy import copy
from typing import Self

import numpy as np

from swarm.arrays import Floats
from swarm.clustering.kmeans import CenterOptimizer
from swarm.clustering.model import Coordinates, extremes_of
from swarm.optimizers.base import Optimizer, Settings
from swarm.search.loop import Search, Stop
from swarm.search.objective import Objective
from swarm.search.space import Space


class ClusterCost:
    """A point of the search is the centres, one after another, in `coordinates`."""

    def __init__(
        self, columns: Sequence[Floats], clusters: int, squared: bool, standardize: bool = False
    ) -> None:
        self.clusters, self.squared = clusters, squared
        extremes = extremes_of(columns)
        self.coordinates = Coordinates.of(columns, extremes, standardize)
        self.rows = self.coordinates.rows(columns)
        self.distinct = self.rows.distinct()
        self.extremes = self.coordinates.encode(extremes)

    def with_clusters(self, clusters: int) -> Self:
        other = copy(self)
        other.clusters = clusters
        return other

    def costs(self, values: Floats) -> Floats:
        shape = values.shape[1], self.clusters, len(self.coordinates.scale)
        totals = self.distinct.costs(np.ascontiguousarray(values.T).reshape(shape), self.squared)
        return totals * self.coordinates.unit ** (1 + self.squared)

    def centers(self, values: Floats) -> Floats:
        """One point as centres in the user's units, in an order that does not depend on luck."""
        centers = self.coordinates.decode(values.reshape(self.clusters, -1))
        return centers[np.lexsort(centers.T[::-1])]


class ClusterSearch(Search):
    """A search by any optimiser, or by a `CenterOptimizer`, which also needs the rows."""

    def __init__(
        self, cost: ClusterCost, method: type[Optimizer], params: Settings, stop: Stop, seed: int
    ) -> None:
        self.cost, self.seed = cost, seed
        # A local search moves every coordinate, so a constant feature must stay in the box.
        lower, upper = np.tile(cost.extremes, cost.clusters)
        space = Space.of_box(lower, upper + issubclass(method, CenterOptimizer))
        super().__init__(Objective(space, cost.costs), method, params, stop, seed)
        self._attach()

    @property
    def fraction(self) -> float:
        own = self.optimizer.fraction if isinstance(self.optimizer, CenterOptimizer) else 0.0
        return max(super().fraction, own)

    def restore(self, snapshot: bytes) -> None:
        super().restore(snapshot)
        self._attach()

    def best_centers(self) -> Floats:
        """The answer, once the search has stopped, in the user's units."""
        brood = self.optimizer.brood if isinstance(self.optimizer, CenterOptimizer) else None
        if brood and self.incumbent.evaluations < self.budget:
            # Stopped part of the way down, which may already be the best there is.
            values = min(brood, key=lambda local: local.cost).centers.reshape(-1, 1)
            self.incumbent.enter(values, self.cost.costs(values), np.zeros(1), np.empty(1))
        return self.cost.centers(self.checked().incumbent.best)

    def _attach(self) -> None:
        if isinstance(self.optimizer, CenterOptimizer):
            self.optimizer.attach(self.cost.distinct, self.cost.squared, self.seed)

    def _shared(self) -> dict[str, object]:
        return super()._shared() | {"cost": self.cost}
