"""Read and write lists of sources as OPML."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lxml import etree

from scraper.parsing.encodings import decode_document
from scraper.parsing.html import Element
from scraper.parsing.items import ReadError
from scraper.parsing.languages import language_code
from scraper.parsing.plain_text import tidy
from scraper.parsing.xml import local_name, parse_xml, quote_attributes

MAX_BYTES = 20_000_000
MAX_SUBSCRIPTIONS = 50_000

OPML_TAG = re.compile(r"<opml[\s>]", re.IGNORECASE)
FEED_SCHEME = re.compile(r"^feed:(?://|(?=https?:))", re.IGNORECASE)
# Some apps write names and descriptions unescaped. Such a value runs to the next OPML attribute or the tag's end.
FREE_TEXT_ATTRIBUTE = re.compile(
    r'(\s(?:text|title|description)=")((?:(?!\s(?:text|title|description)=").)*?)'
    r'(?="(?:\s+(?:text|title|description|type|xmlUrl|htmlUrl|version|language|category)="|\s*/>|>\s*(?:<outline|\n)))'
)


@dataclass(frozen=True, slots=True)
class Subscription:
    url: str
    name: str = ""
    category: str = ""
    language: str = ""


def read_opml(body: bytes) -> list[Subscription]:
    """Each address once, in file order, with its nearest folder as its category. Raises ReadError."""
    if len(body) > MAX_BYTES:
        raise ReadError(f"The OPML file is larger than {MAX_BYTES // 1_000_000} MB.")
    subscriptions: dict[str, Subscription] = {}
    for outline in _parse(decode_document(body)).iter(etree.Element):
        if local_name(outline) == "outline" and (subscription := _subscription(outline)):
            subscriptions.setdefault(subscription.url, subscription)
        if len(subscriptions) > MAX_SUBSCRIPTIONS:
            raise ReadError(f"The OPML file lists more than {MAX_SUBSCRIPTIONS:,} sources.")
    return list(subscriptions.values())


def write_opml(subscriptions: Iterable[Subscription], title: str = "Event Organizer sources") -> bytes:
    """An OPML 2.0 file with one folder for each category."""
    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = tidy(title)
    folders = {"": etree.SubElement(root, "body")}
    for subscription in subscriptions:
        category, url = tidy(subscription.category), tidy(subscription.url)
        if category not in folders:
            folders[category] = etree.SubElement(folders[""], "outline", text=category, title=category)
        name = tidy(subscription.name) or url
        outline = etree.SubElement(folders[category], "outline", type="rss", text=name, title=name, xmlUrl=url)
        if subscription.language:
            outline.set("language", tidy(subscription.language))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _parse(text: str) -> Element:
    if not OPML_TAG.search(text):
        raise ReadError("This is not an OPML file: it has no <opml> element.")
    try:
        return parse_xml(text)
    except ReadError:
        return parse_xml(quote_attributes(FREE_TEXT_ATTRIBUTE.sub(_escape_value, text)))


def _escape_value(attribute: re.Match[str]) -> str:
    if re.search(r"xmlUrl\s*=|<outline", attribute[2], re.IGNORECASE):  # The match ran past the value's real end.
        return attribute[0]
    return attribute[1] + attribute[2].replace('"', "&quot;").replace("<", "&lt;")


def _subscription(outline: Element) -> Subscription | None:
    attributes = _attributes(outline)
    url = _feed_url(attributes)
    if not url:
        return None
    name = _name(attributes)
    return Subscription(
        url=url,
        name="" if name == url else name,
        category=_folder(outline) or tidy(attributes.get("category", "").split(",")[0].strip("/ ").rpartition("/")[2]),
        language=language_code(attributes.get("language", "")),
    )


def _feed_url(attributes: dict[str, str]) -> str:
    url = attributes.get("xmlurl") or attributes.get("url", "")
    return FEED_SCHEME.sub(lambda scheme: "http://" if scheme[0].endswith("/") else "", url)


def _folder(outline: Element) -> str:
    ancestors = (_attributes(ancestor) for ancestor in outline.iterancestors())
    return next(filter(None, (_name(folder) for folder in ancestors if not _feed_url(folder))), "")


def _name(attributes: dict[str, str]) -> str:
    # `text` goes first because it is the name that the user chose, while `title` is the feed's own.
    return tidy(attributes.get("text") or attributes.get("title", ""))


def _attributes(element: Element) -> dict[str, str]:
    return {str(name).lower(): str(value).strip() for name, value in element.items()}
