"""Heavy jobs on one core and on all, and formulas over long data beside a loop written by hand.

python -m benchmarks.threads [fused] [ceiling] [JOB...]

Each job is timed whole, from its resolved spec, after a run that compiles its kernels.
"""

import sys
from functools import partial
from time import perf_counter

import numpy as np
from scipy.special import voigt_profile

from benchmarks.timing import best_times
from harness import filter_models, fits, gpu_cases
from swarm import threads
from swarm.formula import fusion
from swarm.formula.compiler import Compiler
from swarm.numerics.functions import exp
from swarm.numerics.kernel import padded_kernel, reduction

random = np.random.default_rng(0)
COUNTS = sorted({1, 2, threads.cores()})


def job(kind, objective, columns=None, **fields):
    return filter_models.prepared(objective, columns, kind=kind, **fields)


def formula(**fields):
    t = np.linspace(0, 10, 200_000)
    y = np.sin(2 * t) * np.exp(-t / 4) + random.laplace(0, 0.1, len(t))
    variables = {name: {"low": 0, "high": 5} for name in "akwp"}
    objective = {"minimize": "sum(abs(a*exp(-k*t)*sin(w*t + p) - y))"}
    fields |= {"variables": variables, "stop": {"evaluations": 10_000}}
    return job("optimize", objective, {"t": t, "y": y}, **fields)


def swarm():
    fields = {"algorithm": "pso", "params": {"population": 10_000}, "stop": {"iterations": 100}}
    return job("optimize", {"benchmark": "rastrigin", "dimensions": 1000}, **fields)


def fit():
    x, centres = np.linspace(0, 100, 2_000_000), np.arange(6) * 15 + random.uniform(5, 15, 6)
    y = random.normal(sum(5 * voigt_profile(x - centre, 2, 1) for centre in centres), 0.02)
    objective = {"model": "sum(a*voigt(x, c, w, g))", "target": "y"}
    return fits.prepared(objective, {name: {"size": 6} for name in "acwg"}, {"x": x, "y": y})


def equations():
    ode = {"x": {"initial": 1, "rate": "(a - b*y)*x"}, "y": {"initial": 1, "rate": "(d*x - c)*y"}}
    objective = {"ode": ode, "until": 50, "minimize": "(x - 2)^2 + (y - 3)^2"}
    variables = {name: {"low": 0.5, "high": 3} for name in "abcd"}
    fields = {"algorithm": "pso", "params": {"population": 4096}, "stop": {"iterations": 8}}
    return job("optimize", objective, variables=variables, **fields)


def particles(algorithm, count, rows):
    model = filter_models.growth()
    readings = filter_models.simulated(model, rows)
    return job("filter", model, readings, algorithm=algorithm, params={"particles": count})


def table(rows, width):
    centres = random.normal(0, 2, (12, width))
    points = centres[random.integers(12, size=rows)] + random.normal(0, 1, (rows, width))
    return {f"x{j}": column for j, column in enumerate(points.T)}


def train():
    columns = table(40_000, 12)
    y = np.sin(columns["x0"]) * columns["x1"] + abs(columns["x2"]) + random.normal(0, 0.3, 40_000)
    return job("train", {"target": "y"}, columns | {"y": y})


JOBS = {
    "formula": formula,
    "formula-pso": partial(formula, algorithm="pso", params={"population": 64}),
    "swarm": swarm,
    "fit": fit,
    "equations": equations,
    "bootstrap": partial(particles, "bootstrap", 2_000_000, 100),
    "guided": partial(particles, "whale-guided", 100_000, 60),
    "train": train,
    "cluster": lambda: job("cluster", {}, table(2_000_000, 16)),
}


def gains(seconds):
    return ", ".join(f"{seconds[1] / seconds[n]:.2f}x on {n}" for n in COUNTS[1:])


def scaling(name):
    (spec, context), seconds, results = JOBS[name](), {}, set()
    for count in [COUNTS[-1], *COUNTS]:
        fusion._kernels.clear()  # as for a new model
        with threads.limit(count):
            start = perf_counter()
            result = spec.run(context).result
            seconds[count] = perf_counter() - start
        results.add(result.model_dump_json(exclude={"seconds"}))
    same = "the same result" if len(results) == 1 else "DIFFERENT RESULTS"
    print(f"{name:12} {seconds[1]:.1f} s on one core, {gains(seconds)}; {same}", flush=True)


@reduction
def _squares(x, y, p):
    (b, m, a1, c1, w1, a2, c2, w2, a3, c3, w3), total = p, 0.0
    for i in range(x.size):
        curve = b + m * x[i] + a1 * exp(-0.5 * ((x[i] - c1) / w1) ** 2)
        curve += a2 * exp(-0.5 * ((x[i] - c2) / w2) ** 2) + a3 * exp(-0.5 * ((x[i] - c3) / w3) ** 2)
        total += (curve - y[i]) ** 2
    return total


@padded_kernel
def by_hand(x, y, points, out):
    for k in range(len(points)):
        out[k] = _squares(x, y, points[k])


def ceiling():
    """What the machine itself gives: cores that are threads of one another give less than 2x."""
    _, x, y, points = gpu_cases.three_gaussians(4000, 4000)
    out, seconds = np.empty(len(points)), {}

    def part(start, stop):
        by_hand(x, y, points[start:stop], out[start:stop])

    for count in COUNTS:
        with threads.limit(count):
            [seconds[count]] = best_times(partial(threads.split, part, len(points), 1e9))
    print(f"a loop that needs no memory and no Python: {gains(seconds)}")


def fused(rows=200_000, count=64):
    """Three Gaussians on a line, as a fit and as a formula, with the same exponential for all."""
    model, x, y, points = gpu_cases.three_gaussians(rows, count)
    compiler, columns = Compiler({"p": (11,)}, {"x": x, "y": y}), points.T.copy()
    peaks = "".join(f" + p[{k}]*exp(-0.5*((x - p[{k + 1}])/p[{k + 2}])^2)" for k in (2, 5, 8))
    program = compiler.program(compiler.scalar(f"sum((p[0] + p[1]*x{peaks} - y)^2)"))
    with threads.limit(1):
        *ours, hand = best_times(
            lambda: model.costs(points[:, None], np.zeros((count, 1), int)),
            lambda: program(columns),
            partial(by_hand, x, y, points, np.empty(count)),
            seconds=8,
        )
    ratios = f"a fit {ours[0] / hand:.2f} times that, a formula {ours[1] / hand:.2f}"
    print(f"a loop written by hand takes {hand / rows / count * 1e9:.2f} ns a row; {ratios}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["fused", "ceiling", *JOBS]:
        {"fused": fused, "ceiling": ceiling}.get(name, partial(scaling, name))()
