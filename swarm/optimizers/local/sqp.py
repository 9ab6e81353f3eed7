"""Sequential quadratic programming (Powell 1978, doi:10.1007/BFb0067703), over the real variables.

It is for an objective that is known only by its values, whose gradient it takes by differences.
The constraints are formulas, and have exact derivatives.
"""

import math

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.numerics import linear_algebra
from swarm.numerics.differences import Differences
from swarm.optimizers.base import Run, Task, Terms

_MARGIN = 1e-11  # aim this far inside each constraint, so that rounding leaves the point feasible
_ITERATIONS = 400


class Sqp(Run):
    """From `start`, feasible or not, to a local minimum that meets the constraints."""

    inspects = solves = True

    def __init__(self, task: Task, start: Floats) -> None:
        self.task, self.axes = task, np.flatnonzero(task.grain == 0)
        self.x, self.trial = start.copy(), start.copy()
        self.width = np.diff(task.box[:, self.axes], axis=0)[0]
        self.equalities = task.constraints.equalities if task.constraints else 0
        # Terms are the objective, the inequalities' excesses and the equalities' gaps. Steps are
        # in widths of the box.
        self.terms, self.seen = np.empty(0), np.empty((0, 0))
        self.slopes, self.hessian = np.empty((0, 0)), np.eye(len(self.axes))
        self.step = np.zeros(len(self.axes))
        self.multipliers = np.zeros(task.inequalities + self.equalities)
        self.penalties = self.multipliers.copy()
        self.probes: Differences | None = None
        self.iteration = self.tries = 0

    def ask(self, progress: float) -> Floats:
        return self.probes.ask() if self.probes else self.trial[:, None].copy()

    def inspect(self, terms: Terms) -> None:
        known = self.task.constraints.inequalities if self.task.constraints else 0
        measured = [] if terms.excess is None else [terms.excess[known : self.task.inequalities]]
        self.seen = np.vstack([terms.objective, *measured])

    def tell(self, costs: Floats) -> None:
        with np.errstate(all="ignore"):
            if self.probes is None:
                self._judge(np.concatenate([self.seen[:, 0], self._rows(self.trial)]))
            elif self.probes.tell(self.seen):
                slopes, self.probes = self.probes.slopes(self.terms[: len(self.seen)]), None
                try:
                    self._aim(np.vstack([slopes, self._jacobian()]) * self.width)
                except (np.linalg.LinAlgError, RuntimeError, ValueError):
                    self.finished = True  # the quadratic model is numerically spent

    def _rows(self, point: Floats) -> Floats:
        if not (constraints := self.task.constraints):
            return np.empty(0)
        return constraints.rows(constraints.space.decode(point[:, None].copy()))[:, 0]

    def _jacobian(self) -> Floats:
        if not (constraints := self.task.constraints):
            return np.empty((0, len(self.axes)))
        space, point = constraints.space, self.x[:, None].copy()
        rows = np.arange(constraints.inequalities + constraints.equalities)
        slopes: Floats = constraints.jacobian.dense(space.decode(point), rows)[0][:, space.free]
        slopes *= space.slopes(point).T
        return np.nan_to_num(slopes[:, self.axes], posinf=0, neginf=0)

    def _merit(self, terms: Floats) -> float:
        inequalities, gaps = np.split(terms[1:], [self.task.inequalities])
        return float(terms[0] + self.penalties @ np.append(inequalities.clip(min=0), abs(gaps)))

    def _judge(self, terms: Floats) -> None:
        """Accept the trial point, or shorten the step."""
        valid = np.isfinite(terms).all()
        if valid and (not self.iteration or self._merit(terms) < self._merit(self.terms)):
            self.x, self.terms, self.iteration = self.trial.copy(), terms, self.iteration + 1
            self.probes = Differences(
                self.x, self.axes, 1e-8 * self.width, self.task.box, False, len(self.seen)
            )
            self.finished = self.iteration > _ITERATIONS
        else:
            self.tries += 1
            self.finished = not self.iteration or self.tries > 8
            self._try(0.3 * self.step)

    def _try(self, step: Floats) -> None:
        lower, upper = self.task.box[:, self.axes]
        self.step = step
        self.trial[self.axes] = np.clip(self.x[self.axes] + step * (upper - lower), lower, upper)

    def _aim(self, slopes: Floats) -> None:
        if self.iteration == 1:
            self.hessian *= 3 * abs(slopes[0]).max() or 1.0
        else:
            self._learn(np.append(1.0, self.multipliers) @ (slopes - self.slopes))
        self.slopes, self.tries = slopes, 0
        norms = np.linalg.norm(slopes[1:], axis=1)
        norms[norms == 0] = math.inf  # no step here can change such a constraint
        lower, upper = self.task.box[:, self.axes]
        place = (self.x[self.axes] - lower) / (upper - lower)
        rows, distances = slopes[1:] / norms[:, None], self.terms[1:] / norms
        equal = np.arange(len(rows)) >= self.task.inequalities
        # Where the linearised constraints conflict, ask for less of each repair.
        for share, margin in ((1.0, _MARGIN), (1.0, -0.1 * _MARGIN), (0.3, 0), (0.03, 0), (0, 0)):
            aims = distances + margin * ((norms < math.inf) & ~equal)
            room = -np.where(equal | (aims > 0), share * aims, aims)
            if solution := _step(self.hessian, slopes[0], rows, room, equal, place):
                self.multipliers = solution[1] / norms
                wanted = 1.5 * abs(self.multipliers)
                self.penalties = np.maximum(wanted, (wanted + self.penalties) / 2)
                self._try(solution[0])
                break
        self.finished = not solution or not abs(self.step).max() > 1e-13

    def _learn(self, change: Floats) -> None:
        """The BFGS update, damped so that the Hessian stays positive definite."""
        image = self.hessian @ self.step
        expected, found = self.step @ image, self.step @ change
        if found < 0.2 * expected:
            change = image + 0.8 * expected / (expected - found) * (change - image)
        self.hessian += np.outer(change, change / (self.step @ change))
        self.hessian -= np.outer(image, image / expected)


