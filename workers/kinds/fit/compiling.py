"""From a fit's spec and table to its compiled `Problem`."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from swarm.arrays import Floats
from swarm.errors import InputError, within
from swarm.fitting.losses import Target
from swarm.fitting.problem import Problem, Readings
from swarm.formula.compiler import names_in
from swarm.formula.functions import CONSTANTS, FUNCTIONS
from swarm.formula.graph import constant
from swarm.formula.parser import parse
from workers.kinds.fit.curve import Curve
from workers.kinds.fit.derived import derived_functions, ties_of
from workers.kinds.fit.models import Models, scope_of
from workers.kinds.fit.selection import Selection
from workers.kinds.shared.formulas import check_length
from workers.kinds.shared.variables import VariablesSpec, as_variables
from workers.limits import Limits
from workers.tables.table import Table, match_column


class Compiled:
    """Making one checks all that can be checked before the search."""

    def __init__(self, spec: VariablesSpec, curve: Curve, table: Table, limits: Limits) -> None:
        if not spec.variables and (names := _undeclared(curve, table, limits)):
            raise InputError(f"name what is to be fitted, as in {as_variables(names)}", "variables")
        self.curve, self.space = curve, (space := spec.space(limits))
        for name in space.shapes.keys() & table.keys():
            raise InputError("a column has this name too; rename one of them", f"variables.{name}")
        _check_each(spec, curve)
        with within("objective"):
            for field in ("model", "target", "weights", "sd", "observe", "derived", "let"):
                texts = getattr(curve, field)
                check_length(texts.values() if isinstance(texts, dict) else [texts], limits, field)
            scope = scope_of(curve, space, table, limits)
        with _in_objective():
            self.selection = selection = Selection(curve, table, scope)
        while True:
            states = (
                curve.states(selection.columns.as_table(), selection.edges, space, limits)
                if curve.along()
                else None
            )
            with _in_objective():
                models = Models(curve, space, scope, selection.columns, selection.edges, states)
                if not self._drop_impossible_readings(models):
                    break
        self.models, formulas = models, models.formulas
        with within("objective"):
            self.names: list[tuple[str, float]] = []
            """For each real target: its name, and the sign by which it is shown."""
            targets, readings = self._targets(models)
            self.derived = derived_functions(curve.derived, formulas.whole, formulas.define_whole)
            balances = [
                (prediction.tree, scope.parse(target, selection.columns))
                for prediction, (target, *_) in zip(
                    models.predictions, curve.observations, strict=True
                )
            ]
        balances += [
            (parse(a, limits.formula_depth), parse(b, limits.formula_depth))
            for a, b in (states.balances if states else ())
        ]
        ties = ties_of(spec, formulas.whole, formulas.define_whole, space, limits)
        self.problem = problem = Problem(
            space, formulas, targets, readings, selection.edges, models.states, balances,
            curve.loss, curve.delta, bool(curve.sd), ties,
        )  # fmt: skip
        if not (formulas.loads or models.states):
            raise InputError(
                "the model uses none of the variables",
                f"objective.{curve.observations[0].model_field}",
            )
        width = min(int(problem.moving.sum()), 1_000) + 1
        limits.check("job_memory_bytes", 100 * width**2 * (len(selection.edges) + 30), "variables")

    def _drop_impossible_readings(self, models: Models) -> bool:
        selection = self.selection
        parts = models.predictions, self.curve.observations, selection.observed, selection.roots
        for prediction, (_, field, *_), observed, roots in zip(*parts, strict=True):
            if (law := prediction.distribution) and not np.iscomplexobj(observed):
                impossible = (roots > 0) & (law.supports(np.ascontiguousarray(observed)) == 0)
                fault = f"must be {law.family.support[1]} for a {law.name} distribution"
                if impossible.any() and selection.drop(impossible, fault, field):
                    return True
        return False

    def _targets(self, models: Models) -> tuple[list[Target], Readings]:
        curve, selection, formulas = self.curve, self.selection, models.formulas
        laws = [prediction.distribution for prediction in models.predictions]
        if any(laws) and not all(laws):
            field = curve.observations[laws.index(None)].model_field
            raise InputError(
                "give every column a distribution, such as normal(..., noise), or none", field
            )
        for field in ("sd", "loss") if any(laws) else ():
            if getattr(curve, field) not in (None, "squared"):
                raise InputError("a distribution states the noise itself; leave this out", field)
        targets, readings = [], []
        for prediction, (name, field, _, model_field), observed, roots in zip(
            models.predictions, curve.observations, selection.observed, selection.roots, strict=True
        ):
            if np.iscomplexobj(observed) != (len(prediction.parts) == 2):
                if np.iscomplexobj(observed):
                    raise InputError("the target is complex and the model is not", model_field)
                raise InputError(
                    "the model is complex; take its real, imag, abs or angle, "
                    "or give a target such as re + 1j*im",
                    model_field,
                )
            present = None
            if not (weighed := roots > 0).any():
                raise InputError("no row has a reading here, and all that its model needs", field)
            if not weighed.all():
                observed = np.where(weighed, observed, observed[weighed.argmax()])
                present = formulas.column(1.0 * weighed)
            root = constant(roots[0]) if (roots == roots[0]).all() else formulas.column(roots)
            numbers = [observed.real, observed.imag] if len(prediction.parts) == 2 else [observed]
            for part, (values, model) in enumerate(zip(numbers, prediction.parts, strict=True)):
                targets.append(
                    Target(formulas.column(values), model, root, present, prediction.distribution)
                )
                readings.append((values, roots))
                self.names.append(
                    (name, 1.0)
                    if len(numbers) == 1
                    else self._part_name(name, part, values, weighed)
                )
        return targets, Readings(*(np.array(side) for side in zip(*readings, strict=True)))

    def _part_name(
        self, target: str, part: int, values: Floats, rows: np.ndarray
    ) -> tuple[str, float]:
        """The column that a part of a complex target is, perhaps negated, or else a plain name."""
        scope, columns = self.selection.scope, self.selection.columns
        for name in scope.columns_in(scope.parse(target, columns), columns):
            for sign in (1.0, -1.0):
                same = np.array_equal(sign * columns[name][rows], values[rows])
                if same and (name, sign) not in self.names:
                    return name, sign
        word = ("real", "imag")[part]
        return (word if self.curve.observe is None else f"{word}({target})"), 1.0


def _undeclared(curve: Curve, table: Table, limits: Limits) -> list[str]:
    """The names in the models that could only be variables."""
    texts = [observation.model for observation in curve.observations]
    known = {*CONSTANTS, *FUNCTIONS, *curve.let, *curve.state_names()}
    try:
        check_length(texts, limits, "")
        names = set().union(*(names_in(parse(text, limits.formula_depth)) for text in texts))
        return sorted(name for name in names - known if not match_column(table, name))
    except InputError:
        return []


def _check_each(spec: VariablesSpec, curve: Curve) -> None:
    for name, variable in spec.variables.items():
        if not variable.each:
            continue
        field = f"variables.{name}.each"
        if curve.group is None:
            raise InputError(
                "this needs objective.group, the column that says what the groups are", field
            )
        if len(variable.shape) > 1:
            raise InputError("a matrix cannot have a value for each group", field)
        if spec.algorithm != "auto" or "permutation" in {v.type for v in spec.variables.values()}:
            raise InputError(
                "only the algorithm auto fits groups, and it takes no permutation there", field
            )


@contextmanager
def _in_objective() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.field = error.field if error.field == "dataset" else f"objective.{error.field}"
        raise
