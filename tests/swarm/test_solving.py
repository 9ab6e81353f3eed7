"""What `auto` solves and proves on formulas, against independent solvers."""

import gzip
import itertools
import json
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import optimize

import swarm
from harness.problems import solve
from swarm import driver
from swarm.errors import InputError
from workers.kinds import parse_spec
from workers.kinds.local import Local

UNIT = {"low": 0, "high": 1}
BINARY = UNIT | {"type": "integer"}


def spec(formula, variables, *constraints, **let):
    objective = {"minimize": formula, "let": {k: np.asarray(v).tolist() for k, v in let.items()}}
    job = {"objective": objective, "variables": variables, "constraints": list(constraints)}
    return job | {"kind": "optimize", "seed": 0}


def best(*arguments, **let):
    return solve(spec(*arguments, **let)).result


def proved(result, value, rel=1e-7):
    assert (result.stopped_by, result.feasible, result.warnings) == ("optimal", True, [])
    assert result.value == pytest.approx(value, rel=rel)
    assert result.value - 1e-4 * abs(value) - 1e-9 <= result.bound <= result.value
    return result.best


def assets(count):
    random = np.random.default_rng(count)
    factors = random.normal(size=(count, 3))
    return factors @ factors.T + np.diag(random.uniform(1, 2, count)), random.uniform(2, 9, count)


def least_variance(risks, means, wanted):
    rows = [optimize.LinearConstraint(means**0, 1, 1), optimize.LinearConstraint(means, wanted)]
    start, box = np.full(len(means), 1 / len(means)), [(0, 1)] * len(means)
    given = {"jac": lambda w: 2 * risks @ w, "constraints": rows, "bounds": box, "tol": 1e-14}
    return optimize.minimize(lambda w: w @ risks @ w, start, method="SLSQP", **given).fun


def test_a_portfolio_as_a_formula_and_as_a_function():
    risks, means = assets(30)
    right, rules = least_variance(risks, means, 7), ["sum(x) == 1", f"{means.tolist()} @ x >= 7"]
    result = best("x@(S@x)", {"x": UNIT | {"size": 30}}, *rules, S=risks)
    assert result.evaluations < 200
    assert 0 in proved(result, right)["x"]  # and not 1e-12
    found = swarm.minimize(
        lambda x: ((x @ risks) * x).sum(axis=1), [(0, 1)] * 30, "auto", 4000, 0, constraints=rules
    )
    assert (found.value, found.feasible) == (pytest.approx(right, rel=1e-6), True)


def test_a_front_is_a_quadratic_programmes_at_each_return():
    risks, means = assets(8)
    job = spec("w@(S@w)", {"w": UNIT | {"size": 8}}, "sum(w) == 1", S=risks, m=means)
    front = solve(job, objective=[job["objective"], {"maximize": "m@w"}]).tables["pareto"]
    variances, returns = front["objective_1"], front["objective_2"]
    right = [least_variance(risks, means, wanted) for wanted in returns[:-1:4]]
    np.testing.assert_allclose(variances[:-1:4], right, rtol=1e-5)
    ends = least_variance(risks, means, 0), means.max()
    assert (variances[0], returns[-1]) == pytest.approx(ends, rel=1e-5)


@pytest.mark.parametrize("evaluations", [70, 150, 300])
def test_a_front_keeps_to_a_small_budget(evaluations):
    job = spec("x^2", {"x": {"low": -5, "high": 5}}) | {"stop": {"evaluations": evaluations}}
    result = solve(job, objective=[job["objective"], {"minimize": "(x - 2)^2"}]).result
    assert 0 < result.front_size < result.evaluations <= evaluations


def test_a_guess_counts_against_the_budget():
    job = spec("x", {"x": {"low": -1e30, "high": 1e30}, "y": {"guess": 40}})
    assert solve(job, stop={"evaluations": 60}).result.evaluations == 60


def test_transport_with_redundant_equalities_ends_on_a_vertex():
    costs = np.random.default_rng(1).uniform(1, 50, (6, 9))
    rows = np.vstack([np.kron(np.eye(6), np.ones(9)), np.kron(np.ones(6), np.eye(9))])
    right = optimize.linprog(costs.ravel(), A_eq=rows, b_eq=[30] * 6 + [20] * 9)
    rules = ["sum(x, 1) == 30", "sum(x, 0) == 20"]
    found = proved(best("sum(C*x)", {"x": {"low": 0, "size": [6, 9]}}, *rules, C=costs), right.fun)
    assert np.ravel(found["x"]).tolist() == right.x.round().tolist()


