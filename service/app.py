"""The FastAPI application. Run as a module, it prints the OpenAPI document."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI

from service import openapi, problems
from service.access import Access
from service.backend import Backend
from service.body_limit import BodyLimit
from service.connections import ConnectionShares
from service.proxies import RelativeLocations
from service.routes import (
    catalogue,
    dashboard,
    datasets,
    events,
    health,
    jobs,
    metrics,
    outputs,
    plots,
    streams,
    studies,
)
from swarm import threads


def create_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    app = FastAPI(
        title="swarmd",
        version=version("swarmd"),
        summary="Optimisation, fitting, filtering, networks and clustering as jobs.",
        servers=[{"url": "."}],  # Beside this document, whatever prefix a proxy has added.
        lifespan=_lifespan,
        openapi_url=None,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    refusals = problems.documented(401, 403, 422, 429, 503)
    for module in (jobs, events, outputs, plots, datasets, studies, streams, catalogue, metrics):
        app.include_router(module.router, responses=refusals)
    app.include_router(health.router, responses=problems.documented(403))
    dashboard.install(app)
    problems.install(app)
    openapi.install(app)
    return app


def create_app(backend: Backend) -> FastAPI:
    app = create_api()
    app.state.backend = backend
    app.add_middleware(BodyLimit, limits=backend.settings.limits)
    app.add_middleware(ConnectionShares)
    app.add_middleware(Access, backend=backend)
    app.add_middleware(RelativeLocations)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    backend: Backend = app.state.backend
    threads.grant = lambda _: 1  # The idle cores are for jobs.
    # More than all the fair queues admit together, so that a full one never holds up a read.
    current_default_thread_limiter().total_tokens = 400
    watching = asyncio.gather(
        backend.watcher.poll(), backend.broker.listen(backend.watcher.ended), return_exceptions=True
    )
    yield
    watching.cancel()
    await asyncio.gather(watching, return_exceptions=True)
    backend.helpers.close()


if __name__ == "__main__":
    print(json.dumps(create_api().openapi(), indent=2, ensure_ascii=False))
