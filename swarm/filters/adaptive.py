"""A particle filter that chooses its proposal and its number of particles as it goes.

Each choice rests on earlier rows alone, so a run in several parts equals one long run.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.filters.cloud import Cloud
from swarm.filters.engine import Plan
from swarm.filters.estimates import Estimates
from swarm.filters.model import Model
from swarm.filters.particles import ParticleFilter, work_of
from swarm.filters.tails import Lineage, Moments
from swarm.numerics.random import Random

_GROWTH = 4
_BLOCK = 16  # a larger cloud starts from between one and two such blocks of rows back
_CALM_ROWS = 3
_RENEWED_ROWS = 64
_BELL_SHAPED = 0.7
# Work beyond the usual count is paid from a credit, which bounds the time that a bad model takes.
_CREDIT, _INCOME = 400_000_000, 1_000_000


@dataclass
class _Memory:
    """Its lists are replaced and never changed, so that a saved copy may share them."""

    anchors: list[Any]
    """One or two earlier rows to start again from: `t`, and the cloud's states and log weights."""
    recent: list[Floats] = field(default_factory=list)
    """The inputs of each row since the first anchor."""
    credit: int = _CREDIT
    calm: int = 0
    """For how many rows a smaller cloud would have done."""
    renew_until: int = 0


class AdaptiveFilter(ParticleFilter):
    """Tries each row with the bootstrap proposal, then guided by whales, then again with more
    particles, until the effective sample is large enough. While readings drag the cloud into its
    own tail, it draws the cloud anew."""

    stays_on_card = False

    def __init__(
        self, model: Model, plans: list[Plan], least: int, most: int, ess: float, random: Random
    ) -> None:
        super().__init__(model, plans[-1], least, random)
        self.plans, self.most, self.ess = plans, most, ess
        self._memory = _Memory([[0, [np.zeros((model.size, 1)), np.zeros(1)]]])
        self._lineage = Lineage()
        self._watched = least >= 1000 and model.size <= 50  # or its covariance would be a guess

    def advance(self, inputs: Floats, out: Estimates) -> None:
        memory = self._memory
        for k in range(out.rows):
            row, estimate = inputs[:, k : k + 1].copy(), out.part(k, k + 1)
            while self._try(row, estimate) < self.ess and self._can_grow():
                self._replay(_GROWTH * self.count)
            self._accept(1)
            memory.recent = [*memory.recent, row]
            if self._dragged():
                memory.renew_until = self.t + _RENEWED_ROWS
                self._replay(self.count)
            memory.credit = min(memory.credit + _INCOME, _CREDIT)
            memory.calm = memory.calm + 1 if out.ess[k] > 2 * _GROWTH * self.ess else 0
            if self.t % _BLOCK == 0:
                memory.recent = memory.recent[memory.anchors[-1][0] - memory.anchors[0][0] :]
                memory.anchors = [memory.anchors[-1], self._anchor()]
            if self.count > self.least and (memory.calm >= _CALM_ROWS or memory.credit < 0):
                memory.calm = 0
                self._resize(max(self.count // _GROWTH, self.least))

    def save(self) -> dict[str, Any]:
        parts = {"memory": self._memory, "lineage": self._lineage}
        return super().save() | {name: vars(part).copy() for name, part in parts.items()}

    def load(self, saved: dict[str, Any]) -> None:
        self._lineage = Lineage(**saved.get("lineage", {}))
        super().load(saved)
        self._memory = _Memory(**saved.get("memory") or {"anchors": [self._anchor()]})

    def _anchor(self) -> list[Any]:
        return [self.t, super().save()["cloud"]]

    def _accept(self, rows: int) -> None:
        super()._accept(rows)
        self._lineage.descend(self._parents)
        renewing = self.t < self._memory.renew_until
        if renewing and (moments := Moments(self._cloud)).departure() < _BELL_SHAPED:
            drawn = moments.drawn(self.stream)
            self._cloud = Cloud.of(moments.mean + moments.root @ drawn)
            if self.smoother:
                self.smoother.renew(moments.standard, drawn)

    def _try(self, row: Floats, out: Estimates) -> float:
        for plan in self.plans:
            self._attempt(plan, row, out)
            self._memory.credit -= work_of(self.model, plan, self.count - self.least)
            if out.ess[0] >= self.ess:
                break
        return float(out.ess[0])

    def _select(self, count: int) -> Ints:
        chosen = super()._select(count)
        self._lineage.descend(chosen)
        return chosen

    def _dragged(self) -> bool:
        due = self._watched and self.t % 4 == 1 and self.t >= self._memory.renew_until
        return due and self._lineage.dragged(self._cloud)

    def _can_grow(self) -> bool:
        count = _GROWTH * self.count
        replay = work_of(self.model, self.plans[0], count) * len(self._memory.recent)
        cost = replay + work_of(self.model, self.plan, count)
        return count <= self.most and cost < self._memory.credit

    def _replay(self, count: int) -> None:
        """Go over the recent rows again. Their estimates stay as they were."""
        memory = self._memory
        self.t, cloud = memory.anchors[0]
        memory.anchors, self._lineage = memory.anchors[:1], Lineage()
        if self.smoother:
            self.smoother.forget_after(self.t)
        self._adopt(Cloud.of(*(part.copy() for part in cloud)))
        self._resize(count)
        unused = Estimates.empty(1, 0)
        for row in memory.recent:
            self._try(row, unused)
            self._accept(1)
            self._dragged()
