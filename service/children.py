"""Child processes that answer requests, and are kept for the next."""

import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from multiprocessing import Pipe

import psutil

_IDLE_BYTES = 400 * 2**20


class Child:
    """`python -m module`, given its end of `connection` and then `descriptors`."""

    def __init__(
        self, module: str, environment: Mapping[str, str], descriptors: Sequence[int] = ()
    ) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            inherited = [theirs.fileno(), *descriptors]
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, *map(str, inherited)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=sys.__stderr__,
                pass_fds=inherited,
                process_group=0,
            )

    def is_bloated(self) -> bool:
        return psutil.Process(self.process.pid).memory_info().rss > _IDLE_BYTES

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()


def take(idle: list[Child], start: Callable[[], Child]) -> Child:
    """One of `idle` that is still alive, or else a new one. Threads may share the list."""
    try:
        while (child := idle.pop()).process.poll() is not None:
            child.close()
    except IndexError:
        return start()
    return child
