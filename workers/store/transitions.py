"""Changes of a job's state. The caller holds the lock on the job's row."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, delete, exists, insert, select, update

from swarm.errors import InputError
from workers.store import blobs
from workers.store.database import NOW
from workers.store.schema import WHOLE, State, jobs, units

FRONT = 0.0
"""The turn of a job that only has to wrap up."""


@dataclass(frozen=True)
class Ending:
    """How a job ends; `result` and `progress` are JSON."""

    state: State
    result: str | None = None
    error: InputError | None = None
    progress: str | None = None
    tables: Mapping[str, bytes] = field(default_factory=dict)
    model: bytes | None = None
    tables_stored: bool = False


_CHANGE = update(jobs).where(jobs.c.id == bindparam("job")).values(revision=jobs.c.revision + 1)
_END = _CHANGE.values(
    finished_at=NOW,
    turn=None,
    waiting_units=0,
    callback_due=case((jobs.c.callback_url.is_not(None), NOW)),
)
_ADD_UNIT = insert(units)
_OF_JOB = units.c.job_id == bindparam("job")
_DROP_UNITS = delete(units).where(_OF_JOB)
_DROP_WAITING_PARTS = _DROP_UNITS.where(units.c.worker.is_(None), units.c.part != WHOLE)
_ANY_UNIT = select(exists().where(_OF_JOB))
_ANY_LEASED = select(exists().where(_OF_JOB, units.c.worker.is_not(None)))
THE_UNIT = _OF_JOB & (units.c.part == bindparam("unit"))
CHANGE_UNIT = update(units).where(THE_UNIT)
DROP_UNIT = delete(units).where(THE_UNIT)


def change(connection: Connection, job: Row[Any], **values: object) -> None:
    connection.execute(_CHANGE, {"job": job.id, **values})


def add_units(connection: Connection, job_id: str, parts: Iterable[int]) -> None:
    connection.execute(_ADD_UNIT, [{"job_id": job_id, "part": part} for part in parts])


def next_turn(job: Row[Any], more_seconds: float = 0) -> float:
    """A job queues as if it had come as much later as it has already run.

    So a new job goes ahead of long ones, and yet every job's turn comes.
    """
    return FRONT if job.stopping else float(job.now + job.worker_seconds + more_seconds)


def requeue(connection: Connection, held: Row[Any], turn: float, crashed: bool = False) -> None:
    """Take a unit from its worker."""
    free = {"worker": None, "lease_until": None, "crashes": held.crashes + crashed}
    connection.execute(CHANGE_UNIT, {"job": held.id, "unit": held.part} | free)
    change(
        connection,
        held,
        state=State.RUNNING if connection.scalar(_ANY_LEASED, {"job": held.id}) else State.QUEUED,
        waiting_units=held.waiting_units + 1,
        turn=turn,
    )


def stop(connection: Connection, job: Row[Any]) -> None:
    """Have a job that has begun wrap up: its waiting parts go, and what is done is gathered."""
    waiting = job.waiting_units - connection.execute(_DROP_WAITING_PARTS, {"job": job.id}).rowcount
    waiting += gather_if_due(connection, job.id)
    change(connection, job, stopping=True, waiting_units=waiting, turn=FRONT if waiting else None)


def gather_if_due(connection: Connection, job_id: str) -> bool:
    """Add the unit that gathers a job's parts, if none of them is left."""
    if connection.scalar(_ANY_UNIT, {"job": job_id}):
        return False
    add_units(connection, job_id, [WHOLE])
    return True


def fail(connection: Connection, held: Row[Any], error: InputError, **spent: float) -> State | None:
    """Fail a unit's job. If it has saved anything, it first wraps up, to keep its best so far."""
    wrapping_up_failed = held.error and held.part == WHOLE
    if wrapping_up_failed or not blobs.any_of(connection, held.id):
        return end(connection, held, Ending(State.FAILED, error=error), **spent)
    change(connection, held, error=held.error or json.dumps(fault(error)), stopping=True, **spent)
    if held.part == WHOLE:
        requeue(connection, held, FRONT)
    else:
        connection.execute(DROP_UNIT, {"job": held.id, "unit": held.part})
        stop(connection, held)
    return None


def end(connection: Connection, job: Row[Any], ending: Ending, **spent: float) -> State:
    """Record the ending, and drop every unit, so that no other write can follow it."""
    connection.execute(_DROP_UNITS, {"job": job.id})
    if ending.tables_stored:
        blobs.remove_others(connection, job.id, blobs.TABLE)
        outputs = {}
    else:
        blobs.remove(connection, job.id)
        outputs = {blobs.TABLE + name: content for name, content in ending.tables.items()}
    if ending.model is not None:
        outputs[blobs.MODEL] = ending.model
    blobs.put(connection, job.id, outputs)
    state = State.FAILED if job.error else ending.state
    values = {
        "job": job.id,
        "state": state,
        "result": ending.result,
        "error": job.error or (ending.error and json.dumps(fault(ending.error))),
        "progress": ending.progress or job.progress,
        "tables": json.dumps(list(ending.tables)),
    }
    connection.execute(_END, values | spent)
    return state


def fault(error: InputError) -> dict[str, Any]:
    """The members of a problem document that `error` fills."""
    return {"detail": str(error), "field": error.field or None, "position": error.position}
