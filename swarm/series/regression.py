"""The effect of inputs that are known ahead: regression with the errors of a structural model.

An input may act at once, after a delay, through a first-order lag, or by its square. These are the
transfer functions of Box and Jenkins, chosen by forward selection. Trend and seasons are first
filtered out of both sides, so that an input is not credited with a trend that it merely shares.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from swarm.arrays import Floats
from swarm.networks.steps import Steps
from swarm.numerics.simd import LANES
from swarm.series import seasons, structural
from swarm.series.kalman import KalmanFilter, Models

_DELAYS = range(7)
_TIME_CONSTANTS = (0, 1, 2, 3, 5, 8, 12, 20, 32)
_MOST_ROWS = 4000


@dataclass(frozen=True)
class Regression:
    center: Floats
    scale: Floats
    responses: Floats
    """`(lags, 2·inputs, series)`: how each series answers each scaled input, and its square."""

    def __call__(self, inputs: Floats) -> Floats:
        """What the inputs add to each series; NaN in a row that lacks one."""
        terms = _terms(inputs, self.center, self.scale)
        effect = np.zeros((len(inputs), self.responses.shape[2]))
        for term, series in np.argwhere(self.responses.any(axis=0)):
            effect[:, series] += _response(terms[:, term], self.responses[:, term, series])
        effect[np.isnan(inputs).any(axis=1)] = np.nan
        return effect

    @property
    def gains(self) -> Floats:
        """`(inputs, series)`: the lasting effect of one unit more than an input's mean."""
        gains: Floats = self.responses.sum(axis=0)[: len(self.scale)] / self.scale[:, None]
        return gains


def fit(
    values: Floats, inputs: Floats, expected: Sequence[float], given: Sequence[float] | None
) -> Steps[Regression]:
    """See `seasons.find` for the periods that are `expected` or `given`."""
    values = np.where(np.isnan(inputs).any(axis=1, keepdims=True), np.nan, values)
    center, scale = np.nanmean(inputs, axis=0), np.nanstd(inputs, axis=0)
    scale = np.where(scale > 1e-12 * np.abs(center), scale, 1.0)
    terms, count = _terms(inputs, center, scale), inputs.shape[1]
    shapes = _shapes(len(values))
    options = [(term, 0) for term in range(2 * count)]
    options += itertools.product(range(count), range(1, len(shapes)))
    responses = np.zeros((shapes.shape[1], 2 * count, values.shape[1]))
    for index, series in enumerate(values.T):
        rows = slice(np.flatnonzero(~np.isnan(series))[-_MOST_ROWS:][0], None)
        x = np.array([_response(terms[rows, term], shapes[shape]) for term, shape in options])
        weights = yield from _weights(series[rows], x, count, expected, given)
        for (term, shape), weight in zip(options, weights, strict=True):
            responses[:, term, index] += weight * shapes[shape]
    used = np.flatnonzero(responses.any(axis=(1, 2))).max(initial=0) + 1
    return Regression(center, scale, responses[:used])


def _terms(inputs: Floats, center: Floats, scale: Floats) -> Floats:
    scaled = np.nan_to_num((inputs - center) / scale)
    return np.hstack([scaled, np.square(scaled)])


def _response(term: Floats, shape: Floats) -> Floats:
    """Before the first row, the input is taken to have been steady."""
    shape = shape[: np.flatnonzero(shape)[-1] + 1]
    return np.convolve(np.pad(term, (len(shape) - 1, 0), "edge"), shape, "valid")


def _shapes(rows: int) -> Floats:
    """Impulse responses that sum to 1, the immediate one first."""
    pairs = [x for x in itertools.product(_DELAYS, _TIME_CONSTANTS) if sum(x) <= rows / 8]
    delays, constants = np.array(pairs).T[:, :, None]
    ages = np.arange(np.max(delays + 7 * constants) + 1) - delays
    shapes = (
        np.exp(-np.abs(ages) / np.maximum(constants, 1)) * (ages >= 0) * (ages <= 7 * constants)
    )
    return np.asarray(shapes / shapes.sum(axis=1, keepdims=True))


def _weights(
    series: Floats, x: Floats, plain: int, expected: Sequence[float], given: Sequence[float] | None
) -> Steps[Floats]:
    """The weight of each row of `x`, of which the first `plain` are always used. The model of the
    errors and the weights are found in turn, from those that fit the changes between rows."""
    known = ~np.isnan(series)
    changes = np.diff(np.vstack([series, x])[:, known])
    changes -= changes.mean(axis=1, keepdims=True)
    weights = _forward_selection(changes[0], changes[1:], plain)
    for _ in range(2):
        rest = series - weights @ x
        errors = yield from structural.fit(rest, seasons.find(rest, expected, given), additive=True)
        likeliest = errors.parameters[:, [errors.weights.argmax()]]
        whitened: list[Floats] = []
        for start in range(0, len(x) + 1, LANES):
            some = np.array([series, *x][start : start + LANES])
            models = Models(*likeliest.repeat(len(some), axis=1))
            models.surprise[:], models.drift_prior[:] = np.inf, 1e4
            filtered = KalmanFilter(models, errors.frequencies)(np.where(known, some, np.nan))
            whitened += list((filtered.errors / np.sqrt(filtered.variances))[:, known][:, 1:])
            yield
        weights = _forward_selection(whitened[0], np.array(whitened[1:]), plain)
    return weights


def _forward_selection(y: Floats, x: Floats, plain: int) -> Floats:
    """Least squares on the first `plain` rows of `x`, and on others while the extended Bayesian
    information criterion improves."""
    chosen, rows = list(range(plain)), len(y)
    while True:
        fits = np.linalg.lstsq(x[chosen].T, np.c_[y, x.T], 1e-8)[0]
        rest, others = y - fits[:, 0] @ x[chosen], x - fits[:, 1:].T @ x[chosen]
        sizes = np.vecdot(others, others) + 1e-8 * np.vecdot(x, x) + 1e-300
        gains = np.square(others @ rest) / sizes
        least = (rest @ rest) * (1 - (rows * len(x) ** 2) ** (-1 / rows)) + 1e-12 * (y @ y)
        if gains.max() <= least or len(chosen) >= min(3 * plain, rows // 4):
            weights = np.zeros(len(x))
            weights[chosen] = fits[:, 0]
            return weights
        chosen.append(int(gains.argmax()))
