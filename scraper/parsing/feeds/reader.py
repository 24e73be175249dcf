"""Reads RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed. No network and no database."""

import re
from dataclasses import asdict
from datetime import UTC, tzinfo

from scraper.parsing.dates import DateOrder, evident_order, is_ambiguous, parse_date
from scraper.parsing.encodings import decode_document
from scraper.parsing.feeds.fields import Fields
from scraper.parsing.feeds.json_feed import read_json_feed
from scraper.parsing.feeds.link_posts import unwrap_link_post
from scraper.parsing.feeds.xml_repair import parse_feed_xml
from scraper.parsing.html import Element
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import CreditedItem, Listing, check_count
from scraper.parsing.plain_text import plain_text, plain_title
from scraper.parsing.urls import clean_link
from scraper.parsing.wording.language_check import checked_tag
from scraper.parsing.xml import unpack

MAX_BYTES = 20_000_000
XML = "{http://www.w3.org/XML/1998/namespace}"
RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
DATE_FIELDS = (
    *("pubdate", "published", "issued", "atom:published", "dc:date", "dc:issued", "dc:created", "created", "date"),
    *("updated", "modified", "atom:updated", "dc:modified"),
)
TEXT_FIELDS = ("content:encoded", "content", "atom:content", "description", "summary", "atom:summary", "dc:description")
SPARE_TEXT_FIELDS = ("itunes:summary", "media:description")
MAIL_WITH_NAME = re.compile(r"\S+@\S+ \((.+)\)")


def read_feed(
    body: bytes, url: str, *, content_type: str = "", zone: tzinfo = UTC, language: str = ""
) -> Listing | None:
    """None if the document is not a feed. Raises ReadError if it is one but cannot be read.

    `zone` and `language` are the source's, used where the feed states none.
    """
    body = unpack(body, MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise ReadError(f"The feed or page is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    text = decode_document(body, content_type).lstrip()
    if text.startswith("{"):
        return read_json_feed(text, url, zone)
    root = parse_feed_xml(text)
    if root is None:
        return None
    channel = Fields(next(root.iter("{*}channel"), root))
    language = channel.text("language", "dc:language") or root.get(f"{XML}lang") or language
    elements = list(root.iter("{*}item", "{*}entry"))
    check_count(elements, "feed")
    entries = [Fields(element) for element in elements]
    # A single unambiguous date, such as 25/03/2025, shows the order of day and month for the whole feed.
    order = next(filter(None, (evident_order(entry.text(*DATE_FIELDS)) for entry in entries)), None)
    items = [_read_entry(entry, url, zone, language, order) for entry in entries]
    title, home_url = plain_title(channel.markup("title")), _read_link(channel, url)
    return Listing(kind="feed", title=title, home_url=home_url, language=language, items=items)


def _read_entry(entry: Fields, url: str, zone: tzinfo, feed_language: str, order: DateOrder | None) -> Item:
    language = entry.text("dc:language") or entry.element.get(f"{XML}lang") or feed_language
    markup = entry.longest_markup(*TEXT_FIELDS) or entry.longest_markup(*SPARE_TEXT_FIELDS)
    item = Item(
        url=_read_link(entry, url) or _read_enclosure(entry, url),
        title=plain_title(entry.markup("title", "dc:title", "atom:title", "media:title")),
        summary=plain_text(markup) or plain_text(entry.markup("description", "summary")),
        guid=entry.text("guid", "id", "atom:id") or entry.element.get(RDF_ABOUT, ""),
        author=_read_author(entry),
        language=language,
    )
    dates = [child.text or "" for child in entry.all(*DATE_FIELDS)]
    if not order and any(map(is_ambiguous, dates)):
        # The language then decides, and a tag such as en-US may be only the software's default.
        language = checked_tag(language, f"{item.title}\n{item.summary}")
    item.published = next(filter(None, (parse_date(date, zone, language, order) for date in dates)), None)
    return _credit(unwrap_link_post(item, markup, url), entry)


def _read_link(entry: Fields, url: str) -> str:
    links = [
        link
        for link in entry.all("feedburner:origlink", "link", "atom:link")
        if link.get("rel", "alternate").lower() in ("alternate", "")
    ]
    for link in sorted(links, key=lambda link: "html" not in link.get("type", "html")):
        # Inside CDATA, an escaped ampersand arrives still escaped.
        written = (link.get("href") or link.text or "").replace("&amp;", "&")
        if address := clean_link(written, _base_of(link, url)):
            return address
    permalinks = [guid for guid in entry.all("guid", "id") if guid.get("isPermaLink", "").lower() != "false"]
    for guid in permalinks:
        base = url if guid.get("isPermaLink") and (guid.text or "").startswith("/") else ""
        if address := clean_link(guid.text or "", base):
            return address
    return clean_link(entry.element.get(RDF_ABOUT, ""))


def _read_enclosure(entry: Fields, url: str) -> str:
    """The file that an item without a page is about. A picture only illustrates it, and is often every item's."""
    links = [link for link in entry.all("link", "atom:link") if link.get("rel") == "enclosure"]
    for file in [*entry.all("enclosure"), *links, *entry.all("media:player", "media:content")]:
        is_picture = "image" in (file.get("type", "").partition("/")[0], file.get("medium"))
        if not is_picture and (address := clean_link(file.get("url") or file.get("href", ""), _base_of(file, url))):
            return address
    return ""


def _base_of(element: Element, url: str) -> str:
    for node in reversed([element, *element.iterancestors()]):
        if base := node.get(f"{XML}base"):
            url = clean_link(base, url) or url
    return url


def _read_author(entry: Fields) -> str:
    authors = entry.all("dc:creator") or entry.all("author", "atom:author") or entry.all("itunes:author")
    names = (plain_title(author.findtext("{*}name") or author.text or "") for author in authors)
    return ", ".join(MAIL_WITH_NAME.sub(r"\1", name[:200]) for name in names if name)


def _credit(item: Item, entry: Fields) -> Item:
    for source in entry.all("source", "news:source"):
        outlet = plain_title(source.findtext("{*}title") or source.text or "")
        if outlet and not clean_link(outlet):
            item.title = item.title.removesuffix(f" - {outlet}")
            outlet_url = clean_link(source.get("url", "")) or _read_link(Fields(source), "")
            return CreditedItem(**asdict(item), outlet=outlet, outlet_url=outlet_url)
    return item
