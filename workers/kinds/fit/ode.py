"""Fitting a model whose states follow differential equations."""

from collections.abc import Iterator, Mapping

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.errors import InputError, within
from swarm.fitting.states import States
from swarm.formula.compiler import as_typed
from swarm.formula.functions import CONSTANTS
from swarm.ode.equations import names_used
from swarm.ode.faults import check_origin, commonest_failure
from swarm.ode.model import OdeModel
from swarm.ode.schedule import Schedule
from swarm.ode.solver import Request, Solver
from swarm.ode.step_control import PRECISE, ROUGH
from swarm.search.space import Space
from workers.kinds.fit.curve import Curve
from workers.kinds.shared.ode import (
    check_lengths,
    compile_equations,
    sample_points,
    trajectory_table,
)
from workers.limits import Limits
from workers.tables.table import Table, find_column, match_column, numbers


class OdeCurve(OdeModel, Curve):
    """Differential equations, and formulas of their states that should reproduce columns. A column
    that has one value in each group is a constant, and may be filled in on just one of the group's
    rows."""

    def along(self) -> str:
        return self.time

    def state_names(self) -> set[str]:
        return set(self.ode)

    def state_columns(self, table: Table) -> set[str]:
        return {find_column(table, name) for name in (self.time, *self._columns(table))}

    def states(self, table: Table, edges: Ints, space: Space, limits: Limits) -> "OdeStates":
        with within("objective"):
            check_lengths(self, limits)
            names = [name for name in self._columns(table) if name not in space.shapes]
            equations = compile_equations(self, self.let, space, limits, names)
            with within("time"):
                times = numbers(table, self.time)
                if not np.isfinite(times).all():
                    raise InputError(f"column {self.time!r} has a time that is not finite")
            with within("ode"):
                columns = {name: numbers(table, name) for name in names}
            solver = Solver(Schedule(equations, times, columns, edges))
            check_origin(solver, sample_points(space, 256))
        return OdeStates(solver)

    def why_invalid(self, states: States, space: Space) -> InputError | None:
        assert isinstance(states, OdeStates)
        return commonest_failure(states.solver, sample_points(space, 16))

    def more_tables(
        self, states: States, values: Floats, labels: np.ndarray | None
    ) -> dict[str, Table]:
        assert isinstance(states, OdeStates)
        return {"trajectories": trajectory_table(states.solver, values, self.group, labels)}

    def _columns(self, table: Table) -> Iterator[str]:
        for name in sorted(names_used(self, self.let) - {self.time, *self.ode, *self.let}):
            if name in table or (name not in CONSTANTS and match_column(table, name)):
                yield name


class OdeStates:
    """A solver, as the `States` of a fit."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver

    @property
    def shapes(self) -> Mapping[str, tuple[int, ...]]:
        return self.solver.equations.shapes

    @property
    def balances(self) -> list[tuple[str, str]]:
        """A state is about as large as what it is set to, and changes by that over the readings."""
        model = self.solver.equations.model
        elapsed = as_typed(model.time)
        if model.origin:
            elapsed = repr(float(np.median(self.solver.schedule.times)) - model.origin)
        pairs = []
        for name, state in model.ode.items():
            pairs += [(str(state.initial), as_typed(name))]
            pairs += [(str(state.rate), f"{as_typed(name)}/{elapsed}")]
        for event in model.events:
            pairs += [(str(event.at), as_typed(model.time))]
            pairs += [(str(value), as_typed(name)) for name, value in event.set.items()]
        return pairs

    @property
    def work(self) -> float:
        return self.solver.work

    def solve(
        self, values: Floats, groups: Ints, wanted: Ints, slopes: Ints, rough: bool
    ) -> Floats:
        read = np.flatnonzero(self.solver.equations.reads[slopes])
        request = Request(values, groups, wanted, slopes[read], ROUGH if rough else PRECISE)
        states, sensitivities, *_ = self.solver.solve(request)
        found = np.zeros((1 + len(slopes), len(wanted), len(states)))
        found[0], found[1 + read] = states.T, sensitivities.T
        return found
