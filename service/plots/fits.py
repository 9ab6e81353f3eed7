"""Plots of a fitted curve over its readings, by target and by group."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from service.plots.figure import BLUE, INK, ORANGE, PALETTE, Axis, Figure, Layer, Panel
from service.plots.subject import Subject, groups
from swarm.errors import InputError
from workers.tables.table import Table, as_labels, is_time

_OWN_COLUMNS = {"row", "target", "observed", "fitted", "residual", "error_bar"}
_MOST_OVERLAID, _MOST_PANELS, _POINTS = 6, 24, 1_200


class _Part(NamedTuple):
    """The readings of one target in one group."""

    target: str
    group: str
    rows: Table


class _Readings:
    def __init__(self, subject: Subject) -> None:
        self.subject, table = subject, subject.table("residuals")
        self.group = subject.get("spec.objective.group")
        self.inputs = [name for name in table if name not in _OWN_COLUMNS and name != self.group]
        observed = subject.get("spec.objective.observe") or [subject.get("spec.objective.target")]
        count = len(table["row"])
        targets = (
            _runs(table["target"]) if "target" in table else [(next(iter(observed)), slice(None))]
        )
        labels = _runs(table[self.group]) if self.group in table else [("", slice(None))]
        shown = max(_MOST_PANELS // len(targets), _MOST_OVERLAID)
        self.omitted = max(len(labels) - shown, 0) * len(targets)
        self.overlaid = len(labels) <= _MOST_OVERLAID
        self.legend = self.group if self.overlaid and len(labels) > 1 else ""
        self.parts = []
        for group, members in labels[:shown]:
            for target, cells in targets:
                rows = np.intersect1d(np.arange(count)[members], np.arange(count)[cells], True)
                self.parts.append(_Part(target, group, {k: v[rows] for k, v in table.items()}))
        self.parts = [part for part in self.parts if len(part.rows["row"])]
        # Others, such as a temperature, may differ between groups and still leave one axis.
        varying = [
            n for n in self.inputs if any((p.rows[n] != p.rows[n][0]).any() for p in self.parts)
        ]
        timed = subject.has("spec.objective.ode")
        self.along = self.inputs[0] if timed else varying[0] if len(varying) == 1 else None
        self.log = self.along is not None and _spans_decades(table[self.along])

    def axis(self, otherwise: str) -> Axis:
        return Axis(self.along or otherwise, "log" if self.log else "linear")

    def panels(self) -> Iterator[tuple[str, str, list[tuple[_Part, str]]]]:
        """Each one's title and target, and its parts with their colours."""
        colours = dict(zip(dict.fromkeys(part.group for part in self.parts), cycle(PALETTE)))
        panels: dict[tuple[str, str], list[tuple[_Part, str]]] = {}
        for part in self.parts:
            key = "" if self.overlaid else part.group, part.target
            panels.setdefault(key, []).append(
                (part, colours[part.group] if self.overlaid else BLUE)
            )
        return ((*key, parts) for key, parts in panels.items())

    def curves(self) -> dict[str, tuple[np.ndarray, Table]]:
        """For each group, a fine grid and the predictions on it, unless the model combines rows."""
        if not (self.along and self.subject.predict):
            return {}
        grids: dict[str, Table] = {}
        for part in self.parts:
            rows = {name: part.rows[name] for name in self.inputs}
            x = np.concatenate([p.rows[self.along] for p in self.parts if p.group == part.group])
            grid = _grid(x, max(_POINTS // len(self.parts), 100), self.log)
            grids[part.group] = {n: np.repeat(rows[n][:1], len(grid)) for n in rows} | {
                self.along: grid
            }
            if self.group:
                grids[part.group][self.group] = np.repeat(part.rows[self.group][:1], len(grid))
        table = {
            name: np.concatenate([grid[name] for grid in grids.values()])
            for name in next(iter(grids.values()))
        }
        ends = np.cumsum([0, *(len(grid[self.along]) for grid in grids.values())])
        with suppress(InputError):
            found = self.subject.predict(table)
            return {
                group: (
                    grid[self.along],
                    {name: values[first:last] for name, values in found.items()},
                )
                for (group, grid), first, last in zip(grids.items(), ends, ends[1:], strict=False)
            }
        return {}


def fit(subject: Subject) -> Figure:
    """The readings, and the curve with its 95 % band."""
    readings = _Readings(subject)
    curves, panels, banded = readings.curves(), [], False
    for title, target, parts in readings.panels():
        layers = []
        for (_, group, rows), colour in parts:
            x, named = rows[readings.along or "row"], len(parts) > 1
            order = np.argsort(x, kind="stable")
            grid, found = curves.get(group) or (x[order], {target: rows["fitted"][order]})
            series = group if named else "fitted"
            if f"{target}_low" in found:
                banded = True
                layers.append(
                    Layer(
                        "band",
                        grid,
                        found[f"{target}_low"],
                        series,
                        colour,
                        y2=found[f"{target}_high"],
                    )
                )
            dots = (group, colour) if named else ("observed", ORANGE)
            if "error_bar" in rows and len(x) <= 200:
                low, high = rows["observed"] + np.outer([-1, 1], rows["error_bar"])
                layers.append(Layer("whiskers", x, low, *dots, y2=high))
            layers += [
                Layer("dots", x, rows["observed"], *dots),
                Layer("line", grid, found[target], series, colour),
            ]
        panels.append(Panel(readings.axis("row"), Axis(target), layers, title))
    note = (
        "The band holds the true curve with 95 % confidence. Single readings scatter more widely."
    )
    return Figure(panels, note if banded else "", readings.omitted, legend=readings.legend)


def residuals(subject: Subject) -> Figure:
    """Each reading less the curve."""
    readings, panels = _Readings(subject), []
    along = readings.along or "fitted"
    for title, target, parts in readings.panels():
        x = np.sort(np.concatenate([part.rows[along] for part, _ in parts]))
        layers = [Layer("dashes", (x[x > 0] if readings.log else x)[[0, -1]], 0, color=INK)]
        for (_, group, rows), colour in parts:
            layers.append(
                Layer("dots", rows[along], rows["residual"], group * (len(parts) > 1), colour)
            )
        panels.append(Panel(readings.axis(along), Axis(f"residual of {target}"), layers, title))
    note = "Observed less fitted. A pattern means that the formula misses something."
    return Figure(panels, note, readings.omitted, legend=readings.legend)


def is_complex(subject: Subject) -> bool:
    return "j" in (subject.get("spec.objective.target") or "") and "target" in subject.table(
        "residuals"
    )


def nyquist(subject: Subject) -> Figure:
    """One part of a complex target against the other."""
    readings, layers = _Readings(subject), []
    curves, pairs = readings.curves(), zip(readings.parts[::2], readings.parts[1::2], strict=True)
    for (real, imaginary), colour in islice(zip(pairs, cycle(PALETTE)), _MOST_OVERLAID):
        fitted = [real.rows["fitted"], imaginary.rows["fitted"]]
        if real.group in curves:
            fitted = [curves[real.group][1][part.target] for part in (real, imaginary)]
        dots = (real.group, colour) if real.group else ("observed", ORANGE)
        layers.append(Layer("dots", real.rows["observed"], imaginary.rows["observed"], *dots))
        layers.append(Layer("route", fitted[0], fitted[1], real.group or "fitted", colour))
    across, up = (Axis(part.target) for part in readings.parts[:2])
    return Figure([Panel(across, up, layers, to_scale=True)])


def _runs(values: np.ndarray) -> list[tuple[str, np.ndarray | slice]]:
    """Each distinct value as text, in the order of first appearance, with its rows."""
    return list(groups(as_labels(values)))


def _spans_decades(x: np.ndarray) -> bool:
    """As doses and frequencies do, which are spaced by factors."""
    if is_time(x) or x.min() < 0 or len(positive := np.unique(x[x > 0])) < 4:
        return False
    return bool(positive[-1] > 100 * positive[0] and np.median(positive) < 0.1 * positive[-1])


def _grid(x: np.ndarray, count: int, log: bool) -> np.ndarray:
    """Evenly spaced, and through the readings too if they are few, so that no peak is cut off."""
    if is_time(x):
        even = x.min() + (x.max() - x.min()) * np.linspace(0, 1, count)
    else:
        x = x[x > 0] if log and x.max() > 0 else x
        even = (np.geomspace if log and x.min() > 0 else np.linspace)(x.min(), x.max(), count)
    return np.union1d(even, x) if len(x) <= 20 * count else even
