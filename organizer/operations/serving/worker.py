"""Celery's worker and beat, run the same way inside `serve` and on their own."""

import warnings
from typing import Any

from celery.beat import Scheduler, Service
from celery.exceptions import SecurityWarning
from django.conf import settings

from organizer.celery import app
from organizer.operations.serving.heaps import limit_heaps

# Threads beyond those that fetch, so that sweeps and clustering never queue behind slow sites.
SPARE_THREADS = 8


class SleepingScheduler(Scheduler):
    def adjust(self, n: Any, drift: float = 0) -> Any:
        # Celery wakes 10 ms before each task and spins until it is due, which would be half of an idle worker's time.
        return n


def run_beat() -> None:
    app.loader.import_default_modules()
    # The schedule is kept in memory: it holds nothing that a restart would miss.
    Service(app, scheduler_cls=SleepingScheduler).start()


def run_worker(queues: list[str]) -> None:
    # Celery's advice to root names an option that these commands do not have.
    warnings.simplefilter("ignore", SecurityWarning)
    limit_heaps(2)
    app.Worker(
        queues=queues,
        pool_cls="threads",
        concurrency=SPARE_THREADS + (settings.ORGANIZER_FETCH_THREADS if "fetch" in queues else 0),
        # With a prefetch limit, the threads pool pauses for seconds whenever it reaches it.
        prefetch_multiplier=0,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
