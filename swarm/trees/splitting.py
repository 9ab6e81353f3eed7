"""Choosing a node's split from histograms of binned inputs (Ke et al. 2017, LightGBM).

The split has the greatest second-order gain (Chen and Guestrin 2016, doi:10.1145/2939672.2939785).
With the targets as slopes and a curvature of 1, that is the fall in the squared error.

A row's slope and curvature are rounded into the two halves of one integer, so that a histogram
takes one addition for both (Shi et al. 2022, arXiv:2207.09682).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import inline
from swarm.numerics.random import Stream, take, uniform

RowNumbers = NDArray[np.uint32]
"""Unsigned, which spares each use as an index a test for wrapping around."""
TERM_TOTAL = 2.0**30
"""What the sizes of all rows' slopes add up to once rounded, and likewise their curvatures."""


class Growth(NamedTuple):
    depth: int
    leaf_rows: int
    """The fewest rows in a leaf. Rows count in proportion to their curvature."""
    tried: int
    """How many inputs, drawn at random, each node may choose among."""
    ridge: float
    """Added to a leaf's curvature, which shrinks the values of small leaves."""


class Splitter(NamedTuple):
    bins: NDArray[np.uint8]
    """`(inputs, rows)`."""
    bin_counts: Ints
    inputs: Ints
    """Their numbers, in the order of the last draw."""
    terms: Ints
    """`(outputs, rows)`, from `packed`."""
    histogram: Ints
    below: Ints
    """For each of the bins that hold a row, the sum of the terms up to it."""
    filled: Ints
    scores: Floats
    curvatures: Floats

    @classmethod
    def of(cls, bins: NDArray[np.uint8], outputs: int) -> "Splitter":
        counts, terms = bins.max(axis=1) + np.int64(1), np.zeros((outputs, bins.shape[1]), np.int64)
        histogram, below, filled = np.zeros((3, 257), np.int64)
        inputs, (scores, curvatures) = np.arange(len(bins)), np.zeros((2, 256))
        return cls(bins, counts, inputs, terms, histogram, below, filled, scores, curvatures)


@inline
def packed(slope: float, curvature: float) -> int:
    """The curvature is rounded up, so that a bin with a row in it is never 0."""
    return (int(np.rint(slope)) << 32) + int(curvature) + 1


@inline
def unpacked(term: int) -> tuple[float, float]:
    return float(np.int32(term >> 32)), float(np.int32(term))


@inline
def best_split(
    splitter: Splitter, rows: RowNumbers, growth: Growth, ridge: float, stream: Stream
) -> tuple[int, int]:
    """The input and the last bin that goes left; -1 if no split gains anything. The `ridge` is in
    the terms' units."""
    inputs, scores, curvatures = splitter.inputs, splitter.scores, splitter.curvatures
    draws, tried, best, feature, cut = take(stream, len(inputs)), 0, 0.0, -1, 0
    for place in range(len(inputs)):
        other = place + int(uniform(draws, place) * (len(inputs) - place))
        inputs[place], inputs[other] = inputs[other], inputs[place]
        last = _score_cuts(splitter, inputs[place], rows, ridge) - 1
        # The last cut leaves the node whole. The margin is for rounding, in pure nodes.
        whole = scores[last] * (1 + 1e-9) + len(rows) / curvatures[last]
        least = (growth.leaf_rows - 0.5) / len(rows) * curvatures[last]
        most = curvatures[last] - least
        for i in range(last):
            if (scores[i] - whole > best) & (least <= curvatures[i]) & (curvatures[i] <= most):
                best, feature = scores[i] - whole, inputs[place]
                cut = (splitter.filled[i] + splitter.filled[i + 1] - 1) >> 1
        tried += last > 0
        if tried == growth.tried:
            break
    return feature, cut


@inline
def _score_cuts(splitter: Splitter, feature: int, rows: RowNumbers, ridge: float) -> int:
    """Score a cut after each bin that holds a row, and answer how many such bins there are."""
    bins, histogram, below = splitter.bins[feature], splitter.histogram, splitter.below
    scores, curvatures, filled, count = splitter.scores, splitter.curvatures, splitter.filled, 0
    for output in range(len(splitter.terms)):
        terms, total = splitter.terms[output], 0
        for row in rows:
            histogram[bins[row]] += terms[row]
        if not output:
            for level in range(splitter.bin_counts[feature]):
                filled[np.uint64(count)] = level
                count += histogram[level] != 0
        for i in range(count):
            place = np.uint64(filled[i])
            below[i] = total = total + histogram[place]
            histogram[place] = 0
        for i in range(count):
            (a, left), (b, right) = unpacked(below[i]), unpacked(total - below[i])
            score = (a * a * (right + ridge) + b * b * (left + ridge)) / (
                (left + ridge) * (right + ridge)
            )
            scores[i] = scores[i] + score if output else score
            curvatures[i] = curvatures[i] + left if output else left
    return count
