"""Brings sources in from OPML, and writes them out."""

from dataclasses import dataclass, field
from itertools import batched

from django.core.exceptions import ValidationError

from scraper.database.transactions import writing
from scraper.models import Source
from scraper.parsing.opml import Subscription, read_opml, write_opml
from scraper.parsing.urls import without_credentials
from scraper.sources.addresses import known_addresses
from scraper.sources.editing import build_source

SOURCES_PER_TRANSACTION = 500


@dataclass
class OpmlImport:
    added: int = 0
    known: int = 0
    paused: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        paused = f" Of those, paused and left so: {self.paused}." if self.paused else ""
        return f"Sources added: {self.added}. Already there: {self.known}.{paused}"


def import_opml(body: bytes, *, full_text: bool = True) -> OpmlImport:
    """Known sources stay as they are, and a bad address costs only its own entry. Raises ReadError."""
    result = OpmlImport()
    sources = []
    for entry in read_opml(body):
        try:
            sources.append(build_source(entry.url, entry.name, entry.category, entry.language, full_text))
        except ValidationError as error:
            result.problems.append(f"{entry.name or entry.url}: {' '.join(error.messages)}")
    known = known_addresses()
    paused = set(Source.objects.filter(active=False).values_list("pk", flat=True))
    new = {source.url: source for source in sources if source.url not in known}
    for batch in batched(new, SOURCES_PER_TRANSACTION, strict=False):
        with writing():
            added_meanwhile = set(Source.objects.filter(url__in=batch).values_list("url", flat=True))
            result.added += len(Source.objects.bulk_create(new[url] for url in batch if url not in added_meanwhile))
    result.known = len(sources) - result.added
    result.paused = sum(known.get(source.url) in paused for source in sources)
    return result


def export_opml() -> bytes:
    """A page is exported as the feed that was found on it, which other readers need. Passwords are left out."""
    subscriptions = []
    for source in Source.objects.order_by("category", "name", "url"):
        url = source.polled_url if source.kind == Source.Kind.FEED else source.url
        subscriptions.append(
            Subscription(
                url=without_credentials(url), name=source.name, category=source.category, language=source.language
            )
        )
    return write_opml(subscriptions)
