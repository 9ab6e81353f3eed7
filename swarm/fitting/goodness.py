"""How well a fitted curve reproduces its readings."""

import math

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.fitting.estimation import Estimate
from swarm.fitting.losses import Residual, Terms
from swarm.fitting.problem import Problem
from swarm.fitting.row_program import NONE, RowProgram


class Goodness:
    """Its arrays are `(targets, cells)`, over the rows of the groups that were fitted, or else sums
    over each group's rows, `(targets, groups)`."""

    cells: Ints | slice
    """Picks those rows from all."""

    def __init__(self, problem: Problem, estimate: Estimate) -> None:
        self.problem, self.estimate, targets = problem, estimate, len(problem.targets)
        laws = [target.distribution for target in problem.targets if target.distribution]
        outputs = [target.curve for target in problem.targets]
        outputs += [law.mean() for law in laws] + [law.sd() for law in laws]
        terms = Terms(problem.terms.cost, [Residual(output, []) for output in outputs])
        program = RowProgram(problem.formulas, terms, NONE)
        found = problem.rows.cells(program, estimate.values, estimate.groups)
        self.starts, self.cells = problem.rows.starts(estimate.groups), slice(None)
        if self.starts[-1] < problem.formulas.rows:
            self.cells = problem.rows.places(estimate.groups)[0]
        self.observed, self.roots = (part[:, self.cells] for part in problem.readings)
        self.present, self.fitted = self.roots > 0, found[1 : 1 + targets]
        self._complete, self._weighted = self.present.all(), (self.roots != 1).any()
        self.errors = self._where_present(self.observed - self.fitted)
        for errors, law in zip(self.errors, laws, strict=False):
            if isinstance(period := law.arguments.get("period"), np.ndarray):
                errors -= period * np.round(errors / period)
        self.standardized = self.errors * self.roots if self._weighted else self.errors
        if laws:
            means, deviations = found[1 + targets :].reshape(2, targets, -1)
            gaps = np.nan_to_num((self.errors + self.fitted - means) / deviations)
            self.standardized = self._where_present(gaps * self.roots)

        self.losses: Floats = problem.factor * self._sums(found[0])
        sizes = np.tile(1.0 * np.diff(self.starts), (targets, 1))
        self.counts = sizes if self._complete else self._sums(self.present)
        self.chi_squares, self.unexplained = map(self._squares, (self.standardized, self.errors))
        # A group with variables of its own could have matched its own mean.
        sums, counts = self._sums(self._where_present(self.observed)), self.counts
        if not problem.each.any():
            sums, counts = (part.sum(axis=1, keepdims=True) for part in (sums, counts))
        means = sums / counts
        means = means.repeat(np.diff(self.starts), axis=1) if means.shape[1] > 1 else means
        self.variation = self._squares(self._where_present(self.observed - means))

    @property
    def readings(self) -> int:
        return int(self.counts.sum())

    @property
    def rmse(self) -> float:
        return math.sqrt(self.unexplained.sum() / self.readings)

    @property
    def r2(self) -> float:
        return float(1 - self.unexplained.sum() / self.variation.sum())

    def by_problem(self, sums: Floats) -> Floats:
        totals: Floats = sums.sum(axis=0)
        return totals if self.problem.independent else totals.sum(keepdims=True)

    def log_likelihood(self) -> tuple[float, int] | None:
        """With its constants, and how many levels of noise it estimates beside the variables. Least
        squares stands for normal noise, and a robust loss for no distribution."""
        problem, value = self.problem, self.estimate.value
        if problem.is_likelihood or problem.loss != "squared":
            return (-value, 0) if problem.is_likelihood else None
        weighted = self.roots[self.present] if self._weighted else 1.0
        constant = np.log(weighted).sum() - self.readings * math.log(math.tau) / 2
        if problem.known_errors:
            return float(constant - value / 2), 0
        squares, counts = self.by_problem(self.chi_squares), self.by_problem(self.counts)
        return float(constant - counts @ (np.log(squares / counts) + 1) / 2), len(counts)

    def _sums(self, values: np.ndarray) -> Floats:
        sums: Floats = np.add.reduceat(values, self.starts[:-1], axis=-1, dtype=float)
        return sums

    def _squares(self, values: Floats) -> Floats:
        if len(self.starts) == 2:  # long data, where a temporary array would take most of the time
            return np.asarray(np.einsum("tc,tc->t", values, values)[:, None])
        return self._sums(values**2)

    def _where_present(self, values: Floats) -> Floats:
        return values if self._complete else np.where(self.present, values, 0.0)
