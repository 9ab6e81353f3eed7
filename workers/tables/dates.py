"""Read dates and times of day from text, in their usual spellings."""

import re
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workers.tables.table import MISSING_TEXT, as_labels

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_CLOCK = r"(?P<clock>\d+:\d\d(?::\d\d(?:[.,:]\d+)?)?) ?(?P<half>[ap])?(?:\.?m\.?)?"
_ZONE = r" ?(?:z|utc|gmt)? ?(?P<zone>[+-]\d\d(?::?\d\d)?)?"
_PARTS = rf"(?i)^{_WEEKDAY}(?P<date>[^:]*?)(?:(?:^|[t _,:;-] *){_CLOCK}{_ZONE})?$"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    r"\d{1,4}[-/.年] ?\d\d?[-/.月] ?\d{1,4}日?|\d{4}[-/]\d\d|\d\d?/\d{4}"
    rf"|(?:\d{{1,4}}(?:st|nd|rd|th|\.)?[-/ ]?)?{_MONTH}[-/ ,]*(?:\d\d?[a-z]*[-/ ,]+)?\d{{2,4}}"
    rf"|\d{{4}}[- ]{_MONTH}"
)
LOOKS_LIKE_A_DATE = (
    rf"(?i)^{_WEEKDAY}(?:{_DATE}|(?:(?:{_DATE}|\d{{8}})[t _,:;-] *)?{_CLOCK}{_ZONE})$"
).replace(r"\d", "[0-9]")
_ISO = r"^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?$"
# By the shape of a date whose parts are divided by spaces. Two formats are day first, month first.
_FORMATS = {
    r"^\d{4} \d\d? \d\d?$": ["%Y %m %d"],
    r"^\d\d? \d\d? \d{4}$": ["%d %m %Y", "%m %d %Y"],
    r"^\d\d? \d\d? \d\d$": ["%d %m %y", "%m %d %y"],
    r"^\d{4} [a-z]+ \d\d?$": ["%Y %B %d"],
    r"^\d\d? [a-z]+ \d{4}$": ["%d %B %Y"],
    r"^\d\d? [a-z]+ \d\d$": ["%d %B %y"],
    r"^[a-z]+ \d\d? \d{4}$": ["%B %d %Y"],
    r"^[a-z]+ \d\d? \d\d$": ["%B %d %y"],
    r"^\d{8}$": ["%Y%m%d"],
}
_SECOND = 10**6


class Dates(NamedTuple):
    values: NDArray[Any]
    """datetime64, or timedelta64 for times without a date; NaT where the text is no such thing."""
    other: NDArray[Any] | None = None
    """The reading with day and month exchanged, if that is possible too."""
    settled: bool = True
    """Whether the steps from row to row speak for `values` rather than `other`."""

    @property
    def one_day(self) -> bool:
        """Whether all rows are of one day, so that the time between them is beyond doubt."""
        return len(np.unique(self.values[~np.isnat(self.values)].astype("datetime64[D]"))) == 1


def date_column(
    texts: pl.Series, name: str, day_first: bool | None, notes: list[str]
) -> NDArray[Any] | None:
    """A column as dates, if at most one cell in a hundred, or a single one in ten, is none."""

    def clean(cells: pl.Series) -> pl.Series:
        return cells.cast(pl.String).str.strip_chars().replace([*MISSING_TEXT, "-", "NaT"], None)

    first = clean(texts.head(200)).drop_nulls()
    if not first.str.contains(r"\d\d").any() or 2 * first.str.contains(
        LOOKS_LIKE_A_DATE
    ).sum() <= len(first):
        return None
    dates = parse_dates(texts := clean(texts), day_first)
    unread = np.flatnonzero(np.isnat(dates.values) & texts.is_not_null().to_numpy())
    if len(unread) > max(texts.count() // 100, texts.count() >= 10):
        return None
    if dates.other is not None:
        row = int(np.argmax((dates.values != dates.other) & ~np.isnat(dates.values)))
        doubt = f"day and month cannot be told apart in column {name!r}, as in {texts[row]!r}"
        if not dates.settled and not dates.one_day:
            notes.append(f"{doubt}; kept it as text, so set day_first to true or false")
            return None
        read = as_labels(dates.values[row : row + 1])[0]
        notes.append(f"{doubt}; read that as {read}, so set day_first if it is wrong")
    if unread.size:
        where = f"row {unread[0] + 1}" + f" and {len(unread) - 1:,} more" * (len(unread) > 1)
        cell = texts[int(unread[0])][:40]
        notes.append(f"{where}: {cell!r} in column {name!r} is no date; read it as missing")
    return dates.values


def serial_doubt(name: str, values: NDArray[Any]) -> list[str]:
    """A warning if numbers are what a spreadsheet shows for dates that have lost their format."""
    if (
        re.search(r"(?i)\b(date|day|datum)\b", name)
        and 25_000 < values.min() <= values.max() < 60_000
    ):
        return [f"column {name!r} is numbers; if they stand for dates, format them as dates"]
    return []


def parse_dates(cells: pl.Series, day_first: bool | None = None) -> Dates:
    """Times with an offset from Greenwich become UTC."""
    if cells.str.contains(_ISO).all():
        iso = cells.str.replace(" ", "T", literal=True)
        return Dates(
            iso.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False).to_numpy()
        )
    parts = cells.str.replace_all(r"\s+", " ").str.extract_groups(_PARTS).struct.unnest()
    clock = _clock(parts)
    dated = (parts["date"] != "").fill_null(False)
    if 2 * dated.sum() < parts["date"].count():
        return Dates(np.where(dated.to_numpy(), np.timedelta64("NaT"), clock))
    # A spreadsheet leaves the time out at midnight.
    clock[parts["clock"].is_null().to_numpy()] = 0
    first, second = (days + clock for days in _days(parts))
    if day_first is not None:
        return Dates(first if day_first else second)
    lost = np.isnat(first).sum() - np.isnat(second).sum()
    # Points between the parts are written only where the day comes first.
    pointed = parts["date"].str.contains(r"^\d+\. ?\d+\.").all()
    if lost or pointed or np.array_equal(first, second, equal_nan=True):
        return Dates(second if lost > 0 else first)
    ratio = _unevenness(first) / _unevenness(second)
    if ratio > 1:
        first, second = second, first
    return Dates(first, second, settled=not 1 / 5 < ratio < 5)


