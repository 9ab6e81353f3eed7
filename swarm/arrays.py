"""Names for the array types in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def aligned(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    padded = np.zeros(size + 8)
    return padded[-padded.ctypes.data // 8 % 8 :][:size]
