"""Vega-Lite's own JavaScript, as vl-convert ships it: to draw files, and for the browser.

It runs in processes of its own, since it holds the GIL throughout and keeps over 100 MB. They are
used again, since starting one takes ten times as long as drawing.
"""

from functools import cache

from service.children import Child, take
from workers.queue.launcher import python_environment

_SECONDS = 60
_MOST_IDLE = 2
_idle: list[Child] = []


def picture(chart: bytes, format: str) -> bytes:
    """A Vega-Lite chart, given as JSON, as `svg` or `png`."""
    return _run(format, chart.decode())


@cache
def library() -> bytes:
    """A script that defines `vega`, `vegaLite` and `vegaEmbed`."""
    return _run("library", "")


def _run(format: str, chart: str) -> bytes:
    try:
        return _ask(take(_idle, _start), format, chart)
    except (EOFError, ConnectionError):  # It may just have ended for being idle.
        return _ask(_start(), format, chart)


def _ask(child: Child, format: str, chart: str) -> bytes:
    try:
        child.connection.send((format, chart))
        if not child.connection.poll(_SECONDS):
            raise RuntimeError(f"the plot was not drawn within {_SECONDS} s")
        answer: bytes | Exception = child.connection.recv()
        if isinstance(answer, Exception):
            raise answer
    except BaseException:
        child.close()
        raise
    if len(_idle) < _MOST_IDLE and not child.is_bloated():
        _idle.append(child)
    else:
        child.close()
    return answer


def _start() -> Child:
    return Child("service.plot_process", python_environment())
