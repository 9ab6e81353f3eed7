"""A table in memory, and how a spec names one."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from swarm.arrays import Floats
from swarm.errors import InputError, unknown
from swarm.schema import Schema

Table = dict[str, NDArray[Any]]
"""Columns of equal length. In a dataset, numbers are float64 with NaN for a missing value,
text is an object array with None, dates are datetime64[us] and times without a date are
timedelta64[us], both with NaT. A job's output may also hold integers and booleans."""

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "missing", "<na>", "\\n"}
    | {"?", "-", "--", "---", "–", "—", ".", "#n/a", "#na", "#nv", "#null!", "#num!", "#div/0!"}
    | {"#value!", "#ref!", "#name?", "1.#qnan", "-1.#qnan", "1.#ind", "-1.#ind", "(null)"}
)
"""How people and programs spell a missing number, in lower case."""

MISSING_TEXT = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N")
"""Among text, "none", "-" and "Na" are as likely to be labels, so fewer spellings count."""


IDENTIFIER = re.compile(
    r"(?i:(?:^|[\W_])(?:id|uu?id|guid|key|identifier|serial|barcode|accession)(?:$|[\W_]))"
    r"|[a-z](?:ID|Id)$|(?i:^(?:#|n[or]\.?|index|idx|row|rownames|record|unnamed: ?0)$)"
    r"|(?i:(?:sample|patient|subject|customer|record|row|case|specimen|user|serial|order)"
    r"[\W_]?(?:id|n[or]\.?|num|number|code|#)$)"
)
"""Finds the name of a column that tells rows apart."""


_PLACE = re.compile(r"region|countr|continent|market|territor", re.IGNORECASE)
_CODE = re.compile(r"(?!YES$|NO$|OK$|TRUE$|FALSE$|(FE)?MALE$)[A-Z\d][A-Z\d.-]+")


def missing_labels(name: str, labels: Collection[str], quoted: bool = False) -> tuple[str, ...]:
    """What means a missing value in this column. R writes NA for one, but among places or codes
    that is North America or Namibia."""
    others = [label for label in labels if label not in MISSING_TEXT]
    if others and (quoted or _PLACE.search(name) or all(map(_CODE.fullmatch, others))):
        return tuple(text for text in MISSING_TEXT if text != "NA")
    return MISSING_TEXT


class Spelt(np.ndarray[Any, Any]):
    """Numbers or dates that may be labels, with their text: 1.1 and 1.10 are two part numbers.

    Whatever is computed from them or cut out of them has only the values.
    """

    MOST = 1000
    """A column with more spellings is taken for measurements."""
    spellings: Sequence[str | None] = ()
    codes: NDArray[np.uint16]
    """Each row's place in `spellings`."""

    @classmethod
    def of(cls, values: NDArray[Any], spellings: Sequence[str | None], codes: Any) -> Self:
        spelt = values.view(cls)
        spelt.spellings, spelt.codes = spellings, np.asarray(codes, np.uint16)
        return spelt

    def __getitem__(self, index: Any) -> Any:
        return np.asarray(self)[index]

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False) -> Any:
        return array[()] if scalar else np.asarray(array)


class NotedTable(dict[str, NDArray[Any]]):
    """A table, with what its reader or its model has to say about it."""

    warnings: Sequence[str] = ()
    blank_rows: Sequence[int] = ()
    """For each blank row that was left out, how many rows of the table stood above it."""

    @classmethod
    def of(cls, table: Table, warnings: Sequence[str], blank_rows: Sequence[int] = ()) -> Self:
        noted = cls(table)
        noted.warnings, noted.blank_rows = warnings, blank_rows
        return noted


def warnings_of(table: Table) -> list[str]:
    return list(table.warnings) if isinstance(table, NotedTable) else []


class Dataset(Schema):
    """An uploaded dataset by `id`, or its `columns` inline."""

    id: str | None = None
    """The id that `POST /v1/datasets` answered."""
    columns: dict[str, list[float | str | None]] | None = None
    """Lists of equal length, by column name; `null` is a missing value. They are stored as a
    dataset, which is deleted with the last job that names it."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.id is None) == (self.columns is None):
            raise InputError("give either id or columns")
        return self


def folded(text: str) -> str:
    """`text` without regard to letter case or the kind and number of its spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\u200b", "").split()).casefold()


