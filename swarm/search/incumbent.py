"""The record of a search: from results to costs, the best point, and its history."""

import math

import numpy as np

from swarm.arrays import Floats
from swarm.errors import InputError
from swarm.numerics.functions import clip
from swarm.numerics.kernel import kernel
from swarm.state import Stateful

# Costs are finite and fall in three bands, so that any feasible point beats any infeasible one,
# which beats any invalid one, and optimisers need no case for either.
_COMPRESSED = 1e100
INFEASIBLE = 1e120
INVALID = 1e280

# An entry is kept once evaluations have grown by 1 %, so 10^13 of them fit in this many rows.
_HISTORY_ROWS = 3000
_COST, _VALUE, _VIOLATION, _INVALID_COUNT, _ROWS = range(5)


class Incumbent(Stateful):
    def __init__(self, size: int, maximize: bool) -> None:
        self.sign = -1.0 if maximize else 1.0
        self.evaluations = 0
        self.best = np.full(size, np.nan)
        self._totals = np.array([INVALID, np.nan, np.nan, 0, 0])
        self._history = np.zeros((_HISTORY_ROWS, 2))

    def enter(self, values: Floats, results: Floats, violations: Floats, costs: Floats) -> bool:
        """Fill in `costs` for a batch, and say whether it holds a new best point."""
        before = self.evaluations
        self.evaluations = before + len(results)
        winner = enter(results, violations, costs, self.sign, before, self._totals, self._history)
        if winner >= 0:
            self.best[:] = values[:, winner]
        return winner >= 0

    @property
    def record(self) -> tuple[Floats, Floats]:
        """The arrays in which the kernel `enter` keeps its totals and history."""
        return self._totals, self._history

    @property
    def value(self) -> float:
        """The objective at the best point; NaN until an evaluation is valid."""
        return float(self._totals[_VALUE])

    @property
    def violation(self) -> float:
        return float(self._totals[_VIOLATION])

    @property
    def invalid_evaluations(self) -> int:
        return int(self._totals[_INVALID_COUNT])

    def require_valid(self) -> None:
        if math.isnan(self.value):
            raise InputError(
                f"no evaluation was valid: the objective or a constraint was NaN or infinite at "
                f"all {self.evaluations:,} points tried; check the bounds"
            )

    def history(self) -> tuple[np.ndarray, Floats]:
        """Counts of evaluations, up to the last, and the best value after each."""
        rows = self._history[: int(self._totals[_ROWS])]
        if len(rows) and rows[-1, 0] < self.evaluations:
            rows = np.vstack([rows, [self.evaluations, self.value]])
        return rows[:, 0].astype(np.int64), rows[:, 1].copy()


@kernel
def enter(
    results: Floats,
    violations: Floats,
    costs: Floats,
    sign: float,
    before: int,
    totals: Floats,
    history: Floats,
) -> int:
    """Answers the place of a new best point, or -1."""
    unusual, better, least = False, False, totals[_COST]
    for i in range(results.size):
        costs[i] = sign * results[i]
        unusual |= (not abs(costs[i]) <= _COMPRESSED) | (violations[i] != 0)
        better |= costs[i] < least
    for i in range(results.size if unusual else 0):
        if not (math.isfinite(costs[i]) and violations[i] >= 0):
            costs[i] = INVALID
            totals[_INVALID_COUNT] += 1
        elif violations[i] > 0:
            costs[i] = INFEASIBLE * 1e30 * clip(violations[i], 1e-30, 1e100)
        elif abs(costs[i]) > _COMPRESSED:
            size = _COMPRESSED * (1 + math.log(abs(costs[i]) / _COMPRESSED))
            costs[i] = math.copysign(size, costs[i])

    winner = -1
    for i in range(results.size if better or unusual else 0):
        if costs[i] < least:
            winner, least = i, costs[i]
    if winner < 0:
        return -1
    totals[_COST], totals[_VALUE], totals[_VIOLATION] = least, results[winner], violations[winner]
    rows = int(totals[_ROWS])
    if rows < 2 or (history[rows - 1, 0] >= 1.01 * history[rows - 2, 0] and rows < len(history)):
        rows += 1
    history[rows - 1, 0], history[rows - 1, 1] = before + winner + 1, results[winner]
    totals[_ROWS] = rows
    return winner
