"""95 % bands about a fitted curve: for the curve itself, and for a new reading."""

import numpy as np

from swarm.arrays import Floats
from swarm.distributions import Distribution
from swarm.fitting.covariance import Covariance
from swarm.fitting.formulas import RowFormulas
from swarm.fitting.losses import Residual, Terms
from swarm.fitting.row_program import NONE, RowProgram
from swarm.fitting.rows import Rows
from swarm.fitting.scatter import NORMAL_QUANTILE
from swarm.formula.graph import Value, constant

_SIDES: Floats = np.array([[-1.0], [1.0]])
_TAILS = np.array([[0.025], [0.975]])


def curve_with_errors(
    formulas: RowFormulas, rows: Rows, curve: Value, values: Floats, covariance: Covariance
) -> tuple[Floats, Floats]:
    """At every row, by the delta method. `values` and `covariance` are by the rows' groups."""
    slopes = np.flatnonzero(covariance.root.any(axis=(0, 2)) | covariance.open.any(axis=(0, 2)))
    covariance = covariance._replace(
        root=covariance.root[:, slopes], open=covariance.open[:, slopes]
    )
    terms = Terms(curve, [Residual(constant(0), [(curve, constant(1))])])
    program, groups = RowProgram(formulas, terms, slopes), np.arange(len(values))
    found, owners = np.zeros((2, rows.edges[-1])), groups.repeat(rows.counts)
    for first, outputs in rows.chunks(program, values, groups):
        cells = slice(first, first + outputs.shape[1])
        found[0, cells] = outputs[0]
        if len(slopes) and program.residuals:
            gradients = np.nan_to_num(outputs[1:-1].T, posinf=0, neginf=0)
            found[1, cells] = covariance.propagate(gradients, owners[cells])[0]
    return found[0], found[1]


def curve_band(curve: Floats, reach: Floats, law: Distribution | None) -> Floats:
    """`reach` is the half width. It is laid on a scale on which the band cannot leave the range of
    the distribution's mean."""
    if law is None or law.name in ("normal", "wrapped_normal", "student_t", "laplace"):
        return curve + _SIDES * reach
    if law.name == "bernoulli":
        odds = curve / (1 - curve) * np.exp(_SIDES * reach / (curve * (1 - curve)))
        return np.where(curve * (1 - curve) > 0, 1 / (1 + 1 / odds), curve + 0 * _SIDES)
    if law.name == "lognormal":
        return curve * np.exp(_SIDES * reach / curve)
    return np.maximum(curve + _SIDES * reach, 0)


def reading_band(
    curve: Floats, reach: Floats, quantile: Floats, family: str, arguments: dict[str, Floats]
) -> Floats:
    """The distribution's own 95 % range, widened by the curve's uncertainty. `quantile` stands in
    for the normal one, to allow for the uncertainty of the noise."""
    from scipy import special

    if family == "lognormal":
        return curve * np.exp(_SIDES * np.hypot(quantile * arguments["sigma"], reach / curve))
    if family in ("normal", "wrapped_normal"):
        return curve + _SIDES * np.hypot(quantile * arguments["sd"], reach)
    if family in ("student_t", "laplace"):
        tail = special.stdtrit(arguments["df"], 0.975) if "df" in arguments else -np.log(0.05)
        return curve + _SIDES * np.hypot(
            tail * arguments["scale"] * quantile / NORMAL_QUANTILE, reach
        )
    if family == "gamma":
        ends = np.asarray(special.gammaincinv(arguments["shape"], _TAILS), float)
        ends *= arguments["scale"]
        return np.asarray(np.maximum(curve + _SIDES * np.hypot(ends - curve, reach), 0))
    trials = arguments.get("n", 1.0)
    if family == "poisson":
        ends, trials = special.pdtrik(_TAILS, curve), np.inf
    else:
        ends = special.bdtrik(_TAILS, trials, arguments["p"].clip(1e-12, 1 - 1e-12))
    ends = curve + np.sign(ends - curve) * np.hypot(ends - curve, reach)
    return np.asarray(np.ceil(ends - 1e-9).clip(0, trials) + 0.0)


def arguments_at(
    formulas: RowFormulas, rows: Rows, law: Distribution, values: Floats
) -> dict[str, Floats]:
    terms = Terms(constant(0), [Residual(argument, []) for argument in law.arguments.values()])
    program, groups = RowProgram(formulas, terms, NONE), np.arange(len(values))
    return dict(
        zip(law.arguments, rows.cells(program, values, groups, slice(1, None)), strict=True)
    )
