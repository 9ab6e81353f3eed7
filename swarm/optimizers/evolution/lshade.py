"""L-SHADE: differential evolution that learns F and CR from its successes, and shrinks.

From jSO (Brest, Maučec and Bošković 2017) it takes the weighted step towards the best, the
narrowing elite, the cap on early F and a memory slot fixed at 0.9; from LSHADE-RSP (Stanovov,
Akhmedova and Semenkin 2018), the preference for fitter donors.
"""

import math

import numpy as np
from pydantic import Field

from swarm.arrays import Floats, Ints
from swarm.numerics.functions import clip, cos, sin
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import (
    Bulk,
    Stream,
    new_bulk,
    normal_pair,
    refill,
    scaled,
    take,
    uniform,
    uniform_pair,
)
from swarm.numerics.vectors import argsort, copy
from swarm.optimizers.base import Optimizer, Settings

SMALLEST = 4
_SLOTS = 6
_F, _CR, _ANGLE = range(3)


class LShade(Optimizer):
    source = "Tanabe and Fukunaga 2014, with parts of jSO and LSHADE-RSP"
    advice = (
        "Strong on rugged, constrained or partly separable problems, given a budget of some "
        "thousand evaluations per variable, all of which it plans to use."
    )

    class Params(Settings):
        population: int | None = Field(None, ge=SMALLEST)
        """The size at the start, which falls to 4. By default up to 18 per variable, as the
        budget allows."""

    params: Params

    def prepare(self) -> None:
        d = self.task.dimensions
        affordable = int((self.task.evaluations or 10**9) ** 0.5 * 0.7)
        usual = max(min(18 * d, affordable, 2_000_000 // d), 12)
        self.first_size = size = self.params.population or usual
        self.batch = self.task.sample(self.random, size)
        # One row per individual: the population, in the order that `ranks` gives; the archive.
        self.members, self.trials = np.zeros((2 * size, d)), np.zeros((size, d))
        self.costs, self.ranks = np.full(size, np.inf), np.tile(np.arange(size), (2, 1))
        self.choices = np.zeros((2, size))
        self.memory = np.array([[start] * (_SLOTS - 1) + [0.9] for start in (0.5, 0.8, 0.0)])
        self.counts = np.zeros(2, np.int64)  # successful generations, archived points
        self.started, self.draws = False, new_bulk(d + 4)

    def warm_start(self, points: Floats) -> None:
        count = min(points.shape[1], self.first_size)
        self.batch[:, :count] = points[:, :count]

    def ask(self, progress: float) -> Floats:
        if not self.started:
            self.started = True
            self.trials[:] = self.batch.T
            return self.batch
        size = round(self.first_size + (SMALLEST - self.first_size) * progress)
        if size < self.batch.shape[1]:
            self.batch = np.zeros((len(self.batch), size))
        _propose(
            self.members, self.ranks, self.memory, self.counts, self.choices, self.trials,
            self.batch, self.task.box, self.random.stream, self.draws, progress,
        )  # fmt: skip
        return self.batch

    def tell(self, costs: Floats) -> None:
        _select(
            costs, self.trials, self.choices, self.members, self.costs, self.ranks, self.memory,
            self.counts, self.random.stream,
        )  # fmt: skip


@inline
def _ranked(size: int, draw: float) -> int:
    """A rank, with a chance that falls linearly from the best to the worst."""
    return int(size * (1 - math.sqrt(draw)))


@kernel
def _propose(
    members: Floats,
    ranks: Ints,
    memory: Floats,
    counts: Ints,
    choices: Floats,
    trials: Floats,
    batch: Floats,
    box: Floats,
    stream: Stream,
    draws: Bulk,
    progress: float,
) -> None:
    """v = x + Fw(x_pbest − x) + F(x_r1 − x_r2), crossed with x at the rate CR."""
    d, size, ranked = len(batch), batch.shape[1], ranks[0]
    counts[1] = archived = min(counts[1], size)
    elite = max(2.0, size * (0.25 - 0.125 * progress))
    weight = 0.7 if progress < 0.2 else 0.8 if progress < 0.4 else 1.2
    largest = 0.7 if progress < 0.6 else 1.0
    for k in range(_SLOTS):
        memory[_ANGLE, k] = -math.atan(10 * memory[_F, k])
    draws1, draws2 = take(stream, size), take(stream, size)
    for i in range(size):
        u1, u2 = uniform_pair(draws1, i)
        slot = np.uint64(u1 * _SLOTS)
        # A Cauchy draw about the remembered F, from the part of it that lies above 0.
        least = memory[_ANGLE, slot]
        angle = least + u2 * (math.pi / 2 - least)
        choices[_F, i] = clip(memory[_F, slot] + 0.1 * sin(angle) / cos(angle), 1e-9, largest)
        choices[_CR, i] = clip(memory[_CR, slot] + 0.1 * normal_pair(draws2, i)[0], 0.0, 1.0)
    for i in range(size):
        refill(take(stream, draws.size), draws)
        r1 = _ranked(size - 1, 1 - scaled(draws[d], 0.0, 1.0))
        r1 += r1 >= i
        r2 = int(scaled(draws[d + 1], 0.0, size + archived - 2.0))
        r2 += r2 >= min(i, r1)
        r2 += r2 >= max(i, r1)
        x, plus = members[ranked[i]], members[ranked[r1]]
        best = members[ranked[int(scaled(draws[d + 2], 0.0, elite))]]
        minus = members[ranked[r2] if r2 < size else len(trials) + r2 - size]
        f, rate, sure = choices[_F, i], choices[_CR, i], int(scaled(draws[d + 3], 0.0, float(d)))
        trial, lower, upper = trials[i], box[0], box[1]
        for j in range(d):
            v = x[j] + weight * f * (best[j] - x[j]) + f * (plus[j] - minus[j])
            bounded = clip(v, lower[j], upper[j])
            v = v if v == bounded else (x[j] + bounded) / 2
            trial[j] = v if (scaled(draws[j], 0.0, 1.0) < rate) | (j == sure) else x[j]
    for j in range(d):
        copy(trials[:, j], batch[j])


@kernel
def _select(
    new_costs: Floats,
    trials: Floats,
    choices: Floats,
    members: Floats,
    costs: Floats,
    ranks: Ints,
    memory: Floats,
    counts: Ints,
    stream: Stream,
) -> None:
    """Keep each trial that is no worse, and remember the F and CR that gained the most."""
    size, capacity = new_costs.size, len(trials)
    f_sum = f_squares = cr_sum = cr_squares = 0.0
    for i in range(size):
        member = ranks[0, i]
        gain = costs[member] - new_costs[i]
        if 0 < gain < math.inf:
            slot = counts[1] if counts[1] < size else int(uniform(take(stream, 1), 0) * size)
            counts[1] = min(counts[1] + 1, size)
            copy(members[member], members[capacity + slot])
            f, rate = choices[_F, i], choices[_CR, i]
            f_sum, f_squares = f_sum + gain * f, f_squares + gain * f * f
            cr_sum, cr_squares = cr_sum + gain * rate, cr_squares + gain * rate * rate
        if gain >= 0:
            copy(trials[i], members[member])
            costs[member] = new_costs[i]
    if f_sum > 0:
        slot = counts[0] % (_SLOTS - 1)
        counts[0] += 1
        memory[_F, slot] = (memory[_F, slot] + f_squares / f_sum) / 2
        memory[_CR, slot] = (memory[_CR, slot] + (cr_squares / cr_sum if cr_sum else 0.0)) / 2
    # Only the living are sorted again, so a generation's work shrinks with the population.
    living, order = ranks[0][:size], ranks[1][:size]
    for i in range(size):
        choices[_F, i], choices[_CR, i] = costs[living[i]], living[i]
    argsort(choices[_F][:size], order)
    for i in range(size):
        living[i] = int(choices[_CR, order[i]])
