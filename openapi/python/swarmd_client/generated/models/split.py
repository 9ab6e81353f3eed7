from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..types import UNSET, Unset

T = TypeVar("T", bound="Split")


@_attrs_define
class Split:
    """Which rows are kept out of training, to test on.

    Attributes:
        test (float | None | Unset): The share of rows to test on: 0.25, or 0 with `test_dataset` or `folds`.
        group (None | str | Unset): A column whose equal values mark rows that must stay on one side, in cross-
            validation too. By
            default it is an identifier whose rows repeat one target, if there is one.
        time (bool | None | str | Unset): A column by which the latest rows are the test; `true` for the last rows, and
            `false` for
            random ones. By default, the latest if the rows are seen to be in time order.
        stratify (bool | Unset): Keep each class's share the same on both sides. Default: True.
        folds (int | None | Unset): Also cross-validate: divide the training rows into this many parts, and test on each
            in turn
            a model that has learnt from the others.
        seed (int | None | Unset): Fixes the split whatever the job's seed; by default, that seed.
    """

    test: float | None | Unset = UNSET
    group: None | str | Unset = UNSET
    time: bool | None | str | Unset = UNSET
    stratify: bool | Unset = True
    folds: int | None | Unset = UNSET
    seed: int | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        test: float | None | Unset
        if isinstance(self.test, Unset):
            test = UNSET
        else:
            test = self.test

        group: None | str | Unset
        if isinstance(self.group, Unset):
            group = UNSET
        else:
            group = self.group

        time: bool | None | str | Unset
        if isinstance(self.time, Unset):
            time = UNSET
        else:
            time = self.time

        stratify = self.stratify

        folds: int | None | Unset
        if isinstance(self.folds, Unset):
            folds = UNSET
        else:
            folds = self.folds

        seed: int | None | Unset
        if isinstance(self.seed, Unset):
            seed = UNSET
        else:
            seed = self.seed

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if test is not UNSET:
            field_dict["test"] = test
        if group is not UNSET:
            field_dict["group"] = group
        if time is not UNSET:
            field_dict["time"] = time
        if stratify is not UNSET:
            field_dict["stratify"] = stratify
        if folds is not UNSET:
            field_dict["folds"] = folds
        if seed is not UNSET:
            field_dict["seed"] = seed

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)

        def _parse_test(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        test = _parse_test(d.pop("test", UNSET))

        def _parse_group(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        group = _parse_group(d.pop("group", UNSET))

        def _parse_time(data: object) -> bool | None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | str | Unset, data)

        time = _parse_time(d.pop("time", UNSET))

        stratify = d.pop("stratify", UNSET)

        def _parse_folds(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        folds = _parse_folds(d.pop("folds", UNSET))

        def _parse_seed(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        seed = _parse_seed(d.pop("seed", UNSET))

        split = cls(test=test, group=group, time=time, stratify=stratify, folds=folds, seed=seed)

        return split
