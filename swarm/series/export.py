"""A forecaster as ONNX. `onnx` is slow to import, so import this late."""

import json

import numpy as np

from swarm.arrays import Floats
from swarm.networks import export
from swarm.networks.export import Graph
from swarm.series.forecaster import Forecaster
from swarm.series.kalman import KalmanFilter
from swarm.series.kalman_lanes import OBSERVED, SETTLED, TREND_STATES
from swarm.series.regression import Regression
from swarm.series.structural import Structural
from swarm.series.window_model import WindowModel


class _SeriesGraph(Graph):
    """Its values are `(rows, columns)`, with as many rows as `series`."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.series = self.input("series", np.float64, count)
        self.rows = self("Range", 0, self("Gather", self("Shape", self.series), 0), 1)
        self.row = self("Unsqueeze", self.rows, [1])

    def past(self, values: str, length: int, lead: int, mode: str = "constant") -> str:
        """Each row's window, which ends `lead` rows before it."""
        padded = self("Pad", values, [length + lead - 1, 0, 0, 0], np.nan, mode=mode)
        return self("Flatten", self("Gather", padded, self("Add", self.row, np.arange(length))))

    def known(self, values: str) -> str:
        return self("Equal", values, values)

    def keeping_gaps(self, values: str, source: str) -> str:
        """NaN in the rows in which `source` has one."""
        return self("Add", values, self("Mul", self("ReduceSum", source, [1]), 0.0))


def to_onnx(forecaster: Forecaster, names: list[str], inputs: list[str]) -> bytes:
    graph, horizon = _SeriesGraph(len(names)), forecaster.horizon
    effect: str | float = 0.0
    if forecaster.regression:
        given = graph.input("inputs", np.float64, len(inputs))
        effect = _effect(graph, forecaster.regression, given)
    rest, columns = graph("Sub", graph.series, effect), []
    together = _window(graph, forecaster.window, rest) if forecaster.window else None
    for index, model in enumerate(forecaster.apart):
        own = graph("Gather", rest if model else together, [index], axis=1)
        if isinstance(model, Structural):
            own = graph.past(_structural(graph, model, own, horizon), 1, horizon)
        elif model:
            own = graph.past(own, 1, model.history(horizon))
        columns.append(own)
    found = graph("Add", graph("Concat", *columns, axis=1), effect)
    found = graph("Where", graph("Less", graph.row, forecaster.history), np.nan, found)
    graph.output("prediction", found, np.float64, len(names))
    graph.output("residual", graph("Sub", graph.series, found), np.float64, len(names))
    return graph.serialized({"series": json.dumps(names), "inputs": json.dumps(inputs)})


def _effect(graph: _SeriesGraph, regression: Regression, inputs: str) -> str:
    scaled = graph("Div", graph("Sub", inputs, regression.center), regression.scale)
    scaled = graph("Where", graph.known(scaled), scaled, 0.0)
    terms = graph("Concat", scaled, graph("Mul", scaled, scaled), axis=1)
    past = graph.past(terms, len(regression.responses), 0, "edge")
    return graph.keeping_gaps(
        graph("MatMul", past, np.vstack([*regression.responses[::-1]])), inputs
    )


