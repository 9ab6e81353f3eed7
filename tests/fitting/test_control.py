"""Constraints, starts, stop rules, named algorithms, cancelling and resuming."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy import optimize

from harness.fits import fitted, prepared
from swarm import driver
from swarm.fitting import search
from workers.kinds.local import Local

T = np.linspace(0, 6, 30)
Y = np.random.default_rng(0).normal(4 * np.exp(-0.5 * T) + 1, 0.1)
DECAY = {"model": "a*exp(-k*t) + b", "target": "y"}
COLUMNS = {"t": T, "y": Y, "run": np.arange(30) % 3}
BOX = {name: {"low": 0, "high": 10} for name in "akb"}


def cost(p):
    return np.sum((p[0] * np.exp(-p[1] * T) + p[2] - Y) ** 2)


def decay(variables="a k b", **fields):
    return fitted(DECAY, variables, COLUMNS, **fields)[0]


@pytest.mark.parametrize(
    ("constraint", "kind", "gap"),
    [
        ("a + b <= 4.5", "ineq", lambda p: 4.5 - p[0] - p[2]),
        ("a*k == 1.5", "eq", lambda p: p[0] * p[1] - 1.5),
        ("a*exp(-k*t) + b >= 1.4", "ineq", lambda p: p[0] * np.exp(-p[1] * T) + p[2] - 1.4),
    ],
)
def test_constraints_hold_at_the_constrained_optimum(constraint, kind, gap):
    result = decay(constraints=[constraint]).result
    right = optimize.minimize(cost, [4, 0.5, 1], constraints={"type": kind, "fun": gap}, tol=1e-12)
    assert result.feasible
    assert result.value == pytest.approx(right.fun)
    assert (kind == "ineq") == any("inequality holds the fit back" in w for w in result.warnings)


def test_constraints_among_integers():
    whole = {"type": "integer", "low": 0, "high": 9}
    result = decay({"a": whole, "k": {}, "b": whole}, constraints=["a + b == 6", "a != 5"]).result
    assert (result.best["a"], result.best["b"], result.feasible) == (4, 2, True)


def test_constraints_that_cannot_hold_give_the_nearest_miss():
    result = decay(BOX, constraints=["a + b >= 30"], stop={"evaluations": 3_000}).result
    assert (result.feasible, result.violation) == (False, pytest.approx(10, abs=1e-3))
    assert "No point that was tried meets the constraints." in result.warnings


@pytest.mark.parametrize("algorithm", ["auto", "cmaes"])
@pytest.mark.parametrize(
    "rule", [{"evaluations": 777}, {"iterations": 60}, {"target": 0.5}, {"stall": 2}]
)
def test_stop_rules(algorithm, rule):
    outcome = decay(BOX, algorithm=algorithm, stop=rule)
    result, history, ((name, limit),) = outcome.result, outcome.tables["history"], rule.items()
    assert result.value == pytest.approx(cost([*result.best.values()]))
    assert (history["evaluations"][-1], history["best_value"][-1]) == (
        result.evaluations,
        result.value,
    )
    assert (np.diff(history["best_value"]) <= 0).all()
    assert result.stopped_by == name or (name, result.stopped_by) == ("stall", "converged")
    if name != "stall":
        assert result.value <= limit if name == "target" else getattr(result, name) == limit


def test_a_search_that_ends_short_says_so():
    points = [{"a": 1, "k": 1, "b": 1}, {"a": 4, "k": 0.7, "b": 1}]
    result = decay(start={"points": points}, stop={"evaluations": 2}).result
    assert (result.best, result.evaluations) == (points[1], 2)
    assert f"reaches {decay().result.value:.6g}" in result.warnings[0]


@dataclass
class Watcher(Local):
    cancel_at: int = -1
    snapshots: list = field(default_factory=list)

    def proceed(self, progress, snapshot):
        self.snapshots.append(snapshot())
        return len(self.snapshots) != self.cancel_at


def answer(outcome):
    return outcome.result.model_dump(exclude={"seconds"}), outcome.tables


@pytest.mark.parametrize(
    ("objective", "variables", "fields"),
    [
        ({"derived": {"life": "1/k"}}, "a k b", {}),
        ({"loss": "huber"}, "a k b", {"stop": {"evaluations": 900}}),
        ({"group": "run"}, {"a": {}, "k": {"each": True}, "b": {}}, {}),
        ({"loss": "huber"}, BOX, {"algorithm": "pso", "stop": {"evaluations": 300}}),
    ],
)
def test_any_checkpoint_resumes_to_the_same_result_and_a_cancel_keeps_the_best(
    monkeypatch, objective, variables, fields
):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    spec, context = prepared(DECAY | objective, variables, COLUMNS, **fields)
    whole = spec.run(watcher := Watcher(tables=context.tables))
    for place in np.linspace(0, len(watcher.snapshots) - 1, 6).astype(int):
        resumed = spec.run(Local(tables=context.tables, checkpoint=watcher.snapshots[place]))
        np.testing.assert_equal(answer(resumed), answer(whole))
        cancelled = spec.run(Watcher(tables=context.tables, cancel_at=place + 1)).result
        assert cancelled.stopped_by == "cancelled"
        assert place < len(watcher.snapshots) - 1 or cancelled.value == whole.result.value


def test_a_search_that_gives_up_on_a_poor_fit_has_not_converged(monkeypatch):
    columns = {"t": T, "y": Y + np.sin(2 * T)}
    assert fitted(DECAY, "a k b", columns)[0].result.stopped_by == "converged"
    monkeypatch.setattr(search, "_MOST_WORK", 1)
    result = fitted(DECAY, "a k b", columns)[0].result
    assert result.stopped_by == "evaluations"
    assert any("could not confirm" in warning for warning in result.warnings)
