"""Plots of a filter's estimates and particles."""

import re

import numpy as np

from service.plots.figure import BLUE, GREEN, GREY, INK, ORANGE, Axis, Figure, Layer, Panel
from service.plots.models import bin_edges, histogram
from service.plots.subject import DATASET, Subject
from swarm.arrays import Floats
from swarm.filters.angles import nearest_turn
from workers.tables.table import Table, match_column

_MOST_STATES, _CLOUD = 12, 2_000
_UP_TO_MEAN = r"(wrapped_)?normal\(|laplace\(|student_t\([^,]+,"


def state(*subjects: Subject) -> Figure:
    """Each state with its 95 % interval."""
    labels, across = _shared_labels(subjects), _across(subjects)
    panels = []
    for label in labels[:_MOST_STATES]:
        layers = _runs(subjects, label, across) if subjects[1:] else _one_run(subjects[0], label)
        if (true := _truth(subjects[0], label)) is not None:
            layers.append(
                Layer("dashes", subjects[0].table("estimates")[across], true, "true", INK)
            )
        panels.append(Panel(Axis(across), Axis(label), layers))
    note = ""
    if len(subjects) > 1:
        note = "Only states that all the jobs have are shown, with the first job's truth."
    return Figure(panels, note, len(labels[_MOST_STATES:]), aspect=0.4, narrowest=380)


def error(*subjects: Subject) -> Figure:
    """Each state's distance from its true value."""
    labels = [
        label
        for label in _shared_labels(subjects)
        if all(_truth(subject, label) is not None for subject in subjects)
    ]
    panels, across = [], _across(subjects)
    for label in labels[:_MOST_STATES]:
        layers = []
        for subject in subjects:
            table, true = subject.table("estimates"), _truth(subject, label)
            name = subject.name * (len(subjects) > 1)
            distance = np.abs(table[f"{label}_mean"] - true)
            layers.append(Layer("line", table[across], distance, name))
        panels.append(Panel(Axis(across), Axis(f"error in {label}"), layers))
    return Figure(panels, "The distance from the truth.", len(labels[_MOST_STATES:]), aspect=0.4)


def track(subject: Subject) -> Figure:
    """The path of the states named `x` and `y`."""
    table = subject.table("estimates")
    # A vector's numbers are x[0], x[1], ...
    x, y = (next(n for n in _labels(table) if n.partition("[")[0] == name) for name in "xy")
    step = len(table["t"]) // 2_000 + 1  # Keeping the peaks of y alone would distort a path.
    path = table[f"{x}_mean"][::step], table[f"{y}_mean"][::step]
    layers = [Layer("line", *path, "estimate", BLUE)]
    true_x, true_y = _truth(subject, x), _truth(subject, y)
    if true_x is not None and true_y is not None:
        layers.append(Layer("dashes", true_x[::step], true_y[::step], "true", INK))
    note = f"One row in {step:,} is drawn." * (step > 1)
    return Figure([Panel(Axis(x), Axis(y), layers, to_scale=True)], note)


def particles(subject: Subject) -> Figure:
    """The last cloud of particles.

    States are in pairs, drawn by weight; one that is left over is a histogram.
    """
    *labels, weight = cloud = subject.table("particles")
    weights = np.nan_to_num(cloud[weight])
    totals = np.cumsum(weights if weights.any() else weights + 1)
    shown, panels = labels[:_MOST_STATES], []
    count = _CLOUD // max(len(shown) // 2, 1)
    rows = np.unique(np.searchsorted(totals, (np.arange(count) + 0.5) / count * totals[-1]))
    for x, y in zip(shown[::2], shown[1::2], strict=False):
        layers = [Layer("dots", cloud[x][rows], cloud[y][rows], "particles", BLUE)]
        layers.append(Layer("crosses", weights @ cloud[x], weights @ cloud[y], "mean", ORANGE))
        true_x, true_y = _truth(subject, x), _truth(subject, y)
        if true_x is not None and true_y is not None:
            layers.append(Layer("crosses", true_x[-1:], true_y[-1:], "true", INK))
        panels.append(Panel(Axis(x), Axis(y), layers))
    if len(shown) % 2:
        values = cloud[shown[-1]]
        layers = [histogram(values, bin_edges(values[rows]), weights, "particles", BLUE)]
        if (true := _truth(subject, shown[-1])) is not None:
            layers.append(Layer("crosses", true[-1:], 0, "true", INK))
        panels.append(Panel(Axis(shown[-1]), Axis("% of the weight"), layers))
    note = f"The {len(weights):,} particles after the last row."
    if len(shown) > 1:
        note += f" The dots are {len(rows):,} of them, drawn by weight."
    return Figure(panels, note, len(labels) - len(shown), aspect=1)


