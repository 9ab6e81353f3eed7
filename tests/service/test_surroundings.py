"""Databases, brokers and machines that are not as they are in development."""

import shutil
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import pytest
import redis
from sqlalchemy import event

from harness.servers import Redis, Swarmd, free_port, until
from service import requirements
from swarm.errors import InputError
from swarm.threads import cpu_quota
from tests.probe import chain
from tests.service.neighbours import PGBOUNCER, certificate, pgbouncer, running
from tests.service.specs import BOWL, LINE, probe
from workers.queue.broker import connect
from workers.settings import Settings
from workers.store import backup
from workers.store.leases import claim
from workers.store.schema import State
from workers.store.transitions import Ending


def serves_jobs(api, count=1):
    """Whether jobs with any text can be stored, claimed and ended, several at once."""

    def one(_):
        job = api.post("/v1/jobs", json=LINE | {"labels": ["Ω 温度"]}).json()
        claim(api.database, job["id"], 60).finish(Ending(State.SUCCEEDED, "{}"), 0)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(one, range(count)))
    jobs = api.get("/v1/jobs", params={"label": "Ω 温度"}).json()["items"]
    return [(j["state"], j["spec"]["labels"]) for j in jobs] == [("succeeded", ["Ω 温度"])] * count


def test_pgbouncer_in_transaction_mode(idle_api, postgres, require):
    require(PGBOUNCER, "PgBouncer")
    with pgbouncer(postgres.new_database()) as url:
        assert serves_jobs(idle_api(database_url=url), 40)


def test_a_sql_ascii_database_works_and_a_latin_one_is_refused_at_the_start(idle_api, postgres):
    assert serves_jobs(idle_api(database_url=postgres.new_database("SQL_ASCII")))
    with pytest.raises(InputError, match="encoding is LATIN1"):
        idle_api(database_url=postgres.new_database("LATIN1"))


def test_sqlite_without_returning_works_and_an_ancient_one_is_refused(idle_api, monkeypatch):
    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 34, 1))
    api, statements = idle_api(), []
    event.listen(api.database.engine, "before_cursor_execute", lambda *a: statements.append(a[2]))
    assert serves_jobs(api)
    assert {"RETURNING" in statement for statement in statements} == {False}
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 7, 17))
    with pytest.raises(InputError, match=r"needs 3\.26"):
        idle_api()


def test_a_job_outlasts_a_read_only_database(postgres, tmp_path):
    url = postgres.new_database()

    def read_only(state):
        with psycopg.connect(url, autocommit=True) as connection:
            name = connection.info.dbname
            connection.execute("SET default_transaction_read_only = off")
            connection.execute(f"ALTER DATABASE {name} SET default_transaction_read_only = {state}")
            if state == "on":  # Sessions keep the setting that they began with.
                connection.execute(
                    "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
                    " WHERE datname = current_database() AND pid <> pg_backend_pid()"
                )

    with Swarmd(tmp_path, "serve", probe=True, workers=1, database_url=url) as service:
        job = service.under_way(service.ready().submit(probe(steps=150, pause=0.01)))
        read_only("on")
        until(lambda: "waiting for the database" in service.log)
        assert service.http.post("/v1/jobs", json=BOWL).status_code == 503
        assert service.get(job)["state"] == "running"
        read_only("off")
        assert service.get(job, 100)["result"]["values"] == [chain(0, 150)]
        until(lambda: service.http.post("/v1/jobs", json=probe()).is_success)
    assert "Traceback" not in service.log


@pytest.mark.slow
def test_a_full_disk_is_cleared_through_the_api(tmp_path):
    mount = 'mkdir -p disk && mount -t tmpfs -o size=60m tmpfs disk && exec "$@"'
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, "sh"]
    if not shutil.which("unshare") or subprocess.run([*wrapper, "true"], cwd=tmp_path).returncode:
        pytest.skip("this user cannot mount a small disk in a namespace of its own")
    with Swarmd(tmp_path, "serve", wrapper=wrapper, workers=0, data_dir="disk") as service:
        http = service.ready(0).http
        disk = Path(f"/proc/{service.process.pid}/root{tmp_path}/disk")

        def upload():
            return http.post("/v1/datasets", files={"file": b"x\n" + b"1\n" * 100_000})

        made = []
        while (answer := upload()).is_success:
            made.append(answer.json()["id"])
        assert (answer.status_code, "space" in answer.text, len(made) > 30) == (503, True, True)
        with suppress(OSError):  # Another program takes what is left.
            (disk / "other").write_bytes(bytes(60 * 2**20))
        assert shutil.disk_usage(disk).free == 0
        assert {http.delete(f"/v1/datasets/{id}").status_code for id in made} == {204}
        assert (disk / "swarmd.db").stat().st_size < 3e6
        assert upload().is_success


