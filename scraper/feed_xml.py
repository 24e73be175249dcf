"""Turns the XML of a feed into a tree, mending the faults that real feeds have."""

import html
import html.entities
import re

from feedparser.encodings import convert_to_utf8
from lxml import etree

from scraper.documents import Element
from scraper.items import ReadError

MAX_DEPTH = 256  # libxml2's own limit

FIRST_LANDMARK = re.compile(r"<!--.*?(?:-->|\Z)|<(?:\w+:)?(rss|feed|rdf|html|urlset|sitemapindex)[\s>]", re.I | re.S)
FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
LOOSE_CHARACTER = re.compile(rf"{CDATA}|&(?P<entity>#?\w{{1,32}};)?|<(?![^\W\d]|[/!?])|\]\]>", re.S)
NUMERIC_REFERENCES = {ord(character): f"&#{ord(character)};" for character in "&<>\"'"}
ROOT_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.I)
ITEM_LANDMARK = re.compile(
    r"(?P<opening><(?:item|entry)[\s>])|(?P<closing></(?:item|entry)>)|(?P<link></link>|<link[^<>]*/>)|</[\w:]+>"
)
TEXT_FIELD = re.compile(
    rf"{CDATA}|(<(title|description|summary|content|content:encoded)(?:\s[^<>]*)?(?<!/)>)"
    rf"((?:{CDATA}|[^<]++|<(?!/?(?:\2|item|entry)[\s>]))*+)",
    re.S,
)
RAW_BRACKET = re.compile(rf"{CDATA}|<", re.S)


def parse_feed_xml(body: bytes, content_type: str) -> Element | None:
    """The root of an RSS or Atom document, or None if this is something else."""
    text: str = convert_to_utf8({"content-type": content_type}, body.lstrip(), {}).decode(errors="replace")
    landmark = next((match for match in FIRST_LANDMARK.finditer(text) if match[1]), None)
    if not landmark or landmark[1].lower() not in ("rss", "feed", "rdf"):
        return None
    # Starting at the root leaves the DOCTYPE behind, so no entity is ever defined.
    text = text[landmark.start() :]
    try:
        return _parse(text, recover=False)
    except etree.XMLSyntaxError:
        return _parse(_mend(text), recover=True)


def _parse(text: str, recover: bool) -> Element:
    parser = etree.XMLParser(recover=recover, resolve_entities=False, remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser)
    for problem in parser.error_log:
        if "depth" in problem.message.lower():
            raise ReadError(f"The feed is nested deeper than the limit of {MAX_DEPTH} levels.")
    if root is None:
        raise ReadError("The feed is too damaged to read.")
    return root


def _mend(text: str) -> str:
    if not ROOT_END.search(text):
        text = _complete_part(text)
    text = LOOSE_CHARACTER.sub(_escape_loose, text)
    # HTML in a text field is often unbalanced, and would swallow the fields and items that follow.
    return FORBIDDEN_CHARACTER.sub("", TEXT_FIELD.sub(_escape_field, text))


def _complete_part(text: str) -> str:
    """An item that is cut short counts only if its link is whole, as half a link would make it another story."""
    end, in_item, has_link = 0, False, False
    for tag in ITEM_LANDMARK.finditer(text):
        if tag["opening"]:
            in_item, has_link = True, False
        has_link = has_link or (in_item and bool(tag["link"]))
        if has_link or tag["closing"]:
            end = tag.end()
    if not end:
        raise ReadError("The feed is cut short before the end of its first item.")
    return text[:end]


def _escape_loose(match: re.Match[str]) -> str:
    """Even &amp; becomes a number, because libxml2 drops named references once it has met an error."""
    if match[0].startswith("<![CDATA["):
        return match[0]
    name = match["entity"] or ""
    meant = html.unescape(match[0]) if name.startswith("#") or name in html.entities.html5 else match[0]
    return meant.translate(NUMERIC_REFERENCES)


def _escape_field(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    return match[1] + RAW_BRACKET.sub(lambda raw: "&#60;" if raw[0] == "<" else raw[0], match[3])
