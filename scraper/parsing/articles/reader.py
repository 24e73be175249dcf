"""Read the article on a page, or say why the page is not one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

from lxml import etree

from scraper.parsing.articles.body import find_body
from scraper.parsing.articles.boilerplate import NEVER_TEXT_TAGS
from scraper.parsing.articles.list_pages import is_bare_list, is_listing
from scraper.parsing.articles.metadata import PageMetadata
from scraper.parsing.articles.next_pages import next_page_url
from scraper.parsing.articles.notices import notice_kind
from scraper.parsing.articles.text_blocks import LONGEST_TEASER, Layout
from scraper.parsing.dates import parse_date
from scraper.parsing.html import Element, parse_page, select
from scraper.parsing.items import ReadError
from scraper.parsing.plain_text import element_text
from scraper.parsing.wording.language_check import checked_tag
from scraper.parsing.wording.word_overlap import share_found, word_starts

LINES_CHECKED_AFTER_BODY = 4
# A stated text often has captions and link texts too, so being a little longer does not make it the better one.
EXCERPT_RATIO = 1.3
FILE_OPENING = re.compile(rb'%PDF|\s*+(?:\[?\{\s*"|(?:<\?[^>]*>\s*)*<(?:rss|feed|urlset|Error)[\s>])')


class NotAnArticleError(ReadError):
    """The page is a consent wall, paywall stub, error page or listing, or has no text."""


class ListingPageError(NotAnArticleError):
    """The page is a front page or another list of stories."""

    def __str__(self) -> str:
        return "The page is a list of stories, not an article."


@dataclass(slots=True, kw_only=True)
class Article:
    text: str = ""
    title: str = ""
    author: str = ""
    published: datetime | None = None
    language: str = ""
    canonical_url: str = ""
    url: str = ""  # Where the page was found, after any redirects.
    next_page_url: str = ""


def read_article(
    body: bytes,
    url: str,
    *,
    content_type: str = "",
    zone: tzinfo = UTC,
    headline: str = "",
    body_selector: str = "",
    drop_selector: str = "",
    earlier_pages: Sequence[str] = (),
) -> Article:
    """Read a fetched page. Raises NotAnArticleError, or ReadError for a bad selector or a page past the limits.

    `headline` is what the source called the article. It helps to tell the article from a page served in its place.
    `earlier_pages` has the addresses of the article's pages before this one.
    """
    if _is_file(body):
        raise NotAnArticleError("The address leads to a file, not a web page.")
    root = parse_page(body, content_type)
    metadata = PageMetadata(root)
    article = Article(
        title=metadata.title,
        author=metadata.author,
        language=metadata.language_tag,
        canonical_url=metadata.canonical_url(url),
        url=url,
        next_page_url=next_page_url(root, url, [*earlier_pages, url][0], len(earlier_pages) + 2),
    )
    dates = metadata.written_dates()
    for element in select(root, drop_selector) if drop_selector else []:
        element.text, element[:] = None, []
    etree.strip_elements(root, *NEVER_TEXT_TAGS, with_tail=False)
    if body_selector:
        paragraphs = _selected_text(root, body_selector, metadata)
    else:
        paragraphs = _guessed_text(root, url, metadata, headline)
    article.text = "\n\n".join(paragraphs)
    article.language = checked_tag(article.language, article.text)
    article.published = next(filter(None, (parse_date(date, zone, article.language) for date in dates)), None)
    return article


def _is_file(body: bytes) -> bool:
    is_utf16 = body.startswith((b"\xff\xfe", b"\xfe\xff"))
    return FILE_OPENING.match(body) is not None or (b"\x00" in body[:200] and not is_utf16)


def _selected_text(root: Element, selector: str, metadata: PageMetadata) -> list[str]:
    matches = select(root, selector)
    matched = set(matches)
    texts = (element_text(match) for match in matches if matched.isdisjoint(match.iterancestors()))
    paragraphs = [paragraph for text in texts if text for paragraph in text.split("\n\n")]
    if not paragraphs:
        raise NotAnArticleError(f"The body selector “{selector}” finds no text on the page.")
    _refuse_notice(paragraphs, [], metadata, headline="")
    return paragraphs


def _guessed_text(root: Element, url: str, metadata: PageMetadata, headline: str) -> list[str]:
    layout = Layout(root)
    body = find_body(layout, metadata.title)
    if body is None or not body.is_substantial:
        # A page that is rendered by JavaScript may still give its text in JSON-LD, for search engines.
        paragraphs = metadata.stated_body()
        _refuse_notice(paragraphs or [each.text for each in layout.paragraphs[:20]], [], metadata, headline="")
        if not paragraphs and is_bare_list(layout, metadata):
            raise ListingPageError
        if not paragraphs:
            raise NotAnArticleError("The page has no article text.")
        return paragraphs
    paragraphs = [paragraph.text for paragraph in body.paragraphs]
    nearby = layout.paragraphs[body.container.start : body.container.end + LINES_CHECKED_AFTER_BODY]
    _refuse_notice(paragraphs, [paragraph.text for paragraph in nearby], metadata, headline)
    if is_listing(layout, body, metadata, url, headline):
        raise ListingPageError
    stated = metadata.stated_body()
    return stated if _is_excerpt(paragraphs, stated) else paragraphs


def _is_excerpt(shown: list[str], stated: list[str]) -> bool:
    """Whether the page shows only the start of the text that it states, and leaves the rest to a script."""
    shown_text, stated_text = " ".join(shown), " ".join(stated)
    if len(stated_text) < EXCERPT_RATIO * len(shown_text):
        return False
    words = word_starts(shown_text)
    return share_found(words, word_starts(stated_text)) >= 0.5 or len(shown_text) <= LONGEST_TEASER < len(stated_text)


def _refuse_notice(paragraphs: list[str], nearby: list[str], metadata: PageMetadata, headline: str) -> None:
    if kind := notice_kind(paragraphs, nearby, metadata, headline):
        raise NotAnArticleError(f"The page is {kind}, not an article.")
