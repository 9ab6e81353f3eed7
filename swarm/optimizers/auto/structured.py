"""The strategies for problems of a special form: those that can be proved, and orderings."""

import math

import numpy as np

from swarm.optimizers.auto.proof import GAP
from swarm.optimizers.auto.situation import Plan, Situation
from swarm.optimizers.exact.engine import Engine
from swarm.optimizers.exact.enumeration import Enumeration, count_points
from swarm.optimizers.exact.size import suits_engine
from swarm.optimizers.orderings import distances
from swarm.optimizers.orderings.annealing import Annealing
from swarm.optimizers.orderings.tours import Tours
from swarm.search.incumbent import INFEASIBLE

FEW_VARIABLES = 8
"""Up to this many, a quick proof is tried before any second opinion."""
_QUICK_ENUMERATION, _LONGEST_ENUMERATION = 3e4, 1e7
_STUCK_SECONDS = 8
_MOST_CITIES = 1_500


def enumerate_all(now: Situation) -> Plan:
    """Once that would take no more than about twice the work that has been done without it."""
    objective, program, task = now.task.objective, now.task.program, now.task
    if not objective or not objective.relaxable:
        return None
    count, most = count_points(objective.space), 2_000 + now.work
    price = (10 * objective.space.size + program.rows.work) / 2e3 if program else 1.0
    if program:
        allowed = min(_QUICK_ENUMERATION + 2 * now.work, _LONGEST_ENUMERATION, 5e5 * now.seconds)
        most = max(allowed / price, 2_000)
    if count > min(most, now.left if task.evaluations or not program else math.inf):
        return None
    return Enumeration(objective.space, 4096 if program else 256, price), math.inf


def engine(now: Situation) -> Plan:
    """A further round of branch and bound, in a new tree if the last one's scale was wrong."""
    program, run, feasible = now.task.program, now.kept, now.cost < INFEASIBLE
    if not program or not (run or suits_engine(program, now.seconds < math.inf)):
        return None
    # SCIP's tolerances are absolute below 1, so a small cost is scaled up to that.
    size = abs(now.cost) if feasible and abs(now.cost) > program.negligible else program.spread
    unit = min(max(size, 1e-9 * min(program.spread, 1.0)), 1.0) or 1.0
    if isinstance(run, Engine) and (run.exhausted or run.light):
        rescaled = unit < 0.1 * run.unit and feasible
        if run.status == "inexpressible" or not (run.light or rescaled):
            return None
        run = None
    if not isinstance(run, Engine):
        gap = (
            0.5 * GAP * min(program.spread / abs(now.cost), 1) if feasible and now.cost else GAP / 2
        )
        light = (
            not now.turn
            and feasible
            and not now.task.grain.any()
            and now.task.dimensions <= FEW_VARIABLES
        )
        run = Engine(program, unit, gap / 1000 if program.degree <= 1 else gap, light)
    offer = program.space.decode(now.best[:, None].copy())[:, 0] if feasible else None
    work = max(run.work / 2, 4e4 if run.light else 1e5)
    if now.task.evaluations and program.degree > 1 and not (run.nodes or run.light):
        work /= 10  # a node's price is not yet known, and may dwarf the budget
    # One node of a nonlinear problem can last for ever, and only a clock can end that.
    patience = math.inf if program.degree <= 1 else _STUCK_SECONDS + 20 * work / 1e6
    run.extend(work, offer, min(0.7 * now.seconds, patience))
    return run, math.inf


def tours(now: Situation) -> Plan:
    objective, run, size = now.task.objective, now.kept, now.task.dimensions
    if not isinstance(run, Tours):
        alone = objective and objective.space.permutations == [slice(0, objective.space.size)]
        if not (objective and alone and objective.formulas and not objective.constraints):
            return None
        if not 8 <= size <= _MOST_CITIES or now.left < 3 * size * (size + 8):
            return None
        if (ends := distances.route_ends(objective, now.random)) is None:
            return None
        run = Tours(objective, now.random, ends)
    run.restart(int(size**1.5 * 10 * 1.5 ** min(now.turn, 12)))
    return run, math.inf


def anneal(now: Situation) -> Plan:
    return _annealing(now, warm=False)


def reheat(now: Situation) -> Plan:
    return _annealing(now, warm=True)


def _annealing(now: Situation, warm: bool) -> Plan:
    task, count = now.task, np.count_nonzero(now.task.grain)
    if not task.objective or count < (1 if task.objective.space.permutations else 3):
        return None
    allowance = min((500 + 100 * count**2) * 1.5 ** min(now.turn, 20), 0.6 * now.left + 1)
    return Annealing(task, now.random, now.best, allowance, warm), allowance
