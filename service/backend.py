"""What the routes work with, and how they get it."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from typing import Annotated, Any, TypeVar, cast

from fastapi import Depends, Header, HTTPException, Request
from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool

from service.fair_queue import FairQueue
from service.helpers import Helpers
from service.watcher import Watcher
from workers.queue.broker import Broker
from workers.settings import Settings
from workers.store import blobs
from workers.store.database import Database
from workers.studies.open_study import OpenStudies
from workers.submission import Submitter

Answer = TypeVar("Answer")

# The most that a request may bring, and may read from the store, to be served in a thread.
_LIGHT_INPUT_BYTES, _LIGHT_STORED_BYTES = 2**20, 4 * 2**20
_SMALL_BODY_BYTES = 2**16


class Backend:
    def __init__(
        self, settings: Settings, database: Database, broker: Broker, *, shared: bool = True
    ) -> None:
        """A service that is not `shared` has nobody to hold up, and so needs no helpers."""
        self.settings = settings
        self.database = database
        self.broker = broker
        self.submitter = Submitter(database, broker, settings)
        self.open_studies = OpenStudies(database, settings.limits)
        self.watcher = Watcher(database)
        self.helpers = Helpers(settings, broker.descriptors)
        self._shared = shared
        # One for each kind of request, so that an owner's slow ones do not hold up its others.
        self._queues = defaultdict[object, FairQueue](lambda: FairQueue(per_owner=2, total=8))
        self._large_bodies = FairQueue(per_owner=4, total=16)

    def turn(self, kind: object, owner: str) -> AbstractAsyncContextManager[None]:
        return self._queues[kind].turn(owner)

    async def run(
        self, owner: str, function: Callable[..., Answer], *args: object, size: int = 0
    ) -> Answer:
        """Call the module-level `function(backend, owner, *args)` when it is the owner's turn.

        It runs in a thread. If its input's `size` in bytes is large, or it comes to read much from
        the store, it runs from the start in a helper process. So it must read before it writes,
        and its arguments and answer must pickle.
        """

        def in_thread() -> Answer:
            with blobs.at_most(_LIGHT_STORED_BYTES) if self._shared else nullcontext():
                return function(self, owner, *args)

        if size <= _LIGHT_INPUT_BYTES or not self._shared:
            with suppress(blobs.OverAllowance):
                async with self.turn(function, owner):
                    return await run_in_threadpool(in_thread)
        return cast(Answer, await self.helpers.call(owner, function, args))

    @asynccontextmanager
    async def body(self, request: Request) -> AsyncIterator[bytes]:
        """The request's body. Only a few large ones are in memory at once."""
        declared = int(request.headers.get("content-length", 0))
        large = declared > _SMALL_BODY_BYTES or "transfer-encoding" in request.headers
        async with self._large_bodies.turn(request.state.owner) if large else nullcontext():
            yield b"".join([chunk async for chunk in request.stream()])


# These are coroutines only so that FastAPI does not send them to a thread.
async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _owner(request: Request) -> str:
    owner: str = request.state.owner
    return owner


async def _body(request: Request) -> AsyncIterator[bytes]:
    async with request.app.state.backend.body(request) as body:
        yield body


async def _turn(request: Request) -> AsyncIterator[None]:
    owner = getattr(request.state, "owner", "")  # Pages and their files have none.
    async with request.app.state.backend.turn(request.scope["endpoint"], owner):
        yield


Service = Annotated[Backend, Depends(_backend)]
Owner = Annotated[str, Depends(_owner)]
Body = Annotated[bytes, Depends(_body, scope="function")]
"""The raw body. FastAPI would parse and check it on the event loop, however large it is."""
IN_TURN = Depends(_turn, scope="function")
"""For a plain `def` route that writes or computes: it gets a thread when it is the owner's turn."""
IdempotencyKey = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="A retry with the same key makes nothing new."),
]


def parse_json(body: bytes) -> Any:
    try:
        return from_json(body)
    except ValueError as error:
        raise HTTPException(400, f"the body is not JSON: {error}") from None


def json_body(schema: str) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its `Body` as the schema of that name."""
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {"requestBody": {"required": True, "content": content}}
