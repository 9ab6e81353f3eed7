"""What an `optimize` job answers."""

from typing import TYPE_CHECKING

import numpy as np

from swarm.arrays import Floats
from swarm.search.diagnostics import warnings_of
from swarm.search.loop import Search
from swarm.search.space import Space
from workers.kinds.base import Outcome
from workers.kinds.shared.searching import history_of
from workers.kinds.shared.variables import SearchResult
from workers.tables.table import Table

if TYPE_CHECKING:
    from workers.kinds.optimize.spec import OptimizeSpec


class OptimizeResult(SearchResult):
    """The answer of an optimisation.

    - The table `history` has the `best_value` by `evaluations`, thinned to steps of 1 %. Until a
      point is feasible it follows the least infeasible one, so it may get worse.
    - With several objectives, the table `pareto` takes the place of `best`. It has up to 200
      feasible points from the whole run, as `objective_1`, `objective_2` and so on, and then the
      variables.
    - The table `fronts` has the objectives of the front as it stood after some `evaluations`.
    """

    bound: float | None = None
    """Where one is known, the value that no feasible point can beat."""
    outputs: dict[str, float | None] | None = None
    """What else a plugin measured at `best`."""
    hypervolume: float | None = None
    """With several objectives, the volume that the front dominates, up to `reference`. Above five
    objectives it is an estimate."""
    reference: list[float | None] | None = None
    """The corner from which the hypervolume is measured."""
    front_size: int | None = None
    """How many points the front has."""


def outcome_of(search: Search, spec: "OptimizeSpec") -> Outcome:
    result = OptimizeResult.of(search.checked(), bound=search.bound, warnings=warnings_of(search))
    if search.outputs is not None:
        names = spec.goals[0].outputs or []
        result.outputs = dict(zip(names, search.outputs.tolist(), strict=True))
    if search.objective.count == 1:
        return Outcome(result, {"history": history_of(search)})
    front = search.front
    values, objectives = front.points()
    corner = np.array(spec.reference) if spec.reference else front.reference()
    evaluations, volumes = front.hypervolumes(corner)
    changes = {
        "best": {} if len(values) else result.best,
        "value": None,
        "hypervolume": float(volumes[-1]),
        "reference": corner.tolist(),
        "front_size": len(values),
    }
    tables = {
        "history": {"evaluations": evaluations, "hypervolume": volumes},
        "fronts": _fronts(front.fronts()),
        "pareto": _pareto(search.objective.space, values, objectives),
    }
    return Outcome(result.model_copy(update=changes), tables)


def _objectives(rows: Floats) -> Table:
    return {f"objective_{place}": column for place, column in enumerate(rows.T, 1)}


def _fronts(fronts: dict[int, Floats]) -> Table:
    evaluations = np.repeat(list(fronts), [len(front) for front in fronts.values()])
    return {"evaluations": evaluations} | _objectives(np.vstack(list(fronts.values())))


def _pareto(space: Space, values: Floats, objectives: Floats) -> Table:
    table = _objectives(objectives)
    for name, column in space.columns(values.T).items():
        table[name + "_" * (name in table)] = column
    return table
