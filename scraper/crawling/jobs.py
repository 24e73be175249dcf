"""Runs the source and article fetches that are due, for both the Celery tasks and the `scrape` command."""

import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from scraper.crawling import leases
from scraper.crawling.full_text import attempt_article
from scraper.crawling.polling import poll_source
from scraper.http.politeness import PoliteClient, delay_of, explain_wait
from scraper.models import ArticleJob, FetchLog, Host, Source
from scraper.parsing.urls import without_credentials

MAX_RUN_SECONDS = 20.0
# An idle thread sleeps through its host's delay if it is at most this long. Otherwise a later task resumes the work.
LONGEST_IDLE_WAIT = timedelta(seconds=1)
# `scrape_now` reports a host that asks for a longer back-off or crawl delay than these, instead of waiting for it.
LONGEST_AWAITED_BACKOFF = timedelta(seconds=10)
LONGEST_AWAITED_DELAY = timedelta(minutes=1)
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Failure:
    url: str
    error: str
    is_source: bool

    def __str__(self) -> str:
        return f"{without_credentials(self.url)}: {self.error}"


def run_due_jobs(stop: threading.Event | None = None) -> None:
    """Runs jobs until none can start. It also returns after MAX_RUN_SECONDS, so that a worker can shut down."""
    ends = time.monotonic() + MAX_RUN_SECONDS
    idle_wait = timedelta()
    while time.monotonic() < ends and not (stop and stop.is_set()):
        if claimed := leases.claim():
            lease, host = claimed
            try:
                if lease.source:
                    poll_source(lease.source, PoliteClient(lease.source.url, host))
                elif lease.job:
                    attempt_article(lease.job, PoliteClient(lease.job.source.url, host))
            finally:
                leases.release(lease, host)
            idle_wait = delay_of(host)
        elif timedelta() < idle_wait <= LONGEST_IDLE_WAIT:
            time.sleep(idle_wait.total_seconds())
            idle_wait = timedelta()
        else:
            return


def scrape_now() -> list[Failure]:
    """Fetch every active source and try every outstanding article, sharing the work with any running worker."""
    started = timezone.now()
    Source.objects.filter(active=True).update(next_fetch_at=started)
    ArticleJob.objects.filter(due_at__gt=started).update(due_at=started)
    stop = threading.Event()
    with ThreadPoolExecutor(settings.ORGANIZER_FETCH_THREADS) as pool:
        try:
            _run_until_done(pool, started, stop)
        finally:
            stop.set()
    return _failures(started)


def _run_until_done(pool: ThreadPoolExecutor, started: datetime, stop: threading.Event) -> None:
    runs: set[Future[None]] = set()
    while _is_unfinished(started):
        wanted = leases.count_claimable(settings.ORGANIZER_FETCH_THREADS - len(runs))
        runs |= {pool.submit(_work_in_thread, stop) for _ in range(wanted)}
        time.sleep(POLL_SECONDS)
        finished, runs = wait(runs, timeout=0)
        for run in finished:
            run.result()


def _work_in_thread(stop: threading.Event) -> None:
    try:
        run_due_jobs(stop)
    finally:
        connection.close()


def _hosts_not_awaited() -> QuerySet[Host]:
    now = timezone.now()
    slow = Q(crawl_delay__gt=LONGEST_AWAITED_DELAY.total_seconds(), next_request_at__gt=now + LONGEST_AWAITED_DELAY)
    return Host.objects.filter(Q(resting_until__gt=now + LONGEST_AWAITED_BACKOFF) | slow)


def _due_articles() -> QuerySet[ArticleJob]:
    return ArticleJob.objects.filter(due_at__lte=timezone.now(), source__active=True, source__full_text=True)


def _is_unfinished(started: datetime) -> bool:
    postponed = _hosts_not_awaited().values("name")
    # Sources are checked first. One that finishes between the two queries has queued its articles before the second.
    if Source.objects.filter(active=True, next_fetch_at__lte=started).exclude(host__in=postponed).exists():
        return True
    articles = _due_articles().exclude(host__in=postponed)
    return articles.exclude(attempts__gt=0, due_at__gt=started).exists()


def _failures(started: datetime) -> list[Failure]:
    postponed = {host.name: explain_wait(host) for host in Host.objects.filter(next_request_at__gt=timezone.now())}
    failures = []
    for source in Source.objects.filter(active=True):
        error = postponed.get(source.host, "") if source.next_fetch_at <= started else source.last_error
        if error:
            failures.append(Failure(source.url, error, is_source=True))
    failed = FetchLog.objects.filter(ok=False, at__gte=started).values("url")
    articles = ArticleJob.objects.filter(url__in=failed).values_list("url", "error")
    failures += [Failure(url, error, is_source=False) for url, error in articles]
    unasked = _due_articles().filter(host__in=postponed, attempts=0).values_list("url", "host")
    return failures + [Failure(url, postponed[host], is_source=False) for url, host in unasked]
