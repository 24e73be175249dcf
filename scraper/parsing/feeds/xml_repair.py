"""Turns the XML of a feed into a tree, mending the faults that real feeds have."""

import re

from bs4.dammit import EncodingDetector, UnicodeDammit

from scraper.parsing.html import Element
from scraper.parsing.items import ReadError
from scraper.parsing.xml import CDATA, COMMENT, BrokenXmlError, build_tree, escape_loose_characters

FIRST_LANDMARK = re.compile(rf"{COMMENT}|<(?:\w+:)?(rss|feed|rdf|html|urlset|sitemapindex)[\s>]", re.I | re.S)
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
CHARSET = re.compile(r";\s*charset\s*=\s*[\"']?([^\s\"';]+)")
# Without a byte order mark, these show only in the first four bytes.
ENCODINGS_UNLIKE_ASCII = ("utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le", "cp037")
# The last accepts any bytes.
FALLBACK_ENCODINGS = ("utf-8", "windows-1252", "iso-8859-2")


def parse_feed_xml(body: bytes, content_type: str) -> Element | None:
    """The root of an RSS or Atom document, or None if this is something else."""
    text = _decode(body.lstrip(), content_type)
    landmark = next((match for match in FIRST_LANDMARK.finditer(text) if match[1]), None)
    if not landmark or landmark[1].lower() not in ("rss", "feed", "rdf"):
        return None
    # Starting at the root leaves the DOCTYPE behind, so no entity is ever defined.
    text = text[landmark.start() :]
    try:
        return build_tree(text)
    except BrokenXmlError:
        return build_tree(_mend(text), despite_damage=True)


def _decode(body: bytes, content_type: str) -> str:
    """Uses the first encoding that fits: the server's, the declaration's, that of the first bytes, then a fallback."""
    named = filter(None, (_served_encoding(content_type), EncodingDetector.find_declared_encoding(body)))
    # Feeds labelled GB2312 often use characters of its superset.
    known = ["gb18030" if name == "gb2312" else name for name in named]
    evident = [name for name in ENCODINGS_UNLIKE_ASCII if body.startswith("<?".encode(name)[:4])]
    return UnicodeDammit(body, known, user_encodings=[*evident, *FALLBACK_ENCODINGS]).unicode_markup or ""


def _served_encoding(content_type: str) -> str | None:
    """As in RFC 3023, a charset counts only for text and XML, and text without one is ASCII."""
    media_type, charset = content_type.partition(";")[0].strip(), CHARSET.search(content_type.lower())
    if media_type.startswith("text/"):
        return charset[1] if charset else "ascii"
    return charset[1] if charset and media_type.endswith("xml") else None


def _mend(text: str) -> str:
    if not ROOT_END.search(text):
        text = _complete_part(text)
    # HTML in a text field is often unbalanced, and would swallow the fields and items that follow.
    return TEXT_FIELD.sub(_escape_field, escape_loose_characters(text))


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


def _escape_field(match: re.Match[str]) -> str:
    if not match[1]:
        return match[0]
    return match[1] + RAW_BRACKET.sub(lambda raw: "&#60;" if raw[0] == "<" else raw[0], match[3])
