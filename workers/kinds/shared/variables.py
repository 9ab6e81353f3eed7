"""What the kinds that search the user's own variables have in common."""

from typing import Any, Self

import numpy as np
from pydantic import Field, field_validator, model_validator

from swarm.arrays import Floats
from swarm.errors import InputError, within
from swarm.formula.compiler import Compiler
from swarm.schema import Schema
from swarm.search.constraints import Constraints
from swarm.search.loop import Reason, Search
from swarm.search.space import Space, Variable
from workers.kinds.base import JobResult, Sources
from workers.kinds.shared.formulas import check_length
from workers.kinds.shared.searching import SearchSpec
from workers.limits import Limits

Element = int | float | str | None


def as_variables(names: list[str]) -> str:
    """How a spec declares the first few of `names`, with no guess and no bounds."""
    return "{" + ", ".join(f"{name[:40]}: {{}}" for name in names[:8]) + "}"


class Start(Schema):
    """Points to try first. The result is never worse than the best of them. `stop.evaluations` must
    leave room for them all."""

    points: list[dict[str, Any]] = Field(default_factory=list, max_length=10_000)
    """Each gives a value for every variable."""
    job: str | None = None
    """An earlier job with the same variables, whose best point is added to `points`."""

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.points and self.job is None:
            raise InputError("give points or a job")
        return self


class SearchResult(JobResult):
    best: dict[str, Element | list[Element] | list[list[Element]]]
    """The best point found, by variable."""
    value: float | None
    """The objective at `best`."""
    feasible: bool
    """Whether `best` meets every constraint."""
    violation: float | None
    """By how much `best` misses the constraints, in all."""
    evaluations: int
    """How many points were evaluated."""
    invalid_evaluations: int
    """How many of them gave NaN or infinity. If all did, the job fails."""
    iterations: int
    """How many batches they came in."""
    stopped_by: Reason
    """The stop rule reached; `optimal` or `infeasible` if that is proved; or `converged` if
    independent searches agreed."""
    seconds: float
    """The search's running time."""

    @classmethod
    def of(cls, search: Search, **more: Any) -> Self:
        incumbent = search.incumbent
        return cls(
            best={} if np.isnan(incumbent.value) else search.objective.space.name(incumbent.best),
            value=incumbent.value,
            feasible=incumbent.violation == 0,
            violation=incumbent.violation,
            evaluations=incumbent.evaluations,
            invalid_evaluations=incumbent.invalid_evaluations,
            iterations=search.iterations,
            stopped_by=search.stopped_by or "cancelled",
            seconds=search.seconds,
            **more,
        )


class VariablesSpec(SearchSpec):
    variables: dict[str, Variable] = Field(default_factory=dict)
    """What is searched, by the names that formulas use."""
    constraints: list[str] = Field(default_factory=list)
    """Comparisons that must hold, such as `x + y <= 1` or `sum(w) == 1`."""
    start: Start | None = None
    """Points to try first, or an earlier job whose answer to try."""

    @field_validator("variables", mode="before")
    @classmethod
    def _not_a_list(cls, variables: Any) -> Any:
        if isinstance(variables, list) and variables and all(isinstance(v, str) for v in variables):
            raise InputError(f"give a mapping, as in {as_variables(variables)}")
        return variables

    def space(self, limits: Limits) -> Space:
        if not self.variables:
            raise InputError("at least one variable is required", "variables")
        limits.check("variables", sum(v.count for v in self.variables.values()), "variables")
        return Space(self.variables)

    def compile_constraints(
        self, compiler: Compiler, space: Space, limits: Limits, sparse: bool = False
    ) -> Constraints | None:
        check_length(self.constraints, limits, "constraints")
        with within("constraints"):
            return (
                Constraints(self.constraints, compiler, space, sparse) if self.constraints else None
            )

    def resolved_for(self, space: Space, sources: Sources) -> Self:
        """With the search's defaults, and an earlier job's best point copied in, so that this
        spec can be repeated even if that job is deleted."""
        spec = self.with_search_defaults(space.dimensions, sources.limits)
        if self.start and self.start.job is not None:
            with within("start.job"):
                if not (best := sources.job(self.start.job).result.get("best")):
                    raise InputError("that job has no best point")
                values = space.nearest(space.flatten(best, exact=False))
            start = Start(points=[*self.start.points, space.name(values)])
            spec = spec.model_copy(update={"start": start})
        if spec.start and len(spec.start.points) > (spec.stop.evaluations or np.inf):
            message = f"too few to try the {len(spec.start.points):,} points under start"
            raise InputError(message, "stop.evaluations")
        spec.start_values(space)
        return spec

    def start_values(self, space: Space) -> Floats | None:
        if self.start is None:
            return None
        columns = []
        for number, point in enumerate(self.start.points):
            with within(f"start.points.{number}"):
                columns.append(space.flatten(point))
        return np.column_stack(columns)
