"""The service through HTTP, embedded and on Redis with PostgreSQL.

python -m benchmarks.service [embedded] [cluster] [--full] [NAME ...]

The names are those of `MEASURES`. Without any it measures latency and throughput, or with --full
everything, which takes some minutes. It needs Linux. The client, the API, the workers and the
servers all share this machine's cores.
"""

import gzip
import http.client
import itertools
import json
import multiprocessing
import resource
import selectors
import socket
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import psutil
from sqlalchemy import insert, select

from harness.servers import Postgres, Redis, Swarmd, until
from harness.specs import ENDLESS, LINE, SPEC_LIMITS, sized
from workers.limits import Limits
from workers.settings import Settings
from workers.store import schema
from workers.store.migrate import open_database

_FORMULAS = itertools.count()


class Rig:
    """Starts services on new databases. With `cluster` they use real servers, which do fsync."""

    def __init__(self, stack: ExitStack, cluster: bool) -> None:
        self.postgres = stack.enter_context(Postgres(options=())) if cluster else None
        self.redis = stack.enter_context(Redis()) if cluster else None

    @contextmanager
    def service(self, workers: int = 2, **settings: object) -> Iterator[Swarmd]:
        if self.postgres:
            settings |= {"database_url": self.postgres.new_database(), "broker_url": self.redis.url}
        with (
            tempfile.TemporaryDirectory() as folder,
            Swarmd(folder, "serve", workers=workers, **settings) as service,
        ):
            yield service.ready(workers)


class Client(http.client.HTTPConnection):
    """A client that takes little from the cores that it shares with the service."""

    def __init__(self, service: Swarmd) -> None:
        super().__init__(service.url.removeprefix("http://"), timeout=300)

    def call(self, path: str, body: object = None) -> Any:
        self.request("POST" if body else "GET", path, json.dumps(body).encode() if body else None)
        response = self.getresponse()
        content = response.read()
        assert response.status == 200, content
        return json.loads(content)

    def run(self, spec: object) -> Any:
        job = self.call("/v1/jobs?wait=300", spec)
        assert job["state"] == "succeeded", job
        return job


def new_job(evaluations: int = 15_000) -> dict[str, Any]:
    """Rastrigin in 30 variables, as a formula that the service has not seen."""
    return {
        "kind": "optimize",
        "objective": {"minimize": f"sum(x**2 - 10*cos(2*pi*x) + 10) + {next(_FORMULAS)}"},
        "variables": {"x": {"low": -5.12, "high": 5.12, "size": 30}},
        "algorithm": "pso",
        "params": {"population": 30},
        "stop": {"evaluations": evaluations},
    }


def timings(action: Callable[[], object], count: int) -> list[float]:
    """Milliseconds, after a call that is not counted."""
    action()
    return [1000 * seconds(action) for _ in range(count)]


def seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def flood(service: Swarmd, jobs: int, clients: int = 8) -> None:
    def client(_: int) -> None:
        connection = Client(service)
        for _ in range(jobs // clients):
            connection.run(new_job())

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(client, range(clients)))


def megabytes(*processes: psutil.Process) -> str:
    return ", ".join(f"{process.memory_info().rss / 1e6:.0f}" for process in processes) + " MB"


def api_of(service: Swarmd) -> psutil.Process:
    return psutil.Process(service.process.pid)


def show(what: str, figure: str, goal: str = "") -> None:
    print(f"  {what:46}{figure}{f'   [{goal}]' if goal else ''}", flush=True)


def ready(rig: Rig) -> None:
    with rig.service(warm_up=True) as service:  # Compiles whatever is not cached.
        times = []
        for _ in range(3):
            service.ready(2).__exit__(None)
            service.__enter__()
            times.append(seconds(lambda: until(lambda: service.answers("/readyz"))))
        show("start to /readyz, 2 workers, median of 3", f"{statistics.median(times):.2f} s", "3 s")
        until(lambda: all(worker.cmdline()[4] in service.log for worker in service.workers()))
        show("warm workers at rest", megabytes(*service.workers()), "300 MB")