@pytest.mark.slow
def test_streams_past_the_limit_on_open_files_are_refused_in_words(tmp_path):
    wrapper = ["sh", "-c", 'ulimit -n 300 && exec "$@"', "sh"]
    with Swarmd(tmp_path, "serve", wrapper=wrapper, workers=0) as service, ExitStack() as stack:
        job = service.ready(0).submit(BOWL)

        def connected():
            address = "127.0.0.1", service.http.base_url.port
            return stack.enter_context(socket.create_connection(address, timeout=60))

        def follow():
            stream = connected()
            stream.sendall(
                f"GET /v1/jobs/{job['id']}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
            )
            return stream.recv(12)[-3:]

        assert [follow() for _ in range(320)] == [b"200"] * 100 + [b"429"] * 220
        assert service.get(job)["state"] == "queued"
        silent = [connected() for _ in range(60)]
        assert b"ulimit -n" in silent[-1].recv(1000)
    assert "too many open requests" in service.log


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "trusted", "reached"),
    [("127.0.0.1", True, True), ("127.0.0.1", False, False), ("localhost", True, False)],
)
def test_tls_to_redis_is_verified(tmp_path, require, host, trusted, reached):
    require(Redis.program, "Redis")
    (own, key), port, password = certificate(tmp_path), str(free_port()), "p@ss/w:rd#%41"
    options = ["--port", "0", "--bind", "127.0.0.1", "--tls-port", port, "--requirepass", password]
    options += ["--tls-cert-file", own, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with running([Redis.program, "--save", "", *options], int(port), cwd=tmp_path):
        url = f"rediss://{host}:{port}/0" + f"?ssl_ca_certs={own}" * trusted
        broker = connect(Settings(broker_url=url, broker_password=password))
        broker.notify()
        with suppress(redis.ConnectionError), broker.celery.connection_for_read() as workers_own:
            workers_own.channel().client.lpush("swarmd", "through kombu")
        with redis.Redis("127.0.0.1", port, password=password, ssl=True, ssl_ca_certs=own) as look:
            assert look.llen("swarmd") == 2 * reached


@pytest.mark.parametrize("name", ["CELERY_BROKER_URL", "CELERY_BROKER_READ_URL"])
def test_another_applications_celery_settings_are_ignored(monkeypatch, name):
    monkeypatch.setenv(name, "memory://")
    celery = connect(Settings(broker_url=None)).celery
    assert celery.conf.broker_read_url == "embedded://localhost"


@pytest.mark.slow
def test_a_job_is_accepted_whatever_the_broker_does(idle_api):
    api = idle_api(broker_url=f"redis://127.0.0.1:{free_port()}/0")
    assert api.post("/v1/jobs", json=BOWL).status_code == 202


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000\n"}, 1.5),
        ({"cpu.max": "max 100000\n"}, float("inf")),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, float("inf")),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cpu_quota(tmp_path) == cores


def test_a_cpu_without_avx2_is_told_what_to_install(monkeypatch):
    monkeypatch.setattr(requirements, "_lacks_avx2", lambda: True)
    with pytest.raises(InputError, match="rtcompat"):
        requirements.check()


@pytest.mark.slow
def test_a_trial_newer_than_a_restore_cannot_be_told_to_another_point(idle_api, tmp_path):
    api = idle_api()
    spec = {"variables": BOWL["variables"], "algorithm": "random"}
    path = api.post("/v1/studies", json=spec).headers["Location"]

    def ask():
        return api.post(f"{path}/ask", json={"count": 12}).json()["trials"]

    def tell(trial):
        return api.post(f"{path}/tell", json={"trials": [{"id": trial["id"], "value": 1}]})

    older = ask()
    backup.save(api.database, file := tmp_path / "backup.db")
    newer = ask()
    assert tell(newer[0]).is_success
    with file.open("rb") as content, backup.opened(content) as saved:
        backup.restore(saved, api.database)
    assert {trial["id"] for trial in ask()}.isdisjoint(trial["id"] for trial in newer)
    assert tell(newer[1]).status_code == 422
    assert tell(older[0]).json()["evaluations"] == 1
