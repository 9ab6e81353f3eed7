"""The optimisers' speed beside their peers'.

python -m benchmarks.optimizers [pygmo] [evosax] [cmaes] [mealpy] [fuzzy]

Ours is a whole call of `swarm.minimize` on a formula, parsing included. pygmo has its own C++
function, and evosax's whole loop is compiled beforehand.
"""

import os
import sys
from functools import partial

import numpy as np

import swarm
from benchmarks.peers import run_legacy
from benchmarks.timing import best_times
from swarm.benchmarks import BENCHMARKS
from swarm.optimizers import OPTIMIZERS

SIZES = [(2, 30, 500), (30, 30, 500), (128, 30, 500), (1000, 200, 50)]


def ours(algorithm, d=30, population=30, iterations=500, function="rastrigin", **params):
    bounds = np.outer(np.ones(d), [-1, 1]) * BENCHMARKS[function].bound
    return partial(
        swarm.minimize, BENCHMARKS[function].formula, bounds, algorithm, population * iterations,
        seed=1, params={"population": population, **params},
    )  # fmt: skip


def show(case, peer, our_seconds, peer_seconds):
    times = f"{1e3 * our_seconds:9.2f}{1e3 * peer_seconds:10.2f}"
    print(f"{case:26}{peer:18}{times}{peer_seconds / our_seconds:8.1f}", flush=True)


def evolve(algorithm, problem, population):
    import pygmo

    return pygmo.algorithm(algorithm).evolve(pygmo.population(problem, population, seed=1))


def beside_pygmo():
    import pygmo

    cases = [(name, name, size) for name in ("pso", "gwo") for size in SIZES]
    cases += [
        ("ga", "sga", SIZES[1]),
        ("lshade", "sade", SIZES[1]),
        ("lshade", "sade", (30, 85, 176)),  # its default population for 15,000 evaluations
        ("lshade", "sade", (30, 300, 500)),
    ]
    for name, peer, (d, n, t) in cases:
        rival = partial(evolve, getattr(pygmo, peer)(t - 1), pygmo.rastrigin(d), n)
        show(f"{name} {d}×{n}×{t}", f"pygmo {peer}", *best_times(ours(name, d, n, t), rival))
    for function in ("ackley", "griewank", "schwefel-2.26", "rosenbrock"):
        for d in (30, 57):
            problem = getattr(pygmo, function.partition("-")[0])(d)
            rival = partial(evolve, pygmo.pso(499), problem, 30)
            times = best_times(ours("pso", d, function=function), rival)
            show(f"pso {function} {d}", "pygmo pso", *times)


def beside_evosax():
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false"
    import jax
    from evosax.algorithms import PSO

    jax.config.update("jax_enable_x64", True)

    def rastrigin(x):
        return (x**2 - 10 * jax.numpy.cos(2 * np.pi * x) + 10).sum(axis=1)

    def whole_run(d, n, t):
        pso = PSO(population_size=n, solution=np.zeros(d))

        def step(state, key):
            x, state = pso.ask(key, state, pso.default_params)
            return pso.tell(key, x, rastrigin(x), state, pso.default_params)[0], None

        @jax.jit
        def run(key):
            x = jax.random.uniform(key, (n, d), minval=-5.12, maxval=5.12)
            state = pso.init(key, x, rastrigin(x), pso.default_params)
            return jax.lax.scan(step, state, jax.random.split(key, t - 1))[0].best_fitness

        return lambda: run(jax.random.key(1)).block_until_ready()

    for size in SIZES[1:]:
        case = "pso " + "×".join(map(str, size))
        show(case, "evosax", *best_times(ours("pso", *size), whole_run(*size)))


def beside_native_cmaes():
    """On Rosenbrock, for a number of generations in which none of them converges."""
    import pygmo
    from fcmaes import cmaescpp
    from scipy.optimize import Bounds

    def fcmaes(d, n, t):
        """Asked and told, since a call into Python per point would take most of its time."""
        box = Bounds([-30] * d, [30] * d)
        strategy = cmaescpp.ACMA_C(d, box, popsize=n, input_sigma=0.25)
        for _ in range(t):
            x = strategy.ask()
            strategy.tell((100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(1))

    for d, n, t in [(10, 10, 400), (40, 15, 600)]:
        rival = partial(evolve, pygmo.cmaes(t - 1, ftol=0, xtol=0), pygmo.rosenbrock(d), n)
        own, *peers = best_times(
            ours("cmaes", d, n, t, "rosenbrock"), rival, partial(fcmaes, d, n, t)
        )
        for peer, seconds in zip(("pygmo cmaes", "fcmaes"), peers, strict=True):
            show(f"cmaes {d}×{n}×{t}", peer, own, seconds)


MEALPY = {
    "pso": "PSO.LDW_PSO",
    "gwo": "GWO.OriginalGWO",
    "fgwo-weight": "GWO.FuzzyGWO",
    "woa": "WOA.OriginalWOA",
    "alo": "ALO.OriginalALO",
    "soa": "SOA.OriginalSOA",
    "ga": "GA.BaseGA",
    "lshade": "SHADE.L_SHADE",
    "cmaes": "ES.CMA_ES",
}
MEALPY_SCRIPT = """
import json, sys, time, mealpy, numpy as np
family, name = json.load(sys.stdin).split(".")
method = getattr(getattr(mealpy, family), name, None)
problem = {
    "bounds": mealpy.FloatVar([-5.12] * 30, [5.12] * 30), "minmax": "min", "log_to": None,
    "obj_func": lambda x: np.sum(x**2 - 10 * np.cos(2 * np.pi * x) + 10),
}
if method:
    start = time.perf_counter()
    method(epoch=499, pop_size=30).solve(problem, seed=1)
print(json.dumps(method and time.perf_counter() - start))
"""


def beside_mealpy():
    for name, peer in MEALPY.items():
        if seconds := run_legacy(MEALPY_SCRIPT, peer):
            show(f"{name} 30×30×500", "mealpy", *best_times(ours(name), seconds=0.3), seconds)


def fuzzy_beside_plain():
    for name in (name for name in OPTIMIZERS if name.startswith("fgwo")):
        show(f"{name} 30×30×500", "our gwo", *best_times(ours(name), ours("gwo"), seconds=0.5))


PARTS = {
    "pygmo": beside_pygmo,
    "cmaes": beside_native_cmaes,
    "fuzzy": fuzzy_beside_plain,
    "mealpy": beside_mealpy,
    "evosax": beside_evosax,
}


def main(*names):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    print(f"{'variables×size×iterations':26}{'peer':18}{'ours ms':>9}{'peer ms':>10}{'ratio':>8}")
    for name in names or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
