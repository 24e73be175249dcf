"""Parse untrusted XML, tolerating the mistakes that generators commonly make."""

import gzip
import html
import io
import re
import zlib
from html.entities import html5

from lxml import etree

from scraper.parsing.html import Element
from scraper.parsing.items import ReadError

MAX_DEPTH = 256
PAST_MAX_DEPTH = f"boolean({'/*' * (MAX_DEPTH + 1)})"

CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
COMMENT = r"<!--.*?(?:-->|\Z)"
# CDATA sections and comments are matched first, so that nothing inside them is escaped.
LOOSE_CHARACTER = re.compile(
    rf"(?P<literal>{CDATA}|{COMMENT})|&(?P<entity>#?\w{{1,32}};)?|<(?![^\W\d]|[/!?])|\]\]>", re.DOTALL
)
ENTITY_DECLARATION = re.compile(rf"{CDATA}|{COMMENT}|(<!ENTITY)", re.DOTALL)
# Even &amp; becomes a number, because libxml2 drops named references once it has met an error.
NUMERIC_REFERENCES = {ord(character): f"&#{ord(character)};" for character in "&<>\"'"}
FORBIDDEN_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
TAG = re.compile(rf"""{CDATA}|{COMMENT}|(<[^\W\d](?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>)""", re.DOTALL)
ATTRIBUTE = re.compile(r"""([\w:.-]++)(?:\s*+=\s*+(?:("[^"]*+"|'[^']*+')|((?:(?!/>)[^\s>])*+)))?""")
XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
HARMLESS_FAULTS = ("ERR_DOCUMENT_END",)  # Caching plug-ins print their timings after the root element.


class BrokenXmlError(ReadError):
    """The document's structure is damaged."""


def unpack(body: bytes, limit: int) -> bytes:
    """The first `limit` bytes of a file that may be gzipped."""
    if not body.startswith(b"\x1f\x8b"):
        return body[:limit]
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(limit)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(f"The gzipped file is damaged: {error}") from error


def parse_xml(text: str) -> Element:
    """The root element. Raises ReadError for entity declarations, deep nesting and broken structure."""
    if "<!ENTITY" in text and any(match[1] for match in ENTITY_DECLARATION.finditer(text)):
        raise ReadError("The XML declares entities, which are refused because they can expand without limit.")
    return build_tree(escape_loose_characters(XML_DECLARATION.sub("", text)))


def escape_loose_characters(text: str) -> str:
    """Escapes stray `&` and `<`, resolves HTML's entities, and drops the characters that XML forbids."""
    return FORBIDDEN_CHARACTER.sub("", LOOSE_CHARACTER.sub(_escape, text))


def quote_attributes(text: str) -> str:
    """Rewrites attributes that only HTML allows: without quotes, a value or a space before them, or given twice."""
    return TAG.sub(lambda tag: _quote_tag(tag[1]) if tag[1] else tag[0], text)


def _quote_tag(tag: str) -> str:
    name, *attributes = ATTRIBUTE.findall(tag)
    values: dict[str, str] = {}
    for key, quoted, bare in attributes:
        values.setdefault(key, quoted or '"' + bare.replace('"', "&#34;") + '"')
    return f"<{name[0]}{''.join(f' {key}={value}' for key, value in values.items())}{'/' * tag.endswith('/>')}>"


def build_tree(text: str, *, despite_damage: bool = False) -> Element:
    # Without huge_tree, libxml2 stops at the first text of more than 10 MB.
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True
    )
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    if root is not None and root.xpath(PAST_MAX_DEPTH):
        raise BrokenXmlError(f"The XML is nested deeper than the limit of {MAX_DEPTH} levels.")
    for fault in parser.error_log.filter_from_fatals():
        if not despite_damage and fault.type_name not in HARMLESS_FAULTS:
            raise BrokenXmlError(f"The XML is broken at line {fault.line}: {fault.message.strip()}.")
    if root is None:
        raise BrokenXmlError("The XML is empty, or too damaged to read.")
    return root


def local_name(element: Element) -> str:
    """The tag without its namespace or prefix, which files get wrong more often than the name."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _escape(loose: re.Match[str]) -> str:
    if loose["literal"]:
        return loose[0]
    entity = loose["entity"] or ""
    if entity.startswith("#") or entity in html5:
        # A reference to an invalid code point decodes as U+FFFD, which is dropped.
        return html.unescape(loose[0]).replace("\ufffd", "").translate(NUMERIC_REFERENCES)
    return loose[0].translate(NUMERIC_REFERENCES)
