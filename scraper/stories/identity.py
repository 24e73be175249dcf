"""The keys by which stories and listed items are recognised."""

import hashlib
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import urlsplit

from scraper.parsing.article_urls import looks_like_article
from scraper.parsing.items import Item
from scraper.parsing.link_aliases import article_parameters, is_click_counter, without_amp
from scraper.parsing.listings import CreditedItem
from scraper.parsing.urls import clean_link, page_of


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:32]


def moment_key(published: datetime | None) -> str:
    return published.astimezone(UTC).isoformat(timespec="seconds") if published else ""


def story_identity(url: str, outlet: str, title: str, text: str, published: datetime | None) -> str:
    """A story's unique key. Its exported line gets the same one, so that importing an export adds nothing."""
    moment = moment_key(published)
    return digest(page_of(url), title, moment) if url and title else digest(url, outlet, title, text, moment)


def path_key(url: str, title: str) -> str:
    """Equal for an article's AMP page, and whatever its link's parameters, except those that select the article."""
    return digest(page_of(without_amp(url).partition("?")[0]), article_parameters(url), title.casefold())


def has_article_path(url: str) -> bool:
    """Whether the path names one article without the help of parameters."""
    last_segment = urlsplit(without_amp(url)).path.rstrip("/").rpartition("/")[2]
    return looks_like_article(f"/{last_segment}") and not is_click_counter(url)


def linkless_key(item: Item) -> str:
    """The key that the item has, or had, without a link."""
    return digest("", item.title or item.summary)


def _has_summary(item: Item) -> bool:
    """An aggregator's summary may only repeat the title and the outlet."""
    return item.summary not in ("", f"{item.title} {item.outlet}" if isinstance(item, CreditedItem) else "")


class ItemSignature(NamedTuple):
    """The values by which an item is recognised, as a Sighting stores them. An empty value is unknown.

    `key` is a digest of the link, or of the title if there is no link. `guid` and `summary` are digests too.
    The last two find an item whose link has changed, by its title with the link's path or with its publisher and date.
    """

    key: str
    guid: str
    summary: str
    published: datetime | None
    title: str
    path_key: str
    date_key: str

    @classmethod
    def of(cls, item: Item, publisher: str) -> ItemSignature:
        guid = item.guid or (item.url if "#" in item.url else "")
        if address := clean_link(guid):
            guid = page_of(address) + address.partition("#")[2]
        is_findable = bool(item.url and item.title)
        dated = publisher, article_parameters(item.url), item.title.casefold(), moment_key(item.published)
        return cls(
            key=digest(page_of(item.url)) if item.url else linkless_key(item),
            guid=digest(guid) if guid else "",
            summary=digest(item.summary) if _has_summary(item) else "",
            published=item.published,
            title=item.title,
            path_key=path_key(item.url, item.title) if is_findable else "",
            date_key=digest(*dated) if is_findable and item.published else "",
        )


SignedItem = tuple[Item, ItemSignature]
