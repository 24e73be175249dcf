"""Gathers the newest articles of a sitemap, following an index to the parts most likely to hold news."""

import re
from urllib.parse import unquote, urlsplit

from scraper.http.errors import ScrapeError
from scraper.http.fetch import Response
from scraper.http.politeness import PoliteClient
from scraper.models import Source
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import MAX_ITEMS, Listing
from scraper.parsing.plain_text import tidy
from scraper.parsing.sitemaps import MAX_SITEMAP_BYTES, Sitemap, read_sitemap

MAX_PARTS = 10
# A plain sitemap lists a site's whole archive, of which only the newest pages are news.
PLAIN_ITEMS = 500


def read_sitemaps(source: Source, response: Response, client: PoliteClient) -> Listing:
    top = read_sitemap(response.body, response.url, zone=source.zone)
    if top.children and not source.full_text:
        raise ScrapeError(f"Without full text, only this index is fetched. Use a part instead: {top.children[0]}")
    parts = _read_parts(source, top.children, client) if top.children else [top]
    if news := [part for part in parts if part.is_news]:
        items = [item for part in news for item in part.items][:MAX_ITEMS]
    else:
        items = [item for part in parts for item in _newest(part.items)][:PLAIN_ITEMS]
    if not source.full_text:
        for item in items:
            item.title = item.title or _words_in(item.url)
    title = news[0].name if news else ""
    return Listing(kind=Source.Kind.SITEMAP, title=title, items=items, from_several_files=bool(top.children))


def _words_in(url: str) -> str:
    """With no page to read, the words of the address are the only headline there is."""
    segments = (re.sub(r"\.\w{3,5}$", "", segment) for segment in unquote(urlsplit(url).path).split("/"))
    wordiest = max((re.split(r"[-_]+", segment) for segment in segments), key=len)
    return tidy(" ".join(word for word in wordiest if not (word.isdecimal() and len(word) > 4))).capitalize()


def _newest(items: list[Item]) -> list[Item]:
    if len(items) <= PLAIN_ITEMS or items[0].published:
        return items[:PLAIN_ITEMS]
    # Without dates, new pages may be added at either end.
    return items[: PLAIN_ITEMS // 2] + items[-PLAIN_ITEMS // 2 :]


def _read_parts(source: Source, children: list[str], client: PoliteClient) -> list[Sitemap]:
    parts: list[Sitemap] = []
    waiting, asked, problem = list(children), set[str](), "It lists only further indexes."
    while waiting and len(asked) < MAX_PARTS and not _is_enough(parts):
        url = waiting.pop(0)
        asked.add(url)
        try:
            response = client.get(url, max_bytes=MAX_SITEMAP_BYTES)
            response.raise_unless_ok()
            part = read_sitemap(response.body, response.url, zone=source.zone)
        except (ScrapeError, ReadError) as error:
            problem = str(error)
            continue
        waiting = [child for child in part.children + waiting if child not in asked]
        if not part.children:
            parts.append(part)
    if not parts:
        raise ScrapeError(f"No part of the sitemap index could be read. {problem}")
    return parts


def _is_enough(parts: list[Sitemap]) -> bool:
    """News sitemaps come first, so the first plain one after them marks their end."""
    if any(part.is_news for part in parts):
        return bool(parts[-1].items) and not parts[-1].is_news
    return sum(len(part.items) for part in parts) >= PLAIN_ITEMS
