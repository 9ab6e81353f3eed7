"""Starting a process quickly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Hide what is loaded within this from the garbage collector.

    It would go through it all in vain: for a fifth of the time that imports take, later in the
    middle of requests and jobs, and once more at the exit.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
