"""Solving a model for a batch of points and groups."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.gpu.offload import Offload
from swarm.numerics import differences
from swarm.numerics.simd import LANES
from swarm.ode.batch import Batch
from swarm.ode.events import Events
from swarm.ode.jacobians import Function
from swarm.ode.schedule import Schedule, members
from swarm.ode.step_control import Status
from swarm.ode.switches import Switches
from swarm.ode.system import System
from swarm.ode.threaded import Integrator

_PATIENCE_NANOSECONDS = 2e9
_BATCH_CELLS = 2_000_000
_LATENCY = 2e6
_SLOWER_LANE = 100  # how many solutions a core makes while a GPU's thread makes one


class Request(NamedTuple):
    values: Floats
    """A column of all the variables for each solution."""
    groups: Ints
    wanted: Ints
    """Which elements of the states to return."""
    slopes: Ints
    """By which rows of `values` to differentiate them."""
    tolerance: float


class Result(NamedTuple):
    """The cells are the rows of the first solution's group, then those of the second's."""

    states: Floats
    """`(cells, wanted)`, with NaN throughout a solution that failed."""
    sensitivities: Floats
    """`(cells, wanted, slopes)`."""
    ends: np.ndarray
    """How each solution ended, as a `SOLUTION`."""
    last_states: Floats


class Solver:
    def __init__(self, schedule: Schedule) -> None:
        """Where the equations end at `until`, a row at an infinite time stands for that end."""
        self.schedule, self.equations = schedule, (equations := schedule.equations)
        self.system = System(equations, schedule.varying)
        self.switches = Switches(equations, self.system.sources, np.isfinite(schedule.times).all())
        self.stops, self.firsts, self._stop_of_row = schedule.stops(self.switches.fixed)
        self.events = Events(equations)
        until = [] if equations.until is None else [equations.until]
        self.until = Function(equations.graph, until, equations.variables) if until else None
        self._one_stop_a_row = np.array_equal(self._stop_of_row, np.arange(len(self.stops.times)))
        self.offloads: list[Offload[Integrator]]
        self.offloads = [Offload("odes", self.system, sensitive) for sensitive in (False, True)]
        self._integrators: dict[bool, Integrator] = {}

    @property
    def work(self) -> float:
        """About the nanoseconds of one rough solution with all its sensitivities."""
        slopes = np.count_nonzero(self.equations.reads)
        blocks = 3 * slopes if self.switches.hidden else 1.5 + slopes / 4
        return float(self._steps * blocks * self.system.step_nanoseconds / 2)

    @cached_property
    def _steps(self) -> float:
        events = sum(
            len(x.times) * event.at.size
            for x, event in zip(self.schedule.occasions, self.equations.events, strict=True)
        )
        return 50 + (len(self.stops.times) + 10 * events) / self.schedule.count

    def integrator(self, request: Request) -> Integrator:
        """The processor's, or a GPU's if that pays."""
        sensitive = bool(request.slopes.size)
        if sensitive not in self._integrators:
            each = self.work if sensitive else self._steps * self.system.step_nanoseconds / LANES
            self._integrators[sensitive] = Integrator(self.system, sensitive, each)
        own = self._integrators[sensitive]
        each = own.nanoseconds(request.tolerance)
        latency = _LATENCY + _SLOWER_LANE * each
        return self.offloads[sensitive].choose(len(request.groups) * each, latency) or own

    def solve(self, request: Request) -> Result:
        values, groups, _, slopes, _ = request
        if self.switches.hidden and slopes.size:
            return self._by_differences(request)
        height = self.equations.size + self.system.adjustable
        size = max(_BATCH_CELLS // (height * (len(slopes) + 1)), LANES)
        if len(groups) <= size:
            return self._solve(request)
        parts = [slice(first, first + size) for first in range(0, len(groups), size)]
        results = [
            self._solve(request._replace(values=values[:, x], groups=groups[x])) for x in parts
        ]
        return Result(*map(np.concatenate, zip(*results, strict=True)))

    def _by_differences(self, request: Request) -> Result:
        """Where a state makes the rates jump, as a thermostat does, the formulas' derivatives miss
        that the variables move the jump."""
        values, groups, wanted, slopes, tolerance = request
        plain, parts = request._replace(slopes=slopes[:0], tolerance=max(tolerance**2, 1e-11)), []
        for point, group in zip(values.T, groups, strict=True):

            def states(points: Floats, group: int = group) -> Floats:
                alike = plain._replace(values=points, groups=np.full(points.shape[1], group))
                return self._solve(alike).states.reshape(points.shape[1], -1).T

            steps = np.zeros(len(point))
            steps[slopes] = plain.tolerance ** (1 / 3) * abs(np.where(point, point, 1)[slopes])
            parts.append(differences.jacobian(states, point, steps)[:, slopes])
        sensitivities = np.vstack(parts).reshape(-1, len(wanted), len(slopes))
        return self._solve(plain)._replace(sensitivities=sensitivities)

    def _solve(self, request: Request) -> Result:
        batch = self._patiently(request)
        states, sensitivities = batch.records[1:]
        if not self._one_stop_a_row:
            owners, own = members(self.schedule.edges, request.groups)
            cells = self._stop_of_row[own] + batch.offsets[owners]
            states, sensitivities = states[cells], sensitivities[cells]
        if (failed := batch.progress["status"] != Status.SOLVED).any():
            lost = failed.repeat(np.diff(self.schedule.edges)[request.groups])
            states[lost] = sensitivities[lost] = np.nan
        return Result(
            states,
            sensitivities[:, :, : len(request.slopes)],
            batch.progress,
            batch.solutions.states,
        )

    def _patiently(self, request: Request) -> Batch:
        """A solution that takes too many steps fails. But if most do, it is the model that is long
        and not the points that are poor. They then get more, while their pace promises an end."""
        steps, before = int(150 * request.tolerance**-0.25), None
        horizons = self.schedule.horizons[request.groups]
        while True:
            (batch := Batch(self, request, steps)).run()
            progress = batch.progress
            slow = progress["status"] == Status.TOO_MANY_STEPS
            if 2 * np.count_nonzero(slow) <= len(slow):
                return batch
            now, growth = progress["start"] + progress["elapsed"], 4.0
            if before is not None:
                left = np.where(horizons < np.inf, horizons, progress["end"]) - now
                growth += 2 * float(np.median((left / np.maximum(now - before, 1e-100))[slow]))
            work = (1 + slow.sum() / LANES) * (1 + batch.solutions.sensitivities.shape[2] / LANES)
            if steps * growth * work * self.system.step_nanoseconds > _PATIENCE_NANOSECONDS:
                return batch
            steps, before = int(steps * growth), now
