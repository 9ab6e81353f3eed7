"""A graph's steps as SCIP's expressions, one for each element."""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pyscipopt as scip
from pyscipopt.scip import buildGenExprObj

from swarm.arrays import Floats
from swarm.formula.graph import Graph, Step, Value, Varying, constant, fold
from swarm.formula.machine import Op
from swarm.formula.structure import ancestors
from swarm.optimizers.exact.jumps import Jumps, is_truth
from swarm.optimizers.exact.size import JUMPS

Element = Any
"""A float, an expression of SCIP's, or a `Table`."""


class InexpressibleError(Exception):
    """The problem uses something that SCIP has no expression for."""


class Table(NamedTuple):
    """A function of one discrete variable, as its result at each of that variable's levels."""

    row: int
    results: Floats


def _tanh(x: Element) -> Element:
    return 1 - 2 * (scip.exp(2 * x) + 1) ** -1


def _power(base: Element, exponent: Element) -> Element:
    if isinstance(exponent, float):
        return buildGenExprObj(base) ** exponent
    if not isinstance(base, float) or base <= 0:
        raise InexpressibleError  # exp(y·log x) would lose the points where x ≤ 0
    return scip.exp(exponent * math.log(base))


def _multiply(a: Element, b: Element) -> Element:
    """Multiplied out only up to a quadratic, since a product of sums can have very many terms."""
    if isinstance(a, float) or isinstance(b, float):
        return a * b
    polynomial = isinstance(a, scip.Expr) and isinstance(b, scip.Expr)
    if polynomial and a.degree() + b.degree() <= 2 and min(len(a.terms), len(b.terms)) == 1:
        return a * b
    return buildGenExprObj(a) * buildGenExprObj(b)


def _square(x: Element) -> Element:
    plain = isinstance(x, scip.Expr) and len(x.terms) == 1 and x.degree() == 1
    return x * x if plain else _power(x, 2.0)


_FUNCTIONS: dict[Op, Callable[..., Element]] = {
    Op.ADD: operator.add,
    Op.MULTIPLY: _multiply,
    Op.SQUARE: _square,
    Op.DIVIDE: lambda a, b: a / b if isinstance(b, float) else _multiply(a, _power(b, -1.0)),
    Op.POWER: _power,
    Op.SQRT: scip.sqrt,
    Op.EXP: scip.exp,
    Op.EXPM1: lambda x: scip.exp(x) - 1,
    Op.LOG: scip.log,
    Op.LOG2: lambda x: scip.log(x) / math.log(2),
    Op.LOG10: lambda x: scip.log(x) / math.log(10),
    Op.LOG1P: lambda x: scip.log(1 + x),
    Op.SIN: scip.sin,
    Op.COS: scip.cos,
    Op.TAN: lambda x: scip.sin(x) / scip.cos(x),
    Op.SINH: lambda x: (scip.exp(x) - scip.exp(-x)) / 2,
    Op.COSH: lambda x: (scip.exp(x) + scip.exp(-x)) / 2,
    Op.TANH: _tanh,
    Op.ABS: abs,
    Op.MINIMUM: lambda a, b: (a + b - abs(a - b)) / 2,
    Op.MAXIMUM: lambda a, b: (a + b + abs(a - b)) / 2,
}


