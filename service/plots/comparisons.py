"""Plots of a comparison of algorithms."""

from collections.abc import Iterator

import numpy as np

from service.plots.figure import GREEN, GREY, INK, RED, Axis, Figure, Layer, Panel
from service.plots.subject import Subject, groups
from swarm.arrays import Floats
from workers.tables.table import Table

_MOST_PROBLEMS, _MOST_ALGORITHMS = 30, 24
_VERDICTS = {
    "better": ("▲ better", GREEN, "▲ "),
    "tied": ("tied", GREY, ""),
    "worse": ("▼ worse", RED, "▼ "),
}


def boxes(subject: Subject) -> Figure:
    """The spread of each algorithm's results."""
    names, panels = _algorithms(subject), []
    for problem, cells in _cells(subject, "runs"):
        whiskers, bodies, medians, outliers = [], [], [], []
        for name, runs in cells.items():
            values = runs["value"][np.isfinite(runs["value"])]
            if not len(values):
                continue
            place = names.index(name)
            low, first, median, third, high = _box(values)
            hint = f"median {median:.4g}, quartiles {first:.4g} to {third:.4g}, {len(values)} runs"
            whiskers.append(Layer("whiskers", low, place, name, x2=high))
            bodies.append(Layer("bars", first, place, name, x2=third, hint=hint))
            medians.append((median, place, f"{name}: {hint}"))
            outliers.append(Layer("dots", values[(values < low) | (values > high)], place, name))
        x, y, hints = zip(*medians, strict=True) if medians else ((), (), ())
        layers = [*whiskers, *bodies, *outliers, Layer("ticks", x, y, color=INK, hint=hints)]
        metric = Axis(subject.result["metrics"][problem], "auto")
        panels.append(Panel(metric, Axis(categories=names), layers, problem))
    note = "Boxes span the quartiles of the runs, and whiskers those within 1.5 boxes of them."
    if failures := subject.result.get("failures"):
        note += f" {failures:,} failed runs are left out."
    return Figure(panels, note, _omitted(subject), series=names)


def curves(subject: Subject) -> Figure:
    """Each algorithm's median best value as the work went on."""
    panels = [
        Panel(
            Axis("evaluations"),
            Axis("best value", "auto"),
            [Layer("line", c["evaluations"], c["median"], name) for name, c in cells.items()],
            problem,
        )
        for problem, cells in _cells(subject, "curves")
    ]
    return Figure(panels, "The median of the runs.", _omitted(subject), series=_algorithms(subject))


def significance(subject: Subject) -> Figure:
    """The tests against the baseline."""
    names, problems = _algorithms(subject)[1:], dict(_cells(subject, "tests"))
    # The longer list runs down the page, where there is room for its names.
    turn = -1 if len(names) > len(problems) else 1
    layers = []
    for verdict, (meaning, color, sign) in _VERDICTS.items():
        found = [
            (names.index(name), row, f"{sign}{p:.2g}", f"{name} on {problem}: p = {p:.3g}")
            for row, (problem, cells) in enumerate(problems.items())
            for name, test in cells.items()
            for p in test["p_holm"][test["verdict"] == verdict]
        ]
        x, y, text, hint = zip(*found, strict=True) if found else ((),) * 4
        across, down = (x, y)[::turn]
        layers.append(
            Layer("cells", across, down, meaning, color, shade=0.32, text=text, hint=hint)
        )
    x_axis, y_axis = (Axis(categories=names), Axis(categories=list(problems)))[::turn]
    panel = Panel(x_axis, y_axis, layers)
    note = (
        f"Against {subject.result['baseline']}, by the rank-sum test at the 5 % level."
        " The numbers are p-values, with Holm's correction."
    )
    return Figure([panel], note, _omitted(subject))


def ranks(subject: Subject) -> Figure:
    """Each algorithm's mean rank."""
    rank = subject.result["ranks"]
    names = sorted(_algorithms(subject), key=lambda name: rank[name] or np.inf)
    layers = [
        Layer("bars", 0, place, name, x2=rank[name], hint=f"mean rank {rank[name] or np.nan:.2f}")
        for place, name in enumerate(names)
    ]
    panel = Panel(Axis("mean rank"), Axis(categories=names), layers)
    note = "Each algorithm's mean place over the problems; 1 is best."
    return Figure([panel], note, len(rank) - len(names), series=_algorithms(subject))


def _box(values: Floats) -> tuple[float, ...]:
    first, median, third = np.percentile(values, [25, 50, 75])
    reach = 1.5 * (third - first)
    near = values[(values >= first - reach) & (values <= third + reach)]
    return near.min(initial=first), first, median, third, near.max(initial=third)


def _algorithms(subject: Subject) -> list[str]:
    return list(subject.result["ranks"])[:_MOST_ALGORITHMS]


def _omitted(subject: Subject) -> int:
    problems, algorithms = list(subject.result["metrics"]), list(subject.result["ranks"])
    return len(problems[_MOST_PROBLEMS:]) + len(algorithms[_MOST_ALGORITHMS:])


def _cells(subject: Subject, name: str) -> Iterator[tuple[str, dict[str, Table]]]:
    """For each problem, each algorithm's rows of a table."""
    table, shown = subject.table(name), _algorithms(subject)
    for problem, rows in list(groups(table["problem"]))[:_MOST_PROBLEMS]:
        yield (
            problem,
            {
                algorithm: {column: values[rows[some]] for column, values in table.items()}
                for algorithm, some in groups(table["algorithm"][rows])
                if algorithm in shown
            },
        )
