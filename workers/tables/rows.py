"""Give each row its shape, a block at a time, so that memory stays near the table's own.

Most blocks go on in the shape of the one before. Polars parses those whole, which is many times
faster than looking at each cell.
"""

from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
import polars as pl

from workers.tables.cells import COMMA, POINT, distinct, parse
from workers.tables.lines import Lines
from workers.tables.options import check_shape
from workers.tables.table import MISSING

SPLIT_BYTES, PARSED_BYTES = 2**17, 2**22
_MOST_COLUMNS = 2000  # Polars' cost per column outweighs its gain per cell in wider tables.
_LETTERS = np.frombuffer(b"_?#tdnnnnnn", np.uint8)  # By the kind of cell.
_BITS = [str.maketrans("_?#tdn", bits) for bits in ("000001", "000011", "001100", "011111")]


class Shape(NamedTuple):
    """Each set of columns is a whole number, with bit 0 for the first column."""

    numbers: int
    figures: int
    """Numbers and dates."""
    texts: int
    filled: int
    width: int
    extent: int
    """The number of cells up to the last that is not blank."""
    keyed: bool
    """Whether the row begins with text, as a setting does."""
    comment: bool

    @classmethod
    def of(cls, letters: str) -> Self:
        numbers, figures, texts, filled = (int("0" + letters[::-1].translate(b), 2) for b in _BITS)
        sizes, keyed = (len(letters), filled.bit_length()), bool(filled & -filled & texts)
        return cls(numbers, figures, texts, filled, *sizes, keyed, letters.startswith("#"))


def members(columns: int) -> list[int]:
    return [place for place, bit in enumerate(bin(columns)[:1:-1]) if bit == "1"]


class Rows:
    def __init__(self, lines: Lines, decimal: str | None, max_bytes: int) -> None:
        self.lines, self.decimal, self.max_bytes = lines, decimal, max_bytes
        self.ids = np.zeros(len(lines), np.uint8)
        """Each row's place in `shapes`."""
        self.blocks: list[tuple[range, dict[int, pl.Series] | None]] = []
        """Each block's rows and, if it was parsed whole, its columns of text."""
        self.numbers: dict[int, np.ndarray] = {}
        """By their width, those blocks' numbers as (columns, rows of the file)."""
        self._known: dict[Shape, int] = {}
        self._mark = decimal
        row, size, usual = 0, SPLIT_BYTES // 4, None
        while row < len(lines):
            block = lines.block(row, size)
            if usual and (words := self._parse(block, usual)) is not None:
                self.ids[row : block.stop], size = self._known[usual], min(2 * size, PARSED_BYTES)
            elif size > SPLIT_BYTES:
                size = SPLIT_BYTES
                continue
            else:
                usual, words, size = self._classify(block), None, SPLIT_BYTES
            self.blocks.append((block, words))
            row = block.stop
        self.shapes = [*self._known]

    def shape(self, row: int) -> Shape:
        return self.shapes[int(self.ids[row])]

    def _classify(self, block: range) -> Shape:
        """Look at each cell. Returns the shape in which the next block is likely to go on."""
        cells, counts = self.lines.split(block)
        check_shape(0, counts.max(), self.max_bytes)
        letters = np.insert(_LETTERS[kinds := parse(cells)[1]], counts.cumsum()[:-1], ord("\n"))
        found, index = distinct(pl.Series([letters.tobytes().decode()]).str.split("\n")[0])
        ids = [self._known.setdefault(Shape.of(text), len(self._known)) for text in found]
        self.ids = self.ids.astype(np.min_scalar_type(len(self._known)), copy=False)
        self.ids[block.start : block.stop] = np.take(ids, index)
        point, comma = np.isin([POINT, COMMA], kinds[len(kinds) // 2 :]).tolist()
        self._mark = self.decimal or "." * point + "," * comma or self._mark
        return Shape.of(found[int(np.bincount(index[len(index) // 2 :]).argmax())])

    def _parse(self, block: range, shape: Shape) -> dict[int, pl.Series] | None:
        """The block's columns of text, if each row is full and has numbers where `shape` has."""
        width, separator, data = shape.width, self.lines.separator, self.lines.data(block)
        doubtful = (mark := self._mark) == ".," or (not mark and separator != "," and b"." in data)
        large = width > _MOST_COLUMNS or width * len(self.ids) > self.max_bytes
        if doubtful or large or shape.comment or not shape.numbers:
            return None
        columns = _columns(data, separator, mark == ",", width, numeric := members(shape.numbers))
        words = {place: column for place, column in enumerate(columns) if place not in numeric}
        if not columns or len(columns[0]) != len(block):
            return None
        # Polars fills a short row silently, and takes 1.234 for decimals among decimal commas.
        marks = len(block) * (width - 1)
        short = columns[-1].has_nulls() and data.count(separator.encode()) < marks
        dots = (int(column.str.count_matches(r"\.").sum()) for column in words.values())
        quotes = b'"' in data and any(column.str.contains('"').any() for column in words.values())
        if short or quotes or (mark == "," and b"." in data and data.count(b".") > sum(dots)):
            return None
        if width not in self.numbers:  # Memory that is never written costs nothing.
            self.numbers[width] = np.empty((width, len(self.ids)))
        numbers = self.numbers[width][:, block.start : block.stop]
        for place in numeric:
            np.concatenate([p.to_numpy() for p in columns[place].get_chunks()], out=numbers[place])
        gaps = all(columns[place].has_nulls() for place in numeric)  # Such a row may be blank.
        if gaps and np.isnan(numbers[numeric]).all(axis=0).any():
            return None
        # As categories, labels take a quarter of the memory.
        few = [place for place, column in words.items() if column[:200].n_unique() < 50]
        return words | {i: words[i].cast(pl.Categorical) for i in few}


def _columns(data: bytes, separator: str, comma: bool, width: int, numeric: list[int]) -> Any:
    read = partial(pl.read_csv, data, has_header=False, separator=separator)
    words, names = {str(i): pl.String() for i in range(width)}, [*map(str, numeric)]
    with suppress(pl.exceptions.PolarsError):
        schema = words | dict.fromkeys(names, pl.Float64())
        return read(schema=schema, decimal_comma=comma).get_columns()
    with suppress(pl.exceptions.PolarsError):  # Padded or missing numbers must go through text.
        texts = pl.col(names).str.strip_chars(" ").str.replace("," if comma else "^\0", ".")
        numbers = pl.when(~texts.str.to_lowercase().is_in(MISSING)).then(texts).cast(pl.Float64)
        return read(schema=words).with_columns(numbers).get_columns()
    return []
