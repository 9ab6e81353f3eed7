from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeVar, cast

from attrs import define as _attrs_define

from ..models.variable_scale import VariableScale, check_variable_scale
from ..models.variable_type import VariableType, check_variable_type
from ..types import UNSET, Unset

T = TypeVar("T", bound="Variable")


@_attrs_define
class Variable:
    """A real or integer variable, a choice among `values`, or a permutation.

    Attributes:
        type_ (VariableType | Unset): What values it takes. A permutation is an ordering of 0 to `size` - 1. Default:
            'real'.
        low (float | list[float | None] | list[list[float | None]] | None | Unset): The least value, included, or one
            for each element. Left out, there is no such bound.
        high (float | list[float | None] | list[list[float | None]] | None | Unset): The greatest value, included. Equal
            to `low`, it fixes the variable.
        guess (float | list[float | None] | list[list[float | None]] | list[str] | None | str | Unset): Where to start,
            and the size to expect. Give one for an unbounded variable that is far from 1
            in size.
        step (float | None | Unset): Allows only `low`, `low + step`, `low + 2*step` and so on.
        scale (VariableScale | Unset): With `log`, each power of ten gets the same attention. `low` must then be above
            0. Default: 'linear'.
        values (list[float | str] | list[float] | None | Unset): The options of a choice. Numbers have their order, and
            text has none.
        size (int | list[int] | None | Unset): Makes it a vector of this many elements or, given rows and columns, a
            matrix.
        when (None | str | Unset): In studies and plugins: a condition on other variables, without which this one is
            absent.
        each (bool | Unset): In a fit with a `group`: gives the variable a value for each group. Default: False.
    """

    type_: VariableType | Unset = "real"
    low: float | list[float | None] | list[list[float | None]] | None | Unset = UNSET
    high: float | list[float | None] | list[list[float | None]] | None | Unset = UNSET
    guess: float | list[float | None] | list[list[float | None]] | list[str] | None | str | Unset = UNSET
    step: float | None | Unset = UNSET
    scale: VariableScale | Unset = "linear"
    values: list[float | str] | list[float] | None | Unset = UNSET
    size: int | list[int] | None | Unset = UNSET
    when: None | str | Unset = UNSET
    each: bool | Unset = False

    def to_dict(self) -> dict[str, Any]:
        type_: str | Unset = UNSET
        if not isinstance(self.type_, Unset):
            type_ = self.type_

        low: float | list[float | None] | list[list[float | None]] | None | Unset
        if isinstance(self.low, Unset):
            low = UNSET
        elif isinstance(self.low, list):
            low = []
            for low_type_1_item_data in self.low:
                low_type_1_item: float | None
                low_type_1_item = low_type_1_item_data
                low.append(low_type_1_item)

        elif isinstance(self.low, list):
            low = []
            for low_type_2_item_data in self.low:
                low_type_2_item = []
                for low_type_2_item_item_data in low_type_2_item_data:
                    low_type_2_item_item: float | None
                    low_type_2_item_item = low_type_2_item_item_data
                    low_type_2_item.append(low_type_2_item_item)

                low.append(low_type_2_item)

        else:
            low = self.low

        high: float | list[float | None] | list[list[float | None]] | None | Unset
        if isinstance(self.high, Unset):
            high = UNSET
        elif isinstance(self.high, list):
            high = []
            for high_type_1_item_data in self.high:
                high_type_1_item: float | None
                high_type_1_item = high_type_1_item_data
                high.append(high_type_1_item)

        elif isinstance(self.high, list):
            high = []
            for high_type_2_item_data in self.high:
                high_type_2_item = []
                for high_type_2_item_item_data in high_type_2_item_data:
                    high_type_2_item_item: float | None
                    high_type_2_item_item = high_type_2_item_item_data
                    high_type_2_item.append(high_type_2_item_item)

                high.append(high_type_2_item)

        else:
            high = self.high

        guess: float | list[float | None] | list[list[float | None]] | list[str] | None | str | Unset
        if isinstance(self.guess, Unset):
            guess = UNSET
        elif isinstance(self.guess, list):
            guess = []
            for guess_type_1_item_data in self.guess:
                guess_type_1_item: float | None
                guess_type_1_item = guess_type_1_item_data
                guess.append(guess_type_1_item)

        elif isinstance(self.guess, list):
            guess = []
            for guess_type_2_item_data in self.guess:
                guess_type_2_item = []
                for guess_type_2_item_item_data in guess_type_2_item_data:
                    guess_type_2_item_item: float | None
                    guess_type_2_item_item = guess_type_2_item_item_data
                    guess_type_2_item.append(guess_type_2_item_item)

                guess.append(guess_type_2_item)

        elif isinstance(self.guess, list):
            guess = self.guess

        else:
            guess = self.guess

        step: float | None | Unset
        if isinstance(self.step, Unset):
            step = UNSET
        else:
            step = self.step

        scale: str | Unset = UNSET
        if not isinstance(self.scale, Unset):
            scale = self.scale

        values: list[float | str] | list[float] | None | Unset
        if isinstance(self.values, Unset):
            values = UNSET
        elif isinstance(self.values, list):
            values = self.values

        elif isinstance(self.values, list):
            values = []
            for values_type_0_type_1_item_data in self.values:
                values_type_0_type_1_item: float | str
                values_type_0_type_1_item = values_type_0_type_1_item_data
                values.append(values_type_0_type_1_item)

        else:
            values = self.values

        size: int | list[int] | None | Unset
        if isinstance(self.size, Unset):
            size = UNSET
        elif isinstance(self.size, list):
            size = self.size

        else:
            size = self.size

        when: None | str | Unset
        if isinstance(self.when, Unset):
            when = UNSET
        else:
            when = self.when

        each = self.each

        field_dict: dict[str, Any] = {}

        field_dict.update({})
        if type_ is not UNSET:
            field_dict["type"] = type_
        if low is not UNSET:
            field_dict["low"] = low
        if high is not UNSET:
            field_dict["high"] = high
        if guess is not UNSET:
            field_dict["guess"] = guess
        if step is not UNSET:
            field_dict["step"] = step
        if scale is not UNSET:
            field_dict["scale"] = scale
        if values is not UNSET:
            field_dict["values"] = values
        if size is not UNSET:
            field_dict["size"] = size
        if when is not UNSET:
            field_dict["when"] = when
        if each is not UNSET:
            field_dict["each"] = each

        return field_dict

    @classmethod
    def from_dict(cls: type[T], src_dict: Mapping[str, Any]) -> T:
        d = dict(src_dict)
        _type_ = d.pop("type", UNSET)
        type_: VariableType | Unset
        if isinstance(_type_, Unset):
            type_ = UNSET
        else:
            type_ = check_variable_type(_type_)

        def _parse_low(data: object) -> float | list[float | None] | list[list[float | None]] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                low_type_1 = []
                _low_type_1 = data
                for low_type_1_item_data in _low_type_1:

                    def _parse_low_type_1_item(data: object) -> float | None:
                        if data is None:
                            return data
                        return cast(float | None, data)

                    low_type_1_item = _parse_low_type_1_item(low_type_1_item_data)

                    low_type_1.append(low_type_1_item)

                return low_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, list):
                    raise TypeError()
                low_type_2 = []
                _low_type_2 = data
                for low_type_2_item_data in _low_type_2:
                    low_type_2_item = []
                    _low_type_2_item = low_type_2_item_data
                    for low_type_2_item_item_data in _low_type_2_item:

                        def _parse_low_type_2_item_item(data: object) -> float | None:
                            if data is None:
                                return data
                            return cast(float | None, data)

                        low_type_2_item_item = _parse_low_type_2_item_item(low_type_2_item_item_data)

                        low_type_2_item.append(low_type_2_item_item)

                    low_type_2.append(low_type_2_item)

                return low_type_2
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(float | list[float | None] | list[list[float | None]] | None | Unset, data)

        low = _parse_low(d.pop("low", UNSET))

        def _parse_high(data: object) -> float | list[float | None] | list[list[float | None]] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                high_type_1 = []
                _high_type_1 = data
                for high_type_1_item_data in _high_type_1:

                    def _parse_high_type_1_item(data: object) -> float | None:
                        if data is None:
                            return data
                        return cast(float | None, data)

                    high_type_1_item = _parse_high_type_1_item(high_type_1_item_data)

                    high_type_1.append(high_type_1_item)

                return high_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, list):
                    raise TypeError()
                high_type_2 = []
                _high_type_2 = data
                for high_type_2_item_data in _high_type_2:
                    high_type_2_item = []
                    _high_type_2_item = high_type_2_item_data
                    for high_type_2_item_item_data in _high_type_2_item:

                        def _parse_high_type_2_item_item(data: object) -> float | None:
                            if data is None:
                                return data
                            return cast(float | None, data)

                        high_type_2_item_item = _parse_high_type_2_item_item(high_type_2_item_item_data)

                        high_type_2_item.append(high_type_2_item_item)

                    high_type_2.append(high_type_2_item)

                return high_type_2
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(float | list[float | None] | list[list[float | None]] | None | Unset, data)

        high = _parse_high(d.pop("high", UNSET))

        def _parse_guess(data: object) -> float | list[float | None] | list[list[float | None]] | list[str] | None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                guess_type_1 = []
                _guess_type_1 = data
                for guess_type_1_item_data in _guess_type_1:

                    def _parse_guess_type_1_item(data: object) -> float | None:
                        if data is None:
                            return data
                        return cast(float | None, data)

                    guess_type_1_item = _parse_guess_type_1_item(guess_type_1_item_data)

                    guess_type_1.append(guess_type_1_item)

                return guess_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, list):
                    raise TypeError()
                guess_type_2 = []
                _guess_type_2 = data
                for guess_type_2_item_data in _guess_type_2:
                    guess_type_2_item = []
                    _guess_type_2_item = guess_type_2_item_data
                    for guess_type_2_item_item_data in _guess_type_2_item:

                        def _parse_guess_type_2_item_item(data: object) -> float | None:
                            if data is None:
                                return data
                            return cast(float | None, data)

                        guess_type_2_item_item = _parse_guess_type_2_item_item(guess_type_2_item_item_data)

                        guess_type_2_item.append(guess_type_2_item_item)

                    guess_type_2.append(guess_type_2_item)

                return guess_type_2
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, list):
                    raise TypeError()
                guess_type_4 = cast(list[str], data)

                return guess_type_4
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(float | list[float | None] | list[list[float | None]] | list[str] | None | str | Unset, data)

        guess = _parse_guess(d.pop("guess", UNSET))

        def _parse_step(data: object) -> float | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(float | None | Unset, data)

        step = _parse_step(d.pop("step", UNSET))

        _scale = d.pop("scale", UNSET)
        scale: VariableScale | Unset
        if isinstance(_scale, Unset):
            scale = UNSET
        else:
            scale = check_variable_scale(_scale)

        def _parse_values(data: object) -> list[float | str] | list[float] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                values_type_0_type_0 = cast(list[float], data)

                return values_type_0_type_0
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            try:
                if not isinstance(data, list):
                    raise TypeError()
                values_type_0_type_1 = []
                _values_type_0_type_1 = data
                for values_type_0_type_1_item_data in _values_type_0_type_1:

                    def _parse_values_type_0_type_1_item(data: object) -> float | str:
                        return cast(float | str, data)

                    values_type_0_type_1_item = _parse_values_type_0_type_1_item(values_type_0_type_1_item_data)

                    values_type_0_type_1.append(values_type_0_type_1_item)

                return values_type_0_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(list[float | str] | list[float] | None | Unset, data)

        values = _parse_values(d.pop("values", UNSET))

        def _parse_size(data: object) -> int | list[int] | None | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            try:
                if not isinstance(data, list):
                    raise TypeError()
                size_type_1 = cast(list[int], data)

                return size_type_1
            except (TypeError, ValueError, AttributeError, KeyError):
                pass
            return cast(int | list[int] | None | Unset, data)

        size = _parse_size(d.pop("size", UNSET))

        def _parse_when(data: object) -> None | str | Unset:
            if data is None:
                return data
            if isinstance(data, Unset):
                return data
            return cast(None | str | Unset, data)

        when = _parse_when(d.pop("when", UNSET))

        each = d.pop("each", UNSET)

        variable = cls(type_=type_, low=low, high=high, guess=guess, step=step, scale=scale, values=values, size=size, when=when, each=each)

        return variable
