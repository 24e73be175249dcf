"""Tells the clustering writer which stories are new or changed."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from scraper.database.raw_sql import insert_rows, stored_time
from scraper.models import Arrival

# How long a new story waits for its first article attempt before it is clustered on its summary.
ARTICLE_WAIT = timedelta(minutes=1)

COLUMNS = ("story_id", "published", "ready_at", "live", "revision", "error")
REVISE = (
    "ON CONFLICT (story_id) DO UPDATE SET published = excluded.published, error = '',"
    f" revision = {Arrival._meta.db_table}.revision + 1"
)


def announce(stories: Iterable[tuple[int, datetime]], *, live: bool = True, wait: timedelta = timedelta()) -> None:
    """Takes each story's id and date. Call it in the transaction that writes them."""
    ready_at = stored_time(timezone.now() + wait)
    rows = [(story_id, stored_time(published), ready_at, live, 0, "") for story_id, published in stories]
    if rows:
        insert_rows(Arrival, COLUMNS, rows, REVISE)


def stop_waiting(story_id: int) -> None:
    now = timezone.now()
    Arrival.objects.filter(story_id=story_id, ready_at__gt=now).update(ready_at=now)


def settle_date(stated: datetime | None, now: datetime, position: int = 0) -> datetime:
    """A missing or future date becomes the time of arrival, a microsecond apart so that stories keep their order."""
    return stated if stated and stated <= now else now + timedelta(microseconds=position)
