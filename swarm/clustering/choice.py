"""Choosing the number of clusters by the silhouette, on a sample of the rows.

Good centres for one number are nearly right for the next. So the numbers are swept down, up and
down again, each starting from its neighbour's best centres.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from swarm import state
from swarm.arrays import Floats
from swarm.clustering.local_search import LocalSearch
from swarm.clustering.merging import thin
from swarm.clustering.rows import Rows
from swarm.clustering.search import ClusterCost, ClusterSearch
from swarm.clustering.silhouette import silhouettes
from swarm.clustering.steps import Rule
from swarm.driver import Progress
from swarm.numerics.random import Random
from swarm.search.loop import Reason

SAMPLE_ROWS = 2000
_TOLERANCE = 2e-4


class ClusterChoice:
    """`Work` that scores each number of clusters, then searches all the rows with the best."""

    def __init__(
        self,
        cost: ClusterCost,
        candidates: Sequence[int],
        new_search: Callable[[ClusterCost], ClusterSearch],
        seed: int,
    ) -> None:
        self._cost, self._new_search, self._seed = cost, new_search, seed
        self._candidates, down = candidates, [*reversed(candidates)]
        self._sweep = [*down, *candidates[1:], *down[1:]] if len(candidates) > 1 else []
        self._done = 0
        self._best: dict[int, tuple[float, Floats]] = {}
        """For each number so far, the least cost and its centres."""
        self.seconds = 0.0
        self.stopped_by: Reason | None = None

    @cached_property
    def silhouettes(self) -> dict[int, float]:
        """Once the sweep has ended or been stopped. A gap counts as the mean."""
        if not (counts := sorted(self._best)):
            return {}
        rows = self._sample[0]
        clusterings = np.array([rows.nearest(self._best[count][1])[0][0] for count in counts])
        scores = silhouettes(rows.as_centers(np.arange(len(rows))), clusterings)
        return dict(zip(counts, scores, strict=True))

    @cached_property
    def search(self) -> ClusterSearch:
        scores = self.silhouettes
        best = max(scores, key=scores.__getitem__, default=self._candidates[0])
        return self._new_search(self._cost.with_clusters(best))

    def step(self) -> None:
        if self._choosing:
            self._try_next()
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
        return Progress() if self._choosing else self.search.progress()

    def snapshot(self) -> bytes:
        search = np.frombuffer(b"" if self._choosing else self.search.snapshot(), np.uint8)
        return state.dumps([list(self._best.items()), self._done, self.seconds, search])

    def restore(self, snapshot: bytes) -> None:
        best, self._done, self.seconds, search = state.loads(snapshot)
        self._best = dict(best)
        if search.size:
            self.search.restore(search.tobytes())

    @property
    def _choosing(self) -> bool:
        return self._done < len(self._sweep)

    def _try_next(self) -> None:
        rows, squared, count = self._sample[1], self._cost.squared, self._sweep[self._done]
        random = Random(self._seed, 3, self._done)
        if self._done:
            crowd = rows.extend(self._best[self._sweep[self._done - 1]][1], 2, squared, random)
        else:
            crowd = rows.scatter(count, squared, random)
        start = thin(rows, crowd, min(count, len(rows)), squared)
        local = LocalSearch(rows, start, Rule(squared, False, _TOLERANCE))
        while not local.finished:
            local.run(rows)
        if count not in self._best or local.cost < self._best[count][0]:
            self._best[count] = local.cost, local.centers
        self._done += 1

    @cached_property
    def _sample(self) -> tuple[Rows, Rows]:
        """Some rows that have a value, and the distinct ones among them."""
        whole = self._cost.rows
        placed = np.arange(len(whole))
        if whole.holes:
            placed = placed[~np.isnan(whole.points).all(axis=1)]
        keys = Random(self._seed, 2).uniform(len(placed))
        chosen = np.argpartition(keys, min(SAMPLE_ROWS, len(keys)) - 1)[:SAMPLE_ROWS]
        rows = Rows(whole.points[placed[np.sort(chosen)]])
        return rows, rows.distinct()
