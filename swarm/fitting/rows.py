"""A fit's rows, and its programs' values and sums over them, for many points and groups at once.

An item is one point with one group. The rows of all the items are laid end to end as cells, so that
short groups share the cost of each instruction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.fitting import sweep
from swarm.fitting.row_program import RowProgram
from swarm.fitting.states import States
from swarm.numerics.random import Random

_CHUNK_NUMBERS = 1_000_000
_NO_STATES = np.empty((1, 0, 0))


@dataclass
class Rows:
    columns: Floats
    """The programs' inputs other than the variables, `(inputs, rows)`, in the order of groups.
    It is replaced and never changed, since a GPU keeps a copy."""
    edges: Ints
    """Group g has the rows from `edges[g]` up to `edges[g + 1]`."""
    states: States | None = None
    rough: bool = False
    kept: Ints | None = None
    """If these are a sample, their places among all the rows."""

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.edges)

    def of_all(self, places: Ints) -> Ints:
        """Some of these rows' places among all the rows."""
        return places if self.kept is None else self.kept[places]

    def sample(self, most: int, random: Random) -> Self:
        """About `most` rows of each group, or where states need them all, rough states."""
        if self.states or self.counts.max() <= 2 * most:
            return replace(self, rough=True) if self.states else self
        counts = np.minimum(self.counts, most)
        edges, groups = np.append(0, counts.cumsum()), np.repeat(np.arange(len(counts)), counts)
        # One row from each stretch: evenly spaced rows would hide a short period.
        place, stride = np.arange(edges[-1]) - edges[groups], (self.counts / counts)[groups]
        shift = random.uniform(len(place)) * np.floor(stride)
        kept = self.edges[groups] + (np.floor(place * stride) + shift).astype(np.int64)
        return replace(self, columns=self.columns.take(kept, axis=1), edges=edges, kept=kept)

    def factors(self, program: RowProgram, values: Floats, groups: Ints) -> tuple[Floats, Floats]:
        """Each item's cost and QR factor. `values` has a row for each. All of a fit's sums over
        rows are made here."""
        return sweep.sums(program, self._cells(program, values, groups))

    def cells(
        self, program: RowProgram, values: Floats, groups: Ints, outputs: slice = slice(None)
    ) -> Floats:
        """Some of the program's outputs, at every row of every item."""
        cells = self._cells(program, values, groups)
        return sweep.outputs(program, cells, outputs, 0, int(cells.starts[-1]))

    def chunks(
        self, program: RowProgram, values: Floats, groups: Ints
    ) -> Iterator[tuple[int, Floats]]:
        """All the outputs in little memory: the first cell of each chunk, and its outputs."""
        cells, length = self._cells(program, values, groups), _CHUNK_NUMBERS // program.height + 1
        for first in range(0, count := int(cells.starts[-1]), length):
            yield (
                first,
                sweep.outputs(program, cells, slice(None), first, min(first + length, count)),
            )

    def places(self, groups: Ints) -> tuple[Ints, Ints]:
        """The row of each cell, and where each item's cells start."""
        starts = self.starts(groups)
        shifts = (self.edges[groups] - starts[:-1]).repeat(self.counts[groups])
        return np.arange(starts[-1]) + shifts, starts

    def starts(self, groups: Ints) -> Ints:
        """Where each item's cells start, and the last one's end."""
        starts = np.zeros(len(groups) + 1, np.int64)
        self.counts[groups].cumsum(out=starts[1:])
        return starts

    def _cells(self, program: RowProgram, values: Floats, groups: Ints) -> sweep.Cells:
        values = np.ascontiguousarray(values[:, : program.size])
        groups, solved = np.ascontiguousarray(groups), _NO_STATES
        if states := program.states and self.states:
            points, slopes = values.T.copy(), program.slopes
            solved = states.solve(points, groups, program.wanted, slopes, self.rough)
            solved = np.ascontiguousarray(solved)
        return sweep.Cells(values, groups, self.starts(groups), self.edges, self.columns, solved)
