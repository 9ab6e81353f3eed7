"""The result and the tables of a `forecast` job."""

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from swarm.networks.fitted import Fitted, Phase
from swarm.networks.training import Training
from workers.kinds.base import Report
from workers.kinds.forecast import radar
from workers.kinds.forecast.choice import Choice, Method
from workers.kinds.forecast.data import Data
from workers.kinds.forecast.radar import Detection, TargetGain
from workers.kinds.forecast.scores import Answers, SeriesBaselines, SeriesSplitScores
from workers.kinds.shared.training_report import TrainingResult, history, training_facts
from workers.kinds.train.columns import stacked
from workers.tables.table import Table, as_labels

if TYPE_CHECKING:
    from workers.kinds.forecast.spec import ForecastSpec

_MOST_STEPS = 36
_BASELINES = {
    "persistence": "repeating the last known row",
    "seasonal": "repeating the last known season",
    "linear": "a linear autoregression",
}


class SeriesModel(Report):
    """The model that forecasts one series, fitted to all of its rows."""

    method: Method
    """`structural` is a trend with seasons; `seasonal` and `persistence` repeat the past."""
    season: list[float]
    """The rows after which the series repeats, if it does."""
    errors: dict[str, float]
    """What the choice rests on: each method's mean absolute error on the later half of the rows."""
    effects: dict[str, float]
    """What one unit more of each input adds to the series in the end."""


class ForecastStep(Report):
    series: str
    """The series' name."""
    time: str
    """The date, the number in the `time` column, or else the row number."""
    predicted: float
    """The forecast."""
    low: float | None
    """The lower end of its 95 % interval."""
    high: float | None
    """The upper end."""


class Lags(Report):
    dimension: int
    """The embedding's dimension, as given or from the C-C method."""
    delay: int
    """The embedding's delay in rows, as given or from the C-C method."""
    lags: int
    """How many past rows the network sees: dimension × delay, unless the job found a better number.
    """
    linear_lags: int
    """The rows that the linear baseline sees."""
    history: int
    """How many rows `predict` needs before the first that it answers."""


class _Answer(Report):
    """What was asked for. As the last base of the result, it comes first in it."""

    series: list[str]
    """The series' names."""
    forecast: list[ForecastStep] = Field(default_factory=list)
    """The first steps of the table `forecast`, up to 36 for all series together."""


class ForecastResult(SeriesSplitScores, TrainingResult, _Answer):
    """A forecast, and the scores of its model.

    - The table `forecast` has `step`, `time`, `NAME_predicted` and the 95 % interval from
      `NAME_low` to `NAME_high`, where NAME is a series.
    - The table `predictions` is by the model that saw only the training rows. It has `row`, `test`,
      any `time`, `NAME_observed`, `NAME_predicted` and `NAME_residual`.
    - The table `spectrum` has `frequency`, `before_db` and `after_db`, by Welch's method on the
      test rows or else the training rows.
    - The table `embedding` has the curves of the C-C method: `lag`, `s_mean`, `delta_s` and
      `s_cor`.
    - The table `detections` has each block's first `row`, its `score`, the `threshold`, whether it
      is `detected`, and the `frequency` of its peak.
    """

    detection: Detection | None = None
    """With `detect`: how often a target is found."""
    models: dict[str, SeriesModel] = Field(default_factory=dict)
    """How each series is forecast."""
    baselines: SeriesBaselines
    """What simpler models score on the same rows."""
    embedding: Lags
    """How far back the model looks."""
    target: TargetGain | None
    """With `target_band`: the signal-to-clutter ratio on the rows of the `spectrum` table."""
    missing_values: dict[str, int]
    """How many values each series or input lacks, skipped times included, where it lacks any."""


