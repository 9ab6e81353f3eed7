"""A trained model: a sum of branches, each a stack of layers. Every network reduces to this."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

import numpy as np

from swarm import threads
from swarm.arrays import Floats
from swarm.networks.activations import ACTIVATIONS
from swarm.networks.samples import blocks
from swarm.state import Stateful
from swarm.trees.ensemble import Trees


@dataclass(frozen=True)
class Branch(Stateful):
    weights: list[Floats]
    """Each layer's, `(units, inputs)`. The last layer is linear."""
    biases: list[Floats]
    activation: str = "tanh"
    metric: Floats | None = None
    """Makes the first layer radial: it sees z and ‖z‖², where z is the input times this matrix
    or, for a vector, elementwise."""
    trees: Trees | None = None
    """If there are any, the first layer sees their sum in place of the input."""

    def __call__(self, x: Floats) -> Floats:
        if self.trees is not None:
            x = self.trees(x)
        if self.metric is not None:
            x = with_square(measured(self.metric, x))
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            x = weights @ x
            x += biases[:, None]
            x = ACTIVATIONS[self.activation](x)
        return self.weights[-1] @ x + self.biases[-1][:, None]

    def scaled(self, factor: float) -> Self:
        weights, biases = self.weights[-1] * factor, self.biases[-1] * factor
        return replace(
            self, weights=[*self.weights[:-1], weights], biases=[*self.biases[:-1], biases]
        )

    def padded(self, inputs: int) -> Self:
        """A plain branch that takes further inputs, and ignores them."""
        first = np.pad(self.weights[0], [(0, 0), (0, inputs - self.weights[0].shape[1])])
        return replace(self, weights=[first, *self.weights[1:]])

    def behind(self, view: Floats) -> Self:
        """The branch that first multiplies its input by `view`."""
        if self.metric is None:
            return replace(self, weights=[self.weights[0] @ view, *self.weights[1:]])
        return replace(self, metric=measured(self.metric, view))


Model = list[Branch]


def measured(metric: Floats, x: Floats) -> Floats:
    return metric @ x if metric.ndim == 2 else metric[:, None] * x


def with_square(x: Floats) -> Floats:
    """`x` above its squared length, in which a squared distance from any centre is linear."""
    return np.concatenate([x, np.square(x).sum(axis=0, keepdims=True)])


def radial_layer(centers: Floats, sharpness: Floats) -> tuple[Floats, Floats]:
    """The weights and biases that turn `with_square(x)` into −sharpness·‖x − center‖²."""
    factor = sharpness[..., None]
    weights = np.concatenate([2 * factor * centers, -factor], axis=-1)
    return weights, -sharpness * np.vecdot(centers, centers)


def apply(model: Model, x: Floats) -> Floats:
    """From `(rows, inputs)` to `(outputs, rows)`."""
    outputs = np.zeros((len(model[0].biases[-1]), len(x)))
    widest = max(len(biases) for branch in model for biases in branch.biases)

    def fill(rows: slice) -> None:
        for branch in model:
            outputs[:, rows] += branch(x[rows].T)

    threads.parallel_map(fill, blocks(len(x), 4 * widest + x.shape[1]))
    return outputs


def scaled(model: Iterable[Branch], factor: float) -> Model:
    return [branch.scaled(factor) for branch in model]


def merged(model: Model) -> Model:
    """The same function in fewer branches, which is quicker to apply."""

    def form(branch: Branch) -> tuple[int, str]:
        depth = len(branch.weights) if branch.metric is None and branch.trees is None else 3
        return depth, branch.activation if depth > 1 else ""

    result = []
    for (depth, activation), group in groupby(sorted(model, key=form), form):
        alike = list(group)
        weights, biases = [b.weights[0] for b in alike], [b.biases[0] for b in alike]
        bias = np.sum([branch.biases[-1] for branch in alike], axis=0)
        if depth == 1:
            result.append(Branch([np.sum(weights, axis=0)], [bias]))
        elif depth == 2:
            layers = [np.vstack(weights), np.hstack([branch.weights[1] for branch in alike])]
            result.append(Branch(layers, [np.concatenate(biases), bias], activation))
        else:
            result += alike
    return result
