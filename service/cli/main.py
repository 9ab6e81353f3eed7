"""The command's entry point."""

import os
import sys
from typing import Annotated, NoReturn

from typer import Exit, Option, Typer

from service.cli import backup, display, examples, jobs, keys, run, serve, studies
from service.cli.options import CommandError, Status

app = Typer(
    name="swarmd",
    help="Optimisation, fitting, filtering, networks and clustering as a service.",
    epilog="To try it: swarmd examples fit > fit.yaml && swarmd run fit.yaml",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(examples.examples)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(backup.backup)
app.command()(backup.restore)
app.add_typer(jobs.app, name="jobs")
app.add_typer(studies.app, name="studies")
app.add_typer(keys.app, name="keys")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("swarmd", version("swarmd"))
        raise Exit


@app.callback()
def _options(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # BLAS's own threads would fight with other jobs for the cores, and change a result's digits.
    # It reads this when NumPy is first imported, here and in the workers.
    for library in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="swarmd")
    except Exception as error:
        _explain(error)


def _explain(error: Exception) -> NoReturn:
    from swarmd_client import RefusedError, UnreachableError

    from swarm.errors import InputError
    from workers.store.errors import NotFoundError, UnavailableError

    match error:
        case UnreachableError():
            status, message = Status.UNREACHABLE, str(error)
        case UnavailableError():
            status, message = Status.UNREACHABLE, f"cannot use the database: {error}"
        case RefusedError(status=401):
            status, message = Status.REFUSED, f"{error} (set SWARMD_API_KEY or --key)"
        case OSError(filename=str(file), strerror=str(cause)):
            status, message = Status.REFUSED, f"{file}: {cause}"
        case CommandError() | InputError() | RefusedError() | NotFoundError() | OSError():
            status, message = Status.REFUSED, str(error)
        case _:
            raise error
    display.say(f"error: {message}", *getattr(error, "__notes__", ()))
    sys.exit(status)
