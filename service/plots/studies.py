"""Plots of a study's trials, and of its model of them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from service.plots.figure import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    Axis,
    Figure,
    Layer,
    Panel,
    heat_map,
)
from service.plots.searches import threads
from service.plots.subject import Subject
from swarm.arrays import Bools, Floats
from swarm.search.variable import Variable
from workers.tables.table import Table

_MOST_VARIABLES = 12
_MOST_BARS = 30


class _Scale(NamedTuple):
    """A variable's axis, on which text has places."""

    axis: Axis

    @classmethod
    def of(cls, subject: Subject, name: str, column: NDArray[Any]) -> "_Scale":
        if column.dtype == object:
            return cls(Axis(name, categories=sorted({x for x in column if x is not None})))
        return cls(Axis(name, "log" if _is_log(subject, name) else "linear"))

    def places(self, column: Any) -> Floats:
        if not (names := self.axis.categories):
            return np.array(column, float)
        places = {name: place for place, name in enumerate(names)}
        return np.array([places.get(label, np.nan) for label in column], float)


def history(subject: Subject) -> Figure:
    """Each trial's value, and the best so far."""
    panels, counted, found = [], _counted(subject), subject.result["recommended"]
    for name, values in _objectives(subject).items():
        trials, kept = np.arange(1, len(values) + 1), np.where(counted, values, np.nan)
        layers = [Layer("dots", trials, kept, "trial", BLUE)]
        if np.isfinite(values[~counted]).any():
            layers.append(
                Layer("dots", trials[~counted], values[~counted], "pruned or infeasible", GREY)
            )
        if found and found["sd"]:
            ends, value, reach = [0, len(values) + 1], found["value"], 1.96 * found["sd"]
            layers.append(
                Layer("band", ends, value - reach, "recommended", GREEN, y2=value + reach)
            )
            layers.append(Layer("line", ends, value, "recommended", GREEN))
        else:
            best = (np.fmax if _maximizes(subject, name) else np.fmin).accumulate(kept)
            layers.append(Layer("steps", trials, best, "best so far", ORANGE))
        panels.append(Panel(Axis("trial"), Axis(name.replace("_", " "), "auto"), layers))
    band = " The band is the 95 % interval of the recommended value." * bool(found and found["sd"])
    return Figure(panels, f"In the order asked. Pending and failed trials have no dot.{band}")


def slices(subject: Subject) -> Figure:
    """The trials' values against each variable."""
    values, leading = subject.table("trials")["value"], _leading(subject)
    variables, panels = _variables(subject), []
    for name in list(variables)[:_MOST_VARIABLES]:
        scale = _Scale.of(subject, name, variables[name])
        places = scale.places(variables[name])
        layers = [
            Layer("dots", places[~leading], values[~leading], "other trials", GREY),
            Layer("dots", places[leading], values[leading], "best fifth", BLUE),
        ]
        panels.append(Panel(scale.axis, Axis("value", "auto"), layers))
    note = "The value against each variable. One that matters gathers the best trials."
    return Figure(panels, note, len(variables) - len(panels))


def parallel(subject: Subject) -> Figure:
    """The trials, in parallel coordinates."""
    values, leading = subject.table("trials")["value"], _leading(subject)
    variables = _variables(subject)
    shown = {
        name: _Scale.of(subject, name, column).places(column)
        for name, column in list(variables.items())[:_MOST_VARIABLES]
    }
    rest = np.isfinite(values) & ~leading
    bundles = [("other trials", GREY, rest), ("best fifth", BLUE, leading)]
    panel = threads(shown | {"value": values}, bundles, [n for n in shown if _is_log(subject, n)])
    text = any(variables[name].dtype == object for name in shown)
    note = "Each line is a trial, of 300 at most." + " Text is in alphabetical order." * text
    return Figure([panel], note, len(variables) - len(shown))


def importance(subject: Subject) -> Figure:
    """How much each variable matters."""
    table, panels = dict(subject.table("importance")), []
    names = table.pop("variable")
    for title, shares in table.items():
        percents = 100 * shares[:_MOST_BARS]
        hints = [f"{percent:.1f} %" for percent in percents]
        bars = Layer("bars", 0, np.arange(len(percents)), color=BLUE, x2=percents, hint=hints)
        up = Axis(categories=names[:_MOST_BARS].tolist())
        panels.append(
            Panel(Axis("% of the effect"), up, [bars], title.replace("_", " ") * (len(table) > 1))
        )
    note = "How much the model's value changes over each variable's range, alone or with others."
    return Figure(panels, note + f" The first {_MOST_BARS} are shown." * (len(names) > _MOST_BARS))


