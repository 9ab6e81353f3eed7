"""Running a fit to a curve, and gathering its result, tables and model."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.errors import InputError, within
from swarm.fitting.fit import Fit
from swarm.fitting.goodness import Goodness
from swarm.fitting.row_program import NONE, RowProgram
from swarm.numerics.random import Random
from swarm.search.space import Space, Variable
from workers.kinds.base import Context, Outcome, Sources
from workers.kinds.fit import tables
from workers.kinds.fit.compiling import Compiled
from workers.kinds.fit.curve import Curve
from workers.kinds.fit.naming import Naming
from workers.kinds.fit.prediction import stored_model
from workers.kinds.fit.report import Dates, FitResult, criteria, search_fields
from workers.kinds.fit.warnings import Warnings
from workers.kinds.shared.variables import VariablesSpec
from workers.tables.table import Dataset


class CurveFit:
    def __init__(
        self, spec: VariablesSpec, curve: Curve, dataset: Dataset, sources: Sources
    ) -> None:
        with within("dataset"):
            table = sources.table(dataset)
        self.spec, self.compiled = spec, Compiled(spec, curve, table, sources.limits)
        self.problem, self.selection = self.compiled.problem, self.compiled.selection
        self.codes: Ints = self.selection.codes[self.selection.edges[:-1]]
        """The place among the labels of each group that has rows to fit."""
        self.group_count = len(self.selection.groups.labels) if self.selection.groups else 1

    @cached_property
    def space(self) -> Space:
        """That of the points under `start`, in which a variable has a value for each group."""
        variables = self.problem.space.variables
        if not self.spec.start or not any(variable.each for variable in variables.values()):
            return self.problem.space
        return Space({name: _for_groups(v, self.group_count) for name, v in variables.items()})

    def defaults(self) -> dict[str, Any]:
        return {}

    def run(self, context: Context) -> Outcome:
        spec = self.spec
        fit = Fit(
            self.problem,
            self.compiled.derived,
            self._start_points(),
            spec.stop,
            spec.seed,
            spec.new_search,
            spec.algorithm != "auto",
        )
        fit.run(context)
        with np.errstate(all="ignore"):
            if not fit.estimate.groups.size and fit.stopped_by != "cancelled":
                raise self._nothing_valid(fit)
            return self._outcome(fit)

    def _outcome(self, fit: Fit) -> Outcome:
        compiled, selection, estimate, found = (
            self.compiled,
            self.selection,
            fit.estimate,
            fit.uncertainty,
        )
        fields = search_fields(fit.runner, fit.stopped_by, estimate.value, estimate.violation)
        if not estimate.groups.size:
            return Outcome(
                FitResult(
                    **fields, best={}, standard_errors={}, rows=0, skipped_rows=selection.count
                )
            )
        naming = Naming(self.problem.space, self.codes[estimate.groups], self.group_count)
        goodness, labels = (
            Goodness(self.problem, estimate),
            selection.groups and selection.groups.labels,
        )
        rows = int(goodness.present.any(axis=0).sum())
        fields |= naming.uncertainties(found, compiled.derived)
        if found:
            fields["degrees_of_freedom"] = freedom = int(found.scatter.freedom.sum())
            if likelihood := goodness.log_likelihood():
                fields |= criteria(
                    likelihood[0], goodness.readings - freedom + likelihood[1], goodness.readings
                )
        result = FitResult.model_construct(
            **fields,
            best=naming.best(estimate.values),
            rmse=goodness.rmse,
            r2=goodness.r2,
            chi_square=float(goodness.chi_squares.sum()),
            dates={name: Dates(**scale._asdict()) for name, scale in selection.scales.items()},
            rows=rows,
            skipped_rows=selection.count - rows,
            warnings=list(Warnings(naming, labels).of_curve(compiled, fit, goodness)),
        )
        outputs = {
            "history": tables.history(fit.runner.history, result.evaluations, estimate.value),
            "residuals": tables.residuals(compiled, goodness),
        }
        if labels is not None:
            outputs["groups"] = tables.groups(compiled, goodness, naming, found)
        outputs |= tables.of_states(
            compiled, naming.spread(estimate.values)[self.codes], self.codes
        )
        return Outcome(result, outputs, stored_model(compiled, fit, goodness, naming))

    def _start_points(self) -> Floats:
        space, given = self.problem.space, self.spec.start_values(self.space)
        if given is None:
            return np.empty((0, len(self.codes), space.size))
        points = np.empty((given.shape[1], self.group_count, space.size))
        for name, rows in space.rows.items():
            part = given[self.space.rows[name]].T
            points[:, :, rows] = part.reshape(len(points), -1, rows.stop - rows.start)
        return points[:, self.codes]

    def _nothing_valid(self, fit: Fit) -> InputError:
        problem, groups = self.problem, np.arange(len(self.codes))
        states = problem.rows.states
        if states and (error := self.compiled.curve.why_invalid(states, problem.space)):
            return error
        program = RowProgram(problem.formulas, problem.terms, NONE)
        undefined = np.ones(problem.formulas.rows, bool)
        for point in problem.starts.draw(Random(0), problem.rows, np.zeros(30, np.int64), None):
            undefined &= ~np.isfinite(
                problem.rows.cells(program, np.tile(point, (len(groups), 1)), groups)[0]
            )
        if np.any(undefined) and not np.all(undefined):
            row = self.selection.rows[np.argmax(undefined)] + 1
            fault = "is NaN or infinite at every point tried; mend or leave out that row"
            message = f"the value in row {row} {fault}"
            return InputError(
                message, f"objective.{self.compiled.curve.observations[0].model_field}"
            )
        count = math.ceil(fit.runner.tally.evaluations)
        return InputError(
            f"no evaluation was valid: the objective or a constraint was NaN or infinite at all "
            f"{count:,} points tried; check the bounds, or give a guess"
        )


def _for_groups(variable: Variable, count: int) -> Variable:
    if not variable.each:
        return variable
    return variable.model_copy(update={"size": [count, *variable.shape]})
