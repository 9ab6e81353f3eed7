"""From a weighted cloud to its mean, deviation and interval."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.functions import from_bits, to_bits
from swarm.numerics.kernel import inline, kernel, reduction
from swarm.numerics.vectors import fill

TAIL = 0.025
REACH = NormalDist().inv_cdf(1 - TAIL)
"""How many deviations a normal distribution's interval reaches from its mean."""
_SPAN = 6.5  # by Cantelli's inequality, each tail begins within 6.25 deviations of the mean
_MARGIN = 8  # cells at each end, so that sums of what is out of range need not wait in line
CELLS = 4096 + 2 * _MARGIN
_ALL_BUT_SIGN = 2**63 - 1


class Histogram(NamedTuple):
    """Buffers for `summarize`."""

    cells: Floats
    places: Ints

    @classmethod
    def empty(cls) -> "Histogram":
        return cls(np.empty(CELLS), np.empty(512, np.int64))


@inline
def _ordered(bits: np.int64) -> np.int64:
    """Turns a float's bits into an integer that sorts as it does, and back. The greatest of
    several integers vectorises, where that of floats does not."""
    return bits ^ ((bits >> 63) & _ALL_BUT_SIGN)


@reduction
def moments(values: Floats, weights: Floats, origin: float) -> tuple[float, float]:
    first = second = 0.0
    for i in range(values.size):
        gap = values[i] - origin
        gap = gap if weights[i] > 0 else 0.0
        first += weights[i] * gap
        second += weights[i] * gap * gap
    return first, second


@kernel
def summarize(
    values: Floats, weights: Floats, mass: float, histogram: Histogram, out: Floats
) -> None:
    """Write the mean, the standard deviation, and the 2.5 % and 97.5 % points.

    A point comes from a histogram. If its cell holds much weight, as a sharp mode or a repeated
    value does, the histogram is drawn again over just the values in that cell.
    """
    mean = deviation = 0.0
    for _ in range(2):  # again about the mean, if it is too far from 0 to leave the variance digits
        shift, square = moments(values, weights, mean)
        deviation = math.sqrt(max(square / mass - (shift / mass) ** 2, 0.0))
        mean += shift / mass
        if abs(mean) < 1000 * deviation < math.inf:
            break
    out[0], out[1], out[2], out[3] = mean, deviation, mean, mean
    if not 1e-14 * abs(mean) + 1e-300 < deviation < math.inf:
        return
    count = max(64, min(values.size // 8, CELLS - 2 * _MARGIN))
    tolerated = mass * max(0.005, 3.0 / values.size)
    (cells, places), drawn = histogram, False
    for side in range(2):
        wanted = mass * (1 - TAIL if side else TAIL)
        low, scale = mean - _SPAN * deviation, count / (2 * _SPAN * deviation)
        for _ in range(8):
            if not drawn:
                draw_histogram(values, weights, low, scale, cells[: count + 2 * _MARGIN], places)
            (cell, before), drawn = find_cell(cells[: count + _MARGIN], wanted), True
            least = low + (cell - _MARGIN) / scale
            most = least + 1 / scale
            if cells[cell] > 0.005 * mass or values.size <= 1000:
                least, most = extremes(values, weights, low, scale, float(cell - _MARGIN))
            out[2 + side] = least + (most - least) * min((wanted - before) / cells[cell], 1.0)
            if cells[cell] <= tolerated or not most - least > 1e-300:
                break
            low, scale, drawn = least, (count - 0.5) / (most - least), False
        drawn &= low == mean - _SPAN * deviation


@inline
def find_cell(cells: Floats, wanted: float) -> tuple[int, float]:
    """The cell in which the weight reaches `wanted`, or else the last; and the weight before."""
    cell, before = 0, 0.0
    while before + cells[cell] < wanted and cell < cells.size - 1:
        cell, before = cell + 1, before + cells[cell]
    return cell, before


@inline
def cell_of(value: float, low: float, scale: float, count: int, index: int) -> np.int32:
    place, margin = (value - low) * scale + _MARGIN, float(np.int32(index & (_MARGIN - 1)))
    place, last = place if place >= _MARGIN else margin, count - _MARGIN
    return np.int32(place if place < last else last + margin)


@inline
def draw_histogram(
    values: Floats, weights: Floats, low: float, scale: float, cells: Floats, places: Ints
) -> None:
    fill(0.0, cells)
    for first in range(0, values.size, places.size):
        part, heft = values[first : first + places.size], weights[first:]
        for i in range(part.size):
            places[i] = cell_of(part[i], low, scale, cells.size, i)
        for i in range(part.size):
            cells[np.uint64(places[i])] += heft[i]


@inline
def extremes(
    values: Floats, weights: Floats, low: float, scale: float, cell: float
) -> tuple[float, float]:
    top, bottom = _ordered(to_bits(math.inf)), _ordered(to_bits(-math.inf))
    least, most = top, bottom
    for i in range(values.size):
        place, key = (values[i] - low) * scale, _ordered(to_bits(values[i]))
        inside = (place >= cell) & (place < cell + 1) & (weights[i] > 0)
        least, most = min(least, key if inside else top), max(most, key if inside else bottom)
    return from_bits(_ordered(least)), from_bits(_ordered(most))
