"""A job's progress as server-sent events."""

from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Annotated, Any

from fastapi import APIRouter, Header, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from sqlalchemy import Row

from service import rendering
from service.backend import Backend, Owner, Service
from service.problems import documented
from service.routes.jobs import JobId, read_job
from workers.store.errors import NotFoundError, UnavailableError
from workers.store.schema import ACTIVE

router = APIRouter(tags=["jobs"])

_KEEP_ALIVE_SECONDS = 15
_EVENT = {
    "type": "object",
    "required": ["event", "id", "data"],
    "properties": {
        "event": {"enum": ["progress", "end"], "description": "What `data` holds."},
        "id": {"type": "string", "description": "For `Last-Event-ID`."},
        "data": {"type": "string", "description": "A `Status` or the `Job`, as JSON."},
    },
}


@router.get(
    "/v1/jobs/{id}/events",
    response_class=Response,
    responses={
        200: {
            "description": "`progress` events that hold a `Status`, then `end` with the `Job`.",
            "content": {"text/event-stream": {"itemSchema": _EVENT}},
        },
        204: {"description": "The `end` event has been seen already."},
        **documented(404),
    },
)
async def stream_events(
    service: Service,
    owner: Owner,
    id: JobId,
    seen: Annotated[
        int, Header(alias="Last-Event-ID", description="Send only events after this one.")
    ] = -1,
) -> Response:
    """Follow a job, as server-sent events. Each `progress` event holds its whole status, so a
    resumed stream misses nothing. The last event, `end`, holds the job, and reconnecting after it
    gets 204."""
    job = await read_job(service, owner, id)
    if job.state not in ACTIVE and job.revision == seen:
        return Response(status_code=204)  # Tells a browser not to reconnect.
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return EventSourceResponse(_events(service, job, seen), headers=headers)


async def _events(service: Backend, job: Row[Any], seen: int) -> AsyncIterator[bytes]:
    with service.watcher.watch(job.id) as watch:
        while job.state in ACTIVE:
            status = watch.status or job
            if status.revision > seen:
                seen = status.revision
                yield _progress(status)
            if not await watch.wait(_KEEP_ALIVE_SECONDS):
                yield format_sse_event(comment="waiting")
            if service.watcher.closing:
                return
            if watch.over:
                watch.over = False
                try:
                    job = await read_job(service, job.owner, job.id)
                except (NotFoundError, UnavailableError):
                    return  # On reconnecting, the client learns which.
        yield _event("end", job.revision, rendering.job(job))


@lru_cache(16)
def _progress(status: Row[Any]) -> bytes:
    """All the streams of a job send the same bytes."""
    return _event("progress", status.revision, rendering.status(status))


def _event(name: str, revision: int, data: bytes) -> bytes:
    return format_sse_event(event=name, id=str(revision), data_str=data.decode())
