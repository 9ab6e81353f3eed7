"""Running the API on uvicorn."""

import asyncio
import sys
from types import FrameType

import uvicorn

from service.access import needs_keys
from service.app import create_app
from service.backend import Backend
from service.connections import LimitedProtocol
from swarm.errors import InputError
from workers.store import keys


class Server(uvicorn.Server):
    def __init__(self, backend: Backend) -> None:
        if needs_keys(backend.settings) and not keys.listing(backend.database):
            raise InputError(
                f"serving on {backend.settings.host} needs an API key, and there is none;"
                " make one with: swarmd keys create OWNER"
            )
        self._backend = backend
        # A thread that holds SQLite's write lock must not wait the usual 5 ms for the GIL.
        sys.setswitchinterval(0.0005)
        config = uvicorn.Config(
            create_app(backend),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            http=LimitedProtocol,
            ws="none",
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)

    async def main_loop(self) -> None:
        settings = self._backend.settings
        if settings.listed_hosts:
            from service.callback_sender import CallbackSender  # Slow to import.

            async with asyncio.TaskGroup() as group:
                sending = group.create_task(CallbackSender(settings, self._backend.database).run())
                await super().main_loop()
                sending.cancel()
        else:
            await super().main_loop()

    def stop(self) -> None:
        self._backend.watcher.closing = self.should_exit = True

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # uvicorn's own would raise the signal again later, before the workers are stopped.
        self.stop()
