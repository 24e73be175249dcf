"""The states that a source can be in, which the admin and the API both show."""

from django.db.models import Case, QuerySet, Value, When
from django.utils import timezone

from scraper.models import Source

STATES = {
    "failing": "Failing",
    "silent": "Gone silent",
    "new": "Not yet fetched",
    "working": "Working",
    "paused": "Paused",
}


def with_state(sources: QuerySet[Source]) -> QuerySet[Source]:
    """Annotates each source with `state`, a key of STATES."""
    state = Case(
        When(active=False, then=Value("paused")),
        When(failures__gt=0, then=Value("failing")),
        When(last_success_at=None, then=Value("new")),
        When(silent_after__lt=timezone.now(), then=Value("silent")),
        default=Value("working"),
    )
    return sources.annotate(state=state)
