"""Every state on a grid that is fine enough to draw."""

from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.ode.events import Queue
from swarm.ode.solver import Request, Solver
from swarm.ode.step_control import PRECISE

_POINTS = 200
_MOST_CELLS = 4_000_000


class Trajectories(NamedTuple):
    groups: Ints
    times: Floats
    states: Floats
    """A row for each time, and a column for each element of the states."""


def trajectories(solver: Solver, values: Floats) -> Trajectories:
    """`values` has a column of the variables for each group."""
    schedule, equations = solver.schedule, solver.equations
    everyone, no_slopes = np.arange(schedule.count), np.arange(0)
    ends = schedule.horizons
    if solver.until:
        ends = solver.until(schedule.inputs(schedule.origin, values, everyone))[:, 0]
    count = int(np.clip(_MOST_CELLS / (4 * equations.size * schedule.count), 5, _POINTS))
    queue = Queue(solver.events, schedule, values, everyone, no_slopes)
    grids = [
        _grid(schedule.origin, ends[group], schedule.times_of(group), queue.times_of(group), count)
        for group in range(schedule.count)
    ]
    groups, times = np.repeat(everyone, [*map(len, grids)]), np.concatenate(grids)
    extended, added = schedule.with_rows(groups, times)
    request = Request(values, everyone, np.arange(equations.size), no_slopes, PRECISE)
    return Trajectories(groups, times, Solver(extended).solve(request).states[added])


def _grid(origin: float, end: float, readings: Floats, events: Floats, count: int) -> Floats:
    """Even steps, more where the readings are dense, and both sides of each event."""
    known = np.unique(np.r_[origin, readings[readings < end], end])
    dense = np.interp(np.linspace(0, len(known) - 1, count // 2), np.arange(len(known)), known)
    events = events[(origin < events) & (events <= end)][: 5 * count]
    before = np.maximum(events - 1e-9 * (end - origin), origin)
    extra = np.r_[dense if len(known) > 2 else [], events, before]
    return np.unique(np.r_[np.linspace(origin, end, count + 1), extra])
