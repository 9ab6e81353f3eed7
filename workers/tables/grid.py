"""Gather the cells of one table's rows into columns."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workers.tables.cells import KINDS, PLAIN, Kinds, parse
from workers.tables.options import check_shape
from workers.tables.rows import Rows


class Grid:
    """The value and kind of each cell of the `chosen` rows. The `worded` columns have only text."""

    def __init__(self, rows: Rows, chosen: NDArray[Any], width: int, worded: list[int]) -> None:
        check_shape(count := len(chosen), width, rows.max_bytes)
        self.rows, self.chosen, self.worded = rows, chosen, set(worded)
        # Rows only move up, so the numbers that are parsed can stay in the memory that they have.
        parsed = rows.numbers.get(width, np.empty((width, 0)))
        self.values = parsed[:, chosen[0] :][:, :count] if parsed.size else np.empty((width, count))
        self.counts = np.zeros((width, len(KINDS)), np.int64)
        """How many cells of each kind each column has."""
        self._kinds: list[tuple[int, dict[int, Kinds]]] = []
        self._texts: dict[int, list[pl.Series]] = {column: [] for column in worded}
        for block, words, part in self._pieces():
            first, count = int(chosen[part.start]), part.stop - part.start
            whole = count == len(block) and rows.shape(first).width == width
            if whole and words is not None and self.worded <= words.keys():
                others, texts = [*words.keys() - self.worded], [words[i] for i in worded]
                cells = pl.concat([words[i].cast(pl.String) for i in others] or [pl.Series()])
                for column in set(range(width)) - words.keys():
                    self.values[column, part] = parsed[column, first : first + count]
                    self.counts[column, PLAIN] += count
            else:
                others = [*set(range(width)) - self.worded]
                cells = rows.lines.columns(chosen[part], others + worded)
                texts = [cells.slice((len(others) + i) * count, count) for i in range(len(worded))]
            for column, piece in zip(worded, texts, strict=True):
                self._texts[column].append(piece)
            if others:
                values, kinds = (x.reshape(-1, count) for x in parse(cells[: len(others) * count]))
                self.values[others, part] = values
                self.counts[others] += np.column_stack([(kinds == k).sum(axis=1) for k in KINDS])
                self._kinds.append((part.start, dict(zip(others, kinds, strict=True))))

    def where(self, column: int, kinds: range) -> NDArray[Any]:
        """The places in the column that hold these kinds of cell."""
        pieces = ((start, found.get(column, ())) for start, found in self._kinds)
        return np.concatenate([at + np.flatnonzero(np.isin(found, kinds)) for at, found in pieces])

    def texts(self, columns: list[int], most: int | None = None) -> dict[int, pl.Series]:
        """The columns as they are written, or the `most` first rows. Numbers take a second pass."""
        again = [column for column in columns if column not in self.worded]
        texts = self._texts | {column: list[pl.Series]() for column in again}
        for _, _, part in self._pieces() if again else ():
            if not (chosen := self.chosen[:most][part]).size:
                break
            cells = self.rows.lines.columns(chosen, again)
            for place, column in enumerate(again):
                texts[column].append(cells.slice(place * len(chosen), len(chosen)))
        return {column: _joined(texts[column]).slice(0, most) for column in columns}

    def quote(self, places: NDArray[Any], column: int) -> str:
        """The lines of these places in the column, and the first one's cell, for a message."""
        rows, lines = self.chosen[places], self.rows.lines
        return f"{lines.named(rows)}: {lines.cells(int(rows[0]))[column][:40]!r}"

    def _pieces(self) -> Iterator[tuple[range, dict[int, pl.Series] | None, slice]]:
        """Each block that has rows of the table, with their place in the table."""
        for block, words in self.rows.blocks:
            ends = np.array([block.start, block.stop], self.chosen.dtype)
            if (part := slice(*self.chosen.searchsorted(ends).tolist())).start < part.stop:
                yield block, words, part


def _joined(pieces: list[pl.Series]) -> pl.Series:
    kind = pl.Categorical if any(piece.dtype != pl.String for piece in pieces) else pl.String
    return pl.concat([piece.cast(kind) for piece in pieces])
