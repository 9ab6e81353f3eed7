"""The passes of a local search: assign the rows, see whether to go on, and move the centres."""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.clustering.assignment import BlockSums, Clusters, add_row, assign, gather
from swarm.clustering.distances import RowArrays, gap, squared_distance
from swarm.numerics.kernel import inline, padded_kernel

_HOPE = 20  # a search gives up if this many passes like its last would not reach its bar
_FIRST, _CREEPING, _STRIDE = 6, 0.5, 1.7
"""If a pass after the first few gains this share of the one before, the next step is so much
longer. Any stride below 2 still lowers the cost (successive over-relaxation)."""
GOING, SETTLED, HOPELESS = range(3)


class Rule(NamedTuple):
    squared: bool
    plain: bool
    """Whether it takes Lloyd's or Weiszfeld's steps as they are, and transfers no single rows."""
    tolerance: float
    """It has settled when a step gains less than this share of the cost."""
    bar: float = math.inf
    """The cost that it has to get under to be of use."""


class Standing(NamedTuple):
    cost: float = math.inf
    gain: float = math.inf
    """Of the last move, which `cost` does not yet count."""
    fall: float = math.inf
    """Of the cost, in the last pass."""
    summed: float = math.inf
    """The cost when it was last summed afresh; infinite if that is due."""
    passes: int = 0
    status: int = GOING


@padded_kernel
def descend(
    rows: RowArrays,
    clusters: Clusters,
    sums: BlockSums,
    rule: Rule,
    standing: Standing,
    passes: int,
) -> tuple[float, float, float, float, int, int]:
    """Make up to so many passes, and give the new `Standing`. With 0, finish the pass for which
    the caller has assigned the rows."""
    cost, gain, fall, summed, done, _ = standing
    for _ in range(max(passes, 1)):
        before, afresh, done = cost, summed == np.inf, done + 1
        if passes:
            assign(rows, clusters, sums, (0, len(sums.costs)), rule.squared, afresh)
        found = gather(rows, clusters, sums, afresh)
        cost = found if afresh else cost - gain + found
        summed = cost if afresh and rule.squared else summed
        creeping = before - cost > _CREEPING * fall > 0 and done > _FIRST and not rule.plain
        fall = before - cost
        # Running sums serve for squares, until the cost falls so far that rounding shows in it.
        if not afresh and cost <= 1e-4 * summed:
            summed = np.inf
        elif cost - _HOPE * fall > rule.bar:
            return cost, gain, fall, summed, done, HOPELESS
        elif gain <= rule.tolerance * cost:
            rise, gain = (
                _exchange(rows, clusters) if rule.squared and not rule.plain else (0.0, 0.0)
            )
            if gain <= rule.tolerance * cost:
                return cost, gain, fall, summed, done, SETTLED
            cost, creeping = cost + rise, False
        gain = _move(rows, clusters, _STRIDE if creeping else 1.0)
    return cost, gain, fall, summed, done, GOING


@inline
def _move(rows: RowArrays, clusters: Clusters, stride: float) -> float:
    """Step each centre, note how far, and estimate the fall in cost."""
    points, weights = rows.points, rows.weights
    centers, pull, mass = clusters.centers, clusters.pull, clusters.mass
    anchors, shifts = clusters.anchors, clusters.shifts
    gain = 0.0
    for c in range(len(centers)):
        center, anchor, shift = centers[c], points[anchors[c]], 0.0
        grip = 0.0
        if anchors[c] >= 0:
            grip = _grip(anchor, weights[anchors[c]], center, pull[c], mass[c])
        for j in range(center.size):
            old, own = center[j], grip if anchor[j] == anchor[j] else 0.0
            if own == np.inf:
                center[j] = anchor[j]
            elif mass[c, j] + own > 1e-9:
                center[j] += stride * (pull[c, j] + own * gap(anchor[j], old)) / (mass[c, j] + own)
            step = center[j] - old
            pull[c, j] -= mass[c, j] * step
            gain += mass[c, j] * step * step
            shift += step * step
        shifts[c] = math.sqrt(shift)
    return gain * (2 / stride - 1)


@inline
def _grip(anchor: Floats, weight: float, center: Floats, pull: Floats, mass: Floats) -> float:
    """The anchor's weight over its distance from where the centre will be: infinite if it holds the
    centre against the others' pull. Newton's method finds that distance, at once without gaps."""
    distance = 0.0
    for _ in range(20):
        square = slope = 0.0
        for j in range(center.size):
            force = pull[j] - mass[j] * (anchor[j] - center[j]) if anchor[j] == anchor[j] else 0.0
            inverse = 1 / (mass[j] * distance + weight)
            square += (force * inverse) ** 2
            slope += (force * inverse) ** 2 * mass[j] * inverse
        if square < 1 + 1e-9:
            break
        distance += (math.sqrt(square) - 1) * square / slope
    return weight / distance


@inline
def _exchange(rows: RowArrays, clusters: Clusters) -> tuple[float, float]:
    """Move each row to its second cluster if that pays once both means follow (Hartigan).

    Give the rise in cost until the centres move, and the gain once they have.
    """
    points, weights = rows.points, rows.weights
    centers, pull, mass = clusters.centers, clusters.pull, clusters.mass
    ranks, bounds = clusters.ranks, clusters.bounds
    rise = gain = 0.0
    for i in range(len(points)):
        row, w, a, b = points[i], weights[i], ranks[0, i], ranks[1, i]
        leaving = bounds[0, i] ** 2 * mass[a, 0] * (mass[b, 0] + w)
        if a == b or leaving < bounds[1, i] * abs(bounds[1, i]) * mass[b, 0] * (mass[a, 0] - w):
            continue
        saved = spent = 0.0
        for j in range(row.size):
            here, there = mass[a, j], mass[b, j]
            if row[j] == row[j] and here > 1.000001 * w:
                saved += (here * (row[j] - centers[a, j]) - pull[a, j]) ** 2 / here / (here - w)
            if row[j] == row[j] and there > 1e-9:
                spent += (there * (row[j] - centers[b, j]) - pull[b, j]) ** 2 / there / (there + w)
        if saved > spent * (1 + 1e-9):
            gain += w * (saved - spent)
            for c, weight in ((a, -w), (b, w)):
                rise += weight * squared_distance(row, centers[c])
                add_row(row, weight, centers[c], pull[c], mass[c])
            ranks[0, i], ranks[1, i], bounds[0, i] = b, a, np.inf
    return rise, gain
