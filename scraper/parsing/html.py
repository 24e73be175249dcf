"""Parse untrusted HTML into a tree, and query it."""

import re
from typing import cast

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector
from w3lib.encoding import html_to_unicode

from scraper.parsing.items import ReadError
from scraper.parsing.urls import ROUTE_PREFIXES, clean_link

Element = etree._Element

MAX_TAGS = 500_000
# Browsers read on past these tags, which widgets leave in the middle of pages. lxml would stop.
PAGE_END = re.compile(rb"</(?:html|body|HTML|BODY)\s*>")


def parse_page(body: bytes, content_type: str = "") -> Element:
    return parse_html(decode_page(body, content_type))


def decode_page(body: bytes, content_type: str) -> str:
    """The text that a browser would make of these bytes."""
    return html_to_unicode(content_type, body)[1]


def prepare_html(markup: str, max_tags: int) -> bytes:
    """UTF-8 that lxml will read to its end. Raises ReadError if there is too much of it."""
    if markup.count("<") > max_tags:
        raise ReadError(f"The HTML has more than {max_tags:,} tags.")
    return PAGE_END.sub(b"", markup.encode(errors="replace"))


def parse_html(markup: str) -> Element:
    """Raises ReadError past the limits on size and nesting."""
    # Each call makes its own parser, because threads that share one wait for each other.
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    root = etree.fromstring(prepare_html(markup, MAX_TAGS), parser)
    if any("depth" in fault.message for fault in parser.error_log.filter_from_fatals()):
        raise ReadError("The HTML is nested more than 2,048 levels deep.")
    return etree.Element("html") if root is None else root


def base_url(root: Element, page_url: str) -> str:
    """The address that the page's relative links start from."""
    base = root.find(".//base[@href]")
    return page_url if base is None else absolute_url(page_url, base.get("href", "")) or page_url


def absolute_url(base: str, href: str) -> str:
    """The http(s) page that a link leads to, or an empty string. A fragment stays only where it selects the page."""
    url = clean_link(href, base)
    page, _, fragment = url.partition("#")
    return url if fragment.startswith(ROUTE_PREFIXES) else page


def select(root: Element, selector: str) -> list[Element]:
    """The elements that match a CSS selector, in document order."""
    try:
        return cast(list[Element], CSSSelector(selector, translator="html")(root))
    except (SelectorError, etree.XPathError) as error:
        raise bad_selector(selector, error) from error


def bad_selector(selector: str, cause: Exception) -> ReadError:
    return ReadError(f"“{selector}” is not a usable CSS selector: {cause}")


def check_selector(selector: str) -> None:
    """Raise ReadError unless the selector can be used."""
    select(etree.Element("html"), selector)
