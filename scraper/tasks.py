"""Celery tasks. They take no arguments and find their work in the database, so losing or repeating one is harmless."""

import sys
import threading

from celery import shared_task
from celery.signals import worker_init
from django.conf import settings

from scraper.crawling.leases import count_claimable
lazy from scraper.crawling.jobs import run_due_jobs

TASK_EXPIRY_SECONDS = 5

# Limits how many threads fetch at once, so that the worker has threads left for clustering and for `sweep`.
_fetch_threads = threading.BoundedSemaphore(settings.ORGANIZER_FETCH_THREADS)


@worker_init.connect
def switch_threads_sooner(**_: object) -> None:
    # After each query or socket read, a fetching thread waits up to this long to get the GIL back from a busy thread.
    # Python's default of 5 ms slows fetching down.
    sys.setswitchinterval(0.0005)


@shared_task
def sweep() -> None:
    """Queues one `fetch_due` for each job that could start now."""
    for _ in range(count_claimable(settings.ORGANIZER_FETCH_THREADS)):
        fetch_due.apply_async(expires=TASK_EXPIRY_SECONDS)


@shared_task
def fetch_due() -> None:
    if _fetch_threads.acquire(blocking=False):
        try:
            run_due_jobs()
        finally:
            _fetch_threads.release()
