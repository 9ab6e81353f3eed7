"""A graph's steps, given registers and ready to run."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from swarm import threads
from swarm.arrays import Floats, aligned
from swarm.errors import InputError
from swarm.formula.fusion import Fusion
from swarm.formula.graph import Graph, Step, Value, Varying
from swarm.formula.machine import PARTIAL_SUMS, Op, execute
from swarm.formula.printer import SHORT_SUM, Listing
from swarm.formula.routine import Routine, by_blocks, machine_address
from swarm.numerics.kernel import special_address

_CACHE_CELLS = 5000  # numbers that fit a level-1 cache
_LONG_VECTOR = 256  # beyond this, loops run along one point's vectors and not across points
_MOST_CELLS = 100_000_000
SLOW_NANOSECONDS = np.zeros(max(Op) + 1)
"""What a number takes, for the operations that are far slower than the rest."""
SLOW_NANOSECONDS[Op.MODULO : Op.J0], SLOW_NANOSECONDS[Op.J0 : Op.LOAD] = 6, 40
SLOW_NANOSECONDS[[Op.FADDEEVA_REAL, Op.FADDEEVA_IMAG]] = 5
# Which field of an instruction points into the constants.
_POINTERS: dict[int, int] = dict.fromkeys((Op.FILL, Op.CONSTANT), 2) | dict.fromkeys(
    (Op.MATRIX, Op.GATHER, Op.SCATTER, Op.LOOKUP, Op.BISECT), 3
)
_SPECIAL: dict[int, str] = {
    **{op: op.name.lower() for op in (Op.J0, Op.J1, Op.I0, Op.I1)},
    Op.DIGAMMA: "__pyx_fuse_1psi",
}
_NO_OPERAND = Varying(0, ())


class Program:
    """Computes `outputs` for a batch of points. One thread at a time may call it."""

    def __init__(self, graph: Graph, outputs: Sequence[Value]) -> None:
        steps, self.rows = [], 0
        for value in map(graph.settled, outputs):
            steps.append(Step(Op.STORE, 0, (value,), self.rows))
            self.rows += value.size
        assembly = _Assembly(graph.steps + steps, graph.constants)
        if assembly.height > _MOST_CELLS:
            raise InputError(f"the formula holds more than {_MOST_CELLS:,} numbers at once")
        self.code, self.constants = assembly.arrays()
        ops, sizes, lengths = self.code[:, [0, 5, 6]].T
        self.work = int(np.where(ops == Op.MATRIX, sizes * lengths // 4, sizes + lengths).sum())
        """About how many operations one point takes."""
        long = self.code[:, 5].max() > _LONG_VECTOR
        self.tile = 1 if long else int(np.clip(_CACHE_CELLS // assembly.height, 16, 256)) & ~7
        self.height = assembly.height + PARTIAL_SUMS * long
        if long:
            self.code[(ops == Op.SUM) & (lengths > SHORT_SUM), 4] = assembly.height
        self.listing = Listing(assembly.steps, graph.constants, assembly.starts)
        self.nanoseconds = 0.2 * self.work + float(SLOW_NANOSECONDS[ops] @ sizes)
        """About how long one point takes."""
        self.scratch = aligned(self.height * self.tile)
        self._outputs = np.empty((self.rows, 0))
        self._first: Floats = self._outputs[0]
        self._heavy, self._spare = False, [self.scratch]

    def __call__(self, points: Floats) -> Floats:
        """From contiguous `(inputs, n)` to `(rows, n)`, in a buffer that the next call reuses."""
        self.scalar(points)
        return self._outputs

    def scalar(self, points: Floats) -> Floats:
        """The first row of the outputs."""
        if (count := points.shape[1]) != len(self._first):
            self._outputs = np.empty((self.rows, count))
            self._first = self._outputs[0]
            self._heavy = count * self.nanoseconds > threads.WORTHWHILE
        outputs = self._outputs
        if self._heavy:
            self._in_threads(np.require(points, requirements=["C", "W"]))
        else:
            execute(self.code, self.constants, self.scratch, self.tile, points, outputs, 0, count)
        return self._first

    @cached_property
    def fusion(self) -> Fusion:
        long = self.tile == 1
        return Fusion(self.listing, long, len(self.code) if long else self.code[:, 5].sum())

    def _in_threads(self, points: Floats) -> None:
        spare, outputs, count = self._spare, self._outputs, points.shape[1]

        def part(start: int, stop: int) -> None:
            try:
                scratch = spare.pop()
            except IndexError:
                scratch = aligned(self.scratch.size)
            given = self.code, self.constants, scratch, self.tile
            if self.tile == 1 and min(points.shape) > _LONG_VECTOR:
                by_blocks(Routine(machine_address(machine), *given, points, outputs), start, stop)
            else:
                machine(*given, points, outputs, start, stop)
            spare.append(scratch)

        with self.fusion.machine(count) as machine:
            # Memory limits the machine's threads. A fused loop leaves its scratch space alone.
            most = _MOST_CELLS // self.scratch.size if machine is execute else count
            nanoseconds = min(count * self.nanoseconds, most * threads.WORTHWHILE)
            threads.split(part, count, nanoseconds, self.tile)


class _Assembly:
    """Instructions for the steps that a STORE depends on, reusing each register once it is free."""

    def __init__(self, steps: list[Step], constants: list[Floats]) -> None:
        self.code: list[list[int]] = []
        self.affine: list[float] = []
        self.height = 0
        self.steps, self.constants = steps, constants
        self.starts: dict[int, int] = {}
        """Where each of the graph's constants begins among the program's."""
        self.registers: dict[int, int] = {}

        last_use: dict[int, int] = {}
        for number, step in reversed(list(enumerate(steps))):
            if step.op == Op.STORE or number in last_use:
                for operand in step.operands:
                    last_use.setdefault(operand.step, number)
        free: defaultdict[int, list[int]] = defaultdict(list)
        for number, step in enumerate(steps):
            if step.op != Op.STORE and number not in last_use:
                continue
            # Operands are freed afterwards: a loop that writes what it reads is not vectorised.
            self.registers[number] = free[step.size].pop() if free[step.size] else self.height
            self.height = max(self.height, self.registers[number] + step.size)
            self._translate(step, self.registers[number])
            for source in {operand.step for operand in step.operands}:
                if last_use[source] == number:
                    free[steps[source].size].append(self.registers[source])

    def arrays(self) -> tuple[np.ndarray, Floats]:
        """The code, and the constants that it points into."""
        pieces, end = [np.array(self.affine)], len(self.affine)
        starts = self.starts
        for instruction in self.code:
            if field := _POINTERS.get(instruction[0]):
                values = self.constants[place := instruction[field]]
                if starts.setdefault(place, end) == end:
                    pieces.append(values.ravel())
                    end += values.size
                instruction[field], instruction[4] = starts[place], values.size
            elif instruction[0] in _SPECIAL:
                instruction[4] = special_address(_SPECIAL[instruction[0]])
        return np.array(self.code, dtype=np.int64), np.concatenate(pieces)

    def _translate(self, step: Step, out: int) -> None:
        if step.op == Op.COPY:
            for operand in step.operands:
                self._instruction(Step(Op.COPY, operand.size, (operand,)), out)
                out += operand.size
        else:
            self._instruction(step, out)

    def _instruction(self, step: Step, out: int) -> None:
        fields = [self.registers[operand.step] + operand.offset for operand in step.operands]
        a, b, c = [*fields, step.immediate, 0, 0][:3]
        first, second = [*step.operands, _NO_OPERAND, _NO_OPERAND][:2]
        self.code.append([step.op, out, a, b, c, step.size, first.size])
        self.affine += first.scale, first.shift, second.scale, second.shift
