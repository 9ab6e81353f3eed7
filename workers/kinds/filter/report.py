"""From the filtering engine's rows to a job's result and tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from pydantic import Field

from swarm.arrays import Floats
from swarm.filters.angles import in_range, nearest_turn
from swarm.filters.base import Ending, Filter
from swarm.filters.cloud import Cloud
from swarm.filters.estimates import EXTENDED, KALMAN, SUMMARY, WHALE_GUIDED, Estimates
from swarm.filters.kalman import KalmanFilter
from swarm.filters.model import Model
from workers.kinds.base import JobResult
from workers.tables.table import Table

_LISTED_ROWS = 100


class FilterTotals(JobResult):
    """Figures over all rows so far, with those of any job that was continued."""

    log_likelihood: float | None
    """The log density of all readings; null for `iws` and `gfa`, or if a reading was impossible."""
    rmse: float | None
    """The root mean square error of the means, over every known true value."""
    rmse_by_state: dict[str, float | None]
    """The same for each state with a truth."""
    coverage: float | None
    """The share of the known true values that lie within their 95 % interval."""
    min_ess: float | None
    """The least effective sample size at any row, which is how many of the particles mattered."""
    collapsed_rows: list[int]
    """The first 100 values of `t` at which hardly any particle explained the reading."""
    exact: bool
    """Whether `auto` found the model linear and normal, and so used Kalman's filter."""
    rows: int
    """How many rows were filtered, which is the last `t`."""
    guided_rows: int
    """At how many of them whales guided the particles."""
    extended_rows: int = 0
    """At how many an extended Kalman filter was confirmed, and took the place of a cloud."""
    angles: dict[str, float] = Field(default_factory=dict)
    """The period of each state that is an angle, as declared or as the formulas show."""
    particles: int
    """The most particles at any row."""


class FilterResult(FilterTotals):
    """The answer of a filter. A job that continues another counts that one's rows too, except in
    `smoothed_rmse`, `stopped_by` and `seconds`.

    - The table `estimates` has the row number `t` and any `time`. For each state it has `_mean`,
      `_sd` and the 95 % interval from `_low` to `_high`. It also has the effective sample size
      `ess` and the row's `log_likelihood`. An exact filter's `ess` is 1 at a reading over 6
      deviations from its prediction.
    - The table `smoothed` has the same four columns for each state.
    - The table `particles` has the last cloud of particles, with each one's `weight`.
    - The table `simulated` has the made-up readings, and each state as `_true`.
    """

    smoothed_rmse: float | None
    """The root mean square error of this job's smoothed means."""
    stopped_by: Ending
    """Why it ended, which is `rows` if it reached the last one."""
    seconds: float
    """The filter's running time."""


