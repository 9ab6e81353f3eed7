"""Many iterations of a small swarm in one kernel, since Python would take half of their time."""

from typing import Any

import numpy as np

from swarm.arrays import Floats
from swarm.formula.program import Program
from swarm.formula.routine import Routine, evaluate, machine_address
from swarm.numerics.kernel import address_of, call_first_field, kernel
from swarm.numerics.vectors import copy
from swarm.optimizers.parallel_swarm import ParallelSwarm
from swarm.search.incumbent import Incumbent, enter

_addresses: dict[object, int] = {}


def iterate(swarm: ParallelSwarm, program: Program, incumbent: Incumbent, progress: Floats) -> int:
    """Move, evaluate and judge once for each of `progress`. Answers how many iterations it took
    to make the last improvement, or 0."""
    points, before = swarm.positions, incumbent.evaluations
    results, costs = np.empty((1, points.shape[1])), np.empty(points.shape[1])
    given = program.code, program.constants, program.scratch, program.tile, points, results
    calls = (
        swarm.mover(0, len(points), swarm.random.stream, swarm.draws),
        Routine(machine_address(), *given),
        swarm.judger(points, costs, swarm.leaders),
    )
    incumbent.evaluations += len(progress) * len(costs)
    record = np.zeros(len(costs)), costs, incumbent.sign, before, *incumbent.record, incumbent.best
    move, judge = _by_address(*calls[0]), _by_address(*calls[2])
    return _iterate(move, calls[1], judge, swarm.controls, swarm.schedule(progress), record)


def _by_address(function: Any, *arguments: object) -> tuple[object, ...]:
    if function not in _addresses:
        _addresses[function] = address_of(function, *arguments)
    return _addresses[function], *arguments


@kernel
def _iterate(
    move: Any, formula: Routine, judge: Any, controls: Floats, schedule: Floats, record: Any
) -> int:
    violations, costs, sign, before, totals, history, best = record
    improved = 0
    for k in range(schedule.size):
        controls[0] = schedule[k]
        call_first_field(move)
        evaluate(formula)
        spent = before + k * costs.size
        winner = enter(formula.outputs[0], violations, costs, sign, spent, totals, history)
        if winner >= 0:
            copy(formula.inputs[:, winner], best)
            improved = k + 1
        call_first_field(judge)
    return improved
