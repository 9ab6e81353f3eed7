"""Plots of how well a formula or a network reproduces its data."""

from collections.abc import Iterator

import numpy as np

from service.plots.figure import BLUE, INK, ORANGE, RED, Axis, Figure, Layer, Panel
from service.plots.subject import Subject, groups
from swarm.arrays import Bools, Floats
from workers.tables.table import Table

_MOST_CLASSES = _MOST_BARS = 30


def of_classes(subject: Subject) -> bool:
    return subject.get("result.train.accuracy") is not None


def of_numbers(subject: Subject) -> bool:
    return not of_classes(subject)


def predicted(subject: Subject) -> Figure:
    """The predicted values against the true ones."""
    fitted, panels = subject.has("residuals"), []
    for target, table in _by_target(subject, "residuals" if fitted else "predictions"):
        x, y = table["observed"], table["fitted" if fitted else "predicted"]
        span = _span(np.concatenate([x, y]))
        layers = [Layer("dashes", span, span, color=INK)]
        layers += [Layer("dots", x[at], y[at], name, color) for name, color, at in _sides(table)]
        panels.append(Panel(Axis(f"true {target}"), Axis(f"predicted {target}"), layers))
    return Figure(panels)


def errors(subject: Subject) -> Figure:
    """A histogram of the errors."""
    panels = []
    for target, table in _by_target(subject, "predictions"):
        values = table["residual"]
        edges = bin_edges(values)
        layers = [
            histogram(values[at], edges, None, name, color) for name, color, at in _sides(table)
        ]
        panels.append(Panel(Axis(f"true less predicted {target}"), Axis("% of rows"), layers))
    return Figure(panels)


def importance(subject: Subject) -> Figure:
    """How much each input matters."""
    shares = sorted(subject.result["importance"].items(), key=lambda item: -item[1])
    layers = [
        Layer("bars", 0, place, color=BLUE, x2=100 * share, hint=f"{share:.1%}")
        for place, (_, share) in enumerate(shares[:_MOST_BARS])
    ]
    names = Axis(categories=[name for name, _ in shares[:_MOST_BARS]])
    panel = Panel(Axis("% of the change in the answers when it is shuffled"), names, layers)
    return Figure([panel], omitted=len(shares) - len(layers))


def confusion(subject: Subject) -> Figure:
    """How often each class is taken for each other."""
    side = next(s for s in ("test", "cross_validation", "train") if subject.result.get(s))
    note, scores = f"On the {side.replace('_', '-')} rows.", subject.result[side]
    if each := scores.get("per_target"):
        panels = [
            _confusion(own["confusion"], [c["name"] for c in own["per_class"]], f" {target}")
            for target, own in each.items()
        ]
        return Figure(panels, note)
    classes = subject.result["classes"]
    panel = _confusion(scores["confusion"], classes, "")
    return Figure([panel], note, max(len(classes) - _MOST_CLASSES, 0))


def _confusion(matrix: list[list[int]], classes: list[str], target: str) -> Panel:
    counts = np.array(matrix)
    totals = counts.sum(axis=1)
    shown = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES])
    names = [classes[place] for place in shown]
    counts, totals = counts[np.ix_(shown, shown)], totals[shown]
    layers = []
    diagonal = np.eye(len(shown), dtype=bool)
    for name, color, cells in (("right", BLUE, diagonal), ("wrong", RED, ~diagonal)):
        true, given = np.nonzero(cells)
        count = counts[true, given]
        share = count / np.maximum(totals[true], 1)
        shade = np.where(count, 0.1 + 0.5 * np.sqrt(share), 0.02)
        text = [f"{n:,}" if n else "" for n in count]
        hint = [
            f"{n:,} of {totals[t]:,} rows of {names[t]} taken for {names[g]}"
            for n, t, g in zip(count, true, given, strict=True)
        ]
        layers.append(Layer("cells", given, true, name, color, shade=shade, text=text, hint=hint))
    across, down = (Axis(side + target, categories=names) for side in ("predicted", "true"))
    return Panel(across, down, layers)


def _by_target(subject: Subject, name: str) -> Iterator[tuple[str, Table]]:
    table, targets = subject.table(name), subject.get("spec.objective.target")
    if not isinstance(targets, list):
        yield _target(subject), table
    elif len(targets) == 1:
        yield targets[0], table
    else:
        for target, rows in groups(table["target"]):
            yield target, {column: values[rows] for column, values in table.items()}


def bin_edges(values: Floats) -> Floats:
    low, high = np.nan_to_num(_span(values))
    margin = 0 if high > low else max(abs(low) / 20, 0.5)
    return np.linspace(low - margin, high + margin, int(np.clip(len(values) ** 0.5, 8, 50)) + 1)


def histogram(
    values: Floats, edges: Floats, weights: Floats | None, name: str = "", color: str | None = None
) -> Layer:
    """Percentages of the rows, or of their weight."""
    counts = np.histogram(values, edges, weights=weights)[0]
    return Layer(
        "columns", edges[:-1], 0, name, color, x2=edges[1:], y2=100 * counts / counts.sum()
    )


def _sides(table: Table) -> Iterator[tuple[str, str, Bools | slice]]:
    if "test" in table and table["test"].any():
        yield "train", BLUE, ~table["test"]
        yield "test", ORANGE, table["test"]
    else:
        yield "", BLUE, slice(None)


def _span(values: Floats) -> Floats:
    finite = values[np.abs(values) < 1e305]
    return np.array([finite.min(), finite.max()] if len(finite) else [np.nan, np.nan])


def _target(subject: Subject) -> str:
    return str(subject.get("spec.objective.target") or "value")
