"""Every kind resumes from the store after a crash, with the result of an undisturbed run."""

import json
import sqlite3
from contextlib import suppress

import pytest

from swarm import driver
from tests.service.specs import every_kind
from workers.kinds import KINDS, parse_spec
from workers.kinds.local import Local
from workers.queue.attempt import Attempt
from workers.queue.broker import connect
from workers.queue.execution import execute
from workers.settings import Settings
from workers.sources import StoredSources
from workers.store import jobs, leases, recovery
from workers.store.migrate import open_database
from workers.store.schema import new_id
from workers.submission import Submitter
from workers.tables import convert


class Crash(BaseException):
    pass


class Doomed(Attempt):
    """Dies just after its first checkpoint of new work. A resumed job reports before doing any."""

    saves = 0

    def _save(self, snapshot):
        assert super()._save(snapshot)
        self.saves += 1
        if self.saves > bool(self.checkpoint):
            raise Crash
        self._save_at = 0  # at the next report, however long this one took
        return True


def timeless(document):
    if isinstance(document, dict):
        return {name: timeless(value) for name, value in document.items() if name != "seconds"}
    return list(map(timeless, document)) if isinstance(document, list) else document


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_two_crashes_change_nothing(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(driver, "POLL_SECONDS", 0.004)  # well within the shortest run
    settings = Settings(
        data_dir=tmp_path, database_url=None, broker_url=None, checkpoint_seconds=1e-9
    )
    database, data = open_database(settings), every_kind(effort=1000)[kind]
    job = Submitter(database, connect(settings), settings).submit("ann", data, new_id())
    attempts = []
    while lease := leases.claim(database, "worker", 600):
        sources = StoredSources(database, "ann", settings.limits)
        attempts.append((Doomed if len(attempts) < 2 else Attempt)(lease, sources, settings, "v"))
        with suppress(Crash):
            execute(attempts[-1], lambda: parse_spec(json.loads(job.spec)))
        recovery.release_worker(database, "worker", "crashed", attempts=3)
    assert all(vars(attempt).get("checkpoint") for attempt in attempts[1:3]), "it was not read"
    if not job.parts:  # A comparison counts only whole runs.
        assert attempts[1].progress.fraction > attempts[0].progress.fraction

    undisturbed = Local().run(parse_spec(data).resolve(Local()))
    result = json.loads(jobs.get(database, "ann", job.id).result)
    assert timeless(result) == timeless(json.loads(undisturbed.result.model_dump_json()))
    for name, table in undisturbed.tables.items():
        stored = convert.from_bytes(jobs.table(database, "ann", job.id, name))
        one, other = (timeless(json.loads(convert.to_json(t))) for t in (stored, table))
        assert one == other, name


@pytest.mark.slow
def test_an_output_that_the_database_refuses_fails_the_job(tmp_path):
    settings = Settings(data_dir=tmp_path, database_url=None, broker_url=None)
    database, data = open_database(settings), every_kind(effort=1)["optimize"]
    data |= {"objective": [{"minimize": "x"}, {"maximize": "x"}], "algorithm": "auto", "params": {}}
    data |= {"variables": {"x": {"low": 0, "high": 1}}, "stop": {"evaluations": 600}}
    job = Submitter(database, connect(settings), settings).submit("ann", data, new_id())
    with database.read() as connection:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 3000)
    sources = StoredSources(database, "ann", settings.limits)
    attempt = Attempt(leases.claim(database, "worker", 600), sources, settings, "v")
    assert execute(attempt, lambda: parse_spec(json.loads(job.spec))) == "failed"
    assert "too big" in jobs.get(database, "ann", job.id).error


@pytest.mark.slow
@pytest.mark.parametrize("defaults", [{}, {"algorithm": "auto", "params": {}}])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("optimize", "compare")])
def test_stored_models_name_no_class_so_that_code_may_move(kind, defaults):
    data = every_kind(effort=1)[kind] | defaults
    if kind == "filter":  # A linear model would get the exact filter.
        data["objective"]["observe"] = {"z": "normal(x^2, 1)"}
    model = Local().run(parse_spec(data).resolve(Local())).model
    assert b"structure" in model
    assert b"$class" not in model
