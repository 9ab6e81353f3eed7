"""A fitted curve as a stored model, and applying it to new rows."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from swarm import state
from swarm.arrays import Floats, Ints
from swarm.errors import InputError, unknown, within
from swarm.fitting import bands
from swarm.fitting.covariance import Covariance
from swarm.fitting.fit import Fit
from swarm.fitting.goodness import Goodness
from swarm.fitting.rows import Rows
from swarm.search.space import Space
from workers.kinds.fit.columns import Columns, Groups, Scope
from workers.kinds.fit.compiling import Compiled
from workers.kinds.fit.curve import Curve
from workers.kinds.fit.models import Models, scope_of
from workers.kinds.fit.naming import Naming
from workers.limits import Limits
from workers.tables.table import Table, folded, match_column
from workers.tables.times import TimeScale

# The spec has passed the operator's limits already, and those may be higher than the defaults.
_LIMITS = Limits(formula_depth=10_000, formula_characters=10**9)
_SMALL_MODEL = 100_000
_remembered = lru_cache(16)(state.loads)


def stored_model(compiled: Compiled, fit: Fit, goodness: Goodness, naming: Naming) -> bytes:
    selection, found, curve = compiled.selection, fit.uncertainty, compiled.curve
    model: dict[str, Any] = {
        "values": fit.estimate.values,
        "by_row": compiled.models.by_row,
        "names": compiled.names,
        "scales": selection.scales,
    }
    if selection.groups:
        model["labels"], model["places"] = selection.groups.labels.tolist(), naming.places
    if found:
        by_group = len(fit.estimate.groups) // len(found.scatter.reach)
        noise = found.scatter.deviation
        if compiled.problem.loss != "squared":  # that of the inliers
            noise = noise / (1.25 if compiled.problem.loss == "absolute" else 1.03)
        roots = goodness.roots[0, :: 1 + goodness.roots.shape[1] // 1000]
        model |= {
            "covariance": found.covariance
            if found.covariance.open.any()
            else [found.covariance.root],
            "scatter": np.array([found.scatter.reach, noise]).repeat(by_group, axis=1),
            "root": float(np.median(roots[roots > 0])) if roots.any() else 1.0,
        }
    if curve.along():  # doses and inputs, for new rows that lack them
        model["codes"] = selection.codes
        model["inputs"] = {
            name: selection.columns[name] for name in curve.state_columns(selection.columns.table)
        }
    return state.dumps(model)


def predict_curve(curve: Curve, space: Space, model: bytes, table: Table) -> Table:
    """Each target's curve and bands. A row that lacks a value, or whose group failed, has none."""
    saved = _remembered(model) if len(model) < _SMALL_MODEL else state.loads(model)
    if not saved["by_row"]:
        raise InputError("this model combines rows, so it holds only for the data it was fit to")
    count, taken = len(next(iter(table.values()))), {*space.shapes, *curve.let}
    table = {name: column for name, column in table.items() if name not in taken} or {
        "": np.zeros(count)
    }
    scales = {name: TimeScale(*scale) for name, scale in saved.get("scales", {}).items()}
    columns = Columns(table, scales, settled=True)
    with within("dataset"), np.errstate(all="ignore"):
        places = _places(curve, space, saved, table, count)
        if along := curve.along():
            places = np.where(np.isnan(columns[along]), -1, places)
            columns, places = _with_fitted_inputs(curve, saved, columns, places)
        rows = np.flatnonzero(places >= 0)
        if not rows.size:
            raise InputError("no row belongs to a group that was fitted")
        rows = rows[places[rows].argsort(kind="stable")]
        found = _predictions(curve, space, saved, columns.at(rows), places[rows])
    answer = {name: np.full(len(places), np.nan) for name in found}
    for name, values in found.items():
        answer[name][rows] = values
    return {name: values[:count] for name, values in answer.items()}


