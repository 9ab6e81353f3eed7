"""The network and its trainer as users describe them, and the defaults that suit their data."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from swarm.errors import InputError
from swarm.networks import cost
from swarm.networks.cost import DataShape
from swarm.networks.learners import adam_epochs
from swarm.networks.network import Network
from swarm.networks.perceptron import Perceptron
from swarm.networks.radial import RadialBasis
from swarm.networks.scaling import Scaling
from swarm.schema import Schema

_RATES = {"gd": 0.05, "vlbp": 0.01, "adam": 0.01}
_LEAST_EPOCHS = 40
"""Levenberg–Marquardt is chosen only if the budget pays for this many epochs."""


class NetworkSettings(Schema):
    """The network's shape. With no more than `type`, several networks are tried and blended. Any
    other setting gives a single network."""

    type: Literal["auto", "mlp", "rbf"] = "auto"
    """`mlp` is a multilayer perceptron, and `rbf` is one layer of radial basis functions. Where
    only one network is trained, `auto` is `mlp`, or `rbf` in a forecast."""
    hidden: list[Annotated[int, Field(ge=1, le=10_000)]] | None = Field(
        None, min_length=1, max_length=10
    )
    """The number of units in each hidden layer."""
    activation: Literal["tanh", "relu"] | None = None
    """The function of a perceptron's hidden units. By default it is `tanh`, or `relu` if the
    trainer is `adam`."""
    bypass: bool | None = None
    """Whether a perceptron also links its inputs straight to its outputs."""
    output: Literal["linear", "softmax", "logistic"] | None = None
    """For classes: `softmax`, or `logistic` outputs coded 0.1 and 0.9 (the default for `lm`)."""
    scaling: Scaling | None = None
    """How the inputs and the target are scaled: to unit variance (`standard`), to [-1, 1]
    (`symmetric`) or to [0, 1] (`unit`)."""
    bound: float | None = Field(None, gt=0, le=1000)
    """An optimiser searches weights within ± this; by default 1."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.type == "rbf":
            if len(self.hidden or ()) > 1:
                raise InputError("an RBF network has one hidden layer", "hidden")
            if self.activation or self.bypass:
                raise InputError("activation and bypass go with type: mlp")
            if self.scaling not in (None, "unit"):
                raise InputError("an RBF network's inputs are scaled to [0, 1]: unit", "scaling")
        return self

    def build(self, shape: DataShape) -> Network:
        sizes = [shape.inputs, *(self.hidden or ()), shape.outputs]
        if self.type == "rbf":
            return RadialBasis(sizes)
        return Perceptron(sizes, self.activation or "tanh", bool(self.bypass))

    def preferably_radial(self) -> Self:
        """An RBF network, unless a setting speaks of a perceptron."""
        plain = not (self.activation or self.bypass) and self.scaling in (None, "unit")
        radial = self.type == "auto" and plain and len(self.hidden or ()) <= 1
        return self.model_copy(update={"type": "rbf"}) if radial else self

    def sized(self, shape: DataShape) -> Self:
        """With `hidden` filled in, and few enough weights for an optimiser to search."""
        per_unit = shape.inputs + shape.outputs + 1
        units = min(max(shape.rows // (4 * per_unit), 4), 16)
        units = max(min(max(units, 3 * shape.outputs), 64, 3000 // per_unit), 2)
        return self.model_copy(update={"hidden": self.hidden or [units]})

    def completed(self, trainer: str, classes: bool) -> Self:
        if self.output and classes == (self.output == "linear"):
            wanted = "softmax or logistic" if classes else "linear"
            raise InputError(f"this task's output is {wanted}", "network.output")
        output = "linear" if not classes else "logistic" if trainer == "lm" else "softmax"
        defaults: dict[str, object] = {"output": output, "bound": 1.0, "scaling": "unit"}
        if self.type != "rbf":
            activation = "relu" if trainer == "adam" else "tanh"
            defaults |= {"activation": activation, "bypass": False, "scaling": "standard"}
        given = self.model_dump(exclude_none=True) | {"type": self.type.replace("auto", "mlp")}
        return self.model_copy(update=defaults | given)


class TrainerSettings(Schema):
    """What refines the weights by their gradient."""

    method: Literal["auto", "lm", "bayesian-lm", "vlbp", "gd", "lbfgs", "adam", "none"] = "auto"
    """`lm` is Levenberg–Marquardt, and `bayesian-lm` adds weight decay that it estimates. `gd` is
    plain gradient descent, and `vlbp` is backpropagation with momentum and a variable rate. `none`
    keeps the optimiser's weights. `auto` is `bayesian-lm` if the budget pays for 40 epochs, and
    otherwise `adam`."""
    epochs: int | None = Field(None, ge=1, le=10**7)
    """At most this many passes over the training rows; 1,000 unless they are costly."""
    learning_rate: float | None = Field(None, gt=0, le=1000)
    """The size of a step. By default it is 0.05 for `gd`, 0.01 at first for `vlbp`, and 0.01 at its
    peak for `adam`."""
    weight_decay: float | None = Field(None, ge=0, le=1e6)
    """What each squared weight adds to the mean loss. `bayesian-lm` finds its own."""
    goal: float | None = Field(None, ge=0)
    """Stop once the mean loss, in scaled units, is this low."""
    validation: float | None = Field(None, ge=0, le=0.5)
    """Set aside this share of the training rows, and stop when their loss has not fallen for six
    epochs."""
    effort: float = Field(1.0, ge=0.01, le=1000)
    """Multiplies the work that the defaults may spend. That work is counted in operations, so a
    seed repeats its result on a busy machine."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.learning_rate and self.method not in ("auto", *_RATES):
            raise InputError(f"{self.method} has no learning rate", "learning_rate")
        if self.weight_decay and self.method == "bayesian-lm":
            raise InputError("bayesian-lm finds its own weight decay; use lm", "weight_decay")
        return self

    def completed(self, network: Network, shape: DataShape) -> Self:
        budget, method = cost.budget(shape, self.effort), self.method
        solving = cost.marquardt_epoch(network, shape.rows)
        if method == "auto":
            plain = self.learning_rate is None and self.weight_decay is None
            method = "bayesian-lm" if plain and _LEAST_EPOCHS * solving <= budget else "adam"
        if method == "none":
            return self
        most, each = 1000, cost.gradient_epoch(network, shape.rows)
        if method == "adam":
            most, each = 5 * adam_epochs(shape.rows), cost.adam_epoch(network, shape.rows)
        elif method.endswith("lm"):
            most, each = 1000 if method == "lm" else 200, solving
        affordable = (1 if self.method == "auto" else 3) * budget / each
        defaults = {
            "epochs": int(min(most, max(affordable, 10))),
            "learning_rate": _RATES.get(method),
            "weight_decay": 0.5 / shape.rows if method == "adam" else 0.0,
            "goal": 0.0,
            "validation": 0.0,
        }
        given = self.model_dump(exclude_none=True) | {"method": method}
        return self.model_copy(update=defaults | given)
