"""Studies beside Optuna's default sampler, its GPSampler and its Hyperband.

python -m benchmarks.studies            time, noise, mixed variables, outputs and early stopping
python -m benchmarks.studies --full     the same on all problems, with more seeds (some minutes)
python -m benchmarks.studies bbob       targets reached on BBOB, instances 1 to 3 (some minutes)
python -m benchmarks.studies lab        failures, several clients, constraints and a front

Ours is timed through HTTP against `swarmd serve`, client included, and Optuna in process on SQLite.
Both get the same five variables and the same function, and take turns.
"""

import sys
import tempfile
import time
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import optuna

from benchmarks.experiments import FAMILIES, TRAININGS
from benchmarks.study_drivers import Optuna, OptunaGp, Ours, suggested
from harness.problems import DESIGNS
from harness.servers import Swarmd
from swarm.search.space import Space, Variable
from workers.kinds import parse_spec
from workers.kinds.local import Local
from workers.kinds.optimize.run import objective_of

TARGETS = np.logspace(2, -8, 51)
BOX = {"x": {"low": -5, "high": 5, "size": 5}}


def rugged(x):
    return float(np.sum((np.asarray(x) - 1.3) ** 2 - np.cos(3 * np.asarray(x))))


def take_turns(driver, spec, function, evaluations, seed, clients=1):
    """Run a study, and answer its points with their values."""
    study, pending, told = driver(spec, seed, evaluations), deque(), []
    while len(told) < evaluations:
        while len(pending) < min(clients, evaluations - len(told)):
            pending.append(study.ask())
        trial, point = pending.popleft()
        told.append((point, function(point)))
        study.tell(trial, told[-1][1])
    return told


def experiment(driver, family, name, trials, seed):
    """The true value at the answer after each trial; and, of ours, the last recommendation."""
    problem, random = FAMILIES[family][name], np.random.default_rng(seed)
    study, truths = driver({"variables": problem.variables}, seed, trials, problem.limits), []

    def measure(point):
        return problem.measure(point) if problem.limits else (problem.measure(point), [])

    for _ in range(trials):
        trial, point = study.ask()
        value, excess = measure(point)
        study.tell(trial, value + problem.noise * random.normal(), excess)
        value, excess = measure(answer) if (answer := study.answer()) else (np.inf, [])
        truths.append(value if max(excess, default=0) <= 0 else np.inf)
    return truths, getattr(study, "recommended", None)


def training(driver, name, budget, seed):
    """The true final value at the answer, after each whole trial's worth of steps."""
    problem, random = TRAININGS[name], np.random.default_rng(seed)
    hyperband = (
        {"pruner": optuna.pruners.HyperbandPruner(1, problem.steps)} if driver is Optuna else {}
    )
    study, truths, used, best = (
        driver({"variables": problem.variables}, seed, **hyperband),
        [],
        0,
        np.inf,
    )
    while len(truths) < budget:
        trial, point = study.ask()
        for step, truth in enumerate(problem.curve(point), 1):
            value, used = truth + problem.noise * random.normal(), used + 1
            if step == problem.steps:
                study.stops(trial, step, value) if driver is Ours else trial.report(value, step)
                study.tell(trial, value)
                best = [*problem.curve(study.answer())][-1]
            truths += [best] * (used % problem.steps == 0)
            if step < problem.steps and study.stops(trial, step, value):
                break
    return truths[:budget]


