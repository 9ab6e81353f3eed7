"""Which inputs matter, by permutation (Breiman 2001, doi:10.1023/A:1010933404324).

The mean squared change in a model's answers when one input is shuffled is twice that input's total
effect, in Sobol's sense. It needs no targets, and is steadier on few rows than a change in error.
"""

import numpy as np

from swarm.arrays import Floats
from swarm.networks.heads import probabilities
from swarm.networks.model import Model, apply
from swarm.networks.steps import Steps, threaded


def permutation_importance(
    model: Model, x: Floats, groups: list[list[int]], classes: bool
) -> Steps[Floats]:
    """The share of each group of inputs. The rows of `x` must be in random order."""

    def answers(inputs: Floats) -> Floats:
        return probabilities(apply(model, inputs)) if classes else apply(model, inputs)

    def change(group: list[int]) -> float:
        shuffled = x.copy()
        shuffled[:, group] = np.roll(x[:, group], 1, axis=0)
        return float(np.square(answers(shuffled) - usual).mean())

    usual, changes = answers(x), []
    for found in threaded(change, groups):
        changes.append(found)
        yield
    return np.asarray(np.divide(changes, sum(changes) or 1.0))
