"""What one owner's heavy use does to another's reads and short jobs, and to the API's memory.

python -m benchmarks.sharing [--cluster] [--full] [CASE ...]

Each case is watched until it ends, for 15 seconds at most; with --full, for 2 minutes. Unless cases
are named, it runs the two that are hardest on the workers, or with --full all. The heavy owner's
client is a process of its own, on the same cores as the service. It needs Linux.
"""

import io
import json
import multiprocessing
import socket
import sqlite3
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from harness.servers import Postgres, Redis, Swarmd, until
from harness.specs import BOWL, ENDLESS, LINE
from workers.settings import Settings
from workers.store import blobs, heartbeats, jobs, keys, schema
from workers.store.migrate import open_database
from workers.tables import convert

QUEUE = 400
READ_SECONDS = 0.04
STUDY = {"variables": {"x": {"low": 0, "high": 1, "size": 5}}}


@dataclass
class Heavy:
    """The heavy owner, and what it has stored."""

    url: str
    key: str
    folder: Path
    hanging: str
    dataset: str = ""
    job: str = ""

    def client(self) -> httpx.Client:
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=600, trust_env=False)


def at_once(count: int, request: Callable[[], httpx.Response]) -> None:
    with ThreadPoolExecutor(count) as pool:
        for answer in pool.map(lambda _: request(), range(count)):
            answer.raise_for_status()


def nothing(heavy: Heavy, http: httpx.Client) -> None:
    """Nothing, for comparison"""
    time.sleep(2)


def submits(heavy: Heavy, http: httpx.Client) -> None:
    """16 fits of one 100 MB dataset"""
    spec = LINE | {"dataset": {"id": heavy.dataset}}
    at_once(16, lambda: http.post("/v1/jobs?wait=600", json=spec))


def inline(heavy: Heavy, http: httpx.Client) -> None:
    """8 validations of 15 MB of inline data"""
    x = np.random.default_rng(0).random(390_000).tolist()
    body = json.dumps(LINE | {"dataset": {"columns": {"x": x, "y": x}}}).encode()
    at_once(8, lambda: http.post("/v1/jobs/validate", content=body))


def download(heavy: Heavy, http: httpx.Client) -> None:
    """A table of 166 MB, as CSV and as JSON"""
    for format in ("csv", "json"):
        with http.stream("GET", f"/v1/jobs/{heavy.job}/tables/large?format={format}") as answer:
            assert sum(map(len, answer.iter_raw())) > 160e6


def predictions(heavy: Heavy, http: httpx.Client) -> None:
    """Predictions for the 100 MB dataset"""
    body = {"dataset": {"id": heavy.dataset}}
    with http.stream("POST", f"/v1/jobs/{heavy.job}/predict?format=csv", json=body) as answer:
        assert sum(map(len, answer.iter_raw())) > 50e6


def plots(heavy: Heavy, http: httpx.Client) -> None:
    """16 plots as PNG"""
    at_once(16, lambda: http.get(f"/v1/jobs/{heavy.job}/plots/fit.png"))


def columns(heavy: Heavy, http: httpx.Client) -> None:
    """An upload of 100,000 columns"""
    rows = [[f"c{n}" for n in range(100_000)], *[["1.5"] * 100_000] * 3]
    file = "\n".join(map(",".join, rows)).encode()
    http.post("/v1/datasets", files={"file": ("wide.csv", file)}).raise_for_status()


def queue(heavy: Heavy, http: httpx.Client) -> None:
    """Long jobs, until the queue is full"""
    while http.post("/v1/jobs", json=ENDLESS).is_success:
        pass
    time.sleep(3)


def callbacks(heavy: Heavy, http: httpx.Client) -> None:
    """300 callbacks to a hanging host"""
    for _ in range(300):
        http.post("/v1/jobs", json=BOWL | {"callback_url": heavy.hanging}).raise_for_status()
    time.sleep(2)


