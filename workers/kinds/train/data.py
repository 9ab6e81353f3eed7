"""The rows of a `train` job, checked and divided."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Bools, Floats, Ints
from swarm.clustering.rows import fingerprints
from swarm.errors import InputError, within
from swarm.networks import splits
from swarm.numerics.random import Random
from workers.kinds.train import order
from workers.kinds.train.columns import (
    categories,
    check_numbers,
    count_missing,
    length,
    listed,
    match_labels,
)
from workers.kinds.train.inputs import Inputs
from workers.kinds.train.objective import Split, TrainingObjective
from workers.tables.roles import are_readings, left_out_warnings, measured
from workers.tables.table import Table, as_written, column, folded

MOST_CLASSES = 1000
_FEWEST_ORIGINALS = 30
_PERIODS = 10
"""Rows in time order are cross-validated in this many stretches."""


@dataclass(frozen=True)
class Part:
    """Rows of a table that have a target."""

    table: Table
    """The inputs, as `Inputs` gives them."""
    rows: Ints
    observed: Floats
    """The targets, `(rows, targets)`; a class is its place in `TrainingData.classes`."""
    groups: Ints | None = None

    def __getitem__(self, which: Bools | slice) -> "Part":
        groups = None if self.groups is None else self.groups[which]
        return Part(self.table, self.rows[which], self.observed[which], groups)

    def having(self, target: int) -> "Part":
        """The rows that have this target, with it alone."""
        alone = replace(self, observed=self.observed[:, target])
        return alone[~np.isnan(alone.observed)]


class TrainingData:
    def __init__(
        self, objective: TrainingObjective, split: Split, table: Table, separate: Table | None
    ) -> None:
        """The objective and the split have their defaults."""
        self.objective, self.skipped = objective, 0
        self.classes: list[list[str]] = [[] for _ in objective.targets]
        """For each target, all its classes; none in a regression."""
        self.numeric = [as_written(table[name]).dtype != object for name in objective.targets]
        """For each target, whether its classes are numbers."""
        self.left_out = objective.identifiers(table, objective.exclude)
        self.warnings = left_out_warnings(self.left_out)
        with within("dataset"):
            self.inputs = Inputs.of(table, objective.number_columns, objective.categorical)
            whole = self._part(table, split.group)
        if not (split.group or split.time) and (copies := _copies(whole)) is not None:
            whole = replace(whole, groups=copies)
            self.warnings.append(
                f"Only {copies.max() + 1:,} of the {len(copies):,} rows are different. The copies"
                " of a row stay on one side of each split, so that no test has been seen before."
            )
        self._tables, self.test = [whole.table], None
        random, stratify = Random(split.seed or 0, 5), split.stratify and bool(self.classes[0])
        if split.time:
            whole, held = self._by_time(table, whole, split)
        elif split.test:
            strata = _strata(whole) if stratify else None
            held = splits.holdout(len(whole.rows), split.test, random, strata, whole.groups)
        if split.test:
            if held.all() or not held.any():
                scarce = "groups" if split.group else "rows of each class" if stratify else "rows"
                scarce = "different times" if split.time else scarce
                message = f"there are too few {scarce} to keep some for testing; set it to 0"
                raise InputError(message, "split.test")
            whole, self.test = whole[~held], whole[held]
        self.train = whole
        if separate is not None:
            with within("test_dataset"):
                self.test = self._part(separate, None)
            self._tables.append(self.test.table)
        self.folds: list[Bools] = []
        if split.folds:
            strata = _strata(whole) if stratify and not split.time else None
            self.folds = splits.folds(len(whole.rows), split.folds, random, strata, whole.groups)
            if len(self.folds) < split.folds:
                scarce = "groups" if split.group else "rows"
                raise InputError(f"there are only {len(self.folds)} {scarce}", "split.folds")
        for target in range(len(objective.targets)):
            self._check(target, separate is not None)

    def missing_values(self) -> dict[str, int]:
        counts = {
            name: sum(count_missing(t[name]) for t in self._tables) for name in self._tables[0]
        }
        return {name: count for name, count in counts.items() if count}

    def _by_time(self, table: Table, whole: Part, split: Split) -> tuple[Part, Bools]:
        """The rows, grouped by stretches of time unless they have groups; and the latest."""
        with within("split.time"):
            time = order.time_of(table, split.time or True)[whole.rows]
            if np.isnan(time).any():
                row = whole.rows[np.isnan(time).argmax()] + 1
                raise InputError(f"column {split.time!r} has no time in row {row}")
        if whole.groups is not None:
            starts = np.full(whole.groups.max() + 1, np.inf)
            np.minimum.at(starts, whole.groups, time)
            time = starts[whole.groups]
        ordered = np.sort(time)
        ranks, count = np.searchsorted(ordered, time), len(time)
        first = count - max(round((split.test or 0) * count), bool(split.test))
        held = ranks >= min(first, ranks.max()) if split.test else ranks < 0
        if split.test:
            latest = f"by {split.time!r}" if isinstance(split.time, str) else "in the table"
            self.warnings.append(
                f"The test is on the latest rows {latest}, since rows close in time are alike. For"
                " random rows, set split.time to false."
            )
        periods = ranks * max(_PERIODS, split.folds or 0) // max(first, 1)
        return whole if whole.groups is not None else replace(whole, groups=periods), held

    def _part(self, table: Table, group: str | None) -> Part:
        inputs = self.inputs(table, self.warnings)
        check_numbers(inputs, self.inputs.numbers)
        targets = [self._target(table, *pair) for pair in enumerate(self.objective.targets)]
        present = np.asarray(~np.isnan(targets).all(axis=0))
        self.skipped += length(table) - int(present.sum())
        groups = None
        if group is not None:
            names, groups = categories(column(table, group))
            if "" in names and (lost := present & (groups == names.index(""))).any():
                raise InputError(
                    f"the group column {group!r} has no value in row {lost.argmax() + 1}"
                )
        return Part(inputs, np.arange(len(present)), np.transpose(targets), groups)[present]

    def _target(self, table: Table, target: int, name: str) -> Floats:
        values = column(table, name)
        if self.objective.task == "regression":
            found = measured(table, name, self.warnings, are_readings(values))
            check_numbers({name: found}, [name])
        else:
            found = self._classes(values, self.classes[target], name)
        if np.isnan(found).all():
            raise InputError(f"column {name!r} has no values")
        return found

    def _classes(self, values: NDArray[Any], classes: list[str], name: str) -> Floats:
        """Each row's place in `classes`, to which new labels are added."""
        labels, codes = categories(values)
        if len(labels) > MOST_CLASSES:
            raise InputError(
                f"column {name!r} has {len(labels):,} different values, and a "
                f"classification can have {MOST_CLASSES:,}"
            )
        places = match_labels(labels, classes).astype(float)
        pairs = zip(labels, places.astype(int).tolist(), strict=True)
        others = [(a, classes[i]) for a, i in pairs if a and i >= 0 and a != classes[i]]
        if others:
            written, known = map(listed, zip(*others, strict=True))
            self.warnings.append(f"The test rows' labels {written} were taken for {known}.")
        for index, label in enumerate(labels):
            if not label:
                places[index] = np.nan
            elif places[index] < 0:
                places[index] = len(classes)
                classes.append(label)
        return places[codes]

    def _check(self, target: int, separate: bool) -> None:
        name, classes = self.objective.targets[target], self.classes[target]
        present = ~np.isnan(self.train.observed[:, target])
        fewest = min((np.sum(present & ~held) for held in self.folds), default=present.sum())
        if fewest < 2:
            raise InputError(f"training needs at least 2 rows, and has {fewest}", "dataset")
        seen = np.unique(self.train.observed[present, target])
        if not classes:
            if len(seen) <= min(present.sum() // 10, 10) and not (seen % 1).any():
                self.warnings.append(
                    f"Column {name!r} has only {len(seen)} different values. If they are classes,"
                    " set objective.task to classification."
                )
            return
        trained = [classes[int(place)] for place in seen]
        if len(trained) == 1:
            raise InputError(f"every training row has the class {trained[0]!r}", "objective.target")
        if len(trained) > 20 and len(trained) > present.sum() / 4:
            self.warnings.append(
                f"Column {name!r} has {len(trained):,} classes, such as {trained[0]!r}, with few"
                " rows each. If they are measurements, remove any units from the cells."
            )
        keys = [folded(label).rstrip(".") for label in trained]
        if alike := [
            label for label, key in zip(trained, keys, strict=True) if keys.count(key) > 1
        ]:
            self.warnings.append(
                f"The labels {listed(alike)} of {name!r} count as different classes."
            )
        if self.test and (unseen := [label for label in classes if label not in trained]):
            tested = self.test.having(target).observed
            message = f"the test rows' labels {listed(unseen)} are not among the training rows'"
            if separate and not np.isin(tested, seen).any():
                raise InputError(f"{message}, {listed(trained)}", "test_dataset")
            self.warnings.append(f"In column {name!r}, {message}, so those rows count as wrong.")


def _copies(part: Part) -> Ints | None:
    """A number for each different row, if a tenth of the rows repeat another's fine readings and
    target. Rows of a few levels are bound to coincide, and are no copies."""
    numbers, rows, finest = [x for x in part.table.values() if x.dtype != object], len(part.rows), 0
    for values in numbers:
        if (finest := max(finest, len(np.unique(values[part.rows])))) > 0.9 * rows:
            return None
    if finest < _FEWEST_ORIGINALS:
        return None
    x = np.array([(v if v.dtype != object else categories(v)[1]) for v in part.table.values()])
    inputs = fingerprints(x.T[part.rows].astype(np.float64))
    originals, groups = np.unique(inputs, return_inverse=True)
    with_targets = len(np.unique(inputs + fingerprints(part.observed)))
    copied = with_targets <= min(0.9 * rows, 1.05 * len(originals), 2 * finest)
    return groups if copied else None


def _strata(part: Part) -> Ints:
    first = part.observed[:, 0]
    return np.nan_to_num(first, nan=np.nanmax(first, initial=0) + 1).astype(np.int64)
