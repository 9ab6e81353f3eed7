"""Fits beside SciPy's `curve_fit` and lmfit, which get a good guess while swarmd gets none.

python -m benchmarks.fits [--full] [nist] [small] [long] [plates] [coverage]

Times are the least of several turns. swarmd's run from POST to result, with the rows uploaded
before unless a line says otherwise, and include the profile intervals, which the peers leave out.
With --full, NIST gets ten seeds and every size is also run at ten times.
"""

import sys
import tempfile
import time
import tracemalloc
import warnings
from collections import Counter
from functools import partial
from typing import NamedTuple

import lmfit
import numpy as np
from scipy.optimize import curve_fit, differential_evolution
from swarmd_client import Client

from benchmarks.timing import best_times
from harness import nist
from harness.fits import EXPERIMENTS, coverage, fitted, prepared
from harness.servers import ROOT, Swarmd

FULL = "--full" in sys.argv
RANDOM = np.random.default_rng(0)


class Curve(NamedTuple):
    formula: str
    variables: dict
    function: object
    truth: tuple
    span: tuple
    noise: float

    def rows(self, count, truth=None):
        x = np.linspace(*self.span, count)
        return x, RANDOM.normal(
            self.function(x, *(self.truth if truth is None else truth)), self.noise
        )

    def spec(self, **objective):
        variables = {
            name: form | {"each": bool(objective)} for name, form in self.variables.items()
        }
        objective |= {"model": self.formula, "target": "y"}
        return {"kind": "fit", "objective": objective, "variables": variables, "seed": 0}

    def by_scipy(self, x, y):
        """The residual sum of squares."""
        found = curve_fit(self.function, x, y, 1.05 * np.array(self.truth), full_output=True)
        return found[2]["fvec"] @ found[2]["fvec"]

    def by_lmfit(self, x, y):
        model = lmfit.Model(self.function)
        return model.fit(
            y, x=x, **dict(zip(model.param_names, 1.05 * np.array(self.truth), strict=True))
        )


def _peaks(x, b, m, a1, c1, w1, a2, c2, w2, a3, c3, w3):
    peaks = ((a1, c1, w1), (a2, c2, w2), (a3, c3, w3))
    return (
        b
        + m * x
        + sum(a / (w * 2.5066282746) * np.exp(-0.5 * ((x - c) / w) ** 2) for a, c, w in peaks)
    )


DECAY = Curve(
    "a*exp(-k*x) + b",
    {name: {} for name in "akb"},
    lambda x, a, k, b: a * np.exp(-k * x) + b,
    (3, 0.6, 0.5),
    (0, 10),
    0.03,
)
PEAKS = Curve(
    "b + m*x + sum(a*gaussian(x, c, w))",
    {"b": {}, "m": {}} | {name: {"size": 3} for name in "acw"},
    _peaks,
    (0.1, 1e-3, 10, 25, 3, 18, 38, 5, 7, 72, 2),
    (0, 100),
    0.02,
)
HILL = Curve(
    "bottom + (top - bottom)/(1 + 10^((middle - x)*hill))",
    {name: {} for name in ("bottom", "top", "middle", "hill")},
    lambda x, bottom, top, middle, hill: (
        bottom + (top - bottom) / (1 + 10 ** ((middle - x) * hill))
    ),
    (5, 100, -6.5, 1.2),
    (-9, -4),
    3,
)


def _formula_as_function(problem):
    names = {name: getattr(np, name) for name in ("exp", "log", "sin", "cos", "arctan", "pi")}
    names |= {name: np.array(column) for name, column in problem.columns.items()}

    def function(_, *values):
        return eval(
            problem.objective["model"], names | dict(zip(problem.starts, values, strict=True))
        )

    return function, eval(problem.objective["target"], names)


def certified(_):
    """The peers get the same starts or bounds. Bounds that miss the answer are left out."""
    if not (problems := nist.regressions(ROOT.parent / "shared/data/nist")):
        print("NIST: skipped, since its files are not in ../shared/data")
    for form in nist.FORMS if problems else ():
        seeds, solved, peers = range(10 if FULL else 3), 0, Counter()
        posed = [problem for problem in problems if problem.reachable(form)]
        for problem in posed:
            spec = problem.spec(form)
            parts = spec["objective"], spec["variables"], problem.columns
            solved += all(
                problem.solved_by(fitted(*parts, seed=seed)[0].result.value) for seed in seeds
            )
            given = *_formula_as_function(problem), [*spec["variables"].values()]
            for peer, residuals in _peers(*given).items():
                try:
                    peers[peer] += problem.solved_by(np.sum(residuals() ** 2))
                except (ArithmeticError, RuntimeError, ValueError):
                    peers[peer] += 0
        others = ", ".join(f"{peer} {count}" for peer, count in peers.items())
        print(f"NIST from {form}: {solved} of {len(posed)} on all of {len(seeds)} seeds; {others}")


