"""The decorators that compile our numerics, and their cache on disk.

All use of Numba's private parts is here, which is why pyproject.toml caps its version.
"""

import gc
import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import llvmlite.ir as ir
import numba
from filelock import FileLock
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.types.misc import unliteral
from numba.extending import get_cython_function_address, intrinsic
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

# Full fastmath would delete the NaN checks. Without reference counts (`_nrt`) a call costs half.
_FLAGS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,
    "_nrt": False,
}
# Left alone LLVM unrolls to 32 lanes, and runs most of a loop over 30 points one at a time.
_SHORT, _WHOLE = (1, True), (2, False)
_ROOT = Path(__file__).parents[2]
_compile_seconds, _depth = 0.0, 0
_listeners: list[Callable[[], object]] = []


def kernel(function: Function) -> Function:
    """Compile on first call, and cache. The function may not allocate or return an array."""
    return _cached(function)


def allocating_kernel(function: Function) -> Function:
    """A `kernel` that may allocate, and so may also call BLAS and LAPACK."""
    return _cached(function, _nrt=True)


def padded_kernel(function: Function) -> Function:
    """A `kernel` whose loops are long or cover whole vectors, and so need no masks."""
    return _cached(function, _WHOLE)


def inline(function: Function) -> Function:
    """A piece of other kernels, which Python cannot call."""
    return cast(Function, _jit(function, forceinline=True, no_cpython_wrapper=True, **_FLAGS))


def reduction(function: Function) -> Function:
    """A piece of other kernels whose sums may be reordered, so that they vectorise."""
    flags = _FLAGS | {"fastmath": {"contract", "reassoc", "nsz"}}
    return cast(Function, _jit(function, no_cpython_wrapper=True, **flags))


def printed_kernel(function: Any) -> Any:
    """A kernel that has no file, and so no cache. It rounds after every operation of its own."""
    return _tuned(numba.njit(function, **_FLAGS | {"fastmath": False, "_nrt": True}), _WHOLE)


def address_of(kernel: Any, *arguments: object) -> int:
    """Where a kernel is, as compiled for arguments like these."""
    signature = tuple(map(numba.typeof, arguments))
    kernel.compile(signature)
    compiled = kernel.overloads[signature]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _call_first_field(_: Any, fields: Any) -> Any:
    signature, nothing = tuple(fields)[1:], numba.types.none
    assert all(getattr(kind, "layout", "C") == "C" for kind in signature)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        address, *rest = (builder.extract_value(arguments[0], i) for i in range(len(fields)))
        prototype = context.call_conv.get_function_type(nothing, signature)
        function = builder.inttoptr(address, prototype.as_pointer())
        context.call_conv.call_function(builder, function, nothing, signature, rest)
        return context.get_dummy_value()

    return nothing(fields), emit


call_first_field = intrinsic(_call_first_field)
"""In a kernel, this takes a tuple of an `address_of` and exactly the arguments that it is for, and
makes that call."""


def special_address(name: str) -> int:
    """Where the function that `scipy.special.cython_special` exports as `name` is."""
    return int(get_cython_function_address("scipy.special.cython_special", name))


def _call_cython(_: Any, address: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind, flag = context.get_value_type(number), ir.IntType(32)
        pointer = ir.FunctionType(kind, [kind, flag]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], pointer), [arguments[1], flag(0)])

    return number(address, number), emit


call_cython = intrinsic(_call_cython)
"""In a kernel, `call_cython(address, x)` calls a Cython function of one real or complex number.
By address, since Numba cannot cache a kernel that names one."""


def clock() -> float:
    """Seconds on a clock that stands still while kernels are compiled or loaded."""
    return perf_counter() - _compile_seconds


@contextmanager
def compiling() -> Iterator[None]:
    """Keep other threads from compiling, and stop the `clock`."""
    global _compile_seconds, _depth
    with global_compiler_lock:
        paused, _depth = clock(), _depth + 1
        try:
            yield
        finally:
            _compile_seconds, _depth = perf_counter() - paused, _depth - 1


def is_compiling() -> bool:
    return _depth > 0


def on_compile(listener: Callable[[], object]) -> None:
    """Call `listener` whenever a kernel is not in the cache and has to be compiled."""
    _listeners.append(listener)


def _jit(function: Callable[..., Any], **flags: object) -> Any:
    """`numba.njit`, except that a constant argument does not get a compiled version of its own."""
    dispatcher = numba.njit(function, **flags)
    typed = dispatcher.get_call_template
    dispatcher.get_call_template = lambda types, named: typed(tuple(map(unliteral, types)), named)
    return dispatcher


