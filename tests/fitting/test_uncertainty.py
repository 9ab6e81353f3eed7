"""Intervals against brute-force profiles and simulation, and the warnings."""

import numpy as np
import pytest
from scipy import optimize, stats

from harness.fits import EXPERIMENTS, coverage, fitted
from swarm.fitting import analysis

T = np.linspace(0, 6, 14)
NOISE = np.random.default_rng(1).normal(0, 0.25, 14)
Y = 4 * np.exp(-0.5 * T) + 1 + NOISE
DECAY = {"model": "a*exp(-k*t) + b", "target": "y"}


def decay(variables="a k b", objective=(), y=Y, **fields):
    return fitted(DECAY | dict(objective), variables, {"t": T, "y": y}, **fields)[0].result


def least_squares(k, lowest=-np.inf):
    design = np.column_stack([np.exp(-k * T), np.ones(14)])
    return 2 * optimize.lsq_linear(design, Y, ([-np.inf, lowest], np.inf), "bvls").cost


def profile_ends(cost, best, freedom):
    level = cost(best) * (1 + stats.f.ppf(0.95, 1, freedom) / freedom)
    return [optimize.brentq(lambda k: cost(k) - level, best, far) for far in (best / 20, best * 20)]


@pytest.mark.parametrize("k", [{}, {"low": 0}, {"low": 1e-9, "high": 1e9, "scale": "log"}])
def test_intervals_are_profiles_on_any_scale(k):
    derived = {"derived": {"half_life": "log(2)/k", "lives": "[1, 2]*half_life"}}
    result = decay({"a": {}, "k": k, "b": {}}, derived)
    ends = profile_ends(least_squares, result.best["k"], 11)
    covariance = optimize.curve_fit(lambda t, a, k, b: a * np.exp(-k * t) + b, T, Y)[1]
    assert result.intervals["k"] == pytest.approx(ends, rel=3e-3)
    assert [*result.standard_errors.values()] == pytest.approx(
        np.sqrt(covariance.diagonal()), rel=1e-4
    )
    half_life = result.derived["half_life"]
    assert half_life.interval == pytest.approx(np.log(2) / ends[::-1], rel=5e-3)
    assert half_life.standard_error == pytest.approx(
        half_life.value * result.standard_errors["k"] / result.best["k"]
    )
    assert result.derived["lives"].interval[1] == pytest.approx(2 * np.array(half_life.interval))


@pytest.mark.parametrize("as_constraint", [False, True])
def test_profiles_respect_a_bound_and_an_inequality(as_constraint):
    lowest = decay().best["b"] - 0.1
    if as_constraint:
        result = decay(constraints=[f"b >= {lowest}"])
    else:
        result = decay({"a": {}, "k": {}, "b": {"low": lowest}})
    ends = profile_ends(lambda k: least_squares(k, lowest), result.best["k"], 11)
    assert result.intervals["k"] == pytest.approx(ends, rel=5e-3)
    assert result.intervals["b"][0] == pytest.approx(lowest, abs=5e-3)


def test_tied_variables_have_the_errors_of_the_tied_model():
    tied, plain = decay(constraints=["a == 4*b"]), decay("k b", {"model": "4*b*exp(-k*t) + b"})
    assert tied.feasible
    assert tied.degrees_of_freedom == plain.degrees_of_freedom
    for field in ("best", "standard_errors", "intervals"):
        ours, right = getattr(tied, field), getattr(plain, field)
        assert np.hstack([ours["k"], ours["a"]]) == pytest.approx(
            np.hstack([right["k"], 4 * np.array(right["b"])]), rel=1e-3
        )


def test_a_variable_pressed_against_its_bound_counts_as_fixed():
    y = Y - 0.9 * NOISE
    bounded, fixed = (
        decay({"a": {}, "b": {}, "k": {"low": low, "high": 0.3}}, y=y) for low in (0, 0.3)
    )
    assert bounded.best == pytest.approx(fixed.best)
    assert bounded.standard_errors["a"] == pytest.approx(
        fixed.standard_errors["a"] * np.sqrt(12 / 11)
    )
    assert np.isnan(bounded.standard_errors["k"])
    assert bounded.intervals["k"][1] == 0.3
    assert "k is at its upper bound of 0.3" in bounded.warnings[0]


def test_growth_in_years_has_its_rates_error():
    years = np.arange(2010.0, 2024)
    y = 100 * np.exp(0.2 * (years - 2010)) + 10 * NOISE
    variables = {"a": {"low": 1e-250, "high": 1e3, "scale": "log"}, "b": {"low": 0, "high": 1}}
    result = fitted({"model": "a*exp(b*x)", "target": "y"}, variables, {"x": years, "y": y})[
        0
    ].result
    right, covariance = optimize.curve_fit(
        lambda x, a, b: a * np.exp(b * x), years - 2010, y, (100, 0.2)
    )
    assert result.best["b"] == pytest.approx(right[1])
    assert result.standard_errors["b"] == pytest.approx(np.sqrt(covariance[1, 1]), rel=1e-4)
    assert "overflowed" in result.warnings[0]


def test_a_step_lies_anywhere_between_two_rows():
    result = decay("s a b", {"model": "where(t < s, a, b)"}, y=np.where(T < 2, 0, 5) + NOISE)
    assert result.intervals["s"] == pytest.approx(T[[4, 5]], abs=1e-3)
    assert np.isnan(result.standard_errors["s"])
    assert "no slope in s" in result.warnings[0]


