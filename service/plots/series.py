"""Plots of a forecast."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from service.plots.figure import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    Axis,
    Figure,
    Layer,
    Mark,
    Panel,
    heat_map,
)
from service.plots.subject import Subject, groups
from swarm.series.detection import spectrogram
from swarm.series.spectra import decibels
from workers.tables.table import Table

_MOST_SERIES, _LAST_ROWS = 6, 300
_MOST_CELLS = (64, 64)
_LEAST_HERTZ = 0.1


def forecast(subject: Subject) -> Figure:
    """The last rows, and the steps ahead with their interval.

    A whole series would be too dense to tell its two curves apart.
    """
    table, names = subject.table("predictions"), subject.result["series"]
    # The steps ahead follow the training series, and so do not go with separate test rows.
    separate = subject.has("spec.test_dataset") or subject.has("spec.objective.test_series")
    ahead = subject.table("forecast") if subject.has("forecast") and not separate else {}
    count = max(_LAST_ROWS, 3 * len(ahead.get("step", ())))
    shown = np.flatnonzero(table["test"] | (not separate))[-count:]
    table = {name: values[shown] for name, values in table.items()}
    along, x = _along(subject, table)
    panels = []
    for name in names[:_MOST_SERIES]:
        layers = [
            Layer("line", x, table[f"{name}_observed"], "observed", GREY),
            Layer("line", x, table[f"{name}_predicted"], "predicted", BLUE),
        ]
        if ahead and len(x):
            later = ahead["time"] if "time" in table else x[-1] + ahead["step"]
            if f"{name}_low" in ahead:
                mark: Mark = "band" if len(later) > 1 else "whiskers"
                low, high = ahead[f"{name}_low"], ahead[f"{name}_high"]
                layers.append(Layer(mark, later, low, "forecast", ORANGE, y2=high))
            layers.append(Layer("line", later, ahead[f"{name}_predicted"], "forecast", ORANGE))
        panels.append(Panel(along, _axis(subject, name), layers))
    tested, lead = int(table["test"].sum()), subject.get("spec.objective.horizon") or 1
    note = (
        f"The last {len(x):,} rows, with predictions {lead:,} ahead; "
        f"{'all' if tested == len(x) else tested} are test rows."
    ) + " The forecast has its 95 % interval." * (f"{names[0]}_low" in ahead)
    return Figure(panels, note, len(names[_MOST_SERIES:]), aspect=0.3, narrowest=900)


def remainder(subject: Subject) -> Figure:
    """What prediction leaves at each row."""
    table, names = _judged(subject), subject.result["series"]
    along, x = _along(subject, table)
    panels = [
        Panel(
            along,
            _axis(subject, name),
            [
                Layer("line", x, table[f"{name}_observed"], "observed", GREY),
                Layer("line", x, table[f"{name}_residual"], "residual", BLUE),
            ],
        )
        for name in names[:_MOST_SERIES]
    ]
    note = (
        f"What the prediction leaves of the {'test' if table['test'].any() else 'training'} rows."
    )
    return Figure(panels, note, len(names[_MOST_SERIES:]), aspect=0.3, narrowest=900)


def is_radar(subject: Subject) -> bool:
    """Two series are taken for I and Q by default, but a radar's rows do not come by the minute."""
    rate = subject.get("spec.objective.sample_rate") or 1
    return subject.has("spec.objective.iq") and rate >= _LEAST_HERTZ


def spectrum(subject: Subject) -> Figure:
    """The spectrum of the series, and of what prediction leaves."""
    table = subject.table("spectrum")
    along, factor = _frequency(subject)
    parts = list(groups(table.get("series", np.full(len(table["frequency"]), ""))))
    panels = []
    for name, rows in parts[:_MOST_SERIES]:
        frequency = factor * table["frequency"][rows]
        layers = [
            Layer("line", frequency, table["before_db"][rows], "observed", GREY),
            Layer("line", frequency, table["after_db"][rows], "residual", BLUE),
        ]
        if target := subject.result.get("target"):
            peak = factor * target["frequency"]
            height = table["after_db"][np.abs(frequency - peak).argmin()]
            layers.append(Layer("crosses", peak, height, "target", RED))
        panels.append(Panel(along, Axis("power (dB)"), layers, name and _axis(subject, name).title))
    note = "Before and after the prediction is taken away."
    return Figure(panels, note, len(parts[_MOST_SERIES:]))


