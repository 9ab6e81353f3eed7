"""The one loop: budget, decoding, feasibility, best so far, stop reason and checkpoint."""

import math
from typing import Literal, Self, cast

import numpy as np
from pydantic import Field

from swarm import driver, state
from swarm.arrays import Floats
from swarm.driver import Monitor, Progress, drive
from swarm.numerics.random import Random
from swarm.optimizers.base import Optimizer, Settings, Task, Terms
from swarm.optimizers.parallel_swarm import ParallelSwarm
from swarm.schema import Schema
from swarm.search import card_evaluation, swarm_loop
from swarm.search.front import Front
from swarm.search.incumbent import Incumbent
from swarm.search.objective import Objective
from swarm.threads import WORTHWHILE

Reason = Literal[
    "evaluations", "iterations", "seconds", "target", "stall", "optimal", "infeasible",
    "converged", "cancelled",
]  # fmt: skip


class Stop(Schema):
    """When to stop. The first rule reached wins. With no `evaluations`, `iterations` or `seconds`,
    `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
    variable, up to a million."""

    evaluations: int | None = Field(None, ge=1, le=10**13)
    """At most this many evaluations of the objective. A formula's derivatives count with its value,
    and the work of the exact solver does not count."""
    iterations: int | None = Field(None, ge=1, le=10**13)
    """At most this many batches of evaluations; for a swarm, generations."""
    seconds: float | None = Field(None, gt=0)
    """At most about this much running time."""
    target: float | None = None
    """Once a feasible point is at least this good."""
    stall: int | None = Field(None, ge=1, le=10**13)
    """After this many iterations with no better point."""

    @property
    def budgeted(self) -> bool:
        return bool(self.evaluations or self.iterations or self.seconds)

    def completed(self, method: type[Optimizer], dimensions: int) -> Self:
        """With a default budget, unless there is one or `method` can tell when to stop."""
        if self.budgeted or method.stops_itself:
            return self
        return self.model_copy(update={"evaluations": min(15_000 + 5_000 * dimensions, 10**6)})