def test_what_the_data_cannot_tell_apart_has_no_error_but_its_sum_has():
    objective = {"model": "(a + c)*exp(-k*t) + b", "derived": {"total": "a + c", "gap": "a - c"}}
    result, plain = decay("a k b c", objective), decay()
    assert np.isnan(
        [result.standard_errors["a"], *result.intervals["c"], result.derived["gap"].standard_error]
    ).all()
    assert result.standard_errors["k"] == pytest.approx(plain.standard_errors["k"], rel=1e-5)
    assert result.derived["total"].interval == pytest.approx(plain.intervals["a"], rel=2e-3)
    assert "do not determine a and c" in result.warnings[0]


def test_long_data_have_the_same_intervals_without_their_profiles():
    t = np.linspace(0, 6, 30_000)
    y = np.random.default_rng(0).normal(4 * np.exp(-0.5 * t) + 1, 0.3)
    objective = DECAY | {"derived": {"life": "1/k"}}
    result = fitted(objective, "a k b", {"t": t, "y": y})[0].result
    right, covariance = optimize.curve_fit(lambda t, a, k, b: a * np.exp(-k * t) + b, t, y)
    ends = stats.norm.interval(0.95, right[1], np.sqrt(covariance[1, 1]))
    assert result.intervals["k"] == pytest.approx(ends, rel=1e-4)
    assert result.derived["life"].interval == pytest.approx(np.reciprocal(ends)[::-1], rel=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_intervals_and_bands_cover_95_percent(name):
    shares = coverage(EXPERIMENTS[name], 2_000)
    assert len(shares) >= 6
    if name == "outliers":  # the band of a new reading is not meant to hold those
        assert shares.pop("y_prediction") > 0.95 * 0.95
    assert all(0.93 <= share <= 0.97 for share in shares.values()), shares


LONG = np.linspace(0, 6, 100)
FINE = np.random.default_rng(2).normal(0, 0.05, 100)


@pytest.mark.parametrize(
    ("objective", "variables", "y", "words"),
    [
        ({"model": "a + b*t"}, "a b", FINE, "no better than the mean"),
        ({"model": "a + b*t"}, "a b", LONG**2 + FINE, "Neighbouring residuals"),
        ({"model": "a + b*t", "sd": 0.01}, "a b", LONG + FINE, "times as much as their error bars"),
        ({"model": "a*t"}, "a idle", LONG + FINE, "No formula uses idle"),
        ({"model": "a^2*t"}, {"a": {"low": -5, "high": 5}}, LONG + FINE, "Another optimum"),
        (
            {"model": "a*(1 - exp(-k*t))"},
            {"a": {}, "k": {"low": 0}},
            (LONG > 0) + FINE,
            "limit k on one side",
        ),
        (
            {"model": "a*t + b*sqrt(c)"},
            {"a": {}, "b": {"low": 1, "high": 1}, "c": {"low": -9, "high": 9}},
            LONG + 1 + FINE,
            "undefined at",
        ),
    ],
)
def test_a_doubtful_fit_says_why(objective, variables, y, words):
    warnings = fitted(objective | {"target": "y"}, variables, {"t": LONG, "y": y})[
        0
    ].result.warnings
    assert [words in warning for warning in warnings] == [True]


def test_two_places_that_fit_about_equally_are_both_named():
    y = stats.norm.pdf(LONG, 1.5, 0.2) + stats.norm.pdf(LONG, 4.5, 0.2) + FINE
    result = fitted({"model": "gaussian(t, c, 0.2)", "target": "y"}, "c", {"t": LONG, "y": y})[
        0
    ].result
    assert f"c = {6 - result.best['c']:.1f}"[:5] in next(
        w for w in result.warnings if "Another" in w
    )


def test_too_few_readings_give_no_uncertainty():
    result = fitted(DECAY, "a k b", {"t": [0, 1, 2], "y": [5, 3, 2]})[0].result
    assert result.best == pytest.approx({"a": 4, "k": np.log(2), "b": 1})
    assert np.isnan([*result.standard_errors.values()]).all()
    assert "no more readings than variables" in result.warnings[0]


def test_a_short_calibration_that_bends_is_warned_of_and_a_straight_one_is_not():
    x, random = np.linspace(1, 10, 14), np.random.default_rng(0)

    def warned(bend):
        y = random.normal(2 * x + bend * x**2, 0.01)
        result = fitted({"model": "a + b*x", "target": "y"}, "a b", {"x": x, "y": y})[0].result
        return any("Neighbouring residuals are alike" in text for text in result.warnings)

    assert warned(0.02)
    assert not any(warned(0) for _ in range(40))


@pytest.mark.parametrize("noise", [0.005, 0.5])
def test_a_long_fit_skips_only_the_profiles_that_would_change_nothing(noise, monkeypatch):
    x = np.linspace(1, 200, 100_000)
    y = np.random.default_rng(0).normal((x / 200) ** 2.7 + 0.01, noise)

    def intervals():
        outcome = fitted({"model": "a*x^b + c", "target": "y"}, "a b c", {"x": x, "y": y})[0]
        return np.array([*outcome.result.intervals.values()])

    quick = intervals()
    monkeypatch.setattr(analysis, "_LONG", np.inf)
    right = intervals()
    assert (abs(quick - right) <= 0.01 * np.diff(right)).all()
    assert (quick == right).all() == (noise == 0.5)