def doppler_time(subject: Subject) -> Figure:
    """The residual's spectrum in each block.

    Several blocks or frequencies share a cell by their greatest power, so that a narrow line stays
    in sight.
    """
    table, found = _judged(subject), subject.table("detections")
    block, (up, factor) = subject.get("spec.objective.detect.block"), _frequency(subject)
    residual = np.array([table[f"{name}_residual"] for name in subject.result["series"]]).T
    starts = np.arange(0, max(len(residual) - block, 0) + 1, block)
    frequency, power = spectrogram(residual, starts, min(block, len(residual)))
    frequency *= factor * subject.get("spec.objective.sample_rate")
    power = decibels(np.maximum(power / np.median(power, axis=1, keepdims=True), 1))
    places = [table["row"][starts], frequency]
    for axis, most in enumerate(_MOST_CELLS):
        firsts = np.arange(0, power.shape[axis], -(-power.shape[axis] // most))
        power = np.maximum.reduceat(power, firsts, axis)
        places[axis] = np.array([part.mean() for part in np.split(places[axis], firsts[1:])])
    hits = found["detected"]
    layers = [
        heat_map(places[0], places[1], power.T, "dB over the median"),
        Layer("dots", found["row"][hits], factor * found["frequency"][hits], "detected", RED),
    ]
    note = f"The residual's Doppler spectrum in each block of {block:,} test rows."
    return Figure([Panel(Axis("row"), up, layers)], note, aspect=0.4, narrowest=900)


def detections(subject: Subject) -> Figure:
    """Each block's score against the threshold."""
    table = subject.table("detections")
    rows, hits = table["row"], table["detected"]
    layers = [
        Layer("dots", rows[~hits], table["score"][~hits], "nothing", GREY),
        Layer("dots", rows[hits], table["score"][hits], "detected", RED),
        Layer("dashes", rows, table["threshold"], "threshold", INK),
    ]
    share = subject.get("spec.objective.detect.false_alarm")
    note = f"A dot for each block. Clutter alone passes the threshold in {100 * share:g} % of them."
    return Figure([Panel(Axis("row"), Axis("score"), layers)], note)


def embedding(subject: Subject) -> Figure:
    """The curves of the C-C method."""
    table = subject.table("embedding")
    curves = {"s_mean": ("mean S", INK), "delta_s": ("ΔS", BLUE), "s_cor": ("S cor", ORANGE)}
    layers = [Layer("line", table["lag"], table[column], *curves[column]) for column in curves]
    note = "The first minimum of ΔS suggests the delay, and the least S cor the window."
    return Figure([Panel(Axis("lag"), Axis("statistic"), layers)], note)


def _judged(subject: Subject) -> Table:
    """The predictions of the test rows, or else of the training rows."""
    table = subject.table("predictions")
    rows = table["test"] if table["test"].any() else ~table["test"]
    return {name: values[rows] for name, values in table.items()}


def _along(subject: Subject, predictions: Table) -> tuple[Axis, NDArray[Any]]:
    if "time" in predictions:
        return Axis(subject.get("spec.objective.time")), predictions["time"]
    return Axis("row"), predictions["row"]


def _frequency(subject: Subject) -> tuple[Axis, float]:
    """The axis, and the factor that takes the tables' frequencies to it."""
    rate = subject.get("spec.objective.sample_rate") or 1
    if rate >= _LEAST_HERTZ and rate != 1:
        return Axis("frequency (Hz)"), 1
    return Axis("frequency (cycles per row)"), 1 / rate


def _axis(subject: Subject, name: str) -> Axis:
    """The test rows may come from other columns than those trained on."""
    tested = subject.get("spec.objective.test_series")
    return Axis(tested[subject.result["series"].index(name)] if tested else name)
