"""Differential equations, beside pyPESTO with AMICI and beside SciPy.

The problems are four of the PEtab collection, fitted from the bounds with default settings. Each
seed is timed until its progress shows a value within 0.1 of the published one, and the first seed
is also run to its end, intervals included. Borghans gets five seeds and no whole run, and the peer
4 s a problem. With `--full`, ten seeds of each are run to their end, and the peer gets 45 s.
"""

import json
import sys
import tracemalloc
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from scipy.integrate import solve_ivp
from scipy.linalg import expm

from benchmarks.amici_peer import Peer
from benchmarks.timing import best_times
from harness.problems import solve
from harness.servers import ROOT
from swarm import threads
from swarm.ode.step_control import PRECISE
from workers.kinds import parse_spec
from workers.kinds.fit.run import CurveFit
from workers.kinds.local import Local

FULL = "--full" in sys.argv
SECONDS = {"boehm": 10, "sneyd": 10, "crauste": 60, "borghans": 300}
BATCH = 256


def values_of(spec, points):
    """A function that gives the fit's value at each of `points`, at the tolerance of a result."""
    parsed = parse_spec(spec).resolve(Local())
    problem = CurveFit(parsed, parsed.objective, parsed.dataset, Local()).problem
    groups = np.tile(np.arange(len(problem.rows.counts)), (len(points), 1))
    values = np.array([[point[name] for name in spec["variables"]] for point in points])
    values, model = values[:, None].repeat(groups.shape[1], axis=1), problem.model(problem.terms)
    return lambda: problem.factor * model.costs(values, groups).sum(axis=1)


def near(point, spread, count):
    factors = np.exp(np.random.default_rng(0).normal(0, spread, (count, len(point))))
    return [dict(zip(point, row * [*point.values()], strict=True)) for row in factors]


def evaluations(name, problem, peer):
    spec, published = problem["spec"], problem["published"]
    # Crauste's estimates are so near a blow-up that a wider spread would time failures.
    points = near(published, 1e-6, BATCH)
    ours, theirs = best_times(values_of(spec, points), lambda: [*map(peer.value, points[:16])])
    ours, theirs, [value] = ours / BATCH, theirs / 16, values_of(spec, [published])()
    exact = peer.exact_value(published)
    print(
        f"{name:9} value {value:.4f} (published {problem['value']}); an evaluation "
        f"{ours * 1e6:.0f} µs, AMICI {theirs * 1e6:.0f} µs: {theirs / ours:.1f}x "
        f"(errors {abs(value - exact):.0e} and {abs(peer.value(published) - exact):.0e})"
    )


@dataclass
class Until(Local):
    """Cancels a job when it reaches `goal`, or at `deadline`."""

    goal: float = 0
    deadline: float = 0
    reached: bool = False

    def proceed(self, progress, snapshot):
        self.reached |= progress.best_value is not None and progress.best_value <= self.goal
        return not self.reached and perf_counter() < self.deadline


def searches(name, problem, peer):
    goal, limit, brief = problem["value"] + 0.1, SECONDS[name], name == "borghans" and not FULL
    seconds, reached = [], []
    for seed in range(5 if brief else 10):
        start = perf_counter()
        context = Until(goal=goal, deadline=start + limit)
        context.run(parse_spec(problem["spec"] | {"seed": seed}).resolve(context))
        seconds.append(perf_counter() - start)
        reached.append(context.reached)
    best, starts = peer.search(allowed := 45 if FULL else 4, seed=0)
    print(
        f"{name:9} {sum(reached)} of {len(reached)} seeds within 0.1 in {limit} s (median "
        f"{np.median(seconds):.1f} s, longest {max(seconds):.1f} s); "
        f"pyPESTO {best:.2f} after {starts} starts in {allowed} s"
    )
    for seed in range(10 if FULL else 0 if brief else 1):
        start = perf_counter()
        result = solve(problem["spec"], seed=seed).result
        took = perf_counter() - start
        print(f"{'':9} seed {seed} ends on {result.value:.3f} after {took:.1f} s", flush=True)


