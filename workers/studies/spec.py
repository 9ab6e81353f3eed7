"""A study's spec."""

import secrets
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from swarm.errors import InputError, unknown
from swarm.formula.compiler import Definition
from swarm.schema import Schema
from swarm.search.front import MOST_OBJECTIVES
from swarm.search.loop import Stop
from swarm.search.space import Variable
from workers.tables.table import Dataset

Direction = Literal["minimize", "maximize"]
NamedPoint = dict[str, float | str | list[float | str] | list[list[float | str]] | None]
YEAR = 366 * 86_400


class StudyStart(Schema):
    """Points to try first, and earlier trials to learn from. Copied trials count towards the
    budget, and there may be 50,000."""

    points: list[NamedPoint] = Field(default_factory=list, max_length=10_000)
    """Each gives a value for every variable."""
    job: str | None = None
    """A job with the same variables, whose best point is added to `points`."""
    study: str | None = None
    """A study with the same variables, whose recommended point is added to `points`."""
    all_trials: bool = False
    """Copies all the results of `study` instead, which must have measured the same thing. Any
    outside the new bounds or constraints are left out, with a warning."""
    dataset: Dataset | None = None
    """A table of earlier trials, with a column for each variable, each output and the value. A row
    with no value is a point to try. A study's own table `trials` will do."""
    value: str | list[str] | None = None
    """The table's column of values, or one for each objective. By default it is `value`, or
    else the only column that is left."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.points and (self.job, self.study, self.dataset) == (None, None, None):
            raise InputError("give points, a job, a study or a dataset")
        if self.all_trials and self.study is None:
            raise InputError("name the study whose trials to copy", "study")
        if self.value is not None and self.dataset is None:
            raise InputError("it names a column of start.dataset, so give that too", "value")
        return self


class StudySpec(Schema):
    """An optimisation whose points you evaluate yourself."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "variables": {
                        "temperature": {"low": 20, "high": 90},
                        "passes": {"type": "integer", "low": 1, "high": 8},
                    },
                    "direction": "maximize",
                    "stop": {"evaluations": 40},
                }
            ]
        }
    )

    variables: dict[str, Variable] = Field(min_length=1)
    """What is searched, by name."""
    direction: Direction | list[Direction] = "minimize"
    """Which way is better; a list, with one entry for each objective, asks for a Pareto front."""
    reference: list[float] | None = None
    """For the hypervolume, the worst value of interest of each objective. By default it lies
    behind the front by a tenth of its extent."""
    outputs: list[str] = Field(default_factory=list, max_length=100)
    """The names of what each trial measures beside its value."""
    constraints: list[str] = Field(default_factory=list)
    """Comparisons such as `x + y <= 1`. No point that breaks one is ever asked for, unless it
    names an output: those are learnt from the trials."""
    let: dict[str, Definition] = Field(default_factory=dict)
    """Named constants and sub-expressions for the constraints."""
    noisy: bool | None = None
    """Whether two readings at one point can differ. Left out, the study finds out."""
    start: StudyStart | None = None
    """Points to try first, or earlier trials to learn from."""
    algorithm: str = "auto"
    """Any optimiser that `GET /v1/algorithms` lists."""
    params: dict[str, Any] = Field(default_factory=dict)
    """The algorithm's settings, checked against its schema."""
    stop: Stop = Field(default_factory=Stop)
    """When the study ends. Only told trials count as `evaluations`, failed ones included. An
    iteration is `params.population` trials, or else one trial, and `seconds` run from the study's
    creation. With no rule, `auto` and `surrogate` go on until you cancel. Other optimisers spread
    their schedule over a job's default budget, so give them your real one."""
    trial_seconds: float = Field(3600, gt=0, le=YEAR)
    """How long a trial may go without a result before it is offered again."""
    seed: int = Field(default_factory=lambda: secrets.randbits(32), ge=0, lt=2**63)
    """Makes the points repeatable, given the same asks and tells. Drawn at random if left out."""
    labels: dict[str, str] | list[str] = Field(default_factory=dict)
    """Your own tags, by which the list of studies can be filtered."""

    @model_validator(mode="before")
    @classmethod
    def _explain_direction(cls, data: Any) -> Any:
        given = data.get("direction", "minimize") if isinstance(data, dict) else "minimize"
        for direction in given if isinstance(given, list) else [given]:
            if direction not in ("minimize", "maximize"):
                message = unknown("direction", str(direction), ("minimize", "maximize"))
                raise InputError(message, "direction")
        if isinstance(given, list) and not 2 <= len(given) <= MOST_OBJECTIVES:
            raise InputError(f"a list has 2 to {MOST_OBJECTIVES} directions", "direction")
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        objectives = len(self.maximize)
        if objectives > 1 and self.stop.target is not None:
            raise InputError("a target goes with one objective", "stop.target")
        if self.reference is not None and not 1 < objectives == len(self.reference):
            raise InputError("it has a value for each of several objectives", "reference")
        for place, name in enumerate(self.outputs):
            if not name or name in (*self.variables, *self.let, *self.outputs[:place]):
                raise InputError("an output needs a name of its own", f"outputs.{place}")
        return self

    @property
    def maximize(self) -> tuple[bool, ...]:
        """For each objective, whether more is better."""
        directions = self.direction if isinstance(self.direction, list) else [self.direction]
        return tuple(direction == "maximize" for direction in directions)

    @property
    def iteration(self) -> int:
        """How many trials count as one iteration."""
        return self.params.get("population") or 1

    @property
    def budget(self) -> int | None:
        """The most trials that the stop rules allow."""
        counts = self.stop.evaluations, (self.stop.iterations or 0) * self.iteration
        return min(filter(None, counts), default=None)
