"""Objectives and constraints that read the states of differential equations at their end."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.errors import InputError, within
from swarm.formula.compiler import Compiler, Definition
from swarm.formula.graph import Graph, Value
from swarm.formula.program import Program
from swarm.ode.faults import check_origin, commonest_failure
from swarm.ode.jacobians import Function, reads
from swarm.ode.model import OdeModel
from swarm.ode.schedule import Schedule
from swarm.ode.solver import Request, Solver
from swarm.ode.step_control import PRECISE
from swarm.search.constraints import Constraints
from swarm.search.loop import Search
from swarm.search.objective import Objective
from swarm.search.space import Space
from workers.kinds.base import Outcome
from workers.kinds.optimize.goals import Goal, OdeGoal
from workers.kinds.shared.formulas import NumericColumns
from workers.kinds.shared.ode import (
    check_lengths,
    compile_equations,
    sample_points,
    trajectory_table,
)
from workers.limits import Limits
from workers.tables.table import Table


class EndStates:
    """The last time and the states then, as further inputs after the variables."""

    def __init__(
        self,
        goal: OdeGoal,
        let: Mapping[str, Definition],
        space: Space,
        table: Table,
        limits: Limits,
    ) -> None:
        check_lengths(goal, limits)
        vectors = NumericColumns(table)
        equations = compile_equations(goal, let, space, limits, (), vectors, str(goal.until))
        end = equations.until.item() if isinstance(equations.until, np.ndarray) else np.inf
        if not end > goal.origin:
            raise InputError(f"the end must be after the origin, {goal.origin:g}", "until")
        self.solver = Solver(Schedule(equations, np.array([end]), {}, np.array([0, 1])))
        check_origin(self.solver, sample_points(space, 256))
        self.shapes = {goal.time: (), **equations.shapes}
        self._last = np.empty((0, 0))

    @classmethod
    def of(
        cls,
        goals: Sequence[Goal],
        let: Mapping[str, Definition],
        space: Space,
        table: Table,
        limits: Limits,
    ) -> Self | None:
        """Of several objectives, any one may hold the equations for all."""
        owners = [goal for goal in goals if isinstance(goal, OdeGoal)]
        fields = [goal.model_dump(include={*OdeModel.model_fields, "until"}) for goal in owners]
        if any(own != fields[0] for own in fields):
            raise InputError("the objectives share one ode; give it in one of them", "objective")
        with within(f"objective.{goals.index(owners[0])}" if owners and goals[1:] else "objective"):
            return cls(owners[0], let, space, table, limits) if owners else None

    def objective(self, plain: Objective) -> Objective:
        """`plain` was compiled with `shapes` as further variables. Here they are solved for."""
        assert plain.formulas
        (compiler, values, *_), constraints = plain.formulas, plain.constraints
        further = compiler.inputs[len(plain.space.variables) :]
        if constraints and reads(compiler.graph, constraints.blocks, further).any():
            constraints = _EndConstraints(constraints, compiler, self)
        width = self.solver.offloads[False].width
        function = OdeFunction(self, _EndProgram(compiler.graph, values, self))
        return Objective(plain.space, function, plain.maximize, constraints, width=width)

    def extend(self, values: Floats) -> Floats:
        """The objective and the constraints ask for the same batch, so the last one is kept."""
        if not np.array_equal(values, self._last[: len(values)]):
            self._last = np.vstack([values, self._solve(values, np.arange(0))[0].T])
        return self._last

    def slopes(self, values: Floats) -> Floats:
        """The derivatives of the further inputs, `(points, inputs, variables)`."""
        return self._solve(values, np.arange(len(values)))[1]

    def outcome(self, search: Search, plain: Callable[[], Outcome]) -> Outcome:
        """The `plain` outcome, with the best point's trajectories, or why there is none."""
        try:
            outcome = plain()
        except InputError as error:
            points = sample_points(search.objective.space, 16)
            raise commonest_failure(self.solver, points) or error from None
        if search.objective.count == 1 and np.isfinite(search.incumbent.value):
            best = search.incumbent.best.reshape(-1, 1)
            outcome.tables["trajectories"] = trajectory_table(self.solver, best)
        return outcome

    def _solve(self, values: Floats, slopes: Ints) -> tuple[Floats, Floats]:
        solver, groups = self.solver, np.zeros(values.shape[1], np.int64)
        assert solver.until
        end, shifts = solver.until.with_slopes(solver.schedule.inputs(0.0, values, groups), slopes)
        wanted = np.arange(solver.equations.size)
        states, sensitivities, *_ = solver.solve(Request(values, groups, wanted, slopes, PRECISE))
        return np.hstack([end, states]), np.concatenate([shifts, sensitivities], axis=1)


@dataclass(frozen=True)
class OdeFunction:
    ends: EndStates
    program: Program

    def __call__(self, values: Floats) -> Floats:
        return self.program(values) if self.program.rows > 1 else self.program.scalar(values)


class _EndProgram(Program):
    """A program that is given the variables alone, and solves for the rest of its inputs."""

    def __init__(self, graph: Graph, outputs: Sequence[Value], ends: EndStates) -> None:
        super().__init__(graph, outputs)
        self._ends = ends

    def scalar(self, points: Floats) -> Floats:
        return super().scalar(self._ends.extend(points))


class _EndConstraints(Constraints):
    def __init__(self, plain: Constraints, compiler: Compiler, ends: EndStates) -> None:
        super().__init__(plain.formulas, compiler, plain.space)
        self._ends, self._loads = ends, compiler.inputs

    @cached_property
    def rows(self) -> Program:
        return _EndProgram(self.graph, self.blocks, self._ends)

    @cached_property
    def jacobian(self) -> Any:
        shape = self.inequalities + self.equalities, self.space.size
        return _EndJacobian(Function(self.graph, self.blocks, self._loads), self._ends, shape)

    def violation(self, values: Floats, solved: bool = False) -> Floats:
        total: Floats = self.misses(values, solved).sum(axis=0)
        return total

    @cached_property
    def _left_sides(self) -> Program:
        return _EndProgram(self.graph, self._lefts, self._ends)


class _EndJacobian:
    """What constraints use of a `Stacked` Jacobian, by the chain rule through the states."""

    def __init__(self, function: Function, ends: EndStates, shape: tuple[int, int]) -> None:
        self._function, self._ends = function, ends
        self.rows, self.columns = np.indices(shape).reshape(2, -1)

    def __call__(self, point: Floats) -> Floats:
        return self.dense(point[:, None], slice(None)).ravel()

    def dense(self, points: Floats, rows: Ints | slice) -> Floats:
        slopes = self._function.with_slopes(self._ends.extend(points), slice(None))[1][:, rows]
        return slopes[:, :, : len(points)] + slopes[:, :, len(points) :] @ self._ends.slopes(points)
