"""What a `cluster` job answers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from swarm.arrays import Ints
from swarm.clustering.choice import ClusterChoice
from swarm.clustering.model import best_matching
from swarm.clustering.silhouette import most_strays
from swarm.search.loop import Reason
from workers.kinds.base import JobResult, Report
from workers.kinds.cluster.data import ClusterData
from workers.kinds.shared.searching import history_of
from workers.tables.table import Table

_WEAK, _DISTINCT = 0.25, 0.06


class ClusterCandidate(Report):
    clusters: int
    """A number of clusters."""
    silhouette: float
    """From -1 to 1: how much nearer rows are to their own cluster than to the next."""


class ClusterResult(JobResult):
    """The clusters that were found.

    - The table `assignments` has each `row` (from 1), its `cluster` (from 0), its `distance` and
      any `label`.
    - The table `history` has the best cost by evaluations, and `simulated` has any made-up rows.
    """

    clusters: int | None = None
    """How many clusters there are."""
    candidates: list[ClusterCandidate] = Field(default_factory=list)
    """If the job chose that number, the ones that it tried."""
    centers: list[list[float]]
    """One list for each cluster, in the order and the units of `features`."""
    features: list[str]
    """The columns clustered by."""
    standardized: bool = False
    """Whether each was divided by its standard deviation, which is then the unit of `value`."""
    left_out: dict[str, str] = Field(default_factory=dict)
    """The identifiers that were not clustered by, each with the reason."""
    value: float
    """The cost of `centers` over all rows."""
    sizes: list[int]
    """How many rows each cluster has."""
    accuracy: float | None = None
    """The share of labelled rows whose cluster stands for their class, under the best matching."""
    matching: list[str | float | None] | None = None
    """The class that each cluster stands for; null for a cluster that is left over."""
    rows: int
    """How many rows were clustered."""
    skipped_rows: int
    """How many rows have no cluster, because every feature is missing there."""
    missing_values: int
    """How many of the features' values are missing. They add nothing to a distance."""
    evaluations: int
    """How many sets of centres were measured on all the rows. `auto` and `kmeans` count only their
    local minima, so limit them with `stop.seconds` or `stop.target`."""
    stopped_by: Reason
    """The stop rule reached, or `converged` if the algorithm saw no use in going on."""
    seconds: float
    """The search's running time."""


def report(data: ClusterData, choice: ClusterChoice) -> tuple[ClusterResult, dict[str, Table]]:
    centers, cost = choice.best_centers(), data.cost
    clusters, distances = cost.coordinates.assign(cost.rows, centers)
    placed = clusters >= 0
    value = float(np.sum(distances[placed] ** (1 + cost.squared)))
    assignments: Table = {"row": np.arange(1, len(clusters) + 1)}
    assignments |= {"cluster": with_nulls(clusters), "distance": distances}
    sizes, accuracy, matching = np.bincount(clusters[placed], minlength=len(centers)), None, None
    if data.labels is not None:
        assignments["label"] = data.labels
        codes, classes = data.classes
        if (known := placed & (codes >= 0)).any():
            accuracy, pairs = best_matching(clusters[known], codes[known], len(centers))
            matching = [classes[pairs[c]] if c in pairs else None for c in range(len(centers))]
    result = ClusterResult(
        warnings=data.warnings
        + _doubts(choice.silhouettes, len(centers))
        + _strays(clusters, sizes),
        clusters=len(centers),
        candidates=[
            ClusterCandidate(clusters=count, silhouette=score)
            for count, score in choice.silhouettes.items()
        ],
        centers=centers.tolist(),
        features=data.features,
        standardized=bool(data.objective.standardize),
        left_out=data.left_out,
        value=value,
        sizes=sizes.tolist(),
        accuracy=accuracy,
        matching=matching,
        rows=int(placed.sum()),
        skipped_rows=int((~placed).sum()),
        missing_values=int(np.isnan(cost.rows.points).sum()) if cost.rows.holes else 0,
        evaluations=choice.search.incumbent.evaluations,
        stopped_by=choice.stopped_by or "cancelled",
        seconds=choice.seconds,
    )
    # The search summed in another order, so its last figure may differ by rounding.
    history = history_of(choice.search)
    found = history["best_value"]
    history["best_value"] = np.where(found > found[-1], np.maximum(found, value), value)
    return result, {"assignments": assignments, "history": history}


def with_nulls(clusters: Ints) -> NDArray[Any]:
    return np.where(clusters < 0, np.nan, clusters) if (clusters < 0).any() else clusters


def _doubts(silhouettes: dict[int, float], chosen: int) -> list[str]:
    if silhouettes and silhouettes[chosen] < _WEAK:
        return [
            f"The rows form no clear clusters: the best silhouette is {silhouettes[chosen]:.2f}."
        ]
    # In one or two dimensions, even an even spread of rows has a fair silhouette.
    if (
        len(silhouettes) > 10
        and silhouettes[chosen] < np.median([*silhouettes.values()]) + _DISTINCT
    ):
        return ["The rows form no clear clusters: most numbers of them do about as well."]
    if len(silhouettes) > 2 and chosen == max(silhouettes):
        return [f"{chosen} clusters, the most that were tried, did best; try a higher range."]
    return []


def _strays(clusters: Ints, sizes: Ints) -> list[str]:
    tiny = (sizes <= most_strays(len(clusters))) & (20 * sizes < np.median(sizes))
    rows = np.flatnonzero(np.isin(clusters, np.flatnonzero(tiny))) + 1
    if not len(rows):
        return []
    some = ", ".join(map(str, rows[:5])) + f" and {len(rows) - 5:,} more" * (len(rows) > 5)
    return [f"A few rows lie so far out that they take a cluster of their own: {some}. Check them."]
