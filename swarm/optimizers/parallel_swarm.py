"""Swarms whose moves can be shared among threads, or made on a GPU."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from swarm import threads
from swarm.arrays import Floats
from swarm.numerics.random import Bulk, Stream, ahead, new_bulk
from swarm.optimizers.base import LedSwarm
from swarm.optimizers.selection import keep_best


class ParallelSwarm(LedSwarm):
    """Each coordinate of each agent moves by itself, from the leaders and a few `controls`."""

    draws_each: ClassVar[int]
    """The random numbers that a coordinate takes."""
    coordinates: ClassVar[tuple[str, ...]] = ("positions",)
    """The arrays with a number for each coordinate, which a search may move to a GPU."""
    moves_on_card: ClassVar[bool] = True
    controls: Floats

    def prepare(self) -> None:
        super().prepare()
        self.draws = new_bulk(self.draws_each * self.params.population)
        self.nanoseconds = 0.2 * self.draws.size * self.task.dimensions
        """About how long a move takes."""
        self.small = self.nanoseconds < threads.WORTHWHILE

    @abstractmethod
    def adapt(self, progress: float) -> None:
        """Set the `controls` for the next move."""

    @abstractmethod
    def move_variables(self, first: int, last: int, stream: Stream, draws: Bulk) -> None:
        """Move these rows of `positions`. Each takes `draws.size` numbers from `stream`."""

    def judge(self, points: Floats, costs: Floats, leaders: Floats) -> None:
        """Take the costs of `points`, and keep the best of those in `leaders`."""
        keep_best(points, costs, leaders, self.leader_costs)

    def move(self, progress: float) -> None:
        self.adapt(progress)
        if self.small:
            self.move_variables(0, len(self.positions), self.random.stream, self.draws)
            return
        if isinstance(self.positions, np.ndarray):
            threads.split(self._move_part, len(self.positions), self.nanoseconds)
        else:
            from swarm.gpu.swarms import move

            move(self)
        self.random.stream = ahead(self.random.stream, len(self.positions) * self.draws.size)

    def _move_part(self, first: int, last: int) -> None:
        stream = ahead(self.random.stream, first * self.draws.size)
        self.move_variables(first, last, stream, np.empty_like(self.draws))

    def tell(self, costs: Floats) -> None:
        if self.small:
            self.judge(self.positions, costs, self.leaders)
            return
        # A column is slow to fetch, so the agents' numbers compete in place of their positions.
        winners = np.arange(-len(self.leaders), 0.0)[:, None]
        self.judge(np.arange(float(len(costs)))[None], costs, winners)
        if winners.max() >= 0:
            places = winners[:, 0].astype(int).tolist()
            rows = [self.leaders[i] if i < 0 else self.positions[:, i] for i in places]
            self.leaders = np.array(rows)
