"""Labels keep their exact text, whatever number or date they resemble."""

import re
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workers.tables.cells import PADDING, distinct
from workers.tables.names import UNIT
from workers.tables.table import IDENTIFIER, MISSING_TEXT, Spelt, as_labels, folded, missing_labels

ROWS_SEEN = 2 * Spelt.MOST
_QUANTITY = re.compile(rf"[-+]?[$€£¥] ?[\d.,]+|[-+]?\d[\d.,]* ?(?:{UNIT})(?:/{UNIT})?")
_LABEL = re.compile(r"(?i)code|zip|label|class|part|lot|batch|sku")
_PADDED = r"^\s*0\d+\s*$"


def is_label_name(name: str) -> bool:
    return bool(IDENTIFIER.search(name) or _LABEL.fullmatch(name))


def are_codes(texts: pl.Series, name: str) -> bool:
    """Whether the digits are too many for a number, or begin with a 0 that no format explains."""
    if not texts.str.contains(r"^\s*(?:0\d+|\d{16,})\s*$").any():
        return False
    whole = not texts.str.contains(r"\d[.,eE]|[.,]\d").any()
    if texts.str.contains(_PADDED).any():
        return bool(IDENTIFIER.search(name) or _LABEL.search(name) or not whole)
    return whole


def are_merged(values: NDArray[Any], texts: pl.Series) -> bool:
    """Whether the first rows repeat, and spell one number in two ways, such as 1.1 and 1.10."""
    first = values[: len(texts)]
    return _repeat(texts) and _written(first, texts).n_unique() > len(np.unique(first))


def spelt(values: NDArray[Any], texts: pl.Series) -> NDArray[Any]:
    """Values that may be labels, with their spellings. `texts` may be those of the first rows."""
    if not _repeat(texts[:ROWS_SEEN].cast(pl.String)):
        return values
    found, codes = distinct(_written(values, texts))
    if len(found) > Spelt.MOST or {*found, ""} <= {*as_labels(values[: len(texts)]), ""}:
        return values
    if len(texts) == len(values):
        return Spelt.of(values, [text or None for text in found], codes)
    if len(numbers := np.sort(pl.Series(values).unique().to_numpy())) > Spelt.MOST:
        return values
    spellings, places = as_labels(numbers), numbers.searchsorted(values)
    spellings[places[: len(texts)]] = found.to_numpy()[codes]
    return Spelt.of(values, [text or None for text in spellings], places)


def _repeat(texts: pl.Series) -> bool:
    return 2 * texts.n_unique() <= max(len(texts), 20) or texts.str.contains(_PADDED).any()


def _written(values: NDArray[Any], texts: pl.Series) -> pl.Series:
    """The cells without padding, and empty where they have no value."""
    gaps = pl.Series(np.isnan(values[: len(texts)]))
    return texts.cast(pl.String).str.strip_chars(PADDING).set(gaps, "")


def text_column(
    texts: pl.Series, name: str, quoted: bool, gaps: bool, notes: list[str]
) -> NDArray[Any]:
    """`quoted` says that the file has "NA" in quotes, and `gaps` that its numbers have NA."""
    first = sorted(set(as_text(texts.head(20_000), MISSING_TEXT)) - {None})
    missing, seen = missing_labels(name, first, quoted), dict[str, str]()
    if first and (texts == "NA").any():
        if "NA" not in missing:
            notes.append(f"read NA in column {name!r} as a label; leave a missing value empty")
        elif not gaps:
            notes.append(f'read NA in column {name!r} as missing; write "NA" if it is a label')
    if first and all(map(_QUANTITY.fullmatch, first)):
        notes.append(f"column {name!r} is text, since values such as {first[0][:40]!r} have a unit")
    for label in first:
        if (twin := seen.setdefault(folded(label).rstrip("."), label)) != label:
            both = f"{label[:40]!r} and {twin[:40]!r}"
            notes.append(f"column {name!r} has both {both}; they count as two")
            break
    labels = as_text(texts, missing)
    return labels if first or any(labels) else np.full(len(labels), np.nan)


def as_text(cells: pl.Series, missing: tuple[str, ...] = ("",)) -> NDArray[Any]:
    """Text without its padding, in which equal labels share their strings."""
    labels = np.empty(len(cells), object)
    for start in range(0, len(cells), step := 2**17):
        texts, index = distinct(cells.slice(start, step).fill_null(""))
        clean = texts.str.strip_chars(PADDING).str.normalize("NFC")
        labels[start : start + step] = clean.set(clean.is_in(missing), None).to_numpy()[index]
    return labels
