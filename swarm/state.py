"""Saving state as plain arrays and JSON, so that loading it can never run code."""

import io
import json
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np


class Stateful:
    """An object that `dumps` can save whole, with no list of its fields.

    Its attributes are arrays, scalars, lists, dicts or other `Stateful` objects. No two of them
    may share memory, since they come back as separate copies.
    """

    _classes: ClassVar[dict[str, type["Stateful"]]] = {}

    def __init_subclass__(cls) -> None:
        Stateful._classes[_name(cls)] = cls


class Transient:
    """An object that `dumps` leaves out. It comes back as None, and its owner makes another."""


def dumps(state: object, shared: Mapping[str, object] | None = None) -> bytes:
    """`state` as an `.npz` archive: its arrays, and one JSON entry that holds the structure.

    The objects in `shared` are saved by name alone, and `loads` must be given their equals.
    """
    arrays: dict[str, Any] = {}
    names = {id(value): name for name, value in (shared or {}).items()}

    def encode(value: object) -> object:
        if id(value) in names:
            return {"$shared": names[id(value)]}
        if isinstance(value, np.generic):
            return value.item()
        if hasattr(value, "__array__"):  # it may be on a GPU
            name = f"array{len(arrays)}"
            arrays[name] = np.asarray(value)
            return {"$array": name}
        if isinstance(value, Transient):
            return None
        if isinstance(value, Stateful):
            return {"$class": _name(type(value)), "attributes": vars(value)}
        raise TypeError(f"cannot save a {type(value).__name__}")

    structure = np.frombuffer(json.dumps(state, default=encode).encode(), np.uint8)
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, structure=structure, **arrays)
    return archive.getvalue()


def loads(saved: bytes, shared: Mapping[str, object] | None = None) -> Any:
    """The inverse of `dumps`; tuples come back as lists."""
    archive = np.load(io.BytesIO(saved), allow_pickle=False)

    def decode(entry: dict[str, Any]) -> object:
        if shared and entry.keys() == {"$shared"}:
            return shared[entry["$shared"]]
        if entry.keys() == {"$array"}:
            return archive[entry["$array"]]
        if entry.keys() == {"$class", "attributes"}:
            restored = object.__new__(Stateful._classes[entry["$class"]])
            vars(restored).update(entry["attributes"])
            return restored
        return entry

    return json.loads(archive["structure"].tobytes(), object_hook=decode)


def _name(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
