"""The child process of `serve`: a Celery worker with beat in a thread. It exits when its standard input closes."""

import os
import sys
import threading
import time
import warnings

import django
from celery.beat import Scheduler, Service
from celery.exceptions import SecurityWarning
from celery.worker import state
from django.conf import settings

from organizer.celery import app

# Threads beyond those that fetch, so that sweeps and clustering never queue behind slow sites.
SPARE_THREADS = 8
SECONDS_TO_FINISH_TASKS = 3


def main() -> None:
    # Celery's advice to root names an option that `serve` does not have.
    warnings.simplefilter("ignore", SecurityWarning)
    django.setup()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    app.loader.import_default_modules()
    beat = Service(app, scheduler_cls=Scheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
    app.Worker(
        pool_cls="threads",
        concurrency=settings.ORGANIZER_FETCH_THREADS + SPARE_THREADS,
        # With a prefetch limit, the threads pool pauses for seconds whenever it reaches it.
        prefetch_multiplier=0,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _exit_with_parent() -> None:
    # The pipe closes however the parent ends, even by SIGKILL.
    while os.read(sys.stdin.fileno(), 1):
        pass
    state.should_stop = 0  # type: ignore[assignment]  # the exit status
    time.sleep(SECONDS_TO_FINISH_TASKS)
    # Unfinished work is safe to abandon: its lease runs out and it is taken up again.
    os._exit(0)


if __name__ == "__main__":
    main()
