"""The scale of the noise for a robust loss, from the median of the absolute residuals."""

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.fitting.problem import Problem
from swarm.fitting.rows import Rows

_EFFICIENT = 1.345  # in standard deviations: Huber's loss is then 95 % efficient for normal noise
_MEDIAN_DEVIATION = 0.6745


def scales(problem: Problem, rows: Rows, values: Floats, groups: Ints) -> Floats:
    """The standard deviation of the inliers' weighted residuals, `(targets, problems)`."""
    errors = abs(problem.errors(rows, values, groups))
    counts = rows.counts[groups] if problem.independent else np.array([errors.shape[1]])
    if problem.loss == "absolute":  # one scale, since the targets' losses are added as they are
        errors, counts = errors.T.reshape(1, -1), counts * len(errors)
    owners, firsts = np.arange(len(counts)).repeat(counts), counts.cumsum() - counts
    variables = problem.moving.sum() + (problem.moving & problem.each).sum() * (
        len(groups) // len(counts) - 1
    )
    found = []
    for sizes in errors:
        known = np.add.reduceat(np.isfinite(sizes), firsts, dtype=np.int64)
        # A fit can pass through as many readings as it has variables, so those say nothing.
        spared = np.minimum(variables // len(errors), known - 1).clip(min=0)
        ordered = sizes[np.lexsort((sizes, owners))]
        middle = [(known + spared - shift).clip(min=0) // 2 for shift in (0, 1)]
        found.append(ordered[firsts + np.minimum(middle, counts - 1)].mean(axis=0))
    return np.asarray(np.array(found) / _MEDIAN_DEVIATION)


def deltas(problem: Problem, rows: Rows, values: Floats, groups: Ints) -> Floats:
    return np.nan_to_num(_EFFICIENT * scales(problem, rows, values, groups), posinf=0)


def apply(problem: Problem, rows: Rows, deltas: Floats) -> None:
    """Put each target's and group's delta, or the user's, in its column of `rows`."""
    if problem.loss == "squared":
        return
    observed, roots = problem.readings
    if problem.loss == "huber" and problem.delta:
        wanted = problem.delta * np.where(roots > 0, roots, 1.0)
        wanted = wanted if rows.kept is None else wanted[:, rows.kept]
    else:
        rounding = 1e-14 * problem.by_group(abs(observed * roots)) / problem.counts + 1e-300
        wanted = np.maximum(deltas, rounding).repeat(rows.counts, axis=1)
    if (rows.columns[problem.delta_rows] != wanted).any():
        rows.columns = rows.columns.copy()
        rows.columns[problem.delta_rows] = wanted
