import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import hankel, svdvals
from scipy.spatial.distance import cdist
from sklearn import linear_model

from swarm import threads
from swarm.networks import signals, splits
from swarm.networks.activations import ACTIVATIONS
from swarm.networks.adam import Adam
from swarm.networks.compiled_adam import CompiledAdam
from swarm.networks.heads import HEADS
from swarm.networks.kernel_ridge import NOISES, Kernel
from swarm.networks.levenberg_marquardt import Newton
from swarm.networks.loss import Loss
from swarm.networks.model import apply, merged
from swarm.networks.perceptron import Perceptron
from swarm.networks.population import weights_objective
from swarm.networks.radial import RadialBasis
from swarm.networks.ridge import Ridge
from swarm.networks.samples import Samples, spread
from swarm.networks.single import TRAINERS
from swarm.networks.steps import finish
from swarm.networks.trainer import TrainerOptions
from swarm.networks.training import Training
from swarm.numerics.random import Random

NETWORKS = {
    "tanh": Perceptron([4, 5, 3]),
    "deep with bypass": Perceptron([4, 5, 2, 3], bypass=True),
    "relu": Perceptron([4, 5, 4, 3], "relu"),
    "rbf": RadialBasis([4, 5, 3]),
}
each_network = pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
each_head = pytest.mark.parametrize("head", HEADS)


def problem(network, head, rows=40):
    random = np.random.default_rng(0)
    x = random.random((rows, 4))
    samples = Samples(x, random.normal(size=(rows, 3)))
    if head != "linear":
        samples = Samples(x, random.integers(3, size=rows), 3)
    return Loss(network, HEADS[head], samples), random.uniform(*network.box(1))


def differences(function, weights):
    steps = 1e-6 * np.eye(len(weights))
    return np.array([(function(weights + h) - function(weights - h)) / 2e-6 for h in steps])


@each_network
@each_head
def test_gradient_matches_finite_differences(network, head):
    loss, weights = problem(network, head)
    value, gradient = finish(loss.gradient(weights))
    assert value == pytest.approx(finish(loss.value(weights)))
    assert gradient == pytest.approx(
        differences(lambda w: finish(loss.value(w)), weights), abs=1e-7
    )


@each_network
@each_head
def test_curvature_matches_the_finite_difference_jacobian(network, head, monkeypatch):
    monkeypatch.setattr("swarm.networks.samples._BLOCK_CELLS", 1)  # so, in several blocks
    loss, weights = problem(network, head, 300)

    def outputs(weights):
        sums = apply(network.model(weights), loss.samples.x)
        return 1 / (1 + np.exp(-sums)) if head == "logistic" else sums

    jacobian, inner = differences(outputs, weights), np.eye(3)[:, :, None] * np.ones(300)
    if head == "softmax":
        p = np.exp(outputs(weights)) / np.exp(outputs(weights)).sum(axis=0)
        inner = (inner * p - p[:, None] * p) / 2
    expected = np.einsum("air,ijr,bjr->ab", jacobian, inner, jacobian, optimize=True) / 300
    np.testing.assert_allclose(finish(loss.curvature(weights)), expected, atol=1e-7)


@each_network
@each_head
def test_a_population_gets_each_networks_own_loss(network, head):
    loss, _ = problem(network, head, 1500)
    points = np.random.default_rng(1).uniform(*network.box(1), (70, network.size))
    found = weights_objective(loss, 1).function(points.T.copy())
    assert found == pytest.approx([finish(loss.value(point)) for point in points], rel=1e-4)


def test_the_rbf_network_is_the_papers_formula():
    loss, weights = problem(network := NETWORKS["rbf"], "linear")
    (centers, widths, heights), x = network.unpack(weights), loss.samples.x
    units = np.exp(-np.square(x[:, None] - centers).sum(axis=2) / (2 * widths**2))
    np.testing.assert_allclose(apply(network.model(weights), x), heights @ units.T)


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("tanh", np.tanh),
        ("gaussian", np.exp),
        ("matern", lambda s: (1 + np.sqrt(-s)) * np.exp(-np.sqrt(-s))),
    ],
)
def test_activations_match_numpy(name, formula):
    sums = np.append(-np.geomspace(1e-12, 1e6, 500), [0, np.nan])
    np.testing.assert_allclose(ACTIVATIONS[name](sums.copy()), formula(sums), 1e-13, 1e-40)


def test_merging_branches_keeps_the_function():
    model = [
        branch
        for network in [*NETWORKS.values()] * 2
        for branch in network.model(problem(network, "linear")[1])
    ]
    x = np.random.default_rng(0).random((9, 4))
    assert len(merged(model)) < len(model)
    np.testing.assert_allclose(apply(merged(model), x), apply(model, x))


@pytest.mark.parametrize("method", TRAINERS)
def test_every_trainer_finds_the_least_squares_solution(method):
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 3))
    y = x @ [1, -2, 0.5] + 0.3 + 0.1 * random.normal(size=200)
    loss = Loss(Perceptron([3, 1]), HEADS["linear"], Samples(x, y[:, None]))
    trainer = TRAINERS[method](np.zeros(4), TrainerOptions(300, 0.05), Random(0))
    expected = np.linalg.lstsq(np.c_[x, np.ones(200)], y)[0]
    assert finish(Training().train(trainer, loss, 1)).weights == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize("head", ["linear", "softmax"])
