"""Draws charts for `service.plots.export`, which runs `python -m service.plot_process DESCRIPTOR`.

It ends when it has been idle for a while, which gives its memory back.
"""

import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import vl_convert

_IDLE_SECONDS = 600


def _convert(format: str, chart: str) -> bytes:
    if format == "svg":
        return vl_convert.vegalite_to_svg(chart, allowed_base_urls=[]).encode()
    if format == "png":
        return vl_convert.vegalite_to_png(chart, scale=2, allowed_base_urls=[])
    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError), Connection(int(sys.argv[1])) as connection:
        while connection.poll(_IDLE_SECONDS):
            request = connection.recv()
            try:
                connection.send(_convert(*request))
            except ValueError as error:
                connection.send(RuntimeError(str(error)[-2_000:]))
