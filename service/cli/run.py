"""`swarmd run`."""

import json
import math
import signal
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from service.cli import display, outputs
from service.cli.options import (
    AsJson,
    CommandError,
    Key,
    Out,
    Plots,
    Reading,
    connect,
    pairs,
    reading,
    settings_with,
)
from workers.startup import loading

if TYPE_CHECKING:
    from swarmd_client import Client, Job

_ECHO_SECONDS = 0.5


def run(
    spec: Annotated[
        Path,
        Argument(
            exists=True,
            dir_okay=False,
            allow_dash=True,
            help="A JSON or YAML job spec; - reads standard input.",
        ),
    ],
    data: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, metavar="FILE", help="Use this as the spec's data."),
    ] = None,
    read: Reading = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="PATH=VALUE", help="Change the spec: stop.seconds=30, seed=2."),
    ] = None,
    out: Out = None,
    plots: Plots = "svg",
    as_json: AsJson = False,
    url: Annotated[
        str | None,
        Option(
            "--url",
            envvar="SWARMD_URL",
            metavar="URL",
            help="A running service; without one, it starts its own.",
        ),
    ] = None,
    key: Key = None,
    detach: Annotated[
        bool, Option("--detach", help="Only queue the job at --url, and print its id.")
    ] = False,
) -> None:
    """Run one job and print its result. Ctrl-C cancels it and prints the best so far.

    Exits with 0 if the job succeeded, 1 if it failed, 2 if the input was refused, 3 if the
    service could not be reached and 130 if the job was cancelled.
    """
    if detach and (out or not url):
        raise CommandError("--detach needs --url, and leaves no result for --out")
    if read and not data:
        raise CommandError("--read says how to read the file of --data, and there is none")
    document, options = _read_spec(spec), reading(read)
    for path, value in pairs("--set", changes).items():
        _change(document, path, value)
    folder = outputs.Folder(out, plots, inputs=(spec, data)) if out else None
    _stop_as_on_ctrl_c()
    with ExitStack() as stack:
        client = connect(url, key) if url else stack.enter_context(_own_service(document))
        with display.plain_warnings():
            dataset = data and client.upload(data, **options)
        job = _job(client, document, dataset, detach)
        if detach:
            print(json.dumps(job.document, indent=2) if as_json else job.id)
            return
        outputs.deliver(job, as_json, folder)
    outputs.exit_with(job)


def _read_spec(file: Path) -> dict[str, Any]:
    from service.examples import parse
    from swarm.errors import within

    piped = str(file) == "-"
    with within("standard input" if piped else str(file)):
        return parse(sys.stdin.buffer.read() if piped else file.read_bytes())


def _change(spec: dict[str, Any], path: str, text: str) -> None:
    """Put a YAML value at a dotted path, in which a number is a place in a list."""
    from service.examples import parse
    from swarm.errors import within

    with within(f"--set {path}"):
        value = parse("value:\n " + text.replace("\n", "\n "))["value"]
    names, part = path.split("."), spec
    for depth, name in enumerate(names, 1):
        place: Any = int(name) if isinstance(part, list) and name.isdecimal() else name
        if not (isinstance(part, dict) or (isinstance(part, list) and place in range(len(part)))):
            raise CommandError(f"--set {path}: {'.'.join(names[: depth - 1])} has no {name!r}")
        if depth == len(names):
            part[place] = value
        elif isinstance(part, dict) and part.get(place) is None:
            part[place] = {}
        part = part[place]


def _stop_as_on_ctrl_c() -> None:
    last = -math.inf

    def interrupt(*_: object) -> None:
        nonlocal last
        # Shells and `timeout` send a signal twice, which must not cut the cancelling short.
        if time.monotonic() > last + _ECHO_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    # Windows has no SIGHUP, and nohup ignores it.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, interrupt)


def _job(client: "Client", spec: dict[str, Any], dataset: Any, detach: bool) -> "Job":
    from swarmd_client import Interrupted, JobFailedError, RefusedError

    try:
        return client.submit(spec, dataset) if detach else client.run(spec, dataset)
    except (JobFailedError, Interrupted) as ending:
        return ending.job
    except RefusedError as refusal:
        for line in display.pointer(spec, refusal.field, refusal.position):
            refusal.add_note(line)
        if dataset and refusal.status == 422:
            client.delete_dataset(dataset)
        raise


@contextmanager
def _own_service(spec: dict[str, Any]) -> Iterator["Client"]:
    """A service for one job, which leaves nothing behind and touches no shared database."""
    if spec.get("callback_url"):
        raise CommandError("callback_url needs a service that outlives the job: give its --url")
    with loading():
        from service import runtime

        settings = settings_with(log_level="warning")
    kind = ascii(spec.get("kind"))[:80].strip("'") or "none"  # It is yet to be checked.
    shares = kind == "compare" or _sets(spec, "plugin")
    own = {"host": "127.0.0.1", "port": 0, "require_keys": False, "log_format": "text"}
    own |= {"database_url": None, "broker_url": None}
    own["workers"] = max(settings.workers, 1) if shares else 1
    with TemporaryDirectory(prefix="swarmd-") as folder, ThreadPoolExecutor(1) as pool:
        settings = settings.model_copy(update=own | {"data_dir": Path(folder)})
        with runtime.service(settings, only_kind=kind) as (server, listener):
            # With a socket of its own, the server can shut down while the workers do.
            pool.submit(server.run, [listener.dup()])
            try:
                with connect(runtime.address(listener), None) as client:
                    yield client
            finally:
                server.stop()


def _sets(document: object, field: str) -> bool:
    """Whether a field of that name has a value anywhere in the JSON `document`."""
    if isinstance(document, dict):
        return document.get(field) is not None or _sets(list(document.values()), field)
    return isinstance(document, list) and any(_sets(part, field) for part in document)