def latency(rig: Rig) -> None:
    import pygmo

    class Rastrigin:
        def fitness(self, x: np.ndarray) -> list[float]:
            return [np.sum(x**2 - 10 * np.cos(2 * np.pi * x) + 10)]

        def get_bounds(self) -> tuple[list[float], list[float]]:
            return [-5.12] * 30, [5.12] * 30

    def peer(problem: object) -> float:
        swarm = pygmo.algorithm(pygmo.pso(gen=499))
        return statistics.median(timings(lambda: swarm.evolve(pygmo.population(problem, 30)), 15))

    with rig.service() as service:
        flood(service, 40)
        client = Client(service)
        times = timings(lambda: client.run(new_job()), 200)
        ours, tail = np.percentile(times, [50, 95])
        show("pso 30 x 15,000, POST to result", f"{ours:.1f} ms, 95th percentile {tail:.1f}")
        for name, problem, goal in (
            ("a Python objective", Rastrigin(), "2x"),
            ("all C++", pygmo.rastrigin(30), "1x"),
        ):
            theirs = peer(problem)
            show(f"pygmo in process, {name}", f"{theirs:.1f} ms: {theirs / ours:.2f}x ours", goal)
        path, row = f"/v1/jobs/{client.run(LINE)['id']}/predict", {"columns": {"x": [1.5]}}
        times = timings(lambda: client.call(path, {"dataset": row}), 200)
        show("predict one row of a fit", f"{statistics.median(times):.1f} ms")


def throughput(rig: Rig, jobs: int = 1000) -> None:
    with rig.service() as service:
        flood(service, 80)
        groups = {"the API": [api_of(service)], "workers": service.workers()}
        if rig.postgres:
            server = psutil.Process(rig.postgres.process.pid)
            groups["PostgreSQL"] = [server, *server.children()]

        def used() -> dict[str, float]:
            # A parent's times include those of its children that have ended.
            return {
                name: sum(sum(p.cpu_times()[:4]) for p in group if p.is_running())
                for name, group in groups.items()
            }

        before, rate = used(), jobs / seconds(lambda: flood(service, jobs))
        show("such jobs, 8 clients and 2 workers", f"{rate:.0f} a second", "150")
        each = {name: 1000 * (total - before[name]) / jobs for name, total in used().items()}
        show("CPU for each", ", ".join(f"{name} {ms:.2f} ms" for name, ms in each.items()))
        if rig.postgres:
            fed = each["workers"] / each["PostgreSQL"]
            show("workers that a PostgreSQL core feeds", f"{fed:.1f} on such jobs")
            for _ in range(2):
                service.under_way(service.submit(ENDLESS))
            before = used()
            share = seconds(lambda: time.sleep(5)) * 2
            fed = share / (used()["PostgreSQL"] - before["PostgreSQL"])
            show("", f"{fed:.0f} on long jobs")


def progress(rig: Rig) -> None:
    from workers.kinds import parse_spec
    from workers.kinds.local import Local

    with rig.service(workers=1) as service:
        spec = service.run(new_job(10_000_000) | {"seed": 1})["spec"]
        alone = parse_spec(spec)
        pairs = [
            (service.run(spec)["result"]["seconds"], alone.run(Local()).result.seconds)
            for _ in range(5)
        ]
        served, bare = np.min(pairs, axis=0)
        show("a worker's reports and leases cost", f"{served / bare - 1:.1%}", "3%")


def scaling(rig: Rig) -> None:
    comparison = {
        "kind": "compare",
        "objective": {"problems": {"rastrigin": new_job(150_000)}},
        "algorithms": [{"algorithm": "pso"}, {"algorithm": "gwo"}],
        "runs": 120,
    }
    times = []
    for workers in (1, 2):
        with rig.service(workers) as service:
            client = Client(service)
            for _ in range(3):
                client.run(comparison | {"runs": 24})
            times.append(seconds(lambda client=client: client.run(comparison)))
    one, two = times
    show("a comparison, 1 worker and 2", f"{one:.2f} s, {two:.2f} s: {one / two:.2f}x", "1.8x")


