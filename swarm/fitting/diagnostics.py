"""Tests for the ways in which a fit misleads. A sound fit rarely trips any."""

import math

import numpy as np

from swarm.arrays import Bools, Floats
from swarm.fitting.fit import Fit
from swarm.fitting.goodness import Goodness
from swarm.fitting.search import pattern_scores
from swarm.fitting.uncertainty import Uncertainty
from swarm.numerics.random import Random

_ENOUGH_ROWS = 50_000


def invalid_share(fit: Fit) -> float | None:
    """The share of the bounds, or with none of the search, in which the cost is not finite, if that
    is much."""
    problem, tally = fit.problem, fit.runner.tally
    share, searched = tally.invalid / max(tally.evaluations, 1), problem.used & ~problem.linear
    if fit.named or not share:
        return share if share > 0.25 else None
    if not problem.starts.boxed[searched & problem.space.free].all() or problem.rows.states:
        return share if share > (0.9 if 2 in fit.estimate.settled else 0.5) else None
    random, model = Random(0), problem.final_model
    rows = problem.rows.sample(200, random)
    program = model.program(problem.terms, model.coordinates.columns)
    costs = rows.factors(
        program, problem.starts.in_bounds(random, 100), fit.estimate.groups[:1].repeat(100)
    )[0]
    share = 1 - float(np.isfinite(costs).mean())
    return share if share > 0.2 else None


def rival(fit: Fit) -> tuple[Floats, Bools] | None:
    """Another optimum within the 95 % limit of the cost and outside the intervals, with the
    variables that differ. One that gives the same curve counts only if the bounds invite it."""
    problem, estimate, found = fit.problem, fit.estimate, fit.uncertainty
    others = estimate.others
    if not (
        found
        and others.size
        and others.shape[1] == len(estimate.groups)
        and len(found.scatter.rise) == 1
    ):
        return None
    values, errors, intervals = found.variables
    margin = 1e-3 * abs(values) + np.nan_to_num(errors)
    outside = (others < intervals[:, :, 0] - margin) | (others > intervals[:, :, 1] + margin)
    outside |= (others != values) & problem.space.whole
    chosen = np.flatnonzero(outside.any(axis=(1, 2)))[:12]
    if not chosen.size:
        return None
    model, rise = problem.final_model, found.scatter.rise[0]
    points = np.concatenate([values[None], others[chosen]])
    groups = np.tile(estimate.groups, (len(points), 1))
    costs = model.costs(points, groups).sum(axis=1)
    if not (costs[1:] - costs[0] < rise).any():
        return None
    curves = model.residuals(points.reshape(groups.size, -1), groups.ravel()).reshape(
        len(points), -1
    )
    gaps = np.nansum((curves[1:] - curves[0]) ** 2, axis=1)
    for place, excess, gap in zip(chosen, costs[1:] - costs[0], gaps, strict=True):
        point, differs = others[place], outside[place]
        swapped = np.allclose(np.sort(point, axis=1), np.sort(values, axis=1), rtol=0.02, atol=0)
        invited = problem.starts.boxed[differs.any(axis=0)].all() and not swapped
        if excess < rise and (gap > 3 * excess + 0.1 * rise or invited):
            group = int(differs.any(axis=1).argmax())
            return point[group], differs[group]
    return None


def no_better_than_mean(goodness: Goodness, found: Uncertainty) -> Bools:
    """For each problem, whether an F test at 5 % fails to prefer the curve to a constant."""
    from scipy.special import fdtrc

    problem, freedom = goodness.problem, found.scatter.freedom
    unexplained, variation = (
        goodness.by_problem(x) for x in (goodness.unexplained, goodness.variation)
    )
    constant = np.ptp(goodness.fitted, axis=1).max() == 0 and problem.used.sum() == 1
    if constant or problem.loss != "squared" or problem.is_likelihood or np.ptp(goodness.roots) > 0:
        # Unweighted sums then say little, and only a fit that is plainly bad is called so.
        errors, spread = (
            np.nanmedian(abs(x[goodness.present]))
            for x in (
                goodness.errors,
                goodness.observed - np.median(goodness.observed, axis=1, keepdims=True),
            )
        )
        return (unexplained >= 0.98 * variation) & (errors >= 0.9 * spread) & (not constant)
    extra = np.maximum(goodness.by_problem(goodness.counts) - freedom - 1, 1)
    chance = fdtrc(extra, freedom, np.maximum(variation / unexplained - 1, 0) * freedom / extra)
    return np.logical_and(chance > 0.05, unexplained > 0.3 * variation)


def patterned(goodness: Goodness, found: Uncertainty) -> Bools:
    """For each problem, whether neighbouring residuals are much alike, and not by chance."""
    from scipy.special import betainc

    problem = goodness.problem
    starts = goodness.starts
    stride = starts[1] // _ENOUGH_ROWS + 1 if len(starts) == 2 else 1
    along, starts = problem.order[goodness.cells][::stride], -(-starts // stride)
    scores = pattern_scores(goodness.standardized[0, ::stride], along, starts)
    sizes = np.diff(starts)
    if not problem.independent:
        scores, sizes = scores.sum(keepdims=True) / math.sqrt(len(scores)), sizes.sum(keepdims=True)
    above_rounding = goodness.by_problem(goodness.unexplained) > 1e-12 * goodness.by_problem(
        goodness.variation
    )
    # Uneven noise has fewer effective readings than it seems, so a weak likeness is let pass.
    likeness = scores / np.sqrt(sizes)
    strong = likeness > np.clip(4 / np.sqrt(sizes), 0.45, 0.7)
    shape = ((sizes**2 - 1) / (sizes - 2) - 1) / 2  # Durbin and Watson's beta approximation
    rare = betainc(shape, shape, (1 - likeness) / 2) < 1e-3 / len(sizes)
    return np.asarray(strong & rare & above_rounding)


def excess_scatter(goodness: Goodness, found: Uncertainty) -> float | None:
    """Where the noise is given: how many times as large it really is, if that is beyond doubt."""
    problem, freedom = goodness.problem, found.scatter.freedom.sum()
    families = {target.distribution.name for target in problem.targets if target.distribution}
    given = problem.loss == "squared" and (problem.known_errors or families)
    if (
        not given
        or (problem.noise & problem.moving).any()
        or families & {"student_t", "laplace", "bernoulli"}
        or freedom < 1
    ):
        return None
    from scipy.special import chdtrc

    chi_square = goodness.chi_squares.sum()
    return (
        math.sqrt(chi_square / freedom)
        if chdtrc(freedom, chi_square) < 1e-3 and chi_square > 1.2 * freedom
        else None
    )


def unequal_noise(goodness: Goodness) -> tuple[int, int] | None:
    """Of several targets of least squares, the noisiest and the quietest, if they differ much."""
    problem, counts = goodness.problem, goodness.counts.sum(axis=1)
    if len(counts) < 2 or problem.is_likelihood or problem.known_errors or counts.min() < 5:
        return None
    variances = goodness.chi_squares.sum(axis=1) / counts
    unequal = np.log(variances.max() / variances.min()) > max(
        math.log(4), 8 / math.sqrt(counts.min())
    )
    return (int(variances.argmax()), int(variances.argmin())) if unequal else None