def _predictions(
    curve: Curve, space: Space, saved: dict[str, Any], columns: Columns, places: Ints
) -> Table:
    """`places` has each row's group among those that were fitted, in order."""
    edges = np.flatnonzero(np.diff(places, prepend=-1, append=-1))
    # A new group, which only a model with no variable of `each` allows, is like any other.
    places = np.minimum(places, len(np.atleast_2d(saved["values"])) - 1)
    groups, scope = places[edges[:-1]], scope_of(curve, space, columns, _LIMITS)
    states = curve.states(columns.as_table(), edges, space, _LIMITS) if curve.along() else None
    models = Models(curve, space, scope, columns, edges, states, every_definition=False)
    formulas, values = models.formulas, np.atleast_2d(saved["values"])[groups]
    rows = Rows(np.array(formulas.columns).reshape(-1, len(places)), edges, states)
    root, *loose = saved.get("covariance") or [np.zeros((1, space.size, 0))]
    root = root[groups % len(root)]
    covariance = Covariance(root, loose[0][groups] if loose else np.zeros(root.shape), 0)
    parts = [
        (part, prediction.distribution)
        for prediction in models.predictions
        for part in prediction.parts
    ]
    table = {}
    for (name, sign), (part, law) in zip(
        saved.get("names") or [(curve.target, 1)], parts, strict=True
    ):
        fitted, errors = bands.curve_with_errors(formulas, rows, part, values, covariance)
        table[name] = fitted = sign * fitted
        if "scatter" not in saved:
            continue
        quantile, noise = saved["scatter"][:, places]
        family, arguments = (
            "normal",
            {"sd": noise / _roots(curve, scope, columns, len(places), saved["root"])},
        )
        if law:
            family, arguments = law.name, bands.arguments_at(formulas, rows, law, values)
        table[f"{name}_low"], table[f"{name}_high"] = bands.curve_band(
            fitted, quantile * errors, law
        )
        ends = bands.reading_band(fitted, quantile * errors, quantile, family, arguments)
        table[f"{name}_prediction_low"], table[f"{name}_prediction_high"] = ends
    return table


def _roots(
    curve: Curve, scope: Scope, columns: Columns, count: int, usual: float
) -> Floats | float:
    """A new reading's weight and error bar, or if its row does not give them, the usual ones."""
    with suppress(InputError):
        weights = scope.evaluate(curve.weights or 1.0, columns, "", count)
        roots = weights if curve.loss == "absolute" else np.sqrt(weights)
        roots = roots / scope.evaluate(curve.sd or 1.0, columns, "", count)
        return np.where((roots > 0) & (roots < np.inf), roots, usual)
    return usual


def _places(curve: Curve, space: Space, saved: dict[str, Any], table: Table, count: int) -> Ints:
    """Each row's group among those that were fitted; -1 for a blank label or a failed group."""
    shared = not any(variable.each for variable in space.variables.values())
    if curve.group is None or (shared and not (curve.along() and match_column(table, curve.group))):
        return np.zeros(count, np.int64)
    given = Groups.of(table, curve.group)
    codes = {folded(label): code for code, label in enumerate(saved["labels"])}
    codes |= {label: code for code, label in enumerate(saved["labels"])}
    fitted = dict(zip(saved["places"].tolist(), range(len(saved["places"])), strict=True))
    places = []
    for number, label in enumerate(given.labels.tolist()):
        if (code := codes.get(label, codes.get(folded(label)))) is None and not shared:
            raise InputError(unknown("group", label, saved["labels"]), f"columns.{curve.group}")
        places.append(len(fitted) + number if code is None else fitted.get(code, -1))
    return np.array([*places, -1])[given.codes]


def _with_fitted_inputs(
    curve: Curve, saved: dict[str, Any], columns: Columns, places: Ints
) -> tuple[Columns, Ints]:
    """If new rows lack a column that the states need, the fitted rows of their groups give it."""
    if not (lacking := [name for name in saved["inputs"] if name not in columns]):
        return columns, places
    if len(saved["values"]) > 1 and not match_column(columns.table, str(curve.group)):
        raise InputError(
            f"give the column {lacking[0]!r}, or the column {curve.group!r} to take it from"
        )
    fitted = np.searchsorted(saved.get("places", [0]), saved["codes"])
    kept = np.isin(fitted, places) & np.isin(saved["codes"], saved.get("places", [0]))
    along, table = columns.name_of(str(curve.along())), {}
    for name, values in columns.as_table().items():
        earlier = next(
            (v for known, v in saved["inputs"].items() if columns.name_of(known) == name == along),
            None,
        )
        if values.dtype.kind == "f":
            table[name] = np.append(
                values, np.full(kept.sum(), np.nan) if earlier is None else earlier[kept]
            )
    table |= {
        name: np.append(np.full(len(places), np.nan), saved["inputs"][name][kept])
        for name in lacking
    }
    return Columns(table, {}), np.append(places, fitted[kept])