def control(rig: Rig) -> None:
    with rig.service() as service:
        long = [service.under_way(service.submit(ENDLESS)) for _ in range(2)]
        waits = timings(lambda: (time.sleep(0.1), service.run(new_job())), 5)
        show("a short job while all workers are busy", f"{max(waits) - 100:.0f} ms at worst")
        service.cancel(long[1])
        job = service.under_way(long[0], service.get(long[0])["progress"]["fraction"])

        def resumed() -> None:
            # Progress falls back to the checkpoint's, so any change counts.
            time.sleep(0.3)
            last = service.get(job)["progress"]
            until(lambda: service.get(job)["progress"] != last)

        for worker in service.workers():
            worker.kill()
        show("work resumes after the workers are killed", f"{seconds(resumed):.1f} s", "15 s")
        for process in [api_of(service), *service.workers()]:
            process.kill()
        service.process.wait()
        pause = seconds(lambda: (service.__enter__().ready(0), resumed()))
        show("and after the whole service is", f"{pause:.1f} s", "15 s")
        show("cancel", f"{seconds(lambda: service.cancel(job)):.2f} s", "2 s")


def reads(rig: Rig, stored: int = 100_000, streams: int = 200) -> None:
    with rig.service() as service:
        first = service.run(new_job() | {"labels": ["rare"]})
        ids = _copy_job(service, first["id"], stored)
        watched = [service.under_way(service.submit(ENDLESS)) for _ in range(2)]
        client, chance = Client(service), np.random.default_rng(0)
        paths = {
            "one job": lambda: f"/v1/jobs/{ids[chance.integers(stored)]}",
            "a page of 50": lambda: f"/v1/jobs?cursor={chance.integers(100, stored)}",
            "by state": lambda: "/v1/jobs?state=running",
            "by kind and state": lambda: "/v1/jobs?kind=fit&state=succeeded",
            "by label": lambda: "/v1/jobs?label=rare",
            "a table": lambda: f"/v1/jobs/{first['id']}/tables/history",
        }
        with _following(service, watched, streams) as events:
            for name, path in paths.items():
                times = timings(lambda path=path: client.call(path()), 300)
                show(f"95th percentile, {name}", f"{np.percentile(times, 95):.1f} ms", "20 ms")
        show(
            f"{stored:,} jobs stored, 2 workers busy",
            f"{events.value:,} events on {streams} streams",
        )


def _copy_job(service: Swarmd, job_id: str, count: int) -> list[str]:
    """Fill the store with copies of a job's row, which is quicker than running so many."""
    url = service.environment.get("SWARMD_DATABASE_URL")
    database = open_database(Settings(database_url=url, data_dir=service.folder / "swarmd-data"))
    ids = [schema.new_id() for _ in range(count)]
    with database.read() as connection:
        row = dict(connection.execute(select(schema.jobs).filter_by(id=job_id)).one()._mapping)
    del row["serial"]
    for start in range(0, count, 2000):
        with database.write() as connection:
            connection.execute(insert(schema.jobs), [row | {"id": i} for i in ids[start:][:2000]])
    database.engine.dispose()
    return ids


@contextmanager
def _following(service: Swarmd, jobs: list[Any], streams: int) -> Iterator[Any]:
    """Keep that many event streams open from another process, which counts their events."""
    spawn = multiprocessing.get_context("spawn")
    events, ids = spawn.RawValue("q"), [jobs[n % len(jobs)]["id"] for n in range(streams)]
    follower = spawn.Process(target=_follow, args=(Client(service).port, ids, events))
    follower.start()
    try:
        until(lambda: events.value > 3 * streams)
        yield events
        assert follower.is_alive(), "a stream has broken off"
    finally:
        follower.kill()
        follower.join()


