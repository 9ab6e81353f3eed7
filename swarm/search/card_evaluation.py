"""Evaluating a search's formulas on a GPU, for the batches where that pays."""

from typing import TYPE_CHECKING, Any

import numpy as np

from swarm.arrays import Floats

if TYPE_CHECKING:
    from swarm.search.loop import Search

_LATENCY = 6e5  # the nanoseconds that a GPU takes over the smallest batch
_COPY_NANOSECONDS = 1.0  # for a number to reach the card


def evaluate(search: "Search", values: Floats) -> Floats:
    """The objective's results. A swarm that needs nothing else from the host joins them there."""
    objective, swarm, count = search.objective, search.plain_swarm, values.shape[1]
    assert objective.formulas
    program, offload = objective.formulas.program, objective.formulas.offload
    work = count * program.nanoseconds + (swarm.nanoseconds if swarm else 0)
    latency = _LATENCY + (0 if swarm else values.size * _COPY_NANOSECONDS)
    # An optimiser that can stop by itself may need nothing like its budget.
    steady = search.optimizer and not search.optimizer.stops_itself
    foreseen = steady and search.fraction and not search.stop.seconds
    repeats = search.iterations * (1 / search.fraction - 1) if foreseen else 1
    backend: Any = offload.choose(work, latency, repeats)
    if backend is None:
        return objective.function(np.asarray(values))
    if swarm and values is swarm.positions:
        from swarm.gpu.swarms import adopt

        adopt(swarm)
        values = swarm.positions
    results: Floats = backend(values)
    return results if objective.count > 1 else results[0]
