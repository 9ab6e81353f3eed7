"""One row's formulas, split into what all particles share and what each works out for itself."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from swarm.arrays import Floats
from swarm.formula.graph import Graph, Step, Value, Varying
from swarm.formula.machine import Op, execute
from swarm.formula.program import Program
from swarm.formula.routine import Routine, machine_address
from swarm.formula.structure import dependents

SLOTS = 1 << 40
"""Loads from this row on stand for shared values."""


class RowProgram:
    """`shared` computes, for many rows at once, whatever depends on no particle. The routines
    take those numbers as constants. The first of them is how many readings the row has."""

    def __init__(
        self,
        graph: Graph,
        own: Mapping[int, int],
        shared: Mapping[int, int],
        observed: Value,
        outputs: Mapping[Any, Sequence[Value]],
    ) -> None:
        """`own` and `shared` give the input row of each load, by its step's number."""
        settled = {name: [*map(graph.settled, values)] for name, values in outputs.items()}
        hoisted, rows, self._slots = [graph.settled(observed)], dict(own), 1
        personal, by_rows = _dependents(graph, own), _dependents(graph, shared)
        waiting = [value.step for values in settled.values() for value in values]
        needed = set(waiting)
        while waiting:
            if (number := waiting.pop()) in personal:
                fresh = {operand.step for operand in graph.steps[number].operands} - needed
                needed |= fresh
                waiting += fresh
        for number in sorted(needed & by_rows - personal):
            hoisted.append(Varying(number, (graph.steps[number].size,)))
            rows[number] = SLOTS + self._slots
            self._slots += hoisted[-1].size
        self.shared = Program(loading(graph, shared), hoisted)
        per_particle = loading(graph, rows)
        self.programs = {name: Program(per_particle, values) for name, values in settled.items()}

    def routine(self, name: str, inputs: int, lanes: int) -> Routine:
        program = self.programs[name]
        code = program.code.copy()
        slots = (code[:, 0] == Op.LOAD) & (code[:, 2] >= SLOTS)
        code[slots, 0] = np.where(code[slots, 5] == 1, Op.FILL, Op.CONSTANT)
        code[slots, 2] += len(program.constants) - SLOTS
        constants = np.concatenate([program.constants, np.zeros(self._slots)])
        buffers = np.zeros((inputs, lanes)), np.zeros((program.rows, lanes))
        return Routine(machine_address(), code, constants, program.scratch, program.tile, *buffers)

    def run(self, name: str, row: Floats, lanes: Floats) -> Floats:
        """A routine's outputs, from one row's inputs and its own."""
        routine = self.routine(name, *lanes.shape)
        routine.constants[-self._slots :] = self.shared(row[:, None].copy())[:, 0]
        execute(*routine[1:5], lanes, routine.outputs, 0, lanes.shape[1])
        return routine.outputs


def _dependents(graph: Graph, loads: Iterable[int]) -> set[int]:
    return dependents(graph, [Varying(number, ()) for number in loads])


def loading(graph: Graph, rows: Mapping[int, int]) -> Graph:
    """A copy of `graph` in which each step named in `rows` loads from that row."""
    copy = Graph()
    copy.constants = list(graph.constants)
    copy.steps = [
        Step(Op.LOAD, step.size, (), rows[number]) if number in rows else step
        for number, step in enumerate(graph.steps)
    ]
    return copy
