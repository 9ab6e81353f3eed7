"""What is known for certain about the least cost."""

import math

from swarm.optimizers.exact.engine import Engine
from swarm.search.incumbent import INFEASIBLE
from swarm.search.nonlinear_program import NonlinearProgram
from swarm.state import Stateful

GAP = 1e-4


class Proof(Stateful):
    def __init__(self, program: NonlinearProgram | None) -> None:
        self.program = program
        self.own_bound = -math.inf
        """From convexity or enumeration. An infinite bound means that no point is feasible."""
        self.engine_bound, self.engine_tolerance = -math.inf, 0.0
        self.trusted = self.exhausted = False

    def note(self, engine: Engine) -> None:
        self.engine_bound = math.inf if engine.status == "infeasible" else engine.bound
        self.engine_tolerance, self.exhausted = 1e-5 * engine.unit, engine.exhausted
        self.trusted = engine.status != "inexpressible" and engine.trustworthy

    def bound(self, cost: float) -> float:
        """The greatest bound that a point of this cost does not refute."""
        bound = self.own_bound
        if self.program and bound == -math.inf:
            refuted = cost < INFEASIBLE and cost < self.engine_bound - self._blur(cost)
            sound = self.trusted and not (refuted or _lost_in_rounding(self.program, cost))
            engine = self.engine_bound if sound else -math.inf
            bound = max(self.program.least_cost, engine)
        return min(bound, cost) if cost < INFEASIBLE else bound

    def holds(self, cost: float) -> bool:
        """Whether no point can beat `cost` by more than the gap."""
        if cost >= INFEASIBLE or self.own_bound >= cost or not (program := self.program):
            return self.own_bound >= cost and cost < INFEASIBLE
        # While the engine can go on, a large constant in the cost does not widen the gap.
        scale = abs(cost) if self.exhausted else min(abs(cost), program.spread)
        allowed = max(GAP * scale, program.negligible)
        if cost - program.least_cost <= allowed:
            return True
        gap = cost - self.bound(cost)
        if abs(cost) <= program.negligible:
            return gap <= self.engine_tolerance
        return gap <= allowed and self.engine_tolerance <= 0.1 * abs(cost)

    def seconded(self, cost: float) -> bool:
        """Whether the engine has ended at this cost, but for its tolerances."""
        return self.exhausted and abs(cost - self.engine_bound) <= self._blur(cost)

    def _blur(self, cost: float) -> float:
        return GAP * abs(cost) + self.engine_tolerance


def _lost_in_rounding(program: NonlinearProgram, cost: float) -> bool:
    """Whether a cost is what is left of far larger terms. SCIP holds each part of a curved formula
    to a tolerance, however the whole is scaled, and so can prove too much of such a remainder."""
    return program.degree > 1 and program.negligible < abs(cost) < 1e-6 * min(program.spread, 1.0)
