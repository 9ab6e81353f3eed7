"""The bootstrap filter's passes, with a thread for each particle. The clouds stay on the card."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import cuda

from swarm.arrays import Floats, Ints
from swarm.filters.cloud import Cloud
from swarm.filters.engine import Plan, Routines, Row, Workspace, draws_of_batch, propagate
from swarm.filters.estimates import BOOTSTRAP
from swarm.filters.model import Model
from swarm.filters.passes import Passes, measure, three
from swarm.filters.row_programs import SLOTS
from swarm.filters.summary import CELLS, cell_of
from swarm.filters.transition import Transition
from swarm.formula.printer import Index, Printer, indented
from swarm.formula.program import Program
from swarm.gpu.card import (
    RESIDENT,
    UNUSED,
    Array,
    Kernel,
    printed_piece,
    rebound,
    routine,
    uploaded,
)
from swarm.numerics.fast_math import fill_noise
from swarm.numerics.random import Stream, ahead, skip

_WHOLE = 2.0**62  # whole numbers add up alike in any order, and a card adds them faster

# Each kernel has these replaced.
INPUTS = OUTPUTS = (1, 1)
PASS: Any = None


class Backend(Passes):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._moves = {
            id(transition): _evaluation(transition.program("move").programs["move"])
            for transition in (model.first, model.later)
        }
        self._rooms: dict[str, Any] = {}

    def adopt(self, cloud: Cloud) -> Cloud:
        return Cloud._make([*map(Array.of, cloud[:3]), *cloud[3:]])

    def engine(self, transition: Transition) -> Callable[..., Any]:
        """Stands for `engine.advance`."""

        def advance(*given: Any) -> Any:
            *first, work, stream, out = given
            parents = self.room("parents", work.parents.size, np.int64)
            return self.advance(*first, work._replace(parents=parents), stream, out)

        self._evaluate = self._moves[id(transition)]
        return advance

    def over(self, function: Any, count: int, unit: int, *arguments: object) -> None:
        _launcher(function).over(-(-count // unit), count, unit, uploaded(arguments))

    def room(self, name: str, size: int | tuple[int, int], dtype: Any = np.float64) -> Any:
        if name not in self._rooms:
            self._rooms[name] = Array.empty(size, dtype)
        return self._rooms[name]

    def measure(self, what: int, values: Floats, weights: Floats, *numbers: float) -> Floats:
        out = self.room("measures", (min(RESIDENT // 2, values.size), 2))
        _measure.over(len(out), what, values, weights, three(numbers), out)
        found: Floats = out.read()
        return found

    def draw_histogram(
        self, values: Floats, weights: Floats, low: float, scale: float, cells: Floats, places: Ints
    ) -> None:
        counts = self.room("cells", CELLS, np.int64).write(np.zeros(CELLS, np.int64))
        given = low, scale, cells.size, _WHOLE / self.mass, counts
        _histogram.over(min(2 * RESIDENT, values.size), values, weights, *given)
        cells[:] = counts.read()[: cells.size] * (self.mass / _WHOLE)

    def propagate(
        self, plan: Plan, model: Routines, row: Row, old: Cloud, new: Cloud, work: Workspace,
        stream: Stream, start: int, stop: int,
    ) -> None:  # fmt: skip
        move, draws = model.move, draws_of_batch(plan, model, row, len(old.states))
        lanes = move.inputs.shape[1]
        kernel = _mover(self._evaluate, len(move.inputs), len(move.outputs), bool(model.passes))
        clouds = old.states, old.log_weights, new.states, new.log_weights, work.parents
        formulas = move.constants, np.append(model.samplers, model.passes)
        kernel.over(stop, *formulas, tuple(row), *clouds, stream[0], lanes, draws)
        stream[:] = ahead(stream, -(-stop // lanes) * draws)


def _evaluation(program: Program) -> Any:
    """Stands for `evaluate`."""

    def load(row: Index) -> str:
        shared = row.offset - SLOTS + len(program.constants)
        return f"constants[{shared}]" if row.offset >= SLOTS else f"inputs[{row}, 0]"

    printer = Printer(program.listing, load)
    stores = printer.stores("outputs[{}, 0]")
    lines = "_, _, constants, _, _, inputs, outputs = routine", *printer.setup.lines
    return printed_piece(indented("def formula(routine)", *lines, *printer.body.lines, *stores))


class _Work(NamedTuple):
    """What `propagate` reads of a `Workspace`."""

    parents: Ints
    modes: int
    odds: int
    point: int


@lru_cache(64)
def _mover(evaluate: Any, inputs: int, outputs: int, samples: bool) -> Kernel:
    unused = ["steer", "fill_lattice_normal", *["sample"] * (not samples)]
    names = {name: rebound.piece(_nothing) for name in unused}
    names |= {"evaluate": evaluate, "fill_noise": rebound.piece(_fill_noise)}
    return Kernel(_move, INPUTS=(inputs, 1), OUTPUTS=(outputs, 1), **names)


def _move(
    constants: Any, samplers: Any, row: Any, states: Any, log_weights: Any, new_states: Any,
    new_log_weights: Any, parents: Any, block: Any, lanes: int, draws: int,
) -> None:  # fmt: skip
    i, local, count = cuda.grid(1), cuda.local.array, samplers.size - 1
    if i >= parents.size:
        return
    move = routine(0, constants, local(INPUTS, np.float64), local(OUTPUTS, np.float64))
    model = Routines(move, UNUSED, UNUSED, samplers[:count], samplers[count], UNUSED, UNUSED)
    old = Cloud(states, log_weights, UNUSED, UNUSED, UNUSED, UNUSED)
    new = Cloud(new_states, new_log_weights, UNUSED, UNUSED, UNUSED, UNUSED)
    half, lane = lanes // 2, i % lanes
    counter = local(1, np.uint64)
    counter[0] = skip(block, i // lanes * draws + lane % half)
    noise: Any = counter, local(2, np.float64), lane // half, half
    work: Any = _Work(parents, UNUSED, UNUSED, UNUSED)
    propagate(
        Plan(BOOTSTRAP, 0, 0.0, False, 0, 0.0), model, Row(*row), old, new, work, noise, i, i + 1
    )


_fill_pair = rebound.piece(fill_noise)


def _fill_noise(noise: Any, out: Any) -> None:
    """The number that this particle would get in a batch on the processor."""
    counter, pair, which, half = noise
    _fill_pair(counter, pair)
    counter[0], out[0] = skip(counter[0], half - 1), pair[which]


def _nothing(*_: object) -> None:
    pass


@cache
def _launcher(function: Any) -> Kernel:
    return Kernel(_in_units, PASS=rebound.piece(function))


def _in_units(count: int, unit: int, arguments: Any) -> None:
    start = cuda.grid(1) * unit
    if start < count:
        PASS(start, min(start + unit, count), *arguments)


@Kernel
def _measure(what: int, values: Any, weights: Any, numbers: Any, out: Any) -> None:
    own, stride = cuda.grid(1), len(out)  # neighbours read neighbouring numbers
    if own < stride:
        measure(what, values[own::stride], weights[own::stride], numbers, out[own])


@Kernel
def _histogram(
    values: Any, weights: Any, low: float, scale: float, count: int, unit: float, cells: Any
) -> None:
    shared = cuda.shared.array(CELLS, np.int64)
    for cell in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        shared[cell] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), values.size, cuda.gridsize(1)):
        cuda.atomic.add(shared, cell_of(values[i], low, scale, count, i), int(weights[i] * unit))
    cuda.syncthreads()
    for cell in range(cuda.threadIdx.x, count, cuda.blockDim.x):
        cuda.atomic.add(cells, cell, shared[cell])
