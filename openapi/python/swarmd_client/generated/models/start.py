from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.start_points_item import StartPointsItem


T = TypeVar("T", bound="Start")


@_attrs_define
class Start:
    """Points to try first. The result is never worse than the best of them. `stop.evaluations` must
    leave room for them all.

        Attributes:
            points (list[StartPointsItem] | Unset): Each gives a value for every variable.
            job (None | str | Unset): An earlier job with the same variables, whose best point is added to `points`.
    """

    points: list[StartPointsItem] | Unset = UNSET
    job: None | str | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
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

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if points is not UNSET:
            field_dict["points"] = points
        if job is not UNSET:
            field_dict["job"] = job

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.start_points_item import StartPointsItem  # noqa: PLC0415

        d = dict(src_dict)
        _points = d.pop("points", UNSET)
        points: list[StartPointsItem] | Unset = UNSET
        if _points is not UNSET:
            points = []
            for points_item_data in _points:
                points_item = StartPointsItem.from_dict(points_item_data)

                points.append(points_item)

        def _parse_job(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        job = _parse_job(d.pop("job", UNSET))

        start = cls(points=points, job=job)

        return start
