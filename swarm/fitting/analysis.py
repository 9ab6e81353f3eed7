"""The uncertainty of a fitted curve, from its standard errors to its profile intervals."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.fitting import robust, scatter
from swarm.fitting.estimation import Estimate
from swarm.fitting.intervals import Profiles
from swarm.fitting.penalties import Function
from swarm.fitting.problem import Problem
from swarm.fitting.runner import Runner, Steps
from swarm.fitting.uncertainty import Optimum, Uncertainty
from swarm.numerics.random import Random
from swarm.optimizers.local.levenberg_marquardt import Rules

_LONG = 1e6  # if profiles take more work than about twice this, a test for linearity comes first
_MANY = 200


class Analysis:
    """Making one gives the standard errors, and `profile` then the intervals."""

    def __init__(
        self, problem: Problem, estimate: Estimate, derived: Mapping[str, Function]
    ) -> None:
        self.problem, self.estimate, self.derived = problem, estimate, derived
        values, groups, blocks = estimate.values, estimate.groups, problem.blocks(estimate.groups)
        robust.apply(problem, problem.rows, estimate.deltas)
        model = problem.final_model
        information = replace(model, terms=problem.information)
        if ties := problem.ties:
            information = ties.imposed(information, values, groups, 1e4)
        costs, factors = information.linearize(values[:, None], groups[:, None])
        if ties or problem.loss != "squared":
            costs = model.costs(values[:, None], groups[:, None])
        self.costs = costs.reshape(blocks.shape).sum(axis=1)
        precision = 1e-7 if problem.rows.states else 1e-13
        optimum = Optimum(
            values, blocks, costs[:, 0], factors[:, 0], problem.starts.kinked, precision
        )
        self.model = ties.imposed(model, values, groups, 300) if ties else model
        self.found = Uncertainty(self.model, optimum, self._scatter, derived)
        self.nearby_value: float | None = None
        """If the search ended short of an optimum, the value that a descent from there reaches."""
        self.lower_points: Floats | None = None
        """If a profile fell well below the optimum, the best values that it saw."""

    def profile(self, runner: Runner, polished: bool) -> Steps[None]:
        problem, found, model, blocks = (
            self.problem,
            self.found,
            self.model,
            self.found.optimum.blocks,
        )
        if problem.ties or not polished:  # the level from which the profiles rise is not yet known
            starts, free = (
                self.estimate.values.reshape(*blocks.shape, -1),
                np.zeros_like(model.linear),
            )
            near = yield from runner.descend(model, starts, blocks, free, Rules(1e-9, 50, 1e-3))
            short = self.costs - near.costs > 0.25 * found.scatter.rise + 1e-4 * abs(self.costs)
            if short.any() and not polished:
                self.nearby_value = float(near.costs.sum()) * problem.factor
                return
            found.optimum = found.optimum._replace(costs=model.costs(near.values, blocks).ravel())
        if problem.rows.states:  # rough ones are several times quicker, if they will do
            rough = replace(model, rows=replace(problem.rows, rough=True))
            costs = rough.costs(self.estimate.values.reshape(*blocks.shape, -1), blocks)
            gaps = costs.sum(axis=1) - found.optimum.costs.reshape(blocks.shape).sum(axis=1)
            if (abs(gaps) < 0.005 * found.scatter.rise).all():
                found.model, found.optimum = rough, found.optimum._replace(costs=costs.ravel())
        many = len(blocks) >= _MANY
        long = model.work.sum() * model.width > _LONG and not (problem.ties or problem.rows.states)
        profiles = Profiles(
            found,
            runner,
            problem.starts.usual,
            0.15 if many else 0.02,
            self._straight if long else None,
        )
        yield from profiles.run(self.derived)
        if profiles.lowest.min() < (-1 if many else 0):
            self.lower_points = profiles.lower_points

    def _scatter(self, determined: Floats) -> scatter.Scatter:
        problem, (groups, values, *_) = self.problem, self.estimate
        copies = np.where(problem.each, len(groups) // len(self.costs), 1)
        count = determined + copies[problem.used & problem.space.free & problem.space.whole].sum()
        if ties := problem.ties:
            count -= ties.constraints.equalities * copies[ties.function.uses].max(initial=1)
        return scatter.of_fit(problem, values, groups, self.costs, count)

    def _straight(self, moves: Floats) -> Bools:
        """Tested on a sample of the rows, by how much the curve bends along each move. Refitting
        would undo the part of a moderate bend that the other variables can follow (Bates and Watts
        1980), so that part does not count."""
        model, (groups, values, *_) = self.problem.final_model, self.estimate
        model = replace(model, terms=self.problem.squares, rows=model.rows.sample(2_000, Random(0)))
        points = values + np.concatenate([moves, -moves, 0 * moves])
        residuals = model.residuals(points, groups.repeat(len(points)))
        ahead, behind, centre = residuals.reshape(3, len(moves), -1)
        bend, change = ahead + behind - 2 * centre, ahead - behind
        program = model.program(model.terms, model.coordinates.columns)
        slopes = model.rows.cells(program, values, groups, slice(1, 1 + model.width))
        tangents = np.linalg.qr(np.nan_to_num(slopes.T, posinf=0, neginf=0))[0]
        parts = [bend, change, bend - bend @ tangents @ tangents.T]
        whole, size, across = np.linalg.norm(parts, axis=2)
        along = np.vecdot(bend, change) / size
        return np.asarray((np.hypot(across, along) <= 0.02 * size) & (whole <= 0.5 * size))
