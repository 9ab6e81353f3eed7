"""One batch of solutions, taken from the origin through its events to its last time."""

from typing import TYPE_CHECKING

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.formula.graph import Varying
from swarm.ode.events import Queue
from swarm.ode.integrator import Records, Solutions
from swarm.ode.step_control import SOLUTION, Status

if TYPE_CHECKING:
    from swarm.ode.solver import Request, Solver

_STEPS_OF_A_SWITCH = 5  # what a round here costs, so that a tiny period soon uses up its steps


class Batch:
    """Solutions advance together from one event or moving switch to the next."""

    def __init__(self, solver: "Solver", request: "Request", steps: int) -> None:
        self.solver, self.request, self.steps = solver, request, steps
        values, groups, wanted, slopes, _ = request
        schedule, system, n = solver.schedule, solver.system, solver.equations.size
        self.inputs = schedule.inputs(schedule.origin, values, groups)
        states, initial_slopes = solver.equations.initial.with_slopes(self.inputs, slopes)
        coefficients, seeds = system.coefficients.with_slopes(self.inputs, slopes)
        self._integrator, self._fresh = solver.integrator(request), True
        width = len(slopes) + -len(slopes) % self._integrator.lanes
        sensitivities = np.zeros((len(groups), n + system.adjustable, width))
        sensitivities[:, :n, : len(slopes)] = initial_slopes
        sensitivities[:, n:, : len(slopes)] = seeds[:, : system.adjustable]

        counts = np.diff(solver.firsts)
        usual = np.zeros(len(counts), SOLUTION)  # for each group, since fields are slow to fill
        usual["stop"], usual["last_stop"] = solver.firsts[:-1], solver.firsts[1:]
        usual["start"], usual["end"] = schedule.origin, np.inf
        usual["margin"] = schedule.margins(usual["start"], np.arange(len(counts)))
        usual["steps_left"] = steps + counts * (steps // 100)
        self.progress = progress = usual.take(groups)
        counts = counts.take(groups)
        progress["record"] = records = np.cumsum(counts) - counts
        self.offsets = records - solver.firsts.take(groups)
        self.solutions = Solutions(progress, states, coefficients, _scales(states), sensitivities)
        shape = counts.sum(), len(wanted)
        self.records = Records(wanted, np.empty(shape), np.empty((*shape, width)))

    def run(self) -> None:
        solver, progress, (values, groups, _, slopes, _) = self.solver, self.progress, self.request
        moving_end = solver.until if isinstance(solver.equations.until, Varying) else None
        if not (solver.events.times or solver.switches.moving or moving_end):
            self._integrate()
            return
        queue = Queue(solver.events, solver.schedule, values, groups, slopes)
        last = moving_end.with_slopes(self.inputs, slopes) if moving_end else None
        start, end, margin = progress["start"], progress["end"], progress["margin"]
        shifts = np.zeros((len(groups), len(slopes)))  # the derivatives of `end`
        while (active := self._active()).any():
            earlier, (event, shifts) = shifts, queue.ahead()
            end[:] = event
            for times, slopes_of_times in filter(None, [self._next_switch(), last]):
                sooner = ~(times[:, 0] >= end)
                end[sooner], shifts[sooner] = times[sooner, 0], slopes_of_times[sooner, 0]
            progress["status"][active & ~(end >= start)] = Status.UNDEFINED
            self._shift(active, -earlier, np.minimum(start + margin, end - margin))
            self._integrate()
            active = self._active()
            self._shift(active, shifts, end - margin)
            due = active & (end == event)
            queue.happen(self.solutions, np.flatnonzero(due))
            progress["h"][due] = 0
            progress["steps_left"] += np.where(due, self.steps // 20, -_STEPS_OF_A_SWITCH)
            if last:
                self._finish(np.flatnonzero(active & ~due & (end == last[0][:, 0])))

    def _active(self) -> Bools:
        progress = self.progress
        active: Bools = (progress["status"] == 0) & (progress["stop"] < progress["last_stop"])
        return active

    def _integrate(self) -> None:
        given = self.solutions, self.solver.stops, self.records, self.request.tolerance
        self._integrator(*given, self._fresh)
        self._fresh = False

    def _next_switch(self) -> tuple[Floats, Floats] | None:
        solver, progress = self.solver, self.progress
        if not solver.switches.moving:
            return None
        progress["margin"] = solver.schedule.margins(progress["start"], self.request.groups)
        self.inputs[0] = progress["start"] + progress["margin"]
        return solver.switches.moving.with_slopes(self.inputs, self.request.slopes)

    def _shift(self, active: Bools, shifts: Floats, times: Floats) -> None:
        """An event that comes later leaves the states longer to change at their present rates."""
        if (which := np.flatnonzero(active & shifts.any(axis=1))).size:
            _, states, coefficients, _, sensitivities = self.solutions
            inputs = self.solver.stops.inputs[self.progress["stop"][which]]
            rates = self.solver.system.slopes(
                states[which], times[which], coefficients[which], inputs
            )
            changes = rates[:, :, None] * shifts[which, None]
            sensitivities[which, : states.shape[1], : shifts.shape[1]] += changes

    def _finish(self, which: Ints) -> None:
        solutions, records, progress = self.solutions, self.records, self.progress
        last = (self.offsets + progress["last_stop"] - 1)[which]
        records.states[last] = solutions.states[which][:, records.kept]
        records.sensitivities[last] = solutions.sensitivities[which][:, records.kept]
        progress["stop"][which] = progress["last_stop"][which]


def _scales(states: Floats) -> Floats:
    """A first peak for each state. One that starts at 0 takes a share of the least other's."""
    if (positive := (sizes := abs(states)) > 0).all():
        return sizes
    least = np.where(positive, sizes, 1.0).min(axis=1, keepdims=True, initial=1.0)
    return np.where(positive, sizes, 1e-3 * least)
