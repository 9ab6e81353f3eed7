from __future__ import annotations

import datetime
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

from ..models.state import State, check_state
from ..models.study_stopped_by_type_0 import StudyStoppedByType0, check_study_stopped_by_type_0

if TYPE_CHECKING:
    from ..models.recommendation import Recommendation
    from ..models.study_best_type_0 import StudyBestType0
    from ..models.study_spec import StudySpec


T = TypeVar("T", bound="Study")


@_attrs_define
class Study:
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

        Attributes:
            id (str): The study's id.
            state (State): Where a job stands. A job that has succeeded, failed or been cancelled never changes.
            stopped_by (None | StudyStoppedByType0): The stop rule reached, or `exhausted` if no point is left to try.
            recommended (None | Recommendation): Null until a trial has a value and meets the constraints, and with several
                objectives.
            warnings (list[str]): Sentences on whatever makes the answer doubtful.
            best (None | StudyBestType0): The point with the best reading so far.
            value (float | None): That reading. With noise it was partly luck, so use `recommended`.
            best_trial (None | str): The id of the trial at `best`.
            front_size (int | None): With several objectives, how many trials no other trial beats.
            evaluations (int): How many trials have been told, failed ones included.
            invalid_evaluations (int): How many of them failed.
            pruned (int): How many of them were stopped early.
            pending (int): How many trials await a result.
            created_at (datetime.datetime): When it was created.
            finished_at (datetime.datetime | None): When it ended.
            hypervolume (float | None): With several objectives, the volume that the front dominates, up to `reference`.
            reference (list[float | None] | None): The corner from which the hypervolume is measured.
            spec (StudySpec): An optimisation whose points you evaluate yourself.
            tables (list[str]): The names of its long outputs.
    """

    id: str
    state: State
    stopped_by: None | StudyStoppedByType0
    recommended: None | Recommendation
    warnings: list[str]
    best: None | StudyBestType0
    value: float | None
    best_trial: None | str
    front_size: int | None
    evaluations: int
    invalid_evaluations: int
    pruned: int
    pending: int
    created_at: datetime.datetime
    finished_at: datetime.datetime | None
    hypervolume: float | None
    reference: list[float | None] | None
    spec: StudySpec
    tables: list[str]
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        from ..models.recommendation import Recommendation  # noqa: PLC0415
        from ..models.study_best_type_0 import StudyBestType0  # noqa: PLC0415

        id = self.id

        state: str = self.state

        stopped_by: None | str
        if isinstance(self.stopped_by, str):
            stopped_by = self.stopped_by
        else:
            stopped_by = self.stopped_by

        recommended: dict[str, Any] | None
        if isinstance(self.recommended, Recommendation):
            recommended = self.recommended.to_dict()
        else:
            recommended = self.recommended

        warnings = self.warnings

        best: dict[str, Any] | None
        if isinstance(self.best, StudyBestType0):
            best = self.best.to_dict()
        else:
            best = self.best

        value: float | None
        value = self.value

        best_trial: None | str
        best_trial = self.best_trial

        front_size: int | None
        front_size = self.front_size

        evaluations = self.evaluations

        invalid_evaluations = self.invalid_evaluations

        pruned = self.pruned

        pending = self.pending

        created_at = self.created_at.isoformat()

        finished_at: None | str
        if isinstance(self.finished_at, datetime.datetime):
            finished_at = self.finished_at.isoformat()
        else:
            finished_at = self.finished_at

        hypervolume: float | None
        hypervolume = self.hypervolume

        reference: list[float | None] | None
        if isinstance(self.reference, list):
            reference = []
            for reference_type_0_item_data in self.reference:
                reference_type_0_item: float | None
                reference_type_0_item = reference_type_0_item_data
                reference.append(reference_type_0_item)

        else:
            reference = self.reference

        spec = self.spec.to_dict()

        tables = self.tables

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update(
            {
                "id": id,
                "state": state,
                "stopped_by": stopped_by,
                "recommended": recommended,
                "warnings": warnings,
                "best": best,
                "value": value,
                "best_trial": best_trial,
                "front_size": front_size,
                "evaluations": evaluations,
                "invalid_evaluations": invalid_evaluations,
                "pruned": pruned,
                "pending": pending,
                "created_at": created_at,
                "finished_at": finished_at,
                "hypervolume": hypervolume,
                "reference": reference,
                "spec": spec,
                "tables": tables,
            }
        )

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.recommendation import Recommendation  # noqa: PLC0415
        from ..models.study_best_type_0 import StudyBestType0  # noqa: PLC0415
        from ..models.study_spec import StudySpec  # noqa: PLC0415

        d = dict(src_dict)
        id = d.pop("id")

        state = check_state(d.pop("state"))

        def _parse_stopped_by(data: object) -> None | StudyStoppedByType0:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                stopped_by_type_0 = check_study_stopped_by_type_0(data)

                return stopped_by_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | StudyStoppedByType0, data)

        stopped_by = _parse_stopped_by(d.pop("stopped_by"))

        def _parse_recommended(data: object) -> None | Recommendation:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                recommended_type_0 = Recommendation.from_dict(data)

                return recommended_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | Recommendation, data)

        recommended = _parse_recommended(d.pop("recommended"))

        warnings = cast(list[str], d.pop("warnings"))

        def _parse_best(data: object) -> None | StudyBestType0:
            if data is None:
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                best_type_0 = StudyBestType0.from_dict(data)

                return best_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | StudyBestType0, data)

        best = _parse_best(d.pop("best"))

        def _parse_value(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        value = _parse_value(d.pop("value"))

        def _parse_best_trial(data: object) -> None | str:
            if data is None:
                return data
            return cast(None | str, data)

        best_trial = _parse_best_trial(d.pop("best_trial"))

        def _parse_front_size(data: object) -> int | None:
            if data is None:
                return data
            return cast(int | None, data)

        front_size = _parse_front_size(d.pop("front_size"))

        evaluations = d.pop("evaluations")

        invalid_evaluations = d.pop("invalid_evaluations")

        pruned = d.pop("pruned")

        pending = d.pop("pending")

        created_at = datetime.datetime.fromisoformat(d.pop("created_at"))

        def _parse_finished_at(data: object) -> datetime.datetime | None:
            if data is None:
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                finished_at_type_0 = datetime.datetime.fromisoformat(data)

                return finished_at_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(datetime.datetime | None, data)

        finished_at = _parse_finished_at(d.pop("finished_at"))

        def _parse_hypervolume(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        hypervolume = _parse_hypervolume(d.pop("hypervolume"))

        def _parse_reference(data: object) -> list[float | None] | None:
            if data is None:
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                reference_type_0 = []
                _reference_type_0 = data
                for reference_type_0_item_data in _reference_type_0:

                    def _parse_reference_type_0_item(data: object) -> float | None:
                        if data is None:
                            return data
                        return cast(float | None, data)

                    reference_type_0_item = _parse_reference_type_0_item(reference_type_0_item_data)

                    reference_type_0.append(reference_type_0_item)

                return reference_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float | None] | None, data)

        reference = _parse_reference(d.pop("reference"))

        spec = StudySpec.from_dict(d.pop("spec"))

        tables = cast(list[str], d.pop("tables"))

        study = cls(
            id=id,
            state=state,
            stopped_by=stopped_by,
            recommended=recommended,
            warnings=warnings,
            best=best,
            value=value,
            best_trial=best_trial,
            front_size=front_size,
            evaluations=evaluations,
            invalid_evaluations=invalid_evaluations,
            pruned=pruned,
            pending=pending,
            created_at=created_at,
            finished_at=finished_at,
            hypervolume=hypervolume,
            reference=reference,
            spec=spec,
            tables=tables,
        )

        study.additional_properties = d
        return study

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> Any:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
