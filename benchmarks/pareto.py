"""Pareto fronts beside pymoo's NSGA-II for hypervolume, and pygmo's for speed.

python -m benchmarks.pareto [--full]

Both sides' fronts are made alike: up to 200 points from all that were evaluated, thinned by the
same code. With --full there are 11 seeds in place of 5.
"""

import sys

import numpy as np

from benchmarks.timing import best_times
from harness.problems import FRONTS, solve
from swarm.search.front import Front

EVALUATIONS, SEEDS = 20_000, 11 if "--full" in sys.argv else 5


def _pymoo(name, spec, seed):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.optimize import minimize
    from pymoo.problems import get_problem

    problem = get_problem(name)
    front = Front(problem.n_var, [False] * problem.n_obj)

    def keep(algorithm):
        values, results, violations = (part.T.copy() for part in algorithm.off.get("X", "F", "CV"))
        front.enter(values, results, violations[0], np.empty(results.shape))

    minimize(problem, NSGA2(100), ("n_eval", EVALUATIONS), seed=seed, callback=keep)
    return front.hypervolume(np.array(spec["reference"], float))


def _ours(spec, algorithm, seed=0):
    return solve(spec, algorithm=algorithm, seed=seed, stop={"evaluations": EVALUATIONS})


def _pygmo(name):
    import pygmo

    problem = pygmo.dtlz(2, 10, 3) if name == "dtlz2" else pygmo.zdt(int(name[3]), _size(name))
    algorithm = pygmo.algorithm(pygmo.nsga2(EVALUATIONS // 100 - 1))
    algorithm.evolve(pygmo.population(problem, 100))


def _size(name):
    return 10 if name == "zdt4" else 30


def main():
    print(f"Median hypervolume of {SEEDS} seeds at {EVALUATIONS:,} evaluations")
    print(" " * 8 + "     pymoo     nsga2      auto  nsga2 ms  pygmo ms  ratio")
    for name, spec in FRONTS.items():
        volumes = [[_pymoo(name, spec, seed) for seed in range(SEEDS)]]
        for algorithm in ("nsga2", "auto"):
            volumes.append([_ours(spec, algorithm, s).result.hypervolume for s in range(SEEDS)])
        line = f"{name:8}" + "".join(f"{volume:10.5g}" for volume in np.median(volumes, axis=1))
        if "constraints" not in spec:
            ours, peer = best_times(lambda: _ours(spec, "nsga2"), lambda: _pygmo(name))  # noqa: B023
            line += f"{1e3 * ours:10.1f}{1e3 * peer:10.1f}{peer / ours:7.1f}"
        print(line)


if __name__ == "__main__":
    main()
