"""Kernel ridge regression: radial networks on training rows, whose heights have a closed form.

They come as a series of variants for cross-validation to choose among. After each round, distance
is measured anew by how much the last fit depended on each direction (a recursive feature machine).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from swarm import threads
from swarm.arrays import Floats
from swarm.networks.activations import ACTIVATIONS
from swarm.networks.model import Branch, measured, radial_layer, with_square
from swarm.networks.samples import Samples, blocks, spread
from swarm.numerics import linear_algebra

ROUNDS = 3
NOISES: tuple[float, ...] = (1e-5, 1e-3, 0.03, 0.5)
_MOST_ROTATED = 100
_STRETCH = 0.35
_TILE = 256


@dataclass(frozen=True)
class Kernel:
    activation: str
    sharpness: tuple[float, ...]
    """Multiples of the squared distance to try, where the inputs' total variance is 1."""

    def rounds(self, variant: int) -> int:
        """How many it takes to reach that variant."""
        return variant // (len(self.sharpness) * len(NOISES)) + 1

    def variants(self, samples: Samples, count: int, only: int | None = None) -> Iterator[Branch]:
        """Networks with `count` of the rows as centres, each with the outputs for all `NOISES`
        one after another; or those on the way to the variant numbered `only`, and then that."""
        targets, metric = samples.targets(), np.ones(samples.inputs)
        mean, guide = targets.mean(axis=1), (self.sharpness[-1], NOISES[-2:-1])
        rounds = [[(sharpness, NOISES) for sharpness in self.sharpness]] * ROUNDS
        if only is not None:
            earlier, which, noise = np.unravel_index(
                only, (ROUNDS, len(self.sharpness), len(NOISES))
            )
            last = self.sharpness[which], NOISES[noise : noise + 1]
            rounds = [[guide]] * int(earlier) + [[last]]
        for left, settings in zip(reversed(range(len(rounds))), rounds, strict=True):
            z = measured(metric, samples.x.T)
            size = np.sqrt(z.var(axis=1).sum()) or 1.0
            scaled, z = metric / size, z / size
            for sharpness, noises in settings:
                layer = _Layer(self.activation, sharpness, z, targets - mean[:, None], count)
                heights = threads.parallel_map(layer.heights, noises, len(noises) * count**3 / 100)
                weights = [layer.weights, np.vstack(heights)]
                biases = [layer.biases, np.tile(mean, len(noises))]
                yield Branch(weights, biases, self.activation, scaled)
            if left:
                guiding = heights[noises.index(NOISES[-2])]
                metric = layer.sensitivity(guiding, scaled, samples.at_most(600).x.T)


class _Layer:
    """Radial units on some of the rows, and the normal equations of their heights."""

    def __init__(
        self, activation: str, sharpness: float, z: Floats, targets: Floats, count: int
    ) -> None:
        rows, self._activation = z.shape[1], activation
        centers = z[:, spread(rows, count)]
        self.weights, self.biases = radial_layer(centers.T, np.full(count, sharpness))
        self._among, self._right = self._units(with_square(centers)), targets.T
        self._gram: Floats | None = None
        if count < rows:
            self._gram, self._right = np.zeros((count, count)), np.zeros((count, len(targets)))
            for block in blocks(rows, min(count, 400)):
                self._add(self._gram, with_square(z[:, block]), targets[:, block])
            self._gram += np.triu(self._gram, 1).T

    def _add(self, gram: Floats, rows: Floats, targets: Floats) -> None:
        """Add some rows to the normal equations, in tiles of the upper triangle."""
        tiles = -(-len(gram) // _TILE)
        strips = [slice(i * len(gram) // tiles, (i + 1) * len(gram) // tiles) for i in range(tiles)]

        def activate(strip: slice) -> Floats:
            units = self._units(rows, strip)
            self._right[strip] += units @ targets.T
            return units

        def multiply(pair: tuple[int, int]) -> None:
            i, j = pair
            product = units[i] @ units[j].T
            gram[strips[i], strips[j]] += np.triu(product) if i == j else product

        work = 2 * len(gram) * rows.shape[1]
        units = threads.parallel_map(activate, strips, work)
        threads.parallel_map(multiply, [*combinations_with_replacement(range(tiles), 2)], work)

    def heights(self, noise: float) -> Floats:
        if self._gram is None:
            lower = linear_algebra.factor(self._among, noise)
        else:
            lower = linear_algebra.factor(
                self._gram + noise * self._among, 1e-14 * self._gram.trace()
            )
        return (0 * self._right if lower is None else linear_algebra.solve(lower, self._right)).T

    def _units(self, rows: Floats, some: slice = slice(None)) -> Floats:
        """The `rows` are `with_square`."""
        sums = self.weights[some] @ rows
        sums += self.biases[some, None]
        return ACTIVATIONS[self._activation](sums)

    def sensitivity(self, heights: Floats, metric: Floats, x: Floats) -> Floats:
        """A metric that stretches the directions in which the network changes most."""
        first, z = self.weights, measured(metric, x)
        sums = first @ with_square(z) + self.biases[:, None]
        slopes = ACTIVATIONS["gaussian"](
            -np.sqrt(np.abs(sums)) if self._activation == "matern" else sums
        )
        if len(heights) > 8:  # a few mixtures of the outputs tell nearly as much as all of them
            heights = np.linalg.svd(heights, full_matrices=False)[2][:8]
        gradients = []
        for row in heights:
            parts = (first.T * row) @ slopes
            gradients.append(measured(metric.T, parts[:-1] + 2 * parts[-1] * z))
        stacked = np.hstack(gradients)
        if len(x) > min(_MOST_ROTATED, x.shape[1] / 8):  # too few rows to learn a rotation from
            stretched = np.square(stacked).sum(axis=1) ** _STRETCH
        else:
            values, axes = np.linalg.eigh(stacked @ stacked.T)
            stretched = (axes * np.maximum(values, 0) ** _STRETCH).T
        return np.asarray(stretched)
