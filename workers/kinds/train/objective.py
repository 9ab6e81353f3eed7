"""What a `train` job is to learn, and which rows it is tested on."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from swarm.arrays import Ints
from swarm.errors import InputError, within
from swarm.schema import Schema
from workers.kinds.train import order
from workers.kinds.train.columns import categories, is_classes
from workers.kinds.train.signals import Signal
from workers.tables.roles import are_readings, identifiers, is_identifier_name
from workers.tables.table import Table, find_column

Task = Literal["regression", "classification"]


class TrainingObjective(Schema):
    """The column to predict, and the columns to predict it from."""

    target: str | Annotated[list[str], Field(min_length=1, max_length=20)]
    """The column to predict, or several. Each gets a model of its own."""
    task: Task | None = None
    """Whether the target is a number or one of up to 1,000 classes. By default it is a class if it
    is text or has just two values."""
    features: list[str] | None = None
    """The input columns; by default all that have no other use."""
    exclude: list[str] = Field(default_factory=list)
    """Columns not to use. Identifiers are added unless `features` is given."""
    categorical: list[str] = Field(default_factory=list)
    """Features whose numbers name categories. Text columns always do."""
    signals: list[Signal] = Field(default_factory=list)
    """Recordings spread over columns, each reduced to a few features."""
    balance: float | bool | None = Field(None, ge=0, le=1)
    """How far rare classes are favoured, from 0, for the greatest accuracy, to 1, for the greatest
    mean recall. Each probability is divided by its class's share of the rows to this power before
    the highest is chosen. By default it is 0, unless one class is ten times as common as another;
    then cross-validation chooses it."""

    @property
    def targets(self) -> list[str]:
        return [self.target] if isinstance(self.target, str) else self.target

    @property
    def sources(self) -> tuple[list[str], list[Signal], list[str]]:
        """The numeric features, the signals and the categorical features."""
        categorical = set(self.categorical)
        numeric = [name for name in self.features or () if name not in categorical]
        return numeric, self.signals, self.categorical

    @property
    def number_columns(self) -> list[str]:
        return self.sources[0] + [name for signal in self.signals for name in signal.columns]

    def named(self, table: Table) -> Self:
        """With its columns called as the table calls them, and its `task`."""

        def find(field: str, names: list[str]) -> list[str]:
            with within(field):
                return list(dict.fromkeys(find_column(table, name) for name in names))

        targets, signals = find("target", self.targets), []
        for index, signal in enumerate(self.signals):
            with within(f"signals.{index}"):
                signals.append(signal.completed(table))
        classes = all(is_classes(table[name]) for name in targets)
        text = [name for name in targets if table[name].dtype == object and is_classes(table[name])]
        if text and not (classes or self.task):
            message = f"{text[0]!r} holds classes and another target numbers; give each kind a job"
            raise InputError(message, "target")
        found = {
            "target": targets[0] if isinstance(self.target, str) else targets,
            "task": self.task or ("classification" if classes else "regression"),
            "features": self.features and find("features", self.features),
            "exclude": find("exclude", self.exclude),
            "categorical": find("categorical", self.categorical),
            "signals": signals,
        }
        if self.balance and found["task"] == "regression":
            raise InputError("this goes with a classification", "balance")
        return self.model_copy(update=found)

    def identifiers(self, table: Table, names: list[str]) -> dict[str, str]:
        """The rows of a class often lie together, so that any count of them gives it away."""
        classes = self.task == "classification"
        undated = [name for name in names if not order.is_dated(table, name)]
        clocks = order.clocks(table, names, self.targets[0]) if classes else {}
        return identifiers(table, undated, counters=classes) | clocks

    def with_features(self, table: Table, split: "Split") -> Self:
        """`split` is as the user gave it, and has the columns that serve it."""
        recorded = {name for signal in self.signals for name in signal.columns}
        for name in {*(self.features or ()), *recorded} & set(self.targets):
            raise InputError(f"{name!r} is the target, so it cannot be an input", "features")
        features, exclude = self.features, list(self.exclude)
        if features is None:
            used = {*recorded, *self.targets, *exclude, split.group}
            features = [name for name in table if name not in used]
            found = self.identifiers(table, [n for n in features if n not in self.categorical])
            if len(found) < len(features) or recorded:
                exclude += [name for name in found if name != split.time]
                features = [name for name in features if name not in found]
            untimed = [name for name in features if not order.is_same_time(table, name, split.time)]
            features = untimed if untimed or recorded else features
        features = [name for name in features if name not in exclude]
        if not features and not self.signals:
            raise InputError("there is no column to predict from", "features")
        with within("categorical"):
            for name in self.categorical:
                find_column(features + exclude, name)
        categorical = [n for n in features if n in self.categorical or _is_categorical(table, n)]
        filled = {"features": features, "exclude": exclude, "categorical": categorical}
        return self.model_copy(update=filled)


def _is_categorical(table: Table, name: str) -> bool:
    values = table[name]
    return values.dtype == object and not are_readings(values) and not order.is_dated(table, name)


class Split(Schema):
    """Which rows are kept out of training, to test on."""

    test: float | None = Field(None, ge=0, lt=1)
    """The share of rows to test on: 0.25, or 0 with `test_dataset` or `folds`."""
    group: str | None = None
    """A column whose equal values mark rows that must stay on one side, in cross-validation too. By
    default it is an identifier whose rows repeat one target, if there is one."""
    time: str | bool | None = None
    """A column by which the latest rows are the test; `true` for the last rows, and `false` for
    random ones. By default, the latest if the rows are seen to be in time order."""
    stratify: bool = True
    """Keep each class's share the same on both sides."""
    folds: int | None = Field(None, ge=2, le=100)
    """Also cross-validate: divide the training rows into this many parts, and test on each in turn
    a model that has learnt from the others."""
    seed: int | None = Field(None, ge=0, lt=2**63)
    """Fixes the split whatever the job's seed; by default, that seed."""

    def completed(self, table: Table, asked: TrainingObjective, separate: bool, seed: int) -> Self:
        if separate and self.test:
            raise InputError("give a share or a test_dataset, not both", "test")
        with within("group"):
            group = self.group and find_column(table, self.group)
        with within("time"):
            time = find_column(table, self.time) if isinstance(self.time, str) else self.time
        test = self.test if self.test is not None else 0.0 if separate or self.folds else 0.25
        if time is None:
            group = group or _specimens(table, asked)
            time = not group and order.time_order(table, asked, test or 0.25)
        filled = {"test": test, "group": group, "time": time}
        return self.model_copy(update=filled | {"seed": seed if self.seed is None else self.seed})


def _specimens(table: Table, asked: TrainingObjective) -> str | None:
    """An identifier whose rows share nearly one target, so that they must stay together."""
    spoken = {*asked.targets, *(asked.features or ()), *asked.categorical}
    named = [name for name in table if is_identifier_name(name) and name not in spoken]
    for name in identifiers(table, named, counters=False):
        labels, specimens = categories(table[name])
        repeated = "" not in labels and len(labels) <= len(specimens) / 1.5
        if repeated and _is_level(table[asked.targets[0]], specimens, asked.task):
            return name
    return None


def _is_level(target: NDArray[Any], groups: Ints, task: Task | None) -> bool:
    """Whether each group has one class, or numbers that vary far less than they do overall."""
    if task == "classification" or target.dtype != float:
        return len(np.unique(groups * len(groups) + categories(target)[1])) == int(groups.max()) + 1
    order = np.argsort(groups, kind="stable")
    steps = np.diff(np.asarray(target)[order])[np.diff(groups[order]) == 0]
    steps = steps[np.isfinite(steps)]
    return bool(len(steps) and np.mean(steps**2) < 0.5 * target[np.isfinite(target)].var())
