"""Rows of numbers that are no readings: names, units or a count above the data, and totals below.

Their shape is that of the data, so only their values give them away. Since a true reading may look
the same, they are kept, and the reader warns.
"""

import numpy as np

from swarm.arrays import Floats


@np.errstate(all="ignore")
def begins_oddly(columns: list[Floats]) -> bool:
    """Whether the first row is a series, whole or far off, while the rows below it are not."""
    if not columns or len(columns[0]) < 2:
        return False
    rows = np.column_stack([values[:100] for values in columns[:200]])
    first, below, steps = rows[0], rows[1:], np.diff(rows[:5], axis=0)
    across = np.diff(rows[:, 1:] if len(first) > 4 else rows)  # The first cell may be a filler.
    even = np.isclose(across, across[:, :1], rtol=1e-3, atol=0).all(axis=1) & (len(first) > 2)
    series = np.asarray((across * across[:, :1] > 0).all(axis=1) & (even | (len(first) > 6)))
    if series[0] and not series[1:].any():
        return True
    if len(rows) < 5:
        return False
    # Ordinary records often begin with zeros, or with the round values that a curve starts from.
    smooth = (steps * steps[0] > 0).all(axis=0) & (abs(steps[0]) < 20 * abs(steps[1]))
    low, high = np.fmin.reduce(below), np.fmax.reduce(below)
    far = np.maximum(low - first, first - high) > 5 * (high - low)
    whole = (first % 1 == 0).all() & ((below % 1 > 0).mean(axis=0) >= 0.75)
    odd = (far | whole) & (first != 0) & ~smooth
    counts = (whole & (first == len(columns[0]) - 1)).any()
    return bool(counts or 2 * odd.sum() >= max(len(first), 4))


@np.errstate(all="ignore")
def ends_with_totals(columns: list[Floats]) -> bool:
    """Whether the last row is the sum of the others in two columns, and in half of all."""
    large = (
        x for x in columns[:200] if len(x) > 4 and abs(x[-1]) > np.fmax.reduce(abs(x[:-1][:100]))
    )
    totals = sum(np.isclose(x[-1], np.nansum(x[:-1]), rtol=1e-4, atol=0) for x in large)
    return bool(2 * totals >= np.clip(len(columns), 4, 200))
