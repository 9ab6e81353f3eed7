"""Runs the named benchmarks, or all of them, each in a fresh process with one BLAS thread."""

import os
import subprocess
import sys

NAMES = [
    *("optimizers", "pareto", "solving", "fits", "odes", "filters", "streams", "networks"),
    *("training", "clustering", "forecast", "studies", "tables", "threads"),
    *("service", "sharing", "interfaces", "startup", "bbob", "answers", "papers"),
]
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

failed = []
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    command = [sys.executable, "-m", *f"benchmarks.{name}".split()]
    if subprocess.run(command, env=os.environ | ONE_THREAD, check=False).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
