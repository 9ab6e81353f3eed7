"""Each thing that users do, written once for each interface.

A feature is set up for a size, untimed. Then `library` works in this process, `requests` sends
through HTTP or the TypeScript client, `python` uses the Python client, and `command` runs the
command line. One that an interface lacks is None.
"""

import json
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from subprocess import run
from sys import executable
from uuid import uuid4

import numpy as np
from swarmd_client import Client

from benchmarks import workloads
from workers.kinds import parse_spec
from workers.kinds.local import Local
from workers.limits import Limits
from workers.tables import convert
from workers.tables.options import ReadOptions
from workers.tables.read import read_table


@dataclass(frozen=True)
class Bench:
    client: Client
    folder: Path

    def swarmd(self, *arguments, given=b""):
        command = [executable, "-m", "service", *arguments, "--url", self.client.http.address]
        return run(command, input=given, capture_output=True, check=True).stdout

    def file(self, columns):
        (path := self.folder / f"{uuid4().hex}.csv").write_bytes(convert.to_csv(columns))
        return path


class Job:
    """From the spec to the result. Its data are already stored."""

    def __init__(self, workload, bench, size):
        spec, self.columns = workload(size)
        self.bench, self.spec, self.local = bench, spec | {"seed": 1}, Local()
        if self.columns:
            self.spec["dataset"] = {"id": bench.client.upload(self.columns).id}
            self.local.tables[self.spec["dataset"]["id"]] = self.columns

    def library(self):
        self.resolved = parse_spec(self.spec).resolve(self.local)
        return self.local.run(self.resolved)

    def requests(self, send):
        assert send("POST", "/v1/jobs", {"wait": 600}, self.spec)["state"] == "succeeded"

    def python(self):
        return self.bench.client.run(self.spec, progress=False)

    def command(self):
        self.bench.swarmd("run", "-", given=json.dumps(self.spec).encode())


@cache
def _finished(workload, bench, size):
    """A job's resolved spec and outcome in this process, and the same job on the service."""
    job = Job(workload, bench, size)
    return job.library(), job.resolved, job.python()


class Upload:
    def __init__(self, bench, rows):
        self.bench, self.file = bench, bench.file(workloads.training(rows)[1])

    def library(self):
        read_table(self.file.read_bytes(), self.file.name, ReadOptions(), Limits().upload_bytes)

    def requests(self, send):
        send("POST", "/v1/datasets", file=self.file)

    def python(self):
        self.bench.client.upload(self.file)

    command = None


class Predict:
    """New rows through a trained model, from and to what each interface usually has."""

    def __init__(self, bench, rows):
        self.outcome, self.spec, self.job = _finished(workloads.training, bench, 2000)
        self.bench, self.rows = bench, workloads.training(rows)[1]
        del self.rows["y"]
        self.lists = {name: values.tolist() for name, values in self.rows.items()}
        self.file = bench.file(self.rows)

    def library(self):
        self.spec.predict(self.outcome.model, self.rows)

    def requests(self, send):
        body = {"dataset": {"columns": self.lists}}
        send("POST", "/v1/jobs/{id}/predict", body=body, id=self.job.id)

    def python(self):
        self.job.predict(self.rows)

    def command(self):
        self.bench.swarmd("jobs", "predict", self.job.id, self.file)


class Onnx:
    def __init__(self, bench, rows):
        self.outcome, self.spec, self.job = _finished(workloads.training, bench, rows)

    def library(self):
        self.spec.onnx(self.outcome.model)

    def requests(self, send):
        send("GET", "/v1/jobs/{id}/model.onnx", raw=True, id=self.job.id)

    def python(self):
        self.job.onnx()

    command = None


class Csv:
    """A fit's residuals. The command writes them with all its other tables."""

    def __init__(self, bench, rows):
        self.bench, (self.outcome, _, self.job) = bench, _finished(workloads.decay, bench, rows)

    def library(self):
        convert.to_csv(self.outcome.tables["residuals"])

    def requests(self, send):
        route = "/v1/jobs/{id}/tables/residuals"
        send("GET", route, {"format": "csv"}, raw=True, id=self.job.id)

    def python(self):
        self.job.csv("residuals")

    def command(self):
        self.bench.swarmd("jobs", "show", self.job.id, "--out", self.bench.folder, "--plots=none")


