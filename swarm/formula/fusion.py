"""Compiling a program into one fused loop, once the machine has spent long enough on it.

The loop takes the machine's arguments and gives its very digits, so a clock may make the choice.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

from swarm.formula.graph import Step
from swarm.formula.machine import PARTIAL_SUMS, Op, execute
from swarm.formula.printer import (
    Block,
    Listing,
    LoopPrinter,
    Printer,
    Reduction,
    UnprintableError,
    define,
    indented,
)
from swarm.formula.routine import machine_address
from swarm.numerics.kernel import call_first_field, printed_kernel

Machine = Callable[..., None]

PATIENCE_SECONDS = 0.01
"""For each statement: about twice what compiling it takes, since a fused loop saves half."""
_MOST_KERNELS = 200  # LLVM never frees one, and a worker lives long
_ARGUMENTS = "code, constants, scratch, tile, inputs, outputs, start, stop"
_kernels: dict[str, Machine] = {}


class Fusion:
    """Times the machine on one program, and replaces it when that pays."""

    def __init__(self, listing: Listing, long: bool, statements: int) -> None:
        """A `long` program has its loops along vectors, and not across lanes."""
        self._listing, self._long, self._tried = listing, long, False
        self._patience = PATIENCE_SECONDS * (20 + statements)
        self._machine: Machine = execute
        self._seconds = self._lanes = self._lost = 0.0
        self._lock = threading.Lock()

    @contextmanager
    def machine(self, lanes: int) -> Iterator[Machine]:
        """What to run so many lanes with."""
        with self._lock:
            if not self._tried and self._seconds >= self._patience:
                self._tried = True
                with suppress(UnprintableError):
                    self._machine = fused(self._listing, self._long)
        machine, start = self._machine, perf_counter()
        yield machine
        seconds = perf_counter() - start
        if machine is execute:
            self._seconds, self._lanes = self._seconds + seconds, self._lanes + lanes
        elif self._lanes:  # LLVM may have failed to vectorise the loop
            self._lost += seconds - self._seconds * lanes / self._lanes
            self._machine = machine if self._lost < 0.2 else execute


def fused(listing: Listing, long: bool) -> Any:
    printer = _LongPrinter(listing) if long else _VectorPrinter(listing)
    stores = printer.stores()
    source = indented(
        f"def formula({_ARGUMENTS})",
        "exact = True",
        *printer.setup.lines,
        *indented("for lane in range(at(start), at(stop))", *printer.body.lines, *stores),
        *indented("if not exact", f"call(({machine_address()}, {_ARGUMENTS}))"),
    )
    if (text := "\n".join(source)) not in _kernels:
        if len(_kernels) >= _MOST_KERNELS:
            raise UnprintableError
        _kernels[text] = printed_kernel(define(source, call=call_first_field))
        machine_address(_kernels[text])
    return _kernels[text]


class _VectorPrinter(Printer):
    """Keeps to what vectorises, and leaves huge angles and whole exponents to the machine."""

    def _apply(self, op: Op, block: Block, *names: str) -> str:
        if op > Op.POWER:
            raise UnprintableError
        if op == Op.POWER:
            block.lines.append(f"exact &= {names[1]} != np.floor({names[1]})")
            return self._let(block, f"fractional_power({names[0]}, {names[1]})")
        if op not in (Op.SIN, Op.COS):
            return super()._apply(op, block, *names)
        block.lines.append(f"exact &= not abs({names[0]}) > LARGEST_ANGLE")
        return self._let(block, f"turned_sin({names[0]}, {int(op == Op.COS)})")


class _LongPrinter(_VectorPrinter, LoopPrinter):
    def _written_out(self, step: Step, place: int) -> str:
        if step.op == Op.MATRIX:  # the machine adds its terms in no fixed order
            raise UnprintableError
        return super()._written_out(step, place)

    def _loop(self, length: int, lines: list[str], reductions: list[Reduction]) -> list[str]:
        if any(reduction.op != Op.SUM for reduction in reductions):
            raise UnprintableError
        width = PARTIAL_SUMS
        partial = self._let(self.setup, f"np.empty({len(reductions) * width})")
        sums = [(k * width, name, term) for k, (_, name, term) in enumerate(reductions)]
        adds = [f"{partial}[at(k + {start})] += {term}" for start, _, term in sums]
        inner = f"for k in range(min({width}, {length} - first))"
        return [
            f"fill(0.0, {partial})",
            *indented(
                f"for first in range(0, {length}, {width})",
                *indented(inner, "i = first + k", *lines, *adds),
            ),
            *(f"{name} = add_halves({partial}[{start}:])" for start, name, _ in sums),
        ]
