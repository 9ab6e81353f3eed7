"""The damped Gauss-Newton step within bounds, from QR factors.

It minimises |JΔ + r|² + λ|DΔ|², where D makes Δ relative to the variables' sizes (Moré 1978,
https://doi.org/10.1007/BFb0067700). A problem may have several blocks of rows, each with its own
copy of the first variables and all sharing the rest; the work grows in proportion to the blocks.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from swarm import threads
from swarm.arrays import Bools, Floats, Ints
from swarm.numerics.kernel import inline, kernel, reduction
from swarm.numerics.qr import absorb, back_substitute

_LONGEST_LOG_STEP = 3.0
_MOST_PIVOTS = 8


class Coordinates(NamedTuple):
    """How the variables move. All but `columns` and `own` have an entry for each variable."""

    columns: Ints
    """The variable that each column of a factor stands for."""
    own: int
    """How many of the first columns are a block's own."""
    lower: Floats
    upper: Floats
    power: Floats
    """A positive variable steps in this power of itself: 1, 2, or 0 for its logarithm."""
    relative: Floats
    typical: Floats
    """A large step is `relative`·|value| + `typical`. If that is infinite, nothing damps it."""


class Workspace(NamedTuple):
    factors: Floats
    """One for each block, and the last for the shared variables."""
    columns: Floats
    step: Floats
    least: Floats
    most: Floats
    weights: Floats
    sides: Floats
    """-1 or 1 for a variable that is stopped at `least` or `most`, and 0 for a free one."""


def gauss_newton(values: Floats, held: Bools, factors: Floats, coordinates: Coordinates) -> Floats:
    """Move each lane of `values` by one undamped step within the bounds, which solves a linear
    problem. Returns each one's fall in cost."""
    falls = np.empty(len(values))

    def solve(start: int, stop: int, work: Workspace) -> None:
        _solve_each(values, held, factors, coordinates, work, start, stop, falls)

    share_lanes(solve, factors, solves=1)
    return falls


def share_lanes(task: Callable[[int, int, Workspace], None], factors: Floats, solves: int) -> None:
    """Have threads call `task` on ranges of the lanes, each of which needs about so many steps
    solved for."""
    count, blocks, width = factors.shape[:3]

    def run(start: int, stop: int) -> None:
        own, columns = np.empty((blocks + 1, width, width + 1)), np.empty((width + 1, width))
        task(start, stop, Workspace(own, columns, *np.empty((5, blocks, width))))

    threads.split(run, count, solves * count * blocks * (30 + 3 * width**2 + 0.05 * width**3))


@kernel
def _solve_each(
    values: Floats, held: Bools, factors: Floats, by: Coordinates, work: Workspace, start: int,
    stop: int, falls: Floats,
) -> None:  # fmt: skip
    for lane in range(start, stop):
        falls[lane] = best_step(factors[lane], values[lane], held[lane], by, 0.0, work)
        take_step(values[lane], by, work, values[lane])


@reduction
def best_step(
    factors: Floats, values: Floats, held: Bools, by: Coordinates, damping: float, work: Workspace
) -> float:
    """Put the best step within the limits in `work`, and return the fall that it promises.

    Which variables stop at a limit is found by block pivoting: those that pass one are stopped,
    those that pull away from theirs are freed, and the rest are solved for again.
    """
    blocks, width = work.step.shape
    for block in range(blocks):
        for j in range(width):
            _set_limits(values[block], held[block], by, block, j, work)
    root = math.sqrt(damping)
    for pivots in range(_MOST_PIVOTS):
        _solve(factors, by.own if blocks > 1 else width, root, work)
        changed = pivots > 0 and pivots < _MOST_PIVOTS // 2 and _free(factors, by, damping, work)
        for block in range(blocks):
            for j in range(width):
                step = work.step[block, j]
                if not work.least[block, j] <= step <= work.most[block, j]:
                    work.sides[block, j], changed = (
                        math.copysign(1.0, step - work.least[block, j]),
                        True,
                    )
                    work.step[block, j] = _limit(work, block, j)
        if not changed:
            break
    fall = 0.0
    for block in range(blocks):
        for j in range(width):
            change = _row_times(factors[block], j, work.step[block])
            fall -= change * (change + 2 * factors[block, j, width])
    return fall


@inline
def _set_limits(
    values: Floats, held: Bools, by: Coordinates, block: int, j: int, work: Workspace
) -> None:
    column = by.columns[j]
    value, lower, upper = values[column], by.lower[column], by.upper[column]
    size = by.relative[column] * abs(value) + by.typical[column]
    least, most = lower - value, upper - value
    if held[column]:
        least = most = 0.0
    elif value > 0 and by.power[column] == 0:
        size = value
        least = value * (math.log(lower / value) if lower > 0.05 * value else -_LONGEST_LOG_STEP)
        most = value * (math.log(upper / value) if upper < 20 * value else _LONGEST_LOG_STEP)
    elif value > 0 and by.power[column] == 2:
        least = value * (max(lower / value, 0.03) ** 2 - 1) / 2
        most = value * ((upper / value) ** 2 - 1) / 2
    elif size < math.inf:  # models often degenerate on a bound, so it is approached in stages
        least *= 0.95 if -least > 1e-3 * size else 1.0
        most *= 0.95 if most > 1e-3 * size else 1.0
    work.least[block, j], work.most[block, j] = least, most
    work.weights[block, j], work.sides[block, j] = 1 / size, 1.0 if least == most else 0.0


