"""A Celery worker whose one task claims units and runs them, one at a time."""

import gc
import json
import os
import signal
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import NoReturn

import psutil

from swarm import threads
from swarm.errors import InputError
from swarm.numerics.kernel import is_compiling
from workers import kinds
from workers.logs import log
from workers.queue import execution
from workers.queue.attempt import NOTICE_SECONDS, Attempt, Stop
from workers.queue.broker import TASK, Broker
from workers.queue.core_table import CoreTable
from workers.queue.retries import with_retries
from workers.queue.version import code_version
from workers.queue.warm_up import WarmUp, announce_compiling
from workers.settings import Settings
from workers.sources import StoredSources
from workers.store import counters, heartbeats, leases
from workers.store.errors import UnavailableError
from workers.store.migrate import open_database
from workers.store.schema import State
from workers.store.shares import Usage

_TICK_SECONDS = 0.1
_RENEW_SECONDS = 0.2
_REPORT_SECONDS = 0.5


class Worker:
    def __init__(
        self, settings: Settings, name: str, launcher: int, broker: Broker, cores: CoreTable
    ) -> None:
        self._settings = settings
        self._name = name
        self._launcher = launcher
        self._broker = broker
        self._cores = cores
        self._database = open_database(settings)
        self._version = code_version()
        self._attempt: Attempt | None = None
        self._usage = Usage()
        self._counts: Counter[str] = Counter()
        self._counting = threading.Lock()
        # Held to claim and to exit, so that the process never leaves with a unit just taken.
        self._claiming = threading.Lock()
        self._ready = False
        self._leaving = False
        self._signalled = threading.Event()

    def serve(self, warm_up: WarmUp) -> None:
        signal.signal(signal.SIGTERM, self._leave)
        # The supervisor may hold SQLite's write lock, and must not wait long for the GIL.
        sys.setswitchinterval(0.0005)
        threading.Thread(target=self._supervise, daemon=True).start()
        threads.grant = self._cores.grant
        announce_compiling()
        while warm_up.left:
            self._drain()  # A job need not wait for kernels that it does not use.
            warm_up.step(self._job_waits)
        gc.freeze()  # Full collections would go through all that is loaded, in the middle of jobs.
        celery = self._broker.celery
        celery.set_current()

        def work() -> None:
            self._drain()

        celery.task(name=TASK, shared=False)(work)
        # Unlike `celery worker`, this leaves signals and logging to us.
        controller = celery.WorkController(
            hostname=self._name,
            pool_cls="solo",
            concurrency=1,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
            ready_callback=self._begin,
        )
        controller.start()

    def _begin(self, _: object) -> None:
        with_retries(self._report)
        self._ready = True
        log.info("worker ready", extra={"worker": self._name})
        self._broker.notify()  # Jobs may have come while nobody listened.

    def _leave(self, *_: object) -> None:
        self._leaving = True
        self._signalled.set()

    def _drain(self) -> None:
        # The parts of a job often follow one another, and can share their spec and data.
        parse = lru_cache(1)(lambda stored: kinds.parse_spec(json.loads(stored)))
        sources = lru_cache(1)(
            lambda _, owner: StoredSources(self._database, owner, self._settings.limits)
        )
        self._cores.release()  # A warm-up may have taken some.
        just_woken = True
        while attempt := self._claim(sources):
            job = attempt.lease.job
            self._ready = True  # With work always waiting, it might never get to warm up.
            if just_woken and job.waiting_units > 1:
                self._broker.notify()  # Each worker that joins in wakes one more.
            just_woken = attempt.gathering  # The others have gone idle, and a round may follow.
            if job.started_at is None:
                self._count(counters.observation(counters.WAIT, job.now - job.created_at))
            ended = None
            self._cores.grant(1)
            try:
                ended = execution.execute(attempt, partial(parse, job.spec))
            except Exception:
                # The lease is left to run out, which counts as a crash.
                log.exception("the job's outcome was not recorded", extra={"job": job.id})
            self._cores.release()
            self._attempt = None
            self._usage.add(job.owner, attempt.seconds)
            self._announce(attempt, ended)

    def _job_waits(self) -> bool:
        with suppress(UnavailableError):
            return leases.any_waiting(self._database)
        return False

    def _claim(self, sources: Callable[[str, str], StoredSources]) -> Attempt | None:
        # After an outage the sweeper notifies the workers again.
        with self._claiming, suppress(UnavailableError):
            seconds = self._settings.lease_seconds
            if self._leaving:
                return None
            if lease := leases.claim(self._database, self._name, seconds, self._usage):
                known = sources(lease.job.id, lease.job.owner)
                self._attempt = Attempt(lease, known, self._settings, self._version)
                log.debug("job claimed", extra={"job": lease.job.id, "part": lease.part})
        return self._attempt

    def _announce(self, attempt: Attempt, ended: State | None) -> None:
        if ended:
            job = attempt.lease.job
            self._broker.announce(job.id)
            seconds = job.worker_seconds + attempt.seconds
            self._count(counters.observation(counters.RUN, seconds) | {counters.ENDED + ended: 1})
            log.info("job %s", ended, extra={"job": job.id, "seconds": round(seconds, 4)})

    def _count(self, amounts: Mapping[str, float]) -> None:
        with self._counting:
            self._counts.update(amounts)

    def _report(self) -> None:
        with self._counting:
            counts, self._counts = self._counts, Counter()
        try:
            heartbeats.report(self._database, self._name, self._settings.lease_seconds, counts)
        except UnavailableError:
            self._count(counts)
            raise

    def _supervise(self) -> None:
        """Keep the lease and the limits, beside the job; the kernels release the GIL."""
        process = psutil.Process()
        lease_seconds = self._settings.lease_seconds
        renew_at = report_at = 0.0
        while True:
            self._signalled.wait(_TICK_SECONDS)
            self._signalled.clear()
            now, attempt = time.monotonic(), self._attempt
            self._leaving |= os.getppid() != self._launcher
            try:
                if attempt:
                    self._enforce(attempt, process.memory_info().rss)
                    if now >= renew_at and attempt.seconds >= _TICK_SECONDS:
                        renew_at = now + _RENEW_SECONDS
                        attempt.renew()
                elif self._leaving:
                    self._exit(None, lambda: None)
                if now >= report_at:
                    report_at = now + min(_REPORT_SECONDS, lease_seconds / 4)
                    if self._ready:
                        self._report()
            except UnavailableError as error:
                log.warning("the database is unavailable: %s", error)
                time.sleep(_RENEW_SECONDS)
            except Exception:
                log.exception("the worker's supervisor failed")

    def _enforce(self, attempt: Attempt, memory: int) -> None:
        limits = self._settings.limits
        if memory > limits.job_memory_bytes:
            message = f"the job went over the job_memory_bytes limit of {limits.job_memory_bytes:,}"
            ending = execution.failure(InputError(message))
            self._exit(attempt, lambda: execution.record(attempt, ending))
        if attempt.overtime:
            attempt.request(Stop.TIME_LIMIT)
        if self._leaving:
            attempt.request(Stop.SHUTDOWN)
        if attempt.progress and is_compiling():  # It cannot hear a stop, and has a result to lose.
            attempt.deadline = max(attempt.deadline, time.monotonic() + NOTICE_SECONDS)
        if time.monotonic() > attempt.deadline:
            self._exit(attempt, lambda: execution.abandon(attempt))

    def _exit(self, attempt: Attempt | None, settle: Callable[[], State | None]) -> None:
        """End the process, if it is still at `attempt`. Nothing less can stop a job mid-step."""
        with self._claiming:
            if self._attempt is attempt:
                self._sign_off(attempt, settle)

    def _sign_off(self, attempt: Attempt | None, settle: Callable[[], State | None]) -> NoReturn:
        try:
            if attempt:
                log.warning("stopping the job by force", extra={"job": attempt.lease.job.id})
                with suppress(leases.LeaseLostError):
                    self._announce(attempt, settle())
            self._report()
            heartbeats.leave(self._database, self._name)
        finally:
            os._exit(0)
