"""A program printed as Python, for Numba to compile for the processor or for a GPU.

Each number is worked out where it is first needed, so no vector is ever stored. A sum over a long
vector becomes a loop, and everything else is written out element by element. The text holds only
numbers and names of our own, and nothing that a user wrote.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.formula import machine
from swarm.formula.graph import Step, Varying
from swarm.formula.machine import Op
from swarm.numerics import functions

SHORT_SUM = 32
"""Sums of more terms than this are loops, where there are loops at all."""
_MOST_STATEMENTS = 1000  # a few seconds of compiling

_EXPRESSIONS = {
    Op.ADD: "{0} + {1}",
    Op.MULTIPLY: "{0} * {1}",
    Op.CHAIN: "0.0 if ({0} == 0) | ({1} == 0) else {0} * {1}",
    Op.SQUARE: "{0} * {0}",
    Op.DIVIDE: "{0} / {1}",
    Op.SIN: "math.sin({0})",
    Op.COS: "math.cos({0})",
    Op.EXP: "exp({0})",
    Op.LOG: "log({0})",
    Op.TANH: "tanh({0})",
    Op.POWER: "math.pow({0}, {1})",
    Op.FADDEEVA_REAL: "faddeeva({0}, {1})[0]",
    Op.FADDEEVA_IMAG: "faddeeva({0}, {1})[1]",
    Op.SQRT: "math.sqrt({0})",
    Op.ABS: "abs({0})",
    Op.FLOOR: "np.floor({0})",
    Op.MINIMUM: "least({0}, {1})",
    Op.MAXIMUM: "-least(-{0}, -{1})",
    Op.LESS: "np.float64({0} < {1})",
    Op.LESS_EQUAL: "np.float64({0} <= {1})",
    Op.EQUAL: "np.float64({0} == {1})",
    Op.WHERE: "{0} if {2} else {1}",
}
REDUCTIONS = {
    Op.SUM: (Op.ADD, "0.0"),
    Op.LEAST: (Op.MINIMUM, "inf"),
    Op.GREATEST: (Op.MAXIMUM, "-inf"),
}
"""How each combines two numbers, and what it starts from."""
_NAMES = vars(functions) | vars(machine) | {"inf": math.inf, "nan": math.nan, "at": np.uint64}


class UnprintableError(Exception):
    """Only the machine can run this program."""


class Listing(NamedTuple):
    steps: list[Step]
    """A graph's steps, and then a STORE for each output."""
    tables: list[Floats]
    """The graph's constants."""
    starts: dict[int, int]
    """Where each of those begins among the program's."""


@dataclass(eq=False)
class Block:
    """Statements, and the names of the expressions that they have worked out."""

    lines: list[str] = field(default_factory=list)
    names: dict[object, str] = field(default_factory=dict)


class Index(NamedTuple):
    """A place in a vector: a number, or that added to a variable which `block` knows."""

    block: Block
    offset: int
    variable: str = ""

    def __str__(self) -> str:
        return f"at({self.variable} + {self.offset})" if self.variable else str(self.offset)

    def plus(self, offset: int) -> "Index":
        return self._replace(offset=self.offset + offset)


class Reduction(NamedTuple):
    op: Op
    name: str
    term: str


