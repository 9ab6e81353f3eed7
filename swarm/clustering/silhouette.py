"""Choosing the number of clusters by the silhouette (Rousseeuw 1987).

doi:10.1016/0377-0427(87)90125-7. A row's silhouette compares its mean distance to its own cluster,
a, with that to the nearest other, b: (b − a) / max(a, b). The mean over the rows is near 1 for
clusters that are tight and far apart, and below about 0.25 if there are no real ones.
"""

import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from swarm import state, threads
from swarm.arrays import Floats, Ints
from swarm.clustering.kmeans import sharing_pays
from swarm.clustering.memetic import MemeticClustering
from swarm.clustering.rows import Rows
from swarm.clustering.search import ClusterCost, ClusterSearch
from swarm.driver import Progress
from swarm.numerics.random import Random
from swarm.search.loop import Reason, Stop

SAMPLE_ROWS = 2000
_AT_ONCE = 2e6
"""A step scores as many numbers as have passes that add up to these nanoseconds."""
_QUICK = MemeticClustering.Params(population=4, effort=0.2)


def most_strays(rows: int) -> int:
    """A cluster of no more rows than this is a few outliers."""
    return 0 if rows < 20 else max(rows // 400, 1)


def silhouette(distances: Floats, clusters: Ints) -> float:
    """`distances` are those between all pairs of rows. A cluster of strays scores 0 and is no one's
    neighbour: else setting one outlier apart from all the rest would score nearly 1."""
    from scipy.sparse import csr_array

    clusters = np.unique(clusters, return_inverse=True)[1]
    sizes, rows = np.bincount(clusters), np.arange(len(clusters))
    real = sizes > most_strays(len(rows))
    if real.sum() < 2:
        return 0.0
    sums = np.asarray(csr_array((np.ones(len(rows)), (clusters, rows))) @ distances).T
    own = sums[rows, clusters] / np.maximum(sizes[clusters] - 1, 1)
    sums[rows, clusters] = np.inf
    other = (sums / sizes)[:, real].min(axis=1)
    scores = (other - own) / np.maximum(np.maximum(own, other), 1e-300)
    return float(np.mean(scores * (real & (sizes > 1))[clusters]))


class ClusterChoice:
    """`Work` that scores each number of clusters on a sample, then searches with the best."""

    def __init__(
        self,
        cost: ClusterCost,
        candidates: Sequence[int],
        new_search: Callable[[ClusterCost], ClusterSearch],
        seed: int,
    ) -> None:
        self._cost, self._new_search, self._seed = cost, new_search, seed
        self._waiting = list(candidates) if len(candidates) > 1 else []
        self._first = candidates[0]
        self.silhouettes: dict[int, float] = {}
        self.seconds = 0.0
        self.stopped_by: Reason | None = None

    @cached_property
    def search(self) -> ClusterSearch:
        scores = self.silhouettes
        best = max(scores, key=scores.__getitem__, default=self._first)
        return self._new_search(self._cost.with_clusters(best))

    def step(self) -> None:
        if self._waiting:
            each = self._sample[0].distinct.pass_nanoseconds(self._waiting[-1])
            count = math.ceil(_AT_ONCE / each)
            some, self._waiting = self._waiting[:count], self._waiting[count:]
            work = sharing_pays(each) * len(some)
            scores = threads.parallel_map(self._score, some[::-1], work)  # the longest first
            self.silhouettes |= zip(some, scores[::-1], strict=True)
        else:
            self.search.seconds = self.seconds
            self.search.step()
            self.stopped_by = self.search.stopped_by

    def best_centers(self) -> Floats:
        if not self.search.iterations:  # Stopped while choosing.
            self.search.step()
        self.search.stopped_by = self.stopped_by
        return self.search.best_centers()

    def progress(self) -> Progress:
        return Progress() if self._waiting else self.search.progress()

    def snapshot(self) -> bytes:
        search = np.frombuffer(b"" if self._waiting else self.search.snapshot(), np.uint8)
        return state.dumps([list(self.silhouettes.items()), self._waiting, self.seconds, search])

    def restore(self, snapshot: bytes) -> None:
        scores, self._waiting, self.seconds, search = state.loads(snapshot)
        self.silhouettes = dict(scores)
        if search.size:
            self.search.restore(search.tobytes())

    def _score(self, clusters: int) -> float:
        cost, distances = self._sample
        cost = cost.with_clusters(min(clusters, len(cost.distinct)))
        search = ClusterSearch(cost, MemeticClustering, _QUICK, Stop(), self._seed).run()
        return silhouette(distances, cost.coordinates.assign(cost.rows, search.best_centers())[0])

    @cached_property
    def _sample(self) -> tuple[ClusterCost, Floats]:
        """The cost on some rows, and the distances between them. A gap counts as the mean."""
        from scipy.spatial.distance import pdist, squareform

        whole = self._cost.rows
        placed = np.flatnonzero(~np.isnan(whole.points).all(axis=1))
        chosen = placed[Random(self._seed, 2).permutation(len(placed))[:SAMPLE_ROWS]]
        cost = copy(self._cost)
        cost.rows = Rows(whole.points[chosen])
        cost.distinct = cost.rows.distinct()
        return cost, squareform(pdist(whole.as_centers(chosen)))