def predators():
    """Lotka-Volterra with 20 readings, against the faster of two SciPy methods at our tolerance."""
    times, points = np.linspace(0.5, 10, 20), near({"a": 1.5, "b": 1, "c": 3, "d": 1}, 0.1, BATCH)

    def scipy(method, a, b, c, d, tolerance=PRECISE):
        def rates(_, y):
            return (a - b * y[1]) * y[0], (d * y[0] - c) * y[1]

        return solve_ivp(rates, (0, 10), (1, 1), method, times, rtol=tolerance, atol=1e-14).y[0]

    ode = {"x": {"initial": 1, "rate": "(a - b*y)*x"}, "y": {"initial": 1, "rate": "(d*x - c)*y"}}
    spec = {
        "kind": "fit",
        "objective": {"ode": ode, "observe": {"prey": "x"}},
        "variables": {name: {"low": 0} for name in points[0]},
        "dataset": {"columns": {"time": times.tolist(), "prey": [0.0] * 20}},
    }
    rivals = [lambda m=m: [scipy(m, **point) for point in points[:8]] for m in ("LSODA", "DOP853")]
    ours, *theirs = best_times(function := values_of(spec, points), *rivals)
    method = ("LSODA", "DOP853")[np.argmin(theirs)]
    exact = np.sum(scipy("DOP853", **points[0], tolerance=1e-13) ** 2)
    errors = abs(np.array([function()[0], np.sum(scipy(method, **points[0]) ** 2)]) / exact - 1)
    ours, fastest = ours / BATCH, min(theirs) / 8
    print(
        f"Lotka-Volterra: an evaluation {ours * 1e6:.1f} µs, {method} {fastest * 1e6:.0f} µs: "
        f"{fastest / ours:.0f}x (errors {errors[0]:.0e} and {errors[1]:.0e})"
    )


def ring(size):
    """Compartments in a ring, with a rate each way from each, all measured with 0.2 % noise."""
    random, times = np.random.default_rng(0), np.array([0.1, 0.2, 0.4, 0.7, 1, 1.5, 2, 3])
    (ahead, back), start = np.exp(random.normal(0, 0.4, (2, size))), random.uniform(0, 2, size)
    matrix = np.roll(np.diag(ahead), 1, 0) + np.roll(np.diag(back), -1, 0) - np.diag(ahead + back)
    noise = random.normal(0, 0.002, (size, len(times)))
    readings = np.array([expm(matrix * time) @ start for time in times]).T + noise
    ode = {"u": {"initial": start.tolist(), "rate": "roll(f*u, 1) + roll(b*u, -1) - (f + b)*u"}}
    spec = {
        "kind": "fit",
        "objective": {"ode": ode, "observe": {f"y{i}": f"u[{i}]" for i in range(size)}},
        "variables": {
            name: {"low": 0.01, "high": 100, "scale": "log", "size": size} for name in "fb"
        },
        "dataset": {
            "columns": {"time": times.tolist()}
            | {f"y{i}": y.tolist() for i, y in enumerate(readings)}
        },
    }
    tracemalloc.start()
    began = perf_counter()
    result = solve(spec, seed=0, stop={"target": np.sum(noise**2), "seconds": 20}).result
    seconds, peak = perf_counter() - began, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{size} states, {2 * size} variables: loss {result.value / np.sum(noise**2):.2f} of the "
        f"truth's in {seconds:.1f} s, with {peak / 2**20:.0f} MB"
    )


def main():
    predators()
    for size in (25, 100):
        ring(size)
    if not (folder := ROOT.parent / "shared/data/odes").is_dir():
        print("skipping the published problems, which are not in ../shared/data")
        return
    problems = {name: json.loads((folder / f"{name}.json").read_text()) for name in SECONDS}
    peers = {name: Peer(name, problem["spec"]) for name, problem in problems.items()}
    for measure in (evaluations, searches):
        for name, problem in problems.items():
            measure(name, problem, peers[name])


if __name__ == "__main__":
    with threads.limit(1):  # as the peers have
        main()
