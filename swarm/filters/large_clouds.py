"""The passes over a large cloud, on as many threads as pay."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints, copy_buffers
from swarm.filters.angles import join_turns
from swarm.filters.cloud import Cloud
from swarm.filters.engine import Plan, Routines, Row, Workspace, draws_of_batch, propagate
from swarm.filters.guided import effective_parents, look_ahead
from swarm.filters.passes import Passes, measure, three
from swarm.filters.resampling import rank
from swarm.filters.summary import draw_histogram
from swarm.filters.whales import find_modes
from swarm.numerics.kernel import kernel
from swarm.numerics.random import Stream, ahead

NANOSECONDS = 4.0
"""About what a plain particle of one state takes at a row."""
LEAST_WORK = 500_000
"""In such particles. Below this, one kernel for the whole row is faster."""
_BLOCK = 4096
_HISTOGRAMS = 32


class ThreadedPasses(Passes):
    def __init__(self, model: Routines, work: Workspace) -> None:
        serial = {f.__name__: f for f in (join_turns, effective_parents, look_ahead, rank)}
        super().__init__(
            seek_modes=self._seek_modes,
            gather=lambda source, indices, out: np.take(source, indices, out=out),
            **serial,
        )
        self._own = threads.per_thread(partial(copy_buffers, (model, work.point, work.whales)))
        self._rooms: dict[str, Floats] = {}

    def over(self, function: Any, count: int, unit: int, *arguments: object) -> None:
        threads.split(lambda *ends: function(*ends, *arguments), count, count, max(unit, 64))

    def room(self, name: str, size: int) -> Floats:
        if name not in self._rooms:
            self._rooms[name] = np.empty(size)
        return self._rooms[name]

    def measure(self, what: int, values: Floats, weights: Floats, *numbers: float) -> Floats:
        out = np.zeros((-(-values.size // _BLOCK), 2))
        self.over(_measure, values.size, _BLOCK, what, values, weights, three(numbers), out)
        return out

    def draw_histogram(
        self, values: Floats, weights: Floats, low: float, scale: float, cells: Floats, places: Ints
    ) -> None:
        length = max(-(-values.size // _HISTOGRAMS), 8 * cells.size)
        parts = np.empty((-(-values.size // length), cells.size))
        spare = np.empty((len(parts), places.size), places.dtype)
        self.over(
            _histograms, values.size, length, length, values, weights, low, scale, parts, spare
        )
        parts.sum(axis=0, out=cells)

    def propagate(
        self, plan: Plan, model: Routines, row: Row, old: Cloud, new: Cloud, work: Workspace,
        stream: Stream, start: int, stop: int,
    ) -> None:  # fmt: skip
        def task(stream: Stream, *ends: int) -> None:
            own, point, _ = self._buffers(model)
            _propagate(plan, own, row, old, new, work._replace(point=point), stream, *ends)

        size, lanes = len(old.states), model.move.inputs.shape[1]
        draws, each = draws_of_batch(plan, model, row, size), 2.0 * size * (1 + 9 * row.guided)
        _in_batches(task, stream, stop, lanes, draws, each)

    def _seek_modes(
        self, plan: Plan, model: Routines, old: Cloud, work: Workspace, stream: Stream, start: int,
        stop: int,
    ) -> None:  # fmt: skip
        def task(stream: Stream, *ends: int) -> None:
            own, _, whales = self._buffers(model)
            given = old.states, plan.moves, stream, whales, work.modes
            find_modes(own.guide, own.slopes, *given, *ends)

        places = work.whales.places
        draws, each = (plan.moves + 1) * places.size, 100.0 * len(places)
        _in_batches(task, stream, stop, places.shape[1] // 2, draws, each)

    def _buffers(self, model: Routines) -> Any:
        """This thread's own, with the present row's constants."""
        own = self._own()
        for mine, theirs in zip(own[0][:3], model[:3], strict=True):
            mine.constants[:] = theirs.constants
        return own


def _in_batches(
    task: Callable[..., None], stream: Stream, count: int, lanes: int, draws: int, each: float
) -> None:
    """Each range of batches gets the random numbers that it would get in a single thread."""

    def part(start: int, stop: int) -> None:
        task(ahead(stream, start // lanes * draws), start, stop)

    threads.split(part, count, count * each, lanes)
    stream[:] = ahead(stream, -(-count // lanes) * draws)


@kernel
def _propagate(
    plan: Plan, model: Routines, row: Row, old: Cloud, new: Cloud, work: Workspace, stream: Stream,
    start: int, stop: int,
) -> None:  # fmt: skip
    propagate(plan, model, row, old, new, work, stream, start, stop)


@kernel
def _measure(
    start: int, stop: int, what: int, values: Floats, weights: Floats,
    numbers: tuple[float, float, float], out: Floats,
) -> None:  # fmt: skip
    for first in range(start, stop, _BLOCK):
        last = first + _BLOCK
        measure(what, values[first:last], weights[first:last], numbers, out[first // _BLOCK])


@kernel
def _histograms(
    start: int, stop: int, length: int, values: Floats, weights: Floats, low: float, scale: float,
    parts: Floats, places: Ints,
) -> None:  # fmt: skip
    for first in range(start, stop, length):
        part, own = first // length, values[first : first + length]
        draw_histogram(own, weights[first:], low, scale, parts[part], places[part])