class Expressions:
    """`inputs` has an element for each input row. `tabulate` gives an expression's table, if it is
    affine in one discrete variable, and `expand` gives a table's expression. If the problem is
    `separable`, tables serve even where SCIP has an expression."""

    def __init__(
        self,
        graph: Graph,
        outputs: Sequence[Value],
        inputs: list[Element],
        tabulate: Callable[[Element], Table | None],
        expand: Callable[[Table], Element],
        separable: bool,
        jumps: Jumps,
    ) -> None:
        self._separable, self._jumps = separable, jumps
        self._graph, self._inputs, self._tabulate, self._expand = graph, inputs, tabulate, expand
        self._found: dict[int, list[Element]] = {}
        self._powers: dict[int, tuple[Varying, int]] = {}
        for number in ancestors(graph, outputs):
            self._found[number] = self._of_step(number, graph.steps[number])

    def __call__(self, value: Value) -> list[Element]:
        """The elements of `value`, none of them a table."""
        return [*map(self._plain, self._elements(value))]

    def _plain(self, element: Element) -> Element:
        return self._expand(element) if isinstance(element, Table) else element

    def _elements(self, value: Value) -> list[Element]:
        if not isinstance(value, Varying):
            if not np.isfinite(value).all():
                raise InexpressibleError
            return list(value.ravel().tolist())
        if not math.isfinite(value.scale + value.shift):
            raise InexpressibleError
        elements = self._found[value.step][value.offset : value.offset + value.size]
        return elements if value.plain else [_affine(x, value.scale, value.shift) for x in elements]

    def _of_step(self, number: int, step: Step) -> list[Element]:
        graph, op = self._graph, step.op
        if op == Op.LOAD:
            return self._inputs[step.immediate : step.immediate + step.size]
        if not step.operands:
            known = graph.known(Varying(number, (step.size,)))
            return self._elements(graph.broadcast(known, (step.size,)))
        if (power := self._as_power(number, step)) and power[1] > 2:
            bases = self._elements(power[0])
            return [self._apply(Op.POWER, base, float(power[1])) for base in bases]
        operands = [*map(self._elements, step.operands)]
        if op == Op.COPY:
            return [element for operand in operands for element in operand]
        if op < Op.LOAD:
            return [self._apply(op, *elements) for elements in zip(*operands, strict=True)]
        return self._of_rows(step, operands[0])

    def _as_power(self, number: int, step: Step) -> tuple[Varying, int] | None:
        """The graph spells x³ as x²·x, but SCIP bounds a power more tightly than a product."""
        first, last = step.operands[0], step.operands[-1]
        whole = first.plain and first.size == self._graph.steps[first.step].size
        base, exponent = self._powers.get(first.step if whole else -1, (first, 1))
        if step.op == Op.SQUARE or (step.op == Op.MULTIPLY and base == last):
            self._powers[number] = base, 2 * exponent if step.op == Op.SQUARE else exponent + 1
        return self._powers.get(number)

    def _of_rows(self, step: Step, rows: list[Element]) -> list[Element]:
        graph = self._graph
        match step.op:
            case Op.REPEAT:
                return rows * step.size
            case Op.GATHER:
                return [rows[place] for place in graph.places(step)]
            case Op.SUM:
                return [self._sum(rows)]
            case Op.CUMSUM:
                return [self._sum(rows[: end + 1]) for end in range(len(rows))]
            case Op.SCATTER:
                groups: list[list[Element]] = [[] for _ in range(step.size)]
                for place, element in zip(graph.places(step).tolist(), rows, strict=True):
                    groups[place].append(element)
                return [*map(self._sum, groups)]
            case Op.MATRIX:
                matrix = graph.constants[step.immediate].tolist()
                pairs = (zip(weights, rows, strict=True) for weights in matrix)
                return [self._sum([_affine(x, w, 0) for w, x in row if w]) for row in pairs]
            case Op.LEAST | Op.GREATEST if len(rows) <= 6:
                op = Op.MINIMUM if step.op == Op.LEAST else Op.MAXIMUM
                return [reduce(lambda a, b: self._apply(op, a, b), rows)]
            case Op.LOOKUP:
                table = graph.constants[step.immediate].ravel()
                return [self._folded(lambda places: _look_up(table, places), [x]) for x in rows]
        raise InexpressibleError

    def _sum(self, elements: list[Element]) -> Element:
        if all(isinstance(element, float) for element in elements):
            return float(sum(elements))
        terms = [*map(self._plain, elements)]
        general = [term for term in terms if not isinstance(term, float | scip.Expr)]
        polynomial = scip.quicksum(term for term in terms if isinstance(term, float | scip.Expr))
        return sum(general, polynomial)

    def _apply(self, op: Op, *elements: Element) -> Element:
        rows = {x.row if isinstance(x, Table) else -1 for x in elements if not isinstance(x, float)}
        if op == Op.WHERE:
            return self._where(*elements)
        if op in JUMPS:
            return self._jump(op, elements)
        if op not in _FUNCTIONS or (len(rows) <= 1 and -1 not in rows):
            return self._folded(lambda *numbers: fold(op, *numbers), elements)
        if self._separable and (table := self._moderate_table(op, elements)):
            return table
        return _FUNCTIONS[op](*map(self._plain, elements))

    def _jump(self, op: Op, elements: Sequence[Element]) -> Element:
        with suppress(InexpressibleError):
            return self._folded(lambda *numbers: fold(op, *numbers), elements)
        # To expand a table rules out its invalid levels, though a comparison there is just false.
        valid = all(np.isfinite(x.results).all() for x in elements if isinstance(x, Table))
        if not valid or (found := self._jumps(op, *map(self._plain, elements))) is None:
            raise InexpressibleError
        return found

    def _moderate_table(self, op: Op, elements: Sequence[Element]) -> Table | None:
        """That of a curved step, unless its sizes are such as SCIP would misjudge."""
        known = [isinstance(element, float) for element in elements]
        if op == Op.ADD or (op == Op.MULTIPLY and any(known)) or (op == Op.DIVIDE and known[1]):
            return None
        with suppress(InexpressibleError):
            table = self._folded(lambda *numbers: fold(op, *numbers), elements)
            sizes = abs(table.results[np.isfinite(table.results) & (table.results != 0)])
            if ((sizes > 1e-6) & (sizes < 1e6)).all():
                return Table(*table)
        return None

    def _folded(self, function: Callable[..., Floats], elements: Sequence[Element]) -> Element:
        """Any function at all of constants and of one discrete variable."""
        tables = [x if isinstance(x, float | Table) else self._tabulate(x) for x in elements]
        rows = {table.row if table else -1 for table in tables if not isinstance(table, float)}
        if len(rows) > 1 or -1 in rows:
            raise InexpressibleError
        results = function(*(constant(x.results if isinstance(x, Table) else x) for x in tables))
        return Table(rows.pop(), results) if rows else float(results)

    def _where(self, chosen: Element, other: Element, condition: Element) -> Element:
        if is_truth(condition) and not self._tabulate(condition):
            return _either(condition, chosen, other)
        holds = self._folded(lambda numbers: constant(numbers != 0), [condition])
        if isinstance(holds, float):
            return chosen if holds else other
        if all(
            isinstance(x, float) or (isinstance(x, Table) and x.row == holds.row)
            for x in (chosen, other)
        ):
            return self._folded(lambda *numbers: fold(Op.WHERE, *numbers), [chosen, other, holds])
        return _either(self._expand(holds), chosen, other)


def _either(holds: Element, chosen: Element, other: Element) -> Element:
    # SCIP would demand that both branches be valid, which is sure only of polynomials.
    if not all(isinstance(x, float | scip.Expr) for x in (chosen, other)):
        raise InexpressibleError
    return other + _multiply(holds, chosen - other)


def _affine(element: Element, scale: float, shift: float) -> Element:
    if isinstance(element, Table):
        return Table(element.row, scale * element.results + shift)
    scaled = element if scale == 1 else scale * element
    return scaled + shift if shift else scaled


def _look_up(table: Floats, places: Floats) -> Floats:
    valid = (places % 1 == 0) & (-len(table) <= places) & (places < len(table))
    return np.where(valid, table[np.where(valid, places, 0).astype(int)], np.nan)
