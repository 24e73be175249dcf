"""The states that a source can be in, which the admin and the API both show."""

from datetime import datetime, timedelta

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from scraper.models import Host, Source

STATES = {
    "failing": "Failing",
    "silent": "Gone silent",
    "new": "Not yet fetched",
    "working": "Working",
    "paused": "Paused",
}
# The usual pause between two requests to a host is not worth mentioning.
NOTICEABLE_WAIT = timedelta(seconds=10)
WAITS_NAMED = 5


def with_state(sources: QuerySet[Source]) -> QuerySet[Source]:
    """Annotates each source with `state`, a key of STATES, and `due_at`, which allows for its host's wait."""
    state = Case(
        When(active=False, then=Value("paused")),
        When(failures__gt=0, then=Value("failing")),
        When(last_success_at=None, then=Value("new")),
        When(silent_after__lt=timezone.now(), then=Value("silent")),
        default=Value("working"),
    )
    wait = Subquery(_waiting_hosts().filter(name=OuterRef("host")).values("next_request_at"))
    return sources.annotate(state=state, due_at=Greatest("next_fetch_at", Coalesce(wait, F("next_fetch_at"))))


def waiting_sources(sources: QuerySet[Source]) -> QuerySet[Source]:
    """The active ones whose host has asked, by a 429, a 503 or a crawl delay, not to be fetched yet."""
    return sources.filter(active=True, host__in=_waiting_hosts().values("name"))


def explain_waits(sources: QuerySet[Source]) -> str:
    """Says until when these sources wait for their hosts. Empty if none does."""
    hosts = _waiting_hosts().filter(name__in=sources.filter(active=True).values("host")).order_by("next_request_at")
    waits = [f"{host.name} asked to wait until {_local(host.next_request_at)}." for host in hosts]
    more = [f"{len(waits) - WAITS_NAMED:,} more asked to wait longer."] if len(waits) > WAITS_NAMED else []
    return " ".join(waits[:WAITS_NAMED] + more)


def _waiting_hosts() -> QuerySet[Host]:
    return Host.objects.filter(next_request_at__gt=timezone.now() + NOTICEABLE_WAIT)


def _local(moment: datetime) -> str:
    return f"{timezone.localtime(moment):%Y-%m-%d %H:%M:%S %Z}"
