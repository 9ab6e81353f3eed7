"""Running the integrator on as many threads as pay. Each solution owes nothing to the others."""

from functools import partial

import numpy as np

from swarm import threads
from swarm.arrays import copy_buffers
from swarm.numerics.simd import LANES, rows
from swarm.ode.integrator import Records, Solutions, Stops, integrate
from swarm.ode.step_control import ROUGH, Lanes
from swarm.ode.system import System


class Integrator:
    """For solutions with sensitivities, or for those without."""

    lanes = LANES

    def __init__(self, system: System, sensitive: bool, nanoseconds: float) -> None:
        """`nanoseconds` is about what one rough solution takes."""
        lanes = Lanes(np.zeros(LANES, np.int64), rows(system.size), rows(1), rows(1))
        buffers = system.stepper, system.tangents if sensitive else system.no_tangents, lanes
        self._buffers = threads.per_thread(partial(copy_buffers, buffers))
        self._rough = nanoseconds

    def nanoseconds(self, tolerance: float) -> float:
        """About what one solution takes. The method is of fifth order."""
        return float(self._rough * (ROUGH / tolerance) ** 0.2)

    def __call__(
        self, solutions: Solutions, stops: Stops, records: Records, tolerance: float, fresh: bool
    ) -> None:
        def part(start: int, stop: int) -> None:
            own = Solutions._make(array[start:stop] for array in solutions)
            stepper, tangents, lanes = self._buffers()
            integrate(stepper, tangents, lanes, own, stops, records, tolerance)

        count = len(solutions.states)
        threads.split(part, count, count * self.nanoseconds(tolerance), LANES)
