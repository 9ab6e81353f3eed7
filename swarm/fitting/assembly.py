"""A start for a sum of many peaks, built up one peak at a time (Mallat and Zhang 1993).

Of many peaks that are drawn at once, some end as broad ones that cancel each other. Redrawing one
at a time does not undo that, since each then seems to be needed.
"""

from dataclasses import dataclass

import numpy as np

from swarm.arrays import Bools, Floats, Ints
from swarm.fitting.model import Model
from swarm.fitting.runner import Runner, Steps
from swarm.fitting.starts import Starts
from swarm.numerics.random import Random
from swarm.optimizers.local.levenberg_marquardt import Rules

_ENTRANTS = 32
_SETTLING = Rules(1e-3, 6, 1e-2)


@dataclass(frozen=True)
class Assembly:
    runner: Runner
    starts: Starts
    random: Random
    model: Model
    held: Bools

    def __call__(self, peaks: Bools, groups: Ints, points: Floats) -> Steps[Floats]:
        """`peaks` marks the elements of each. `points`, `(problems, 1, variables)`, give the other
        variables, and valid values for the peaks that still wait with a height of 0."""
        model, rows, waiting = self.model, self.model.rows, peaks.any(axis=0)
        points = np.where(waiting & model.linear, 0.0, points)
        model.project(points, groups, np.broadcast_to(self.held | waiting, points.shape).copy())
        among, places = groups.repeat(_ENTRANTS, axis=0), rows.places(groups[:, 0])[0]
        residuals = np.zeros(rows.edges[-1])
        for peak in peaks:
            residuals[places] = model.residuals(points[:, 0], groups[:, 0])
            drawn = self.starts.draw(self.random, rows, among[:, 0], residuals)
            candidates = np.where(peak & waiting, drawn[:, None], points.repeat(_ENTRANTS, axis=0))
            waiting = waiting & ~peak
            held = self.held | waiting
            points, _ = yield from self.runner.screen(model, candidates, among, held, _ENTRANTS)
            points = (yield from self.runner.descend(model, points, groups, held, _SETTLING)).values
        return points
