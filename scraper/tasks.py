"""Tasks carry no work of their own, only a prompt to look for some, so losing or repeating one is harmless."""

import sys
import threading

from celery import shared_task
from celery.signals import worker_init
from django.conf import settings

from scraper.crawling.leases import count_claimable

TASK_EXPIRY_SECONDS = 5

# However many prompts arrive, this process keeps its other threads for clustering and for the sweep.
_fetch_threads = threading.BoundedSemaphore(settings.ORGANIZER_FETCH_THREADS)


@worker_init.connect
def switch_threads_sooner(**_: object) -> None:
    # After each query or read, a fetch waits this long for a computing thread to yield. Python's default is 5 ms.
    sys.setswitchinterval(0.0005)


@shared_task
def sweep() -> None:
    for _ in range(count_claimable(settings.ORGANIZER_FETCH_THREADS)):
        fetch_due.apply_async(expires=TASK_EXPIRY_SECONDS)


@shared_task
def fetch_due() -> None:
    from scraper.crawling.jobs import run_due_jobs

    if _fetch_threads.acquire(blocking=False):
        try:
            run_due_jobs()
        finally:
            _fetch_threads.release()
