from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.network_settings_activation_type_0 import NetworkSettingsActivationType0, check_network_settings_activation_type_0
from ..models.network_settings_output_type_0 import NetworkSettingsOutputType0, check_network_settings_output_type_0
from ..models.network_settings_scaling_type_0 import NetworkSettingsScalingType0, check_network_settings_scaling_type_0
from ..models.network_settings_type import NetworkSettingsType, check_network_settings_type
from ..types import UNSET, Unset

T = TypeVar("T", bound="NetworkSettings")


@_attrs_define
class NetworkSettings:
    """The network's shape. With no more than `type`, several networks are tried and blended. Any
    other setting gives a single network.

        Attributes:
            type_ (NetworkSettingsType | Unset): `mlp` is a multilayer perceptron, and `rbf` is one layer of radial basis
                functions. Where
                only one network is trained, `auto` is `mlp`, or `rbf` in a forecast. Default: 'auto'.
            hidden (list[int] | None | Unset): The number of units in each hidden layer.
            activation (NetworkSettingsActivationType0 | None | Unset): The function of a perceptron's hidden units. By
                default it is `tanh`, or `relu` if the
                trainer is `adam`.
            bypass (bool | None | Unset): Whether a perceptron also links its inputs straight to its outputs.
            output (NetworkSettingsOutputType0 | None | Unset): For classes: `softmax`, or `logistic` outputs coded 0.1 and
                0.9 (the default for `lm`).
            scaling (NetworkSettingsScalingType0 | None | Unset): How the inputs and the target are scaled: to unit variance
                (`standard`), to [-1, 1]
                (`symmetric`) or to [0, 1] (`unit`).
            bound (float | None | Unset): An optimiser searches weights within ± this; by default 1.
    """

    type_: NetworkSettingsType | Unset = "auto"
    hidden: list[int] | None | Unset = UNSET
    activation: NetworkSettingsActivationType0 | None | Unset = UNSET
    bypass: bool | None | Unset = UNSET
    output: NetworkSettingsOutputType0 | None | Unset = UNSET
    scaling: NetworkSettingsScalingType0 | None | Unset = UNSET
    bound: float | None | Unset = UNSET

    def to_dict(self) -> dict[str, Any]:
        type_: str | Unset = UNSET
        if not isinstance(self.type_, Unset):
            type_ = self.type_

        hidden: list[int] | None | Unset
        if isinstance(self.hidden, Unset):
            hidden = UNSET
        elif isinstance(self.hidden, list):
            hidden = self.hidden

        else:
            hidden = self.hidden

        activation: None | str | Unset
        if isinstance(self.activation, Unset):
            activation = UNSET
        elif isinstance(self.activation, str):
            activation = self.activation
        else:
            activation = self.activation

        bypass: bool | None | Unset
        if isinstance(self.bypass, Unset):
            bypass = UNSET
        else:
            bypass = self.bypass

        output: None | str | Unset
        if isinstance(self.output, Unset):
            output = UNSET
        elif isinstance(self.output, str):
            output = self.output
        else:
            output = self.output

        scaling: None | str | Unset
        if isinstance(self.scaling, Unset):
            scaling = UNSET
        elif isinstance(self.scaling, str):
            scaling = self.scaling
        else:
            scaling = self.scaling

        bound: float | None | Unset
        if isinstance(self.bound, Unset):
            bound = UNSET
        else:
            bound = self.bound

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if type_ is not UNSET:
            field_dict["type"] = type_
        if hidden is not UNSET:
            field_dict["hidden"] = hidden
        if activation is not UNSET:
            field_dict["activation"] = activation
        if bypass is not UNSET:
            field_dict["bypass"] = bypass
        if output is not UNSET:
            field_dict["output"] = output
        if scaling is not UNSET:
            field_dict["scaling"] = scaling
        if bound is not UNSET:
            field_dict["bound"] = bound

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        _type_ = d.pop("type", UNSET)
        type_: NetworkSettingsType | Unset
        if isinstance(_type_, Unset):
            type_ = UNSET
        else:
            type_ = check_network_settings_type(_type_)

        def _parse_hidden(data: object) -> list[int] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                hidden_type_0 = cast(list[int], data)

                return hidden_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[int] | None | Unset, data)

        hidden = _parse_hidden(d.pop("hidden", UNSET))

        def _parse_activation(data: object) -> NetworkSettingsActivationType0 | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                activation_type_0 = check_network_settings_activation_type_0(data)

                return activation_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(NetworkSettingsActivationType0 | None | Unset, data)

        activation = _parse_activation(d.pop("activation", UNSET))

        def _parse_bypass(data: object) -> bool | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(bool | None | Unset, data)

        bypass = _parse_bypass(d.pop("bypass", UNSET))

        def _parse_output(data: object) -> NetworkSettingsOutputType0 | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                output_type_0 = check_network_settings_output_type_0(data)

                return output_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(NetworkSettingsOutputType0 | None | Unset, data)

        output = _parse_output(d.pop("output", UNSET))

        def _parse_scaling(data: object) -> NetworkSettingsScalingType0 | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, str):
                    raise TypeError()
                scaling_type_0 = check_network_settings_scaling_type_0(data)

                return scaling_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(NetworkSettingsScalingType0 | None | Unset, data)

        scaling = _parse_scaling(d.pop("scaling", UNSET))

        def _parse_bound(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        bound = _parse_bound(d.pop("bound", UNSET))

        network_settings = cls(
            type_=type_, hidden=hidden, activation=activation, bypass=bypass, output=output, scaling=scaling, bound=bound
        )

        return network_settings
