"""Connections and transactions, and all that differs between SQLite and PostgreSQL."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from select import POLLIN, poll
from typing import Any

from filelock import FileLock
from sqlalchemy import (
    URL,
    Connection,
    Double,
    Insert,
    Row,
    Select,
    Table,
    Update,
    create_engine,
    event,
    exc,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from swarm.errors import InputError
from workers.settings import Settings
from workers.store.disk import Disk
from workers.store.errors import UnavailableError

_TIMEOUT_SECONDS = 10
_VACUUM_PAGES = 512
_POSTGRESQL_OPTIONS = {
    "connect_timeout": 3,
    "keepalives_idle": 5,
    "tcp_user_timeout": 10_000,
    "client_encoding": "utf8",
}
# The classes of SQLSTATE for a lost connection, a read-only or timed-out transaction, a refused
# login, a deadlock, a lack of resources, a lock, a shutdown and a failure of the disk.
_PASSING_STATES = ("08", "25", "28", "40", "53", "55", "57", "58")
_READ_ONLY = "25006"
_NOT_DURABLE = "; SET LOCAL synchronous_commit = off"


class _Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(_Now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(_Now, "postgresql")
def _postgresql_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', clock_timestamp())"


NOW = _Now()
"""The database's clock, so that no two machines need agree on the time."""


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url(settings)
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self._disk = self.file and Disk(self.file)
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.file else nullcontext()
        self._locked_until = 0.0
        # A process that freezes inside a transaction must lose its locks with its lease. LOCAL,
        # since behind PgBouncer the session is another one for each transaction.
        milliseconds = round(settings.lease_seconds * 1000)
        self._begin = (
            "BEGIN IMMEDIATE"
            if self.file
            else f"BEGIN; SET LOCAL idle_in_transaction_session_timeout = {milliseconds}"
        )
        self.engine = create_engine(
            url,
            # A read is one statement; `write` opens its own transaction.
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            pool_size=8,
            max_overflow=24 if self.file else 8,
            pool_timeout=_TIMEOUT_SECONDS,
            pool_use_lifo=True,
            connect_args={"timeout": _TIMEOUT_SECONDS} if self.file else _POSTGRESQL_OPTIONS,
        )
        prepare = self._prepare_sqlite if self.file else _prepare_postgresql
        event.listen(self.engine, "connect", prepare, insert=True)
        if not self.file:
            event.listen(self.engine, "checkout", _replace_if_closed)
        event.listen(self.engine, "handle_error", _reconnect_if_read_only)
        if self._disk:
            self._disk.adjust_reserve()

    def _prepare_sqlite(self, connection: Any, record: Any) -> None:
        record.info["disk"] = self._disk
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            # SQLite refuses, without waiting, one of two processes that switch at once.
            with FileLock(f"{self.file}.lock"):
                connection.execute("PRAGMA auto_vacuum = INCREMENTAL")
                connection.execute("PRAGMA journal_mode = WAL")
        for pragma in (
            "synchronous = NORMAL",
            "foreign_keys = ON",
            "journal_size_limit = 8388608",
            # Some builds overwrite what is deleted, which takes as much room in the journal.
            "secure_delete = FAST",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except exc.TimeoutError as error:
            raise UnavailableError("all its connections are in use") from error
        except exc.DBAPIError as error:
            if _sqlite_code(error) == sqlite3.SQLITE_BUSY:
                self._locked_until = time.monotonic() + 1
            if _is_passing(error):
                raise UnavailableError(str(error.orig)) from error
            raise

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment, and that hold up no writer."""
        with self.read() as connection:
            repeatable = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            connection.exec_driver_sql("BEGIN" if self.file else repeatable)
            yield connection

    statements = read
    """For writes that each commit at once, and so hold no lock while Python waits for the GIL."""

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Connection]:
        """A transaction. Lock a job's row before its units, so that two never deadlock.

        Unless it is `durable`, PostgreSQL does not wait for the disk. For SQLite, see `flush`.
        """
        if self._disk:
            self._disk.check_room()
        with self._transaction("" if durable or self.file else _NOT_DURABLE) as connection:
            yield connection

    @contextmanager
    def deleting(self) -> Iterator[Connection]:
        """A transaction that works on a full disk too, and then gives back the space it freed."""
        if self._disk:
            self._disk.adjust_reserve()
        with self._transaction() as connection:
            yield connection
        if self._disk:
            with suppress(UnavailableError):  # The next deletion tries again.
                self._shrink()
            self._disk.adjust_reserve()

    @contextmanager
    def _transaction(self, settings: str = "") -> Iterator[Connection]:
        with self._writer:
            # Writers that have queued behind one that timed out must not each wait as long again.
            if time.monotonic() < self._locked_until:
                raise UnavailableError("database is locked")
            with self.read() as connection:
                connection.exec_driver_sql(self._begin + settings)
                yield connection
                connection.commit()

    def _shrink(self) -> None:
        """Cut the free pages off SQLite's file, in steps that other writers can come between."""
        with self.read() as connection:
            free = connection.exec_driver_sql("PRAGMA freelist_count").scalar_one()
        # A little is left, as the next writes will need it anyway.
        for _ in range(0, free if free > _VACUUM_PAGES // 2 else 0, _VACUUM_PAGES):
            with self._transaction() as connection:
                for _ in range(_VACUUM_PAGES):  # Python's driver frees one page a statement.
                    connection.exec_driver_sql("PRAGMA incremental_vacuum(1)").close()
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").close()

    def flush(self) -> None:
        """Make what is committed survive a power cut, as it already survives a killed process.

        SQLite would do this inside every commit, with all other writers waiting. Only what users
        hand in needs it, since lost work is done again.
        """
        if self.file:
            with suppress(FileNotFoundError), Path(f"{self.file}-wal").open("rb") as journal:
                os.fsync(journal.fileno())


class Returning:
    """A change that gives back the row that it made, also where SQLite has no `RETURNING`."""

    def __init__(self, change: Insert | Update, lookup: Select[*tuple[Any, ...]]) -> None:
        """`lookup` finds that row afterwards, by the same parameters."""
        self._change, self._lookup = change, lookup
        self._both = change.returning(*lookup.selected_columns)

    def execute(self, connection: Connection, values: Mapping[str, Any]) -> Row[Any]:
        if connection.dialect.insert_returning:
            return connection.execute(self._both, values).one()
        connection.execute(self._change, values)
        return connection.execute(self._lookup, values).one()


def check_room(connection: Connection, size: int) -> None:
    if disk := connection.info.get("disk"):
        disk.check_room(size)


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that takes an `ON CONFLICT` clause."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _prepare_postgresql(connection: Any, _: object) -> None:
    # A pooler such as PgBouncer makes up the process id that it reports at login. It shares
    # sessions between clients, whose prepared statements would collide.
    threshold, connection.prepare_threshold = connection.prepare_threshold, None
    if connection.execute("SELECT pg_backend_pid()").fetchone() == (connection.info.backend_pid,):
        connection.prepare_threshold = threshold
    connection.commit()


def _replace_if_closed(connection: Any, *_: object) -> None:
    """An idle connection hears from the server only when that closes it. Looking for this costs
    no round trip, as a ping would; keepalives find a server that has vanished."""
    listening = poll()
    listening.register(connection, POLLIN)
    if listening.poll(0):
        raise exc.DisconnectionError


def _reconnect_if_read_only(context: ExceptionContext) -> None:
    """After a failover only new connections reach the server that can write."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
        context.is_disconnect = True


def _sqlite_code(error: exc.DBAPIError) -> int:
    return getattr(error.orig, "sqlite_errorcode", 0) & 0xFF


def _is_passing(error: exc.DBAPIError) -> bool:
    """Whether the fault is in the database's state, and not in the statement."""
    if state := getattr(error.orig, "sqlstate", None):
        return bool(state.startswith(_PASSING_STATES)) or error.connection_invalidated
    if _sqlite_code(error) == sqlite3.SQLITE_ERROR:
        return False
    passing = exc.OperationalError | exc.InterfaceError
    return isinstance(error, passing) or error.connection_invalidated


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return URL.create("sqlite", database=str(settings.data_dir.resolve() / "swarmd.db"))
    with suppress(exc.ArgumentError, ValueError):
        url = make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    raise InputError(
        "expected postgresql://user:password@host/database or sqlite:///file", "SWARMD_DATABASE_URL"
    )
