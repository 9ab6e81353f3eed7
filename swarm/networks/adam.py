"""Adam (Kingma and Ba 2015, arXiv:1412.6980) on small batches in single precision.

It is the trainer for many rows or many weights.
"""

import math
from typing import Any

import numpy as np

from swarm.arrays import Floats
from swarm.networks.loss import Loss
from swarm.networks.steps import Steps
from swarm.networks.trainer import Trainer
from swarm.numerics.kernel import kernel

_STEPS_AT_ONCE = 32
_SINGLE: Any = np.float32  # the types in use name double precision only


def batch_size(rows: int) -> int:
    return min(rows, 64 if rows < 1000 else 128 if rows < 10_000 else 256)


class Adam(Trainer):
    """The rate rises and then falls to 0 over the epochs, so the last weights are the best."""

    least_gradient = 0.0

    def prepare(self) -> None:
        self.moments = np.zeros((2, len(self.weights)), _SINGLE)
        self.weights = self.weights.astype(_SINGLE)
        self.order = np.zeros(0, np.int64)
        self.position = self.steps = 0
        self.total = 0.0

    def begin(self, loss: Loss) -> Steps[None]:
        some = Loss(loss.network, loss.head, loss.samples.at_most(2000))
        self.value = self.objective = yield from some.value(self.weights)
        if not loss.samples.classes:  # an outlier that those rows miss is no sign of divergence
            self.objective += float(np.square(loss.samples.y).sum()) / len(loss.samples)
        self.decayed = (loss.network.families() > 0).astype(_SINGLE)

    def score(self) -> float:
        return -self.epoch

    def advance(self, loss: Loss) -> Steps[None]:
        network, samples, options = loss.network, loss.samples, self.options
        batches = math.ceil(len(samples) / batch_size(len(samples)))
        if not self.position:
            self.order, self.total = self.random.permutation(len(samples)), 0.0
        rates = self.next_rates(min(_STEPS_AT_ONCE, batches - self.position), batches)
        for batch, rate in enumerate(rates.tolist(), self.position):
            rows = self.order[batch::batches]
            x = samples.x.take(rows, axis=0).astype(_SINGLE).T
            targets = samples.targets(rows).astype(_SINGLE)
            outputs, trace = network.forward(self.weights, x)
            self.total += float(loss.head.total(outputs, targets))
            slopes = loss.head.slopes(outputs, targets) / len(rows)
            gradient = network.gradient(self.weights, trace, slopes)
            update(self.weights, gradient, self.moments, self.decayed, rate, float(options.decay))
        self.position = (batch + 1) % batches
        if not self.position:
            self.value = self.objective = self.total / len(samples)
            self.epoch += 1
        yield from ()  # these few batches need no pause

    def next_rates(self, count: int, batches: int) -> Floats:
        """The rates of the next steps, which then count as taken. An epoch has so many batches."""
        steps, self.steps = self.steps + 1 + np.arange(count), self.steps + count
        done = steps / (self.options.epochs * batches + 1)
        rates = self.options.rate * np.minimum(10 * done, (1 - done) / 0.9)
        return np.asarray(rates * np.sqrt(1 - 0.99**steps) / (1 - 0.9**steps))


@kernel
def update(
    weights: Floats, gradient: Floats, moments: Floats, decayed: Floats, rate: float, decay: float
) -> None:
    mean, square = moments[0], moments[1]
    step, pull = np.float32(rate), np.float32(2 * decay)
    for i in range(weights.size):
        slope = gradient[i] + pull * decayed[i] * weights[i]
        mean[i] += np.float32(0.1) * (slope - mean[i]) + np.float32(1e-20)
        square[i] += np.float32(0.01) * (slope * slope - square[i]) + np.float32(1e-16)
        weight = weights[i] - step * mean[i] / np.sqrt(square[i])
        # The small terms above, and this cut, keep out subnormal numbers, which are slow.
        weights[i] = np.float32(0) if abs(weight) < np.float32(1e-10) else weight
