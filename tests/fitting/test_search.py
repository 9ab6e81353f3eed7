"""With no guess, the search reaches a fit at least as good as the truth."""

import numpy as np
import pytest
from scipy import optimize, stats

from harness import nist
from harness.fits import fitted

NAMES = {
    name: getattr(np, name) for name in ("exp", "sin", "cos", "sqrt", "pi", "where", "maximum")
}
NAMES |= {
    "gaussian": stats.norm.pdf,
    "lorentzian": stats.cauchy.pdf,
    "sum": lambda v: v.sum(axis=0),
}
UNEVEN = np.sort(np.random.default_rng(0).uniform(0, 900, 70))

# Each has its model, the true values, and the column x.
MODELS = {
    "growth in years": ("a*exp(b*x)", {"a": 5e-130, "b": 0.15}, np.arange(2005, 2025)),
    "a step in Unix time": (
        "K/(1 + exp(-k*(x - t)))",
        {"K": 1e6, "k": 4e-6, "t": 1.703e9},
        np.linspace(1.7e9, 1.71e9, 50),
    ),
    "a period in Unix time": (
        "a*sin(2*pi*x/P + p) + c",
        {"a": 2, "P": 44_712, "p": 1, "c": 20},
        1.7e9 + 900 * np.arange(800),
    ),
    "hundreds of cycles": (
        "a*sin(2*pi*x/P + p) + c",
        {"a": 1, "P": 2.417, "p": -2, "c": 0.3},
        UNEVEN,
    ),
    "two tones": (
        "a*sin(w*x + p) + b*cos(v*x)",
        {"a": 1, "w": 0.21, "p": 1, "b": 0.3, "v": 1.9},
        np.arange(300),
    ),
    "a ring-down": (
        "a*exp(-x/t)*cos(2*pi*f*x + p)",
        {"a": 2, "t": 4e-4, "f": 2.3e4, "p": 0.5},
        np.linspace(0, 1e-3, 400),
    ),
    "nanosecond decays": (
        "sum(a*exp(-x/t)) + c",
        {"a": [2, 1], "t": [2e-9, 3e-8], "c": 0.1},
        np.linspace(0, 1e-7, 200),
    ),
    "doses from 0": (
        "b + (t - b)/(1 + (e50/x)^h)",
        {"b": 3, "t": 98, "e50": 2e-7, "h": 1.3},
        np.r_[0, np.logspace(-9, -4, 11)],
    ),
    "a narrow line": (
        "b + a*lorentzian(x, c, w)",
        {"b": 1, "a": 0.01, "c": 1550.31, "w": 0.004},
        np.linspace(1549, 1551, 2_000),
    ),
    "four peaks": (
        "b + sum(a*gaussian(x, c, w))",
        {"b": 0.2, "a": [9, 20, 4, 8], "c": [430, 455, 560, 640], "w": [7, 12, 3, 15]},
        np.linspace(400, 700, 300),
    ),
    "fifteen peaks": (
        "b + sum(a*gaussian(x, c, w))",
        {
            "b": 0.1,
            "a": 2 + np.arange(15) * 5 % 8,
            "c": 3 + 6.6 * np.arange(15) + np.arange(15) * 7 % 4,
            "w": 0.6 + np.arange(15) * 3 % 5 / 5,
        },
        np.linspace(0, 100, 300),
    ),
    "a hinge": (
        "a + b*x + c*maximum(x - s, 0)",
        {"a": 1, "b": 0.5, "c": -1, "s": 6.3},
        np.linspace(0, 10, 60),
    ),
    "a critical point": ("a*(c - x)^b", {"a": 2, "c": 312, "b": 0.33}, np.linspace(200, 300, 40)),
    "long data": (
        "b + a*gaussian(x, c, w)",
        {"b": 1, "a": 0.2, "c": 612.3, "w": 0.1},
        np.linspace(0, 1e3, 60_000),
    ),
}


def curve(model, values, x):
    values = {k: np.reshape(v, (-1, 1)) if np.ndim(v) else v for k, v in values.items()}
    return eval(model.replace("^", "**"), NAMES | values | {"x": x})


