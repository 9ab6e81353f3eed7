"""The trend and seasons of one series, by Bayesian averaging of structural models.

A short series cannot say how fast its level moves, or whether its trend will last. So no one model
is chosen: several are drawn from the posterior by the resample-move method (Gilks and Berzuini
2001, doi:10.1111/1467-9868.00280), and their forecasts are averaged.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints
from swarm.networks.samples import blocks
from swarm.networks.steps import Steps
from swarm.numerics.random import Random
from swarm.numerics.simd import LANES
from swarm.series.kalman import KalmanFilter, Models, loadings
from swarm.series.kalman_lanes import TREND_STATES, Filtered
from swarm.series.seasons import Seasons
from swarm.series.windows import delayed

_PRIORS: dict[str, dict[float, float]] = {
    "noise": {0: -4, 0.1: -1, 1: 1},
    "level_noise": {0: -6, 0.15: -1.7, 1: 0.5},
    "cycle_noise": {0: -6, 0.4: -5, 0.41: -1.5, 1: 0.5},
    "slope_noise": {0: -10, 0.7: -8, 0.71: -4, 0.97: -0.5, 1: 1.5},
    "wave_noise": {0: -9, 0.3: -6, 0.35: -4, 1: -1},
    "drift_prior": {0: -9, 0.15: -6, 0.2: -3.7, 0.9: -0.5, 1: 5},
    "wave_prior": {0: -6, 0.2: -4, 0.21: -1, 0.9: 2, 1: 6},
    "damping": {0: math.log10(0.7), 1: math.log10(0.98)},
    "correlation": {0: -1, 0.3: math.log10(0.4), 1: math.log10(0.97)},
    "roughness": {0: -1, 0.3: math.log10(0.6), 1: math.log10(2)},
    "surprise": {0: math.log10(5), 0.96: math.log10(5), 0.961: 30, 1: 30},
}
"""Quantiles of each parameter's logarithm to base 10. Those far below 0 switch a part off."""
_BUDGET = 3e8
"""The updates of a covariance's element that one scale may cost."""
_AT_ONCE, _PARTS = 5_000_000, 16
"""A thread makes so many of them in one call, and there are so many calls between two pauses."""
_TEMPERING = 0.5
"""No model is true, so the likelihood is raised to this power."""
_DEGREES = 6
"""The errors are judged as Student's t, so that a few wild ones do not decide."""


