from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.dataset_columns_type_0 import DatasetColumnsType0


T = TypeVar("T", bound="Dataset")


@_attrs_define
class Dataset:
    """An uploaded dataset by `id`, or its `columns` inline.

    Attributes:
        id (None | str | Unset): The id that `POST /v1/datasets` answered.
        columns (DatasetColumnsType0 | None | Unset): Lists of equal length, by column name; `null` is a missing value.
            They are stored as a
            dataset, which is deleted with the last job that names it.
    """

    id: None | str | Unset = UNSET
    columns: DatasetColumnsType0 | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        from ..models.dataset_columns_type_0 import DatasetColumnsType0  # noqa: PLC0415

        id: None | str | Unset
        if isinstance(self.id, Unset):
            id = UNSET
        else:
            id = self.id

        columns: dict[str, Any] | None | Unset
        if isinstance(self.columns, Unset):
            columns = UNSET
        elif isinstance(self.columns, DatasetColumnsType0):
            columns = self.columns.to_dict()
        else:
            columns = self.columns

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if id is not UNSET:
            field_dict["id"] = id
        if columns is not UNSET:
            field_dict["columns"] = columns

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.dataset_columns_type_0 import DatasetColumnsType0  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_id(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        id = _parse_id(d.pop("id", UNSET))

        def _parse_columns(data: object) -> DatasetColumnsType0 | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, dict):
                    raise TypeError()
                columns_type_0 = DatasetColumnsType0.from_dict(data)

                return columns_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(DatasetColumnsType0 | None | Unset, data)

        columns = _parse_columns(d.pop("columns", UNSET))

        dataset = cls(id=id, columns=columns)

        return dataset