@dataclass
class Tally:
    """What `FilterTotals` is made from. Sums run in order, so that parts add up exactly.
    Its containers are replaced and never changed, so that a saved copy may share them."""

    log_likelihood: float = 0.0
    min_ess: float = np.inf
    particles: int = 0
    guided: int = 0
    extended: int = 0
    exact: bool = True
    collapses: int = 0
    collapsed: list[int] = field(default_factory=list)
    impossible: int = 0
    covered: int = 0
    errors: dict[str, list[float]] = field(default_factory=dict)
    """By state, the sum of squared errors and their number."""

    def add(self, estimates: Table, out: Estimates, truth: Mapping[str, Floats]) -> None:
        """`truth` is as `aligned` gives it."""
        ess, counts = out.ess, out.particles
        self.log_likelihood = _added(self.log_likelihood, out.log_likelihood)
        self.min_ess = float(ess.min(initial=self.min_ess))
        self.particles = int(counts.max(initial=self.particles))
        self.guided += int(np.count_nonzero(out.method == WHALE_GUIDED))
        self.extended += int(np.count_nonzero(out.method == EXTENDED))
        self.exact &= bool((out.method == KALMAN).all())
        self.impossible += int(np.count_nonzero(ess == 0))
        collapsed = estimates["t"][ess < np.clip(counts / 10, 1.5, 10)]
        self.collapses += len(collapsed)
        self.collapsed = [*self.collapsed, *collapsed[:_LISTED_ROWS].tolist()][:_LISTED_ROWS]
        for label, true in truth.items():
            errors = (estimates[f"{label}_mean"] - true)[~np.isnan(true)]
            squares, count = self.errors.get(label, (0.0, 0))
            sums = [_added(squares, errors**2), count + len(errors)]
            self.errors = self.errors | {label: sums}
            if f"{label}_low" in estimates:
                low, high = estimates[f"{label}_low"], estimates[f"{label}_high"]
                self.covered += int(np.sum((low <= true) & (true <= high)))

    def totals(self, run: Filter, posterior: bool) -> FilterTotals:
        squares, count = np.sum([(0, 0), *self.errors.values()], axis=0)
        return FilterTotals(
            log_likelihood=self.log_likelihood if posterior else None,
            rmse=_root_mean(squares, count),
            rmse_by_state={label: _root_mean(*sums) for label, sums in self.errors.items()},
            coverage=self.covered / count if count and posterior else None,
            min_ess=self.min_ess,
            collapsed_rows=self.collapsed,
            warnings=self._warnings(run) if posterior else [],
            exact=self.exact and (run.t > 0 or isinstance(run, KalmanFilter)),
            rows=run.t,
            guided_rows=self.guided,
            extended_rows=self.extended,
            angles=angles_of(run.model),
            particles=self.particles,
        )

    def _warnings(self, run: Filter) -> list[str]:
        warnings = []
        if self.collapses and (self.exact or self.extended == run.t):
            warnings.append(
                f"the reading at row {self.collapsed[0]} ({self.collapses:,} in all) is far from "
                "the model's prediction; look for outliers (student_t tolerates them), or for "
                "noise that the model puts too low"
            )
        elif self.collapses:
            warnings.append(
                f"the particles collapsed at row {self.collapsed[0]} ({self.collapses:,} in all), "
                "so estimates from there may be wrong and intervals too narrow; look for outliers "
                "(student_t tolerates them), or use auto or more particles"
            )
        if self.impossible:
            warnings.append(
                f"the model could not give the reading in {self.impossible:,} of the rows (ess is "
                "0 there), so those readings were passed over"
            )
        if not (run.particles_held and run.model.random_constants):
            return warnings
        model, cloud = run.model, run.cloud
        for label in (label for name in model.random_constants for label in model.labels_of(name)):
            _, kinds = np.unique(cloud.states[model.labels.index(label)], return_inverse=True)
            weights = np.bincount(kinds, cloud.weights)
            if run.t and (left := weights.sum() ** 2 / (weights @ weights)) < 30:
                warnings.append(
                    f"{label} never changes, and only about {left:.0f} of its values are left; "
                    "give it a little noise, or estimate it with a fit job"
                )
        return warnings


def summary_table(model: Model, summaries: Floats, posterior: bool) -> Table:
    """The columns of `summaries`, which is as `Estimates.states`."""
    table: Table = {}
    for s, label in enumerate(model.labels):
        means, period = summaries[:, s, 0], model.declared_periods[s]
        turns = in_range(means, period) - means if period else 0.0
        for k, part in enumerate(SUMMARY if posterior else SUMMARY[:1]):
            table[f"{label}_{part}"] = summaries[:, s, k] + (0.0 if part == "sd" else turns)
    return table


def states_table(model: Model, states: Iterable[Floats]) -> Table:
    """Values of each state, with declared angles in their range."""
    columns = zip(model.labels, states, model.declared_periods, strict=True)
    return {label: in_range(x, period) if period else x for label, x, period in columns}


def angles_of(model: Model) -> dict[str, float]:
    return {label: float(p) for label, p in zip(model.labels, model.periods, strict=True) if p}


def aligned(model: Model, table: Table, truth: Mapping[str, Floats]) -> dict[str, Floats]:
    """The true states of the table's rows, with each angle on the turn of its estimate."""
    periods, rows = angles_of(model), len(table["t"])
    return {
        label: nearest_turn(true[:rows], table[f"{label}_mean"], periods.get(label, 0.0))
        for label, true in truth.items()
    }


def cloud_table(model: Model, cloud: Cloud) -> Table:
    table = states_table(model, cloud.states)
    name = "weight"
    while name in table:
        name += "_"
    return table | {name: cloud.weights / cloud.mass}


def rmse_of(table: Table, truth: Mapping[str, Floats]) -> float | None:
    errors = np.array([table[f"{label}_mean"] - true for label, true in truth.items()])
    return _root_mean(np.nansum(errors**2), np.sum(~np.isnan(errors)))


def _added(total: float, terms: Floats) -> float:
    return float(np.cumsum(np.append(total, terms))[-1])


def _root_mean(squares: float, count: float) -> float | None:
    return float(np.sqrt(squares / count)) if count else None
