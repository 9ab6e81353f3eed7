"""From a table's columns to a network's inputs, by rules learnt from the training rows alone.

The tables here are those that `Inputs` gives.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from swarm import threads
from swarm.arrays import Floats, Ints
from swarm.networks.samples import blocks, spread
from swarm.networks.scaling import Scaling, center_and_scale, compressed, compression
from workers.kinds.train.columns import categories, listed, match_labels, matrix
from workers.kinds.train.signals import Signal
from workers.tables.table import Table, column, numbers

MOST_CATEGORIES = 100
_MOST_RARE = 1000


@dataclass(frozen=True)
class Encoder:
    """The inputs are: numeric columns and signals' features; a flag for each of those that had
    gaps; a flag for each category; and a compressed copy of each long-tailed number."""

    numeric: list[str]
    signals: list[Signal]
    text: list[str]
    levels: list[list[str]]
    """For each text column, the categories that have a flag."""
    moments: Floats
    """For each number: what stands in if it is missing, its centre and its scale."""
    flagged: Ints
    tailed: Ints
    bends: Floats
    """Each long-tailed number's `compression`."""
    spellings: list[list[str]] | None = None
    """For each text column, further labels that the training rows had."""
    ranges: Floats | None = None
    """For each numeric column: its least and greatest value in training, and a margin."""
    fenced: bool = False
    """Whether a number beyond its column's `fences` counts as the nearer of them."""

    @classmethod
    def learn(
        cls,
        table: Table,
        rows: Ints,
        sources: tuple[list[str], list[Signal], list[str]],
        scaling: Scaling,
        compress: bool,
    ) -> Self:
        numeric, signals, text = sources
        moments, flagged, tailed, bends = [], [], [], []
        for index, values in enumerate(_each_number(table, rows, numeric, signals)):
            fill = center_and_scale(values, "standard")[0]
            moments.append((fill, *center_and_scale(values, scaling)))
            if 0 < np.isnan(values).sum() < len(values):
                flagged.append(index)
            if compress and (bend := compression(values)):
                tailed.append(index)
                bends.append(bend)
        levels, rare = [], []
        for name in text:
            names, codes = categories(column(table, name)[rows])
            counts = np.bincount(codes)
            # A category seen once, such as an identifier, could only be learnt by heart.
            common = np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]
            common = np.sort(common[counts[common] >= (2 if len(rows) > 10 else 1)])
            levels.append([names[code] for code in common])
            rare.append(
                [names[code] for code in np.delete(np.arange(len(names)), common)[:_MOST_RARE]]
            )
        return cls(
            *sources,
            levels,
            np.reshape(moments, (-1, 3)).T,
            np.array(flagged, np.int64),
            np.array(tailed, np.int64),
            np.reshape(bends, (-1, 4)).T,
            rare,
            np.reshape([_range(numbers(table, name)[rows]) for name in numeric], (-1, 3)),
        )

    @property
    def plain_size(self) -> int:
        """The number of inputs before the compressed copies."""
        return len(self.moments[0]) + len(self.flagged) + sum(map(len, self.levels))

    @property
    def size(self) -> int:
        return self.plain_size + len(self.tailed)

    @property
    def fences(self) -> Floats:
        """The numeric columns' ranges, widened by their margins: `(2, columns)`."""
        assert self.ranges is not None
        low, high, margin = self.ranges.T
        return np.array([low - margin, high + margin])

    @property
    def number_columns(self) -> list[str]:
        return self.numeric + [name for signal in self.signals for name in signal.columns]

    def __call__(self, table: Table, rows: Ints) -> Floats:
        inputs = np.zeros((len(rows), self.size))
        width = self.size + 32 * sum(len(signal.columns) for signal in self.signals)
        runs = blocks(len(rows), width)
        threads.parallel_map(lambda run: self._fill(inputs[run], table, rows[run]), runs)
        return inputs

    def _fill(self, inputs: Floats, table: Table, rows: Ints) -> None:
        fills, centers, scales = self.moments
        end = len(fills)
        if end:
            parts = [matrix(table, self.numeric, rows)] if self.numeric else []
            parts = [parts[0].clip(*self.fences)] if self.fenced else parts
            parts += [s.features(matrix(table, s.columns, rows)) for s in self.signals]
            values = np.hstack(parts)
            values = np.where(missing := np.isnan(values), fills, values)
            inputs[:, :end] = (values - centers) / scales
            inputs[:, end : end + len(self.flagged)] = missing[:, self.flagged]
            inputs[:, self.plain_size :] = compressed(values[:, self.tailed], self.bends)
        end += len(self.flagged)
        for name, levels in zip(self.text, self.levels, strict=True):
            labels, codes = categories(table[name][rows])
            codes = match_labels(labels, levels)[codes]
            inputs[codes >= 0, end + codes[codes >= 0]] = 1
            end += len(levels)

    def unseen(self, table: Table, rows: Ints) -> list[str]:
        """Warnings that name the labels which no training row had."""
        warnings = []
        for name, levels, rare in zip(self.text, self.levels, self.spellings or (), strict=False):
            labels = [label for label in categories(table[name][rows])[0] if label]
            new = (match_labels(labels, levels) < 0) & (match_labels(labels, rare) < 0)
            if new.any() and len(rare) < _MOST_RARE:
                warnings.append(
                    f"Column {name!r} has {listed(np.array(labels, object)[new])}, which no"
                    " training row had. The answers for those rows may be far off."
                )
        return warnings

    def out_of_range(self, table: Table) -> list[str]:
        """Warnings of numbers beyond the `fences`."""
        if self.ranges is None or not self.numeric:
            return []
        (low, high, _), (least, most) = self.ranges.T, self.fences
        values = matrix(table, self.numeric)
        far = (low < high) & ((values < least) | (values > most))
        outcome = (
            "is taken for a slip, and brought nearer" if self.fenced else "may get a poor answer"
        )
        return [
            f"Column {self.numeric[index]!r} has {values[far[:, index].argmax(), index]:g}, far"
            f" outside the training rows' {low[index]:g} to {high[index]:g}. It {outcome}."
            for index in np.flatnonzero(far.any(axis=0))[:10]
        ]

    def places(self) -> dict[str, list[int]]:
        """For each column or signal, the inputs that come from it."""
        names = list(self.numeric)
        for signal in self.signals:
            names += [f"{signal.columns[0]}..{signal.columns[-1]}"] * signal.size
        flags = [name for name, levels in zip(self.text, self.levels, strict=True) for _ in levels]
        names += [*(names[i] for i in self.flagged), *flags, *(names[i] for i in self.tailed)]
        places: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            places.setdefault(name, []).append(place)
        return places

    def plain(self) -> dict[str, Any]:
        return vars(self) | {"signals": [signal.model_dump() for signal in self.signals]}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        return replace(cls(**saved), signals=[Signal.parse(signal) for signal in saved["signals"]])


def _range(values: Floats) -> tuple[float, float, float]:
    """The margin is half the width, which a few wild training rows may not widen much."""
    if not len(values := values[~np.isnan(values)]):
        return 0.0, 0.0, 0.0
    low, high = values.min(), values.max()
    some = np.sort(values[spread(len(values), 10_000)])
    usual = some[-1 - len(some) // 100] - some[len(some) // 100]
    return low, high, max(usual, (high - low) / 4) / 2


def _each_number(
    table: Table, rows: Ints, numeric: list[str], signals: list[Signal]
) -> Iterator[Floats]:
    for name in numeric:
        yield numbers(table, name)[rows]
    for signal in signals:
        runs = blocks(len(rows), 32 * len(signal.columns))
        yield from np.vstack(
            [signal.features(matrix(table, signal.columns, rows[r])) for r in runs]
        ).T
