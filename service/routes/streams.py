"""Streams: the client posts readings as they come, and gets their estimates back."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, FastAPI, Header, Path, Query, Request, Response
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
from service.dashboard import specs
from service.models import Columns, Page
from service.paging import Labels, WantedPage
from service.plots.subject import DATASET, Subject
from service.problems import documented
from service.routes.outputs import OR_CSV, Format, table_answer, wants_csv
from service.routes.plots import PICTURE, Plots, Wanted, listing
from workers.store import streams
from workers.streams import creation, tables
from workers.streams.open_stream import OpenStreams
from workers.streams.spec import Stream, StreamSpec
from workers.tables import convert

_PLOTTED_ROWS = 1000


class StreamPage(Page):
    """Streams, newest first."""

    items: list[Stream]
    """The streams on this page."""


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    backend = app.state.backend
    app.state.open_streams = OpenStreams(backend.database, backend.settings.limits)
    yield


async def _open_streams(request: Request) -> OpenStreams:
    open_streams: OpenStreams = request.app.state.open_streams
    return open_streams


router = APIRouter(prefix="/v1/streams", tags=["streams"], lifespan=_lifespan)

Streams = Annotated[OpenStreams, Depends(_open_streams)]
StreamId = Annotated[str, Path(description="The stream's id.")]
RowsKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="A retry with this key gets the same estimates, and its rows count once.",
    ),
]


def _rows(description: str) -> Any:
    return Query(ge=1, le=tables.MOST_ROWS, description=description)


@router.post(
    "",
    status_code=201,
    response_model=Stream,
    responses=documented(400, 413),
    openapi_extra=json_body("StreamSpec"),
    dependencies=[IN_TURN],
)
def create_stream(
    service: Service, owner: Owner, body: Body, key: IdempotencyKey = None
) -> Response:
    """Begin a filter whose rows you post as they come."""
    limits = service.settings.limits
    stream = creation.create(service.database, limits, owner, parse_json(body), key or None)
    return rendering.answer(_document(stream), 201, {"Location": f"/v1/streams/{stream.id}"})


@router.get("", response_model=StreamPage)
def list_streams(
    service: Service, owner: Owner, page: WantedPage, label: Labels = None
) -> Response:
    """Your streams, newest first."""
    rows = streams.page(service.database, owner, page.before, page.to_read, label or ())
    return page.answer(rows, _document)


@router.get("/{id}", response_model=Stream, responses=documented(404))
def get_stream(service: Service, owner: Owner, id: StreamId) -> Response:
    """A stream, with its latest estimates and its totals."""
    return rendering.answer(_document(streams.get(service.database, owner, id)))


@router.post(
    "/{id}/rows",
    response_model=Columns,
    responses=documented(400, 404, 413),
    openapi_extra=json_body("NewRows"),
    dependencies=[IN_TURN],
)
def post_rows(
    open_streams: Streams, owner: Owner, id: StreamId, body: Body, key: RowsKey = None
) -> Response:
    """Filter the next rows, and get their part of the table `estimates`. It needs no worker.

    The rows are stored before the answer is sent. If any is refused, none is taken.
    """
    estimates = open_streams.post(owner, id, parse_json(body), key or None)
    return rendering.answer(convert.to_json(estimates))


@router.delete("/{id}", status_code=204, responses=documented(404), dependencies=[IN_TURN])
def delete_stream(service: Service, open_streams: Streams, owner: Owner, id: StreamId) -> None:
    """Delete a stream with its rows."""
    streams.remove(service.database, owner, id)
    open_streams.close(owner, id)


@router.get(
    "/{id}/tables/{name}", response_model=Columns, responses={200: OR_CSV} | documented(404)
)
async def get_stream_table(
    service: Service,
    owner: Owner,
    request: Request,
    id: StreamId,
    name: Annotated[str, Path(description="`estimates`, or the `readings` that were posted.")],
    after: Annotated[int, Query(ge=0, le=2**53, description="Only rows with a greater `t`.")] = 0,
    limit: Annotated[int | None, _rows("At most this many of them, from the first.")] = None,
    last: Annotated[int | None, _rows("Only so many of the newest rows.")] = None,
    format: Format = None,
) -> Response:
    """A stream's rows so far, as JSON or, with `Accept: text/csv`, as CSV."""
    stream = await run_in_threadpool(streams.get, service.database, owner, id)
    after, until = tables.window(stream, name, after, limit, last)
    wanted = id, name, after, until, wants_csv(request, format)
    return await service.run(owner, _table, *wanted, size=100 * (until - after))


@router.get("/{id}/plots", tags=["plots"], responses=documented(404), dependencies=[IN_TURN])
def list_stream_plots(service: Service, owner: Owner, id: StreamId) -> Plots:
    """The plots that a stream has; none until it has rows."""
    return listing([_subject(service, owner, id, 1)])


@router.get(
    "/{id}/plots/{name}",
    tags=["plots"],
    response_class=Response,
    responses=PICTURE["responses"] | documented(404),
)
async def get_stream_plot(
    service: Service,
    owner: Owner,
    id: StreamId,
    order: Wanted,
    last: Annotated[int, _rows("How many of the newest rows to show.")] = _PLOTTED_ROWS,
) -> Response:
    """One of a stream's plots, as SVG, PNG or Vega-Lite."""
    return await service.run(owner, _draw, id, order, last, size=100 * last)


@router.get("/{id}/spec", include_in_schema=False)
def stream_text(service: Service, owner: Owner, id: StreamId) -> dict[str, str]:
    """For the dashboard."""
    return {"text": specs.abridged(streams.get(service.database, owner, id).spec, StreamSpec.parse)}


def _document(stream: Row[Any]) -> bytes:
    own = {
        "id": stream.id,
        "spec": orjson.Fragment(stream.spec),
        "first_row": stream.first_row,
        "tables": tables.NAMES if stream.layout else [],
        "created_at": datetime.fromtimestamp(stream.created_at, UTC),
        "updated_at": stream.updated_at and datetime.fromtimestamp(stream.updated_at, UTC),
    }
    return orjson.dumps(own | orjson.loads(stream.summary))


def _table(
    service: Backend, owner: str, stream_id: str, name: str, after: int, until: int, csv: bool
) -> Response:
    stream = streams.get(service.database, owner, stream_id)
    table = tables.read(service.database, stream, after, until)[name] if stream.layout else {}
    return table_answer(table, csv)


def _draw(service: Backend, owner: str, stream_id: str, order: Wanted, last: int) -> Response:
    return order.answer([_subject(service, owner, stream_id, last)])


def _subject(service: Backend, owner: str, stream_id: str, last: int) -> Subject:
    stream, shown = streams.get(service.database, owner, stream_id), {}
    if stream.layout:
        read = tables.read(service.database, stream, stream.rows - last, stream.rows)
        shown = {"estimates": read["estimates"], DATASET: read["readings"]}
    result = orjson.loads(stream.summary)
    return Subject(list(shown), shown.__getitem__, orjson.loads(stream.spec), result)
