"""Named bytes that belong to a job or a dataset."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy import Connection, bindparam, case, delete, exists, func, insert, select

from workers.store.database import check_room
from workers.store.schema import blobs

# Both databases refuse a value of about a gigabyte.
CHUNK_BYTES = 16 * 2**20

MODEL = "model"
CONTENT = "content"
SHARED = "shared"
TABLE = "table/"
PART = "part/"
CHECKPOINT = "checkpoint/"

_HELD = blobs.c.holder_id == bindparam("holder")
_PREFIXED = blobs.c.name.startswith(bindparam("prefix"))
_CHUNKS = select(blobs.c.name, blobs.c.content).where(_HELD).order_by(blobs.c.name, blobs.c.chunk)
_GET = _CHUNKS.where(blobs.c.name == bindparam("name")).with_only_columns(
    case((func.length(blobs.c.content) <= bindparam("most"), blobs.c.content))
)
_INSERT = insert(blobs)
_REMOVE = delete(blobs).where(_HELD, _PREFIXED)

_allowance: ContextVar[int | None] = ContextVar("allowance", default=None)


class OverAllowance(BaseException):
    """Unwinds work that would read more than `at_most` allows, past any `except Exception`."""


@contextmanager
def at_most(size: int) -> Iterator[None]:
    """Let `get` read only this many bytes in all, which must be less than a chunk."""
    token = _allowance.set(size)
    try:
        yield
    finally:
        _allowance.reset(token)


def put(connection: Connection, holder_id: str, contents: Mapping[str, bytes]) -> None:
    if contents:
        check_room(connection, sum(map(len, contents.values())))
    for name, content in contents.items():
        for chunk in chunks(holder_id, name, content):
            put_chunk(connection, chunk)


def chunks(holder_id: str, name: str, content: bytes) -> Iterator[dict[str, object]]:
    for chunk, start in enumerate(range(0, len(content) or 1, CHUNK_BYTES)):
        piece = content[start : start + CHUNK_BYTES]
        yield {"holder_id": holder_id, "name": name, "chunk": chunk, "content": piece}


def put_chunk(connection: Connection, chunk: Mapping[str, object]) -> None:
    connection.execute(_INSERT, chunk)


def get(connection: Connection, holder_id: str, name: str) -> bytes | None:
    left = _allowance.get()
    wanted = {"holder": holder_id, "name": name, "most": CHUNK_BYTES if left is None else left}
    pieces = connection.scalars(_GET, wanted).all()
    if None in pieces:
        raise OverAllowance
    if left is not None:
        _allowance.set(left - sum(map(len, pieces)))
    return b"".join(pieces) if pieces else None


def get_all(connection: Connection, holder_id: str, prefix: str) -> dict[str, bytes]:
    """Every blob whose name starts with `prefix`, by the rest of its name."""
    found = defaultdict(list)
    for row in connection.execute(
        _CHUNKS.where(_PREFIXED), {"holder": holder_id, "prefix": prefix}
    ):
        found[row.name.removeprefix(prefix)].append(row.content)
    return {name: b"".join(pieces) for name, pieces in found.items()}


def any_of(connection: Connection, holder_id: str) -> bool:
    return bool(connection.scalar(select(exists().where(_HELD)), {"holder": holder_id}))


def remove(connection: Connection, holder_id: str, prefix: str = "") -> None:
    connection.execute(_REMOVE, {"holder": holder_id, "prefix": prefix})


def remove_others(connection: Connection, holder_id: str, prefix: str) -> None:
    connection.execute(
        delete(blobs).where(_HELD, ~_PREFIXED), {"holder": holder_id, "prefix": prefix}
    )
