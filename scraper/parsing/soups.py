"""Parse a page with Beautiful Soup, to search its links. Articles, which are far more numerous, use lxml directly."""

import warnings

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from soupsieve import SelectorSyntaxError

from scraper.parsing.html import absolute_url, bad_selector, decode_page, prepare_html

# Beautiful Soup warns when it is given XML or a bare address, but servers do send those in place of a page.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)

MAX_TAGS = 200_000


def parse_soup(body: bytes, content_type: str = "") -> BeautifulSoup:
    """Raises ReadError past the limit on size."""
    markup = prepare_html(decode_page(body, content_type), MAX_TAGS)
    return BeautifulSoup(markup, "lxml", from_encoding="utf-8", multi_valued_attributes=None)


def attribute(tag: Tag, name: str) -> str:
    return str(tag.get(name) or "").strip()


def link_base(soup: BeautifulSoup, page_url: str) -> str:
    """The address that the page's relative links start from."""
    base = soup.find("base", href=True)
    return (base and absolute_url(page_url, attribute(base, "href"))) or page_url


def select_tags(soup: BeautifulSoup, selector: str) -> list[Tag]:
    try:
        return soup.select(selector)
    except (SelectorSyntaxError, NotImplementedError) as error:
        raise bad_selector(selector, error) from error
