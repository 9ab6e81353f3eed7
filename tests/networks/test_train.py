import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets, metrics

from swarm import state, threads
from swarm.errors import InputError
from swarm.numerics.random import Random
from swarm.optimizers import OPTIMIZERS
from swarm.simulations import transients, weighing
from tests.networks.jobs import (
    QUICK,
    HandedBackError,
    Impatient,
    Job,
    report_always,
    resolve,
    run_with_interruptions,
)
from workers.kinds.local import Local

Y = {"target": "y"}
SMALL = {"network": {"hidden": [4]}, "trainer": {"method": "lm", "epochs": 20}}


def wave(rows=200, seed=0):
    a, b = np.random.default_rng(seed).uniform(-2, 2, (2, rows))
    return {"a": a, "b": b, "y": 10 + np.sin(2 * a) + b}


def messy(rows=240):
    """Text, gaps and a long tail."""
    random, table = np.random.default_rng(0), wave(rows)
    color = random.choice(np.array(["red", "green", "blue", None]), rows)
    table["y"] += 3 * (color == "red")
    table["b"][:10] = np.nan
    return table | {"color": color, "size": random.lognormal(0, 1.5, rows)}


def numbered(x, y):
    return {f"x{index}": values for index, values in enumerate(x.T)} | {"y": y}


def part(table, rows):
    return {name: values[rows] for name, values in table.items()}


def test_regression_scores_are_those_of_the_predictions():
    test = wave(50, 1)
    job = Job("train", Y, wave(), test, **QUICK)
    found, scores = job.predict(test)["y"], job.result.test
    relative = np.abs(found / test["y"] - 1)
    assert scores.rmse == pytest.approx(metrics.root_mean_squared_error(test["y"], found))
    assert scores.r2 == pytest.approx(metrics.r2_score(test["y"], found))
    assert scores.mean_relative_error == pytest.approx(relative.mean())
    assert scores.max_relative_error == pytest.approx(relative.max())
    assert scores.rmse < 0.1 * job.result.baselines.linear.test.rmse
    table = job.tables["predictions"]
    assert table["predicted"][table["test"]] == pytest.approx(found)


def test_classification_scores_are_those_of_the_predictions():
    x, y = datasets.load_iris(return_X_y=True)
    table = numbered(x[:, :2], np.array(["b", "c", "a"])[y])
    test = part(table, slice(1, None, 2))
    job = Job("train", Y, part(table, slice(0, None, 2)), test, **QUICK)
    found, scores = job.predict(test), job.result.test
    chances = np.array([found[f"probability_{name}"] for name in job.result.classes]).T
    assert scores.confusion == metrics.confusion_matrix(test["y"], found["y"].astype(str)).tolist()
    assert scores.accuracy == np.mean(test["y"] == found["y"]) > 0.7
    assert scores.log_loss == pytest.approx(metrics.log_loss(test["y"], chances))


@pytest.mark.parametrize("fields", [QUICK, SMALL | {"algorithm": "pso", "stop": {"iterations": 5}}])
def test_test_rows_have_no_say_in_the_model(fields):
    test = wave(50, 1)
    scaled = {name: 1000 * values for name, values in test.items()}
    one, other = (Job("train", Y, wave(), rows, **fields) for rows in (test, scaled))
    assert one.model == other.model
    assert one.result.train == other.result.train


@pytest.mark.parametrize("algorithm", OPTIMIZERS)
def test_every_optimiser_searches_the_starting_weights(algorithm):
    job = Job("train", Y, wave(), algorithm=algorithm, stop={"evaluations": 300}, **SMALL)
    losses, phases = job.tables["history"]["best_value"], job.tables["history"]["phase"]
    assert 0 < job.result.evaluations <= 300
    assert losses[phases == "search"][-1] == job.result.search_loss
    assert losses[phases == "train"][0] == pytest.approx(job.result.search_loss, rel=1e-4)
    assert losses[-1] < job.result.search_loss


