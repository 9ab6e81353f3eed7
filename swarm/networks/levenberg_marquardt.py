"""Levenberg–Marquardt, plain and with weight decay that tunes itself.

This is Marquardt's form of the method, which paper 002's trainer follows: μI is added to JᵀJ, and
μ changes by fixed factors according to whether the loss fell. JᵀJ is summed over the rows and
factored by Cholesky's method, and a loss may pause between slices of its rows.

Fits use Moré's form, in `swarm.optimizers.local.levenberg_marquardt`. That one works on QR factors
within bounds, scales the damping by the variables' sizes and by the cost that is left to remove,
and adapts it by Nielsen's gain ratio. The two have neither the step nor the damping rule in common,
so they share no code.
"""

from typing import ClassVar

import numpy as np

from swarm.arrays import Floats
from swarm.networks.heads import Softmax
from swarm.networks.loss import Loss
from swarm.networks.steps import Steps
from swarm.networks.trainer import Trainer
from swarm.numerics import linear_algebra


class LevenbergMarquardt(Trainer):
    """Solves (JᵀJ + μI)Δ = −Jᵀe, raising μ until the loss falls. An epoch is one accepted step."""

    raising: ClassVar[float] = 10.0
    lowering: ClassVar[float] = 0.1

    def prepare(self) -> None:
        self.damping = 1e-3

    def advance(self, loss: Loss) -> Steps[None]:
        yield from self._descend(loss, (yield from loss.curvature(self.weights)))

    def _descend(self, loss: Loss, curvature: Floats) -> Steps[bool]:
        damping, decays = self.damping, self.decays(loss)
        while damping <= 1e10:
            lower = linear_algebra.factor(curvature, decays + damping / len(loss.samples))
            if lower is not None:
                weights = self.weights - linear_algebra.solve(lower, self.gradient / 2)
                value, objective, gradient = yield from self.assess(loss, weights)
                if objective < self.objective:
                    self.weights, self.damping = weights, max(damping * self.lowering, 1e-20)
                    self.value, self.objective, self.gradient = value, objective, gradient
                    self.epoch += 1
                    return True
            damping *= self.raising
        self.stopped_by = "converged"
        return False


class Newton(LevenbergMarquardt):
    """For a network with no hidden layer, whose curvature is the Hessian of a convex loss."""

    def advance(self, loss: Loss) -> Steps[None]:
        before = self.objective
        yield from super().advance(loss)
        if before - self.objective < 1e-5 * before:  # the next gain would be about its square
            self.stopped_by = "converged"


class BayesianRegularization(LevenbergMarquardt):
    """Re-estimates each family of weights' decay from the evidence, so that it needs no validation
    rows (MacKay 1992, doi:10.1162/neco.1992.4.3.448). The best trainer for small networks."""

    raising, lowering = 4.0, 0.4
    _EVERY, _WARM_UP = 4, 8

    def prepare(self) -> None:
        self.damping = 10.0
        self.tuned = np.zeros_like(self.weights)

    def begin(self, loss: Loss) -> Steps[None]:
        self.tuned = (loss.network.families() > 0) * 0.3 / len(loss.samples)
        yield from super().begin(loss)

    def decays(self, loss: Loss) -> Floats:
        return self.tuned

    def score(self) -> float:
        return -self.epoch  # the objective changes with the decay, so the latest weights stand

    def advance(self, loss: Loss) -> Steps[None]:
        # The curvature only steers; the loss and gradient stay exact.
        curvature = yield from loss.curvature(self.weights, rough=True)
        before = self.objective
        moved = yield from self._descend(loss, curvature)
        if moved and self.epoch >= self._WARM_UP and self.epoch % self._EVERY == 0:
            settled = before - self.objective < 1e-5 * before
            tuned = self._retuned(loss, curvature)
            pull, self.tuned = (tuned - self.tuned) * self.weights, tuned
            self.objective += float(pull @ self.weights)
            self.gradient = self.gradient + 2 * pull
            self.first = max(self.first, self.objective)
            if settled and self.epoch > 4 * self._WARM_UP:
                self.stopped_by = "converged"

    def _retuned(self, loss: Loss, curvature: Floats) -> Floats:
        families, rows = loss.network.families(), len(loss.samples)
        floor = 1e-7 * curvature.diagonal() + 1e-12
        if (lower := linear_algebra.factor(curvature, self.tuned + floor)) is None:
            return self.tuned
        determined = np.clip(
            1 - (self.tuned + floor) * linear_algebra.inverse_diagonal(lower), 0, 1
        )
        terms = rows * loss.samples.outputs
        noise = rows * self.value / max(terms - determined.sum(), 0.1 * terms)
        noise = 0.5 if isinstance(loss.head, Softmax) else noise
        counts, squares = np.bincount(families, determined), np.bincount(families, self.weights**2)
        # A weak prior keeps a family from being switched off before it has found its use.
        wanted = ((counts + 0.01) / (squares + 0.001))[families] * noise / rows
        tuned: Floats = np.clip(wanted, self.tuned / 4, self.tuned * 8)
        return tuned
