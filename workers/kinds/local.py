"""Running a spec with no service behind it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from swarm.driver import Progress
from swarm.errors import InputError, unknown
from swarm.gpu.offload import Device
from workers.kinds.base import EarlierJob, Outcome, Spec, outcome_on
from workers.limits import Limits
from workers.tables.convert import from_columns
from workers.tables.table import Dataset, Table


@dataclass
class Local:
    """A `Context` whose datasets and earlier jobs are in memory, by id."""

    limits: Limits = field(default_factory=Limits)
    tables: dict[str, Table] = field(default_factory=dict)
    jobs: dict[str, EarlierJob] = field(default_factory=dict)
    checkpoint: bytes | None = None
    shared: bytes | None = None
    device: Device = "cpu"

    def run(self, spec: Spec) -> Outcome:
        """Do all of a resolved spec's work, whether it comes whole, in parts or in rounds."""
        context, count = self, spec.parts()
        if not count:
            return outcome_on(self.device, lambda: spec.run(self))
        while True:
            gathered = spec.gather([spec.run_part(i, context) for i in range(count)], context)
            if isinstance(gathered, Outcome):
                return gathered
            context, count = replace(self, shared=gathered.state), gathered.parts

    def table(self, dataset: Dataset) -> Table:
        if dataset.columns is not None:
            return from_columns(dataset.columns)
        if dataset.id not in self.tables:
            raise InputError(unknown("dataset", str(dataset.id), self.tables), "id")
        return self.tables[dataset.id]

    def job(self, job_id: str) -> EarlierJob:
        if job_id not in self.jobs:
            raise InputError(unknown("job", job_id, self.jobs))
        return self.jobs[job_id]

    def proceed(self, progress: Progress, snapshot: Callable[[], bytes]) -> bool:
        return True
