"""The `cluster` kind, as its users meet it."""

import itertools
from dataclasses import dataclass, field

import numpy as np
import onnxruntime
import pytest
from scipy.cluster import vq
from sklearn.metrics import silhouette_score

from swarm import driver, threads
from swarm.clustering import kmeans
from swarm.errors import InputError
from workers.kinds.cluster.spec import ClusterSpec
from workers.kinds.local import Local
from workers.tables.read import ReadOptions, read_table

COSTS = ["distance", "squared"]
SENSORS = [axis + sensor for sensor in "1234" for axis in "xyz"]


def as_table(points):
    return {f"x{j}": np.array(values, dtype=float) for j, values in enumerate(np.transpose(points))}


def resolved(table, objective, context=None, **more):
    context = context or Local()
    context.tables["data"] = table if isinstance(table, dict) else as_table(table)
    spec = {"kind": "cluster", "objective": objective, "dataset": {"id": "data"}, "seed": 1}
    return ClusterSpec.parse(spec | more).resolve(context), context


def run(*arguments, **more):
    spec, context = resolved(*arguments, **more)
    return spec.run(context)


def blobs(count, features, clusters, spread=0.01):
    random = np.random.default_rng(0)
    centers, labels = random.random((clusters, features)), np.arange(count) % clusters
    return centers[labels] + spread * random.normal(size=(count, features)), labels


@dataclass
class Watched(Local):
    """Saves a checkpoint at every report, and cancels after `reports` of them."""

    reports: float = np.inf
    seen: list = field(default_factory=list)

    def proceed(self, progress, snapshot):
        self.seen.append((progress, snapshot()))
        return len(self.seen) < self.reports


@pytest.fixture
def short_slices(monkeypatch):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    monkeypatch.setattr(kmeans, "_SLICE", 1e6)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("algorithm", ["auto", "kmeans"])
@pytest.mark.parametrize("low", [0, 0.1])
def test_repeated_rows_are_met_exactly(algorithm, cost, low):
    points = [[low], [low], [low], [10]]
    result = run(points, {"clusters": 2, "cost": cost}, algorithm=algorithm).result
    assert (result.centers, result.value, result.sizes) == ([[low], [10]], 0, [3, 1])


@pytest.mark.parametrize("algorithm", ClusterSpec.methods())
@pytest.mark.slow
def test_every_algorithm_reports_the_cost_of_its_centers(algorithm):
    points = np.c_[blobs(90, 2, 3)[0], np.full(90, 7.0)]
    outcome = run(points, {"clusters": 3}, algorithm=algorithm, stop={"evaluations": 600})
    result, history = outcome.result, outcome.tables["history"]["best_value"]
    distances = np.linalg.norm(points[:, None] - result.centers, axis=2)
    assert result.value == pytest.approx(distances.min(axis=1).sum())
    assert result.value < np.linalg.norm(points - points.mean(axis=0), axis=1).sum()
    assert outcome.tables["assignments"]["cluster"].tolist() == distances.argmin(axis=1).tolist()
    assert history[-1] == result.value
    assert (np.diff(history) <= 0).all()
    assert result.evaluations <= 600


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("seed", range(4))
def test_auto_finds_the_best_of_all_splits_of_a_line(seed, cost):
    values = np.sort(np.random.default_rng(seed).lognormal(size=18).round(1))

    def least(part):
        return part.var() * part.size if cost == "squared" else abs(part - np.median(part)).sum()

    cuts = itertools.combinations(range(1, 18), 2)
    best = min(sum(map(least, np.split(values, cut))) for cut in cuts)
    result = run(values[:, None], {"clusters": 3, "cost": cost}).result
    assert result.value == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("shape", [(1_000, 5, 50), (120, 300, 6), (20_000, 3, 5)])
def test_auto_recovers_many_wide_and_long_groups(shape, cost):
    points, labels = blobs(*shape)
    objective = {"clusters": shape[2], "cost": cost, "labels": "group"}
    assert run(as_table(points) | {"group": labels * 1.0}, objective).result.accuracy == 1


def test_a_tiny_far_group_survives_sampling():
    points = blobs(20_000, 2, 2)[0]
    points[:2] += 1e5
    assert run(points, {"clusters": 3}).result.sizes == [9_999, 9_999, 2]


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e15), (1, -1e12), (1e-90, 0), (1e90, 0)])
def test_offset_and_unit_change_nothing(scale, offset, cost):
    points, objective = np.round(blobs(200, 2, 4)[0] * 1_000), {"clusters": 4, "cost": cost}
    plain, moved = run(points, objective).result, run(points * scale + offset, objective).result
    assert moved.sizes == plain.sizes
    np.testing.assert_allclose((np.array(moved.centers) - offset) / scale, plain.centers, atol=0.2)


