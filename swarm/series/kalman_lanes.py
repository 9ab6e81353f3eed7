"""The Kalman filter's kernel. It runs `LANES` models at once, one in each lane, and keeps only the
upper triangle of a covariance up to date."""

import math
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from swarm.arrays import Floats
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.simd import LANES, load, rows, spread, store

SETTLED = 10
"""No value is a surprise until this many have been seen."""
OBSERVED = (1.0, 0.0, 0.0, 1.0)
"""What the level, drift, slope and cycle add to the value."""
TREND_STATES = len(OBSERVED)


class State(NamedTuple):
    """What each model knows of its level, drift, slope, cycle and amplitudes, in that order."""

    mean: Floats
    covariance: Floats
    """Only its upper triangle counts."""
    squares: Floats
    """The sum of the squared standardised errors so far."""
    seen: Floats
    """How many values there have been."""


class Dynamics(NamedTuple):
    """The models as the filter uses them."""

    noise: Floats
    disturbances: Floats
    """The variance that each state gains in a step."""
    damping: Floats
    correlation: Floats
    reach: Floats
    """What the first four states add to the value that is `lead` rows later."""
    surprise: Floats


class Filtered(NamedTuple):
    """Each is `(models, rows)`, on each model's own scale."""

    expected: Floats
    """The prediction from the row before."""
    errors: Floats
    variances: Floats
    ahead: Floats
    """The prediction of the row `lead` later."""


class Lanes(NamedTuple):
    """Room for the models in hand. Each array ends in an axis of `LANES`."""

    mean: Floats
    covariance: Floats
    disturbances: Floats
    gain: Floats
    reach: Floats
    decays: Floats
    """The damping, and the correlation."""
    passed: Floats
    """Two numbers that go between the steps on all lanes and those on each."""

    @classmethod
    def of(cls, size: int) -> "Lanes":
        ends = list(accumulate((size, size * size, size, size, TREND_STATES, 2, 2), initial=0))
        room = rows(ends[-1])
        return cls(*(room[start:end] for start, end in pairwise(ends)))


@kernel
def run_filter(
    dynamics: Dynamics,
    state: State,
    values: Floats,
    waves: tuple[Floats, Floats],
    lanes: Lanes,
    out: Filtered,
) -> None:
    """`waves` are what each state adds to each row, and to the row `lead` later."""
    for first in range(0, len(values), LANES):
        models = range(first, min(first + LANES, len(values)))
        _fill(lanes, dynamics, state, first)
        for t in range(values.shape[1]):
            if not state.seen[first]:
                for k in models:
                    lanes.mean[0, k - first] = values[k, t]
                    out.errors[k, t] = out.expected[k, t] = math.nan
                    out.variances[k, t] = out.ahead[k, t] = math.nan
                if math.isnan(values[first, t]):
                    continue
            _expect(lanes, waves[0][t])
            for k in models:
                lane, seen = k - first, state.seen[k]
                expected, variance = (
                    lanes.passed[0, lane],
                    lanes.passed[1, lane] + dynamics.noise[k],
                )
                error, step, weight = values[k, t] - expected, 0.0, 0.0
                out.errors[k, t] = error if seen else math.nan
                out.expected[k, t], out.variances[k, t] = expected, variance
                if not math.isnan(values[k, t]):
                    weight = 1 / variance
                    step, square = weight * error, weight * error * error
                    usual = state.squares[k] / max(seen, 1.0)
                    if seen >= SETTLED and square > dynamics.surprise[k] ** 2 * usual:
                        # Leave the value out, and let the next one say where the level is.
                        lanes.covariance[0, lane] += variance * min(square / usual, 1e6)
                        step = weight = 0.0
                    state.squares[k] += square
                    state.seen[k] += 1
                lanes.passed[0, lane], lanes.passed[1, lane] = step, weight
            _learn(lanes, waves[1][t])
            for k in models:
                out.ahead[k, t] = lanes.passed[0, k - first]
            _advance(lanes)
        size = len(lanes.mean)
        for k in models:
            for i in range(size):
                state.mean[k, i] = lanes.mean[i, k - first]
                for j in range(i, size):
                    state.covariance[k, i, j] = lanes.covariance[i * size + j, k - first]


@inline
def _fill(lanes: Lanes, dynamics: Dynamics, state: State, first: int) -> None:
    """Lanes that are left over hold zeros, which they keep."""
    size = len(lanes.mean)
    for lane in range(LANES):
        k = min(first + lane, len(state.mean) - 1)
        lanes.decays[0, lane], lanes.decays[1, lane] = dynamics.damping[k], dynamics.correlation[k]
        used = first + lane == k
        for i in range(size):
            lanes.mean[i, lane] = state.mean[k, i] * used
            lanes.disturbances[i, lane] = dynamics.disturbances[k, i] * used
            for j in range(i, size):
                lanes.covariance[i * size + j, lane] = state.covariance[k, i, j] * used
        for i in range(TREND_STATES):
            lanes.reach[i, lane] = dynamics.reach[k, i]


@inline
def _expect(lanes: Lanes, z: Floats) -> None:
    """Work out the `gain`, and pass on the expected value and its variance."""
    p, size, expected, variance = lanes.covariance, len(z), spread(0.0), spread(0.0)
    for i in range(size):
        gain = spread(0.0)
        for j in range(i):
            gain += z[j] * load(p, j * size + i)
        for j in range(i, size):
            gain += z[j] * load(p, i * size + j)
        store(lanes.gain, i, gain)
        expected += z[i] * load(lanes.mean, i)
        variance += z[i] * gain
    store(lanes.passed, 0, expected)
    store(lanes.passed, 1, variance)


@inline
def _learn(lanes: Lanes, later: Floats) -> None:
    """Take the error over its variance, and the inverse of that variance. Pass on the forecast."""
    p, size, ahead = lanes.covariance, len(lanes.mean), spread(0.0)
    step, weight = load(lanes.passed, 0), load(lanes.passed, 1)
    for i in range(size):
        gain = load(lanes.gain, i)
        mean, share = load(lanes.mean, i) + step * gain, weight * gain
        store(lanes.mean, i, mean)
        ahead += mean * (load(lanes.reach, i) if i < TREND_STATES else spread(later[i]))
        for j in range(i, size):
            store(p, i * size + j, load(p, i * size + j) - share * load(lanes.gain, j))
    store(lanes.passed, 0, ahead)


@inline
def _advance(lanes: Lanes) -> None:
    """Move on a row: x = Tx and P = TPTᵀ + Q."""
    x, p, size = lanes.mean, lanes.covariance, len(lanes.mean)
    damping, correlation = load(lanes.decays, 0), load(lanes.decays, 1)
    for i in range(1, TREND_STATES):
        for j in range(i):
            store(p, i * size + j, load(p, j * size + i))
    _transition(x, 0, 1, damping, correlation)
    for j in range(size):
        _transition(p, j, size, damping, correlation)
    for i in range(TREND_STATES):
        _transition(p, i * size, 1, damping, correlation)
    for i in range(size):
        store(p, i * size + i, load(p, i * size + i) + load(lanes.disturbances, i))


@inline
def _transition(x: Floats, level: int, stride: int, damping: Any, correlation: Any) -> None:
    """Apply T to a vector whose elements lie `stride` rows apart."""
    drift, slope, cycle = level + stride, level + 2 * stride, level + 3 * stride
    store(x, level, load(x, level) + load(x, drift) + load(x, slope))
    store(x, slope, damping * load(x, slope))
    store(x, cycle, correlation * load(x, cycle))
