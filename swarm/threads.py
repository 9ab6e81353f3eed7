"""Threads within a job. Kernels release the GIL, so plain threads run them side by side.

A result must not depend on the number of threads. So the parts that threads share either have
nothing to do with one another, or are fixed by the problem and combined in order.
"""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTHWHILE = 200_000
"""The nanoseconds of work that are worth waking a thread for."""


@cache
def cores() -> int:
    """Those that this process may use, within any quota that its container has."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return math.ceil(min(allowed or 1, cpu_quota(Path("/sys/fs/cgroup"))))


def cpu_quota(cgroup: Path) -> float:
    """In cores, by the files of cgroup version 2 or 1."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):  # No quota is written as "max", or as -1.
            quota, period = map(
                int, " ".join((cgroup / name).read_text() for name in names).split()
            )
            if quota > 0:
                return quota / period
    return math.inf


def _from_environment(wanted: int) -> int:
    return min(wanted, int(os.environ.get("SWARMD_THREADS") or cores()))


grant: Callable[[int], int] = _from_environment
"""How many threads work may have now, of those that it wants. A worker replaces this."""
_limit: ContextVar[int | None] = ContextVar("threads", default=None)


@contextmanager
def limit(count: int) -> Iterator[None]:
    """Within this, work has up to `count` threads, however many cores there are."""
    token = _limit.set(count)
    try:
        yield
    finally:
        _limit.reset(token)


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], nanoseconds: float = math.inf
) -> list[Result]:
    """`function` of each item, in order. `nanoseconds` is about what all take on one core."""
    return _share(function, items, available(len(items), nanoseconds))


def split(
    task: Callable[[int, int], object], count: int, nanoseconds: float, unit: int = 1
) -> None:
    """Call `task(start, stop)` for ranges that cover `count`, and start at multiples of `unit`.
    The ranges depend on the number of threads, so no sum may run across one."""
    units = -(-count // unit)
    if (threads := available(units, nanoseconds)) == 1:
        task(0, count)
        return
    # Several parts each, so that the others can make up for a thread that is late or slow.
    each = int(min(max(nanoseconds / (threads * 5 * WORTHWHILE), 2), 8))
    parts = min(each * threads, units)
    edges = [min(units * part // parts * unit, count) for part in range(parts + 1)]
    _share(lambda part: task(edges[part], edges[part + 1]), range(parts), threads)


def per_thread(make: Callable[[], Result]) -> Callable[[], Result]:
    """A function that gives each thread its own result of `make`, such as a buffer."""
    local = threading.local()

    def own() -> Result:
        if not hasattr(local, "value"):
            local.value = make()
        value: Result = local.value
        return value

    return own


def available(parts: int, nanoseconds: float = math.inf) -> int:
    """How many threads work of so many parts may have now."""
    if (wanted := int(min(parts, nanoseconds / WORTHWHILE))) < 2:
        return 1
    most = _limit.get()
    return min(wanted, most) if most else max(grant(wanted), 1)


def _share(function: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    if threads == 1:
        return [*map(function, items)]
    results: list[Any] = [None] * len(items)
    waiting = iter(range(len(items)))
    errors: dict[int, BaseException] = {}

    def work() -> None:
        _limit.set(1)  # the cores are taken, so work within a part is not shared again
        while not errors and (place := next(waiting, None)) is not None:
            try:
                results[place] = function(items[place])
            except BaseException as error:
                errors[place] = error

    pool = _pool(os.getpid(), max(threads, cores()) - 1)
    others = [pool.submit(copy_context().run, work) for _ in range(threads - 1)]
    copy_context().run(work)
    wait([other for other in others if not other.cancel()])
    if errors:
        raise errors[min(errors)]  # the one that a single thread would have met
    return results


@cache
def _pool(_process: int, size: int) -> ThreadPoolExecutor:
    """Its threads start when they are first needed. A forked process needs a pool of its own."""
    return ThreadPoolExecutor(size, "swarm")