@pytest.mark.parametrize("method", ["lm", "bayesian-lm", "vlbp", "gd", "lbfgs", "adam"])
@pytest.mark.parametrize("network", ["mlp", "rbf"])
def test_every_trainer_learns_both_networks(method, network):
    x, y = datasets.make_blobs(90, centers=[[0, 0], [5, 0], [0, 5]], random_state=0)
    trainer = {"method": method, "epochs": 20 if "lm" in method else 300}
    fields = {"network": {"type": network, "hidden": [7]}, "trainer": trainer}
    if (method, network) == ("gd", "rbf"):
        trainer["learning_rate"] = 0.5
    job = Job("train", Y | {"task": "classification"}, numbered(x, y), **fields)
    assert job.result.test.accuracy > 0.9


def test_text_and_gaps_are_used_and_counted():
    table = messy()
    table["y"][-3:] = np.nan
    job = Job("train", Y, table, **QUICK)
    assert job.result.skipped_rows == 3
    assert job.result.missing_values == {"b": 10, "color": sum(c is None for c in table["color"])}
    rows = {"size": [1] * 3, "color": ["red", "blue", "mauve"], "b": [0] * 3, "a": [0] * 3}
    red, blue, unseen = job.predict(rows | {"other": [7] * 3})["y"]
    assert (red, blue) == pytest.approx((13, 10), abs=0.5)
    assert 9 < unseen < 14


