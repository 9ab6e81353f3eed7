"""Swarms whose moves can be shared among threads, or made on a GPU."""

from abc import abstractmethod
from operator import call
from typing import Any, ClassVar, TypeVar

import numpy as np

from swarm import threads
from swarm.arrays import Floats
from swarm.numerics.random import Bulk, Stream, ahead, new_bulk
from swarm.optimizers.base import LedSwarm
from swarm.optimizers.selection import keep_best

Call = tuple[Any, ...]
"""A kernel and its arguments. Python may make the call, or another kernel."""
Share = TypeVar("Share", float, Floats)


class ParallelSwarm(LedSwarm):
    """Each coordinate of each agent moves by itself, from the leaders and a few `controls`."""

    draws_each: ClassVar[int]
    """The random numbers that a coordinate takes."""
    coordinates: ClassVar[tuple[str, ...]] = ("positions",)
    """The arrays with a number for each coordinate, which a search may move to a GPU."""
    scheduled: ClassVar[bool] = True
    """Whether `schedule` is all that changes the controls, so that Python need see no position."""
    controls: Floats

    def prepare(self) -> None:
        super().prepare()
        self.draws = new_bulk(self.draws_each * self.params.population)
        self.nanoseconds = 0.2 * self.draws.size * self.task.dimensions
        """About how long a move takes."""
        self.small = self.nanoseconds < threads.WORTHWHILE

    @abstractmethod
    def schedule(self, progress: Share) -> Share:
        """The first of the `controls`, which changes as the budget is spent."""

    @abstractmethod
    def mover(self, first: int, last: int, stream: Stream, draws: Bulk) -> Call:
        """What moves these rows of `positions`. Each takes `draws.size` numbers from `stream`."""

    def judger(self, points: Floats, costs: Floats, leaders: Floats) -> Call:
        """What takes the costs of `points`, and keeps the best of those in `leaders`."""
        return keep_best, points, costs, leaders, self.leader_costs

    def adapt(self, progress: float) -> None:
        self.controls[0] = self.schedule(progress)

    def move(self, progress: float) -> None:
        self.adapt(progress)
        if self.small:
            call(*self.mover(0, len(self.positions), self.random.stream, self.draws))
            return
        if isinstance(self.positions, np.ndarray):
            threads.split(self._move_part, len(self.positions), self.nanoseconds)
        else:
            from swarm.gpu.swarms import move

            move(self)
        self.random.stream = ahead(self.random.stream, len(self.positions) * self.draws.size)

    def _move_part(self, first: int, last: int) -> None:
        stream = ahead(self.random.stream, first * self.draws.size)
        call(*self.mover(first, last, stream, np.empty_like(self.draws)))

    def tell(self, costs: Floats) -> None:
        if self.small:
            call(*self.judger(self.positions, costs, self.leaders))
            return
        # A column is slow to fetch, so the agents' numbers compete in place of their positions.
        winners = np.arange(-len(self.leaders), 0.0)[:, None]
        call(*self.judger(np.arange(float(len(costs)))[None], costs, winners))
        if winners.max() >= 0:
            places = winners[:, 0].astype(int).tolist()
            rows = [self.leaders[i] if i < 0 else self.positions[:, i] for i in places]
            self.leaders = np.array(rows)
