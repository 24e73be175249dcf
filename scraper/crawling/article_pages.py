"""Fetches an article's page, and its further pages if it is split."""

import re
import time
from collections.abc import Sequence

from scraper.crawling.leases import LEASE_TIME
from scraper.database.transactions import cpu_bound
from scraper.http.errors import RefusedError
from scraper.http.politeness import PoliteClient
from scraper.models import Source
from scraper.parsing.articles.reader import Article, ListingPageError, NotAnArticleError, read_article
from scraper.parsing.urls import is_home_page
from scraper.parsing.wording.word_overlap import overlap, word_starts

ACCEPT = "text/html, application/xhtml+xml, */*;q=0.5"
FILE_TYPE = re.compile(r"image/|audio/|video/|\w+/(pdf|zip|json|css|csv|calendar|javascript|rss|atom)\b", re.IGNORECASE)
MOST_PAGES = 20


def fetch_article(
    source: Source, url: str, headline: str, client: PoliteClient, earlier_pages: Sequence[str] = ()
) -> Article:
    response = client.get(url, {"Accept": ACCEPT})
    response.raise_unless_ok()
    if is_home_page(response.url):
        raise ListingPageError("The link leads to the site's home page, not to an article.")
    if FILE_TYPE.match(response.content_type):
        raise RefusedError("The link leads to a file, not to a web page.")
    with cpu_bound():
        return read_article(
            response.body,
            response.url,
            content_type=response.content_type,
            zone=source.zone,
            headline=headline,
            body_selector=source.body_selector,
            drop_selector=source.drop_selector,
            earlier_pages=earlier_pages,
        )


def read_further_pages(article: Article, source: Source, client: PoliteClient) -> None:
    """Adds each page's text as it comes, so that the article keeps those before one that raises an error."""
    ends = time.monotonic() + LEASE_TIME.total_seconds() * 0.75
    pages, url = [article.url], article.next_page_url
    while url and len(pages) < MOST_PAGES and time.monotonic() < ends:
        try:
            page = fetch_article(source, url, article.title, client, pages)
        except NotAnArticleError:
            return
        known = set(article.text.split("\n\n"))
        added = [paragraph for paragraph in page.text.split("\n\n") if paragraph not in known]
        if not added or not _is_same_article(article, page):
            return
        article.text = "\n\n".join([article.text, *added])
        pages.append(url)
        url = page.next_page_url


def _is_same_article(first: Article, page: Article) -> bool:
    """A later page may have a heading of its own, but then it shares the first one's date or canonical address."""
    if first.published and page.published:
        return first.published == page.published
    titles = word_starts(first.title), word_starts(page.title)
    return page.canonical_url == first.canonical_url != "" or not all(titles) or overlap(*titles) >= 0.5
