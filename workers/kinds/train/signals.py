"""A recording spread over a row's columns, and the few features that stand for it."""

from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from swarm.arrays import Floats
from swarm.errors import InputError, within
from swarm.networks import signals
from swarm.schema import Schema
from workers.tables.table import Table, find_column

_LONGEST = 4096


class Signal(Schema):
    """Columns that hold 2 to 4,096 consecutive samples of one recording. A missing sample counts as
    the mean of the rest. `predict` and the ONNX model take the raw columns."""

    columns: list[str] | str
    """Their names, or the first and last of a run of columns, as `t1..t64`."""
    low_pass: float | None = Field(None, ge=1e-9)
    """First filter out what lies above this frequency, by a fourth-order Butterworth filter that is
    run both ways."""
    sample_rate: float = Field(1.0, gt=0, le=1e15)
    """Samples per second, so that `low_pass` is in Hz; otherwise it is in cycles per sample."""
    means: int | None = Field(None, ge=0)
    """Gives this many features: the means of consecutive stretches. By default it is 8, or 0 with
    `singular_values`."""
    singular_values: int = Field(0, ge=0)
    """Gives this many features: the largest singular values of the recording's Hankel matrix, which
    is at most 32 wide."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.low_pass and self.low_pass >= self.sample_rate / 2:
            raise InputError(
                f"must be below half the sample_rate, {self.sample_rate:g}", "low_pass"
            )
        if self.means == 0 and not self.singular_values:
            raise InputError("ask for means or singular_values")
        return self

    def completed(self, table: Table) -> Self:
        names = self.columns
        with within("columns"):
            if isinstance(names, str):
                first, dots, last = map(str.strip, names.partition(".."))
                if not dots:
                    raise InputError("give a list of columns, or a run such as t1..t64")
                start, end = (list(table).index(find_column(table, name)) for name in (first, last))
                names = list(table)[start : end + 1]
            names = [find_column(table, name) for name in names]
            if not 2 <= len(names) <= _LONGEST:
                raise InputError(f"a signal has 2 to {_LONGEST:,} columns, not {len(names):,}")
        means = self.means
        if means is None:
            means = 0 if self.singular_values else min(8, len(names))
        if means > len(names):
            raise InputError(f"there are only {len(names)} samples", "means")
        if self.singular_values > (most := signals.hankel_rows(len(names))):
            raise InputError(f"{len(names)} samples give at most {most}", "singular_values")
        return self.model_copy(update={"columns": names, "means": means})

    @property
    def size(self) -> int:
        return (self.means or 0) + self.singular_values

    @cached_property
    def averaging(self) -> Floats:
        """The filter and then the means, as one matrix `(samples, means)`."""
        return self.filtered(signals.window_means(len(self.columns), self.means or 0)).T

    def filtered(self, recordings: Floats) -> Floats:
        if not self.low_pass:
            return recordings
        return signals.low_pass(recordings, self.low_pass / self.sample_rate)

    def features(self, recordings: Floats) -> Floats:
        """A missing sample counts as the mean of the rest; with none left, features are NaN."""
        missing = np.isnan(recordings)
        known, present = np.where(missing, 0, recordings), (~missing).sum(axis=1, keepdims=True)
        recordings = known + missing * known.sum(axis=1, keepdims=True) / np.maximum(present, 1)
        parts = [recordings @ self.averaging]
        if self.singular_values:
            parts.append(signals.singular_values(self.filtered(recordings), self.singular_values))
        return np.where(present > 0, np.hstack(parts), np.nan)