def _peers(function, y, variables):
    """Each gives its residuals. With no guess, they start where `curve_fit` does by default."""
    box = np.array([[v.get("low", -np.inf), v.get("high", np.inf)] for v in variables])
    boxed = np.isfinite(box).all()
    first = box.mean(axis=1) if boxed else [v.get("guess", 1.0) for v in variables]

    def by_scipy(start=first):
        found = curve_fit(function, np.zeros(len(y)), y, start, bounds=box.T)[0]
        return function(None, *found) - y

    def by_lmfit():
        parameters = lmfit.Parameters()
        for k, (value, (low, high)) in enumerate(zip(first, box, strict=True)):
            parameters.add(f"b{k}", value, min=low, max=high)
        return lmfit.minimize(
            lambda p: function(None, *p.valuesdict().values()) - y, parameters
        ).residual

    def by_evolution():
        def costs(points):
            return np.nan_to_num(
                ((function(None, *points[..., None]) - y) ** 2).sum(-1), nan=np.inf
            )

        settings = {"vectorized": True, "updating": "deferred", "polish": False, "seed": 0}
        return by_scipy(differential_evolution(costs, box, **settings).x)

    peers = {"curve_fit": by_scipy, "lmfit": by_lmfit}
    return peers | ({"differential_evolution then curve_fit": by_evolution} if boxed else {})


def _compare(client, title, curve, count, inline=False):
    x, y = curve.rows(count)
    dataset = (
        {"columns": {"x": x.tolist(), "y": y.tolist()}}
        if inline
        else {"id": client.upload({"x": x, "y": y}).id}
    )
    spec = curve.spec() | {"dataset": dataset}
    same = client.run(spec).result["value"] <= curve.by_scipy(x, y) * (1 + 1e-6)
    local, context = prepared(spec["objective"], spec["variables"], {"x": x, "y": y})
    turns = [partial(client.run, spec), partial(local.run, context), partial(curve.by_scipy, x, y)]
    ours, alone, scipy, *other = best_times(*turns, *[partial(curve.by_lmfit, x, y)] * inline)
    print(
        f"{title}, {count:,} rows: {1e3 * ours:.1f} ms ({1e3 * alone:.1f} in process); curve_fit "
        f"{1e3 * scipy:.2f} ms, {scipy / ours:.2f} times as long ({scipy / alone:.2f})"
        + "".join(f"; lmfit {1e3 * each:.1f} ms" for each in other)
        + ("" if same else "; A WORSE FIT")
    )


def small(client):
    _compare(client, "A decay (goal 15 ms), rows in the POST", DECAY, 30, inline=True)
    _compare(client, "Three peaks (goal 100 ms), rows in the POST", PEAKS, 500, inline=True)


def long(client):
    for count in (100_000, 1_000_000):
        _compare(client, "Three peaks (goal 2 times)", PEAKS, count)
        _compare(client, "A decay (goal 2 times)", DECAY, count)
    _growth(
        "rows",
        lambda n: (PEAKS.spec(), dict(zip("xy", PEAKS.rows(n), strict=True))),
        1_000_000 if FULL else 200_000,
    )


def _plate(curve, count, rows):
    spread = RANDOM.uniform(0.85, 1.15, (count, len(curve.truth)))
    curves = [curve.rows(rows, truth) for truth in spread * curve.truth]
    x, y = np.concatenate(curves, axis=1)
    return curves, {"x": x, "y": y, "well": np.arange(count * 1.0).repeat(rows)}


def plates(client):
    for title, curve, rows in (("dose-response", HILL, 12), ("decays", DECAY, 30)):
        curves, columns = _plate(curve, 5_000, rows)
        spec = curve.spec(group="well")
        stored = spec | {"dataset": {"id": client.upload(columns).id}}

        def one_by_one(curve=curve, curves=curves):
            return np.array([curve.by_scipy(*one) for one in curves])

        losses = np.array(client.run(stored).table("groups")["loss"])
        worse = np.sum(losses > one_by_one() * (1 + 1e-6))
        ours, whole, loop = best_times(
            partial(client.run, stored), partial(client.run, spec, columns), one_by_one
        )
        print(
            f"5,000 {title} (goal 10 times, then 50): {1e3 * ours:.0f} ms; a loop over curve_fit "
            f"{loop / ours:.1f} "
            f"times as long, or {loop / whole:.1f} counting the upload; {worse} fitted worse"
        )
    _growth("groups", lambda n: (HILL.spec(group="well"), _plate(HILL, n, 12)[1]), 5_000)


def _growth(unit, make, count):
    """Time and memory in this process, at `count` and at ten times that."""
    figures = []
    for size in (count, 10 * count):
        job, columns = make(size)
        spec, context = prepared(job["objective"], job["variables"], columns)
        start = time.perf_counter()
        spec.run(context)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        spec.run(context)
        figures.append((seconds, tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
    (time_1, memory_1), (time_10, memory_10) = figures
    print(
        f"From {count:,} to {10 * count:,} {unit}: {time_10 / time_1:.1f} times the time "
        f"({time_10:.2f} s), "
        f"{memory_10 / memory_1:.1f} times the memory ({memory_10:.0f} MB)"
    )


def intervals(_):
    repeats = 10_000 if FULL else 3_000
    print(
        f"Per cent of {repeats:,} simulated experiments in which a 95 % interval holds the truth:"
    )
    for name, experiment in EXPERIMENTS.items():
        shares = coverage(experiment, repeats).items()
        print(f"  {name:18}", *(f"{quantity} {100 * share:.1f} " for quantity, share in shares))


PARTS = {"nist": certified, "small": small, "long": long, "plates": plates, "coverage": intervals}


def main(*names):
    warnings.simplefilter("ignore")  # the peers overflow on their way
    with (
        tempfile.TemporaryDirectory() as folder,
        Swarmd(folder, "serve", workers=1) as service,
        Client(service.ready().url) as client,
    ):
        for name in names or PARTS:
            PARTS[name](client)
            sys.stdout.flush()


if __name__ == "__main__":
    main(*(word for word in sys.argv[1:] if word != "--full"))
