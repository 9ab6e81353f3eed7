"""Formulas of the variables as further residuals of a fit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting.sweep import accumulate
from swarm.formula.compiler import Compiler
from swarm.formula.graph import Value
from swarm.formula.jacobians import Jacobian
from swarm.formula.structure import ancestors

_BATCH = 4_096


class Function:
    """Formulas of the variables, with their Jacobian."""

    def __init__(self, compiler: Compiler, outputs: Sequence[Value]) -> None:
        self.shape, self.count = outputs[0].shape, sum(output.size for output in outputs)
        self.size = sum(load.size for load in compiler.inputs)
        self._program = compiler.program(*outputs)
        self._jacobian = Jacobian(compiler.graph, outputs, compiler.inputs)
        steps = set(ancestors(compiler.graph, outputs))
        loads = compiler.inputs
        self.uses: Bools = np.repeat([x.step in steps for x in loads], [x.size for x in loads])
        """Which elements of the variables it may depend on."""

    def values(self, items: Floats) -> Floats:
        """For points in rows: the outputs, `(count, n)`."""
        return self._program(np.ascontiguousarray(items[:, : self.size].T)).copy()

    def __call__(self, items: Floats) -> tuple[Floats, Floats]:
        """The outputs, and their slopes, `(size, count, n)`."""
        slopes, jacobian = np.zeros((self.size, self.count, len(items))), self._jacobian
        for first in range(0, len(items) if len(jacobian.rows) else 0, _BATCH):
            points = items[first : first + _BATCH, : self.size].T
            slopes[jacobian.columns, jacobian.rows, first : first + _BATCH] = jacobian.batch(points)
        return self.values(items), slopes


class Penalty(NamedTuple):
    function: Function
    one_sided: Bools
    """Which outputs should be at most 0. The others should be 0."""
    weights: Floats
    """For each output and group."""
    margins: Floats
    """Added to each output and group, so that what is left of a violation is on the safe side."""
    aim: int | None = None
    """If given, the place in a point of a number that is subtracted from the outputs."""

    def add(
        self, items: Floats, groups: Ints, slopes: Ints, costs: Floats, factors: Floats
    ) -> None:
        gaps, jacobian = self.function(items)
        gaps += self.margins[:, groups]
        if self.aim is not None:
            gaps -= items[:, self.aim]
        weights = np.where(self.one_sided[:, None] & (gaps <= 0), 0.0, self.weights[:, groups])
        gaps *= weights
        outputs = np.concatenate([gaps[None] ** 2, jacobian[slopes] * weights, gaps[None]])
        outputs = np.ascontiguousarray(outputs.swapaxes(1, 2)).reshape(len(outputs), -1)
        accumulate(outputs, np.arange(len(items) + 1) * self.function.count, costs, factors)
