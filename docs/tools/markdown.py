"""The pieces of a generated page."""

import inspect
import re
from collections.abc import Iterable, Sequence


def page(title: str, *parts: str) -> str:
    note = "<!-- Written by `make reference` from the code's docstrings. Edit those instead. -->"
    return "\n\n".join(filter(None, [note, f"# {title}", *parts])) + "\n"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without the columns that are empty, and nothing if there are no rows."""
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows]
    used = [place for place in range(len(head)) if any(row[place] for row in cells)]
    lines = [head, ["---"] * len(head), *cells] if cells else []
    return "\n".join(f"| {' | '.join(line[place] for place in used)} |" for line in lines)


def link(heading: str) -> str:
    return f"[{heading}](#{anchor(heading)})"


def anchor(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def either(options: Iterable[str]) -> str:
    *most, last = dict.fromkeys(options)
    return f"{', '.join(most)} or {last}" if most else last


def docstring(of: object) -> str:
    return inspect.cleandoc(of.__doc__ or "")