@pytest.mark.parametrize("name", MODELS)
def test_models_need_no_guess_and_no_bounds(name):
    model, truth, x = MODELS[name]
    variables = {k: {"size": len(v)} if np.ndim(v) else {} for k, v in truth.items()}
    with np.errstate(divide="ignore"):
        exact = curve(model, truth, x)
    for seed in range(2):
        y = np.random.default_rng(seed).normal(exact, 0.01 * np.ptp(exact))
        objective = {"model": model, "target": "y"}
        result = fitted(objective, variables, {"x": x, "y": y}, seed=seed)[0].result
        assert result.value <= np.sum((y - exact) ** 2)
        assert (result.stopped_by, result.warnings) == ("converged", [])
        for key in truth.keys() - {"a", "p"} if "Unix" in name or "years" in name else truth:
            gaps = np.abs(np.subtract(result.best[key], truth[key]))
            assert (gaps < 5 * np.array(result.standard_errors[key])).all(), key


@pytest.mark.slow
@pytest.mark.parametrize("form", nist.FORMS)
def test_every_nist_regression(real_data, form):
    problems = nist.regressions(real_data / "nist")
    assert len(problems) == 27
    for problem in (problem for problem in problems if problem.reachable(form)):
        result = fitted(problem.objective, problem.spec(form)["variables"], problem.columns)[
            0
        ].result
        assert problem.solved_by(result.value), problem.name
        if problem.name != "Lanczos1":  # whose residuals are rounding
            assert form != "start 2" or problem.error_mismatch(result.standard_errors) < 1e-4


def test_terms_that_have_found_each_others_period_are_exchanged():
    x = np.arange(200.0)
    y = np.random.default_rng(0).normal(np.sin(x / 7 + 2) + np.sin(x / 4 + 0.5), 1)
    model = "a*sin(x/p) + b*cos(x/p) + c*sin(x/q) + d*cos(x/q)"
    variables = {name: {"low": 0} for name in "bcd"} | {"a": {"high": 0}}
    variables |= {"p": {"guess": 4}, "q": {"guess": 7}}
    best = fitted({"model": model, "target": "y"}, variables, {"x": x, "y": y})[0].result.best
    assert (best["p"], best["q"]) == pytest.approx((7, 4), rel=0.03)


def test_a_guess_decides_between_equal_fits_and_no_more():
    model, truth, x = MODELS["four peaks"]
    y, order = np.random.default_rng(0).normal(curve(model, truth, x), 0.005), [2, 0, 3, 1]
    for guess in (np.take(truth["c"], order) + 3, [401, 402, 403, 404]):
        variables = {
            "b": {},
            "a": {"size": 4},
            "c": {"guess": [*map(float, guess)]},
            "w": {"guess": [8.0] * 4},
        }
        centres = fitted({"model": model, "target": "y"}, variables, {"x": x, "y": y})[
            0
        ].result.best["c"]
        assert sorted(centres) == pytest.approx(truth["c"], abs=0.5)
        assert guess[0] == 401 or np.argsort(order).tolist() == np.argsort(centres).tolist()


@pytest.mark.parametrize(
    "power",
    [
        {"type": "integer", "low": -3, "high": 9},
        {"type": "choice", "values": [0.5, 3, 7]},
        {"low": 1, "step": 0.5, "high": 6},
    ],
)
def test_discrete_variables(power):
    x = np.linspace(1, 3, 20)
    y = np.random.default_rng(0).normal(2 * x**3 + 1, 0.1)
    result = fitted(
        {"model": "a*x^n + b", "target": "y"}, {"a": {}, "b": {}, "n": power}, {"x": x, "y": y}
    )[0].result
    right = stats.linregress(x**3, y)
    assert result.best == pytest.approx({"a": right.slope, "b": right.intercept, "n": 3})
    assert np.isnan(result.standard_errors["n"])


def test_an_impedance_is_fitted_in_both_parts():
    f, random = np.logspace(-1, 5, 30), np.random.default_rng(0)

    def circuit(rs, r, q, n):
        return rs + r / (1 + r * q * (2j * np.pi * f) ** n)

    z = circuit(20, 300, 3e-5, 0.8) + random.normal(size=30) + 1j * random.normal(size=30)
    objective = {"model": "rs + r/(1 + r*q*(2j*pi*f)^n)", "target": "re - 1j*minus_im"}
    outcome, predict = fitted(objective, "rs r q n", {"f": f, "re": z.real, "minus_im": -z.imag})
    right, covariance = optimize.curve_fit(
        lambda _, *p: circuit(*p).view(float), f, z.view(float), (20, 300, 3e-5, 0.8)
    )
    assert [*outcome.result.best.values()] == pytest.approx(right, rel=1e-5)
    assert [*outcome.result.standard_errors.values()] == pytest.approx(
        np.sqrt(covariance.diagonal()), rel=1e-3
    )
    assert predict(f=f)["minus_im"] == pytest.approx(-circuit(*right).imag, rel=1e-4)
    assert outcome.result.degrees_of_freedom == 56
