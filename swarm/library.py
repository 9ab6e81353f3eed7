"""`swarm.minimize`: the service's search, in your own process."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from swarm.arrays import Floats
from swarm.errors import InputError, within
from swarm.formula.compiler import Compiler
from swarm.gpu.offload import device_from_environment, run_on
from swarm.optimizers import choose
from swarm.search.constraints import Constraints
from swarm.search.diagnostics import warnings_of
from swarm.search.loop import Search, Stop
from swarm.search.objective import Objective
from swarm.search.space import LARGEST_BOUND, Space


@dataclass(frozen=True)
class Minimum:
    x: Floats
    value: float
    evaluations: int
    feasible: bool
    stopped_by: str
    bound: float | None
    """Where one is known, the value that no feasible point can beat."""
    warnings: list[str]
    device: str


def minimize(
    function: str | Callable[[Floats], ArrayLike],
    bounds: ArrayLike,
    algorithm: str = "auto",
    evaluations: int | None = None,
    seed: int | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    constraints: Sequence[str] = (),
    start: ArrayLike | None = None,
    **stop: float,
) -> Minimum:
    """Minimise a formula in the vector `x`, or a function from an `(n, d)` array to `n` values.

    `bounds` holds a `(low, high)` pair per variable, infinite for no bound. `constraints` are
    formulas in `x`, and `start` is one or more points to try first. Other keywords are stop rules:
    `iterations`, `seconds`, `target` and `stall`. Bad input raises `InputError`, a `ValueError`.
    """
    seed = secrets.randbits(32) if seed is None else int(seed)
    given = function, _space(bounds), algorithm, params or {}, constraints, start, seed
    rules = Stop.parse({"evaluations": evaluations, **stop})
    search, usage = run_on(device_from_environment(), lambda: _search(*given, rules).run())
    found = search.checked().incumbent
    ending = str(search.stopped_by), search.bound, warnings_of(search) + usage.warnings
    best = found.best, found.value, found.evaluations, not found.violation
    return Minimum(*best, *ending, usage.device)


def _search(
    function: str | Callable[[Floats], ArrayLike], space: Space, algorithm: str,
    params: Mapping[str, Any], constraints: Sequence[str], start: ArrayLike | None, seed: int,
    stop: Stop,
) -> Search:  # fmt: skip
    compiler = Compiler(space.shapes)
    with within("function"):
        if isinstance(function, str):
            objective = Objective.of_formulas(space, compiler, [compiler.scalar(function)])
        else:
            objective = Objective(space, _by_rows(function))
    with within("constraints"):
        sparse = algorithm == "auto" and isinstance(function, str)
        limits = Constraints(constraints, compiler, space, sparse) if constraints else None
    with within("start"):
        points = [] if start is None else [space.flatten({"x": x}) for x in np.atleast_2d(start)]
    objective, starts = replace(objective, constraints=limits), np.array(points).T.copy()
    return Search(objective, *choose(algorithm, params), stop, seed, starts if points else None)


def _space(bounds: ArrayLike) -> Space:
    pairs = np.asarray(bounds, dtype=np.float64)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs):
        raise InputError("expected a (low, high) pair for each variable", "bounds")
    lower, upper = pairs.T
    tame = (abs(pairs) <= LARGEST_BOUND) | (pairs == [-np.inf, np.inf])
    if (wrong := ~((lower <= upper) & tame.all(axis=1))).any():
        message = f"expected low <= high, each infinite or within ±{LARGEST_BOUND:g}"
        raise InputError(message, f"bounds.{wrong.argmax()}")
    return Space.of_box(lower, upper)


def _by_rows(function: Callable[[Floats], ArrayLike]) -> Callable[[Floats], Floats]:
    def batch(values: Floats) -> Floats:
        # A copy, so that a function that keeps or changes its argument does no harm.
        results = np.array(function(values.T.copy()), dtype=np.float64).ravel()
        if len(results) != values.shape[1]:
            message = f"it gave {len(results)} values for {values.shape[1]} points, one per row"
            raise InputError(message, "function")
        return results

    return batch
