import datetime
import re
import socket
import threading
from uuid import uuid4

import httpx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from swarmd_client import (
    Client,
    Interrupted,
    JobFailedError,
    RefusedError,
    SwarmdError,
    UnreachableError,
)

from tests.service.specs import BOWL, ENDLESS, LINE

PROBLEM = {"Content-Type": "application/problem+json"}


class Faulty(httpx.HTTPTransport):
    """A real connection, on which `fault(request, answer)` may replace an answer, or raise."""

    def __init__(self, fault):
        super().__init__()
        self.fault = fault

    def handle_request(self, request):
        answer = super().handle_request(request)
        answer.read()
        return self.fault(request, answer) or answer


@pytest.fixture
def lossy(served):
    """A client that loses the first answer to every request, after the service has acted on it."""
    seen = []

    def lose(request, _):
        if request not in seen:
            seen.append(request)
            raise httpx.ReadError("connection reset")

    return Client(served.url, key="", transport=Faulty(lose))


def test_tables_and_predictions_come_as_frames(client):
    job = client.run(LINE, pd.DataFrame({"x": [0, 1, 2, 3], "y": [5, 4, None, 2]}))
    assert job.result["best"] == pytest.approx({"a": -1, "b": 5})
    assert job.table("residuals", pd.DataFrame)["observed"].tolist() == [5, 4, 2]
    assert job.table("residuals", pl.DataFrame)["row"].to_list() == [1, 2, 4]
    uploads = list(client.datasets())
    assert job.predict({"x": 10})["y"] == pytest.approx([-5])
    answer = job.predict(np.array([[1.0], [2.0]]), pd.DataFrame, names=["x"])
    assert answer["y"].tolist() == pytest.approx([4, 3])
    with pytest.raises(RefusedError, match="'x'"):
        job.predict({"z": [1]})
    assert list(client.datasets()) == uploads
    assert len(job.predict(uploads[0])["y"]) == 4
    assert list(client.datasets()) == uploads


@pytest.mark.parametrize(
    ("rows", "requests"),
    [
        ({"x": [1, 2.5]}, 1),
        (pl.DataFrame({"x": np.float32([0.1, 2]), "n": [1, 2]}), 1),
        ({"x": [1, None]}, 3),
        ({"x": np.ma.masked_array([1.0, 2.0], [False, True])}, 3),
        ({"x": [1, np.nan], "note": ["a", "b"]}, 3),
        ({"x": np.arange(10_001)}, 3),
    ],
)
def test_a_few_numbers_are_predicted_in_one_request_as_an_upload_would_be(client, rows, requests):
    job, sent = client.run(LINE), []
    expected = job.predict(client.upload(rows))
    client.http.event_hooks["request"].append(sent.append)
    assert (job.predict(rows), len(sent)) == (expected, requests)


AWKWARD = {
    "file": [0.1 + 0.2, None, 1e-300],
    "a/b, µ": ["007", None, "NA"],
    "on": [True, False, None],
}


@pytest.mark.parametrize(
    "make", [dict, pd.DataFrame, pl.DataFrame, lambda c: pd.DataFrame(c).convert_dtypes()]
)
def test_an_upload_keeps_every_name_digit_label_and_gap(client, make):
    assert client.upload(make(AWKWARD)).preview.to_dict() == AWKWARD | {"on": [1, 0, None]}


@pytest.mark.parametrize(
    ("data", "columns"),
    [
        (np.array([[1, 2, 3]]), {"c1": [1], "c2": [2], "c3": [3]}),
        ([[1, "a"], [2, "b"]], {"c1": [1, 2], "c2": ["a", "b"]}),
        (np.array([1 + 2j, 3j]), {"I": [1, 0], "Q": [2, 3]}),
        (np.array([(1, 2.5)], [("n", int), ("x", float)]), {"n": [1], "x": [2.5]}),
        (np.ma.masked_equal([[1, 2], [-999, 4]], -999), {"c1": [1, None], "c2": [2, 4]}),
        (pd.Series([1, 2], name="z"), {"z": [1, 2]}),
        (pd.DataFrame({0: pd.Categorical(["a", None])}), {"0": ["a", None]}),
        ({"day": [datetime.date(2024, 1, 31)]}, {"day": ["2024-01-31"]}),
        ({"label": ["a", np.nan]}, {"label": ["a", None]}),
    ],
)
def test_arrays_become_columns(client, data, columns):
    assert client.upload(data).preview.to_dict() == columns


