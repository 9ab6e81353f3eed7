"""What a `cluster` job is asked for, and the columns that it takes from its dataset."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, model_validator

from swarm.arrays import Floats, Ints
from swarm.clustering.search import ClusterCost
from swarm.errors import InputError, within
from swarm.schema import Schema
from swarm.search.space import LARGEST_BOUND
from workers.kinds.train.order import clocks
from workers.tables.roles import are_readings, identifiers, left_out_warnings, measured
from workers.tables.table import Table, as_written, column, find_column

_USUAL_MOST, _MOST_CANDIDATES, _MOST_CHOSEN = 20, 100, 500
_UNLIKE = 10
"""Features are standardised if one varies this many times as much as a quarter of them do."""


class ClusterObjective(Schema):
    """How many clusters, of which columns, and by what cost."""

    clusters: (
        PositiveInt | Annotated[list[PositiveInt], Field(min_length=2, max_length=2)] | None
    ) = None
    """How many centres, or `[low, high]` for the job to choose in; by default from 2 to 20."""
    features: list[str] | None = Field(None, min_length=1)
    """The columns to cluster by; by default every numeric one that has no other use."""
    exclude: list[str] = Field(default_factory=list)
    """Columns not to use. Identifiers are added unless `features` is given."""
    cost: Literal["distance", "squared"] = "distance"
    """What to make least. `distance` is the sum of the rows' distances to their centres, which
    resists outliers. `squared` is the sum of their squares, the cost of k-means."""
    labels: str | None = None
    """A column of known classes to score the clusters against. The search never sees it."""
    standardize: bool | None = None
    """Whether to divide each feature by its standard deviation; by default, if their scales differ
    widely. Centres stay in the data's units, while `value` and distances are then in deviations."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if isinstance(self.clusters, list):
            low, high = self.clusters
            if not low <= high <= min(low + _MOST_CANDIDATES - 1, _MOST_CHOSEN):
                message = f"give [low, high], with at most {_MOST_CANDIDATES} numbers to try"
                raise InputError(f"{message} and none above {_MOST_CHOSEN}", "clusters")
        return self

    @property
    def candidates(self) -> range:
        ends = self.clusters if isinstance(self.clusters, list) else [self.clusters or 1] * 2
        return range(ends[0], ends[1] + 1)


class ClusterData:
    """The checked columns, and the `objective` with every default filled in."""

    def __init__(self, asked: ClusterObjective, table: Table) -> None:
        with within("objective.labels"):
            self._labels = asked.labels and find_column(table, asked.labels)
            self.labels = as_written(table[self._labels]) if self._labels else None
        with within("objective.exclude"):
            exclude = [find_column(table, name) for name in asked.exclude]
        with within("objective.features"):
            self.features = self._features(asked.features, table, exclude)
            self.left_out = _identifiers(table, exclude)
            self.warnings = left_out_warnings(self.left_out)
            columns = [feature(table, name, self.warnings) for name in self.features]
            for name, values in zip(self.features, columns, strict=True):
                if np.isnan(values).all():
                    raise InputError(f"column {name!r} has no values")
        standardize = _are_unlike(columns) if asked.standardize is None else asked.standardize
        self.cost = ClusterCost(columns, 1, asked.cost == "squared", standardize)
        filled = {"features": self.features, "exclude": exclude, "labels": self._labels}
        clusters = self._clusters(asked)
        self.objective = asked.model_copy(
            update=filled | {"standardize": standardize, "clusters": clusters}
        )

    @cached_property
    def classes(self) -> tuple[Ints, list[Any]]:
        """Each row's class as a number, -1 where it is missing, and the classes in that order."""
        labels = [] if self.labels is None else self.labels.tolist()
        classes = [label for label in dict.fromkeys(labels) if label is not None and label == label]
        if not classes:
            raise InputError(f"column {self._labels!r} has no values", "objective.labels")
        codes = {label: code for code, label in enumerate(classes)}
        return np.array([codes.get(label, -1) for label in labels]), classes

    def _features(self, given: list[str] | None, table: Table, exclude: list[str]) -> list[str]:
        """Adds the identifiers that it leaves out to `exclude`."""
        if given:
            names = [find_column(table, name) for name in given]
            if self._labels in names:
                raise InputError(
                    f"{self._labels!r} holds the labels, so it cannot be a feature too"
                )
            if len(set(names)) < len(names):
                raise InputError(f"{max(names, key=names.count)!r} is named twice")
        else:
            names = [
                name
                for name, values in table.items()
                if (
                    are_readings(values)
                    or (values.dtype.kind in "fiub" and not np.isnan(values).all())
                )
            ]
        names = [name for name in names if name != self._labels and name not in exclude]
        if not given and len(found := _identifiers(table, names)) < len(names):
            names = [name for name in names if name not in found]
            exclude += found
        if not names:
            raise InputError("the dataset has no numeric column to cluster by")
        return names

    def _clusters(self, asked: ClusterObjective) -> int | list[int]:
        count, candidates = len(self.cost.distinct), asked.candidates
        if count < candidates[0]:
            points = f"{count:,} distinct point{'s' * (count != 1)}"
            message = f"cannot make {candidates[0]:,} clusters: the data has only {points}"
            raise InputError(message, "objective.clusters")
        if asked.clusters is None:
            # Clusters of a row or two would have the best silhouettes.
            return [min(2, count), min(_USUAL_MOST, max(len(self.cost.rows) // 3, 2), count)]
        ranged = isinstance(asked.clusters, list)
        return [candidates[0], min(candidates[-1], count)] if ranged else candidates[0]


def feature(table: Table, name: str, warnings: list[str]) -> Floats:
    values = measured(table, name, warnings, lenient=are_readings(column(table, name)))
    if (huge := np.abs(values) > LARGEST_BOUND).any():
        row = huge.argmax()
        raise InputError(
            f"column {name!r} holds {values[row]:g} in row {row + 1}; "
            f"values must lie within ±{LARGEST_BOUND:g}"
        )
    return values


def _identifiers(table: Table, names: list[str]) -> dict[str, str]:
    return identifiers(table, names, counters=True) | clocks(table, names)


def _are_unlike(columns: list[Floats]) -> bool:
    some = (values[:: 1 + len(values) // 5000] for values in columns)
    spreads = [_spread(known) for values in some if (known := values[~np.isnan(values)]).size]
    spreads = sorted(spread for spread in spreads if spread)
    return bool(spreads and spreads[-1] > _UNLIKE * spreads[(len(spreads) - 1) // 4])


def _spread(values: Floats) -> float:
    """The standard deviation, without the say of a few wild values."""
    low, high = np.quantile(values, [0.01, 0.99], method="nearest")
    return float(np.clip(values, low, high).std() or values.std())
