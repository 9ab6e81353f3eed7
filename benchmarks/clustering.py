"""Clustering beside NumPy, mealpy and scikit-learn, on one core.

python -m benchmarks.clustering           # speed
python -m benchmarks.clustering quality   # costs beside KMeans, and paper 003's comparison

Without the real postures, simulated ones stand in.
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_score
from threadpoolctl import threadpool_limits

from benchmarks.peers import run_legacy
from benchmarks.timing import best_times
from harness.problems import REAL_DATA
from swarm import threads
from swarm.clustering.choice import SAMPLE_ROWS
from swarm.clustering.search import ClusterCost
from swarm.numerics.random import Random
from swarm.simulations import postures
from workers.kinds.cluster.spec import ClusterSpec
from workers.kinds.local import Local
from workers.tables.read import ReadOptions, read_table

SENSORS = [axis + sensor for sensor in "1234" for axis in "xyz"]
PROTOCOL = Path(__file__).parents[1] / "service" / "examples" / "paper-003-clustering.yaml"
STEADY, MOVING = ["sitting", "standing", "walking"], ["sittingdown", "standingup", "walking"]
WOLVES, ITERATIONS = 60, 50

MEALPY = """
import json, sys, time
import numpy as np
from mealpy import GWO, FloatVar

points, wolves, iterations = json.load(sys.stdin)
points = np.array(points)
norms = (points**2).sum(axis=1)

def differences(x):
    gaps = points - x.reshape(3, 1, -1)
    return np.sqrt(np.einsum("crf,crf->cr", gaps, gaps).min(axis=0)).sum()

def product(x):
    centers = x.reshape(3, -1)
    squares = centers @ points.T * -2 + (centers**2).sum(axis=1)[:, None]
    return np.sqrt(np.maximum(squares.min(axis=0) + norms, 0)).sum()

bounds = FloatVar(np.tile(points.min(axis=0), 3), np.tile(points.max(axis=0), 3))

def seconds(cost):
    problem = {"obj_func": cost, "bounds": bounds, "minmax": "min", "log_to": None}
    start = time.perf_counter()
    GWO.OriginalGWO(iterations - 1, wolves).solve(problem, seed=0)
    return time.perf_counter() - start

print(json.dumps({f.__name__: min(seconds(f), seconds(f)) for f in (differences, product)}))
"""


def load(name):
    return read_table((REAL_DATA / name).read_bytes(), name, ReadOptions(), 2**28).table


def all_postures():
    if not REAL_DATA.is_dir():
        return postures(165_633, Random(0))
    table = load("postures.csv.gz")
    return {name: np.nan_to_num(table[name]) for name in SENSORS} | {"posture": table["class"]}


def sample(table, classes, rows=2_000):
    chosen = np.flatnonzero(np.isin(table["posture"], classes))
    chosen = np.random.default_rng(0).choice(chosen, rows, replace=False)
    return {name: values[chosen] for name, values in table.items()}


def matrix(table):
    return np.column_stack([values for values in table.values() if values.dtype != object])


def job(table, objective, **more):
    """A resolved spec and its outcome."""
    context = Local(tables={"data": table})
    given = {
        "kind": "cluster",
        "objective": {"standardize": False} | objective,
        "dataset": {"id": "data"},
        "seed": 0,
    }
    spec = ClusterSpec.parse(given | more).resolve(context)
    return spec, spec.run(context)


def seconds(function, *arguments, **keywords):
    return best_times(partial(function, *arguments, **keywords), seconds=0.1)[0]


def differences(points, norms, candidates):
    """As ours does, and so as precise."""
    gaps = points - candidates[:, :, None]
    return np.sqrt(np.einsum("ncrf,ncrf->ncr", gaps, gaps).min(axis=1)).sum(axis=1)


def product(points, norms, candidates):
    """NumPy's quickest form, which loses tight clusters that lie far from the origin."""
    centers = candidates.reshape(-1, points.shape[1])
    squares = -2 * centers @ points.T
    squares += (centers**2).sum(axis=1)[:, None]
    least = squares.reshape(*candidates.shape[:2], -1).min(axis=1) + norms
    return np.sqrt(np.maximum(least, 0, out=least), out=least).sum(axis=1)


def report(task, ours, peer, theirs):
    print(
        f"{task:46}{1e3 * ours:9.2f}  {peer:20}{1e3 * theirs:9.2f}{theirs / ours:7.2f}", flush=True
    )


