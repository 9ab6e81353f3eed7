import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter

from swarm import threads
from swarm.errors import InputError
from swarm.numerics.random import Random
from swarm.simulations import BRAGG, ECHO_INTERVAL, sea_echo
from tests.networks.jobs import (
    QUICK,
    Impatient,
    Job,
    report_always,
    resolve,
    run_with_interruptions,
)

pytestmark = pytest.mark.slow

X = {"series": "x"}
RADAR = {"series": ["I31", "Q31"], "remove_ground_clutter": True}
PAPER = {
    "embedding": {"dimension": 3, "delay": 4},
    "network": {"hidden": [4]},
    "algorithm": "mgpalo",
    "stop": {"iterations": 20},
    "trainer": {"method": "gd", "epochs": 30},
}


def population(rows=400):
    """Ricker's chaotic map, whose values have a long tail."""
    x = [0.5]
    while len(x) < rows:
        x.append(x[-1] * np.exp(3.3 * (1 - x[-1])))
    return {"x": np.array(x)}


def echo(rows=600):
    return sea_echo(rows, Random(0))


def sales(rows=96, seed=0):
    """A growing level, a season that grows with it, and noise."""
    time, random = np.arange(rows), np.random.default_rng(seed)
    level = 100 * np.exp(0.01 * time + 0.02 * random.normal(size=rows).cumsum())
    season = np.resize([0.8, 0.9, 1, 1.1, 1, 1.2, 1.3, 1.1, 1, 0.9, 0.8, 1.5], rows)
    return {"x": level * season * np.exp(0.03 * random.normal(size=rows))}


