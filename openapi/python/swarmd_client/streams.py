"""Filtering readings as they come."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal, Self, overload

from swarmd_client.connection import Connection, idempotent, path
from swarmd_client.errors import ResultWarning
from swarmd_client.jobs import Columns, Frame

_PAGE_ROWS = 100_000


class Stream:
    """A stream. Its fields are those of `GET /v1/streams/{id}`, as they stood when last read."""

    def __init__(self, http: Connection, document: dict[str, Any]) -> None:
        self._http = http
        self._take(document)

    def _take(self, document: dict[str, Any]) -> Self:
        self.document = document
        self.id: str = document["id"]
        self.spec: dict[str, Any] = document["spec"]
        self.rows: int = document["rows"]
        """The last `t`."""
        self.latest: dict[str, Any] = document["latest"] or {}
        """The last row's estimates."""
        self.warnings: list[str] = document["warnings"]
        return self

    def __repr__(self) -> str:
        return f"<stream {self.id}: {self.rows} rows>"

    def refresh(self) -> Self:
        """Read the stream again."""
        return self._take(self._http.call("GET", self._path()))

    def send(self, row: Mapping[str, Any], *, idempotency_key: str | None = None) -> dict[str, Any]:
        """Filter one row, such as `{"gauge": 10.4}`, and return its estimates. See `send_rows`."""
        self.send_rows({name: [row[name]] for name in row}, idempotency_key=idempotency_key)
        return self.latest

    def send_rows(self, rows: Any, *, idempotency_key: str | None = None) -> Columns:
        """Filter a data frame or a mapping of columns, and return the estimates' columns.

        Retries never count a row twice. Give a key of your own to make that hold across restarts
        of your program too. The first doubt of each kind comes as a `ResultWarning`.
        """
        names = rows if isinstance(rows, Mapping) else rows.columns
        body = {"columns": {str(name): _cells(rows[name]) for name in names}}
        headers = idempotent(idempotency_key)
        answer = self._http.call("POST", self._path("rows"), body, headers=headers)
        estimates: Columns = answer["columns"]
        if min(estimates["ess"]) < 10:  # the particles may have collapsed
            known = len(self.warnings)
            for warning in self.refresh().warnings[known:]:
                warnings.warn(f"stream {self.id}: {warning}", ResultWarning, stacklevel=2)
        self.latest = {name: values[-1] for name, values in estimates.items()}
        self.rows = self.latest["t"]
        return estimates

    @overload
    def table(self, name: str = ..., *, after: int = ...) -> Columns: ...
    @overload
    def table(self, name: str, into: Callable[[Columns], Frame], *, after: int = ...) -> Frame: ...
    def table(self, name: str = "estimates", into: Any = dict, *, after: int = 0) -> Any:
        """`estimates` or `readings`, of the rows whose `t` is above `after`. As `Job.table`."""
        columns: Columns = {}
        after = max(after, self.refresh().document["first_row"] - 1)
        for start in range(after, max(self.rows, after + 1), _PAGE_ROWS):
            params = {"after": start, "limit": _PAGE_ROWS}
            page = self._http.call("GET", self._path("tables", name), params=params)
            for column, values in page["columns"].items():
                columns.setdefault(column, []).extend(values)
        return into(columns)

    def plot(self, name: str = "state", format: Literal["svg", "png"] = "svg") -> bytes:
        """A plot of the newest rows."""
        return self._http.get(self._path("plots", name), params={"format": format}).content

    def delete(self) -> None:
        """Delete the stream with its rows."""
        self._http.delete(self._path())

    def _path(self, *parts: str) -> str:
        return path("streams", self.id, *parts)


def _cells(values: Any) -> Any:
    """An array, which JSON takes with null for a missing value. NumPy's dates become text."""
    import numpy as np

    return np.array([str(c) if isinstance(c, np.datetime64) else c for c in values], object)
