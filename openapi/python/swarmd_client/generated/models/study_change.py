from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import define as _attrs_define

if TYPE_CHECKING:
    from ..models.stop import Stop


T = TypeVar("T", bound="StudyChange")


@_attrs_define
class StudyChange:
    """New stop rules, under which an ended or cancelled study goes on.

    Attributes:
        stop (Stop): When to stop. The first rule reached wins. With no `evaluations`, `iterations` or `seconds`,
            `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
            variable, up to a million.
    """

    stop: Stop

    def to_dict(self) -> dict[str, Any]:
        stop = self.stop.to_dict()

        field_dict: dict[str, Any] = {}

        field_dict.update({"stop": stop})

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.stop import Stop  # noqa: PLC0415

        d = dict(src_dict)
        stop = Stop.from_dict(d.pop("stop"))

        study_change = cls(stop=stop)

        return study_change