def streams(heavy: Heavy, http: httpx.Client) -> None:
    """1,100 event streams, under 1,024 open files"""
    path = http.post("/v1/jobs", json=ENDLESS).headers["Location"]
    request = f"GET {path}/events HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {heavy.key}\r\n\r\n"
    opened = []
    for _ in range(1100):
        opened.append(socket.create_connection(("127.0.0.1", http.base_url.port)))
        opened[-1].sendall(request.encode())
        assert opened[-1].recv(12)[-3:] in (b"200", b"429")
    time.sleep(2)


def lock(heavy: Heavy, http: httpx.Client) -> None:
    """SQLite's write lock held, with 50 submits waiting"""
    other = sqlite3.connect(heavy.folder / "swarmd.db", timeout=60, check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(3, other.rollback).start()
    at_once(50, lambda: http.post("/v1/jobs", json=BOWL))


def tells(heavy: Heavy, http: httpx.Client) -> None:
    """10,000 non-dominated tells"""
    spec = {"variables": {"x": {"low": 0, "high": 1}}, "direction": ["minimize"] * 2}
    path = http.post("/v1/studies", json=spec).headers["Location"]
    trials = [{"point": {"x": x}, "value": [x, 1 - x]} for x in np.linspace(0, 1, 10_000)]
    http.post(f"{path}/tell", json={"trials": trials}).raise_for_status()


def asks(heavy: Heavy, http: httpx.Client) -> None:
    """24 studies asked for 100 points each"""

    def study() -> httpx.Response:
        path = http.post("/v1/studies", json=STUDY).headers["Location"]
        points = np.random.default_rng(0).random((40, 5))
        trials = [{"point": {"x": x.tolist()}, "value": x @ x} for x in points]
        http.post(f"{path}/tell", json={"trials": trials}).raise_for_status()
        return http.post(f"{path}/ask", json={"count": 100})

    at_once(24, study)


CASES = [nothing, columns, download, predictions, inline, queue, callbacks, streams, lock]
CASES += [submits, plots, tells, asks]


def perform(case: Callable[[Heavy, httpx.Client], None], heavy: Heavy, ready: Any) -> None:
    with heavy.client() as http:
        ready.set()
        case(heavy, http)


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def watch(
    service: Swarmd, path: str, short: dict[str, Any], going: Callable[[], bool]
) -> list[float]:
    """The other owner's 95th percentile of reads and slowest job, and the peak memory."""
    api = psutil.Process(service.process.pid)
    reads, runs, own, total = [], [0.0], [], []

    def run_jobs() -> None:
        while going():
            began = time.perf_counter()
            job = service.run(short)
            assert job["state"] == "succeeded", job
            if job["callback"]:
                until(lambda job=job: service.get(job)["callback"]["state"] == "delivered")
            runs.append(time.perf_counter() - began)
            time.sleep(0.2)

    def weigh() -> None:
        while going():
            with suppress(psutil.NoSuchProcess):
                helpers = service.children("service.helper_process")
                sizes = [process.memory_info().rss for process in (api, *helpers)]
                own.append(sizes[0])
                total.append(sum(sizes))
            time.sleep(0.05)

    with ThreadPoolExecutor(2) as pool:
        others = pool.submit(run_jobs), pool.submit(weigh)
        while going():
            took = time.perf_counter()
            service.http.get(path).raise_for_status()
            took = time.perf_counter() - took
            # A stall also counts for each read that fell due during it.
            reads += np.arange(took, 0, -READ_SECONDS).tolist()
            time.sleep(max(READ_SECONDS - took, 0))
        for other in others:
            other.result()
    return [1000 * np.percentile(reads, 95), max(runs), max(own) / 1e6, max(total) / 1e6]


def prepare(heavy: Heavy, database: Any) -> None:
    """Store the large dataset and table, and have the kernels loaded."""
    chance = np.random.default_rng(0)
    x = chance.random(6_250_000)
    np.savez(file := io.BytesIO(), x=x, y=2 * x + 1)
    with heavy.client() as http:
        heavy.dataset = http.post("/v1/datasets", files={"file": file.getvalue()}).json()["id"]
        heavy.job = http.post("/v1/jobs?wait=600", json=LINE).json()["id"]
        path = http.post("/v1/studies", json=STUDY).headers["Location"]
        for _ in range(8):
            asked = http.post(f"{path}/ask", json={"count": 3}).json()["trials"]
            told = [{"id": trial["id"], "value": sum(trial["point"]["x"])} for trial in asked]
            http.post(f"{path}/tell", json={"trials": told})
    table = convert.to_bytes({name: chance.random(2_160_000) for name in "abcd"})
    with database.write() as connection:
        blobs.put(connection, heavy.job, {f"{blobs.TABLE}large": table})
        tables = json.dumps([*json.loads(jobs.get(database, "ann", heavy.job).tables), "large"])
        connection.execute(schema.jobs.update().filter_by(id=heavy.job).values(tables=tables))


def settle(service: Swarmd, heavy: Heavy, database: Any) -> None:
    """Clear what the last case has left, and have the short job's kernels loaded in each worker."""
    with heavy.client() as http:  # This waits behind whatever its helper still has to do.
        http.post("/v1/jobs/validate", content=b" " * 2**21)
    for left in jobs.page(database, "ann", None, 1000):
        if left.id != heavy.job:
            jobs.remove(database, "ann", left.id)
    until(lambda: len(heartbeats.names(database, idle=True)) == 2, 300)
    runs = {"algorithms": [{"algorithm": "pso"}], "runs": 20}
    service.run({"kind": "compare", "objective": {"problems": {"bowl": BOWL}}} | runs)


def main(*words: str) -> None:
    cluster = "--cluster" in words
    usual, most_seconds = (CASES, 120) if "--full" in words else ([queue, submits], 15)
    cases = [case for case in CASES if case.__name__ in words] or usual
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        hanging = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        receiver = stack.enter_context(HTTPServer(("127.0.0.1", 0), Receiver))
        threading.Thread(target=receiver.serve_forever, daemon=True).start()
        settings: dict[str, Any] = {"data_dir": folder, "database_url": None}
        if cluster:
            settings["database_url"] = stack.enter_context(Postgres(options=())).new_database()
            settings["broker_url"] = stack.enter_context(Redis()).url
        database = open_database(Settings(**settings))
        settings = {name: value for name, value in settings.items() if value}
        settings |= {"callback_hosts": "127.0.0.1", "callback_secret": "secret"}
        wrapper = ["prlimit", "--nofile=1024"]
        service = Swarmd(
            folder, "serve", wrapper=wrapper, workers=2, limits_queued_jobs=QUEUE, **settings
        )
        stack.enter_context(service).ready(2)
        service.http.headers["Authorization"] = f"Bearer {keys.create(database, 'bob')[1]}"
        heavy = Heavy(
            service.url, keys.create(database, "ann")[1], folder, f"http://127.0.0.1:{hanging}/"
        )
        prepare(heavy, database)
        print(f"{'while one owner does this':52} reads, p95  short job      API  with helpers")
        print(f"{'goal':52}{100:8} ms{2:9} s{1500:6} MB")
        path = f"/v1/jobs/{service.run(BOWL)['id']}"
        spawn = multiprocessing.get_context("spawn")
        for case in cases:
            if case is lock and cluster:
                continue
            settle(service, heavy, database)
            client = spawn.Process(target=perform, args=(case, heavy, ready := spawn.Event()))
            client.start()
            ready.wait()
            end = time.monotonic() + most_seconds
            own = {"callback_url": f"http://127.0.0.1:{receiver.server_port}/"}
            short = BOWL | own if case is callbacks else BOWL
            read, job, own_size, whole = watch(
                service,
                path,
                short,
                lambda c=client, end=end: c.exitcode is None and time.monotonic() < end,
            )
            assert not client.exitcode, "the heavy owner's requests failed"
            client.kill()
            client.join()
            # Nobody can write while the lock is held.
            ran = "-" if case is lock else f"{job:.2f} s"
            print(
                f"{case.__doc__:52}{read:8.0f} ms{ran:>11}{own_size:6.0f} MB{whole:11.0f} MB",
                flush=True,
            )
        api = psutil.Process(service.process.pid)
        for process in [api, *api.children()]:
            process.kill()  # It may be in the middle of a long ask.


if __name__ == "__main__":
    main(*sys.argv[1:])