class Printer:
    """Prints what one lane does. `setup` holds what is the same in all lanes."""

    def __init__(self, listing: Listing, load: Callable[[Index], str] | None = None) -> None:
        """`load` gives the text that reads an input row."""
        self._steps, self._tables, self._starts = listing
        self._load = load or (lambda row: f"inputs[{row}, lane]")
        self.setup, self.body = Block(), Block()
        self._serials = count()

    def outputs(self) -> list[str]:
        """Print the body, and name each row of the outputs."""
        stored = [step.operands[0] for step in self._steps if step.op == Op.STORE]
        if sum(value.size for value in stored) > _MOST_STATEMENTS:
            raise UnprintableError
        try:
            self._prepare(stored)
            return [self._raw(value, self._at(i)) for value in stored for i in range(value.size)]
        except RecursionError:
            raise UnprintableError from None

    def stores(self, place: str = "outputs[{}, lane]") -> list[str]:
        """Print the body, and answer the statements that put each output row in its `place`."""
        return [f"{place.format(row)} = {name}" for row, name in enumerate(self.outputs())]

    def _prepare(self, stored: Sequence[Varying]) -> None:
        """Print whatever must come before the outputs."""

    def _at(self, offset: int) -> Index:
        return Index(self.body, offset)

    def _let(self, block: Block, expression: str) -> str:
        if expression not in block.names:
            name = block.names[expression] = self._new_name()
            block.lines.append(f"{name} = {expression}")
        return block.names[expression]

    def _new_name(self) -> str:
        if (serial := next(self._serials)) > _MOST_STATEMENTS:
            raise UnprintableError
        return f"v{serial}"

    def _scaled(self, value: Varying, index: Index) -> str:
        """As the machine scales and shifts, with one rounding."""
        name, scale, shift = self._raw(value, index), float(value.scale), float(value.shift)
        shifted = shift != 0 or math.copysign(1, shift) > 0
        if scale != 1 and shifted:
            return self._let(index.block, f"multiply_add({scale}, {name}, {shift})")
        text = f"{name} + {shift}" if shifted else f"{scale} * {name}"
        return self._let(index.block, text) if shifted or scale != 1 else name

    def _raw(self, value: Varying, index: Index) -> str:
        index = index.plus(value.offset) if self._steps[value.step].size > 1 else self._at(0)
        if (key := (value.step, index)) not in index.block.names:
            index.block.names[key] = self._element(self._steps[value.step], index)
        return index.block.names[key]

    def _constant(self, step: Step, index: Index) -> str:
        place = index.plus(self._starts[step.immediate])
        return self._let(index.block if index.variable else self.setup, f"constants[{place}]")

    def _element(self, step: Step, index: Index) -> str:
        op, block, operands = step.op, index.block, step.operands
        match op:
            case Op.LOAD:
                return self._let(block, self._load(index.plus(step.immediate)))
            case Op.FILL | Op.CONSTANT:
                return self._constant(step, self._at(0) if op == Op.FILL else index)
            case Op.REPEAT:
                return self._raw(operands[0], self._at(0))
            case Op.COPY if len(operands) == 1:
                return self._scaled(operands[0], index)
            case Op.LOOKUP:
                start, size = self._starts[step.immediate], self._table(step).size
                place = self._let(block, f"place_of({self._raw(operands[0], index)}, {size})")
                return self._let(block, f"constants[{start} + {place}] if {place} >= 0 else nan")
            case Op.BISECT:
                start, size = self._starts[step.immediate], self._table(step).size
                number = self._raw(operands[0], index)
                return self._let(block, f"bisect(constants[{start}:{start + size}], {number})")
            case _ if op < Op.J0 and op != Op.COPY:
                scaled = [self._scaled(operand, index) for operand in operands[:2]]
                return self._apply(op, block, *scaled, *(self._raw(x, index) for x in operands[2:]))
        return (
            self._in_loop(step, index) if index.variable else self._written_out(step, index.offset)
        )

    def _apply(self, op: Op, block: Block, *names: str) -> str:
        return self._let(block, expression(op, *names))

    def _table(self, step: Step) -> Floats:
        return self._tables[step.immediate].ravel()

    def _written_out(self, step: Step, place: int) -> str:
        """An element of a step that moves or combines rows."""
        op, body, (first, *_) = step.op, self.body, step.operands
        if op == Op.COPY:
            for operand in step.operands:
                if place < operand.size:
                    return self._scaled(operand, self._at(place))
                place -= operand.size
        if op == Op.GATHER:
            return self._raw(first, self._at(int(self._table(step)[place])))
        if op == Op.SCATTER:
            places = np.flatnonzero(self._table(step) == place).tolist()
            return self._fold(Op.SUM, [self._raw(first, self._at(i)) for i in places])
        if op == Op.CUMSUM:
            terms = [self._raw(first, self._at(i)) for i in range(place + 1)]
            return reduce(lambda a, b: self._apply(Op.ADD, body, a, b), terms)
        if op in REDUCTIONS:
            return self._fold(op, [self._term(step, self._at(i)) for i in range(first.size)])
        if op == Op.MATRIX:
            total = "0.0"
            for i in range(first.size):
                weight = self._constant(step, self._at(place * first.size + i))
                term = self._raw(first, self._at(i))
                total = self._let(body, f"multiply_add({weight}, {term}, {total})")
            return total
        if op == Op.PICK:
            position = self._raw(step.operands[1], self._at(place))
            chosen, found = self._let(body, f"place_of({position}, {first.size})"), "nan"
            for i in range(first.size):
                term = self._raw(first, self._at(i))
                found = self._let(body, f"{term} if {chosen} == {i} else {found}")
            return found
        raise UnprintableError

    def _in_loop(self, step: Step, index: Index) -> str:
        """The same at a place that varies."""
        if step.op != Op.GATHER:
            raise UnprintableError
        place = self._let(index.block, f"int({self._constant(step, index)})")
        return self._raw(step.operands[0], Index(index.block, 0, place))

    def _term(self, step: Step, index: Index) -> str:
        return (self._scaled if step.op == Op.SUM else self._raw)(step.operands[0], index)

    def _fold(self, op: Op, terms: list[str]) -> str:
        combine, start = REDUCTIONS[op]
        return reduce(lambda a, b: self._apply(combine, self.body, a, b), terms, f"({start})")


class LoopPrinter(Printer):
    """Makes a loop of each long sum, minimum or maximum. Those of one length share a loop, unless
    one needs another."""

    def _loop(self, length: int, lines: list[str], reductions: list[Reduction]) -> list[str]:
        """The statements that run `lines` for each `i`, and leave the reductions' results."""
        raise NotImplementedError

    def _prepare(self, stored: Sequence[Varying]) -> None:
        needed = {value.step for value in stored}
        for number in range(max(needed), -1, -1):
            if number in needed:
                needed.update(operand.step for operand in self._steps[number].operands)
        depths: dict[int, int] = {}
        loops: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for number in sorted(needed):
            step = self._steps[number]
            depths[number] = max((depths[operand.step] for operand in step.operands), default=0)
            if step.op in REDUCTIONS and step.operands[0].size > SHORT_SUM:
                depths[number] += 1
                loops[depths[number], step.operands[0].size].append(number)
        for (_, length), numbers in sorted(loops.items()):
            index, reductions = Index(Block(), 0, "i"), []
            for number in numbers:
                step, name = self._steps[number], self._new_name()
                self.body.names[number, self._at(0)] = name
                reductions.append(Reduction(step.op, name, self._term(step, index)))
            self.body.lines += self._loop(length, index.block.lines, reductions)


def expression(op: Op, *names: str) -> str:
    if op in _EXPRESSIONS:
        return _EXPRESSIONS[op].format(*names)
    return f"libm({int(op)}, {names[0]}, {names[-1]})"


def indented(header: str, *lines: str) -> list[str]:
    return [f"{header}:", *(f"    {line}" for line in lines)]


def define(lines: Sequence[str], **names: object) -> Any:
    """The function `formula` that `lines` define."""
    scope = _NAMES | names | {"__name__": __name__}
    exec("\n".join(lines), scope)
    return scope["formula"]
