"""The plot of differential equations' states through time."""

import re
from collections import defaultdict
from typing import Any

import numpy as np

from service.plots.figure import BLUE, ORANGE, Axis, Figure, Layer, Panel
from service.plots.subject import Subject, groups
from workers.tables.table import as_labels, column

_MOST_STATES, _MOST_GROUPS = 12, 20


def trajectories(subject: Subject) -> Figure:
    """The states of differential equations through time, over the readings.

    There is a panel for each state, and a colour for each group. A vector's elements share a panel.
    """
    table, objective = subject.table("trajectories"), subject.spec["objective"]
    objective = objective[0] if isinstance(objective, list) else objective
    time, group = objective["time"], objective.get("group")
    times = table[time]
    runs = list(groups(as_labels(table[group]))) if group else [("", np.arange(len(times)))]
    elements = defaultdict(list)
    for label in table:
        if label not in (time, group):
            elements[re.sub(r"\[[\d,]+]$", "", label)].append(table[label])

    panels = []
    for name, columns in list(elements.items())[:_MOST_STATES]:
        layers = _readings(subject, objective, name, [label for label, _ in runs[:_MOST_GROUPS]])
        for label, rows in runs[:_MOST_GROUPS]:
            colour = None if group else BLUE
            if len(columns) == 1:
                layers.append(Layer("line", times[rows], columns[0][rows], label, colour))
                continue
            places = np.linspace(0, len(columns) - 1, min(len(columns), 30)).astype(int)
            x, y = (
                np.tile(times[rows], len(places)),
                np.concatenate([columns[i][rows] for i in places]),
            )
            layers.append(Layer("threads", x, y, label, colour, thread=places.repeat(len(rows))))
        panels.append(Panel(Axis(time), Axis(name), layers))
    note = f"The first {_MOST_GROUPS} groups are shown." * (len(runs) > _MOST_GROUPS)
    omitted = max(len(elements) - _MOST_STATES, 0)
    return Figure(panels, note, omitted, aspect=0.5, legend=group or "")


def _readings(
    subject: Subject, objective: dict[str, Any], state: str, labels: list[str]
) -> list[Layer]:
    """The data of each column that measures `state` itself, and not a formula of it."""
    name = re.escape(state)
    direct = rf"{name}|(normal|laplace|poisson)\({name}[,)].*|lognormal\(log\({name}\),.*"
    formulas = objective.get("observe") or {objective.get("target"): objective.get("model") or ""}
    layers = []
    for target, formula in formulas.items():
        if not re.fullmatch(direct, re.sub(r"[\s`]", "", formula)):
            continue
        table, group = subject.table("residuals"), objective.get("group")
        x, y = column(table, objective["time"]), table["observed"]
        own = table["target"] == target if "target" in table else np.ones(len(y), bool)
        owners = as_labels(column(table, group)) if group else ""
        for label in labels:
            rows = own & (owners == label)
            layers.append(Layer("dots", x[rows], y[rows], label, None if group else ORANGE))
    return layers
