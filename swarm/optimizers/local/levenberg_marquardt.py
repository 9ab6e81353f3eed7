"""Levenberg-Marquardt, for many least-squares problems or starts side by side.

Each lane is one descent by damped Gauss-Newton steps (Moré 1978, doi:10.1007/BFb0067700). The
damping is in proportion to the part of the cost that a step could remove, so it vanishes near an
optimum. Use it where the cost is a sum of squares, or has a curvature of the form JᵀJ.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.vectors import copy
from swarm.optimizers.local.damped_step import (
    Coordinates,
    Workspace,
    best_step,
    share_lanes,
    squared_length,
    take_step,
)
from swarm.state import Stateful


class Status(IntEnum):
    RUNNING = 0
    CONVERGED = 1
    ABANDONED = 2
    """It was invalid, took too many steps, or had no hope of catching up with the leader."""


class Rules(NamedTuple):
    tolerance: float
    """A lane has converged when no step promises this share of its cost plus its `floor`."""
    most_steps: int
    damping: float = 0.1
    """To begin with. This one allows a step of about the variables' sizes."""


class Lanes(NamedTuple):
    """The state of the descents, with a first axis that runs over them."""

    values: Floats
    """`(lanes, blocks, variables)`. Every block holds the shared variables too."""
    held: Bools
    """Which of `values` may not move."""
    factors: Floats
    costs: Floats
    floors: Floats
    """Added to a cost where `Rules.tolerance` takes a share of it."""
    races: Ints
    """Lanes with the same number compete: one that crawls far behind is abandoned."""
    leaders: Floats
    """The least cost in each race."""
    damping: Floats
    promised: Floats
    """The fall in cost that the last step proposed would give if the model were linear."""
    halving: Floats
    """The damping that would about halve that step."""
    marks: Floats
    """The cost a few steps ago."""
    steps: Ints
    failures: Ints
    status: Ints


class LevenbergMarquardt(Stateful):
    """Evaluate `trials`, which belong to the lanes `active`, and `tell` what came of them.

    `width` is the number of a factor's columns. `Lanes` describes the other arguments.
    """

    def __init__(
        self, starts: Floats, held: Bools, width: int, floors: Floats, races: Ints, leaders: Floats
    ) -> None:
        count, blocks = starts.shape[:2]
        costs, damping, promised, halving, marks = np.zeros((5, count))
        costs.fill(np.inf)
        steps, failures, status = np.zeros((3, count), np.int64)
        factors = np.zeros((count, blocks, width, width + 1))
        self._lanes = Lanes(
            starts.copy(), held, factors, costs, floors, races, leaders.copy(), damping, promised,
            halving, marks, steps, failures, status,
        )  # fmt: skip
        self.trials, self.active = starts.copy(), np.arange(count)

    @property
    def lanes(self) -> Lanes:
        return Lanes(*self._lanes)  # a snapshot gives back a list

    def tell(self, costs: Floats, factors: Floats, coordinates: Coordinates, rules: Rules) -> bool:
        """Take the trials' costs, `(trials, blocks)`, and factors, and say whether any race has a
        new leader. Given fewer than there are trials, the other lanes end."""
        lanes, active, trials = self.lanes, self.active[: len(costs)], self.trials

        def advance(start: int, stop: int, work: Workspace) -> None:
            _advance(lanes, active, trials, costs, factors, coordinates, rules, work, start, stop)

        improved = _lead(lanes.leaders, lanes.races, active, costs)
        share_lanes(advance, factors, solves=2)
        count = _close_up(lanes.status, active, trials)
        self.trials, self.active = trials[:count], active[:count]
        return improved


@kernel
def _lead(leaders: Floats, races: Ints, active: Ints, costs: Floats) -> bool:
    improved = False
    for place in range(len(costs)):
        race, cost = races[active[place]], _total(costs[place])
        if -math.inf < cost < leaders[race]:
            leaders[race], improved = cost, True
    return improved


@kernel
def _advance(
    lanes: Lanes, active: Ints, trials: Floats, costs: Floats, factors: Floats, by: Coordinates,
    rules: Rules, work: Workspace, start: int, stop: int,
) -> None:  # fmt: skip
    """Judge the trials from `start` up to `stop`, and put the next ones in their place."""
    for place in range(start, stop):
        lane = active[place]
        _judge(lanes, lane, trials[place], _total(costs[place]), factors[place], rules)
        if _hopeless(lanes, lane, rules):
            lanes.status[lane] = Status.ABANDONED
        elif _propose(lanes, lane, by, rules, work):
            take_step(lanes.values[lane], by, work, trials[place])
        else:
            lanes.status[lane] = Status.CONVERGED


