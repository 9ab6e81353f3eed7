"""Growing trees, many in one call: each on the errors of those before, or on rows of its own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats, Ints
from swarm.numerics.functions import clip, exp
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.random import Random, Stream, take, uniform
from swarm.trees.ensemble import Nodes, Trees
from swarm.trees.splitting import (
    TERM_TOTAL,
    Growth,
    RowNumbers,
    Splitter,
    best_split,
    packed,
    unpacked,
)


class Fit(NamedTuple):
    """What the trees are to learn. Each takes a Newton step from `outputs` towards `targets`."""

    targets: Floats
    outputs: Floats
    """Both are `(outputs, rows)`."""
    log_odds: bool
    """Whether the loss is cross-entropy. A single output is one class's odds against the other."""
    rate: float
    """The share of its step that a tree takes."""
    sampled: float
    """The share of the rows that a tree sees. If it is 1, the tree is added to `outputs`."""


class _Workspace(NamedTuple):
    edges: Floats
    """`(inputs, bins)`: each bin's upper end."""
    slopes: Floats
    curvatures: Floats
    rows: RowNumbers
    spare: RowNumbers
    spans: Ints
    """For each node of a tree: where its `rows` start and stop, and its depth."""


class _Nodes(NamedTuple):
    """`Trees`, as kernels take them."""

    roots: Nodes
    features: Nodes
    thresholds: Floats
    left: Nodes
    values: NDArray[np.float32]


