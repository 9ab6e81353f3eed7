"""Costs with all that Levenberg-Marquardt needs to minimise them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting.formulas import RowFormulas
from swarm.fitting.losses import Terms
from swarm.fitting.penalties import Penalty
from swarm.fitting.row_program import NONE, RowProgram
from swarm.fitting.rows import Rows
from swarm.optimizers.local.damped_step import Coordinates, gauss_newton


@dataclass(frozen=True, kw_only=True)
class LeastSquares(ABC):
    """A cost whose curvature has the form JᵀJ.

    Points come as `(lanes, blocks, variables)`, with the group of each block beside them.
    """

    coordinates: Coordinates
    floors: Floats
    """For each group, a cost of which a tiny share is mere rounding."""
    linear: Bools
    """The variables that are solved for in closed form at each point, which makes the descent one
    of variable projection (Golub and Pereyra 1973, in Kaufman's form)."""
    penalties: tuple[Penalty, ...] = ()

    @property
    @abstractmethod
    def work(self) -> Floats:
        """Roughly the nanoseconds that a step takes for each group."""

    @abstractmethod
    def _factors(self, items: Floats, groups: Ints, slopes: Ints) -> tuple[Floats, Floats]:
        """The cost of each point and group, and its QR factor in the variables `slopes`."""

    @property
    def width(self) -> int:
        return len(self.coordinates.columns)

    @cached_property
    def moving(self) -> Bools:
        """Which variables have a column."""
        moving = np.zeros(len(self.linear), bool)
        moving[self.coordinates.columns] = True
        return moving

    @property
    def unprojected(self) -> Self:
        """Near an optimum, solving for the linear variables doubles a step and saves none."""
        return replace(self, linear=np.zeros_like(self.linear))

    def linearize(self, values: Floats, groups: Ints) -> tuple[Floats, Floats]:
        """The cost and the QR factor of each block."""
        return self._evaluate(values, groups, self.coordinates.columns)

    def costs(self, values: Floats, groups: Ints) -> Floats:
        return self._evaluate(values, groups, NONE)[0]

    def project(self, values: Floats, groups: Ints, held: Bools) -> Floats:
        """Set the linear variables of `values` to their best, and return each lane's cost."""
        by = self._linear_coordinates
        if not len(by.columns):
            return np.asarray(self.costs(values, groups).sum(axis=1))
        # From 0, since a step from a value that is far too large would lose every digit.
        np.putmask(values, self.linear & ~held, 0.0)
        costs, factors = self._evaluate(values, groups, by.columns)
        return np.asarray(np.subtract(costs.sum(axis=1), gauss_newton(values, held, factors, by)))

    def _evaluate(self, values: Floats, groups: Ints, slopes: Ints) -> tuple[Floats, Floats]:
        items = values.reshape(-1, values.shape[2])
        costs, factors = self._factors(items, groups.ravel(), slopes)
        for penalty in self.penalties:
            penalty.add(items, groups.ravel(), slopes, costs, factors)
        return costs.reshape(groups.shape), factors.reshape(groups.shape + factors.shape[1:])

    @cached_property
    def _linear_coordinates(self) -> Coordinates:
        by = self.coordinates
        linear = self.linear[by.columns]
        return by._replace(columns=by.columns[linear], own=int(linear[: by.own].sum()))


@dataclass(frozen=True, kw_only=True)
class Model(LeastSquares):
    """The sum of `terms` over `rows`."""

    formulas: RowFormulas
    terms: Terms
    rows: Rows
    programs: dict[tuple[int, bytes], tuple[Terms, RowProgram]] = field(default_factory=dict)
    """Shared with the models that are derived from this one."""

    @cached_property
    def work(self) -> Floats:
        rows, program = self.rows, self.program(self.terms, self.coordinates.columns)
        work = rows.counts * program.work + 300 + 0.5 * self.width**3
        return work + rows.states.work * (1 if rows.rough else 4) if rows.states else work

    def program(self, terms: Terms, slopes: Ints) -> RowProgram:
        if (key := (id(terms), slopes.tobytes())) not in self.programs:
            self.programs[key] = terms, RowProgram(self.formulas, terms, slopes)
        return self.programs[key][1]

    def residuals(self, values: Floats, groups: Ints) -> Floats:
        """The first target's, at the rows of each item in turn."""
        return self.rows.cells(self.program(self.terms, NONE), values, groups, slice(1, 2)).ravel()

    def _factors(self, items: Floats, groups: Ints, slopes: Ints) -> tuple[Floats, Floats]:
        return self.rows.factors(self.program(self.terms, slopes), items, groups)
