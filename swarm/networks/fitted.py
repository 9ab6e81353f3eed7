"""What training gives."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from swarm.arrays import Floats
from swarm.networks.model import Model


class Phase(NamedTuple):
    name: str
    steps: Floats
    """Evaluations of a search, epochs of a trainer, or candidates of the automatic choice."""
    losses: Floats

    @classmethod
    def of(cls, name: str, losses: Floats) -> Self:
        return cls(name, np.arange(1.0, len(losses) + 1), losses)


class Member(NamedTuple):
    name: str
    share: float
    networks: int
    hidden: list[int]
    validation_loss: float | None


@dataclass(frozen=True)
class Fitted:
    model: Model
    epochs: int
    stopped_by: str
    phases: list[Phase]
    members: list[Member] = field(default_factory=list)
    evaluations: int = 0
    search_loss: float | None = None
    validated: tuple[Floats, Floats] | None = None
    """The outputs for rows held back in cross-validation, and their targets."""

    @property
    def curved(self) -> bool:
        """Whether the automatic choice found more than a line, or a slight mend to a close one."""
        losses = {member.name: member.validation_loss or 0.0 for member in self.members}
        used = [member for member in self.members if member.share and "linear" not in member.name]
        line = losses.get("linear", 0.0)
        return bool(used) and (line > 0.05 or min(losses.values()) < 0.9 * line)
