"""The runs among which `auto` shares its evaluations, and how each is set up."""

import math
from dataclasses import replace

import numpy as np

from swarm.arrays import Floats
from swarm.optimizers.auto import descents, structured
from swarm.optimizers.auto.coordinate_search import Sweep
from swarm.optimizers.auto.decomposition import Grouping, Subspace
from swarm.optimizers.auto.sampling import Scatter
from swarm.optimizers.auto.situation import Plan, Situation, Strategy
from swarm.optimizers.base import Settings, Task
from swarm.optimizers.evolution.cma import CmaRun, default_population
from swarm.optimizers.evolution.lshade import LShade


def _scatter(now: Situation) -> Plan:
    """A few random points and their mean, which tends to be a fair start."""
    points = now.task.sample(now.random, 4 + min(now.task.dimensions, 20) // 2)
    points[:, 0] = points.mean(axis=1)
    space = now.task.objective.space if now.task.objective else None
    # Far out on an unbounded axis, a point may be good only in that nothing changes there.
    if space and (now.task.program or np.isinf(space.limits).any()):
        middle = space.first_guess()
        near = [space.sample_near(middle, 10.0**-k, now.random) for k in (2, 1, 0)]
        points = space.encode(np.column_stack(near))
    return Scatter(points, repair=not (now.task.program and now.task.program.smooth)), math.inf


def _survey(now: Situation) -> Plan:
    """Many random points, moved onto the constraints. One that beats all the descents so far
    shows a deeper basin, or that a proof of SCIP's is wrong."""
    task = now.task
    if task.dimensions > 30 or (task.constraints and task.constraints.equalities > 10):
        return None
    if task.program and task.program.degree <= 1:
        return None
    return Scatter(task.sample(now.random, int(max(min(now.left / 4, 200), 1)))), math.inf


def _explore(now: Situation) -> Plan:
    """Many random points, while none has been valid or all have had one cost."""
    count = min(now.left, 1_000, 1e6 / now.task.dimensions)
    return Scatter(now.task.sample(now.random, max(int(count), 1))), math.inf


def _recall(now: Situation) -> Plan:
    """The warm start, whose cost only the search has seen."""
    return Scatter(now.best[:, None].copy()), math.inf


def _lines(now: Situation, rounds: int) -> Plan:
    most = int(min(now.left / now.task.dimensions / 2, 120))
    if most < 5:
        return None
    return Sweep(now.task, now.random, now.best, now.cost, min(rounds, most), most), math.inf


def _cma(now: Situation) -> Plan:
    """From near the middle, with a larger population each time, as far as the budget allows."""
    d = now.task.dimensions
    usual = default_population(d)
    wanted = usual * (16 * 2 ** min(now.turn - 1, 10) if now.turn else 3)
    wanted = max(wanted, now.task.objective.width() if now.task.objective else 0)
    population = int(max(min(wanted, now.left / (100 + 15 * d), 500_000 // d), usual))
    allowance = now.left / 2 if now.resumable else math.inf
    start, sigma = now.task.sample(now.random, 4).mean(axis=1), 0.1 if now.turn % 2 else 0.2
    if now.left < 50 * d and not now.resumable:  # too few evaluations to recover from a wide start
        start, sigma = now.best, min(0.15, 0.5 / math.sqrt(d))
    return CmaRun(now.task, now.random, start, sigma, population, now.cost), allowance


def _nearby(now: Situation) -> Plan:
    """CMA-ES around the best point: to converge on it, or else to look past the nearest ripples."""
    d = now.task.dimensions
    sigma, population, rival = 1e-3, default_population(d), math.inf
    if now.polished:
        sigma, rival = 0.1 * 30 ** -now.draw(), now.cost
        population = int(population * 8 ** now.draw())
    return CmaRun(now.task, now.random, now.best, sigma, population, rival), 100 * d * (d + 10)


def _evolve(now: Situation) -> Plan:
    task = now.task
    allowance = max(int(min(2000 * task.dimensions * 2 ** min(now.turn, 10), 0.6 * now.left)), 50)
    return LShade(Task(task.box, task.grain, allowance), LShade.Params(), now.random), allowance


def _group(now: Situation) -> Plan:
    task = now.task
    if (
        task.inequalities
        or task.constraints
        or task.dimensions < 3
        or now.left < 100 * task.dimensions
    ):
        return None
    return Grouping(task, now.random, now.best, now.cost), min(30 * task.dimensions, now.left / 10)


def _divide(now: Situation) -> Plan:
    """The whole portfolio on the next group of variables, with more evaluations each time round."""
    if len(now.groups) < 2:
        return None
    rounds, place = divmod(now.turn, len(now.groups))
    axes, task = now.groups[place], now.task
    share = len(axes) / sum(map(len, now.groups[place:]))
    allowance = int(min(700 * len(axes) ** 1.5 * 2 ** min(rounds, 10), 0.8 * share * now.left)) + 1
    part = Task(np.ascontiguousarray(task.box[:, axes]), task.grain[axes], allowance)
    run = now.portfolio(part, Settings(), now.random)
    if not rounds:
        run.warm_start(now.best[axes, None])
    return Subspace(run, axes, now.best), allowance


def inner_boxes(task: Task) -> list[Floats]:
    """Parts of the box around 0, where bounds such as ±1e30 stand for none at all. Steps that
    suit the whole box cannot resolve values of an ordinary size."""
    boxes, reach = [], abs(task.box).max(axis=0)
    for radius in (1e2, 1e6, 1e10, 1e14, 1e18):
        wide = (reach > 1e4 * radius) & (task.box[0] < radius) & (task.box[1] > -radius)
        if (wide := wide & (task.grain == 0)).any():
            boxes.append(np.where(wide, task.box.clip(-radius, radius), task.box))
    return boxes


def _zoom(now: Situation) -> Plan:
    """The whole portfolio in the next of the inner boxes."""
    box = inner_boxes(now.task)[now.turn]
    allowance = int(min(now.left / 25, 6_000 * now.task.dimensions)) + 1
    part = replace(now.task, box=box, evaluations=allowance, budgeted=True)
    part = replace(part, objective=None, inequalities=0) if now.task.program else part
    return now.portfolio(part, Settings(), now.random), allowance


STRATEGIES = {
    "enumerate": Strategy(structured.enumerate_all, descends=True),
    "scatter": Strategy(_scatter),
    "survey": Strategy(_survey),
    "explore": Strategy(_explore),
    "recall": Strategy(_recall),
    "zoom": Strategy(_zoom),
    "newton": Strategy(descents.newton, independent=True, descends=True),
    "polish": Strategy(descents.polish, descends=True),
    "descend": Strategy(descents.descend, descends=True),
    "engine": Strategy(structured.engine, 12.0, descends=True),
    "tours": Strategy(structured.tours, 10.0, independent=True, descends=True),
    "probe": Strategy(lambda now: _lines(now, 1)),
    "group": Strategy(_group),
    "divide": Strategy(_divide, 20.0, descends=True),
    "cma": Strategy(_cma, 5.0, independent=True, converges=True),
    "restart": Strategy(descents.restart, 1.0, independent=True, descends=True),
    "anneal": Strategy(structured.anneal, 2.0, independent=True),
    "reheat": Strategy(structured.reheat, 1.0),
    "evolve": Strategy(_evolve, 1.0),
    "nearby": Strategy(_nearby, 1.5, converges=True),
    "hop": Strategy(descents.hop, 0.5, descends=True),
    "sweep": Strategy(lambda now: _lines(now, 24), 0.1),
}
