"""Submitting, reading, cancelling and deleting jobs."""

import time
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from sqlalchemy import Row
from starlette.concurrency import run_in_threadpool

from service import rendering
from service.backend import (
    IN_TURN,
    Backend,
    Body,
    IdempotencyKey,
    Owner,
    Service,
    json_body,
    parse_json,
)
from service.models import Job, JobPage
from service.paging import Labels, WantedPage
from service.problems import documented
from service.watcher import Watch
from swarm.errors import InputError, unknown
from workers.kinds import KINDS, AnySpec
from workers.store import jobs
from workers.store.errors import UnavailableError
from workers.store.schema import ACTIVE, State, checked_id, new_id

router = APIRouter(prefix="/v1/jobs", tags=["jobs"])

JobId = Annotated[str, Path(description="The job's id.")]
Wait = Annotated[
    float, Query(ge=0, le=86400, description="Seconds to wait for the job to end before answering.")
]


@router.post(
    "",
    response_model=Job,
    response_description="The job, which has ended.",
    responses={202: {"model": Job, "description": "The job, accepted."}} | documented(400, 413),
    openapi_extra=json_body("Spec"),
)
async def submit_job(
    service: Service,
    owner: Owner,
    request: Request,
    wait: Wait = 0,
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Check a spec and queue it. Once answered, the job survives any crash."""
    job_id = new_id()
    # Watching begins first, since a short job can end before `submit` returns.
    with service.watcher.watch(job_id) as watch:
        job = await _submit(service, owner, request, job_id, idempotency_key or None)
        if job.id == job_id:
            job = await _await_end(service, job, watch, wait)
    if job.id != job_id:
        with service.watcher.watch(job.id) as watch:
            job = await _await_end(service, job, watch, wait)
    status = 202 if job.state in ACTIVE else 200
    return rendering.answer(rendering.job(job), status, {"Location": f"/v1/jobs/{job.id}"})


@router.post(
    "/validate",
    response_model=AnySpec,
    response_description="The spec, with every default filled in.",
    responses=documented(400, 413),
    openapi_extra=json_body("Spec"),
)
async def validate_spec(service: Service, owner: Owner, body: Body) -> Response:
    """Check a spec without running or storing anything."""
    return rendering.answer(await service.run(owner, _validate, body, size=len(body)))


@router.get("", response_model=JobPage, dependencies=[IN_TURN])
def list_jobs(
    service: Service,
    owner: Owner,
    page: WantedPage,
    state: Annotated[State | None, Query(description="Only jobs in this state.")] = None,
    kind: Annotated[str | None, Query(description="Only jobs of this kind.")] = None,
    label: Labels = None,
) -> Response:
    """Your jobs, newest first."""
    if kind and kind not in KINDS:
        raise InputError(unknown("kind", kind, KINDS), "kind")
    rows = jobs.page(
        service.database,
        owner,
        page.before,
        page.to_read,
        state=state,
        kind=kind,
        having_labels=label or (),
    )
    return page.answer(rows, rendering.job)


@router.get("/{id}", response_model=Job, responses=documented(404))
async def get_job(service: Service, owner: Owner, id: JobId, wait: Wait = 0) -> Response:
    """A job, with its result once it has one."""
    with service.watcher.watch(checked_id("job", id)) as watch:
        job = await read_job(service, owner, id)
        return rendering.answer(rendering.job(await _await_end(service, job, watch, wait)))


@router.post("/{id}/cancel", response_model=Job, responses=documented(404))
async def cancel_job(service: Service, owner: Owner, id: JobId, wait: Wait = 3) -> Response:
    """Stop a job, and keep the best so far in its `result`. An ended job stays as it is."""
    with service.watcher.watch(checked_id("job", id)) as watch:
        job = await service.run(owner, _cancel, id)
        return rendering.answer(rendering.job(await _await_end(service, job, watch, wait)))


@router.delete("/{id}", status_code=204, responses=documented(404, 409), dependencies=[IN_TURN])
def delete_job(service: Service, owner: Owner, id: JobId) -> None:
    """Delete a job with its outputs, stopping it if it runs."""
    jobs.remove(service.database, owner, id)


async def read_job(service: Backend, owner: str, job_id: str) -> Row[Any]:
    async with service.turn(read_job, owner):
        return await run_in_threadpool(jobs.get, service.database, owner, job_id)


async def _submit(
    service: Backend, owner: str, request: Request, job_id: str, key: str | None
) -> Row[Any]:
    async with service.body(request) as body:
        return await service.run(owner, _store, body, job_id, key, size=len(body))


def _store(service: Backend, owner: str, body: bytes, job_id: str, key: str | None) -> Row[Any]:
    return service.submitter.submit(owner, parse_json(body), job_id, key)


def _validate(service: Backend, owner: str, body: bytes) -> str:
    return service.submitter.validate(owner, parse_json(body)).model_dump_json()


def _cancel(service: Backend, owner: str, job_id: str) -> Row[Any]:
    job = jobs.cancel(service.database, owner, job_id)
    if job.turn is not None:
        service.broker.notify()
    return job


async def _await_end(service: Backend, job: Row[Any], watch: Watch, seconds: float) -> Row[Any]:
    """The job once it has ended, or as it is after `seconds`."""
    deadline = time.monotonic() + seconds
    waiting = seconds > 0
    while waiting and job.state in ACTIVE:
        await watch.wait(deadline - time.monotonic())
        waiting = time.monotonic() < deadline and not service.watcher.closing
        if watch.over or not waiting:
            watch.over = False
            # The job is accepted, so a 503 now would only make the client send it again.
            with suppress(UnavailableError):
                job = await read_job(service, job.owner, job.id)
    return job
