"""What a column is for, where its type does not say: an identifier, or numbers among some text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats
from swarm.errors import InputError
from workers.tables.table import IDENTIFIER, Table, column, is_time
from workers.tables.table import numbers as table_numbers

_FEWEST_ROWS = 8
_FEW = 10
"""So many different values may well be categories."""
_SPECIMEN = re.compile(
    r"(?i)sample|specimen|subject|patient|participant|animal|run|trial|batch|lot"
)


def is_identifier_name(name: str) -> bool:
    return bool(IDENTIFIER.search(name) or _SPECIMEN.fullmatch(name))


def identifiers(table: Table, names: Iterable[str], counters: bool) -> dict[str, str]:
    """Those of the columns that only tell rows or specimens apart, each with the reason.

    A column that counts 1, 2, 3, ... may as well be a quantity that was swept. It is taken for an
    identifier if it has no name of its own, or if `counters` says so.
    """
    reasons = {name: _reason(name, table[name], counters) for name in names}
    return {name: reason for name, reason in reasons.items() if reason}


def left_out_warnings(reasons: dict[str, str]) -> list[str]:
    return [
        f"Column {name!r} was left out as an identifier, since {reason}. To use it, list it in"
        " objective.features and not in exclude."
        for name, reason in list(reasons.items())[:10]
    ]


def _reason(name: str, values: NDArray[Any], counters: bool) -> str | None:
    named = is_identifier_name(name)
    if is_time(values) or len(values) < (2 if named else _FEWEST_ROWS):
        return None
    if values.dtype == object:
        known = list(filter(None, values.tolist()))
        distinct = len(set(known))
        if not named and distinct > max(0.9 * len(known), _FEW) and not are_readings(values):
            return "nearly every row has another label"
    elif float(values[0]).is_integer() and (values == values[0] + np.arange(len(values))).all():
        counts = named or counters or re.fullmatch(r"c1|X|V1", name)
        return "it counts the rows" if counts else None
    elif named and not (values[np.isfinite(values)] % 1).any():
        known = values[np.isfinite(values)].tolist()
        distinct = len(set(known))
    else:
        return None
    many = distinct > _FEW or 2 * distinct > len(known) > 0
    return "its name and values are an identifier's" if named and many else None


def are_readings(values: NDArray[Any]) -> bool:
    """Whether a column of text is numbers but for cells such as `<0.01` or `overload`."""
    if values.dtype != object:
        return False
    from workers.tables.cells import ABSENT, LIMIT

    cells = values[:: 1 + len(values) // 10_000]
    kinds = _parsed(cells)[1]
    numbers, words = cells[kinds > LIMIT], cells[(kinds > ABSENT) & (kinds < LIMIT)]
    limits = np.count_nonzero(kinds == LIMIT)
    codes = any(re.fullmatch(r"0\d+|\d{16,}", text) for text in set(numbers))
    several = len(set(numbers)) > (_FEW if len(cells) > 3 * _FEW else 3)
    few_words = len(set(words)) <= 3 + len(numbers) // 100 and len(words) <= len(numbers) / 2
    return several and few_words and not codes and bool(limits + len(words))


def measured(table: Table, name: str, warnings: list[str], lenient: bool) -> Floats:
    """A column's numbers, with 0.01 for `<0.01`. Other text is refused, or missing if `lenient`."""
    if (values := column(table, name)).dtype != object:
        return table_numbers(table, name)
    from workers.tables.cells import ABSENT, LIMIT

    numbers, kinds = _parsed(values)
    if (limits := kinds == LIMIT).any():
        bare = [text.strip().lstrip("<>≤≥= ") for text in values[limits]]
        numbers[limits] = _parsed(np.array(bare, object))[0]
    words = (kinds > ABSENT) & (kinds < LIMIT)
    if words.any() and not lenient:
        row = words.argmax()
        raise InputError(
            f"column {name!r} is not numeric: row {row + 1} holds {values[row][:40]!r}"
        )
    for cells, outcome in ((limits, "the limit itself"), (words, "missing")):
        if count := np.count_nonzero(cells):
            warnings.append(
                f"Column {name!r} holds {values[cells][0][:40]!r} or the like in {count:,} of its"
                f" rows, which count as {outcome}."
            )
    return numbers


def _parsed(values: NDArray[Any]) -> tuple[Floats, NDArray[Any]]:
    import polars as pl  # Slow to import.

    from workers.tables.cells import parse

    return parse(pl.Series(values.tolist(), dtype=pl.String).fill_null(""))
