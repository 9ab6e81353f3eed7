"""When jobs take a GPU, and how they stop, resume and carry on without it."""

import json
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from swarmd_client import Client

import swarm
from harness import filter_models, gpu_cases
from harness.servers import Swarmd
from harness.specs import BOWL
from swarm import driver
from swarm.filters import base
from swarm.gpu import card, offload
from swarm.gpu.offload import Offload, run_on
from swarm.optimizers import choose
from swarm.search.loop import Search, Stop
from workers.kinds import parse_spec
from workers.kinds.local import Local
from workers.queue.attempt import Attempt
from workers.queue.broker import connect
from workers.queue.execution import execute
from workers.settings import Settings
from workers.sources import StoredSources
from workers.store import jobs, leases
from workers.store.migrate import open_database
from workers.store.schema import new_id
from workers.submission import Submitter

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::RuntimeWarning")]

SWARM = BOWL | {"params": {"population": 5}, "stop": {"iterations": 8}, "seed": 1}
FILTER = {
    "kind": "filter",
    "objective": filter_models.one_state(),
    "dataset": {"columns": {"z": [0.3, 1, 2.5, 2, 4]}},
    "algorithm": "bootstrap",
    "params": {"particles": 16},
    "seed": 1,
}


@pytest.fixture(autouse=True)
def report_at_every_step(monkeypatch):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0)
    monkeypatch.setattr(base, "_WORK_PER_STEP", 1)


@dataclass
class Cancelling(Local):
    """Keeps a snapshot of the third report, and cancels there."""

    snapshots: list = field(default_factory=list)

    def proceed(self, progress, snapshot):
        self.snapshots.append(snapshot())
        return len(self.snapshots) < 3


def run(spec, context):
    return context.run(parse_spec(spec).resolve(context)).result


def score(result):
    return getattr(result, "value", None) or result.log_likelihood


@pytest.mark.parametrize("spec", [SWARM, FILTER], ids=["swarm", "filter"])
@pytest.mark.parametrize(("first", "then"), [("cpu", "gpu"), ("gpu", "cpu")])
def test_a_job_is_cancelled_on_one_device_and_resumes_on_the_other(spec, first, then):
    stopped = run(spec, context := Cancelling(device=first))
    assert (stopped.stopped_by, stopped.device) == ("cancelled", first)
    resumed = run(spec, Local(device=then, checkpoint=context.snapshots[-1]))
    assert resumed.device == then
    assert score(resumed) == pytest.approx(score(run(spec, Local())), rel=1e-9)


def test_a_job_whose_card_fails_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    def failing(array, out=None):
        if next(reads) > 12:
            with card._guarded():
                raise MemoryError("out of memory")
        return read(array, out)

    read, reads, restored = card.Array.read, iter(range(999)), []
    monkeypatch.setattr(card.Array, "read", failing)
    restore = Search.restore
    monkeypatch.setattr(
        Search, "restore", lambda *x: (restore(*x), restored.append(x[0].iterations))
    )
    settings = Settings(data_dir=tmp_path, device="gpu", checkpoint_seconds=1e-9)
    monkeypatch.setattr("workers.queue.attempt._CHECKPOINT_SHARE", 1e9)
    database = open_database(settings)
    job = Submitter(database, connect(settings), settings).submit("ann", SWARM, new_id())
    sources = StoredSources(database, "ann", settings.limits)
    attempt = Attempt(leases.claim(database, "worker", 600), sources, settings, "v")
    assert execute(attempt, lambda: parse_spec(json.loads(job.spec))) == "succeeded"

    result = json.loads(jobs.get(database, "ann", job.id).result)
    assert 0 < restored[0] < 8
    assert result["device"] == "cpu"
    assert "the GPU failed (MemoryError: out of memory)" in result["warnings"][-1]
    assert result["value"] == pytest.approx(run(SWARM, Local()).value, rel=1e-9)


def test_only_a_job_that_asked_for_a_card_is_told_that_there_is_none(monkeypatch):
    def absent(simulated):
        raise OSError("no driver")

    monkeypatch.setattr(card, "open_card", absent)
    monkeypatch.setattr(offload, "INSTALLED", True)
    for device, told in [("gpu", True), ("auto", False)]:
        chosen, usage = run_on(device, lambda: Offload("formulas").choose(1e12, 0))
        assert (chosen, usage.device, "no driver" in str(usage.warnings)) == (None, "cpu", told)


def test_a_formula_that_the_card_cannot_run_stays_on_the_processor(monkeypatch):
    monkeypatch.setenv("SWARMD_DEVICE", "gpu")
    for formula, device in [("sum(j0(x))", "cpu"), ("sum(cos(x))", "gpu")]:
        found = swarm.minimize(formula, [(0, 5)], "random", 4, params={"population": 4})
        assert (found.device, found.warnings) == (device, [])


@pytest.fixture
def with_auto(monkeypatch):
    """Runs work as `auto` would on a machine with one core and a real card."""
    monkeypatch.setattr(card, "open_card", lambda simulated: None)
    monkeypatch.setattr(offload, "INSTALLED", True)
    monkeypatch.setattr(offload, "cores", lambda: 1)
    return lambda work: run_on("auto", work)[0]


def test_auto_takes_the_card_once_that_would_have_paid_for_compiling(with_auto):
    def choices(*batches):
        model = gpu_cases.search_of("sum(x)", 1, "pso", 1, 2).objective.formulas.offload
        return [model.choose(*batch) is not None for batch in batches]

    second, launch = 1e9, 1e6
    assert with_auto(lambda: choices(*[(second, launch)] * 7)) == [False] * 4 + [True] * 3
    assert with_auto(lambda: choices((second, launch, 10), (launch, launch))) == [True, False]
    assert not any(with_auto(lambda: choices(*[(launch, launch, 1e9)] * 9999)))


def test_a_long_search_is_widened_to_fill_the_card(with_auto, monkeypatch):
    def first_population(seconds):
        objective = gpu_cases.search_of("sum(abs(x))", 2, "pso", 1, 2).objective
        objective.formulas.offload.choose(seconds * 1e9, np.inf)
        search = Search(
            replace(objective, formulas=None), *choose("auto", {}), Stop(evaluations=10**7), 1
        )
        search.optimizer.agenda = ["cma"]
        return search.ask().shape[1]

    monkeypatch.setattr("swarm.gpu.formulas.RESIDENT", 8000)
    assert with_auto(lambda: first_population(1)) < 100
    assert with_auto(lambda: first_population(9)) == 1000


def test_two_workers_use_the_card_through_the_service(tmp_path):
    service = Swarmd(tmp_path, "serve", workers=2, device="gpu")
    with service, Client(service.ready(2).url) as client:
        results = [job.wait().result for job in [client.submit(spec) for spec in (SWARM, FILTER)]]
    assert [result["device"] for result in results] == ["gpu", "gpu"]
    assert results[0]["value"] == pytest.approx(run(SWARM, Local()).value, rel=1e-9)
