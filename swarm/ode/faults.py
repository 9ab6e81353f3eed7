"""Saying why a model cannot be solved."""

import numpy as np

from swarm.arrays import Floats
from swarm.errors import InputError
from swarm.ode.jacobians import reads
from swarm.ode.solver import Request, Solver
from swarm.ode.step_control import ROUGH, Status


def check_origin(solver: Solver, values: Floats) -> None:
    """Refuse a state whose initial value or rate is not finite at any of the points `values`."""
    schedule, equations = solver.schedule, solver.equations
    groups = np.arange(values.shape[1]) % schedule.count
    time = schedule.origin + schedule.margins(np.full(len(groups), schedule.origin), groups)
    inputs = schedule.inputs(schedule.origin, values, groups)
    states, coefficients = equations.initial(inputs), solver.system.coefficients(inputs)
    first_inputs = solver.stops.inputs[solver.firsts[groups]]
    rates = solver.system.slopes(states, time, coefficients, first_inputs)
    owners = [name for name, shape in equations.shapes.items() for _ in np.ndindex(shape)]
    # An event at the origin may come before the rates are first needed.
    checked = {"initial": states} if equations.events else {"initial": states, "rate": rates}
    for field, found in checked.items():
        for element in np.flatnonzero(~np.isfinite(found).any(axis=0)):
            message = "it is not finite at the origin, for any values of the variables that were "
            message += "tried; look for 0/0 or the logarithm of 0, or give the variables a guess"
            raise InputError(message, f"ode.{owners[element]}.{field}")
    for place, at in enumerate(solver.events.times):
        occasions = schedule.occasions[place]
        moves = reads(equations.graph, [equations.events[place].at], equations.variables).any()
        if occasions.times.size and not moves:
            unknown = np.zeros((len(values), len(occasions.times)))
            times = at(np.vstack([occasions.times, unknown, occasions.columns]))
            if (times < schedule.origin).any():
                message = f"the time {np.nanmin(times):g} is before the origin, {schedule.origin:g}"
                raise InputError(message, f"events.{place}.at")


def commonest_failure(solver: Solver, values: Floats) -> InputError | None:
    """Why most of the points `values` fail, if they all do."""
    equations, groups = solver.equations, np.arange(values.shape[1]) % solver.schedule.count
    result = solver.solve(Request(values, groups, np.arange(1), np.arange(0), ROUGH))
    statuses = result.ends["status"]
    if not statuses.all():
        return None
    first = np.flatnonzero(statuses == np.bincount(statuses).argmax())[0]
    end, largest = result.ends[first], np.nan_to_num(abs(result.last_states[first])).argmax()
    causes = {
        Status.UNDEFINED: "the rates are not finite",
        Status.BLOWN_UP: f"{equations.labels[largest]} grows without limit",
        Status.TOO_MANY_STEPS: "the steps run out, as when a rate keeps switching,",
    }
    when = f"{equations.model.time} = {end['start'] + end['elapsed']:.4g}"
    message = (
        f"no point that was tried could be solved: at one, {causes[end['status']]} near {when}"
    )
    return InputError(message, "objective.ode")
