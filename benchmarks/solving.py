"""`auto` with no settings, through HTTP, on the problems that exact and local solvers are for.

python -m benchmarks.solving [--full] [smooth] [rosenbrock] [tours] [minlplib] [unbudgeted]

Without --full, MINLPLib's parts take every fourth problem of each set.
"""

import gzip
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

from benchmarks.smooth_problems import PROBLEMS, ROSENBROCK, by_ipopt, ways_of_ipopt
from benchmarks.timing import best_times
from harness.problems import REAL_DATA
from harness.servers import Swarmd

STRIDE = 1 if "--full" in sys.argv else 4
TOURS = {"berlin52": 7_542, "kroA100": 21_282, "a280": 2_579}


def result_of(service, spec):
    return service.run({"kind": "optimize", "seed": 0} | spec)["result"]


def smooth(service):
    """Ipopt is timed from building its expressions in CasADi, and starts in the middle."""
    print(
        f"{'':28}{'ms':>8}{'Ipopt':>8}{'ratio':>7}  within 2x + 15 ms; ending; value less Ipopt's"
    )
    for name, problem in PROBLEMS.items():
        ours = partial(result_of, service, problem.spec)
        a, *others = 1e3 * np.array(best_times(ours, *ways_of_ipopt(problem), seconds=0.5))
        b, result = min(others), ours()
        excess = result["value"] - by_ipopt(problem)
        verdict = f"{a <= 2 * b + 15}; {result['stopped_by']}; {excess:.1e}"
        print(f"{name:28}{a:8.1f}{b:8.1f}{a / b:7.2f}  {verdict}", flush=True)


def rosenbrock(service):
    """Both start in the middle of the box, and SciPy is given the gradient."""
    from scipy.optimize import minimize, rosen, rosen_der

    def stop_at_target(intermediate_result):
        if intermediate_result.fun <= 1e-8:
            raise StopIteration

    def theirs():
        options = {"ftol": 0, "gtol": 0, "maxiter": 10**5, "maxfun": 10**5}
        given = {"jac": rosen_der, "callback": stop_at_target, "options": options}
        return minimize(
            rosen, np.zeros(1000), method="L-BFGS-B", bounds=[(-30, 30)] * 1000, **given
        )

    spec = {"objective": {"minimize": ROSENBROCK}, "stop": {"target": 1e-8}}
    spec["variables"] = {"x": {"low": -30, "high": 30, "size": 1000}}
    times = []
    for seed in range(9):
        began = perf_counter()
        assert result_of(service, spec | {"seed": seed})["value"] <= 1e-8
        times.append(perf_counter() - began)
    [peer] = best_times(theirs)
    assert theirs().fun <= 1e-8
    ours = np.median(times)
    print(f"Rosenbrock 1000: median {ours:.3f} s, worst {max(times):.3f} s of 9 seeds; ", end="")
    print(f"L-BFGS-B {peer:.3f} s; ratio {ours / peer:.2f}")


def tours(service):
    for name, shortest in TOURS.items():
        lines = map(str.split, (REAL_DATA / "tsp" / f"{name}.tsp").read_text().splitlines())
        places = np.array([line[1:] for line in lines if line and line[0].isdigit()], float)
        distances = np.floor(np.hypot(*(places[:, None] - places).T) + 0.5).tolist()
        spec = {"objective": {"minimize": "sum(D[p, roll(p, 1)])", "let": {"D": distances}}}
        spec["variables"] = {"p": {"type": "permutation", "size": len(places)}}
        results = [result_of(service, spec | {"seed": seed}) for seed in range(3)]
        worst, longest = (
            max(result[field] for result in results) for field in ("value", "seconds")
        )
        print(f"{name}: at worst {worst / shortest - 1:.2%} over the optimum, in {longest:.2f} s")


def minlplib(service, stop=(("seconds", 4),), sets=("bounded", "unbounded", "open")):
    """A problem counts if its point is feasible and within 1e-3 relative plus 1e-4 of `value`."""
    problems = json.loads(gzip.decompress((REAL_DATA / "minlplib.json.gz").read_bytes()))
    for name in sets:
        chosen = [problem for problem in problems if problem["set"] == name][::STRIDE]
        with ThreadPoolExecutor(2) as pool:
            specs = [problem["spec"] | {"stop": dict(stop)} for problem in chosen]
            results = list(pool.map(lambda spec: result_of(service, spec), specs))
        missed, better = [], 0
        for problem, result in zip(chosen, results, strict=True):
            sign = 1 if "minimize" in problem["spec"]["objective"] else -1
            excess = sign * (result["value"] - problem["value"]) if result["feasible"] else np.inf
            tolerance = 1e-3 * abs(problem["value"]) + 1e-4
            missed += [f"{problem['name']} ({result['stopped_by']})"] * (excess > tolerance)
            better += excess < -tolerance
        endings = dict(Counter(result["stopped_by"] for result in results))
        median = np.median([result["seconds"] for result in results])
        print(f"{name}: {len(chosen) - len(missed)} of {len(chosen)}, {better} better than SCIP's")
        print(f"  median {median:.3f} s; {endings}; missed: {missed}", flush=True)


def unbudgeted(service):
    minlplib(service, stop=(), sets=("bounded", "unbounded"))


PARTS = {part.__name__: part for part in (smooth, rosenbrock, tours, minlplib, unbudgeted)}


def main(*names):
    with TemporaryDirectory() as folder, Swarmd(Path(folder), "serve", workers=2) as service:
        service.ready(2)
        for name in names or PARTS:
            if name in ("smooth", "rosenbrock") or REAL_DATA.is_dir():
                PARTS[name](service)
            else:
                print(f"{name} is skipped: its problems are not in ../shared/data")


if __name__ == "__main__":
    main(*(word for word in sys.argv[1:] if word != "--full"))
