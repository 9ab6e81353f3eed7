"""A figure as Vega-Lite, which the browser and the exporter both draw.

Users' text reaches the chart only as a title, as a data value, or as a JSON string in an
expression. It is never a field's name or a scale's key, which Vega would interpret.
"""

import json
import math
import textwrap
from collections.abc import Iterable
from itertools import cycle, groupby

import numpy as np

from service.plots.figure import BLUE, INK, PALETTE, Axis, Figure, Layer, Mark, Panel
from service.plots.scale import Json, Scale
from service.plots.text import LETTER_WIDTH, clean, label, lookup
from service.plots.thinning import thinned
from workers.tables.table import Table

_LINE = {"type": "line", "order": False, "strokeJoin": "round"}
_MARKS: dict[Mark, Json] = {
    "line": _LINE | {"strokeWidth": 1.6},
    "route": _LINE | {"strokeWidth": 1.6},  # A line that is never thinned.
    "steps": _LINE | {"strokeWidth": 2, "interpolate": "step-after"},
    "dashes": _LINE | {"strokeWidth": 1.3, "strokeDash": [4, 3]},
    "threads": _LINE | {"strokeWidth": 1.1, "opacity": 0.45},
    "band": {"type": "area", "opacity": 0.2},
    "dots": {"type": "circle"},
    "crosses": {"type": "point", "shape": "cross", "size": 130, "filled": True, "opacity": 1},
    "bars": {"type": "bar", "height": {"band": 0.62}, "cornerRadius": 2, "opacity": 0.75},
    "columns": {"type": "rect", "opacity": 0.6},
    "whiskers": {"type": "rule", "strokeWidth": 1.3},
    "ticks": {"type": "tick", "thickness": 2.5, "size": 16, "opacity": 1},
    "cells": {"type": "rect", "cornerRadius": 3},
    "heat": {"type": "rect", "x2Offset": 0.6, "y2Offset": -0.6},  # Overlaps hide the seams.
}
_WIDEST_ENTRY, _LONGEST_LEGEND_TITLE = 400, 14
_CONFIG = {
    "font": "system-ui, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "scale": {"bandPaddingInner": 0.04},
    "mark": {"aria": False},
    "title": {"anchor": "start", "color": INK, "subtitleColor": "#6b7280", "subtitlePadding": 6},
    "axis": {
        "labelColor": "#6b7280",
        "labelFontSize": 11,
        "labelPadding": 4,
        "tickSize": 0,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": "#e8eaee",
        "domain": False,
    },
    "legend": {
        "orient": "top",
        "titleOrient": "left",
        "titleColor": "#6b7280",
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "labelFontSize": 12,
        "offset": 10,
        "symbolOpacity": 1,
        "symbolLimit": 0,
    },
}
_GAP, _NUMBERS_WIDTH, _ROW_HEIGHT = 20, 62, 24
_WIDEST_CELL = 220
_HEAT = {"scheme": "tealblues", "zero": False}


