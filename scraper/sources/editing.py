"""Adds, pauses, resumes and reschedules sources. Nothing here makes a request."""

from django.db.models import QuerySet
from django.utils import timezone

from scraper.database.transactions import writing
from scraper.models import ArticleJob, Source
from scraper.parsing.languages import language_code
from scraper.parsing.plain_text import tidy
from scraper.parsing.typed_addresses import tidy_address
from scraper.parsing.urls import host_of
from scraper.sources.addresses import find_source


def build_source(url: str, name: str, category: str, language: str, full_text: bool) -> Source:
    """An unsaved source from what someone typed. Raises ValidationError."""
    address = tidy_address(url)
    return Source(
        url=address,
        host=host_of(address),
        name=tidy(name)[:200],
        category=tidy(category)[:100],
        language=language_code(language),
        full_text=full_text,
    )


def add_source(url: str, *, name: str = "", category: str = "", language: str = "", full_text: bool = True) -> Source:
    """Returns the source with this address, unchanged if it was there already. Raises ValidationError."""
    source = build_source(url, name, category, language, full_text)
    with writing():
        if known := find_source(source.url):
            return known
        source.save()
    return source


def add_again(source: Source) -> str:
    """Whoever adds a paused source wants its stories, so it is resumed. Returns what happened, in words."""
    if resume(Source.objects.filter(pk=source.pk)):
        return f"{source} was already a source, but paused. It is resumed."
    return f"{source} is already a source."


def reset_fetch_state(source: Source) -> None:
    """Forgets what was learned under the source's earlier address or rules. The caller saves the source."""
    source.kind = source.found_url = source.last_error = ""
    source.last_download_at = None
    source.failures = 0
    source.next_fetch_at = timezone.now()


def pause(sources: QuerySet[Source]) -> int:
    return sources.filter(active=True).update(active=False)


def resume(sources: QuerySet[Source]) -> int:
    return sources.filter(active=False).update(active=True, next_fetch_at=timezone.now())


def fetch_soon(sources: QuerySet[Source]) -> int:
    """Makes the active sources due now, and their articles that wait for a retry. Returns the number of sources."""
    now = timezone.now()
    with writing():
        active = Source.objects.filter(pk__in=list(sources.values_list("pk", flat=True)), active=True)
        ArticleJob.objects.filter(source__in=active, due_at__gt=now).update(due_at=now)
        return active.update(next_fetch_at=now)
