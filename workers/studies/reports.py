"""What users get back."""

import json
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic_core import to_json
from sqlalchemy import Row

from swarm.optimizers.surrogate.base import MOST_DIMENSIONS
from swarm.search.variable import Variable
from workers.kinds.base import Report
from workers.store.schema import State
from workers.studies import fronts
from workers.studies.spec import StudySpec
from workers.studies.summary import Summary

Ending = Literal[
    "evaluations", "iterations", "seconds", "target", "stall", "exhausted", "cancelled"
]
_LEAST_MODELLED = 5
"""From this many results on, a study has the tables that come from a model of them."""
ShownPoint = dict[str, int | float | str | list[int | float | str] | list[list[int | float | str]]]


class Recommendation(Report):
    """The answer of a study, by the model of its trials. With no noise it is the best trial."""

    point: ShownPoint
    """The settings to use. With noise they may lie between those that were tried."""
    value: float
    """The objective there; with noise, the mean of many readings."""
    sd: float | None
    """The standard deviation of the error in `value`. Null until the noise is known."""
    noise: float | None
    """The standard deviation of one reading there. Null until it is known."""


class StudyStatus(Report):
    """Where a study stands."""

    id: str
    """The study's id."""
    state: State
    """`running`, and in the end `succeeded`, `cancelled` or, if no trial had a value, `failed`."""
    stopped_by: Ending | None
    """The stop rule reached, or `exhausted` if no point is left to try."""
    recommended: Recommendation | None
    """Null until a trial has a value and meets the constraints, and with several objectives."""
    warnings: list[str]
    """Sentences on whatever makes the answer doubtful."""
    best: ShownPoint | None
    """The point with the best reading so far."""
    value: float | None
    """That reading. With noise it was partly luck, so use `recommended`."""
    best_trial: str | None
    """The id of the trial at `best`."""
    front_size: int | None
    """With several objectives, how many trials no other trial beats."""
    evaluations: int
    """How many trials have been told, failed ones included."""
    invalid_evaluations: int
    """How many of them failed."""
    pruned: int
    """How many of them were stopped early."""
    pending: int
    """How many trials await a result."""
    created_at: datetime
    """When it was created."""
    finished_at: datetime | None
    """When it ended."""


class Study(StudyStatus):
    """An optimisation whose points the client evaluates.

    - The table `trials` has `id`, `state`, `value`, each variable and output, `source`, `offers`,
      `asked_at`, `told_at` and `note`. Where they apply it has `feasible`, the last `step` and the
      `first_value` before a correction. If a variable shares a column's name, one of the two gets
      an underscore after it.
    - The table `history` has the best reading, or the hypervolume, after each improvement.
    - The table `importance` has each variable's share of the model's variation (Sobol's total
      effects), and `surface` has the model's `value` and `sd` on a grid over two variables. Both
      need five results, and come from at most 200 trials.
    - With several objectives, the table `pareto` has every trial that no other beats.
    """

    hypervolume: float | None
    """With several objectives, the volume that the front dominates, up to `reference`."""
    reference: list[float | None] | None
    """The corner from which the hypervolume is measured."""
    spec: StudySpec
    """What was asked, with every default filled in."""
    tables: list[str]
    """The names of its long outputs."""


class Trial(Report):
    """A point to evaluate."""

    id: str
    """What to give as `id` when telling its result."""
    point: ShownPoint
    """A value for each variable, but for those whose `when` does not hold."""


class StoredTrial(Trial):
    """A trial, and what has become of it."""

    number: int
    """Its place in the study, from 1."""
    state: Literal["pending", "succeeded", "failed", "pruned"]
    """A pruned trial was stopped early."""
    value: float | list[float] | None
    """Its result; if it was pruned, the last value that it reported."""
    outputs: dict[str, float | None]
    """What was measured beside the value."""
    note: str | None
    """Free text."""
    source: str
    """What chose the point."""
    offers: int
    """How many asks have answered it."""


class Asked(Report):
    """Points to evaluate. If there are none and the study is running, ask again later."""

    trials: list[Trial]
    """The trials, now pending."""
    state: State
    """The study's state."""


class Told(StudyStatus):
    """The study after a tell."""

    ignored: list[str]
    """The trials that already had a result, which stands."""


class Verdict(Report):
    """What to do with a trial that has reported a step."""

    stop: bool
    """Whether to stop it. It then has its result, and needs no tell."""


def lacks_estimate(study: Row[Any]) -> bool:
    """Whether the model has yet to say what it makes of the results so far."""
    summary = Summary.of(study)
    if summary.front_size is not None or summary.noisy is False or not study.evaluations:
        return False
    return bool(json.loads(study.estimate or "{}").get("basis") != basis(study))


def basis(study: Row[Any]) -> list[object]:
    """What an estimate depends on, short of a correction."""
    return [study.evaluations, bool(study.stopped_by)]


def status(study: Row[Any]) -> dict[str, Any]:
    """The fields of `StudyStatus`."""
    summary = Summary.of(study)
    estimate = json.loads(study.estimate or "{}") if summary.noisy is not False else {}
    warnings, recommended = summary.warnings + estimate.get("warnings", []), None
    if summary.best is not None:
        sd = 0.0 if summary.noisy is False or estimate.get("exact") else None
        recommended = {"point": summary.best, "value": summary.value, "sd": sd, "noise": sd}
    elif study.evaluations > study.failures and not summary.front_size:
        warnings.append("No trial has met the constraints on its outputs yet.")
    if summary.noisy and summary.front_size:
        warnings.append(
            "Replicates differ, and the front is made of single readings, luck included."
        )
    return {
        "id": study.id,
        "state": study.state,
        "stopped_by": study.stopped_by,
        "recommended": estimate.get("recommended") or recommended,
        "warnings": warnings,
        "best": summary.best,
        "value": summary.value,
        "best_trial": summary.best_trial,
        "front_size": summary.front_size,
        "evaluations": study.evaluations,
        "invalid_evaluations": study.failures,
        "pruned": summary.pruned,
        "pending": study.trials - study.evaluations,
        "created_at": moment(study.created_at),
        "finished_at": moment(study.finished_at),
    }


def document(study: Row[Any]) -> str:
    """A `Study` as JSON. The spec is shown as it was stored, whichever version stored it."""
    spec = json.loads(study.spec)
    volume = {"hypervolume": None, "reference": None}
    if isinstance(direction := spec["direction"], list):
        volume = fronts.measure(study.front, direction, spec["reference"])
    whole = status(study) | volume | {"spec": spec, "tables": table_names(study, spec)}
    return to_json(whole, inf_nan_mode="null").decode()


def table_names(study: Row[Any], spec: dict[str, Any]) -> list[str]:
    several = isinstance(spec["direction"], list)
    names = ["trials", "history", *["pareto"] * several]
    if study.evaluations - study.failures >= _LEAST_MODELLED and _few(spec["variables"]):
        names += ["importance", *["surface"] * (not several)]
    return names


def _few(variables: dict[str, Any]) -> bool:
    counts = (Variable.parse(variable).count for variable in variables.values())
    return len(variables) <= MOST_DIMENSIONS and sum(counts) <= MOST_DIMENSIONS


def moment(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
