"""The rows of a fit: which of them count, their readings and weights, and their groups."""

from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.errors import InputError, unknown, within
from workers.kinds.fit.columns import Columns, Groups, Scope
from workers.kinds.fit.curve import Curve, Observation
from workers.tables.table import Table
from workers.tables.times import TimeScale


class Selection:
    """The rows that are fitted, in the order of their groups.

    A row is skipped if it has no reading with a weight and with all that its model needs. A faulty
    value fails its group, or where there are no groups the whole job.
    """

    def __init__(self, curve: Curve, table: Table, scope: Scope) -> None:
        self.curve, self.scope, self.scales = curve, scope, dict[str, TimeScale]()
        self.count, whole = len(next(iter(table.values()))), Columns(table, self.scales)
        self.groups = None
        if curve.group is not None:
            with within("group"):
                self.groups = Groups.of(table, curve.group)
        self.faults: dict[int, str] = {}
        """Why each of some groups cannot be fitted."""
        self.inputs: list[str] = []
        """The columns that the models read."""
        self._present = np.array([self._has_values(whole, part) for part in curve.observations])
        if along := curve.along():
            self._present &= (timed := self._complete([along], whole, "time"))
            self.inputs = [*dict.fromkeys([str(whole.name_of(along)), *self.inputs])]
        kept: Bools = timed if along else np.asarray(self._present.any(axis=0))
        self._whole = whole
        self._select(kept if self.groups is None else kept & (self.groups.codes >= 0))
        self.drop(np.zeros(len(self.rows), bool), "", "")

    def drop(self, faulty: Bools, fault: str, field: str) -> bool:
        """Leave out the groups with a `faulty` row, and rows of no weight; say if any were."""
        self._blame(faulty, fault, field)
        codes, weighed = self.codes, (self.roots > 0).any(axis=0)
        if self.curve.along():  # the states may need the rows between the readings
            weighed = np.isin(codes, codes[weighed])
        kept = weighed & ~np.isin(codes, [*self.faults]) if self.faults else weighed
        if kept.all():
            return False
        if not kept.any():
            reason = next(iter(self.faults.values()), None)
            raise InputError(
                f"no group can be fitted: {reason}" if reason else "every weight is 0",
                "group" if reason else "weights",
            )
        self._select(np.isin(np.arange(self.count), self.rows[kept]))
        return True

    def _has_values(self, whole: Columns, observation: Observation) -> Bools:
        target, target_field, model, model_field = observation
        present = np.ones(self.count, bool)
        texts = [
            (model, model_field),
            (target, target_field),
            (self.curve.sd, "sd"),
            (self.curve.weights, "weights"),
        ]
        for number, (text, field) in enumerate(texts):
            if isinstance(text, str):
                if number and text not in whole and get_close_matches(text, whole, cutoff=0.8):
                    _check_formula(text, field, whole, self.scope)
                with within(field):
                    # Only the model reads states. A target may be the column of the same name.
                    scope = replace(self.scope, states=()) if number else self.scope
                    names = scope.columns_in(scope.parse(text, whole), whole)
                present &= self._complete(names, whole, field)
                self.inputs += [name for name in names if not number and name not in self.inputs]
        return present

    def _complete(self, names: list[str], whole: Columns, field: str) -> Bools:
        complete = np.ones(self.count, bool)
        with within(field):
            for name in names:
                complete &= ~np.isnan(whole[name])
        return complete

    def _select(self, kept: Bools) -> None:
        curve, self.rows = self.curve, np.flatnonzero(kept)
        if not (self._present & kept).any():
            raise _NoRowsError
        self.codes, self.edges = np.zeros(len(self.rows), np.int64), np.array([0, len(self.rows)])
        if self.groups is not None:
            self.rows = self.rows[np.argsort(self.groups.codes[self.rows], kind="stable")]
            self.codes = self.groups.codes[self.rows]
            self.edges = np.flatnonzero(np.diff(self.codes, prepend=-1, append=-1))
        self.in_order = self.groups is None or bool((np.diff(self.rows) > 0).all())
        rows = slice(None) if self.in_order and kept.all() else self.rows
        self.columns, count = self._whole.at(rows), len(self.rows)
        present = self._present[:, rows]
        root = np.ones(1)
        with np.errstate(all="ignore"):
            if curve.weights:
                weights = self._real(curve.weights, "weights")
                self._blame(
                    present.any(axis=0) & ~((weights >= 0) & (weights < np.inf)),
                    "is negative or not finite",
                    "weights",
                )
                root = weights if curve.loss == "absolute" else np.sqrt(weights)
            if curve.sd:
                sd = self._real(curve.sd, "sd")
                self._blame(
                    present.any(axis=0) & (root > 0) & ~((sd > 0) & (sd < np.inf)),
                    "is not above 0, or not finite",
                    "sd",
                )
                root = root / sd
        self.roots = np.where(present & (root > 0), root, 0.0)
        self.observed = []
        for (target, field, *_), roots in zip(curve.observations, self.roots, strict=True):
            self.observed.append(self.scope.evaluate(target, self.columns, field, count))
            self._blame((roots > 0) & ~np.isfinite(self.observed[-1]), "is not finite", field)

    def _real(self, text: str | float, field: str) -> Floats:
        if np.iscomplexobj(
            values := self.scope.evaluate(text, self.columns, field, len(self.rows))
        ):
            raise InputError("the result is complex; take its abs", field)
        return values

    def _blame(self, faulty: Bools, fault: str, field: str) -> None:
        places = np.flatnonzero(faulty)
        for place in (
            places[np.unique(self.codes[places], return_index=True)[1]] if places.size else ()
        ):
            message = f"the value in row {self.rows[place] + 1} {fault}"
            if self.groups is None:
                raise InputError(message, field)
            self.faults.setdefault(int(self.codes[place]), f"under {field}, {message}")


class _NoRowsError(InputError):
    def __init__(self) -> None:
        super().__init__("no row has a value in every column in use", "dataset")


def _check_formula(text: str, field: str, columns: Columns, scope: Scope) -> None:
    """What is nearly a column's name, and no valid formula, was meant to be that name."""
    try:
        scope.evaluate(text, columns, field, len(next(iter(columns.table.values()))))
    except InputError:
        raise InputError(unknown("column", text, columns), field) from None
