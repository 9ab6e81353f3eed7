"""The `train` kind: a model that predicts some columns from the others."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from swarm.errors import InputError, within
from swarm.networks.cost import DataShape
from workers.kinds.base import Context, Metric, Outcome, Report, Sources
from workers.kinds.shared.learning import LearningSpec
from workers.kinds.train import predictor, run
from workers.kinds.train.data import TrainingData
from workers.kinds.train.objective import Split, TrainingObjective
from workers.kinds.train.report import TrainResult
from workers.tables.table import Table


class TrainSpec(LearningSpec):
    """Train a model to predict a number or a class."""

    Result: ClassVar[type[Report]] = TrainResult

    kind: Literal["train"]
    """The kind of job."""
    objective: TrainingObjective
    """What to predict, and from what."""
    split: Split = Field(default_factory=Split)
    """Which rows to test on."""

    def resolve(self, sources: Sources) -> Self:
        table, separate = self.tables(sources)
        with within("objective"):
            objective = self.objective.named(table)
        with within("split"):
            split = self.split.completed(table, objective, separate is not None, self.seed)
        with within("objective"):
            objective = objective.with_features(table, split)
        spec = self.model_copy(update={"objective": objective, "split": split})
        data = TrainingData(objective, split, table, separate)
        if not (inputs := run.encoder_for(spec, data.train).size):
            raise InputError(
                "no category occurs twice, so there is nothing to learn from", "dataset"
            )
        classes = max(map(len, data.classes))
        shape = DataShape(len(data.train.rows), inputs, classes or 1)
        return spec.with_learning_defaults(shape, bool(classes), sources.limits)

    def run(self, context: Context) -> Outcome:
        return run.train(self, context)

    def predict(self, model: bytes, table: Table) -> Table:
        with within("dataset"), np.errstate(all="ignore"):
            return predictor.load(model)(table)

    def onnx(self, model: bytes) -> bytes:
        from workers.kinds.train.export import to_onnx

        return to_onnx(predictor.load(model))

    def metric(self) -> Metric:
        rows = "cross_validation" if self.split.folds else "train"
        rows = "test" if self.split.test or self.test_dataset else rows
        if self.objective.task == "classification":
            return Metric(f"{rows}.accuracy", maximize=True)
        several = len(self.objective.targets) > 1
        return Metric(f"{rows}.r2", maximize=True) if several else Metric(f"{rows}.rmse")

    @classmethod
    def warm_ups(cls) -> Iterable[dict[str, Any]]:
        spec = {
            "kind": "train",
            "objective": {"target": "y"},
            "dataset": {"columns": {"x": [1, 2, 3, 4], "y": [1, 4, 9, 16]}},
            "network": {"hidden": [2]},
        }
        yield {
            **spec,
            "network": {},
            "dataset": {"columns": {"x": [*range(90)], "y": [1, 2, 4] * 30}},
            "trainer": {"effort": 0.1},
        }
        yield spec | {"trainer": {"method": "adam", "epochs": 1}}
        search = {"algorithm": "random", "stop": {"evaluations": 2}}
        yield spec | search | {"trainer": {"method": "lm", "epochs": 1}}
