"""A job of every sort, with no settings, on generated inputs.

Each function takes a size, and gives a spec without its `dataset`, and that dataset's columns.
"""

import numpy as np


def _random():
    return np.random.default_rng(2027)


def _optimize(objective, variables, *constraints):
    spec = {"kind": "optimize", "objective": objective, "variables": variables}
    return spec | {"constraints": list(constraints)}, {}


def smooth(variables):
    """Loads shared among generators, whose neighbours should not differ much."""
    cost, loss = _random().uniform(1, 3, (2, variables)).tolist()
    formula = "sum(cost*x + exp(loss*x)) + sum(log(1 + (x[1:] - x[:-1])^2))"
    objective = {"minimize": formula, "let": {"cost": cost, "loss": loss}}
    loads = {"x": {"low": 0, "high": 2, "size": variables}}
    return _optimize(objective, loads, f"sum(x) == {0.7 * variables}")


def mixed_integer(products):
    """Whole batches of each product, at least cost of setting up and storing, on one machine."""
    demand, hours = _random().uniform([[20], [1]], [[90], [4]], (2, products))
    constants = {"demand": demand.tolist(), "hours": hours.tolist()}
    objective = {"minimize": "sum(demand/n + 0.8*n)", "let": constants}
    batches = {"n": {"type": "integer", "low": 1, "high": 12, "size": products}}
    return _optimize(objective, batches, f"sum(hours*n) <= {5 * hours.sum():.1f}")


def ordering(holes):
    """The shortest round of a drill."""
    places = _random().uniform(0, 100, (holes, 2))
    distances = np.linalg.norm(places[:, None] - places, axis=2).round(1).tolist()
    objective = {"minimize": "sum(D[p, roll(p, 1)])", "let": {"D": distances}}
    return _optimize(objective, {"p": {"type": "permutation", "size": holes}})


def two_objectives(segments):
    """A stepped beam's mass against its compliance."""
    moment = (np.arange(segments, 0, -1) / segments).tolist()
    objectives = [{"minimize": "mean(h)"}, {"minimize": "mean(m^2/h^3)", "let": {"m": moment}}]
    return _optimize(objectives, {"h": {"low": 0.2, "high": 2, "size": segments}})


def decay(rows):
    random = _random()
    t = random.uniform(0, 8, rows)
    y = 2.5 * np.exp(-t / 3) * np.cos(4.2 * t + 0.6) + random.normal(0.3, 0.05, rows)
    objective = {"model": "a*exp(-t/tau)*cos(w*t + phase) + c", "target": "y"}
    variables = {name: {} for name in ("a", "tau", "w", "phase", "c")}
    return {"kind": "fit", "objective": objective, "variables": variables}, {"t": t, "y": y}


def grouped(enzymes):
    random = _random()
    group, substrate = (
        np.repeat(np.arange(enzymes), 12),
        np.tile(np.geomspace(0.1, 50, 12), enzymes),
    )
    most, half = random.uniform(1, 9, (2, enzymes))[:, group]
    rate = most * substrate / (half + substrate) + random.normal(0, 0.05, group.size)
    objective = {"model": "v*s/(k + s)", "target": "rate", "group": "enzyme"}
    variables = {"v": {"each": True}, "k": {"low": 0, "each": True}}
    columns = {"enzyme": group.astype(float), "s": substrate, "rate": rate}
    return {"kind": "fit", "objective": objective, "variables": variables}, columns


def kinetics(runs):
    """Logistic growth from several inocula."""
    random = _random()
    run, hours = np.repeat(np.arange(runs), 10), np.tile(np.linspace(1, 19, 10), runs)
    start = random.uniform(0.02, 0.2, runs)[run]
    density = 3 / (1 + (3 / start - 1) * np.exp(-0.45 * hours)) + random.normal(0, 0.04, run.size)
    objective = {
        "time": "hours",
        "group": "run",
        "ode": {"n": {"initial": "start", "rate": "r*n*(1 - n/capacity)"}},
        "observe": {"density": "n"},
    }
    variables = {"r": {"low": 0}, "capacity": {"low": 0}}
    columns = {"run": run.astype(float), "hours": hours, "start": start, "density": density}
    return {"kind": "fit", "objective": objective, "variables": variables}, columns


def tracking(rows):
    """A drifting level, read by a sensor that saturates and has outliers."""
    random, level = _random(), np.zeros(rows)
    for row in range(1, rows):
        level[row] = 0.97 * level[row - 1] + random.normal(0, 0.15)
    objective = {
        "state": {"x": {"initial": "normal(0, 1)", "next": "normal(0.97*x, 0.15)"}},
        "observe": {"z": "laplace(tanh(x), 0.1)"},
    }
    readings = np.tanh(level) + random.laplace(0, 0.1, rows)
    return {"kind": "filter", "objective": objective}, {"z": readings}


def training(rows):
    random = _random()
    x = random.uniform(0, 1, (6, rows))
    y = np.sin(4 * x[0] * x[1]) + (x[2] > 0.6) * x[3] + x[4] ** 2 + random.normal(0, 0.05, rows)
    columns = {f"x{place}": values for place, values in enumerate(x)} | {"y": y}
    return {"kind": "train", "objective": {"target": "y"}}, columns


def clustering(rows):
    random = _random()
    points = random.normal(0, 3, (6, 5))[random.integers(6, size=rows)] + random.normal(
        size=(rows, 5)
    )
    columns = {f"x{place}": values for place, values in enumerate(points.T)}
    return {"kind": "cluster", "objective": {}}, columns


def forecasting(rows):
    random, t = _random(), np.arange(rows)
    drift = random.normal(0, 0.03, rows).cumsum()
    load = 10 + drift + 2 * np.sin(2 * np.pi * t / 24) ** 3 + random.normal(0, 0.2, rows)
    return {"kind": "forecast", "objective": {"series": ["load"]}}, {"load": load}


def comparison(runs):
    problem = {"kind": "optimize", "objective": {"benchmark": "griewank", "dimensions": 8}}
    return {
        "kind": "compare",
        "objective": {"problems": {"griewank": problem}},
        "algorithms": [{"algorithm": "pso"}, {"algorithm": "cmaes"}, {"algorithm": "lshade"}],
        "stop": {"evaluations": 4000},
        "runs": runs,
    }, {}
