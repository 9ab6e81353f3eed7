"""Fitting a model's constants by likelihood."""

import numpy as np
import pytest
from scipy import optimize, stats

from harness.exact_filters import Linear
from harness.filter_models import growth, nile, one_state, prepared, run, simulated
from swarm import driver
from swarm.errors import InputError
from tests.filters.watcher import Watcher
from workers.kinds import parse_spec
from workers.kinds.base import EarlierJob
from workers.kinds.local import Local

LEVEL = one_state("normal(1100, 300)", "normal(x, sqrt(q))", "normal(x, sqrt(r))")
VARIANCES = {"q": {"low": 1, "high": 1e5}, "r": {"low": 1, "high": 1e5}}
WALK = one_state(next="normal(x, s)")
SCALE = {"s": {"low": -5, "high": 5}}
FEW = {"filter": {"algorithm": "bootstrap", "params": {"particles": 200}}}


def fit(model, columns, variables, context=None, **more):
    return run(model, columns, context, kind="fit", variables=variables, **more)


def standard_errors(cost, best, step):
    def rise(step):
        return cost(best + step) + cost(best - step)

    steps = step * np.eye(len(best))
    bend = np.array([[rise(a + b) - rise(a - b) for a in steps] for b in steps]) / (2 * step) ** 2
    return np.sqrt(np.linalg.inv(bend).diagonal())


@pytest.fixture(scope="module")
def river(real_data):
    """The Nile's columns, its exact log likelihood and that one's maximum."""
    columns = nile(real_data)[1]

    def exact(q, r):
        return Linear.walk(1100, 300**2, q, r).filter(columns["z"]).log_likelihood

    return columns, exact, -optimize.minimize(lambda logs: -exact(*np.exp(logs)), [7, 9.5]).fun


@pytest.mark.parametrize(
    "more", [{}, *({"algorithm": name, "stop": {"evaluations": 1000}} for name in ("cmaes", "gwo"))]
)
def test_the_nile_fit_is_the_exact_maximum(river, more):
    columns, exact, most = river
    outcome = fit(LEVEL, columns, VARIANCES, **more)
    result = outcome.result
    assert exact(**result.best) == pytest.approx(most, abs=0.01)
    assert result.log_likelihood == pytest.approx(exact(**result.best))
    assert result.value == outcome.tables["history"]["best_value"][-1]
    assert result.value == pytest.approx(-result.log_likelihood)
    assert len(outcome.tables["estimates"]["x_mean"]) == result.rows == 100


@pytest.mark.parametrize(
    ("choice", "tolerance"), [({}, 0.01), ({"params": {"particles": 300}}, 0.1)]
)
def test_standard_errors_are_the_curvatures(river, choice, tolerance):
    columns, exact, _ = river
    start = {"points": [{"q": 1452.1, "r": 15119.4}]}
    more = {"start": start, "stop": {"evaluations": 1}}
    result = fit(LEVEL | {"filter": choice}, columns, VARIANCES, **more).result
    expected = standard_errors(lambda point: -exact(*point), np.array([1452.1, 15119.4]), 10)
    assert list(result.standard_errors.values()) == pytest.approx(expected, rel=tolerance)


@pytest.mark.slow
def test_a_weakly_known_persistence_has_the_standard_error_of_an_exact_grid():
    model = one_state("normal(0, 0.6)", "normal(phi*x, s)", "normal(0, exp(x/2))")
    readings = simulated(model | {"let": {"phi": 0.6, "s": 0.5}}, 300)["z"]
    grid = np.linspace(-5, 5, 81)
    likelihoods = stats.norm.pdf(readings[:, None], 0, np.exp(grid / 2))

    def cost(values):
        moves = stats.norm.pdf(grid[:, None], values[0] * grid, values[1]) / 8
        mass = stats.norm.pdf(grid, 0, 0.6) / 8
        for likelihood in likelihoods:
            mass = moves @ mass * likelihood * 4
        return -np.log(mass.sum())

    best = optimize.minimize(cost, [0.6, 0.5], method="Nelder-Mead").x
    variables = {"phi": {"low": 0, "high": 0.999}, "s": {"low": 0.01, "high": 2}}
    more = {"start": {"points": [dict(zip(variables, best, strict=True))]}}
    result = fit(model, {"z": readings}, variables, stop={"evaluations": 1}, **more).result
    expected = standard_errors(cost, best, 1e-3)
    assert list(result.standard_errors.values()) == pytest.approx(expected, rel=0.08)


def test_a_fits_constants_carry_into_filters_down_a_chain():
    rows, variables = simulated(one_state(next="normal(x, 2)"), 60), {"s": {"low": 0.1, "high": 5}}
    spec, context = prepared(WALK, rows, kind="fit", variables=variables, stop={"evaluations": 200})
    fitted = spec.run(context)
    context.jobs["fit"] = EarlierJob(spec, fitted.result.model_dump(), fitted.model)
    expected = run(WALK | {"let": fitted.result.best}, rows).tables["estimates"]["x_mean"].tolist()
    for model in (None, WALK, WALK | {"let": {"s": 99}}):
        spec, _ = prepared(model, {"z": rows["z"][:40]}, context, start={"job": "fit"})
        first = spec.run(context)
        assert first.tables["estimates"]["x_mean"].tolist() == expected[:40]
    context.jobs["first"] = EarlierJob(spec, first.result.model_dump(), first.model)
    second = run(WALK, {"z": rows["z"][40:]}, context, start={"job": "first"})
    assert second.tables["estimates"]["x_mean"].tolist() == expected[40:]
    with pytest.raises(InputError, match="none of that fit's variables"):
        prepared(one_state(), rows, context, start={"job": "fit"})


