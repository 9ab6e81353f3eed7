"""What a plot is, apart from how it is drawn: panels of layers on two axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from swarm.arrays import Floats

INK = "#374151"
GREY = "#9ca3af"
BLUE, ORANGE, GREEN, RED = "#2563eb", "#ea7317", "#0d9488", "#dc2657"
PALETTE = (
    *(BLUE, ORANGE, GREEN, RED, "#8b5cf6", "#ca9a04", "#0ea5e9", "#65a30d", "#d946ef", "#92603a"),
    *("#64748b", "#93b4fb", "#fbb982", "#5fd0c0", "#f79ab3", "#c4b0fb", "#e3cd5a", "#1e3a8a"),
    *("#14532d", "#7f1d1d", "#701a75", "#a3d977"),
)

Mark = Literal[
    "line", "steps", "dashes", "threads", "band", "dots", "crosses", "bars", "columns", "whiskers",
    "ticks", "cells", "heat", "route",
]  # fmt: skip


@dataclass(frozen=True)
class Axis:
    title: str = ""
    scale: Literal["linear", "log", "auto"] = "linear"
    """`auto` is logarithmic for values that are not negative and span over two powers of ten."""
    categories: Sequence[str] = ()
    """If given, the values on this axis are places in this list."""
    domain: tuple[float, float] | None = None


class Layer:
    """Marks of one shape and colour. It holds every row; drawing thins them.

    Further columns are `x2` and `y2` (far ends), `text` and `shade` (of cells), `value` (of a heat
    map), `thread` (which of many lines a point is on), and `hint` (shown on pointing at a mark).
    An `x` of NumPy dates gives its panel an axis of dates.
    """

    def __init__(
        self,
        mark: Mark,
        x: ArrayLike,
        y: ArrayLike,
        series: str = "",
        color: str | None = None,
        **more: ArrayLike,
    ) -> None:
        self.mark, self.series, self.color = mark, series, color
        self.dated = np.asarray(x).dtype.kind == "M"
        given = {"x": x, "y": y} | more
        arrays = np.broadcast_arrays(*(_column(name, given[name]) for name in given))
        self.columns: dict[str, NDArray[Any]] = dict(zip(given, arrays, strict=True))
        if mark in ("line", "steps") and len(self) == 1:
            self.mark = "dots"  # A line through one point would not show.

    def __len__(self) -> int:
        return len(self.columns["x"])


def heat_map(x: Floats, y: Floats, values: Floats, title: str) -> Layer:
    """`values[i, j]` as a colour at `x[j]`, `y[i]`. Some 40 by 40 cells are enough."""
    across, up = (np.r_[g[0], (g[1:] + g[:-1]) / 2, g[-1]] for g in (x, y))
    (left, low), (right, high) = np.meshgrid(across[:-1], up[:-1]), np.meshgrid(across[1:], up[1:])
    ends = {"x2": right.ravel(), "y2": high.ravel(), "value": values.ravel()}
    return Layer("heat", left.ravel(), low.ravel(), title, None, **ends)


@dataclass
class Panel:
    x: Axis
    y: Axis
    layers: list[Layer]
    title: str = ""
    to_scale: bool = False
    """Whether a unit is as long on both axes, as on a map."""


@dataclass
class Figure:
    panels: list[Panel]
    note: str = ""
    """What a reader needs to know to read it."""
    omitted: int = 0
    """How many further panels there was no room for."""
    aspect: float = 0.56
    """A panel's height as a share of its width."""
    narrowest: int = 280
    """Panels stand side by side only if each gets this many pixels."""
    series: Sequence[str] = ()
    """Series that get the first colours, in this order, so that other figures can match."""
    legend: str = ""
    """What the series are values of, such as a column of groups."""


def _column(name: str, values: ArrayLike) -> NDArray[Any]:
    if name in ("text", "hint"):
        return np.atleast_1d(np.asarray(values, object))
    given = np.atleast_1d(values)
    if given.dtype.kind == "M":
        given = (given - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")
    elif given.dtype.kind == "m":
        given = given / np.timedelta64(1, "s")
    numbers = np.asarray(given, np.float64)
    # Past this, the span of an axis overflows.
    return np.where(np.abs(numbers) < 1e305, numbers, np.nan)
