"""The wait for a first result: on a new machine, whose cache of kernels is empty, and later.

python -m benchmarks.startup [--full] [EXAMPLE ...]

`swarmd run` is timed from its start to its exit.
`swarmd serve` is timed from its start until the result of a job that is posted as soon as it
answers. That is done on the first two examples, or with --full on all; for those, the warm `run` is
the least of three.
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
        spec, served = examples.parse(texts[name]), place < 2 or "--full" in words
        with TemporaryDirectory() as cache, TemporaryDirectory() as other:
            new, _ = run(spec, cache)
            warm, own = min(run(spec, cache) for _ in range(3 if served else 1))
            times = [new, served and serve(spec, other), warm, warm - own]
            times.append(served and serve(spec, cache))
        cells = (f"{seconds:.1f}" if seconds else "-" for seconds in times)
        print(f"{name:14}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
