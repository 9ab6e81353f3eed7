"""An axis as a Vega-Lite scale, with its ticks and labels."""

import json
from typing import Any

import numpy as np

from service.plots.figure import Axis
from service.plots.text import LETTER_WIDTH, label, lookup
from swarm.arrays import Floats
from workers.tables.table import Table

Json = dict[str, Any]

_PADDING = 8
_DATE_FORMATS = {"seconds": "%H:%M:%S", "minutes": "%H:%M", "hours": "%H:%M"}
_DATE_FORMATS |= {"date": "%b %-d", "week": "%b %-d", "month": "%b", "quarter": "%b"}


class Scale:
    """One axis of a panel, fitted to its values."""

    def __init__(
        self, channel: str, axis: Axis, tables: list[Table], length: int, label_room: int
    ) -> None:
        self.channel, self.axis, self.length, self._label_room = channel, axis, length, label_room
        self.dated = False
        """Whether the values are milliseconds since 1970."""
        self._ends = (channel, channel + "2")
        found = [table[end] for table in tables for end in self._ends if end in table]
        values = np.concatenate([*found, axis.domain or ()])
        self._values: Floats = values[~np.isnan(values)]
        positive = np.maximum(self._values[self._values > 0], 1e-300)
        self._log = axis.scale != "linear" and len(positive) > 0 and self._values.min() >= 0
        if self._log and axis.scale == "auto":
            self._log = positive.max() / 100 > positive.min()
        # A logarithmic axis has no 0, so it is drawn below the least other value, and labelled.
        self._floor = None
        if self._log and self._values.min() < 1e-300:
            least, most = np.log10([positive.min(), positive.max()])
            self._floor = max(10 ** np.floor(least - max((most - least) / 12, 0.5)), 1e-305)

    def per_pixel(self) -> float:
        return (
            float(np.ptp(self._values)) / (self.length - 2 * _PADDING) if len(self._values) else 0
        )

    def widen(self, per_pixel: float) -> None:
        if len(self._values):
            middle = (self._values.min() + self._values.max()) / 2
            reach = per_pixel * (self.length / 2 - _PADDING)
            self._values = np.append(self._values, [middle - reach, middle + reach])

    def placed(self, table: Table) -> Table:
        if self._floor is None:
            return table
        ends = [end for end in self._ends if end in table]
        return table | {f"{end}_drawn": np.maximum(table[end], self._floor) for end in ends}

    def tip(self, columns: Table) -> str:
        ends = [f"datum.{end}" for end in self._ends if end in columns]
        if self.axis.categories:
            ends = [lookup(self.axis.categories, ends[0])]
        elif self.dated:
            whole_days = (self._values % 86_400_000 == 0).all()
            pattern = "%Y-%m-%d" if whole_days else "%Y-%m-%d %H:%M:%S"
            ends = [f'utcFormat({end}, "{pattern}")' for end in ends]
        return f"[{json.dumps(label(self.axis.title))}, {', '.join(ends)}]"

    def encoding(self, columns: Table) -> Json:
        near, far = (end + "_drawn" * (self._floor is not None) for end in self._ends)
        encoding = self._categorical() if self.axis.categories else self._numeric()
        encoding["axis"] |= {"title": label(self.axis.title) or None, "titleLimit": self.length}
        if self.channel == "y":
            encoding["axis"]["minExtent"] = self._label_room - 2
        ends = {self.channel: encoding | {"field": near}}
        return ends | ({self._ends[1]: {"field": far}} if self._ends[1] in columns else {})

    def _categorical(self) -> Json:
        names = self.axis.categories
        crowded = LETTER_WIDTH * max(map(len, names)) > self.length / len(names)
        return {
            "type": "ordinal",
            "scale": {"domain": list(range(len(names)))},
            "axis": {
                "labelExpr": lookup(names, "datum.value"),
                "labelAngle": -40 if crowded and self.channel == "x" else 0,
                "labelLimit": self._label_room,
            },
        }

    def _numeric(self) -> Json:
        values = self._values if len(self._values) else np.array([0.0, 1.0])
        low, high = float(values.min()), float(values.max())
        ticks = int(np.clip(self.length // (70 if self.channel == "x" else 45), 3, 10))
        axis: Json = {"tickCount": ticks, "labelOverlap": "greedy", "labelSeparation": 6}
        scale: Json = {"nice": False, "padding": _PADDING}
        if self.dated:
            # No domain: for dates it is an expression, which the browser's interpreter misreads.
            scale |= {"type": "utc"}
            axis["format"] = _DATE_FORMATS
            return {"type": "temporal", "scale": scale, "axis": axis}
        if self._log:
            low = self._floor or low
            decades = np.log10(high) - np.log10(low)
            axis["labelExpr"] = (
                "format(datum.value, inrange(datum.value, [1e-3, 1e5]) ? ',~r' : '~e')"
            )
            if decades > 2:
                step = int(np.ceil(decades / ticks))
                first = round(np.log10(low)) if self._floor else np.log10(low) // step * step
                axis["values"] = [float(f"1e{n}") for n in range(int(first), 306, step)][:40]
            if self._floor:
                axis["labelExpr"] = f'datum.value < {low * 1.5} ? "0" : {axis["labelExpr"]}'
            scale |= {"type": "log", "domain": [low, high] if decades else [low / 2, high * 2]}
        else:
            size = max(abs(low), abs(high))
            if high - low <= size * 1e-12 or high - low < 1e-300:
                margin = size / 20 if size > 1e-290 else 1
                low, high = low - margin, high + margin
            if not 1e-3 <= max(abs(low), abs(high)) < 1e7:
                axis["labelExpr"] = 'datum.value ? format(datum.value, ".12~e") : "0"'
            elif (values == np.round(values)).all() and high - low >= 1:
                axis["tickCount"] = min(ticks, int(high - low))
            scale |= {"domain": [low, high], "zero": False}
        return {"type": "quantitative", "scale": scale, "axis": axis}
