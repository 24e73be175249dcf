"""Tries a source, saved or not, and shows what it would store without storing it."""

from dataclasses import dataclass, field

from scraper.crawling.article_pages import fetch_article
from scraper.crawling.health import explain_failure
from scraper.crawling.source_reader import fetch_listing, read_source
from scraper.http.politeness import PoliteClient
from scraper.models import Source
from scraper.parsing.articles.reader import Article
from scraper.parsing.items import Item
from scraper.stories.ingest import usable_items

ITEMS_SHOWN = 20


@dataclass
class Preview:
    error: str = ""
    kind: str = ""
    found_url: str = ""
    count: int = 0
    items: list[Item] = field(default_factory=list)
    article: Article | None = None
    article_error: str = ""


def preview_source(source: Source) -> Preview:
    """The first items, and the first article's text if the source fetches texts."""
    client = PoliteClient(source.url)
    try:
        response = fetch_listing(client, source.url)
        response.raise_unless_ok()
        result = read_source(source, response, client, explore=True)
    except Exception as error:
        return Preview(error=explain_failure(error, source.url))
    items = [item for item, _ in usable_items(source, result.listing)]
    preview = Preview(kind=result.listing.kind, found_url=result.found_url, count=len(items))
    preview.items = items[:ITEMS_SHOWN]
    if source.full_text and (first := next((item for item in items if item.url), None)):
        try:
            preview.article = fetch_article(source, first.url, first.title, client)
        except Exception as error:
            preview.article_error = explain_failure(error, first.url)
    return preview
