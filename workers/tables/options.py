"""What reading a file takes and gives."""

import codecs
import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, NonNegativeInt, field_validator

from swarm.errors import InputError, unknown
from swarm.schema import Schema
from workers.tables.table import Table

MAX_COLUMNS = 100_000
SEPARATOR = r"[\t !#-/:-@^|~]"
_ENCODINGS = ("utf-8", "utf-16", "windows-1252", "windows-1251", "gbk", "shift_jis", "big5")
_WORDS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " ", "point": "."}
_Spelled = BeforeValidator(lambda value: _WORDS.get(str(value), value))


class ReadOptions(Schema):
    """Each is worked out from the file unless given."""

    separator: Annotated[str | None, _Spelled] = None
    """What divides the values: a character, `comma`, `semicolon`, `tab`, `space` (any run of them)
    or `none` (there is one column)."""
    decimal: Annotated[Literal[".", ","] | None, _Spelled] = None
    """The decimal mark, which may also be written `point` or `comma`. The other one may then group
    thousands."""
    encoding: str | None = None
    """The text encoding, such as `utf-8`, `windows-1252` or `gbk`."""
    header: bool | None = None
    """Whether the table's first row names its columns."""
    skip_rows: NonNegativeInt | None = None
    """How many lines stand above the table and its header."""
    keep_blank_rows: bool | None = None
    """Read a blank row as missing values, as a gap in a series needs, rather than skip it."""
    sheet: str | None = None
    """Which of the file's `tables` to read: a table, a sheet, an array or a zipped file."""
    day_first: bool | None = None
    """Whether 01/02/2024 is the 1st of February rather than the 2nd of January."""

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: Any) -> Any:
        return None if value == "" else value

    @field_validator("separator")
    @classmethod
    def _usable_separator(cls, mark: str | None) -> str | None:
        if mark and not re.fullmatch(f"none|{SEPARATOR}", mark):
            raise InputError("give one punctuation character, or tab, space or none")
        return mark

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except (LookupError, ValueError):
            raise InputError(unknown("encoding", str(name), _ENCODINGS)) from None
        return name and codecs.lookup(name).name


@dataclass
class Reading:
    """A file's table, and what the reader left out or assumed."""

    table: Table
    warnings: list[str] = field(default_factory=list)
    tables: list[str] = field(default_factory=list)
    """The names of all that the file holds."""
    blank_rows: list[int] = field(default_factory=list)
    """For each blank row that was left out, how many of the table's rows stood above it."""


class TooLarge(InputError):  # noqa: N818
    """The file unpacks to more than the limit."""


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise TooLarge(f"unpacked, the file is over the upload_bytes limit of {max_bytes:,}")


def check_shape(rows: int, columns: int, max_bytes: int) -> None:
    """Refuse a table that not even the densest text, at a byte a value, could hold in the limit."""
    if columns > MAX_COLUMNS:
        raise TooLarge(f"{columns:,} columns are over the limit of {MAX_COLUMNS:,}; use more rows")
    check_size(rows * columns, max_bytes)
