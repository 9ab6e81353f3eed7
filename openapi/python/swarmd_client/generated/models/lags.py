from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar

from attrs import define as _attrs_define
from attrs import field as _attrs_field

T = TypeVar("T", bound="Lags")


@_attrs_define
class Lags:
    """
    Attributes:
        dimension (int): The embedding's dimension, as given or from the C-C method.
        delay (int): The embedding's delay in rows, as given or from the C-C method.
        lags (int): How many past rows the network sees: dimension × delay, unless the job found a better number.

        linear_lags (int): The rows that the linear baseline sees.
        history (int): How many rows `predict` needs before the first that it answers.
    """

    dimension: int
    delay: int
    lags: int
    linear_lags: int
    history: int
    additional_properties: dict[str, Any] = _attrs_field(init=False, factory=dict)

    def to_dict(self) -> dict[str, Any]:
        dimension = self.dimension

        delay = self.delay

        lags = self.lags

        linear_lags = self.linear_lags

        history = self.history

        field_dict: dict[str, Any] = {}
        field_dict.update(self.additional_properties)
        field_dict.update({"dimension": dimension, "delay": delay, "lags": lags, "linear_lags": linear_lags, "history": history})

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        dimension = d.pop("dimension")

        delay = d.pop("delay")

        lags = d.pop("lags")

        linear_lags = d.pop("linear_lags")

        history = d.pop("history")

        lags = cls(dimension=dimension, delay=delay, lags=lags, linear_lags=linear_lags, history=history)

        lags.additional_properties = d
        return lags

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
