"""Running a `train` job: a model for each target and fold, and their scores."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.networks import imbalance
from swarm.networks.committee import linear_model
from swarm.networks.fitted import Fitted
from swarm.networks.heads import probabilities
from swarm.networks.importance import permutation_importance
from swarm.networks.model import Model, apply
from swarm.networks.samples import Samples, blocks
from swarm.networks.scaling import center_and_scale
from swarm.networks.steps import Steps, threaded
from swarm.networks.training import Training
from swarm.numerics.random import Random
from workers.kinds.base import Context, Outcome
from workers.kinds.shared.learning import SCORED_IN_HASTE
from workers.kinds.shared.training_report import history, training_facts
from workers.kinds.train.columns import listed, stacked
from workers.kinds.train.data import Part, TrainingData
from workers.kinds.train.encoder import Encoder
from workers.kinds.train.predictor import Predictor, Target
from workers.kinds.train.report import Baselines, Scores, SplitScores, Tally, TrainResult
from workers.tables.table import Table, as_labels

if TYPE_CHECKING:
    from workers.kinds.train.spec import TrainSpec

_MOST_PROBABILITIES = 10_000_000
_MOST_RANKED = 500
_SHUFFLED_ROWS = 8000
"""How many rows are put through a model to rank its inputs, at an `effort` of 1."""


class _Learnt(NamedTuple):
    """One target's model, beside the linear baseline."""

    encoder: Encoder
    target: Target
    fitted: Fitted
    linear: Model
    balance: float


def encoder_for(spec: "TrainSpec", part: Part) -> Encoder:
    sources = spec.objective.sources
    return Encoder.learn(part.table, part.rows, sources, spec.scaling, spec.automatic)


def train(spec: "TrainSpec", context: Context) -> Outcome:
    data = TrainingData(spec.objective, spec.split, *spec.tables(context))
    training = Training((1 + len(data.folds)) * len(spec.objective.targets))
    return training.run(_Job(spec, data, training).steps(), context, spec.stop.seconds)