class Grower:
    """Bins the inputs once, for any number of trees."""

    def __init__(self, x: Floats, fit: Fit, growth: Growth) -> None:
        self._fit, self._growth = fit, growth
        count = 63 if len(x) < 2000 else 255
        edges, bins = np.full((x.shape[1], count + 1), np.inf), np.empty(x.shape[::-1], np.uint8)
        for index, values in enumerate(x.T):
            own = _edges(values, count)
            edges[index, : len(own)] = own
        _bin(np.ascontiguousarray(x), edges, bins)
        self._splitter = Splitter.of(bins, len(fit.targets))
        slopes, curvatures = np.ones((2, *fit.targets.shape))
        rows, spare = np.empty((2, len(x)), np.uint32)
        spans = np.empty((2 * min(2**growth.depth, len(x) // growth.leaf_rows + 1), 3), np.int64)
        self._space = _Workspace(edges, slopes, curvatures, rows, spare, spans)

    def grow(self, count: int, random: Random) -> Trees:
        """The next `count` trees."""
        most = count * len(self._space.spans)
        features, left = np.zeros((2, most), np.int32)
        values = np.zeros((most, len(self._fit.targets)), np.float32)
        nodes = _Nodes(np.empty(count, np.int32), features, np.empty(most), left, values)
        used = _grow(self._splitter, self._space, self._fit, self._growth, random.stream, nodes)
        parts: list[Any] = [part[:used].copy() for part in nodes[1:]]
        return Trees(nodes.roots, *parts)


def _edges(values: Floats, count: int) -> Floats:
    """Midway between the values if they are few, and else between their quantiles."""
    ordered = np.sort(values[:: 1 + len(values) // 20_000])
    places = np.flatnonzero(ordered[1:] > ordered[:-1])
    if len(places) > count:
        quantiles = np.arange(1, count + 1) * len(ordered) // (count + 1)
        places = places[np.unique((np.searchsorted(places, quantiles) - 1).clip(0))]
    edges: Floats = (ordered[places] + ordered[places + 1]) / 2
    return edges


@kernel
def _bin(x: Floats, edges: Floats, bins: NDArray[np.uint8]) -> None:
    """By bisection with no branch. The number of bins is a power of two."""
    for row in range(len(x)):
        for feature in range(len(edges)):
            level, step = 0, edges.shape[1] >> 1
            while step:
                level += step * (x[row, feature] > edges[feature, np.uint64(level + step - 1)])
                step >>= 1
            bins[feature, row] = level


@kernel
def _grow(
    splitter: Splitter, space: _Workspace, fit: Fit, growth: Growth, stream: Stream, nodes: _Nodes
) -> int:
    """Fill in `nodes`, a tree at a time and level by level, and answer how many there are."""
    spans, used, slope_unit, curvature_unit = space.spans, 0, 1.0, 1.0
    for tree in range(len(nodes.roots)):
        if fit.sampled == 1 or not tree:
            slope_unit, curvature_unit = _find_terms(fit, space, splitter.terms)
        ridge = growth.ridge / curvature_unit
        nodes.roots[tree] = root = node = used
        spans[0, 0], spans[0, 1], spans[0, 2] = 0, _sample(fit.sampled, space.rows, stream), 0
        used += 1
        while node < used:
            start, stop, depth = spans[node - root, 0], spans[node - root, 1], spans[node - root, 2]
            rows, feature, cut = space.rows[start:stop], -1, 0
            room = used - root + 2 <= len(spans)
            if room and depth < growth.depth and len(rows) >= 2 * growth.leaf_rows:
                feature, cut = best_split(splitter, rows, growth, ridge, stream)
            if feature < 0:
                nodes.thresholds[node], nodes.left[node] = np.inf, node
                rate = fit.rate * slope_unit / curvature_unit
                _make_leaf(splitter.terms, rows, rate, ridge, fit, nodes.values[node])
            else:
                nodes.features[node], nodes.left[node] = feature, used
                nodes.thresholds[node] = space.edges[feature, cut]
                middle = start + _partition(rows, splitter.bins[feature], cut, space.spare)
                lower, upper = spans[used - root], spans[used - root + 1]
                lower[0], lower[1], lower[2] = start, middle, depth + 1
                upper[0], upper[1], upper[2] = middle, stop, depth + 1
                used += 2
            node += 1
    return used


@inline
def _find_terms(fit: Fit, space: _Workspace, terms: Ints) -> tuple[float, float]:
    """Work out each row's slope and curvature, and answer the units that they are rounded to."""
    slopes, curvatures, width = space.slopes, space.curvatures, len(terms)
    slope_size = curvature_size = 1e-200
    for row in range(terms.shape[1]):
        odds = 1.0 if width == 1 else 0.0
        for k in range(width if fit.log_odds else 0):
            slopes[k, row] = exp(clip(fit.outputs[k, row], -100.0, 100.0))
            odds += slopes[k, row]
        for k in range(width):
            answer = fit.outputs[k, row]
            if fit.log_odds:
                answer = slopes[k, row] / odds
                curvatures[k, row] = answer * (1 - answer)
            slopes[k, row] = fit.targets[k, row] - answer
            slope_size += abs(slopes[k, row])
            curvature_size += curvatures[k, row]
    per_slope, per_curvature = TERM_TOTAL / slope_size, TERM_TOTAL / curvature_size
    for k in range(width):
        for row in range(terms.shape[1]):
            terms[k, row] = packed(slopes[k, row] * per_slope, curvatures[k, row] * per_curvature)
    return 1 / per_slope, 1 / per_curvature


@inline
def _sample(share: float, rows: RowNumbers, stream: Stream) -> int:
    """Put about that share of the rows' numbers first, and answer how many."""
    draws, count = take(stream, len(rows)), 0
    for row in range(len(rows)):
        rows[np.uint64(count)] = row
        count += share == 1 or uniform(draws, row) < share
    return count


@inline
def _partition(rows: RowNumbers, bins: NDArray[np.uint8], cut: int, spare: RowNumbers) -> int:
    """Put the rows up to the `cut` first, and answer how many. Order is kept, for the cache."""
    lower = 0
    for place in range(len(rows)):
        rows[np.uint64(lower)] = spare[np.uint64(place - lower)] = row = rows[place]
        lower += bins[row] <= cut
    for place in range(len(rows) - lower):
        rows[np.uint64(lower + place)] = spare[place]
    return lower


@inline
def _make_leaf(
    terms: Ints, rows: RowNumbers, rate: float, ridge: float, fit: Fit, values: NDArray[np.float32]
) -> None:
    for k in range(len(terms)):
        total = 0
        for row in rows:
            total += terms[k, row]
        slope, curvature = unpacked(total)
        values[k] = step = np.float32(rate * slope / (curvature + ridge))
        if fit.sampled == 1:
            for row in rows:
                fit.outputs[k, row] += step
