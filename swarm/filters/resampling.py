"""Choosing parents in proportion to their weights."""

import math
from typing import Literal, get_args

from numpy import uint64 as unsigned  # such an index needs no test for counting from the end

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Block, Stream, take, uniform

Resampler = Literal["systematic", "stratified", "residual"]
RESAMPLERS = get_args(Resampler)
SYSTEMATIC, STRATIFIED, RESIDUAL = range(3)
DIGITS = 2048
_FEW = 200


@kernel
def resample(scheme: int, weights: Floats, total: float, stream: Stream, parents: Ints) -> None:
    """Fill `parents` with rising indices into `weights`, whose sum is `total`.

    Each place counts the runs of copies that end before it, and a running sum of those counts
    is its parent, so no branch depends on the weights. LLVM would branch for a running maximum.
    """
    count, last = parents.size, weights.size - 1
    while last and not weights[last] > 0:  # rounding must never hand these a copy
        last -= 1
    scale, draws = count / total, take(stream, count + 1)
    for k in range(count):
        parents[k] = 0
    if scheme == RESIDUAL:
        spare = count
        for i in range(last + 1):
            spare -= int(weights[i] * scale)
        # The spare places are drawn independently, but in order, from the far end down.
        ahead, point, place = float(spare), float(spare), 0
        point *= math.pow(1.0 - uniform(draws, spare), 1.0 / max(spare, 1))
        for i in range(last):
            whole = int(weights[i] * scale)
            place += whole
            ahead -= weights[i] * scale - whole
            while spare > 0 and point > ahead:
                place, spare = place + 1, spare - 1
                point *= math.pow(1.0 - uniform(draws, spare), 1.0 / max(spare, 1))
            if place < count:
                parents[place] += 1
    else:
        reach, offset = 0.0, uniform(draws, 0)
        for i in range(last):
            reach += weights[i]
            place = copies_up_to(scheme, reach * scale, draws, offset)
            if place >= count:
                break
            parents[unsigned(place)] += 1
    running = 0
    for k in range(count):
        running += parents[k]
        parents[k] = running


@inline
def copies_up_to(scheme: int, expected: float, draws: Block, offset: float) -> int:
    """How many copies some first particles get together, when their weights deserve `expected`."""
    if scheme == STRATIFIED:
        offset = uniform(draws, int(expected))
    return int(expected + offset)


@kernel
def rank(values: Floats, weights: Floats, order: Ints, spare: Ints) -> None:
    """Fill `order` with indices from the least value to the greatest, to 22 bits of the range of
    those with weight. `spare` has room for two numbers a particle and `DIGITS` more."""
    count = values.size
    least, most = math.inf, -math.inf
    for i in range(count):
        if weights[i] > 0:
            least, most = min(least, values[i]), max(most, values[i])
    keys, between, starts = spare[:count], spare[count:], spare[2 * count :]
    scale = (DIGITS * DIGITS - 1) / (most - least)
    for i in range(count):
        key = (values[i] - least) * scale
        keys[i] = int(key) if 0 < key < DIGITS * DIGITS else 0
        order[i] = i
    if count <= _FEW:  # counting is quadratic, but it vectorises
        for i in range(count):
            own, place = keys[i] * _FEW + i, 0
            for k in range(count):
                place += keys[k] * _FEW + k < own
            order[place] = i
        return
    source, target = order, between
    for shift in range(0, 22, 11):
        for digit in range(DIGITS):
            starts[digit] = 0
        for i in range(count):
            starts[(keys[i] >> shift) & (DIGITS - 1)] += 1
        place = 0
        for digit in range(DIGITS):
            starts[digit], place = place, place + starts[digit]
        for i in range(count):
            digit = (keys[unsigned(source[i])] >> shift) & (DIGITS - 1)
            target[unsigned(starts[digit])] = source[i]
            starts[digit] += 1
        source, target = target, source
