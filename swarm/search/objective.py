"""What is to be optimised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.formula.compiler import Compiler
from swarm.formula.graph import Value
from swarm.formula.program import Program
from swarm.gpu.offload import Offload
from swarm.search.constraints import Constraints
from swarm.search.nonlinear_program import NonlinearProgram
from swarm.search.outputs import OutputConstraints
from swarm.search.space import Space


class Formulas(NamedTuple):
    compiler: Compiler
    """The one that compiles the constraints too."""
    values: Sequence[Value]
    program: Program
    offload: Offload[Callable[[Floats], Floats]]


@dataclass(frozen=True)
class Objective:
    space: Space
    function: Callable[[Floats], Floats]
    """From values `(size, n)` to `n` results, both contiguous. NaN or infinity means invalid."""
    maximize: bool | tuple[bool, ...] = False
    """A tuple has an entry for each of several objectives; results then have a row for each."""
    constraints: Constraints | None = None
    relaxable: bool = True
    """Whether the function is evaluated at points that break the constraints too."""

    outputs: OutputConstraints | None = None
    """If there are any, `function` gives a further row for each output that these name."""
    formulas: Formulas | None = None
    """What `function` computes, if that is known."""
    width: Callable[[], int] = int
    """How many points at once would fill a GPU; 0 unless one is in use."""

    @classmethod
    def of_formulas(
        cls,
        space: Space,
        compiler: Compiler,
        values: Sequence[Value],
        maximize: bool | tuple[bool, ...] = False,
    ) -> "Objective":
        program = compiler.program(*values)
        function = program if len(values) > 1 else program.scalar
        formulas = Formulas(compiler, values, program, Offload("formulas", program))
        return cls(space, function, maximize, formulas=formulas, width=formulas.offload.width)

    @property
    def count(self) -> int:
        return len(self.maximize) if isinstance(self.maximize, tuple) else 1

    @property
    def constrained(self) -> bool:
        return bool(self.constraints or (self.outputs and self.outputs.count))

    @property
    def signs(self) -> Floats:
        """What turns each result into a cost."""
        return np.where(np.atleast_1d(self.maximize), -1.0, 1.0)

    @cached_property
    def program(self) -> NonlinearProgram:
        assert self.formulas
        (compiler, values, *_), signs = self.formulas, self.signs
        graph = compiler.graph
        costs = [graph.negate(v) if sign < 0 else v for v, sign in zip(values, signs, strict=True)]
        return NonlinearProgram(graph, compiler.inputs, costs, self.space, self.constraints)
