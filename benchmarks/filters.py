"""Filters: speed beside the `particles` library and FilterPy, and accuracy.

python -m benchmarks.filters            bootstrap's speed, and a radar track by `auto`
python -m benchmarks.filters whales     whales against bootstrap at equal time
python -m benchmarks.filters quality    accuracy, which needs no quiet machine
"""

import sys
from functools import partial

import numpy as np

from benchmarks.peers import run_legacy
from benchmarks.timing import best_times
from harness.filter_models import (
    car,
    errors,
    exact_growth,
    growth,
    moments,
    nile,
    prepared,
    radar,
    run,
    simulated,
    stacked,
    tracker,
)
from harness.problems import REAL_DATA

PAPER = {"steps": 50, "initial": {"x": 0.1}}
SHARP = {
    "growth, R = 1": growth(),
    "growth, R = 1e-4": growth(1e-4),
    "tracker, 0.5 and 0.01 rad": tracker(0.5, 0.01),
    "tracker, 0.01 and 1e-4 rad": tracker(0.01, 1e-4),
}
PEER = """
import json, sys, time
import numpy as np, particles
from particles import collectors, distributions as d, state_space_models as ssm

class Growth(ssm.StateSpaceModel):
    def PX0(self):
        return d.Normal(0.1, 2**0.5)
    def PX(self, t, x):
        return d.Normal(0.5 * x + 25 * x / (1 + x**2) + 8 * np.cos(1.2 * t), 10**0.5)
    def PY(self, t, xp, x):
        return d.Normal(x**2 / 20, 1.0)

def seconds(count, readings):
    model, start = ssm.Bootstrap(ssm=Growth(), data=readings), time.perf_counter()
    particles.SMC(fk=model, N=count, collect=[collectors.Moments()]).run()
    return time.perf_counter() - start

count, readings, repeats = json.load(sys.stdin)
seconds(100, readings[:50])  # compiles its resampler
print(min(seconds(count, readings) for _ in range(repeats)))
"""


def speed(repeats: int = 2) -> None:
    """Ours is a whole job: it also compiles the formulas, finds intervals and makes tables."""
    print("bootstrap on the growth model, ns per particle and row")
    print(f"{'particles':>10}{'rows':>7}{'swarmd':>9}{'particles':>11}{'ratio':>7}")
    for count, rows in ((100, 50), (100, 5000), (10_000, 1000), (1_000_000, 50)):
        readings = simulated(growth(), rows)["z"]
        spec, context = prepared(growth(), {"z": readings}, **_using("bootstrap", count))
        [job] = best_times(partial(spec.run, context), seconds=0)
        peer = run_legacy(PEER, [count, readings.tolist(), repeats])
        ours, theirs = (1e9 * seconds / count / rows for seconds in (job, peer))
        print(f"{count:10,}{rows:7}{ours:9.1f}{theirs:11.1f}{theirs / ours:7.1f}")


def track(rows: int = 2000) -> None:
    """Ours is a whole job. FilterPy is given the model's matrices, and its Jacobian by hand."""
    start, push = [3000, 4000], 0.05
    spec, context = prepared(radar(start, push), simulate={"steps": rows})
    simulation = spec.run(context).tables["simulated"]
    readings = {name: simulation[name] for name in ("range", "bearing")}
    true = np.column_stack([simulation[f"p[{k}]_true"] for k in (0, 1)])
    spec, context = prepared(radar(start, push), readings)
    runs = {
        "swarmd auto": lambda: moments(spec.run(context).tables["estimates"])[0],
        "FilterPy extended": partial(_filterpy, False, start, push, stacked(readings)),
        "FilterPy unscented": partial(_filterpy, True, start, push, stacked(readings)),
    }
    print(
        f"\na radar track of {rows:,} rows: µs a row, its ratio to ours, and rmse of the position"
    )
    times = best_times(*runs.values(), seconds=2)
    for (name, function), seconds in zip(runs.items(), times, strict=True):
        rmse = np.sqrt(np.mean((function()[:, :2] - true) ** 2))
        print(f"{name:20}{1e6 * seconds / rows:8.1f}{seconds / times[0]:7.1f}{rmse:9.2f}")


def _filterpy(unscented, start, push, readings):
    from filterpy import kalman

    def sensed(x):
        return np.array([np.hypot(x[0], x[1]), np.arctan2(x[1], x[0])])

    def jacobian(x):
        r = np.hypot(x[0], x[1])
        return np.array([[x[0] / r, x[1] / r, 0, 0], [-x[1] / r**2, x[0] / r**2, 0, 0]])

    def apart(a, b):
        return np.array([a[0] - b[0], (a[1] - b[1] + np.pi) % (2 * np.pi) - np.pi])

    step, effect = np.kron([[1, 1], [0, 1]], np.eye(2)), np.kron([[0.5], [1]], np.eye(2))
    if unscented:
        points = kalman.MerweScaledSigmaPoints(4, alpha=0.5, beta=2, kappa=0)
        peer = kalman.UnscentedKalmanFilter(
            4, 2, 1, sensed, lambda x, dt: step @ x, points, residual_z=apart
        )
        update = peer.update
    else:
        peer = kalman.ExtendedKalmanFilter(4, 2)
        peer.F, update = step, partial(peer.update, HJacobian=jacobian, Hx=sensed, residual=apart)
    peer.x, peer.P = np.array([*start, 0, -5.0]), np.diag([1e4, 1e4, 25, 25])
    peer.Q, peer.R = push**2 * effect @ effect.T, np.diag([25, 25e-6])
    means = []
    for z in readings:
        peer.predict()
        update(z)
        means.append(peer.x.copy())
    return np.array(means)


