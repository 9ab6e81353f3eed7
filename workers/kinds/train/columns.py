"""Reading columns as numbers or as categories, the same way in training and in prediction."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats, Ints
from swarm.errors import InputError
from workers.tables.roles import are_readings
from workers.tables.table import (
    MISSING,
    MISSING_TEXT,
    Spelt,
    Table,
    as_labels,
    as_written,
    folded,
    numbers,
)

_LARGEST = 1e100
_ABSENT = set(MISSING_TEXT) - {"NA"}  # Whoever read the table has judged that one.


def length(table: Table) -> int:
    return len(next(iter(table.values())))


def stacked(tables: list[Table]) -> Table:
    """One table below another, in the columns that they share."""
    names = [name for name in tables[0] if all(name in table for table in tables)]
    return {name: np.concatenate([table[name] for table in tables]) for name in names}


def check_numbers(table: Table, names: Sequence[str]) -> None:
    for name in names:
        values = numbers(table, name)
        if (huge := np.abs(values) > _LARGEST).any():
            row = huge.argmax()
            raise InputError(f"column {name!r} holds {values[row]} in row {row + 1}: too large")


def matrix(table: Table, names: Sequence[str], rows: slice | Ints = slice(None)) -> Floats:
    """Numeric columns side by side, `(rows, columns)`."""
    return np.array([numbers(table, name)[rows] for name in names]).T


def is_classes(values: NDArray[Any]) -> bool:
    """Whether a target is text, or numbers that repeat two values or are written as labels."""
    if values.dtype == object:
        return not are_readings(values)
    known = values[~np.isnan(values)]
    if len(known) > 3 and np.ptp(known) and ((known == known.min()) | (known == known.max())).all():
        return True
    spellings = list(filter(None, values.spellings)) if isinstance(values, Spelt) else []
    padded = any(re.fullmatch(r"0\d+", text) for text in spellings)
    odd = padded or (bool(spellings) and len(spellings) > len(np.unique(known)))
    return odd and len(spellings) <= min(len(known) // 3, 10)


def categories(values: NDArray[Any]) -> tuple[list[str], Ints]:
    """The distinct labels in order, with "" for a missing one, and each row's place among them."""
    if (values := as_written(values)).dtype != object:
        distinct, codes = np.unique(values + 0.0, return_inverse=True)
        return [label or "" for label in as_labels(distinct)], codes
    cells = values.tolist()
    places = {value: index for index, value in enumerate(dict.fromkeys(cells))}
    codes = np.fromiter(map(places.__getitem__, cells), np.int64, len(cells))
    labels = [(value or "").strip() for value in places]
    labels = ["" if label in _ABSENT else label for label in labels]
    place = {name: index for index, name in enumerate(sorted(set(labels)))}
    return list(place), np.array([place[label] for label in labels], np.int64)[codes]


def match_labels(labels: Sequence[str], known: Sequence[str]) -> Ints:
    """Each label's place among the `known`, or -1.

    One that is not there as it is written may be there in another letter case, with other spaces,
    as another spelling of its number or of a missing value, or without a final full stop.
    """
    places = np.full(len(labels), -1)
    keys: tuple[Callable[[str], object], ...] = (str, folded, _meaning)
    for key in keys:
        if places.min(initial=0) >= 0:
            break
        found: dict[object, int] = {}
        for place, label in enumerate(known):
            found[key(label)] = -1 if key(label) in found else place
        if key is _meaning and "" in known:
            found[""] = known.index("")
        for index in np.flatnonzero(places < 0).tolist():
            places[index] = found.get(key(labels[index]), -1)
    return places


def _meaning(label: str) -> str | float:
    # In a short request "none" may have no text for company, and then arrives as a missing number.
    if (text := folded(label)) in MISSING:
        return ""
    try:
        return float(text.replace("_", "!"))
    except ValueError:
        return text.rstrip(".")


def listed(labels: Iterable[str]) -> str:
    """A few labels, for a message."""
    quoted = [repr(label[:40]) for label in labels]
    return ", ".join(quoted[:5]) + f" and {len(quoted) - 5:,} more" * (len(quoted) > 5)


def count_missing(values: NDArray[Any]) -> int:
    if values.dtype != object:
        return int(np.isnan(values).sum())
    names, codes = categories(values)
    return int(np.isin(codes, [i for i, name in enumerate(names) if _meaning(name) == ""]).sum())
