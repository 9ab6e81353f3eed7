"""Sums over rows that are cut into blocks, and shared among threads."""

import numpy as np
import pytest

from harness.fits import fitted, prepared
from swarm import threads

DECAY = {"model": "a*exp(-k*t) + b", "target": "y"}


def readings(counts):
    random = np.random.default_rng(0)
    t = random.uniform(0, 6, sum(counts))
    well = np.arange(len(counts)).repeat(counts)
    return {"t": t, "y": random.normal(4 * np.exp(-0.5 * t) + 1, 0.1), "well": well}


def test_sums_over_groups_of_any_length_are_those_of_numpy():
    columns = readings([5, 40_000, 9, 511, 513, 70_000, 4])
    variables = {name: {"each": True} for name in "akb"}
    spec, context = prepared(DECAY | {"group": "well"}, variables, columns)
    groups = np.array([6, 1, 0, 5, 5, 3, 2, 4])[:, None]
    values = np.random.default_rng(1).uniform(0.5, 2, (len(groups), 1, 3))
    costs, factors = spec._fit(context).problem.final_model.linearize(values, groups)
    for (a, k, b), group, cost, factor in zip(
        values[:, 0], groups, costs, factors[:, 0], strict=True
    ):
        t, y = (columns[name][columns["well"] == group] for name in "ty")
        decay = np.exp(-k * t)
        matrix = np.column_stack([decay, -a * t * decay, t**0, a * decay + b - y])
        assert cost == pytest.approx(matrix[:, 3] @ matrix[:, 3], rel=1e-12)
        np.testing.assert_allclose(abs(factor), abs(np.linalg.qr(matrix, "r")[:3]), rtol=1e-8)


@pytest.mark.parametrize(
    ("counts", "each"), [([60_000], ""), ([12] * 600, "akb"), ([30_000, 20, 9_000], "a")]
)
def test_any_number_of_threads_gives_the_same_digits(counts, each, monkeypatch):
    monkeypatch.setattr(threads, "WORTHWHILE", 5_000)
    objective = DECAY | ({"group": "well"} if each else {})
    variables, outcomes = {name: {"each": name in each} for name in "akb"}, []
    for count in (1, 2, 5):
        with threads.limit(count):
            outcome = fitted(objective, variables, readings(counts))[0]
        residuals = outcome.tables["residuals"]["residual"].tobytes()
        outcomes.append((outcome.result.model_dump_json(exclude={"seconds"}), residuals))
    assert outcomes[0] == outcomes[1] == outcomes[2]