@pytest.mark.parametrize(
    ("data", "names", "words"),
    [
        ({"x": [1, 2], "y": [1]}, None, r"'y' has the shape \(1,\), not \(2,\)"),
        (np.zeros((2, 2, 2)), None, "expected a table"),
        (np.zeros((2, 2)), ["x"], "1 names were given for 2 columns"),
        (np.zeros((2, 2)), ["x", "x"], "same name"),
        ({}, None, "no rows"),
        (pd.DataFrame({"x": []}), None, "no rows"),
        ("table.csv", ["x"], "names its own columns"),
    ],
)
def test_what_is_no_table_is_refused(client, data, names, words):
    with pytest.raises(ValueError, match=words):
        client.upload(data, names=names)


def test_a_file_goes_with_its_options_and_comes_back_with_warnings(client, tmp_path):
    (file := tmp_path / "loads.csv").write_text("x;x\n1,234;2\n")
    with pytest.warns(UserWarning, match="loads.csv: column 2 repeats"):
        dataset = client.upload(file, decimal=",", header=True, sheet=None)
    assert dataset.preview.to_dict() == {"x": [1.234], "x_2": [2]}


def test_a_spec_may_hold_numpy_values_and_is_left_as_it_was(client):
    columns = {"x": np.arange(4), "y": np.array([1, 3, np.nan, 7])}
    spec = LINE | {"dataset": {"columns": columns}, "seed": np.int64(3)}
    assert client.run(spec).result["skipped_rows"] == 1
    assert client.validate(spec, {"x": [1, 2], "y": [1, 2]})["dataset"]["id"]
    assert spec["dataset"]["columns"] is columns


def test_data_goes_to_the_problems_that_lack_it(client):
    mine, own = client.upload(LINE["dataset"]["columns"]), client.upload({"x": [1, 2], "y": [1, 2]})

    def datasets(**problems):
        spec = {"kind": "compare", "objective": {"problems": problems}}
        spec = client.validate(spec | {"algorithms": [{"algorithm": "pso"}]}, mine)
        return [(p["dataset"] or {}).get("id") for p in spec["objective"]["problems"].values()]

    having, lacking = LINE | {"dataset": own}, LINE | {"dataset": None}
    assert datasets(a=having, b=lacking, c=BOWL) == [own.id, mine.id, None]
    assert datasets(a=having, c=BOWL) == [mine.id, None]


def test_errors_carry_the_services_explanation(client):
    with pytest.raises(RefusedError, match="did you mean 'sin'") as refused:
        client.run(BOWL | {"objective": {"minimize": "1 + sinn(x[0])"}})
    error = refused.value
    assert (error.status, error.field, error.position) == (422, "objective.minimize", 4)
    with pytest.raises(JobFailedError, match="valid") as failed:
        client.run(BOWL | {"objective": {"minimize": "sqrt(x[0] - 9)"}})
    assert failed.value.job.state == "failed"
    with pytest.raises(RefusedError, match="unknown job"):
        client.job("nothing?wait=1")


def test_lost_answers_make_no_second_job_or_trial(lossy, client):
    label = uuid4().hex
    job = lossy.run(BOWL | {"labels": [label]})
    assert [found.id for found in client.jobs(label=label)] == [job.id]
    job.delete()
    assert not list(client.jobs(label=label))
    study = lossy.minimize(lambda x: x, {"x": (0, 1)}, evaluations=2, labels=[label])
    assert [found.id for found in client.studies(label=label)] == [study.id]
    assert study.table("trials")["offers"] == [1, 1]


def test_your_own_key_finds_the_job_again_even_with_data(lossy, client):
    key, rows, before = uuid4().hex, LINE["dataset"]["columns"], len(list(client.datasets()))
    first, second = (each.submit(LINE, rows, idempotency_key=key) for each in (lossy, client))
    assert (second.id, len(list(client.datasets()))) == (first.id, before + 1)


def test_a_busy_service_is_given_the_time_it_asks_for_until_patience_ends(monkeypatch):
    now = [0.0]
    clock = type(
        "Clock", (), {"monotonic": lambda: now[-1], "sleep": lambda s: now.append(now[-1] + s)}
    )
    monkeypatch.setattr("swarmd_client.connection.time", clock)
    busy = httpx.MockTransport(
        lambda _: httpx.Response(
            429, json={"detail": "full"}, headers=PROBLEM | {"Retry-After": "7"}
        )
    )
    with pytest.raises(UnreachableError, match="full"):
        Client(transport=busy, patience=30).submit(BOWL)
    assert min(np.diff(now[:-1])) >= 7
    assert now[-1] == pytest.approx(30)


