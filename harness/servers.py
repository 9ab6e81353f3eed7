"""Real servers as child processes, each on a free loopback port."""

import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import httpx
import psutil
import psycopg
import redis

ROOT = Path(__file__).resolve().parents[1]
ACTIVE = ("queued", "running")


def until(condition, seconds=90):
    """The first true value of `condition`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing came of {condition} in {seconds} s")
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def clean_environment():
    """Ours, less any setting that would point a test at somebody's real service, or that would
    have each of the many processes compile our source anew."""
    kept, dropped = "SWARMD_CACHE_DIR", ("SWARMD_", "PYTHONDONTWRITEBYTECODE")
    return {k: v for k, v in os.environ.items() if k == kept or not k.startswith(dropped)}


class Redis:
    program = shutil.which("redis-server")
    password = "redis@test/secret#%41"

    def __init__(self, options=("--save", "", "--requirepass", password)):
        self._options = options
        self.port = free_port()
        self.url = f"redis://:{quote(self.password, safe='')}@127.0.0.1:{self.port}/0"

    def __enter__(self):
        command = [self.program, *self._options, "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(self._answers)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def wipe(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def _answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class Postgres:
    program = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    password = "postgres@test/secret#%41"

    def __init__(self, options=("-c", "fsync=off")):
        self.port = free_port()
        self._options = [*options, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self._numbers = itertools.count()

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="swarmd-postgres-"))
        (self._folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            shutil.chown(self._folder, "nobody")
        options = ["-U", "swarmd", "--pwfile", "password", "-A", "password", "-E", "UTF8", "-N"]
        if self._run("initdb", *options).wait():
            raise RuntimeError("initdb failed")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self.process = self._run("postgres", *self._options)
        until(self._answers)

    def stop(self):
        """As in a crash: the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def new_database(self, encoding="UTF8"):
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(
                f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
            )
        return self._url(name)

    def _url(self, name):
        password = quote(self.password, safe="")
        return f"postgresql://swarmd:{password}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *options):
        return subprocess.Popen(
            [Path(self.program).with_name(program), "-D", "data", *options],
            cwd=self._folder,
            user="nobody" if os.geteuid() == 0 else None,  # PostgreSQL refuses to be root.
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
            return True


class Swarmd:
    """`swarmd ARGUMENTS` in `folder`, with `settings` as its `SWARMD_*` variables.

    `wrapper` is the start of the command line, such as a program that sets limits. `installed` is
    an environment whose `swarmd` is run in place of the checkout's.
    """

    def __init__(self, folder, *arguments, probe=False, wrapper=(), installed=None, **settings):
        self.folder = Path(folder)
        program = [installed / "bin/swarmd"] if installed else [sys.executable, "-m", "service"]
        self._command = [*wrapper, *program, *arguments]
        defaults = {"port": free_port(), "warm_up": False}
        self.environment = clean_environment() | {
            f"SWARMD_{name.upper()}": str(value) for name, value in (defaults | settings).items()
        }
        path = [ROOT / "tests/service/rig"] * probe + [ROOT] * (not installed)
        self.environment["PYTHONPATH"] = os.pathsep.join(map(str, path))
        self.url = f"http://127.0.0.1:{self.environment['SWARMD_PORT']}"
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        self._log = self.folder / f"{self.environment['SWARMD_PORT']}.log"

    def __enter__(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                self._command,
                cwd=self.folder,
                env=self.environment,
                stderr=log,
            )
        return self

    def __exit__(self, error, *_):
        self.process.terminate()
        self.process.wait(30)
        if error:
            print(self.log[-5000:], file=sys.stderr)

    @property
    def log(self):
        return self._log.read_text()

    def workers(self):
        return self.children("workers.queue.worker_process")

    def children(self, module):
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                found += [child] * (module in child.cmdline())
        return found

    def answers(self, path):
        if self.process.poll() is not None:
            raise RuntimeError(f"swarmd has stopped:\n{self.log}")
        with suppress(httpx.TransportError):
            return self.http.get(path).status_code == 200

    def ready(self, workers=1):
        until(lambda: self.answers("/healthz") and self.metric("workers") >= workers, 300)
        return self

    def metric(self, name):
        text = self.http.get("/metrics").text
        return float(re.search(f"^swarmd_{re.escape(name)} (.+)", text, re.MULTILINE)[1])

    def submit(self, spec, wait=0):
        response = self.http.post("/v1/jobs", json=spec, params={"wait": wait})
        assert response.is_success, response.text
        return response.json()

    def run(self, spec):
        return self.submit(spec, wait=100)

    def get(self, job, wait=0):
        return self.http.get(f"/v1/jobs/{job['id']}", params={"wait": wait}).json()

    def cancel(self, job):
        return self.http.post(f"/v1/jobs/{job['id']}/cancel?wait=60").json()

    def under_way(self, job, fraction=0):
        """The job, once it has reported more than `fraction` of progress."""
        until(lambda: (self.get(job)["progress"]["fraction"] or 0) > fraction)
        return self.get(job)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
