"""A model's rates, prepared for the integrator."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from swarm.arrays import Floats
from swarm.formula.derivatives import forward
from swarm.formula.graph import Graph, Step, Value, Varying, constant
from swarm.formula.machine import Op
from swarm.formula.program import Program
from swarm.formula.sparsity import pattern
from swarm.formula.structure import ancestors
from swarm.numerics.simd import rows
from swarm.ode.equations import Equations
from swarm.ode.jacobians import Function, jacobian
from swarm.ode.rosenbrock import STAGES, Stepper, Tangents
from swarm.ode.routines import routine
from swarm.ode.sources import Source, sources_of
from swarm.ode.sparse import Factors, Sparse

_ZERO, _ONE, _TINY = constant(0), constant(1), constant(1e-100)
_WITH_TABLE = (Op.MATRIX, Op.GATHER, Op.SCATTER, Op.LOOKUP, Op.BISECT)
_CHANGING = Source.TIME | Source.STATE | Source.INPUT


class System:
    """Whatever stays the same through time is worked out once for each point, as `coefficients`.

    The rates are then a smaller graph. Its inputs are the states, the time, the coefficients, a
    reference time, and the value at that time and the slope of each column that is `varying`.
    """

    def __init__(self, equations: Equations, varying: Collection[int]) -> None:
        self.size, self.graph, self._height = equations.size, Graph(), 0
        outer, columns = equations.graph, [equations.columns[i] for i in varying]
        self.sources = sources = sources_of(equations, columns)
        changing = [i for i in ancestors(outer, equations.rates) if sources[i] & _CHANGING]
        read = {x.step for i in changing for x in outer.steps[i].operands}
        read |= {rate.step for rate in equations.rates}
        fixed = sorted(i for i in read if sources[i] and not sources[i] & _CHANGING)
        fixed.sort(key=lambda number: not sources[number] & Source.VARIABLE)
        hoisted = [Varying(number, (outer.steps[number].size,)) for number in fixed]
        self.coefficients = Function(outer, hoisted, equations.variables)

        made = {x.step: self._load(x.shape) for x in [*equations.states, equations.time, *hoisted]}
        self._states, self._time = (
            [made[x.step] for x in equations.states],
            made[equations.time.step],
        )
        self._adjustable = [made[i] for i in fixed if sources[i] & Source.VARIABLE]
        self.adjustable = sum(load.size for load in self._adjustable)
        """How many coefficients depend on the variables. They come first."""
        since = self.graph.subtract(self._time, self._load(()))
        for column in columns:
            line = self.graph.add(self._load(()), self.graph.multiply(self._load(()), since))
            made[column.step] = self.graph.varying(line)
        self._inputs = self._height
        self.rates = _copy(outer, equations.rates, changing, sources, self.graph, made)
        self._program = Program(self.graph, self.rates)
        self.programs = {"rates": self._program}
        """Those of the routines of `stepper` and `tangents`, once they are made."""

    def slopes(self, states: Floats, time: Floats, coefficients: Floats, inputs: Floats) -> Floats:
        """The rates of many points, which are along the first axis of each array."""
        return self._program(np.column_stack([states, time, coefficients, inputs]).T.copy()).T

    @cached_property
    def stepper(self) -> Stepper:
        graph, zero, inputs = self.graph, 2 * self.size, rows(self._inputs)
        [drifts] = forward(graph, self.rates, [{self._time: _ONE}])
        pairs = zip(drifts, self.rates, strict=True)
        drift = [np.zeros(rate.size) if x is None else x for x, rate in pairs]
        entries, places = jacobian(graph, self.rates, self._states)
        program = Program(graph, [*self.rates, *drift, _ZERO, *entries])
        self.programs["jacobian"] = program
        factors = Factors.of(np.where(places < 0, -1, zero + 1 + places), zero)
        return Stepper.of(routine(self._program, inputs), routine(program, inputs), factors)

    @cached_property
    def tangents(self) -> Tangents:
        graph, height = self.graph, self.size + self.adjustable
        entries, places = jacobian(graph, self.rates, [*self._states, *self._adjustable])
        direction = {load: self._load(load.shape) for load in [*self._states, self._time]}
        [changes] = forward(graph, entries, [direction])
        curved = np.repeat([change is not None for change in changes], [x.size for x in entries])
        curved_places = np.append(np.where(curved, np.cumsum(curved) - 1, -1), -1)[places]
        curvatures = [change for change in changes if change is not None]
        self.programs["slopes"] = Program(graph, [*entries, _ZERO])
        self.programs["curvatures"] = Program(graph, [*curvatures, _ZERO])
        return Tangents(
            routine(self.programs["slopes"], rows(self._inputs)),
            Sparse.of(places),
            routine(self.programs["curvatures"], rows(self._height)),
            Sparse.of(curved_places),
            *(rows(len(self.stepper.lu)), rows(height), rows(height), rows(STAGES, self.size)),
        )

    @cached_property
    def no_tangents(self) -> Tangents:
        """Of the same type as `tangents`, for a solve that does not use them."""
        stepper, empty = self.stepper, Sparse.of(np.full((1, 1), -1))
        parts = stepper.rates, empty, stepper.rates, empty
        return Tangents(*parts, stepper.lu, stepper.y, stepper.y, stepper.k)

    @cached_property
    def step_nanoseconds(self) -> float:
        """About how long sixteen lanes take over a step."""
        length = int(self._program.code[:, 5].sum() + len(self._program.code))
        entries = len(pattern(self.graph, self.rates, self.size)[0])
        return 100 + 6 * length + 30 * self.size + (10 + 0.15 * entries / self.size) * entries

    def _load(self, shape: tuple[int, ...]) -> Varying:
        load = self.graph.load(self._height, shape)
        self._height += load.size
        return load


def _copy(
    outer: Graph,
    values: Sequence[Varying],
    numbers: list[int],
    sources: list[int],
    graph: Graph,
    made: dict[int, Varying],
) -> list[Varying]:
    """`values` in `graph`, by copying the steps `numbers` that are not `made` there already."""

    def moved(value: Varying) -> Varying:
        if not sources[value.step]:
            return graph.varying(_constant(outer, value), value.shape)
        new = made[value.step]
        offset, scale = new.offset + value.offset, new.scale * value.scale
        return value._replace(step=new.step, offset=offset, scale=scale)

    for number in numbers:
        if number not in made:
            step = outer.steps[number]
            operands = [*map(moved, step.operands)]
            kinds = [sources[operand.step] for operand in step.operands]
            made[number] = _copy_step(outer, step, operands, kinds, graph)
    return [*map(moved, values)]


def _constant(graph: Graph, value: Varying) -> Floats:
    known = graph.known(value)
    if isinstance(known, Varying):
        return Program(graph, [value])(np.zeros((0, 1))).reshape(value.shape)
    return known


def _copy_step(
    outer: Graph, step: Step, operands: list[Varying], sources: list[int], graph: Graph
) -> Varying:
    first, last = operands[0], graph.known(operands[-1])
    number = None if isinstance(last, Varying) or last.ndim else float(last)
    if step.op == Op.COPY and len(operands) == 1 and not first.shift:
        return first
    if step.op == Op.DIVIDE and number and not first.shift:  # as by a compartment's volume
        return first._replace(scale=first.scale / number)
    if step.op in (Op.SQRT, Op.POWER) and sources[0] & Source.STATE:
        whole = sources[-1] == Source.COLUMN or (
            isinstance(last, np.ndarray) and not np.any(last % 1)
        )
        if not whole:
            return _root(graph, *operands)
    operands = [
        graph.settled(new) if old.plain and (step.op > Op.DIVIDE) else new
        for old, new in zip(step.operands, operands, strict=True)
    ]
    place = graph._keep(outer.constants[step.immediate]) if step.op in _WITH_TABLE else 0
    return graph._emit(step.op, (step.size,), *operands, immediate=place)


def _root(graph: Graph, base: Value, exponent: Value | None = None) -> Varying:
    """A power that is 0, and not NaN, where an amount dips below 0 by a rounding error."""
    base = graph.apply(Op.CHAIN, base, graph.apply(Op.LESS, _TINY, base))
    if exponent is None:
        return graph.varying(graph.apply(Op.SQRT, base))
    logarithm = graph.apply(Op.CHAIN, exponent, graph.apply(Op.LOG, base))
    return graph.varying(graph.apply(Op.EXP, logarithm))
