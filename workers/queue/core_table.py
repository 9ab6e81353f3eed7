"""Sharing a machine's cores among its workers' jobs."""

import mmap
import tempfile
from typing import IO

from swarm.threads import cores


def new_table(workers: int) -> IO[bytes]:
    """A nameless file for the workers of one launcher to map."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    file.truncate(4 * max(workers, 1))
    return file


class CoreTable:
    """One worker's view of how many threads each is using. It writes only its own entry."""

    def __init__(self, descriptor: int, place: int, most: int | None) -> None:
        self._threads = memoryview(mmap.mmap(descriptor, 0)).cast("I")
        self._place, self._most = place, most or cores()
        self.release()  # The worker that had this place may have died in a job.

    def grant(self, wanted: int) -> int:
        """Take the cores that no other job is using, or an equal share if that is more. A job
        that had taken them finds fewer left when it next asks, within a few milliseconds."""
        others = [n for place, n in enumerate(self._threads) if n and place != self._place]
        free = max(cores() - sum(others), cores() // (len(others) + 1), 1)
        self._threads[self._place] = granted = min(wanted, free, self._most)
        return granted

    def release(self) -> None:
        self._threads[self._place] = 0
