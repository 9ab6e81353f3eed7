"""From a job's tables to evenly spaced series, divided into training and test rows."""

from typing import NamedTuple, Self

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.errors import InputError, unknown, within
from swarm.series.examples import LEAST_EXAMPLES, Examples, leads
from swarm.series.windows import unbroken, up_to_last_value
from workers.kinds.forecast.calendar import Calendar, Times, times_of
from workers.kinds.forecast.objective import MOST_STEPS, Series
from workers.kinds.train.columns import check_numbers, matrix
from workers.tables.table import Table, as_labels, column, folded, match_column
from workers.tables.times import times

_LEAST_VALUES = 4
_MOST_LEVELS = 32
_AS_THEY_STAND = "The rows are taken to be evenly spaced, oldest first."


class Rows(NamedTuple):
    """A row for each step in time, with NaN where the table has none."""

    values: Floats
    inputs: Floats
    sources: Ints
    """The table's row for each, or −1."""
    times: Times | None
    """The table's own column."""

    def part(self, start: int, stop: int | None = None) -> Self:
        rows = slice(start, stop)
        return type(self)(self.values[rows], self.inputs[rows], self.sources[rows], self.times)


class Reader(NamedTuple):
    """How a table becomes `Rows`. It is stored with the model."""

    time: str | None
    calendar: Calendar | None
    levels: dict[str, list[str] | None]
    """For each input, its labels with the commonest first; None for numbers."""

    @classmethod
    def of(cls, asked: Series, table: Table, warnings: list[str]) -> Self:
        with within("objective.inputs"):
            levels = {name: _levels(table, name) for name in asked.inputs}
        if asked.time is None:
            return cls(*_dated(table, warnings), levels)
        with within("objective.time"):
            if (found := times_of(table, asked.time)) is not None:
                return cls(asked.time, Calendar.of(found), levels)
        warnings.append(f"Column {asked.time!r} holds labels and no times. {_AS_THEY_STAND}")
        return cls(asked.time, None, levels)

    @property
    def terms(self) -> list[str]:
        """The names of the columns of `Rows.inputs`."""
        each = ([f"{n}={x}" for x in own[1:]] if own else [n] for n, own in self.levels.items())
        return [term for terms in each for term in terms]

    def places(self, table: Table) -> tuple[Ints, Times | None]:
        """Each row's step in time, and its time. A table without times is taken as it stands."""
        if self.calendar and self.time and match_column(table, self.time):
            if (found := times_of(table, self.time)) is None:
                raise InputError(f"column {self.time!r} holds neither numbers nor dates")
            if np.isfinite(found).any():
                try:
                    return self.calendar.places(found), found
                except InputError as error:
                    raise InputError(f"column {self.time!r} cannot be used: {error}") from None
        return np.arange(len(next(iter(table.values())))), None

    def rows(self, table: Table, names: list[str], places: Ints, times: Times | None) -> Rows:
        """Of several rows at one time, the last that has a value stands."""
        check_numbers(table, names)
        values = matrix(table, names)
        order = np.argsort(~np.isnan(values).all(axis=1), kind="stable")
        sources = np.full(places.max() + 1, -1)
        sources[places[order]] = order
        terms = [_terms(table, name, levels) for name, levels in self.levels.items()]
        inputs = np.hstack([np.empty((len(values), 0)), *terms])
        values, inputs = (
            np.where(sources[:, None] < 0, np.nan, x[sources]) for x in (values, inputs)
        )
        return Rows(values, inputs, sources, times)


