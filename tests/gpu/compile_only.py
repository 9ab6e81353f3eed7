"""Compiles each case's kernels for a card, and runs none. It needs no card and no simulator.

The simulator runs kernels as Python, and so accepts much that the compiler would refuse.
"""

import sys
from time import process_time
from types import SimpleNamespace

import numpy as np
from numba import cuda
from numba.cuda import dispatcher
from numba.cuda.typing.typeof import typeof

from harness.gpu_cases import CASES
from swarm.gpu import card
from swarm.gpu.offload import run_on


class OnHost(np.ndarray):
    def copy_to_host(self, out=None):
        return np.array(self) if out is None else out

    def copy_to_device(self, values):
        self[...] = values


def compile_once(kernel, blocks, threads, *arguments):
    if not kernel._compiled:
        start, kernel._compiled = process_time(), True
        signature = tuple(typeof(card._unwrapped(x)) for x in card.uploaded(arguments))
        cuda.compile_ptx(kernel.function, signature, cc=(9, 0))
        print(
            f"{kernel.function.__module__}.{kernel.function.__name__} {process_time() - start:.1f}"
        )


dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(9, 0))
card.open_card, card.Kernel.launch = lambda simulated: None, compile_once
# These numbers lead a filter through all of its passes.
cuda.device_array = lambda shape, dtype: np.resize([0.1, 0.2], shape).astype(dtype).view(OnHost)
# With no kernel to move it on, a solution would never get past an event.
for name in sys.argv[1:] or [name for name in CASES if name != "events"]:
    with np.errstate(all="ignore"):
        usage = run_on("gpu", CASES[name])[1]
    assert (usage.device, usage.warnings) == ("gpu", []), name
