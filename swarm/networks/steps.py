"""Long calculations as generators, which yield wherever they can pause."""

from collections.abc import Generator, Iterator
from typing import TypeVar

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
