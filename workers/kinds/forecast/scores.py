"""How well a `forecast` job and its baselines predict."""

from typing import NamedTuple, Self

import numpy as np

from swarm.arrays import Floats
from swarm.series.spectra import decibels
from workers.kinds.base import Report
from workers.kinds.forecast.data import Rows
from workers.tables.table import Table


class Compensation(Report):
    compensation_rate: float | None
    """The percentage of the series' variance that is predicted, 100·(1 − var(residual) /
    var(series)), after any ground clutter is removed."""
    rmse: float
    """The root mean square residual, in the series' units."""
    suppression_db: float | None
    """The series' variance over the residual's mean square, in decibels."""


class SeriesScores(Compensation):
    """The rate and suppression are means over the series; `rmse` pools them."""

    rows: int
    """How many rows were scored: those that the model and its baselines could predict."""
    series: dict[str, Compensation]
    """The same for each series."""

    @classmethod
    def of(cls, names: list[str], observed: Floats, residual: Floats) -> Self:
        variances = np.where(np.ptp(observed, axis=0) > 0, observed.var(axis=0), np.nan)
        squares = np.square(residual).mean(axis=0)
        rates = 100 * (1 - residual.var(axis=0) / variances)
        suppressions = decibels(variances) - decibels(squares)
        each = {
            name: Compensation(compensation_rate=rate, rmse=square**0.5, suppression_db=suppression)
            for name, rate, square, suppression in zip(
                names, rates, squares, suppressions, strict=True
            )
        }
        return cls(
            compensation_rate=rates.mean(),
            rmse=squares.mean() ** 0.5,
            suppression_db=suppressions.mean(),
            rows=len(observed),
            series=each,
        )


class SeriesSplitScores(Report):
    train: SeriesScores | None
    """On the training rows, by a model that has seen only those."""
    test: SeriesScores | None = None
    """On the test rows, if there are any, by the same model."""


class SeriesBaselines(Report):
    persistence: SeriesSplitScores
    """Repeating the last known row."""
    seasonal: SeriesSplitScores | None = None
    """Repeating the last known season, if there is one."""
    linear: SeriesSplitScores
    """A linear autoregression."""


class Answers(NamedTuple):
    """The training or the test rows, and what was predicted for them."""

    rows: Rows
    moving: Floats
    """The rows' values less their ground clutter."""
    predicted: Floats
    baselines: dict[str, Floats]
    """Each baseline's residuals."""

    @property
    def residual(self) -> Floats:
        return self.rows.values - self.predicted

    def scores(self, names: list[str]) -> dict[str, SeriesScores]:
        """Of the `model` and its baselines, on the same rows. A baseline that would cost more than
        half of the rows, as gaps can make it, is left out."""
        residuals = {"model": self.residual}
        rows = own = np.isfinite(self.residual).all(axis=1)
        for name, residual in self.baselines.items():
            shared = rows & np.isfinite(residual).all(axis=1)
            if 2 * shared.sum() >= own.sum():
                rows, residuals[name] = shared, residual
        if not rows.any():
            return {}
        return {k: SeriesScores.of(names, self.moving[rows], x[rows]) for k, x in residuals.items()}

    def predictions(self, names: list[str], test: bool) -> Table:
        """A row for each that the dataset has, in the order of time."""
        given = self.rows.sources >= 0
        sources = self.rows.sources[given]
        table: Table = {"row": sources + 1, "test": np.full(len(sources), test)}
        if self.rows.times is not None:
            table["time"] = self.rows.times[sources]
        parts = {
            "observed": self.rows.values,
            "predicted": self.predicted,
            "residual": self.residual,
        }
        for index, name in enumerate(names):
            table |= {f"{name}_{part}": values[given, index] for part, values in parts.items()}
        return table
