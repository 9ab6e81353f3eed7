"""A formula program run on exactly sixteen lanes, from within a kernel.

The formula machine takes about as long over 16 lanes as over 64, since its cost is in decoding each
instruction. An integrator cannot wait for 64, so plain arithmetic and moves are done here in
vector registers, and the machine is called for everything else.
"""

import numpy as np

from swarm.arrays import Floats
from swarm.formula.machine import Op
from swarm.formula.program import Program
from swarm.formula.routine import Routine, evaluate, machine_address
from swarm.numerics.kernel import inline
from swarm.numerics.simd import LANES, chained, load, rows, spread, store


def routine(program: Program, inputs: Floats) -> Routine:
    """`program` with buffers of its own, reading `inputs`, which other routines may share."""
    scratch = rows(program.height).reshape(-1)
    constants, outputs, code = np.array(program.constants), rows(program.rows), program.code.copy()
    code[code[:, 0] == Op.SUM, 4] = 0  # partial sums are for one lane alone
    return Routine(machine_address(), code, constants, scratch, LANES, inputs, outputs)


@inline
def run(routine: Routine) -> None:
    machine, code, constants, scratch, _, inputs, outputs = routine
    for step in range(len(code)):
        op, out, a, b = code[step, 0], code[step, 1], code[step, 2], code[step, 3]
        size, affine = code[step, 5], 4 * step
        if op <= Op.DIVIDE or op == Op.CHAIN:
            for i in range(size):
                x = constants[affine] * load(scratch, a + i) + constants[affine + 1]
                y = constants[affine + 2] * load(scratch, b + i) + constants[affine + 3]
                if op == Op.MULTIPLY:
                    x *= y
                elif op == Op.ADD:
                    x += y
                elif op == Op.CHAIN:
                    x = chained(x, y)
                elif op == Op.SQUARE:
                    x *= x
                elif op == Op.DIVIDE:
                    x /= y
                store(scratch, out + i, x)
        elif op == Op.STORE:
            for i in range(code[step, 6]):
                store(outputs, b + i, load(scratch, a + i))
        elif op == Op.LOAD:
            for i in range(size):
                store(scratch, out + i, load(inputs, a + i))
        elif op == Op.FILL:
            for i in range(size):
                store(scratch, out + i, spread(constants[a]))
        else:
            # The machine sees this as a first instruction, whose own scales are never used.
            for i in range(4):
                constants[i] = constants[affine + i]
            alone = code[step : step + 1]
            evaluate(Routine(machine, alone, constants, scratch, LANES, inputs, outputs))
