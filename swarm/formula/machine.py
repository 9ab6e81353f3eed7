"""The one kernel that runs every formula.

A register is a run of rows in `scratch`: one row per element of a vector, one lane per point.
Each instruction passes over all of them, so the cost of interpreting it is shared by the batch.
"""

import math
from enum import IntEnum, auto

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.faddeeva import faddeeva
from swarm.numerics.functions import LARGEST_ANGLE, exp, log, tanh, turned_sin
from swarm.numerics.kernel import call_cython, inline, kernel, padded_kernel
from swarm.numerics.vectors import add_scaled, copy, dot, fill

PARTIAL_SUMS = 256
"""A long sum is made of this many, each of every so many'th term. They vectorise, and their order
is fixed, so that a fused formula can reach the very same digits."""


class Op(IntEnum):
    # Element by element. Each scales and shifts its first two operands on the way in.
    COPY = auto()
    ADD = auto()
    MULTIPLY = auto()
    CHAIN = auto()
    """The chain rule's product, which is 0 if either factor is, even times NaN or infinity."""
    SQUARE = auto()
    DIVIDE = auto()
    SIN = auto()
    COS = auto()
    EXP = auto()
    LOG = auto()
    TANH = auto()
    SQRT = auto()
    ABS = auto()
    FLOOR = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    EQUAL = auto()
    WHERE = auto()
    FADDEEVA_REAL = auto()
    FADDEEVA_IMAG = auto()
    POWER = auto()
    # The same, through libm.
    MODULO = auto()
    FLOOR_DIVIDE = auto()
    ROUND = auto()
    SIGN = auto()
    LOG10 = auto()
    LOG2 = auto()
    LOG1P = auto()
    EXPM1 = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN = auto()
    ATAN2 = auto()
    SINH = auto()
    COSH = auto()
    ERF = auto()
    ERFC = auto()
    LGAMMA = auto()
    # The same, through SciPy's special functions.
    J0 = auto()
    J1 = auto()
    I0 = auto()
    I1 = auto()
    DIGAMMA = auto()
    # Moving rows and combining them.
    LOAD = auto()
    STORE = auto()
    FILL = auto()
    CONSTANT = auto()
    REPEAT = auto()
    GATHER = auto()
    """Take the rows at constant places."""
    SCATTER = auto()
    """Add each row to the row at a constant place."""
    PICK = auto()
    """Take the rows at varying places."""
    PUT = auto()
    """Add each row to the row at a varying place."""
    LOOKUP = auto()
    """Take the elements of a constant table at varying places."""
    BISECT = auto()
    """Count the elements of a sorted constant table that are not above each number."""
    MATRIX = auto()
    SUM = auto()
    CUMSUM = auto()
    LEAST = auto()
    GREATEST = auto()


@kernel
def execute(
    code: Ints, constants: Floats, scratch: Floats, tile: int, inputs: Floats, outputs: Floats,
    start: int, stop: int,
) -> None:  # fmt: skip
    """Run `code` on the columns `start` to `stop` of `inputs`, `tile` at a time, into `outputs`.

    An instruction is (op, out, a, b, c, size, length): registers or immediates, the number of
    rows written, and the number of rows in `a`. Its scales and shifts are four of `constants`.
    """
    for first in range(start, stop, tile):
        lanes = min(tile, stop - first)
        width = 1 if tile == 1 else (lanes + 7) & ~7
        for step in range(len(code)):
            op, target, a, b, c, size, length = code[step]
            out = scratch[target * width :][: size * width]
            if op == Op.LOAD:
                _load(inputs[a : a + size], first, lanes, out, width)
            elif op == Op.STORE:
                _store(scratch[a * width :], width, outputs[b : b + length], first, lanes)
            elif op == Op.FILL:
                fill(constants[a], out)
            elif op == Op.CONSTANT:
                _spread(constants[a : a + size], out, width)
            elif op < Op.J0:
                x, y, z = scratch[a * width :], scratch[b * width :], scratch[c * width :]
                _elementwise(op, x, y, z, constants[4 * step :], out)
            elif op < Op.LOAD:
                for i in range(out.size):
                    out[i] = call_cython(c, scratch[a * width + i])
            elif op == Op.GATHER or op == Op.SCATTER:
                places = constants[b : b + c]
                _move(op == Op.GATHER, scratch[a * width :], places, out, width)
            elif op == Op.PUT:
                _put(scratch[a * width :][: length * width], scratch[b * width :], out, width)
            elif op == Op.LOOKUP:
                _look_up(constants[b : b + c], scratch[a * width :], out)
            elif op == Op.BISECT:
                _bisect(constants[b : b + c], scratch[a * width :], out)
            elif op == Op.REPEAT:
                _repeat(scratch[a * width :], out, width)
            elif op == Op.PICK:
                _pick(scratch[a * width :], length, scratch[b * width :], out, width)
            elif op == Op.MATRIX:
                _multiply(constants[b:], scratch[a * width :], length, out, width)
            elif op == Op.SUM:
                partial = scratch[c:][:PARTIAL_SUMS] if c else out
                _sum(scratch[a * width :][: length * width], constants[4 * step :], partial)
                if c:
                    out[0] = add_halves(partial)
            else:
                _reduce(op, scratch[a * width :][: length * width], out, width)


