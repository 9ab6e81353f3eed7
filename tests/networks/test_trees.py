import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeRegressor

from swarm.numerics.random import Random
from swarm.trees.ensemble import Trees
from swarm.trees.growing import Fit, Grower
from swarm.trees.splitting import Growth


@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_tree_is_scikit_learns_where_values_are_few(outputs, seed):
    random = np.random.default_rng(seed)
    x, y = random.integers(0, 40, (300, 4)).astype(float), random.normal(size=(outputs, 300))
    fit = Fit(y, np.zeros_like(y), False, 1.0, 1.0)
    tree = Grower(x, fit, Growth(4, 5, 4, 1e-12)).grow(1, Random(0))
    peer = DecisionTreeRegressor(max_depth=4, min_samples_leaf=5).fit(x, y.T)
    expected = peer.predict(x).reshape(300, outputs).T
    np.testing.assert_allclose(fit.outputs, expected, atol=1e-5)
    np.testing.assert_allclose(Trees.joined([tree, tree])(x.T), 2 * expected, atol=1e-5)
    assert tree.depth == peer.get_depth()


def test_boosting_two_classes_is_scikit_learns():
    random = np.random.default_rng(0)
    x = random.integers(0, 30, (600, 3)).astype(float)
    y = (x[:, 0] - x[:, 1] + random.normal(0, 10, 600) > 0).astype(float)
    start = np.log(y.mean() / (1 - y.mean()))
    fit = Fit(y[None], np.full((1, 600), start), True, 0.1, 1.0)
    trees = Grower(x, fit, Growth(2, 1, 3, 1.0)).grow(15, Random(0))
    settings = {"max_depth": 2, "min_samples_leaf": 1, "l2_regularization": 1.0}
    peer = HistGradientBoostingClassifier(max_iter=15, **settings).fit(x, y)
    np.testing.assert_allclose(start + trees(x.T)[0], peer.decision_function(x), atol=1e-4)
