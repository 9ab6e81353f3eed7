"""Running a kernel's own source somewhere else: on a GPU, or in Python over threads.

So each algorithm is written once, and only the few functions that know the hardware are replaced.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

IN_PYTHON = {
    "math": SimpleNamespace(**{name: getattr(np, name, x) for name, x in vars(math).items()})
}
"""For a kernel that Python runs. NumPy answers NaN as a kernel does, where `math` would raise."""


class Rebinding:
    """Copies functions, and the kernels that they call, with some global names replaced."""

    def __init__(
        self, names: Mapping[str, object], wrap: Callable[[Any], Any] = lambda function: function
    ) -> None:
        """`wrap` is applied to each kernel that is called."""
        self._names, self._wrap = names, wrap
        self._copies: dict[tuple[object, ...], Any] = {}

    def __call__(self, function: Any, **names: object) -> Any:
        """A plain copy of `function`. `names` are replaced for this copy alone."""
        return _copy(*self._bound(function, {**self._names, **names}))

    def piece(self, function: Any, **names: object) -> Any:
        """A copy for other copies to call. Equal ones are one, and so are compiled once."""
        source, scope = self._bound(function, {**self._names, **names})
        if (key := (source, *map(id, scope.values()))) not in self._copies:
            self._copies[key] = self._wrap(_copy(source, scope))
        return self._copies[key]

    def _bound(self, function: Any, names: dict[str, object]) -> tuple[Any, dict[str, object]]:
        source, scope = getattr(function, "py_func", function), {}
        for name in _names_in(source.__code__):
            if name in names:
                scope[name] = names[name]
            elif hasattr(found := source.__globals__.get(name), "py_func"):
                scope[name] = self.piece(found, **names)
        return source, scope


def _copy(source: Any, scope: Mapping[str, object]) -> Any:
    copy = FunctionType(source.__code__, source.__globals__ | scope, argdefs=source.__defaults__)
    copy.__qualname__ = source.__qualname__
    return copy


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