def _cached(function: Function, style: tuple[int, bool] = _SHORT, **flags: bool) -> Function:
    # Numba's cache misses edits to a callee in another file, so the folder's name covers those.
    sources = sorted(_imported(function.__module__))
    digest = hashlib.sha256("".join(map(_source, sources)).encode()).hexdigest()[:16]
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder() / digest)
    try:
        dispatcher = _jit(function, cache=True, **_FLAGS | flags)
    finally:
        numba.config.CACHE_DIR = usual
    # Two processes that compile one kernel at once can corrupt its cache entry.
    lock = FileLock(_cache_folder() / digest / f"{function.__name__}.lock")

    def load(signature: object, context: object) -> object:
        # Numba's own would first import its whole compiler, and SciPy's linear algebra.
        rtsys.initialize(context)
        return dispatcher._cache._load_overload(signature, context)

    dispatcher._cache.load_overload = load
    return cast(Function, _tuned(dispatcher, style, lock))


def _tuned(dispatcher: Any, style: tuple[int, bool], lock: FileLock | None = None) -> Any:
    load_or_compile, compile_anew = dispatcher.compile, dispatcher._compiler.compile

    def locked(signature: object) -> object:
        with compiling(), lock or nullcontext():
            return load_or_compile(signature)

    def tuned(*types: object) -> object:
        for listener in _listeners if lock else ():
            listener()
        with _quickly(), _vectorising(*style):
            return compile_anew(*types)

    dispatcher.compile, dispatcher._compiler.compile = locked, tuned
    return dispatcher


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """The code of one function. A piece of a kernel is optimised only as part of that kernel.

    Numba would also optimise each piece alone and make machine code of it, which nothing runs.
    """

    def _is_piece(self) -> bool:
        callable_from_python = (
            function.name.startswith("_ZN7cpython") and function.linkage == llvm.Linkage.external
            for function in self._final_module.functions
        )
        from_cache = self._disable_inspection
        return not from_cache and not any(callable_from_python)

    def _optimize_final_module(self) -> None:
        if not self._is_piece():
            super()._optimize_final_module()

    def _finalize_specific(self) -> None:
        if self._is_piece():
            self._finalized = True
            self._get_module_for_linking()  # This keeps a copy for the kernels to link.
            for function in self.get_defined_functions():
                function.linkage = "available_externally"
        super()._finalize_specific()


@contextmanager
def _quickly() -> Iterator[None]:
    """Compile with `_Library`, and with no collections, which would take a tenth of the time."""
    codegen = cpu_target.target_context.codegen()
    usual, collecting = codegen._library_class, gc.isenabled()
    codegen._library_class = _Library
    gc.disable()
    try:
        yield
    finally:
        codegen._library_class = usual
        if collecting:
            gc.enable()


_styles = [(0, False)]
"""LLVM's defaults, then the style of each kernel that is compiling, outermost first."""


@contextmanager
def _vectorising(interleave: int, masks: bool) -> Iterator[None]:
    """Have LLVM take `interleave` vectors a step and, with `masks`, mask a loop's last vector."""
    _styles.append((interleave, masks))
    _apply_style()
    try:
        yield
    finally:
        _styles.pop()
        _apply_style()


def _apply_style() -> None:
    interleave, masks = _styles[-1]
    masks &= numba.config.CPU_NAME is None and llvm.get_host_cpu_features().get("avx512f", False)
    ending = "predicate-else-scalar-epilogue" if masks else "scalar-epilogue"
    llvm.set_option("swarm", f"-force-vector-interleave={interleave}")
    llvm.set_option("swarm", "-vectorize-memory-check-threshold=2000")  # a fused loop has many rows
    llvm.set_option("swarm", f"-prefer-predicate-over-epilogue={ending}")


@cache
def _cache_folder() -> Path:
    folder = Path(os.environ.get("SWARMD_CACHE_DIR") or user_cache_path("swarmd")) / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        message = f"cannot cache kernels in {folder}; set SWARMD_CACHE_DIR to a writable folder"
        raise OSError(message) from error
    return folder


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split("."))
    if not module.startswith("swarm"):
        path = Path(str(sys.modules[module].__file__))
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return file.read_text(encoding="utf-8")


@cache
def _imported(module: str) -> frozenset[str]:
    """`module` and every module of ours that it imports from, however indirectly."""
    found, waiting = set(), [module]
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += re.findall(r"^from (swarm\.[\w.]+) import", _source(name), re.MULTILINE)
    return frozenset(found)
