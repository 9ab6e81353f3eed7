"""Plain fits against textbook answers, the rows that count, and what is refused."""

import numpy as np
import pytest
from scipy import optimize, stats

from harness.fits import fitted, prepared
from swarm import state
from swarm.errors import InputError

X = np.linspace(1, 10, 40)
NOISE = np.random.default_rng(0).normal(0, 0.5, 40)
Y = 3 + 2 * X + NOISE
LINE = {"model": "a + b*x", "target": "y"}


def line(y=Y, x=X, variables="a b", more=(), **objective):
    return fitted(LINE | objective, variables, {"x": x, "y": y} | dict(more))


@pytest.mark.parametrize("bounds", [{}, {"low": -50, "high": 50}, {"low": -1e100, "high": 1e100}])
def test_a_line_matches_linear_regression(bounds):
    result, right = line(variables={"a": bounds, "b": bounds})[0].result, stats.linregress(X, Y)
    assert result.best == pytest.approx({"a": right.intercept, "b": right.slope})
    assert result.standard_errors == pytest.approx({"a": right.intercept_stderr, "b": right.stderr})
    assert result.intervals["b"] == pytest.approx(
        stats.t.interval(0.95, 38, right.slope, right.stderr)
    )
    assert result.correlations["a"]["b"] == pytest.approx(-X.mean() / np.sqrt(np.mean(X**2)))
    assert (result.r2, result.degrees_of_freedom) == (pytest.approx(right.rvalue**2), 38)
    likelihood = stats.norm.logpdf(Y, right.intercept + right.slope * X, result.rmse).sum()
    assert (result.aic, result.bic) == pytest.approx(
        -2 * likelihood + np.array([6, 3 * np.log(40)])
    )
    assert (result.stopped_by, result.warnings) == ("converged", [])


def test_a_lines_bands_are_the_textbooks():
    outcome, predict = line()
    new, right = np.array([0.0, 5, 100, np.nan]), stats.linregress(X, Y)
    found, curve = predict(x=new), right.intercept + right.slope * new
    leverage = 1 / 40 + (new - X.mean()) ** 2 / (40 * X.var())
    reach = stats.t.ppf(0.975, 38) * np.sqrt(outcome.result.value / 38)
    np.testing.assert_allclose(found["y"], curve)
    np.testing.assert_allclose(found["y_low"], curve - reach * np.sqrt(leverage))
    np.testing.assert_allclose(found["y_prediction_high"], curve + reach * np.sqrt(1 + leverage))


def test_a_model_from_before_bands_still_predicts():
    spec, _ = prepared(LINE, "a b", {"x": X, "y": Y})
    model = state.dumps({"values": np.array([1.0, 2.0]), "by_row": True})
    np.testing.assert_equal(spec.predict(model, {"x": np.array([0.0, 3])}), {"y": [1, 7]})


@pytest.mark.parametrize(("origin", "degree"), [(1.7e9, 1), (2000, 3)])
def test_polynomials_far_from_zero_have_the_centred_fits_errors(origin, degree):
    model = " + ".join(f"c[{power}]*x^{power}" for power in range(degree + 1))
    result = line(Y + 0.1 * X**degree, X + origin, {"c": {"size": degree + 1}}, model=model)[
        0
    ].result
    right, covariance = np.polyfit(X, Y + 0.1 * X**degree, degree, cov=True)
    assert result.best["c"][-1] == pytest.approx(right[0], rel=1e-5)
    assert result.standard_errors["c"][-1] == pytest.approx(np.sqrt(covariance[0, 0]), rel=1e-5)


def test_weights_are_relative_and_error_bars_absolute():
    (b, a), scaled = np.polyfit(X, Y, 1, w=1 / X, cov=True)
    absolute = np.polyfit(X, Y, 1, w=1 / X, cov="unscaled")[1]
    for field, text, covariance in (("weights", "1/x^2", scaled), ("sd", "x", absolute)):
        result = line(**{field: text})[0].result
        assert result.best == pytest.approx({"a": a, "b": b})
        assert result.standard_errors["b"] == pytest.approx(np.sqrt(covariance[0, 0]))
        assert result.chi_square == pytest.approx(np.sum(((Y - a - b * X) / X) ** 2))


def test_rows_with_gaps_or_no_weight_are_left_out_and_counted():
    y, weights = np.r_[np.nan, Y[1:-1], -9999], np.r_[np.ones(39), 0]
    outcome, right = (
        line(y, weights="w", more={"w": weights})[0],
        stats.linregress(X[1:-1], Y[1:-1]),
    )
    assert (outcome.result.rows, outcome.result.skipped_rows) == (38, 2)
    assert (outcome.result.best["b"], outcome.result.r2) == pytest.approx(
        (right.slope, right.rvalue**2)
    )
    assert outcome.tables["residuals"]["row"].tolist() == [*range(2, 40)]