@padded_kernel
def _elementwise(op: int, a: Floats, b: Floats, c: Floats, affine: Floats, out: Floats) -> None:
    scale_a, shift_a, scale_b, shift_b = affine[0], affine[1], affine[2], affine[3]

    def x(i: int) -> float:
        return float(scale_a * a[i] + shift_a)

    def y(i: int) -> float:
        return float(scale_b * b[i] + shift_b)

    count = out.size
    if op == Op.COPY:
        for i in range(count):
            out[i] = x(i)
    elif op == Op.ADD:
        for i in range(count):
            out[i] = x(i) + y(i)
    elif op == Op.MULTIPLY:
        for i in range(count):
            out[i] = x(i) * y(i)
    elif op == Op.CHAIN:
        for i in range(count):
            product = x(i) * y(i)
            out[i] = 0.0 if (x(i) == 0) | (y(i) == 0) else product
    elif op == Op.SQUARE:
        for i in range(count):
            out[i] = x(i) * x(i)
    elif op == Op.DIVIDE:
        for i in range(count):
            out[i] = x(i) / y(i)
    elif op == Op.SIN or op == Op.COS:
        huge = False
        for i in range(count):
            huge |= abs(x(i)) > LARGEST_ANGLE
            out[i] = turned_sin(x(i), int(op == Op.COS))
        for i in range(count if huge else 0):
            if abs(x(i)) > LARGEST_ANGLE:
                out[i] = libm(op, x(i), 0.0)
    elif op == Op.EXP:
        for i in range(count):
            out[i] = exp(x(i))
    elif op == Op.LOG:
        for i in range(count):
            out[i] = log(x(i))
    elif op == Op.TANH:
        for i in range(count):
            out[i] = tanh(x(i))
    elif op == Op.SQRT:
        for i in range(count):
            out[i] = math.sqrt(x(i))
    elif op == Op.ABS:
        for i in range(count):
            out[i] = abs(x(i))
    elif op == Op.FLOOR:
        for i in range(count):
            out[i] = np.floor(x(i))
    elif op == Op.MINIMUM:
        for i in range(count):
            out[i] = least(x(i), y(i))
    elif op == Op.MAXIMUM:
        for i in range(count):
            out[i] = -least(-x(i), -y(i))
    elif op == Op.WHERE:
        for i in range(count):
            chosen, other = x(i), y(i)
            out[i] = chosen if c[i] else other
    elif op == Op.FADDEEVA_REAL or op == Op.FADDEEVA_IMAG:
        for i in range(count):
            real, imag = faddeeva(x(i), y(i))
            out[i] = real if op == Op.FADDEEVA_REAL else imag
    elif op == Op.POWER:
        whole = False
        for i in range(count):
            whole |= y(i) == np.floor(y(i))
            out[i] = fractional_power(x(i), y(i))
        for i in range(count if whole else 0):  # so that 2^k is exact, and x may be negative
            if y(i) == np.floor(y(i)):
                out[i] = libm(op, x(i), y(i))
    elif op < Op.WHERE:
        less, equal = op != Op.EQUAL, op != Op.LESS
        for i in range(count):
            out[i] = (less & (x(i) < y(i))) | (equal & (x(i) == y(i)))
    else:
        for i in range(count):
            out[i] = libm(op, x(i), y(i))


@inline
def fractional_power(x: float, y: float) -> float:
    return exp(y * log(x))


@inline
def least(x: float, y: float) -> float:
    return x if (x < y) | (x != x) else y


@kernel
def libm(op: int, x: float, y: float) -> float:
    match op:
        case Op.POWER:
            return math.pow(x, y)
        case Op.MODULO:
            return x % y
        case Op.FLOOR_DIVIDE:
            return x // y
        case Op.ROUND:
            return float(np.rint(x))
        case Op.SIGN:
            return float(np.sign(x))
        case Op.LOG10:
            return math.log10(x)
        case Op.LOG2:
            return math.log2(x)
        case Op.LOG1P:
            return math.log1p(x)
        case Op.EXPM1:
            return math.expm1(x)
        case Op.SIN:
            return math.sin(x)
        case Op.COS:
            return math.cos(x)
        case Op.TAN:
            return math.tan(x)
        case Op.ASIN:
            return math.asin(x)
        case Op.ACOS:
            return math.acos(x)
        case Op.ATAN:
            return math.atan(x)
        case Op.ATAN2:
            return math.atan2(x, y)
        case Op.SINH:
            return math.sinh(x)
        case Op.COSH:
            return math.cosh(x)
        case Op.ERF:
            return math.erf(x)
        case Op.ERFC:
            return math.erfc(x)
        case _:
            return math.lgamma(x)


