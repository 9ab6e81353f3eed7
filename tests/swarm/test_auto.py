"""What the default optimiser must solve."""

import numpy as np
import pytest

import swarm
from harness.problems import DESIGNS, solve
from swarm.benchmarks import BENCHMARKS
from swarm.numerics.random import Random
from swarm.optimizers.auto.decomposition import Grouping
from swarm.optimizers.base import Task
from workers.kinds import parse_spec
from workers.kinds.local import Local
from workers.kinds.optimize.run import search_of


def benchmark(name, **fields):
    return {"kind": "optimize", "objective": {"benchmark": name, **fields}, "seed": 1}


@pytest.mark.parametrize("name", BENCHMARKS)
@pytest.mark.parametrize("moved", [False, True])
def test_benchmarks_have_their_published_minimum_where_stated(name, moved):
    function, size = BENCHMARKS[name], BENCHMARKS[name].dimensions or 6
    value = function.objective(size, moved, moved).function
    least = value(function.location(size, moved).reshape(-1, 1).copy())[0]
    assert least == pytest.approx(function.least(size), abs=1e-9)
    assert value(function.bound * (2 * Random(0).uniform(size, 1000) - 1)).min() > least


@pytest.mark.parametrize("name", BENCHMARKS)
def test_it_solves_each_shifted_benchmark_and_stops_by_itself(name):
    size = BENCHMARKS[name].dimensions or 8
    result = solve(benchmark(name, dimensions=size, shift=True)).result
    assert result.value == pytest.approx(BENCHMARKS[name].least(size), abs=1e-8)
    assert result.stopped_by in ("optimal", "converged") or result.warnings


@pytest.mark.parametrize("name", DESIGNS)
def test_engineering_designs(name):
    spec, best = DESIGNS[name]
    result = solve(spec, seed=0).result
    assert result.feasible
    assert result.value == pytest.approx(best, rel=1e-6)


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 1e3)])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_units_do_not_matter(scale, shift, unit):
    def rosenbrock(x):
        x = x / unit - 40
        return shift + scale * (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (x[:, :-1] - 1) ** 2).sum(
            1
        )

    found = swarm.minimize(rosenbrock, [(35 * unit, 45 * unit)] * 3, evaluations=3000, seed=0)
    np.testing.assert_allclose(found.x / unit, 41, atol=1e-4)


def test_a_thousand_variables_and_two_hundred_evaluations():
    large = solve(benchmark("griewank", dimensions=1000, shift=True), stop={"evaluations": 30_000})
    small = solve(benchmark("schwefel-1.2", dimensions=6, shift=True), stop={"evaluations": 200})
    assert large.result.value < 0.1  # from about 20,000
    assert small.result.value < 1e-6


@pytest.mark.parametrize("seed", range(3))
def test_a_formula_whose_parts_add_up_is_solved_a_part_at_a_time(seed):
    found = swarm.minimize("sum(x^4 - 16*x^2 + 5*x)", [(-5, 5)] * 25, evaluations=8000, seed=seed)
    np.testing.assert_allclose(found.x, np.roots([4, 0, -32, 5]).min(), rtol=1e-6)


def test_a_budget_of_evaluations_also_limits_the_work_that_it_does_not_count():
    formula = "sum(tanh(x[1:] - x[:-1] - 0.3)^2) + mean(abs(x))"
    variables = {"x": {"low": -9, "high": 9, "size": 25}}
    spec = {"kind": "optimize", "objective": {"minimize": formula}, "variables": variables}
    spec = parse_spec(spec | {"stop": {"evaluations": 30_000}, "seed": 0}).resolve(Local())
    search = search_of(spec, Local()).run()
    tallies = search.optimizer.tallies
    assert search.incumbent.evaluations == 30_000
    assert sum(tallies[name].work for name in ("engine", "restart", "hop")) < 1e5


def test_a_function_with_one_minimum_ends_soon_and_a_plateau_does_not():
    def bowl(x):
        return np.cosh(x - 1).sum(axis=1) + (x[:, 0] - x[:, 1]) ** 2 + x.sum(axis=1) ** 2 / 9

    def well(x):
        return np.minimum(((x - 3) ** 2).sum(axis=1), 0.5)

    found = swarm.minimize(bowl, [(-5, 5)] * 5, seed=0)
    assert (found.stopped_by, found.evaluations < 20_000) == ("converged", True)
    assert all(swarm.minimize(well, [(-5, 5)] * 4, seed=seed).value < 1e-9 for seed in (0, 2))
    assert swarm.minimize(lambda x: 0 * x[:, 0], [(0, 1)] * 2, seed=0).stopped_by == "evaluations"


def test_groups_are_the_variables_that_interact():
    def cost(x):
        return x[0] * x[3] + np.sin(x[3] * x[5]) + x[1] ** 2 + np.hypot(x[2], x[4])

    base = np.linspace(0.1, 0.9, 6)
    run = Grouping(Task(np.outer([0.0, 1], np.ones(6)), np.zeros(6)), Random(0), base, cost(base))
    while not run.finished:
        run.tell(cost(run.ask(0.0)))
    assert [group.tolist() for group in run.groups()] == [[0, 3, 5], [1], [2, 4]]


@pytest.mark.parametrize("stop", [{"evaluations": 5000}, {"iterations": 1000}])
def test_bounds_that_stand_for_none_with_a_budget(stop):
    found = swarm.minimize("sum((x - 3)^2)", [(-1e100, 1e100)] * 2, seed=0, **stop)
    np.testing.assert_allclose(found.x, 3)


def test_a_pair_is_no_variable():
    with pytest.raises(ValueError, match=r"variables\.x: expected a mapping"):
        solve({"kind": "optimize", "objective": {"minimize": "x"}, "variables": {"x": [0, 1]}})
