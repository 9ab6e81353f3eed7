"""A long training as `Work`, though it is written as straight-line code.

The code is a generator, and does its costly work in stages. A snapshot holds what the finished
stages gave and the state of the current one. To resume, the code runs again from the top, and the
finished stages answer at once.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from swarm import state
from swarm.driver import Monitor, Progress, drive
from swarm.networks.loss import Loss
from swarm.networks.steps import Result, Steps, finish
from swarm.networks.trainer import Trained, Trainer


class Interrupted(Exception):  # noqa: N818
    """Abandons the stage in hand, once the training has been stopped."""


class Training:
    def __init__(self, models: float = 1) -> None:
        """Progress is counted in whole models, of which this many will be fitted."""
        self._models = models
        self._results: list[Any] = []
        self._position = 0
        self._resumed: Any = None
        self._current: Callable[[], object] = lambda: None
        self.done = self.underway = 0.0
        """The work of the finished stages, and of the current one so far."""
        self.evaluations = 0
        self.value: float | None = None
        self.seconds = 0.0
        self.stopped_by = ""
        self.replaying = False
        """Whether it has done nothing since it was resumed that a snapshot would keep."""

    def run(
        self, steps: Steps[Result], monitor: Monitor | None = None, seconds: float | None = None
    ) -> Result:
        """The result of `steps`. If stopped, they still run to their end, and must be quick."""
        self.steps: Steps[Any] = steps
        with np.errstate(all="ignore"):  # trainers judge an overflow by its result
            drive(self, monitor, seconds)
            return self.result if self.stopped_by == "finished" else finish(steps)

    def step(self) -> None:
        try:
            next(self.steps)
            while self._position < len(self._results) or self._resumed is not None:
                next(self.steps)  # a replay is not back where it was until it has caught up
        except StopIteration as end:
            self.result: Any = end.value
            self.stopped_by = "finished"

    def progress(self) -> Progress:
        fraction = min((self.done + self.underway) / self._models, 0.99)
        return Progress(
            fraction=fraction,
            evaluations=self.evaluations or None,
            best_value=self.value,
            replaying=self.replaying,
        )

    def snapshot(self) -> bytes:
        return state.dumps(self.journal)

    def restore(self, snapshot: bytes) -> None:
        self.journal = state.loads(snapshot)

    @property
    def journal(self) -> list[Any]:
        current = self._current() if self._resumed is None else self._resumed
        return [self._results, current, self.done, self.underway, self.seconds]

    @journal.setter
    def journal(self, saved: list[Any]) -> None:
        self._results, self._resumed, self.done, self.underway, self.seconds = saved
        self.replaying = True

    def stage(self, steps: Steps[Result], share: float = 0.0) -> Steps[Result]:
        """What `steps` give, which `state.dumps` must be able to save. Stages do not nest."""
        if self._position == len(self._results):
            self._results.append((yield from steps))
            self._current, self.underway, self.replaying = lambda: None, 0.0, False
            self.done += share
        self._position += 1
        result: Result = self._results[self._position - 1]
        return result

    def until_stopped(self, steps: Steps[Result]) -> Steps[Result]:
        """What `steps` give; or `Interrupted`, at their first pause once training has stopped."""
        while not self.stopped_by:
            try:
                next(steps)
            except StopIteration as end:
                result: Result = end.value
                return result
            yield
        raise Interrupted

    def resume(self, current: Callable[[], object]) -> Any:
        """Within a stage: name its state for snapshots, and get the one saved, if any."""
        saved, self._resumed, self._current = self._resumed, None, current
        self.replaying = False
        return saved

    def train(
        self, trainer: Trainer, loss: Loss, share: float, validation: Loss | None = None
    ) -> Steps[Trained]:
        """A stage that runs `trainer` to its end, or as far as it gets."""

        def epochs() -> Steps[Trained]:
            nonlocal trainer
            trainer = self.resume(lambda: trainer) or trainer
            with suppress(Interrupted):
                while not trainer.stopped_by:
                    yield from self.until_stopped(trainer.step(loss, validation))
                    self.underway = share * trainer.epoch / trainer.options.epochs
                    self.value = trainer.value
                    yield
            return trainer.result(self.stopped_by)

        return self.stage(epochs(), share)
