"""A helper process. `Helpers` starts it as `python -m service.helper_process DESCRIPTORS...`."""

import os
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from service import channel
from workers.startup import loading


def main(own: int, *descriptors: int) -> None:
    with loading():
        from service import problems
        from service.backend import Backend
        from workers import logs
        from workers.queue.broker import connect
        from workers.settings import Settings
        from workers.store.database import Database

        settings = Settings()
        logs.configure(settings)
        os.nice(5)  # Light requests go first.
        backend = Backend(settings, Database(settings), connect(settings, descriptors))

    def serve_one(connection: Connection) -> None:
        function, owner, args = channel.receive(connection)
        try:
            answer = function(backend, owner, *args)
        except (*problems.EXPECTED, OSError) as error:
            answer = error
        except Exception:
            logs.log.exception("a request failed")
            answer = RuntimeError("the helper process has logged the cause")
        channel.send(connection, answer)

    with suppress(EOFError, ConnectionError), Connection(own) as connection:
        while True:
            serve_one(connection)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
