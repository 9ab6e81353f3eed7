"""Particle swarm optimisation, with a falling inertia weight and a limit on speed."""

import numpy as np
from pydantic import Field

from swarm.arrays import Floats
from swarm.numerics.functions import clip
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Bulk, Stream, refill, scaled, take
from swarm.optimizers.base import Swarm
from swarm.optimizers.parallel_swarm import Call, ParallelSwarm, Share
from swarm.optimizers.selection import keep_best


class ParticleSwarm(ParallelSwarm):
    source = "Kennedy and Eberhart 1995; Shi and Eberhart 1998"
    advice = "A fair, fast baseline that does not care where the optimum is. Slow to refine."

    class Params(Swarm.Params):
        cognitive: float = Field(2.0, ge=0, le=10)
        """c1, the pull towards a particle's own best point."""
        social: float = Field(2.0, ge=0, le=10)
        """c2, the pull towards the swarm's best point."""
        inertia_start: float = Field(0.9, ge=0, le=2)
        """The inertia weight w at the start."""
        inertia_end: float = Field(0.4, ge=0, le=2)
        """The inertia weight at the end of the budget."""
        max_speed: float = Field(0.2, gt=0, le=1)
        """The longest step, as a share of each variable's range."""

    params: Params
    draws_each = 2
    coordinates = ("positions", "velocities", "personal_bests")

    def prepare(self) -> None:
        super().prepare()
        self.velocities = np.zeros(self.positions.shape)
        self.personal_bests = np.zeros(self.positions.shape)
        self.personal_costs = np.full(self.params.population, np.inf)
        self.improved = np.zeros(self.params.population)
        """1 where a position is its particle's best. The next move keeps it, in passing."""
        self.controls = np.array(
            [0.0, self.params.cognitive, self.params.social, self.params.max_speed]
        )

    def schedule(self, progress: Share) -> Share:
        start, end = self.params.inertia_start, self.params.inertia_end
        return start + (end - start) * progress

    def mover(self, first: int, last: int, stream: Stream, draws: Bulk) -> Call:
        particles = self.positions, self.velocities, self.personal_bests, self.improved
        shared = self.leaders, self.task.box, self.controls
        return _move, *particles, *shared, stream, draws, first, last

    def judger(self, points: Floats, costs: Floats, leaders: Floats) -> Call:
        return _judge, points, costs, leaders, self.leader_costs, self.personal_costs, self.improved


@inline
def fly(
    x: float, v: float, own: float, best: float, bounds: tuple[float, float],
    controls: tuple[float, float, float, float], u1: np.int32, u2: np.int32,
) -> tuple[float, float]:  # fmt: skip
    """V ← wV + c1·U(P − X) + c2·U(X* − X), then X ← X + V."""
    (low, high), (inertia, cognitive, social, max_speed) = bounds, controls
    fastest = max_speed * (high - low)
    pull = scaled(u1, 0.0, cognitive) * (own - x) + scaled(u2, 0.0, social) * (best - x)
    speed = clip(inertia * v + pull, -fastest, fastest)
    inside = clip(x + speed, low, high)
    # Without a rebound the whole swarm often sticks to a bound, far from the optimum.
    return inside, speed if inside == x + speed else -0.5 * speed


@kernel
def _move(
    positions: Floats, velocities: Floats, personal_bests: Floats, improved: Floats,
    leaders: Floats, box: Floats, controls: Floats, stream: Stream, draws: Bulk, first: int,
    last: int,
) -> None:  # fmt: skip
    settings, more = (controls[0], controls[1], controls[2], controls[3]), draws[improved.size :]
    for j in range(first, last):
        x, v, own = positions[j], velocities[j], personal_bests[j]
        best, bounds = leaders[0, j], (box[0, j], box[1, j])
        refill(take(stream, draws.size), draws)
        for i in range(x.size):
            here, kept = x[i], own[i]
            own[i] = kept = here if improved[i] else kept
            x[i], v[i] = fly(here, v[i], kept, best, bounds, settings, draws[i], more[i])


@kernel
def _judge(
    points: Floats, costs: Floats, leaders: Floats, leader_costs: Floats, personal_costs: Floats,
    improved: Floats,
) -> None:  # fmt: skip
    for i in range(costs.size):
        improved[i] = costs[i] < personal_costs[i]
        personal_costs[i] = min(costs[i], personal_costs[i])
    keep_best(points, costs, leaders, leader_costs)