def heated(rows=240):
    """A temperature that follows its heater two rows late and slowly, and falls with the door."""
    random = np.random.default_rng(0)
    power, door = random.uniform(0, 10, rows // 8).repeat(8), random.random(rows) < 0.2
    steady = lfilter([0, 0, 0.2], [1, -0.8], power - power[0]) + power[0]
    x = 20 + 0.02 * np.arange(rows) + 3 * steady - 4 * door + 0.1 * random.normal(size=rows)
    return {"x": x, "power": power, "door": np.where(door, "open", "shut")}


MODELS = [
    (X, population(), QUICK),
    (X | {"horizon": 3}, population(), QUICK),
    (RADAR | {"horizon": 6}, echo(), QUICK),
    (RADAR | {"joint": False}, echo(), PAPER),
    ({"series": ["x", "I31"]}, population(600) | echo(), QUICK),
    (
        X | {"remove_ground_clutter": True},
        population(),
        {"trainer": {"method": "adam", "epochs": 2}, "network": {"type": "mlp"}},
    ),
    (X | {"horizon": 4}, sales(240), {}),
    ({"series": ["x", "y"]}, sales(240) | {"y": np.resize([3.0, 1, 4, 1, 5], 240)}, {}),
    (X | {"inputs": ["power"], "horizon": 2}, heated(), {}),
]


@pytest.fixture(scope="module", params=MODELS)
def fitted(request):
    objective, table, fields = request.param
    return Job("forecast", objective, table, **fields), request.param


def test_no_prediction_depends_on_its_row_or_later_ones(fitted):
    job, (objective, table, fields) = fitted
    name, first = job.result.series[0], len(table[job.result.series[0]]) - 30
    changed = table | {name: np.r_[table[name][:first], 1.01 * table[name][first:]]}
    other, seen = Job("forecast", objective, changed, **fields), first + job.spec.objective.horizon
    before, after = (j.tables["predictions"][f"{name}_predicted"] for j in (job, other))
    np.testing.assert_array_equal(before[:seen], after[:seen])
    assert before[seen] != after[seen]
    assert other.model != job.model, "the stored model must have learnt from the test rows"


def test_predict_answers_once_it_has_its_history(fitted):
    job, (_, table, _) = fitted
    answer, history = job.predict(table), job.result.embedding.history
    for name in job.result.series:
        assert np.isnan(answer[name]).nonzero()[0].tolist() == list(range(history))
        np.testing.assert_allclose(answer[f"{name}_residual"], table[name] - answer[name])
        error = np.nanstd(answer[f"{name}_residual"])
        assert error <= 3 * job.result.test.series[name].rmse + 1e-9
        assert np.isnan(job.predict({k: v[:1] for k, v in table.items()})[name]).all()


def test_without_test_rows_predict_repeats_the_table():
    job = Job("forecast", X | {"horizon": 3}, sales(), split={"test": 0})
    np.testing.assert_allclose(job.predict(sales())["x"], job.tables["predictions"]["x_predicted"])


def test_the_last_step_past_the_end_is_what_predict_gives_for_empty_rows(fitted):
    job, (objective, table, fields) = fitted
    horizon, names = job.spec.objective.horizon, job.result.series
    longer = {name: np.r_[values, values[:horizon]] for name, values in table.items()}
    longer |= {name: np.r_[table[name], [np.nan] * horizon] for name in names}
    job = Job("forecast", objective, longer, **fields) if "inputs" in objective else job
    answer = job.predict(longer)
    for name in names:
        low, steps, high = (
            job.tables["forecast"][f"{name}_{x}"] for x in ("low", "predicted", "high")
        )
        assert len(steps) == horizon
        assert ((low <= steps) & (steps <= high)).all()
        assert steps[-1] == pytest.approx(answer[name][-1], abs=1e-7)


def test_onnx_gives_the_same_predictions(fitted):
    job, (objective, table, _) = fitted
    table, names = {name: values.copy() for name, values in table.items()}, job.result.series
    table[names[0]][[0, 200, 150]] = np.nan, np.nan, 3 * table[names[0]][150]
    given = {"series": np.array([table[name] for name in names]).T}
    if "inputs" in objective:
        table["power"][100] = np.nan
        given["inputs"] = table["power"][:, None]
    answer = job.predict(table)
    for values, suffix in zip(job.session().run(None, given), ("", "_residual"), strict=True):
        np.testing.assert_allclose(values.T, [answer[name + suffix] for name in names], 1e-6, 1e-6)


def test_scores_follow_their_formulas():
    x = population()["x"]
    job = Job("forecast", X | {"horizon": 2}, {"x": x}, **QUICK)
    result, errors = job.result, job.tables["predictions"]["x_residual"][300:]
    assert result.test.rows == 100
    assert result.test.compensation_rate == pytest.approx(100 * (1 - errors.var() / x[300:].var()))
    assert result.test.suppression_db == pytest.approx(
        10 * np.log10(x[300:].var() / np.mean(errors**2))
    )
    persistence = np.mean((x[300:] - x[298:-2]) ** 2) ** 0.5
    assert result.baselines.persistence.test.series["x"].rmse == pytest.approx(persistence)
    assert result.test.compensation_rate > 99 > 80 > result.baselines.linear.test.compensation_rate


def test_forecasts_continue_a_trend_with_a_season():
    time = np.arange(330)
    x = 0.1 * time + np.sin(2 * np.pi * time / 12)
    job = Job("forecast", X | {"horizon": 30}, {"x": x[:300]}, **QUICK)
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(x[300:], abs=1e-3)


@pytest.mark.parametrize("poles", [[1], [1, -1], [1, -1.6, 0.8], [1, *[0] * 23, -0.9]])
def test_defaults_reach_the_noise_of_a_linear_process(poles):
    noise = np.random.default_rng(1).normal(size=1200)
    result = Job("forecast", X, {"x": lfilter([1], poles, noise)}, trainer={"effort": 0.05}).result
    assert max(result.test.rmse, result.baselines.linear.test.rmse) < 1.04 * noise[900:].std()


def test_an_embedding_is_filled_in_by_the_cc_method():
    fields = {name: value for name, value in PAPER.items() if name != "embedding"}
    job = Job("forecast", {"series": "I31"}, echo(2000), **fields)
    found, curve = job.result.embedding, job.tables["embedding"]["delta_s"]
    assert found.delay == pytest.approx(1 / (4 * BRAGG * ECHO_INTERVAL), abs=2)  # a quarter turn
    assert curve[found.delay - 2] > curve[found.delay - 1] <= curve[found.delay]
    assert found.lags == found.dimension * found.delay == job.spec.embedding.lags


def test_rows_next_to_a_gap_are_left_out():
    table = population()
    table["x"][[50, 350]] = np.nan
    job = Job("forecast", X, table, embedding={"dimension": 2, "delay": 1}, **QUICK)
    assert np.isnan(job.predict(table)["x"]).nonzero()[0].tolist() == [0, 1, 51, 52, 351, 352]
    assert (job.result.test.rows, job.result.missing_values) == (97, {"x": 2})
    assert job.result.test.compensation_rate > 99


def test_gaps_in_the_last_window_are_predicted_before_it_is_used():
    x = population(403)["x"]
    table = {"x": np.r_[x[:398], np.nan, x[399]]}
    job = Job(
        "forecast", X | {"horizon": 3}, table, embedding={"dimension": 3, "delay": 1}, **QUICK
    )
    assert job.result.models["x"].method == "network"
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(x[400:], abs=0.15)


def test_every_step_uses_the_newest_row():
    x = lfilter([1], [1, -1.8, 0.97], np.random.default_rng(0).normal(size=3000))
    job = Job(
        "forecast", X | {"horizon": 20}, {"x": x}, embedding={"dimension": 2, "delay": 1}, **QUICK
    )
    right = list(x[-2:])
    for _ in range(20):
        right.append(1.8 * right[-1] - 0.97 * right[-2])
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(right[2:], abs=0.2 * x.std())
    assert np.ptp(
        [job.tables["forecast"][f"x_{end}"][0] for end in ("low", "high")]
    ) == pytest.approx(3.92, rel=0.1)


@pytest.mark.parametrize("horizon", [1, 6])
@pytest.mark.parametrize(
    "x",
    [
        np.resize([50, 53, 48, 51, 47], 60) + 70.0 * (np.arange(60) >= 45),
        np.repeat([50, 120], [45, 15]) + np.random.default_rng(0).normal(size=60),
        np.repeat([50, 120], [450, 5]) + np.random.default_rng(0).normal(size=455),
        np.repeat([50, 120], [45, 15]),
    ],
)
def test_a_step_among_the_test_rows_is_learnt_and_not_scored_as_known(x, horizon):
    job = Job("forecast", X | {"horizon": horizon}, {"x": x})
    assert job.tables["forecast"]["x_predicted"] == pytest.approx([120] * horizon, abs=4)
    assert job.result.test.rmse > 6


def test_one_wild_value_spoils_neither_the_forecast_nor_its_interval():
    x = np.random.default_rng(0).normal(50, 2, 100)
    x[90] = 5000
    table = Job("forecast", X, {"x": x}).tables["forecast"]
    assert [table[f"x_{part}"][0] for part in ("low", "predicted", "high")] == pytest.approx(
        [46, 50, 54], abs=3
    )


def test_intervals_cover_the_future_and_the_seasonal_repeat_is_beaten():
    covered, errors, naive = [], [], []
    for seed in range(12):
        past, future = np.split(sales(seed=seed)["x"], [84])
        job = Job("forecast", X | {"horizon": 12}, {"x": past})
        table, model = job.tables["forecast"], job.result.models["x"]
        assert (model.method, model.season) == ("structural", [12])
        covered += [(table["x_low"] < future) & (future < table["x_high"])]
        errors += [table["x_predicted"] / future - 1]
        naive += [past[-12:] / future - 1]
    assert 0.9 <= np.mean(covered) < 1
    assert np.mean(np.abs(errors)) < 0.6 * np.mean(np.abs(naive))
    assert job.result.baselines.seasonal.test.rmse == pytest.approx(
        np.mean((past[-21:] - past[-33:-12]) ** 2) ** 0.5
    )


def test_series_that_merely_wander_together_do_not_predict_each_other():
    walks = np.random.default_rng(0).normal(size=(12, 100)).cumsum(axis=1)
    table = {f"x{index}": walk for index, walk in enumerate(walks)}
    job = Job("forecast", {"series": list(table), "horizon": 10}, table, split={"test": 0})
    assert sum(model.method == "linear" for model in job.result.models.values()) <= 1


def test_a_series_that_leads_another_predicts_it():
    x = np.random.default_rng(0).normal(size=103).cumsum()
    job = Job("forecast", {"series": ["x", "y"], "horizon": 3}, {"x": x[3:], "y": x[:-3]})
    assert job.tables["forecast"]["y_predicted"] == pytest.approx(x[-3:], abs=0.2)


def test_a_baseline_is_the_answer_where_nothing_beats_it():
    pattern = np.random.default_rng(0).normal(size=90)  # too jagged for a few waves
    job = Job("forecast", X | {"horizon": 5, "season": 90}, {"x": np.resize(pattern, 400)})
    assert job.result.models["x"].method == "seasonal"
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(pattern[40:45])


def test_a_network_that_is_asked_for_and_loses_gets_a_warning():
    result = Job("forecast", X, {"x": np.arange(200.0)}, **PAPER).result
    assert result.test.rmse > result.baselines.persistence.test.rmse
    assert "With no network" in result.warnings[0]


@pytest.mark.parametrize(
    ("x", "ahead"),
    [
        ([5] * 30, [5, 5]),
        (range(6), [6, 7]),
        (2.0 ** np.arange(12), [4096, 8192]),
        ([1, np.nan] * 30, [1, 1]),
    ],
)
def test_plain_series_go_on_plainly(x, ahead):
    job = Job("forecast", X | {"horizon": 2}, {"x": x})
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(ahead, rel=0.02)


def test_a_third_of_the_values_may_be_missing():
    past, future = np.split(sales(156)["x"], [144])
    past[(np.random.default_rng(0).random(144) < 0.3) | (np.arange(144) == 142)] = np.nan
    job = Job("forecast", X | {"horizon": 12}, {"x": past})
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(future, rel=0.2)
    assert job.result.missing_values == {"x": np.isnan(past).sum()}


def test_inputs_known_ahead_are_used_for_the_rows_that_hold_them():
    table = heated()
    future, table["x"][-10:] = table["x"][-10:].copy(), np.nan
    job = Job("forecast", X | {"inputs": ["power", "door"]}, table)
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(future, abs=0.5)
    assert job.result.models["x"].effects == pytest.approx({"power": 3, "door=open": -4}, rel=0.03)
    with pytest.raises(InputError, match="unknown value of 'door' 'ajar'"):
        job.predict({"x": [1], "power": [1], "door": ["ajar"]})
    job = Job("forecast", X | {"inputs": "power", "horizon": 15}, table)
    assert len(job.tables["forecast"]["step"]) == 10
    assert "10 of its 15 rows" in " ".join(job.result.warnings)


def test_an_input_is_not_credited_with_a_trend_that_it_shares():
    x, other = (0.5 + np.random.default_rng(0).normal(size=(2, 200))).cumsum(axis=1)
    result = Job("forecast", X | {"inputs": "other"}, {"x": x, "other": other}).result
    assert abs(result.models["x"].effects["other"]) < 0.25 < 0.9 < np.corrcoef(x, other)[0, 1]


def test_missing_days_are_gaps_whatever_the_order_of_the_rows():
    days, week = np.arange(140), np.array([9, 8, 8, 8, 7, 2, 1])
    kept = np.random.default_rng(0).permutation(np.delete(days, [20, 21, 77, 137]))
    x = 0.1 * kept + week[kept % 7] + np.random.default_rng(1).normal(0, 0.05, len(kept))
    table = {"day": (np.datetime64("2021-03-01") + kept).astype(str), "x": x}
    job, later = Job("forecast", X | {"horizon": 7}, table), np.arange(140, 147)
    assert (job.spec.objective.time, job.result.missing_values) == ("day", {"x": 4})
    first = job.result.forecast[0]
    assert (first.time, first.predicted) == ("2021-07-19", job.tables["forecast"]["x_predicted"][0])
    assert job.spec.objective.sample_rate == pytest.approx(1 / 86400)
    assert (job.tables["forecast"]["time"] == np.datetime64("2021-03-01") + later).all()
    assert job.tables["forecast"]["x_predicted"] == pytest.approx(0.1 * later + week, abs=0.15)
    assert job.tables["predictions"]["row"].tolist() == (np.argsort(kept) + 1).tolist()
    assert np.nanmax(np.abs(job.predict(table)["x_residual"][kept > 30])) < 0.5


def test_labels_for_times_and_an_hour_logged_twice_get_warnings():
    labels = [f"{2000 + row // 4}Q{row % 4 + 1}" for row in range(96)]
    job = Job("forecast", X | {"time": "t"}, sales() | {"t": labels})
    assert ("holds labels" in job.result.warnings[0], job.tables["forecast"]["time"]) == (True, 97)
    job = Job("forecast", X | {"time": "t"}, sales() | {"t": np.r_[0:50, 49:95]})
    assert "rows 50 and 51 have the same 't'" in job.result.warnings[0]
    days = (np.datetime64("2020-01-01") + np.arange(96) // 2).astype(str)
    assert "its times repeat" in Job("forecast", X, sales() | {"t": days}).result.warnings[0]


@pytest.mark.parametrize(
    ("objective", "table", "fields", "message"),
    [
        (X, {"x": [1, 2, 3]}, {}, "too short"),
        (X, {"x": [5] * 100}, PAPER, "'x' is constant"),
        (X, {"x": [1, np.nan, 2, np.nan] * 30}, PAPER, r"too many gaps \(44, the first in row 2\)"),
        (X, {"x": ["a"] * 30}, {}, "not numeric"),
        (X | {"horizon": 500}, population(), {}, "too short"),
        (X, population(), {"embedding": {"dimension": 30, "delay": 10}}, "too short"),
        (X, population(), {"embedding": {"dimension": 300, "delay": 10}}, "inputs are too many"),
        (X, population(), {"test": {"x": [1]}}, "test_dataset: .*too short"),
        (X | {"time": "t"}, population() | {"t": np.r_[0:9, 9.5:400]}, {}, "uneven.* row 10"),
        (X | {"time": "t"}, population() | {"t": np.r_[0:399, 1e6]}, {}, "skips.* before row 400"),
        (X | {"time": "t"}, population() | {"t": np.arange(400) // 2}, {}, "rows 1 and 2 .* same"),
        (X | {"season": 500}, population(), {}, "objective.season: .*too short"),
        (X | {"inputs": "X"}, population(), {}, "not known ahead"),
        (X | {"inputs": "powr"}, heated(), {}, "objective.inputs: .*did you mean 'power'"),
        (X | {"detect": {}}, population(), {"split": {"test": 0}}, "detect: this needs test rows"),
        (X | {"detect": {"block": 64}}, population(), {}, "detect.block: .* 512 training rows"),
        (X | {"time": "t"}, population() | {"t": ["noon"] * 400}, {}, "neither numbers nor dates"),
        (X | {"target_band": [0.4, 0.6]}, population(), {}, "from 0 to 0.5"),
        ({"series": ["x", "x"]}, population(), {}, "two columns 'x'"),
        ({"series": "xx"}, population(), {}, "objective.series: .*did you mean 'x'"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(objective, table, fields, message):
    with pytest.raises(InputError, match=message):
        resolve("forecast", objective, table, **fields)


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from([0, 0, 0, 1, -2.5, 1e-30, 1e30, 7]), min_size=40, max_size=60),
    st.integers(1, 3),
    st.booleans(),
)
def test_odd_series_give_a_result(x, horizon, ground):
    objective = X | {"horizon": horizon, "remove_ground_clutter": ground}
    job = Job("forecast", objective, {"x": [1, 2, *x]}, trainer={"effort": 0.01})
    assert np.isfinite(job.result.test.rmse)
    assert all(np.isfinite(column).all() for column in job.tables["forecast"].values())


@pytest.mark.parametrize(("objective", "table", "fields"), [MODELS[0], MODELS[3], MODELS[-1]])
def test_a_job_can_be_resumed_and_cancelled(objective, table, fields, monkeypatch):
    report_always(monkeypatch)
    context = Impatient(patience=60 if fields is QUICK or not fields else 20)
    spec, _ = resolve("forecast", objective, table, context=context, **fields)
    outcome, resumptions = run_with_interruptions(spec, context)
    assert resumptions
    assert outcome.model == Job("forecast", objective, table, **fields).model
    context = Impatient(patience=3, cancel=True)
    result = Job("forecast", objective, table, context=context, **fields).result
    assert result.stopped_by == "cancelled"
    assert np.isfinite(result.test.rmse)


def test_any_number_of_threads_gives_the_same_forecast():
    hours = np.arange(400)
    x = 50 + np.sin(2 * np.pi * hours / 24) + np.random.default_rng(0).normal(0, 0.3, 400)
    with threads.limit(1):
        one = Job("forecast", X, {"x": x})
    with threads.limit(3):
        assert Job("forecast", X, {"x": x}).model == one.model


def test_a_column_of_years_gives_the_times():
    rows = {"Year": 1950 + np.arange(40), "x": np.random.default_rng(0).normal(size=40)}
    assert Job("forecast", X, rows).result.forecast[0].time == "1990"


def test_a_weak_target_near_a_bragg_line_gains_on_the_clutter():
    clutter, doppler = echo(4000), BRAGG + 0.1
    target = 0.1 * np.exp(2j * np.pi * doppler * ECHO_INTERVAL * np.arange(4000))
    both = {"I31": clutter["I30"] + target.real, "Q31": clutter["Q30"] + target.imag}
    band = {"sample_rate": 1 / ECHO_INTERVAL, "target_band": [doppler - 0.015, doppler + 0.015]}
    job = Job("forecast", RADAR | band, clutter, both, **QUICK)
    table, found = job.tables["spectrum"], job.result.target
    moving = np.abs(table["frequency"]) > 0.05
    strongest = table["frequency"][moving][table["before_db"][moving].argmax()]
    assert strongest == pytest.approx(BRAGG, abs=0.01)
    assert table["frequency"][table["after_db"].argmax()] == pytest.approx(doppler, abs=0.01)

    def residual(rows):
        answer = job.predict(rows)
        return (answer["I31_residual"] + 1j * answer["Q31_residual"])[500:]

    left = residual({"I31": clutter["I30"], "Q31": clutter["Q30"]})
    before = 10 * np.log10(0.01 / (clutter["I30"].var() + clutter["Q30"].var()))
    after = 10 * np.log10((residual(both) - left).var() / left.var())
    assert (found.before_db, found.after_db) == pytest.approx((before, after), abs=1)
    assert found.gain_db > 15


def with_tone(rows, doppler, amplitude):
    """Clutter alone, and a later, stronger stretch of it with a target in its second half."""
    cell, time = echo(2 * rows), np.arange(rows)
    quiet, later = np.split(cell["I31"] + 1j * cell["Q31"], 2)
    later += amplitude * np.exp(2j * np.pi * doppler * ECHO_INTERVAL * time) * (time >= rows / 2)
    return {"I31": quiet.real, "Q31": quiet.imag, "I": 3 * later.real, "Q": 3 * later.imag}


@pytest.mark.parametrize(("doppler", "amplitude"), [(BRAGG + 0.5, 0.1), (-1, 0.05), (BRAGG, 4)])
def test_a_target_is_detected_at_its_frequency_in_a_cell_of_any_strength(doppler, amplitude):
    cells = {"series": ["I31", "Q31"], "test_series": ["I", "Q"], "sample_rate": 1 / ECHO_INTERVAL}
    objective = cells | {"detect": {"block": 128}}
    job = Job("forecast", objective, with_tone(128 * 160, doppler, amplitude), **QUICK)
    table, found = job.tables["detections"], job.result.detection
    assert table["row"].tolist() == list(range(1, 128 * 160, 128))
    assert table["detected"][:80].mean() < 0.13
    assert table["detected"][80:].mean() > 0.9
    assert np.median(table["frequency"][80:]) == pytest.approx(doppler, abs=0.03)
    assert found.detection_rate == table["detected"].mean() >= found.echo_detection_rate - 0.03
    assert found.false_alarm == pytest.approx(0.05, abs=0.03)


def test_a_threshold_from_few_blocks_gets_a_warning():
    job = Job("forecast", RADAR | {"detect": {"false_alarm": 0.001}}, echo(2000), **QUICK)
    assert "true rate of false alarms may be far" in " ".join(job.result.warnings)
    assert job.result.detection.detected == 0


def test_a_floating_target_is_detected_in_real_clutter(real_data):
    rows = np.loadtxt(real_data / "sea-clutter-target.csv", delimiter=",", skiprows=1)
    table = dict(zip(("I7", "Q7", "I", "Q"), rows.T, strict=True))
    objective = {"series": ["I", "Q"], "test_series": ["I7", "Q7"], "target_band": [-0.02, 0.02]}
    result = Job("forecast", objective, table, **QUICK).result
    assert result.detection.detection_rate > result.detection.echo_detection_rate > 0.5
    assert result.target.gain_db < 0
    assert "see detection" in result.warnings[-1]


def test_defaults_on_the_laser(real_data):
    table = {"x": np.loadtxt(real_data / "laser.csv", skiprows=1)[:4000]}
    assert Job("forecast", X, table).result.test.compensation_rate >= 99.8


def test_defaults_on_sea_clutter(real_data):
    table = dict(zip("IQ", np.loadtxt(real_data / "sea-clutter-high.dat")[:4000].T, strict=True))
    joint = Job("forecast", {"series": ["I", "Q"]}, table).result
    apart = Job("forecast", {"series": ["I", "Q"], "joint": False}, table, **QUICK).result
    assert joint.test.series["I"].compensation_rate >= 98.7
    assert joint.test.rmse <= min(joint.baselines.linear.test.rmse, 0.6 * apart.test.rmse)
