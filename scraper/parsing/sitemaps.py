"""Read news sitemaps, plain sitemaps (XML or text) and sitemap indexes, gzipped or not."""

import re
from collections.abc import Sized
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from urllib.parse import urlsplit

from lxml import etree

from scraper.parsing.article_urls import cannot_be_article, looks_like_article
from scraper.parsing.dates import parse_date
from scraper.parsing.discovery import is_news_sitemap_url
from scraper.parsing.encodings import decode_document
from scraper.parsing.html import Element, absolute_url
from scraper.parsing.items import Item, ReadError
from scraper.parsing.plain_text import plain_title
from scraper.parsing.xml import COMMENT, local_name, parse_xml, unpack

# The sitemap protocol allows 50 MiB and 50,000 entries, and some sites overstep the second.
MAX_SITEMAP_BYTES = 50 * 2**20
MAX_ENTRIES = 100_000
MAX_TAGS = 3_000_000
ROOT_TAG = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
# A sitemap in text form has one address on each line, and nothing else.
ADDRESS_LINES = re.compile(r"\s*+(?:https?://[^\s<>]++[ \t]*+(?:[\r\n]\s*+|\Z))++", re.IGNORECASE)
OPENING_BYTES = 8192
LIST_SITEMAP = re.compile(
    r"tag|categor|author|user|topic|taxonom|section|image|video|(?<![a-z])pages?[-_.](?!\d)", re.I
)
UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class Sitemap:
    """`items` are newest first. `children` are an index's sitemaps, with those likeliest to hold news first."""

    items: list[Item] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    name: str = ""
    is_news: bool = False


def is_sitemap(body: bytes) -> bool:
    try:
        opening = decode_document(unpack(body, OPENING_BYTES))
    except ReadError:
        return False
    # The opening may end in the middle of an address.
    if ADDRESS_LINES.fullmatch(opening.rpartition("\n")[0].strip() or opening):
        return True
    root_tag = ROOT_TAG.search(re.sub(COMMENT, "", opening, flags=re.DOTALL))
    return root_tag is not None and root_tag[1].lower() in ("urlset", "sitemapindex")


def read_sitemap(body: bytes, url: str, *, zone: tzinfo = UTC) -> Sitemap:
    """Raises ReadError. Entries of a plain sitemap have no title, and their date is that of the last change."""
    body = unpack(body, MAX_SITEMAP_BYTES + 1)
    if len(body) > MAX_SITEMAP_BYTES:
        raise ReadError(f"The sitemap is larger than {MAX_SITEMAP_BYTES // 2**20} MiB.")
    if not is_sitemap(body):
        raise ReadError("This is not a sitemap.")
    # This is checked before parsing, because a tree takes far more memory than its text.
    if body.count(b"<") > MAX_TAGS:
        raise ReadError(f"The sitemap has more than {MAX_TAGS:,} tags.")
    text = decode_document(body)
    if ADDRESS_LINES.match(text[:OPENING_BYTES]):
        addresses = text.split(maxsplit=MAX_ENTRIES)
        _check_count(addresses)
        items = [_item({"loc": address}, url, zone) for address in addresses if "://" in address]
        return Sitemap(items=_newest_first(_articles([item for item in items if item.url])))
    root = parse_xml(text)
    _check_count(root)
    entries = [(_item(fields, url, zone), fields) for fields in map(_fields, root)]
    entries = [(item, fields) for item, fields in entries if item.url]
    if local_name(root) == "sitemapindex":
        return Sitemap(children=_children([item for item, _ in entries], url))
    if news := [(item, fields) for item, fields in entries if "news" in fields]:
        name = plain_title(next((fields["name"] for _, fields in news if "name" in fields), ""))
        return Sitemap(items=_newest_first([item for item, _ in news]), name=name, is_news=True)
    return Sitemap(items=_newest_first(_articles([item for item, _ in entries])))


def _check_count(entries: Sized) -> None:
    if len(entries) > MAX_ENTRIES:
        raise ReadError(f"The sitemap has more than {MAX_ENTRIES:,} entries.")


def _fields(entry: Element) -> dict[str, str]:
    """The entry's values by name. Those of its images and videos, which reuse the names, are left out."""
    fields: dict[str, str] = {}
    for child in entry.iterchildren(etree.Element):
        for element in child.iter(etree.Element) if local_name(child) == "news" else [child]:
            fields.setdefault(local_name(element), (element.text or "").strip())
    return fields


def _item(fields: dict[str, str], sitemap_url: str, zone: tzinfo) -> Item:
    language = fields.get("language", "")
    return Item(
        url=absolute_url(sitemap_url, fields.get("loc", "")),
        title=plain_title(fields["title"]) if "title" in fields else "",
        language=language,
        published=parse_date(fields.get("publication_date"), zone, language) or parse_date(fields.get("lastmod"), zone),
    )


def _articles(items: list[Item]) -> list[Item]:
    """Drops section pages. If most addresses look like articles', the rest need three words to be kept."""
    items = [item for item in items if not cannot_be_article(item.url)]
    folders = {item.url.rstrip("/").rpartition("/")[0] for item in items}
    likely = {item.url for item in items if looks_like_article(item.url)}
    fewest_words = 3 if len(likely) * 2 >= len(items) else 1
    return [
        item
        for item in items
        if item.url in likely or (item.url.rstrip("/") not in folders and _word_count(item.url) >= fewest_words)
    ]


def _word_count(url: str) -> int:
    return len(re.split(r"[-_]", url.rstrip("/").rpartition("/")[2]))


def _children(sitemaps: list[Item], index_url: str) -> list[str]:
    def priority(sitemap: Item) -> tuple[bool, bool, datetime, list[int]]:
        address = urlsplit(sitemap.url)._replace(scheme="", netloc="").geturl()
        numbers = [int(number) for number in re.findall(r"\d{1,18}", address)]
        return not LIST_SITEMAP.search(address), is_news_sitemap_url(address), sitemap.published or UNDATED, numbers

    urls = (sitemap.url for sitemap in sorted(sitemaps, key=priority, reverse=True))
    return [url for url in dict.fromkeys(urls) if url != index_url]


def _newest_first(items: list[Item]) -> list[Item]:
    distinct = {item.url: item for item in items}
    return sorted(distinct.values(), key=lambda item: item.published or UNDATED, reverse=True)
