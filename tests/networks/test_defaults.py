"""The traps of real tables, which a `train` job must not fall into with no settings."""

import json

import numpy as np
import pytest
from sklearn import metrics

from swarm.errors import InputError
from tests.networks.jobs import QUICK, Job, resolve
from workers.kinds import parse_spec
from workers.kinds.local import Local
from workers.tables.convert import from_columns
from workers.tables.read import ReadOptions, read_table

Y = {"target": "y"}


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def trained(table, objective=Y, **fields):
    """The spec and outcome of a job on a table that is used as it is."""
    context = Local(tables={"rows": table})
    spec = {"kind": "train", "objective": objective, "dataset": {"id": "rows"}, "seed": 0}
    spec = parse_spec(spec | QUICK | fields).resolve(context)
    return spec, spec.run(context)


def days(count):
    return (np.datetime64("2021-03-01") + np.arange(count)).astype(str)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", 5000 + 7 * np.arange(80)),
        ("n", np.arange(1001, 1081)),
        ("Sample", 3 * np.arange(80)),
        ("Date", days(80)),
        ("tube", [f"T{row}" for row in range(80)]),
    ],
)
def test_identifiers_are_left_out_and_named(name, values):
    job = Job("train", Y, {name: values, "x": noise(80), "y": np.repeat([*"ab"], 40)}, **QUICK)
    assert (job.spec.objective.features, list(job.result.left_out)) == (["x"], [name])
    assert repr(name) in job.result.warnings[0]
    assert job.result.test.accuracy < 0.8
    assert len(job.predict({"x": [0]})["y"]) == 1


def test_a_swept_quantity_is_no_identifier_and_exclude_is_obeyed():
    x, z, w = np.arange(40), *noise(2, 40)
    rows = {"Speed": x, "z": z, "w": w, "y": x + z}
    spec, _ = resolve("train", {"target": "Y", "exclude": ["W"]}, rows)
    assert (spec.objective.features, spec.split.time) == (["Speed", "z"], False)


@pytest.mark.parametrize("name", ["load_id", "specimen"])
def test_the_passes_of_one_specimen_stay_on_one_side(name):
    loads = np.arange(120) // 4
    rows = {name: loads, "x": noise(120), "y": noise(30)[loads] + 0.01 * noise(120)}
    assert resolve("train", Y, rows | {"y": noise(120)})[0].split.group is None
    spec, _ = resolve("train", Y, rows)
    assert (spec.split.group, spec.objective.features) == (name, ["x"])


def test_copies_of_a_row_stay_on_one_side_unless_rows_must_coincide():
    a, y = np.tile(noise(2, 50), 3)
    job = Job("train", Y, {"a": a, "y": y}, **QUICK)
    table = job.tables["predictions"]
    assert not set(table["observed"][table["test"]]) & set(table["observed"][~table["test"]])
    assert "Only 50 of the 150 rows" in job.result.warnings[0]
    levels = np.arange(150) % 12
    assert not Job("train", Y, {"a": levels, "y": levels**2}, **QUICK).result.warnings


def test_a_drifting_target_is_tested_on_its_latest_dates_in_any_order():
    order, y = np.random.default_rng(1).permutation(200), noise(200).cumsum()
    spec, _ = resolve("train", Y, {"day": days(200)[order], "x": noise(200), "y": y[order]})
    assert spec.split.time == "day"
    spec, _ = resolve("train", Y, {"day": days(200)[order], "x": y, "y": noise(200)})
    assert spec.split.time is False


def test_predict_warns_of_a_number_far_outside_those_it_has_seen():
    job = Job("train", Y, {"x": np.linspace(0, 1, 30), "y": noise(30)}, **QUICK)
    assert not job.predict({"x": [-0.3, 1.3, np.nan]}).warnings
    assert "'x' has 500, far outside" in job.predict({"x": [0.5, 500]}).warnings[0]


def test_one_wild_reading_does_not_throw_a_curved_model_far_off_but_a_line_goes_on():
    a, b, c, e = noise(4, 300)
    wild = {"a": [0, np.nan], "b": [1000, 0], "c": [0, 0]}
    curved = Job("train", Y, {"a": a, "b": b, "c": c, "y": a**2 + b + c}, **QUICK)
    found = curved.predict(wild)
    assert found["y"][0] < 10
    assert "taken for a slip" in found.warnings[0]
    exported = curved.session().run(None, {"numbers": np.array([*wild.values()]).T})[0]
    assert exported == pytest.approx(found["y"])
    straight = Job("train", Y, {"a": a, "b": b, "c": c, "y": a + b + c + 0.1 * e}, **QUICK)
    assert straight.predict(wild)["y"][0] == pytest.approx(1000, rel=0.05)