def chart(figure: Figure, title: str, width: int) -> Json:
    """The chart, laid out to be about `width` pixels wide."""
    # Vega-Lite cannot draw a figure with no panel, or a panel with no layer.
    figure.panels = figure.panels or [Panel(Axis(), Axis(), [])]
    for panel in figure.panels:
        panel.layers = panel.layers or [Layer("dots", [], [])]
    layers = [layer for panel in figure.panels for layer in panel.layers]
    rows, thinning = thinned(layers)
    colors = _colors(figure.series, layers)
    count = len(figure.panels)
    down = math.ceil(count / max(width // figure.narrowest, 1))
    across = math.ceil(count / down)
    each = (width - 16 - _GAP * (across - 1)) // across
    tallest = 260 if count > 1 else 520 if figure.panels[0].to_scale else 340
    height = int(np.clip(each * figure.aspect, 180, tallest))
    color = _color(colors, figure, width)
    panels = [
        _panel(panel, place, rows, list(colors), color, each, height)
        for place, panel in enumerate(figure.panels)
    ]
    omitted = f"{figure.omitted:,} more are not shown." if figure.omitted else ""
    note = clean(" ".join(filter(None, (figure.note, thinning, omitted))), 1_000)
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        "title": {
            "text": title,
            "subtitle": textwrap.wrap(note, width // 6),
            "fontSize": 15,
            "offset": 14,
        },
        "description": f"{title}. {note}".strip(),
        "concat": panels,
        "columns": across,
        "spacing": _GAP,
        "padding": 8,
        "background": "white",
        "resolve": {"scale": {"x": "independent", "y": "independent", "color": "shared"}},
        "config": _CONFIG,
    }


def _in_legend(layer: Layer) -> bool:
    """A heat map's `series` is the title of its own colour bar."""
    return bool(layer.series) and layer.mark != "heat"


def _colors(first: Iterable[str], layers: list[Layer]) -> dict[str, str]:
    """By series, in order of appearance."""
    fixed = dict.fromkeys(first) | {
        layer.series: layer.color for layer in layers if _in_legend(layer)
    }
    free = cycle([color for color in PALETTE if color not in fixed.values()])
    return {series: color or next(free) for series, color in fixed.items()}


def _color(colors: dict[str, str], figure: Figure, width: int) -> Json:
    entries = [min(LETTER_WIDTH * len(name), _WIDEST_ENTRY) + 28 for name in colors]
    title = label(figure.legend)[:_LONGEST_LEGEND_TITLE]
    room = width - _NUMBERS_WIDTH - LETTER_WIDTH * len(title)
    marks = {layer.mark for panel in figure.panels for layer in panel.layers if _in_legend(layer)}
    lines = all(_MARKS[mark]["type"] == "line" for mark in marks)
    legend = {
        "title": title or None,
        "labelExpr": lookup(colors, "datum.value"),
        "columns": len(entries) if sum(entries) <= room else max(int(room // max(entries)), 1),
        "labelLimit": min(_WIDEST_ENTRY, room - 28),
        "symbolType": "stroke" if lines else "circle",
        "symbolStrokeWidth": 3 * lines,
    }
    on_axis = {name for panel in figure.panels for name in panel.y.categories}
    return {
        "field": "series",
        "type": "nominal",
        "scale": {"domain": list(range(len(colors))), "range": list(colors.values())},
        "legend": None if colors.keys() <= on_axis else legend,
    }


def _panel(
    panel: Panel,
    place: int,
    rows: dict[Layer, Table],
    series: list[str],
    color: Json,
    width: int,
    height: int,
) -> Json:
    margin = _NUMBERS_WIDTH
    if names := panel.y.categories:
        margin = int(min(LETTER_WIDTH * max(map(len, names)) + 8, width * 0.36))
        margin += 22 * bool(panel.y.title)
        height = max(_ROW_HEIGHT * len(names), min(46 * len(names), height))
    if panel.x.categories and panel.y.categories:
        width = min(width, margin + _WIDEST_CELL * len(panel.x.categories))
    tables = [rows[layer] for layer in panel.layers]
    x = Scale("x", panel.x, tables, width - margin, 130)
    y = Scale("y", panel.y, tables, height, margin - 22 * bool(panel.y.title))
    x.dated = any(layer.dated for layer in panel.layers)
    if panel.to_scale:
        per_pixel = max(x.per_pixel(), y.per_pixel())
        x.widen(per_pixel)
        y.widen(per_pixel)
    drawn = []
    # Like layers are drawn as one, since each takes Vega-Lite some milliseconds.
    for _, like in groupby(panel.layers, lambda one: (one.mark, one.series == "" and id(one))):
        group = list(like)
        values = [
            record | ({"series": series.index(layer.series)} if _in_legend(layer) else {})
            for layer in group
            for record in _records(x.placed(y.placed(rows[layer])))
        ]
        drawn += _layers(group[0], values, x, y, color, series)
    if not (panel.x.categories or panel.y.categories):
        # Only with Ctrl, or by pinching, so that the wheel still scrolls the page.
        select = {"type": "interval", "zoom": "wheel![event.ctrlKey]"}
        drawn[0]["params"] = [{"name": f"zoom{place}", "select": select, "bind": "scales"}]
    heading = {
        "text": label(panel.title),
        "fontSize": 12,
        "limit": width - margin,
        "frame": "group",
    }
    view = {"width": width - margin, "height": height, "layer": drawn}
    return view | ({"title": heading} if panel.title else {})


def _layers(
    layer: Layer, values: list[Json], x: Scale, y: Scale, color: Json, series: list[str]
) -> list[Json]:
    columns = layer.columns
    mark = dict(_MARKS[layer.mark])
    encoding = x.encoding(columns) | y.encoding(columns)
    if layer.mark == "heat":
        heat = {"field": "value", "type": "quantitative", "scale": _HEAT}
        bar = {"type": "gradient", "title": label(layer.series)}
        encoding["fill"] = heat | {"legend": bar}
    elif layer.series:
        encoding["color"] = color
    else:
        mark["color"] = layer.color or BLUE
    if layer.mark == "dots":
        crowding = np.log10(max(len(values), 1))
        mark["size"] = float(np.interp(crowding, [1.3, 3.5], [44, 10]))
        mark["opacity"] = float(np.interp(crowding, [1.3, 3.5], [0.85, 0.5]))
    if "thread" in columns:
        encoding["detail"] = {"field": "thread", "type": "nominal"}
    if "shade" in columns:
        encoding["fillOpacity"] = {"field": "shade", "type": "quantitative", "scale": None}
    # The dashboard shows these pairs of a name and a value on pointing at a mark.
    tips = [f'["", {lookup(series, "datum.series")}]'] * _in_legend(layer)
    tips += ['["", datum.hint]'] if "hint" in columns else [x.tip(columns), y.tip(columns)]
    tips += [f"[{json.dumps(label(layer.series))}, datum.value]"] * (layer.mark == "heat")
    if layer.mark not in ("band", "whiskers"):
        mark["tooltip"] = {"expr": f"[{', '.join(tips)}]"}
    layers = [{"data": {"values": values}, "mark": mark, "encoding": encoding}]
    if "text" in columns:
        room = x.length / max(len(x.axis.categories), 1)
        style = {"type": "text", "color": INK, "fontSize": 11 if room > 40 else 9, "limit": room}
        words = x.encoding(columns) | y.encoding(columns) | {"text": {"field": "text"}}
        layers.append({"data": {"values": values}, "mark": style, "encoding": words})
    return layers


def _records(table: Table) -> list[Json]:
    columns = [
        [clean(text, 300) for text in values]
        if values.dtype == object
        else np.where(np.isnan(values), np.array(None), values).tolist()
        for values in table.values()
    ]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]
