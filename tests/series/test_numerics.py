import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import odeint
from scipy.signal import lfilter, welch
from scipy.spatial.distance import pdist

from swarm.series import ground_clutter, lags, seasons
from swarm.series.cc_method import Curves, statistics
from swarm.series.detection import Detector, Peaks
from swarm.series.examples import Examples
from swarm.series.kalman import KalmanFilter, Models
from swarm.series.spectra import spectrum


def plain_statistic(series, m, r, lag):
    def integral(x, m):
        vectors = np.array([x[i : i + m] for i in range(len(x) - m + 1)])
        return np.mean(pdist(vectors, "chebyshev") <= r)

    parts = [series[: len(series) // lag * lag][start::lag] for start in range(lag)]
    return np.mean([integral(x, m) - integral(x, 1) ** m for x in parts])


@settings(max_examples=10)
@given(st.integers(0, 999), st.integers(30, 120), st.sampled_from([0, 6]))
def test_cc_statistics_match_their_formulas(seed, rows, decimals):
    series = np.random.default_rng(seed).normal(size=rows).cumsum().round(decimals)
    radii = series.std() / 2 * np.arange(1, 5)
    s = np.array(
        [
            [[plain_statistic(series, m, r, t) for r in radii] for m in (2, 3, 4, 5)]
            for t in (1, 2, 3)
        ]
    )
    np.testing.assert_allclose(statistics(series, 3), s, atol=1e-12)
    spread = (s.max(axis=2) - s.min(axis=2)).mean(axis=1)
    assert Curves.of(series[:, None], 3).s_cor == pytest.approx(spread + abs(s.mean(axis=(1, 2))))


@pytest.mark.parametrize(("system", "delay"), [((16, 45.92, 4), 10), ((10, 28, 8 / 3), 17)])
def test_cc_finds_the_usual_delays_of_the_lorenz_system(system, delay):
    s, r, b = system

    def flow(v, _):
        return s * (v[1] - v[0]), v[0] * (r - v[2]) - v[1], v[0] * v[1] - b * v[2]

    runs = odeint(flow, [1, 1, 1], 0.01 * np.arange(16_000))[1000:, :1].reshape(5, 3000, 1)
    assert np.median([Curves.of(x, 30).delay for x in runs]) == pytest.approx(delay, abs=2)


def test_cc_takes_the_first_dip_and_the_least_s_cor():
    curves = Curves(np.zeros(9), np.array([5, 4, 3, 4, 1, 2, 3, 4, 5]), -np.arange(9))
    assert (curves.delay, curves.dimension(3)) == (3, 4)


def test_ground_goes_and_the_bragg_lines_stay_even_in_another_cell():
    time = np.arange(2000)
    bragg = np.exp(0.18j * time) + 0.6 * np.exp(-0.18j * time)

    def cell(level):
        return (bragg + level).view(float).reshape(-1, 2)

    taps = ground_clutter.learn_taps(cell(3 + 2j), 128, iq=True)
    other = cell(-500j)
    moving = (other - ground_clutter.estimate(other, taps, 1)).view(complex)[:, 0]
    assert np.isnan(moving[:128]).all()
    assert np.abs(moving - bragg)[128:].max() < 0.15


@pytest.mark.parametrize("columns", [1, 2])
def test_spectrum_matches_welch(columns):
    values = np.random.default_rng(0).normal(size=(700, columns))
    signal = values.view(complex)[:, 0] if columns == 2 else values[:, 0]
    window = np.hanning(258)[1:-1]
    frequencies, density = welch(signal, window=window, detrend=False, return_onesided=columns == 1)
    order = np.argsort(frequencies)
    np.testing.assert_allclose(spectrum(values), [frequencies[order], density[order] / 256])


@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(1, 4), st.integers(2, 5))
def test_examples_are_exactly_the_windows_without_a_gap(gaps, count, lead):
    values = np.where(np.array(gaps) & (np.arange(len(gaps)) % 3 == 0), np.nan, range(len(gaps)))
    rows = [
        [*values[end - count + 1 : end + 1], values[end + 1], values[end + lead]]
        for end in range(count - 1, len(values) - lead)
    ]
    samples = Examples(values[:, None], [1, lead]).samples(count)
    assert np.c_[samples.x, samples.y].tolist() == [r for r in rows if not np.isnan(r).any()]


def test_the_linear_order_is_found():
    series = lfilter(
        [1], [1, -0.3, 0, 0, 0, 0, 0, -0.6], np.random.default_rng(0).normal(size=3000)
    )
    assert lags.for_linear(Examples(series[:, None], [1]), 100) == 7


@given(st.integers(0, 999), st.integers(1, 5))
def test_the_kalman_filter_conditions_the_joint_normal_distribution(seed, lead):
    random, rows, frequencies = np.random.default_rng(seed), 25, np.array([0.2, 0.4])
    models = Models(*random.uniform(0.1, 0.9, (12, 1)))._replace(surprise=np.full(1, np.inf))
    values = np.r_[0, random.normal(size=rows - 1)]
    values[[3, 4, 17]] = np.nan
    kalman = KalmanFilter(models, frequencies, lead)
    covariance, gained = kalman.state.covariance[0].copy(), np.diag(kalman.dynamics.disturbances[0])
    move = np.diag([1, 1, *models.damping, *models.correlation, 1, 1, 1, 1])
    move[0, 1:3] = 1
    z = np.c_[np.tile([1, 0, 0, 1], (rows + lead, 1)), seasons.waves(frequencies, 0, rows + lead)]
    joint = models.noise * np.eye(rows + lead)
    for s in range(rows + lead):
        for t in range(s, rows + lead):
            joint[t, s] += z[t] @ np.linalg.matrix_power(move, t - s) @ covariance @ z[s]
            joint[s, t] = joint[t, s]
        covariance = move @ covariance @ move.T + gained

    def given_rows(before, row):
        known = np.flatnonzero(~np.isnan(values[:before]))
        weights = np.linalg.solve(joint[np.ix_(known, known)], joint[known, row])
        return weights @ values[known], joint[row, row] - weights @ joint[known, row]

    kalman(values[None, :10])
    found = kalman(values[None, 10:])
    assert (found.expected[0, -1], found.variances[0, -1]) == pytest.approx(
        given_rows(rows - 1, rows - 1), abs=1e-6
    )
    assert found.ahead[0, -1] == pytest.approx(given_rows(rows, rows - 1 + lead)[0], abs=1e-6)


@pytest.mark.parametrize(
    ("periods", "rows"),
    [
        ([], 300),
        ([12], 60),
        ([7], 100),
        ([9], 90),
        ([24], 1000),
        ([24, 168], 1500),
        ([450.5], 3000),
    ],
)
def test_seasons_are_found_on_a_wandering_level(periods, rows):
    random, time = np.random.default_rng(0), np.arange(rows)
    x = 0.1 * random.normal(size=rows).cumsum() + 0.3 * random.normal(size=rows)
    for period in periods:
        x += 3 * np.sin(2 * np.pi * time / period) + np.cos(4 * np.pi * time / period)
    found = seasons.find(x)
    assert sorted(found.periods)[-1:] == pytest.approx(periods[-1:], rel=0.02)
    assert all(np.abs(found.frequencies * period - 2).min() < 0.04 for period in periods)


@pytest.mark.parametrize("false_alarm", [0.2, 0.05, 0.005])
def test_the_false_alarm_rate_holds_in_other_clutter_of_any_strength(false_alarm):
    random = np.random.default_rng(0)
    quiet, loud = random.normal(size=(64 * 400, 2)), random.normal(size=(64 * 3000, 2))
    loud *= random.lognormal(size=3000).repeat(64)[:, None]
    echoes = [lfilter([1], [1, -0.7], x, axis=0) for x in (quiet, loud)]
    detector = Detector.learn(echoes[0], quiet, 64, false_alarm)
    scores = detector.scores(Peaks.of(echoes[1], loud, 64 * np.arange(3000), 64))[0]
    assert np.mean(scores > detector.threshold) == pytest.approx(false_alarm, rel=0.3, abs=0.004)
