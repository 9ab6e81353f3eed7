from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.dataset import Dataset
    from ..models.study_start_points_item import StudyStartPointsItem


T = TypeVar("T", bound="StudyStart")


@_attrs_define
class StudyStart:
    """Points to try first, and earlier trials to learn from. Copied trials count towards the
    budget, and there may be 50,000.

        Attributes:
            points (list[StudyStartPointsItem] | Unset): Each gives a value for every variable.
            job (None | str | Unset): A job with the same variables, whose best point is added to `points`.
            study (None | str | Unset): A study with the same variables, whose recommended point is added to `points`.
            all_trials (bool | Unset): Copies all the results of `study` instead, which must have measured the same thing.
                Any
                outside the new bounds or constraints are left out, with a warning. Default: False.
            dataset (Dataset | None | Unset): A table of earlier trials, with a column for each variable, each output and
                the value. A row
                with no value is a point to try. A study's own table `trials` will do.
            value (list[str] | None | str | Unset): The table's column of values, or one for each objective. By default it
                is `value`, or
                else the only column that is left.
    """

    points: list[StudyStartPointsItem] | Unset = UNSET
    job: None | str | Unset = UNSET
    study: None | str | Unset = UNSET
    all_trials: bool | Unset = False
    dataset: Dataset | None | Unset = UNSET
    value: list[str] | None | str | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.dataset import Dataset  # noqa: PLC0415

        points: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.points, Unset):
            points = []
            for points_item_data in self.points:
                points_item = points_item_data.to_dict()
                points.append(points_item)

        job: None | str | Unset
        if isinstance(self.job, Unset):
            job = UNSET
        else:
            job = self.job

        study: None | str | Unset
        if isinstance(self.study, Unset):
            study = UNSET
        else:
            study = self.study

        all_trials = self.all_trials

        dataset: dict[str, Any] | None | Unset
        if isinstance(self.dataset, Unset):
            dataset = UNSET
        elif isinstance(self.dataset, Dataset):
            dataset = self.dataset.to_dict()
        else:
            dataset = self.dataset

        value: list[str] | None | str | Unset
        if isinstance(self.value, Unset):
            value = UNSET
        elif isinstance(self.value, list):
            value = self.value

        else:
            value = self.value

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if points is not UNSET:
            field_dict["points"] = points
        if job is not UNSET:
            field_dict["job"] = job
        if study is not UNSET:
            field_dict["study"] = study
        if all_trials is not UNSET:
            field_dict["all_trials"] = all_trials
        if dataset is not UNSET:
            field_dict["dataset"] = dataset
        if value is not UNSET:
            field_dict["value"] = value

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.dataset import Dataset  # noqa: PLC0415
        from ..models.study_start_points_item import StudyStartPointsItem  # noqa: PLC0415

        d = dict(src_dict)
        _points = d.pop("points", UNSET)
        points: list[StudyStartPointsItem] | Unset = UNSET
        if _points is not UNSET:
            points = []
            for points_item_data in _points:
                points_item = StudyStartPointsItem.from_dict(points_item_data)

                points.append(points_item)

        def _parse_job(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        job = _parse_job(d.pop("job", UNSET))

        def _parse_study(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        study = _parse_study(d.pop("study", UNSET))

        all_trials = d.pop("all_trials", UNSET)

        def _parse_dataset(data: object) -> Dataset | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                dataset_type_0 = Dataset.from_dict(data)

                return dataset_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(Dataset | None | Unset, data)

        dataset = _parse_dataset(d.pop("dataset", UNSET))

        def _parse_value(data: object) -> list[str] | None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                value_type_1 = cast(list[str], data)

                return value_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None | str | Unset, data)

        value = _parse_value(d.pop("value", UNSET))

        study_start = cls(points=points, job=job, study=study, all_trials=all_trials, dataset=dataset, value=value)

        return study_start
