"""Fitting the unknown constants of a state-space model, by its likelihood."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from swarm import state
from swarm.arrays import Floats
from swarm.driver import Monitor, Progress, drive
from swarm.errors import InputError, within
from swarm.filters.likelihood import Cost, curvature, misfit
from swarm.filters.methods import Method, choose
from swarm.fitting.curvature import uncertainty_of
from swarm.fitting.definitions import Definitions
from swarm.fitting.penalties import Function
from swarm.fitting.ties import Ties
from swarm.fitting.uncertainty import Uncertainty
from swarm.formula.compiler import Compiler
from swarm.schema import Schema
from swarm.search.loop import Reason, Search
from swarm.search.objective import Objective
from workers.kinds.base import Context, Outcome, Sources
from workers.kinds.filter.objective import Tracking
from workers.kinds.filter.report import FilterResult
from workers.kinds.filter.rows import read_rows
from workers.kinds.filter.spec import FilterSpec
from workers.kinds.fit.derived import derived_functions, ties_of
from workers.kinds.fit.naming import Naming
from workers.kinds.fit.report import FitResult, criteria
from workers.kinds.fit.warnings import Warnings
from workers.kinds.local import Local
from workers.kinds.shared.formulas import NumericColumns, check_length
from workers.kinds.shared.searching import history_of
from workers.kinds.shared.variables import VariablesSpec
from workers.tables.table import Dataset, Table, numbers

_FINER = 4  # standard errors use this many times the particles


class FilterChoice(Schema):
    """The filter that works out the likelihood of each point."""

    algorithm: str = "auto"
    """`auto`, `bootstrap` or `whale-guided`."""
    params: dict[str, Any] = Field(default_factory=dict)
    """Its settings. More particles make the likelihood less noisy, and slower."""


class Likelihood(Tracking):
    """A filter job's model, whose formulas also use the variables."""

    filter: FilterChoice = Field(default_factory=FilterChoice)
    """How its likelihood is worked out."""
    derived: dict[str, str] = Field(default_factory=dict)
    """Formulas of the variables, which the result gives with their errors and intervals."""


