"""Networks beside NumPy, mealpy and scikit-learn, on one core.

python -m benchmarks.networks           # speed
python -m benchmarks.networks quality   # the defaults on tables of numbers
python -m benchmarks.networks claims    # papers 002 and 004
python -m benchmarks.networks large     # time and memory at a million rows; needs Linux
"""

import sys
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from ruamel.yaml import YAML
from scipy.stats import mannwhitneyu
from threadpoolctl import threadpool_limits

from benchmarks.peers import run_legacy
from benchmarks.tables import peak_bytes
from benchmarks.timing import best_times
from harness.problems import REAL_DATA
from harness.servers import Swarmd
from swarm import threads
from swarm.networks.heads import HEADS
from swarm.networks.loss import Loss
from swarm.networks.perceptron import Perceptron
from swarm.networks.population import weights_objective
from swarm.networks.samples import Samples
from workers.kinds import parse_spec
from workers.kinds.local import Local

EXAMPLES = Path(__file__).parents[1] / "service" / "examples"
SWARM, ITERATIONS = 30, 100

MEALPY = """
import json, sys, time
import numpy as np
from mealpy import PSO, FloatVar

x, y, units, swarm, iterations = json.load(sys.stdin)
x, y = np.float32(x), np.float32(y)
split = units * x.shape[1]

def loss(w):
    w = np.float32(w)
    hidden = np.tanh(x @ w[:split].reshape(units, -1).T + w[split : split + units])
    errors = hidden @ w[split + units : -1] + w[-1] - y
    return float(errors @ errors) / len(y)

size = split + 2 * units + 1
problem = {"obj_func": loss, "bounds": FloatVar([-1] * size, [1] * size), "log_to": None}

def seconds():
    start = time.perf_counter()
    PSO.OriginalPSO(iterations - 1, swarm).solve(problem | {"minmax": "min"}, seed=0)
    return time.perf_counter() - start

print(min(seconds(), seconds()))
"""


def run(spec, **tables):
    """The outcome of a spec whose datasets are these tables, by id."""
    context = Local(tables=tables)
    return parse_spec(spec).resolve(context).run(context)


def table(x, y):
    return {f"x{index}": column.copy() for index, column in enumerate(x.T)} | {"y": y}


def train(x, y, held, seed=0, **fields):
    spec = {"kind": "train", "objective": {"target": "y"}, "seed": seed}
    spec |= {"dataset": {"id": "train"}, "test_dataset": {"id": "test"}} | fields
    return run(spec, train=table(x[~held], y[~held]), test=table(x[held], y[held])).result


def real(name):
    """The inputs, the target, and the test rows of each fold."""
    if name in ("sonar", "vehicle"):
        file, separator = ("sonar.csv", ",") if name == "sonar" else ("vehicle.dat", None)
        rows = np.loadtxt(REAL_DATA / file, delimiter=separator, dtype=str)
        folds = [np.arange(len(rows)) % 4 == fold for fold in range(4)]
        return rows[:, :-1].astype(float), rows[:, -1].astype(object), folds
    rows = np.loadtxt(REAL_DATA / f"{name}.csv", delimiter=",", skiprows=1)
    by_load = name == "checkweigher"
    units = rows[:, 0] if by_load else np.arange(len(rows))
    return rows[:, by_load:-1], rows[:, -1], [units % 4 == 0]


def peer(x, y, held, solver, iterations, seed=0):
    """The test RMSE or accuracy of scikit-learn's MLP on standardised columns."""
    from sklearn.neural_network import MLPClassifier, MLPRegressor
    from sklearn.preprocessing import StandardScaler

    x = StandardScaler().fit(x[~held]).transform(x)
    options = {"solver": solver, "max_iter": iterations, "random_state": seed}
    with warnings.catch_warnings(action="ignore"):
        if y.dtype == object:
            return MLPClassifier(**options).fit(x[~held], y[~held]).score(x[held], y[held])
        center, scale = y[~held].mean(), y[~held].std()
        model = MLPRegressor(**options).fit(x[~held], (y[~held] - center) / scale)
    return np.sqrt(np.mean((model.predict(x[held]) * scale + center - y[held]) ** 2))


def figure(scores):
    return scores.rmse if scores.accuracy is None else scores.accuracy


def over_seeds(function, *arguments, **fields):
    """The medians of what it gives and of its seconds, over three seeds."""
    found = []
    for seed in range(3):
        start = time.perf_counter()
        found.append((function(*arguments, seed=seed, **fields), time.perf_counter() - start))
    return np.median(found, axis=0)


