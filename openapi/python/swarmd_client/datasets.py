"""Uploading data."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from swarmd_client import encoding
from swarmd_client.connection import Connection, idempotent, path
from swarmd_client.generated.models import StoredDataset

_MOST_INLINE_CELLS = 10_000


def upload(
    http: Connection,
    data: Any,
    *,
    names: Sequence[str] | None = None,
    idempotency_key: str | None = None,
    **options: Any,
) -> StoredDataset:
    """See `Client.upload`."""
    saved = Path(data) if isinstance(data, str | os.PathLike) else None
    if saved and names is not None:
        raise ValueError("names go with an array or a frame; a file names its own columns")
    name = saved.name if saved else "table.npz"
    with saved.open("rb") if saved else encoding.to_file(data, names) as file:
        answer = http.call(
            "POST",
            path("datasets"),
            data=options,
            files={"file": (name, file)},
            headers=idempotent(idempotency_key),
        )
    dataset = StoredDataset.from_dict(answer)
    for warning in dataset.warnings:
        warnings.warn(f"{name}: {warning}", stacklevel=3)
    return dataset


@contextmanager
def for_one_request(
    http: Connection, data: Any, options: Mapping[str, Any]
) -> Iterator[tuple[dict[str, Any], Sequence[str]]]:
    """`data` as a request's `dataset`, and the warnings that have been issued about it."""
    if isinstance(data, StoredDataset):
        yield {"id": data.id}, ()
    elif not options and (columns := _few_numbers(data)):
        yield {"columns": columns}, ()
    else:
        dataset = upload(http, data, **options)
        try:
            yield {"id": dataset.id}, dataset.warnings
        finally:
            http.delete(path("datasets", dataset.id))


def _few_numbers(data: Any) -> dict[str, list[float]] | None:
    """The columns of a small table of plain numbers, which means the same in JSON as in a file."""
    names = list(data if isinstance(data, Mapping) else getattr(data, "columns", ()))
    if not names:
        return None
    import numpy as np

    columns = {}
    for name in names:
        try:
            values = np.atleast_1d(data[name])
        except ValueError:
            return None
        plain = type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "fi"
        if not (plain and 0 < values.size * len(names) <= _MOST_INLINE_CELLS):
            return None
        if not (str(name).isidentifier() and (abs(values.astype(float)) < 2**53).all()):
            return None
        columns[name] = values.astype(float).tolist()
    return columns if len(set(map(len, columns.values()))) == 1 else None
