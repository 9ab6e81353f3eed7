"""Jobs and errors on a terminal. Results go to standard output, and all else to standard error."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from service.cli import estimates, summary

if TYPE_CHECKING:
    from swarmd_client import Job

_CONTEXT = 40


def say(*messages: str) -> None:
    for line in "\n".join(messages).split("\n"):
        print(summary.printable(line), file=sys.stderr)


@contextmanager
def plain_warnings() -> Iterator[None]:
    """Show what the reader of a file assumed, without Python's source lines."""
    with warnings.catch_warnings(action="always", category=UserWarning):
        warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
        yield


def show(job: "Job", as_json: bool) -> None:
    if as_json:
        print(json.dumps(job.document, indent=2))
    else:
        how = {name: job.spec[name] for name in ("algorithm", "seed") if name in job.spec}
        print(f"{job.kind} job {job.id}: {job.state} ({summary.text(how)})")
        parts = dict(job.result if job.ended else job.document["progress"])
        parts.pop("warnings", None)
        if parts.get("seconds"):
            parts["seconds"] = round(parts["seconds"], 3)
        # These two tables are the answer itself, rather than detail behind it.
        if "summary" in job.tables:
            parts = {"summary": job.table("summary", _rows)} | parts
        if "pareto" in job.tables:
            front = job.table("pareto", _rows)
            places = {round(step * (len(front) - 1) / 10) for step in range(11)}
            spread = [row for place, row in enumerate(front) if place in places]
            parts = {f"pareto ({len(spread)} of {len(front):,} points)": spread} | parts
        if parts.get("intervals") and parts.get("best"):
            groups = job.table("groups", _rows) if "groups" in job.tables else []
            parts = estimates.tabulated(parts, groups)
        if body := list(summary.lines(parts)):
            print("", *body, sep="\n")
    sys.stdout.flush()
    if error := job.document["error"]:
        say(f"error: {job.error}", *pointer(job.spec, error.get("field"), error.get("position")))
    for warning in job.warnings:
        say(f"warning: {warning}")
    if job.result.get("feasible") is False and not job.warnings:
        say("warning: no point was found that meets every constraint")


def pointer(spec: Any, field: str | None, position: int | None) -> list[str]:
    """The formula at `field`, and a line that points at `position` in it."""
    if field is None or position is None:
        return []
    for name in field.split("."):
        members = {str(i): v for i, v in enumerate(spec)} if isinstance(spec, list) else spec
        spec = members.get(name) if isinstance(members, dict) else None
    if not isinstance(spec, str):
        return []
    formula = "".join(char if char.isprintable() else " " for char in spec)
    start = max(position - _CONTEXT, 0)
    return ["  " + formula[start : position + _CONTEXT], "  " + " " * (position - start) + "^"]


def _rows(columns: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
