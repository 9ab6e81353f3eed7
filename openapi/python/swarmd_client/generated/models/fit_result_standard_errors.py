from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="FitResultStandardErrors")


@_attrs_define
class FitResultStandardErrors:
    """Each variable's standard error, from the curvature at `best`. It allows for equalities but
    not for inequalities, and is null where the variable is fixed, discrete, at a bound or not
    determined. A filter's model has them for up to 20 variables.

    """

    additional_properties: dict[str, float | list[float | None] | list[list[float | None]] | None] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:

        field_dict: dict[str, Any] = {}
        for prop_name, prop in self.additional_properties.items():
            if isinstance(prop, list):
                field_dict[prop_name] = []
                for additional_property_type_1_item_data in prop:
                    additional_property_type_1_item: float | None
                    additional_property_type_1_item = additional_property_type_1_item_data
                    field_dict[prop_name].append(additional_property_type_1_item)

            elif isinstance(prop, list):
                field_dict[prop_name] = []
                for additional_property_type_2_item_data in prop:
                    additional_property_type_2_item = []
                    for additional_property_type_2_item_item_data in additional_property_type_2_item_data:
                        additional_property_type_2_item_item: float | None
                        additional_property_type_2_item_item = additional_property_type_2_item_item_data
                        additional_property_type_2_item.append(additional_property_type_2_item_item)

                    field_dict[prop_name].append(additional_property_type_2_item)

            else:
                field_dict[prop_name] = prop

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        fit_result_standard_errors = cls()

        additional_properties = {}
        for prop_name, prop_dict in d.items():

            def _parse_additional_property(data: object) -> float | list[float | None] | list[list[float | None]] | None:
                if data is None:
                    return data
                try:
                    if not isinstance(data, list):
                        raise TypeError()
                    additional_property_type_1 = []
                    _additional_property_type_1 = data
                    for additional_property_type_1_item_data in _additional_property_type_1:

                        def _parse_additional_property_type_1_item(data: object) -> float | None:
                            if data is None:
                                return data
                            return cast(float | None, data)

                        additional_property_type_1_item = _parse_additional_property_type_1_item(additional_property_type_1_item_data)

                        additional_property_type_1.append(additional_property_type_1_item)

                    return additional_property_type_1
                except (TypeError, ValueError, AttributeError, KeyError):
                    pass
                try:
                    if not isinstance(data, list):
                        raise TypeError()
                    additional_property_type_2 = []
                    _additional_property_type_2 = data
                    for additional_property_type_2_item_data in _additional_property_type_2:
                        additional_property_type_2_item = []
                        _additional_property_type_2_item = additional_property_type_2_item_data
                        for additional_property_type_2_item_item_data in _additional_property_type_2_item:

                            def _parse_additional_property_type_2_item_item(data: object) -> float | None:
                                if data is None:
                                    return data
                                return cast(float | None, data)

                            additional_property_type_2_item_item = _parse_additional_property_type_2_item_item(
                                additional_property_type_2_item_item_data
                            )

                            additional_property_type_2_item.append(additional_property_type_2_item_item)

                        additional_property_type_2.append(additional_property_type_2_item)

                    return additional_property_type_2
                except (TypeError, ValueError, AttributeError, KeyError):
                    pass
                return cast(float | list[float | None] | list[list[float | None]] | None, data)

            additional_property = _parse_additional_property(prop_dict)

            additional_properties[prop_name] = additional_property

        fit_result_standard_errors.additional_properties = additional_properties
        return fit_result_standard_errors

    @property
    def additional_keys(self) -> list[str]:
        return list(self.additional_properties.keys())

    def __getitem__(self, key: str) -> float | list[float | None] | list[list[float | None]] | None:
        return self.additional_properties[key]

    def __setitem__(self, key: str, value: float | list[float | None] | list[list[float | None]] | None) -> None:
        self.additional_properties[key] = value

    def __delitem__(self, key: str) -> None:
        del self.additional_properties[key]

    def __contains__(self, key: str) -> bool:
        return key in self.additional_properties