class Plot(Csv):
    """A fit's plot as SVG. The command writes all its plots and tables."""

    library = None

    def requests(self, send):
        send("GET", "/v1/jobs/{id}/plots/fit", raw=True, id=self.job.id)

    def python(self):
        self.job.plot("fit")

    def command(self):
        self.bench.swarmd("jobs", "show", self.job.id, "--out", self.bench.folder)


class Stream:
    """One post of readings. The library filters as many rows in a job."""

    def __init__(self, bench, rows):
        job = Job(workloads.tracking, bench, rows)
        self.library, self.rows = job.library, {"z": job.columns["z"].tolist()}
        self.stream = bench.client.create_stream({"objective": job.spec["objective"], "seed": 1})

    def requests(self, send):
        send("POST", "/v1/streams/{id}/rows", body={"columns": self.rows}, id=self.stream.id)

    def python(self):
        self.stream.send_rows(self.rows)

    command = None


class Study:
    """One ask and one tell, in a study of five variables that has so many trials."""

    library = None

    def __init__(self, bench, trials):
        variables = {"x": {"low": 0, "high": 1, "size": 5}}
        self.bench, self.study = bench, bench.client.create_study(variables, seed=1)
        points = np.random.default_rng(2027).random((trials, 5))
        told = [{"point": {"x": x}, "value": self.value({"x": x})} for x in points]
        bench.client.http.call("POST", f"/v1/studies/{self.study.id}/tell", {"trials": told})
        self.python()  # The first ask builds the model of all those trials.

    @staticmethod
    def value(point):
        x = np.asarray(point["x"])
        return float(np.sum((x - 0.3) ** 2) + 0.2 * np.sin(5 * x[0] * x[1]))

    def requests(self, send):
        [trial] = send("POST", "/v1/studies/{id}/ask", id=self.study.id)["trials"]
        told = {"trials": [{"id": trial["id"], "value": self.value(trial["point"])}]}
        send("POST", "/v1/studies/{id}/tell", body=told, id=self.study.id)

    def python(self):
        [trial] = self.study.ask()
        self.study.tell(trial, self.value(trial.point))

    def command(self):
        [trial] = json.loads(self.bench.swarmd("studies", "ask", self.study.id, "--json"))
        value = str(self.value(trial["point"]))
        self.bench.swarmd("studies", "tell", self.study.id, trial["id"], value)


FEATURES = {
    "smooth": (partial(Job, workloads.smooth), 30, "variables"),
    "mixed-integer": (partial(Job, workloads.mixed_integer), 20, "variables"),
    "ordering": (partial(Job, workloads.ordering), 50, "places"),
    "two-objectives": (partial(Job, workloads.two_objectives), 20, "variables"),
    "fit": (partial(Job, workloads.decay), 2000, "rows"),
    "grouped-fit": (partial(Job, workloads.grouped), 100, "groups"),
    "ode-fit": (partial(Job, workloads.kinetics), 20, "runs"),
    "filter": (partial(Job, workloads.tracking), 1000, "rows"),
    "stream": (Stream, 100, "rows"),
    "train": (partial(Job, workloads.training), 2000, "rows"),
    "predict": (Predict, 1000, "rows"),
    "cluster": (partial(Job, workloads.clustering), 2000, "rows"),
    "forecast": (partial(Job, workloads.forecasting), 1000, "rows"),
    "compare": (partial(Job, workloads.comparison), 20, "runs"),
    "study": (Study, 100, "trials"),
    "upload": (Upload, 20_000, "rows"),
    "plot": (Plot, 2000, "rows"),
    "csv": (Csv, 2000, "rows"),
    "onnx": (Onnx, 200, "rows"),
}
"""By name: what sets it up, its usual size, and what that counts."""
