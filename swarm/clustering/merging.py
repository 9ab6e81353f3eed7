"""Fewer centres, by joining the pair that costs least to join, again and again (Ward's rule)."""

import math

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.clustering.distances import squared_distance
from swarm.clustering.local_search import LocalSearch
from swarm.clustering.rows import Rows
from swarm.clustering.steps import Rule
from swarm.numerics.kernel import kernel


def thin(rows: Rows, centers: Floats, count: int, squared: bool) -> Floats:
    """Let too many centres settle a little, then merge them down to `count`."""
    crowd = LocalSearch(rows, centers, Rule(squared, True, -1.0))
    crowd.run(rows, 3)
    masses = crowd.masses(rows)
    return merge(crowd.centers, masses, count, None if squared else crowd.cost / masses.sum())


def merge(centers: Floats, masses: Floats, count: int, radius: float | None) -> Floats:
    """`count` centres. For a sum of distances, `radius` is the rows' mean distance from theirs."""
    centers, masses = centers.copy(), masses + 1e-12
    partners, prices = np.full(len(centers), -1), np.empty(len(centers))
    _merge(centers, masses, count, -1.0 if radius is None else radius, partners, prices)
    return centers[masses > 0]


@kernel
def _merge(
    centers: Floats, masses: Floats, count: int, radius: float, partners: Ints, prices: Floats
) -> None:
    """A centre that is absorbed gets a mass of 0. A partner of -1 has to be looked for."""
    for _ in range(len(centers) - count):
        kept, least = 0, np.inf
        for a in range(len(centers)):
            if masses[a] > 0 and partners[a] < 0:
                prices[a] = np.inf
                for b in range(len(centers)):
                    if masses[b] > 0 and b != a:
                        price = squared_distance(centers[a], centers[b])
                        if radius >= 0:
                            price = math.sqrt(price + radius * radius) - radius
                        price *= masses[a] * masses[b] / (masses[a] + masses[b])
                        if price < prices[a]:
                            partners[a], prices[a] = b, price
            if masses[a] > 0 and prices[a] < least:
                kept, least = a, prices[a]
        gone = partners[kept]
        share = masses[gone] / (masses[kept] + masses[gone])
        for j in range(centers.shape[1]):
            centers[kept, j] += share * (centers[gone, j] - centers[kept, j])
        masses[kept], masses[gone] = masses[kept] + masses[gone], 0.0
        for a in range(len(centers)):
            if partners[a] == kept or partners[a] == gone:
                partners[a] = -1