def of(
    spec: "ForecastSpec",
    data: Data,
    scored: Choice,
    final: Choice,
    answers: dict[str, Answers],
    forecast: Table,
    training: Training,
) -> tuple[ForecastResult, dict[str, Table]]:
    """The `answers` are those of the `scored` model; the `final` one is described."""
    asked, warnings = data.objective, data.warnings
    scores = {side: part.scores(asked.series) for side, part in answers.items()}
    own, *others = (
        SeriesSplitScores(**{side: found.get(name) for side, found in scores.items()})
        for name in ("model", *_BASELINES)
    )
    baselines = dict(zip(_BASELINES, others, strict=True))
    if "test" in answers:
        warnings += _doubts(own, baselines, spec)
    seasonal = baselines["seasonal"] if any(dict(baselines["seasonal"]).values()) else None
    networks = final.networks or scored.networks
    fits = networks.fits if networks else [_selection(final)]
    tables = {
        "history": _history(fits, asked.series),
        "predictions": stacked(
            [x.predictions(asked.series, k == "test") for k, x in answers.items()]
        ),
    }
    judged = answers.get("test", answers["train"])
    if predicted := bool(own.test if "test" in answers else own.train):
        tables["spectrum"] = radar.spectra(asked, judged)
    if count := len(final.curves.s_cor):
        tables["embedding"] = {"lag": np.arange(1, count + 1)} | final.curves._asdict()
    detection = None
    if asked.detect:
        linear = not spec.asks_for_networks
        if found := radar.detections(asked, answers["train"], judged, linear, warnings):
            detection, tables["detections"] = found
    target = radar.target_gain(asked, judged) if predicted else None
    if target and target.gain_db < 0:
        warnings.append(
            "The target's band holds much of the clutter, so its negative gain_db does not say "
            f"whether the target can be found; see {'detection' if detection else 'detect'}."
        )
    result = ForecastResult(
        **dict(own),
        **training_facts(fits, training),
        warnings=warnings,
        series=asked.series,
        forecast=_first_steps(forecast, asked.series) if forecast and not asked.radar else [],
        detection=detection,
        models=_models(final, data),
        baselines=SeriesBaselines(**baselines | {"seasonal": seasonal}),
        embedding=Lags(
            **spec.embedding.completed(final.curves).model_dump(include={"dimension", "delay"}),
            lags=final.window.lags if final.window else 0,
            linear_lags=final.linear.lags if final.linear else 0,
            history=final.model.history,
        ),
        target=target,
        missing_values=data.missing_values(),
    )
    return result, tables | ({"forecast": forecast} if forecast else {})


def _first_steps(table: Table, names: list[str]) -> list[ForecastStep]:
    times = as_labels(table["time"][: max(_MOST_STEPS // len(names), 1)])
    return [
        ForecastStep(
            series=name,
            time=time,
            **{part: table[f"{name}_{part}"][step] for part in ("predicted", "low", "high")},
        )
        for name in names[:_MOST_STEPS]
        for step, time in enumerate(times)
    ]


def _doubts(
    own: SeriesSplitScores, baselines: dict[str, SeriesSplitScores], spec: "ForecastSpec"
) -> list[str]:
    if own.test is None:
        return [
            "No test row has enough rows before it to be predicted, so there are no test scores."
        ]
    errors = {name: scores.test.rmse for name, scores in baselines.items() if scores.test}
    best = min(errors, key=errors.__getitem__, default="")
    if not best or own.test.rmse <= 1.2 * errors[best]:
        return []
    advice = "The series may have changed there."
    if not spec.automatic:
        advice = "With no network, trainer or algorithm, the job picks a model."
    elif spec.objective.radar and not spec.objective.remove_ground_clutter:
        advice = "If their ground differs from the training rows', set remove_ground_clutter."
    return [
        f"On the test rows the model of the training rows has an rmse of {own.test.rmse:.3g}, and "
        f"{_BASELINES[best]} only {errors[best]:.3g}. {advice}"
    ]


def _models(choice: Choice, data: Data) -> dict[str, SeriesModel]:
    gains = choice.regression.gains.T.tolist() if choice.regression else [[]] * len(choice.methods)
    return {
        name: SeriesModel(
            method=method,
            season=contest.seasons.periods,
            errors=contest.mean_errors(),
            effects=dict(zip(data.reader.terms, own, strict=True)),
        )
        for name, method, contest, own in zip(
            data.objective.series, choice.methods, choice.contests, gains, strict=True
        )
    }


def _selection(choice: Choice) -> Fitted:
    """Where no network was trained, the history is that of the first series' methods in turn."""
    errors = list(choice.contests[0].mean_errors().values())
    return Fitted([], 0, "effort", [Phase.of("select", np.minimum.accumulate(errors))])


def _history(fits: list[Fitted], names: list[str]) -> Table:
    curves = [history(fitted) for fitted in fits]
    if len(fits) > 1:
        for name, curve in zip(names, curves, strict=True):
            curve["series"] = np.full(len(curve["step"]), name, object)
    return stacked(curves)
