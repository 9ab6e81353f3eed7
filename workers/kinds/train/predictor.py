"""A `train` job's stored model: the encoder, the networks, and what their outputs mean."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm import state
from swarm.arrays import Floats, Ints
from swarm.errors import InputError
from swarm.networks.heads import probabilities
from swarm.networks.model import Model, apply
from swarm.networks.samples import blocks
from workers.kinds.shared import model_storage
from workers.kinds.train.columns import length, stacked
from workers.kinds.train.encoder import Encoder
from workers.kinds.train.inputs import Inputs
from workers.tables.table import NotedTable, Table


@dataclass(frozen=True)
class Target:
    name: str
    classes: list[str]
    """Empty for a regression."""
    numeric: bool = True
    center: float = 0.0
    scale: float = 1.0
    shifts: list[float] | None = None
    """What is added to each class's log-odds before the highest is chosen."""

    @property
    def labels(self) -> NDArray[Any]:
        """The classes, as the type of column that they came from."""
        return np.array(self.classes, np.float64 if self.numeric else object)

    def chosen(self, outputs: Floats) -> Ints:
        return np.asarray((outputs + np.reshape(self.shifts or 0, (-1, 1))).argmax(axis=0))

    def columns(self, outputs: Floats, stem: str = "probability") -> Table:
        if not self.classes:
            return {self.name: outputs[0] * self.scale + self.center}
        names = [f"{stem}_{name}" for name in self.classes]
        chances = dict(zip(names, probabilities(outputs), strict=True))
        return {self.name: self.labels[self.chosen(outputs)]} | chances


@dataclass(frozen=True)
class Predictor:
    inputs: Inputs
    encoder: Encoder
    models: list[tuple[Target, Model]]

    def __call__(self, given: Table) -> Table:
        warnings: list[str] = []
        table, rows, answers = self.inputs(given, warnings), np.arange(length(given)), []
        for run in blocks(len(rows), self.encoder.size):
            x, answer = self.encoder(table, rows[run]), Table()
            for target, model in self.models:
                outputs = apply(model, x)
                if (lost := ~np.isfinite(outputs).all(axis=0) | np.isinf(x).any(axis=1)).any():
                    row = run.start + lost.argmax() + 1
                    raise InputError(f"row {row} holds a number too large for the model")
                stem = "probability" + f"_{target.name}" * (len(self.models) > 1)
                answer |= target.columns(outputs, stem)
            answers.append(answer)
        warnings += self.encoder.unseen(table, rows) + self.encoder.out_of_range(table)
        return NotedTable.of(stacked(answers), warnings)

    def dumps(self) -> bytes:
        first, *others = (
            {"target": vars(target), "model": model_storage.plain(model)}
            for target, model in self.models
        )
        shared = {"inputs": vars(self.inputs), "encoder": self.encoder.plain()}
        return state.dumps({"format": model_storage.FORMAT, "others": others} | shared | first)


@lru_cache(maxsize=16)
def load(stored: bytes) -> Predictor:
    saved = state.loads(stored)
    encoder = Encoder.restored(saved["encoder"])
    # Version 0.1.0 stored one target, and only plain inputs.
    plain = {"numbers": encoder.number_columns, "text": encoder.text, "times": {}, "lenient": []}
    models = [
        (Target(**part["target"]), model_storage.restored(part["model"]))
        for part in (saved, *saved.get("others", ()))
    ]
    return Predictor(Inputs(**saved.get("inputs", plain)), encoder, models)
