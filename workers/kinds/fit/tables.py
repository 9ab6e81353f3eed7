"""The tables of a fit to a curve."""

import math

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.fitting.goodness import Goodness
from swarm.fitting.uncertainty import Quantity, Uncertainty
from workers.kinds.fit.compiling import Compiled
from workers.kinds.fit.naming import Naming
from workers.tables.table import Table, as_written, column


def history(entries: Floats, evaluations: int, value: float) -> Table:
    """Ending on the result. The search's rough values may lie a little below that."""
    earlier = entries[(entries[:, 0] < evaluations) & (entries[:, 1] >= value)]
    counts = np.append(np.ceil(earlier[:, 0]), evaluations).astype(np.int64)
    return {"evaluations": counts, "best_value": np.append(earlier[:, 1], value)}


def residuals(compiled: Compiled, goodness: Goodness) -> Table:
    """A row for each reading, in the order of the dataset."""
    selection, (names, signs) = compiled.selection, zip(*compiled.names, strict=True)
    rows = selection.rows[goodness.cells]
    targets: np.ndarray | int = 0
    cells: np.ndarray | slice = slice(None)
    if len(names) > 1 or not (selection.in_order and goodness.present.all()):
        order = rows.argsort(kind="stable")
        targets, cells = np.nonzero(goodness.present[:, order])
        cells = order[cells]
    rows = rows[cells]
    table: Table = {"row": rows + 1}
    if len(names) > 1:
        table["target"] = np.array(names, object)[targets]
    parts = {"observed": goodness.observed, "fitted": goodness.fitted, "residual": goodness.errors}
    for name, part in parts.items():
        table[name] = (
            part[targets, cells] * np.take(signs, targets) if -1 in signs else part[targets, cells]
        )
    if compiled.problem.known_errors:
        table["error_bar"] = 1 / goodness.roots[targets, cells]
    columns = selection.columns.at(
        slice(None) if isinstance(cells, slice) and len(rows) == selection.count else rows
    )
    for name in selection.inputs:
        scale = selection.scales.get(name)
        table.setdefault(name, scale.times(columns[name]) if scale else columns[name])
    if (group := compiled.curve.group) is not None:
        table.setdefault(group, _labels(compiled)[selection.codes[goodness.cells][cells]])
    return table


def groups(
    compiled: Compiled, goodness: Goodness, naming: Naming, found: Uncertainty | None
) -> Table:
    """A row for each group, with no numbers in that of one that could not be fitted."""
    table = {str(compiled.curve.group): _labels(compiled)}

    def add(name: str, quantity: Quantity, element: int) -> None:
        values, errors, intervals = (naming.spread(part[:, element]) for part in quantity)
        ends = {f"{name}_low": intervals[:, 0].copy(), f"{name}_high": intervals[:, 1].copy()}
        table.update({name: values.copy(), f"{name}_standard_error": errors.copy()} | ends)

    variables = found.variables if found else Quantity.unknown(goodness.estimate.values)
    for element, name in enumerate(naming.elements()):
        if naming.each[element]:
            add(name, variables, element)
    for name, function in compiled.derived.items():
        if found and naming.varies(function):
            for element in range(math.prod(function.shape)):
                add(f"{name}[{element}]" if function.shape else name, found.derived[name], element)
    table.setdefault("loss", naming.spread(goodness.losses))
    if naming.each.any():
        explained = 1 - goodness.unexplained.sum(axis=0) / goodness.variation.sum(axis=0)
        table.setdefault("r2", naming.spread(explained))
    return table


def of_states(compiled: Compiled, values: Floats, codes: Ints) -> dict[str, Table]:
    """Whatever a model with states adds. `values` and `codes` are by the groups that have rows."""
    curve, selection, states = compiled.curve, compiled.selection, compiled.problem.rows.states
    if not (states and (along := curve.along())):
        return {}
    labels = selection.groups.labels[codes] if selection.groups else None
    found = curve.more_tables(states, values.T.copy(), labels)
    if scale := selection.scales.get(selection.inputs[0]):
        for table in found.values():
            table[along] = scale.times(table[along])
    return found


def _labels(compiled: Compiled) -> np.ndarray:
    """Numbers stay numbers, where that loses nothing of their spelling."""
    selection = compiled.selection
    assert selection.groups
    values = as_written(column(selection.columns.table, str(compiled.curve.group)))
    if values.dtype == object:
        return selection.groups.labels
    shown = np.empty(len(selection.groups.labels) + 1, values.dtype)
    shown[selection.groups.codes] = values
    return shown[:-1]
