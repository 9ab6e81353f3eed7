"""Plots of a best point: within its bounds, as a tour, or as a matrix."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from service.plots.figure import BLUE, GREY, ORANGE, Axis, Figure, Layer, Panel
from service.plots.subject import DATASET, Subject
from swarm.arrays import Floats
from workers.tables.table import folded

_MOST_BARS, _MOST_MATRICES, _MOST_CELLS, _MOST_PLACED = 30, 4, 40, 500
_ACROSS, _UP = ("x", "lon", "long", "longitude", "east"), ("y", "lat", "latitude", "north")


class _Element(NamedTuple):
    name: str
    value: float
    share: float
    """Of the way from its low bound to its high one."""


def has_bounds(subject: Subject) -> bool:
    return next(_bounded(subject), None) is not None


def variables(subject: Subject) -> Figure:
    """Each variable's best value as a share of its range, which shows a bound that binds."""
    elements = list(_bounded(subject))
    hints = [f"{name} = {value:.7g}" for name, value, _ in elements]
    shares, places = [100 * one.share for one in elements], np.arange(len(elements))
    share = Axis("% of the way from low to high", domain=(0, 100))
    note = "A variable at either end may do better with wider bounds."
    if len(elements) > _MOST_BARS:
        dots = Layer("dots", places, shares, hint=hints)
        return Figure([Panel(Axis("variable"), share, [dots])], note)
    layers = [
        Layer("whiskers", 0, places, color=GREY, x2=100),
        Layer("dots", shares, places, hint=hints),
    ]
    return Figure([Panel(share, Axis(categories=[one.name for one in elements]), layers)], note)


def has_matrix(subject: Subject) -> bool:
    return bool(_matrices(subject))


def matrices(subject: Subject) -> Figure:
    """Each matrix of the best point that has up to 40 rows and columns."""
    found = _matrices(subject)
    panels = []
    for name, values in list(found.items())[:_MOST_MATRICES]:
        (down, across), flat = np.indices(values.shape).reshape(2, -1), values.ravel()
        shade = 0.04 + 0.56 * (flat - flat.min()) / (np.ptp(flat) or 1)
        hint = [f"{name}[{i}, {j}] = {v:.7g}" for i, j, v in zip(down, across, flat, strict=True)]
        text = [f"{value:.4g}" for value in flat]
        cells = Layer("cells", across, down, shade=shade, text=text, hint=hint)
        rows, columns = ([str(k) for k in range(count)] for count in values.shape)
        axes = Axis("column", categories=columns), Axis("row", categories=rows)
        panels.append(Panel(*axes, [cells], name))
    return Figure(panels, omitted=len(found) - len(panels))


def has_tour(subject: Subject) -> bool:
    """Whether the objective compares a permutation's neighbours, at places that can be drawn."""
    steps = re.search(r"\b(roll|diff)\(|\[1:\]", _formulas(subject))
    return bool(steps and _order(subject) and _places(subject))


def tour(subject: Subject) -> Figure:
    """The best route, on the spec's coordinates or on a layout that matches its distances."""
    order, places = _order(subject), _places(subject)
    (across, x), (up, y) = places.items()
    path = [*order, order[0]] if "roll(" in _formulas(subject) else order
    hints = [f"place {place}, stop {stop}" for stop, place in enumerate(order, 1)]
    layers = [
        Layer("route", x[path], y[path], color=BLUE),
        Layer("dots", x[order], y[order], color=BLUE, hint=hints),
        Layer("crosses", x[order[0]], y[order[0]], "first stop", ORANGE, hint=hints[0]),
    ]
    note = "The places are laid out to match their distances." * (not across.strip())
    panel = Panel(Axis(across.strip()), Axis(up.strip()), layers, to_scale=True)
    return Figure([panel], note, aspect=0.8)


def _bounded(subject: Subject) -> Iterator[_Element]:
    """The elements that have both bounds, or numbers to choose from."""
    for name, best in subject.result["best"].items():
        variable = subject.spec["variables"].get(name, {})
        options = variable.get("values") or ()
        if any(isinstance(option, str) for option in options):
            continue
        ends = (min(options), max(options)) if options else map(variable.get, ("low", "high"))
        value, low, high = np.broadcast_arrays(*(np.array(one, float) for one in (best, *ends)))
        warp = np.log if variable.get("scale") == "log" else np.asarray
        span = warp(high) - warp(low)
        shares = (warp(value) - warp(low)) / np.where(span > 0, span, np.nan)
        for index in map(tuple, np.argwhere(np.isfinite(shares)).tolist()):
            yield _Element(f"{name}{list(index) or ''}", value[index], shares[index])


def _matrices(subject: Subject) -> dict[str, Floats]:
    arrays = {name: np.array(best) for name, best in subject.result["best"].items()}
    return {
        name: values.astype(float)
        for name, values in arrays.items()
        if values.ndim == 2 and values.dtype.kind in "if" and max(values.shape) <= _MOST_CELLS
    }


def _formulas(subject: Subject) -> str:
    goal = subject.spec["objective"]
    parts = [*goal.values(), *(goal.get("let") or {}).values()] if isinstance(goal, dict) else []
    return json.dumps([part for part in parts if isinstance(part, str)], ensure_ascii=False)


def _order(subject: Subject) -> list[int]:
    described = subject.spec["variables"].items()
    names = [name for name, variable in described if variable.get("type") == "permutation"]
    return list(subject.result["best"].get(names[0]) or []) if len(names) == 1 else []


def _places(subject: Subject) -> dict[str, Floats]:
    """Two coordinates by name: those given or, with blank names, some that suit the distances."""
    count = len(_order(subject))
    given: dict[str, Any] = dict(subject.table(DATASET)) if subject.has(DATASET) else {}
    given |= subject.get("spec.objective.let") or {}
    arrays = {name: np.asarray(values) for name, values in given.items()}
    arrays = {name: a.astype(float) for name, a in arrays.items() if a.dtype.kind in "if"}
    vectors = {name: values for name, values in arrays.items() if values.shape == (count,)}
    named = [name for words in (_ACROSS, _UP) for name in vectors if folded(name) in words]
    used = [n for n in vectors if re.search(rf"(?<!\w){re.escape(n)}(?!\w)", _formulas(subject))]
    for names in (named, used):
        if len(names) == 2:
            return {name: vectors[name] for name in names}
    for name, values in arrays.items():
        if values.shape == (count, 2):
            return {f"{name}[:, {k}]": values[:, k] for k in range(2)}
    squares = [values for values in arrays.values() if values.shape == (count, count)]
    if len(squares) == 1 and 2 < count <= _MOST_PLACED and np.abs(squares[0]).max() < 1e100:
        return dict(zip(("", " "), _classical_scaling(squares[0]), strict=True))
    return {}


def _classical_scaling(distances: Floats) -> Floats:
    """Two rows of coordinates whose distances are close to these (Torgerson, 1952)."""
    squared = ((distances + distances.T) / 2) ** 2
    np.fill_diagonal(squared, 0)
    centred = squared - squared.mean(0) - squared.mean(1)[:, None] + squared.mean()
    sizes, directions = np.linalg.eigh(-centred / 2)
    coordinates: Floats = (directions * np.sqrt(np.maximum(sizes, 0))).T[:-3:-1]
    return coordinates
