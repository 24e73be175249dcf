"""Hands out due work, one source or article at a time, and only for hosts that may be asked right now."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from scraper.manners import delay_of, hold_host
from scraper.models import ArticleJob, Host, Lease, Source
from scraper.transactions import writing

LEASE_TIME = timedelta(seconds=60)
# With no delay, a host is asked several things at once, but a slow one still cannot take every thread.
LANES_WITHOUT_DELAY = 8


def due_sources(now: datetime) -> QuerySet[Source]:
    return Source.objects.filter(active=True, next_fetch_at__lte=now)


def due_articles(now: datetime) -> QuerySet[ArticleJob]:
    return ArticleJob.objects.filter(due_at__lte=now, source__active=True, source__full_text=True)


def count_claimable(limit: int) -> int:
    """How many jobs could start now, up to `limit`. It only reads, so an idle sweep takes no lock."""
    now = timezone.now()
    if not due_sources(now).exists() and not due_articles(now).exists():
        return 0
    sources, articles = _claimable(now)
    hosts = [*sources.values_list("host", flat=True)[:limit], *articles.values_list("host", flat=True)[:limit]]
    return min(len(hosts), limit)


def claim() -> tuple[Lease, Host] | None:
    """Lease the job that has waited longest, together with its host's next turn."""
    with writing():
        now = timezone.now()
        Lease.objects.filter(until__lte=now).delete()
        sources, articles = _claimable(now)
        source = sources.order_by("next_fetch_at").first()
        job = articles.select_related("source").order_by("due_at", "pk").first()
        if job and job.due_at and (not source or job.due_at < source.next_fetch_at):
            lease = Lease.objects.create(job=job, host=job.host, until=now + LEASE_TIME)
        elif source:
            lease = Lease.objects.create(source=source, host=source.host, until=now + LEASE_TIME)
        else:
            return None
        host, _ = Host.objects.get_or_create(name=lease.host, defaults={"next_request_at": now})
        if delay_of(host):
            hold_host(host.name, now + delay_of(host))
    return lease, host


def release(lease: Lease, host: Host) -> None:
    with writing():
        Lease.objects.filter(pk=lease.pk).delete()
        if delay_of(host):
            hold_host(host.name, timezone.now() + delay_of(host))


def _claimable(now: datetime) -> tuple[QuerySet[Source], QuerySet[ArticleJob]]:
    lanes = 1 if settings.ORGANIZER_HOST_DELAY else LANES_WITHOUT_DELAY
    held = Lease.objects.filter(until__gt=now)
    crowded = held.values("host").annotate(taken=Count("pk")).filter(taken__gte=lanes).values_list("host", flat=True)
    waiting = Host.objects.filter(next_request_at__gt=now).values_list("name", flat=True)
    closed = crowded.union(waiting)
    return (
        due_sources(now).exclude(lease__until__gt=now).exclude(host__in=closed),
        due_articles(now).exclude(lease__until__gt=now).exclude(host__in=closed),
    )
