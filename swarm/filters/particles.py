"""A particle filter: its cloud, and the buffers that the engine needs to move it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.filters import engine, large_clouds
from swarm.filters.base import Filter, InvalidStateError
from swarm.filters.cloud import Cloud
from swarm.filters.engine import Plan, Routines, Workspace
from swarm.filters.estimates import (
    BOOTSTRAP,
    GRAVITATION_FIELD,
    IMPROVED_WHALES,
    WHALE_GUIDED,
    Estimates,
)
from swarm.filters.model import Model
from swarm.filters.resampling import DIGITS, RESIDUAL, SYSTEMATIC, resample
from swarm.filters.smoothing import ParticleSmoother
from swarm.filters.summary import Histogram
from swarm.filters.swarm_filters import move_by_swarm
from swarm.filters.transition import RoutineName, Transition
from swarm.filters.whales import Whales, find_modes, mode_size
from swarm.gpu.offload import Offload
from swarm.numerics.kernel import address_of
from swarm.numerics.random import Random

_LANES = 256
_LATENCY = 4e6  # the nanoseconds that a GPU takes over the smallest row
_GUIDED_COST = 30  # about how many plain particles cost as much as a guided one
_ROUTINES: dict[int, tuple[RoutineName, ...]] = {
    BOOTSTRAP: ("move",),
    WHALE_GUIDED: ("move", "residuals", "slopes"),
    IMPROVED_WHALES: ("move", "unmoved"),
    GRAVITATION_FIELD: ("move", "unmoved"),
}


class ParticleFilter(Filter):
    """Follows one `Plan` with a fixed number of particles."""

    stays_on_card = True
    """Whether nothing but the engine reads the cloud between rows."""
    smoother: ParticleSmoother | None
    _cloud: Cloud
    _spare: Cloud
    _card: Any
    """The GPU's back end, while the clouds are there."""
    _transition: Transition
    _buffers: dict[int, tuple[Routines, Workspace, Callable[..., Any]]]
    """Those of `_transition`, by proposal, and the engine that suits them."""

    def __init__(self, model: Model, plan: Plan, count: int, random: Random) -> None:
        self.model, self.plan, self.stream, self.t = model, plan, random.stream, 0
        self.least = self.most = count
        self._offload: Offload[Any] | None = None
        if plan == Plan(BOOTSTRAP, plan.resampler, plan.threshold) and self.stays_on_card:
            fits = plan.resampler != RESIDUAL and not (model.periods.any() or model.simulating)
            self._offload = Offload("filters", model) if fits else None
        self._adopt(Cloud.of(np.zeros((model.size, count))))

    @property
    def cloud(self) -> Cloud:
        return self._cloud.on_host()

    @property
    def count(self) -> int:
        return self._cloud.weights.size

    @property
    def particles_held(self) -> int:
        return self.count

    @property
    def row_work(self) -> int:
        return work_of(self.model, self.plan, self.count)

    def begin_smoothing(self) -> None:
        self.smoother = ParticleSmoother(self.t, self.model.periods)

    def advance(self, inputs: Floats, out: Estimates) -> None:
        done = 0
        if self._offload and not self.smoother and not self._card:
            nanoseconds = large_clouds.NANOSECONDS * self.row_work * out.rows
            self._card = self._offload.choose(nanoseconds, _LATENCY * out.rows)
            if self._card:
                self._cloud, self._spare = map(self._card.adopt, (self._cloud, self._spare))
        while done < out.rows:
            end = done + 1 if self.t == 0 or self.smoother else out.rows
            self._attempt(self.plan, inputs[:, done:end], out.part(done, end))
            self._accept(end - done)
            done = end

    def save(self) -> dict[str, Any]:
        cloud = [np.array(self._cloud.states), np.array(self._cloud.log_weights)]
        totals = list(self._cloud[3:])  # a large cloud's were added up in another order
        return {"t": self.t, "stream": self.stream.copy(), "cloud": cloud, "totals": totals}

    def load(self, saved: dict[str, Any]) -> None:
        self.t, self.stream = saved["t"], saved["stream"].copy()
        if "cloud" in saved:
            cloud = Cloud.of(*(part.copy() for part in saved["cloud"]))
            self._adopt(Cloud(*cloud[:3], *saved.get("totals", cloud[3:])))
        else:
            self._adopt(Cloud.normal(**saved["normal"], count=self.least, stream=self.stream))
        self._resize(min(max(self.count, self.least), self.most))

    def _attempt(self, plan: Plan, inputs: Floats, out: Estimates) -> None:
        """Work out the next rows. A single row leaves the cloud as it was until it is accepted."""
        model, cloud, spare = self.model, self._cloud, self._spare
        transition = model.later if self.t else model.first
        self._next = self._run(transition, plan, inputs, cloud, spare, out)
        if self.t == 0 and plan.proposal == WHALE_GUIDED and (joint := out.ess[0]) < self.count / 2:
            # Steering the initial states too is best under a vague prior, but worst where they
            # bend a sharp sensor's valley. So try drawing them from the prior.
            born = self._run(model.birth, Plan(BOOTSTRAP), inputs, cloud, cloud.empty_like(), out)
            self._next = self._run(model.later, plan, inputs, born, spare, out)
            if out.ess[0] < joint:
                self._next = self._run(transition, plan, inputs, cloud, spare, out)

    def _accept(self, rows: int) -> None:
        self.t += rows
        self._cloud, self._spare = self._next, self._cloud if rows % 2 else self._spare
        if self.smoother:
            self.smoother.add(self.t, self._cloud, self._parents)

    def _run(
        self, transition: Transition, plan: Plan, inputs: Floats, old: Cloud, new: Cloud,
        out: Estimates,
    ) -> Cloud:  # fmt: skip
        if transition is not self._transition:
            self._transition, self._buffers = transition, {}
        if plan.proposal not in self._buffers:
            buffers = self._allocate(transition, plan.proposal)
            advance: Callable[..., Any] = engine.advance
            swarms = plan.proposal >= IMPROVED_WHALES  # whose moves depend on one another
            if not swarms and work_of(self.model, plan, self.count) >= large_clouds.LEAST_WORK:
                advance = large_clouds.ThreadedPasses(*buffers).advance
            self._buffers[plan.proposal] = *buffers, advance
        routines, work, advance = self._buffers[plan.proposal]
        values = transition.program(*_ROUTINES[plan.proposal]).shared(np.ascontiguousarray(inputs))
        advance = self._card.engine(transition) if self._card else advance
        done, *totals = advance(plan, routines, values, old, new, work, self.stream, out)
        if done < out.rows:
            raise InvalidStateError(self.t + done + 1)
        return Cloud(*(new if done % 2 else old)[:3], *totals)

    def _resize(self, count: int) -> None:
        if count != self.count:
            self._adopt(Cloud.of(self._cloud.states.take(self._select(count), axis=1)))

    def _select(self, count: int) -> Ints:
        """Choose the particles of a cloud that is to replace this one."""
        chosen = np.empty(count, np.int64)
        resample(SYSTEMATIC, self._cloud.weights, self._cloud.mass, self.stream, chosen)
        if self.smoother:
            self.smoother.select(chosen)
        return chosen

    def _adopt(self, cloud: Cloud) -> None:
        self._cloud, self._spare, self._card = cloud, cloud.empty_like(), None
        self._parents: Ints = np.empty(self.count, np.int64)
        self._transition, self._buffers = self.model.first, {}

    def _allocate(self, transition: Transition, proposal: int) -> tuple[Routines, Workspace]:
        size, count, guided = self.model.size, self.count, proposal == WHALE_GUIDED
        noises, samplers = transition.noises, transition.samplers
        program = transition.program(*_ROUTINES[proposal])
        lanes = _batch(count, _LANES)
        guide = slopes = move = program.routine("move", size + noises + len(samplers), lanes)
        if guided:
            guide = program.routine("residuals", size + noises, 2 * _batch(count, _LANES // 4))
            slopes = program.routine("slopes", *guide.inputs.shape)._replace(inputs=guide.inputs)
        elif proposal != BOOTSTRAP:
            guide = program.routine("unmoved", size, count + 1)
        work = Workspace(
            parents=self._parents,
            order=np.empty(count, np.int64),
            keys=np.empty(2 * count + DIGITS, np.int64),
            odds=np.empty(count),
            modes=np.empty((count * guided, 2, mode_size(noises))),
            point=np.empty(noises if guided else size),
            histogram=Histogram.empty(),
            whales=Whales.empty(noises, *guide.outputs.shape) if guided else Whales.empty(0, 0, 0),
        )
        swarm, cloud, stream = 0, self._spare, self.stream
        if guided:
            given = guide, slopes, cloud.states, 0, stream, work.whales, work.modes, 0, 0
            swarm = address_of(find_modes, *given)
        elif proposal != BOOTSTRAP:
            swarm = address_of(move_by_swarm, True, guide, 0, stream, cloud, work.point)
        periods = self.model.periods
        return Routines(move, guide, slopes, samplers, transition.passes, periods, swarm), work


def work_of(model: Model, plan: Plan, count: int) -> int:
    """A row's work, in plain particles of one state."""
    return count * model.size * (1 if plan.proposal == BOOTSTRAP else _GUIDED_COST)


def bytes_each(model: Model, plan: Plan) -> int:
    """A particle's memory, with its copies in a checkpoint and in the result."""
    modes = (
        2 * mode_size(max(model.first.noises, model.later.noises)) * (plan.proposal == WHALE_GUIDED)
    )
    return 8 * (6 * model.size + 20 + modes)


def _batch(count: int, most: int) -> int:
    """A whole number of vectors, which splits `count` into the fewest batches with little over."""
    return 8 * math.ceil(count / math.ceil(count / most) / 8)
