"""What a cell holds: nothing, text, a date, or a number in one of its many spellings."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from swarm.arrays import Floats
from workers.tables.dates import LOOKS_LIKE_A_DATE
from workers.tables.table import MISSING

# The kinds of cell. A LIMIT is a reading such as <0.01. Those from PLAIN on are numbers: POINT and
# COMMA show which decimal mark is in use, and the MAYBE kinds, such as 1.234 and 1,234, are a
# thousand times larger if theirs is not it.
KINDS = range(11)
BLANK, ABSENT, COMMENT, TEXT, DATE, LIMIT, PLAIN, POINT, COMMA, MAYBE_POINT, MAYBE_COMMA = KINDS
Kinds = NDArray[np.uint8]

PADDING = " \t\r\n\0\x1a\xa0\u200b\u3000\ufeff"
_WORDS = {COMMENT: r"^(?:#+(?:\D|$)|[%!] |//|```)", LIMIT: r"^[<>≤≥]=? ?[-+]?[.,]?\d[\d.,eE+-]*$"}
_GROUPED = r"^[+-]?[1-9]\d{0,2}(?:(?:[%s '’]\d{3})+|(?:,\d\d)+,\d{3})(?:[%s]\d*)?$"
_SPELLINGS = {
    r"^[−–]": "-",
    r"^\(([\d.,' ]+)\)$|^([\d.,' ]+)-$": "-$1$2",  # Accountants'
    r"^([+-]?\d*\.\d*)[dD]([+-]?\d+)$": "${1}e$2",  # Fortran's
}


def parse(cells: pl.Series) -> tuple[Floats, Kinds]:
    """Each cell's value (NaN unless it is a number) and kind."""
    values, kinds = _plain(text := cells.str.strip_chars(PADDING).fill_null(""))
    if (left := np.flatnonzero(kinds == TEXT)).size:
        texts, index = distinct(text.gather(left))
        values[left], kinds[left] = (found[index] for found in _other(texts))
    return values, kinds


def _plain(text: pl.Series) -> tuple[Floats, Kinds]:
    """Numbers with a point or a comma, and nothing else."""
    point, comma = (text.str.contains(mark, literal=True).to_numpy() for mark in ".,")
    pointed = text.str.replace(",", ".", literal=True) if comma.any() else text
    values = pointed.cast(pl.Float64, strict=False).to_numpy(writable=True)
    kinds = np.select([point, comma], [POINT, COMMA], PLAIN).astype(np.uint8)
    kinds[text.str.contains(r"^[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}$")] += MAYBE_POINT - POINT
    kinds[np.isnan(values)] = TEXT
    kinds[text == ""] = BLANK
    return values, kinds


def _other(cells: pl.Series) -> tuple[Floats, Kinds]:
    values, kinds = np.full(len(cells), np.nan), np.full(len(cells), TEXT, np.uint8)
    text = cells.str.normalize("NFKC")
    if (figured := text.str.contains(r"^[^A-CF-Za-cf-z:/]*\d[^A-CF-Za-cf-z:/]*$").to_numpy()).any():
        values[figured], kinds[figured] = _respelled(text.filter(figured))
    kinds[text.str.to_lowercase().is_in(MISSING)] = ABSENT
    short = cells.filter(cells.str.len_bytes() < 60)  # The pattern of dates is slow to compile.
    dated = {DATE: LOOKS_LIKE_A_DATE} if short.str.contains("[0-9].*[0-9]{2}").any() else {}
    for kind, pattern in (_WORDS | dated).items():
        kinds[(kinds == TEXT) & cells.str.contains(pattern).to_numpy()] = kind
    return values, kinds


def _respelled(text: pl.Series) -> tuple[Floats, Kinds]:
    for pattern, plain in _SPELLINGS.items():
        text = text.str.replace(pattern, plain)
    values, kinds = _plain(text)
    for mark, group, kind in ((".", ",", POINT), (",", ".", COMMA)):
        grouped = (kinds == TEXT) & text.str.contains(_GROUPED % (group, mark)).to_numpy()
        if grouped.any():
            found = text.filter(grouped)
            values[grouped] = _plain(found.str.replace_all(f"[{group} '’]", ""))[0]
            kinds[grouped] = np.where(found.str.contains("[.,]"), kind, PLAIN)
    kinds[np.isnan(values)] = TEXT
    return values, kinds


def distinct(cells: pl.Series) -> tuple[pl.Series, NDArray[Any]]:
    """Each text once, and each cell's place among them."""
    for seen in (cells.head(500), cells):  # Labels have mostly all come by then.
        texts = seen.unique(maintain_order=True).cast(pl.String)
        if not (places := cells.cast(pl.Enum(texts), strict=False)).has_nulls():
            break
    return texts, places.to_physical().to_numpy()