@inline
def _solve(factors: Floats, own: int, root: float, work: Workspace) -> None:
    """The damped step of the free variables. Each block's own are eliminated first, which leaves
    a small problem in the shared ones."""
    blocks, width = work.step.shape
    shared = work.factors[blocks]
    for j in range(width if own < width else 0):
        for k in range(width + 1):
            shared[j, k] = 0.0
    for block in range(blocks):
        factor = work.factors[block]
        for j in range(width):
            factor[j, width] = factors[block, j, width]
            for k in range(j, width):
                factor[j, k] = 0.0 if work.sides[block, k] else factors[block, j, k]
                if work.sides[block, k]:
                    factor[j, width] += factors[block, j, k] * _limit(work, block, k)
        _damp(factor, block, 0, own, root, work)
        if own < width:
            for k in range(width + 1):
                for j in range(width):
                    work.columns[k, j] = factor[j, k] if own <= j <= k else 0.0
            absorb(shared, work.columns, 0, width, True)
    _damp(shared, 0, own, width, root, work)
    for block in range(blocks):
        back_substitute(shared, work.step[block], own, width)
        back_substitute(work.factors[block], work.step[block], 0, own)
        for j in range(width):
            if work.sides[block, j]:
                work.step[block, j] = _limit(work, block, j)


@inline
def _damp(factor: Floats, block: int, first: int, last: int, root: float, work: Workspace) -> None:
    """Add a row of damping for each of the columns `first` to `last`. The column of a stopped
    variable is empty, and its row keeps the factor regular."""
    for k in range(work.columns.shape[0]):
        for j in range(work.columns.shape[1]):
            work.columns[k, j] = 0.0
    needed = False
    for j in range(first, last):
        work.columns[j, j] = 1.0 if work.sides[block, j] else root * work.weights[block, j]
        needed |= work.columns[j, j] != 0
    if needed:
        absorb(factor, work.columns, 0, len(factor), True)


@inline
def _free(factors: Floats, by: Coordinates, damping: float, work: Workspace) -> bool:
    """Free the stopped variables that pull away from their limits, and say if there were any."""
    blocks, width = work.step.shape
    slopes, freed = work.factors[:, 0], False
    for j in range(width):
        slopes[blocks, j] = damping * work.weights[0, j] * (work.weights[0, j] * work.step[0, j])
    for block in range(blocks):
        step, weights = work.step[block], work.weights[block]
        for j in range(width):
            slopes[block, j] = damping * weights[j] * (weights[j] * step[j])
        for j in range(width):
            residual = _row_times(factors[block], j, step) + factors[block, j, width]
            for k in range(j, width):
                slopes[block if k < by.own else blocks, k] += factors[block, j, k] * residual
    for block in range(blocks):
        for j in range(width):
            pull = work.sides[block, j] * slopes[block if j < by.own else blocks, j]
            if pull > 0 and work.least[block, j] < work.most[block, j]:
                work.sides[block, j], freed = 0.0, True
    return freed


@inline
def take_step(values: Floats, by: Coordinates, work: Workspace, moved: Floats) -> None:
    for block in range(len(values)):
        for column in range(values.shape[1]):
            moved[block, column] = values[block, column]
        for j in range(len(by.columns)):
            column, step = by.columns[j], work.step[block, j]
            value, power = values[block, column], by.power[column]
            if value > 0 and power != 1:
                new = value * (math.sqrt(1 + 2 * step / value) if power else math.exp(step / value))
            else:
                new = value + step
            rounding = 1e-15 * abs(new - value) if work.sides[block, j] else 0.0
            new = by.lower[column] if new <= by.lower[column] + 8 * rounding else new
            moved[block, column] = (
                by.upper[column] if new >= by.upper[column] - 8 * rounding else new
            )


@inline
def squared_length(by: Coordinates, work: Workspace) -> float:
    """The square of the step's length, in the units that the damping uses."""
    total = 0.0
    for block in range(len(work.step)):
        for j in range(by.own if block else work.step.shape[1]):
            total += (work.weights[block, j] * work.step[block, j]) ** 2
    return total


@inline
def _limit(work: Workspace, block: int, j: int) -> float:
    return float(work.least[block, j] if work.sides[block, j] < 0 else work.most[block, j])


@inline
def _row_times(factor: Floats, j: int, step: Floats) -> float:
    total = 0.0
    for k in range(j, len(step)):
        total += factor[j, k] * step[k]
    return total
