"""The integrator of `swarm.ode`, with one lane in each thread in place of sixteen in a register."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import cuda

from swarm.formula.printer import Printer, indented
from swarm.formula.program import Program
from swarm.gpu.card import (
    RESIDENT,
    SIMULATED,
    THREADS,
    Array,
    Kernel,
    printed_piece,
    rebound,
    routine,
)
from swarm.numerics.vectors import fill
from swarm.ode.integrator import Records, Solutions, Stops, integrate
from swarm.ode.rosenbrock import STAGES, Stepper, Tangents
from swarm.ode.sparse import Factors, Sparse
from swarm.ode.step_control import Lanes
from swarm.ode.system import System

_WARP = THREADS if SIMULATED else 32  # small blocks spread a small batch over the whole card

# Each model's kernel has these replaced: the shapes of its buffers, and its sparse patterns.
STATES = INPUTS = JACOBIAN = LU = STAGE_STATES = STAGE_SLOPES = HEIGHT = (1, 1)
SLOPE_INPUTS = SLOPES = CURVATURE_INPUTS = CURVATURES = TANGENT_LU = (1, 1)
FACTORS: Any = ()
SLOPE_ENTRIES: Any = ()
CURVATURE_ENTRIES: Any = ()


class Backend:
    """Does what `integrate` does, for solutions with or without sensitivities."""

    lanes, width = 1, RESIDENT // 8

    def __init__(self, system: System, sensitive: bool) -> None:
        stepper = system.stepper
        names, shapes = ["rates", "jacobian"], _stepper_shapes(stepper)
        patterns: dict[str, Any] = {"FACTORS": stepper.factors}
        tangents = system.tangents if sensitive else system.no_tangents
        patterns |= {"SLOPE_ENTRIES": tangents[1], "CURVATURE_ENTRIES": tangents[3]}
        if sensitive:
            names += ["slopes", "curvatures"]
            shapes |= _tangent_shapes(tangents)
        programs = [system.programs[name] for name in names]
        self._constants = tuple(Array.of(program.constants) for program in (programs * 2)[:4])
        frozen = [(name, tuple(tuple(x.tolist()) for x in p)) for name, p in patterns.items()]
        self._kernel = _kernel(_run(programs), sensitive, tuple(shapes.items()), tuple(frozen))

    def __call__(
        self, solutions: Solutions, stops: Stops, records: Records, tolerance: float, fresh: bool
    ) -> None:
        """`records` are `fresh` if they hold nothing yet."""
        written = [Array.empty(x.shape) if fresh else Array.of(x) for x in records[1:]]
        changed = [*map(Array.of, solutions)]
        given = *changed, *stops, records.kept, *written, tolerance
        self._kernel.launch(-(-len(solutions.states) // _WARP), _WARP, self._constants, *given)
        for there, here in zip(changed + written, solutions + records[1:], strict=True):
            if here is not solutions.coefficients:
                there.read(here)


def _stepper_shapes(stepper: Stepper) -> dict[str, tuple[int, ...]]:
    buffers = {
        "STATES": stepper.y, "INPUTS": stepper.rates.inputs, "JACOBIAN": stepper.jacobian.outputs,
        "LU": stepper.lu, "STAGE_STATES": stepper.stages, "STAGE_SLOPES": stepper.k,
    }  # fmt: skip
    return {name: (*buffer.shape[:-1], 1) for name, buffer in buffers.items()}


def _tangent_shapes(tangents: Tangents) -> dict[str, tuple[int, ...]]:
    slopes, _, curvatures, _, lu, start, _, _ = tangents
    by_stage = {
        "SLOPE_INPUTS": slopes.inputs, "SLOPES": slopes.outputs,
        "CURVATURE_INPUTS": curvatures.inputs, "CURVATURES": curvatures.outputs,
    }  # fmt: skip
    shapes = {name: (len(buffer), STAGES) for name, buffer in by_stage.items()}
    return {**shapes, "HEIGHT": (len(start), 1), "TANGENT_LU": (len(lu), 1)}


def _run(programs: list[Program]) -> Any:
    """Stands for `routines.run`. A routine's `machine` is its program's place in the list."""
    lines = ["which, _, constants, _, _, inputs, outputs = routine"]
    for place, program in enumerate(programs):
        printer = Printer(program.listing)
        stores = printer.stores()
        loop = indented("for lane in range(inputs.shape[1])", *printer.body.lines, *stores)
        lines += indented(f"if which == {place}", *printer.setup.lines, *loop)
    return printed_piece(indented("def formula(routine)", *lines))


@lru_cache(64)
def _kernel(run: Any, sensitive: bool, shapes: Any, patterns: Any) -> Kernel:
    names = dict(shapes) | {
        name: tuple(np.array(indices or [0], np.uint32) for indices in pattern)
        for name, pattern in patterns
    }
    pieces = {"load": _load, "store": _store, "larger": _larger, "spread": _spread}
    pieces |= {"spread_row": _spread_row} | ({} if sensitive else {"differentiate": _nothing})
    names |= {name: rebound.piece(piece) for name, piece in pieces.items()}
    return Kernel(_solve, run=run, LANES=1, **names)


def _solve(
    constants: Any, progress: Any, states: Any, coefficients: Any, peaks: Any, sensitivities: Any,
    times: Any, inputs: Any, kept: Any, recorded: Any, recorded_slopes: Any, tolerance: float,
) -> None:  # fmt: skip
    one = slice(cuda.grid(1), cuda.grid(1) + 1)
    if cuda.grid(1) >= len(states):
        return
    local, real = cuda.local.array, np.float64
    shared, numbers = local(INPUTS, real), local((7, 1, 1), real)
    stepper = Stepper(
        routine(0, constants[0], shared, local(STATES, real)),
        routine(1, constants[1], shared, local(JACOBIAN, real)),
        Factors(*FACTORS), local(LU, real), local(STATES, real),
        numbers[0], numbers[1], numbers[2], numbers[3], numbers[4],
        local(STAGE_STATES, real), local(STAGE_SLOPES, real), local(STATES, real),
    )  # fmt: skip
    tangents = Tangents(
        routine(2, constants[2], local(SLOPE_INPUTS, real), local(SLOPES, real)),
        Sparse(*SLOPE_ENTRIES),
        routine(3, constants[3], local(CURVATURE_INPUTS, real), local(CURVATURES, real)),
        Sparse(*CURVATURE_ENTRIES),
        local(TANGENT_LU, real), local(HEIGHT, real), local(HEIGHT, real),
        local(STAGE_SLOPES, real),
    )  # fmt: skip
    lanes = Lanes(local(1, np.int64), local(STATES, real), numbers[5], numbers[6])
    solution = Solutions(
        progress[one], states[one], coefficients[one], peaks[one], sensitivities[one]
    )
    records = Records(kept, recorded, recorded_slopes)
    integrate(stepper, tangents, lanes, solution, Stops(times, inputs), records, tolerance)


# What `swarm.numerics.simd` does to sixteen lanes, for one.


def _load(array: Any, row: int) -> Any:
    return array.flat[row]


def _store(array: Any, row: int, value: float) -> None:
    array.flat[row] = value


def _larger(a: float, b: float) -> float:
    return a if a > b else b


def _spread(number: float) -> float:
    return np.float64(number)


def _spread_row(array: Any, row: int, number: float) -> None:
    fill(number, array[row])


def _nothing(stepper: Stepper, tangents: Tangents, lane: int, sensitivities: Any) -> None:
    pass