def test_standardizing_finds_groups_beside_a_feature_in_large_units():
    random, group = np.random.default_rng(0), np.arange(200) % 2.0
    table = {"a": group + random.normal(0, 0.05, 200), "b": random.normal(0, 1e4, 200), "g": group}
    objective = {"clusters": 2, "labels": "g", "cost": "squared"}
    assert run(table, objective | {"standardize": False}).result.accuracy < 0.7
    result = run(table, objective).result
    assert (result.accuracy, result.matching) == (1, [0, 1])
    means = [[table[name][group == g].mean() for name in "ab"] for g in (0, 1)]
    np.testing.assert_allclose(result.centers, means)


def test_missing_values_add_nothing_and_are_counted():
    table = as_table([[0, 2], [2, np.nan], [np.nan, 4], [50, np.nan], [np.nan, 70], [52, 72]])
    table = {name: np.append(values, np.nan) for name, values in table.items()}
    table["kind"] = np.array(["a", "a", None, "b", "b", "a", "b"], dtype=object)
    outcome = run(table, {"clusters": 2, "cost": "squared", "labels": "kind"})
    result = outcome.result
    np.testing.assert_allclose(result.centers, [[1, 3], [51, 71]])
    assert (result.rows, result.skipped_rows, result.missing_values) == (6, 1, 6)
    assert (result.value, result.accuracy, result.matching) == (pytest.approx(8), 0.8, ["a", "b"])
    np.testing.assert_equal(outcome.tables["assignments"]["cluster"], [0, 0, 0, 1, 1, 1, np.nan])


@pytest.mark.parametrize(
    ("objective", "more", "field", "message"),
    [
        ({"clusters": 3, "features": ["x"]}, {}, "objective.clusters", "only 2 distinct points"),
        ({"clusters": 10**30}, {}, "objective.clusters", "only 2 distinct points"),
        ({"features": ["xx"]}, {}, "objective.features", "did you mean 'x'"),
        ({"features": ["x", "x"]}, {}, "objective.features", "named twice"),
        ({"features": ["text"]}, {}, "objective.features", "row 2 holds 'b'"),
        ({"features": ["empty"]}, {}, "objective.features", "has no values"),
        ({"features": ["huge"]}, {}, "objective.features", "holds inf in row 4"),
        ({"exclude": ["txt"]}, {}, "objective.exclude", "did you mean 'text'"),
        ({"clusters": [3, 2]}, {}, "objective.clusters", "low, high"),
        ({"labels": "x"}, {}, "objective.features", "holds the labels"),
        ({"labels": "txt"}, {}, "objective.labels", "did you mean 'text'"),
        ({}, {"simulate": {}}, "dataset", "either a dataset or simulate"),
        ({}, {"dataset": None}, "dataset", "either a dataset or simulate"),
        ({}, {"algorithm": "k-means"}, "algorithm", "did you mean 'kmeans'"),
        ({}, {"params": {"efort": 3}}, "params.efort", "did you mean 'effort'"),
        ({}, {"algorithm": "pso", "params": {"population": 10**8}}, "params.population", "limit"),
    ],
)
def test_bad_input_is_refused_by_name(objective, more, field, message):
    table = {"x": np.array([0.0, 0, 1, 1]), "text": np.array(["1", "b", "c", "d"], dtype=object)}
    table |= {"empty": np.full(4, np.nan), "huge": np.array([0, 1, 2, np.inf])}
    with pytest.raises(InputError, match=message) as refusal:
        resolved(table, {"clusters": 2, "features": ["x"]} | objective, **more)
    assert refusal.value.field == field


