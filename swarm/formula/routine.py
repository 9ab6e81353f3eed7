"""A formula program, as other kernels run it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.formula.machine import execute
from swarm.numerics.kernel import address_of, allocating_kernel, call_first_field, inline
from swarm.numerics.vectors import copy

_BLOCK = 24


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


@allocating_kernel
def by_blocks(routine: Routine, start: int, stop: int) -> None:
    """Evaluate some columns, from copies of a few at a time. Where inputs are long and there are
    many, each number of one column would be on a page of its own."""
    machine, code, constants, scratch, tile, inputs, outputs = routine
    block, found = np.empty((len(inputs), _BLOCK)), np.empty((len(outputs), _BLOCK))
    for first in range(start, stop, _BLOCK):
        count = min(_BLOCK, stop - first)
        for j in range(len(inputs)):
            copy(inputs[j, first:], block[j, :count])
        call_first_field((machine, code, constants, scratch, tile, block, found, 0, count))
        for j in range(len(outputs)):
            copy(found[j], outputs[j, first : first + count])


@inline
def set_row(routine: Routine, values: Floats, row: int) -> None:
    start = routine.constants.size - len(values)
    for k in range(len(values)):
        routine.constants[start + k] = values[k, row]
