"""The Faddeeva function w(z) = exp(−z²)·erfc(−iz), for Im z ≥ 0 and with no branches.

It is Weideman's rational series (1994, doi:10.1137/0731077). The error is about 1e-15 of |w|, so
far out along the real axis a real part below that is only rounding.
"""

import math

import numpy as np

from swarm.numerics.functions import clip
from swarm.numerics.kernel import inline

_TERMS = 40
_SCALE = math.sqrt(_TERMS / math.sqrt(2))


def _coefficients() -> tuple[float, ...]:
    """The cosine series of (L² + t²)·exp(−t²) with t = L·tan(θ/2), highest power first."""
    angles = np.arange(1 - 2 * _TERMS, 2 * _TERMS) * (math.pi / (2 * _TERMS))
    squares = (_SCALE * np.tan(angles / 2)) ** 2
    terms = np.cos(np.outer(np.arange(_TERMS, 0, -1), angles)) * np.exp(-squares)
    return tuple(math.fsum(row) / (4 * _TERMS) for row in terms * (_SCALE**2 + squares))


# In parts that are short enough for LLVM to unroll, without which nothing vectorises.
_FIRST, _SECOND, _THIRD, _FOURTH = (_coefficients()[k : k + 10] for k in range(0, _TERMS, 10))


@inline
def faddeeva(x: float, y: float) -> tuple[float, float]:
    """The real and imaginary parts of w(x + iy)."""
    x, y = clip(x, -1e150, 1e150), clip(y, 0.0, 1e150) + _SCALE
    inverse = 1 / (x * x + y * y)
    u, v = y * inverse, x * inverse  # 1/(L − iz)
    a, b = 2 * _SCALE * u - 1, 2 * _SCALE * v
    real, imag = _horner(0.0, 0.0, a, b, _FIRST)
    real, imag = _horner(real, imag, a, b, _SECOND)
    real, imag = _horner(real, imag, a, b, _THIRD)
    real, imag = _horner(real, imag, a, b, _FOURTH)
    real, imag = 2 * (real * u - imag * v) + 1 / math.sqrt(math.pi), 2 * (real * v + imag * u)
    return abs(real * u - imag * v), real * v + imag * u


@inline
def _horner(
    real: float, imag: float, a: float, b: float, coefficients: tuple[float, ...]
) -> tuple[float, float]:
    """Go on with a polynomial in a + ib."""
    for k in range(len(coefficients)):
        real, imag = real * a + (coefficients[k] - imag * b), real * b + imag * a
    return real, imag
