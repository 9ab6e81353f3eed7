"""Adam for a perceptron of rectifiers, with many steps in one kernel.

On a small batch, NumPy's calls take longer than its arithmetic, and hold up other threads.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from swarm.arrays import Floats
from swarm.networks.adam import Adam, batch_size, update
from swarm.networks.loss import Loss
from swarm.networks.steps import Steps
from swarm.numerics.kernel import allocating_kernel, inline

_WEIGHT_USES = 6e7
"""Rows times weights, in one call."""
_SINGLE: Any = np.float32  # the types in use name double precision only


class _Layers(NamedTuple):
    """Each has an array for each layer. The last two are `(rows, units)`."""

    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]
    weight_slopes: tuple[Floats, ...]
    bias_slopes: tuple[Floats, ...]
    units: tuple[Floats, ...]
    deltas: tuple[Floats, ...]


class CompiledAdam(Adam):
    """For the usual heads. Its batches run on across epochs, and it may do several at a time."""

    def advance(self, loss: Loss) -> Steps[None]:
        network, samples, size = loss.network, loss.samples, batch_size(len(loss.samples))
        batches = math.ceil(len(samples) / size)
        left = self.options.epochs * batches - self.steps
        count = min(int(_WEIGHT_USES / (size * network.size)) + 1, left)
        if (short := count * size - len(self.order)) > 0:
            draws = self.random.uniform(math.ceil(short / len(samples)), len(samples))
            self.order = np.append(self.order, draws.argsort())
        rows, self.order = np.split(self.order, [count * size])
        x = samples.x.take(rows, axis=0).astype(_SINGLE).reshape(count, size, -1)
        targets = samples.targets(rows).T.astype(_SINGLE, order="C").reshape(count, size, -1)

        gradient = np.empty_like(self.weights)
        parts = [tuple(network.unpack(v)[i::2]) for v in (self.weights, gradient) for i in (0, 1)]
        parts += [tuple(np.empty((size, n), _SINGLE) for n in network.sizes[1:]) for _ in range(2)]
        vectors = self.weights, gradient, self.moments, self.decayed
        steps = x, targets, self.next_rates(count, batches)
        total = _descend(_Layers(*parts), vectors, steps, self.options.decay, samples.classes > 0)
        self.value = self.objective = total / len(rows)
        self.epoch = self.steps // batches
        yield from ()  # these few batches need no pause


@allocating_kernel
def _descend(
    layers: _Layers,
    vectors: tuple[Floats, Floats, Floats, Floats],
    steps: tuple[Floats, Floats, Floats],
    decay: float,
    softmax: bool,
) -> float:
    """Take a step on each batch, and answer the sum of the rows' losses."""
    (x, targets, rates), last, total = steps, len(layers.units) - 1, 0.0
    for step in range(len(rates)):
        for layer in range(last + 1):
            units, inputs = layers.units[layer], layers.units[layer - 1] if layer else x[step]
            np.dot(inputs, layers.weights[layer].T, units)
            _activate(units, layers.biases[layer], _SINGLE(0 if layer < last else -np.inf))
        total += _score(layers.units[last], targets[step], softmax, layers.deltas[last])
        for layer in range(last, -1, -1):
            deltas, inputs = layers.deltas[layer], layers.units[layer - 1] if layer else x[step]
            _pass_back(deltas, layers.units[layer], layer == last, layers.bias_slopes[layer])
            np.dot(deltas.T, inputs, layers.weight_slopes[layer])
            if layer:
                np.dot(deltas, layers.weights[layer], layers.deltas[layer - 1])
        update(*vectors, rates[step], decay)
    return total


@inline
def _activate(sums: Floats, biases: Floats, least: float) -> None:
    for row in range(len(sums)):
        for unit in range(len(biases)):
            value = sums[row, unit] + biases[unit]
            sums[row, unit] = least if value < least else value


@inline
def _pass_back(deltas: Floats, units: Floats, linear: bool, bias_slopes: Floats) -> None:
    """Stop the deltas at idle rectifiers, and sum the rest over the rows."""
    for unit in range(len(bias_slopes)):
        bias_slopes[unit] = 0
    for row in range(len(deltas)):
        for unit in range(len(bias_slopes)):
            delta = deltas[row, unit]
            deltas[row, unit] = delta = delta if linear | (units[row, unit] > 0) else _SINGLE(0)
            bias_slopes[unit] += delta


@inline
def _score(outputs: Floats, targets: Floats, softmax: bool, deltas: Floats) -> float:
    """The sum of the rows' losses. The slopes of their mean go in `deltas`."""
    total, share = 0.0, 1 / len(outputs)
    for row in range(len(outputs)):
        own, wanted = outputs[row], targets[row]
        if softmax:
            most, odds = own[0], 0.0
            for k in range(len(own)):
                most = max(most, own[k])
            for k in range(len(own)):
                total -= wanted[k] * (own[k] - most)
                own[k] = math.exp(max(own[k] - most, _SINGLE(-30)))  # so never subnormal
                odds += own[k]
            total += math.log(odds)
            for k in range(len(own)):
                deltas[row, k] = share * (own[k] / odds - wanted[k])
        else:
            for k in range(len(own)):
                total += (own[k] - wanted[k]) * (own[k] - wanted[k])
                deltas[row, k] = 2 * share * (own[k] - wanted[k])
    return total
