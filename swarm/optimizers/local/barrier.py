"""The vector arithmetic of an interior-point step, where NumPy's calls would take most of the time.

The unknowns are w = (x, n, p), with a pair of slacks n and p for each constraint. Each finite bound
on w has a distance and a multiplier z, and the slacks' bounds come last.
"""

import math
from typing import NamedTuple

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.vectors import fill


class Bounds(NamedTuple):
    places: Ints
    """For each bound, the element of w that it limits."""
    signs: Floats
    """1 for a lower bound, and -1 for an upper one."""
    pull: Floats
    """On each element. Without it, a one-sided bound would push its variable away for ever."""
    priced: Floats
    """1 for each slack that has the price: all but an inequality's n."""


@kernel
def optimality(
    bounds: Bounds, distances: Floats, z: Floats, y: Floats, price: float, gradient: Floats,
    stationarity: Floats, room: Floats,
) -> tuple[float, float, float]:  # fmt: skip
    """Complete the gradients of the cost and of the Lagrangian, whose parts in x are given. Returns
    the dual error, and the least and the greatest product of a distance with its multiplier."""
    size, count = len(gradient) - 2 * len(y), len(y)
    for k in range(2 * count):
        gradient[size + k] = price * bounds.priced[k]
        stationarity[size + k] = gradient[size + k] + (y[k] if k < count else -y[k - count])
    fill(0.0, room)
    least, most = math.inf, 0.0
    for k in range(len(z)):
        room[bounds.places[k]] += bounds.signs[k] * z[k]
        least, most = min(least, distances[k] * z[k]), max(most, distances[k] * z[k])
    dual, scale = 0.0, 1.0
    for j in range(len(room)):
        dual = max(dual, abs(stationarity[j] - room[j]))
    for k in range(count):
        scale = max(scale, abs(y[k]) / 100)
    return dual / scale, least, most


@kernel
def add_barrier(
    bounds: Bounds, distances: Floats, z: Floats, barrier: float, gradient: Floats,
    stationarity: Floats, stiffness: Floats,
) -> None:  # fmt: skip
    """Add the barrier's slopes to both gradients, and write its curvatures."""
    for j in range(len(gradient)):
        gradient[j] += barrier * bounds.pull[j]
        stationarity[j] += barrier * bounds.pull[j]
        stiffness[j] = 0.0
    for k in range(len(z)):
        j, slope = bounds.places[k], barrier * bounds.signs[k] / distances[k]
        gradient[j] -= slope
        stationarity[j] -= slope
        stiffness[j] += z[k] / distances[k]


@kernel
def expand(
    bounds: Bounds, distances: Floats, barrier: float, stationarity: Floats, stiffness: Floats,
    dx: Floats, dy: Floats, direction: Floats, moves: Floats,
) -> float:  # fmt: skip
    """From a step in x and y, write that in w and in the distances. Returns how far it may go."""
    size, count = len(dx), len(dy)
    for j in range(size):
        direction[j] = dx[j]
    for k in range(2 * count):
        force = stationarity[size + k] + (dy[k] if k < count else -dy[k - count])
        direction[size + k] = -force / stiffness[size + k]
    steepest = 0.0
    for k in range(len(moves)):
        moves[k] = bounds.signs[k] * direction[bounds.places[k]]
        steepest = max(steepest, -moves[k] / distances[k])
    return _reach(steepest, barrier)


@kernel
def standing(
    bounds: Bounds, x: Floats, distances: Floats, rows: Floats, price: float, barrier: float,
    residual: Floats,
) -> tuple[float, float, float]:  # fmt: skip
    """Write each constraint's c + n − p. Returns the sum of their sizes, the largest, and what the
    barrier problem adds to the cost."""
    count = len(rows)
    slacks = distances[len(distances) - 2 * count :]
    violation = largest = priced = soft = 0.0
    for k in range(count):
        residual[k] = rows[k] + slacks[k] - slacks[count + k]
        violation, largest = violation + abs(residual[k]), max(largest, abs(residual[k]))
    for k in range(2 * count):
        priced += bounds.priced[k] * slacks[k]
        soft += bounds.pull[len(x) + k] * slacks[k]
    for j in range(len(x)):
        soft += bounds.pull[j] * x[j]
    for k in range(len(distances)):
        soft -= math.log(distances[k])
    return violation, largest, price * priced + barrier * soft


@kernel
def move_multipliers(
    distances: Floats, moves: Floats, length: float, barrier: float, z: Floats
) -> None:
    """After a step of this `length`, and within reach of the central path."""
    steepest = 0.0
    for k in range(len(z)):
        steepest = max(steepest, 1 - (barrier / z[k] - moves[k]) / distances[k])
    reach = _reach(steepest, barrier)
    for k in range(len(z)):
        change = (barrier - z[k] * moves[k]) / distances[k] - z[k]
        centred = barrier / (distances[k] + length * moves[k])
        z[k] = min(max(z[k] + reach * change, 1e-10 * centred), 1e10 * centred)


@inline
def _reach(steepest: float, barrier: float) -> float:
    """The longest step, up to 1, that keeps a share of numbers which fall at most this fast."""
    share = max(0.99, 1 - barrier)
    return share / max(steepest, share)