def test_a_wrong_address_fails_at_once_and_shows_no_secret(caplog):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UnreachableError, match=f"at http://{address}: "):
            Client(f"http://ann:secret@{address}").job("x")
    assert not caplog.records
    with pytest.raises(RefusedError) as refused:
        Client(address, key="secret\nkey")
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize("answer", [{"html": "<p>"}, {"json": {"hello": 1}, "status_code": 404}])
def test_another_kind_of_server_is_called_so(answer):
    other = httpx.MockTransport(lambda _: httpx.Response(**{"status_code": 200} | answer))
    with pytest.raises(UnreachableError, match="no swarmd"):
        Client(transport=other).job("x")


def test_the_key_is_sent_from_the_environment(monkeypatch):
    monkeypatch.setenv("SWARMD_API_KEY", "swarmd_abc\n")
    assert Client().http.headers["Authorization"] == "Bearer swarmd_abc"
    assert "Authorization" not in Client(key="").http.headers


def test_ctrl_c_during_submission_leaves_no_job_running(served, client):
    label, interrupts = uuid4().hex, [KeyboardInterrupt]

    def interrupt(*_):
        if interrupts:
            raise interrupts.pop()

    with pytest.raises(Interrupted) as raised:
        Client(served.url, key="", transport=Faulty(interrupt)).run(ENDLESS | {"labels": [label]})
    assert [(j.id, j.state) for j in client.jobs(label=label)] == [
        (raised.value.job.id, "cancelled")
    ]


def test_waiting_shows_the_best_value_and_the_time_left(client, served, capsys):
    job = client.submit(ENDLESS)
    served.under_way(job.document)
    with pytest.raises(TimeoutError, match="still running"):
        job.wait(0.5, progress=True)
    assert job.cancel().result["value"] == pytest.approx(2, abs=0.1)
    assert re.search(r"running +\d+% \|.*best 2.*, [\d,]+ \w+ left", capsys.readouterr().err)


def test_jobs_are_listed_across_pages(client):
    label = uuid4().hex
    spec = BOWL | {"stop": {"evaluations": 1}, "labels": {"batch": label}}
    ids = [client.submit(spec).id for _ in range(5)]
    client.http.params = {"limit": 2}
    assert [job.id for job in client.jobs(label=f"batch={label}")] == ids[::-1]


def test_minimize_calls_the_function_with_each_kind_of_variable(client):
    calls = []

    def function(x, n, rate):
        calls.append((float(np.sum(x**2)) + n + rate, x, n))
        return np.float64(calls[-1][0])

    variables = {"x": {"low": -1, "high": 1, "size": 2}, "rate": (0, 1)}
    variables["n"] = {"type": "integer", "low": 0, "high": 3}
    study = client.minimize(function, variables, evaluations=12, algorithm="pso", seed=1)
    value, x, n = min(calls, key=lambda call: call[0])
    assert (len(calls), study.state, study.value, type(n)) == (12, "succeeded", value, int)
    assert (study.best["x"].tolist(), study.best["n"]) == (x.tolist(), n)


def test_workers_evaluate_at_once_and_share_the_budget(client):
    together, points = threading.Barrier(3, timeout=30), []

    def function(x):
        points.append(x)
        together.wait()
        return x

    study = client.minimize(
        function, {"x": (0, 1)}, evaluations=6, workers=3, direction="maximize", algorithm="random"
    )
    assert (len(set(points)), study.evaluations, study.value) == (6, 6, max(points))


def test_several_values_give_a_front(client):
    options = {"direction": ["minimize", "maximize"], "evaluations": 6}
    study = client.minimize(lambda x: (x, x**2), {"x": (0, 1)}, **options)
    front = study.table("pareto", pd.DataFrame)
    assert len(front) == 6
    assert front["objective_2"].tolist() == pytest.approx(front["x"] ** 2)


def test_a_study_outlives_failures_and_exceptions(client):
    answers = iter([np.nan, None, ZeroDivisionError, 3.0, KeyError, 1.0, 2.0])

    def function(x):
        if isinstance(answer := next(answers), type):
            raise answer
        return answer

    with pytest.raises(KeyError) as raised:
        client.minimize(
            function, {"x": (0, 1)}, evaluations=7, algorithm="random", catch=ZeroDivisionError
        )
    study = client.study(re.search(r"study\('(\w+)'\)", raised.value.__notes__[0])[1])
    assert (study.evaluations, study.value) == (5, 3)
    assert study.optimize(function).table("trials")["value"] == [None, None, None, 3, None, 1, 2]
    with pytest.raises(SwarmdError, match="none of the 2 trials"):
        client.minimize(lambda x: None, {"x": (0, 1)}, evaluations=2, algorithm="random")
