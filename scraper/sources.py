"""What administrators do with sources. Nothing here contacts anyone."""

import re
from urllib.parse import urlsplit, urlunsplit

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from scraper.items import language_code
from scraper.links import MAX_SOURCE_URL_LENGTH, clean_link, host_of
from scraper.markup import tidy
from scraper.models import ArticleJob, Source
from scraper.transactions import writing

WRAPPING = " <>\"'“”‘’"
FEED_SCHEME = re.compile(r"^(feed|rss):(//)?", re.IGNORECASE)
MISTYPED_SCHEME = re.compile(r"^(?:https?://(?=https?://))?(https?)(?::[/\\]*|;?//)", re.IGNORECASE)
OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(/|$))", re.IGNORECASE)
LOCAL_SERVER = re.compile(r"(localhost|[\d.]+|\[.*\])(:\d+)?(/|$)")
HOST_NAME = re.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f:.]+")


def tidy_address(typed: str) -> str:
    """The address that someone meant by what they typed or pasted. Raises ValidationError."""
    text = MISTYPED_SCHEME.sub(r"\1://", FEED_SCHEME.sub("", tidy(typed).strip(WRAPPING)))
    if not text:
        raise ValidationError("Enter the address of a news site or of its feed.")
    if len(text) > MAX_SOURCE_URL_LENGTH - len("https:///"):
        raise ValidationError(f"An address can have at most {MAX_SOURCE_URL_LENGTH:,} characters.")
    has_scheme = bool(MISTYPED_SCHEME.match(text))
    if not has_scheme:
        if OTHER_SCHEME.match(text):
            raise ValidationError("Only http and https addresses can be sources.")
        text = ("http://" if LOCAL_SERVER.match(text) else "https://") + text.removeprefix("//")
    malformed = ValidationError(f"“{tidy(typed)}” is not a web address, such as https://example.com/feed.xml.")
    if not clean_link(text):
        raise malformed
    parts = urlsplit(text)
    host = parts.hostname or ""
    if not HOST_NAME.fullmatch(host) or not (has_scheme or "." in host or LOCAL_SERVER.match(parts.netloc)):
        raise malformed
    credentials, at, server = parts.netloc.rpartition("@")
    address = urlunsplit((parts.scheme, credentials + at + server.lower(), parts.path or "/", parts.query, ""))
    return address.replace(" ", "%20")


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
        if known := Source.objects.filter(url=source.url).first():
            return known
        source.save()
    return source


def start_afresh(source: Source) -> None:
    """Forget what was learned under the unsaved source's earlier address or rules."""
    source.kind = source.found_url = source.last_error = ""
    source.last_download_at = None
    source.failures = 0
    source.next_fetch_at = timezone.now()


def pause(sources: QuerySet[Source]) -> int:
    return sources.filter(active=True).update(active=False)


def resume(sources: QuerySet[Source]) -> int:
    return sources.filter(active=False).update(active=True, next_fetch_at=timezone.now())


def fetch_soon(sources: QuerySet[Source]) -> int:
    """Make the active ones due, with their failed articles. Returns how many there were."""
    now = timezone.now()
    with writing():
        active = Source.objects.filter(pk__in=list(sources.values_list("pk", flat=True)), active=True)
        ArticleJob.objects.filter(source__in=active, due_at__gt=now).update(due_at=now)
        return active.update(next_fetch_at=now)
