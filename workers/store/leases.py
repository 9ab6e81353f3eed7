"""A worker's hold on one unit of a job.

Claiming stamps the unit with a new number, and every later write must match it. So whatever a
worker does after its lease has gone to another changes nothing.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, select, update

from workers.store import blobs, shares, transitions
from workers.store.curve import with_curve
from workers.store.database import NOW, Database, Returning, check_room
from workers.store.schema import WHOLE, State, jobs, units
from workers.store.shares import Usage, Yield
from workers.store.transitions import CHANGE_UNIT, DROP_UNIT, THE_UNIT, Ending


class LeaseLostError(Exception):
    """The unit has gone to another worker, or its job has ended or been deleted."""


_JOB = (
    *jobs.c["id", "revision", "stopping", "waiting_units", "parts", "in_rounds", "parts_done"],
    *jobs.c["progress", "worker_seconds", "seconds", "created_at", "started_at", "error"],
    NOW.label("now"),
)
_STANDING: Any = select(
    *jobs.c["id", "owner", "stopping", "worker_seconds"], NOW.label("now")
).where(jobs.c.id == bindparam("job"))
# After a restore claims repeat, so the worker's name must match too.
_MINE = (units.c.claim == bindparam("my_claim")) & (units.c.worker == bindparam("me"))
_EXTEND = CHANGE_UNIT.where(_MINE).values(lease_until=NOW + bindparam("duration"))
_WAITING = select(jobs.c.turn).where(jobs.c.turn.is_not(None)).order_by("owner").limit(1)
_NEXT_JOB: Any = (
    select(*_JOB, jobs.c.owner, jobs.c.spec)
    .where(jobs.c.owner == bindparam("owner"), jobs.c.turn.is_not(None))
    .order_by(jobs.c.turn, jobs.c.serial)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_NEXT_PART = select(func.min(units.c.part)).filter_by(job_id=bindparam("job"), worker=None)
_TAKE_UNIT = Returning(
    update(units).filter_by(
        job_id=bindparam("job"), part=_NEXT_PART.correlate(None).scalar_subquery()
    ),
    select(*units.c["part", "checkpointed", "crashes"]).filter_by(
        job_id=bindparam("job"), worker=bindparam("worker"), claim=bindparam("claim")
    ),
)
HELD = (
    select(*_JOB, *units.c["part", "crashes", "reached", "checkpointed", "fraction"])
    .join_from(jobs, units)
    .where(THE_UNIT, _MINE)
    .with_for_update()
)
"""Locks a job and one of its units, if that claim still holds it."""


@dataclass(frozen=True)
class Renewal:
    stopping: bool
    should_yield: Yield


@dataclass(frozen=True)
class Lease:
    database: Database
    worker: str
    usage: Usage
    duration: float
    job: Row[Any]
    """The job as it was just before the claim."""
    part: int
    checkpointed: bool
    crashes: int

    def renew(self, progress: dict[str, Any] | None, seconds: float) -> Renewal:
        """Extend the lease after `seconds` of work, and publish any new progress."""
        if progress is not None and (self.part == WHOLE or not self.job.in_rounds):
            self._publish(progress, seconds)
        with self.database.statements() as connection:
            extended = connection.execute(
                _EXTEND, self._mine | {"duration": self.duration}
            ).rowcount
            held = connection.execute(_STANDING, {"job": self.job.id}).first()
            if not extended or held is None:
                raise LeaseLostError
            return Renewal(
                held.stopping, shares.when_to_yield(connection, held, seconds, self.usage)
            )

    def checkpoint(self, version: str) -> bytes | None:
        """The unit's last checkpoint, if this `version` of the code wrote it."""
        if not self.checkpointed:
            return None
        with self.database.read() as connection:
            return blobs.get(connection, self.job.id, self._checkpoints + version)

    def save(self, version: str, snapshot: bytes, seconds: float, reached: float = 0) -> None:
        """Store a checkpoint. If it has `reached` further than any before, no crash counts."""
        with self._hold() as (connection, held):
            blobs.remove(connection, held.id, self._checkpoints)
            blobs.put(connection, held.id, {self._checkpoints + version: snapshot})
            gain = {"reached": reached, "crashes": 0} if reached > (held.reached or 0) else {}
            connection.execute(CHANGE_UNIT, self._unit | {"checkpointed": True} | gain)
            transitions.change(connection, held, seconds=self._spent(held, seconds)["seconds"])

    def hand_back(self, seconds: float) -> None:
        with self._hold() as (connection, held):
            transitions.change(connection, held, **self._spent(held, seconds))
            transitions.requeue(connection, held, transitions.next_turn(held, seconds))

    def finish_part(self, output: bytes | None, seconds: float, *, stop: bool = False) -> None:
        """Store a part's output. With `stop`, the job begins no further part."""
        with self._hold() as (connection, held):
            connection.execute(DROP_UNIT, self._unit)
            if held.checkpointed:
                blobs.remove(connection, held.id, self._checkpoints)
            if output is not None:
                blobs.put(connection, held.id, {f"{blobs.PART}{self.part}": output})
            values = _advance(held, held.fraction if stop or held.stopping else 1)
            if stop:
                transitions.stop(connection, held)
            elif not held.waiting_units and transitions.gather_if_due(connection, held.id):
                values |= {"waiting_units": 1, "turn": transitions.FRONT}
            transitions.change(connection, held, **values, **self._spent(held, seconds))

    def begin_round(self, shared: bytes, parts: int, progress: str, seconds: float) -> None:
        """Replace the parts that were just gathered with new ones, which start from `shared`."""
        with self._hold() as (connection, held):
            connection.execute(DROP_UNIT, self._unit)
            blobs.remove(connection, held.id)
            blobs.put(connection, held.id, {blobs.SHARED: shared})
            waiting = [WHOLE] if held.stopping else range(parts)
            transitions.add_units(connection, held.id, waiting)
            transitions.change(
                connection,
                held,
                parts=parts,
                in_rounds=True,
                progress=self._with_curve(held, json.loads(progress), seconds),
                waiting_units=len(waiting),
                turn=transitions.next_turn(held, seconds),
                **self._spent(held, seconds),
            )

    def shared(self) -> bytes | None:
        with self.database.read() as connection:
            return blobs.get(connection, self.job.id, blobs.SHARED)

    def parts(self) -> list[bytes | None]:
        with self.database.read() as connection:
            outputs = blobs.get_all(connection, self.job.id, blobs.PART)
        return [outputs.get(str(part)) for part in range(self.job.parts)]

    def finish(self, ending: Ending, seconds: float) -> State | None:
        """The job's last state, or None if it is failing and has yet to wrap up."""
        if sum(map(len, ending.tables.values())) > blobs.CHUNK_BYTES:
            self._store_tables(ending.tables)
            ending = replace(ending, tables_stored=True)
        with self._hold() as (connection, held):
            spent = self._spent(held, seconds)
            if ending.error and ending.result is None:
                return transitions.fail(connection, held, ending.error, **spent)
            return transitions.end(connection, held, ending, **spent)

    def _store_tables(self, tables: Mapping[str, bytes]) -> None:
        """Each chunk has a transaction of its own, so that other writers come between. Nobody
        sees the tables until the job has ended."""
        with self._hold() as (connection, held):
            blobs.remove(connection, held.id, blobs.TABLE)  # An earlier attempt may have left some.
            check_room(connection, sum(map(len, tables.values())))
        for name, content in tables.items():
            for chunk in blobs.chunks(self.job.id, blobs.TABLE + name, content):
                with self._hold() as (connection, _):
                    blobs.put_chunk(connection, chunk)

    def _publish(self, progress: dict[str, Any], seconds: float) -> None:
        with self._hold() as (connection, held):
            if self.part == WHOLE:
                transitions.change(
                    connection, held, progress=self._with_curve(held, progress, seconds)
                )
            else:
                fraction = min(max(progress.get("fraction") or 0, held.fraction), 1)
                transitions.change(connection, held, **_advance(held, fraction))
                connection.execute(CHANGE_UNIT, self._unit | {"fraction": fraction})

    def _with_curve(self, held: Row[Any], progress: dict[str, Any], seconds: float) -> str:
        return json.dumps(with_curve(held.progress, progress, self.job.seconds + seconds))

    def _spent(self, held: Row[Any], seconds: float) -> dict[str, float]:
        """The job's two clocks, after `seconds` of work under this lease."""
        return {
            "worker_seconds": held.worker_seconds + seconds,
            "seconds": max(held.seconds, self.job.seconds + seconds),
        }

    @property
    def _unit(self) -> dict[str, Any]:
        return {"job": self.job.id, "unit": self.part}

    @property
    def _mine(self) -> dict[str, Any]:
        return self._unit | {"me": self.worker, "my_claim": self.job.revision}

    @property
    def _checkpoints(self) -> str:
        return f"{blobs.CHECKPOINT}{self.part}/"

    @contextmanager
    def _hold(self) -> Iterator[tuple[Connection, Row[Any]]]:
        with self.database.write() as connection:
            held = connection.execute(HELD, self._mine).first()
            if held is None:
                raise LeaseLostError
            yield connection, held


