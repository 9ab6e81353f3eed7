"""A `train` job's model as ONNX, from raw columns to the answer."""

import json

import numpy as np

from swarm.networks import export
from swarm.networks.export import Graph
from workers.kinds.train.columns import match_labels
from workers.kinds.train.encoder import Encoder
from workers.kinds.train.predictor import Predictor
from workers.kinds.train.signals import Signal
from workers.tables.table import MISSING


def to_onnx(predictor: Predictor) -> bytes:
    graph, encoder = Graph(), predictor.encoder
    inputs = _inputs(graph, encoder)
    names: dict[str, object] = {"numbers": encoder.number_columns, "text": encoder.text}
    for target, model in predictor.models:
        outputs = export.outputs(graph, model, inputs)
        own = f"_{target.name}" * (len(predictor.models) > 1)
        if target.classes:
            scores = graph("Add", outputs, target.shifts) if target.shifts else outputs
            best = graph("Gather", target.labels, graph("ArgMax", scores, axis=1, keepdims=0))
            graph.output(f"prediction{own}", best, target.labels.dtype.type)
            chances = graph("Softmax", outputs, axis=1)
            graph.output(f"probabilities{own}", chances, np.float64, len(target.classes))
        else:
            value = graph("Add", graph("Mul", outputs, target.scale), target.center)
            graph.output(f"prediction{own}", graph("Squeeze", value, [1]), np.float64)
        names[f"classes{own}"] = target.classes
    names |= {"times": predictor.inputs.times} if predictor.inputs.times else {}
    return graph.serialized({key: json.dumps(value) for key, value in names.items()})


def _inputs(graph: Graph, encoder: Encoder) -> str:
    parts, bent = [], []
    if encoder.number_columns:
        values = _numbers(graph, encoder)
        fills, centers, scales = encoder.moments
        missing = graph("IsNaN", values)
        values = graph("Where", missing, fills, values)
        parts.append(graph("Div", graph("Sub", values, centers), scales))
        if len(encoder.flagged):
            parts.append(graph("Gather", graph.cast(missing), encoder.flagged, axis=1))
        if len(encoder.tailed):
            chosen = graph("Gather", values, encoder.tailed, axis=1)
            bent.append(export.compressed(graph, chosen, encoder.bends))
    text = graph.input("text", np.object_, len(encoder.text)) if encoder.text else ""
    for index, (levels, spelt) in enumerate(
        zip(encoder.levels, encoder.spellings or (), strict=True)
    ):
        if levels:
            keys = sorted({*levels, *spelt, *MISSING})
            codes = graph(
                "LabelEncoder",
                graph("Gather", text, [index], axis=1),
                domain="ai.onnx.ml",
                keys_strings=keys,
                values_int64s=match_labels(keys, levels).tolist(),
                default_int64=-1,
            )
            parts.append(graph.cast(graph("Equal", codes, np.arange(len(levels)))))
    return graph("Concat", *parts, *bent, axis=1)


def _numbers(graph: Graph, encoder: Encoder) -> str:
    columns = graph.input("numbers", np.float64, len(encoder.number_columns))
    start = len(encoder.numeric)
    parts = [graph("Slice", columns, [0], [start], [1])] if start else []
    if encoder.fenced:
        for beyond, fence in zip(("Less", "Greater"), encoder.fences, strict=True):
            parts = [graph("Where", graph(beyond, parts[0], fence), fence, parts[0])]
    for signal in encoder.signals:
        end = start + len(signal.columns)
        parts.append(_features(graph, signal, graph("Slice", columns, [start], [end], [1])))
        start = end
    return graph("Concat", *parts, axis=1)


def _features(graph: Graph, signal: Signal, recordings: str) -> str:
    missing, length = graph("IsNaN", recordings), len(signal.columns)
    present = graph("ReduceSum", graph.cast(graph("Not", missing)), [1])
    mean = graph("Div", graph("ReduceSum", graph("Where", missing, 0.0, recordings), [1]), present)
    recordings = graph("Where", missing, mean, recordings)
    parts = [graph("MatMul", recordings, signal.averaging)] if signal.means else []
    if signal.singular_values:
        if signal.low_pass:
            recordings = graph("MatMul", recordings, signal.filtered(np.eye(length)))
        parts.append(export.singular_values(graph, recordings, length, signal.singular_values))
    return graph("Concat", *parts, axis=1)
