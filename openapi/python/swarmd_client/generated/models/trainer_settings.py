from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.trainer_settings_method import TrainerSettingsMethod, check_trainer_settings_method
from ..types import UNSET, Unset

T = TypeVar("T", bound="TrainerSettings")


@_attrs_define
class TrainerSettings:
    """What refines the weights by their gradient.

    Attributes:
        method (TrainerSettingsMethod | Unset): `lm` is Levenberg–Marquardt, and `bayesian-lm` adds weight decay that it
            estimates. `gd` is
            plain gradient descent, and `vlbp` is backpropagation with momentum and a variable rate. `none`
            keeps the optimiser's weights. `auto` is `bayesian-lm` if the budget pays for 40 epochs, and
            otherwise `adam`. Default: 'auto'.
        epochs (int | None | Unset): At most this many passes over the training rows; 1,000 unless they are costly.
        learning_rate (float | None | Unset): The size of a step. By default it is 0.05 for `gd`, 0.01 at first for
            `vlbp`, and 0.01 at its
            peak for `adam`.
        weight_decay (float | None | Unset): What each squared weight adds to the mean loss. `bayesian-lm` finds its
            own.
        goal (float | None | Unset): Stop once the mean loss, in scaled units, is this low.
        validation (float | None | Unset): Set aside this share of the training rows, and stop when their loss has not
            fallen for six
            epochs.
        effort (float | Unset): Multiplies the work that the defaults may spend. That work is counted in operations, so
            a
            seed repeats its result on a busy machine. Default: 1.0.
    """

    method: TrainerSettingsMethod | Unset = "auto"
    epochs: int | None | Unset = UNSET
    learning_rate: float | None | Unset = UNSET
    weight_decay: float | None | Unset = UNSET
    goal: float | None | Unset = UNSET
    validation: float | None | Unset = UNSET
    effort: float | Unset = 1.0

    def to_dict(self) -> dict[str, Any]:
        method: str | Unset = UNSET
        if not isinstance(self.method, Unset):
            method = self.method

        epochs: int | None | Unset
        if isinstance(self.epochs, Unset):
            epochs = UNSET
        else:
            epochs = self.epochs

        learning_rate: float | None | Unset
        if isinstance(self.learning_rate, Unset):
            learning_rate = UNSET
        else:
            learning_rate = self.learning_rate

        weight_decay: float | None | Unset
        if isinstance(self.weight_decay, Unset):
            weight_decay = UNSET
        else:
            weight_decay = self.weight_decay

        goal: float | None | Unset
        if isinstance(self.goal, Unset):
            goal = UNSET
        else:
            goal = self.goal

        validation: float | None | Unset
        if isinstance(self.validation, Unset):
            validation = UNSET
        else:
            validation = self.validation

        effort = self.effort

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if method is not UNSET:
            field_dict["method"] = method
        if epochs is not UNSET:
            field_dict["epochs"] = epochs
        if learning_rate is not UNSET:
            field_dict["learning_rate"] = learning_rate
        if weight_decay is not UNSET:
            field_dict["weight_decay"] = weight_decay
        if goal is not UNSET:
            field_dict["goal"] = goal
        if validation is not UNSET:
            field_dict["validation"] = validation
        if effort is not UNSET:
            field_dict["effort"] = effort

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        _method = d.pop("method", UNSET)
        method: TrainerSettingsMethod | Unset
        if isinstance(_method, Unset):
            method = UNSET
        else:
            method = check_trainer_settings_method(_method)

        def _parse_epochs(data: object) -> int | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(int | None | Unset, data)

        epochs = _parse_epochs(d.pop("epochs", UNSET))

        def _parse_learning_rate(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        learning_rate = _parse_learning_rate(d.pop("learning_rate", UNSET))

        def _parse_weight_decay(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        weight_decay = _parse_weight_decay(d.pop("weight_decay", UNSET))

        def _parse_goal(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        goal = _parse_goal(d.pop("goal", UNSET))

        def _parse_validation(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        validation = _parse_validation(d.pop("validation", UNSET))

        effort = d.pop("effort", UNSET)

        trainer_settings = cls(
            method=method,
            epochs=epochs,
            learning_rate=learning_rate,
            weight_decay=weight_decay,
            goal=goal,
            validation=validation,
            effort=effort,
        )

        return trainer_settings
