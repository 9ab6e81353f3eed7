"""The uncertainty of a likelihood that is known only by its values, such as a filter's.

Its measured Hessian and differences for the gradient stand in for a Jacobian, so that standard
errors, ties and profiles come from the same code as a curve's.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.driver import drive
from swarm.fitting import scatter
from swarm.fitting.intervals import Profiles
from swarm.fitting.model import LeastSquares
from swarm.fitting.penalties import Function
from swarm.fitting.runner import Runner
from swarm.fitting.ties import Ties
from swarm.fitting.uncertainty import Optimum, Uncertainty
from swarm.numerics import differences, linear_algebra
from swarm.optimizers.local.damped_step import Coordinates
from swarm.search.loop import Stop
from swarm.search.space import Space

MOST_PROFILED = 10
"""The profiles of more variables would take several times as long as the search."""


@dataclass(frozen=True, kw_only=True)
class _Curved(LeastSquares):
    cost: Callable[[Floats], float]
    """Minus the log likelihood."""
    best: Floats
    triangle: Floats
    """The Hessian's Cholesky factor at `best`. A positive variable's is kept in its logarithm."""
    probe: float
    """The step of the differences, in standard deviations."""

    @property
    def work(self) -> Floats:
        return np.ones(1)

    def _factors(self, items: Floats, groups: Ints, slopes: Ints) -> tuple[Floats, Floats]:
        points, by = items[:, : len(self.best)], self.coordinates
        costs = np.array([2 * self.cost(point) for point in points])
        factors = np.zeros((len(items), len(slopes), len(slopes) + 1))
        known, box = (
            self.triangle.diagonal() != 0,
            np.array([by.lower, by.upper])[:, : len(self.best)],
        )
        for point, cost, factor in zip(points, costs, factors, strict=True):
            if len(slopes) and known.any() and math.isfinite(cost):
                stretch = np.where(
                    (by.power[slopes] == 0) & known, self.best[slopes] / point[slopes], 1
                )
                factor[:, :-1] = triangle = self.triangle * stretch
                steps = np.zeros(len(point))
                steps[slopes[known]] = self.probe / np.linalg.norm(triangle[:, known], axis=0)
                gradient = differences.jacobian(self._batch, point, steps, box)[0, slopes[known]]
                factor[known, -1] = linear_algebra.forward(
                    triangle[known][:, known].T, np.nan_to_num(gradient)
                )
        return costs, factors

    def _batch(self, points: Floats) -> Floats:
        return np.array([self.cost(point) for point in points.T])


def uncertainty_of(
    cost: Callable[[Floats], float],
    hessian: Floats,
    space: Space,
    best: Floats,
    readings: int,
    noisy: bool,
    ties: Ties | None,
    derived: Mapping[str, Function],
) -> Uncertainty:
    """`cost` is minus the log likelihood. `hessian` has zeros for what could not be measured."""
    columns, known = np.flatnonzero(space.adjustable), hessian.any(axis=0)
    triangle = np.zeros(hessian.shape)
    if (root := linear_algebra.factor(hessian + np.diag(1.0 * ~known), 0.0)) is not None:
        triangle = root.T * known
    known = triangle.any(axis=0)
    lower, upper = space.limits.copy()
    # The size of a variable at a bound of 0 shows only in its other bound.
    usual = np.maximum(abs(best), np.where(known, 0, np.minimum((upper - lower) / 100, 1)))
    power = np.where((lower >= 0) & (best > 0) & known, 0.0, 1.0)
    by = Coordinates(columns, 0, lower, upper, power, np.ones(space.size), usual + (usual == 0))
    model = _Curved(
        coordinates=by,
        floors=np.full(1, float(readings)),
        linear=np.zeros(space.size, bool),
        cost=cost,
        best=best,
        triangle=triangle[np.ix_(columns, columns)],
        probe=0.5 if noisy else 0.01,
    )
    values, group = best[None], np.zeros(1, np.int64)
    information = ties.imposed(model, values, group, 1e4) if ties else model
    costs, factors = information.linearize(values[:, None], group[:, None])
    optimum = Optimum(values, group[None], costs[0], factors[0], model.linear, nearness=1e-3)
    fitted = np.full(1, space.dimensions - (ties.constraints.equalities if ties else 0))
    spread = scatter.of_likelihood(np.full(1, float(readings)), fitted)
    found = Uncertainty(
        ties.imposed(model, values, group, 300) if ties else model,
        optimum,
        lambda _: spread,
        derived,
    )
    if len(columns) <= MOST_PROFILED:
        runner = Runner(Stop(), 1)
        runner.end_search(math.inf)
        runner.begin(Profiles(found, runner, by.typical, 0.15 if noisy else 0.02).run(derived))
        drive(runner)
    return found
