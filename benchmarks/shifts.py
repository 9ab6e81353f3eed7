"""How much each optimiser owes to an optimum at the origin. Rewrites the catalogue's figures.

python -m benchmarks.shifts [optimiser ...]

The ratio is the median error with the optimum shifted over that with it centred: 30 variables,
15,000 evaluations, 11 seeds, and a geometric mean over four functions. An error under 1e-8
counts as 1e-8.
"""

import json
import sys

import numpy as np

from harness.problems import solve
from swarm.optimizers import OPTIMIZERS
from workers.kinds.catalogue import SHIFT_RATIOS

FUNCTIONS = ("sphere", "rastrigin", "ackley", "griewank")


def error(algorithm, function, shift):
    spec = {"kind": "optimize", "objective": {"benchmark": function, "shift": shift}}
    spec |= {"algorithm": algorithm, "stop": {"evaluations": 15_000}}
    return max(np.median([solve(spec, seed=seed).result.value for seed in range(11)]), 1e-8)


def main(*names):
    print(f"{'':12}{'ratio':>9}  shifted error on {', '.join(FUNCTIONS)}")
    ratios = json.loads(SHIFT_RATIOS.read_text()) if names else {}
    for name in names or OPTIMIZERS:
        centred, shifted = ([error(name, f, shift) for f in FUNCTIONS] for shift in (False, True))
        ratios[name] = float(f"{np.exp(np.log(np.divide(shifted, centred)).mean()):.2g}")
        print(f"{name:12}{ratios[name]:9.2g}", *(f"{value:9.2g}" for value in shifted))
    SHIFT_RATIOS.write_text(json.dumps(ratios, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
