"""Turns the XML of a feed into a tree, repairing the faults that real feeds have."""

import re

from w3lib.encoding import html_to_unicode

from scraper.parsing.html import Element, decode_page
from scraper.parsing.items import ReadError
from scraper.parsing.xml import CDATA, COMMENT, BrokenXmlError, build_tree, escape_loose_characters

ROOT_TAG = re.compile(rf"{COMMENT}|<(?:\w+:)?(rss|feed|rdf|html|urlset|sitemapindex)[\s>]", re.I | re.S)
ROOT_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.I)
ITEM_TAG = re.compile(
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
    text = _decode(body.lstrip(), content_type)
    root_tag = next((match for match in ROOT_TAG.finditer(text) if match[1]), None)
    if not root_tag or root_tag[1].lower() not in ("rss", "feed", "rdf"):
        return None
    # Starting at the root leaves the DOCTYPE behind, so no entity is ever defined.
    text = text[root_tag.start() :]
    try:
        return build_tree(text)
    except BrokenXmlError:
        return build_tree(_repair(text), despite_damage=True)


def _decode(body: bytes, content_type: str) -> str:
    """Decodes as for a page, except that the bytes decide whether a feed is UTF-8: labels are often wrong about it."""
    if _is_mostly_utf8(body):
        return decode_page(body, "charset=utf-8")
    # With an empty label the XML declaration applies. Some servers call every file ASCII, which says nothing.
    for label in ("" if "ascii" in content_type.lower() else content_type, ""):
        encoding, text = html_to_unicode(label, body)
        if encoding != "utf-8":
            return text
    return decode_page(body, "charset=windows-1252")


def _is_mostly_utf8(body: bytes) -> bool:
    """A few bad bytes are allowed, because some sites cut their summaries in the middle of a character."""
    text = body.decode(errors="ignore")
    bad_bytes = len(body) - len(text.encode())
    non_ascii_characters = len(text) - len(text.encode("ascii", "ignore"))
    return non_ascii_characters > bad_bytes


def _repair(text: str) -> str:
    if not ROOT_END.search(text):
        text = _complete_part(text)
    # HTML in a text field is often unbalanced, and would swallow the fields and items that follow.
    return TEXT_FIELD.sub(_escape_field, escape_loose_characters(text))


def _complete_part(text: str) -> str:
    """Trims a truncated feed. Its last item is kept only if the link is whole: half a link would be another story."""
    end, in_item, has_link = 0, False, False
    for tag in ITEM_TAG.finditer(text):
        if tag["opening"]:
            in_item, has_link = True, False
        has_link = has_link or (in_item and bool(tag["link"]))
        if has_link or tag["closing"]:
            end = tag.end()
    if not end:
        raise ReadError("The feed is cut short before the end of its first item.")
    return text[:end]


def _escape_field(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    return match[1] + RAW_BRACKET.sub(lambda raw: "&#60;" if raw[0] == "<" else raw[0], match[3])
