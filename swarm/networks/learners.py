"""The kinds of network that the automatic choice tries, each sized to an allowance of work."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from swarm.networks import cost, kernel_ridge, projections, ridge
from swarm.networks.compiled_adam import CompiledAdam
from swarm.networks.cost import DataShape
from swarm.networks.gradient_descent import LBFGS
from swarm.networks.heads import usual_head
from swarm.networks.levenberg_marquardt import BayesianRegularization, Newton
from swarm.networks.loss import Loss
from swarm.networks.model import Model
from swarm.networks.network import Network
from swarm.networks.perceptron import Perceptron
from swarm.networks.samples import Samples
from swarm.networks.steps import Steps
from swarm.networks.trainer import Trained, Trainer, TrainerOptions
from swarm.networks.training import Training
from swarm.numerics.random import Random

_MOST_INPUTS = 40
_MOST_CENTERS = 2500


@dataclass(frozen=True)
class Learner(ABC):
    name: str
    is_network = True
    gives_log_odds = False
    """Whether its variants for classes give log-odds, rather than a fit of 0 and 1."""

    @abstractmethod
    def need(self, shape: DataShape) -> float:
        """The work past which one fit gains little."""

    def suits(self, shape: DataShape, allowance: float) -> bool:
        return True


class ClosedForm(Learner):
    """A learner in closed form, with variants to choose among."""

    def share_of_work(self, only: int) -> float:
        """What one variant costs, of the work of them all."""
        return 1.0

    @abstractmethod
    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model | None]:
        """Every variant, or a series that ends with the one numbered `only`. A model may hold
        several, one's outputs after another's. None is only a place to pause."""


class LeastSquares(ClosedForm):
    def need(self, shape: DataShape) -> float:
        return cost.ridge(shape)

    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model]:
        yield [ridge.Ridge(samples).best()[0]]


class AdaptiveRidge(ClosedForm):
    """A linear model that fades idle inputs out, for tables with few rows to a column."""

    def need(self, shape: DataShape) -> float:
        return 5 * cost.ridge(shape)

    def suits(self, shape: DataShape, allowance: float) -> bool:
        return shape.rows < 50 * shape.inputs and self.need(shape) < 5 * allowance

    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model]:
        for branch in islice(ridge.sparse_variants(samples, 5), None if only is None else only + 1):
            yield [branch]


@dataclass(frozen=True)
class KernelRidge(ClosedForm):
    kernel: kernel_ridge.Kernel

    def need(self, shape: DataShape) -> float:
        return self._work(shape, min(shape.rows, _MOST_CENTERS), None)

    def variants(
        self, samples: Samples, allowance: float, only: int | None = None
    ) -> Iterator[Model]:
        # The centres are stored with the model, which has to load quickly.
        shape = DataShape.of(samples)
        centers = min(shape.rows, _MOST_CENTERS, max(150_000 // shape.inputs, 200))
        while centers > 20 and self._work(shape, centers, only) > allowance:
            centers = int(0.9 * centers)
            shape = shape._replace(rows=min(shape.rows, 30 * centers))
        for branch in self.kernel.variants(samples.at_most(shape.rows), centers, only):
            yield [branch]

    def share_of_work(self, only: int) -> float:
        return self.kernel.rounds(only) / (kernel_ridge.ROUNDS * len(self.kernel.sharpness))

    def _work(self, shape: DataShape, centers: int, only: int | None) -> float:
        if only is not None:
            return self.kernel.rounds(only) * cost.radial_layer(shape, centers, 1)
        layers = kernel_ridge.ROUNDS * len(self.kernel.sharpness)
        return layers * cost.radial_layer(shape, centers, len(kernel_ridge.NOISES))


class Plan(NamedTuple):
    network: Network
    trainer: type[Trainer]
    options: TrainerOptions
    rows: int


@dataclass(frozen=True)
class Iterative(Learner):
    """A perceptron, trained from a random start."""

    whiten: bool = False
    """Whether it sees the principal components, each at about the same scale."""

    @abstractmethod
    def plan(self, shape: DataShape, allowance: float) -> Plan: ...

    def fit(
        self, samples: Samples, allowance: float, training: Training, random: Random, share: float
    ) -> Steps[tuple[Model, Trained]]:
        network, trainer, options, rows = self.plan(DataShape.of(samples), allowance)
        samples, view = samples.at_most(rows), None
        if self.whiten or network.sizes[0] < samples.inputs:
            view = (projections.whitening if self.whiten else projections.screening)(
                samples, network.sizes[0]
            )
            samples = replace(samples, x=samples.x @ view.T)
        loss = Loss(network, usual_head(samples.classes), samples)
        begun = trainer(network.start(samples, random), options, random)
        trained = yield from training.train(begun, loss, share)
        model = network.model(trained.weights)
        return model if view is None else [branch.behind(view) for branch in model], trained


class LinearModel(Iterative):
    """No hidden layer, under a standard normal prior: for classes, logistic regression."""

    def need(self, shape: DataShape) -> float:
        return min(self._newton_work(shape), self._gradient_work(shape))

    def plan(self, shape: DataShape, allowance: float) -> Plan:
        if self._newton_work(shape) <= min(allowance, self.need(shape)):
            options = TrainerOptions(30, decay=0.5 / shape.rows)
            return Plan(Perceptron([*shape[1:]]), Newton, options, shape.rows)
        epochs = 200 * min(allowance / self._gradient_work(shape), 1)
        rows = min(max(int(shape.rows * epochs / 50), 20 * shape.inputs), shape.rows)
        options = TrainerOptions(max(int(epochs), 50), decay=0.5 / rows)
        return Plan(Perceptron([*shape[1:]]), LBFGS, options, rows)

    @staticmethod
    def _newton_work(shape: DataShape) -> float:
        return 7 * cost.marquardt_epoch(Perceptron([*shape[1:]]), shape.rows)

    @staticmethod
    def _gradient_work(shape: DataShape) -> float:
        return 200 * cost.gradient_epoch(Perceptron([*shape[1:]]), shape.rows)


@dataclass(frozen=True)
class TanhPerceptron(Iterative):
    """A few tanh units and a bypass, trained by Levenberg–Marquardt."""

    layers: int = 1
    _EPOCHS = 60

    def need(self, shape: DataShape) -> float:
        network = self._network(shape, self._widest(shape))
        return self._EPOCHS * cost.marquardt_epoch(network, shape.rows)

    def suits(self, shape: DataShape, allowance: float) -> bool:
        return shape.outputs <= 4 and self.plan(shape, allowance).options.epochs >= 20

    def plan(self, shape: DataShape, allowance: float) -> Plan:
        units, rows = self._widest(shape), shape.rows
        while True:
            network = self._network(shape, units)
            epochs = allowance / cost.marquardt_epoch(network, rows)
            if epochs < self._EPOCHS and rows * shape.outputs > 40 * network.size:
                rows = int(0.8 * rows)
            elif epochs < self._EPOCHS and units > 3:
                units -= 1
            else:
                return Plan(
                    network,
                    BayesianRegularization,
                    TrainerOptions(int(np.clip(epochs, 1, 100))),
                    rows,
                )

    @staticmethod
    def _widest(shape: DataShape) -> int:
        units = shape.rows // (2 * (min(shape.inputs, _MOST_INPUTS) + 2))
        return min(max(units, 4), max(16, shape.rows // 200), 40)

    def _network(self, shape: DataShape, units: int) -> Perceptron:
        hidden = [max(units // self.layers, 3)] * self.layers
        return Perceptron([min(shape.inputs, _MOST_INPUTS), *hidden, shape.outputs], bypass=True)


@dataclass(frozen=True)
class ReluPerceptron(Iterative):
    """Two wide layers of rectifiers, trained by Adam."""

    strength: float = 0.1
    """The weight decay, times the number of rows."""

    def need(self, shape: DataShape) -> float:
        network = self._network(shape, self._widest(shape))
        return adam_epochs(shape.rows) * cost.adam_epoch(network, shape.rows)

    def suits(self, shape: DataShape, allowance: float) -> bool:
        return self.whiten or shape.rows >= 700  # on fewer, the two kinds are much alike

    def plan(self, shape: DataShape, allowance: float) -> Plan:
        wanted = adam_epochs(shape.rows)
        for units in range(self._widest(shape), 32, -32):
            network = self._network(shape, units)
            epochs = min(allowance / cost.adam_epoch(network, shape.rows), wanted)
            if epochs >= wanted / 2:
                break
        rows = max(int(shape.rows * min(epochs, 1)), min(shape.rows, 2000))
        options = TrainerOptions(max(round(epochs), 1), 0.01, self.strength / shape.rows)
        return Plan(network, CompiledAdam, options, rows)

    @staticmethod
    def _widest(shape: DataShape) -> int:
        return 64 if shape.rows < 1000 else 128 if shape.rows < 10_000 else 256

    def _network(self, shape: DataShape, units: int) -> Perceptron:
        inputs = min(shape.inputs, 100) if self.whiten else shape.inputs
        return Perceptron([inputs, units, units, shape.outputs], "relu")


def adam_epochs(rows: int) -> int:
    return int(np.clip(8000 / rows**0.5, 10, 200))


def baseline(samples: Samples) -> Learner:
    direct = not samples.classes and min(len(samples), samples.inputs) <= 1500
    return LeastSquares("linear") if direct else LinearModel("linear")


def learners(network: str, serial: bool) -> list[Learner]:
    """What to try for a `network.type`. The laws behind series tend to be smooth."""
    radial: list[Learner] = [
        KernelRidge("gaussian rbf", kernel_ridge.Kernel("gaussian", (0.2, 1.0))),
        KernelRidge("matern rbf", kernel_ridge.Kernel("matern", (0.3, 3.0))),
    ]
    layered = [
        AdaptiveRidge("sparse linear"),
        TanhPerceptron("tanh mlp"),
        TanhPerceptron("two-layer tanh mlp", layers=2) if serial else ReluPerceptron("relu mlp"),
        ReluPerceptron("whitened relu mlp", whiten=True, strength=1.0),
    ]
    return {"rbf": radial, "mlp": layered, "auto": radial + layered}[network]
