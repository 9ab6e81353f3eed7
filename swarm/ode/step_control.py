"""Judging each lane's step, and choosing the size of its next."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.functions import exp, log
from swarm.numerics.kernel import inline
from swarm.numerics.simd import LANES, larger, load, spread, store
from swarm.ode.rosenbrock import STAGES, Stepper

ROUGH, PRECISE = 1e-4, 1e-7
"""The tolerances for a search, and for its answer."""
SHORTEST = 1e-14
"""A step shorter than this share of the time since the last stop is lost in rounding."""
_LARGEST = 1e60
_REJECTED = -1.0


class Status(IntEnum):
    SOLVED = 0
    UNDEFINED = 1
    BLOWN_UP = 2
    TOO_MANY_STEPS = 3


SOLUTION = np.dtype(
    [
        ("start", "f8"),  # the time of the last stop or event
        ("end", "f8"),  # the time of the next event
        ("margin", "f8"),  # how far from stops and events the formulas' time is kept
        ("elapsed", "f8"),  # since the start, where doubles are finest
        ("h", "f8"),  # the step to try next; 0 to have one chosen
        ("ceiling", "f8"),  # far above every state at the start
        ("last_h", "f8"),  # the step before; 0 if it is no guide, and below 0 if it was rejected
        ("last_factor", "f8"),
        ("stop", "i8"),  # the next stop
        ("last_stop", "i8"),  # one past its group's last
        ("record", "i8"),  # the record of the next stop
        ("steps_left", "i8"),
        ("status", "i8"),
    ],
    align=True,
)


class Lanes(NamedTuple):
    solutions: Ints
    """Which solution each lane has, or -1."""
    peaks: Floats
    errors: Floats
    factors: Floats
    """By how much each step could change, for its error to be a little under the allowance."""


@inline
def estimate_errors(stepper: Stepper, lanes: Lanes, tolerance: float) -> None:
    """The mean square of the errors, each as a share of what its state is allowed.

    The allowance is relative until a state has fallen to `tolerance` times its peak. So it suits
    any units, and a population that nearly dies out and recovers is followed down and up again.
    """
    n, total = len(stepper.y), spread(0.0)
    errors, last = stepper.k[STAGES - 1], stepper.stages[STAGES - 1]
    for i in range(n):
        old, new = load(stepper.y, i), load(last, i) + load(errors, i)
        size = larger(larger(old, 0.0 - old), larger(new, 0.0 - new))
        share = load(errors, i) / (size + tolerance * load(lanes.peaks, i))
        total += share * share
    store(lanes.errors, 0, total * (1 / (n * tolerance**2)))
    for lane in range(LANES):  # the mean square grows as the tenth power of h
        lanes.factors[0, lane] = 0.9 * exp(-0.1 * log(lanes.errors[0, lane] + 1e-20))


@inline
def judge(stepper: Stepper, lanes: Lanes, lane: int, solution: np.recarray) -> bool:
    """Whether to accept the lane's step. Also sets the next one, or the reason for failing."""
    h, error, factor = stepper.h[0, lane], lanes.errors[0, lane], lanes.factors[0, lane]
    solution.steps_left -= 1
    if solution.steps_left < 0:
        solution.status = Status.TOO_MANY_STEPS
        return False
    if error <= 1:
        _lengthen(solution, h, factor)
        return True
    if h > max(SHORTEST * solution.elapsed, 1e-100) and _defined(stepper, lane, error):
        factor = factor if error < math.inf else 0.0
        factor = min(factor, 0.2) if solution.last_h == _REJECTED else factor
        solution.h, solution.last_h = h * max(factor, 0.05), _REJECTED
        return False
    if _negligible(stepper, lanes, lane):  # a jump in the rates, now located as well as can be
        solution.h, solution.last_h = 4 * h, 0.0
        return True
    solution.status = Status.UNDEFINED if math.isnan(error) else Status.BLOWN_UP
    return False


@inline
def _lengthen(solution: np.recarray, h: float, allowed: float) -> None:
    """Gustafsson's predictive controller."""
    factor = allowed
    if solution.last_h > 0:
        factor *= min(h * allowed / (solution.last_h * solution.last_factor), 1.0)
    factor = min(max(factor, 0.2), 1.0 if solution.last_h == _REJECTED else 8.0)
    if h < solution.h and factor >= 1:  # it was cut short only to land on a stop
        solution.h, solution.last_h = max(h * factor, solution.h), 0.0
    else:
        solution.h, solution.last_h, solution.last_factor = h * factor, h, min(allowed, 2.2)


@inline
def _defined(stepper: Stepper, lane: int, error: float) -> bool:
    """Whether the rates are finite at the start of the step, so that a shorter one may do."""
    for i in range(0 if error < math.inf else len(stepper.y)):
        if not math.isfinite(stepper.jacobian.outputs[i, lane]):
            return False
    return True


@inline
def _negligible(stepper: Stepper, lanes: Lanes, lane: int) -> bool:
    for i in range(len(stepper.y)):
        if not abs(_new_state(stepper, i, lane) - stepper.y[i, lane]) < 1e-3 * lanes.peaks[i, lane]:
            return False
    return True


@inline
def _new_state(stepper: Stepper, i: int, lane: int) -> float:
    return float(stepper.stages[STAGES - 1, i, lane] + stepper.k[STAGES - 1, i, lane])


@inline
def accept(stepper: Stepper, lanes: Lanes, lane: int, solution: np.recarray) -> None:
    solution.elapsed += stepper.h[0, lane]
    for i in range(len(stepper.y)):
        stepper.y[i, lane] = state = _new_state(stepper, i, lane)
        lanes.peaks[i, lane] = max(lanes.peaks[i, lane], abs(state))
        # Following a singularity all the way would take thousands of steps.
        runaway = abs(state) > solution.ceiling and stepper.h[0, lane] < 1e-5 * solution.elapsed
        if runaway or abs(state) > _LARGEST:
            solution.status = Status.BLOWN_UP
