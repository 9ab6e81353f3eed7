"""What one owner's specs may refer to in the store."""

import json
from dataclasses import dataclass, field
from functools import lru_cache

from swarm.errors import InputError
from workers import kinds
from workers.kinds.base import EarlierJob, Spec
from workers.limits import Limits
from workers.store import datasets, jobs
from workers.store.database import Database
from workers.store.errors import ConflictError, NotFoundError
from workers.tables import convert
from workers.tables.table import Dataset, Table

_CACHED_CHARACTERS = 2**16


@dataclass
class StoredSources:
    """Reads each dataset and job once, and remembers which it was asked for."""

    database: Database
    owner: str
    limits: Limits
    _contents: dict[str, bytes] = field(default_factory=dict)
    _jobs: dict[str, EarlierJob] = field(default_factory=dict)

    @property
    def used_ids(self) -> set[str]:
        return {*self._contents, *self._jobs}

    def table(self, dataset: Dataset) -> Table:
        if dataset.id is None:
            return convert.from_columns(dataset.columns or {})
        if dataset.id not in self._contents:
            try:
                self._contents[dataset.id] = datasets.content(self.database, self.owner, dataset.id)
            except NotFoundError as error:
                raise InputError(str(error), "id") from None
        # A fresh copy each time, so that one part of a job cannot change the data of the next.
        return convert.from_bytes(self._contents[dataset.id])

    def job(self, job_id: str) -> EarlierJob:
        if job_id not in self._jobs:
            try:
                self._jobs[job_id] = earlier_job(self.database, self.owner, job_id)
            except (NotFoundError, ConflictError) as error:
                raise InputError(str(error)) from None
        return self._jobs[job_id]


def earlier_job(database: Database, owner: str, job_id: str) -> EarlierJob:
    job, model = jobs.with_model(database, owner, job_id)
    parse = _parse_cached if len(job.spec) <= _CACHED_CHARACTERS else _parse
    return EarlierJob(parse(job.spec), json.loads(job.result), model)


def _parse(spec: str) -> Spec:
    return kinds.parse_spec(json.loads(spec))


_parse_cached = lru_cache(32)(_parse)  # A model is often asked for one prediction after another.
