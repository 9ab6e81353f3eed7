"""The default optimiser: a portfolio that gives turns to several methods, and more to those that
gain. Its choices rest on comparisons of costs, so shifts and scales do not matter.

Turns are shared out by work, which is a count of evaluations weighed by what each costs in time.
It reads no clock, so a seed repeats its result.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.optimizers.auto import policy
from swarm.optimizers.auto.coordinate_search import Sweep
from swarm.optimizers.auto.decomposition import Grouping
from swarm.optimizers.auto.policy import Tally
from swarm.optimizers.auto.proof import Proof
from swarm.optimizers.auto.situation import Situation
from swarm.optimizers.auto.strategies import STRATEGIES
from swarm.optimizers.base import Optimizer, Run, Terms
from swarm.optimizers.exact.engine import Engine
from swarm.optimizers.orderings.tours import Tours
from swarm.search.incumbent import INFEASIBLE, INVALID
from swarm.state import Stateful

_CLOSING = 0.96
_TURN_WORK = 80.0  # of setting one up, which outweighs a few cheap evaluations


@dataclass
class Turn(Stateful):
    name: str
    run: Run
    allowance: float
    best: Floats
    cost: float = math.inf
    spent: int = 0
    work: float = 0.0


class Auto(Optimizer):
    source = "A portfolio of Newton, quasi-Newton, SCIP, CMA-ES, L-SHADE and annealing searches"
    advice = (
        "The default. It has no settings, and stops when it has proved or confirmed its answer."
    )
    stops_itself = delegates = True

    def prepare(self) -> None:
        self.best, self.cost = self.task.box.mean(axis=0), math.inf
        self.polished = self.closing = False
        self.flat = True
        """Whether all costs so far are equal. Searches that agree on a plateau show nothing."""
        self.spent, self.work, self.improved_at = 0, 0.0, 0.0
        self.tallies = {name: Tally() for name in STRATEGIES}
        self.leader = ""
        """The strategy that last made a gain."""
        self.agenda = policy.opening(self.task)
        """Turns that are called for. They come before those that are shared out."""
        self.swarm_price = policy.swarm_price(self.task)
        self.proof = Proof(self.task.program)
        self.groups: list[Ints] = []
        self.kept: dict[str, Run] = {}
        self.found: Floats | None = None
        self.turn: Turn | None = None
        self.batch = np.empty((0, 0))

    @property
    def active(self) -> Run:
        return self.turn.run.active if self.turn else self

    def bound(self) -> float:
        return self.proof.bound(min(self.cost, self.turn.cost) if self.turn else self.cost)

    def confirmed(self) -> bool:
        return policy.opinions(self.tallies)[0] >= policy.QUORUM and not self.flat

    def warm_start(self, points: Floats) -> None:
        self.best = points[:, 0].copy()
        self.agenda = ["recall" if name == "scatter" else name for name in self.agenda]

    def ask(self, progress: float) -> Floats:
        if progress > _CLOSING and not self.closing:
            self._close()
        turn = self.turn or self._begin(self._left(progress))
        self.batch = turn.run.ask(min(turn.spent / turn.allowance, 1.0))
        return self.batch

    def inspect(self, terms: Terms) -> None:
        self.active.inspect(terms)

    def tell(self, costs: Floats) -> None:
        turn = self.turn
        assert turn
        if len(costs) and costs[winner := costs.argmin()] < turn.cost:
            turn.best, turn.cost = self.batch[:, winner].copy(), float(costs[winner])
        if self.flat and len(costs):
            self.flat = bool(costs.max() == turn.cost and self.cost in (turn.cost, math.inf))
        run = turn.run.active
        turn.spent += len(costs) + run.evaluated
        turn.work += run.effort or len(costs) * (1 if run.solves else self.swarm_price)
        turn.run.tell(costs)
        if turn.run.finished or (turn.spent >= turn.allowance and not self._winning(turn)):
            self._end(turn)

    def close(self) -> None:
        if self.turn:
            self.turn.run.close()

    def _winning(self, turn: Turn) -> bool:
        """Whether a turn may overrun, since it is converging on a new best point."""
        in_time = self.task.budgeted or self.work + turn.work < self._most()
        return in_time and turn.cost < self.cost and STRATEGIES[turn.name].converges

    def _begin(self, left: float) -> Turn:
        for name in self._candidates():
            if not policy.affordable(self.task, self.tallies, name, self.cost):
                continue
            tally = self.tallies[name]
            now = Situation(
                self.task, self.random.spawn(), self.best, self.cost, self.polished,
                "descend" in self.kept, self.kept.get(name), self.found, self.groups, Auto, left,
                self.seconds_left, self.work, tally.turns,
            )  # fmt: skip
            if plan := STRATEGIES[name].plan(now):
                run, allowance = plan
                if not run.solves and self.swarm_price > 1:
                    allowance = min(allowance, policy.longest_turn(self.task, self.work))
                if not (self.task.budgeted or name == "enumerate"):
                    allowance = max(min(allowance, left), 1)
                self.kept.pop(name, None)
                self.turn = Turn(name, run, allowance, self.best)
                self.turn.work = _TURN_WORK if self.task.program else 0
                return self.turn
            tally.retired = name in ("engine", "tours")
        raise AssertionError("CMA-ES or annealing always applies")

    def _candidates(self) -> Iterator[str]:
        """The agenda, then the strategies that are furthest behind their share. Enumeration comes
        before all, since it ends the search."""
        if self.task.grain.all() and not self.tallies["enumerate"].turns:
            yield "enumerate"
        while self.agenda:
            yield self.agenda.pop(0)
        lost = self.cost >= INVALID or (self.flat and not self.task.program)
        if lost and not self.task.budgeted:
            yield "explore"
        weights = policy.weights(self.task, self.tallies, self.leader)
        head_start = policy.head_start(self.task)
        yield from sorted(
            (name for name in weights if weights[name]),
            key=lambda name: (self.tallies[name].work + head_start) / weights[name],
        )

    def _end(self, turn: Turn) -> None:
        strategy, tally, run = STRATEGIES[turn.name], self.tallies[turn.name], turn.run
        self.turn, self.spent, self.work = None, self.spent + turn.spent, self.work + turn.work
        tally.turns, tally.work = tally.turns + 1, tally.work + turn.work
        tally.cost = min(tally.cost, turn.cost)
        tally.opinions += turn.cost < INFEASIBLE or not self.task.program
        alike, better = self._alike(turn), turn.cost < self.cost
        if better and not alike:
            self._gain(turn.name)
        if better or alike:
            tally.agreed += 1
            smooth = bool(self.task.program and run.converged and self.task.program.smooth)
            self.polished |= smooth or (strategy.converges and run.finished)
        if better:
            self.best, self.cost = turn.best, turn.cost
        self._follow_up(turn)
        if turn.name == "restart" and not alike:
            self._look_for_parts()
        self.reason = self._reason()
        self.finished = self.reason is not None

    def _follow_up(self, turn: Turn) -> None:
        """Take what a run has learnt beside its points."""
        run = turn.run
        self.found = run.values[:, 0].copy() if run.values is not None and run.values.size else None
        if run.proved and turn.cost < INVALID:
            self.proof.own_bound = turn.cost if turn.cost < INFEASIBLE else math.inf
        if turn.name == "probe" and isinstance(run, Sweep) and self.task.program:
            self.agenda += ["group"] * (not run.separable)
        if isinstance(run, Grouping):
            self.groups = run.groups()
            self.agenda += ["divide"] * len(self.groups)
        if isinstance(run, Engine | Tours):
            self.kept[turn.name] = run
        if isinstance(run, Engine):
            self.proof.note(run)
            self.agenda += ["engine"] * run.exhausted  # to go on in another scale, or to retire
            if self.proof.bound(self.cost) == math.inf:
                self.agenda = ["reheat"] if self.task.grain.any() else []  # for the nearest miss
            if run.gained and (self.task.grain == 0).any():
                self.agenda.insert(0, "polish")
        if turn.name == "descend" and self.tallies[turn.name].turns == 1 and not run.finished:
            self.kept["descend"], self.agenda = run, [*self.agenda, "cma", "descend"]

    def _look_for_parts(self) -> None:
        """Descents that disagree show many minima. If the cost is a sum of parts, each has few."""
        if not (self.task.constraints or self.tallies["probe"].turns or "probe" in self.agenda):
            self.agenda.insert(int(self.agenda[:1] == ["descend"]), "probe")

    def _alike(self, turn: Turn) -> bool:
        """Whether a turn has ended at the best cost or the best point, but for rounding."""
        task, program = self.task, self.task.program
        if self.cost == math.inf or turn.cost == math.inf:
            return False
        if program:
            return math.isclose(
                turn.cost, self.cost, rel_tol=1e-8, abs_tol=1e-6 * program.negligible
            )
        near = abs(turn.best - self.best) <= 1e-7 * (task.box[1] - task.box[0])
        return math.isclose(turn.cost, self.cost, rel_tol=1e-10) or bool(near.all())

    def _gain(self, name: str) -> None:
        for tally in self.tallies.values():
            tally.agreed = 0
        self.improved_at, self.polished = self.work, False
        self.kept.pop("descend", None)
        if STRATEGIES[name].weight:
            self.leader = name
        descends = STRATEGIES[name].descends or self.task.grain.all()
        if self.cost < math.inf and not descends and "descend" not in self.agenda:
            self.agenda.insert(0, "descend")

    def _close(self) -> None:
        """Spend the last of the budget on refining the best point, unless that is being done."""
        self.closing = True
        if self.turn and self.turn.run.solves:
            return
        if not self.polished and self.turn and self.turn.cost >= self.cost:
            self._end(self.turn)
        if not self.polished and not self.turn:
            self.agenda = ["descend", "nearby"]

    def _left(self, progress: float) -> float:
        if self.task.evaluations and self.task.program:  # exact, a warm start included
            return round(self.task.evaluations * (1 - progress))
        if self.task.evaluations:
            return self.task.evaluations - self.spent
        if self.task.budgeted and self.task.program:
            return math.inf
        if self.task.budgeted:
            return self.spent * (1 - progress) / progress if progress > 0.01 else math.inf
        return max(self._most() - self.work, 0) / self.swarm_price + 2_000 * bool(self.task.program)

    def _most(self) -> float:
        return policy.most_work(self.task, self.tallies)

    def _reason(self) -> policy.Ending | None:
        """Why the search should end here, if it should."""
        refining = self.agenda[:1] in (["polish"], ["descend"], ["newton"]) and not self.polished
        if self.proof.holds(self.cost) and (self.proof.own_bound >= self.cost or not refining):
            return "optimal"
        if self.proof.bound(self.cost) == math.inf and (
            self.proof.own_bound > 0 or not self.agenda
        ):
            return "infeasible"
        if self.task.budgeted or (self.agenda and self.work < self._most()):
            return None
        ending = policy.ending(
            self.task, self.tallies, self.best, self.cost, self.work, self.improved_at
        )
        seconded = self.tallies["engine"].retired and self.proof.seconded(self.cost)
        if seconded and (ending or self.work > 3e5):
            return "converged"
        if self.flat and self.cost < INVALID:
            return "evaluations" if self.work >= self._most() / 10 else None
        return ending
