"""A GPU's speed beside that of JAX, diffrax and evosax on the same card, all in float64.

python -m benchmarks.gpu [equations] [pso] [filter] [fit]

Both sides are compiled beforehand, start with their data on the card, and end with their results
on the host.
Each part first runs a tiny model of its kind, which also compiles what all models share.
"""

import os
import sys
from functools import partial
from time import perf_counter

import numpy as np

from benchmarks.timing import best_times
from harness import gpu_cases
from swarm.gpu.offload import run_on
from swarm.ode.solver import Request

os.environ |= {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "JAX_ENABLE_X64": "1"}


def show(case, ours, peers, note=""):
    start = perf_counter()
    ours()
    first = perf_counter() - start
    own, *theirs = best_times(ours, *peers.values())
    peer, best = [*peers][np.argmin(theirs)], min(theirs)
    print(
        f"{case}: {own * 1e3:.2f} ms, {peer} {best * 1e3:.2f} ms: {best / own:.1f}x; "
        f"compiling this model {first - own:.1f} s {note and note()}",
        flush=True,
    )


def equations():
    """Lotka-Volterra at 20 times. The tolerances are those that give about the same error."""
    import diffrax
    import jax

    times = np.linspace(0.5, 10, 20)
    ode = {"x": (1, "(a - b*y)*x"), "y": (1, "(d*x - c)*y")}
    solver = gpu_cases.solver_of(ode, "abcd", times)

    def rates(_, y, p):
        return jax.numpy.stack([(p[0] - p[1] * y[1]) * y[0], (p[3] * y[0] - p[2]) * y[1]])

    def peer(method, points):
        def solve(p):
            return diffrax.diffeqsolve(
                diffrax.ODETerm(rates), method, 0.0, 10.0, None, jax.numpy.ones(2), p,
                saveat=diffrax.SaveAt(ts=times), adjoint=diffrax.ForwardMode(),
                stepsize_controller=diffrax.PIDController(rtol=1e-7, atol=1e-14),
            ).ys[:, 0]  # fmt: skip

        compiled = jax.jit(jax.vmap(solve))
        return lambda: np.asarray(compiled(points))

    for count in (256, 65_536):
        points = [1.5, 1, 3, 1] * np.exp(np.random.default_rng(0).normal(0, 0.1, (count, 4)))

        def ours(tolerance=1.5e-8, points=points):
            given = points.T.copy(), np.zeros(len(points), int), np.arange(1), np.arange(0)
            return solver.solve(Request(*given, tolerance)).states.reshape(-1, 20)

        peers = {f"diffrax {m}": peer(getattr(diffrax, m)(), points) for m in ("Tsit5", "Dopri8")}

        def errors(peers=peers, ours=ours):
            exact, solves = ours(1e-11), (ours, *peers.values())
            return "(errors " + ", ".join(f"{abs(f() / exact - 1).max():.0e}" for f in solves) + ")"

        show(f"{count} solutions", ours, peers, errors)


def swarm(variables=1000, population=10_000, iterations=50):
    """`pso` on Rastrigin, from a swarm that is already on the card."""
    import jax
    from evosax.algorithms import PSO

    formula = "sum(x^2 - 10*cos(2*pi*x) + 10)"
    search = gpu_cases.search_of(formula, variables, "pso", population, 100 * iterations)
    pso = PSO(population_size=population, solution=np.zeros(variables))

    def rastrigin(x):
        return (x**2 - 10 * jax.numpy.cos(2 * np.pi * x) + 10).sum(axis=1)

    def step(state, key):
        x, state = pso.ask(key, state, pso.default_params)
        return pso.tell(key, x, rastrigin(x), state, pso.default_params)[0], None

    key = jax.random.key(1)
    x = jax.random.uniform(key, (population, variables), minval=-2, maxval=3)
    state = pso.init(key, x, rastrigin(x), pso.default_params)
    run = jax.jit(lambda s: jax.lax.scan(step, s, jax.random.split(key, iterations))[0])
    show(
        f"pso {variables}×{population}×{iterations}",
        lambda: [search.step() for _ in range(iterations)],
        {"evosax": lambda: float(run(state).best_fitness)},
    )


def bootstrap(count=10_000_000, rows=20):
    """A random walk. The peer gives no intervals, and resamples by the faster of two methods."""
    import jax
    from jax import numpy as jnp

    readings = np.random.default_rng(0).normal(0, 1, (2, rows)).cumsum(axis=1).sum(axis=0)
    state = {"x": {"initial": "normal(0, 1)", "next": "normal(x, 1)"}}
    particles, inputs = gpu_cases.bootstrap(state, "normal(x, 1)", readings, count)

    def by_search(reach, u):
        return jnp.searchsorted(reach, jnp.arange(count) + u)

    def by_counting(reach, u):
        return jnp.zeros(count, jnp.int32).at[(reach + u).astype(int)].add(1, mode="drop").cumsum()

    def peer(parents):
        def step(cloud, given):
            (x, logs), (z, key) = cloud, given
            first, second = jax.random.split(key)
            weights = jnp.exp(logs)
            x, logs = jax.lax.cond(
                1 / (weights @ weights) < count / 2,
                lambda: (
                    x[parents(weights.cumsum() * count, jax.random.uniform(first))],
                    jnp.full(count, -np.log(count)),
                ),
                lambda: (x, logs),
            )
            x += jax.random.normal(second, (count,))
            logs -= 0.5 * (z - x) ** 2
            logs -= (likelihood := jax.nn.logsumexp(logs))
            return (x, logs), jnp.stack([jnp.exp(logs) @ x, jnp.exp(logs) @ x**2, likelihood])

        keys = jax.random.split(jax.random.key(0), rows)
        cloud = jax.random.normal(keys[0], (count,)), jnp.full(count, -np.log(count))
        run = jax.jit(lambda cloud: jax.lax.scan(step, cloud, (readings, keys))[1])
        return lambda: np.asarray(run(cloud))

    def ours():
        particles.t = 0
        return particles.run(inputs)

    peers = {f"JAX {way.__name__}": peer(way) for way in (by_search, by_counting)}
    show(f"bootstrap {count:,}×{rows}", ours, peers)


def fit(rows=200_000, count=256):
    """The sums of squares of three Gaussians on a line, at many points."""
    import jax

    model, x, y, points = gpu_cases.three_gaussians(rows, count)

    def cost(p, x, y):
        peaks = (p[k] * jax.numpy.exp(-0.5 * ((x - p[k + 1]) / p[k + 2]) ** 2) for k in (2, 5, 8))
        return ((p[0] + p[1] * x + sum(peaks) - y) ** 2).sum()

    peer, data = jax.jit(jax.vmap(cost, (0, None, None))), jax.device_put((x, y))
    show(
        f"three Gaussians {rows:,}×{count}",
        lambda: model.costs(points[:, None], np.zeros((count, 1), int)),
        {"JAX": lambda: np.asarray(peer(points, *data))},
    )


PARTS = {"equations": equations, "pso": swarm, "filter": bootstrap, "fit": fit}


def measure(name):
    start = perf_counter()
    gpu_cases.CASES[name]()
    print(f"{name}: a first, tiny model takes {perf_counter() - start:.1f} s")
    PARTS[name]()


if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        if warnings := run_on("gpu", partial(measure, name))[1].warnings:
            sys.exit(f"those are the processor's times: {warnings[0]}")
