"""Assigning rows to centres, and summing what each centre needs for its next step.

Rows are taken a block at a time, and each block has sums of its own. So a block stays in the cache,
and threads can share the blocks without changing the result.

The kernels take no masks: a masked store to a centre's sums would hold up the next row's load.
"""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.clustering.distances import RowArrays, find_nearest, gap, squared_distance
from swarm.numerics.kernel import inline, padded_kernel
from swarm.numerics.vectors import dot, fill


class Clusters(NamedTuple):
    """The state of a local search. The first five arrays have an entry for each cluster."""

    centers: Floats
    pull: Floats
    """The weighted sum of (row − centre), by feature."""
    mass: Floats
    """The sum of those weights, by feature, so that `pull / mass` is the step."""
    anchors: Ints
    """The row that is left out of the sums, or -1. Weiszfeld weighs a row by 1/distance, which
    pins a centre to any row that it meets. So its nearest row is treated apart, and exactly."""
    shifts: Floats
    """How far the centre last moved."""
    ranks: Ints
    """Each row's centre, above its second nearest."""
    bounds: Floats
    """At least each row's distance to its centre, above at most that to any other."""


class BlockSums(NamedTuple):
    """Each block's part of the cost, and of those arrays of `Clusters`."""

    costs: Floats
    pull: Floats
    mass: Floats
    anchors: Ints

    @classmethod
    def of(cls, blocks: int, centers: Floats) -> "BlockSums":
        pull, mass = np.empty((2, blocks, *centers.shape))
        return cls(np.empty(blocks), pull, mass, np.empty((blocks, len(centers)), np.int64))


@padded_kernel
def assign(
    rows: RowArrays,
    clusters: Clusters,
    sums: BlockSums,
    blocks: tuple[int, int],
    squared: bool,
    afresh: bool,
) -> None:
    """Assign the rows of a range of blocks. Unless `afresh`, sum only what has changed."""
    doubtful, former = rows.work[0], rows.work[1]
    for block in range(blocks[0], blocks[1]):
        start, stop = block * len(doubtful), min((block + 1) * len(doubtful), len(rows.points))
        count = _loosen(clusters, start, stop, doubtful, former)
        find_nearest(rows, clusters.centers, doubtful[:count], clusters.ranks, clusters.bounds)
        pull, mass, anchors = sums.pull[block], sums.mass[block], sums.anchors[block]
        for c in range(len(anchors)):
            anchors[c] = -1
            fill(0.0, pull[c])
            fill(0.0, mass[c])
        if afresh:
            sums.costs[block] = _sum_rows(
                rows, clusters, (start, stop), squared, pull, mass, anchors
            )
        else:
            sums.costs[block] = _sum_changes(rows, clusters, count, pull, mass)


@inline
def _sum_rows(
    rows: RowArrays,
    clusters: Clusters,
    span: tuple[int, int],
    squared: bool,
    pull: Floats,
    mass: Floats,
    anchors: Ints,
) -> float:
    """In several short loops, whose turns the processor can overlap. Give the rows' cost."""
    start, stop = span
    points, weights, centers = rows.points[start:stop], rows.weights[start:stop], clusters.centers
    labels, distances = clusters.ranks[0][start:stop], clusters.bounds[0][start:stop]
    shares = rows.shares[: stop - start]
    for i in range(len(points)):
        shares[i] = squared_distance(points[i], centers[np.uint64(labels[i])])
    cost = dot(weights, shares)
    for i in range(len(points)):
        distances[i] = distance = math.sqrt(shares[i])
        shares[i] = weights[i] if squared else weights[i] / distance if distance > 0 else 0.0
    if not squared:
        cost = dot(weights, distances)
        for i in range(len(points)):
            _unless_anchor(start + i, clusters.bounds[0], anchors, labels[i])
        for c in range(len(anchors)):
            if anchors[c] >= 0:
                shares[anchors[c] - start] = 0.0
    if rows.holes:
        for i in range(len(points)):
            add_row(points[i], shares[i], centers[labels[i]], pull[labels[i]], mass[labels[i]])
        return cost
    for i in range(len(points)):
        own, share = np.uint64(labels[i]), shares[i]
        mass[own, 0] += share
        for j in range(points.shape[1]):
            pull[own, j] += share * (points[i, j] - centers[own, j])
    for c in range(len(anchors)):
        fill(mass[c, 0], mass[c])
    return cost


@inline
def _sum_changes(
    rows: RowArrays, clusters: Clusters, count: int, pull: Floats, mass: Floats
) -> float:
    """For squares: move the doubtful rows that changed cluster, and give the rise in cost."""
    points, weights, centers, rise = rows.points, rows.weights, clusters.centers, 0.0
    for n in range(count):
        i, former = rows.work[0, n], rows.work[1, n]
        if former != clusters.ranks[0, i]:
            for c, weight in ((former, -weights[i]), (clusters.ranks[0, i], weights[i])):
                rise += weight * squared_distance(points[i], centers[c])
                add_row(points[i], weight, centers[c], pull[c], mass[c])
    return rise


@inline
def gather(rows: RowArrays, clusters: Clusters, sums: BlockSums, afresh: bool) -> float:
    """Add the blocks' sums to the clusters', or put them there `afresh`. Give their total cost."""
    pull, mass, anchors, cost = clusters.pull, clusters.mass, clusters.anchors, 0.0
    distances = clusters.bounds[0]
    for block in range(len(sums.costs)):
        cost += sums.costs[block]
        kept = 0.0 if afresh and not block else 1.0
        for c in range(len(anchors)):
            for j in range(pull.shape[1]):
                pull[c, j] = kept * pull[c, j] + sums.pull[block, c, j]
                mass[c, j] = kept * mass[c, j] + sums.mass[block, c, j]
            anchors[c] = anchors[c] if block else -1
            row = sums.anchors[block, c]
            if row >= 0:
                row = _unless_anchor(row, distances, anchors, c)
            if row >= 0:
                weight = rows.weights[row] / distances[row]
                add_row(rows.points[row], weight, clusters.centers[c], pull[c], mass[c])
    return cost


@inline
def add_row(row: Floats, weight: float, center: Floats, pull: Floats, mass: Floats) -> None:
    """With a negative weight, this takes the row out of the sums."""
    for j in range(row.size):
        value = row[j]
        pull[j] += weight * gap(value, center[j])
        mass[j] += weight if value == value else 0.0


@inline
def _unless_anchor(row: int, distances: Floats, anchors: Ints, c: int) -> int:
    """Make the nearer of `row` and `anchors[c]` the anchor. Give the other, or -1 for none."""
    if anchors[c] < 0 or distances[row] < distances[anchors[c]]:
        row, anchors[c] = anchors[c], row
    return row if row >= 0 and distances[row] > 0 else -1


@inline
def _loosen(clusters: Clusters, start: int, stop: int, doubtful: Ints, former: Ints) -> int:
    """Widen the bounds by the centres' shifts; list the rows where they cross, and their labels."""
    shifts, labels = clusters.shifts, clusters.ranks[0][start:stop]
    uppers, lowers = clusters.bounds[0][start:stop], clusters.bounds[1][start:stop]
    most = second = 0.0
    for c in range(shifts.size):
        most, second = max(most, shifts[c]), max(second, min(most, shifts[c]))
    count = 0
    for i in range(labels.size):
        own = shifts[np.uint64(labels[i])]
        upper, lower = uppers[i] + own, lowers[i] - (second if own == most else most)
        uppers[i], lowers[i] = upper, lower
        doubtful[np.uint64(count)], former[np.uint64(count)] = start + i, labels[i]
        count += upper > lower
    return count