def test_robust_losses_match_independent_solvers():
    y, design = Y + 30 * (np.arange(40) % 13 == 0), np.column_stack([np.ones(40), X])
    huber = optimize.least_squares(lambda p: design @ p - y, [0, 0], loss="huber", ftol=1e-14)
    assert line(y, loss="huber", delta=1)[0].result.value == pytest.approx(huber.cost)
    dual = optimize.linprog(-y, A_eq=design.T, b_eq=[0, 0], bounds=(-1, 1))
    assert line(y, loss="absolute")[0].result.value == pytest.approx(-dual.fun)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_hubers_scale_comes_from_the_data(unit):
    y = 2 * np.exp(-0.4 * X) + 0.1 + NOISE / 200 + (np.arange(40) % 13 == 2)
    result = line(y * unit, variables="a k b", model="a*exp(-k*x) + b", loss="huber")[0].result
    assert result.best["k"] == pytest.approx(0.4, abs=0.005)


def test_dates_count_from_the_first():
    days = np.datetime_as_string(np.datetime64("2023-12-30") + 2 * np.arange(40))
    outcome, predict = line(x=days)
    right = stats.linregress(2 * np.arange(40), Y)
    assert outcome.result.best == pytest.approx({"a": right.intercept, "b": right.slope})
    assert outcome.result.dates["x"].model_dump() == {"origin": "2023-12-30", "unit": "days"}
    assert predict(x=["2024-01-09"])["y"] == pytest.approx(right.intercept + 10 * right.slope)


@pytest.mark.parametrize(
    ("model", "column"),
    [
        ("a + b*(x - mean(x))", X - X.mean()),
        ("a + b*x/x[-1]", X / 10),
        ("a + cumsum(b*x)", X.cumsum()),
        ("a + b*x - mean(b*x)", X - X.mean()),
        ("a + b*arange(len(x))", np.arange(40)),
    ],
)
def test_a_model_may_combine_rows_but_then_cannot_predict(model, column):
    (outcome, predict), right = line(model=model), stats.linregress(column, Y)
    assert outcome.result.best == pytest.approx({"a": right.intercept, "b": right.slope})
    assert outcome.result.standard_errors["b"] == pytest.approx(right.stderr)
    with pytest.raises(InputError, match="combines rows"):
        predict(x=[1, 2])


def test_a_target_may_combine_rows_and_a_model_may_use_none():
    outcome, predict = line(NOISE, variables="a", model="a", target="y/max(y)")
    assert predict(x=[0, 1])["y/max(y)"] == pytest.approx([NOISE.mean() / NOISE.max()] * 2)
    assert outcome.result.warnings == []


def test_definitions_tables_and_indices_work_row_by_row():
    let = {"shape": "interp(x - shift, knots, [0, 4, 1])", "knots": [0, 5, 12], "run": "x > 4"}
    y = 2 * np.interp(X - 0.7, [0, 5, 12], [0, 4, 1]) + np.where(X > 4, 3, -1)
    variables = {"a": {}, "shift": {}, "offset": {"size": 2}}
    outcome, predict = line(y, variables=variables, model="a*shape + offset[run]", let=let)
    assert np.hstack([*outcome.result.best.values()]) == pytest.approx([2, 0.7, -1, 3])
    assert predict(x=X[[3, 30]])["y"] == pytest.approx(y[[3, 30]])


@pytest.mark.parametrize(
    ("objective", "field", "message"),
    [
        ({"target": "yy"}, "target", "did you mean 'y'"),
        ({"target": "a*y"}, "target", "no variable in it"),
        ({"target": None}, "target", "required"),
        ({"model": "2*x"}, "model", "none of the variables"),
        ({"model": "a + b*xx"}, "model", "did you mean 'x'"),
        ({"model": "a + b*label"}, "model", "not numeric"),
        ({"model": "y = a*x"}, "model", "right side"),
        ({"model": "log(y) ~ a*x"}, "model", "right side"),
        ({"model": "a*x + b*[1, 2]"}, "model", "add them up"),
        ({"model": "a + 1j*b*x"}, "model", "model is complex"),
        ({"target": "y + 1j*x"}, "model", "target is complex"),
        ({"weights": "x - 2"}, "weights", "row 1 is negative"),
        ({"weights": "0*x"}, "weights", "every weight is 0"),
        ({"sd": "x - 1"}, "sd", "row 1 is not above 0"),
        ({"target": "log(x - 1)"}, "target", "row 1 is not finite"),
        ({"let": {"u": "v", "v": "u"}}, "let.u", "defined by itself"),
        ({"let": {"u": "nothing"}}, "let.u", "unknown name"),
        ({"let": {"x": 1}}, "let.x", "already has this name"),
        ({"derived": {"c": "a/bb"}}, "derived.c", "did you mean 'b'"),
        ({"group": "lable"}, "group", "did you mean 'label'"),
        ({"observe": {"y": "a*x"}}, "model", "takes the place"),
    ],
)
def test_refusals_name_the_field(objective, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        prepared(LINE | objective, "a b", {"x": X, "y": Y, "label": ["p"] * 40})
    assert refusal.value.field == f"objective.{field}"


def test_a_row_where_the_model_is_never_defined_is_named():
    with pytest.raises(InputError, match="row 40 is NaN"):
        line(model="a + b*log(10 - x)")


@pytest.mark.parametrize("variables", [{}, ["km", "vmax"]])
def test_variables_that_are_left_out_or_listed_are_shown_how_to_be_given(variables):
    objective = {"model": "vmax*exp(s)/(km + pi*s)", "target": "v"}
    with pytest.raises(ValueError, match=r"^variables: .* as in \{km: \{\}, vmax: \{\}\}$"):
        fitted(objective, variables, {"s": [1, 2, 3], "v": [1, 2, 2]})