class Search:
    """Drives an optimiser: with `run`, or with `ask` and `tell` where the caller evaluates."""

    def __init__(
        self,
        objective: Objective,
        method: type[Optimizer],
        params: Settings,
        stop: Stop,
        seed: int,
        start: Floats | None = None,
    ) -> None:
        """`start` holds values to try first, one column per point."""
        space = objective.space
        self.objective, self.stop = objective, stop.completed(method, space.dimensions)
        task = Task(
            box=space.box,
            grain=space.grain,
            evaluations=self.stop.evaluations,
            iterations=self.stop.iterations,
            budgeted=self.stop.budgeted,
            inequalities=(objective.constraints.inequalities if objective.constraints else 0)
            + (objective.outputs.count if objective.outputs else 0),
            objectives=objective.count,
            objective=objective,
        )
        size, sense = space.size, objective.maximize
        self.incumbent = Front(size, sense) if isinstance(sense, tuple) else Incumbent(size, sense)
        self.optimizer = method(task, params, Random(seed)) if space.dimensions else None
        self.iterations = self.improved_at = 0
        self.seconds = 0.0
        self.outputs: Floats | None = None
        """What else was measured at the best point."""
        self.stopped_by: Reason | None = None
        if not np.isnan(space.guess).all():
            guess = space.first_guess()[:, None]
            start = guess if start is None else np.hstack([start, guess])
        self._start = None if start is None else space.encode(start)
        if not space.dimensions:
            self._start = np.empty((0, 1))
        self._solved = False
        self._asked: Floats | None = None
        self._waiting: list[Floats] = []
        """Portions of the next batch that are yet to be moved onto the equalities."""
        self._repaired: list[Floats] = []
        self._costs: Floats = np.empty(0)
        self._feasible: Floats = np.empty(0)
        self.budget = self.stop.evaluations or math.inf
        self._rounds = self.stop.iterations or math.inf
        self._timed = not (self.stop.evaluations or self.stop.iterations) and self.stop.seconds
        self._patience = self.stop.stall or math.inf
        self._may_run_ahead = issubclass(method, ParallelSwarm) and self.stop.target is None

    @property
    def front(self) -> Front:
        """The incumbent of a search with several objectives."""
        assert isinstance(self.incumbent, Front)
        return self.incumbent

    @property
    def fraction(self) -> float:
        """The share of the budget used. Time counts only if it is the sole budget, since it
        would make the optimisers' schedules unrepeatable."""
        if self._timed:
            return min(self.seconds / self._timed, 1.0)
        spent, done = self.incumbent.evaluations / self.budget, self.iterations / self._rounds
        return spent if spent > done else done

    def ask(self) -> Floats:
        """Values to evaluate, `(size, n)`: the same ones, until they are told."""
        while self._asked is None:
            self._prepare()
        return self._asked

    def _prepare(self) -> None:
        """Make the next batch or, since equalities can make that slow, one portion of it."""
        space, constraints = self.objective.space, self.objective.constraints
        if not self._waiting:
            points, values, optimizer = self._start, None, self.optimizer
            if points is None and optimizer and not optimizer.delegates:
                points = optimizer.ask(self.fraction)
            elif points is None and optimizer:
                points, values = self._ask_portfolio(optimizer)
            assert points is not None
            if points.shape[1] > (left := self.budget - self.incumbent.evaluations):
                points, values = np.asarray(points)[:, : int(left)].copy(), None
            if not constraints or self._solved or not constraints.repairable:
                self._asked = space.decode(points) if values is None else values
                return
            self._waiting = constraints.portions(points)
        assert constraints
        self._repaired.append(constraints.repair(self._waiting.pop(0)))
        if not self._waiting:
            self._take_repaired()

    def _ask_portfolio(self, optimizer: Optimizer) -> tuple[Floats, Floats | None]:
        """Its next points, and their values if the run that made them knows those."""
        optimizer.seconds_left = (self.stop.seconds or math.inf) - self.seconds
        points, run = optimizer.ask(self.fraction), optimizer.active
        self._solved, optimizer.inspects = run.solves, run.inspects
        self.incumbent.evaluations += run.evaluated
        return points, run.values

    def _take_repaired(self) -> None:
        self._asked = self.objective.space.decode(np.hstack(self._repaired))
        self._waiting, self._repaired = [], []

    def tell(self, results: Floats) -> None:
        """Take the objective's results at the values last asked."""
        values, self._asked = self._asked, None
        incumbent, optimizer, objective = self.incumbent, self.optimizer, self.objective
        assert values is not None
        outputs = excess = None
        if objective.outputs:
            results, outputs = np.split(results, [objective.count])
            results = results if objective.count > 1 else results[0]
            excess = objective.outputs.excess(values, outputs)
        if results.size != self._costs.size:
            self._costs, self._feasible = np.empty(results.shape), np.zeros(values.shape[1])
        violations = self._feasible if excess is None else np.maximum(excess, 0).sum(axis=0)
        if objective.constraints:
            solved = self._solved or self._start is not None
            violations = violations + objective.constraints.violation(values, solved)
        self.iterations += 1
        if incumbent.enter(values, results, violations, self._costs):
            self.improved_at = self.iterations
            if outputs is not None and objective.count == 1:
                self.outputs = outputs[:, self._costs.argmin()].copy()
            target = self.stop.target
            reached = target is not None and incumbent.sign * (incumbent.value - target) <= 0
            if reached and not incumbent.violation:
                self.stopped_by = "target"

        if self.stopped_by:
            return
        if incumbent.evaluations >= self.budget:
            self.stopped_by = "evaluations"
        elif self.iterations >= self._rounds:
            self.stopped_by = "iterations"
        elif self.iterations - self.improved_at >= self._patience:
            self.stopped_by = "stall"
        elif optimizer is None:
            self.stopped_by = "infeasible" if incumbent.violation else "optimal"
        elif self._start is not None:
            optimizer.warm_start(self._start[:, np.lexsort(np.atleast_2d(self._costs))])
            self._start = None
        else:
            if optimizer.inspects:
                optimizer.inspect(self._terms(values, results, excess))
            optimizer.tell(self._costs)
            if optimizer.finished:
                self.stopped_by = optimizer.reason

    def _terms(self, values: Floats, results: Floats, measured: Floats | None) -> Terms:
        constraints, incumbent = self.objective.constraints, self.incumbent
        rows = [constraints.excess(values)] if constraints and constraints.inequalities else []
        rows += [] if measured is None else [measured]
        front = incumbent if isinstance(incumbent, Front) else None
        return Terms(incumbent.sign * results, np.vstack(rows) if rows else None, front)

    def run(self, monitor: Monitor | None = None) -> Self:
        """Search to the end."""
        try:
            drive(self, monitor, self.stop.seconds)
        finally:
            if self.optimizer:
                self.optimizer.close()
        if self._repaired:
            self._take_repaired()
            self.step()
        return self

    def step(self) -> None:
        if self._asked is None:
            if self._may_run_ahead:
                self._run_ahead()
            self._prepare()
        if (values := self._asked) is None:
            return  # more portions are to come
        if count := values.shape[1]:
            formulas = self.objective.formulas
            if formulas and count * formulas.program.nanoseconds >= formulas.offload.least:
                self.tell(card_evaluation.evaluate(self, values))
            else:
                self.tell(self.objective.function(values))
        elif self.optimizer:
            self._asked = None
            self.optimizer.tell(np.empty(0))
            self.stopped_by = self.optimizer.reason if self.optimizer.finished else None

    @property
    def plain_swarm(self) -> ParallelSwarm | None:
        """The optimiser, if it is under way and its points go to the formula as they are."""
        swarm, objective = self.optimizer, self.objective
        plain = objective.space.is_box and not objective.constrained and objective.count == 1
        steady = isinstance(swarm, ParallelSwarm) and swarm.scheduled and swarm.started
        return cast(ParallelSwarm, swarm) if plain and steady and objective.formulas else None

    def _run_ahead(self) -> None:
        """Let one kernel make the next iterations of a small swarm, up to any that could end it."""
        swarm, formulas, incumbent = self.plain_swarm, self.objective.formulas, self.incumbent
        if not (swarm and swarm.small and formulas):
            return
        size = swarm.positions.shape[1]
        if (work := size * formulas.program.nanoseconds) >= min(WORTHWHILE, formulas.offload.least):
            return
        count = min(
            0.05e9 * driver.POLL_SECONDS / (500 + work + swarm.nanoseconds),
            (self.budget - incumbent.evaluations - 1) / size,
            min(self._rounds, self.improved_at + self._patience) - self.iterations - 1,
        )
        ahead = np.arange(int(count))
        spent = (incumbent.evaluations + size * ahead) / self.budget
        progress = np.maximum(spent, (self.iterations + ahead) / self._rounds)
        progress = np.maximum(progress, self.fraction)
        if improved := swarm_loop.iterate(swarm, formulas.program, incumbent, progress):
            self.improved_at = self.iterations + improved
        self.iterations += len(ahead)

    @property
    def bound(self) -> float | None:
        """A value of the objective that no feasible point can beat, if one is known."""
        if self.optimizer is None:
            return self.incumbent.value if self.stopped_by == "optimal" else None
        bound = self.optimizer.bound()
        return self.incumbent.sign * bound + 0.0 if abs(bound) < 1e100 else None

    def progress(self) -> Progress:
        incumbent = self.incumbent
        return Progress(
            fraction=self.fraction or None,
            evaluations=incumbent.evaluations,
            best_value=incumbent.value if self.objective.count == 1 else None,
            hypervolume=self.front.recent_hypervolume() if self.objective.count > 1 else None,
            replaying=bool(self.optimizer and self.optimizer.active.replaying),
            feasible=incumbent.violation == 0 if self.objective.constrained else None,
        )

    def cancel(self, evaluated: Floats | None) -> None:
        """Stop within a batch. The values that were `evaluated` can still be told."""
        self._asked, self.stopped_by = evaluated, "cancelled"

    def checked(self) -> Self:
        """This search, or an error if it ran to its end without one valid evaluation."""
        if self.stopped_by != "cancelled":
            self.incumbent.require_valid()
        return self

    def snapshot(self) -> bytes:
        return state.dumps(vars(self), self._shared())

    def restore(self, snapshot: bytes) -> None:
        """Carry on from the snapshot of a search made with the same arguments."""
        vars(self).update(state.loads(snapshot, self._shared()))

    def _shared(self) -> dict[str, object]:
        objective = self.objective
        shared = {"objective": objective, "space": objective.space, "stop": self.stop}
        return shared | ({"program": objective.program} if objective.formulas else {})
