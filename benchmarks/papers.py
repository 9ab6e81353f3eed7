"""Runs the papers' protocols through a service, and prints what decides their claims.

python -m benchmarks.papers [NUMBER ...]
"""

import sys
import tempfile
from time import perf_counter

from harness.servers import Swarmd
from service import examples
from swarm.threads import cores


def protocols():
    """The examples, and the variations of its own that paper 003 runs."""
    texts = examples.load()
    specs = {name: examples.parse(texts[name]) for name in texts if name.startswith("paper-")}
    wolves = specs["paper-003-benchmarks"]
    problems = wolves["objective"]["problems"]
    centred = {name: problem for name, problem in problems.items() if "shifted" not in name}
    specs["paper-003-benchmarks, centred alone"] = wolves | {"objective": {"problems": centred}}
    rivals = [(size, "gwo") for size in (64, 128)]
    rivals += [(128, f"fgwo-{name}") for name in ("ac", "mix", "weight", "type2")]
    for size, rival in rivals:
        sized = {
            n: p | {"objective": p["objective"] | {"dimensions": size}} for n, p in problems.items()
        }
        algorithms = [{"algorithm": rival}, *wolves["algorithms"][1:]]
        changes = {"objective": {"problems": sized}, "algorithms": algorithms}
        specs[f"paper-003-benchmarks, {size} variables, {rival}"] = wolves | changes
    return dict(sorted(specs.items()))


def rows(service, job, table):
    columns = service.http.get(f"/v1/jobs/{job['id']}/tables/{table}").json()["columns"]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def show(service, job):
    summary, tests = rows(service, job, "summary"), rows(service, job, "tests")
    names = list(job["result"]["ranks"])
    print(f"{'mean ± sd':24}", *(f"{name[:19]:>20}" for name in names))
    for problem in job["result"]["metrics"]:
        cells = [f"{r['mean']:.4g} ± {r['sd']:.2g}" for r in summary if r["problem"] == problem]
        print(f"{problem[:24]:24}", *(f"{cell:>20}" for cell in cells))
    for name in names[1:]:
        wins = [
            "shifted" in t["problem"] for t in tests if t["algorithm"] == name and t["z_better"]
        ]
        shifted = f", {sum(wins)} of them shifted" * any("shifted" in t["problem"] for t in tests)
        print(f"{name} beats {names[0]} by the z-test on {len(wins)} problems{shifted}")


def main(*numbers):
    with (
        tempfile.TemporaryDirectory() as folder,
        Swarmd(folder, "serve", workers=cores(), warm_up=True) as service,
    ):
        service.ready(cores()).run(examples.parse(examples.load()["compare"]))
        for name, spec in protocols().items():
            if not numbers or any(number in name for number in numbers):
                start, job = perf_counter(), service.submit(spec)
                while job["state"] in ("queued", "running"):
                    job = service.get(job, wait=60)
                print(f"\n{name}: {job['state']} in {perf_counter() - start:.1f} s", flush=True)
                show(service, job)


if __name__ == "__main__":
    main(*sys.argv[1:])