def test_an_assignment_as_a_matrix_and_as_a_permutation():
    costs = np.random.default_rng(2).integers(1, 99, (12, 12))
    right = costs[optimize.linear_sum_assignment(costs)].sum()
    rules = ["sum(x, 0) == 1", "sum(x, 1) == 1"]
    proved(best("sum(C*x)", {"x": BINARY | {"size": [12, 12]}}, *rules, C=costs), right)
    proved(
        best("sum(C[arange(12), p])", {"p": {"type": "permutation", "size": 12}}, C=costs), right
    )


def test_kinks_become_a_linear_programme():
    random = np.random.default_rng(3)
    rows, readings = random.normal(size=(40, 3)), random.normal(size=40)
    sides = np.block([[rows, -np.ones((40, 1))], [-rows, -np.ones((40, 1))]])
    right = optimize.linprog(
        [0, 0, 0, 1], sides, np.append(readings, -readings), bounds=(None, None)
    )
    proved(best("max(abs(A@x - b))", {"x": {"size": 3}}, A=rows, b=readings), right.fun)
    proved(
        best("sum(abs(x - b))", {"x": {}}, b=readings), abs(readings - np.median(readings)).sum()
    )


def test_a_local_minimum_is_not_taken_for_the_global_one():
    # From the middle, a descent ends at the corner (3, 0).
    result = best("-(x - 1.4)^2 - (y - 1.6)^2 + 0.9*x*y", {n: {"low": 0, "high": 3} for n in "xy"})
    proved(result, -(1.6**2) - 1.6**2)
    grid = np.linspace(-4, 7, 2_000_001)
    result = best("sin(5*x) + (x - 0.2)^2/40", {"x": {"low": -4, "high": 7}})
    proved(result, (np.sin(5 * grid) + (grid - 0.2) ** 2 / 40).min())


def test_labels_steps_and_choices():
    variables = {
        "metal": {"type": "choice", "values": ["steel", "tin", "lead"]},
        "bolts": {"type": "choice", "values": [2, 6, 8]},
        "pitch": {"low": 0.5, "high": 4, "step": 0.25},
        "width": {"low": 0.1},
    }
    cost = '[5, 1, 9][metal]*bolts/width + where(metal == "tin", 7, 2)*width + (pitch - 1.3)^2'
    right = 2 * np.sqrt(1 * 2 * 7) + 2.2**2
    found = proved(best(cost, variables, "bolts*pitch >= 7"), right)
    assert found == {
        "metal": "tin",
        "bolts": 2,
        "pitch": 3.5,
        "width": pytest.approx((2 / 7) ** 0.5),
    }


def test_a_tiny_cost_of_integers_is_not_rounded_to_zero():
    teeth = np.arange(12, 26)
    ratios = np.divide.outer(*[np.unique(np.outer(teeth, teeth))] * 2)
    variables = {"n": {"type": "integer", "low": 12, "high": 25, "size": 4}}
    result = best("(n[0]*n[1]/(n[2]*n[3]) - 1/e)^2", variables)
    proved(result, ((ratios - 1 / np.e) ** 2).min(), rel=1e-6)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e9])
def test_the_units_of_a_constrained_problem_do_not_matter(unit):
    box = {"low": 0.1 * unit, "high": 9 * unit}
    result = best("x + 4*y", {"x": box, "y": box}, f"x*y == {4 * unit**2}")
    assert (result.feasible, result.warnings) == (True, [])
    assert result.best == pytest.approx({"x": 4 * unit, "y": unit}, rel=1e-6)


def test_no_bounds_and_a_guess():
    found = swarm.minimize("(x[0] - 3e7)^2 + (x[1] + 2)^2", [(-np.inf, np.inf), (0, np.inf)])
    assert (found.x.tolist(), found.stopped_by, found.bound) == ([3e7, 0], "optimal", 4)
    found = swarm.minimize(
        lambda x: ((x - [40, -700]) ** 2).sum(1), [(-np.inf, np.inf)] * 2, seed=0
    )
    assert found.x == pytest.approx([40, -700])
    result = best("-exp(-(x/1e-9 - 5.2)^2)", {"x": {"guess": 5e-9}})
    assert result.best["x"] == pytest.approx(5.2e-9, rel=1e-6)