class LikelihoodFit:
    def __init__(
        self, spec: VariablesSpec, objective: Likelihood, dataset: Dataset, sources: Sources
    ) -> None:
        self.spec, self.objective, self.limits = spec, objective, sources.limits
        self.space = space = spec.space(self.limits)
        with within("dataset"):
            self.table = table = sources.table(dataset)
        for name in (name for name, variable in spec.variables.items() if variable.each):
            raise InputError("a filter's model has no groups", f"variables.{name}.each")
        for name in space.shapes.keys() & table.keys():
            raise InputError("a column has this name too; rename one of them", f"variables.{name}")
        self.model = model = objective.compiled(NumericColumns(table), self.limits, space.shapes)
        if not model.used & space.shapes.keys():
            raise InputError("the model uses none of the variables", "objective")
        self.rows = len(next(iter(table.values())))
        self.limits.check("job_memory_bytes", 3 * 8 * self.rows * space.size, "variables")
        self.inputs = read_rows(objective, model, table).inputs
        readings = [numbers(table, name) for name in objective.observe]
        self.skipped = int(np.isnan(readings).all(axis=0).sum())
        self.readings = int(np.isfinite(readings).sum())
        if self.skipped == self.rows:
            raise InputError("no row has a reading", "dataset")
        with within("objective.filter"):
            self.method = self._method()
        self.exact = self.method.exact(model)
        self.ties, self.derived = self._ties_and_derived()

    def defaults(self) -> dict[str, Any]:
        """What a resolved spec has in place of fields that were left open."""
        choice = self.objective.filter.model_copy(update={"params": vars(self.method.params)})
        fields: dict[str, Any] = {"objective": self.objective.model_copy(update={"filter": choice})}
        if not (self.exact or self.spec.stop.budgeted):  # noise would keep any search going
            fields["stop"] = self.spec.stop.model_copy(update={"evaluations": self._usual_budget})
        return fields

    @property
    def _usual_budget(self) -> int:
        return int(200 + 200 * self.space.dimensions)

    def _cut_short(self, search: Search) -> bool:
        limited = search.stopped_by in ("seconds", "evaluations", "iterations")
        early = self.exact or search.incumbent.evaluations < self._usual_budget
        return limited and early and not (search.optimizer and search.optimizer.confirmed())

    def run(self, context: Context) -> Outcome:
        spec, space = self.spec, self.space
        cost = misfit(self.model, self.method, self.inputs, spec.seed)
        constraints = self.ties.constraints if self.ties else None
        objective = Objective(space, partial(np.apply_along_axis, cost, 0), False, constraints)
        work = _SlowSearch(spec.new_search(objective, spec.start_values(space)), cost)
        drive(work, context, spec.stop.seconds)
        search = work.finished()
        naming, found = Naming(space, np.zeros(1, np.int64), 1), None
        tables, more = {"history": history_of(search)}, dict[str, Any]()
        if search.stopped_by != "cancelled":
            if self.exact or search.stopped_by != "seconds":
                found = self._uncertainty(work, context)
            filtered = self._filtered(search.incumbent.best)
            assert isinstance(filtered.result, FilterResult)
            tables["estimates"] = filtered.tables["estimates"]
            more = filtered.result.model_dump(include={"log_likelihood", "rmse", "warnings"})
        if self._cut_short(search):
            more["warnings"].append(
                "The search ended before it could confirm its answer, so the values may be far "
                "from the best. A larger budget under stop may find better ones."
            )
        if found:
            more["degrees_of_freedom"] = freedom = int(found.scatter.freedom[0])
            more["warnings"] += Warnings(naming).of_uncertainty(found)
            if more["log_likelihood"] is not None:
                more |= criteria(more["log_likelihood"], self.readings - freedom, self.readings)
        more |= naming.uncertainties(found, self.derived)
        result = FitResult.of(
            search, rows=self.rows - self.skipped, skipped_rows=self.skipped, **more
        )
        return Outcome(result, tables, state.dumps({}))

    def _method(self) -> Method:
        choice, model = self.objective.filter, self.model
        method = choose(choice.algorithm, choice.params)
        if not method.posterior:
            raise InputError(f"{choice.algorithm} gives no likelihood; use auto", "algorithm")
        method.check(model)
        if choice.algorithm == "auto" and not method.exact(model):
            # A cloud that could grow would spend most of the search on the worst points.
            count = vars(method.params)["particles"] or (1000 if model.size == 1 else 4000)
            given = {name: value for name, value in choice.params.items() if value is not None}
            usual = {"ess": 1 + count // 50, "extended": "particles" not in given}
            method = choose("auto", usual | given | {"particles": count})
        count = method.particles(model) * (1 if method.exact(model) else _FINER)
        self.limits.check("particle_cells", count * model.size, "params.particles")
        self.limits.check("job_memory_bytes", count * method.bytes_each(model), "params.particles")
        return method

    def _ties_and_derived(self) -> tuple[Ties | None, dict[str, Function]]:
        space, depth, done = self.space, self.limits.formula_depth, set[str]()
        compiler = Compiler(space.shapes, max_depth=depth)
        with within("objective"):
            check_length(self.objective.derived.values(), self.limits, "derived")
            define = partial(Definitions(self.objective.let, (), depth).add_to, compiler, done=done)
            derived = derived_functions(self.objective.derived, compiler, define)
        return ties_of(self.spec, compiler, define, space, self.limits), derived

    def _uncertainty(self, work: "_SlowSearch", monitor: Monitor) -> Uncertainty | None:
        best, method, noisy = work.search.incumbent.best, self.method, not self.exact
        if noisy:
            count = _FINER * method.particles(self.model)
            method = type(method)(method.params.model_copy(update={"particles": count}))
        # Another seed, since the search chose `best` partly for its luck with the first.
        cost = work.watched(misfit(self.model, method, self.inputs, self.spec.seed + 1), monitor)
        with suppress(_StoppedError), np.errstate(all="ignore"):
            hessian = curvature(cost, self.space, best, noisy)
            return uncertainty_of(
                cost, hessian, self.space, best, self.readings, noisy, self.ties, self.derived
            )
        return None

    def _filtered(self, best: Floats) -> Outcome:
        """The default filter's job on the fitted model."""
        objective = self.objective.model_dump(exclude={"filter", "derived"})
        objective["let"] |= self.space.name(best, as_floats=True)
        job = {"kind": "filter", "objective": objective, "dataset": {"id": "rows"}}
        tables: dict[str, Table] = {"rows": self.table}
        return FilterSpec.parse(job | {"seed": self.spec.seed ^ 1}).run(Local(self.limits, tables))


class _StoppedError(Exception):
    pass


class _SlowSearch:
    """A search as `Work` of one point a step, so that it stops and resumes within a batch."""

    def __init__(self, search: Search, cost: Cost) -> None:
        self.search, self.cost, self.seconds = search, cost, 0.0
        self.stopped_by: Reason | None = None
        self.costs: list[float] = []
        """Those worked out since the search was last told any."""

    def step(self) -> None:
        values, self.search.seconds = self.search.ask(), self.seconds
        self.costs.append(self.cost(values[:, len(self.costs)]))
        if len(self.costs) == values.shape[1]:
            self.search.tell(np.array(self.costs))
            self.costs, self.stopped_by = [], self.search.stopped_by

    def progress(self) -> Progress:
        return self.search.progress()

    def snapshot(self) -> bytes:
        search = np.frombuffer(self.search.snapshot(), np.uint8)
        return state.dumps([search, self.costs, self.seconds])

    def restore(self, snapshot: bytes) -> None:
        search, self.costs, self.seconds = state.loads(snapshot)
        self.search.restore(search.tobytes())
        self.stopped_by = self.search.stopped_by

    def finished(self) -> Search:
        """The search, told of whatever part of a batch was evaluated before it was stopped."""
        search = self.search
        if self.costs and not search.stopped_by:
            search.cancel(search.ask()[:, : len(self.costs)].copy())
            search.tell(np.array(self.costs))
            self.costs = []
        search.stopped_by, search.seconds = self.stopped_by, self.seconds
        return search.checked()

    def watched(self, cost: Cost, monitor: Monitor) -> Cost:
        """`cost` for use after the search. Snapshots keep its values, and a cancel raises."""
        replayed = iter(self.costs.copy())

        def function(values: Floats) -> float:
            if (earlier := next(replayed, None)) is not None:
                return earlier
            self.costs.append(cost(values))
            if not monitor.proceed(self.progress(), self.snapshot):
                raise _StoppedError
            return self.costs[-1]

        return function