def any_waiting(database: Database) -> bool:
    with database.read() as connection:
        return connection.scalar(_WAITING) is not None


def claim(
    database: Database, worker: str, duration: float, usage: Usage | None = None
) -> Lease | None:
    """Lease the unit whose turn it is, if any waits."""
    usage = usage or Usage()
    while True:
        # Looking first keeps an idle worker off SQLite's one write lock.
        with database.read() as connection:
            owners = shares.in_order(connection, usage)
        if not owners:
            return None
        # If a crash of the database loses the claim, the job just waits again.
        with database.write(durable=False) as connection:
            found = (connection.execute(_NEXT_JOB, {"owner": owner}).first() for owner in owners)
            if job := next(filter(None, found), None):
                taking = {"job": job.id, "worker": worker, "lease_until": job.now + duration}
                unit = _TAKE_UNIT.execute(connection, taking | {"claim": job.revision})
                transitions.change(
                    connection,
                    job,
                    state=State.RUNNING,
                    started_at=job.started_at or job.now,
                    waiting_units=job.waiting_units - 1,
                    turn=transitions.next_turn(job) if job.waiting_units > 1 else None,
                )
                return Lease(
                    database,
                    worker,
                    usage,
                    duration,
                    job,
                    unit.part,
                    unit.checkpointed,
                    unit.crashes,
                )
        time.sleep(0.001)  # Another worker has the job's row for a moment.


def _advance(held: Row[Any], fraction: float) -> dict[str, Any]:
    """The job's one progress figure, once this part has come as far as `fraction`."""
    if held.in_rounds:
        return {}
    done = held.parts_done + fraction - held.fraction
    left = max(held.parts - done, 0)
    eta = (held.now - held.started_at) * left / done if done else None
    progress = {"fraction": 1 - left / held.parts, "eta_seconds": eta}
    return {"parts_done": done, "progress": json.dumps(progress)}
