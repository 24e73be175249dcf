"""What administrators do with sources. Nothing here contacts anyone."""

import re
from urllib.parse import urlsplit, urlunsplit

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils import timezone

from scraper.items import language_code
from scraper.links import MAX_SOURCE_URL_LENGTH, clean_link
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


def add_source(url: str, *, name: str = "", category: str = "", language: str = "", full_text: bool = True) -> Source:
    """Returns the source with this address, unchanged if it was there already. Raises ValidationError."""
    details = {
        "name": tidy(name)[:200],
        "category": tidy(category)[:100],
        "language": language_code(language),
        "full_text": full_text,
    }
    address = tidy_address(url)
    with writing():
        return Source.objects.get_or_create(url=address, defaults=details)[0]


def fetch_soon(sources: QuerySet[Source]) -> int:
    """Make the active ones due, with their failed articles. Returns how many there were."""
    now = timezone.now()
    with writing():
        active = Source.objects.filter(pk__in=list(sources.values_list("pk", flat=True)), active=True)
        ArticleJob.objects.filter(source__in=active, due_at__gt=now).update(due_at=now)
        return active.update(next_fetch_at=now)