def _follow(port: int, job_ids: list[str], events: Any) -> None:
    selector = selectors.DefaultSelector()
    for job_id in job_ids:
        stream = socket.create_connection(("127.0.0.1", port))
        stream.sendall(f"GET /v1/jobs/{job_id}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        selector.register(stream, selectors.EVENT_READ)
    while True:
        for key, _ in selector.select():
            chunk = key.fileobj.recv(2**16)
            assert chunk
            events.value += chunk.count(b"event: ")


def memory(rig: Rig, jobs: int = 20_000) -> None:
    with rig.service() as service:
        for quarter in range(1, 5):
            flood(service, jobs // 4)
            sizes = megabytes(api_of(service), *service.workers())
            show(f"API and workers after {quarter * jobs // 4:,} jobs", sizes, "flat")


def limits(rig: Rig) -> None:
    """Each default limit, at it and just over, with every process held to 8 GB and 2 minutes."""
    default = Limits()

    def attempt(limit: str, refusal: int, build: Callable[[int], Any], path: str = "") -> None:
        """`build` gives a request's arguments for a size."""
        words = []
        for over in (False, True):
            request = build(int(getattr(default, limit)) + over)
            answer = service.http.post(path or "/v1/jobs?wait=110", **request)
            if over:
                assert (answer.status_code, limit in answer.text) == (refusal, True), answer.text
            else:
                assert answer.is_success, answer.text
                assert not answer.json().get("error"), answer.json()["error"]
            words.append(f"{answer.status_code} in {answer.elapsed.total_seconds():.2f} s")
        show(f"{limit}, at the limit and over", ", ".join(words))

    def table(size: int) -> bytes:
        row = b"0.123456789012345,0.987654321098765\n"
        return (b"x,y\n" + row * (size // len(row) - 1)).ljust(size, b"\n")

    def upload(pack: Callable[[bytes], bytes]) -> None:
        attempt("upload_bytes", 413, lambda n: {"files": {"file": pack(table(n))}}, "/v1/datasets")

    with rig.service(workers=1) as service:
        for process in (api_of(service), *service.workers()):
            process.rlimit(resource.RLIMIT_AS, (8 * 2**30, 8 * 2**30))
        for limit in SPEC_LIMITS:
            attempt(limit, 422, lambda size, limit=limit: {"json": sized(limit, size)})
        attempt("body_bytes", 413, lambda size: {"content": json.dumps(LINE).ljust(size)})
        upload(bytes)
        upload(lambda content: gzip.compress(content, 1))
    with rig.service(workers=0) as service:
        _copy_job(service, service.submit(new_job())["id"], default.queued_jobs - 2)
        time.sleep(1)  # Until the API counts the queue again.
        attempt("queued_jobs", 429, lambda _: {"json": new_job()}, "/v1/jobs")


def schemathesis(rig: Rig, examples: int = 50) -> None:
    from harness.fuzz import fuzz

    with rig.service(workers=1, limits_job_seconds=20) as service:
        statuses = fuzz(service, examples)
    show("requests, with no 5xx or schema violation", f"{statuses.total():,}: {dict(statuses)}")


MEASURES = {
    measure.__name__: measure
    for measure in (
        ready,
        latency,
        throughput,
        progress,
        scaling,
        control,
        reads,
        memory,
        limits,
        schemathesis,
    )
}


def main(*names: str) -> None:
    modes = [mode for mode in ("embedded", "cluster") if mode in names] or ["embedded", "cluster"]
    if unknown := set(names) - {"--full", *modes, *MEASURES}:
        sys.exit(f"unknown {sorted(unknown)}; choose from embedded, cluster, {', '.join(MEASURES)}")
    usual = MEASURES if "--full" in names else ("latency", "throughput")
    for mode in modes:
        if mode == "cluster" and not (Postgres.program and Redis.program):
            print("cluster: skipped, for want of PostgreSQL or Redis")
            continue
        print(mode)
        with ExitStack() as stack:
            rig = Rig(stack, mode == "cluster")
            for name in [name for name in names if name in MEASURES] or usual:
                MEASURES[name](rig)


if __name__ == "__main__":
    main(*sys.argv[1:])
