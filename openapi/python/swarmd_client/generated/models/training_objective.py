from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.training_objective_task_type_0 import TrainingObjectiveTaskType0, check_training_objective_task_type_0
from ..types import UNSET, Unset

if TYPE_CHECKING:
    from ..models.signal import Signal


T = TypeVar("T", bound="TrainingObjective")


@_attrs_define
class TrainingObjective:
    """The column to predict, and the columns to predict it from.

    Attributes:
        target (list[str] | str): The column to predict, or several. Each gets a model of its own.
        task (None | TrainingObjectiveTaskType0 | Unset): Whether the target is a number or one of up to 1,000 classes.
            By default it is a class if it
            is text or has just two values.
        features (list[str] | None | Unset): The input columns; by default all that have no other use.
        exclude (list[str] | Unset): Columns not to use. Identifiers are added unless `features` is given.
        categorical (list[str] | Unset): Features whose numbers name categories. Text columns always do.
        signals (list[Signal] | Unset): Recordings spread over columns, each reduced to a few features.
        balance (bool | float | None | Unset): How far rare classes are favoured, from 0, for the greatest accuracy, to
            1, for the greatest
            mean recall. Each probability is divided by its class's share of the rows to this power before
            the highest is chosen. By default it is 0, unless one class is ten times as common as another;
            then cross-validation chooses it.
    """

    target: list[str] | str
    task: None | TrainingObjectiveTaskType0 | Unset = UNSET
    features: list[str] | None | Unset = UNSET
    exclude: list[str] | Unset = UNSET
    categorical: list[str] | Unset = UNSET
    signals: list[Signal] | Unset = UNSET
    balance: bool | float | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        target: list[str] | str
        if isinstance(self.target, list):
            target = self.target

        else:
            target = self.target

        task: None | str | Unset
        if isinstance(self.task, Unset):
            task = UNSET
        elif isinstance(self.task, str):
            task = self.task
        else:
            task = self.task

        features: list[str] | None | Unset
        if isinstance(self.features, Unset):
            features = UNSET
        elif isinstance(self.features, list):
            features = self.features

        else:
            features = self.features

        exclude: list[str] | Unset = UNSET
        if not isinstance(self.exclude, Unset):
            exclude = self.exclude

        categorical: list[str] | Unset = UNSET
        if not isinstance(self.categorical, Unset):
            categorical = self.categorical

        signals: list[dict[str, Any]] | Unset = UNSET
        if not isinstance(self.signals, Unset):
            signals = []
            for signals_item_data in self.signals:
                signals_item = signals_item_data.to_dict()
                signals.append(signals_item)

        balance: bool | float | None | Unset
        if isinstance(self.balance, Unset):
            balance = UNSET
        else:
            balance = self.balance

        field_dict: dict[str, Any] = {}

        field_dict.update({"target": target})
        if task is not UNSET:
            field_dict["task"] = task
        if features is not UNSET:
            field_dict["features"] = features
        if exclude is not UNSET:
            field_dict["exclude"] = exclude
        if categorical is not UNSET:
            field_dict["categorical"] = categorical
        if signals is not UNSET:
            field_dict["signals"] = signals
        if balance is not UNSET:
            field_dict["balance"] = balance

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        from ..models.signal import Signal  # noqa: PLC0415

        d = dict(src_dict)

        def _parse_target(data: object) -> list[str] | str:
            try:
                if not isinstance(data, list):
                    raise TypeError()
                target_type_1 = cast(list[str], data)

                return target_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | str, data)

        target = _parse_target(d.pop("target"))

        def _parse_task(data: object) -> None | TrainingObjectiveTaskType0 | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                task_type_0 = check_training_objective_task_type_0(data)

                return task_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(None | TrainingObjectiveTaskType0 | Unset, data)

        task = _parse_task(d.pop("task", UNSET))

        def _parse_features(data: object) -> list[str] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                features_type_0 = cast(list[str], data)

                return features_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[str] | None | Unset, data)

        features = _parse_features(d.pop("features", UNSET))

        exclude = cast(list[str], d.pop("exclude", UNSET))

        categorical = cast(list[str], d.pop("categorical", UNSET))

        _signals = d.pop("signals", UNSET)
        signals: list[Signal] | Unset = UNSET
        if _signals is not UNSET:
            signals = []
            for signals_item_data in _signals:
                signals_item = Signal.from_dict(signals_item_data)

                signals.append(signals_item)

        def _parse_balance(data: object) -> bool | float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | float | None | Unset, data)

        balance = _parse_balance(d.pop("balance", UNSET))

        training_objective = cls(
            target=target, task=task, features=features, exclude=exclude, categorical=categorical, signals=signals, balance=balance
        )

        return training_objective
