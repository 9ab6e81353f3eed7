"""Options that several commands share."""

import warnings
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from workers.startup import loading

if TYPE_CHECKING:
    from swarmd_client import Client

    from workers.settings import Settings

DEFAULT_URL = "http://127.0.0.1:8000"

DataDir = Annotated[
    Path | None, Option(help="Where the SQLite database is kept.", show_default="./swarmd-data")
]
Workers = Annotated[
    int | None, Option(min=0, help="How many worker processes.", show_default="one per core")
]
Url = Annotated[
    str, Option("--url", envvar="SWARMD_URL", metavar="URL", help="The service's address.")
]
Key = Annotated[
    str | None,
    Option("--key", envvar="SWARMD_API_KEY", metavar="KEY", help="Your API key, if it needs one."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, for scripts.")]
Out = Annotated[
    Path | None,
    Option(file_okay=False, metavar="DIR", help="Write the result, tables, plots and model here."),
]
PlotFormat = Literal["svg", "png", "none"]
Plots = Annotated[PlotFormat, Option(help="The format of the plots that --out writes.")]
Reading = Annotated[
    list[str] | None,
    Option(
        "--read",
        metavar="NAME=VALUE",
        help="How to read the data file, where it is ambiguous: sheet=Run2, decimal=comma.",
    ),
]


class Status(IntEnum):
    """How the command ends."""

    SUCCEEDED = 0
    FAILED = 1
    REFUSED = 2
    UNREACHABLE = 3
    CANCELLED = 130


class CommandError(Exception):
    """Ends the command with this message and status 2."""


def connect(url: str, key: str | None) -> "Client":
    with loading():
        from swarmd_client import Client, ResultWarning

    warnings.simplefilter("ignore", ResultWarning)  # They are printed with the result.
    return Client(url, key or "")


def pairs(option: str, given: list[str] | None) -> dict[str, Any]:
    """The values of a repeated `option NAME=VALUE`, by name."""
    parts = [item.partition("=") for item in given or ()]
    for name, equals, _ in parts:
        if not (name and equals):
            raise CommandError(f"{option} takes NAME=VALUE, not {name + equals!r}")
    return {name: value for name, _, value in parts}


def reading(given: list[str] | None) -> dict[str, Any]:
    """The upload options of `--read`, checked before a large file is sent."""
    if not given:
        return {}
    from swarm.errors import within
    from workers.tables.options import ReadOptions

    with within("--read"):
        return ReadOptions.parse(pairs("--read", given)).model_dump(exclude_none=True)


def settings_with(**given: Any) -> "Settings":
    """The `SWARMD_*` variables, overridden by those options that were given."""
    from pydantic import ValidationError

    from swarm.schema import input_errors
    from workers.settings import Settings

    try:
        return Settings(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        fault = input_errors(error.errors())[0]
        name = fault.field.replace(".", "_").upper()
        raise CommandError(f"SWARMD_{name}: {fault.message}") from None
