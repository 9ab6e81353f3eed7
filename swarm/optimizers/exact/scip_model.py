"""A nonlinear program as a model in SCIP (Bestuzheva and others 2023, doi:10.1145/3585516)."""

from functools import partial

import numpy as np
import pyscipopt as scip
from pyscipopt.scip import PY_SCIP_PARAMSETTING

from swarm.arrays import Floats
from swarm.optimizers.exact.expressions import Element, Expressions, InexpressibleError, Table
from swarm.optimizers.exact.jumps import Jumps
from swarm.search.nonlinear_program import NonlinearProgram
from swarm.search.variable import LARGEST_INTEGER

_MOST_LEVELS = 200
_MOST_INDICATORS = 20_000
_STRICT_MARGIN = 1e-5


class ScipModel:
    """Its variables are the program's levels, and its objective is the cost over `unit`."""

    def __init__(
        self, program: NonlinearProgram, unit: float, gap: float, light: bool, separable: bool
    ) -> None:
        """A `light` model is set up for a quick proof that a given point is the best."""
        self.program, self.unit, self.model = program, unit, scip.Model()
        model, space = self.model, program.space
        model.hideOutput()
        model.setParams({"misc/catchctrlc": False, "limits/gap": gap, "limits/memory": 2000})
        # SCIP would ask SoPlex for more digits than it has, and SoPlex would say so on stderr.
        model.setParams(
            {"constraints/nonlinear/tightenlpfeastol": False, "propagating/obbt/dualfeastol": 1e-7}
        )
        if light:
            model.setHeuristics(PY_SCIP_PARAMSETTING.OFF)
            model.setParam("propagating/obbt/freq", -1)
        self.limits = np.hstack([space.limits, program.limits[:, space.size :]])
        kinds = np.where(np.append(space.whole, np.zeros(program.size - space.size)), "I", "C")
        self.variables = [
            model.addVar(vtype=kind, lb=max(low, -1e20), ub=min(high, 1e20))
            for kind, (low, high) in zip(kinds.tolist(), self.limits.T.tolist(), strict=True)
        ]
        self._rows = {variable.ptr(): row for row, variable in enumerate(self.variables)}
        self._indicators: dict[int, list[Element]] = {}
        given = (program.graph, program.blocks, self._inputs(), self._tabulate, self._expand)
        self._jumps = Jumps(model)
        expressions = Expressions(*given, separable, self._jumps)
        cost, *rows = (element for block in program.blocks for element in expressions(block))
        self._set_objective(cost * (1 / unit))
        for ordering in space.permutations:
            columns = map(self._indicate, range(ordering.start, ordering.stop))
            for holders in zip(*columns, strict=True):
                model.addCons(scip.quicksum(holders) == 1)
        for row, element in enumerate(rows, 1):
            element = (scip.Expr() + element) * (1 / program.row_sizes[row])
            margin = _STRICT_MARGIN * program.strict[row]
            model.addCons(element == 0 if program.equal[row] else element <= -margin)

    def offer(self, values: Floats) -> None:
        """Tell SCIP of a feasible point."""
        program, model = self.program, self.model
        point, solution = program.lift(values), model.createOrigSol()
        levels = np.append(program.space.levels(values[:, None]), point[len(values) :])
        levels[: len(values)] = np.where(program.space.whole, levels[: len(values)].round(), values)
        for variable, level in zip(self.variables, levels.tolist(), strict=True):
            model.setSolVal(solution, variable, level)
        for row, indicators in self._indicators.items():
            model.setSolVal(solution, indicators[int(levels[row] - self.limits[0, row])], 1.0)
        if self._cost is not None:
            cost = program.rows(point[:, None])[0, 0] / self.unit
            model.setSolVal(solution, self._cost, float(cost))
        (model.trySol if model.getStageName() == "SOLVING" else model.addSol)(solution)

    def best(self) -> Floats | None:
        """The variables' values at SCIP's best point, which may miss a constraint by 1e-6."""
        if not self.model.getNSols():
            return None
        program, value = self.program, partial(self.model.getSolVal, self.model.getBestSol())
        levels = np.array([*map(value, self.variables)])
        if not self._jumps.made:
            return self._values(levels)
        real = {
            key: row
            for key, row in self._rows.items()
            if self.variables[row].vtype() == "CONTINUOUS"
        }
        plain, nudged = map(self._values, (levels, self._jumps.nudged(levels, real, value)))
        before, after = (program.rows(program.lift(x)[:, None]).copy() for x in (plain, nudged))
        return plain if np.allclose(before, after, 1e-9, 1e-9 * self.unit) else nudged

    def _values(self, levels: Floats) -> Floats:
        space = self.program.space
        levels = levels[: space.size]
        whole = levels.round().clip(-LARGEST_INTEGER, LARGEST_INTEGER)
        levels = np.where(space.whole, whole, levels).clip(*space.limits)
        return space.values(levels[:, None] + 0.0)[:, 0]

    def _set_objective(self, cost: Element) -> None:
        self._cost = None
        if not (isinstance(cost, float) or (isinstance(cost, scip.Expr) and cost.degree() <= 1)):
            self._cost = self.model.addVar(lb=None)
            self.model.addCons(cost <= self._cost)
        self.model.setObjective(scip.Expr() + cost if self._cost is None else self._cost)

    def _inputs(self) -> list[Element]:
        space, inputs = self.program.space, list[Element](self.variables)
        for name, options in space.options.items():
            rows = range(space.size)[space.rows[name]]
            inputs[space.rows[name]] = [Table(row, options) for row in rows]
        for name, (lows, step) in space.steps.items():
            pairs = zip(lows.tolist(), inputs[space.rows[name]], strict=True)
            inputs[space.rows[name]] = [low + step * level for low, level in pairs]
        return inputs

    def _levels(self, row: int) -> Floats:
        low, high = self.limits[:, row]
        if not high - low < _MOST_LEVELS:
            raise InexpressibleError
        return np.arange(low, high + 1, dtype=np.float64)

    def _tabulate(self, element: Element) -> Table | None:
        terms = element.terms if isinstance(element, scip.Expr) else {}
        varying = [term for term in terms if len(term)]
        if len(varying) != 1 or len(varying[0]) > 1 or varying[0][0].vtype() == "CONTINUOUS":
            return None
        if (row := self._rows.get(varying[0][0].ptr())) is None:
            return None
        shift = sum(factor for term, factor in terms.items() if not len(term))
        return Table(row, terms[varying[0]] * self._levels(row) + shift)

    def _expand(self, table: Table) -> Element:
        results, low = table.results, float(self.limits[0, table.row])
        rises = np.diff(results)
        if np.isfinite(results).all() and np.allclose(rises, rises[:1], 1e-13, 0):
            return float(results[0]) + float(rises[:1].sum()) * (self.variables[table.row] - low)
        pairs = list(zip(self._indicate(table.row), results.tolist(), strict=True))
        for indicator, result in pairs:
            if not np.isfinite(result):
                self.model.chgVarUb(indicator, 0)
        return scip.quicksum(result * x for x, result in pairs if np.isfinite(result))

    def _indicate(self, row: int) -> list[Element]:
        """A binary variable for each of a discrete variable's levels."""
        if row not in self._indicators:
            model, levels = self.model, self._levels(row).tolist()
            if model.getNVars() > self.program.size + _MOST_INDICATORS:
                raise InexpressibleError
            self._indicators[row] = indicators = [model.addVar(vtype="B") for _ in levels]
            model.addCons(scip.quicksum(indicators) == 1)
            chosen = scip.quicksum(a * b for a, b in zip(levels, indicators, strict=True))
            model.addCons(chosen == self.variables[row])
        return self._indicators[row]
