"""The GPU's kernels against the CPU's results: in the simulator, or on a card."""

import os
import subprocess
import sys

import numpy as np
import pytest

from harness import gpu_cases
from swarm.gpu.offload import INSTALLED, run_on

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning")]


@pytest.mark.parametrize("name", gpu_cases.CASES)
def test_the_card_agrees_with_the_processor(name):
    case = gpu_cases.CASES[name]
    found, usage = run_on("gpu", case)
    assert (usage.device, usage.warnings) == ("gpu", [])
    for ours, right in zip(found, case(), strict=True):
        np.testing.assert_allclose(ours, right, rtol=1e-7, atol=1e-10)


def test_the_kernels_compile_for_a_card(require):
    require(INSTALLED, "numba-cuda")
    variables = os.environ | {"NUMBA_ENABLE_CUDASIM": "0"}
    subprocess.run([sys.executable, "-m", "tests.gpu.compile_only"], env=variables, check=True)
