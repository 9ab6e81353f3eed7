"""Cross-validating learners a fold at a time, and dropping those that fall behind, so that little
is spent on poor ones (Maron and Moore 1993)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Bools, Floats
from swarm.networks import blend
from swarm.networks.cost import DataShape
from swarm.networks.heads import HEADS, usual_head
from swarm.networks.learners import ClosedForm, Iterative, Learner
from swarm.networks.model import Model, apply
from swarm.networks.samples import Samples
from swarm.networks.steps import Steps, last
from swarm.networks.together import together
from swarm.networks.trainer import Trained
from swarm.networks.training import Interrupted, Training
from swarm.numerics.random import Random

_ENOUGH_FOR_VARIANTS = 300
"""With this many rows validated, each learner goes on with its best variant alone."""
_MOST_COPIED = 5_000_000
"""Each fold in hand has a copy of its rows, so tables of more cells go a fold at a time."""
Network = tuple[Model, Trained]
_Trial = tuple[NDArray[Any], list[Network]]


@dataclass
class Candidate:
    learner: Learner
    number: int
    allowance: float
    """The work that one fold may cost."""
    outputs: list[Floats] = field(default_factory=list)
    """For each fold so far, `(variants, outputs, rows)`."""
    networks: list[Network] = field(default_factory=list)
    variant: int = 0
    settled: bool = False
    """Whether the `variant` is final, and the only one in `outputs`."""
    factor: float = 1.0
    loss: float = np.inf


def useful_threads(samples: Samples) -> int:
    """On few rows much of the time is Python's, which only one thread can run. On many cells, the
    copies that each learner makes would take too much memory."""
    return 1 + min(len(samples) // 400, 50_000_000 // samples.x.size)


def stakes(candidates: list[Candidate]) -> float:
    """The share of the usual work that is worth doing. Where the best learner barely beats the
    linear one, which is the first, the rest is noise that no work would remove."""
    gain = 1 - min(c.loss for c in candidates) / (candidates[0].loss or 1.0)
    return float(np.clip(gain / 0.25, 0.3, 1))


class Race:
    def __init__(
        self, samples: Samples, folds: list[Bools], budget: float, seed: int, serial: bool
    ) -> None:
        """See `Committee` for `serial`."""
        self._samples, self._folds, self._seed, self._serial = samples, folds, seed, serial
        self._head, self._budget = usual_head(samples.classes), budget
        self.spent = 0.0

    def run(
        self,
        learners: list[Learner],
        share: float,
        training: Training,
        hopeless: Callable[[list[Candidate]], bool],
    ) -> Steps[list[Candidate]]:
        """Those that reach the end, at about this `share` of the budget. The first is the
        baseline, which is never dropped; if it was stopped before any result, there are none.
        The race ends early if its candidates are `hopeless`."""
        shape = DataShape.of(self._samples)._replace(rows=int(np.sum(~self._folds[0])))
        each = share * self._budget / (len(self._folds) * min(len(learners), 4))
        racing = [
            Candidate(learner, number, min(each, learner.need(shape)))
            for number, learner in enumerate(x for x in learners if x.suits(shape, each))
        ]
        numbers = list(range(len(self._folds)))
        # Few are dropped after the second fold, so the rest go together, to keep threads busy.
        singly = 2 if self._samples.x.size < _MOST_COPIED else len(numbers)
        for folds in filter(None, [*([n] for n in numbers[:singly]), numbers[singly:]]):
            if folds[0] and hopeless(racing):
                break
            if folds[0]:
                racing = self._survivors(racing, early=True)
                for candidate in racing:
                    candidate.allowance = min(candidate.allowance, each * stakes(racing))
            yield from self._heat(racing, folds, training)
            if training.stopped_by:
                racing = [c for c in racing if c.outputs] if racing[0].outputs else []
                break
        return racing and self._survivors(racing, early=False)

    def judge(self, candidates: list[Candidate]) -> tuple[list[Floats], Floats]:
        """Each candidate's best outputs on the folds that all have done, and the targets there."""
        done = min(len(candidate.outputs) for candidate in candidates)
        targets = np.hstack([self._samples.targets(held) for held in self._folds[:done]])
        chosen = []
        for candidate in candidates:
            variants = np.concatenate(candidate.outputs[:done], axis=-1)
            if len(variants) > 1:
                head = self._head if candidate.learner.gives_log_odds else HEADS["linear"]
                errors = np.nan_to_num(head.total(variants, targets), nan=np.inf)
                candidate.variant = int(errors.argmin())
            outputs = variants[0 if candidate.settled else candidate.variant].astype(np.float64)
            candidate.factor = blend.temperature(self._head, outputs, targets)
            chosen.append(candidate.factor * outputs)
            candidate.loss = float(self._head.costs(chosen[-1], targets).mean())
        return chosen, targets

    def _heat(self, racing: list[Candidate], folds: list[int], training: Training) -> Steps[None]:
        parts = {fold: self._samples[~self._folds[fold]] for fold in folds}
        entries = [(candidate, fold) for candidate in racing for fold in folds]
        tasks = [partial(self._try, candidate, parts[fold], fold) for candidate, fold in entries]
        trials = yield from together(training, tasks, useful_threads(self._samples))
        for (candidate, fold), trial in zip(entries, trials, strict=True):
            # Trees come on top of the networks' budget.
            self.spent += candidate.allowance * candidate.learner.is_network
            if trial and len(candidate.outputs) == fold:
                candidate.outputs.append(trial[0])
                candidate.networks += trial[1]

    def _try(
        self, candidate: Candidate, rows: Samples, fold: int, training: Training
    ) -> Steps[_Trial | None]:
        if training.stopped_by:
            return None
        learner, allowance, networks = candidate.learner, candidate.allowance, []
        x, share = self._samples.x[self._folds[fold]], allowance / self._budget
        if isinstance(learner, ClosedForm):
            if candidate.settled:
                allowance *= learner.share_of_work(candidate.variant)
                steps = _outputs_of_last(learner.variants(rows, allowance, candidate.variant), x)
            else:
                steps = _outputs(learner.variants(rows, allowance), x)
            try:
                steps = training.until_stopped(steps)
                outputs = yield from training.stage(steps, share * learner.is_network)
            except Interrupted:
                return None
        else:
            assert isinstance(learner, Iterative)
            random = Random(self._seed, 2, candidate.number, fold)
            networks.append((yield from learner.fit(rows, allowance, training, random, share)))
            outputs = apply(networks[0][0], x)
        return outputs.reshape(-1, rows.outputs, len(x)), networks

    def _survivors(self, racing: list[Candidate], early: bool) -> list[Candidate]:
        """Drop those that are far behind. If it is `early` and little is at stake, also drop lesser
        variants, and those that are of no use to the blend."""
        outputs, targets = self.judge(racing)
        costs = [self._head.costs(part, targets) for part in outputs]
        # A network may have one unlucky start, so trees, which have none, do not drop it early.
        spared = [early and candidate.learner.is_network for candidate in racing]
        bars = [min(own, key=np.sum) for own in (costs, [*compress(costs, spared)] or costs)]
        ratio = 2.5 if self._serial else 1.5
        pairs = zip(costs, spared, strict=True)
        dropped = np.array([blend.behind(own, bars[network], ratio) for own, network in pairs])
        if early and not self._serial and stakes(racing) < 1:
            dropped |= blend.useless(self._head, outputs, targets)
            for candidate in racing:
                if targets.shape[1] >= _ENOUGH_FOR_VARIANTS and not candidate.settled:
                    candidate.outputs = [part[[candidate.variant]] for part in candidate.outputs]
                    candidate.settled = True
        return [racing[0], *(c for c, out in zip(racing[1:], dropped[1:], strict=True) if not out)]


def _outputs(variants: Iterator[Model | None], x: Floats) -> Steps[NDArray[Any]]:
    outputs = []
    for model in variants:
        outputs += [apply(model, x)] if model else []
        yield
    return np.vstack(outputs, dtype=np.float32)


def _outputs_of_last(variants: Iterator[Model | None], x: Floats) -> Steps[NDArray[Any]]:
    return apply((yield from last(variants)), x).astype(np.float32)