def test_what_cannot_be_solved_says_so():
    result = best("x", {"x": UNIT, "y": UNIT}, "x <= y", "x*y >= 2")
    assert (result.stopped_by, result.feasible) == ("infeasible", False)
    assert "misses 'x*y >= 2' by 1" in result.warnings[0]
    endless = best("-log(x)", {"x": {"low": 1}})
    assert endless.stopped_by == "evaluations"
    assert "x grows without limit" in endless.warnings[0]
    assert best("log(x)", {"x": {"low": 0}}, "min(x, 1) <= 3").stopped_by != "optimal"
    assert "No formula uses y" in best("x", {"x": UNIT, "y": UNIT}).warnings[0]
    hasty = swarm.minimize(lambda x: np.sin(99 * x).sum(axis=1), [(0, 9)] * 5, evaluations=60)
    assert "before it could prove or confirm" in hasty.warnings[0]
    with pytest.raises(InputError, match="when goes with a plugin"):
        best("x", {"x": UNIT, "y": UNIT | {"when": "x > 0"}})


@pytest.mark.parametrize(
    "formula", ["sum(D[p, roll(p, -1)])", "D[3, p[0]] + sum(D[p[:-1], p[1:]])"]
)
@pytest.mark.parametrize("symmetric", [True, False])
def test_routes_against_every_ordering(formula, symmetric):
    table = np.random.default_rng(4).uniform(1, 9, (8, 8))
    table = table + table.T if symmetric else table
    orders = np.array(list(itertools.permutations(range(8))))
    first = table[orders[:, -1] if "roll" in formula else 3, orders[:, 0]]
    right = (first + table[orders[:, :-1], orders[:, 1:]].sum(axis=1)).min()
    result = best(formula, {"p": {"type": "permutation", "size": 8}}, D=table)
    assert result.value == pytest.approx(right)


def test_orderings_that_are_no_plain_route():
    random = np.random.default_rng(5)
    hours, weights = random.uniform(1, 9, (2, 15))
    order = np.argsort(hours / weights)  # Smith's rule
    jobs = {"p": {"type": "permutation", "size": 15}}
    result = best("w[p] @ cumsum(h[p])", jobs, h=hours, w=weights)
    assert result.best["p"] == order.tolist()

    angles = random.uniform(0, 2 * np.pi, 9)  # round a circle, the shortest tour follows it
    chords = 2 * abs(np.sin(np.subtract.outer(angles, angles) / 2))
    cities = {"x": {"type": "integer", "low": 0, "high": 8, "size": 9}}
    different = [f"x[{k}] != x[{k + 1}:]" for k in range(8)]
    result = best("sum(D[x][roll(x, 1)])", cities, *different, D=chords)
    assert result.value == pytest.approx(
        chords[np.argsort(angles), np.roll(np.argsort(angles), 1)].sum()
    )


def _knapsack(size, rows):
    weights = np.random.default_rng(6).integers(1, 1000, (rows, size))
    worth = weights.mean(axis=0).round() + np.arange(size)
    return spec("-(v@x)", {"x": BINARY | {"size": size}}, "W@x <= sum(W, 1)/2", v=worth, W=weights)


@dataclass
class Restless(Local):
    """Hands the job back at its fifth report, its tenth, its twentieth and so on."""

    patience: int = 5
    reports: int = 0

    def proceed(self, progress, snapshot):
        self.reports += 1
        if self.reports < self.patience:
            return True
        self.checkpoint, self.reports, self.patience = snapshot(), 0, 2 * self.patience
        raise TimeoutError


@pytest.mark.slow
def test_resuming_within_the_engines_search_changes_nothing(monkeypatch):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    job, context, result = parse_spec(_knapsack(18, 3)).resolve(Local()), Restless(), None
    while result is None:
        try:
            result = job.run(context).result
        except TimeoutError:
            continue
    assert (result.stopped_by, context.patience > 10) == ("optimal", True)
    whole = job.run(Local()).result
    assert result.model_dump(exclude={"seconds"}) == whole.model_dump(exclude={"seconds"})


@pytest.mark.slow
def test_a_cancel_stops_the_engine_and_keeps_its_point_and_bound():
    class Impatient(Local):
        def proceed(self, progress, snapshot):
            return not (progress.feasible and progress.best_value < 0 and progress.evaluations > 4)

    result = parse_spec(_knapsack(150, 20)).resolve(Local()).run(Impatient()).result
    assert (result.stopped_by, result.feasible) == ("cancelled", True)
    assert result.bound < result.value < 0.9 * result.bound
    proved(best("x*y", {"x": {"low": -1, "high": 2}, "y": {"low": -3, "high": 1}}), -6)


