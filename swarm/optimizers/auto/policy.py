"""How `auto` opens, shares out its work, and decides that it has done enough.

On formulas a unit of work is about a microsecond. On other functions it is one evaluation.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from swarm.arrays import Floats
from swarm.optimizers.auto.strategies import STRATEGIES, inner_boxes
from swarm.optimizers.auto.structured import FEW_VARIABLES
from swarm.optimizers.base import Task
from swarm.optimizers.exact.size import has_jumps
from swarm.search.incumbent import INFEASIBLE, INVALID
from swarm.state import Stateful

Ending = Literal["optimal", "infeasible", "converged", "evaluations"]
QUORUM = 3
_MOST_NUMBERS = 2e9  # with no budget: some ten seconds' worth
_MOST_WORK = 2e7
_MANY_VARIABLES = 100
_SWARMS = ("cma", "evolve", "nearby", "sweep", "divide")
_SOLVERS = ("engine", "restart", "hop")
_LEAST_SOLVING = 3e4


@dataclass
class Tally(Stateful):
    """What a strategy has had, and done with it."""

    turns: int = 0
    work: float = 0.0
    cost: float = math.inf
    opinions: int = 0
    """Its turns that have found a feasible point."""
    agreed: int = 0
    """Those that have ended at the present best point."""
    retired: bool = False


def _orderings_alone(task: Task) -> bool:
    space = task.objective.space if task.objective else None
    ordered = sum(rows.stop - rows.start for rows in space.permutations) if space else 0
    return ordered >= task.dimensions


def opening(task: Task) -> list[str]:
    if _orderings_alone(task):
        return ["scatter", "tours", "engine"]
    zooms = ["zoom"] * len(inner_boxes(task))
    if not task.program:
        return ["scatter", *zooms, "descend", "probe", "group"]
    zooms *= not task.program.smooth  # a descent finds its own scale
    if task.grain.any():
        return ["scatter", "newton", "survey", "engine", *zooms, "restart"]
    proof = ["engine"] if task.dimensions <= FEW_VARIABLES else []
    restarts = ["restart"] * (_unanimous(task) - 1)
    # A quadratic problem that is not convex hides minima in corners, as blending and pooling do.
    # So do jumps, which no descent sees.
    cornered = task.program.degree == 2 or has_jumps(task.program)
    last = ["engine"] if cornered and task.dimensions < 1.5 * _MANY_VARIABLES else []
    return ["scatter", "newton", "descend", "survey", *proof, *zooms, *restarts, *last]


def _unanimous(task: Task) -> int:
    """How many descents must all end at one point. After eight, fewer than half a minimum is
    expected to be still unseen (Boender and Rinnooy Kan 1987). Large problems get only three."""
    return 8 if task.dimensions < _MANY_VARIABLES else QUORUM


def _smooth(task: Task) -> bool:
    return bool(task.program and task.program.smooth and not task.grain.any())


def _large_and_smooth(task: Task) -> bool:
    return _curved_and_real(task) and _smooth(task) and task.dimensions >= _MANY_VARIABLES


def swarm_price(task: Task) -> float:
    """The work of a point that a swarm asks for, which must be moved onto any equalities."""
    if not task.program:
        return 1.0
    count = task.constraints.equalities if task.constraints else 0
    repair = 20 + count * (1 + (count + 30) * task.dimensions / 1e3) if count else 0
    return 3 + task.dimensions / 100 + task.program.rows.work / 2e3 + 3 * repair


def head_start(task: Task) -> float:
    """Work that every strategy is taken to have had, so that small shares wait their turn."""
    return 100 * task.dimensions * swarm_price(task)


def longest_turn(task: Task, work: float) -> float:
    """In evaluations, so that on formulas no swarm keeps the cheaper methods waiting."""
    return max(work, 1e5) / swarm_price(task)


def _only_bounds(task: Task) -> bool:
    return not (task.constraints or task.grain.any())


def _engine_share(task: Task, tallies: Mapping[str, Tally]) -> float:
    """SCIP's share follows its prospects. Where it is not the only method that suits, it waits
    until the others have done as much work as its first node takes."""
    if not task.program or tallies["engine"].retired:
        return 0
    agreed, given = opinions(tallies)
    if _orderings_alone(task):
        prospects = 1 / 20
    elif task.program.degree <= 1:
        prospects = 8
    else:  # with only bounds it rarely beats a swarm, and with agreement only a proof is lacking
        prospects = 2 / max(task.dimensions, FEW_VARIABLES) if _only_bounds(task) else 1
        prospects /= 2 if agreed >= max(QUORUM, 0.75 * given) else 1
    work = sum(tally.work for tally in tallies.values())
    waiting = _curved_and_real(task) and work < _first_node(task)
    return 0 if waiting else prospects * STRATEGIES["engine"].weight


def _first_node(task: Task) -> float:
    return 60.0 * task.dimensions**2


def _curved_and_real(task: Task) -> bool:
    return bool(task.program and task.program.degree > 1 and not task.grain.any())


def affordable(task: Task, tallies: Mapping[str, Tally], name: str, cost: float) -> bool:
    """A budget of evaluations counts little or none of the work of Newton's method and of SCIP.
    So wherever a swarm can stand in, they get about as much work as the budget is worth to it."""
    if not (task.evaluations and name in _SOLVERS and _curved_and_real(task)) or cost >= INFEASIBLE:
        return True
    worth = task.evaluations * swarm_price(task) * (0.25 if _only_bounds(task) else 2)
    spent = sum(tallies[solver].work for solver in _SOLVERS)
    return spent + _first_node(task) * (name == "engine") < worth + _LEAST_SOLVING


def weights(task: Task, tallies: Mapping[str, Tally], leader: str) -> dict[str, float]:
    shares = {name: 0 if tallies[name].retired else STRATEGIES[name].weight for name in STRATEGIES}
    shares["engine"] = _engine_share(task, tallies)
    if _orderings_alone(task):
        usual = 1 / 50 if shares["tours"] else 1
        return {name: shares[name] for name in ("tours", "engine")} | {
            "anneal": usual,
            "reheat": usual / 2,
        }
    if task.objective and task.objective.space.permutations:
        shares["anneal"] = shares["reheat"] = 10
    cma, restart = tallies["cma"], tallies["restart"]
    # Where plain restarts match CMA-ES, no population has a trend to follow between the basins.
    trendless = cma.turns and restart.cost <= cma.cost + 1e-9 * abs(cma.cost)
    if task.program and task.constraints and task.program.smooth:
        equalities = bool(task.constraints and task.constraints.equalities)
        shares |= {name: shares[name] / (20 if equalities else 4) for name in _SWARMS}
        shares["restart"], shares["hop"] = 4, 4
    elif trendless:
        shares["restart"] *= 8
    if _large_and_smooth(task) and restart.turns < 2 * QUORUM:
        shares["hop"] = 0  # it costs as much as a restart, and gives no second opinion
    if cma.turns >= 2 and not (tallies["evolve"].turns or trendless or task.program):
        # One early trial, just before the next CMA-ES, since it solves what that never will.
        rival = shares["cma"] * (4 if leader == "cma" else 1)
        shares["evolve"] = 1.01 * rival * head_start(task) / (cma.work + head_start(task))
    elif cma.turns < 3 or leader == "cma":
        shares["evolve"] = 0  # it needs a long turn, which larger populations may use better
    if leader in shares and leader != "engine":
        shares[leader] *= 2 if shares["engine"] and task.program else 4
    return shares


def most_work(task: Task, tallies: Mapping[str, Tally]) -> float:
    """The cap on a search that has no budget."""
    d = task.dimensions
    evaluations = max(min(50_000 * (d + 2), _MOST_NUMBERS / d), 300 * d)
    if not task.program:
        return evaluations
    engine = tallies["engine"]
    if engine.turns and not engine.retired:
        return _MOST_WORK
    return min(evaluations * swarm_price(task) + engine.work, _MOST_WORK)


def opinions(tallies: Mapping[str, Tally]) -> tuple[int, int]:
    """How many independent searches have ended at the best point, and how many anywhere."""
    independent = [tallies[name] for name in STRATEGIES if STRATEGIES[name].independent]
    return sum(x.agreed for x in independent), sum(x.opinions for x in independent)


def ending(
    task: Task,
    tallies: Mapping[str, Tally],
    best: Floats,
    cost: float,
    work: float,
    improved_at: float,
) -> Ending | None:
    """Soon, if searches from independent starts agree; else once gains are long past."""
    most = most_work(task, tallies)
    if work >= most or cost >= INVALID:
        return "evaluations" if work >= most else None
    space = task.objective.space if task.objective else None
    if space and space.runaways(space.decode(best[:, None].copy())[:, 0]):
        return "evaluations" if work >= most / 100 else None
    # SCIP has the last word on a linear problem.
    linear = task.program and task.program.degree <= 1 and not tallies["engine"].retired
    agreed, given = opinions(tallies)
    if cost < INFEASIBLE and _large_and_smooth(task) and agreed >= max(QUORUM, given / 2):
        return "converged"
    if cost < INFEASIBLE and agreed >= max(QUORUM, 0.75 * given) and not linear:
        # Without exact slopes, more must agree, and CMA-ES must have had its say.
        rounds = (1 if _smooth(task) else 2) if agreed == given else 3
        heard = _smooth(task) or (tallies["cma"].turns and not task.grain.any())
        if heard and agreed >= rounds * _unanimous(task):
            return "converged"
        varied = tallies["cma"].turns > 1 or _orderings_alone(task)
        if varied and agreed >= 4 and work >= most / 100:
            return "converged"
    # SCIP's work alone shows nothing where it has stalled, or stopped at the edge of a jump.
    unsearched = task.program and has_jumps(task.program) and tallies["cma"].turns < 4
    if linear or work < 3 * improved_at + most / 10 or (unsearched and not _orderings_alone(task)):
        return None
    return "converged" if agreed >= QUORUM and cost < INFEASIBLE else "evaluations"
