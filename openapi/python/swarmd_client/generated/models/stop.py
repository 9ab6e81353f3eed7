from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Stop")


@_attrs_define
class Stop:
    """When to stop. The first rule reached wins. With no `evaluations`, `iterations` or `seconds`,
    `auto` decides by itself, and any other optimiser gets 15,000 evaluations plus 5,000 for each
    variable, up to a million.

        Attributes:
            evaluations (int | None | Unset): At most this many evaluations of the objective. A formula's derivatives count
                with its value,
                and the work of the exact solver does not count.
            iterations (int | None | Unset): At most this many batches of evaluations; for a swarm, generations.
            seconds (float | None | Unset): At most about this much running time.
            target (float | None | Unset): Once a feasible point is at least this good.
            stall (int | None | Unset): After this many iterations with no better point.
    """

    evaluations: int | None | Unset = UNSET
    iterations: int | None | Unset = UNSET
    seconds: float | None | Unset = UNSET
    target: float | None | Unset = UNSET
    stall: int | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        evaluations: int | None | Unset
        if isinstance(self.evaluations, Unset):
            evaluations = UNSET
        else:
            evaluations = self.evaluations

        iterations: int | None | Unset
        if isinstance(self.iterations, Unset):
            iterations = UNSET
        else:
            iterations = self.iterations

        seconds: float | None | Unset
        if isinstance(self.seconds, Unset):
            seconds = UNSET
        else:
            seconds = self.seconds

        target: float | None | Unset
        if isinstance(self.target, Unset):
            target = UNSET
        else:
            target = self.target

        stall: int | None | Unset
        if isinstance(self.stall, Unset):
            stall = UNSET
        else:
            stall = self.stall

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if evaluations is not UNSET:
            field_dict["evaluations"] = evaluations
        if iterations is not UNSET:
            field_dict["iterations"] = iterations
        if seconds is not UNSET:
            field_dict["seconds"] = seconds
        if target is not UNSET:
            field_dict["target"] = target
        if stall is not UNSET:
            field_dict["stall"] = stall

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_evaluations(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        evaluations = _parse_evaluations(d.pop("evaluations", UNSET))

        def _parse_iterations(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        iterations = _parse_iterations(d.pop("iterations", UNSET))

        def _parse_seconds(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        seconds = _parse_seconds(d.pop("seconds", UNSET))

        def _parse_target(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        target = _parse_target(d.pop("target", UNSET))

        def _parse_stall(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        stall = _parse_stall(d.pop("stall", UNSET))

        stop = cls(evaluations=evaluations, iterations=iterations, seconds=seconds, target=target, stall=stall)

        return stop