@dataclass(frozen=True)
class Structural:
    periods: list[float]
    frequencies: Floats
    parameters: Floats
    """The rows of a `Models`."""
    weights: Floats
    limits: Floats
    """The least and the greatest value that a model of the logarithm takes or gives."""

    @property
    def models(self) -> Models:
        return Models(*self.parameters)

    def history(self, lead: int) -> int:
        """How many rows come before the first that is predicted: enough to see each season."""
        return math.ceil(max(self.periods, default=1)) + lead - 1

    def predict(self, series: Floats, lead: int) -> Steps[Floats]:
        """Each row, from the rows at least `lead` before it."""
        kalman, ahead = KalmanFilter(self.models, self.frequencies, lead), np.empty(len(series))
        for rows in blocks(len(series), kalman.state.covariance.size // 100):
            ahead[rows] = self.weights @ self._restored(kalman(self._scaled(series[rows])).ahead)
            yield
        predicted = delayed(ahead, lead)
        predicted[: self.history(lead)] = np.nan
        return predicted

    def beyond(self, series: Floats, steps: int) -> tuple[Floats, Floats, Floats]:
        """The rows after the last, and the lower and upper ends of their 95 % intervals."""
        series = latest(series, self.periods)
        kalman = KalmanFilter(self.models, self.frequencies)
        past = kalman(self._scaled(series))
        future = kalman(np.full((len(self.weights), steps), np.nan))
        known = ~np.isnan(past.errors[0])
        squares = winsorized(np.square(past.errors[:, known]) / past.variances[:, known])
        unit = np.average(squares, 1, _recency(known.sum()), keepdims=True)
        reach = quantile_95(known.sum() / 2) * np.sqrt(unit * future.variances)
        low, each, high = (self._restored(future.expected + side * reach) for side in (-1, 0, 1))
        mean = self.weights @ each
        # The variance of a mixture is that within its parts plus that between them.
        below, above = (
            np.sqrt(self.weights @ ((end - each) ** 2 + 4 * (each - mean) ** 2))
            for end in (low, high)
        )
        return mean, np.maximum(mean - below, low.min(axis=0)), mean + above

    def _scaled(self, series: Floats) -> Floats:
        logarithms = np.log(np.clip(series, *self.limits))
        return np.where(self.models.logarithmic[:, None], logarithms, series)

    def _restored(self, values: Floats) -> Floats:
        powers = np.exp(np.minimum(values, np.log(self.limits[1])))
        return np.where(self.models.logarithmic[:, None], powers, values)


def latest(series: Floats, periods: list[float]) -> Floats:
    """The rows that a model learns from; older ones would add time and little else."""
    count = int(np.clip(5 * max(periods, default=0), 2000, 10_000))
    return series[np.flatnonzero(~np.isnan(series))[-count:][0] :]


def quantile_95(degrees: float) -> float:
    """Student's t, within 2 % from two degrees of freedom up."""
    return 1.96 + 2.4 / degrees + 4.4 / degrees**2


def winsorized(squares: Floats) -> Floats:
    """With the rare wild errors cut down, since a 95 % interval need not cover those."""
    most = 4 * np.quantile(squares, 0.975, axis=-1, keepdims=True, method="lower")
    return np.asarray(np.minimum(squares, np.where(most > 0, most, np.inf)))


def fit(series: Floats, seasons: Seasons, additive: bool = False) -> Steps[Structural]:
    """A positive series is also modelled by its logarithm, unless it must be `additive`."""
    size = (TREND_STATES + 2 * len(seasons.frequencies)) ** 2 + 150
    count = int(np.clip(_BUDGET / (len(series) * size) / 15, 3, 24))
    series = latest(series, seasons.periods)
    low, high = np.nanmin(series), np.nanmax(series)
    logarithmic = np.arange(1 if additive or low <= 0 else 2)
    values = np.array([np.log(series) if own else series for own in logarithmic])
    places, fits = yield from _posterior(values, seasons.frequencies, count, size)
    models = np.array(_models(places.reshape(len(places), -1), logarithmic.repeat(count)))
    known = values[-1, ~np.isnan(series)][1:]
    fits -= logarithmic * np.mean(known * _recency(len(known)))
    # The likelihood would soon give one scale all the weight, yet a mixture forecasts better.
    odds = np.exp(5 * (fits - fits.max()))
    parameters, index = np.unique(models, axis=1, return_inverse=True)
    weights = np.bincount(index, np.repeat(odds * (odds > 0.02), count))
    limits = np.array([low / 10, 1e6 * high]) if low > 0 else np.ones(2)
    parameters, weights = parameters[:, weights > 0].copy(order="C"), weights[weights > 0]
    return Structural(*seasons, parameters, weights / weights.sum(), limits)


def _posterior(
    values: Floats, frequencies: Floats, count: int, size: int
) -> Steps[tuple[Floats, Floats]]:
    """For each scale in `values`: `count` models as places in their priors, `(priors, scales,
    count)`, and their mean log likelihood for a row."""
    random, (scales, length) = Random(0), values.shape
    tries = int(np.clip(_BUDGET / (length * size), 80, 450))
    z = loadings(frequencies, 0, length + 1)

    def likelihoods(places: Floats) -> Steps[Floats]:
        flat, own = places.reshape(len(places), -1), np.arange(scales).repeat(places.shape[2])
        each, parts = LANES * max(_AT_ONCE // (LANES * length * size), 1), []

        def part(start: int) -> Floats:
            some = slice(start, start + each)
            kalman = KalmanFilter(_models(flat[:, some], own[some]), frequencies)
            return _log_likelihoods(kalman(rows := values[own[some]], z), rows)

        for start in range(0, len(own), _PARTS * each):
            starts = range(start, min(start + _PARTS * each, len(own)), each)
            parts += threads.parallel_map(part, starts, len(starts) * each * length * size / 20)
            yield
        return _TEMPERING * np.concatenate(parts).reshape(scales, -1)

    places = random.uniform(len(_PRIORS), 1, tries // 2).repeat(scales, axis=1)
    scores = yield from likelihoods(places)
    shares = np.exp(scores - scores.max(axis=1, keepdims=True)).cumsum(axis=1)
    chosen = [np.searchsorted(own / own[-1], (np.arange(count) + 0.5) / count) for own in shares]
    places, scores = places[:, 0, chosen], np.take_along_axis(scores, np.array(chosen), 1)
    for _ in range((tries - tries // 2) // count):
        redrawn, anew = random.uniform(2, len(places), 1, count)
        moved = np.where(redrawn < 0.25, anew, places)
        found = yield from likelihoods(moved)
        accepted = np.log(random.uniform(count)) < found - scores
        places, scores = np.where(accepted, moved, places), np.where(accepted, found, scores)
    return places, scores.mean(axis=1) / (np.sum(~np.isnan(values[0])) - 1) / _TEMPERING


def _models(places: Floats, logarithmic: Ints) -> Models:
    drawn: dict[str, Any] = {
        name: 10 ** np.interp(place, list(prior), list(prior.values()))
        for place, (name, prior) in zip(places, _PRIORS.items(), strict=True)
    }
    unit = drawn["noise"] + drawn["level_noise"] + drawn["cycle_noise"]
    for name in ("noise", "level_noise", "cycle_noise"):
        drawn[name] /= unit
    drawn["wave_noise"] *= np.minimum(drawn["wave_prior"], 1)
    return Models(logarithmic=logarithmic.astype(float), **drawn)


def _log_likelihoods(filtered: Filtered, values: Floats) -> Floats:
    """Of each model's row of `values`, at the best unit of variance, less a constant."""
    known = ~np.isnan(filtered.errors[0])
    variances, weights = filtered.variances[:, known], _recency(known.sum())
    squares = np.square(filtered.errors[:, known]) / variances
    squares += np.square(1e-12 * np.fmax.reduce(np.abs(values), 1, keepdims=True)) + 1e-300
    unit = np.square(np.sqrt(squares) @ weights / len(weights))[:, None]
    for _ in range(3):
        unit = ((_DEGREES + 1) * squares / (_DEGREES + squares / unit) @ weights)[:, None] / len(
            weights
        )
    losses = np.log(unit * variances) + (_DEGREES + 1) * np.log1p(squares / unit / _DEGREES)
    return np.asarray(np.nan_to_num(-0.5 * losses @ weights, nan=-1e300))


def _recency(rows: int) -> Floats:
    """Weights that average 1, and let newer rows count for more."""
    return 0.25 + 1.5 * (np.arange(rows) + 0.5) / rows
