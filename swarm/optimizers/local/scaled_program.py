"""A nonlinear program in units that suit one start, with its discrete variables held."""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.vectors import fill
from swarm.search.nonlinear_program import NonlinearProgram
from swarm.state import Stateful


class Goal(NamedTuple):
    """What to do with several costs: minimise a weighted sum, and keep each below a ceiling."""

    weights: Floats
    ceilings: Floats


class ScaledProgram(Stateful):
    """The point is `origin` + `units`·x, where a variable that is held has the unit 0. Each row is
    divided by its largest slope at the start, and the cost by a tenth of its own."""

    def __init__(
        self, program: NonlinearProgram, values: Floats, moving: Bools, push: float, goal: Goal
    ) -> None:
        """The start lies at least `push` units inside the bounds."""
        self.evaluations = 0
        self.program, point = program, program.lift(values)
        units = self._units(point)
        moving = np.append(moving, np.ones(program.size - len(moving), bool))
        self.units, self.origin = np.where(moving, units, 0), np.where(moving, 0, point)
        self.box = np.where(
            moving & (abs(program.limits) < 1e19 * units),
            program.limits / units,
            [[-np.inf], [np.inf]],
        )
        self.start = np.clip(
            np.where(moving, point / units, 0), self.box[0] + push, self.box[1] - push
        )

        costs, jacobian = len(program.costs), program.jacobian
        self.offsets = np.zeros(program.count)
        self.offsets[:costs] = np.where(np.isfinite(goal.ceilings), goal.ceilings, 0)
        slopes = np.nan_to_num(jacobian(self.point(self.start)), posinf=0, neginf=0)
        slopes *= self.units[jacobian.columns]
        largest, levels = np.zeros(program.count), abs(self.raw_rows(self.start))
        np.maximum.at(largest, jacobian.rows, abs(slopes))
        steepest = float(goal.weights @ largest[:costs])
        self.weights = np.zeros(program.count)
        self.weights[:costs] = goal.weights * 10 / (steepest if steepest > 1e-290 else 1.0)
        # A row that nothing here can change is left out.
        self.kept = np.bincount(jacobian.rows, moving[jacobian.columns], program.count) > 0
        self.kept[:costs] &= np.isfinite(goal.ceilings)
        sizes = np.fmax(largest, 1e-3 * levels)
        self.scales = self.kept / np.where(sizes > 1e-290, sizes, 1.0)
        self.equal = program.equal[self.kept]
        self.entries, self.curvatures, self.held = slopes, np.empty(0), 1.0 * ~moving

    def _units(self, point: Floats) -> Floats:
        low, high = self.program.limits
        units = np.maximum(abs(point), 1)
        units[: self.program.space.size] = self.program.space.sizes(
            point[: self.program.space.size]
        )
        return np.asarray(np.minimum(high - low, units))

    def drift(self, values: Floats) -> float:
        """By what factor the units that would suit `values` differ from these, at most."""
        moving = self.units > 0
        with np.errstate(all="ignore"):
            ratios = self._units(self.program.lift(values))[moving] / self.units[moving]
        return float(np.maximum(ratios, 1 / ratios).max(initial=1))

    def point(self, x: Floats) -> Floats:
        point = np.empty(len(x))
        _place(self.origin, self.units, x, self.program.limits, point)
        return point

    def raw_rows(self, x: Floats) -> Floats:
        self.evaluations += 1
        rows: Floats = self.program.rows(self.point(x)[:, None])[:, 0] - self.offsets
        return rows

    def evaluate(self, x: Floats) -> tuple[float, Floats]:
        """The cost and the constraints."""
        rows, costs = self.raw_rows(x), len(self.program.costs)
        return float(self.weights[:costs] @ rows[:costs]), (self.scales * rows)[self.kept]

    def multipliers(self, y: Floats) -> Floats:
        """Each row's weight in the Lagrangian."""
        weights = self.weights.copy()
        weights[self.kept] += y * self.scales[self.kept]
        return weights

    def linearise(self, x: Floats, y: Floats, gradient: Floats, stationarity: Floats) -> None:
        """Take the derivatives at `x` for the methods below. The gradients of the cost and of the
        Lagrangian go into the start of the last two arguments."""
        jacobian, hessian, point = self.program.jacobian, self.program.hessian, self.point(x)
        multipliers = self.multipliers(y)
        self.entries, self.curvatures = jacobian(point), hessian(point, multipliers).copy()
        _scale(
            jacobian.rows, jacobian.columns, self.entries, hessian.rows, hessian.columns,
            self.curvatures, self.units, self.scales, self.weights, multipliers, gradient,
            stationarity,
        )  # fmt: skip

    def factor(self, top: Floats, bottom: Floats) -> bool:
        bottom = self._padded(np.maximum(bottom, 1e-14), 1)
        return self.program.system.factor(self.curvatures, self.entries, top + self.held, bottom)

    def solve(self, top: Floats, bottom: Floats) -> tuple[Floats, Floats]:
        solution = self.program.system.solve(np.concatenate([top, self._padded(bottom, 0)]))
        return solution[: len(top)], solution[len(top) :][self.kept]

    def _padded(self, by_constraint: Floats, other: float) -> Floats:
        by_row = np.zeros(len(self.kept)) + other
        by_row[self.kept] = by_constraint
        return by_row


@kernel
def _place(origin: Floats, units: Floats, x: Floats, limits: Floats, point: Floats) -> None:
    for j in range(len(x)):
        point[j] = min(max(origin[j] + units[j] * x[j], limits[0, j]), limits[1, j])


@kernel
def _scale(
    rows: Ints, columns: Ints, entries: Floats, firsts: Ints, seconds: Ints, curvatures: Floats,
    units: Floats, scales: Floats, weights: Floats, multipliers: Floats, gradient: Floats,
    stationarity: Floats,
) -> None:  # fmt: skip
    """Put the Jacobian's `entries` and the Hessian's `curvatures` in units, with 0 for any that is
    not finite, and add up the two gradients."""
    fill(0.0, gradient)
    fill(0.0, stationarity)
    for k in range(len(entries)):
        slope = _finite(entries[k] * units[columns[k]])
        entries[k] = slope * scales[rows[k]]
        gradient[columns[k]] += slope * weights[rows[k]]
        stationarity[columns[k]] += slope * multipliers[rows[k]]
    for k in range(len(curvatures)):
        curvatures[k] = _finite(curvatures[k] * (units[firsts[k]] * units[seconds[k]]))


@inline
def _finite(value: float) -> float:
    return value if abs(value) < math.inf else 0.0
