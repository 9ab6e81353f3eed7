"""Helper processes, for requests so large that in a thread they would hold the GIL from others.

Their memory also goes back to the system, and a crash of one costs only its request.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from fastapi import HTTPException
from starlette.concurrency import run_in_threadpool

from service import channel
from service.children import Child, take
from service.fair_queue import FairQueue
from swarm.threads import cores
from workers.logs import log
from workers.queue.launcher import cause_of_exit, child_environment
from workers.settings import Settings


class Helpers:
    """A pool of them. Each starts when it is first needed."""

    def __init__(self, settings: Settings, descriptors: Sequence[int]) -> None:
        """`descriptors` are the broker's."""
        self._start = partial(
            Child, "service.helper_process", child_environment(settings), descriptors
        )
        per_owner = min(max(cores() // 4, 1), 4)
        self._queue = FairQueue(per_owner, 2 * per_owner)
        self._idle: list[Child] = []
        self._busy: set[Child] = set()

    async def call(self, owner: str, function: Callable[..., Any], args: Sequence[object]) -> Any:
        async with self._queue.turn(owner):
            return await run_in_threadpool(self._call, (function, owner, args))

    def close(self) -> None:
        for helper in [*self._idle, *self._busy]:
            helper.process.kill()
            helper.process.wait()

    def _call(self, request: object) -> Any:
        self._busy.add(helper := take(self._idle, self._start))
        try:
            channel.send(helper.connection, request)
            answer = channel.receive(helper.connection)
        except (EOFError, ConnectionError):
            cause = cause_of_exit(helper.process.wait())
            log.warning("a helper process %s", cause)
            detail = f"the process that worked on this request {cause}"
            raise HTTPException(503, detail, {"Retry-After": "5"}) from None
        except BaseException:
            helper.close()
            raise
        finally:
            self._busy.remove(helper)
        if helper.is_bloated():
            helper.close()
            helper = self._start()
        self._idle.append(helper)
        if isinstance(answer, Exception):
            raise answer
        return answer
