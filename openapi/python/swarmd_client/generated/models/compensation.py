from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Compensation")


@_attrs_define
class Compensation:
    """
    Attributes:
        compensation_rate (float | None): The percentage of the series' variance that is predicted, 100·(1 −
            var(residual) /
            var(series)), after any ground clutter is removed.
        rmse (float): The root mean square residual, in the series' units.
        suppression_db (float | None): The series' variance over the residual's mean square, in decibels.
    """

    compensation_rate: float | None
    rmse: float
    suppression_db: float | None
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        compensation_rate: float | None
        compensation_rate = self.compensation_rate

        rmse = self.rmse

        suppression_db: float | None
        suppression_db = self.suppression_db

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({"compensation_rate": compensation_rate, "rmse": rmse, "suppression_db": suppression_db})

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_compensation_rate(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        compensation_rate = _parse_compensation_rate(d.pop("compensation_rate"))

        rmse = d.pop("rmse")

        def _parse_suppression_db(data: object) -> float | None:
            if data is None:
                return data
            return cast(float | None, data)

        suppression_db = _parse_suppression_db(d.pop("suppression_db"))

        compensation = cls(compensation_rate=compensation_rate, rmse=rmse, suppression_db=suppression_db)

        compensation.additional_properties = d
        return compensation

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
