"""Whether a table's rows are in time order. Neighbours in time are alike, so that a model tested
on random rows has all but seen their answers."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats
from swarm.errors import InputError
from workers.kinds.train.columns import categories, length
from workers.tables.table import Table, numbers
from workers.tables.times import TimeScale, times

if TYPE_CHECKING:
    from workers.kinds.train.objective import TrainingObjective

_FEWEST_ROWS = 20
_TIME = re.compile(r"(?i)(?:t|time|timestamp|date|datetime|day|week|year|epoch|elapsed)(?:$|[\W_])")


def is_dated(table: Table, name: str) -> bool:
    """Whether the column holds dates that can be read."""
    with suppress(InputError):
        return times(table, name) is not None
    return False


def time_of(table: Table, time: str | bool) -> Floats:
    """Each row's time by `Split.time`."""
    if not isinstance(time, str):
        return np.arange(float(length(table)))
    scale = TimeScale.of(table, time)
    return scale.numbers(table, time) if scale else numbers(table, time)


def is_same_time(table: Table, name: str, time: str | bool | None) -> bool:
    """Whether the column is that of `Split.time`, or the date or time of day that goes with it."""
    if not isinstance(time, str) or name == time or not is_dated(table, name):
        return name == time
    return np.array_equal(time_of(table, name), time_of(table, time), equal_nan=True)


def time_order(table: Table, asked: "TrainingObjective", share: float) -> str | bool:
    """The column that the rows follow, or True if they wander as a series does, or else False."""
    others = [name for name in table if name not in asked.targets]
    if length(table) < _FEWEST_ROWS:
        return False
    target = table[asked.targets[0]]
    for name in sorted(others, key=lambda name: table[name].dtype.kind == "f"):
        dated = is_dated(table, name)
        if not (dated or _is_timer(table, name)):
            continue
        time = time_of(table, name)
        shuffled = dated and asked.task == "regression" and not np.isnan(time).any()
        if _runs_one_way(time) or (shuffled and _wanders(target[np.argsort(time, kind="stable")])):
            # With only a time in numbers to go by, the model is a curve through the points.
            curve = not dated and not asked.signals and (asked.features or others) == [name]
            apart = asked.task == "classification" and _follow_each_other(target, time, share)
            return False if curve or apart else name
    measured = [
        table[name] for name in (asked.features or others)[:50] if table[name].dtype == float
    ]
    wandering = sum(map(_wanders, measured))
    return asked.task == "regression" and _wanders(target) and 2 * wandering >= len(measured) > 0


def clocks(table: Table, names: list[str], target: str | None = None) -> dict[str, str]:
    """The columns that only give the time of rows in time order, as `identifiers` answers. With a
    `target`, only if its classes were recorded one after another, so that the time tells them."""
    timed = [name for name in names if is_dated(table, name) or _is_timer(table, name)]
    return {
        name: "it tells when the rows were recorded"
        for name in timed
        if _runs_one_way(time := time_of(table, name))
        and (target is None or _follow_each_other(table[target], time, 0.25))
    }


def _is_timer(table: Table, name: str) -> bool:
    return bool(_TIME.match(name)) and table[name].dtype == float


def _runs_one_way(time: Floats) -> bool:
    steps = np.diff(time)
    rising, falling = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    steady = min(rising, falling) <= max(rising, falling) // 50
    return bool(steady and max(rising, falling) >= 10 and not np.isnan(time).any())


def _follow_each_other(target: NDArray[Any], time: Floats, share: float) -> bool:
    """If the classes were recorded one after another, the latest rows are no test of them."""
    codes, late = categories(target)[1], time > np.quantile(time, 1 - share)
    totals, lately = np.bincount(codes), np.bincount(codes, late)
    return bool(np.count_nonzero(lately) < 2 or ((4 * lately > 3 * totals) & (totals >= 5)).any())


def _wanders(values: NDArray[Any]) -> bool:
    """Whether each value is close to the last, yet often turns, as no sorting or sweep does."""
    if values.dtype != float or len(values := values[np.isfinite(values)]) < _FEWEST_ROWS:
        return False
    steps = np.diff(values)
    turns = np.count_nonzero(np.diff(np.sign(steps[steps != 0])))
    return bool(np.mean(steps**2) < 0.2 * values.var() and turns > 0.2 * len(steps))