def match_column(names: Collection[str], name: str) -> str | None:
    """The one of `names` that a user means by `name`, which may be in backquotes."""
    if name in names:
        return name
    wanted = folded(name.strip("`"))
    alike = [known for known in names if folded(known) == wanted]
    if len(alike) > 1 and name.strip("`") not in alike:
        raise InputError(f"{name[:80]!r} may be the column {alike[0]!r} or {alike[1]!r}")
    return name.strip("`") if len(alike) > 1 else next(iter(alike), None)


def find_column(names: Collection[str], name: str) -> str:
    """As `match_column`, but an error suggests the nearest name."""
    if (found := match_column(names, name)) is None:
        raise InputError(unknown("column", name, names))
    return found


def column(table: Table, name: str) -> NDArray[Any]:
    return table[find_column(table, name)]


def is_time(values: NDArray[Any]) -> bool:
    return values.dtype.kind in "mM"


def as_labels(values: NDArray[Any]) -> NDArray[Any]:
    """Any column as text, with None for a missing value and dates in ISO 8601."""
    if values.dtype == object:
        return values
    if isinstance(values, Spelt) and values.spellings:
        return np.take(np.array(values.spellings, object), values.codes)
    distinct, index = np.unique(np.asarray(values), return_inverse=True)
    missing = np.isnan(distinct)
    if values.dtype.kind == "M":
        whole: Any = (u for u in ("D", "s", "ms", "us") if _is_whole(distinct[~missing], u))
        texts = np.datetime_as_string(distinct, next(whole, "us")).tolist()
    elif values.dtype.kind == "m":
        texts = [_clock(seconds) for seconds in np.nan_to_num(distinct / np.timedelta64(1, "s"))]
    else:
        texts = [str(number).removesuffix(".0") for number in distinct.tolist()]
    return np.where(missing, np.array(None), np.array(texts, object))[index]


def as_written(values: NDArray[Any]) -> NDArray[Any]:
    """A column of labels: as numbers if these lose nothing of their spelling, else as text."""
    if isinstance(values, Spelt) and values.spellings and not is_time(values):
        texts = list(filter(None, values.spellings))
        plain = set(as_labels(np.unique(np.asarray(values)))) - {None}
        if len(texts) > len(plain) or {re.sub(r"\.0+$", "", text) for text in texts} != plain:
            return as_labels(values)
    return as_labels(values) if is_time(values) else np.asarray(values)


def _is_whole(dates: NDArray[Any], unit: str) -> bool:
    return bool((dates == dates.astype(f"datetime64[{unit}]")).all())


def _clock(seconds: float) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    text = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:09.6f}".rstrip("0").rstrip(".")
    return "-" * bool(seconds < 0) + text


def numbers(table: Table, name: str) -> Floats:
    """The column `name`, which must be numeric. For dates, see `times.TimeScale`."""
    values = column(table, name)
    if is_time(values):
        raise InputError(f"column {name!r} is not numeric: it holds dates or times")
    if values.dtype == object:
        for row, value in enumerate(values, 1):
            try:
                float(value or 0)
            except ValueError:
                raise InputError(
                    f"column {name!r} is not numeric: row {row} holds {value[:40]!r}"
                ) from None
    return np.ascontiguousarray(values, dtype=np.float64)


def unique_names(given: list[str], notes: list[str]) -> list[str]:
    """A file's column names, with `c3` for an empty third and `x_2` for a second `x`."""
    cleaned = [unicodedata.normalize("NFC", name.strip().replace("\n", " ")) for name in given]
    taken, copies = set(cleaned), dict.fromkeys(cleaned, 0)
    names = []
    for place, name in enumerate(cleaned, 1):
        copies[name] += 1
        new = name
        if not name or copies[name] > 1:
            new = f"{name}_{copies[name]}" if name else f"c{place}"
            while new in taken:
                new += "_"
            taken.add(new)
            if name:
                notes.append(f"column {place} repeats the name {name!r}; called it {new!r}")
        names.append(new)
    return names
