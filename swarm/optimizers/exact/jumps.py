"""Jumps in linear expressions, such as fixed charges, as whole variables of SCIP's.

At a jump itself SCIP may take the value of either side. So its bound holds, but its point must be
nudged onto the side that it took.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pyscipopt as scip
from pyscipopt.scip import Term

from swarm.arrays import Floats
from swarm.formula.machine import Op

_MOST = 200  # more than these are a sum over data, where branching gets nowhere
_ROUNDING = 1e-14


class Jumps:
    def __init__(self, model: scip.Model) -> None:
        self._model = model
        self.made: list[tuple[Op, Any, Any]] = []
        """Each one's kind, its linear argument and its variable."""
        # A comparison over a wider range than this is left out of the linear relaxation.
        model.setParam("constraints/indicator/maxcouplingvalue", 1e7)

    def __call__(self, op: Op, first: Any, second: Any = 0.0) -> Any:
        """What stands for `op` of these, or None if nothing can."""
        gap = first - second
        if not _is_linear(gap) or len(self.made) >= _MOST:
            return None
        match op:
            case Op.FLOOR | Op.ROUND:
                return self._floor(gap + 0.5 * (op == Op.ROUND))
            case Op.SIGN:
                return self._compare(Op.LESS, -gap) - self._compare(Op.LESS, gap)
        return self._compare(op, gap)

    def nudged(
        self, levels: Floats, rows: Mapping[int, int], value: Callable[[Any], float]
    ) -> Floats:
        """`value` reads SCIP's solution, and `rows` finds the real variables in `levels`."""
        levels = levels.copy()
        for side, room in self._sides(value):
            terms, moving = [side[Term()]], {}
            for variable, factor in _factors(side):
                if (row := rows.get(variable.ptr())) is not None:
                    moving[row] = factor
                terms.append(factor * (round(value(variable)) if row is None else levels[row]))
            excess = max(sum(terms) + room * (sum(map(abs, terms)) + 1e-100), 0)
            for row, factor in moving.items():
                levels[row] -= excess / factor / len(moving)
        return levels

    def _sides(self, value: Callable[[Any], float]) -> Iterator[tuple[Any, float]]:
        """The expressions that must be below 0, and by what share of their terms."""
        for op, gap, variable in self.made:
            taken = round(value(variable))
            if op == Op.FLOOR:
                yield from ((taken - gap, _ROUNDING), (gap - taken - 1, _ROUNDING))
            elif op != Op.EQUAL:
                yield gap if taken else -gap, _ROUNDING
            elif taken:
                yield from ((gap, 0), (-gap, 0))

    def _floor(self, gap: Any) -> Any:
        whole = self._model.addVar(vtype="I", lb=None)
        self._model.addCons(gap - whole >= 0)
        self._model.addCons(gap - whole <= 1)
        self.made.append((Op.FLOOR, gap, whole))
        return whole

    def _compare(self, op: Op, gap: Any) -> Any:
        """With 0."""
        least = gap[Term()] + sum(
            factor * (x.getLbOriginal() if factor > 0 else x.getUbOriginal())
            for x, factor in _factors(gap)
        )
        if op == Op.LESS and least >= 0:
            return 0.0
        holds = self._model.addVar(vtype="B")
        self._model.addConsIndicator(gap <= 0, holds)
        self._model.addConsIndicator(-gap <= 0, holds, activeone=op == Op.EQUAL)
        self.made.append((op, gap, holds))
        return holds


def is_truth(element: Any) -> bool:
    """Whether it is a binary variable, as a comparison is, or the opposite of one."""
    if not _is_linear(element):
        return False
    ((variable, factor), *others), shift = _factors(element), element[Term()]
    return not others and variable.vtype() == "BINARY" and {shift, shift + factor} == {0, 1}


def _is_linear(element: Any) -> bool:
    return isinstance(element, scip.Expr) and element.degree() == 1 and bool(_factors(element))


def _factors(linear: Any) -> list[tuple[Any, float]]:
    return [(term[0], factor) for term, factor in linear.terms.items() if len(term) and factor]
