"""Starting and stopping the parts of a service, in order."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from service import requirements
from swarm.errors import InputError
from workers import logs
from workers.queue.broker import Broker, connect
from workers.queue.launcher import Launcher, name_prefix
from workers.settings import Settings
from workers.startup import loading

if TYPE_CHECKING:
    from service.server import Server
    from workers.store.database import Database


@contextmanager
def workers(settings: Settings) -> Iterator[None]:
    with ExitStack() as stack:
        with loading():
            broker, launcher = _launch(settings, stack)
            _open(settings, broker, launcher, stack)
        launcher.fill()
        yield


@contextmanager
def service(settings: Settings, only_kind: str = "") -> Iterator[tuple["Server", socket.socket]]:
    """Workers, and a server that is yet to be run on its listening socket.

    With `only_kind` it is a private service, for one job of that kind.
    """
    with _listen(settings) as listener, ExitStack() as stack:
        with loading():
            broker, launcher = _launch(settings, stack, only_kind)
            # Imported only now, so that meanwhile the workers load, and migrate the database.
            from service.backend import Backend
            from service.server import Server

            database = _open(settings, broker, launcher, stack)
            server = Server(Backend(settings, database, broker, shared=not only_kind))
        launcher.fill()
        yield server, listener


def _launch(settings: Settings, stack: ExitStack, only_kind: str = "") -> tuple[Broker, Launcher]:
    """Start the first worker processes."""
    requirements.check()
    logs.configure(settings)
    broker = connect(settings)
    return broker, stack.enter_context(Launcher(settings, broker, only_kind))


def _open(settings: Settings, broker: Broker, launcher: Launcher, stack: ExitStack) -> "Database":
    """The database, up to date and with its sweeper."""
    from workers.queue.sweeper import Sweeper
    from workers.store.migrate import open_database

    database = open_database(settings)
    stack.callback(database.engine.dispose)
    stack.enter_context(Sweeper(settings, database, broker, launcher))
    return database


def has_local_worker(settings: Settings) -> bool:
    from workers.store import heartbeats
    from workers.store.migrate import open_database

    return any(name.startswith(name_prefix()) for name in heartbeats.names(open_database(settings)))


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"cannot listen on {settings.host}:{settings.port}: {error.strerror};"
            " choose another --host or --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
