"""When work goes to a GPU, and what happens if that fails."""

import logging
import math
import os
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Generic, Literal, TypeVar, cast, get_args

from swarm.errors import InputError
from swarm.formula.printer import UnprintableError
from swarm.state import Transient
from swarm.threads import WORTHWHILE, cores

Device = Literal["auto", "cpu", "gpu"]
Result = TypeVar("Result")
Backend = TypeVar("Backend")

COMPILE_NANOSECONDS = 5e9
"""About what it takes to open the card and compile a model for it."""
INSTALLED = find_spec("numba_cuda") is not None
_LEAST_NANOSECONDS = {"cpu": math.inf, "auto": 1e5, "gpu": 0.0}
_SPEEDUP = 300  # over one core, when the card is full


class CardError(Exception):
    """The card has failed or is full, and whatever it held is lost."""


@dataclass
class Usage:
    """One job's dealings with the card."""

    wanted: Device
    device: Literal["cpu", "gpu"] = "cpu"
    """`gpu` once the card has done any of the work that the result rests on."""
    warnings: list[str] = field(default_factory=list)
    opened: bool = False

    def open(self) -> bool:
        """Whether the card can be used. Only a job that asked for it is told why not."""
        if not self.opened and self.wanted != "cpu":
            try:
                import_module("swarm.gpu.card").open_card(simulated=self.wanted == "gpu")
                self.opened = True
            except Exception as error:
                self.give_up(f"no GPU could be used ({error})" * (self.wanted == "gpu"))
        return self.wanted != "cpu"

    def give_up(self, reason: str) -> None:
        self.wanted = self.device = "cpu"
        if reason := " ".join(reason.split()):  # the driver's messages have several lines
            logging.getLogger("swarmd").warning(reason)
            self.warnings.append(f"The job ran on the CPU, since {reason}.")


_usage: ContextVar[Usage | None] = ContextVar("gpu", default=None)


def device_from_environment() -> Device:
    if (device := os.environ.get("SWARMD_DEVICE") or "auto") not in get_args(Device):
        raise InputError(f"expected auto, cpu or gpu, not {device!r}", "SWARMD_DEVICE")
    return cast(Device, device)


def run_on(device: Device, work: Callable[[], Result]) -> tuple[Result, Usage]:
    """Do `work`, which may use the card. If that fails, do it again without."""
    token = _usage.set(usage := Usage("cpu" if device == "auto" and not INSTALLED else device))
    try:
        return work(), usage
    except CardError as error:
        usage.give_up(f"the GPU failed ({error})")
    finally:
        _usage.reset(token)
        if usage.opened:
            import_module("swarm.gpu.card").release()
    return work(), usage


class Offload(Transient, Generic[Backend]):
    """Decides which batches of one model go to the card.

    The card is taken once the time that it would have saved covers compiling. That goes by counts
    of work and not by a clock, so on one machine a seed still repeats its result.
    """

    def __init__(self, module: str, *model: Any) -> None:
        """`swarm.gpu.{module}.Backend(*model)` does the work there."""
        usage = _usage.get()
        self._usage = usage if usage and usage.wanted != "cpu" else None
        self._module, self._model = module, model
        self._backend: Backend | None = None
        self._spent = self._saved = 0.0
        self.least = _LEAST_NANOSECONDS[usage.wanted if usage else "cpu"]
        """Smaller batches are never taken, so callers need not ask."""

    def choose(self, nanoseconds: float, latency: float, repeats: float = 1) -> Backend | None:
        """The back end, if it should take a batch that costs a core `nanoseconds`. `latency` is
        the card's time however small the work, and `repeats` how many such batches are to come."""
        if nanoseconds < self.least or not (usage := self._usage) or usage is not _usage.get():
            return None
        on_cores = nanoseconds / min(cores() ** 0.85, 1 + nanoseconds / WORTHWHILE)
        saving = on_cores - (latency + nanoseconds / _SPEEDUP)
        self._spent, self._saved = self._spent + on_cores, self._saved + max(saving, 0)
        paid = self._backend is not None or self._saved + saving * repeats > COMPILE_NANOSECONDS
        return self._open(usage) if usage.wanted == "gpu" or (saving > 0 and paid) else None

    def width(self) -> int:
        """How many points a search should ask for at once, since fewer would cost the card as
        much. It is 0 until the model has taken longer than compiling it does."""
        usage = self._usage
        backend: Any = usage and self._spent > COMPILE_NANOSECONDS and self._open(usage)
        return backend.width if backend else 0

    def _open(self, usage: Usage) -> Backend | None:
        if self._backend is None:
            self._usage = None  # unless all goes well, this model is not offered again
            if usage.open():
                with suppress(UnprintableError):
                    self._backend = import_module(f"swarm.gpu.{self._module}").Backend(*self._model)
                    self._usage, usage.device = usage, "gpu"
        return self._backend
