"""A primal-dual interior-point method with a filter line search (Wächter and Biegler 2006,
doi:10.1007/s10107-004-0559-y). Use it for formulas, whose sparse second derivatives are known.

Each constraint is elastic, c(x) + n − p = 0 with n, p ≥ 0 at a steep price. That keeps the Newton
system regular under redundant constraints, and takes the place of the paper's restoration phase.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.numerics.vectors import add_up
from swarm.optimizers.local import barrier as arithmetic
from swarm.optimizers.local.barrier import Bounds
from swarm.optimizers.local.scaled_program import ScaledProgram
from swarm.state import Stateful

_FIRST_PRICE, _LAST_PRICE = 1e4, 1e10
_MOST_RESTORATIONS = 6
_MOST_CRAWLS = 3


class _Step(NamedTuple):
    direction: Floats
    """In w."""
    dy: Floats
    moves: Floats
    """What the direction adds to each distance."""
    length: float


class _Standing(NamedTuple):
    """How the filter sees a point."""

    violation: float
    merit: float
    """The barrier problem's objective."""
    residual: Floats
    largest: float
    """Of the residuals."""


class InteriorPoint(Stateful):
    """Each constraint has a multiplier y. `barrier.py` describes the other unknowns."""

    def __init__(self, problem: ScaledProgram, barrier: float) -> None:
        self.problem, self.barrier, self.price = problem, float(barrier), _FIRST_PRICE
        size, count = len(problem.start), len(problem.equal)
        self.size, self.count = size, count
        lower, upper = (np.flatnonzero(np.isfinite(side)) for side in problem.box)
        places = np.concatenate([lower, upper, size + np.arange(2 * count)])
        signs = np.repeat([1.0, -1.0, 1.0], [len(lower), len(upper), 2 * count])
        pull = 1e-4 * add_up(places, signs, size + 2 * count)
        self._bounds = Bounds(places, signs, pull, np.append(1.0 * problem.equal, np.ones(count)))
        self.x, self.y = problem.start.copy(), np.zeros(count)
        self.cost, self.rows = problem.evaluate(self.x)
        room = np.where(problem.equal, 0, np.maximum(-self.rows, math.sqrt(barrier) / 10))
        slacks = np.maximum(np.append(room, np.zeros(count)), barrier / self.price)
        sides = np.append(problem.box[0, lower], problem.box[1, upper])
        self.distances = np.append(abs(self.x[places[: len(sides)]] - sides), slacks)
        self.first_slack = len(sides)
        self.z = barrier / self.distances
        self.filter: list[list[float]] = []
        self.most_violation = 1e4 * max(1.0, self._here().violation)
        self.regularisation, self.decrement = 0.0, math.inf
        self.iterations = self.restorations = self.crawls = 0
        self.finished = not math.isfinite(self.cost + self.rows.sum())
        self.converged = False

    @property
    def bounds(self) -> Bounds:
        return Bounds(*self._bounds)  # a snapshot gives back a list

    @property
    def feasible(self) -> bool:
        rows = np.where(self.problem.equal, abs(self.rows), self.rows)
        return bool(rows.max(initial=0) < 1e-7)

    def step(self) -> None:
        """One Newton step on the barrier problem."""
        self.iterations += 1
        bounds, here = self.bounds, self._here()
        gradient, stationarity, stiffness = np.empty((3, len(bounds.pull)))
        self.problem.linearise(self.x, self.y, gradient, stationarity)
        state, vectors = (bounds, self.distances, self.z), (gradient, stationarity, stiffness)
        before = self.barrier, self.price
        self._lower_barrier(*arithmetic.optimality(*state, self.y, self.price, *vectors), here)
        if self.finished or self.price != before[1]:
            return
        arithmetic.add_barrier(*state, self.barrier, *vectors)
        if not self._factor(stiffness):
            self.finished = True
            return
        newton = partial(self._newton, stationarity, stiffness)
        step = newton(here.residual)
        self.decrement = abs(float(stationarity @ step.direction))
        here = here if self.barrier == before[0] else self._here()
        if not self._search_line(here, step, float(gradient @ step.direction), newton):
            self._restore()
        self.finished |= not abs(self.x).max() < 1e25

    def gap(self) -> float:
        """How much lower the cost may yet be at the local minimum, in its own units."""
        return float((self.distances @ self.z + self.decrement) / self.problem.weights.max())

    def active(self) -> Bools:
        """Which constraints hold the point back."""
        n = slice(self.first_slack, self.first_slack + self.count)
        active: Bools = self.problem.equal | (self.distances[n] < self.z[n])
        return active

    def onto_active_set(self, margin: float) -> Floats:
        """The nearest point that lies exactly on the active bounds and constraints, or `margin`
        inside the inequalities. The barrier keeps `x` itself slightly away from them."""
        problem, x, (places, signs, *_) = self.problem, self.x.copy(), self.bounds
        bounds = np.flatnonzero((self.distances < self.z) & (places < self.size))
        held, active = places[bounds], self.active()
        x[held] = problem.box[1 * (signs[bounds] < 0), held]
        top = np.ones(self.size)
        top[held], problem.curvatures = 1e30, 0 * problem.curvatures
        if active.any() and problem.factor(top, np.where(active, 1e-12, 1e30)):
            for _ in range(3):
                gaps = np.where(active, problem.evaluate(x)[1] + margin * ~problem.equal, 0)
                x += np.where(top > 1, 0, problem.solve(0 * x, -np.nan_to_num(gaps))[0])
        x[held] -= signs[bounds]  # past the bound, to which the point is then clipped
        return x

    def _here(self) -> _Standing:
        return self._standing(self.x, self.distances, self.cost, self.rows)

    def _standing(self, x: Floats, distances: Floats, cost: float, rows: Floats) -> _Standing:
        residual = np.empty(self.count)
        violation, largest, added = arithmetic.standing(
            self.bounds, x, distances, rows, self.price, self.barrier, residual
        )
        return _Standing(violation, cost + added, residual, largest)

    def _lower_barrier(self, dual: float, low: float, high: float, here: _Standing) -> None:
        """Move on to a smaller barrier once this one's problem is solved, or finish. The products
        of the distances with their multipliers lie between `low` and `high`."""
        least = min(max(1e-9 * abs(self.cost) / max(len(self.z), 1), 1e-14), 1e-10)
        settled = self.decrement <= max(self.barrier, 1e-14 * abs(self.cost))
        settled &= here.largest < 1e-8
        if self.barrier <= 2 * least and settled and high < 100 * self.barrier:
            self.converged = self.feasible
            self.finished = self.converged or self.price >= _LAST_PRICE
            if not self.finished:
                self.price, self.barrier = 1e3 * self.price, 1e-2
                self._restore()
            return
        while self.barrier > 2 * least:
            error = max(dual, here.largest, high - self.barrier, self.barrier - low)
            if error > 10 * self.barrier and not settled:
                break
            self.barrier = max(min(0.2 * self.barrier, self.barrier**1.5), least)
            self.filter, settled = [], False

    def _factor(self, stiffness: Floats) -> bool:
        """Factor the Newton system, with as little added to the Hessian as makes it convex."""
        top, give = stiffness[: self.size], 1 / stiffness[self.size :]
        bottom, added, last = give[: self.count] + give[self.count :], 0.0, self.regularisation
        first, growth = (max(last / 3, 1e-12), 8) if last else (1e-4, 100)
        while not self.problem.factor(top + added, bottom):
            added = added * growth or first
            if added > 1e30:
                return False
        self.regularisation = added or last
        return True

    def _newton(self, stationarity: Floats, stiffness: Floats, residual: Floats) -> _Step:
        """The Newton step, with the slacks eliminated from the system, as far as it may go."""
        size, count = self.size, self.count
        free = stationarity[size:] / stiffness[size:]
        dx, dy = self.problem.solve(-stationarity[:size], free[:count] - free[count:] - residual)
        direction, moves = np.empty(len(stiffness)), np.empty(len(self.z))
        given = self.bounds, self.distances, self.barrier, stationarity, stiffness
        return _Step(direction, dy, moves, arithmetic.expand(*given, dx, dy, direction, moves))

    def _search_line(
        self, here: _Standing, step: _Step, slope: float, newton: Callable[[Floats], _Step]
    ) -> bool:
        """Move to a point that the filter accepts: one with less violation or a lower merit."""
        trial, length, residual, corrections = (
            step,
            step.length,
            here.residual,
            2 * bool(self.count),
        )
        for _ in range(30):
            x = self.x + trial.length * trial.direction[: self.size]
            distances = self.distances + trial.length * trial.moves
            cost, rows = self.problem.evaluate(x)
            there = self._standing(x, distances, cost, rows)
            # Where the constraints are nearly met, only a fall in the merit will do.
            descending = here.violation < 1e-8 * self.most_violation and slope < 0
            descending = descending and length * min(-slope, 1e100) ** 2.3 > here.violation**1.1
            if self._accepts(here, there, length * slope if descending else None):
                self._move(trial, crawling=length < 0.01 * step.length)
                self.x, self.distances, self.cost, self.rows = x, distances, cost, rows
                return True
            if corrections and here.violation <= there.violation < math.inf:
                # A second-order correction follows the constraints' curvature.
                residual, corrections = trial.length * residual + there.residual, corrections - 1
                trial = newton(residual)
            else:
                length, corrections = length / 2, 0
                trial = step._replace(length=length)
                if length < 1e-5 * step.length and not descending:
                    break
        return False

    def _accepts(self, here: _Standing, there: _Standing, fall: float | None) -> bool:
        """With the `fall` in merit that the slope predicts, this is Armijo's test."""
        noise = 1e-14 * (abs(here.merit) + abs(self.cost))
        less_violation = max(0.99999 * here.violation, 1e-13)
        if fall is None:
            good = there.violation <= less_violation
            good |= there.merit <= here.merit - 1e-8 * here.violation
        else:
            good = there.merit <= here.merit + 1e-8 * fall + noise
        good &= math.isfinite(there.merit) and there.violation < self.most_violation
        good &= all(there.violation < v or there.merit < m + noise for v, m in self.filter)
        if good and fall is None:
            self.filter.append([less_violation, here.merit])
        return good

    def _move(self, step: _Step, crawling: bool) -> None:
        """Update the multipliers. A filter that keeps the steps tiny is forgotten."""
        arithmetic.move_multipliers(self.distances, step.moves, step.length, self.barrier, self.z)
        self.y = np.minimum(np.maximum(self.y + step.length * step.dy, -self.price), self.price)
        self.crawls = self.crawls + 1 if crawling else 0
        if self.crawls == _MOST_CRAWLS:
            self.filter, self.crawls = [], 0

    def _restore(self) -> None:
        """Give the slacks the best values that meet the constraints, and forget the filter."""
        self.restorations += 1
        self.finished |= self.restorations > _MOST_RESTORATIONS or not self.count
        self.converged = self.feasible and self.barrier < 1e-8 and self.decrement < 1e-9
        self.finished |= self.converged
        if self.finished:
            return
        # The smaller of n and p solves μ/n + μ/p = their joint price, with p − n = c.
        share, gap = self.barrier / (self.price * (1 + self.problem.equal)), abs(self.rows)
        small = 2 * share * gap / (np.hypot(gap, 2 * share) + gap - 2 * share + 1e-300)
        small = np.clip(small, share, 2 * share)
        slacks = np.append(small + np.maximum(-self.rows, 0), small + np.maximum(self.rows, 0))
        self.distances[-len(slacks) :], self.z[-len(slacks) :] = slacks, self.barrier / slacks
        self.y = self.barrier / slacks[: self.count] - self.price * self.problem.equal
        self.filter, self.decrement = [], math.inf
