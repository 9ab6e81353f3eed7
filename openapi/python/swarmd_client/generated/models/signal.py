from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Signal")


@_attrs_define
class Signal:
    """Columns that hold 2 to 4,096 consecutive samples of one recording. A missing sample counts as
    the mean of the rest. `predict` and the ONNX model take the raw columns.

        Attributes:
            columns (list[str] | str): Their names, or the first and last of a run of columns, as `t1..t64`.
            low_pass (float | None | Unset): First filter out what lies above this frequency, by a fourth-order Butterworth
                filter that is
                run both ways.
            sample_rate (float | Unset): Samples per second, so that `low_pass` is in Hz; otherwise it is in cycles per
                sample. Default: 1.0.
            means (int | None | Unset): Gives this many features: the means of consecutive stretches. By default it is 8, or
                0 with
                `singular_values`.
            singular_values (int | Unset): Gives this many features: the largest singular values of the recording's Hankel
                matrix, which
                is at most 32 wide. Default: 0.
    """

    columns: list[str] | str
    low_pass: float | None | Unset = UNSET
    sample_rate: float | Unset = 1.0
    means: int | None | Unset = UNSET
    singular_values: int | Unset = 0

    def to_dict(self) -> dict[str, Any]:
        columns: list[str] | str
        if isinstance(self.columns, list):
            columns = self.columns

        else:
            columns = self.columns

        low_pass: float | None | Unset
        if isinstance(self.low_pass, Unset):
            low_pass = UNSET
        else:
            low_pass = self.low_pass

        sample_rate = self.sample_rate

        means: int | None | Unset
        if isinstance(self.means, Unset):
            means = UNSET
        else:
            means = self.means

        singular_values = self.singular_values

        field_dict: dict[str, Any] = {}

        field_dict.update({"columns": columns})
        if low_pass is not UNSET:
            field_dict["low_pass"] = low_pass
        if sample_rate is not UNSET:
            field_dict["sample_rate"] = sample_rate
        if means is not UNSET:
            field_dict["means"] = means
        if singular_values is not UNSET:
            field_dict["singular_values"] = singular_values

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_columns(data: object) -> list[str] | str:
            try:
                if not isinstance(data, list):
                    raise TypeError()
                columns_type_0 = cast(list[str], data)

                return columns_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | str, data)

        columns = _parse_columns(d.pop("columns"))

        def _parse_low_pass(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        low_pass = _parse_low_pass(d.pop("low_pass", UNSET))

        sample_rate = d.pop("sample_rate", UNSET)

        def _parse_means(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        means = _parse_means(d.pop("means", UNSET))

        singular_values = d.pop("singular_values", UNSET)

        signal = cls(columns=columns, low_pass=low_pass, sample_rate=sample_rate, means=means, singular_values=singular_values)

        return signal