def _step(
    hessian: Floats, slope: Floats, rows: Floats, room: Floats, equal: Bools, place: Floats
) -> tuple[Floats, Floats] | None:
    """The least ½pᵀHp + slope·p with 0 ≤ place + p ≤ 1 and rows·p ≤ room, or = where `equal`, and
    its multipliers. The equalities are met by searching only their null space."""
    limits = np.vstack([rows[~equal], np.eye(len(place)), -np.eye(len(place))])
    bounds = np.concatenate([room[~equal], 1 - place, place])
    if not equal.any():
        solution = _quadratic_programme(hessian, slope, limits, bounds)
        return solution and (solution[0], solution[1][: len(rows)])
    left, sizes, right = np.linalg.svd(rows[equal])
    rank = np.count_nonzero(sizes > 1e-10)
    inverse, basis = right[:rank].T / sizes[:rank] @ left[:, :rank].T, right[rank:].T
    step, forces = inverse @ room[equal], np.zeros(len(limits))
    if basis.size:
        reduced = (basis.T @ hessian @ basis, basis.T @ (slope + hessian @ step))
        if not (solution := _quadratic_programme(*reduced, limits @ basis, bounds - limits @ step)):
            return None
        step, forces = step + basis @ solution[0], solution[1]
    balance = -inverse.T @ (slope + hessian @ step + limits.T @ forces)
    return step, np.append(forces[: len(rows) - len(balance)], balance)


def _quadratic_programme(
    hessian: Floats, slope: Floats, rows: Floats, room: Floats
) -> tuple[Floats, Floats] | None:
    """The least ½pᵀHp + slope·p with rows·p ≤ room, and its multipliers.

    As a least-distance problem (Lawson and Hanson 1974, chapter 23), over a growing set of the
    constraints that would otherwise be broken.
    """
    from scipy.optimize import nnls

    if (lower := linear_algebra.factor(hessian, 0.0)) is None:
        return None
    step = free = -linear_algebra.solve(lower, slope)
    excess, multipliers = rows @ free - room, np.zeros(len(rows))
    working = np.zeros(len(rows), bool)
    while (broken := (rows @ step > room + 0.1 * _MARGIN) & ~working).any():
        working |= broken
        normals = linear_algebra.forward(lower, rows[working].T)
        if not (norms := np.linalg.norm(normals, axis=0)).all():
            return None
        scale = (excess[working] / norms).max()
        system = np.vstack([normals, excess[working] / scale]) / norms
        weights = nnls(system, np.eye(len(system))[-1])[0]
        slack = 1 - system[-1] @ weights
        if slack < 1e-10:
            return None
        multipliers[working] = weights * scale / slack / norms
        step = free - linear_algebra.solve(lower, multipliers[working] @ rows[working])
    return step, multipliers
