"""The engine, with each of its passes over the particles shared out in parts.

Python runs the engine's own source, and only the passes are compiled. A subclass says where they
run. Sums are made over parts that the number of particles fixes, and added in order.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.filters import engine
from swarm.filters.cloud import Cloud, exponentials, greatest
from swarm.filters.engine import Plan, Routines, Row, Workspace, count_up
from swarm.filters.resampling import RESIDUAL, copies_up_to, resample
from swarm.filters.summary import extremes, find_cell, moments
from swarm.formula.machine import bisect
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Block, Stream, ahead, uniform
from swarm.numerics.rebinding import IN_PYTHON, Rebinding

_EXPONENTIALS, _GREATEST, _MOMENTS, _EXTREMES = range(4)
_RUN = 256  # weights that are added up one after another


class Passes(ABC):
    mass: float
    """The sum of the latest weights."""

    def __init__(self, **names: object) -> None:
        """`names` stand for any other functions that the engine calls."""
        names |= {
            "count_up": lambda _, count, out: self.over(_count_up, count, 1, out),
            "resample": self._resample,
            "propagate": self.propagate,
            "exponentials": partial(self._totals, _EXPONENTIALS),
            "moments": partial(self._totals, _MOMENTS),
            "greatest": lambda values: self.measure(_GREATEST, values, values)[:, 0].max(),
            "extremes": self._extremes,
            "draw_histogram": self.draw_histogram,
            "find_cell": _find_cell,
            "take": _take,
        }
        self._advance = Rebinding(IN_PYTHON | names)(engine.advance)

    def advance(self, *arguments: object) -> Any:
        """As `engine.advance`."""
        with np.errstate(all="ignore"):
            return self._advance(*arguments)

    @abstractmethod
    def over(self, function: Any, count: int, unit: int, *arguments: object) -> None:
        """Call `function(start, stop, *arguments)` on ranges of whole units that cover `count`."""

    @abstractmethod
    def room(self, name: str, size: int) -> Floats:
        """A buffer that the passes can use."""

    @abstractmethod
    def measure(self, what: int, values: Floats, weights: Floats, *numbers: float) -> Floats:
        """What the kernel `measure` gives, with a row for each part."""

    @abstractmethod
    def draw_histogram(
        self, values: Floats, weights: Floats, low: float, scale: float, cells: Floats, places: Ints
    ) -> None: ...

    @abstractmethod
    def propagate(
        self, plan: Plan, model: Routines, row: Row, old: Cloud, new: Cloud, work: Workspace,
        stream: Stream, start: int, stop: int,
    ) -> None: ...  # fmt: skip

    def _totals(self, what: int, values: Floats, weights: Floats, number: float) -> Floats:
        totals: Floats = self.measure(what, values, weights, number).sum(axis=0)
        if what == _EXPONENTIALS:
            self.mass = totals[0]
        return totals

    def _extremes(self, values: Floats, weights: Floats, *numbers: float) -> tuple[float, float]:
        least, most = self.measure(_EXTREMES, values, weights, *numbers).T
        return least.min(), most.max()

    def _resample(
        self, scheme: int, weights: Floats, total: float, stream: Stream, parents: Ints
    ) -> None:
        if scheme == RESIDUAL:  # each of its draws depends on the one before
            resample(scheme, weights, total, stream, parents)
            return
        count = parents.size
        ends, totals = self.room("ends", count), self.room("totals", -(-count // _RUN))
        self.over(_add_up, count, _RUN, weights, ends, totals)
        reaches = np.append(0.0, np.cumsum(np.asarray(totals)))
        self.over(_mark_ends, count, 1, scheme, reaches, _take(stream, count + 1), ends)
        self.over(_choose, count, 1, ends, parents)


def _take(stream: Stream, count: int) -> Block:
    block, stream[:] = stream[0], ahead(stream, count)
    return np.uint64(block)


@inline
def measure(
    what: int, values: Floats, weights: Floats, numbers: tuple[float, float, float], out: Floats
) -> None:
    """Any of the passes that come to two numbers at most. One kernel for all is compiled sooner."""
    if what == _EXPONENTIALS:
        out[0], out[1] = exponentials(values, weights, numbers[0])
    elif what == _GREATEST:
        out[0] = greatest(values)
    elif what == _MOMENTS:
        out[0], out[1] = moments(values, weights, numbers[0])
    else:
        out[0], out[1] = extremes(values, weights, numbers[0], numbers[1], numbers[2])


def three(numbers: tuple[float, ...]) -> tuple[float, ...]:
    return (*map(float, numbers), 0.0, 0.0, 0.0)[:3]


@kernel
def _find_cell(cells: Floats, wanted: float) -> tuple[int, float]:
    return find_cell(cells, wanted)


@kernel
def _count_up(start: int, stop: int, out: Ints) -> None:
    count_up(start, stop, out)


@kernel
def _add_up(start: int, stop: int, weights: Floats, running: Floats, totals: Floats) -> None:
    for first in range(start, stop, _RUN):
        run, out, total = weights[first : first + _RUN], running[first:], 0.0
        for i in range(run.size):
            out[i] = total = total + run[i]
        totals[first // _RUN] = total


@kernel
def _mark_ends(
    start: int, stop: int, scheme: int, reaches: Floats, draws: Block, ends: Floats
) -> None:
    """Turn the running sums into the place where each particle's copies end."""
    total = reaches[reaches.size - 1]
    scale, part, offset = ends.size / total, ends[start:stop], uniform(draws, 0)
    for i in range(part.size):
        reach = reaches[np.uint64(start + i) // np.uint64(_RUN)] + part[i]
        part[i] = copies_up_to(scheme, reach * scale, draws, offset) if reach < total else ends.size


@kernel
def _choose(start: int, stop: int, ends: Floats, parents: Ints) -> None:
    """As in `resample`, a child's parent is the number of runs of copies that end before it."""
    own, parent = parents[start:stop], int(bisect(ends, start))
    for k in range(own.size):
        own[k] = 0
    later = ends[parent:]
    for i in range(later.size):
        if later[i] >= stop:
            break
        own[np.uint64(later[i] - start)] += 1
    for k in range(own.size):
        own[k] = parent = parent + own[k]
