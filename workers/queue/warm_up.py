"""Loading or compiling the kernels before a job needs them, while no job waits."""

import random
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from swarm.numerics import kernel
from workers import kinds
from workers.kinds.local import Local
from workers.logs import log


def announce_compiling() -> None:
    @cache
    def say_once() -> None:
        log.warning("compiling kernels for this machine; they are kept for later runs")

    kernel.on_compile(say_once)


class _JobWaits(BaseException):
    """Unwinds a warm-up, past any `except Exception`."""


def for_service(place: int) -> list[dict[str, Any]]:
    """Every kind's specs. Workers that start together compile different kernels, and share them.

    Each begins with the usual job of the kind at its `place`: optimising first, then fitting.
    """
    by_kind = [specs for kind in kinds.KINDS.values() if (specs := list(kind.warm_ups()))]
    first = by_kind[place % len(by_kind)].pop(0)
    rest = [spec for specs in by_kind for spec in specs]
    return [first, *random.sample(rest, len(rest))]


def for_one_job(kind: str) -> list[dict[str, Any]]:
    """The usual job of that kind, for which there is time while the API loads."""
    return list(kinds.KINDS[kind].warm_ups())[:1] if kind in kinds.KINDS else []


class WarmUp:
    def __init__(self, specs: Iterable[dict[str, Any]]) -> None:
        self.left = deque(specs)
        self._job_waits: Callable[[], bool] | None = None
        kernel.on_compile(self._give_way)

    def step(self, job_waits: Callable[[], bool]) -> None:
        """Run the next spec, unless it comes to a kernel that is not compiled while a job waits."""
        data, local, self._job_waits = self.left.popleft(), Local(), job_waits
        try:
            local.run(kinds.parse_spec(data).resolve(local))
        except _JobWaits:
            self.left.appendleft(data)
        except Exception:
            # The other kinds can still be served, and this one's jobs will say what is wrong.
            log.exception("the kind %s failed to warm up", data["kind"])
        finally:
            self._job_waits = None

    def _give_way(self) -> None:
        if self._job_waits and self._job_waits():
            raise _JobWaits
