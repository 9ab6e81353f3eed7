from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

if TYPE_CHECKING:
    from ..models.fit_result_correlations_additional_property import FitResultCorrelationsAdditionalProperty


T = TypeVar("T", bound="FitResultCorrelations")


@_attrs_define
class FitResultCorrelations:
    """The correlations between the variables that have a standard error, if there are at most 100
    values.

    """

    additional_properties: dict[str, FitResultCorrelationsAdditionalProperty] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:

        field_dict: dict[str, Any] = {}
        for prop_name, prop in self.additional_properties.items():
            field_dict[prop_name] = prop.to_dict()

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.fit_result_correlations_additional_property import FitResultCorrelationsAdditionalProperty  # noqa: PLC0415

        d = dict(src_dict)
        fit_result_correlations = cls()

        additional_properties = {}
        for prop_name, prop_dict in d.items():
            additional_property = FitResultCorrelationsAdditionalProperty.from_dict(prop_dict)

            additional_properties[prop_name] = additional_property

        fit_result_correlations.additional_properties = additional_properties
        return fit_result_correlations

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> FitResultCorrelationsAdditionalProperty:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: FitResultCorrelationsAdditionalProperty) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
