"""Waking workers when there is work, and the API when a job has ended.

The store decides what runs next, so a message only notifies a worker, which then claims units until
none waits. A notification that comes twice claims nothing, and the sweeper repeats one that is
lost. So no job depends on the broker's memory.
"""

import asyncio
import os
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from celery import Celery
from kombu import Connection
from pydantic import SecretStr

from swarm.errors import InputError
from workers.logs import log
from workers.queue import transport
from workers.settings import Settings

TASK = "swarmd.work"
_QUEUE = "swarmd"
_ENDINGS = "swarmd.endings"
_MOST_NOTIFICATIONS = 256
_TIMEOUTS: dict[str, Any] = {
    "socket_timeout": 2,
    "socket_connect_timeout": 2,
    "socket_keepalive": True,
}


class Broker(ABC):
    descriptors: Sequence[int] = ()
    """The files that a worker must inherit to use this broker."""

    def __init__(self, **connection: object) -> None:
        # Celery lets these outrank any setting, and they would be another application's.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        self.celery = Celery("swarmd", set_as_current=False)
        self.celery.conf.update(
            task_default_queue=_QUEUE,
            task_ignore_result=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            **connection,
        )

    @cached_property
    def _notification(self) -> bytes:
        """Celery's message, as kombu encodes it. All are alike, so one serves every time."""
        sent: list[bytes] = []
        amqp, options = self.celery.amqp, {"send": sent.append}
        with Connection(transport=transport.Transport, transport_options=options) as connection:
            message = amqp.as_task_v2("notification", TASK, ignore_result=True)
            amqp.send_task_message(amqp.Producer(connection), TASK, message, queue=_QUEUE)
        return sent[0]

    @abstractmethod
    def notify(self) -> None:
        """Wake one idle worker. Never fails."""

    @abstractmethod
    def announce(self, job_id: str) -> None:
        """Tell whoever listens that a job has ended. Never fails."""

    @abstractmethod
    async def listen(self, on_end: Callable[[str], object]) -> None:
        """Pass on the announced job ids until cancelled."""


class EmbeddedBroker(Broker):
    """Notifications go one way through a pair of sockets, and endings the other."""

    def __init__(self, descriptors: Sequence[int]) -> None:
        ends = [socket.socket(fileno=number) for number in descriptors] or transport.datagram_pair()
        self._front, self._back = ends
        for end in ends:
            end.setblocking(False)
        self.descriptors = [end.fileno() for end in ends]
        super().__init__(
            broker_url="embedded://localhost",
            broker_transport=f"{transport.__name__}:Transport",
            broker_transport_options={
                "send": partial(transport.send, self._front),
                "receive": lambda: self._back,
            },
        )

    def notify(self) -> None:
        transport.send(self._front, self._notification)

    def announce(self, job_id: str) -> None:
        transport.send(self._back, job_id.encode())

    async def listen(self, on_end: Callable[[str], object]) -> None:
        def hear() -> None:
            with suppress(BlockingIOError):
                on_end(self._front.recv(64).decode())

        loop = asyncio.get_running_loop()
        loop.add_reader(self._front.fileno(), hear)
        try:
            await loop.create_future()
        finally:
            loop.remove_reader(self._front.fileno())


class RedisBroker(Broker):
    def __init__(self, url: str) -> None:
        import redis  # Slow to import, and the embedded broker does without.

        # Keeping a notification until it is acknowledged would cost two round trips for nothing.
        options = _TIMEOUTS | {"max_retries": 0, "ack_emulation": False}
        super().__init__(broker_url=url, broker_transport_options=options)
        self._url = url
        self._redis = redis.Redis.from_url(url, **_TIMEOUTS)
        self._down_until = 0.0

    def notify(self) -> None:
        self._try(lambda: self._redis.lpush(_QUEUE, self._notification))

    def announce(self, job_id: str) -> None:
        # Workers that are never idle take no notifications, which must not pile up.
        both = self._redis.pipeline(transaction=False)
        both.publish(_ENDINGS, job_id)
        both.ltrim(_QUEUE, 0, _MOST_NOTIFICATIONS - 1)
        self._try(both.execute)

    async def listen(self, on_end: Callable[[str], object]) -> None:
        from redis.asyncio import Redis

        while True:
            with suppress(Exception):
                client = Redis.from_url(
                    self._url, socket_connect_timeout=2, socket_keepalive=True, socket_timeout=None
                )
                async with client, client.pubsub(ignore_subscribe_messages=True) as endings:
                    await endings.subscribe(_ENDINGS)
                    async for message in endings.listen():
                        on_end(message["data"].decode(errors="replace"))
            await asyncio.sleep(1)

    def _try(self, send: Callable[[], object]) -> None:
        """Send, unless that has just failed: a frozen Redis must not hold up every request."""
        began = time.monotonic()
        if began < self._down_until:
            return
        try:
            send()
        except Exception as error:  # The job is stored, so its request must not fail.
            now = time.monotonic()
            self._down_until = now + max(0.5, 2 * (now - began))
            log.warning("the broker cannot be reached: %s", error)


def connect(settings: Settings, descriptors: Sequence[int] = ()) -> Broker:
    if settings.broker_url is None:
        return EmbeddedBroker(descriptors)
    with suppress(ValueError):
        return RedisBroker(_redis_url(settings.broker_url, settings.broker_password))
    raise InputError("expected redis://:password@host:port/number", "SWARMD_BROKER_URL")


def _redis_url(given: SecretStr, password: SecretStr | None) -> str:
    url = urlsplit(given.get_secret_value())
    if url.scheme not in ("redis", "rediss"):
        raise ValueError(url.scheme)
    if password:
        escaped = quote(password.get_secret_value(), safe="")
        url = url._replace(netloc=f"{url.username or ''}:{escaped}@{url.netloc.rpartition('@')[2]}")
    if url.scheme == "rediss":
        # kombu would trust any certificate, unless told otherwise in words that it knows.
        options = dict(parse_qsl(url.query))
        verify = options.get("ssl_cert_reqs", "").lower() not in ("none", "cert_none")
        options["ssl_cert_reqs"] = "required" if verify else "none"
        options.setdefault("ssl_check_hostname", str(verify).lower())
        url = url._replace(query=urlencode(options))
    return url.geturl()
