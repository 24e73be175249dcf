"""Reads RSS 0.9x, 1.0 and 2.0, Atom and JSON Feed. No network and no database."""

import codecs
import contextlib
import html
import re
from dataclasses import asdict
from datetime import UTC, tzinfo

from lxml import etree

from scraper.parsing.dates import DateOrder, evident_order, parse_date
from scraper.parsing.feeds.json_feed import read_json_feed
from scraper.parsing.feeds.xml_repair import parse_feed_xml
from scraper.parsing.html import Element
from scraper.parsing.items import Item, ReadError
from scraper.parsing.listings import CreditedItem, Listing, check_count
from scraper.parsing.plain_text import plain_text, plain_title, tidy
from scraper.parsing.urls import clean_link
from scraper.parsing.xml import unpack

MAX_BYTES = 20_000_000
ATOM_TITLE = "{http://www.w3.org/2005/Atom}title"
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


def read_feed(
    body: bytes, url: str, *, content_type: str = "", zone: tzinfo = UTC, language: str = ""
) -> Listing | None:
    """None if the document is not a feed. Raises ReadError if it is one but cannot be read.

    `zone` and `language` are the source's, used where the feed states none.
    """
    body = unpack(body, MAX_BYTES + 1)
    if len(body) > MAX_BYTES:
        raise ReadError(f"The feed or page is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    start = body.removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith(b"{"):
        return read_json_feed(start, url, zone)
    root = parse_feed_xml(body, content_type)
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
        text = _fix_mojibake(element.text or "")
        # In Atom, type="text" means that the title's angle brackets are text and not markup.
        return text.replace("<", "&lt;") if element.get("type") == "text" and element.tag == ATOM_TITLE else text
    for node in element.iterdescendants("*"):
        node.tag = node.tag.rpartition("}")[2].rpartition(":")[2]
    inner = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return html.escape(element.text or "", quote=False) + "".join(inner)


def _fix_mojibake(text: str) -> str:
    """Repairs text that was encoded as UTF-8 twice, and Windows punctuation that was read as Latin-1.

    The first repair is safe to try, because real Latin-1 text is almost never valid UTF-8.
    """
    with contextlib.suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return WINDOWS_PUNCTUATION.sub(lambda run: run[0].encode("latin-1").decode("cp1252", "ignore"), text)


def _read_entry(entry: Fields, url: str, zone: tzinfo, feed_language: str, order: DateOrder | None) -> Item:
    language = entry.text("dc:language") or entry.element.get(f"{XML}lang") or feed_language
    dates = (parse_date(child.text, zone, language, order) for child in entry.all(*DATE_FIELDS))
    longest = max(map(_inner_markup, entry.all(*TEXT_FIELDS) or entry.all(*SPARE_TEXT_FIELDS)), key=len, default="")
    item = Item(
        url=_read_link(entry, url),
        title=plain_title(entry.markup("title", "dc:title", "atom:title", "media:title")),
        summary=plain_text(longest) or plain_text(entry.markup("description", "summary")),
        guid=entry.text("guid", "id", "atom:id") or entry.element.get(RDF_ABOUT, ""),
        author=_read_author(entry),
        language=language,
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
