"""Independent parts of a training, on several threads.

The threads work in turns. Between two turns every part is at a pause, so the whole can be saved or
stopped. Who gets how far in a turn depends on the clock, but what each part gives does not.
"""

from collections.abc import Callable, Sequence
from typing import Any

from swarm import driver, threads
from swarm.networks.steps import Result, Steps
from swarm.networks.training import Training
from swarm.numerics.kernel import clock

_POLLS_IN_A_TURN = 4  # at the end of each, some threads wait for others


def together(
    training: Training, tasks: Sequence[Callable[[Training], Steps[Result]]], most_threads: int
) -> Steps[list[Result]]:
    """A stage that gives each task's result. A task gets a `Training` for stages of its own."""

    def turns() -> Steps[list[Result]]:
        parts = [Training() for _ in tasks]
        results: list[list[Any]] = [[] for _ in tasks]  # each is empty until its task has ended
        replaying = training.replaying
        if saved := training.resume(lambda: [results, [part.journal for part in parts]]):
            results[:] = saved[0]
            for part, journal in zip(parts, saved[1], strict=True):
                part.journal = journal
        for part, task in zip(parts, tasks, strict=True):
            part.steps, part.replaying = task(part), replaying
        while going := [part for part, result in zip(parts, results, strict=True) if not result]:
            for part in going:
                part.stopped_by = training.stopped_by
            _take_turn(going, most_threads)
            training.replaying = replaying = replaying and going[0].replaying
            for part, result in zip(parts, results, strict=True):
                if part.stopped_by == "finished" and not result:
                    result.append(part.result)
                    part.journal = [[], None, part.done, 0.0, 0.0]
            training.underway = sum(part.done + part.underway for part in parts)
            training.value = going[0].value or training.value
            yield
        training.done += training.underway
        return [result for [result] in results]

    return training.stage(turns())


def _take_turn(parts: list[Training], most_threads: int) -> None:
    """While one thread finishes a long step, the others go on. Threads that are left over go to
    the parts, for their own blocks of rows."""
    deadline = clock() + _POLLS_IN_A_TURN * driver.POLL_SECONDS
    awaited, count = {parts[0]}, threads.available(most_threads)

    def work(part: Training) -> None:
        while part.stopped_by != "finished" and ((timely := clock() < deadline) or awaited):
            if timely:
                awaited.add(part)
            try:
                with threads.limit(max(count // len(parts), 1)):
                    part.step()
            finally:
                awaited.discard(part)

    with threads.limit(count):
        threads.parallel_map(work, parts)