def test_groups_stay_on_one_side_and_are_no_feature():
    table = wave() | {"load": np.arange(200) // 10}
    job = Job("train", Y, table, split={"test": 0.25, "group": "load"}, **SMALL)
    rows, test = job.tables["predictions"]["row"] - 1, job.tables["predictions"]["test"]
    assert job.spec.objective.features == ["a", "b"]
    assert test.sum() == 50
    assert not set(table["load"][rows[test]]) & set(table["load"][rows[~test]])


def test_folds_score_each_row_by_a_model_that_never_saw_it():
    noise = numbered(np.random.default_rng(0).normal(size=(40, 5)), np.arange(40) % 2)
    fields = {"network": {"hidden": [12]}, "trainer": {"method": "lm", "epochs": 30}}
    result = Job("train", Y | {"task": "regression"}, noise, split={"folds": 4}, **fields).result
    assert [fold.rows for fold in result.folds] == [10] * 4
    assert result.cross_validation.r2 < 0 < 0.99 < result.train.r2


def test_an_outlier_is_not_taken_for_divergence():
    table = wave(5000)
    table["y"][1] = 1e6
    fields = {"trainer": {"method": "adam", "epochs": 2}, "split": {"test": 0}}
    assert Job("train", Y, table, **fields).result.stopped_by == "epochs"


@pytest.mark.parametrize("method", ["gd", "adam"])
def test_divergence_is_reported(method):
    with pytest.raises(InputError, match="diverged"):
        Job("train", Y, wave(), trainer={"method": method, "learning_rate": 1000, "epochs": 20})


@pytest.mark.parametrize(
    ("objective", "changes", "fields", "message"),
    [
        (Y, {}, {"trainer": {"method": "gd", "learning_rate": 1e6}}, "trainer.learning_rate"),
        ({"target": "yy"}, {}, {}, "objective.target: .*did you mean 'y'"),
        (Y | {"features": ["a", "y"]}, {}, {}, "is the target"),
        (Y | {"task": "regression"}, {"y": ["x"] * 200}, {}, "not numeric: row 1"),
        (Y, {"y": ["x"] * 200}, {}, "every training row has the class 'x'"),
        (Y, {"y": [np.nan] * 200}, {}, "has no values"),
        (Y, {"a": [np.inf] * 200}, {}, "too large"),
        (Y, {"g": [1] * 200}, {"split": {"group": "g"}}, "too few groups"),
        (Y, {}, {"network": {"hidden": [10_000]}, "algorithm": "pso"}, "network.hidden: .*limit"),
        (Y, {}, {"network": {"output": "softmax"}}, "network.output"),
        (Y, {}, {"algorithm": "pos"}, "did you mean"),
        (Y | {"signals": [{"columns": "a..b", "low_pass": 3}]}, {}, {}, "half the sample_rate"),
    ],
)
def test_bad_specs_are_refused_before_they_run(objective, changes, fields, message):
    with pytest.raises(InputError, match=message):
        resolve("train", objective, wave() | changes, **fields)


def test_predict_names_what_is_wrong():
    job = Job("train", Y, wave(), **QUICK)
    with pytest.raises(InputError, match="unknown column 'b'"):
        job.predict({"a": [1]})
    with pytest.raises(InputError, match="row 2 holds a number too large"):
        job.predict({"a": [1, np.inf], "b": [1, -np.inf]})


@settings(max_examples=15)
@given(st.data(), st.integers(2, 14), st.sampled_from(["regression", "classification"]))
def test_tiny_and_odd_tables_give_finite_answers(data, rows, task):
    cells = st.lists(
        st.sampled_from([0, 1, -2.5, 1e-30, 1e30, np.nan]), min_size=rows, max_size=rows
    )
    table = {name: data.draw(cells) for name in "aby"}
    table["y"][:2] = 0, 1  # With two different targets, nothing may be refused.
    fields = {"trainer": {"effort": 0.01}, "split": {"test": 0}}
    predicted = Job("train", Y | {"task": task}, table, **fields).tables["predictions"]["predicted"]
    assert len(predicted) == np.isfinite(table["y"]).sum()
    assert np.isfinite(predicted).all()


@pytest.mark.parametrize(
    ("objective", "table", "fields"),
    [
        (Y, messy(), {"trainer": {"effort": 0.1}}),
        ({"target": "color"}, messy(), QUICK),
        (Y, messy(), {"network": {"type": "rbf", "hidden": [3]}, "trainer": {"epochs": 5}}),
        (
            {"target": "shape", "signals": [{"columns": "t1..t64", "singular_values": 3}]},
            transients(60, Random(0)),
            SMALL,
        ),
        (
            {"target": "static_kg", "signals": [{"columns": "load1..load48", "low_pass": 0.1}]},
            weighing(60, Random(0)),
            SMALL,
        ),
    ],
)
def test_onnx_gives_the_same_predictions(objective, table, fields):
    job = Job("train", objective, table, **fields)
    session, expected = job.session(), job.predict(table)
    names = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}
    inputs = {"numbers": np.array([table[name] for name in names["numbers"]]).T}
    if names["text"]:
        inputs["text"] = np.array([[c or "" for c in table[name]] for name in names["text"]]).T
    prediction, *chances = session.run(None, inputs)
    assert list(prediction) == pytest.approx(list(expected.pop(objective["target"])))
    if chances:
        np.testing.assert_allclose(chances[0].T, list(expected.values()), atol=1e-7)
    assert state.loads(job.model).keys() == {
        "format",
        "inputs",
        "encoder",
        "target",
        "model",
        "others",
    }


STAGED = [
    {"trainer": {"effort": 0.05}},
    SMALL | {"algorithm": "gwo", "stop": {"iterations": 30}, "split": {"folds": 2}},
    {"trainer": {"method": "lbfgs", "epochs": 80, "validation": 0.2}},
]


@pytest.mark.parametrize("fields", STAGED)
def test_a_resumed_job_ends_as_an_undisturbed_one(fields, monkeypatch):
    report_always(monkeypatch)
    context = Impatient(patience=23 if "effort" not in fields["trainer"] else 40)
    spec, _ = resolve("train", Y, wave(), context=context, **fields)
    outcome, resumptions = run_with_interruptions(spec, context)
    assert resumptions
    assert outcome.model == Job("train", Y, wave(), **fields).model


@pytest.mark.parametrize(
    ("objective", "rows", "fields"),
    [(Y, 1500, QUICK), ({"target": "color"}, 1500, QUICK), (Y, 30_000, SMALL)],
)
def test_any_number_of_threads_gives_the_same_model(objective, rows, fields):
    with threads.limit(1):
        one = Job("train", objective, messy(rows), **fields)
    with threads.limit(3):
        three = Job("train", objective, messy(rows), **fields)
    assert one.model == three.model
    assert (one.result.test, one.result.importance) == (three.result.test, three.result.importance)