def _days(parts: pl.DataFrame) -> list[NDArray[Any]]:
    """The dates read day first, and read month first."""
    written = parts["date"].drop_nulls().unique()
    plain = (
        written.str.to_lowercase()
        .str.replace_all(r"(\d)(?:st|nd|rd|th)\b", "$1")
        .str.replace(r"\bsept\b", "sep")
        .str.replace(r"^(\d\d?)([a-z]{3})(\d+)$", "$1 $2 $3")
        .str.replace_all(r"[-/., _年月日]+", " ")
        .str.strip_chars()
        .str.replace(r"^(\d{4} (?:\d\d|[a-z]+))$", "$1 1")  # A month stands for its first day.
        .str.replace(r"^(\d\d?|[a-z]+) (\d{4})$", "$2 $1 1")
    )
    # 2024.05 and 12.2024 are numbers, 1.2.10 is a version, and eight digits alone are a code.
    other = r"^\d+[., ]\d+$|^\d\.\d+\.\d\d$|^\d+\.\d\.\d\d$|^[-+]|^\d+_\d+$"
    other += r"|^\d{8}$" * parts["clock"].is_null().all()
    readings = []
    for order in (0, -1):
        days = pl.Series([None] * len(plain), dtype=pl.Date)
        for shape, formats in _FORMATS.items():
            if (fits := plain.str.contains(shape) & ~written.str.contains(other)).any():
                days = plain.str.to_date(formats[order], strict=False).zip_with(fits, days)
        days = days.set(~days.dt.year().is_between(1500, 2500).fill_null(False), None)
        found = parts["date"].replace_strict(written, days, default=None, return_dtype=pl.Date)
        readings.append(found.to_numpy().astype("datetime64[us]"))
    return readings


def _clock(parts: pl.DataFrame) -> NDArray[Any]:
    """The time since midnight. With no date, the hours may pass 24, as a stopwatch's do."""

    def piece(text: pl.Expr, place: int) -> pl.Expr:
        return text.list.get(place, null_on_oob=True).cast(pl.Float64, strict=False)

    pieces = pl.col("clock").str.replace(r"(:\d\d:\d\d)[,:]", "$1.").str.splitn(":", 3)
    pieces = pl.concat_list(pieces.struct.unnest())
    hours, minutes, seconds = piece(pieces, 0), piece(pieces, 1), piece(pieces, 2).fill_null(0)
    half = pl.col("half").str.to_lowercase()
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "p"))
    zone = pl.col("zone").str.replace(":", "").str.pad_end(5, "0").cast(pl.Int64).fill_null(0)
    offset = zone.sign() * (zone.abs() // 100 * 60 + zone.abs() % 100)
    total = ((hours * 60 + minutes - offset) * 60 + seconds) * _SECOND
    valid = (minutes < 60) & (seconds < 61) & (hours < 10**6)
    elapsed = pl.when(valid).then(total.round().cast(pl.Int64, strict=False))
    return parts.select(elapsed.cast(pl.Duration("us"))).to_series().to_numpy(writable=True)


def _unevenness(times: NDArray[Any]) -> float:
    """The longest step between distinct days over the usual one."""
    days = np.unique(times[~np.isnat(times)].astype("datetime64[D]"))
    steps = np.diff(days).astype(float)
    return float(steps.max() / np.median(steps)) if len(steps) else 1.0
