"""A job on the service, and what it offers."""

import json
import math
import time
import warnings
from collections.abc import Callable
from typing import Any, Literal, Self, TypeVar, overload

from swarmd_client import datasets
from swarmd_client.connection import Connection, log, path
from swarmd_client.errors import ResultWarning, SwarmdError
from swarmd_client.generated.models import Progress, State
from swarmd_client.progress import progress_bar

Columns = dict[str, list[Any]]
Frame = TypeVar("Frame")

# Proxies cut a request that is silent for long.
_QUIET_POLL_SECONDS, _SHOWN_POLL_SECONDS = 25, 0.2


class Job:
    """A job as it stood when last read. Its fields are those of `GET /v1/jobs/{id}`."""

    def __init__(self, http: Connection, document: dict[str, Any]) -> None:
        self._http = http
        self._take(document)

    def _take(self, document: dict[str, Any]) -> Self:
        self.document = document
        self.id: str = document["id"]
        self.kind: str = document["kind"]
        self.state: State = document["state"]
        self.spec: dict[str, Any] = document["spec"]
        self.progress = Progress.from_dict(document["progress"])
        self.result: dict[str, Any] = document["result"] or {}
        """Empty until the job has one."""
        self.warnings: list[str] = self.result.get("warnings", [])
        """Whatever makes the result doubtful. `wait` and `Client.run` issue each as a warning."""
        self.error: str | None = document["error"] and document["error"]["detail"]
        self.tables: list[str] = document["tables"]
        return self

    def __repr__(self) -> str:
        return f"<{self.kind} job {self.id}: {self.state}>"

    @property
    def ended(self) -> bool:
        """Whether it has succeeded, failed or been cancelled."""
        return self.state not in ("queued", "running")

    def refresh(self, wait: float = 0) -> Self:
        """Read the job again, once it has ended or `wait` seconds have passed."""
        return self._take(self._http.call("GET", self._path(), params={"wait": wait}))

    def wait(self, timeout: float = math.inf, *, progress: bool | None = None) -> Self:
        """Wait until the job ends, however it does. After `TimeoutError` it is still running."""
        deadline = time.monotonic() + timeout
        with progress_bar(not self.ended and progress) as show:
            while not self.ended:
                if show:
                    show(self.state, self.progress)
                left = max(deadline - time.monotonic(), 0)
                self.refresh(min(left, _SHOWN_POLL_SECONDS if show else _QUIET_POLL_SECONDS))
                if not left and not self.ended:
                    raise TimeoutError(f"job {self.id} is still {self.state} after {timeout:g} s")
        for warning in self.warnings:
            warnings.warn(f"job {self.id}: {warning}", ResultWarning, stacklevel=2)
        return self

    def cancel(self) -> Self:
        """Stop the job, and wait until `result` holds its best so far."""
        if not self._take(self._http.call("POST", self._path("cancel"))).ended:
            log.warning("job %s is cancelled; waiting for its worker to stop", self.id)
        return self.wait(progress=False)

    def delete(self) -> None:
        """Delete the job with its outputs, stopping it if it runs."""
        self._http.delete(self._path())

    @overload
    def table(self, name: str) -> Columns: ...
    @overload
    def table(self, name: str, into: Callable[[Columns], Frame]) -> Frame: ...
    def table(self, name: str, into: Callable[[Columns], Any] = dict) -> Any:
        """One of `tables`, as lists by column or, with `into=pandas.DataFrame`, as a frame."""
        return into(self._http.call("GET", self._path("tables", name))["columns"])

    def csv(self, name: str) -> bytes:
        """One of `tables`, as a file that is safe to open in a spreadsheet."""
        return self._http.get(self._path("tables", name), params={"format": "csv"}).content

    @overload
    def predict(self, data: Any, **upload: Any) -> Columns: ...
    @overload
    def predict(self, data: Any, into: Callable[[Columns], Frame], **upload: Any) -> Frame: ...
    def predict(self, data: Any, into: Callable[[Columns], Any] = dict, **upload: Any) -> Any:
        """Put rows through the job's model. `data` and `upload` are as for `Client.upload`."""
        return into(json.loads(self._predict(data, "json", upload))["columns"])

    def predict_csv(self, data: Any, **upload: Any) -> bytes:
        """The answer of `predict`, as a file that is safe to open in a spreadsheet."""
        return self._predict(data, "csv", upload)

    def _predict(self, data: Any, format: str, upload: dict[str, Any]) -> bytes:
        with datasets.for_one_request(self._http, data, upload) as (dataset, issued):
            body, params = {"dataset": dataset}, {"format": format}
            answer = self._http.post(self._path("predict"), json=body, params=params)
        for warning in json.loads(answer.headers.get("Swarmd-Warnings", "[]")):
            if warning not in issued:
                warnings.warn(warning, stacklevel=3)
        return answer.content

    def plots(self) -> list[str]:
        """The names of the job's plots."""
        return [plot["name"] for plot in self._http.call("GET", self._path("plots"))["items"]]

    def plot(self, name: str, format: Literal["svg", "png"] = "svg") -> bytes:
        """One of `plots`, as the bytes of a file."""
        return self._http.get(self._path("plots", name), params={"format": format}).content

    def onnx(self) -> bytes:
        """The trained network, for any ONNX runtime."""
        return self._http.get(self._path("model.onnx")).content

    def _path(self, *parts: str) -> str:
        return path("jobs", self.id, *parts)


class JobFailedError(SwarmdError):
    """A job was accepted, but ended without an answer."""

    job: Job


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, raised once the job is cancelled. `job.result` holds the best so far."""

    job: Job