def surface(subject: Subject) -> Figure:
    """The model's value over two variables, with the rest as recommended."""
    grid = dict(subject.table("surface"))
    trials = {name.rstrip("_"): column for name, column in _variables(subject).items()}
    values, deviations = grid.pop("value"), grid.pop("sd")
    scales = [_Scale.of(subject, name, column) for name, column in grid.items()]
    places = [scale.places(column) for scale, column in zip(scales, grid.values(), strict=True)]
    tried = [
        scale.places(trials[name.rstrip("_")]) for scale, name in zip(scales, grid, strict=True)
    ]
    told = subject.table("trials")["value"]
    axes, note = (
        [scale.axis for scale in scales],
        "The model's value, with other variables as recommended.",
    )
    if len(grid) == 2 and not any(axis.categories for axis in axes):
        present = np.isfinite(places).all(axis=0)
        (xs, columns), (ys, rows) = (np.unique(p[present], return_inverse=True) for p in places)
        cells = np.full((len(ys), len(xs)), np.nan)
        cells[rows, columns] = values[present]
        layers = [heat_map(xs, ys, cells, "value")] if cells.size else []
        across, up = (own[np.isfinite(told)] for own in tried)
        layers.append(Layer("dots", across, up, "trial", ORANGE))
        return Figure([Panel(axes[0], axes[1], layers)], note, aspect=0.7)

    # Text has no order to shade along, so each of its values gets a curve over the other variable.
    along = int(len(grid) == 2 and not axes[1].categories)
    curves = [("model", np.ones(len(values), bool), np.ones(len(told), bool))]
    if len(grid) == 2:
        labels = enumerate(axes[1 - along].categories[:_MOST_VARIABLES])
        curves = [(name, places[1 - along] == k, tried[1 - along] == k) for k, name in labels]
    layers, discrete = [], bool(axes[along].categories)
    for name, own, measured in curves:
        x, middle, reach = places[along][own], values[own], 1.96 * deviations[own]
        layers += [
            Layer("whiskers" if discrete else "band", x, middle - reach, name, y2=middle + reach),
            Layer("crosses" if discrete else "line", x, middle, name),
            Layer("dots", tried[along][measured], told[measured], name),
        ]
    note += " The range is its 95 % interval, and dots are trials."
    return Figure([Panel(axes[along], Axis("value"), layers)], note)


def _objectives(subject: Subject) -> Table:
    direction = subject.spec["direction"]
    count = len(direction) if isinstance(direction, list) else 1
    names = [f"objective_{k + 1}" for k in range(count)] if count > 1 else ["value"]
    return {name: subject.table("trials")[name] for name in names}


def _maximizes(subject: Subject, column: str) -> bool:
    direction = subject.spec["direction"]
    way: str = direction if column == "value" else direction[int(column.partition("_")[2]) - 1]
    return way == "maximize"


def _variables(subject: Subject) -> Table:
    """They follow `value`, and may have been renamed to keep clear of other columns."""
    table = subject.table("trials")
    count = sum(Variable.parse(variable).count for variable in subject.spec["variables"].values())
    return {name: table[name] for name in list(table)[list(table).index("value") + 1 :][:count]}


def _is_log(subject: Subject, column: str) -> bool:
    return bool(subject.spec["variables"].get(column.partition("[")[0], {}).get("scale") == "log")


def _counted(subject: Subject) -> Bools:
    """Which trials could be the best: those that ran to their end, and met the constraints."""
    table = subject.table("trials")
    feasible = [column for column in table.values() if column.dtype == bool]
    return np.asarray(np.all([table["state"] == "succeeded", *feasible], axis=0))


def _leading(subject: Subject) -> Bools:
    values = np.where(_counted(subject), subject.table("trials")["value"], np.nan)
    costs = -values if _maximizes(subject, "value") else values
    leading = np.zeros(len(values), bool)
    leading[np.argsort(costs, kind="stable")[: -(-np.isfinite(costs).sum() // 5)]] = True
    return leading
