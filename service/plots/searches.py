"""Plots of a search: how it converged, and its Pareto front."""

from collections.abc import Collection, Iterator
from itertools import combinations
from typing import Any

import numpy as np

from service.plots import overlays
from service.plots.figure import BLUE, Axis, Figure, Layer, Mark, Panel
from service.plots.subject import Subject, groups
from workers.tables.table import Table

_MOST_OBJECTIVES, _MOST_THREADS = 5, 150
_PHASES = {"search": "evaluations", "train": "epochs", "select": "trials"}


def convergence(*subjects: Subject) -> Figure:
    """The best value, hypervolume or loss as the work went on.

    There is a curve for each subject and series. A network's phases each have a panel.
    """
    panels: dict[tuple[Axis, Axis], Panel] = {}
    histories, note = overlays.histories(subjects)
    for subject, history in zip(subjects, histories, strict=True):
        numeric = [name for name, values in history.items() if values.dtype != object]
        along = "evaluations" if "evaluations" in numeric else numeric[0]
        measure = "best_value" if "best_value" in numeric else numeric[-1]
        for phase, part in _split(history, "phase"):
            x, y = Axis(along), Axis(measure.replace("_", " "), "auto")
            if phase:
                x, y = Axis(_PHASES.get(phase, "steps")), Axis("loss", "auto")
            panel = panels.setdefault((x, y), Panel(x, y, [], phase))
            for series, curve in _split(part, "series"):
                name = " ".join(filter(None, [subject.name * (len(subjects) > 1), series]))
                steps = curve["step" if phase else along]
                mark: Mark = "line" if phase == "train" else "steps"
                panel.layers.append(Layer(mark, steps, curve[measure], name))
    for panel in panels.values():
        curves = [layer for layer in panel.layers if len(layer)]
        if all(map(_settles_at_once, curves)) or _lengths_differ(curves):
            panel.x = Axis(panel.x.title, "log")
        if len(subjects) > 1:  # A short or hidden curve still shows where it ended.
            panel.layers += [
                Layer("dots", one.columns["x"][-1], one.columns["y"][-1], one.series)
                for one in curves
            ]
    if any(subject.spec.get("constraints") for subject in subjects):
        note += " Until a point is feasible, a curve follows the one that is nearest to it."
    blank = Panel(Axis("evaluations"), Axis("best value"), [])
    return Figure(list(panels.values()) or [blank], note.strip())


def pareto(*subjects: Subject) -> Figure:
    """The best trade-offs, for each pair of objectives."""
    fronts = [subject.table("pareto") for subject in subjects]
    names = [
        name for name in overlays.objectives(fronts[0]) if all(name in front for front in fronts)
    ]
    panels = [
        Panel(
            Axis(_objective_title(subjects[0], across)),
            Axis(_objective_title(subjects[0], up)),
            [
                Layer("dots", front[across], front[up], subject.name * (len(subjects) > 1))
                for subject, front in zip(subjects, fronts, strict=True)
            ],
        )
        for across, up in combinations(names, 2)
    ]
    most = _MOST_OBJECTIVES * (_MOST_OBJECTIVES - 1) // 2
    return Figure(panels[:most], omitted=len(panels[most:]))


def tradeoffs(subject: Subject) -> Figure:
    """The front's objectives and variables, in parallel coordinates."""
    front = {name: v for name, v in subject.table("pareto").items() if v.dtype != object}
    names = list(front)[: len(overlays.objectives(front)) + 8]
    panel = threads({name: front[name] for name in names}, [("", BLUE, slice(None))])
    return Figure(
        [panel], "Each line is a point of the front, of 150 at most.", len(front) - len(names)
    )


def threads(table: Table, bundles: list[tuple[str, str, Any]], logs: Collection[str] = ()) -> Panel:
    """Parallel coordinates. Each bundle is a name, a colour and rows."""
    values = np.array(list(table.values()), float).T
    places = np.where([name in logs for name in table], np.log(values), values)
    low, high = (end.reduce(places, initial=np.nan) for end in (np.fmin, np.fmax))
    shares = np.where(high > low, 100 * (places - low) / (high - low), 50)
    layers = []
    for name, color, which in bundles:
        rows = np.arange(len(values))[which]
        rows = rows[:: -(-len(rows) // _MOST_THREADS) or 1]
        hints = [
            f"{column} = {value:.6g}"
            for row in values[rows]
            for column, value in zip(table, row, strict=True)
        ]
        axes, thread = np.tile(np.arange(len(table)), len(rows)), rows.repeat(len(table))
        layers.append(
            Layer("threads", axes, shares[rows].ravel(), name, color, thread=thread, hint=hints)
        )
    up = Axis("% of the way from least to greatest", domain=(0, 100))
    return Panel(Axis(categories=list(table)), up, layers)


def _objective_title(subject: Subject, column: str) -> str:
    goals, place = subject.spec.get("objective"), int(column.rpartition("_")[2]) - 1
    signs = overlays.signs(subject)
    sense = "minimize" if signs[place] > 0 else "maximize"
    formula = isinstance(goals, list) and len(goals) == len(signs) and goals[place].get(sense)
    return f"{sense} {formula or f'objective {place + 1}'}"


def _split(table: Table, by: str) -> Iterator[tuple[str, Table]]:
    if by not in table:
        yield "", table
        return
    for value, rows in groups(table[by]):
        yield value, {name: values[rows] for name, values in table.items()}


def _settles_at_once(layer: Layer) -> bool:
    """Whether all that happens would be squeezed against the edge of a linear axis."""
    x, y = layer.columns["x"], layer.columns["y"]
    y = np.log(y) if (y > 0).all() else y
    moving = x[np.abs(y - y[-1:]) > np.ptp(y) / 50] if len(y) else x
    return bool(len(moving) and x[0] > 0 and moving[-1] < x[-1] / 25)


def _lengths_differ(curves: list[Layer]) -> bool:
    """Whether the shortest would be a speck beside the longest on a linear axis."""
    ends = [curve.columns["x"][-1] for curve in curves]
    return bool(min(ends) < max(ends) / 10)