def test_the_compiled_adam_takes_the_plain_ones_steps(head):
    loss, weights = problem(NETWORKS["relu"], head)  # few enough rows for one batch
    plain, compiled = (
        finish(Training().train(kind(weights, TrainerOptions(30, decay=0.01), Random(0)), loss, 1))
        for kind in (Adam, CompiledAdam)
    )
    assert compiled.epochs == 30
    assert compiled.weights == pytest.approx(plain.weights, abs=1e-4)


def test_newtons_method_gives_scikit_learns_logistic_regression():
    loss, weights = problem(network := Perceptron([4, 3]), "softmax", 200)
    trainer = Newton(weights, TrainerOptions(30, decay=0.5 / 200), Random(0))
    found = network.unpack(finish(Training().train(trainer, loss, 1)).weights)[0]
    peer = linear_model.LogisticRegression(tol=1e-8).fit(loss.samples.x, loss.samples.y)
    np.testing.assert_allclose(found, peer.coef_, atol=1e-4)


def test_a_marquardt_step_solves_the_damped_equations():
    loss, weights = problem(network := NETWORKS["tanh"], "linear")

    def errors(weights):
        return (apply(network.model(weights), loss.samples.x) - loss.samples.targets()).ravel()

    jacobian, damping = differences(errors, weights), 1e-3
    while True:
        damped = jacobian @ jacobian.T + damping * np.eye(len(weights))
        expected = weights - np.linalg.solve(damped, jacobian @ errors(weights))
        if finish(loss.value(expected)) < finish(loss.value(weights)):
            break
        damping *= 10
    trained = finish(
        Training().train(TRAINERS["lm"](weights, TrainerOptions(1), Random(0)), loss, 1)
    )
    assert trained.weights == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("rows", "inputs"), [(50, 5), (10, 30)])
def test_weighted_ridge_matches_scikit_learn(rows, inputs):
    random = np.random.default_rng(0)
    x, y = random.normal(3, size=(rows, inputs)), random.normal(size=(rows, 2))
    weights = np.linspace(0.5, 1.5, rows)
    unit = weights @ np.square(x - weights @ x / rows).sum(axis=1) / min(rows, inputs)
    peer = linear_model.Ridge(0.1 * unit).fit(x, y, weights)
    ours = Ridge(Samples(x, y), weights=weights).branch(0.1)
    np.testing.assert_allclose(ours(x.T).T, peer.predict(x), atol=1e-9)


def test_kernel_ridge_on_some_centers_solves_its_normal_equations_on_any_threads():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(1500, 8)), random.normal(size=(1500, 1))
    z = x / np.sqrt(x.var(axis=0).sum())
    units = np.exp(-cdist(z, z[spread(1500, 600)], "sqeuclidean"))
    normal = units.T @ units + NOISES[3] * units[spread(1500, 600)]
    expected = units @ np.linalg.solve(normal, units.T @ (y - y.mean())) + y.mean()
    found = []
    for count in (1, 3):
        with threads.limit(count):
            [branch] = Kernel("gaussian", (1.0,)).variants(Samples(x, y), 600, only=3)
        found.append(branch(x.T).T)
    np.testing.assert_array_equal(*found)
    np.testing.assert_allclose(found[0], expected, atol=1e-4)


def test_low_pass_keeps_slow_waves_in_place_and_drops_fast_ones():
    time = np.arange(400)
    slow, fast = np.sin(2 * np.pi * 0.01 * time), np.sin(2 * np.pi * 0.3 * time)
    found = signals.low_pass((slow + fast)[None], 0.05)[0]
    np.testing.assert_allclose(found[60:-60], slow[60:-60], atol=1e-3)


def test_singular_values_are_those_of_the_hankel_matrix():
    signal = np.random.default_rng(0).normal(size=21)
    expected = svdvals(hankel(signal[:11], signal[10:]))[:3]
    assert signals.singular_values(signal[None], 3)[0] == pytest.approx(expected)


@given(st.integers(1, 500), st.integers(1, 600))
def test_spread_rows_are_distinct_and_in_order(rows, count):
    chosen = spread(rows, count).tolist()
    assert len(chosen) == min(rows, count)
    assert chosen == sorted(set(chosen) & set(range(rows)))


def test_spread_rows_see_every_phase_of_a_cycle():
    assert np.bincount(spread(3000, 1000) % 3) == pytest.approx([333] * 3, abs=5)


@given(st.lists(st.integers(0, 7), min_size=2, max_size=80), st.integers(0, 99))
def test_splits_keep_groups_whole_and_every_class_in_training(labels, seed):
    labels, rows = np.array(labels), len(labels)
    held = splits.holdout(rows, 0.3, Random(seed), groups=labels)
    assert not set(labels[held]) & set(labels[~held])
    held = splits.holdout(rows, 0.3, Random(seed), strata=labels)
    assert set(labels[~held]) == set(labels)
    assert np.abs(np.bincount(labels, held) - 0.3 * np.bincount(labels)).max() < 2
    folds = splits.folds(rows, 3, Random(seed), groups=labels)
    assert (np.sum(folds, axis=0) == 1).all()
    assert all(not set(labels[fold]) & set(labels[~fold]) for fold in folds)