@inline
def _load(inputs: Floats, first: int, lanes: int, out: Floats, width: int) -> None:
    if width == 1:
        copy(inputs[:, first], out)
        return
    for j in range(len(inputs)):
        source, row = inputs[j][first:], out[j * width :]
        spare = source[0]  # spare lanes repeat a real point, so that they take no slow path
        for i in range(width):
            row[i] = source[i] if i < lanes else spare


@inline
def _store(source: Floats, width: int, outputs: Floats, first: int, lanes: int) -> None:
    if width == 1:
        copy(source, outputs[:, first])
        return
    for j in range(len(outputs)):
        copy(source[j * width :], outputs[j][first : first + lanes])


@inline
def _spread(values: Floats, out: Floats, width: int) -> None:
    if width == 1:
        copy(values, out)
        return
    for j in range(values.size):
        fill(values[j], out[j * width :][:width])


@inline
def _repeat(row: Floats, out: Floats, width: int) -> None:
    if width == 1:
        fill(row[0], out)
        return
    for j in range(out.size // width):
        copy(row, out[j * width :][:width])


@inline
def _move(gather: bool, rows: Floats, places: Floats, out: Floats, width: int) -> None:
    if not gather:
        fill(0.0, out)
    for j in range(places.size):
        place = int(places[j])
        if width == 1:
            out[j if gather else place] = rows[place] if gather else out[place] + rows[j]
        elif gather:
            copy(rows[place * width :], out[j * width :][:width])
        else:
            add_scaled(1.0, rows[j * width :], out[place * width :][:width])


@inline
def place_of(index: float, length: int) -> int:
    """The place that `index` names, counting from the end if it is negative; else -1."""
    index += length if index < 0 else 0
    return int(index) if (index >= 0) & (index < length) & (index == np.floor(index)) else -1


@inline
def _pick(rows: Floats, length: int, indices: Floats, out: Floats, width: int) -> None:
    for cell in range(out.size):
        place = place_of(indices[cell], length)
        out[cell] = rows[place * width + cell % width] if place >= 0 else math.nan


@inline
def _put(rows: Floats, indices: Floats, out: Floats, width: int) -> None:
    fill(0.0, out)
    for cell in range(rows.size):
        place = place_of(indices[cell], out.size // width)
        if place >= 0:
            out[place * width + cell % width] += rows[cell]


@inline
def _look_up(table: Floats, indices: Floats, out: Floats) -> None:
    for cell in range(out.size):
        place = place_of(indices[cell], table.size)
        out[cell] = table[place] if place >= 0 else math.nan


@inline
def _bisect(table: Floats, numbers: Floats, out: Floats) -> None:
    for cell in range(out.size):
        out[cell] = bisect(table, numbers[cell])


@inline
def bisect(table: Floats, number: float) -> float:
    """As NumPy's `searchsorted` from the right, which a GPU lacks."""
    low, high = 0, table.size
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if number < table[middle] else (middle + 1, high)
    return float(low)


@inline
def _multiply(matrix: Floats, rows: Floats, length: int, out: Floats, width: int) -> None:
    for j in range(out.size // width):
        weights, row = matrix[j * length :][:length], out[j * width :][:width]
        if width == 1:
            row[0] = dot(weights, rows)
            continue
        fill(0.0, row)
        for k in range(length):
            add_scaled(weights[k], rows[k * width :], row)


@inline
def multiply_add(scale: float, value: float, shift: float) -> float:
    return scale * value + shift


@inline
def _sum(rows: Floats, affine: Floats, out: Floats) -> None:
    scale, shift, width = affine[0], affine[1], out.size
    if width == 1:
        total = 0.0
        for i in range(rows.size):
            total += multiply_add(scale, rows[i], shift)
        out[0] = total
        return
    fill(0.0, out)
    for start in range(0, rows.size, width):
        row = rows[start : start + width]
        for i in range(row.size):
            out[i] += multiply_add(scale, row[i], shift)


@inline
def add_halves(partial: Floats) -> float:
    """The total of the `PARTIAL_SUMS`, which it overwrites."""
    half = PARTIAL_SUMS // 2
    while half:
        upper = partial[half:]
        for i in range(half):
            partial[i] += upper[i]
        half //= 2
    return float(partial[0])


@inline
def _reduce(op: int, rows: Floats, out: Floats, width: int) -> None:
    copy(rows, out[:width])
    for start in range(width, rows.size, width):
        row = rows[start:]
        if op == Op.CUMSUM:
            before, after = out[start - width :], out[start:]
            for i in range(width):
                after[i] = before[i] + row[i]
        else:
            sign = 1.0 if op == Op.LEAST else -1.0
            for i in range(width):
                out[i] = sign * least(sign * out[i], sign * row[i])
