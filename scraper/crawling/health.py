"""Keeps the figures and the log that show an administrator how each source is doing."""

import logging

from django.utils import timezone

from scraper.crawling import schedule
from scraper.database.outages import is_outage
from scraper.http.errors import ScrapeError
from scraper.models import ArticleJob, FetchLog, Source, Story
from scraper.parsing.items import ReadError
from scraper.parsing.plain_text import tidy
from scraper.parsing.urls import without_credentials
from scraper.stories.arrivals import settle_date

STORIES_MEASURED = 50
LOG_ENTRIES_PER_SOURCE = 50

logger = logging.getLogger(__name__)


def measure(source: Source) -> None:
    """Refresh the source's figures from its latest stories, so that no list has to count them."""
    latest = Story.objects.filter(source=source).order_by("-pk")[:STORIES_MEASURED]
    rows = list(latest.values_list("published", "has_full_text"))
    dates = [published for published, _ in rows]
    source.stories_per_day = schedule.stories_per_day(dates, timezone.now())
    Source.objects.filter(pk=source.pk).update(
        stories_per_day=source.stories_per_day,
        last_story_at=max(dates, default=None),
        silent_after=schedule.silent_after(dates),
        full_text_share=sum(full for _, full in rows) / len(rows) if rows else None,
    )


def expected_stories_per_day(source: Source) -> float:
    """Counts the links that become stories only once their pages are read, which are all that a new page source has."""
    untried = ArticleJob.objects.filter(source=source, story=None, attempts=0).order_by("pk")
    latest = Story.objects.filter(source=source).order_by("-pk")
    now = timezone.now()
    dates = [settle_date(day, now) for day in untried.values_list("sighting__published", flat=True)[:STORIES_MEASURED]]
    dates += latest.values_list("published", flat=True)[:STORIES_MEASURED]
    return schedule.stories_per_day(dates, now)


def log_fetch(source: Source, url: str, outcome: str, *, ok: bool, seconds: float) -> None:
    FetchLog.objects.create(source=source, url=without_credentials(url), outcome=outcome, ok=ok, seconds=seconds)
    entries = FetchLog.objects.filter(source=source)
    if surplus := list(entries.order_by("-pk").values_list("pk", flat=True)[LOG_ENTRIES_PER_SOURCE:]):
        entries.filter(pk__in=surplus).delete()


def explain_failure(error: Exception, url: str) -> str:
    """A message for administrators. A database outage is raised again, because it is not the site's fault."""
    if is_outage(error):
        raise error
    if isinstance(error, ScrapeError | ReadError):
        return tidy(str(error))[:500]
    logger.error("Could not read %s", without_credentials(url), exc_info=error)
    return f"An unexpected {type(error).__name__} stopped the reading. The server's log has the details."
