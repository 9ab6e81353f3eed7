"""Trees as candidates of the automatic choice."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from swarm.arrays import Floats
from swarm.networks.cost import DataShape
from swarm.networks.learners import ClosedForm
from swarm.networks.model import Branch, Model
from swarm.networks.samples import Samples
from swarm.numerics.random import Random
from swarm.trees.ensemble import Trees
from swarm.trees.growing import Fit, Grower
from swarm.trees.splitting import Growth

_MOST_OUTPUTS, _FEWEST_ROWS = 12, 40
_WORK_AT_ONCE = 2e8


@dataclass(frozen=True)
class _TreeLearner(ClosedForm):
    is_network = False
    fewest: int
    most: int
    """How many trees it grows, by the work that it is allowed."""

    def growth(self, shape: DataShape, classes: bool) -> Growth:
        raise NotImplementedError

    def need(self, shape: DataShape) -> float:
        return self.most * self._work(shape)

    def suits(self, shape: DataShape, allowance: float) -> bool:
        some = shape._replace(rows=max(shape.rows // 4, min(shape.rows, 2000)))
        affordable = self.fewest * self._work(some) <= allowance
        return affordable and shape.outputs <= _MOST_OUTPUTS and shape.rows >= _FEWEST_ROWS

    def _work(self, shape: DataShape) -> float:
        """Of one tree."""
        growth = self.growth(shape, shape.outputs > 1)
        depth = min(growth.depth, np.log2(shape.rows / growth.leaf_rows) + 1)
        width = shape.outputs if shape.outputs > 2 else 1
        return float(shape.rows * depth * (growth.tried + 3) * 25 * width + 5e5)

    def _sized(self, samples: Samples, allowance: float) -> tuple[Samples, int]:
        """The rows and the number of trees that the allowance pays for."""
        trees = allowance / self._work(DataShape.of(samples))
        samples = samples.at_most(max(int(len(samples) * trees / self.fewest), 2000))
        return samples, int(np.clip(trees, self.fewest, self.most))

    def _grown(self, samples: Samples, fit: Fit, counts: list[int]) -> Iterator[Trees | None]:
        """All the trees so far, at each of the `counts`. None is only a place to pause."""
        shape, random, parts, done = DataShape.of(samples), Random(0), [], 0
        grower = Grower(samples.x, fit, self.growth(shape, samples.classes > 0))
        at_once = int(_WORK_AT_ONCE / self._work(shape)) + 1
        for count in counts:
            while done < count:
                parts.append(grower.grow(min(at_once, count - done), random))
                done += len(parts[-1].roots)
                yield None
            yield Trees.joined(parts)


def _coded(samples: Samples) -> tuple[Floats, Floats]:
    """The trees' targets, and what turns their outputs into the model's. Two classes need one."""
    targets = np.ascontiguousarray(samples.targets())
    if samples.classes == 2:
        return targets[1:], np.array([[-1.0], [1.0]])
    return targets, np.eye(samples.outputs)


@dataclass(frozen=True)
class BoostedTrees(_TreeLearner):
    """Gradient boosting (Friedman 2001, doi:10.1214/aos/1013203451): each small tree takes a short
    Newton step on the loss of those before it. The variants stop after ever more of them."""

    shallow: bool = False
    """Whether each tree joins only two inputs, which suits effects that mostly add up."""

    gives_log_odds = True
    _STOPS = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)

    def share_of_work(self, only: int) -> float:
        return self._STOPS[only]

    def growth(self, shape: DataShape, classes: bool) -> Growth:
        depth = 2 if self.shallow else int(np.clip(np.log2(shape.rows) - 4, 5, 8))
        tried = max(math.ceil(shape.inputs / 3), min(shape.inputs, 3))
        leaf_rows = int(np.clip(shape.rows // 100, 5, 20))
        return Growth(depth, leaf_rows, tried, 2.0)

    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model | None]:
        stops = self._STOPS[: None if only is None else only + 1]
        samples, count = self._sized(samples, allowance / stops[-1])
        (targets, spread), start = _coded(samples), samples.targets().mean(axis=1)
        start = np.log(start + 0.1 / len(samples)) if samples.classes else start
        outputs = np.repeat(spread.T @ start[:, None], len(samples), axis=1)
        fit = Fit(targets, outputs, samples.classes > 0, 24 / count, 1.0)
        spread = spread / np.abs(spread).sum(axis=0)
        for trees in self._grown(samples, fit, [math.ceil(stop * count) for stop in stops]):
            yield [Branch([spread], [start], trees=trees)] if trees else None


@dataclass(frozen=True)
class RandomForest(_TreeLearner):
    """The mean of deep trees, each grown on a sample of the rows (Breiman 2001,
    doi:10.1023/A:1010933404324). It needs no tuning, and does well on few and noisy rows."""

    def growth(self, shape: DataShape, classes: bool) -> Growth:
        root = shape.inputs**0.5
        tried = min(2 * root, shape.inputs / 2) if classes else min(shape.inputs / 3, 4 * root)
        # The leaves are stored with the model, which has to load quickly.
        leaf_rows = max(shape.rows // 800, 1 if classes else 2)
        return Growth(24, leaf_rows, max(round(tried), min(shape.inputs, 2)), 1e-9)

    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model | None]:
        samples, count = self._sized(samples, allowance)
        (targets, spread), mean = _coded(samples), samples.targets().mean(axis=1)
        outputs = np.repeat(mean[-len(targets) :, None], len(samples), axis=1)
        for trees in self._grown(samples, Fit(targets, outputs, False, 1 / count, 0.63), [count]):
            yield [Branch([spread], [mean], trees=trees)] if trees else None


TREES = [
    BoostedTrees("shallow boosted trees", 80, 240, shallow=True),
    BoostedTrees("boosted trees", 80, 240),
    RandomForest("random forest", 50, 120),
]
