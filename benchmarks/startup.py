"""The wait for a first result: on a new machine, whose cache of kernels is empty, and later.

python -m benchmarks.startup [--full] [EXAMPLE ...]

`swarmd run` is timed from its start to its exit, and on a warm machine the least of three times.
`swarmd serve` is timed from its start until the result of a job that is posted as soon as it
answers. Without --full, all but the first two examples get only the first `run`.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from harness.servers import ROOT, Swarmd, clean_environment, until
from service import examples

EXAMPLES = ("optimize", "fit", "ode-kinetics", "filter", "train", "forecast", "cluster")


def run(spec, cache):
    """The command's seconds, and the job's own."""
    began = perf_counter()
    printed = subprocess.run(
        [sys.executable, "-m", "service", "run", "-", "--json"],
        input=json.dumps(spec).encode(),
        env=clean_environment() | {"SWARMD_CACHE_DIR": cache, "PYTHONPATH": os.fspath(ROOT)},
        capture_output=True,
        check=True,
    ).stdout
    return perf_counter() - began, json.loads(printed)["result"].get("seconds", 0)


def serve(spec, cache):
    began = perf_counter()
    with Swarmd(Path(cache), "serve", cache_dir=cache, warm_up=True) as service:
        until(lambda: service.answers("/healthz"))
        assert service.run(spec)["state"] == "succeeded"
        return perf_counter() - began


def main(*words):
    texts = examples.load()
    names = [word for word in words if word != "--full"] or EXAMPLES
    columns = ("new: run", "new: serve", "warm: run", "beyond job", "warm: serve")
    print(f"{'seconds':14}" + "".join(f"{column:>13}" for column in columns))
    for place, name in enumerate(names):
        spec = examples.parse(texts[name])
        with TemporaryDirectory() as cache, TemporaryDirectory() as other:
            times = [run(spec, cache)[0]]
            if place < 2 or "--full" in words:
                warm, own = min(run(spec, cache) for _ in range(3))
                times += [serve(spec, other), warm, warm - own, serve(spec, cache)]
        print(f"{name:14}" + "".join(f"{seconds:13.1f}" for seconds in times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
