"""The grey wolf optimiser."""

import numpy as np
from pydantic import Field

from swarm.arrays import Floats
from swarm.numerics.functions import clip
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Bulk, Stream, refill, scaled, take
from swarm.optimizers.base import Swarm
from swarm.optimizers.parallel_swarm import Call, ParallelSwarm, Share

A, C, ALPHA, BETA, DELTA = range(5)
"""Places in `controls`: the ranges of A and C, and the three leaders' weights."""


class GreyWolf(ParallelSwarm):
    source = "Mirjalili, Mirjalili and Lewis 2014"
    advice = (
        "For reproducing papers. Its steps shrink with the distance from the origin, so it is "
        "superb when the optimum is at zero and poor otherwise."
    )

    class Params(Swarm.Params):
        population: int = Field(30, ge=3)
        """The number of wolves."""

    params: Params
    leader_count, draws_each = 3, 6

    def prepare(self) -> None:
        super().prepare()
        self.controls = np.array([2.0, 2.0, 1.0, 1.0, 1.0])

    def schedule(self, progress: Share) -> Share:
        return 2 * (1 - progress)

    def mover(self, first: int, last: int, stream: Stream, draws: Bulk) -> Call:
        shared = self.leaders, self.controls, self.task.box
        return _move, self.positions, *shared, stream, draws, first, last


@inline
def shares(controls: Floats) -> tuple[float, ...]:
    """The ranges of A and C, and the leaders' weights as shares."""
    total = controls[ALPHA] + controls[BETA] + controls[DELTA]
    alpha, beta, delta = controls[ALPHA] / total, controls[BETA] / total, controls[DELTA] / total
    return controls[A], controls[C], alpha, beta, delta


@inline
def hunt(
    x: float, leaders: tuple[float, ...], controls: tuple[float, ...], u: tuple[np.int32, ...]
) -> float:
    """X ← the weighted mean of the moves about the three leaders."""
    a, c, w1, w2, w3 = controls
    mean = w1 * _encircle(leaders[0], x, a, c, u[0], u[1])
    mean += w2 * _encircle(leaders[1], x, a, c, u[2], u[3])
    return mean + w3 * _encircle(leaders[2], x, a, c, u[4], u[5])


@inline
def _encircle(leader: float, wolf: float, a: float, c: float, u1: np.int32, u2: np.int32) -> float:
    """X_k − A·|C·X_k − X|, where A = a(2U − 1) and C = c·U."""
    return leader - scaled(u1, -a, a) * abs(scaled(u2, 0.0, c * leader) - wolf)


@kernel
def _move(
    positions: Floats, leaders: Floats, controls: Floats, box: Floats, stream: Stream, draws: Bulk,
    first: int, last: int,
) -> None:  # fmt: skip
    settings, count = shares(controls), positions.shape[1]
    a1, a2, a3 = draws, draws[2 * count :], draws[4 * count :]
    c1, c2, c3 = a1[count:], a2[count:], a3[count:]
    for j in range(first, last):
        x, low, high = positions[j], box[0, j], box[1, j]
        best = leaders[0, j], leaders[1, j], leaders[2, j]
        refill(take(stream, draws.size), draws)
        for i in range(count):
            u = a1[i], c1[i], a2[i], c2[i], a3[i], c3[i]
            x[i] = clip(hunt(x[i], best, settings, u), low, high)
