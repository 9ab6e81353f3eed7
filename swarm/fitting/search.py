"""The global search: Levenberg-Marquardt from many starts, in rounds.

The first round's starts are drawn afresh. Later ones mostly take one of the best optima so far and
redraw or nudge part of it, such as one peak. Each start is the winner of a small tournament, since
a cost is much cheaper than a descent. The search ends when rounds have long stopped gaining, and
goes on for longer while the residuals still show a pattern.

Several independent problems, such as the curves of a plate, are searched side by side.
"""

import math
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting.assembly import Assembly
from swarm.fitting.model import Model
from swarm.fitting.problem import Readings
from swarm.fitting.runner import Found, Runner, Steps
from swarm.fitting.starts import Starts
from swarm.numerics.random import Random
from swarm.optimizers.local.levenberg_marquardt import Rules, Status

_MOST_WORK = 1e10
_MOST_WORK_WITH_STATES = 6e10
_EXPLORING = 0.8  # the share of a budget after which the rest is kept for the polish
_ROUND_STEP = 1e6  # a round is not broadened beyond steps of this many nanoseconds
_ENTRANTS = 8
_RIVALS = 100
_MANY_PEAKS = 5


class Optima(NamedTuple):
    """The best distinct optima of each problem, best first."""

    values: Floats
    """`(problems, optima, blocks, variables)`."""
    costs: Floats
    agreed: Bools
    """Whether several starts reached the problem's best."""
    rivals: Floats
    """Of a sole problem, where the best descents ended, whether distinct or not."""

    @property
    def best(self) -> Floats:
        return self.values[:, 0]


@dataclass(frozen=True)
class Multistart:
    runner: Runner
    starts: Starts
    random: Random
    searched: Bools
    """The variables that starts differ in: all but levels of noise and fixed ones."""
    readings: Readings
    order: Floats
    """A column along which a pattern in the residuals would show."""
    breadth: int = 1
    """Multiplies the starts in a round, where there is a budget to use up."""

    def __call__(
        self, model: Model, groups: Ints, seeds: Floats, held: Bools, effort: float = 1.0
    ) -> Steps[Optima]:
        """Search the problems whose blocks are `groups`, `(problems, blocks)`.

        `seeds`, `(problems, n, blocks, variables)`, are tried first; NaN in one is to be drawn. The
        variables that are `held` keep the first seed's values.
        """
        search = _Rounds(self, model, groups, held, effort)
        yield from search.run(seeds)
        agreed = search.hits > 1 if search.free.any() else np.ones(len(groups), bool)
        return Optima(search.values, search.costs, agreed, search.rivals[0])


