"""The automatic choice: cross-validate every learner, blend the good ones, and refit those."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.networks import blend, cost, splits
from swarm.networks.cost import DataShape
from swarm.networks.fitted import Fitted, Member, Phase
from swarm.networks.heads import usual_head
from swarm.networks.learners import ClosedForm, Iterative, Learner, LinearModel, baseline
from swarm.networks.model import Model, apply, merged, scaled
from swarm.networks.race import Candidate, Race, stakes, useful_threads
from swarm.networks.ridge import Ridge
from swarm.networks.samples import Samples, spread
from swarm.networks.steps import Steps, finish, last
from swarm.networks.together import together
from swarm.networks.trainer import Trained
from swarm.networks.training import Interrupted, Training
from swarm.numerics.random import Random

_FOLDS = 5
_ENOUGH_HELD = 4000
"""With this many rows validated, further folds would tell little more."""
_MOST_TRIED = 100_000
_RUNS = 30
_TRIALS_SHARE = 0.65
_Fit = tuple[Model, Trained | None]


class _Blend(NamedTuple):
    shares: list[float]
    lead: float
    """By how many standard errors the best blend beats the linear model and any rival."""
    validated: tuple[Floats, Floats]


def linear_model(samples: Samples, training: Training) -> Steps[Model]:
    """The baseline: ridge or logistic regression."""
    learner = baseline(samples)
    if isinstance(learner, ClosedForm):
        return finish(last(learner.variants(samples, 0)))
    assert isinstance(learner, Iterative)
    return (yield from learner.fit(samples, 1e11, training, Random(0), 0.0))[0]


class Committee:
    def __init__(
        self,
        samples: Samples,
        groups: Ints | None,
        training: Training,
        seed: int,
        effort: float,
        serial: bool,
    ) -> None:
        """Rows of one of the `groups` are never validated against each other. `serial` rows are
        in time order, so that neighbours err alike and rare events fall in few folds."""
        self._serial = serial
        self._training, self._seed = training, seed
        self._head = usual_head(samples.classes)
        self._budget = cost.budget(DataShape.of(samples), effort)
        self._trend, self._scale, self._samples = _detrended(samples)
        tried = min(len(samples), _MOST_TRIED)
        self._tried = self._samples.at_most(tried)
        if groups is not None:
            groups = groups[spread(len(samples), tried)]
            groups = groups if np.ptp(groups) else None
        strata = self._tried.y if samples.classes else None
        count = max(_FOLDS, tried // 10_000)
        folds = splits.folds(tried, count, Random(seed, 1), strata, groups)
        self._folds = folds[: -(-_ENOUGH_HELD * count // tried)]
        self._race = Race(self._tried, self._folds, self._budget, seed, serial)

    def fit(
        self, learners: list[Learner], linear: Model, rival: Floats | None = None
    ) -> Steps[Fitted]:
        """`linear` is the answer unless something is shown to be better: than a linear model
        of these inputs, and than the `rival`, which is a loss for each row."""
        training, unit = self._training, self._scale**2
        entrants = [baseline(self._samples), *learners]

        def hopeless(racing: list[Candidate]) -> bool:
            return rival is not None and self._weigh(racing, rival).lead < 0

        candidates = yield from self._race.run(entrants, _TRIALS_SHARE, training, hopeless)
        candidates = self._without_lesser_trees(candidates)
        shares, _, validated = self._weigh(candidates, rival) if candidates else ([], 0, None)
        ranked = sorted(zip(candidates, shares, strict=True), key=lambda pair: -pair[1])
        blended = bool(candidates) and shares[0] < 1
        left = max(self._budget * (1 - _TRIALS_SHARE), self._budget - self._race.spent)
        self._spare = left * stakes(candidates) if blended else 0.0
        plans = [self._refits(c, share) if share and blended else [] for c, share in ranked]
        tasks = [task for plan in plans for task in plan]
        fits = iter((yield from together(training, tasks, useful_threads(self._tried))))

        model, members, leader = list(self._trend), [], None
        for (candidate, share), plan in zip(ranked, plans, strict=True):
            fresh = [next(fits) for _ in plan]
            teams = self._teams(candidate, share, fresh) if share and blended else []
            for team in teams:
                factor = self._scale * share * candidate.factor / (len(teams) * len(team))
                model += [branch for part, _ in team for branch in scaled(part, factor)]
            newest, trained = teams[-1][-1] if teams else (None, None)
            hidden = [len(biases) for biases in newest[0].biases[:-1]] if newest else []
            leader, count = leader or trained, sum(map(len, teams))
            members.append(
                Member(candidate.learner.name, share, count, hidden, candidate.loss * unit)
            )
        phases = [Phase.of("select", np.minimum.accumulate([c.loss * unit for c in candidates]))]
        if leader:
            phases.append(Phase("train", leader.curve[0], leader.curve[1] * unit))
        return Fitted(
            model=merged(model) if blended else linear,
            epochs=leader.epochs if leader else 0,
            stopped_by=training.stopped_by or "effort",
            phases=phases,
            members=members,
            validated=validated,
        )

    def _weigh(self, candidates: list[Candidate], rival: Floats | None) -> _Blend:
        outputs, targets = self._race.judge(candidates)
        shares = blend.weigh(self._head, outputs, targets, 1.5 if self._serial else 1)
        costs = [
            self._head.costs(x, targets) for x in (np.tensordot(shares, outputs, 1), outputs[0])
        ]
        if rival is not None:
            tried = rival[spread(len(rival), len(self._tried))] / self._scale**2
            costs.append(np.concatenate([tried[held] for held in self._folds])[: len(costs[0])])
        if self._serial:
            runs = np.unique(np.arange(_RUNS) * len(costs[0]) // _RUNS)
            costs = [np.add.reduceat(own, runs) for own in costs]
        lead = min(blend.lead(costs[0], bar) for bar in costs[1:])
        if not lead > (2 if self._serial else 1):
            shares = np.eye(len(candidates))[0]
        return _Blend(shares.tolist(), lead, (np.tensordot(shares, outputs, 1), targets))

    def _without_lesser_trees(self, candidates: list[Candidate]) -> list[Candidate]:
        """Networks gain more from the refit than trees do, so validation flatters trees. Unless
        some inputs are flags, of categories or gaps, trees stay only if they lead."""
        x = self._tried.at_most(1000).x
        low, high = x.min(axis=0), x.max(axis=0)
        if (((x == low) | (x == high)).all(axis=0) & (low < high)).any():
            return candidates
        least = min((c.loss for c in candidates if c.learner.is_network), default=np.inf)
        return [c for c in candidates if c.learner.is_network or c.loss < least]

    def _allowance(self, candidate: Candidate, share: float) -> tuple[float, int]:
        """The work of one fit to all rows, and how many such its share of the rest pays for."""
        spare = self._spare * share
        if isinstance(candidate.learner, ClosedForm):
            return max(spare, candidate.allowance), 1
        allowance = min(candidate.learner.need(DataShape.of(self._samples)), spare)
        most = 1 if isinstance(candidate.learner, LinearModel) else 3
        return allowance, min(int(spare / allowance), most) * (allowance >= candidate.allowance)

    def _refits(
        self, candidate: Candidate, share: float
    ) -> list[Callable[[Training], Steps[_Fit]]]:
        allowance, count = self._allowance(candidate, share)
        return [partial(self._refit, candidate, allowance, number) for number in range(count)]

    def _refit(
        self, candidate: Candidate, allowance: float, number: int, training: Training
    ) -> Steps[_Fit]:
        learner, samples, share = candidate.learner, self._samples, allowance / self._budget
        if isinstance(learner, Iterative):
            random = Random(self._seed, 2, candidate.number, 100 + number)
            return (yield from learner.fit(samples, allowance, training, random, share))
        assert isinstance(learner, ClosedForm)
        with suppress(Interrupted):
            steps = last(learner.variants(samples, allowance, candidate.variant))
            return (yield from training.stage(training.until_stopped(steps), share)), None
        hasty = learner.variants(samples, min(candidate.allowance, 3e9), candidate.variant)
        return finish(last(hasty)), None

    def _teams(self, candidate: Candidate, share: float, fresh: list[_Fit]) -> list[list[_Fit]]:
        """The mean of these teams' means stands for the candidate."""
        spoilt = "diverged", self._training.stopped_by
        fresh = [fit for fit in fresh if not (fit[1] and fit[1].stopped_by in spoilt)]
        # On few rows, the average of the folds' networks makes up for one network's luck.
        allowance = self._allowance(candidate, share)[0]
        outgrown = len(self._samples) > _ENOUGH_HELD and allowance > 4 * candidate.allowance
        if fresh and (outgrown or isinstance(candidate.learner, LinearModel)):
            return [fresh]
        return [team for team in (list[_Fit](candidate.networks), fresh) if team]


def _detrended(samples: Samples) -> tuple[Model, float, Samples]:
    """If a linear model explains nearly everything: it, the size of what it leaves, and samples of
    that remainder at unit size, which is what the networks then learn."""
    if samples.classes or len(samples) < 10 * samples.inputs or samples.inputs > 500:
        return [], 1.0, samples
    trend, unexplained = Ridge(samples).best()
    if unexplained > 0.05:
        return [], 1.0, samples
    rest = samples.y - apply([trend], samples.x).T
    scale = float(rest.std()) or 1.0
    return [trend], scale, replace(samples, y=rest / scale)