@pytest.mark.slow
def test_a_sample_of_minlplib(real_data):
    problems = json.loads(gzip.decompress((real_data / "minlplib.json.gz").read_bytes()))
    quick = [p for p in problems if p["set"] != "open" and p["scip_seconds"] < 0.1]
    named = [p for p in problems if p["name"] in ("ex1224", "pooling_haverly2pq", "st_test8")]
    for problem in quick[::4] + named:
        result = solve(problem["spec"], seed=0).result
        assert result.feasible, problem["name"]
        assert result.value == pytest.approx(problem["value"], 1e-3, 1e-4), problem["name"]


@pytest.mark.parametrize("low", [0, 1])
def test_curved_costs_of_small_integers_are_those_of_dynamic_programming(low):
    random, levels = np.random.default_rng(3), np.arange(1, 10)
    demand, hours = random.uniform(20, 90, 40), random.integers(1, 5, 40)
    batches = {"n": {"type": "integer", "low": low, "high": 9, "size": 40}}
    result = best("sum(d/n + sqrt(n))", batches, "sum(h*n) <= 400", d=demand, h=hours)
    least = np.zeros(401)  # for each number of hours that may be used
    for own, each in zip(demand, hours, strict=True):
        shifted = [np.r_[np.full(each * n, np.inf), least[: -each * n]] for n in levels]
        least = (shifted + (own / levels + np.sqrt(levels))[:, None]).min(axis=0)
    proved(result, least[-1], rel=1e-4)
    assert result.evaluations < 1_000


@pytest.mark.parametrize(
    ("charges", "pack"),
    [("F*(x > 0)", 0), ("where(x != 0, F, 0)", 0), ("F*sign(x)", 0), ("F*ceil(x/30.8)", 30.8)],
)
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_fixed_charges_are_those_of_an_integer_programme(charges, pack, seed):
    random, one = np.random.default_rng(seed), np.eye(8)
    prices, fees, most, yields = random.uniform([1, 20, 40, 0.7], [3, 90, 100, 1], (8, 4)).T
    rows = [
        optimize.LinearConstraint(np.append(yields, 0 * yields), 200),
        optimize.LinearConstraint(np.hstack([one, -one * (pack or most)]), ub=0),
    ]
    given = {"integrality": np.repeat([0, 1], 8), "bounds": (0, np.append(most, [9] * 8))}
    right = optimize.milp(np.append(prices, fees), constraints=rows, **given).fun
    amounts = {"x": {"low": 0, "high": most.tolist(), "size": 8}}
    cost = f"sum(c*x + {charges})"
    proved(best(cost, amounts, "w @ x >= 200", c=prices, F=fees, w=yields), right)


def test_a_jump_is_taken_on_its_better_side():
    assert proved(best("x - (x > 0.3) + round(2*x)/9", {"x": UNIT}), 1 / 9 - 0.7)["x"] > 0.3


def test_short_orderings_are_all_tried():
    weights = np.random.default_rng(0).normal(size=(3, 4))
    variables = {"p": {"type": "permutation", "size": 4}, "k": BINARY}
    variables["q"] = {"type": "permutation", "size": 3}
    result = best("sum(sin(q + k)*(W@p))", variables, W=weights)
    points = itertools.product(*map(itertools.permutations, (range(4), range(3))), (0, 1))
    proved(result, min(np.sin(np.add(q, k)) @ weights @ p for p, q, k in points))
    assert result.evaluations == 24 * 6 * 2


def test_a_remainder_below_scips_tolerances_is_not_taken_on_its_word():
    """Sandgren's gear train, of which SCIP proves 1.8e-8 to be the least."""
    teeth = {"n": {"type": "integer", "low": 12, "high": 60, "size": 4}}
    result = best("(1/6.931 - n[0]*n[1]/(n[2]*n[3]))^2", teeth)
    products = np.unique(np.outer(*[np.arange(12, 61)] * 2))
    proved(result, ((1 / 6.931 - products[:, None] / products) ** 2).min())


def test_an_exponential_that_underflows_voids_scips_proof():
    whole = {"type": "integer", "low": 1, "high": 30}
    cost = "1.43*(b - 5.78)^2 - 0.77*abs(c - 3) - 2*a*exp(-(c - 2.32)^2/1.06) - c^1.07/(a + 0.03)"
    result = best(cost, {"a": {"low": 0, "high": 10}, "b": whole, "c": whole})
    assert result.best == {"a": 0, "b": 6, "c": 30}
