"""One variable, as users describe it."""

import math
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveInt, field_validator, model_validator

from swarm.arrays import Floats
from swarm.errors import InputError
from swarm.schema import Schema

LARGEST_BOUND = 1e100
LARGEST_INTEGER = 2.0**51
Numbers = float | list[float | None] | list[list[float | None]]
_FIELDS_OF = {
    "choice": {"values", "guess"},
    "permutation": {"guess"},
    **dict.fromkeys(("real", "integer"), frozenset({"low", "high", "guess", "step"})),
}


class Variable(Schema):
    """A real or integer variable, a choice among `values`, or a permutation."""

    type: Literal["real", "integer", "choice", "permutation"] = "real"
    """What values it takes. A permutation is an ordering of 0 to `size` - 1."""
    low: Numbers | None = None
    """The least value, included, or one for each element. Left out, there is no such bound."""
    high: Numbers | None = None
    """The greatest value, included. Equal to `low`, it fixes the variable."""
    guess: Numbers | str | list[str] | None = None
    """Where to start, and the size to expect. Give one for an unbounded variable that is far from 1
    in size."""
    step: float | None = Field(None, gt=0)
    """Allows only `low`, `low + step`, `low + 2*step` and so on."""
    scale: Literal["linear", "log"] = "linear"
    """With `log`, each power of ten gets the same attention. `low` must then be above 0."""
    values: list[float] | list[str | float] | None = Field(None, min_length=1, max_length=100_000)
    """The options of a choice. Numbers have their order, and text has none."""
    size: PositiveInt | Annotated[list[PositiveInt], Field(min_length=1, max_length=2)] | None = (
        None
    )
    """Makes it a vector of this many elements or, given rows and columns, a matrix."""
    when: str | None = Field(None, max_length=2_000)
    """In studies and plugins: a condition on other variables, without which this one is absent."""
    each: bool = False
    """In a fit with a `group`: gives the variable a value for each group."""

    @model_validator(mode="before")
    @classmethod
    def _allow_blank(cls, data: Any) -> Any:
        return {} if data is None else data

    @field_validator("low", "high", "guess", "values", "size", mode="wrap")
    @classmethod
    def _one_message(cls, value: Any, handler: Any, info: Any) -> Any:
        """In place of a message for each form that the field may take."""
        try:
            return handler(value)
        except ValueError:
            wanted = {
                "values": "a list of 1 to 100,000 numbers or labels",
                "size": "a whole number above 0, or two of them for a matrix",
            }.get(info.field_name, "a finite number, or a list with one for each element")
            raise InputError(f"expected {wanted}, not {value!r:.40}") from None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.values is not None and self.type != "choice":
            raise InputError("values go with type: choice", "values")
        for field in {"low", "high", "step"} - _FIELDS_OF[self.type]:
            if getattr(self, field) is not None:
                raise InputError(f"a {self.type} has no {field}", field)
        if self.scale == "log" and (self.step or "low" not in _FIELDS_OF[self.type]):
            raise InputError("only a real or integer with no step has a log scale", "scale")
        if self.type == "choice" and self.values is None:
            raise InputError("a choice needs its values", "values")
        if self.type == "permutation" and (self.size is None or len(self.shape) > 1):
            raise InputError("a permutation needs the number of its elements", "size")
        if "low" in _FIELDS_OF[self.type]:
            self._check_bounds()
        if self.guess is not None:
            self._check_guess()
        return self

    def _check_bounds(self) -> None:
        low, high = np.broadcast_arrays(self._given("low"), self._given("high"))
        if (wrong := low > high).any():
            raise InputError(f"low ({low[wrong][0]:g}) is above high ({high[wrong][0]:g})", "low")
        largest = LARGEST_INTEGER if self.type == "integer" else LARGEST_BOUND
        if (abs(low) > largest).any() or (abs(high) > largest).any():
            raise InputError(f"bounds must lie within ±{largest:g}; leave a bound out to have none")
        if self.scale == "log" and ((low <= 0).any() or (high <= 0).any()):
            raise InputError("a log scale needs low above 0", "low")
        if self.type == "integer" and (wrong := np.ceil(low) > high).any():
            raise InputError(f"no integer lies between {low[wrong][0]:g} and {high[wrong][0]:g}")
        if self.step is None:
            return
        if np.isnan(low).any():
            raise InputError("steps are counted from low, so give it", "low")
        if self.type == "integer" and (self.step % 1 or (low % 1).any()):
            raise InputError("an integer's low and step are whole numbers", "step")
        if (high - low > LARGEST_INTEGER * self.step).any():
            raise InputError("the step is too small for these bounds; leave it out", "step")

    def _check_guess(self) -> None:
        guess = self._given("guess")
        if self.type == "permutation":
            if guess.shape != self.shape or (np.sort(guess) != np.arange(guess.size)).any():
                raise InputError(f"expected an ordering of 0 to {self.count - 1}", "guess")
        elif self.type == "choice":
            if not (self.labels or np.isin(guess, np.array(self.values)).all()):
                raise InputError("the guess must be one of the values", "guess")
        elif (guess < self._given("low")).any() or (guess > self._given("high")).any():
            raise InputError("the guess lies outside the bounds", "guess")
        elif (abs(guess) > LARGEST_BOUND).any() or (self.scale == "log" and (guess <= 0).any()):
            raise InputError(f"expected at most {LARGEST_BOUND:g}, above 0 on a log scale", "guess")

    @property
    def shape(self) -> tuple[int, ...]:
        """As `size` says or, with none, as the lists among the bounds and the guess."""
        if self.size is not None:
            return (self.size,) if isinstance(self.size, int) else tuple(self.size)
        lists = [x for x in (self.low, self.high, self.guess) if isinstance(x, list)]
        return max((np.array(x, object).shape for x in lists), key=len, default=())

    @property
    def count(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def labels(self) -> list[str | float]:
        """The options of a choice that has text among them. Its value is held as a position."""
        text = any(isinstance(value, str) for value in self.values or ())
        return list(dict.fromkeys(self.values or ())) if text else []

    def elements(self, field: Literal["low", "high", "guess"]) -> Floats:
        """A field's number for each element, flat; NaN where none is given."""
        elements = np.empty(self.shape)
        elements[...] = self._given(field)
        return elements.ravel()

    def numbers(self, given: Any) -> Floats:
        """A value of this variable as it is held: labels become their positions."""
        try:
            if labels := self.labels:
                return np.asarray(
                    np.vectorize(labels.index, otypes=[float])(np.array(given, object))
                )
            return np.array(given, dtype=np.float64)
        except (TypeError, ValueError):
            options = ", ".join(map(str, self.labels[:30]))
            wanted = f"one of {options}" if options else "numbers"
            raise InputError(f"expected {wanted}, not {given!r:.40}") from None

    def _given(self, field: str) -> Floats:
        if (given := getattr(self, field)) is None:
            return np.array(math.nan)
        try:
            numbers = self.numbers(given)
        except InputError as error:
            raise InputError(error.message, field) from None
        if numbers.shape and (not numbers.size or numbers.shape != self.shape[-numbers.ndim :]):
            size = " × ".join(map(str, self.shape))
            raise InputError(f"expected one number, or a list of {size or 'some'}", field)
        return numbers

    def number_type(self) -> np.dtype[Any]:
        """A choice among whole numbers gives ints, as an index or a count needs."""
        numbers = [] if self.labels else [float(value) for value in self.values or ()]
        whole = all(value.is_integer() and abs(value) <= 2**53 for value in numbers)
        return np.dtype(int if self.type != "real" and whole else float)
