"""Running `train` and `forecast` specs without a service."""

import json
from dataclasses import dataclass, field

import numpy as np
import onnxruntime

from workers.kinds import parse_spec
from workers.kinds.local import Local

QUICK = {"trainer": {"effort": 0.02}}


def as_table(columns):
    table = {name: np.asarray(values) for name, values in columns.items()}
    return {name: x.astype(object if x.dtype.kind in "UO" else float) for name, x in table.items()}


def resolve(kind, objective, rows, test=None, context=None, **fields):
    context = context or Local()
    context.tables["rows"] = as_table(rows)
    if test is not None:
        context.tables["test"], fields["test_dataset"] = as_table(test), {"id": "test"}
    data = {"kind": kind, "objective": objective, "dataset": {"id": "rows"}, "seed": 1} | fields
    spec = parse_spec(data).resolve(context)
    # A worker gets the stored spec, and posting that again must change nothing.
    stored = parse_spec(json.loads(spec.model_dump_json()))
    assert stored.resolve(context).model_dump() == spec.model_dump()
    return stored, context


class Job:
    def __init__(self, *arguments, **fields):
        self.spec, context = resolve(*arguments, **fields)
        outcome = self.spec.run(context)
        self.result, self.tables, self.model = outcome.result, outcome.tables, outcome.model

    def predict(self, rows):
        return self.spec.predict(self.model, as_table(rows))

    def session(self):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        return onnxruntime.InferenceSession(self.spec.onnx(self.model), options)


class HandedBackError(Exception):
    pass


@dataclass
class Impatient(Local):
    """Cancels the job, or hands it back with a checkpoint, after this many reports."""

    patience: int = 0
    cancel: bool = False
    fractions: list = field(default_factory=list)

    def proceed(self, progress, snapshot):
        if progress.replaying:  # as a worker does, so that each attempt gains ground
            return True
        self.fractions.append(progress.fraction)
        if len(self.fractions) % self.patience:
            return True
        if self.cancel:
            return False
        self.checkpoint = snapshot()
        raise HandedBackError


def report_always(monkeypatch):
    monkeypatch.setattr("swarm.driver.POLL_SECONDS", 0)


def run_with_interruptions(spec, context):
    """The outcome, and how often the job was resumed on the way."""
    for resumptions in range(200):
        try:
            return spec.run(context), resumptions
        except HandedBackError:
            continue
    raise AssertionError("the job makes no headway")
