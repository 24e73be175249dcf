"""Finds the fields of a feed's channel or entry, and reads each as the kind of text that it says it is."""

import base64
import contextlib
import html
import re

from lxml import etree

from scraper.parsing.encodings import decode_document, repair_mojibake
from scraper.parsing.html import Element
from scraper.parsing.plain_text import tidy
from scraper.parsing.xml import local_name

PREFIXES = {
    "http://www.w3.org/2005/Atom": "atom",
    "http://purl.org/dc/elements/1.1/": "dc",
    "http://purl.org/dc/terms/": "dc",
    "http://purl.org/rss/1.0/modules/content/": "content",
    "http://search.yahoo.com/mrss/": "media",
    "http://search.yahoo.com/mrss": "media",
}
# Atom and Media RSS, whose fields are plain text unless their type says otherwise. RSS has no way to say.
TYPED_VOCABULARY = re.compile(r"\{[^}]*(atom|mrss)|media:", re.IGNORECASE)
# Some generators forget the type, but nobody types a text that opens with one of these tags and ends with a tag.
EVIDENT_HTML = re.compile(r"\s*<(p|div|h[1-6]|ul|ol|table|figure|blockquote|img|a)[\s>].*</?\w[^<>]*>\s*", re.DOTALL)


class Fields:
    """An element's children by lower-case name, with a prefix only if they come from another vocabulary."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.children: dict[str, list[Element]] = {}
        self._add_children(element)
        for group in self.all("media:group"):
            self._add_children(group)

    def _add_children(self, parent: Element) -> None:
        own_namespace = self.element.tag.rpartition("}")[0]
        for child in parent.iterchildren("*"):
            namespace, _, name = child.tag.rpartition("}")
            if namespace and namespace != own_namespace:
                name = f"{PREFIXES.get(namespace[1:], child.prefix)}:{name}"
            self.children.setdefault(name.lower(), []).append(child)

    def all(self, *names: str) -> list[Element]:
        return [child for name in names for child in self.children.get(name, ())]

    def text(self, *names: str) -> str:
        return next(filter(None, (tidy(child.text or "") for child in self.all(*names))), "")

    def markup(self, *names: str) -> str:
        return next(filter(str.strip, map(_as_html, self.all(*names))), "")

    def longest_markup(self, *names: str) -> str:
        return max((_as_html(child).strip() for child in self.all(*names)), key=len, default="")


def _as_html(field: Element) -> str:
    """Empty if the field holds a picture or another file."""
    if len(field):
        return _inner_markup(field)
    text, kind = field.text or "", field.get("type", "").partition(";")[0].strip().lower()
    if "/" in kind and not (kind.startswith("text/") or kind.endswith("xml")):
        return ""
    if field.get("mode") == "base64":
        text = _decode_base64(text)
    text = repair_mojibake(text)
    return html.escape(text, quote=False) if _is_plain(field, kind, text) else text


def _is_plain(field: Element, kind: str, text: str) -> bool:
    if not (TYPED_VOCABULARY.match(field.tag) or local_name(field.getroottree().getroot()) == "feed"):
        return False
    if kind:
        return "html" not in kind and "xml" not in kind
    if local_name(field) == "title":
        return field.get("mode") != "escaped"
    return local_name(field) != "encoded" and field.get("mode") != "escaped" and not EVIDENT_HTML.fullmatch(text)


def _decode_base64(text: str) -> str:
    with contextlib.suppress(ValueError):
        return decode_document(base64.b64decode(text))
    return ""


def _inner_markup(field: Element) -> str:
    for node in field.iterdescendants("*"):
        node.tag = node.tag.rpartition("}")[2].rpartition(":")[2]
    inner = (etree.tostring(child, encoding="unicode", method="html") for child in field)
    return html.escape(field.text or "", quote=False) + "".join(inner)
