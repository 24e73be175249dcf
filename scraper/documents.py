"""Parse untrusted HTML into a tree, and query it."""

from typing import cast

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector
from w3lib.encoding import html_to_unicode

from scraper.items import ReadError

Element = etree._Element


def parse_page(body: bytes, content_type: str = "") -> Element:
    """Parse a fetched page, decoded as a browser would decode it."""
    return parse_html(html_to_unicode(content_type, body)[1])


def parse_html(markup: str) -> Element:
    # A parser of its own for each call, because threads that share one wait for each other.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    return etree.Element("html") if root is None else root


def select(root: Element, selector: str) -> list[Element]:
    """The elements that match a CSS selector, in document order."""
    try:
        return cast(list[Element], CSSSelector(selector, translator="html")(root))
    except (SelectorError, etree.XPathError) as error:
        raise ReadError(f"“{selector}” is not a usable CSS selector: {error}") from error


def check_selector(selector: str) -> None:
    """Raise ReadError unless the selector can be used."""
    select(etree.Element("html"), selector)
