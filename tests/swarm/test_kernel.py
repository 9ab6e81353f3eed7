"""Compiling and caching, in processes of their own with an empty cache."""

import os
import subprocess
import sys

import pytest

from harness.servers import ROOT

PROGRAM = """
import gc, sys
import numba, numpy as np
from swarm.numerics.kernel import inline, kernel, on_compile

@inline
def piece(x):
    return 3 * x + 1

@kernel
def inner(x):
    return piece(x) ** 2

@kernel
def outer(values):
    for i in range(values.size):
        values[i] = inner(values[i]) - piece(values[i])

on_compile(lambda: print("compiling"))
outer(values := np.arange(3.0))
print(*values, inner(2.0), gc.isenabled(), "scipy.linalg" in sys.modules)
print(numba.njit(lambda x: piece(x) + inner(x))(1.0))  # as a plugin might
"""


@pytest.mark.slow
def test_kernels_compile_once_and_then_load_without_the_compiler(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"SWARMD_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(ROOT)}

    def run():
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, env=environment, text=True).splitlines()

    assert run() == ["compiling", "compiling", "0.0 12.0 42.0 49.0 True True", "20.0"]
    assert run() == ["0.0 12.0 42.0 49.0 True False", "20.0"]
