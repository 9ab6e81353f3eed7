"""Writes the manual's reference from the schemas and docstrings.

python -m docs.tools.reference FOLDER
"""

import inspect
import re
import sys
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import swarmd_client
import typer

import swarm
from docs.tools.markdown import docstring, either, page, table
from docs.tools.schemas import Schema, Sections, bounds, default
from service import app, examples
from service.cli import main
from service.plots import PLOTS
from workers.kinds import KINDS, catalogue
from workers.limits import Limits
from workers.settings import Settings

GUIDES = {"optimize": "optimizing", "fit": "fitting", "filter": "filters", "train": "networks"}
GUIDES |= {"forecast": "forecasting", "cluster": "clustering", "compare": "comparing"}
COMMON = ("Variable", "Stop", "Start", "Dataset")
"""The schemas that several pages share."""
HEAD = ("Form", "Default", "Meaning")

DOCUMENT = app.create_api().openapi()
SCHEMAS = DOCUMENT["components"]["schemas"]


def pages() -> dict[str, str]:
    return {kind: of_kind(kind) for kind in KINDS} | {
        write.__name__: write()
        for write in (common, study, stream, algorithms, plots, http, cli, python, settings)
    }


def sections() -> Sections:
    """For a page that links to the shared schemas and to the kinds' specs."""
    links = {name: f"[fields](common.md#{name.lower()})" for name in COMMON}
    links |= {spec.__name__: f"[`{kind}`]({kind}.md)" for kind, spec in KINDS.items()}
    links |= dict.fromkeys(("StudySpec", "StreamSpec"), "[fields](#spec)")
    return Sections(SCHEMAS, links)


def of_kind(kind: str) -> str:
    spec, result = KINDS[kind].__name__, KINDS[kind].Result.__name__
    shown = sections()
    guide = f"[The guide](../{GUIDES[kind]}.md) has examples." if kind in GUIDES else ""
    if KINDS[kind].methods():
        guide += " The [algorithms](algorithms.md) and their `params` have a page of their own."
    parts = [*shown.of(SCHEMAS[spec], "Spec"), *shown.of(SCHEMAS[result], "Result", "result")]
    return page(f"`{kind}` jobs", guide, *parts)


def common() -> str:
    shown = sections()
    fields = SCHEMAS["FitJob"]["properties"]
    forms = {"kind": "string", "spec": "object", "result": "object"}
    of_any_kind = {k: {"type": forms[k], "description": fields[k]["description"]} for k in forms}
    return page(
        "Fields that all kinds share",
        *shown.of({"properties": fields | of_any_kind}, "A job", "job"),
        *(part for name in COMMON for part in shown.of(SCHEMAS[name], name)),
        *shown.of(SCHEMAS["Upload"], "Upload options"),
        *shown.of(SCHEMAS["StoredDataset"], "An uploaded dataset", "dataset"),
    )


def study() -> str:
    shown = sections()
    requests = {"Ask": "Ask", "Tell": "Tell", "StepReport": "Report", "Correction": "Correction"}
    return page(
        "Studies",
        "[The guide](../studies.md) has examples.",
        *shown.of(SCHEMAS["StudySpec"], "Spec"),
        *shown.of(SCHEMAS["Study"], "A study", "study"),
        *(part for name, heading in requests.items() for part in shown.of(SCHEMAS[name], heading)),
        *shown.of(SCHEMAS["StoredTrial"], "A trial", "trial"),
    )


def stream() -> str:
    shown = sections()
    return page(
        "Streams",
        "[The guide](../streams.md) has examples.",
        *shown.of(SCHEMAS["StreamSpec"], "Spec"),
        *shown.of(SCHEMAS["Stream"], "A stream", "stream"),
    )


def algorithms() -> str:
    parts = ["A spec names one under `algorithm`, and gives its parameters under `params`."]
    entries = catalogue.algorithms()
    for entry in entries:
        kinds = either(f"`{kind}`" for kind in entry.kinds)
        repeated = any(e.name == entry.name for e in entries[: entries.index(entry)])
        facts = f"It serves {kinds} jobs. Source: {entry.source}."
        if entry.shift_ratio is not None:
            ratio = "[shift ratio](../algorithms.md#other-optimisers)"
            facts += f" Its {ratio} is {entry.shift_ratio:g}."
        parameters = table(("Parameter", *HEAD), sections().fields(entry.params))
        heading = f"## `{entry.name}`" + f" for {kinds}" * repeated
        parts += [heading, entry.advice, facts, parameters]
    functions = [
        (
            f"`{b.name}`",
            f"`{b.formula}`",
            f"±{b.high:g}",
            f"{b.dimensions or 'any'}",
            f"{b.minimum:g}",
        )
        for b in catalogue.benchmarks()
    ]
    head = ("Name", "Formula", "Bounds", "Variables", "Least value")
    note = "Where the number of variables is free, the least value is that for each variable."
    return page("Algorithms", *parts, "## Benchmark functions", note, table(head, functions))


