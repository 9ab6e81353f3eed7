"""What a strategy is told when its turn comes, and what it answers."""

from collections.abc import Callable
from typing import NamedTuple

from swarm.arrays import Floats, Ints
from swarm.numerics.random import Random
from swarm.optimizers.base import Optimizer, Run, Task


class Situation(NamedTuple):
    task: Task
    random: Random
    best: Floats
    cost: float
    polished: bool
    """Whether a run has converged on `best`."""
    resumable: bool
    """Whether a descent from `best` was cut short."""
    kept: Run | None
    """This strategy's last run, if it can go on."""
    found: Floats | None
    """The values at which the last run ended, if it knew them."""
    groups: list[Ints]
    """Sets of variables that can be searched apart."""
    portfolio: type[Optimizer]
    left: float
    """Evaluations still to be had."""
    seconds: float
    """The time still to be had."""
    work: float
    """That of all strategies so far."""
    turn: int
    """How often this strategy has run before."""

    def draw(self) -> float:
        return float(self.random.uniform(1)[0])


Plan = tuple[Run, float] | None
"""A run and the most evaluations that it may take; None if the strategy does not apply."""


class Strategy(NamedTuple):
    plan: Callable[[Situation], Plan]
    weight: float = 0.0
    """Its usual share of the work; at 0, it runs only when it is called for."""
    independent: bool = False
    """Whether it ignores the best point, so that its result is a second opinion."""
    descends: bool = False
    """Whether it ends where slopes are of no more use, so that no descent need follow it."""
    converges: bool = False
    """Whether it ends at a local minimum even where the cost has kinks."""