def test_targets_that_cannot_be_learnt_as_they_are_are_named():
    x = noise(100)
    weights = [f"{value:.2f} mg" for value in x]
    assert "remove any units" in Job("train", Y, {"x": x, "y": weights}, **QUICK).result.warnings[0]
    with pytest.raises(InputError, match="'b' holds classes and another target numbers"):
        resolve("train", {"target": ["a", "b"]}, {"x": x, "a": x, "b": [*"pq"] * 50})


@pytest.mark.parametrize("order", ["dates", "newest first", "seconds", "logger", "no column"])
def test_rows_in_time_order_are_tested_on_the_latest(order):
    a, b, y = noise(3, 200).cumsum(axis=1)
    time = {"dates": {"day": days(200)}, "newest first": {"day": days(200)[::-1]}}
    time["seconds"] = {"Time (s)": 0.5 * np.arange(200)}
    time["logger"] = {"Date": days(100).repeat(2), "Time": ["06:00", "18:00"] * 100}
    job = Job("train", Y, time.get(order, {}) | {"a": a, "b": b, "y": y}, **QUICK)
    table = job.tables["predictions"]
    latest = range(1, 51) if order == "newest first" else range(151, 201)
    assert table["row"][table["test"]].tolist() == list(latest)
    assert job.spec.objective.features == ["a", "b"]
    assert "latest rows" in job.result.warnings[0]


def test_split_time_sorts_the_rows_and_can_be_turned_off():
    when = np.random.default_rng(0).permutation(40)
    rows = {"when": when, "x": noise(40), "y": when}
    table = Job("train", Y, rows, split={"time": "when"}, **QUICK).tables["predictions"]
    assert sorted(table["observed"][table["test"]]) == list(range(30, 40))
    spec, _ = resolve("train", Y, rows | {"day": days(40)}, split={"time": False})
    assert spec.objective.features == ["when", "x", "day"]


def test_classes_that_were_recorded_one_after_another_are_split_at_random():
    spec, _ = resolve("train", Y, {"day": days(60), "x": noise(60), "y": np.repeat([*"abc"], 20)})
    assert spec.split.time is False


def test_a_date_is_an_input_in_days():
    rows = {"day": days(40), "y": 2.0 * np.arange(40)}
    job = Job("train", Y, rows, split={"time": False}, **QUICK)
    assert job.predict({"DAY": ["11 March 2021"]})["y"] == pytest.approx([20], abs=0.1)
    metadata = job.session().get_modelmeta().custom_metadata_map
    assert json.loads(metadata["times"]) == {"day": ["2021-03-01", "days"]}


def test_a_target_of_two_values_is_a_class_with_scores_for_each():
    x, error = noise(2, 200)
    job = Job("train", Y, {"x": x, "y": x + error > 0.5}, **QUICK)
    table, scores = job.tables["predictions"], job.result.test
    true, given, chance = (
        table[n][table["test"]] for n in ("observed", "predicted", "probability_1")
    )
    assert job.result.classes == [scored.name for scored in scores.per_class] == ["0", "1"]
    precision, recall, _, rows = metrics.precision_recall_fscore_support(true, given)
    found = [(scored.precision, scored.recall, scored.rows) for scored in scores.per_class]
    np.testing.assert_allclose(found, np.c_[precision, recall, rows])
    assert scores.auc == pytest.approx(metrics.roc_auc_score(true, chance))
    assert scores.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(true, given))


def test_a_rare_class_is_not_ignored():
    y = np.arange(3000) % 30 == 0
    rows = {"x": noise(3000) + 1.5 * y, "y": np.where(y, "fault", "sound")}
    fair, plain = (Job("train", Y | more, rows, **QUICK) for more in ({}, {"balance": 0}))
    assert fair.result.test.per_class[0].recall > 0.35 > plain.result.test.per_class[0].recall
    assert fair.result.test.log_loss == plain.result.test.log_loss
    (answers, _), expected = (
        fair.session().run(None, {"numbers": rows["x"][:, None]}),
        fair.predict(rows),
    )
    assert answers.tolist() == expected["y"].tolist()


