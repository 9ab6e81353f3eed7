from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Embedding")


@_attrs_define
class Embedding:
    """The network sees the last `dimension` × `delay` rows, as in Haykin's predictor. The C-C
    method looks at up to 3,000 training rows without a gap. It takes τ at the first local minimum
    of ΔS̄, and m as round(τ_w/τ) + 1, where S_cor is least at τ_w.

        Attributes:
            dimension (int | None | Unset): The dimension m: how many delayed copies of the series describe its state. By
                default it
                comes from the C-C method.
            delay (int | None | Unset): The delay τ between those copies, in rows. By default it comes from the C-C method.
            max_lag (int | Unset): The C-C method tries the lags up to this. Default: 20.
    """

    dimension: int | None | Unset = UNSET
    delay: int | None | Unset = UNSET
    max_lag: int | Unset = 20

    def to_dict(self) -> dict[str, Any]:
        dimension: int | None | Unset
        if isinstance(self.dimension, Unset):
            dimension = UNSET
        else:
            dimension = self.dimension

        delay: int | None | Unset
        if isinstance(self.delay, Unset):
            delay = UNSET
        else:
            delay = self.delay

        max_lag = self.max_lag

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if dimension is not UNSET:
            field_dict["dimension"] = dimension
        if delay is not UNSET:
            field_dict["delay"] = delay
        if max_lag is not UNSET:
            field_dict["max_lag"] = max_lag

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_dimension(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        dimension = _parse_dimension(d.pop("dimension", UNSET))

        def _parse_delay(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        delay = _parse_delay(d.pop("delay", UNSET))

        max_lag = d.pop("max_lag", UNSET)

        embedding = cls(dimension=dimension, delay=delay, max_lag=max_lag)

        return embedding