def plots() -> str:
    parts = ["A job, study or stream has those that suit it. Those marked * can overlay jobs."]
    module = inspect.getmodule
    ordered = sorted(PLOTS, key=lambda plot: plot.draw.__module__)
    for family, members in groupby(ordered, lambda plot: module(plot.draw)):
        rows = {
            f"`{plot.name}`" + " *" * plot.overlays: docstring(plot.draw).partition("\n\n")[0]
            for plot in members
        }
        parts += [f"## {docstring(family).rstrip('.')}", table(("Name", "Shows"), rows.items())]
    return page("Plots", *parts)


def http() -> str:
    parts = ["[The guide](../api.md) says what all routes have in common."]
    operations = [
        (operation["tags"][0], f"{method.upper()} {path}", operation)
        for path, methods in DOCUMENT["paths"].items()
        for method, operation in methods.items()
    ]
    for tag, group in groupby(operations, lambda found: found[0]):
        rows = [(f"`{route}`", one["description"], _parameters(one)) for _, route, one in group]
        parts += [f"## {tag.capitalize()}", table(("Route", "Does", "Parameters"), rows)]
    return page("Routes", *parts)


def _parameters(operation: Schema) -> str:
    own = [one for one in operation.get("parameters", ()) if one["in"] != "path"]
    return "<br>".join(map(_parameter, own))


def _parameter(parameter: Schema) -> str:
    usual = default(parameter["schema"])
    facts = ", ".join(filter(None, [bounds(parameter["schema"]), usual and f"by default {usual}"]))
    return f"`{parameter['name']}`{f' ({facts})' * bool(facts)}: {parameter['description']}"


def cli() -> str:
    listed = [(f"`{name}`", examples.summary(text)) for name, text in examples.load().items()]
    return page(
        "Commands",
        "[The guide](../cli.md) has examples. Every command also has `--help`.",
        *_commands("swarmd", typer.main.get_command(main.app)),
        "## The example specs",
        table(("Name", "Does"), listed),
    )


def _commands(name: str, command: Any) -> Iterator[str]:
    if hasattr(command, "commands"):
        for word, part in command.commands.items():
            yield from _commands(f"{name} {word}", part)
        return
    context = typer.Context(command)
    records = filter(None, (parameter.get_help_record(context) for parameter in command.params))
    yield f"## `{name}`"
    yield inspect.cleandoc(command.help)
    yield table(("Argument", "Meaning"), [(f"`{usage}`", meaning) for usage, meaning in records])


def python() -> str:
    parts = ["[The guide](../sdk.md) has examples. The classes are in `swarmd_client`."]
    for name in sorted(swarmd_client.__all__, key=_is_exception):
        own = getattr(swarmd_client, name)
        calls = [
            (f"`{member}{_signature(value)}`", docstring(value))
            for member, value in vars(own).items()
            if not member.startswith("_") and isinstance(value, property | type(pages))
        ]
        parts += [f"## `{name}`", docstring(own), _attributes(own)]
        parts.append(table(("Member", "Does"), calls))
    library = [f"`swarm.minimize{_signature(swarm.minimize)}`", docstring(swarm.minimize)]
    return page("The Python client", *parts, "## `swarm.minimize`", *library)


def _attributes(owner: type) -> str:
    assigned = re.findall(r"self\.([a-z]\w*)(?::[^=\n]+)? = ", inspect.getsource(owner))
    names = dict.fromkeys([*inspect.get_annotations(owner), *assigned])
    return f"Attributes: {', '.join(f'`{name}`' for name in names)}." if names else ""


def _is_exception(name: str) -> bool:
    return issubclass(getattr(swarmd_client, name), BaseException)


def _signature(function: Callable[..., Any] | property) -> str:
    """Without `self` and the types."""
    if isinstance(function, property):
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return str(inspect.Signature(bare)).replace("<class 'dict'>", "dict")


def settings() -> str:
    general = Settings.model_json_schema()
    del general["properties"]["limits"]
    return page(
        "Settings and limits",
        "Each is an environment variable. [The guide](../operations.md) says how to run a service.",
        _variables(general, "SWARMD_"),
        "`SWARMD_CACHE_DIR` is where compiled code is kept, by default in the user's cache folder.",
        "## Limits",
        "Give every process the same limits. A request that passes one is refused with status 422"
        " and the limit's name in lower case, unless the table says otherwise.",
        _variables(Limits.model_json_schema(), "SWARMD_LIMITS_"),
    )


def _variables(schema: Schema, prefix: str) -> str:
    rows = [[f"`{prefix}{name[1:].upper()}", *rest] for name, *rest in sections().fields(schema)]
    return table(("Variable", *HEAD), rows)


if __name__ == "__main__":
    for name, text in pages().items():
        Path(sys.argv[1], f"{name}.md").write_text(text)
