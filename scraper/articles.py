"""Read the article on a page, or say why the page is not one."""

from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from scraper.items import ReadError


class NotAnArticleError(ReadError):
    """The page is a consent wall, paywall stub, error page or listing, or has no text."""


@dataclass(slots=True, kw_only=True)
class Article:
    text: str
    title: str = ""
    author: str = ""
    published: datetime | None = None
    language: str = ""
    canonical_url: str = ""


def read_article(
    body: bytes,
    url: str,
    *,
    content_type: str = "",
    zone: tzinfo = UTC,
    body_selector: str = "",
    drop_selector: str = "",
) -> Article:
    """Read a fetched page. Raises NotAnArticleError, or ReadError for a bad selector."""
    import trafilatura
    from lxml import etree

    from scraper.documents import parse_page, select
    from scraper.markup import element_text, plain_title

    root = parse_page(body, content_type)
    for element in select(root, drop_selector) if drop_selector else []:
        element.text, element[:] = None, []
    if body_selector:
        text = "\n\n".join(element_text(element) for element in select(root, body_selector))
    else:
        found = trafilatura.extract(etree.tostring(root, encoding="unicode"), fast=True, include_comments=False)
        text = (found or "").replace("\n", "\n\n")
    if not text:
        raise NotAnArticleError("The page has no article text.")
    return Article(text=text, title=plain_title(root.findtext(".//title") or ""))