def _window(graph: _SeriesGraph, model: WindowModel, values: str) -> str:
    still: str | float = 0.0
    if (taps := model.taps) is not None:
        past = graph.past(values, len(taps) // len(model.center), model.horizon)
        still = graph("MatMul", past, taps)
    moving = graph("Sub", graph("Sub", values, still), model.center)
    scaled, parts = graph("Div", moving, model.scale), []
    for channel in model.channels:
        own = graph("Gather", scaled, channel.columns, axis=1)
        if channel.bends is not None and len(bent := np.flatnonzero(channel.bends.any(axis=0))):
            chosen = graph("Gather", own, bent, axis=1)
            copy = export.compressed(graph, chosen, channel.bends[:, bent])
            own = graph("Concat", own, copy, axis=1)
        x = graph.past(own, channel.lags, model.horizon)
        x = x if channel.view is None else graph("MatMul", x, channel.view.T)
        outputs = export.outputs(graph, channel.model, x)
        furthest = graph("Gather", outputs, np.arange(-len(channel.columns), 0), axis=1)
        parts.append(graph.keeping_gaps(furthest, x))  # a runtime's rectifier may turn NaN into 0
    found = graph("Mul", graph("Concat", *parts, axis=1), model.scale)
    return graph("Add", graph("Add", found, model.center), still)


def _structural(graph: _SeriesGraph, model: Structural, series: str, lead: int) -> str:
    """What each row and those before it say of the row `lead` later."""
    logarithmic, (low, high) = model.models.logarithmic > 0, model.limits
    held = graph("Where", graph("Less", series, low), low, series)
    held = graph("Where", graph("Greater", held, high), high, held)
    ahead = _kalman(graph, model, graph("Where", logarithmic, graph("Log", held), series), lead)
    held = graph("Where", graph("Greater", ahead, np.log(high)), np.log(high), ahead)
    restored = graph("Where", logarithmic, graph("Exp", held), ahead)
    return graph("MatMul", restored, model.weights[:, None])


def _kalman(graph: _SeriesGraph, model: Structural, values: str, lead: int) -> str:
    """As `KalmanFilter`, on `(rows, models)`. Each model's state is a matrix or a column."""
    kalman = KalmanFilter(model.models, model.frequencies, lead)
    dynamics, (count, size) = kalman.dynamics, kalman.state.mean.shape
    eye = np.eye(size)
    transition = np.tile(eye, (count, 1, 1))
    transition[:, 0, 1:3] = 1
    transition[:, 2, 2], transition[:, 3, 3] = dynamics.damping, dynamics.correlation
    reach = np.pad(dynamics.reach, [(0, 0), (0, size - TREND_STATES)])[:, None]

    def loadings(shift: int, trend: Floats) -> str:
        """`(rows, 1, states)`. Not every runtime has a cosine in double precision."""
        speeds = np.pad(2 * np.pi * np.tile(model.frequencies, 2), (TREND_STATES, 0))
        phases = np.pad(np.repeat([np.pi / 2, 0], len(model.frequencies)), (TREND_STATES, 0))
        angles = graph("Add", graph("Mul", graph.cast(graph.row), speeds), phases + shift * speeds)
        trend = np.pad(trend, (0, size - TREND_STATES))
        return graph("Unsqueeze", graph("Add", graph("Sin", angles), trend), [1])

    def turned(matrices: str) -> str:
        return graph("Transpose", matrices, perm=[0, 2, 1])

    def step(x: str, p: str, squares: str, seen: str, value: str, z: str, later: str) -> list[str]:
        known, begun = graph.known(value), graph("Greater", seen, 0.0)
        x = graph("Where", begun, x, graph("Mul", value, eye[:, :1]))
        gain = graph("MatMul", p, graph("Transpose", z, perm=[1, 0]))
        variance = graph("Add", graph("MatMul", z, gain), dynamics.noise[:, None, None])
        error = graph("Where", known, graph("Sub", value, graph("MatMul", z, x)), 0.0)
        square = graph("Div", graph("Mul", error, error), variance)
        ratio = graph("Div", square, graph("Div", squares, seen))
        wild = graph("Greater", ratio, dynamics.surprise[:, None, None] ** 2)
        wild = graph("And", wild, graph("Greater", seen, SETTLED - 0.5))
        weight = graph("Div", graph.cast(graph("And", known, graph("Not", wild))), variance)
        x = graph("Add", x, graph("Mul", gain, graph("Mul", weight, error)))
        learnt = graph("MatMul", graph("Mul", gain, weight), turned(gain))
        doubt = graph("Where", wild, graph("Mul", variance, graph("Min", ratio, 1e6)), 0.0)
        moved = graph("Add", graph("Sub", p, learnt), graph("Mul", doubt, np.outer(eye[0], eye[0])))
        moved = graph("MatMul", graph("MatMul", transition, moved), transition.mT)
        moved = graph("Add", moved, dynamics.disturbances[:, :, None] * eye)
        return [
            graph("MatMul", transition, x),
            graph("Where", graph("Or", begun, known), moved, p),
            graph("Add", squares, square),
            graph("Add", seen, graph.cast(known)),
            graph("Reshape", graph("MatMul", graph("Add", later, reach), x), [count]),
        ]

    none = np.zeros((count, 1, 1))
    states = [kalman.state.mean[:, :, None], kalman.state.covariance, none, none]
    sequences = [loadings(0, np.array(OBSERVED)), loadings(lead, np.zeros(TREND_STATES))]
    return graph.scan(step, states, [graph("Unsqueeze", values, [2, 3]), *sequences])