@kernel
def _close_up(status: Ints, active: Ints, trials: Floats) -> int:
    """Move the trials of the lanes that go on to the front, and return how many there are."""
    count = 0
    for place in range(len(active)):
        if status[active[place]] == Status.RUNNING:
            active[count] = active[place]
            for block in range(trials.shape[1]):
                copy(trials[place, block], trials[count, block])
            count += 1
    return count


@inline
def _total(costs: Floats) -> float:
    """In order, so that two kernels agree on it to the last digit."""
    cost = 0.0
    for block in range(len(costs)):
        cost += costs[block]
    return cost


@inline
def _judge(
    lanes: Lanes, lane: int, trial: Floats, cost: float, factors: Floats, rules: Rules
) -> None:
    fall = lanes.costs[lane] - cost
    if fall > 0 and cost > -math.inf:
        lanes.costs[lane], lanes.failures[lane] = cost, 0
        for block in range(len(trial)):
            for j in range(trial.shape[1]):
                lanes.values[lane, block, j] = trial[block, j]
            for j in range(factors.shape[1]):
                for k in range(j, factors.shape[2]):
                    lanes.factors[lane, block, j, k] = factors[block, j, k]
    else:
        lanes.failures[lane] += 1
        lanes.damping[lane] = max(lanes.damping[lane], lanes.halving[lane] / 4)
    if lanes.steps[lane]:
        ratio = fall / lanes.promised[lane]
        lanes.damping[lane] = _next_damping(lanes.damping[lane], ratio, lanes.failures[lane])
    else:
        lanes.damping[lane], lanes.marks[lane] = rules.damping, cost
    lanes.steps[lane] += 1


@inline
def _next_damping(damping: float, gain_ratio: float, failures: int) -> float:
    """Nielsen's rule, from the fall in cost over the fall that was promised, and the number of
    steps that have failed in a row."""
    if failures:
        return damping * 2.0 ** min(failures + 1, 30)
    return damping * max(0.15, 1 - (2 * min(gain_ratio, 1.0) - 1) ** 3)


@inline
def _hopeless(lanes: Lanes, lane: int, rules: Rules) -> bool:
    cost, steps = lanes.costs[lane], lanes.steps[lane]
    if cost == math.inf or steps >= rules.most_steps:
        return True
    if steps % 5:
        return False
    gain, lanes.marks[lane] = lanes.marks[lane] - cost, cost
    behind = cost - lanes.leaders[lanes.races[lane]]
    return bool(gain < 0.05 * behind and behind > 10 * rules.tolerance * abs(cost))


@inline
def _propose(lanes: Lanes, lane: int, by: Coordinates, rules: Rules, work: Workspace) -> bool:
    """Put the lane's next step in `work`, and say whether it is worth trying."""
    factors, values, held = lanes.factors[lane], lanes.values[lane], lanes.held[lane]
    removable = 0.0
    for block in range(len(factors)):
        for j in range(factors.shape[1]):
            removable += factors[block, j, -1] ** 2
    enough = rules.tolerance * (abs(lanes.costs[lane]) + lanes.floors[lane])
    lanes.promised[lane] = removable
    if removable <= enough:
        return False
    promised = best_step(factors, values, held, by, 0.0, work)
    negligible = lanes.damping[lane] * removable * squared_length(by, work) < 0.02 * promised
    if not (0 <= promised <= enough or negligible):
        for _ in range(30):
            promised = best_step(factors, values, held, by, lanes.damping[lane] * removable, work)
            if promised < -enough:  # pivoting ended on the wrong limits; a shorter step meets fewer
                lanes.damping[lane] *= 10
            elif promised > enough or lanes.failures[lane] or lanes.damping[lane] < 1e-25:
                break
            else:  # so small a promise may be due to the damping alone
                lanes.damping[lane] *= 1e-3
    lanes.promised[lane] = promised
    lanes.halving[lane] = min(promised / (removable * squared_length(by, work)), 1e3)
    return bool(promised > enough)
