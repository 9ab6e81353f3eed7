"""The program that gives one row's cost, residuals and their derivatives."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.fitting.formulas import RowFormulas
from swarm.fitting.losses import Residual, Terms
from swarm.formula.derivatives import reverse
from swarm.formula.graph import Value, Varying, constant
from swarm.formula.program import SLOW_NANOSECONDS, Program
from swarm.formula.routine import Routine, machine_address
from swarm.formula.structure import dependents
from swarm.gpu.offload import Offload
from swarm.numerics import simd
from swarm.threads import per_thread

NONE: Ints = np.empty(0, np.int64)
"""No slopes."""
CHUNK = 512
"""The most rows that go through the machine at once."""


class RowProgram:
    """Its outputs are the cost; then for each residual its derivatives by the variables' elements
    `slopes`, and itself; then each residual's derivatives by the states."""

    def __init__(self, formulas: RowFormulas, terms: Terms, slopes: Ints) -> None:
        self.slopes, self.size, graph = slopes, formulas.size, formulas.graph
        self.states = [load for _, load in formulas.state_inputs]
        places = [np.arange(first, first + load.size) for first, load in formulas.state_inputs]
        self.wanted = np.concatenate(places) if places else np.empty(0, np.int64)
        firsts = [(graph.steps[load.step].immediate, load.size) for load in self.states]
        self.state_rows = np.array([first + k for first, size in firsts for k in range(size)], int)
        """The inputs that hold the states."""
        residuals = terms.residuals
        if len(slopes):  # one that no variable moves, such as that of a known sd, adds nothing
            moved = dependents(graph, [*formulas.loads.values(), *self.states])
            residuals = [one for one in residuals if _depends(one, moved)]
        self.residuals = len(residuals)
        direct: list[Value] = [terms.cost]
        indirect: list[Value] = []
        for residual in residuals:
            by_variable, by_state = self._gradients(formulas, residual)
            direct += [*by_variable, residual.value]
            indirect += by_state
        self.program = Program(graph, direct + indirect)
        self.height = len(direct)
        ops, sizes = self.program.code[:, 0], self.program.code[:, 5]
        each = np.maximum(SLOW_NANOSECONDS[ops], 0.3)
        self.work = float(each @ sizes) + 0.1 * self.height * len(slopes)
        """Roughly the nanoseconds that a row takes."""
        self.routine = per_thread(
            partial(_routine, self.program, self.size + len(formulas.columns))
        )
        """The program, with the calling thread's own buffers."""
        self.offload: Offload[Callable[..., tuple[Floats, Floats]]] | None
        self.offload = None if self.states else Offload("fits", self)
        """With states, it is those that take the time."""

    def _gradients(self, formulas: RowFormulas, of: Residual) -> tuple[list[Value], list[Value]]:
        if not len(self.slopes):
            return [], []
        graph, wanted = formulas.graph, set(self.slopes.tolist())
        spans = {
            load: range(formulas.places[name], formulas.places[name] + load.size)
            for name, load in formulas.loads.items()
        }
        loads = [load for load, span in spans.items() if not wanted.isdisjoint(span)]
        gradients = reverse(graph, of.slopes, loads + self.states)
        parts: dict[int, list[Value]] = {element: [] for element in self.slopes.tolist()}
        for load, gradient in zip(loads, gradients, strict=False):
            for element in wanted.intersection(spans[load]):
                parts[element].append(_element(formulas, gradient, element - spans[load].start))
        columns = [reduce(graph.add, terms) if terms else constant(0) for terms in parts.values()]
        return columns, gradients[len(loads) :]


def _routine(program: Program, inputs: int) -> Routine:
    def room(size: int) -> Floats:
        return simd.rows(size // simd.LANES + 1).ravel()[:size]

    buffers = (room(rows * CHUNK).reshape(rows, CHUNK) for rows in (inputs, program.rows))
    scratch = room(len(program.scratch))
    return Routine(
        machine_address(), program.code, program.constants, scratch, program.tile, *buffers
    )


def _depends(residual: Residual, moved: set[int]) -> bool:
    return any(isinstance(part, Varying) and part.step in moved for part, _ in residual.slopes)


def _element(formulas: RowFormulas, value: Value, place: int) -> Value:
    if not isinstance(value, Varying):
        return constant(value.flat[place])
    return formulas.graph.element(value, place)