def test_readings_below_a_limit_are_numbers():
    x = np.linspace(0, 3, 60)
    y = ["<0.2" if value < 0.2 else f"{value:.3f}" for value in x]
    job = Job("train", Y, {"x": x, "y": y}, **QUICK)
    assert job.result.test.r2 > 0.99
    assert "'<0.2'" in job.result.warnings[0]
    job = Job("train", {"target": "x"}, {"x": x, "y": y}, **QUICK)
    assert job.predict({"y": ["<0.2", "2"]})["x"] == pytest.approx([0.1, 2], abs=0.15)


@pytest.mark.parametrize("labels", [["250.1", "250.10", "V10", "NA"], ["1.1", "1.10", "02"]])
@pytest.mark.parametrize("inline", [False, True])
def test_classes_are_spelt_as_written(labels, inline):
    x = [row % len(labels) for row in range(48)]
    text = "x,y\n" + "".join(f'{k},"{labels[k]}"\n' for k in x)
    table = read_table(text.encode(), "", ReadOptions(), 10**6).table
    spec, outcome = trained(
        from_columns({"x": x, "y": [labels[k] for k in x]}) if inline else table
    )
    assert sorted(outcome.result.classes) == sorted(labels)
    assert spec.predict(outcome.model, table)["y"][: len(labels)].tolist() == labels


def test_test_labels_that_training_lacks_are_named():
    x = np.arange(40) % 2

    def job(*labels):
        test = {"x": x, "y": np.array(labels)[x]}
        return Job("train", Y, {"x": x, "y": np.array(["low", "high"])[x]}, test, **QUICK).result

    dotted, partly = job("low.", "high."), job("low", "huge")
    assert (dotted.test.accuracy, partly.test.accuracy) == (1, 0.5)
    assert "'high.', 'low.' were taken for 'high', 'low'" in dotted.warnings[0]
    assert "'huge' are not among the training rows'" in partly.warnings[0]
    with pytest.raises(
        InputError, match="'a', 'b' are not among the training rows', 'high', 'low'"
    ):
        job("a", "b")


def test_predict_matches_labels_loosely_and_names_those_it_has_not_seen():
    metals = np.array(["mild steel", "Co", "CO"] * 20)
    job = Job("train", Y, {"metal": metals, "y": np.tile([1.5, 20, 300], 20)}, **QUICK)
    answer = job.predict({"Metal": ["Mild\u00a0Steel", "Co", "CO"]})
    assert (answer["y"], answer.warnings) == (pytest.approx([1.5, 20, 300], abs=1), [])
    assert (
        "'co', 'tin', which no training row had"
        in job.predict({"metal": ["tin", "co"]}).warnings[0]
    )


def test_several_targets_each_get_a_model():
    a, b = noise(2, 80)
    rows = {"a": a, "b": b, "u": 3 * a, "v": np.where(np.arange(80) < 5, np.nan, 100 - b)}
    job = Job("train", {"target": ["u", "v"]}, rows, **QUICK)
    each = job.result.test.per_target
    assert job.result.test.r2 == pytest.approx((each["u"].r2 + each["v"].r2) / 2)
    assert sum(job.tables["predictions"]["target"] == "v") == 75
    found = job.predict({"a": [1], "b": [2]})
    assert (found["u"][0], found["v"][0]) == pytest.approx((3, 98), abs=0.05)
    exported = job.session().run(["prediction_u", "prediction_v"], {"numbers": [[1.0, 2.0]]})
    np.testing.assert_allclose(exported, list(found.values()))


def test_importance_is_each_inputs_share_of_the_variance():
    a, b, idle = noise(3, 2000)
    importance = Job(
        "train", Y, {"idle": idle, "b": b, "a": a, "y": 2 * a + b}, trainer={"effort": 0.1}
    ).result.importance
    assert list(importance) == ["a", "b", "idle"]
    assert list(importance.values()) == pytest.approx([0.8, 0.2, 0], abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_trees_learn_thresholds_and_are_exported(classes):
    x = np.random.default_rng(0).random((5, 400))
    y = (x[0] > 0.3) * 1.0 + (x[1] > 0.6) * (x[2] > 0.2)
    rows = dict(zip("abcde", x, strict=True))
    task = {"task": "classification" if classes else "regression"}
    job = Job(
        "train", Y | task, rows | {"y": y % classes if classes else y}, trainer={"effort": 0.3}
    )
    assert job.result.candidates[0].name.endswith(("trees", "forest"))
    assert (job.result.test.accuracy or job.result.test.r2) > 0.9
    exported, expected = job.session().run(None, {"numbers": x.T}), job.predict(rows)
    np.testing.assert_allclose(
        exported[-1].reshape(400, -1)[:, -1], [*expected.values()][-1], atol=1e-9
    )
