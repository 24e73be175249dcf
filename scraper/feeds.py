"""Reads RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed. No network and no database."""

import codecs
import contextlib
import html
import json
import re
from dataclasses import asdict
from datetime import UTC, tzinfo
from typing import Any

from lxml import etree

from scraper.dates import parse_date
from scraper.documents import Element
from scraper.feed_xml import parse_feed_xml
from scraper.items import Item, ReadError, language_code
from scraper.links import clean_link
from scraper.listings import MAX_ITEMS, CreditedItem, Listing
from scraper.markup import plain_text, plain_title, tidy

XML = "{http://www.w3.org/XML/1998/namespace}"
RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
PREFIXES = {
    "http://www.w3.org/2005/Atom": "atom",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://purl.org/dc/terms/": "dc",
    "http://purl.org/rss/1.0/modules/content/": "content",
}
DATE_FIELDS = (
    *("pubdate", "published", "issued", "atom:published", "dc:date", "dc:issued", "dc:created", "created", "date"),
    *("updated", "modified", "atom:updated", "dc:modified"),
)
TEXT_FIELDS = ("content:encoded", "content", "atom:content", "description", "summary", "atom:summary", "dc:description")
SPARE_TEXT_FIELDS = ("itunes:summary", "media:description", "media:group")
WINDOWS_PUNCTUATION = re.compile("[\x80-\x9f]+")
MAIL_WITH_NAME = re.compile(r"\S+@\S+ \((.+)\)")


def read_feed(body: bytes, url: str, *, content_type: str = "", zone: tzinfo = UTC) -> Listing | None:
    """None if the document is not a feed. Raises ReadError if it is one but cannot be read."""
    start = body.removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith(b"{"):
        return _read_json_feed(start, url, zone)
    root = parse_feed_xml(body, content_type)
    if root is None:
        return None
    channel = Fields(next(root.iter("{*}channel"), root))
    language = channel.text("language", "dc:language") or root.get(f"{XML}lang", "")
    entries = list(root.iter("{*}item", "{*}entry"))
    _check_count(entries)
    items = [_read_entry(Fields(entry), url, zone, language) for entry in entries]
    title, home_url = plain_title(channel.markup("title")), _read_link(channel, url)
    return Listing(kind="feed", title=title, home_url=home_url, language=language_code(language), items=items)


def _check_count(entries: list[Any]) -> None:
    if len(entries) > MAX_ITEMS:
        raise ReadError(f"The feed has {len(entries):,} items, more than the limit of {MAX_ITEMS:,}.")


class Fields:
    """An element's children by lower-case name, with a prefix only if they come from another vocabulary."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.children: dict[str, list[Element]] = {}
        own_namespace = element.tag.rpartition("}")[0]
        for child in element.iterchildren("*"):
            namespace, _, name = child.tag.rpartition("}")
            if namespace and namespace != own_namespace:
                name = f"{PREFIXES.get(namespace[1:], child.prefix)}:{name}"
            self.children.setdefault(name.lower(), []).append(child)

    def all(self, *names: str) -> list[Element]:
        return [child for name in names for child in self.children.get(name, ())]

    def text(self, *names: str) -> str:
        return next(filter(None, (tidy(child.text or "") for child in self.all(*names))), "")

    def markup(self, *names: str) -> str:
        return next(filter(str.strip, map(_inner_markup, self.all(*names))), "")


def _inner_markup(element: Element) -> str:
    if not len(element):
        return _as_meant(element.text or "")
    for node in element.iterdescendants("*"):
        node.tag = node.tag.rpartition("}")[2].rpartition(":")[2]
    inner = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return html.escape(element.text or "", quote=False) + "".join(inner)


def _as_meant(text: str) -> str:
    """Publishers encode UTF-8 twice, and call Windows text Latin-1. Real Latin-1 is next to never valid UTF-8."""
    for mistaken_for in ("latin-1", "cp1252"):
        with contextlib.suppress(UnicodeError):
            return text.encode(mistaken_for).decode()
    return WINDOWS_PUNCTUATION.sub(lambda run: run[0].encode("latin-1").decode("cp1252", "ignore"), text)


def _read_entry(entry: Fields, url: str, zone: tzinfo, feed_language: str) -> Item:
    language = entry.text("dc:language") or entry.element.get(f"{XML}lang") or feed_language
    dates = (parse_date(child.text, zone, language) for child in entry.all(*DATE_FIELDS))
    longest = max(map(_inner_markup, entry.all(*TEXT_FIELDS) or entry.all(*SPARE_TEXT_FIELDS)), key=len, default="")
    item = Item(
        url=_read_link(entry, url),
        title=plain_title(entry.markup("title", "dc:title", "atom:title", "media:title")),
        summary=plain_text(longest) or plain_text(entry.markup("description", "summary")),
        guid=entry.text("guid", "id", "atom:id") or entry.element.get(RDF_ABOUT, ""),
        author=_read_author(entry),
        language=language_code(language),
        published=next(filter(None, dates), None),
    )
    return _credit(item, entry)


def _read_link(entry: Fields, url: str) -> str:
    links = [
        link
        for link in entry.all("feedburner:origlink", "link", "atom:link")
        if link.get("rel", "alternate").lower() in ("alternate", "")
    ]
    for link in sorted(links, key=lambda link: "html" not in link.get("type", "html")):
        if address := clean_link(link.get("href") or link.text or "", _base_of(link, url)):
            return address
    permalinks = [guid for guid in entry.all("guid", "id") if guid.get("isPermaLink", "").lower() != "false"]
    for guid in permalinks:
        base = url if guid.get("isPermaLink") and (guid.text or "").startswith("/") else ""
        if address := clean_link(guid.text or "", base):
            return address
    return clean_link(entry.element.get(RDF_ABOUT, ""))


def _base_of(element: Element, url: str) -> str:
    for node in reversed([element, *element.iterancestors()]):
        url = clean_link(node.get(f"{XML}base", ""), url) or url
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


def _read_json_feed(body: bytes, url: str, zone: tzinfo) -> Listing | None:
    try:
        feed = json.loads(body, strict=False)
    except RecursionError as error:
        raise ReadError("The JSON is nested too deeply to be a feed.") from error
    except ValueError as error:
        raise ReadError(f"The answer is damaged JSON: {error}.") from error
    if not isinstance(feed.get("items"), list):
        return None
    _check_count(feed["items"])
    language = _string(feed, "language")
    items = [_read_json_item(entry, url, zone, language) for entry in feed["items"] if isinstance(entry, dict)]
    return Listing(
        kind="feed", title=plain_title(_string(feed, "title")), language=language_code(language), items=items
    )


def _read_json_item(entry: dict[str, Any], url: str, zone: tzinfo, feed_language: str) -> Item:
    language = _string(entry, "language") or feed_language
    authors = entry["authors"] if isinstance(entry.get("authors"), list) else [entry.get("author")]
    names = (tidy(_string(author, "name")) for author in authors if isinstance(author, dict))
    markup = _string(entry, "content_html") or html.escape(_string(entry, "content_text", "summary"))
    return Item(
        url=clean_link(_string(entry, "url", "external_url"), url) or clean_link(_string(entry, "id")),
        title=plain_title(_string(entry, "title")),
        summary=plain_text(markup),
        guid=_string(entry, "id"),
        author=", ".join(filter(None, names)),
        language=language_code(language),
        published=parse_date(_string(entry, "date_published", "date_modified"), zone, language),
    )


def _string(record: dict[str, Any], *names: str) -> str:
    return next((str(record[name]) for name in names if isinstance(record.get(name), str | int) and record[name]), "")
