"""Trees whose leaves are summed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from swarm.arrays import Floats
from swarm.numerics.kernel import kernel
from swarm.state import Stateful

Nodes = NDArray[np.int32]


@dataclass(frozen=True)
class Trees(Stateful):
    """A row goes from a node to its `left`, or to the node after that if its value of the node's
    feature is above the threshold. A leaf is its own `left`, under an infinite threshold."""

    roots: Nodes
    features: Nodes
    thresholds: Floats
    left: Nodes
    values: NDArray[np.float32]
    """Each node's outputs, `(nodes, outputs)`."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        offsets = np.cumsum([0, *(len(part.left) for part in parts[:-1])], dtype=np.int32)

        def join(name: str, shifted: bool = False) -> NDArray[Any]:
            pairs = zip(parts, offsets, strict=True)
            return np.concatenate(
                [vars(p)[name] + o if shifted else vars(p)[name] for p, o in pairs]
            )

        return cls(
            join("roots", True),
            join("features"),
            join("thresholds"),
            join("left", True),
            join("values"),
        )

    def __call__(self, x: Floats) -> Floats:
        """From `(inputs, rows)` to `(outputs, rows)`."""
        sums = np.zeros((x.shape[1], self.values.shape[1]))
        trees = self.roots, self.features, self.thresholds, self.left, self.values
        _add_leaves(np.ascontiguousarray(x.T, np.float64), trees, np.empty(16, np.int32), sums)
        return sums.T

    @property
    def depth(self) -> int:
        nodes, depth = self.roots, 0
        while (nodes := self.left[nodes][self.left[nodes] != nodes]).size:
            nodes, depth = np.concatenate([nodes, nodes + 1]), depth + 1
        return depth


@kernel
def _add_leaves(
    x: Floats, trees: tuple[Nodes, Nodes, Floats, Nodes, NDArray[Any]], at: Nodes, sums: Floats
) -> None:
    """Some rows go down a tree abreast, so that their waits for memory overlap."""
    roots, features, thresholds, left, values = trees
    for root in roots:
        for first in range(0, len(x), len(at)):
            some, own = x[first : first + len(at)], sums[first : first + len(at)]
            for row in range(len(some)):
                at[row] = root
            moved = True
            while moved:
                moved = False
                for row in range(len(some)):
                    node = np.uint32(at[row])
                    at[row] = left[node] + (some[row, np.uint32(features[node])] > thresholds[node])
                    moved |= at[row] != node
            for output in range(values.shape[1]):
                for row in range(len(some)):
                    own[row, output] += values[np.uint32(at[row]), output]
