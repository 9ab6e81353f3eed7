"""Names for the array types in use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def aligned(size: int) -> Floats:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    padded = np.zeros(size + 8)
    return padded[-padded.ctypes.data // 8 % 8 :][:size]


def copy_buffers(value: Any, copies: dict[int, Any] | None = None) -> Any:
    """A deep copy of tuples and arrays, for another thread, with its numbers `aligned`."""
    copies = {} if copies is None else copies
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [copy_buffers(part, copies) for part in value])
    if isinstance(value, np.ndarray) and id(value) not in copies:
        real = value.dtype == np.float64
        copies[id(value)] = aligned(value.size).reshape(value.shape) if real else value.copy()
        copies[id(value)][...] = value
    return copies.get(id(value), value)