def quality(full):
    count, peer_seeds, seeds, noisy_seeds = (None, 7, 21, 50) if full else (2, 2, 5, 25)
    if not (gaussian := [OptunaGp] if find_spec("torch") else []):
        print("GPSampler is skipped: it needs PyTorch, whose CPU build will do")
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:

        def start(function, seeds, *arguments):
            return [pool.submit(function, *arguments, seed) for seed in range(seeds)]

        runs = {
            (family, name): [
                *(start(experiment, peer_seeds, peer, family, name, 100) for peer in gaussian),
                start(experiment, seeds, Optuna, family, name, 100),
                start(
                    experiment, noisy_seeds if family == "noise" else seeds, Ours, family, name, 50
                ),
            ]
            for family, problems in FAMILIES.items()
            for name in list(problems)[:count]
        }
        stopped = {
            name: [start(training, seeds, Optuna, name, 30), start(training, seeds, Ours, name, 15)]
            for name in list(TRAININGS)[:count]
        }

        print(f"\nTrue value at the answer; medians of {peer_seeds} seeds of GPSampler, and")
        print(f"{seeds} or more of the others")
        header(*["GPSampler, 100"] * len(gaussian), "default, 100", "swarmd, 50")
        errors = []
        for (family, name), drivers in runs.items():
            results = [[run.result() for run in driver] for driver in drivers]
            curves = [np.median([truths for truths, _ in own], axis=0) for own in results]
            show(f"{family}: {name}", curves, 100)
            noise = FAMILIES[family][name].noise
            for truths, found in results[-1] if noise else ():
                errors.append([(found["value"] - truths[-1]) / noise, (found["sd"] or 0) / noise])
        error, sd = np.transpose(errors)
        print(f"\nRecommended value in {len(errors)} noisy runs, in units of the noise")
        print(f"bias {error.mean():+.2f} ± {error.std() / len(error) ** 0.5:.2f}")
        print(f"median sd {np.median(sd):.2f}")
        print(f"the 95 % interval covers {np.mean(abs(error) <= 1.96 * sd):.0%}")

        print(f"\nEarly stopping, with steps counted in whole trials: medians of {seeds} seeds")
        header("Hyperband, 30", "swarmd, 15")
        for name, drivers in stopped.items():
            show(name, [np.median([run.result() for run in own], axis=0) for own in drivers], 30)


def header(*names):
    print(" " * 34 + "".join(f"{name:>16}" for name in names) + f"{'trials to match':>17}  ratio")


def show(name, curves, theirs):
    """A row of the peers' last values and ours, and how soon ours is as good as the best peer's."""
    goal, ours = min(curve[-1] for curve in curves[:-1]), curves[-1]
    needed = np.flatnonzero(ours > goal + 1e-12 * abs(goal)).max(initial=-1) + 2
    verdict = (
        f"{needed:17}{theirs / needed:6.1f}×"
        if needed <= len(ours)
        else f"{f'over {len(ours)}':>17}{'< 2':>6}×"
    )
    print(f"{name:34}" + "".join(f"{curve[-1]:16.8g}" for curve in curves) + verdict, flush=True)