class Data:
    """The series of a job, checked and divided."""

    def __init__(self, asked: Series, share: float, table: Table, separate: Table | None) -> None:
        self.warnings: list[str] = []
        self.reader = Reader.of(asked, table, self.warnings)
        self.whole = self._read(table, asked.series, "objective.series")
        self.known = self.whole.part(0, len(up_to_last_value(self.whole.values)))
        """Up to the last row that has a value."""
        rows = len(self.known.values)
        held = max(round(share * rows), 1) if share else 0
        self.train = self.known.part(0, rows - held)
        self.test = self.known if held else None
        self.first_test = rows - held if held else 0
        """Rows of `test` before this one serve only as history."""
        if separate is not None or asked.test_series:
            field = "objective.test_series" if asked.test_series else "test_dataset"
            self.test = self._read(separate or table, asked.test_series or asked.series, field)

        empty = len(self.whole.values) - rows
        horizon = asked.horizon or (min(max(empty, 1), MOST_STEPS) if asked.inputs else 1)
        self.leads, calendar = leads(horizon), self.reader.calendar
        self.periods = calendar.periods if calendar else []
        self._check_length(asked, horizon)
        tested = len(self.test.values) - self.first_test if self.test else 0
        with within("objective"):
            asked = asked.completed(calendar.seconds if calendar else 1.0, rows - held, tested)
        self.objective = asked.model_copy(update={"horizon": horizon, "time": self.reader.time})
        self._warm_up = asked.ground_window + horizon - 1 if asked.ground_window else 0

    @property
    def most_lags(self) -> int:
        """As many as leave half of the test rows that one lag would."""
        histories = self._histories()
        return int(np.median(histories)) if len(histories) else len(self.train.values)

    def missing_values(self) -> dict[str, int]:
        counts = np.isnan((self.known if self.objective.inputs else self.whole).values).sum(axis=0)
        if self.test and self.test is not self.known:
            counts += np.isnan(self.test.values).sum(axis=0)
        given = np.isnan(self.known.inputs[self.known.sources >= 0]).sum(axis=0)
        named = zip([*self.objective.series, *self.reader.terms], [*counts, *given], strict=True)
        return {name: int(count) for name, count in named if count}

    def require(self, lags: int) -> None:
        """Refuse a network of this many lags unless it can be trained and tested."""
        needed, horizon, train = lags + self._warm_up, self.leads[-1], _usable(self.train)
        demand = f"each needs {needed:,} rows in a run and the row {horizon:,} after them"
        if (found := len(Examples(train, self.leads).ends(needed))) < LEAST_EXAMPLES:
            raise InputError(
                f"{_cause(train, needed + horizon + LEAST_EXAMPLES - 1)}: its {len(train):,} "
                f"training rows give {found} examples, and {LEAST_EXAMPLES} are the least; "
                f"{demand}",
                "dataset",
            )
        if self.test and self._histories().max(initial=0) < lags:
            raise InputError(
                f"{_cause(self.test.values, needed + horizon)}: no test row can be predicted; "
                f"{demand}",
                "split.test" if self.first_test else "test_dataset",
            )
        for name, values in zip(self.objective.series, train.T, strict=True):
            if np.nanmin(values) == np.nanmax(values):
                message = f"column {name!r} is constant in the training rows: nothing to predict"
                raise InputError(message, "objective.series")

    def _read(self, table: Table, names: list[str], field: str) -> Rows:
        with within("objective.time"):
            places, found = self.reader.places(table)
        with within(field):
            rows = self.reader.rows(table, names, places, found)
        filled = ~np.isnan(matrix(table, names)).all(axis=1)
        if (lost := filled & (rows.sources[places] != np.arange(len(places)))).any():
            row, time = lost.argmax(), self.reader.time
            twins = f"rows {row + 1} and {rows.sources[places[row]] + 1} have the same {time!r}"
            if lost.sum() > max(len(lost) // 100, 1):
                message = f"{twins}, as do {lost.sum() - 1:,} more; give each series its own column"
                raise InputError(message, "objective.time")
            self.warnings.append(f"Only the last row at a time is used, and {twins}.")
        if found is not None and self.reader.calendar:  # what follows the last time is no row
            last = places[filled | np.isfinite(found)].max()
            rows = rows.part(0, last + 1)
        if (skipped := np.mean(rows.sources < 0)) > 0.3:
            self.warnings.append(
                f"Column {self.reader.time!r} skips {100 * skipped:.0f} % of its steps, which "
                "count as gaps."
            )
        return rows

    def _check_length(self, asked: Series, horizon: int) -> None:
        rows = len(self.known.values)
        for name, values in zip(asked.series, _usable(self.train).T, strict=True):
            if (count := np.isfinite(values).sum()) < _LEAST_VALUES:
                raise InputError(
                    f"the series is too short: {name!r} has {count} values"
                    f"{' with all inputs' * bool(asked.inputs)} in the training rows, and "
                    f"{_LEAST_VALUES} are the least",
                    "dataset",
                )
        if horizon > rows:
            message = f"the series is too short: {rows:,} rows cannot forecast {horizon:,} more"
            raise InputError(message, "objective.horizon")
        if (season := max(asked.season or [0])) >= rows:
            message = f"the series is too short: {rows:,} rows do not cover a season of {season:g}"
            raise InputError(message, "objective.season")
        if self.test and not self.first_test and len(self.test.values) <= horizon:
            message = f"the series is too short: it needs more than {horizon:,} rows"
            raise InputError(message, "test_dataset")

    def _histories(self) -> Ints:
        """For each test row that can be scored, the most lags with which it can."""
        runs = unbroken(_usable(self.test)) if self.test else np.zeros(0, np.int64)
        before = np.concatenate([np.zeros(self.leads[-1], np.int64), runs])[: len(runs)]
        histories: Ints = ((before - self._warm_up) * (runs > 0))[self.first_test :]
        return histories[histories > 0]


def _usable(rows: Rows) -> Floats:
    return np.where(np.isnan(rows.inputs).any(axis=1, keepdims=True), np.nan, rows.values)


def _cause(values: Floats, enough: int) -> str:
    if len(values) < enough:
        return "the series is too short"
    gaps = np.isnan(values).any(axis=1)
    return f"the series has too many gaps ({gaps.sum():,}, the first in row {gaps.argmax() + 1})"


def _dated(table: Table, warnings: list[str]) -> tuple[str | None, Calendar | None]:
    """The first column of dates or years that keeps to even steps, each row with its own."""
    doubts = []
    for name in table:
        try:
            if (found := times(table, name)) is not None or (found := _years(table, name)).size:
                places = (calendar := Calendar.of(found)).places(found)
                if len(np.unique(places)) >= 0.99 * len(places):
                    return name, calendar
                raise InputError("its times repeat")
        except InputError as error:
            doubts.append(f"Column {name!r} cannot give the time, since {error}. {_AS_THEY_STAND}")
    warnings += doubts[:1]
    return None, None


def _years(table: Table, name: str) -> Floats:
    """The column's values if it counts up the years; else none."""
    values = table[name]
    counts = folded(name) == "year" and values.dtype == float and (np.diff(values) == 1).all()
    return np.asarray(values) if counts else np.zeros(0)


def _labels(table: Table, name: str) -> list[str]:
    return [folded(label or "") for label in as_labels(column(table, name))]


def _levels(table: Table, name: str) -> list[str] | None:
    if column(table, name).dtype != object or not any(labels := _labels(table, name)):
        return None
    levels, counts = np.unique(labels, return_counts=True)
    if len(levels) > _MOST_LEVELS:
        check_numbers(table, [name])
        return None
    return list(levels[np.argsort(-counts, kind="stable")].tolist())


def _terms(table: Table, name: str, levels: list[str] | None) -> Floats:
    if levels is None:
        check_numbers(table, [name])
        return matrix(table, [name])
    labels = _labels(table, name)
    if new := [label for label in labels if label and label not in levels]:
        raise InputError(unknown(f"value of {name!r}", new[0], levels))
    terms: Floats = np.equal.outer(np.array(labels), np.array(levels[1:], str)).astype(np.float64)
    terms[[label not in levels for label in labels]] = np.nan
    return terms