def test_particles_find_the_nile_maximum_too(river):
    columns, exact, most = river
    model = LEVEL | {"filter": {"algorithm": "bootstrap", "params": {"particles": 2000}}}
    result = fit(model, columns, VARIANCES, algorithm="cmaes").result
    assert exact(**result.best) > most - 0.1


def test_a_curved_models_constant_is_recovered():
    model = growth() | {"observe": {"z": "normal(x^2/d, 1)"}}
    variables = {"d": {"low": 5, "high": 80}}
    result = fit(model, simulated(growth(), 60), variables, stop={"evaluations": 60}).result
    assert abs(result.best["d"] - 20) < 3 * result.standard_errors["d"] < 10


def test_a_scale_stays_positive_and_constraints_hold():
    columns, stop = simulated(one_state(next="normal(x, 2)"), 100), {"evaluations": 300}
    assert fit(WALK, columns, SCALE, stop=stop).result.best["s"] == pytest.approx(2, abs=0.5)
    model = WALK | {"let": {"most": "2/2", "drift": "normal(x, 1)"}}
    result = fit(model, columns, SCALE, stop=stop, constraints=["s <= most"]).result
    assert result.best["s"] == pytest.approx(1, abs=0.01)


def test_what_the_data_do_not_determine_has_no_standard_error():
    model = one_state(next="normal(x, s[0]*s[1])", z="normal(x + 0*idle, r)")
    variables = {name: {"low": 0.1, "high": 5} for name in ("s", "r", "idle")}
    variables["s"]["size"] = 2
    start = {"points": [{"s": [1, 1], "r": 1, "idle": 1}]}
    more = {"stop": {"evaluations": 1000}, "start": start}
    found = fit(model, simulated(one_state(), 100), variables, **more).result.standard_errors
    assert np.isnan([*found["s"], found["idle"]]).all()


def test_resuming_within_a_batch_changes_nothing(monkeypatch):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    job = WALK | FEW, simulated(one_state(), 10), SCALE
    more = {"algorithm": "pso", "params": {"population": 8}, "stop": {"evaluations": 24}}
    whole = fit(*job, watcher := Watcher(), **more)
    assert len(watcher.snapshots) > 24
    for snapshot in (*watcher.snapshots[3::4], watcher.snapshots[-1]):
        resumed = fit(*job, Local(checkpoint=snapshot), **more)
        np.testing.assert_equal(
            *(outcome.result.model_dump(exclude={"seconds"}) for outcome in (resumed, whole))
        )


def test_cancelling_within_a_batch_keeps_the_best_so_far(monkeypatch):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    variables = {"s": {"low": 0.1, "high": 5}}
    result = fit(WALK | FEW, {"z": [1, 2]}, variables, Watcher(2), algorithm="pso").result
    assert (result.stopped_by, result.evaluations) == ("cancelled", 3)
    assert np.isfinite(result.value)


@pytest.mark.parametrize("model", [WALK, one_state(next="normal(abs(x), s)")])
def test_the_stored_spec_is_complete(model):
    spec, context = prepared(model, {"z": [1, 2]}, kind="fit", variables=SCALE)
    assert parse_spec(spec.model_dump(mode="json")).resolve(context) == spec


@pytest.mark.parametrize(
    ("model", "variables", "where", "words"),
    [
        (one_state(), SCALE, "objective", "none of the variables"),
        (WALK, SCALE | {"z": SCALE["s"]}, "variables.z", "a column has this name"),
        (WALK, SCALE | {"x": SCALE["s"]}, "objective.state.x", "a variable has this name"),
        (
            WALK | {"filter": {"algorithm": "iws"}},
            SCALE,
            "objective.filter.algorithm",
            "likelihood",
        ),
        (
            WALK | {"filter": {"params": {"particle": 1}}},
            SCALE,
            "objective.filter.params.particle",
            "particles",
        ),
        (WALK | {"loss": "huber"}, SCALE, "objective.loss", "unknown field"),
        ({"state": WALK["state"]}, SCALE, "objective.observe", "required"),
        ({"model": "s*z"}, SCALE, "objective.target", "required"),
        (WALK | {"observe": {"gap": "normal(x, 1)"}}, SCALE, "dataset", "no row has a reading"),
    ],
)
def test_what_cannot_be_fitted_is_refused(model, variables, where, words):
    with pytest.raises(InputError) as refusal:
        prepared(model, {"z": [1, 2], "gap": [np.nan] * 2}, kind="fit", variables=variables)
    assert refusal.value.field == where
    assert words in refusal.value.message


def test_a_fit_that_is_cut_short_says_so():
    def warned(**more):
        result = fit(
            WALK | FEW, {"z": [0, 1, 3, 2, 5]}, {"s": {"low": 0, "high": 5}}, **more
        ).result
        return any("ended before" in warning for warning in result.warnings)

    assert (warned(stop={"evaluations": 5}), warned()) == (True, False)
