"""The descents that use a formula's exact derivatives, as runs of a search."""

import math
from collections.abc import Iterator

import numpy as np

from swarm.arrays import Floats
from swarm.optimizers.base import Run
from swarm.optimizers.local.certificate import proves_optimal
from swarm.optimizers.local.descent import hopeless
from swarm.optimizers.local.interior_point import InteriorPoint
from swarm.optimizers.local.lbfgs import Lbfgs
from swarm.optimizers.local.scaled_program import Goal, ScaledProgram
from swarm.search.incumbent import INFEASIBLE
from swarm.search.objective import Objective

_WORK_PER_ASK = 4e7  # operations in some hundredths of a second
_ITERATIONS = 200
_ONE_COST = Goal(np.ones(1), np.full(1, np.inf))


class Newton(Run):
    """The interior-point method, from the `values` of the variables to a local minimum."""

    solves = True

    def __init__(
        self,
        objective: Objective,
        values: Floats,
        most: float,
        barrier: float = 0.1,
        relaxed: bool = False,
        goal: Goal = _ONE_COST,
        proving: bool = False,
    ) -> None:
        """It ends within `most` evaluations. A small `barrier` keeps it near its start. If
        `relaxed`, the discrete variables move freely at first, and are then rounded and held."""
        self.objective, self.most, self.relaxed, self.proving = objective, most, relaxed, proving
        self.goal, self.spent, self.restarts = list(goal), 0, 0
        self._begin(values, barrier)
        self.step_work = 4e5 + objective.program.work

    def _begin(self, values: Floats, barrier: float) -> None:
        space, push = self.objective.space, min(barrier / 10, 0.01)
        moving = space.free if self.relaxed else space.adjustable
        with np.errstate(all="ignore"):
            problem = ScaledProgram(self.objective.program, values, moving, push, Goal(*self.goal))
            self.method = InteriorPoint(problem, barrier)

    def ask(self, progress: float) -> Floats:
        method, space = self.method, self.objective.space
        problem, steps = method.problem, method.iterations
        with np.errstate(all="ignore"):
            for _ in range(math.ceil(_WORK_PER_ASK / self.step_work)):
                method.finished |= self._spare() < 0 or method.iterations >= _ITERATIONS
                if not method.finished:
                    method.step()
            values = self._answer() if method.finished else self._values(method.x)
        self.effort = (method.iterations - steps + 3 * method.finished) * self.step_work / 2e3
        self.evaluated, problem.evaluations = problem.evaluations, 0
        self.spent += self.evaluated + 1
        self.values = (space.nearest(values) if self.relaxed else values)[:, None].copy()
        return space.encode(self.values)

    def tell(self, costs: Floats) -> None:
        """At the end, start again in fresh units if the first ones have come to misjudge it."""
        method, values = self.method, self._values(self.method.x)
        if not method.finished:
            return
        assert self.values is not None
        space, cost = self.objective.space, float(costs.max())
        allowed = max(1e-7 * abs(cost), 1e-9 * min(self.objective.program.spread, 1.0))
        self.converged = method.converged and cost < INFEASIBLE and method.gap() <= allowed
        doubtful = not self.converged and (method.converged or method.iterations >= _ITERATIONS)
        doubtful |= method.problem.drift(values) > 100 and not self.converged
        if self.relaxed and self._spare() > 0:
            self.relaxed = self.converged = False
            self.finished = not space.adjustable.any()
            self._begin(self.values[:, 0], 1e-3)
        elif doubtful and self.restarts < 2 and self._spare() > 0 and abs(values).max() < 1e20:
            self.restarts += 1
            self._begin(values, 1e-4)
        else:
            self.finished = True
            self.proved = self.converged and self.proving and proves_optimal(method)

    def _spare(self) -> float:
        """Evaluations that are left, beyond those for one more step and the answer."""
        return self.most - self.spent - self.method.problem.evaluations - 45

    def _values(self, x: Floats) -> Floats:
        return self.method.problem.point(x)[: self.objective.space.size]

    def _answer(self) -> Floats:
        """The neatest form of the last point that is feasible, and no worse."""
        objective, last = self.objective, self._values(self.method.x)
        if not (self.method.iterations and self.method.feasible):
            return last
        points = np.column_stack([*self._neater(), last])
        self.method.problem.evaluations += points.shape[1]
        each = np.atleast_2d(objective.signs[:, None] * objective.function(points))
        costs, ceilings = self.goal[0] @ each, self.goal[1][:, None]
        good = np.isfinite(costs) & (costs <= costs[-1] + 1e-12 * abs(costs[-1]))
        # One that rounding lifts past a ceiling would not dominate the point that it refines.
        if (below := good & (each <= ceilings + 1e-14 * abs(ceilings)).all(axis=0)).any():
            good = below
        if objective.constraints:
            exact = objective.constraints.violation(points) == 0
            if (good & exact).any():
                return points[:, (good & exact).argmax()]
            feasible = objective.constraints.violation(points, solved=True) == 0
            good = good & feasible if (good & feasible).any() else feasible & np.isfinite(costs)
        return points[:, good.argmax()] if good.any() else last

    def _neater(self) -> Iterator[Floats]:
        """The point on the bounds and constraints that hold it back: rounded to nine digits, as
        it is, and just inside them."""
        space = self.objective.space
        for margin in (0.0, 1e-14):
            values = self._values(self.method.onto_active_set(margin))
            if not margin:
                units = 10.0 ** (9 - np.ceil(np.log10(np.maximum(abs(values), 1e-9))))
                rounded = np.clip(np.round(values * units) / units, *space.limits)
                yield np.where(space.adjustable, rounded * (abs(values) > 1e-12), values)
            yield values


class QuasiNewton(Run):
    """L-BFGS on a formula's gradient, where there are no constraints but the bounds."""

    solves = True

    def __init__(self, objective: Objective, values: Floats, most: float, rival: float) -> None:
        """It ends within `most` evaluations, or when it has no hope of the cost `rival`."""
        space = objective.space
        width = np.minimum(10 * space.sizes(values), np.diff(space.limits, axis=0)[0])
        width[~space.adjustable] = 1
        box = np.where(space.adjustable, space.limits.clip(-1e100, 1e100), values)
        self.method = Lbfgs(values, box, width, min(max(3000 // space.size, 6), 30))
        self.objective, self.most, self.rival = objective, most, rival
        self.trail: list[float] = []
        self.step_work = 2e4 + objective.program.cost_and_gradient.work + 30 * space.size

    def ask(self, progress: float) -> Floats:
        method, program = self.method, self.objective.program.cost_and_gradient
        trial, self.evaluated = method.trial[:, None], 0
        for _ in range(int(min(math.ceil(_WORK_PER_ASK / self.step_work), self.most - 1))):
            self.evaluated += 1
            results = program(trial)[:, 0]
            if method.accepts(float(results[0])):
                method.turn(results[1:])
                self.converged = method.stuck or method.finished
                if self.converged or hopeless(self.trail, method.cost, self.rival, len(trial)):
                    self.finished = True
                    break
                self.trail.append(method.cost)
        del self.trail[:-100]
        self.effort = (self.evaluated + 10) * self.step_work / 2e3
        self.most -= self.evaluated + 1
        self.finished |= self.most < 2
        self.values = method.x[:, None].copy()
        return self.objective.space.encode(self.values)

    def tell(self, costs: Floats) -> None:
        pass
