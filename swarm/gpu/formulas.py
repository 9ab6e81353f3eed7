"""A formula's values at a batch of points.

A block of threads takes a few points, and the threads that have one point share its long sums.
"""

from functools import lru_cache

from numba import cuda

from swarm.arrays import Floats
from swarm.formula.graph import Step
from swarm.formula.machine import Op
from swarm.formula.printer import (
    REDUCTIONS,
    Block,
    Index,
    LoopPrinter,
    Reduction,
    UnprintableError,
    define,
    expression,
    indented,
)
from swarm.formula.program import Program
from swarm.gpu.card import RESIDENT, SIMULATED, THREADS, Array, Kernel

_BLOCK = THREADS if SIMULATED else 4 * THREADS


class Backend:
    def __init__(self, program: Program) -> None:
        self._printer = printer = _Printer(program.listing)
        stores = printer.stores()
        source = indented(
            "def formula(constants, inputs, outputs)",
            f"shared = cuda.shared.array({_BLOCK}, np.float64)",
            "helper, helpers, width = cuda.threadIdx.y, cuda.blockDim.y, cuda.blockDim.x",
            "own = cuda.threadIdx.x + width * helper",
            "lane = min(cuda.grid(1), inputs.shape[1] - 1)",  # spare threads must still synchronise
            *printer.setup.lines,
            *printer.body.lines,
            *indented("if helper == 0", *stores),
        )
        self._kernel, self._constants = _kernel(tuple(source)), Array.of(program.constants)
        self._rows = program.rows
        self.width = 4 * RESIDENT // _BLOCK if printer.loops else RESIDENT // 8

    def __call__(self, points: Floats | Array) -> Floats:
        count, width = points.shape[1], THREADS
        outputs = Array.empty((self._rows, count))
        while self._printer.loops and width > 1 and count * _BLOCK < 4 * RESIDENT * width:
            width //= 2
        block = width, _BLOCK // width if self._printer.loops else 1
        self._kernel.launch(-(-count // width), block, self._constants, points, outputs)
        return outputs.read()


@lru_cache(64)
def _kernel(source: tuple[str, ...]) -> Kernel:
    return Kernel(define(source, cuda=cuda), _BLOCK)


class _Printer(LoopPrinter):
    loops = 0
    _in_product = False

    def _loop(self, length: int, lines: list[str], reductions: list[Reduction]) -> list[str]:
        self.loops += 1
        starts, updates, totals = [], [], []
        for op, name, term in reductions:
            combine, start = REDUCTIONS[op]
            starts.append(f"{name} = {start}")
            updates.append(f"{name} = {expression(combine, name, term)}")
            merged = expression(combine, "shared[own]", "shared[own + half * width]")
            totals += [
                f"shared[own], half = {name}, helpers // 2",
                "cuda.syncthreads()",
                *indented(
                    "while half",
                    *indented("if helper < half", f"shared[own] = {merged}"),
                    "half //= 2",
                    "cuda.syncthreads()",
                ),
                f"{name} = shared[cuda.threadIdx.x]",
                "cuda.syncthreads()",
            ]
        loop = indented(f"for i in range(helper, {length}, helpers)", *lines, *updates)
        return starts + loop + totals

    def _in_loop(self, step: Step, index: Index) -> str:
        if step.op != Op.MATRIX:
            return super()._in_loop(step, index)
        if self._in_product:  # each element would work out the whole product before it
            raise UnprintableError
        vector, total, inner = step.operands[0], self._new_name(), Block()
        self._in_product = True
        term = self._raw(vector, Index(inner, 0, "k"))
        self._in_product = False
        place = f"({index.variable} + {index.offset}) * {vector.size} + k"
        update = f"{total} += {self._constant(step, Index(inner, 0, place))} * {term}"
        loop = indented(f"for k in range({vector.size})", *inner.lines, update)
        index.block.lines += [f"{total} = 0.0", *loop]
        return total
