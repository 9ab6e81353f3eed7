"""The six fuzzy grey wolves: rule tables that set GWO's controls at each iteration.

A table's rows are early, middle and late in the run. Its columns, if it has any, are a low, middle
and high diversity or error.
"""

import math
from typing import ClassVar, Literal

import numpy as np

from swarm.arrays import Floats, Ints
from swarm.numerics.kernel import inline, kernel
from swarm.numerics.vectors import argmin, extremes, total
from swarm.optimizers.papers.fuzzy_inference import Output, infer, infer_type2, workspace
from swarm.optimizers.papers.gwo import ALPHA, BETA, DELTA, A, C, GreyWolf
from swarm.optimizers.selection import distances

NOTHING, DIVERSITY, ERROR = range(3)
Rules = dict[int, tuple[int, Output]]
"""For each control that is adapted: the second input, and the output."""

_LEADERS_BY_DIVERSITY: Rules = {
    ALPHA: (DIVERSITY, Output(0, 100, 5, [[3, 3, 3], [3, 4, 5], [4, 5, 5]])),
    BETA: (DIVERSITY, Output(0, 100, 5, [[3, 3, 3], [3, 3, 3], [2, 2, 2]])),
    DELTA: (DIVERSITY, Output(0, 100, 5, [[3, 3, 3], [2, 2, 1], [2, 2, 1]])),
}
_BY_ITERATION: Rules = {
    A: (NOTHING, Output(0, 2, 3, [[3], [2], [1]])),
    C: (NOTHING, Output(0, 2, 3, [[1], [2], [3]])),
}


class FuzzyWolf(GreyWolf):
    source = "Rodríguez, Castillo, Soria and others 2017"
    advice = "A baseline of the fuzzy wolf paper, with `gwo`'s pull towards the origin."

    rules: ClassVar[Rules]
    type2 = False
    scheduled = False

    def prepare(self) -> None:
        super().prepare()
        rules = self.chosen_rules()
        self.wiring = np.array([(control, source) for control, (source, _) in rules.items()])
        self.outputs = np.array([output.packed() for _, output in rules.values()])
        self.costs, self.gaps = np.zeros(self.params.population), np.zeros(self.params.population)
        self.work = workspace()

    def chosen_rules(self) -> Rules:
        return self.rules

    def adapt(self, progress: float) -> None:
        _adapt(
            self.positions, self.costs, self.wiring, self.outputs, self.gaps, self.work,
            self.controls, progress, self.type2,
        )  # fmt: skip

    def tell(self, costs: Floats) -> None:
        super().tell(costs)
        self.costs[:] = costs


class DiversityWolf(FuzzyWolf):
    source = "The fuzzy adaptive grey wolf paper (FGWO_div)"
    advice = "For reproducing papers. Its small C pulls it to the origin even more than `gwo`."
    rules: ClassVar[Rules] = {
        A: (DIVERSITY, Output(0.8, 2.2, 5, [[5, 4, 3], [4, 3, 2], [3, 2, 1]])),
        C: (DIVERSITY, Output(0, 0.6, 5, [[1, 2, 3], [2, 3, 4], [3, 4, 5]])),
        **_LEADERS_BY_DIVERSITY,
    }


class ErrorWolf(FuzzyWolf):
    source = "The fuzzy adaptive grey wolf paper (FGWO_er)"
    advice = DiversityWolf.advice
    rules: ClassVar[Rules] = {
        A: (ERROR, Output(0.8, 2.2, 5, [[4, 4, 3], [3, 3, 2], [2, 2, 1]])),
        C: (ERROR, Output(0, 0.6, 5, [[1, 2, 2], [2, 3, 3], [3, 4, 4]])),
        **_LEADERS_BY_DIVERSITY,
    }


class SingleWolf(FuzzyWolf):
    class Params(GreyWolf.Params):
        adapt: Literal["a", "c"] = "a"
        """The control that is adapted; the other stays as in `gwo`."""

    params: Params

    def chosen_rules(self) -> Rules:
        control = A if self.params.adapt == "a" else C
        return {control: _BY_ITERATION[control]}


class MixedWolf(FuzzyWolf):
    rules = _BY_ITERATION


class WeightedWolf(FuzzyWolf):
    rules: ClassVar[Rules] = {
        ALPHA: (NOTHING, Output(0, 100, 3, [[2], [2], [3]])),
        BETA: (NOTHING, Output(0, 100, 3, [[2], [2], [2]])),
        DELTA: (NOTHING, Output(0, 100, 3, [[2], [1], [1]])),
    }


class Type2Wolf(MixedWolf):
    type2 = True


@inline
def _place_of_mean(values: Floats, degenerate: float) -> float:
    """(mean − min)/(max − min)."""
    least, most = extremes(values) if values.size else (0.0, 0.0)
    if not least < most < math.inf:
        return degenerate
    return min(max((total(values) / values.size - least) / (most - least), 0.0), 1.0)


@kernel
def _adapt(
    positions: Floats,
    costs: Floats,
    wiring: Ints,
    outputs: Floats,
    gaps: Floats,
    work: Floats,
    controls: Floats,
    progress: float,
    type2: bool,
) -> None:
    diversity = 0.0
    if wiring[-1, 1] == DIVERSITY:
        best = argmin(costs)
        distances(positions, positions[:, best], gaps)
        gaps[best] = gaps[0]  # leave the best wolf out
        diversity = _place_of_mean(gaps[1:], 0.0)
    inputs = (0.0, diversity, _place_of_mean(costs, 1.0) if wiring[0, 1] == ERROR else 0.0)
    controls[A] = 2 * (1 - progress)
    for k in range(len(wiring)):
        control, second = wiring[k, 0], inputs[wiring[k, 1]]
        if type2:
            controls[control] = infer_type2(outputs[k], progress, second, work)
        else:
            controls[control] = infer(outputs[k], progress, second, work)
