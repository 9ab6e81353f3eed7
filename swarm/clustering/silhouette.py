"""The silhouette (Rousseeuw 1987, doi:10.1016/0377-0427(87)90125-7).

A row's silhouette compares its mean distance to its own cluster, a, with that to the nearest other,
b: (b − a) / max(a, b). The mean over the rows is near 1 for clusters that are tight and far apart,
and below about 0.25 if there are no real ones.
"""

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints

_STRIP = 100


def most_strays(rows: int) -> int:
    """A cluster of no more rows than this is a few outliers."""
    return 0 if rows < 20 else max(rows // 400, 1)


def silhouettes(points: Floats, clusterings: Ints) -> list[float]:
    """The mean silhouette for each row of `clusterings`, which has a cluster for each point.

    Points that are together in all of them form a cell, so distances are summed only once, by cell.
    """
    from scipy.spatial.distance import cdist

    order = np.lexsort(clusterings)
    points, clusterings = points[order], clusterings[:, order]
    cells = np.flatnonzero(np.diff(clusterings, prepend=-1).any(axis=0))

    def sum_distances(start: int) -> Floats:
        return np.add.reduceat(cdist(points[start : start + _STRIP], points), cells, axis=1)

    starts = range(0, len(points), _STRIP)
    sums = np.vstack(threads.parallel_map(sum_distances, starts, len(points) * points.size / 4))
    return [_mean(np.eye(own.max() + 1)[:, own[cells]] @ sums.T, own) for own in clusterings]


def _mean(sums: Floats, clusters: Ints) -> float:
    """`sums` are of the distances from each cluster to each row. A cluster of strays scores 0 and
    is no one's neighbour: else setting one outlier apart from the rest would score nearly 1."""
    sizes, rows = np.bincount(clusters), np.arange(len(clusters))
    real = sizes > most_strays(len(rows))
    if real.sum() < 2:
        return 0.0
    own = sums[clusters, rows] / np.maximum(sizes[clusters] - 1, 1)
    sums[clusters, rows] = np.inf
    other = (sums[real] / sizes[real, None]).min(axis=0)
    scores = (other - own) / np.maximum(np.maximum(own, other), 1e-300)
    return float(np.mean(scores * (real & (sizes > 1))[clusters]))
