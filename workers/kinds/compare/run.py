"""Running one spec with several seeds, as one part of a comparison."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from swarm import state
from swarm.driver import Progress
from swarm.errors import InputError, unknown
from swarm.numerics.kernel import clock
from workers.kinds.base import Context, EarlierJob, Metric, Outcome, Spec
from workers.limits import Limits
from workers.tables.table import Dataset, Table

CURVE_POINTS = np.unique(np.geomspace(1, 1e13, 13 * 24 + 1).round())
"""The counts of evaluations at which every run's history is read."""


class Record(TypedDict):
    value: float
    seconds: float
    evaluations: float
    error: str | None
    curve: list[float]
    """The best value at each of `CURVE_POINTS`, up to the first that is past the end."""


def run_seeds(spec: Spec, seeds: Sequence[int], metric: Metric, context: Context) -> list[Record]:
    """A record for each seed, or for those that were finished before a cancel."""
    saved = state.loads(context.checkpoint) if context.checkpoint else {}
    records: list[Record] = saved.get("records", [])
    checkpoint, seconds = bytes(saved.get("run", b"")), saved.get("seconds", 0.0)
    for seed in seeds[len(records) :]:
        run = _Run(context, records, len(seeds), checkpoint or None, clock() - seconds)
        if not run.proceed(Progress(), lambda: checkpoint):  # noqa: B023
            break
        try:
            outcome = spec.model_copy(update={"seed": seed}).run(run)
        except InputError as error:
            record = _failure(str(error), run.seconds)
        else:
            record = _record(outcome, metric, run.seconds)
        if run.cancelled:
            break
        records.append(record)
        checkpoint, seconds = b"", 0.0
    return records


@dataclass
class _Run:
    """The context of one run. Its progress and checkpoints are those of the whole part."""

    part: Context
    records: list[Record]
    count: int
    checkpoint: bytes | None
    began: float
    cancelled: bool = False
    shared: bytes | None = None

    @property
    def limits(self) -> Limits:
        return self.part.limits

    @property
    def seconds(self) -> float:
        return clock() - self.began

    def table(self, dataset: Dataset) -> Table:
        return self.part.table(dataset)

    def job(self, job_id: str) -> EarlierJob:
        return self.part.job(job_id)

    def proceed(self, progress: Progress, snapshot: Callable[[], bytes]) -> bool:
        def whole() -> bytes:
            run = np.frombuffer(snapshot(), np.uint8)
            return state.dumps({"records": self.records, "seconds": self.seconds, "run": run})

        fraction = (len(self.records) + (progress.fraction or 0)) / self.count
        self.cancelled = not self.part.proceed(Progress(fraction=fraction), whole)
        return not self.cancelled


def _failure(error: str, seconds: float) -> Record:
    return Record(value=math.nan, seconds=seconds, evaluations=math.nan, error=error, curve=[])


def _record(outcome: Outcome, metric: Metric, seconds: float) -> Record:
    result = outcome.result.model_dump()
    value = _lookup(result, metric.path)
    if result.get("feasible") is False:
        return _failure("no feasible point was found", seconds)
    if value is None or not math.isfinite(value):
        return _failure(f"the result has no finite {metric.path}", seconds)
    record = Record(value=value, seconds=seconds, evaluations=math.nan, error=None, curve=[])
    history = outcome.tables.get("history", {})
    values = np.append(np.nan, history.get("best_value", history.get(metric.path, [])))
    if "evaluations" in history and len(values) > 1:
        counts = history["evaluations"]
        points = CURVE_POINTS[: np.searchsorted(CURVE_POINTS, counts[-1]) + 1]
        record["curve"] = values[np.searchsorted(counts, points, side="right")].tolist()
        record["evaluations"] = float(counts[-1])
    return record


def _lookup(result: Any, path: str) -> float | None:
    """The number at a dotted path. Names may hold dots themselves."""
    if isinstance(result, list):
        result = {str(place): item for place, item in enumerate(result)}
    if not isinstance(result, dict):
        return None
    if path in result and isinstance(result[path], int | float | None):
        return None if result[path] is None else float(result[path])
    for name in result:
        if path.startswith(f"{name}."):
            return _lookup(result[name], path.removeprefix(f"{name}."))
    others = [name for name in result if name != path]
    raise InputError(unknown("number in the result", path, others), "measure.path")
