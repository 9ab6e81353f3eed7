"""What a `fit` job answers, whichever its objective."""

import math
from typing import Any

from pydantic import Field

from swarm.fitting.runner import Runner
from swarm.search.loop import Reason
from workers.kinds.base import Report
from workers.kinds.shared.variables import SearchResult

Number = float | None
Numbers = Number | list[Number] | list[list[Number]]
Intervals = list[Number] | list[list[Number]] | list[list[list[Number]]]


class Derived(Report):
    value: Numbers
    """At `best`; a list by group if it uses a variable that each group has."""
    standard_error: Numbers
    """Propagated from the variables' covariance."""
    interval: Intervals
    """Its 95 % profile interval."""


class Dates(Report):
    origin: str
    """The time that counts as 0."""
    unit: str
    """`days` or `seconds`."""


class FitResult(SearchResult):
    """The answer of a fit. `value` is the summed loss or, with distributions, minus the log
    likelihood.

    - The table `residuals` has each reading with its `row`, `fitted` value and `residual`.
    - The table `groups` has a row for each group, in the order of first appearance. It holds the
      group's own variables and derived quantities, each with `_standard_error`, `_low` and `_high`,
      and its `loss` and `r2`. In `best`, such a variable is a list in the same order.
    - The table `trajectories` has the states of differential equations on a fine grid.
    - The table `estimates` has the states of a filter's model, from a separate run at `best`.
    """

    standard_errors: dict[str, Numbers]
    """Each variable's standard error, from the curvature at `best`. It allows for equalities but
    not for inequalities, and is null where the variable is fixed, discrete, at a bound or not
    determined. A filter's model has them for up to 20 variables."""
    intervals: dict[str, Intervals] = Field(default_factory=dict)
    """Each variable's 95 % interval, from the likelihood's profile. An end that the data leave open
    is null, unless a bound lies close by. A filter's model of over 10 variables gets symmetric
    intervals."""
    correlations: dict[str, dict[str, Number]] = Field(default_factory=dict)
    """The correlations between the variables that have a standard error, if there are at most 100
    values."""
    derived: dict[str, Derived] = Field(default_factory=dict)
    """The quantities under the objective's `derived`."""
    rmse: float | None = None
    """The root mean square of a curve's residuals, unweighted, or of a filter's errors."""
    r2: float | None = None
    """The share of the target's variance that a curve explains, unweighted. With `each` variables,
    it is measured from each group's own mean."""
    chi_square: float | None = None
    """The sum of the squared residuals, each weighted or divided by its standard deviation."""
    degrees_of_freedom: int | None = None
    """The number of readings, less the number of values that they determine."""
    log_likelihood: float | None = None
    """The log likelihood at `best`, with its constants. Least squares stands for normal noise, and
    a robust loss has none."""
    aic: float | None = None
    """Akaike's information criterion. Of two models of the same rows, the one with the lower is
    better."""
    bic: float | None = None
    """The Bayesian information criterion, which charges more than `aic` for each variable."""
    dates: dict[str, Dates] = Field(default_factory=dict)
    """How each column of dates was turned into numbers."""
    rows: int
    """How many rows were fitted."""
    skipped_rows: int
    """How many were left out, for want of a value or a weight, or with a group that failed."""


def search_fields(
    runner: Runner, stopped_by: Reason, value: float, violation: float
) -> dict[str, Any]:
    tally = runner.tally
    return {
        "value": value,
        "feasible": violation == 0,
        "violation": violation,
        "evaluations": math.ceil(tally.evaluations - 1e-6),
        "invalid_evaluations": round(tally.invalid),
        "iterations": tally.iterations,
        "stopped_by": "cancelled" if runner.stopped_by == "cancelled" else stopped_by,
        "seconds": runner.seconds,
    }


def criteria(log_likelihood: float, fitted: float, readings: float) -> dict[str, float]:
    """`fitted` is how many values were."""
    deviance = -2 * log_likelihood
    aic, bic = deviance + 2 * fitted, deviance + fitted * math.log(readings)
    return {"log_likelihood": log_likelihood, "aic": aic, "bic": bic}
