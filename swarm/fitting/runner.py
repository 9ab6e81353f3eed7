"""Running a fit as `Work`: in short steps, within its budget, and from a checkpoint.

A fit is written as a generator that calls on the `Runner` for each descent and each screening, and
yields between their steps. A snapshot holds their results so far. Restoring it runs the generator
again and hands those back at once, so no stage of the fit needs code of its own to resume.
"""

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from swarm import state
from swarm.arrays import Bools, Floats, Ints
from swarm.driver import Progress
from swarm.fitting.budget import Tally
from swarm.fitting.model import LeastSquares, Model
from swarm.optimizers.local.levenberg_marquardt import LevenbergMarquardt, Rules
from swarm.search.loop import Reason, Search, Stop

T = TypeVar("T")
Steps = Generator[None, None, T]
_STEP_NANOSECONDS = 2e7


class Found(NamedTuple):
    """Where each lane of a descent ended."""

    values: Floats
    costs: Floats
    promised: Floats
    status: Ints


class Runner:
    def __init__(self, stop: Stop, groups: int) -> None:
        self.stop, self.groups = stop, groups
        self.seconds = 0.0
        self.stopped_by: Reason | None = None
        self.tally, self.history = Tally(), np.empty((0, 2))
        self.searching = True
        """Afterwards, the work on uncertainties is not counted and has no budget."""
        self.watched: tuple[Any, float] = None, 1.0
        """The `Terms` whose cost is the job's value, and the factor from one to the other."""
        self.carried: Any = None
        """What the generator needs to go on from where the journal was last cleared."""
        self._journal: list[Any] = []
        self._current: Any = None
        self._replayed, self._restored = 0, self.tally
        self._steps: Steps[None]
        self._ended, self._most_work = False, math.inf

    def begin(self, steps: Steps[None]) -> None:
        self._steps = steps

    def step(self) -> None:
        if not self._replayed:  # the generator begins, and after a restore begins again
            self.tally = replace(self.carried[1]) if self.carried else Tally()
        if next(self._steps, "done"):
            self._ended = True
            self.stopped_by = self.stopped_by or "converged"

    def wind_up(self) -> None:
        """After a cancel, let the generator run to its end with no further descents."""
        while not self._ended:
            self.step()

    def progress(self) -> Progress:
        tally = self.tally
        best = tally.best_value if tally.best_value < math.inf else None
        count = math.ceil(tally.evaluations)
        return Progress(fraction=tally.used or None, evaluations=count, best_value=best)

    def snapshot(self) -> bytes:
        current = self._current
        if isinstance(current, Search):
            current = np.frombuffer(current.snapshot(), np.uint8)
        parts = self.seconds, self.tally, self.history, self.carried, self._journal, current
        return state.dumps(parts)

    def restore(self, snapshot: bytes) -> None:
        parts = state.loads(snapshot)
        self.seconds, self._restored, self.history, self.carried, self._journal = parts[:5]
        self._current = parts[5]
        self.tally = self._restored

    def carry(self, carried: Any) -> None:
        """Forget the journal: given `carried` and the tally, the generator goes on from here."""
        self.carried, self._journal, self._replayed = (carried, replace(self.tally)), [], 0

    @property
    def halted(self) -> bool:
        return self.tally.halted_by is not None

    def end_search(self, least_work: float) -> Reason | None:
        """Begin the work on uncertainties, which may take as long as the search or `least_work`.
        Returns whatever rule ended the search."""
        self._most_work = self.tally.work + max(self.tally.work, least_work)
        reason, self.searching = self.tally.halted_by, False
        self.tally = replace(self.tally, halted_by=reason if reason == "cancelled" else None)
        return reason

    def descend(
        self,
        model: LeastSquares,
        starts: Floats,
        groups: Ints,
        held: Bools,
        rules: Rules,
        races: tuple[Ints, Floats] | None = None,
    ) -> Steps[Found]:
        """Levenberg-Marquardt from each of `starts`. `races` numbers the lanes that compete, and
        gives the cost that each number has to beat."""
        held = np.broadcast_to(held, starts.shape).copy()
        projects, work = model.linear.any(), float(model.work.mean()) * groups.shape[1]
        if len(starts) > (most := max(int(5 * _STEP_NANOSECONDS / work), 8)):  # keeps steps short
            parts = []
            for part in (slice(first, first + most) for first in range(0, len(starts), most)):
                race = races and (races[0][part], races[1])
                found = self.descend(model, starts[part], groups[part], held[part], rules, race)
                parts.append((yield from found))
            return Found(*map(np.concatenate, zip(*parts, strict=True)))

        def begin() -> LevenbergMarquardt:
            race = races or (np.arange(len(starts)), np.full(len(starts), math.inf))
            return LevenbergMarquardt(starts, held, model.width, model.floors[groups].sum(1), *race)

        def advance(descent: LevenbergMarquardt) -> bool:
            active = descent.active[: self._allowed(groups)]
            trials, among = descent.trials[: len(active)], groups[active]
            if projects:
                model.project(trials, among, held[active])
            costs, factors = model.linearize(trials, among)
            self._count(model, costs, work)
            if descent.tell(costs, factors, model.coordinates, rules):
                self.tally.improved_at = self.tally.iterations
            return len(descent.active) > 0

        def finish(descent: LevenbergMarquardt) -> Found:
            lanes = descent.lanes
            return Found(lanes.values, lanes.costs, lanes.promised, lanes.status)

        return Found(*(yield from self._perform(begin, advance, finish)))

    def screen(
        self, model: Model, candidates: Floats, groups: Ints, held: Bools, entrants: int
    ) -> Steps[tuple[Floats, Floats]]:
        """The best of each run of `entrants` candidates, and its cost."""
        held = np.broadcast_to(held, candidates.shape).copy()
        work = float(model.work.mean()) * groups.shape[1] / 4
        batch = max(int(_STEP_NANOSECONDS / work), 8)

        def begin() -> list[Any]:
            return [0, candidates.copy(), np.full(len(candidates), math.inf)]

        def advance(screening: list[Any]) -> bool:
            done, values, costs = screening
            part = slice(done, done + min(batch, self._allowed(groups)))
            costs[part] = found = model.project(values[part], groups[part], held[part])
            self._count(None, np.broadcast_to(found[:, None], groups[part].shape), work)
            screening[0] += len(found)
            return bool(screening[0] < len(values))

        def finish(screening: list[Any]) -> tuple[Floats, Floats]:
            _, values, costs = screening
            costs = np.where(abs(costs) < math.inf, costs, math.inf)
            places = costs.reshape(-1, entrants).argmin(axis=1)
            winners = places + entrants * np.arange(len(places))
            return values[winners], costs[winners]

        values, costs = yield from self._perform(begin, advance, finish)
        return values, costs

    def search(self, search: Search) -> Steps[Floats]:
        """Run any optimiser by its own rules, and return its best point."""
        before = replace(self.tally)

        def begin() -> Search:
            if self._current is not None:
                search.restore(self._current.tobytes())
            return search

        def advance(_: Search) -> bool:
            search.seconds = self.seconds
            search.step()
            incumbent, tally = search.incumbent, self.tally
            tally.evaluations = before.evaluations + incumbent.evaluations
            tally.invalid = before.invalid + incumbent.invalid_evaluations
            tally.iterations = before.iterations + search.iterations
            tally.improved_at = before.iterations + search.improved_at
            tally.best_value, tally.used = incumbent.value, search.fraction
            tally.halted_by = search.stopped_by
            return not search.stopped_by

        def finish(_: Search) -> list[Floats]:
            self.history = np.column_stack(search.incumbent.history())
            self.history[:, 0] += before.evaluations
            return [search.incumbent.best]

        best: Floats = (yield from self._perform(begin, advance, finish, rebuilt=True))[0]
        return best

    def _perform(
        self,
        begin: Callable[[], T],
        advance: Callable[[T], bool],
        finish: Callable[[T], Any],
        rebuilt: bool = False,
    ) -> Steps[Any]:
        self._replayed += 1
        if self._replayed <= len(self._journal):
            result, tally = self._journal[self._replayed - 1]
            self.tally = replace(tally)
            return result
        if self._current is not None:
            self.tally = self._restored
        self._current = task = begin() if rebuilt or self._current is None else self._current
        while self.check() and advance(task):
            yield
        result = finish(task)
        self.check()
        self._journal.append((result, replace(self.tally)))
        self._current = None
        yield
        return result

    def check(self) -> bool:
        """Apply the stop rules, and say whether the work goes on."""
        stop, tally = self.stop, self.tally
        if self.stopped_by == "cancelled":
            tally.halted_by = "cancelled"
        elif not self.searching:
            late = stop.seconds and self.seconds > 1.25 * stop.seconds + 1
            tally.halted_by = "seconds" if late or tally.work > self._most_work else tally.halted_by
        elif not tally.halted_by:
            tally.apply(stop, self.seconds)
        return not tally.halted_by

    def _allowed(self, groups: Ints) -> int:
        if not (self.searching and self.stop.evaluations):
            return len(groups)
        left = (self.stop.evaluations - self.tally.evaluations) * self.groups / groups.shape[1]
        return int(np.ceil(left - 1e-9))

    def _count(self, model: LeastSquares | None, costs: Floats, work: float) -> None:
        tally = self.tally
        tally.work += work * len(costs)
        if not self.searching:
            return
        totals, before = costs.sum(axis=1), tally.evaluations
        share = costs.shape[1] / self.groups
        tally.evaluations += share * len(costs)
        tally.invalid += share * (len(costs) - np.count_nonzero(np.isfinite(totals)))
        tally.iterations += 1
        if share == 1 and _gives(model, self.watched[0]):
            self.record(before + 1, np.fmin.reduce(totals) * self.watched[1])

    def record(self, evaluations: float, value: float) -> None:
        """Note a value of the objective at a feasible point, and keep one for each 1 % of work."""
        tally = self.tally
        if -math.inf < value < tally.best_value:
            tally.best_value = float(value)
            if len(self.history) and evaluations < self.history[-1, 0]:
                return  # a stage that is being replayed
            crowded = len(self.history) > 1 and self.history[-1, 0] < 1.01 * self.history[-2, 0]
            kept = self.history[:-1] if crowded else self.history
            self.history = np.vstack([kept, [evaluations, value]])


def _gives(model: LeastSquares | None, terms: object) -> bool:
    """Whether its cost is just that of `terms`, over all rows."""
    whole = isinstance(model, Model) and model.terms is terms and model.rows.kept is None
    return whole and not (model and model.penalties)
