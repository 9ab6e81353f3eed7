"""The objective of a fit to a curve, as users write it."""

import re
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, PositiveFloat, field_validator, model_validator

from swarm.arrays import Floats, Ints
from swarm.errors import InputError
from swarm.fitting.losses import Loss
from swarm.fitting.states import States
from swarm.formula.compiler import Definition
from swarm.schema import Schema
from swarm.search.space import Space
from workers.limits import Limits
from workers.tables.table import Table

_LEFT_SIDE = re.compile(r"\s*(\w+|`[^`]+`|\w+\(\w+\))\s*[=~]")


class Observation(NamedTuple):
    """A target and its model, each with the field that an error in it names."""

    target: str
    target_field: str
    model: str
    model_field: str


class Curve(Schema):
    """Formulas that should reproduce columns: a `model` and its `target`, or `observe`."""

    model: str | None = None
    """The formula, in the variables and the dataset's columns."""
    target: str | None = None
    """The column to reproduce, or a formula of columns such as `log(y)` or `re + 1j*im`."""
    observe: dict[str, str] | None = Field(None, min_length=1)
    """In place of `model` and `target`: for each column, a formula to fit by least squares, or a
    distribution such as `poisson(a*exp(-k*t))` to fit by likelihood. A row may lack some of the
    columns."""
    sd: str | PositiveFloat | None = None
    """Known error bars: a number, a column or a formula of columns. Uncertainties then come from
    them, and not from the scatter of the residuals."""
    weights: str | None = None
    """A column, or a formula of columns such as `1/y^2`, that multiplies each row's loss."""
    loss: Loss = "squared"
    """How a residual counts. `absolute` and `huber` resist outliers."""
    delta: PositiveFloat | None = None
    """The residual, in the target's units, beyond which the Huber loss grows linearly. Left out, it
    is 1.345 times the noise, which is estimated from the median residual."""
    group: str | None = None
    """A column of labels or numbers that says which curve or experiment each row belongs to.
    Variables with `each: true` get a value for each group, and constraints hold in each."""
    derived: dict[str, str] = Field(default_factory=dict)
    """Formulas of the variables, which the result gives with their errors and intervals."""
    let: dict[str, Definition] = Field(default_factory=dict)
    """Named constants and sub-expressions, for the formulas and the constraints."""

    @field_validator("model")
    @classmethod
    def _right_side(cls, model: str | None) -> str | None:
        if model and _LEFT_SIDE.match(model):
            raise InputError("give only the equation's right side here, and its left as target")
        return model

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        for field in ("model", "target"):
            if self.observe is None and getattr(self, field) is None:
                raise InputError("a model and its target are required, or else observe", field)
            if self.observe is not None and getattr(self, field) is not None:
                raise InputError("observe takes the place of model and target", field)
        return self

    @property
    def observations(self) -> list[Observation]:
        if self.observe is None:
            return [Observation(str(self.target), "target", str(self.model), "model")]
        return [
            Observation(k, f"observe.{k}", text, f"observe.{k}") for k, text in self.observe.items()
        ]

    # A model with states, such as a differential equation, overrides the rest.

    def along(self) -> str | None:
        """The column along which the states run. Only a gap in it drops a row."""
        return None

    def state_names(self) -> set[str]:
        """In formulas these come before columns of the same name."""
        return set()

    def state_columns(self, table: Table) -> set[str]:
        """The columns that the states need."""
        return set()

    def states(self, table: Table, edges: Ints, space: Space, limits: Limits) -> States | None:
        """Group g has the rows of `table` from `edges[g]` up to `edges[g + 1]`."""
        return None

    def why_invalid(self, states: States, space: Space) -> InputError | None:
        """The fault, if it is the states that fail at every point."""
        return None

    def more_tables(
        self, states: States, values: Floats, labels: np.ndarray | None
    ) -> dict[str, Table]:
        """Further outputs, from the best `values`, `(size, groups)`."""
        return {}
