"""A fit's compiled formulas, rows and variables, and the models that are made of them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting import losses
from swarm.fitting.formulas import RowFormulas
from swarm.fitting.losses import Loss, Target, Terms
from swarm.fitting.model import Model
from swarm.fitting.row_program import NONE, RowProgram
from swarm.fitting.rows import Rows
from swarm.fitting.sizes import Sizes
from swarm.fitting.starts import Starts
from swarm.fitting.states import States
from swarm.fitting.ties import Ties
from swarm.formula.graph import Value, Varying, constant
from swarm.formula.parser import Node
from swarm.formula.structure import ancestors, degrees
from swarm.optimizers.local.damped_step import Coordinates
from swarm.search.space import Space

_SCALES = {"sd", "sigma", "scale"}


class Readings(NamedTuple):
    """The numbers behind the targets, `(targets, rows)`."""

    observed: Floats
    """Where a reading is missing, any valid one."""
    roots: Floats
    """As `Target.root`, and 0 where a reading is missing."""


class Problem:
    def __init__(
        self,
        space: Space,
        formulas: RowFormulas,
        targets: Sequence[Target],
        readings: Readings,
        edges: Ints,
        states: States | None,
        balances: Sequence[tuple[Node, Node]],
        loss: Loss = "squared",
        delta: float | None = None,
        known_errors: bool = False,
        ties: Ties | None = None,
    ) -> None:
        self.space, self.formulas, self.targets, self.readings = space, formulas, targets, readings
        self.loss, self.delta, self.known_errors, self.ties = loss, delta, known_errors, ties
        self.balances, graph = balances, formulas.graph
        columns = [values for values in formulas.fixed.values() if values.ndim]
        self.order = columns[0] if columns else np.arange(float(formulas.rows))
        """A column along which a pattern in the residuals would show."""
        self.is_likelihood = targets[0].distribution is not None
        self.squares = self.terms = losses.squares(graph, targets)
        self.delta_rows = slice(len(formulas.columns), None)
        """The columns that hold each target's delta, for a robust loss."""
        if self.is_likelihood:
            self.terms = losses.likelihood(graph, targets)
        elif loss != "squared":
            deltas = [formulas.column(np.ones(formulas.rows)) for _ in targets]
            scale = graph.divide(constant(1), deltas[0]) if loss == "absolute" else constant(1)
            self.terms = losses.huber(graph, targets, deltas, scale)
        self.factor = 1.0 if self.terms is self.squares else 0.5
        """From a cost to the job's value."""
        self.rows = Rows(np.array(formulas.columns).reshape(-1, formulas.rows), edges, states)
        self.programs: dict[tuple[int, bytes], tuple[Terms, RowProgram]] = {}

        variables = space.variables.values()
        self.each = np.repeat([v.each for v in variables], [v.count for v in variables])
        self.each &= space.free & (len(edges) > 2)
        self.independent = len(edges) == 2 or (self.each.any() and (self.each == space.free).all())
        """Whether each group is a problem of its own."""
        self.used = self._elements([self.terms.cost], everything=bool(states))
        if ties:
            self.used |= ties.function.uses
        self.moving = self.used & space.adjustable

    @cached_property
    def starts(self) -> Starts:
        return Starts(self.space, Sizes(self.formulas, self.balances), self.rows)

    @cached_property
    def information(self) -> Terms:
        """Those whose JᵀJ gives the covariance."""
        families = {target.distribution.name for target in self.targets if target.distribution}
        if families & losses.HEAVY_TAILED.keys():
            return losses.likelihood(self.formulas.graph, self.targets, expected=True)
        return self.terms if families else self.squares

    @cached_property
    def counts(self) -> Floats:
        """How many readings each group has."""
        return self.by_group(self.readings.roots > 0)

    @cached_property
    def noise(self) -> Bools:
        """The variables that only set the spread of a distribution."""
        laws = [target.distribution for target in self.targets if target.distribution]
        scales = [law.arguments[name] for law in laws for name in _SCALES & law.arguments.keys()]
        return self._elements(scales) & ~self._elements([target.curve for target in self.targets])

    @cached_property
    def linear(self) -> Bools:
        """As many variables as can be found in which all the curves together are linear."""
        formulas, linear = self.formulas, np.zeros(self.space.size, bool)
        curves, chosen = [target.curve for target in self.targets], list[Varying]()
        if self.rows.states or any(
            t.distribution and t.distribution.name == "wrapped_normal" for t in self.targets
        ):
            return linear
        others = ~self.moving
        for name, load in formulas.loads.items():
            span = slice(formulas.places[name], formulas.places[name] + load.size)
            if (
                self.moving[span].any()
                and max(degrees(formulas.graph, curves, [*chosen, load])) < 2
            ):
                chosen.append(load)
                linear[span] = True
            else:
                others[span] = True
        return np.asarray(linear & ~others & self._elements(curves))

    def by_group(self, values: Floats | Bools) -> Floats:
        """The sum over each group's readings of `values`, `(targets, rows)`."""
        sums: Floats = np.add.reduceat(values, self.rows.edges[:-1], axis=1, dtype=float)
        return np.asarray(sums.sum(axis=0))

    def blocks(self, groups: Ints) -> Ints:
        """`groups` as the blocks of each problem."""
        return groups[:, None] if self.independent else groups[None]

    def model(self, terms: Terms, searching: bool = False) -> Model:
        """While `searching`, positive variables step by factors, and so never reach 0."""
        starts, linear = self.starts, self.linear & (terms is self.squares)
        columns = np.flatnonzero(self.moving)
        columns = columns[np.argsort(~self.each[columns], kind="stable")]
        positive = (starts.lower >= 0) & ~self.linear & ~starts.is_place
        power = np.where((starts.log | (positive & searching)) & ~linear, 0.0, 1.0)
        power[self.noise] = 2.0  # a step of Fisher scoring in a variance is exact
        typical = np.where(linear, math.inf, starts.usual * np.where(starts.is_place, 0.2, 0.1))
        relative = np.where(self.noise, 1e3, 1.0 * ~starts.is_place)
        lower = np.where(starts.log, np.maximum(starts.lower, 1e-300), starts.lower)
        own = int(self.each[columns].sum())
        coordinates = Coordinates(
            columns, own, lower, starts.upper.copy(), power, relative, typical
        )
        floors = self.counts if self.is_likelihood and terms is not self.squares else self._rounding
        return Model(
            coordinates=coordinates,
            floors=floors,
            linear=linear,
            formulas=self.formulas,
            terms=terms,
            rows=self.rows,
            programs=self.programs,
        )

    @cached_property
    def final_model(self) -> Model:
        """For the polish and the uncertainties."""
        model = self.model(self.terms)
        return model.unprojected if 100 * len(self.counts) + self.formulas.rows > 50_000 else model

    def errors(self, rows: Rows, values: Floats, groups: Ints) -> Floats:
        """Each target's weighted residuals at the rows of `groups`; NaN for a missing reading."""
        program = self.final_model.program(self.squares, NONE)
        places = rows.places(groups)[0]
        roots = self.readings.roots[:, rows.of_all(places)]
        return np.where(roots > 0, rows.cells(program, values, groups, slice(1, None)), np.nan)

    @cached_property
    def _rounding(self) -> Floats:
        return 1e-18 * self.by_group((self.readings.observed * self.readings.roots) ** 2) + 1e-300

    def _elements(self, values: Sequence[Value], everything: bool = False) -> Bools:
        """The elements of the variables that `values` read directly, or through states."""
        formulas, steps = self.formulas, set(ancestors(self.formulas.graph, values))
        elements = np.full(self.space.size, everything)
        for name, load in formulas.loads.items():
            if isinstance(load, Varying) and load.step in steps:
                elements[formulas.places[name] :][: load.size] = True
        return elements
