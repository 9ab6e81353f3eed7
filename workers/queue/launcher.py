"""Keeping a number of worker processes alive. Light to import, so that they start early."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Self

import psutil

from swarm.threads import cores
from workers.logs import log
from workers.queue.broker import Broker
from workers.queue.core_table import new_table
from workers.settings import Settings

_STOP_SECONDS = 20
_SHORTEST_PAUSE, _LONGEST_PAUSE = 1, 60


@dataclass(frozen=True)
class _Child:
    name: str
    process: subprocess.Popen[bytes]
    pause: float
    """How long after its birth its successor may start."""
    born: float = field(default_factory=time.monotonic)


class Launcher:
    def __init__(self, settings: Settings, broker: Broker, only_kind: str = "") -> None:
        """`only_kind` is that of the one job for which a private service is started."""
        self._settings = settings
        self._only_kind = only_kind
        self._core_table = new_table(settings.workers)
        self._descriptors = [self._core_table.fileno(), *broker.descriptors]
        self._children: list[_Child] = []

    def __enter__(self) -> Self:
        """Start as many workers as leave a core for this process to load on, and one at least."""
        self._add(min(self._settings.workers, max(cores() - 1, 1)))
        return self

    def fill(self) -> None:
        self._add(self._settings.workers - len(self._children))

    def _add(self, count: int) -> None:
        for _ in range(count):
            self._children.append(self._start(len(self._children)))

    def __exit__(self, *_: object) -> None:
        """Let each worker hand its job back, and kill any that takes too long."""
        for child in self._children:
            child.process.terminate()
            child.process.send_signal(signal.SIGCONT)
        deadline = time.monotonic() + _STOP_SECONDS
        try:
            for child in self._children:
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(max(0, deadline - time.monotonic()))
        finally:
            for child in self._children:
                child.process.kill()
                child.process.wait()
            self._core_table.close()

    def running(self) -> dict[str, psutil.Process]:
        """The workers by name."""
        alive = (child for child in self._children if child.process.poll() is None)
        return {child.name: psutil.Process(child.process.pid) for child in alive}

    def replace_dead(self) -> dict[str, str]:
        """Start a worker for each that has ended. Returns what became of those, by name."""
        dead = {}
        for index, child in enumerate(self._children):
            status = child.process.poll()
            if status is not None and time.monotonic() > child.born + child.pause:
                dead[child.name] = cause_of_exit(status)
                if status:
                    log.warning("a worker %s", dead[child.name], extra={"worker": child.name})
                # One that cannot even start must not take a core for trying.
                pause = min(2 * child.pause, _LONGEST_PAUSE) if status > 0 else _SHORTEST_PAUSE
                self._children[index] = self._start(index, pause)
        return dead

    def _start(self, place: int, pause: float = _SHORTEST_PAUSE) -> _Child:
        name = name_prefix() + token_hex(4)
        arguments = [name, os.getpid(), self._only_kind, place, *self._descriptors]
        process = subprocess.Popen(
            # -P: a folder named `workers` where the user stands is not our package.
            [sys.executable, "-P", "-m", "workers.queue.worker_process", *map(str, arguments)],
            env=child_environment(self._settings),
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
            pass_fds=self._descriptors,
            # Ctrl-C then reaches only the launcher, which stops its workers in good order.
            process_group=0,
        )
        return _Child(name, process, pause)


def name_prefix() -> str:
    """How the names of this machine's workers begin."""
    return f"{socket.gethostname()}:"


def child_environment(settings: Settings) -> dict[str, str]:
    return python_environment() | settings.environment()


def python_environment() -> dict[str, str]:
    """The variables with which another Python imports what this one does."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


def cause_of_exit(status: int) -> str:
    if status == -signal.SIGKILL:
        return "was killed (SIGKILL), perhaps for lack of memory"
    if status < 0:
        return f"died of signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