def tracks(runs: int = 20) -> None:
    print(f"\n{runs} radar tracks of 100 rows: rmse, its median, truths in the interval, particles")
    for push in (0.5, 0.02):
        for name, params in (("auto", {}), ("particles only", {"extended": False})):
            spec, context = prepared(
                radar([3000, 4000], push), simulate={"steps": 100}, params=params
            )
            results = [spec.model_copy(update={"seed": k}).run(context).result for k in range(runs)]
            most = max(result.particles for result in results)
            print(f"noise {push:<6}{name:16}{_accuracy(results)}{most:10,}")


def equal_time(runs: int = 200, guided: int = 200) -> None:
    """Bootstrap gets as many particles as take the whales' time."""
    print(f"\nwhale-guided and bootstrap at equal filtering time, {runs} runs of 50 rows")
    print(f"{'model':28}{'filter':14}{'particles':>10}{'ms':>7}{'rmse':>9}{'median':>9}{'95 %':>7}")
    for name, model in SHARP.items():
        whales, count = _runs(model, runs, "whale-guided", guided), 10 * guided
        for _ in range(3):
            ratio = _median_seconds(whales) / _median_seconds(_runs(model, 5, "bootstrap", count))
            count = round(count * ratio)
        plain = _runs(model, runs, "bootstrap", count)
        for algorithm, results in (("whale-guided", whales), ("bootstrap", plain)):
            cost = f"{results[0].particles:10,}{1e3 * _median_seconds(results):7.1f}"
            print(f"{name:28}{algorithm:14}{cost}{_accuracy(results)}")


def paper(runs: int = 400) -> None:
    print(f"growth model, {runs} runs: mean rmse, its median, and true states in the interval")
    for algorithm in ("bootstrap", "gfa", "iws", "whale-guided"):
        for count in (20, 50, 100):
            results = _runs(growth(), runs, algorithm, count, PAPER)
            print(f"{algorithm:14}{count:5}{_accuracy(results)}")
    results = _runs(growth(), runs, "bootstrap", 3000, PAPER)
    print(f"{'bootstrap':14}{3000:5}{_accuracy(results)}")


def sharp(runs: int = 200) -> None:
    print(f"\n{runs} runs of 50 rows: mean rmse, its median, and true states in the interval")
    for name, model in SHARP.items():
        plain = 13_000 if name.startswith("growth") else 7_000  # as `equal_time` found
        for algorithm, count in (("whale-guided", 200), ("bootstrap", plain)):
            print(f"{name:28}{algorithm:14}{_accuracy(_runs(model, runs, algorithm, count))}")


def exact(runs: int = 3) -> None:
    print(f"\nroot mean square error over {runs} seeds: means in sd, variances, log likelihood")
    cases = {}
    for r in (1, 1e-4):
        rows = simulated(growth(r), 50)
        cases[f"growth, R = {r:g}"] = growth(r), rows, exact_growth(rows["z"], r)
    if REAL_DATA.is_dir():
        linear = {
            "nile": nile(REAL_DATA),
            "car, 1 Hz": car(REAL_DATA),
            "car, 10 Hz": car(REAL_DATA, every=5),
        }
        for name, (model, columns, kalman) in linear.items():
            columns = {sensor: readings[:600] for sensor, readings in columns.items()}
            cases[name] = model, columns, kalman.filter(stacked(columns))
    else:
        print("skipping the real data, which is not in ../shared/data")
    for name, (model, columns, answer) in cases.items():
        methods = {name: {"algorithm": name} for name in ("bootstrap", "whale-guided", "auto")}
        if not name.startswith("growth"):  # what auto does where no Kalman filter will do
            methods["auto, 20,000"] = _using("auto", 20_000)
        for algorithm, method in methods.items():
            outcomes = (run(model, columns, seed=seed, **method) for seed in range(runs))
            found = np.array([errors(outcome, answer) for outcome in outcomes])
            figures = "".join(f"{error:10.2g}" for error in np.sqrt(np.mean(found**2, axis=0)))
            print(f"{name:20}{algorithm:14}{figures}")


def _using(algorithm, count):
    return {"algorithm": algorithm, "params": {"particles": count}}


def _runs(model, runs, algorithm, count, simulate=None):
    spec, context = prepared(model, simulate=simulate or {"steps": 50}, **_using(algorithm, count))
    return [spec.model_copy(update={"seed": seed}).run(context).result for seed in range(runs)]


def _median_seconds(results):
    return np.median([result.seconds for result in results])


def _accuracy(results):
    rmse, covered = [r.rmse for r in results], [r.coverage for r in results]
    coverage = "" if None in covered else f"{100 * np.mean(covered):7.1f}"
    return f"{np.mean(rmse):9.3f}{np.median(rmse):9.3f}{coverage}"


def main(part: str = "speed") -> None:
    parts = {
        "speed": (speed, track),
        "whales": (equal_time,),
        "quality": (paper, sharp, exact, tracks),
    }
    for measure in parts[part]:
        measure()


if __name__ == "__main__":
    main(*sys.argv[1:])