def swarm_speed(rows, inputs, units):
    random = np.random.default_rng(0)
    x, y = random.uniform(-1, 1, (rows, inputs)), random.uniform(-1, 1, rows)
    network = Perceptron([inputs, units, 1])
    points = random.uniform(-1, 1, (SWARM, network.size))

    single_x, single_y = x.T.astype(np.float32, order="C"), np.float32(y)

    def batched():
        """In single precision, as ours is."""
        first, biases, last, offsets = network.unpack(np.float32(points))
        sums = (first.reshape(-1, inputs) @ single_x).reshape(SWARM, units, rows)
        sums += biases[:, :, None]
        errors = (last @ np.tanh(sums, out=sums))[:, 0] + offsets - single_y
        return np.vecdot(errors, errors) / rows

    loss = Loss(network, HEADS["linear"], Samples(x, y[:, None]))
    evaluate, columns = weights_objective(loss, 1).function, points.T.copy()
    np.testing.assert_allclose(evaluate(columns), batched(), rtol=1e-4)
    ours, numpy = best_times(lambda: evaluate(columns), batched)
    spec = {"kind": "train", "objective": {"target": "y"}, "dataset": {"id": "rows"}}
    spec |= {"split": {"test": 0}, "network": {"hidden": [units]}, "trainer": {"method": "none"}}
    spec |= {
        "algorithm": "pso",
        "params": {"population": SWARM},
        "stop": {"iterations": ITERATIONS},
    }
    [job] = best_times(lambda: run(spec, rows=table(x, y)), seconds=0.3)
    mealpy = run_legacy(MEALPY, [x.tolist(), y.tolist(), units, SWARM, ITERATIONS])
    print(
        f"{inputs}-{units}-1 on {rows} rows: a swarm's evaluation {numpy / ours:.1f}x batched "
        f"NumPy; a whole PSO job {mealpy / job:.1f}x mealpy, all in float32"
    )


def beside_an_mlp(name):
    """Every setting is fixed beforehand, and every one that is run is printed."""
    x, y, [held] = real(name)

    def ours(effort, seed):
        return train(x, y, held, seed, trainer={"effort": effort}).test.rmse

    ours(0.01, 0)
    own = {effort: over_seeds(ours, effort) for effort in (0.1, 1)}
    for iterations in (200, 2000):
        wanted, theirs = over_seeds(peer, x, y, held, "lbfgs", iterations)
        print(f"{name}: scikit-learn's MLP, {iterations} of L-BFGS: {wanted:.2f} in {theirs:.2f} s")
        for effort, (error, seconds) in own.items():
            print(f"  effort {effort}: {error:.2f} in {seconds:.2f} s ({theirs / seconds:.2f}x)")