def ess(*subjects: Subject) -> Figure:
    """The effective sample size at each row."""
    across = _across(subjects)
    layers = [
        Layer("line", table[across], table["ess"], subject.name * (len(subjects) > 1))
        for subject in subjects
        for table in [subject.table("estimates")]
    ]
    note = "Where it falls to a handful, few particles explain the reading."
    # From 1, so that a harmless ripple does not fill the plot.
    particles = Axis("effective particles", "log", domain=(1, 1))
    return Figure([Panel(Axis(across), particles, layers)], note)


def has_varying_ess(subject: Subject) -> bool:
    """A fit does not say that its filter was exact, but then every row has the same size."""
    return "best" not in subject.result or bool(np.ptp(subject.table("estimates")["ess"]))


def _one_run(subject: Subject, label: str) -> list[Layer]:
    table = subject.table("estimates")
    t, name, layers = table[_across((subject,))], "estimate", []
    for sensor, formula in (subject.get("spec.objective.observe") or {}).items():
        direct = re.match(rf"\s*({_UP_TO_MEAN})\s*{re.escape(label)}\s*,", str(formula))
        if direct and (readings := _input(subject, sensor)) is not None:
            layers.append(Layer("dots", t, _beside(subject, label, readings), "reading", GREY))
    if f"{label}_low" in table:
        low, high = table[f"{label}_low"], table[f"{label}_high"]
        name += ", with 95 % interval"
        layers.append(Layer("band", t, low, name, BLUE, y2=high))
    layers.append(Layer("line", t, table[f"{label}_mean"], name, BLUE))
    if subject.has("smoothed"):
        smoothed = subject.table("smoothed")
        layers.append(Layer("line", t, smoothed[f"{label}_mean"], "smoothed", GREEN))
    return layers


def _runs(subjects: tuple[Subject, ...], label: str, across: str) -> list[Layer]:
    return [
        Layer("line", table[across], table[f"{label}_mean"], subject.name)
        for subject in subjects
        for table in [subject.table("estimates")]
    ]


def _across(subjects: tuple[Subject, ...]) -> str:
    """The time, if all have one of the same type, and otherwise the row number."""
    types = {subject.table("estimates").get("time", np.empty(0, int)).dtype for subject in subjects}
    return "t" if len(types) > 1 or "time" not in subjects[0].table("estimates") else "time"


def _beside(subject: Subject, label: str, values: Floats) -> Floats:
    """If the state is an angle, `values` on the turns of its estimates."""
    period = (subject.result.get("angles") or {}).get(label, 0.0)
    return nearest_turn(values, subject.table("estimates")[f"{label}_mean"], period)


def _labels(estimates: Table) -> list[str]:
    return [name.removesuffix("_mean") for name in estimates if name.endswith("_mean")]


def _shared_labels(subjects: tuple[Subject, ...]) -> list[str]:
    tables = [subject.table("estimates") for subject in subjects]
    return [name for name in _labels(tables[0]) if all(f"{name}_mean" in t for t in tables)]


def _truth(subject: Subject, label: str) -> Floats | None:
    name, _, index = label.removesuffix("]").partition("[")
    given = (subject.get("spec.objective.truth") or {}).get(name)
    if given is None and not subject.has("simulated"):
        return None
    column = given[int(index or 0)] if isinstance(given, list) else given or f"{label}_true"
    true = _input(subject, column)
    return None if true is None else _beside(subject, label, true)


def _input(subject: Subject, column: str) -> Floats | None:
    """A column of the rows that were filtered, unless their dataset has been deleted."""
    if subject.has(DATASET) and (name := match_column(table := subject.table(DATASET), column)):
        return table[name][: len(subject.table("estimates")["t"])].astype(np.float64)
    return None
