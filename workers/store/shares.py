"""Fair shares of the workers: whose job runs next, and when a running job must give way.

The next job is that of the owner with the fewest workers. Between owners with equally many, each
worker takes the one that it has served least of late. An owner's own jobs go by their `turn`.
"""

import time
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from workers.store.lookup import owners_with
from workers.store.schema import jobs, units
from workers.store.transitions import FRONT

_HALF_LIFE_SECONDS = 2
_LONGEST_SLICE_SECONDS = 10
_MOST_WORKERS = 4096

_OWNER = owners_with(jobs.c.turn).c.owner
_FIRST = (
    select(jobs.c.turn)
    .where(jobs.c.owner == _OWNER, jobs.c.turn.is_not(None), jobs.c.id != bindparam("job"))
    .order_by(jobs.c.turn, jobs.c.serial)
    .limit(1)
)
_WAITING = select(
    _OWNER,
    _FIRST.scalar_subquery().label("turn"),
    _FIRST.with_only_columns(jobs.c.worker_seconds).scalar_subquery().label("worker_seconds"),
).where(_OWNER.is_not(None))
# PostgreSQL has no statistics of a new or churning table, and takes nearly all units to be leased.
# The order keeps it to the index, and the limit from thinking the query worth compiling.
_BUSY = (
    select(select(jobs.c.owner).where(jobs.c.id == units.c.job_id).scalar_subquery())
    .select_from(units)
    .where(units.c.worker.is_not(None))
    .order_by(units.c.worker)
    .limit(_MOST_WORKERS)
)


class Yield(IntEnum):
    NEVER = 0
    AFTER_SLICE = 1
    NOW = 2
    """The job's owner has other workers, and so gains ground all the same."""


class Usage:
    """The seconds that one worker has given to each owner, as an exponential moving sum."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[float, float]] = {}

    def of(self, owner: str, more_seconds: float = 0) -> float:
        seconds, then = self._last.get(owner, (0, 0))
        decay: float = 0.5 ** ((time.monotonic() - then) / _HALF_LIFE_SECONDS)
        return seconds * decay + min(more_seconds, _HALF_LIFE_SECONDS)

    def add(self, owner: str, seconds: float) -> None:
        self._last[owner] = self.of(owner, seconds), time.monotonic()


def in_order(connection: Connection, usage: Usage) -> list[str]:
    """The owners with work that waits, the most deserving first. A job that only has to wrap up
    goes before all."""
    owners = _waiting(connection)
    if len(owners) > 1:
        workers = _workers(connection)
        owners.sort(key=lambda o: (o.turn != FRONT, workers[o.owner], usage.of(o.owner), o.turn))
    return [row.owner for row in owners]


def when_to_yield(connection: Connection, job: Row[Any], seconds: float, usage: Usage) -> Yield:
    """When `job` must give its worker to a rival, having had it for `seconds`."""
    if not (rivals := _waiting(connection, job.id)):
        return Yield.NEVER
    workers = _workers(connection)

    def to(rival: Row[Any]) -> Yield:
        # The halvings make two long jobs swap rarely, and not at every slice.
        if rival.owner == job.owner or rival.turn == FRONT:
            return Yield(rival.turn < job.now + (job.worker_seconds + seconds) / 2)
        if (lead := workers[job.owner] - workers[rival.owner]) != 1:
            return Yield.NOW if lead > 1 else Yield.NEVER
        long_enough = seconds >= min(rival.worker_seconds / 2, _LONGEST_SLICE_SECONDS)
        return Yield(long_enough and usage.of(rival.owner) < usage.of(job.owner, seconds) / 2)

    return max(map(to, rivals))


def _waiting(connection: Connection, besides_job: str = "") -> list[Row[Any]]:
    """Each `owner` with work that waits, and the `turn` and `worker_seconds` of its next job."""
    owners: Sequence[Any] = connection.execute(_WAITING, {"job": besides_job}).all()
    return [row for row in owners if row.turn is not None]


def _workers(connection: Connection) -> Counter[str]:
    """How many each owner has."""
    return Counter(connection.scalars(_BUSY))
