"""A formula program, as other kernels run it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.formula.machine import execute
from swarm.numerics.kernel import address_of, call_first_field, inline


class Routine(NamedTuple):
    """A program with its buffers. The last of its constants change from row to row."""

    machine: int
    code: Ints
    constants: Floats
    scratch: Floats
    tile: int
    inputs: Floats
    outputs: Floats


@cache
def machine_address(machine: object = execute) -> int:
    """Where the machine is. Numba would compile it anew into each kernel that called it by name."""
    vector, matrix = np.zeros(2), np.zeros((2, 2))
    return address_of(machine, matrix.astype(np.int64), vector, vector, 0, matrix, matrix, 0, 0)


@inline
def evaluate(routine: Routine) -> None:
    """Compute the routine's outputs from its inputs."""
    machine, code, constants, scratch, tile, inputs, outputs = routine
    call_first_field((machine, code, constants, scratch, tile, inputs, outputs, 0, inputs.shape[1]))


@inline
def set_row(routine: Routine, values: Floats, row: int) -> None:
    start = routine.constants.size - len(values)
    for k in range(len(values)):
        routine.constants[start + k] = values[k, row]
