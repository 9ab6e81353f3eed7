import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarm
from harness import filter_models, gpu_cases
from swarm import threads
from swarm.filters import large_clouds
from swarm.formula import fusion
from swarm.ode.solver import Request
from workers.queue import core_table


@given(st.integers(0, 500), st.integers(1, 40), st.integers(1, 9))
def test_ranges_cover_everything_once_and_start_on_units(count, unit, most):
    ranges = []
    with threads.limit(most):
        threads.split(lambda *ends: ranges.append(ends), count, 1e9, unit)
    assert [i for ends in sorted(ranges) for i in range(*ends)] == [*range(count)]
    assert all(start % unit == 0 for start, _ in ranges)


def test_parts_run_side_by_side_and_come_back_in_order():
    barrier = threading.Barrier(3, timeout=60)
    with threads.limit(3):
        assert threads.parallel_map(lambda x: (barrier.wait(), x)[1], "abc") == [*"abc"]


def test_small_work_and_work_within_a_part_stay_on_their_thread():
    def owners(nanoseconds):
        return set(threads.parallel_map(lambda _: threading.get_ident(), range(99), nanoseconds))

    with threads.limit(4):
        assert owners(1000) == {threading.get_ident()}
        assert [*map(len, threads.parallel_map(owners, [1e9] * 8))] == [1] * 8


def test_the_error_is_the_one_that_a_single_thread_meets():
    barrier = threading.Barrier(3, timeout=60)

    def fail(place):
        barrier.wait()
        raise ValueError(place)

    with threads.limit(3), pytest.raises(ValueError, match="0"):
        threads.parallel_map(fail, range(3))


def test_threads_share_numpys_error_state():
    with threads.limit(4), np.errstate(divide="ignore"):
        assert set(threads.parallel_map(lambda _: np.geterr()["divide"], range(99))) == {"ignore"}


def test_a_job_takes_the_idle_cores_and_gives_them_back(monkeypatch):
    monkeypatch.setattr(core_table, "cores", lambda: 16)
    with core_table.new_table(3) as file:
        first, second = (core_table.CoreTable(file.fileno(), place, None) for place in (0, 1))
        capped = core_table.CoreTable(file.fileno(), 2, 3)
    assert first.grant(100) == 16
    assert (second.grant(1), first.grant(100)) == (1, 15)
    assert (second.grant(100), first.grant(100)) == (8, 8)
    second.release()
    assert (capped.grant(100), first.grant(100)) == (3, 13)
    capped.release()
    assert first.grant(100) == 16


def in_threads(work):
    """The results of `work` with one thread and with several."""
    results = []
    for count in (1, 2, 5):
        with threads.limit(count):
            results.append(work())
    return results


@pytest.mark.parametrize("algorithm", ["pso", "gwo"])
@pytest.mark.parametrize(("variables", "population"), [(40, 203), (301, 270)])
def test_a_swarm_is_the_same_in_any_number_of_threads(
    algorithm, variables, population, monkeypatch
):
    def search():
        found = swarm.minimize(
            "sum((x - 1)^2 - cos(5*x))", [(-4, 5)] * variables, algorithm, 9 * population, 3,
            params={"population": population},
        )  # fmt: skip
        return found.value, *found.x

    small = search()
    monkeypatch.setattr(threads, "WORTHWHILE", 1)
    assert in_threads(search) == [small] * 3


def test_a_formula_is_the_same_in_any_number_of_threads_and_once_it_is_fused(monkeypatch):
    def search():
        found = gpu_cases.searched("sum(abs(x[0]*exp(x[1]*t) - t))", 2, "ga", 7, 5, data)
        return np.concatenate(found).tolist()

    data = {"t": np.linspace(0, 1, 999)}
    small = search()
    monkeypatch.setattr(threads, "WORTHWHILE", 1)
    assert in_threads(search) == [small] * 3
    monkeypatch.setattr(fusion, "PATIENCE_SECONDS", 1e-9)
    monkeypatch.setattr(fusion, "_kernels", {})
    assert in_threads(search) == [small] * 3
    assert len(fusion._kernels) == 1


def test_equations_are_the_same_in_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(threads, "WORTHWHILE", 1)
    ode = {"x": ("b", "(a - y)*x"), "y": (1, "(x - 2)*y + sin(time)")}
    solver = gpu_cases.solver_of(ode, "ab", [1, 2], events=[{"at": "a", "set": {"x": "x + a"}}])
    values = np.random.default_rng(0).uniform(0.5, 3, (2, 101))
    request = Request(values, np.zeros(101, int), np.arange(2), np.arange(2), 1e-6)
    first, *others = in_threads(lambda: [part.tolist() for part in solver.solve(request)[:2]])
    assert others == [first] * 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "method",
    [
        {"algorithm": "bootstrap", "params": {"particles": 9001, "resampler": "stratified"}},
        {"algorithm": "whale-guided", "params": {"particles": 701}},
        {"params": {"particles": 5000}},
    ],
)
def test_a_large_cloud_is_the_same_in_any_number_of_threads_and_agrees_with_a_small(
    method, monkeypatch
):
    def estimates():
        table = filter_models.run(model, {"z": [3, np.nan, 0.2, 500, 9]}, **method).tables
        return np.array([x for x in table["estimates"].values() if x.dtype == float])

    model = filter_models.growth()
    small = estimates()
    monkeypatch.setattr(threads, "WORTHWHILE", 1)
    monkeypatch.setattr(large_clouds, "LEAST_WORK", 1)
    first, *others = in_threads(estimates)
    np.testing.assert_array_equal(others, [first] * 2)
    np.testing.assert_allclose(first, small, rtol=1e-7, atol=1e-7)
