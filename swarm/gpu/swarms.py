"""The moves of large swarms, with a thread for each coordinate of each agent."""

from typing import Any

import numpy as np
from numba import cuda

from swarm.gpu.card import THREADS, Array, Kernel
from swarm.numerics.functions import clip
from swarm.numerics.random import Block, bulk_draw, skip
from swarm.optimizers.papers.gwo import GreyWolf, hunt, shares
from swarm.optimizers.papers.pso import ParticleSwarm, fly
from swarm.optimizers.parallel_swarm import ParallelSwarm

_MOST_ROWS = 65_535  # of blocks in a grid


def adopt(swarm: ParallelSwarm) -> None:
    """Keep the swarm's coordinates on the card from now on."""
    for name in swarm.coordinates:
        setattr(swarm, name, Array.of(getattr(swarm, name)))
    swarm.small = False


def move(swarm: ParallelSwarm) -> None:
    arrays = [getattr(swarm, name) for name in swarm.coordinates]
    improved = swarm.improved if isinstance(swarm, ParticleSwarm) else np.empty(0)
    # One copy takes no longer than several would each.
    news = np.concatenate([swarm.task.box, swarm.leaders, swarm.controls, improved], axis=None)
    variables, count = swarm.positions.shape
    blocks = -(-count // THREADS), min(variables, _MOST_ROWS)
    given = news, swarm.random.stream[0], swarm.draws.size
    MOVES[type(swarm)].launch(blocks, THREADS, *arrays, *given)


@Kernel
def _fly(x: Any, v: Any, personal_bests: Any, news: Any, block: Block, draws: int) -> None:
    (variables, count), i = x.shape, cuda.grid(1)
    rest = news[3 * variables :]
    controls = rest[0], rest[1], rest[2], rest[3]
    for j in range(cuda.blockIdx.y, variables if i < count else 0, cuda.gridDim.y):
        here, own = x[j, i], skip(block, j * draws)
        if rest[4 + i]:
            personal_bests[j, i] = kept = here
        else:
            kept = personal_bests[j, i]
        bounds, best = (news[j], news[variables + j]), news[2 * variables + j]
        u1, u2 = bulk_draw(own, i), bulk_draw(own, count + i)
        x[j, i], v[j, i] = fly(here, v[j, i], kept, best, bounds, controls, u1, u2)


@Kernel
def _hunt(x: Any, news: Any, block: Block, draws: int) -> None:
    (variables, count), i = x.shape, cuda.grid(1)
    controls = shares(news[5 * variables :])
    for j in range(cuda.blockIdx.y, variables if i < count else 0, cuda.gridDim.y):
        own, best = skip(block, j * draws), news[2 * variables + j :]
        u = (
            bulk_draw(own, i), bulk_draw(own, count + i), bulk_draw(own, 2 * count + i),
            bulk_draw(own, 3 * count + i), bulk_draw(own, 4 * count + i),
            bulk_draw(own, 5 * count + i),
        )  # fmt: skip
        leaders = best[0], best[variables], best[2 * variables]
        x[j, i] = clip(hunt(x[j, i], leaders, controls, u), news[j], news[variables + j])


MOVES: dict[type, Kernel] = {ParticleSwarm: _fly, GreyWolf: _hunt}
