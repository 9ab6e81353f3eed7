"""SCIP's branch and bound as a run of a search, a round of nodes at a time.

A round runs in a thread, so that the search can report and be cancelled meanwhile. SCIP's tree
cannot be saved, but its rounds repeat exactly, so a restored engine replays them.
"""

import logging
import math
import os
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from swarm.arrays import Floats
from swarm.numerics.kernel import clock
from swarm.optimizers.base import Run
from swarm.optimizers.exact.size import separable, trustworthy
from swarm.search.nonlinear_program import NonlinearProgram
from swarm.state import Stateful, Transient

if TYPE_CHECKING:
    from swarm.optimizers.exact.scip_model import ScipModel

_WAIT_SECONDS = 0.02


@dataclass
class Round(Stateful):
    nodes: int
    """The size of the tree at which it ends."""
    offer: Floats | None
    """The best feasible values known when it began."""
    seconds: float


class Engine(Run):
    solves = True

    def __init__(self, program: NonlinearProgram, unit: float, gap: float, light: bool) -> None:
        self.program, self.unit, self.gap, self.light = program, unit, gap, light
        self.trustworthy, self.separable = trustworthy(program), separable(program)
        self.rounds: list[Round] = []
        self.status, self.bound, self.nodes, self.work = "", -math.inf, 0, 0.0
        self.primal, self.gained = 1e20, False
        self.busy_seconds = 0.0
        """How long SCIP has run, which is what a replay has to make up."""
        self._solver: _Solver | None = None

    @property
    def exhausted(self) -> bool:
        """Whether another round would change nothing."""
        return self.status not in ("", "totalnodelimit", "timelimit")

    @property
    def replaying(self) -> bool:  # type: ignore[override]
        return not self._solver or self._solver.seconds < self.busy_seconds

    def extend(self, work: float, offer: Floats | None, seconds: float) -> None:
        """Plan a round of about this much `work`, which must end within `seconds`."""
        more = work / (self.work / self.nodes if self.nodes else 500)
        self.rounds.append(Round(self.nodes + math.ceil(more), offer, seconds))
        self.finished = False

    def ask(self, progress: float) -> Floats:
        space, solver = self.program.space, self._solver or _Solver()
        self._solver, self.values, work = solver, np.empty((space.size, 0)), self.work
        self.finished, allowed = solver.advance(self), self.rounds[-1].seconds
        self.busy_seconds = max(self.busy_seconds, solver.seconds)
        if self.finished:
            self._read(solver.model)
        self.effort = self.work - work
        if self.finished and self.status == "timelimit":
            self.effort = max(self.effort, 1e6 * allowed)
        return space.encode(self.values)

    def tell(self, costs: Floats) -> None:
        pass

    def close(self) -> None:
        if self._solver:
            self._solver.interrupt()

    def _read(self, found: "ScipModel | None") -> None:
        if found is None:
            self.status = "inexpressible"
            return
        model = found.model
        self.status, self.nodes = model.getStatus(), model.getNTotalNodes()
        self.rounds[-1].seconds = math.inf
        self.rounds[-1].nodes = min(self.rounds[-1].nodes, max(self.nodes, 1))
        if model.getStageName() in ("SOLVING", "SOLVED"):
            bound = model.getDualbound()
            self.bound = self.unit * bound if abs(bound) < 1e20 else -math.inf
            size = model.getNVars() + model.getNConss()
            each = 15 + size / 20
            work = self.nodes * (150 + size) + model.getNLPIterations() * each
            self.work = 5e3 + work * (1 if self.light or self.program.degree <= 1 else 2)
        self.gained, self.primal = model.getPrimalbound() < self.primal, model.getPrimalbound()
        offered = self.rounds[-1].offer
        if self.gained and (values := found.best()) is not None:
            self.gained = offered is None or not np.array_equal(values, offered)
            self.values = values[:, None].copy()


@cache
def _thread(process: int) -> ThreadPoolExecutor:
    """One for the life of a process: SCIP's derivatives crash once 64 threads have used them."""
    return ThreadPoolExecutor(1, "scip")


class _Solver(Transient):
    """The live model, which is brought up to the engine's last round in the background."""

    def __init__(self) -> None:
        self.model: ScipModel | None = None
        self.seconds, self._rounds, self._interrupted = 0.0, 0, False
        self._future: Future[None] | None = None

    def advance(self, engine: Engine) -> bool:
        """Wait a moment for the rounds, and say whether they are done."""
        if self._future is None:
            self._origin = clock() - self.seconds
            self._future = _thread(os.getpid()).submit(self._solve, engine)
        if wait([self._future], _WAIT_SECONDS).done:
            self._future = None
        self.seconds = clock() - self._origin
        return self._future is None

    def interrupt(self) -> None:
        """Stop the solve, or leave it to stop soon. It forgets what came before it began."""
        self._interrupted = True
        for _ in range(25):
            if self._future is None or self._future.cancel() or self._future.done():
                break
            if model := self.model:
                model.model.interruptSolve()
            wait([self._future], _WAIT_SECONDS)

    def _solve(self, engine: Engine) -> None:
        from swarm.optimizers.exact.expressions import InexpressibleError
        from swarm.optimizers.exact.scip_model import ScipModel

        try:
            self.model = self.model or ScipModel(
                engine.program, engine.unit, engine.gap, engine.light, engine.separable
            )
            model = self.model.model
            for planned in engine.rounds[self._rounds :]:
                if planned.offer is not None:
                    self.model.offer(planned.offer)
                seconds = min(model.getSolvingTime() + max(planned.seconds, 0), 1e20)
                model.setParams({"limits/totalnodes": planned.nodes, "limits/time": seconds})
                if not self._interrupted:
                    model.optimizeNogil()
                self._rounds += 1
        except (InexpressibleError, ZeroDivisionError):
            self.model = None
        except Exception:  # SCIP's own errors have no class
            logging.getLogger(__name__).warning("the search goes on without SCIP", exc_info=True)
            self.model = None
