"""Normal numbers and exponentials to eight digits, which is far finer than any cloud can tell.

They take under half the time of the exact ones, and are much of a plain particle's cost.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from swarm.arrays import Floats
from swarm.numerics.functions import ROUNDER, from_bits, polynomial, to_bits
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Stream, bits, take


def _fitted(
    function: Callable[[Floats], Floats], degree: int, low: float, high: float
) -> tuple[float, ...]:
    """A polynomial's coefficients, highest power first."""
    series = Chebyshev.interpolate(function, degree, (low, high)).convert(kind=Polynomial)
    return tuple(series.coef[::-1].tolist())


_POWER = _fitted(lambda x: np.expm1(x * math.log(2)) / x, 5, -0.5, 0.5)
_ATANH = _fitted(lambda x: np.arctanh(np.sqrt(x)) / np.sqrt(x), 3, 0, 0.03)
_SIN = _fitted(lambda x: np.sin(np.pi * np.sqrt(x)) / np.sqrt(x), 4, 0, 0.25)
_COS = _fitted(lambda x: np.cos(np.pi * np.sqrt(x)), 5, 0, 0.25)
_ONE, _ROOT_HALF = (int(np.float64(x).view(np.int64)) for x in (1, math.sqrt(0.5)))
_WHOLE = 0x4330000000000000  # the bits of 2^52, whose last place is 1


@inline
def exp(x: float) -> float:
    """For `x` from -700 to 700."""
    x *= 1 / math.log(2)
    rounded = x + ROUNDER
    rest = x - (rounded - ROUNDER)
    return from_bits(to_bits(1.0 + rest * polynomial(rest, _POWER)) + (to_bits(rounded) << 52))


@kernel
def fill_noise(stream: Stream, out: Floats) -> None:
    """Standard normal numbers, an even count of them, by Box and Muller's method.

    Of each draw's bits, the high 35 give the radius, one the side, and 28 an angle on that side.
    """
    half = out.size // 2
    block, first, second = take(stream, half), out[:half], out[half:]
    # Short loops let the processor overlap more of their turns than one long loop does.
    for i in range(half):
        draw = np.int64(bits(block, i))
        first[i] = from_bits((draw >> 29) & (2**35 - 1) | _WHOLE) - (2.0**52 - 0.5)
        second[i] = from_bits((draw & (2**28 - 1)) << 24 | _ONE | (draw >> 28) << 63)
    for i in range(half):
        power = np.int64(np.uint64(to_bits(first[i]) + (_ONE - _ROOT_HALF)) >> np.uint64(52))
        near_one = from_bits(to_bits(first[i]) + _ONE - (power << 52))
        s = (near_one - 1.0) / (near_one + 1.0)
        halvings = (2.0**52 + 1023 + 35) - from_bits(power | _WHOLE)
        first[i] = 2 * math.log(2) * halvings - 4.0 * s * polynomial(s * s, _ATANH)
    for i in range(half):
        radius = math.copysign(math.sqrt(first[i]), second[i])
        turn = abs(second[i]) - (1.5 - 2.0**-29)
        first[i] = radius * polynomial(turn * turn, _COS)
        second[i] = radius * turn * polynomial(turn * turn, _SIN)