def quality():
    from sklearn import datasets

    for name in ("checkweigher", "concrete", "vehicle", "sonar"):
        x, y, folds = real(name)
        results = [[train(x, y, held, seed) for held in folds] for seed in range(3)]
        ours = [np.mean([figure(result.test) for result in row]) for row in results]
        linear = np.mean([figure(result.baselines.linear.test) for result in results[0]])
        print(f"{name}: seeds 0-2 {np.round(ours, 3)}, linear {linear:.3f}")
    made = {"random_state": 0}
    others = {
        "digits": datasets.load_digits(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "wine": datasets.load_wine(return_X_y=True),
        "diabetes": datasets.load_diabetes(return_X_y=True),
        "wide": datasets.make_classification(300, 2000, n_informative=10, n_redundant=40, **made),
        "40 classes": datasets.make_classification(
            6000, 24, n_informative=14, n_classes=40, class_sep=1.5, **made
        ),
        "tiny": datasets.make_friedman2(32, noise=10, **made),
        "idle inputs": datasets.make_friedman1(2000, 50, noise=1, **made),
    }
    for name, (x, y) in others.items():
        y, held = y.astype(str).astype(object) if y.dtype == int else y, np.arange(len(y)) % 4 == 0
        result, peers = train(x, y, held), [peer(x, y, held, by, 300) for by in ("adam", "lbfgs")]
        linear = figure(result.baselines.linear.test)
        print(f"{name}: {figure(result.test):.3f}, linear {linear:.3f}, MLPs {np.round(peers, 3)}")


def protocol(example, runs, measures, changes=None, **tables):
    """Run a paper's example with several measures, and test each against the last algorithm's."""
    spec = YAML().load(EXAMPLES / f"{example}.yaml")
    [problem] = spec["objective"]["problems"].values()
    found = {}
    for contender in spec["algorithms"]:
        name, job = contender.pop("name"), dict(problem) | (changes or {}) | dict(contender)
        results = [run(job | {"seed": seed}, **tables).result for seed in range(runs)]
        found[name] = np.array(
            [[f(result) for f in measures.values()] for result in results], float
        )
    print(f"{example}, {'real' if tables else 'simulated'}, {runs} runs: mean ± sd (median) [p]")
    for name, values in found.items():
        chances = mannwhitneyu(values, [*found.values()][-1]).pvalue
        cells = zip(measures, values.T, chances, strict=True)
        text = "{} {:.4g} ± {:.2g} ({:.4g}) [{:.2g}]"
        print(
            f"  {name}:", *(text.format(k, x.mean(), x.std(), np.median(x), p) for k, x, p in cells)
        )


def claims():
    def on(name):
        x, y, [held, *_] = real(name)
        changes = {"objective": {"target": "y"}, "simulate": None, "split": {}}
        changes |= {"dataset": {"id": "train"}, "test_dataset": {"id": "test"}}
        return changes, {"train": table(x[~held], y[~held]), "test": table(x[held], y[held])}

    measures = {
        "epochs": lambda result: result.epochs,
        "reached": lambda result: result.stopped_by == "goal",
        "accuracy": lambda result: result.test.accuracy,
        "seconds": lambda result: result.seconds,
    }
    protocol("paper-002-recognition", 30, measures)
    for name, runs in (("sonar", 20), ("vehicle", 10)):
        changes, tables = on(name)
        changes["trainer"] = {"method": "lm", "epochs": 200, "goal": 0.001}
        protocol("paper-002-recognition", runs, measures, changes, **tables)
    measures = {
        "mean relative": lambda result: result.test.mean_relative_error,
        "max relative": lambda result: result.test.max_relative_error,
        "rmse": lambda result: result.test.rmse,
        "search loss": lambda result: result.search_loss,
    }
    protocol("paper-004-weighing", 30, measures)
    changes, tables = on("checkweigher")
    protocol("paper-004-weighing", 10, measures, changes, **tables)


def large():
    random, rows = np.random.default_rng(0), 10**6
    x = {f"x{index}": random.random(rows) for index in range(20)}
    y = 10 * np.sin(np.pi * x["x0"] * x["x1"]) + 20 * (x["x2"] - 0.5) ** 2 + 10 * x["x3"]
    x["y"] = y + random.normal(size=rows)
    spec = {"kind": "train", "objective": {"target": "y"}, "dataset": {"id": "rows"}, "seed": 0}
    for fields in ({"network": {"hidden": [10]}, "trainer": {"method": "lm", "epochs": 2}}, {}):
        result = run(spec | fields, rows=x).result
        print(
            f"{fields or 'defaults'}: RMSE {result.test.rmse:.3f} (the noise is 1) in "
            f"{result.seconds:.0f} s; the process has peaked at {peak_bytes() / 1e6:.0f} MB"
        )


def served_prediction():
    x, y, _ = real("checkweigher")
    columns = {name: values.tolist() for name, values in table(x, y).items()}
    row = {"dataset": {"columns": {name: values[:1] for name, values in columns.items()}}}
    with TemporaryDirectory() as folder, Swarmd(Path(folder), "serve", workers=1) as service:
        spec = {"kind": "train", "objective": {"target": "y"}, "dataset": {"columns": columns}}
        path = f"/v1/jobs/{service.ready().run(spec)['id']}/predict"
        service.under_way(service.submit(spec | {"trainer": {"effort": 100}}))
        times = [service.http.post(path, json=row).raise_for_status().elapsed for _ in range(200)]
    median = 1000 * np.median([elapsed.total_seconds() for elapsed in times])
    print(f"One row through the default checkweigher model, with the worker busy: {median:.1f} ms")


def speed():
    for shape in ((450, 3, 7), (2000, 21, 10)):
        swarm_speed(*shape)
    if not REAL_DATA.is_dir():
        print("The other figures are skipped: they need the real data.")
        return
    for name in ("checkweigher", "concrete"):
        beside_an_mlp(name)
    served_prediction()


def main(which="speed"):
    with threadpool_limits(1), threads.limit(1):
        {"speed": speed, "quality": quality, "claims": claims, "large": large}[which]()


if __name__ == "__main__":
    main(*sys.argv[1:])
