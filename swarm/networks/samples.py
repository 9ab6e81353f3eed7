"""The rows that a network learns from."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats, Ints

Rows = slice | NDArray[Any]
_BLOCK_CELLS = 2**19


@dataclass(frozen=True)
class Samples:
    x: Floats
    """Scaled inputs, `(rows, inputs)`."""
    y: NDArray[Any]
    """Scaled targets, `(rows, outputs)`; or each row's class, counted from 0."""
    classes: int = 0

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Rows) -> Self:
        return replace(self, x=self.x[rows], y=self.y[rows])

    @property
    def inputs(self) -> int:
        return int(self.x.shape[1])

    @property
    def outputs(self) -> int:
        return self.classes or int(self.y.shape[1])

    def targets(self, rows: Rows = slice(None)) -> Floats:
        """`(outputs, rows)`; a class is a 1 among zeros."""
        if self.classes:
            return np.asarray(np.equal.outer(np.arange(self.classes), self.y[rows]), np.float64)
        return self.y[rows].T

    def at_most(self, count: int) -> Self:
        """Rows spread evenly over these."""
        return self if len(self) <= count else self[spread(len(self), count)]


def spread(rows: int, count: int) -> Ints:
    """At most `count` rows, one from each stretch. A fixed stride would see only part of data that
    repeats in a cycle, so the place within a stretch moves on by the golden ratio."""
    count = min(count, rows)
    edges = np.arange(count + 1) * rows // max(count, 1)
    places = np.arange(count) * 0.6180339887498949 % 1 * np.diff(edges)
    return np.asarray(edges[:-1] + places, np.int64)


def blocks(rows: int, width: int) -> list[slice]:
    """Runs of rows short enough that `width` numbers for each take a few megabytes."""
    length = max(_BLOCK_CELLS // max(width, 1), 128)
    return [slice(start, start + length) for start in range(0, rows, length)]