@pytest.mark.usefixtures("short_slices")
@pytest.mark.parametrize(
    ("cost", "more"),
    [
        ("distance", {"params": {"effort": 0.2}}),
        ("squared", {"params": {"effort": 0.2}}),
        ("squared", {"algorithm": "kmeans", "params": {"starts": 3}}),
        ("squared", {"objective": {"clusters": [2, 5]}, "params": {"effort": 0.2}}),
        ("distance", {"algorithm": "pso", "stop": {"iterations": 8}}),
    ],
)
def test_resuming_and_reposting_repeat_the_result(cost, more):
    points = np.random.default_rng(0).random((7_000, 2))
    more = dict(more)
    objective = {"clusters": 4, "cost": cost} | more.pop("objective", {})
    spec, context = resolved(points, objective, Watched(), **more)
    assert ClusterSpec.parse(spec.model_dump()).resolve(context) == spec
    expected = spec.run(context).result.model_dump(exclude={"seconds"})
    fractions = [progress.fraction or 0 for progress, _ in context.seen]
    assert len(fractions) > 3
    assert fractions == sorted(fractions)
    assert 0 < fractions[-1] <= 1
    for _, checkpoint in context.seen[:: len(context.seen) // 3]:
        again = spec.run(Local(tables=context.tables, checkpoint=checkpoint))
        assert again.result.model_dump(exclude={"seconds"}) == expected


@pytest.mark.parametrize(
    ("rows", "objective", "more"),
    [
        (52_000, {"clusters": 6}, {"params": {"effort": 0.1}}),
        (52_000, {"clusters": 6, "cost": "squared"}, {"params": {"effort": 0.1}}),
        (3_000, {"clusters": [4, 7]}, {"params": {"effort": 0.1}}),
        (9_000, {"clusters": 3}, {"algorithm": "gwo", "stop": {"iterations": 3}}),
    ],
)
def test_any_number_of_threads_gives_the_same_result(rows, objective, more):
    points, results = blobs(rows, 8, 7, spread=0.2)[0], []
    for count in (1, 3):
        with threads.limit(count):
            results.append(run(points, objective, **more).result.model_dump(exclude={"seconds"}))
    assert results[0] == results[1]


@pytest.mark.usefixtures("short_slices")
@pytest.mark.parametrize("algorithm", ["auto", "kmeans", "gwo"])
def test_cancelling_at_once_still_gives_centers(algorithm):
    points = np.random.default_rng(0).random((20_000, 6))
    result = run(points, {"clusters": 8}, Watched(reports=1), algorithm=algorithm).result
    assert result.stopped_by == "cancelled"
    distances = np.linalg.norm(points[:, None] - result.centers, axis=2)
    assert result.value == pytest.approx(distances.min(axis=1).sum())


@pytest.mark.parametrize(
    "stop", [{"evaluations": 1}, {"iterations": 1}, {"seconds": 1e-9}, {"target": 1e3}]
)
def test_auto_honours_stop_rules(stop):
    result = run(blobs(500, 3, 5)[0], {"clusters": 9}, stop=stop).result
    assert (result.stopped_by, result.evaluations) == (*stop, 1)


@pytest.mark.parametrize("standardize", [False, True])
def test_predict_matches_columns_by_name(standardize):
    points = blobs(300, 3, 4, spread=0.2)[0] * [1, 50, 1] + [1.7e9, 0, 0]
    points[5, 1] = points[6] = np.nan
    spec, context = resolved(points, {"clusters": 4, "standardize": standardize})
    outcome, table = spec.run(context), as_table(points)
    shuffled = {"other": table["x0"]} | dict(reversed(table.items()))
    predicted = spec.predict(outcome.model, shuffled)["cluster"]
    np.testing.assert_equal(predicted, outcome.tables["assignments"]["cluster"])
    with pytest.raises(InputError, match="unknown column 'x1'"):
        spec.predict(outcome.model, {"x0": table["x0"]})


@pytest.mark.parametrize("standardize", [False, True])
def test_onnx_predicts_the_same(standardize):
    points = blobs(600, 3, 5, spread=0.3)[0] * [1, 3, 1] + [1.7e9, 0, 0]
    points[305:350, 1] = points[306] = np.nan
    spec, context = resolved(points[:300], {"clusters": 5, "standardize": standardize})
    model = spec.run(context).model
    session = onnxruntime.InferenceSession(spec.onnx(model))
    expected = np.nan_to_num(spec.predict(model, as_table(points))["cluster"], nan=-1)
    assert set(expected) == {-1, 0, 1, 2, 3, 4}
    np.testing.assert_array_equal(session.run(["prediction"], {"numbers": points})[0], expected)
    assert session.get_modelmeta().custom_metadata_map == {"numbers": '["x0", "x1", "x2"]'}


def test_simulated_rows_follow_their_own_seed():
    def simulated(data_seed, seed):
        more = {"dataset": None, "simulate": {"rows": 300, "seed": data_seed}, "seed": seed}
        return run({}, {"clusters": 3, "labels": "posture", "cost": "squared"}, **more)

    outcome = simulated(0, 1)
    result = outcome.result
    assert run(outcome.tables["simulated"], {"clusters": 3, "cost": "squared"}).result.centers == (
        result.centers
    )
    assert (result.features, result.rows) == (SENSORS, 300)
    assert "sitting" in result.matching
    assert result.value == pytest.approx(simulated(0, 2).result.value)
    assert result.value != pytest.approx(simulated(1, 1).result.value)


@pytest.fixture(scope="module")
def postures(real_data):
    path = real_data / "postures.csv.gz"
    table = read_table(path.read_bytes(), path.name, ReadOptions(), 2**28).table
    rows = np.flatnonzero(np.isin(table["class"], ["sitting", "standing", "walking"]))
    rows = np.random.default_rng(0).choice(rows, 2_000, replace=False)
    return {name: table[name][rows] for name in [*SENSORS, "class"]}


def test_every_seed_finds_the_least_sum_of_distances_on_postures(postures):
    objective = {"clusters": 3, "labels": "class"}
    least = run(postures, objective, params={"effort": 3}).result.value
    results = [run(postures, objective, seed=seed).result for seed in range(20)]
    assert max(result.value for result in results) <= 1.001 * least
    assert min(result.accuracy for result in results) > 0.72


@pytest.mark.parametrize("clusters", [3, 20])
def test_squares_are_no_worse_than_ten_starts_of_scipy(postures, clusters):
    points = np.transpose([postures[name] for name in SENSORS])
    fits = [vq.kmeans2(points, clusters, iter=30, minit="++", rng=seed) for seed in range(10)]
    inertia = min(((points - centers[labels]) ** 2).sum() for centers, labels in fits)
    for seed in range(3):
        result = run(postures, {"clusters": clusters, "cost": "squared"}, seed=seed).result
        assert result.value <= inertia * (1 + 1e-9)


def read(content):
    return read_table(content, "data.csv", ReadOptions(), 2**28).table


@pytest.mark.parametrize(("clusters", "asked"), [(2, None), (5, None), (14, None), (5, [3, 7])])
def test_the_number_of_clusters_is_chosen_by_the_silhouette(clusters, asked):
    points = blobs(300, 4, clusters)[0]
    outcome = run(points, {"clusters": asked})
    result = outcome.result
    scores = {candidate.clusters: candidate.silhouette for candidate in result.candidates}
    assert (result.clusters, len(result.centers), result.warnings) == (clusters, clusters, [])
    assert list(scores) == list(range(3, 8) if asked else range(2, 21))
    expected = silhouette_score(points, outcome.tables["assignments"]["cluster"])
    assert scores[clusters] == pytest.approx(expected)


def test_rows_without_clusters_are_said_to_have_none():
    result = run(np.random.default_rng(0).normal(size=(200, 8)), {"clusters": [2, 5]}).result
    assert "no clear clusters" in result.warnings[0]


@pytest.mark.usefixtures("short_slices")
def test_an_even_spread_in_a_plane_is_said_to_have_no_clusters():
    result = run(np.random.default_rng(0).random((300, 2)), {}).result
    assert max(candidate.silhouette for candidate in result.candidates) > 0.35
    assert "no clear clusters" in result.warnings[0]


def test_one_wild_row_is_named_and_leaves_the_clusters_as_they_are():
    points, labels = blobs(240, 3, 4)
    points[7, 0] = 9999
    result = run(as_table(points) | {"kind": labels / 1}, {"labels": "kind"}).result
    assert (result.clusters, result.accuracy, result.standardized) == (5, 239 / 240, False)
    assert "of their own: 8." in result.warnings[0]


def test_a_column_of_times_is_no_feature():
    table = as_table(blobs(90, 2, 3)[0]) | {"timestamp": 1.7e9 + 60 * np.arange(90)}
    assert list(run(table, {"clusters": 3}).result.left_out) == ["timestamp"]


@pytest.mark.usefixtures("short_slices")
def test_cancelling_the_choice_still_gives_centers():
    result = run(blobs(300, 2, 4)[0], {}, Watched(reports=1)).result
    assert (result.stopped_by, sum(result.sizes)) == ("cancelled", 300)


@pytest.mark.parametrize("name", ["id", "Sample No.", "patientID", "n"])
def test_identifiers_are_left_out_and_named(name):
    points, labels = blobs(60, 2, 3)
    serials = np.arange(60.0) if name == "n" else np.random.default_rng(0).permutation(60) * 1e3
    table = as_table(points) | {name: serials, "kind": labels * 1.0, "spare": labels * 0.0}
    objective = {"clusters": 3, "labels": "KIND", "exclude": ["Spare"]}
    result = run(table, objective).result
    assert (result.features, list(result.left_out), result.accuracy) == (["x0", "x1"], [name], 1)
    assert repr(name) in result.warnings[0]
    assert run(table, objective | {"features": [name]}).result.features == [name]


def test_labels_that_look_like_one_number_stay_apart():
    rows = [f"{['2.1', '2.10', '2.2'][row % 3]},{10 * (row % 3) + row / 100}" for row in range(12)]
    result = run(read("\n".join(["k,x", *rows]).encode()), {"clusters": 3, "labels": "k"}).result
    assert (result.matching, result.accuracy) == (["2.1", "2.10", "2.2"], 1)


@pytest.mark.parametrize(
    ("file", "labels", "clusters", "least"),
    [("wisc_bc_data.csv", "diagnosis", 2, 0.91), ("penguins.csv", "species", 3, 0.96)],
)
@pytest.mark.slow
def test_defaults_on_real_tables(real_data, file, labels, clusters, least):
    table = read((real_data / file).read_bytes())
    assert run(table, {"clusters": clusters, "labels": labels}).result.accuracy > least
