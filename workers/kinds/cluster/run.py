"""Running a `cluster` job, and assigning new rows to its centres."""

from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from swarm import state
from swarm.arrays import Floats
from swarm.clustering.choice import ClusterChoice
from swarm.clustering.model import Coordinates
from swarm.clustering.search import ClusterSearch
from swarm.driver import drive
from workers.kinds.base import Context, Outcome
from workers.kinds.cluster.data import ClusterData, feature
from workers.kinds.cluster.report import report, with_nulls
from workers.tables.table import NotedTable, Table

if TYPE_CHECKING:
    from workers.kinds.cluster.spec import ClusterSpec


def cluster(spec: "ClusterSpec", context: Context) -> Outcome:
    table, (method, params) = spec.table(context), spec.method()
    data = ClusterData(spec.objective, table)
    search = partial(ClusterSearch, method=method, params=params, stop=spec.stop, seed=spec.seed)
    choice = ClusterChoice(data.cost, data.objective.candidates, search, spec.seed)
    drive(choice, context, spec.stop.seconds)
    result, tables = report(data, choice)
    if spec.simulate:
        tables["simulated"] = table
    centers, frame = np.array(result.centers), data.cost.coordinates._asdict()
    model = {"features": data.features, "centers": centers, "frame": frame}
    return Outcome(result, tables, state.dumps(model))


@lru_cache(maxsize=16)
def load(model: bytes) -> tuple[Coordinates, Floats, list[str]]:
    """A stored model's coordinates, centres and features."""
    saved = state.loads(model)
    return Coordinates(**saved["frame"]), saved["centers"], saved["features"]


def predict(model: bytes, table: Table) -> Table:
    (coordinates, centers, features), warnings = load(model), list[str]()
    rows = coordinates.rows([feature(table, name, warnings) for name in features])
    return NotedTable.of({"cluster": with_nulls(coordinates.assign(rows, centers)[0])}, warnings)
