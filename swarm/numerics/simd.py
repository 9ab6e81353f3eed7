"""A value of sixteen doubles that kernels hold in vector registers.

LLVM vectorises long loops, but not a sparse matrix's short and irregular ones. With this type a
kernel says itself that sixteen lanes go together. `load` and `store` move row number `row` of a
contiguous array, counted in sixteens; `+ - * /` take two such values, or one and a number.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

from swarm.arrays import Floats, aligned
from swarm.numerics.kernel import inline

LANES = 16
"""Twice the widest registers, so that one half is worked on while the other waits for memory."""
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _DOUBLES))


def rows(*shape: int) -> Floats:
    """Zeros of `shape` by `LANES`, starting on a cache line."""
    return aligned(LANES * int(np.prod(shape))).reshape(*shape, LANES)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array, row = signature.args[:2]
    assert (array.layout, array.dtype) == ("C", types.float64)
    data = context.make_array(array)(context, builder, arguments[0]).data
    place = context.cast(builder, arguments[1], row, types.int64)
    return builder.gep(builder.bitcast(data, _DOUBLES.as_pointer()), [place])


def _load(_: Any, array: Any, row: Any) -> Any:
    return _lanes(array, row), lambda *call: call[1].load(_address(*call), align=8)


def _store(_: Any, array: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return types.none(array, row, _lanes), emit


def _widened(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """The arguments, with each number repeated in every lane."""
    values = []
    for kind, value in zip(signature.args, arguments, strict=True):
        if kind != _lanes:
            number = context.cast(builder, value, kind, types.float64)
            first = builder.insert_element(_DOUBLES(None), number, ir.IntType(32)(0))
            value = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
        values.append(value)
    return values


def _spread(_: Any, number: Any) -> Any:
    return _lanes(number), lambda *call: _widened(*call)[0]


def _binary(emit: Callable[..., Any]) -> Any:
    def typed(_: Any, left: Any, right: Any) -> Any:
        return _lanes(left, right), lambda *call: emit(call[1], *_widened(*call))

    return intrinsic(typed)


def _define(operators: tuple[Any, Any], instruction: str) -> None:
    apply = _binary(lambda builder, *pair: getattr(builder, instruction)(*pair, flags=["contract"]))

    def choose(left: Any, right: Any) -> Any:
        def operation(left: Any, right: Any) -> Any:
            return apply(left, right)

        return operation if _lanes in (left, right) else None

    for symbol in operators:
        overload(symbol, jit_options={"forceinline": True, "_nrt": False})(choose)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul, operator.imul), "fmul")
_define((operator.truediv, operator.itruediv), "fdiv")


def _product_or_zero(builder: Any, a: Any, b: Any) -> Any:
    zero = _DOUBLES(None)
    either = builder.or_(*(builder.fcmp_ordered("==", factor, zero) for factor in (a, b)))
    return builder.select(either, zero, builder.fmul(a, b))


load, store, spread = intrinsic(_load), intrinsic(_store), intrinsic(_spread)
larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
"""The greater of two values in each lane; the second where either is NaN."""
chained = _binary(_product_or_zero)
"""The product, which is 0 where either factor is, even times NaN or infinity."""


@inline
def spread_row(array: Floats, row: int, number: float) -> None:
    store(array, row, spread(number))
