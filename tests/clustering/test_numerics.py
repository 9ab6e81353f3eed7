"""The kernels and local steps, against plain NumPy and SciPy."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.optimize import minimize

from swarm.clustering.local_search import MOST_PASSES, LocalSearch
from swarm.clustering.merging import merge
from swarm.clustering.model import best_matching
from swarm.clustering.rows import Rows
from swarm.clustering.steps import Rule
from swarm.numerics.random import Random

shapes = st.tuples(st.integers(1, 300), st.integers(1, 11), st.integers(1, 7))
seeds = st.integers(0, 2**32)


def distances(points, centers):
    return np.sqrt(np.nansum((points[:, None] - centers) ** 2, axis=2))


def random_rows(random, count, features, holes):
    points = random.normal(size=(count, features))
    points[:, 1:][random.random((count, features - 1)) < 0.3 * holes] = np.nan
    return Rows(points, random.integers(1, 4, count).astype(float))


def descend(rows, centers, squared, plain=False):
    descent = LocalSearch(rows, centers, Rule(squared, plain, 1e-15))
    while not descent.finished:
        descent.run(rows)
    return descent


@settings(max_examples=40)
@given(shapes, seeds, st.booleans(), st.booleans())
def test_costs_and_nearest_centers_match_numpy(shape, seed, holes, squared):
    (count, features, clusters), random = shape, np.random.default_rng(seed)
    rows = random_rows(random, count, features, holes)
    candidates = random.normal(size=(3, clusters, features))
    tables = [distances(rows.points, centers) for centers in candidates]
    expected = [rows.weights @ table.min(axis=1) ** (1 + squared) for table in tables]
    np.testing.assert_allclose(rows.costs(candidates, squared), expected, rtol=1e-12)
    ranks, bounds = rows.nearest(candidates[0])
    np.testing.assert_array_equal(ranks[:clusters], tables[0].argsort(axis=1).T[:2])
    np.testing.assert_allclose(bounds[:clusters], np.sort(tables[0]).T[:2], rtol=1e-12)


@settings(max_examples=60)
@given(shapes, seeds, st.booleans(), st.booleans())
def test_a_descent_ends_lower_with_rows_at_their_nearest_centers(shape, seed, holes, squared):
    (count, features, clusters), random = shape, np.random.default_rng(seed)
    rows = random_rows(random, count + clusters, features, holes)
    start = 3 * random.normal(size=(clusters, features))
    descent = descend(rows, start, squared)
    table, labels = distances(rows.points, descent.centers), descent.clusters.ranks[0]
    np.testing.assert_array_equal(labels, table.argmin(axis=1))
    assert descent.cost == pytest.approx(rows.weights @ table.min(axis=1) ** (1 + squared))
    assert descent.cost <= rows.costs(start[None], squared)[0]
    assert descent.masses(rows).all()
    for c in range(clusters if squared else 0):
        pull = rows.weights[labels == c] @ np.nan_to_num(
            rows.points[labels == c] - descent.centers[c]
        )
        np.testing.assert_allclose(pull, 0, atol=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_the_plain_descent_is_lloyds(seed):
    points = np.random.default_rng(seed).random((500, 3))
    centers = points[:6]
    for _ in range(100):
        labels = distances(points, centers).argmin(axis=1)
        centers = np.array([points[labels == c].mean(axis=0) for c in range(6)])
    found = descend(Rows(points), points[:6], True, plain=True).centers
    np.testing.assert_allclose(found, centers, atol=1e-12)


def test_single_transfers_leave_a_minimum_of_lloyds():
    rows, start = Rows(np.array([[0.0], [2.0], [3.1], [3.3]])), np.array([[1.0], [3.2]])
    assert descend(rows, start, True, plain=True).cost == pytest.approx(2.02)
    assert descend(rows, start, True).cost == pytest.approx(0.98)


@pytest.mark.parametrize("holes", [False, True])
def test_one_center_is_the_geometric_median_even_from_a_row(holes):
    rows = random_rows(np.random.default_rng(1), 40, 3, holes)
    best = minimize(lambda c: rows.weights @ distances(rows.points, c[None])[:, 0], np.zeros(3))
    for row in range(5):
        found = descend(rows, rows.as_centers(np.array([row])), False)
        assert found.cost == pytest.approx(best.fun, rel=1e-5 if holes else 1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_medians_of_rows_with_gaps_settle_and_never_cost_more(seed):
    random = np.random.default_rng(seed)
    rows = random_rows(random, 25, 8, True)
    descent, costs = LocalSearch(rows, random.normal(size=(5, 8)), Rule(False, False, 1e-12)), []
    while not descent.finished:
        descent.run(rows, 1)
        costs += [descent.cost] * (descent.cost < np.inf)  # it is unknown after a refill
    assert len(costs) < MOST_PASSES
    assert np.diff(costs).max() < 1e-9


@pytest.mark.parametrize("squared", [False, True])
def test_a_descent_over_many_blocks_ends_at_each_clusters_own_center(squared):
    rows = random_rows(np.random.default_rng(0), 10_000, 3, False)
    descent = descend(rows, rows.points[:3], squared)
    assert len(rows.blocks) > 2
    table = distances(rows.points, descent.centers)
    labels, pulls = table.argmin(axis=1), rows.weights / table.min(axis=1) ** (1 - squared)
    for c, center in enumerate(descent.centers):
        mean = np.average(rows.points[labels == c], 0, pulls[labels == c])
        np.testing.assert_allclose(center, mean, atol=1e-6)


def test_a_median_that_is_a_row_is_met_exactly():
    rows = Rows(np.array([[0.1, 0.7], [5, 1], [-2, 4], [3, 3]]), np.array([3.0, 1, 1, 1]))
    assert descend(rows, np.array([[2.0, 2.0]]), False).centers.tolist() == [[0.1, 0.7]]


def test_merging_is_wards_linkage():
    points = np.random.default_rng(2).normal(size=(60, 4))
    labels = hierarchy.fcluster(hierarchy.ward(points), 7, "maxclust")
    expected = sorted(points[labels == c].mean(axis=0).tolist() for c in range(1, 8))
    np.testing.assert_allclose(sorted(merge(points, np.ones(60), 7, None).tolist()), expected)


@given(st.lists(st.tuples(*[st.sampled_from([0.0, -0.0, 1, -1, 2, np.nan])] * 3), min_size=1))
def test_distinct_rows_count_their_copies(points):
    points = np.array(points, dtype=float)
    valued = np.nan_to_num(points[~np.isnan(points).all(axis=1)], nan=9)
    expected = zip(*np.unique(valued + 0.0, axis=0, return_counts=True), strict=True)
    rows = Rows(points).distinct()
    found = zip(np.nan_to_num(rows.points, nan=9).tolist(), rows.weights, strict=True)
    assert sorted(found) == [(point.tolist(), copies) for point, copies in expected]


def test_a_sample_estimates_the_cost_and_keeps_a_few_far_rows():
    points = np.random.default_rng(3).normal(size=(40_000, 2))
    points[:3] += 1_000
    rows, centers = Rows(points), np.array([[[0.0, 0.0]], [[1.0, 2.0]]])
    (sample,) = rows.samples([2_000], 3, True, Random(0))
    assert len(sample) < 2_200
    assert (sample.points[:, 0] > 900).sum() == 3
    np.testing.assert_allclose(sample.costs(centers, False), rows.costs(centers, False), rtol=0.1)


@settings(max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=30))
def test_accuracy_is_that_of_the_best_permutation(pairs):
    clusters, classes = np.array(pairs).T
    orders = np.array(list(itertools.permutations(range(4))))
    assert best_matching(clusters, classes, 4)[0] == (orders[:, clusters] == classes).mean(1).max()