def timing(trials=150, earlier=20_000):
    with (
        tempfile.TemporaryDirectory() as folder,
        Swarmd(folder, "serve", workers=0) as service,
    ):
        http, random = service.ready(workers=0).http, np.random.default_rng(0)

        def served(past=0, noise=0.0, **spec):
            url = http.post("/v1/studies", json={"variables": BOX} | spec).headers["location"]
            for points in np.random.default_rng(0).uniform(-5, 5, (past // 5_000, 5_000, 5)):
                told = [
                    {"point": {"x": x}, "value": rugged(x) + noise * random.normal()}
                    for x in points.tolist()
                ]
                http.post(f"{url}/tell", json={"trials": told}).raise_for_status()

            def step():
                [trial] = http.post(f"{url}/ask", json={"count": 1}).json()["trials"]
                told = {
                    "id": trial["id"],
                    "value": rugged(trial["point"]["x"]) + noise * random.normal(),
                }
                http.post(f"{url}/tell", json={"trials": [told]}).raise_for_status()

            return step

        study = optuna.create_study(storage=f"sqlite:///{Path(folder, 'optuna.db')}")

        def peer():
            trial = study.ask()
            study.tell(trial, rugged(suggested(trial, BOX)["x"]))

        steps = {
            "Optuna": peer,
            "auto": served(),
            f"auto, {earlier:,} trials on": served(earlier),
            "auto, with noise": served(noise=1.0),
            f"the same, {earlier:,} trials on": served(earlier, noise=1.0),
            "cmaes": served(algorithm="cmaes"),
        }
        seconds = {name: [] for name in steps}
        for _ in range(trials // 10):
            for name, step in steps.items():
                for _ in range(10):
                    start = time.perf_counter()
                    step()
                    seconds[name].append(time.perf_counter() - start)
    print(f"{'ask and tell':28}{'ms':>7}{'/ Optuna':>10}{'first third':>13}{'last third':>12}")
    for name, times in seconds.items():
        times = 1000 * np.array(times[10:])  # the first few load code
        first, _, last = (part.mean() for part in np.array_split(times, 3))
        ratio = times.mean() / (1000 * np.mean(seconds["Optuna"][10:]))
        print(f"{name:28}{times.mean():7.1f}{ratio:10.2f}{first:13.1f}{last:12.1f}")


def bbob(instances=(1, 2, 3), budgets=(50, 100, 150, 300)):
    """The share of 51 error targets reached. Neither plans ahead, so one run serves each budget."""
    import cocoex

    print(f"{'evaluations':12}" + "".join(f"{budget:8}" for budget in budgets))
    for name, driver in (("swarmd", Ours), ("Optuna", Optuna)):
        shares = []
        for number in range(1, 25):
            for instance in instances:
                f = cocoex.BareProblem("bbob", number, 5, instance)
                seed = 100 * number + instance
                told = take_turns(
                    driver, {"variables": BOX}, lambda p, f=f: f(p["x"]), max(budgets), seed
                )
                errors = np.array([value for _, value in told]) - f.best_value()
                shares.append([np.mean(errors[:n].min() <= TARGETS) for n in budgets])
        print(f"{name:12}" + "".join(f"{share:8.3f}" for share in np.mean(shares, axis=0)))


def tuning(p):
    """A made-up response to settings of every type, whose least value is 0."""
    rate, depth = np.log10(p["rate"]) + 3, (p["depth"] - 7) / 4
    width, x = np.log2(p["width"] / 64), np.array(p["x"]) - 0.3
    return float(np.log1p((rate - depth) ** 2 + depth**2 + 0.3 * width**2 + 4 * x @ x))


def valley(p):
    x = np.array(p["x"]) / 2.5 + 0.4
    return float(np.sum(10 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2))


def zdt1(p):
    g = 1 + 9 * np.mean(p["x"][1:])
    return [p["x"][0], float(g * (1 - np.sqrt(p["x"][0] / g)))]


def lab(seeds=5, evaluations=100):
    """The median true error at the point that looked best."""
    import moocore

    random = np.random.default_rng(0)
    mixed = {
        "rate": {"low": 1e-6, "high": 1, "scale": "log"},
        "depth": {"type": "integer", "low": 1, "high": 20},
        "width": {"type": "choice", "values": [8, 16, 32, 64, 128, 256, 512, 1024, 2048]},
        "x": {"low": -1, "high": 1, "size": 2},
    }
    wide = {"x": BOX["x"] | {"size": 20}}
    cases = {
        "valley": (BOX, valley, valley, 1),
        "valley, 8 clients": (BOX, valley, valley, 8),
        "valley, 1 in 5 fails": (BOX, valley, lambda p: random.choice([valley(p)] * 4 + [None]), 1),
        "valley, a zone fails": (BOX, valley, lambda p: valley(p) if p["x"][0] < 1.6 else None, 1),
        "valley, 20 variables": (wide, valley, valley, 1),
        "mixed variables": (mixed, tuning, tuning, 1),
    }
    print(f"{'':32}{'swarmd':>10}{'Optuna':>10}")

    pair = Ours, Optuna

    def compare(name, runs, score):
        medians = [np.median([score(run, seed) for seed in range(seeds)]) for run in runs]
        print(f"{name:32}" + "".join(f"{median:10.2g}" for median in medians), flush=True)

    for name, case in cases.items():

        def error(run, seed, case=case):
            variables, truth, measure, clients = case
            told = take_turns(run, {"variables": variables}, measure, evaluations, seed, clients)
            return truth(min((t for t in told if t[1] is not None), key=lambda t: t[1])[0])

        compare(name, pair, error)

    def shortfall(run, seed):
        variables = {"x": {"low": 0, "high": 1, "size": 5}}
        spec = {"variables": variables, "direction": ["minimize"] * 2}
        results = [value for _, value in take_turns(run, spec, zdt1, evaluations, seed)]
        return 1 - moocore.hypervolume(results, ref=[1.1, 1.1]) / (0.21 + 2 / 3)

    compare("ZDT1, hypervolume missed", pair, shortfall)
    for name, (job, least) in DESIGNS.items():

        def excess(run, seed, job=job, least=least):
            function = objective_of(parse_spec(job), Local()).function
            space = Space({name: Variable(**v) for name, v in job["variables"].items()})
            spec = {key: job[key] for key in ("variables", "constraints")}
            told = take_turns(
                run,
                spec | {"let": job["objective"]["let"]},
                lambda p: float(function(space.flatten(p)[:, None])[0]),
                *(evaluations, seed),
            )
            return min(value for _, value in told) / least - 1

        compare(f"{name}, relative", pair[:1], excess)


if __name__ == "__main__":
    if sys.argv[1:] in ([], ["--full"]):
        timing()
        quality(full=bool(sys.argv[1:]))
    else:
        {"bbob": bbob, "lab": lab}[sys.argv[1]]()