class _Rounds:
    def __init__(
        self, tools: Multistart, model: Model, groups: Ints, held: Bools, effort: float
    ) -> None:
        self.tools, self.model, self.groups, self.held = tools, model, groups, held
        self.free = tools.searched & ~held & ~model.linear
        rows, count, searched = model.rows, len(groups), int(self.free.sum())
        self.with_states = bool(rows.states and rows.rough)
        """Differential equations have many poor optima, and their rough costs are noisy."""
        self.rules = Rules(1e-5, 300) if self.with_states else Rules(1e-7, 200)
        self.lanes = int(np.clip(3 * searched + (3 if count < 20 else 1), 0, max(12, searched)))
        self.lanes *= int(
            np.clip(_ROUND_STEP / (model.work[groups].sum() * self.lanes), 1, tools.breadth)
        )
        if self.with_states:
            affordable = int(1e8 / model.work[groups].sum())
            self.lanes = max(min(max(64 // groups.size, 4 * searched // count), affordable), 8)
        if budget := tools.runner.stop.evaluations:  # a small one goes to a few whole descents
            self.lanes = min(self.lanes, 1 + budget // 50)
        kinked = (tools.starts.kinked | tools.starts.space.whole) & self.free
        self.patience = (
            5 * effort * searched**1.5 * (3 if self.with_states else 4 if kinked.any() else 1)
        )
        self.entrants = _ENTRANTS * (2 if self.with_states or kinked.any() else 1)

        shape = count, 8 if self.with_states else 3, groups.shape[1], len(held)
        self.values, self.costs = np.zeros(shape), np.full(shape[:2], math.inf)
        self.hits, self.quiet, self.tried = np.zeros((3, count))
        self.doubts, self.smooth = np.ones(count), not kinked.any()
        """By how much each problem's residuals lengthen or shorten its search."""
        self.rivals = np.empty((0, *shape[2:])), np.empty(0)
        self.deviations = None if self.with_states else self._deviations()
        self.residuals, self.round = copy(self.deviations), 0

    def run(self, seeds: Floats) -> Steps[None]:
        runner, active = self.tools.runner, np.arange(len(self.groups))
        most = runner.tally.work + (_MOST_WORK_WITH_STATES if self.with_states else _MOST_WORK)
        began = runner.tally.work
        starts = yield from self._first_starts(seeds)
        self.values[:] = starts[:, :1]
        while True:
            lanes = starts.shape[1]
            found = yield from runner.descend(
                self.model,
                starts.reshape(-1, *starts.shape[2:]),
                self.groups[active].repeat(lanes, axis=0),
                self.held,
                self.rules,
                (np.arange(len(active)).repeat(lanes), self.costs[active, 0]),
            )
            self._enter(active, found)
            patience = self.patience * self.doubts * np.where(self.hits > 1, 1, 4)
            patience[self.costs[:, 0] == math.inf] += 100 * self.free.any()
            if self.with_states:
                patience = self._patience_with_states(runner.tally.work - began)
            active = np.flatnonzero(self.quiet < patience)
            tally = runner.tally
            if tally.work > most:  # starts that agree on a poor fit are no sign of having finished
                self.hits[active[self.doubts[active] > 1]] = 0
            if not active.size or runner.halted or tally.used > _EXPLORING or tally.work > most:
                return
            starts = yield from self._next_starts(active)

    def _patience_with_states(self, work: float) -> Floats:
        """Many starts end on the same poor plateau, so their agreeing proves little. The search
        goes on for a number of starts or an amount of work, whichever is less, and for at least
        as long again as it took to make its last gain."""
        searched = int(self.free.sum())
        affordable = 2e7 * np.clip(searched, 8, 35) ** 2 * self.tried.sum() / work
        usual = min(self.patience, affordable) * np.where(self.hits > 2, 1, 3)
        return np.asarray(np.maximum(usual, self.tried - self.quiet) * self.free.any())

    def _first_starts(self, seeds: Floats) -> Steps[Floats]:
        seeds = np.where(np.isnan(seeds) & ~self.free, self.tools.starts.neutral, seeds)
        if not self.free.any():
            return seeds
        whole = ~np.isnan(seeds).any(axis=(0, 2, 3))
        fresh = np.where(self.free, np.nan, seeds[:, :1]).repeat(self.lanes, axis=1)
        parents = np.concatenate([seeds[:, ~whole], fresh], axis=1)
        problems, blank = np.arange(len(seeds)), np.isnan(parents)
        drawn = yield from self._tournaments(problems, parents, blank, np.zeros_like(blank))
        return np.concatenate([seeds[:, whole], drawn], axis=1)

    def _next_starts(self, active: Ints) -> Steps[Floats]:
        random, size = self.tools.random, len(self.free)
        rank, kind, which, nudged = random.uniform(4, len(active), self.lanes)
        known = np.isfinite(self.costs[active]).sum(axis=1, keepdims=True)
        parents = self.values[active[:, None], (known * rank**3).astype(int)]
        terms, singles = self.tools.starts.terms(self.free), np.flatnonzero(self.free)
        scattered = random.uniform(len(active), self.lanes, size) < 0.1 + 0.4 * which[..., None]
        single = np.arange(size) == singles[(len(singles) * which).astype(int), None]
        kind = np.where(known, kind, 1.0)[..., None]
        moved = np.where(kind < 0.4, terms[(len(terms) * which).astype(int)], single)
        moved = self.free & (moved | (scattered & (kind > 0.55)) | (kind > 0.8))
        nudge = moved & ((nudged < 0.3) & (known > 0))[..., None]
        masks = (np.broadcast_to(mask[:, :, None], parents.shape) for mask in (moved, nudge))
        starts = yield from self._tournaments(active, parents, *masks)
        more = self._exchanged(self.values[active, 0], terms)
        if (self.doubts[active] > 1).any() and self.round <= len(self._peaks):
            assemble = Assembly(self.tools.runner, self.tools.starts, random, self.model, self.held)
            more.append((yield from assemble(self._peaks, self.groups[active], starts[:, 0])))
        return np.concatenate([starts, *(start[:, None] for start in more)], axis=1)

    @cached_property
    def _peaks(self) -> Bools:
        """The elements of each term that has a place and a linear height, if there are many."""
        starts, linear = self.tools.starts, self.model.linear & ~self.held
        terms = starts.terms(self.free | linear)
        placed = (terms & self.free & starts.is_place).any(axis=1)
        peaks = terms[placed & (terms & linear).any(axis=1)]
        return peaks if len(peaks) >= _MANY_PEAKS and self.groups.shape[1] == 1 else peaks[:0]

    def _exchanged(self, best: Floats, terms: Bools) -> list[Floats]:
        """The best points with two like terms exchanged, which mends two periods or peaks that
        have each found the other's feature. Redrawing one at a time cannot."""
        starts = self.tools.starts
        terms = terms[(terms <= starts.space.adjustable).all(axis=1)]
        pairs = [
            (a, b)
            for a, b in combinations(terms[:20], 2)
            if a.sum() == b.sum() and not (a & b).any()
        ]
        if self.with_states or not pairs:
            return []
        (one, other), points = pairs[self.round % len(pairs)], best.copy()
        points[:, :, one], points[:, :, other] = best[:, :, other], best[:, :, one]
        return [np.where(one | other, points.clip(starts.lower, starts.upper), points)]

    def _tournaments(
        self, problems: Ints, parents: Floats, redrawn: Bools, nudged: Bools
    ) -> Steps[Floats]:
        """For each parent, the best of several copies in which some variables are changed."""
        tools, rows, shape = self.tools, self.model.rows, parents.shape

        def copies(part: np.ndarray) -> np.ndarray:
            return part.reshape(-1, *shape[2:]).repeat(self.entrants, axis=0)

        parents, redrawn, nudged = copies(parents), copies(redrawn), copies(nudged)
        groups = self.groups[problems].repeat(shape[1] * self.entrants, axis=0)
        # All blocks get the same change, from the rows of any one, since they may share variables.
        block = np.arange(len(groups)), (shape[2] * tools.random.uniform(len(groups))).astype(int)
        # The residuals lack what the best fit has explained, though perhaps by the wrong term.
        self.round += 1
        unexplained = self.residuals if self.round % 3 else self.deviations
        drawn = tools.starts.draw(tools.random, rows, groups[block], unexplained)
        if nudged.any():
            drawn = np.where(
                nudged[block], tools.starts.nudge(tools.random, parents[block], rows), drawn
            )
        candidates = np.where(redrawn, drawn[:, None], parents)
        winners, _ = yield from tools.runner.screen(
            self.model, candidates, groups, self.held, self.entrants
        )
        return winners.reshape(shape)

    def _enter(self, active: Ints, found: Found) -> None:
        """Merge a round's descents into the optima, and count how many agree with the best."""
        costs = found.costs.reshape(len(active), -1)
        before, kept = self.costs[active, 0], self.costs.shape[1]
        merged = np.concatenate([self.costs[active], costs], axis=1)
        least = merged.min(axis=1, keepdims=True)
        floors = self.model.floors[self.groups[active]].sum(axis=1, keepdims=True)
        self.tried[active] += costs.shape[1]
        same = (15 if self.with_states else 50) * self.rules.tolerance * (abs(least) + floors)
        tied = (merged <= least + same) & (least < math.inf)
        values = found.values.reshape(*costs.shape, *found.values.shape[1:])
        values = np.concatenate([self.values[active], values], axis=1)
        # Of those that tie, the one with the expected signs stands, or else the first: a guess's.
        keys, odd = (
            np.where(tied, least, merged),
            (values * self.tools.starts.signs < 0).sum((2, 3)),
        )
        lines, order = np.arange(len(active))[:, None], np.lexsort((odd, keys))
        keys = keys[lines, order]
        keys[:, 1:][keys[:, 1:] <= keys[:, :-1] + same] = math.inf
        ranks = keys.argsort(axis=1, kind="stable")[:, :kept]
        self.values[active] = values[lines, order[lines, ranks]]
        self.costs[active] = keys[lines, ranks]

        # An exchange of terms, which comes last, may just give the best point again.
        drawn = slice(kept, None if self.round < 2 else kept + self.lanes)
        better, hits = before > least[:, 0] + same[:, 0], tied[:, drawn].sum(axis=1)
        self.hits[active] = np.where(better, 0, self.hits[active]) + hits
        # A first round whose starts mostly agree is already some evidence.
        quiet = np.where(before == math.inf, 3 * (hits - 1), 0)
        self.quiet[active] = np.where(better, quiet, self.quiet[active] + costs.shape[1])
        if len(self.groups) == 1:
            ended = found.status == Status.CONVERGED
            values, costs = (
                np.concatenate([old, new[ended]])
                for old, new in zip(self.rivals, found, strict=False)
            )
            order = costs.argsort(kind="stable")[:_RIVALS]
            self.rivals = values[order], costs[order]
        if self.residuals is not None and better.any() and self.free.any():
            self._study_residuals(active[better])

    def _study_residuals(self, problems: Ints) -> None:
        assert self.residuals is not None
        assert self.deviations is not None
        rows, groups = self.model.rows, self.groups[problems].ravel()
        places, starts = rows.places(groups)
        residuals = self.model.residuals(self.values[problems, 0].reshape(len(groups), -1), groups)
        self.residuals[places] = residuals = np.nan_to_num(residuals, posinf=0, neginf=0)
        along = self.tools.order[rows.of_all(places)]
        scores = pattern_scores(residuals, along, starts).reshape(len(problems), -1)
        patterned = scores.sum(axis=1) > 2.5 * math.sqrt(scores.shape[1])
        # Many small residuals with no pattern leave little for a better optimum to explain.
        firsts = starts[:: scores.shape[1]]
        left, whole = np.add.reduceat(
            [residuals**2, self.deviations[places] ** 2], firsts[:-1], axis=1
        )
        clean = self.smooth & (np.diff(firsts) >= 100) & (left < 0.02 * whole)
        self.doubts[problems] = np.where(patterned, 5, np.where(clean, 0.3, 1))

    def _deviations(self) -> Floats:
        """The weighted residuals of each group's mean."""
        rows = self.model.rows
        observed, roots = (
            part[0, rows.of_all(np.arange(rows.edges[-1]))] for part in self.tools.readings
        )
        means = np.add.reduceat(observed, rows.edges[:-1]) / rows.counts
        return np.asarray((observed - means.repeat(rows.counts)) * roots)


def pattern_scores(residuals: Floats, along: Floats, starts: Ints) -> Floats:
    """For each run of `residuals`, how many standard deviations their correlation with their
    neighbours `along` a column lies above that of noise (Durbin and Watson 1950)."""
    counts = np.diff(starts)
    if (np.diff(along) < 0).sum() >= len(counts):
        residuals = residuals[np.lexsort((along, np.arange(len(counts)).repeat(counts)))]
    steps = np.append(np.diff(residuals), 0)
    steps[starts[1:] - 1] = 0
    steps, squares = (np.add.reduceat(part**2, starts[:-1]) for part in (steps, residuals))
    scores: Floats = np.nan_to_num(1 - steps / (2 * squares)) * np.sqrt(counts)
    return scores
