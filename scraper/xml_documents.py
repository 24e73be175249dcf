"""Parse untrusted XML, forgiving the slips that generators commonly make."""

import html
import re
from html.entities import html5

from lxml import etree
from w3lib.encoding import html_to_unicode

from scraper.documents import Element
from scraper.items import ReadError

# Sections that are taken literally come first, so that nothing inside them is touched.
SLIP = re.compile(
    r"(?P<literal><!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))|(?P<declaration><!ENTITY)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:(?P<entity>#?\w{1,32});)?|<(?![\w/!?])|<(?=\d)",
    re.DOTALL,
)
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
XML_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
HARMLESS_FAULTS = ("ERR_DOCUMENT_END",)  # Caching plug-ins print their timings after the root element.


def decode_xml(body: bytes) -> str:
    return html_to_unicode(None, body)[1]


def parse_xml(text: str) -> Element:
    """The root element. Raises ReadError for entity declarations, nesting past 256 levels and broken structure."""
    text = CONTROL_CHARACTER.sub("", SLIP.sub(_mend, XML_DECLARATION.sub("", text)))
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True, remove_comments=True)
    try:
        root = etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError:
        root = None
    for fault in parser.error_log.filter_from_fatals():
        if "depth" in fault.message:
            raise ReadError("The XML is nested more than 256 levels deep.")
        if fault.type_name not in HARMLESS_FAULTS:
            raise ReadError(f"The XML is broken at line {fault.line}: {fault.message.strip()}.")
    if root is None:
        raise ReadError("The document is empty.")
    return root


def local_name(element: Element) -> str:
    """The tag without its namespace or prefix, which files get wrong more often than the name."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def _mend(slip: re.Match[str]) -> str:
    if slip["literal"]:
        return slip[0]
    if slip["declaration"]:
        raise ReadError("The XML declares entities, which are refused because they can expand without limit.")
    entity = slip["entity"] or ""
    if entity.startswith("#") or f"{entity};" in html5:
        return html.escape(html.unescape(slip[0]))
    return html.escape(slip[0])
