"""What a `train` job answers: how well its model does on each set of rows."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from swarm.arrays import Floats, Ints
from workers.kinds.base import Report
from workers.kinds.shared.training_report import TrainingResult

_MOST_CHANCES = 5_000_000
_UNITLESS = ("r2", "mean_relative_error", "accuracy", "error_rate", "balanced_accuracy", "auc")


class _ClassAnswers(NamedTuple):
    observed: Ints
    predicted: Ints
    right: Floats
    """The probability given to each row's true class."""
    sampled: Ints
    """The classes of the rows whose `chances`, `(classes, rows)`, were kept."""
    chances: Floats


class ClassScores(Report):
    name: str
    """The class."""
    rows: int
    """How many rows truly have it."""
    recall: float | None
    """The share of those rows that were given it."""
    precision: float | None
    """The share of the rows given it that truly have it."""
    auc: float | None
    """The chance that a row of this class gets a higher probability of it than another row."""


class Scores(Report):
    """A regression has the fields up to `max_relative_error`; a classification has the rest.

    With several targets, these are the means of the scores that have no unit.
    """

    rows: int
    """How many rows were scored."""
    rmse: float | None = None
    """The root mean square error, in the target's units."""
    mae: float | None = None
    """The mean absolute error."""
    r2: float | None = None
    """The share of the target's variance that is explained."""
    mean_relative_error: float | None = None
    """The mean of |error| / |target|, over the rows whose target is not 0."""
    max_relative_error: float | None = None
    """The greatest of those ratios."""
    accuracy: float | None = None
    """The share of rows given the right class."""
    error_rate: float | None = None
    """The share of rows given a wrong class."""
    log_loss: float | None = None
    """The mean of -ln(the probability given to the right class)."""
    confusion: list[list[int]] | None = None
    """Counts, a row for each true class and a column for each predicted one, as in `classes`."""
    balanced_accuracy: float | None = None
    """The mean of the classes' recalls, in which a rare class counts as much as a common one."""
    auc: float | None = None
    """The mean of the classes' areas under the ROC curve: 1 is perfect, and 0.5 is chance."""
    per_class: list[ClassScores] | None = None
    """The recall, precision and AUC of each class."""
    per_target: "dict[str, Scores] | None" = None
    """With several targets, the scores of each."""

    @classmethod
    def of_values(cls, observed: Floats, predicted: Floats) -> Self:
        errors = np.abs(observed - predicted)
        relative = errors[observed != 0] / np.abs(observed[observed != 0])
        square = np.mean(errors**2)
        return cls(
            rows=len(errors),
            rmse=np.sqrt(square),
            mae=errors.mean(),
            r2=1 - square / observed.var() if np.ptp(observed) else None,
            mean_relative_error=relative.mean() if len(relative) else None,
            max_relative_error=relative.max() if len(relative) else None,
        )

    @classmethod
    def of_classes(cls, answers: _ClassAnswers, names: list[str]) -> Self:
        observed, predicted, count = answers.observed, answers.predicted, len(names)
        counts = np.bincount(observed * count + predicted, minlength=count**2).reshape(count, count)
        sides = zip(names, counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0), strict=True)
        per_class = [
            ClassScores(
                name=name,
                rows=true,
                recall=right / true if true else None,
                precision=right / given if given else None,
                auc=area_under_roc(answers.chances[place], answers.sampled == place),
            )
            for place, (name, right, true, given) in enumerate(sides)
        ]
        return cls(
            rows=len(observed),
            accuracy=np.mean(observed == predicted),
            error_rate=np.mean(observed != predicted),
            log_loss=-np.log(np.maximum(answers.right, 1e-15)).mean(),
            confusion=counts.tolist(),
            balanced_accuracy=_mean([scores.recall for scores in per_class]),
            auc=_mean([scores.auc for scores in per_class]),
            per_class=per_class,
        )

    @classmethod
    def of_targets(cls, each: "dict[str, Scores]") -> "Scores":
        means: Any = {name: _mean([getattr(s, name) for s in each.values()]) for name in _UNITLESS}
        return cls(rows=max(scores.rows for scores in each.values()), per_target=each, **means)


def area_under_roc(scores: Floats, positive: NDArray[np.bool_]) -> float | None:
    """By the Mann–Whitney count of pairs, in which a tie is a half."""
    if positive.all() or not positive.any():
        return None
    others, own = np.sort(scores[~positive]), np.sort(scores[positive])
    below = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
    return float(below.mean() / (2 * len(others)))


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return float(np.mean(known)) if known else None


class SplitScores(Report):
    train: Scores
    """On the training rows."""
    test: Scores | None = None
    """On the test rows, if there are any."""
    cross_validation: Scores | None = None
    """With `split.folds`: on every training row, each predicted by a model that did not see it."""


class Baselines(Report):
    linear: SplitScores
    """Ridge regression, or logistic regression for classes, on the same inputs."""


class TrainResult(SplitScores, TrainingResult):
    """The scores of a trained model. A cancelled job keeps its best model so far, and scores it on
    about 10,000 rows of each side.

    - The table `predictions` has `row`, `test`, `observed`, `predicted`, and `residual` or each
      class's probability. With several targets it also has `target`.
    - The table `history` has the loss, as `best_value`, at each `step` of each `phase`: `search`,
      `train` or `select`.
    """

    baselines: Baselines
    """What a simpler model scores on the same rows."""
    folds: list[Scores]
    """With `split.folds`: each fold's scores."""
    classes: list[str] | None
    """The classes, in the order of the confusion matrices; null with several targets."""
    balance: float | None = None
    """For classes: how far rare ones were favoured, from 0 to 1. See `objective.balance`."""
    importance: dict[str, float] = Field(default_factory=dict)
    """Each input's share in how much the answers change when one input is shuffled, most first.
    Inputs that say the same thing share their importance. It is given for up to 500 inputs."""
    left_out: dict[str, str] = Field(default_factory=dict)
    """The identifiers that were not used as inputs, each with the reason."""
    skipped_rows: int
    """How many rows were left out because they have no target."""
    missing_values: dict[str, int]
    """How many values each input column lacks, where it lacks any."""


class Tally:
    """One model's answers for some rows, gathered a block at a time."""

    def __init__(self, classes: list[str], rows: int) -> None:
        """`classes` are all that occur, though a model may have been trained on fewer."""
        self._classes = classes
        self._stride = 1 + rows * len(classes) // _MOST_CHANCES
        self._blocks: list[list[NDArray[Any]]] = []

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def add_values(self, observed: Floats, predicted: Floats) -> None:
        self._blocks.append([observed, predicted])

    def add_classes(
        self, observed: Floats, known: list[str], chosen: Ints, chances: Floats
    ) -> None:
        """`chosen` and `chances` go by the model's own classes, which are `known`."""
        place = {name: index for index, name in enumerate(self._classes)}
        places = np.array([place[name] for name in known])
        every = np.zeros((len(place), len(observed)))
        every[places] = chances
        true, some = observed.astype(np.int64), slice(None, None, self._stride)
        right = every[true, np.arange(len(true))]
        self._blocks.append([true, places[chosen], right, true[some], every[:, some].copy()])

    def scores(self) -> Scores:
        parts = [np.concatenate(part, axis=-1) for part in zip(*self._blocks, strict=True)]
        if self._classes:
            return Scores.of_classes(_ClassAnswers(*parts), self._classes)
        return Scores.of_values(*parts)
