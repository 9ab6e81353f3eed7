"""The everyday tasks, each in one call."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol, Self
from uuid import uuid4

from swarmd_client import datasets, encoding
from swarmd_client.connection import Connection, idempotent, path
from swarmd_client.errors import UnreachableError
from swarmd_client.generated import AuthenticatedClient
from swarmd_client.generated.models import State, StoredDataset
from swarmd_client.jobs import Interrupted, Job, JobFailedError
from swarmd_client.streams import Stream
from swarmd_client.studies import Study, spelled


class _Generated(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


Spec = Mapping[str, Any] | _Generated
Variables = Mapping[str, Sequence[float | str] | Mapping[str, Any]]
"""By name: a tuple `(low, high)` for a real number, a list of options, or a spec's fields."""

_DEFAULT_EVALUATIONS = 100


class Client:
    """A swarmd service. One client may be shared between threads.

    `url` and `key` default to `SWARMD_URL` (or else http://127.0.0.1:8000) and `SWARMD_API_KEY`.
    A request is repeated for up to `patience` seconds while the service is away or busy.
    `options`, such as `verify`, go to `httpx.Client`.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        patience: float = 60,
        **options: Any,
    ) -> None:
        url = url or os.environ.get("SWARMD_URL") or "http://127.0.0.1:8000"
        key = os.environ.get("SWARMD_API_KEY", "") if key is None else key
        self.http = Connection(url, key, patience, **options)
        self.generated = AuthenticatedClient(url, token="").set_httpx_client(self.http)
        """For the `sync` functions of `swarmd_client.generated.api`, with retries and errors."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()

    def run(self, spec: Spec, data: Any = None, *, progress: bool | None = None) -> Job:
        """Submit a spec and wait for its job, with a progress bar on a terminal or in a notebook.

        Raises `JobFailedError` if the job fails. Ctrl-C cancels it, and raises `Interrupted`.
        """
        spec, key, job = self._with_data(spec, data), uuid4().hex, None
        try:
            job = self.submit(spec, idempotency_key=key, wait=0.2)
            job.wait(progress=progress)
        except KeyboardInterrupt:
            # If the answer was cut off, the key finds the job that would otherwise run on.
            job = (job or self.submit(spec, idempotency_key=key)).cancel()
            interruption = Interrupted(f"job {job.id} is {job.state}")
            interruption.job = job
            raise interruption from None
        except UnreachableError as error:
            if job:
                error.add_note(f"The job's id is {job.id}; it may still be running.")
            raise
        if job.state == "failed":
            failure = JobFailedError(job.error)
            failure.job = job
            raise failure
        return job

    def submit(
        self, spec: Spec, data: Any = None, *, idempotency_key: str | None = None, wait: float = 0
    ) -> Job:
        """Queue a spec. `data`, as for `upload` or already uploaded, replaces the spec's own.

        Retries never make a second job. Give a key of your own to make that hold across restarts
        of your program too.
        """
        spec, headers = self._with_data(spec, data, idempotency_key), idempotent(idempotency_key)
        document = self.http.call(
            "POST", path("jobs"), spec, headers=headers, params={"wait": wait}
        )
        return Job(self.http, document)

    def validate(self, spec: Spec, data: Any = None) -> dict[str, Any]:
        """The spec with every default filled in, or `RefusedError`. Runs nothing."""
        return dict(self.http.call("POST", path("jobs", "validate"), self._with_data(spec, data)))

    def job(self, id: str) -> Job:
        """The job with this id."""
        return Job(self.http, self.http.call("GET", path("jobs", id)))

    def jobs(
        self, *, state: State | None = None, kind: str | None = None, label: Sequence[str] = ()
    ) -> Iterator[Job]:
        """Your jobs, newest first, read a page at a time. A label is `name` or `name=value`."""
        found = self._pages("jobs", state=state, kind=kind, label=label)
        return (Job(self.http, document) for document in found)

    def upload(
        self,
        data: Any,
        *,
        names: Sequence[str] | None = None,
        idempotency_key: str | None = None,
        **options: Any,
    ) -> StoredDataset:
        """Store a file by its path, a data frame, an array or a mapping of columns.

        An array's columns are `c1`, `c2`, ... unless `names` are given. `options`, such as
        `sheet` or `decimal`, say how to read a file. What the reader assumed comes as warnings.
        """
        return datasets.upload(
            self.http, data, names=names, idempotency_key=idempotency_key, **options
        )

    def datasets(self) -> Iterator[StoredDataset]:
        """Your uploads, newest first."""
        return map(StoredDataset.from_dict, self._pages("datasets"))

    def delete_dataset(self, dataset: StoredDataset | str) -> None:
        """Delete an upload. Uploads stay until then, except one that `predict` makes for itself."""
        self.http.delete(path("datasets", dataset if isinstance(dataset, str) else dataset.id))

    def minimize(
        self,
        function: Callable[..., Any],
        variables: Variables,
        *,
        evaluations: int | None = None,
        workers: int = 1,
        catch: type[Exception] | tuple[type[Exception], ...] = (),
        progress: bool | None = None,
        **fields: Any,
    ) -> Study:
        """Find where `function(**point)` is least, calling it here. See `Study.optimize`.

        `fields`, such as `constraints`, `algorithm`, `seed` or `direction="maximize"`, are the
        study's. Without `evaluations` or a `stop`, it ends after 100 evaluations.
        """
        stop = dict(fields.pop("stop", None) or {})
        if evaluations is not None or not stop:
            stop["evaluations"] = _DEFAULT_EVALUATIONS if evaluations is None else evaluations
        study = self.create_study(variables, stop=stop, **fields)
        return study.optimize(function, workers=workers, catch=catch, progress=progress)

    def create_study(self, variables: Variables, **fields: Any) -> Study:
        """A study to `ask` and `tell`. `fields` are those of `POST /v1/studies`."""
        spec = {"variables": {name: spelled(name, x) for name, x in variables.items()}} | fields
        return Study(self.http, self.http.call("POST", path("studies"), spec))

    def study(self, id: str) -> Study:
        """The study with this id."""
        return Study(self.http, self.http.call("GET", path("studies", id)))

    def studies(self, *, state: str | None = None, label: Sequence[str] = ()) -> Iterator[Study]:
        """Your studies, newest first."""
        found = self._pages("studies", state=state, label=label)
        return (Study(self.http, document) for document in found)

    def create_stream(self, spec: Spec, *, idempotency_key: str | None = None) -> Stream:
        """A stream to `send` readings to, from a filter's spec without its dataset.

        With a key of your own, a program that restarts gets the same stream again.
        """
        headers = idempotent(idempotency_key)
        return Stream(self.http, self.http.call("POST", path("streams"), spec, headers=headers))

    def stream(self, id: str) -> Stream:
        """The stream with this id."""
        return Stream(self.http, self.http.call("GET", path("streams", id)))

    def streams(self, *, label: Sequence[str] = ()) -> Iterator[Stream]:
        """Your streams, newest first."""
        return (Stream(self.http, document) for document in self._pages("streams", label=label))

    def _pages(self, collection: str, **filters: Any) -> Iterator[dict[str, Any]]:
        params = {name: value for name, value in filters.items() if value}
        while True:
            page = self.http.call("GET", path(collection), params=params)
            yield from page["items"]
            if page["next"] is None:
                return
            params["cursor"] = page["next"]

    def _with_data(self, spec: Spec, data: Any, key: str | None = None) -> Spec:
        if data is None:
            return spec
        document: dict[str, Any] = json.loads(encoding.to_json(spec))
        if not isinstance(data, StoredDataset):
            data = self.upload(data, idempotency_key=key)
        for taker in _takers(document):
            taker.pop("simulate", None)
            taker["dataset"] = {"id": data.id}
        return document


def _takers(spec: dict[str, Any]) -> list[dict[str, Any]]:
    """Who gets the data: the spec, or a comparison's problems that lack any, or else all."""
    match spec:
        case {"kind": "compare", "objective": {"problems": dict(named)}}:
            problems = [problem for problem in named.values() if isinstance(problem, dict)]
            having = [p for p in problems if p.get("dataset") or p.get("simulate")]
            lacking = [p for p in problems if p not in having and p.get("kind") != "optimize"]
            return lacking or having or problems
    return [spec]
