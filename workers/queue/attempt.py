"""One worker's go at one unit, as the running job sees it: the `Context` of a job kind.

`proceed` costs no database call unless a checkpoint is due. The worker's supervising thread calls
`renew`, which publishes progress and learns what the job should do next.
"""

import json
import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from typing import Self

from swarm.driver import Progress
from workers.kinds.base import EarlierJob, Sources
from workers.logs import log
from workers.queue.retries import with_retries
from workers.settings import Settings
from workers.store.errors import UnavailableError
from workers.store.leases import Lease, LeaseLostError
from workers.store.schema import WHOLE
from workers.store.shares import Yield
from workers.tables.table import Dataset, Table

NOTICE_SECONDS = 1.5
"""How long a job has to hear that it must stop, unless it always reports more rarely."""
WRAP_UP_SECONDS = 30
_CHECKPOINT_SHARE = 0.02
_AFTER_CRASH_SECONDS = 0.1


class Stop(Enum):
    CANCEL = auto()
    TIME_LIMIT = auto()
    SHUTDOWN = auto()
    LOST = auto()


class Interrupted(BaseException):
    """Unwinds a job that is no longer this worker's to finish, past any `except Exception`."""


class Attempt:
    def __init__(self, lease: Lease, sources: Sources, settings: Settings, version: str) -> None:
        self.lease = lease
        self.limits, self.device = sources.limits, settings.device
        self.progress: Progress | None = None
        self.stop: Stop | None = None
        self.cut_short = False
        """Whether the job has been told to wrap up."""
        self.deadline = math.inf
        """When the worker stops waiting for the job to heed `stop`."""
        self._sources = sources
        self._settings = settings
        self._version = version
        self._began = time.monotonic()
        self._published: Progress | None = None
        self._should_yield = Yield.NEVER
        self._last_report: float | None = None
        self._longest_silence = 0.0
        self._save_at = self._began + settings.checkpoint_seconds
        self._slice_end = math.inf
        self._snapshot: Callable[[], bytes] | None = None
        if self.overtime or lease.job.stopping:
            self.stop = Stop.TIME_LIMIT if self.overtime else Stop.CANCEL
            self.deadline = self._began + WRAP_UP_SECONDS

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def overtime(self) -> bool:
        return bool(self.lease.job.seconds + self.seconds > self.limits.job_seconds)

    @property
    def gathering(self) -> bool:
        return bool(self.lease.job.parts) and self.lease.part == WHOLE

    def table(self, dataset: Dataset) -> Table:
        return with_retries(lambda: self._sources.table(dataset))

    def job(self, job_id: str) -> EarlierJob:
        return with_retries(lambda: self._sources.job(job_id))

    @cached_property
    def checkpoint(self) -> bytes | None:
        return with_retries(lambda: self.lease.checkpoint(self._version))

    def afresh(self) -> Self:
        """For a run from the latest checkpoint, which a job whose GPU has failed makes again."""
        if self._snapshot:  # It has run before.
            vars(self).pop("checkpoint", None)
            self.lease, self._snapshot = replace(self.lease, checkpointed=True), None
        return self

    @cached_property
    def shared(self) -> bytes | None:
        return with_retries(self.lease.shared)

    def proceed(self, progress: Progress, snapshot: Callable[[], bytes]) -> bool:
        now = time.monotonic()
        self.progress, self._snapshot = progress, snapshot
        if self._last_report is None or progress.replaying:
            # A slice outlasts what it took to resume, so that every slice gains ground.
            self._slice_end = now + max(self._settings.slice_seconds, 2 * self.seconds)
            if self.lease.crashes:  # An early checkpoint shows that the job is healthy.
                self._save_at = min(self._save_at, now + _AFTER_CRASH_SECONDS)
        if self._last_report is not None:
            self._longest_silence = max(self._longest_silence, now - self._last_report)
        self._last_report = now
        if self.stop is Stop.LOST:
            raise Interrupted
        if self.stop in (Stop.CANCEL, Stop.TIME_LIMIT):
            if not self.cut_short:
                self.cut_short = True
                self.deadline = max(self.deadline, now + WRAP_UP_SECONDS)
            return False
        due = Yield.AFTER_SLICE if now >= self._slice_end else Yield.NOW
        if self.stop is Stop.SHUTDOWN or self._should_yield >= due:
            self.deadline = max(self.deadline, now + WRAP_UP_SECONDS)
            if self._save(snapshot) or self.stop is Stop.SHUTDOWN:
                raise Interrupted
            self._should_yield = Yield.NEVER
        elif now >= self._save_at:
            self._save(snapshot)
        return True

    def rescue(self) -> None:
        """Save what can be saved of a job that has raised an error, to keep its best so far."""
        if self._snapshot and self.lease.part == WHOLE and not self.lease.job.error:
            with suppress(Exception):
                self._save(self._snapshot)

    def request(self, stop: Stop) -> None:
        """Ask the job to stop. The first reason stands, unless the lease has gone."""
        if self.stop is None or (stop is Stop.LOST and self.stop is not Stop.LOST):
            self.deadline = time.monotonic() + self._grace(stop)
            self.stop = stop

    def renew(self) -> None:
        progress = self.progress
        fresh = progress is not self._published
        news = json.loads(progress.model_dump_json()) if progress and fresh else None
        try:
            renewal = self.lease.renew(news, self.seconds)
        except LeaseLostError:
            self.request(Stop.LOST)
            return
        self._published = progress
        self._should_yield = renewal.should_yield
        if renewal.stopping:
            self.request(Stop.CANCEL)

    def _grace(self, stop: Stop) -> float:
        if self.gathering:
            return WRAP_UP_SECONDS
        if self.lease.part != WHOLE and stop is not Stop.SHUTDOWN:
            return NOTICE_SECONDS  # The job has a result without this part.
        return max(NOTICE_SECONDS, 3 * self._longest_silence)

    def _save(self, snapshot: Callable[[], bytes]) -> bool:
        began = time.monotonic()
        try:
            self.lease.save(self._version, snapshot(), self.seconds, _reached(self.progress))
        except UnavailableError as error:
            log.warning("no checkpoint: %s", error, extra={"job": self.lease.job.id})
            return False
        finally:
            now = time.monotonic()
            pause = max(self._settings.checkpoint_seconds, (now - began) / _CHECKPOINT_SHARE)
            self._save_at = now + pause
        return True


def _reached(progress: Progress | None) -> float:
    """A figure that grows as a job goes on: its fraction, with evaluations to break a tie."""
    return (progress.fraction or 0) + 1e-15 * (progress.evaluations or 0) if progress else 0
