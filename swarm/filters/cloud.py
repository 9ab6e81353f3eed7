"""Weighted particles."""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.numerics.fast_math import exp
from swarm.numerics.functions import clip
from swarm.numerics.kernel import inline, kernel, reduction
from swarm.numerics.random import Stream, fill_normal

_WIDEST = 300.0  # nearer the least float, products of weights take the processor's slow path


class Cloud(NamedTuple):
    states: Floats
    """`(states, particles)`."""
    log_weights: Floats
    weights: Floats
    """In proportion to the exponentials of `log_weights`."""
    log_mass: float
    """The logarithm of the sum of those exponentials."""
    mass: float
    """The sum of `weights`."""
    ess: float
    """The effective sample size."""

    @classmethod
    def of(cls, states: Floats, log_weights: Floats | None = None) -> "Cloud":
        """With equal weights, unless others are given."""
        weights = np.empty(states.shape[1])
        log_weights = np.zeros(len(weights)) if log_weights is None else log_weights
        return cls(states, log_weights, weights, *exponentiate(log_weights, weights))

    @classmethod
    def normal(cls, mean: Floats, root: Floats, count: int, stream: Stream) -> "Cloud":
        """Independent draws of `mean` + `root`·g, for standard normal g."""
        noise = np.empty((len(mean), count))
        fill_normal(stream, noise.reshape(-1))
        return cls.of(mean[:, None] + root @ noise)

    def on_host(self) -> "Cloud":
        """This cloud, or a copy of it if it is on a GPU."""
        return Cloud._make([*map(np.asarray, self[:3]), *self[3:]])

    def empty_like(self) -> "Cloud":
        return Cloud._make([*map(np.empty_like, self[:3]), *self[3:]])


@kernel
def exponentiate(log_weights: Floats, weights: Floats) -> tuple[float, float, float]:
    """Fill in `weights`, and answer a cloud's `log_mass`, `mass` and `ess`."""
    top = 0.0
    mass, squares = exponentials(log_weights, weights, top)
    if not 1e-40 < mass < 1e40:  # only then is the greatest worth a pass to find
        top = greatest(log_weights)
        mass, squares = exponentials(log_weights, weights, top)
    return top + math.log(mass), mass, mass * mass / squares if mass else 0.0


@inline
def greatest(values: Floats) -> float:
    top = -math.inf
    for i in range(values.size):
        top = max(top, values[i])
    return top


@reduction
def exponentials(log_weights: Floats, weights: Floats, top: float) -> tuple[float, float]:
    mass = squares = 0.0
    for i in range(weights.size):
        gap = log_weights[i] - top
        weight = exp(clip(gap, -_WIDEST, _WIDEST))
        weights[i] = weight = weight if gap > -_WIDEST else 0.0
        mass, squares = mass + weight, squares + weight * weight
    return mass, squares
