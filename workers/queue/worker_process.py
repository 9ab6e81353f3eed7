"""A worker process. The launcher runs `python -m workers.queue.worker_process ARGUMENTS...`."""

import os
import sys

from workers.startup import loading


def main(
    name: str, launcher: str, only_kind: str, place: str, core_table: str, *descriptors: str
) -> None:
    with loading():
        from swarm.errors import InputError
        from workers import logs
        from workers.queue import warm_up
        from workers.queue.broker import connect
        from workers.queue.core_table import CoreTable
        from workers.queue.worker import Worker
        from workers.settings import Settings
        from workers.store.errors import UnavailableError

        settings = Settings()
        logs.configure(settings)
        if not only_kind:
            os.nice(5)  # Requests go first when all the cores are busy.
        broker = connect(settings, [int(number) for number in descriptors])
        cores = CoreTable(int(core_table), int(place), settings.threads)
        try:
            worker = Worker(settings, name, int(launcher), broker, cores)
        except (InputError, UnavailableError) as error:
            logs.log.error("a worker cannot start: %s", error)
            sys.exit(1)
    specs = warm_up.for_one_job(only_kind) if only_kind else warm_up.for_service(int(place))
    worker.serve(warm_up.WarmUp(specs if settings.warm_up else []))


if __name__ == "__main__":
    main(*sys.argv[1:])
