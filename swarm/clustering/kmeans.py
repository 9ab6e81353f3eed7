"""Optimisers that know their points are centres, and the plainest of them: k-means."""

import math
from abc import abstractmethod
from collections.abc import Callable
from functools import partial

import numpy as np
from pydantic import Field

from swarm import threads
from swarm.arrays import Floats
from swarm.clustering.local_search import LONG, LocalSearch
from swarm.clustering.rows import Rows
from swarm.clustering.steps import Rule
from swarm.optimizers.base import Optimizer, Settings
from swarm.threads import Item, Result

_SLICE = 1e8  # nanoseconds of one core between two looks at the stop rules
_BROOD, _USUAL_PASSES = 16, 20
_LEAST_SHARED = 20_000  # nanoseconds for a pass; below this, Python takes much of the time


class CenterOptimizer(Optimizer):
    """Runs local searches, a brood at a time, and proposes the centres that may be the best so far.

    Each `ask` does a bounded amount of work, and its batch is empty if that found nothing new.
    """

    __slots__ = ("levels",)  # outside `vars`, so that checkpoints do not hold the data
    stops_itself = True

    def attach(self, rows: Rows, squared: bool, seed: int) -> None:
        """Hand over the data: before the first `ask`, and again after loading a checkpoint."""
        self.squared, self.clusters = squared, self.task.dimensions // rows.points.shape[1]
        self.levels = [rows]

    def prepare(self) -> None:
        self.brood: list[LocalSearch] = []
        self.level = self.searches = 0

    def warm_start(self, points: Floats) -> None:
        raise NotImplementedError("it starts from the rows")

    def ask(self, progress: float) -> Floats:
        work, found = 0.0, list[Floats]()
        while work < _SLICE and not (self.finished or found):
            rows = self.levels[self.level]
            self.brood = self.brood or self.begin(rows, self._brood_size(rows))
            going = [local for local in self.brood if not local.finished]
            each = len(going) * (rows.pass_nanoseconds(self.clusters) + 1e4)
            passes = math.ceil(_SLICE / each)
            self.side_by_side(partial(LocalSearch.run, rows=rows, passes=passes), going)
            work += each * min(passes, _USUAL_PASSES)
            if all(local.finished for local in going):
                brood, self.brood = self.brood, []
                found = self.conclude(brood)
        return np.reshape(found, (len(found), self.task.dimensions)).T

    def side_by_side(self, function: Callable[[Item], Result], items: list[Item]) -> list[Result]:
        """`function` of each item, where one call costs a few passes over this level's rows."""
        each = self.levels[self.level].pass_nanoseconds(self.clusters)
        work = _USUAL_PASSES * each * len(items) if each > _LEAST_SHARED else 0
        return threads.parallel_map(function, items, work)

    def _brood_size(self, rows: Rows) -> int:
        """Searches of one brood cannot build on each other, so it is large only where threads gain
        most. It must not depend on how many there are."""
        if len(rows) >= LONG:
            return 1
        return int(np.clip(2 * rows.pass_nanoseconds(self.clusters) // _LEAST_SHARED, 1, _BROOD))

    def tell(self, costs: Floats) -> None:
        """Local searches know their own costs."""

    @property
    @abstractmethod
    def fraction(self) -> float:
        """Roughly what share of the work is done."""

    @abstractmethod
    def begin(self, rows: Rows, most: int) -> list[LocalSearch]:
        """The searches to run next, side by side."""

    @abstractmethod
    def conclude(self, brood: list[LocalSearch]) -> list[Floats]:
        """Learn from those searches, and give the centres to propose."""


class KMeans(CenterOptimizer):
    """Lloyd's algorithm (1982, doi:10.1109/TIT.1982.1056489), as a baseline to compare with."""

    source = "Lloyd 1982"
    advice = "The plain baseline: means, from random rows. It often ends in a poor local minimum."

    class Params(Settings):
        starts: int = Field(1, ge=1, le=10**6)
        """How many times to start afresh; the least cost wins."""

    params: Params

    @property
    def fraction(self) -> float:
        ended = self.searches + sum(local.finished for local in self.brood)
        return ended / self.params.starts

    def begin(self, rows: Rows, most: int) -> list[LocalSearch]:
        count, rule = min(most, self.params.starts - self.searches), Rule(True, True, 1e-14)
        return [
            LocalSearch(rows, rows.draw(self.clusters, self.random), rule) for _ in range(count)
        ]

    def conclude(self, brood: list[LocalSearch]) -> list[Floats]:
        self.searches += len(brood)
        self.finished = self.searches == self.params.starts
        return [local.centers for local in brood]
