"""Loading or compiling the kernels before a job needs them, while no job waits."""

import random
from collections.abc import Callable
from functools import cache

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


class WarmUp:
    def __init__(self, place: int) -> None:
        """Workers that start together compile different kernels, and share them on disk.

        Each begins with the usual job of the kind at its `place`: optimising first, then fitting.
        """
        by_kind = [specs for kind in kinds.KINDS.values() if (specs := list(kind.warm_ups()))]
        first = by_kind[place % len(by_kind)].pop(0)
        self.left = [spec for specs in by_kind for spec in specs]
        random.shuffle(self.left)
        self.left.append(first)
        self._job_waits: Callable[[], bool] | None = None
        kernel.on_compile(self._give_way)

    def step(self, job_waits: Callable[[], bool]) -> None:
        """Run the next spec, unless it comes to a kernel that is not compiled while a job waits."""
        data, local, self._job_waits = self.left.pop(), Local(), job_waits
        try:
            local.run(kinds.parse_spec(data).resolve(local))
        except _JobWaits:
            self.left.append(data)
        except Exception:
            # The other kinds can still be served, and this one's jobs will say what is wrong.
            log.exception("the kind %s failed to warm up", data["kind"])
        finally:
            self._job_waits = None

    def _give_way(self) -> None:
        if self._job_waits and self._job_waits():
            raise _JobWaits
