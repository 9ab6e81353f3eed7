"""Helper processes, for requests so large that in a thread they would hold the GIL from others.

Their memory also goes back to the system, and a crash of one costs only its request.
"""

import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing import Pipe
from typing import Any

import psutil
from fastapi import HTTPException
from starlette.concurrency import run_in_threadpool

from service import channel
from service.fair_queue import FairQueue
from swarm.threads import cores
from workers.logs import log
from workers.queue.launcher import cause_of_exit, child_environment
from workers.settings import Settings

_IDLE_BYTES = 400 * 2**20


class Helpers:
    """A pool of them. Each starts when it is first needed."""

    def __init__(self, settings: Settings, descriptors: Sequence[int]) -> None:
        """`descriptors` are the broker's."""
        self._start = partial(_Helper, settings, descriptors)
        per_owner = min(max(cores() // 4, 1), 4)
        self._queue = FairQueue(per_owner, 2 * per_owner)
        self._idle: list[_Helper] = []
        self._busy: set[_Helper] = set()

    async def call(self, owner: str, function: Callable[..., Any], args: Sequence[object]) -> Any:
        async with self._queue.turn(owner):
            return await run_in_threadpool(self._call, (function, owner, args))

    def close(self) -> None:
        for helper in [*self._idle, *self._busy]:
            helper.process.kill()
            helper.process.wait()

    def _call(self, request: object) -> Any:
        self._busy.add(helper := self._take())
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
        if psutil.Process(helper.process.pid).memory_info().rss > _IDLE_BYTES:
            helper.close()
            helper = self._start()
        self._idle.append(helper)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _take(self) -> "_Helper":
        try:
            while (helper := self._idle.pop()).process.poll() is not None:
                helper.close()
        except IndexError:
            return self._start()
        return helper


class _Helper:
    def __init__(self, settings: Settings, descriptors: Sequence[int]) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            inherited = [theirs.fileno(), *descriptors]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "service.helper_process", *map(str, inherited)],
                env=child_environment(settings),
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=inherited,
                process_group=0,
            )

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()
