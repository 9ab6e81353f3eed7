"""From a comparison's runs to its ranks, wins and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from swarm import statistics
from swarm.arrays import Floats
from workers.kinds.base import JobResult, Metric, Outcome, Report
from workers.kinds.compare.run import CURVE_POINTS, Record
from workers.tables.table import Table


class Score(Report):
    """Numbers of problems, against the baseline."""

    better: int
    """Where it is better by the rank-sum test with Holm's correction, at the 5 % level."""
    worse: int
    """Where it is worse by that test."""
    tied: int
    """Where that test finds no difference."""
    z_better: int
    """Where its mean is better by the one-sided z-test at the 5 % level, uncorrected."""


class CompareResult(JobResult):
    """The ranks of the algorithms. Results that agree to 12 digits count as equal. After a cancel,
    the ranks and tests use only the seeds that every algorithm finished.

    - The table `runs` has each run's `seed`, `value`, `seconds`, `evaluations` and `error`. The
      seed repeats the run as a job of its own.
    - The table `summary` has the `mean`, `sd`, `median`, `best`, `worst`, mean `seconds` and
      `evaluations`, and `failures` of each algorithm on each problem.
    - The table `tests` has the rank-sum test's `p`, `p_holm` and `verdict`. Its `z` is the
      difference of the means over √(sd²/n + sd₀²/n), and `z_better` says that this is below −1.645.
    - The table `curves` has the `mean` and `median` of the best value so far, at 24 budgets for
      each power of ten.
    """

    baseline: str
    """The first algorithm, against which the others are tested."""
    metrics: dict[str, str]
    """For each problem, the field of its result that was compared."""
    ranks: dict[str, float | None]
    """Each algorithm's Friedman rank: its mean place over the problems, by median. 1 is best."""
    friedman_p: float | None
    """The p-value of the ranks being alike; null without two problems and three algorithms."""
    wins: dict[str, Score]
    """How each of the other algorithms fares against the baseline."""
    runs: int
    """How many runs were made in all."""
    failures: int
    """How many of them failed or found nothing feasible. They rank last, and are in no mean."""


class Cell(NamedTuple):
    """One algorithm's runs on one problem."""

    problem: str
    algorithm: str
    metric: Metric
    runs: dict[int, Record]

    def costs(self, runs: Sequence[int]) -> Floats:
        values = np.array([self.runs[run]["value"] for run in runs])
        return -values if self.metric.maximize else values

    @property
    def names(self) -> dict[str, str]:
        return {"problem": self.problem, "algorithm": self.algorithm}


Row = dict[str, Any]


def report(grid: list[list[Cell]], seeds: Sequence[int]) -> Outcome:
    """`grid` has a row of algorithms per problem. After a cancel, tests and ranks use the runs
    that every algorithm finished."""
    cells, names = [cell for row in grid for cell in row], [cell.algorithm for cell in grid[0]]
    shared = [sorted(set.intersection(*(set(cell.runs) for cell in row))) for row in grid]
    judged = [
        (row, statistics.without_rounding(np.array([cell.costs(runs) for cell in row])))
        for row, runs in zip(grid, shared, strict=True)
        if runs
    ]
    tests = [test for row, costs in judged for test in _tests(row, costs)]
    ranks, p = statistics.friedman([costs for _, costs in judged], len(names))
    runs = [
        cell.names | {"run": run + 1, "seed": seeds[run]} | _without_curve(record)
        for cell in cells
        for run, record in cell.runs.items()
    ]
    result = CompareResult(
        baseline=names[0],
        metrics={row[0].problem: row[0].metric.path for row in grid},
        ranks=dict(zip(names, ranks.tolist(), strict=True)),
        friedman_p=p,
        wins={name: _score([t for t in tests if t["algorithm"] == name]) for name in names[1:]},
        runs=len(runs),
        failures=sum(run["error"] is not None for run in runs),
    )
    rows = {
        "runs": runs,
        "summary": [_summary(cell) for cell in cells if cell.runs],
        "tests": tests,
        "curves": [point for cell in cells for point in _curve(cell)],
    }
    return Outcome(result, {name: _table(rows[name]) for name in rows if rows[name]})


def _without_curve(record: Record) -> Row:
    return {name: value for name, value in record.items() if name != "curve"}


def _summary(cell: Cell) -> Row:
    values, seconds, evaluations = np.array(
        [(run["value"], run["seconds"], run["evaluations"]) for run in cell.runs.values()]
    ).T
    mean, sd, median, least, most = statistics.summarise(values)
    best, worst = (most, least) if cell.metric.maximize else (least, most)
    return cell.names | {
        "mean": mean,
        "sd": sd,
        "median": median,
        "best": best,
        "worst": worst,
        "seconds": seconds.mean(),
        "evaluations": statistics.summarise(evaluations).mean,
        "failures": int(np.isnan(values).sum()),
    }


def _tests(row: list[Cell], costs: Floats) -> Iterator[Row]:
    sums = [statistics.rank_sum(ours, costs[0]) for ours in costs[1:]]
    adjusted = statistics.holm(np.array([p for p, _ in sums]))
    for cell, ours, (p, lesser), p_holm in zip(row[1:], costs[1:], sums, adjusted, strict=True):
        z = statistics.z_score(ours, costs[0])
        verdict = "tied" if p_holm >= statistics.LEVEL else "better" if lesser else "worse"
        yield cell.names | {
            "baseline": row[0].algorithm,
            "z": z,
            "z_better": z < statistics.Z_CRITICAL,
            "p": p,
            "p_holm": p_holm,
            "verdict": verdict,
        }


def _score(tests: list[Row]) -> Score:
    verdicts = Counter(test["verdict"] for test in tests)
    return Score(
        better=verdicts["better"],
        worse=verdicts["worse"],
        tied=verdicts["tied"],
        z_better=sum(test["z_better"] for test in tests),
    )


def _curve(cell: Cell) -> Iterator[Row]:
    """From where every run has a value to where the last one ends. An ended run keeps its own."""
    runs = [run for run in cell.runs.values() if run["curve"]]
    if not runs:
        return
    length, last = max(len(run["curve"]) for run in runs), max(run["evaluations"] for run in runs)
    curves = np.array(
        [run["curve"] + run["curve"][-1:] * (length - len(run["curve"])) for run in runs]
    )
    means, medians = curves.mean(axis=0), np.median(curves, axis=0)
    for place in np.flatnonzero(~np.isnan(means)):
        evaluations = int(min(CURVE_POINTS[place], last))
        yield cell.names | {
            "evaluations": evaluations,
            "mean": means[place],
            "median": medians[place],
        }


def _table(rows: list[Row]) -> Table:
    return {
        name: np.array(
            [row[name] for row in rows], object if isinstance(first, str | None) else None
        )
        for name, first in rows[0].items()
    }
