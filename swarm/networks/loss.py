"""A network's mean loss on its rows, with derivatives, worked out in blocks of rows."""

from collections.abc import Callable

import numpy as np

from swarm.arrays import Floats
from swarm.networks.heads import Head
from swarm.networks.network import Network
from swarm.networks.samples import Samples, blocks
from swarm.networks.steps import Steps, threaded

_NEGLIGIBLE = 1e-3


class Loss:
    """Each method pauses between blocks, so that a long pass can be abandoned."""

    def __init__(self, network: Network, head: Head, samples: Samples) -> None:
        self.network, self.head, self.samples = network, head, samples
        self._width = 4 * sum(network.sizes)

    def value(self, weights: Floats) -> Steps[float]:
        def part(x: Floats, targets: Floats) -> Floats:
            return self.head.total(self.network.forward(weights, x)[0], targets)

        return float((yield from self._mean(part, self._width)))

    def gradient(self, weights: Floats) -> Steps[tuple[float, Floats]]:
        """The value, and the gradient."""

        def part(x: Floats, targets: Floats) -> Floats:
            outputs, trace = self.network.forward(weights, x)
            gradient = self.network.gradient(weights, trace, self.head.slopes(outputs, targets))
            return np.append(gradient, self.head.total(outputs, targets))

        both = yield from self._mean(part, self._width)
        return float(both[-1]), both[:-1]

    def curvature(self, weights: Floats, rough: bool = False) -> Steps[Floats]:
        """JᵀJ over the number of rows: half the Gauss–Newton Hessian. J is never held whole.

        A `rough` one is in single precision, and leaves out the rows of J that are all but zero:
        for a classifier, those of every class that it has ruled out.
        """
        precision = np.float32 if rough else np.float64
        size, weights = self.network.size, weights.astype(precision)

        def part(x: Floats, _: Floats) -> Floats:
            outputs, trace = self.network.forward(weights, x.astype(precision, order="C"))
            total = np.zeros((size, size), precision)
            for index in range(len(outputs)):
                root, used = self.head.root(outputs, index), trace
                if rough and not (live := np.square(root).sum(axis=0) > _NEGLIGIBLE).all():
                    root, *used = (part.compress(live, axis=1) for part in (root, *trace))
                if root.size:
                    jacobian = np.empty((size, root.shape[1]), precision)
                    self.network.jacobian(weights, used, root, jacobian)
                    total += jacobian @ jacobian.T
            return total

        return self._mean(part, min(size, 1024))

    def _mean(self, part: Callable[[Floats, Floats], Floats], width: int) -> Steps[Floats]:
        """`part` gives the sum over some inputs and targets, with `width` numbers for each row."""
        samples, runs = self.samples, blocks(len(self.samples), width)
        parts = threaded(lambda rows: part(samples.x[rows].T, samples.targets(rows)), runs)
        total = np.array(next(parts), np.float64)
        for found in parts:
            total += found
            yield
        total /= len(samples)
        return total