def test_a_job_that_is_paused_more_often_than_its_stages_end_still_finishes(monkeypatch):
    report_always(monkeypatch)
    fields = QUICK | {"network": {"type": "rbf"}}
    spec, context = resolve("train", Y, wave(), context=Impatient(patience=2), **fields)
    assert run_with_interruptions(spec, context)[0].model == Job("train", Y, wave(), **fields).model


def test_a_job_on_several_threads_is_resumed_and_cancelled_as_on_one(monkeypatch):
    report_always(monkeypatch)
    spec, context = resolve("train", Y, wave(1200), context=Impatient(patience=2), **QUICK)
    with threads.limit(3):
        with pytest.raises(HandedBackError):
            spec.run(context)
        outcome = spec.run(Local(tables=context.tables, checkpoint=context.checkpoint))
        stopped = Job("train", Y, wave(1200), context=Impatient(patience=3, cancel=True), **QUICK)
    assert outcome.model == Job("train", Y, wave(1200), **QUICK).model
    assert stopped.result.stopped_by == "cancelled"
    assert np.isfinite(stopped.result.test.rmse)


@pytest.mark.parametrize("fields", STAGED)
@pytest.mark.parametrize("patience", [1, 20])
def test_a_cancelled_job_keeps_a_model(fields, patience, monkeypatch):
    report_always(monkeypatch)
    job = Job("train", Y, wave(), context=Impatient(patience=patience, cancel=True), **fields)
    assert job.result.stopped_by == "cancelled"
    assert np.isfinite(job.predict(wave())["y"]).all()


@pytest.mark.slow
def test_defaults_find_the_few_inputs_that_matter_in_a_wide_table():
    x, y = datasets.make_regression(160, 400, n_informative=5, noise=5, random_state=0)
    result = Job("train", Y, numbered(x, y), trainer={"effort": 0.2}).result
    assert result.test.r2 > 0.95 > 0.5 > result.baselines.linear.test.r2


@pytest.mark.parametrize(("name", "most"), [("checkweigher", 3.5), ("concrete", 4.6)])
@pytest.mark.slow
def test_defaults_on_real_regressions(real_data, name, most):
    rows = np.loadtxt(real_data / f"{name}.csv", delimiter=",", skiprows=1)
    by_load = name == "checkweigher"
    held = (rows[:, 0] if by_load else np.arange(len(rows))) % 4 == 0
    table = numbered(rows[:, by_load:-1], rows[:, -1])
    assert Job("train", Y, part(table, ~held), part(table, held)).result.test.rmse < most


@pytest.mark.parametrize(
    ("file", "separator", "least"), [("sonar.csv", ",", 0.865), ("vehicle.dat", None, 0.835)]
)
@pytest.mark.slow
def test_defaults_on_real_classifications(real_data, file, separator, least):
    rows = np.loadtxt(real_data / file, delimiter=separator, dtype=str)
    table = numbered(rows[:, :-1].astype(float), rows[:, -1])
    folds = [np.arange(len(rows)) % 4 == fold for fold in range(4)]
    jobs = [Job("train", Y, part(table, ~held), part(table, held)) for held in folds]
    assert np.mean([job.result.test.accuracy for job in jobs]) >= least


@pytest.mark.parametrize("name", ["none", "-", "Na", "missing"])
def test_a_class_or_group_may_be_spelt_as_a_missing_number_is(name):
    x = np.arange(60)
    rows = {"x": x % 3, "y": [[name, "low", "high"][k % 3] for k in x[:-2]] + [None, "N/A"]}
    rows["site"] = [[name, "a", "b", "c"][k % 4] for k in x]
    job = Job("train", {"target": "y"}, rows, split={"group": "site"}, **QUICK)
    assert (set(job.result.classes), job.result.skipped_rows) == ({name, "low", "high"}, 2)
    assert job.predict({"x": [0, 1, 2]})["y"].tolist() == [name, "low", "high"]