def speed():
    whole = all_postures()
    table = sample(whole, STEADY)
    points = matrix(table)
    print(f"{'task':46}{'ours, ms':>9}  {'peer':20}{'ms':>9}{'ratio':>7}")
    defaults()
    for clusters in (3, 20):
        problem = ClusterCost(list(points.T), clusters, squared=False)
        candidates = np.random.default_rng(0).normal(0, 100, (WOLVES, clusters, len(SENSORS)))
        values = problem.coordinates.encode(candidates).reshape(WOLVES, -1).T.copy()
        given = points, (points**2).sum(axis=1), candidates
        ours = seconds(problem.costs, values)
        for form in (differences, product):
            np.testing.assert_allclose(problem.costs(values), form(*given))
            task, peer = (
                f"{WOLVES} sets of {clusters} centres, 2,000 rows",
                f"NumPy, {form.__name__}",
            )
            report(task, ours, peer, seconds(form, *given))

    wolves = {"params": {"population": WOLVES}, "stop": {"iterations": ITERATIONS}}
    ours = seconds(job, table, {"clusters": 3}, algorithm="gwo", **wolves)
    for form, theirs in run_legacy(MEALPY, [points.tolist(), WOLVES, ITERATIONS]).items():
        report(
            f"a gwo job, {WOLVES} wolves, {ITERATIONS} iterations", ours, f"mealpy, {form}", theirs
        )


def best_by_silhouette(points):
    """The same choice as a job makes, with scikit-learn's defaults."""
    some = points[np.random.default_rng(0).permutation(len(points))[:SAMPLE_ROWS]]
    distances, scores = pairwise_distances(some), {}
    for count in range(2, 21):
        labels = KMeans(count, random_state=0).fit_predict(some)
        scores[count] = silhouette_score(distances, labels, metric="precomputed")
    return KMeans(max(scores, key=scores.get), random_state=0).fit(points)


def defaults():
    """Whole jobs. A ratio of costs is ours over the peer's, as a mean of three seeds."""
    whole = all_postures()
    for rows in (200, 2_000, 20_000, len(whole["posture"])):
        table = sample(whole, np.unique(whole["posture"]), rows)
        points = matrix(table)
        ours, theirs = seconds(job, table, {}), seconds(best_by_silhouette, points)
        report(f"{rows:,} rows, clusters chosen", ours, "KMeans, silhouettes", theirs)
        goal, seeds = {"clusters": 8, "cost": "squared"}, range(3)
        ours = np.mean([seconds(job, table, goal, seed=seed) for seed in seeds])
        cost = np.mean([job(table, goal, seed=seed)[1].result.value for seed in seeds])
        for starts in (1, 10, 100) if rows <= 20_000 else (1, 10):
            peers = [KMeans(8, n_init=starts, random_state=seed) for seed in seeds]
            theirs = np.mean([seconds(peer.fit, points) for peer in peers])
            ratio = cost / np.mean([peer.inertia_ for peer in peers])
            task = f"{rows:,} rows, 8 clusters, {ratio:.4f} of its cost"
            report(task, ours, f"KMeans(n_init={starts})", theirs)
    spec, outcome = job(table, goal)
    for rows in (1, 100, 10_000):
        ours = seconds(spec.predict, outcome.model, {k: v[:rows] for k, v in table.items()})
        report(
            f"predicting {rows:,} rows", ours, "KMeans", seconds(peers[0].predict, points[:rows])
        )


def quality():
    whole = all_postures()
    sets = {"postures": sample(whole, STEADY)}
    if REAL_DATA.is_dir():
        sets |= {name: load(name) for name in ("vehicle.dat", "sonar.csv", "concrete.csv")}
    print("auto's sum of squares against KMeans(n_init=10), seed by seed")
    for name, table in sets.items():
        for clusters in (3, 8, 20):
            goal, points = {"clusters": clusters, "cost": "squared"}, matrix(table)
            ours = [job(table, goal, seed=seed)[1].result.value for seed in range(20)]
            theirs = [
                KMeans(clusters, n_init=10, random_state=seed).fit(points).inertia_
                for seed in range(20)
            ]
            change = 100 * (np.divide(ours, theirs) - 1)
            print(
                f"{name:14}{clusters:3}  mean {change.mean():+.2f} %  worst {change.max():+.4f} %"
            )

    protocol = YAML(typ="safe").load(PROTOCOL)
    problem = protocol["objective"]["problems"]["postures"]
    sources = {"simulated": ({}, {"dataset": None})}
    for classes in (STEADY, MOVING) if REAL_DATA.is_dir() else ():
        sources[", ".join(classes)] = sample(whole, classes), {"simulate": None}
    for name, (table, source) in sources.items():
        least = job(table, **problem | source, params={"effort": 10})[1].result.value
        print(f"\n{name}: accuracy in % (mean, sd, worst, best), cost over the least (mean, worst)")
        for method in protocol["algorithms"]:
            runs = range(protocol["runs"])
            results = [job(table, **problem | source | method, seed=r)[1].result for r in runs]
            scores = np.array([100 * result.accuracy for result in results])
            excess = np.array([100 * (result.value / least - 1) for result in results])
            figures = scores.mean(), scores.std(ddof=1), scores.min(), scores.max()
            accuracy = "".join(f"{figure:7.1f}" for figure in figures)
            print(f"{method['algorithm']:10}{accuracy}{excess.mean():9.3f} %{excess.max():9.3f} %")


def main(part="speed"):
    with threadpool_limits(1), threads.limit(1):
        {"speed": speed, "quality": quality}[part]()


if __name__ == "__main__":
    main(*sys.argv[1:])
