"""Whales look for the noise that would explain a reading, from each particle in turn.

Every random term of a model is a function of standard normal numbers, and it is among those that
whales swim. So states need no density of their own, and the cost is linear in the particles.
"""

import math
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.formula.routine import Routine, evaluate
from swarm.numerics.functions import cos, exp
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.linear_algebra import add_products, backward_lanes, factor_lanes, forward_lanes
from swarm.numerics.random import Stream, take, uniform_pair
from swarm.numerics.vectors import copy, fill

_START = 3.0  # deviations from the prediction
_MOST_STEPS = 12
_BOLD_STEPS = 2  # taken even uphill, since a straight step leaves a sharp sensor's curved valley
_CLOSE = 0.05  # of the squared distance to the mode, in its own deviations


class Whales(NamedTuple):
    """Working rows, with a lane for each whale. Lanes 2i and 2i + 1 belong to one particle."""

    places: Floats
    terms: Floats
    """The guide's outputs at `places`: the misfit is the first plus half the others' squares."""
    factor: Floats
    """The rows of L, end to end, where L·Lᵀ is the cost's curvature."""
    step: Floats
    cost: Floats
    stride: Floats
    spare: Floats

    @staticmethod
    def empty(noises: int, terms: int, lanes: int) -> "Whales":
        shapes = (noises,), (terms,), (noises * (noises + 1) // 2,), (noises,), (), (), ()
        return Whales(*(np.zeros((*shape, lanes)) for shape in shapes))


def mode_size(noises: int) -> int:
    """A mode is its centre, its `factor`, log det L and its log mass."""
    return noises + noises * (noises + 1) // 2 + 2


@kernel
def find_modes(
    guide: Routine, slopes: Routine, states: Floats, moves: int, stream: Stream, whales: Whales,
    modes: Floats, start: int, count: int,
) -> None:  # fmt: skip
    """Fill `modes[i]` with the Gaussians that particle i's two whales find, from `start` up to
    `count`. Each batch takes `moves` + 1 random numbers for each of `whales.places`."""
    noises, lanes = whales.places.shape
    trial = guide.inputs[len(states) :]
    for first in range(start, count, lanes // 2):
        for s in range(len(states)):
            for i in range(lanes):
                guide.inputs[s, i] = states[s, min(first + (i >> 1), count - 1)]
        fill(math.inf, whales.cost)
        # First the whales climb the likelihood alone. Then Gauss-Newton steps take in the prior.
        for move in range(moves + 1 + _MOST_STEPS):
            steps = move - moves
            if steps <= 0:
                _swim(whales.places, move, moves, stream, trial, whales.spare)
            else:
                if steps == 1:
                    add_products(0.5, whales.places, whales.places, whales.cost)
                for j in range(noises):
                    copy(whales.places[j], trial[j])
                evaluate(slopes)
                if _gauss_newton(slopes.outputs, whales):
                    break
                for j in range(noises):
                    for i in range(lanes):
                        trial[j, i] -= whales.step[j, i] * whales.stride[i]
                fill(0.0, whales.spare)
            evaluate(guide)
            _accept(trial, guide.outputs, 0.5 * (steps > 0), 0 < steps <= _BOLD_STEPS, whales)
            if steps <= 0:
                fill(1.0, whales.stride)
        for i in range(min(lanes, 2 * (count - first))):
            mode, determinant = modes[first + (i >> 1), i & 1], 1.0
            for j in range(noises):
                mode[j] = whales.places[j, i]
                determinant *= whales.factor[j * (j + 3) // 2, i]
            for k in range(len(whales.factor)):
                mode[noises + k] = whales.factor[k, i]
            mode[-2] = math.log(determinant)
            mass = -whales.cost[i] - mode[-2]
            mode[-1] = mass if math.isfinite(mass) else -math.inf


@inline
def _swim(
    places: Floats, move: int, moves: int, stream: Stream, trial: Floats, trespass: Floats
) -> None:
    """Start the two whales on opposite sides; later, encircle or spiral about each one's own
    place. `trespass` is infinite for a step into the other's half, so separate modes survive."""
    noises, lanes = places.shape
    progress = (move - 1) / max(moves, 1)
    a, w = 2 * (1 - progress), 1.1 - math.sin(math.pi / 2 * progress)
    fill(0.0, trespass)
    for j in range(noises):
        draws = take(stream, lanes)
        for i in range(0 if move else lanes):
            side = j == 0 or uniform_pair(draws, i >> 1)[0] < 0.5
            trial[j, i] = (_START if side == bool(i & 1) else -_START) / math.sqrt(noises)
        for i in range(lanes if move else 0):
            p, u = uniform_pair(draws, i)
            turn = 2 * u - 1
            trial[j, i] = a * turn if p < 0.5 else w * exp(turn) * cos(2 * math.pi * turn)
        for i in range(lanes if move else 0):
            apart = places[j, i ^ 1] - places[j, i]
            trespass[i] += apart * (trial[j, i] - 0.25 * apart)
            trial[j, i] += places[j, i]
    for i in range(lanes):
        trespass[i] = math.inf if trespass[i] > 0 else 0.0


@kernel
def _accept(trial: Floats, outputs: Floats, prior: float, bold: bool, whales: Whales) -> None:
    """Move each whale to its trial place if that costs less, or if `bold` and it is valid.
    `whales.spare` comes in as a surcharge."""
    cost, kept = whales.cost, whales.spare
    add_products(0.5, outputs[1:], outputs[1:], kept)
    add_products(prior, trial, trial, kept)
    for i in range(cost.size):
        new, old = kept[i] + outputs[0, i], cost[i]
        better = (new < old) | (bold & (new < math.inf))
        cost[i] = new if better else old
        whales.stride[i] = min(whales.stride[i] * (2.0 if better else 0.25), 1.0)
        kept[i] = better | (old == math.inf)
    for k in range(len(trial) + len(outputs)):
        j = k - len(trial)
        source, target = (trial[k], whales.places[k]) if j < 0 else (outputs[j], whales.terms[j])
        for i in range(cost.size):
            new, old = source[i], target[i]
            target[i] = new if kept[i] else old


@kernel
def _gauss_newton(slopes: Floats, whales: Whales) -> bool:
    """Solve (I + JᵀJ)·step = gradient. True if no whale has far to go."""
    (noises, lanes), terms = whales.places.shape, len(whales.terms)
    factor, step = whales.factor, whales.step
    for j in range(noises):
        along = slopes[j * terms + 1 : (j + 1) * terms]
        for i in range(lanes):
            step[j, i] = whales.places[j, i] + slopes[j * terms, i]
        add_products(1.0, whales.terms[1:], along, step[j])
        for k in range(j + 1):
            entry = factor[j * (j + 1) // 2 + k]
            fill(1.0 * (k == j), entry)
            add_products(1.0, along, slopes[k * terms + 1 :], entry)
    factor_lanes(factor, noises, 1.0)
    forward_lanes(factor, step)
    distance, far = whales.spare, False
    fill(0.0, distance)
    add_products(1.0, step, step, distance)
    for i in range(lanes):
        far |= distance[i] * whales.stride[i] * whales.stride[i] > _CLOSE
    if far:
        backward_lanes(factor, step)
    return not far
