"""Stored rows as JSON. Documents that the store holds as JSON go out unparsed, as fragments."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import orjson
from fastapi import Response
from sqlalchemy import Row

from swarm.driver import Progress

_PROGRESS = list(Progress().model_dump())


def answer(
    document: str | bytes, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(document, status, headers, "application/json")


def status(row: Row[Any]) -> bytes:
    return orjson.dumps(_status(row))


def job(row: Row[Any]) -> bytes:
    times = {
        name: _time(getattr(row, name)) for name in ("created_at", "started_at", "finished_at")
    }
    callback = {"callback": _callback(row) if row.callback_url else None}
    # A job that is failing has its error while it still gathers its best so far.
    error = row.error if row.finished_at else None
    stored = {"spec": row.spec, "result": row.result, "error": error, "tables": row.tables}
    fragments = {name: text and orjson.Fragment(text) for name, text in stored.items()}
    return orjson.dumps(
        {"id": row.id, "kind": row.kind} | _status(row) | times | callback | fragments
    )


def dataset(row: Row[Any]) -> bytes:
    known = {
        "id": row.id,
        "created_at": _time(row.created_at),
        "name": None,
        "warnings": [],
        "tables": [],
    }
    return orjson.dumps(known | orjson.loads(row.description))


def _status(row: Row[Any]) -> dict[str, Any]:
    stored = orjson.loads(row.progress)
    return {
        "state": row.state,
        "progress": {name: stored.get(name) for name in _PROGRESS},
    }


def _callback(row: Row[Any]) -> dict[str, Any]:
    state = "failed" if row.callback_error else "delivered"
    if row.finished_at is None or row.callback_due is not None:
        state = "pending"
    return {"state": state, "attempts": row.callback_attempts, "error": row.callback_error}


def _time(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
