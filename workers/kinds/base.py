"""What every kind of job provides, and what it may ask of the service."""

import secrets
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field

from swarm.driver import Monitor, Progress
from swarm.errors import InputError
from swarm.gpu.offload import Device, run_on
from swarm.schema import Schema
from workers.limits import Limits
from workers.tables.table import Dataset, Table


class Report(BaseModel):
    """The base of what jobs answer. A non-finite number becomes `null` in JSON."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class JobResult(Report):
    """What the result of every kind has."""

    warnings: list[str] = Field(default_factory=list)
    """Sentences on whatever makes the answer doubtful."""
    device: Literal["cpu", "gpu"] = "cpu"
    """`gpu` if the job has used a graphics card since it was last paused."""


@dataclass(frozen=True)
class Outcome:
    result: Report
    tables: dict[str, Table] = field(default_factory=dict)
    model: bytes | None = None
    """What `predict` or a continuing job needs: `swarm.state.dumps` of plain dicts and arrays."""


def outcome_on(device: Device, work: Callable[[], Outcome]) -> Outcome:
    """Do `work` with a GPU if `device` allows, and say in its result how that went."""
    outcome, usage = run_on(device, work)
    if isinstance(result := outcome.result, JobResult):
        result.device, result.warnings = usage.device, result.warnings + usage.warnings
    return outcome


@dataclass(frozen=True)
class NextRound:
    """What `gather` returns to have more parts run, and then be called again."""

    state: bytes
    """The `Context.shared` of the next round."""
    parts: int
    progress: Progress

    def __post_init__(self) -> None:
        if self.parts < 1:
            raise ValueError("a round needs at least one part")


@dataclass(frozen=True)
class EarlierJob:
    spec: "Spec"
    result: dict[str, Any]
    model: bytes | None


class Metric(NamedTuple):
    path: str
    """Where the number is in the result, as in `test.rmse`."""
    maximize: bool = False


class Sources(Protocol):
    """What a spec may refer to. A reference that leads nowhere raises `InputError`."""

    @property
    def limits(self) -> Limits: ...

    def table(self, dataset: Dataset) -> Table: ...

    def job(self, job_id: str) -> EarlierJob:
        """A job that has a result."""


class Context(Sources, Monitor, Protocol):
    """A running job's view of its worker."""

    @property
    def shared(self) -> bytes | None:
        """The `state` of the `NextRound` that began this round; None in the first."""


class Method(Protocol):
    """An entry of the catalogue of algorithms."""

    @property
    def Params(self) -> type[Schema]: ...  # noqa: N802

    @property
    def source(self) -> str: ...

    @property
    def advice(self) -> str: ...


class Spec(Schema):
    """A kind of job: subclass it, and add the class to `Problem` in `problems.py`."""

    Result: ClassVar[type[Report]]

    kind: str
    seed: int = Field(default_factory=lambda: secrets.randbits(32), ge=0, lt=2**63)
    """Makes the result repeatable. Drawn at random if left out."""
    labels: dict[str, str] | list[str] = Field(default_factory=dict)
    """Your own tags, by which the job list can be filtered."""
    callback_url: str | None = Field(None, max_length=2_000)
    """Gets a signed POST when the job ends. Its host must be one that the operator has listed."""

    @abstractmethod
    def resolve(self, sources: Sources) -> Self:
        """This spec with every default filled in, or an `InputError` if it cannot run."""

    @abstractmethod
    def run(self, context: Context) -> Outcome:
        """Do the work of a resolved spec. An `InputError` fails the job with its message."""

    @classmethod
    @abstractmethod
    def warm_ups(cls) -> Iterable[dict[str, Any]]:
        """Tiny specs that between them call every kernel of this kind, to compile or load it."""

    @classmethod
    def methods(cls) -> Mapping[str, Method]:
        """What `algorithm` may name."""
        return {}

    def metric(self) -> Metric:
        """By what a comparison judges this job, unless it is told otherwise."""
        return Metric("value")

    def abilities(self) -> list[str]:
        """Which of `predict` and `onnx` this job offers: by default, those its kind defines."""
        kind = type(self)
        return [n for n in ("predict", "onnx") if getattr(kind, n) is not getattr(Spec, n)]

    def predict(self, model: bytes, table: Table) -> Table:
        """Apply the `Outcome.model` of this spec's job to new rows."""
        raise InputError(f"a job of kind {self.kind} has no model to predict with")

    def onnx(self, model: bytes) -> bytes:
        raise InputError(f"a job of kind {self.kind} has no ONNX model")

    def parts(self) -> int:
        """If not 0, workers share the job: they call `run_part` for each, then `gather`."""
        return 0

    def in_rounds(self) -> bool:
        """Whether `gather` may return a `NextRound`, so that parts are no measure of progress."""
        return False

    def run_part(self, index: int, context: Context) -> bytes:
        raise NotImplementedError

    def gather(self, parts: list[bytes | None], context: Context) -> Outcome | NextRound:
        """Combine the parts of this round.

        After a cancel or the time limit, a part that returned nothing is None, `context.proceed`
        answers false, and this must return an `Outcome`.
        """
        raise NotImplementedError
