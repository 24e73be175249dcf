"""Turns the XML of a feed into a tree, repairing the faults that real feeds have."""

import re
from itertools import pairwise

from scraper.parsing.html import Element
from scraper.parsing.items import ReadError
from scraper.parsing.listings import check_count
from scraper.parsing.xml import CDATA, COMMENT, BrokenXmlError, build_tree, escape_loose_characters, quote_attributes

ROOT_TAG = re.compile(rf"{COMMENT}|<(?:\w+:)?(rss|feed|rdf|html|urlset|sitemapindex)[\s>]", re.I | re.S)
ROOT_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.I)
ITEM_TAG = re.compile(
    r"(?P<opening><(?:item|entry)[\s>])|(?P<closing></(?:item|entry)>)|(?P<link></link>|<link[^<>]*/>)|</[\w:]+>"
)
START_TAG = re.compile(r"<[^<>]{1,10000}>")
ITEM_START = re.compile(rf"{CDATA}|{COMMENT}|(<(?:item|entry)[\s>])", re.S)
# A CDATA section that its field outlives, as when a site cuts a summary after wrapping it.
UNCLOSED_CDATA = re.compile(
    r"(<([\w:]++)[^<>]*+>\s*+<!\[CDATA\[(?:(?!\]\]>|<!\[CDATA\[|</\2>).)*+)(?=</\2>(?:(?!\]\]>|<!\[CDATA\[).)*+(?!\]))",
    re.S,
)
TEXT_FIELD = re.compile(
    rf"{CDATA}|(<(content|(?:\w+:)?(?:title|subtitle|description|summary|encoded))(?:\s[^<>]*)?(?<!/)>)"
    rf"((?:{CDATA}|[^<]++|<(?!/?(?:\2|item|entry)[\s>]))*+)",
    re.S,
)
UNCLOSED_EMPTY_TAG = re.compile(r"(<(br|hr|img|enclosure|\w+:thumbnail)(?:\s[^<>]*+)?)(?<!/)>(?!\s*+</\2>)", re.I)
RAW_BRACKET = re.compile(rf"{CDATA}|<", re.S)


def parse_feed_xml(text: str) -> Element | None:
    """The root of an RSS or Atom document, or None if this is something else."""
    root_tag = next((match for match in ROOT_TAG.finditer(text) if match[1]), None)
    if not root_tag or root_tag[1].lower() not in ("rss", "feed", "rdf"):
        return None
    # Starting at the root leaves the DOCTYPE behind, so no entity is ever defined.
    text = text[root_tag.start() :]
    try:
        return build_tree(text)
    except BrokenXmlError:
        return _build_by_item(_repair(text))


def _repair(text: str) -> str:
    if not ROOT_END.search(text):
        text = _complete_part(text)
    text = escape_loose_characters(UNCLOSED_CDATA.sub(r"\1]]>", text))
    # HTML in a text field is often unbalanced, and would swallow the fields that follow.
    return UNCLOSED_EMPTY_TAG.sub(r"\1/>", quote_attributes(TEXT_FIELD.sub(_escape_field, text)))


def _build_by_item(text: str) -> Element:
    """Parses each item apart from the others, so that damage which could not be repaired costs no other item."""
    starts = [match.start() for match in ITEM_START.finditer(text) if match[1]]
    check_count(starts, "feed")
    head, *items = (text[start:end] for start, end in pairwise([0, *starts, len(text)]))
    root = build_tree(head, despite_damage=True)
    channel = next(root.iter("{*}channel"), root)
    # The root's start tag declares the namespaces.
    opening = start_tag[0] if (start_tag := START_TAG.match(head)) else "<rss>"
    for item in items:
        channel.extend(build_tree(opening + item, despite_damage=True))
    return root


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
