"""Arrays and kernels on an NVIDIA card, through numba-cuda."""

import gc
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np
from numba import config, cuda

from swarm.formula.printer import define
from swarm.formula.routine import Routine
from swarm.gpu.offload import INSTALLED, CardError
from swarm.numerics.kernel import compiling, inline
from swarm.numerics.rebinding import IN_PYTHON, Rebinding

SIMULATED = bool(config.ENABLE_CUDASIM)
THREADS = 4 if SIMULATED else 256
"""In a block. The simulator starts a Python thread for each."""
RESIDENT = 8 if SIMULATED else 65_536
"""About how many threads keep a large card busy."""
UNUSED: Any = 0
"""For a field of the processor's tuples that a card's kernel never reads."""

_MOST_SPARE, _MOST_SPARE_BYTES = 40, 2**29
_spare: list[Any] = []
"""Memory that no array holds any longer. Freeing it and asking anew takes longer than a kernel."""
_allocating = threading.Lock()


def _for_a_card() -> Rebinding:
    from numba.cuda import libdevice

    # These three of NumPy's functions are not compiled for single numbers there.
    numpy, piece = ModuleType("numpy"), cuda.jit(device=True)
    sign = piece(lambda x: 1.0 if x > 0 else -1.0 if x < 0 else x + 0.0)
    vars(numpy).update(vars(np), floor=libdevice.floor, rint=libdevice.rint, sign=sign)
    return Rebinding({"np": numpy}, piece)


rebound = Rebinding(IN_PYTHON) if SIMULATED else _for_a_card()
"""Makes the card's copy of one of our kernels."""
warnings.filterwarnings("ignore", ".*will likely result in GPU under-utilization")


def open_card(simulated: bool) -> None:
    """Raise an error unless there is a card, or a simulator and that will do."""
    if SIMULATED and not simulated:
        raise CardError("it is only simulated")
    if not (SIMULATED or INSTALLED):
        raise CardError("the extra swarmd[gpu] is not installed")
    cuda.current_context()


def release() -> None:
    """Give back the memory of a job that has ended, since other workers may share the card."""
    gc.collect()
    _spare.clear()
    with suppress(Exception):  # a card that has failed may refuse
        cuda.current_context().deallocations.clear()


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise CardError(f"{type(error).__name__}: {str(error)[:200]}") from error


class Array:
    """An array on the card. NumPy takes a copy of it wherever it wants an array."""

    def __init__(self, device: Any, base: "Array | None" = None) -> None:
        self.device, self._base = device, base
        self.shape, self.size = tuple(device.shape), device.size

    def __del__(self) -> None:
        if self._base is None:
            _spare.append(self.device)

    @classmethod
    def empty(cls, shape: int | tuple[int, ...], dtype: Any = np.float64) -> "Array":
        wanted = (shape if isinstance(shape, tuple) else (shape,), np.dtype(dtype))
        with _guarded(), _allocating:
            for place in range(len(_spare)):
                if (_spare[place].shape, _spare[place].dtype) == wanted:
                    return cls(_spare.pop(place))
            while len(_spare) > _MOST_SPARE or sum(x.nbytes for x in _spare) > _MOST_SPARE_BYTES:
                del _spare[0]
            return cls(cuda.device_array(*wanted))

    @classmethod
    def of(cls, values: Any) -> "Array":
        if isinstance(values, Array):
            return values
        return cls.empty(values.shape, values.dtype).write(np.ascontiguousarray(values))

    def write(self, values: np.ndarray) -> "Array":
        with _guarded():
            if self.size:
                self.device.copy_to_device(values)
        return self

    def read(self, out: np.ndarray | None = None) -> np.ndarray:
        with _guarded():
            return np.asarray(self.device.copy_to_host(out))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self.read()

    def __len__(self) -> int:
        return int(self.shape[0])

    def __getitem__(self, index: int | tuple[slice, int]) -> Any:
        """A row, which stays on the card, or a column, which is fetched."""
        if isinstance(index, int):
            return Array(self.device[index], self)
        column = Array.empty(len(self))
        _fetch.over(len(self), self, index[1], column)
        return column.read()


class Kernel:
    def __init__(self, function: Any, most_threads: int = THREADS, /, **names: object) -> None:
        """`names` replace globals, in `function` and in the kernels that it calls."""
        self.function = rebound(function, **names)
        options = {} if SIMULATED else {"launch_bounds": most_threads}
        self._kernel, self._compiled = cuda.jit(**options)(self.function), False

    def over(self, count: int, *arguments: object) -> None:
        """Launch at least `count` threads."""
        self.launch(-(-count // THREADS), THREADS, *arguments)

    def launch(self, blocks: Any, threads: Any, *arguments: object) -> None:
        held = uploaded(arguments)
        with _guarded(), nullcontext() if self._compiled else compiling():
            self._kernel[blocks, threads](*map(_unwrapped, held))
        self._compiled = True


def uploaded(arguments: Sequence[object]) -> tuple[object, ...]:
    return tuple(Array.of(x) if isinstance(x, np.ndarray) else x for x in arguments)


def _unwrapped(argument: object) -> object:
    if type(argument) is tuple:
        return tuple(map(_unwrapped, argument))
    return argument.device if isinstance(argument, Array) else argument


@inline
def routine(which: int, constants: Any, inputs: Any, outputs: Any) -> Routine:
    """For a printed program, which needs no code or scratch space."""
    return Routine(which, UNUSED, constants, UNUSED, UNUSED, inputs, outputs)


def printed_piece(lines: Sequence[str]) -> Any:
    """The function `formula` that `lines` define, for kernels to call."""
    return rebound.piece(_defined(tuple(lines)))


@lru_cache(64)
def _defined(lines: tuple[str, ...]) -> Any:
    return define(lines)


@Kernel
def _fetch(matrix: Any, column: int, out: Any) -> None:
    row = cuda.grid(1)
    if row < out.size:
        out[row] = matrix[row, column]
