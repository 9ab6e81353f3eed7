"""Structural models of a series: a level, a trend and seasons, followed by a Kalman filter.

    y = level + cycle + waves·amplitudes + noise
    level' = level + drift + slope + noise        slope' = damping·slope + noise
    cycle' = correlation·cycle + noise            amplitudes' = amplitudes + noise

This is the basic structural model (Harvey 1989, doi:10.1017/CBO9781107049994) with a damped slope.
Exponential smoothing, Holt-Winters and the Theta method are close to special cases. Unlike them it
needs no starting values, and steps over gaps exactly.
"""

from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.series.kalman_lanes import OBSERVED, Dynamics, Filtered, Lanes, State, run_filter
from swarm.series.seasons import waves


class Models(NamedTuple):
    """Some models of one series, an element for each. Variances are in an unknown unit."""

    logarithmic: Floats
    """1 for a model of the logarithm, in which the parts multiply; else 0."""
    noise: Floats
    level_noise: Floats
    slope_noise: Floats
    damping: Floats
    cycle_noise: Floats
    correlation: Floats
    wave_noise: Floats
    drift_prior: Floats
    wave_prior: Floats
    """The variance of a wave's amplitude before any value is seen."""
    roughness: Floats
    """A wave's variances go by its frequency to the power of minus this."""
    surprise: Floats
    """A value this many standard deviations off is an outlier, or the start of a new level."""


class KalmanFilter:
    """Takes the rows of one series, a run at a time."""

    def __init__(self, models: Models, frequencies: Floats, lead: int = 1) -> None:
        self._frequencies, self._lead, self._row = frequencies, lead, 0
        count, zero = len(models.noise), np.zeros_like(models.noise)
        shares = np.tile(frequencies, 2) ** -models.roughness[:, None]
        shares /= shares.sum(axis=1, keepdims=True) / 2
        disturbances = np.column_stack(
            [
                models.level_noise,
                zero,
                models.slope_noise,
                models.cycle_noise,
                models.wave_noise[:, None] * shares,
            ]
        )
        priors = np.column_stack(
            [
                1e4 * (1 + models.drift_prior + models.wave_prior),
                models.drift_prior,
                models.slope_noise / (1 - models.damping**2),
                models.cycle_noise / (1 - models.correlation**2),
                models.wave_prior[:, None] * shares,
            ]
        )
        sloping = (1 - models.damping**lead) / (1 - models.damping)
        reach = np.column_stack([zero + 1, zero + lead, sloping, models.correlation**lead])
        self.dynamics = Dynamics(
            models.noise, disturbances, models.damping, models.correlation, reach, models.surprise
        )
        covariance = priors[:, :, None] * np.eye(priors.shape[1])
        self.state = State(np.zeros_like(priors), covariance, np.zeros(count), np.zeros(count))

    def __call__(self, values: Floats, known: Floats | None = None) -> Filtered:
        """`values` is `(models, rows)`, with NaN for a gap, which all models must share. A caller
        who filters the same rows often may give their `loadings`, and one more for each lead."""
        rows, lead = values.shape[1], self._lead
        z = loadings(self._frequencies, self._row, rows + lead) if known is None else known
        self._row += rows
        out = Filtered(*np.empty((4, *values.shape)))
        lanes, values = Lanes.of(z.shape[1]), np.ascontiguousarray(values)
        run_filter(self.dynamics, self.state, values, (z, z[lead:]), lanes, out)
        return out


def loadings(frequencies: Floats, first: int, rows: int) -> Floats:
    """What each state adds to each of these rows."""
    return np.hstack([np.tile(OBSERVED, (rows, 1)), waves(frequencies, first, rows)])
