"""Tells the clustering writer which stories are new or changed."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from scraper.database.raw_sql import insert_rows, stored_time
from scraper.models import Arrival

# How long a new story waits for its first article attempt before it is clustered on its summary.
ARTICLE_WAIT = timedelta(minutes=1)

ON_CONFLICT_REVISE = (
    "ON CONFLICT (story_id) DO UPDATE SET published = excluded.published, error = '',"
    f" revision = {Arrival._meta.db_table}.revision + 1"
)


class ArrivalRow(NamedTuple):
    story_id: int
    published: str
    ready_at: str
    live: bool
    revision: int = 0
    error: str = ""


def queue_for_clustering(
    stories: Iterable[tuple[int, datetime]], *, live: bool = True, wait: timedelta = timedelta()
) -> None:
    """Takes each story's id and date. Call it in the transaction that writes them."""
    ready_at = stored_time(timezone.now() + wait)
    rows = [
        ArrivalRow(story_id=story_id, published=stored_time(published), ready_at=ready_at, live=live)
        for story_id, published in stories
    ]
    if rows:
        insert_rows(Arrival, ArrivalRow._fields, rows, ON_CONFLICT_REVISE)


def mark_ready(story_id: int) -> None:
    now = timezone.now()
    Arrival.objects.filter(story_id=story_id, ready_at__gt=now).update(ready_at=now)


def settle_date(stated: datetime | None, now: datetime, position: int = 0) -> datetime:
    """A missing or future date becomes `now`, plus `position` microseconds so that a batch keeps its order."""
    return stated if stated and stated <= now else now + timedelta(microseconds=position)


def stated_date(published: datetime, first_seen: datetime) -> datetime | None:
    """A stored story's own date, or None if it was given the time of its arrival."""
    return published if published < first_seen else None
