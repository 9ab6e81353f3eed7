"""A file's rows and their cells. A row is a line, or several where a quoted value spans them."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from swarm.errors import InputError
from workers.tables.cells import PADDING

NONE = "\x1f"
"""The separator of a file with one column. The separator " " stands for any run of spaces."""
# Up to the next quoted line break. A stray quote seldom both begins and ends as a cell does.
_SPANNING = rb'(?:[^"]++|"[^"\n]*+")*+(?:(?<![^\n\xbf" %b])("(?:[^"]|"")*+")(?![^\r\n%b])|"|\Z)'
_LONGEST_LINE = 2**22
csv.field_size_limit(2 * _LONGEST_LINE)


class Lines:
    def __init__(self, content: bytes, separator: str, encoding: str = "utf-8", first: int = 1):
        self.content, self.separator, self.encoding = content, separator, encoding
        small, quotes, unpaired = np.min_scalar_type(len(content)), 0, False
        pieces = [np.zeros(1, small)]
        for at in range(0, len(content) - 1, step := 2**18):
            data = np.frombuffer(content, np.uint8)[:-1][at : at + step]
            breaks = np.flatnonzero(data == ord("\n"))
            pieces.append((breaks + at + 1).astype(small))
            if quotes % 2 or content.find(b'"', at, at + step) >= 0:
                marks = np.flatnonzero(data == ord('"'))
                unpaired |= bool(((quotes + marks.searchsorted(breaks)) % 2).any())
                quotes += len(marks)
        starts = np.concatenate([*pieces, small.type([len(content)])])
        spanning = re.compile(_SPANNING.replace(b"%b", re.escape(separator).encode()))
        quoted = [m for m in spanning.finditer(content) if m[1]] if unpaired else []
        spans = [starts.searchsorted(small.type([m.start(1) + 1, m.end(1)])) for m in quoted]
        joined = np.array([line for a, b in spans for line in range(a, b)], int)
        self.starts = np.delete(starts, joined) if spans else starts
        """Where in `content` each row begins, and where the last ends."""
        self._first, self._joined = first, joined - np.arange(len(joined))

    def __len__(self) -> int:
        return len(self.starts) - 1 if self.content else 0

    def block(self, row: int, size: int) -> range:
        """The rows that begin within `size` bytes of this one."""
        end = self.starts.dtype.type(min(int(self.starts[row]) + size, len(self.content)))
        if self.starts[stop := int(self.starts.searchsorted(end))] - end > _LONGEST_LINE:
            raise InputError(f"a line has more than {_LONGEST_LINE:,} bytes; use more rows")
        return range(row, stop)

    def line(self, row: int) -> int:
        return int(self._first + row + self._joined.searchsorted(row, "right"))

    def spanning(self) -> NDArray[Any]:
        """The rows that take several lines."""
        return np.asarray(np.unique(self._joined) - 1)

    def named(self, rows: NDArray[Any]) -> str:
        """The rows' lines, for a message."""
        more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        return f"line{'s' * (len(rows) > 1)} {', '.join(str(self.line(r)) for r in rows[:5])}{more}"

    def text(self, row: int) -> str:
        text = self.content[self.starts[row] : self.starts[row + 1]].decode(self.encoding)
        return text.replace("\r", "").strip("\ufeff\n")

    def cells(self, row: int) -> list[str]:
        text = " ".join(self.text(row).split()) if self.separator == " " else self.text(row)
        parts = csv.reader(io.StringIO(text), delimiter=self.separator, skipinitialspace=True)
        return [cell.strip(PADDING) for part in parts for cell in part]

    def first(self, row: int) -> str:
        """The row's first cell that is not blank."""
        return next(filter(None, self.cells(row)), "")

    def data(self, rows: range) -> bytes:
        """The rows in UTF-8, with single spaces if spaces divide the values."""
        data = self.content[self.starts[rows.start] : self.starts[rows.stop]]
        if self.separator == " ":
            data = b"".join([b" ".join(line.split()) + b"\n" for line in io.BytesIO(data)])
        ready = self.encoding == "utf-8" or data.isascii()
        return data if ready else data.decode(self.encoding).lstrip("\ufeff").encode()

    def split(self, rows: range) -> tuple[pl.Series, NDArray[np.int64]]:
        """The cells, row after row, and how many each row has. An empty line has none."""
        if b'"' in (data := self.data(rows)):
            split = [*map(self.cells, rows)]
            cells = pl.Series([cell for row in split for cell in row], dtype=pl.String)
            return cells, np.array([*map(len, split)])
        lines = pl.Series([data.decode().removesuffix("\n")]).str.split("\n")[0]
        cells, filled = lines.str.split(self.separator), lines.str.contains(r"[^ \r\x00\x1a]")
        return cells.filter(filled).explode(), (cells.list.len() * filled).to_numpy().astype(int)

    def columns(self, rows: NDArray[Any], columns: Sequence[int]) -> pl.Series:
        """The rows' cells, column after column."""
        cells, counts = self.split(range(rows[0], rows[-1] + 1))
        column, local = np.array(columns, int)[:, None], rows - rows[0]
        places = np.where(column < counts[local], (counts.cumsum() - counts)[local] + column, -1)
        return cells.extend_constant("", 1).gather(places.ravel())
