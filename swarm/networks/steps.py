"""Long calculations as generators, which yield wherever they can pause."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import TypeVar

from swarm import threads
from swarm.threads import Item

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
"""Within another such calculation, `yield from` gives the result."""


def finish(steps: Steps[Result]) -> Result:
    """The result, with no pauses."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result


def last(items: Iterator[Result | None]) -> Steps[Result]:
    """The last of the `items`, with a pause after each."""
    for item in items:  # noqa: B007
        yield
    assert item is not None
    return item


def threaded(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`function` of each item, in order. Threads work ahead by one item each, so the caller may
    pause, and little is held. An item should take a millisecond or so."""
    start = 0
    while start < len(items):
        count = threads.available(len(items) - start)
        yield from threads.parallel_map(function, items[start : start + count])
        start += count