class _Job:
    def __init__(self, spec: "TrainSpec", data: TrainingData, training: Training) -> None:
        self.spec, self.data, self.training = spec, data, training

    def steps(self) -> Steps[Outcome]:
        data = self.data
        learnt = yield from self._learn(data.train)
        folds, own, linear = yield from self._cross_validate()
        answers = []
        for name, part in (("train", data.train), ("test", data.test)):
            if part is not None:
                tallies = self._tallies(), self._tallies()
                for index, model in enumerate(learnt):
                    mine = [tallies[0][index]], tallies[1][index]
                    if answer := (yield from self._answer(model, part.having(index), *mine)):
                        answers.append(self._prediction_rows(answer, index, name == "test"))
                own[name], linear[name] = map(self._scores, tallies)
        importance = yield from self._importance(learnt)
        encoder, first = learnt[0].encoder, learnt[0]
        unseen = encoder.unseen(data.test.table, data.test.rows) if data.test else []
        result = TrainResult(
            **own,
            **training_facts([model.fitted for model in learnt], self.training),
            warnings=list(dict.fromkeys(data.warnings + unseen + _doubts(learnt, own.get("test")))),
            baselines=Baselines(linear=SplitScores(**linear)),
            folds=folds,
            classes=(data.classes[0] or None) if len(learnt) == 1 else None,
            balance=max(model.balance for model in learnt) if first.target.classes else None,
            importance=importance,
            left_out=data.left_out,
            skipped_rows=data.skipped,
            missing_values=data.missing_values(),
        )
        tables = {"history": history(first.fitted), "predictions": stacked(answers)}
        models = [(model.target, model.fitted.model) for model in learnt]
        return Outcome(result, tables, Predictor(data.inputs, encoder, models).dumps())

    def _cross_validate(self) -> Steps[tuple[list[Scores], dict[str, Scores], dict[str, Scores]]]:
        """Each fold's scores, and those of the model and of the baseline over all folds."""
        folds, pooled, linear, rows = [], self._tallies(), self._tallies(), self.data.train
        for held in self.data.folds:
            rivals, own = (yield from self._learn(rows[~held])), self._tallies()
            if self.training.stopped_by:
                break
            for index, rival in enumerate(rivals):
                tallies = [own[index], pooled[index]]
                yield from self._answer(rival, rows[held].having(index), tallies, linear[index])
            folds.append(self._scores(own))
        if not folds or len(folds) < len(self.data.folds):
            return folds, {}, {}
        name = "cross_validation"
        return folds, {name: self._scores(pooled)}, {name: self._scores(linear)}

    def _learn(self, rows: Part) -> Steps[list[_Learnt]]:
        encoder, learnt = encoder_for(self.spec, rows), []
        for index in range(len(self.data.classes)):
            part = rows.having(index)
            target, samples = self._samples(encoder, part, index)
            plain = replace(samples, x=samples.x[:, : encoder.plain_size])
            linear = yield from linear_model(plain, self.training)
            linear = [branch.padded(encoder.size) for branch in linear]
            fitted = yield from self.spec.learn(samples, part.groups, linear, self.training)
            balance = 0.0
            if target.classes:
                asked = self.spec.objective.balance
                balance = imbalance.choose(samples, fitted) if asked is None else float(asked)
                shifts = imbalance.shifts(samples, balance).tolist()
                target = replace(target, shifts=shifts if balance else None)
            learnt.append(_Learnt(encoder, target, fitted, linear, balance))
        # One wild reading can throw networks far off. But a linear model, a curve through a few
        # inputs and a drift in time are meant to be followed beyond the training rows.
        several = bool(encoder.numeric) and len(encoder.numeric) + len(encoder.text) > 2
        fenced = several and any(own.fitted.curved for own in learnt) and not self.spec.split.time
        return [own._replace(encoder=replace(encoder, fenced=fenced)) for own in learnt]

    def _samples(self, encoder: Encoder, part: Part, index: int) -> tuple[Target, Samples]:
        name, classes = self.spec.objective.targets[index], self.data.classes[index]
        x = encoder(part.table, part.rows)
        if classes:
            seen, y = np.unique(part.observed.astype(np.int64), return_inverse=True)
            target = Target(name, [classes[place] for place in seen], self.data.numeric[index])
            return target, Samples(x, y, len(seen))
        center, scale = center_and_scale(part.observed, self.spec.scaling)
        scaled = (part.observed[:, None] - center) / scale
        return Target(name, [], True, center, scale), Samples(x, scaled)

    def _answer(
        self, learnt: _Learnt, part: Part, tallies: list[Tally], baseline: Tally
    ) -> Steps[Table]:
        """Score a model and its baseline on `part`; a stopped job scores fewer rows."""
        encoder, target = learnt.encoder, learnt.target

        def predict(run: slice) -> tuple[Part, Floats, Floats]:
            x = encoder(part.table, part.rows[run])
            return part[run], apply(learnt.fitted.model, x), apply(learnt.linear, x)

        found: list[Table] = []
        runs = blocks(len(part.rows), max(encoder.size + len(target.classes), 256))
        for run, (some, outputs, linear) in zip(runs, threaded(predict, runs), strict=True):
            yield
            if self.training.stopped_by and run.start >= SCORED_IN_HASTE:
                break
            for tally, values in [(baseline, linear), *((tally, outputs) for tally in tallies)]:
                if target.classes:
                    chosen, chances = target.chosen(values), probabilities(values)
                    tally.add_classes(some.observed, target.classes, chosen, chances)
                else:
                    tally.add_values(some.observed, target.columns(values)[target.name])
            columns = target.columns(outputs)
            predicted = columns.pop(target.name)
            if len(part.rows) * len(target.classes) > _MOST_PROBABILITIES:
                columns = {}
            found.append({"row": some.rows + 1, "observed": some.observed, "predicted": predicted})
            found[-1] |= columns
        return stacked(found) if found else {}

    def _importance(self, learnt: list[_Learnt]) -> Steps[dict[str, float]]:
        encoder, part = learnt[0].encoder, self.data.train
        if len(places := encoder.places()) > _MOST_RANKED:
            return {}
        count = _SHUFFLED_ROWS * min(self.spec.trainer.effort, 10) // len(places)
        random = Random(self.spec.seed, 6)
        rows = np.resize(random.permutation(len(part.rows)), int(np.clip(count, 30, 2000)))
        x, shares = encoder(part.table, part.rows[rows]), np.zeros(len(places))
        for model in learnt:
            classes, groups = bool(model.target.classes), list(places.values())
            shares += yield from permutation_importance(model.fitted.model, x, groups, classes)
        ranked = sorted(
            zip(places, (shares / len(learnt)).tolist(), strict=True), key=lambda p: -p[1]
        )
        return dict(ranked)

    def _tallies(self) -> list[Tally]:
        return [Tally(classes, len(self.data.train.rows)) for classes in self.data.classes]

    def _scores(self, tallies: list[Tally]) -> Scores:
        if len(tallies) == 1:
            return tallies[0].scores()
        pairs = zip(self.spec.objective.targets, tallies, strict=True)
        return Scores.of_targets({name: tally.scores() for name, tally in pairs if tally})

    def _prediction_rows(self, answer: Table, index: int, test: bool) -> Table:
        names, classes, rows = self.spec.objective.targets, self.data.classes[index], answer["row"]
        table: Table = {"row": rows, "test": np.full(len(rows), test)}
        if len(names) > 1:
            table["target"] = np.full(len(rows), names[index], object)
        if not classes:
            return table | answer | {"residual": answer["observed"] - answer["predicted"]}
        observed = np.array(classes, object)[answer["observed"].astype(np.int64)]
        if len(names) > 1:
            return table | {"observed": observed, "predicted": as_labels(answer["predicted"])}
        with suppress(ValueError):  # The test rows may have labels of text.
            observed = observed.astype(np.float64) if self.data.numeric[index] else observed
        return table | answer | {"observed": observed}


def _doubts(learnt: list[_Learnt], test: Scores | None) -> list[str]:
    doubts = []
    for model in learnt:
        name = model.target.name
        scores = test.per_target.get(name) if test and test.per_target else test
        if model.balance:
            doubts.append(
                f"Some classes of {name!r} are rare, so they are chosen at a lower probability."
                " For the greatest accuracy, set objective.balance to 0."
            )
        if scores and scores.r2 is not None and scores.r2 < 0 and scores.rows >= 10:
            doubts.append(f"On the test rows, {name!r} is predicted worse than by their mean.")
        missed = [
            c.name for c in (scores and scores.per_class) or () if c.recall == 0 and c.rows > 2
        ]
        if missed:
            doubts.append(f"No test row of {listed(missed)} in {name!r} was recognised.")
    return doubts
