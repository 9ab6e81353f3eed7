"""A problem of formulas, in the standard form that Newton's method and the exact engine take."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from swarm.arrays import Floats
from swarm.formula.derivatives import gradient
from swarm.formula.epigraph import epigraph
from swarm.formula.graph import Graph, Value, Varying
from swarm.formula.intervals import Intervals
from swarm.formula.jacobians import Hessian, Stacked
from swarm.formula.machine import Op
from swarm.formula.partials import PARTIALS
from swarm.formula.program import Program
from swarm.formula.sparsity import TooDenseError
from swarm.formula.structure import LINEAR_OPS, ancestors, degrees
from swarm.numerics.random import Random
from swarm.numerics.saddle_point import SaddlePoint
from swarm.search.constraints import Constraints
from swarm.search.space import Space

_SMOOTH = PARTIALS.keys() - {Op.ABS, Op.MINIMUM, Op.MAXIMUM, Op.WHERE, Op.MODULO}
_SMOOTH |= LINEAR_OPS | {Op.LOAD, Op.FILL, Op.CONSTANT}
_MOST_WORK = 2e9  # operations in one Newton step, which nothing can interrupt


class NonlinearProgram:
    """Rows of costs, to be minimised, then of inequalities (≤ 0), then of equalities (= 0).

    Its points are the variables' values, followed by those that the epigraph form adds. Each
    part is compiled when it is first used.
    """

    def __init__(
        self,
        graph: Graph,
        inputs: Sequence[Varying],
        costs: Sequence[Value],
        space: Space,
        constraints: Constraints | None,
    ) -> None:
        self.space, self.costs, self._given = space, list(costs), (graph, list(inputs))
        blocks = constraints.blocks if constraints else []
        split = sum(not equal for equal in constraints.equal) if constraints else 0
        self.graph, added, more = epigraph(
            graph, [*costs, *blocks[:split]], blocks[split:], space.size
        )
        self.inputs, self._added = [*inputs, *added], added
        self.blocks = [*costs, *blocks[:split], *more, *blocks[split:]]
        self.size, self.count = (sum(x.size for x in xs) for xs in (self.inputs, self.blocks))
        self.equal = np.arange(self.count) >= self.count - sum(x.size for x in blocks[split:])
        self.strict = np.zeros(self.count, bool)
        if constraints:
            given = constraints.strict[: constraints.inequalities]
            self.strict[len(costs) : len(costs) + len(given)] = given
        extra = np.ones(self.size - space.size)
        limits = space.values(space.limits.T.copy()).T
        self.limits = np.hstack([limits, np.outer([-np.inf, np.inf], extra)]).copy("C")
        self.real = np.append(space.adjustable, extra > 0)

    @cached_property
    def rows(self) -> Program:
        return Program(self.graph, self.blocks)

    @cached_property
    def jacobian(self) -> Stacked:
        return Stacked(self.graph, self.blocks, self.inputs, apart=len(self.costs))

    @cached_property
    def hessian(self) -> Hessian:
        return Hessian(self.graph, self.blocks, self.inputs)

    @cached_property
    def system(self) -> SaddlePoint:
        hessian, jacobian = self.hessian, self.jacobian
        entries = (hessian.rows, hessian.columns), (jacobian.rows, jacobian.columns)
        return SaddlePoint(self.size, self.count, *entries)

    @cached_property
    def work(self) -> float:
        """About how many operations a Newton step takes; infinite if they are too many."""
        try:
            work = self.jacobian.work + self.hessian.work + self.system.work
        except TooDenseError:
            return np.inf
        return work if work <= _MOST_WORK else np.inf

    @cached_property
    def cost_and_gradient(self) -> Program:
        """The first cost as it was written, and its gradient in the variables alone."""
        graph, inputs = self._given
        return Program(graph, [self.costs[0], *gradient(graph, self.costs[0], inputs)])

    @cached_property
    def intervals(self) -> Intervals:
        return Intervals(self.graph, self.blocks, self.limits)

    @cached_property
    def least_cost(self) -> float:
        """A value that the first cost cannot go below, by interval arithmetic."""
        return float(Intervals(self._given[0], self.costs[:1], self.limits)(self.costs[0])[0, 0])

    @cached_property
    def spread(self) -> float:
        """How much the first cost varies among a few random points."""
        with np.errstate(all="ignore"):
            costs = self._sample[0][np.isfinite(self._sample[0])]
            spread = np.ptp(costs) if len(costs) else 0
        return float(spread) or float(abs(costs).max(initial=0)) or 1.0

    @property
    def negligible(self) -> float:
        """A cost that counts as 0. With discrete variables, a tiny cost may be the whole point."""
        return (1e-15 if self.space.discrete.any() else 1e-11) * min(self.spread, 1.0)

    @cached_property
    def row_sizes(self) -> Floats:
        """Each row's usual size, if that is far below 1, and else 1."""
        sizes = np.sort(abs(self._sample), axis=1)[:, -3]
        return np.where((sizes > 0) & (sizes < 1e-2), sizes, 1.0)

    @cached_property
    def _sample(self) -> Floats:
        lower, upper = self.space.box[:, :, None]
        values = self.space.decode(lower + (upper - lower) * Random(0).uniform(len(lower), 9))
        added = [self._lifting(values)] if self._added else []
        return self.rows(np.vstack([values, *added])).copy()

    @property
    def constrained(self) -> bool:
        return self.count > len(self.costs)

    @cached_property
    def degree(self) -> int:
        return max(degrees(self.graph, self.blocks, self.inputs))

    @cached_property
    def relaxable(self) -> bool:
        """Whether the rows are smooth in the discrete variables too, between their values."""
        ordered = not (self.space.labels or self.space.permutations)
        return ordered and self._smooth_in(self.inputs)

    @cached_property
    def smooth(self) -> bool:
        """Whether every row has second derivatives in the real variables, wherever it is valid."""
        starts = np.cumsum([0, *(x.size for x in self.inputs[:-1])])
        return self._smooth_in([*compress(self.inputs, np.logical_or.reduceat(self.real, starts))])

    def _smooth_in(self, inputs: Sequence[Varying]) -> bool:
        moving = {x.step for x in inputs}
        for number in ancestors(self.graph, self.blocks):
            step = self.graph.steps[number]
            places = [k for k, operand in enumerate(step.operands) if operand.step in moving]
            selects = step.op in (Op.WHERE, Op.PICK) and len(step.operands) - 1 not in places
            if places and not (step.op in _SMOOTH or selects):
                return False
            moving.update([number] if places else ())
        return True

    def lift(self, values: Floats) -> Floats:
        """The point that belongs to the variables' `values`."""
        if not self._added:
            return values.copy()
        return np.append(values, self._lifting(values[:, None].copy())[:, 0])

    @cached_property
    def _lifting(self) -> Program:
        return Program(self._given[0], self._added)
