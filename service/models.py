"""The shapes of the API's answers."""

import operator
from datetime import datetime
from functools import reduce
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, create_model

from swarm.driver import Progress
from swarm.schema import Schema
from workers.kinds import KINDS
from workers.kinds.base import Report, Spec
from workers.store.schema import State
from workers.tables import convert
from workers.tables.table import Dataset


class Fault(Report):
    """What went wrong, and where in the input."""

    detail: str
    """The cause, in words."""
    field: str | None = None
    """The dotted path to the part of the input at fault."""
    position: int | None = None
    """The character offset within that field, for a formula."""


class Problem(Fault):
    """An RFC 9457 problem document."""

    type: str = "about:blank"
    """Always `about:blank`: the status says what kind of problem it is."""
    title: str
    """The name of the status."""
    status: int
    """The HTTP status."""


class Status(Report):
    """Where a job stands."""

    state: State
    """`queued` or `running`, and in the end `succeeded`, `failed` or `cancelled`."""
    progress: Progress
    """How far it has come."""


class Callback(Report):
    """How the POST to the spec's `callback_url` has fared."""

    state: Literal["pending", "delivered", "failed"]
    """`pending` until the receiver has answered with a 2xx, or the attempts have run out."""
    attempts: int
    """How many have been begun."""
    error: str | None
    """Why the last one failed."""


class JobRecord(Status):
    """What jobs of all kinds have in common."""

    id: str
    """The job's id."""
    error: Fault | None
    """Why it failed."""
    tables: list[str]
    """The names of its long outputs."""
    callback: Callback | None = None
    """Null unless the spec has a `callback_url`."""
    created_at: datetime
    """When it was accepted."""
    started_at: datetime | None
    """When a worker first took it."""
    finished_at: datetime | None
    """When it ended."""


def _job_of(name: str, kind: type[Spec]) -> type[JobRecord]:
    fields: dict[str, Any] = {
        "kind": (Literal[name], Field(description="The kind of job.")),
        "spec": (kind, Field(description="What was asked, with every default filled in.")),
        "result": (kind.Result | None, Field(description="The answer, or the best before a stop.")),
    }
    return create_model(
        f"{name.title()}Job",
        __base__=JobRecord,
        __doc__=f"A job of kind `{name}`.",
        # It has no source, for which pydantic would search every module.
        __config__=ConfigDict(use_attribute_docstrings=False),
        **fields,
    )


_JOBS = reduce(operator.or_, (_job_of(name, kind) for name, kind in KINDS.items()))
Job: Any = Annotated[_JOBS, Field(discriminator="kind")]


class Page(Report):
    next: str | None
    """The `cursor` of the next page, or null on the last."""


class JobPage(Page):
    """Jobs, newest first."""

    items: list[Job]
    """The jobs on this page."""


class StoredDataset(convert.Description):
    """A dataset that specs can name by `id`."""

    id: str
    """The dataset's id."""
    name: str | None = None
    """The name of the uploaded file."""
    warnings: list[str] = Field(default_factory=list)
    """What the reader left out or assumed."""
    tables: list[str] = Field(default_factory=list)
    """The tables, sheets or arrays that the file holds. The option `sheet` picks any of them."""
    created_at: datetime
    """When it was stored."""


class DatasetPage(Page):
    """Uploaded datasets, newest first."""

    items: list[StoredDataset]
    """The datasets on this page."""


class Columns(Report):
    """A table."""

    columns: dict[str, list[float | str | bool | None]]
    """Lists of equal length, by column name."""
    warnings: list[str] = Field(default_factory=list)
    """For a prediction, what makes its answers doubtful. Left out if there is nothing."""


class Prediction(Schema):
    """The rows to put through a job's model."""

    dataset: Dataset
    """The rows; columns match by name."""


class Health(Report):
    """A sign of life."""

    status: Literal["ok"]
    """Always `ok`."""
