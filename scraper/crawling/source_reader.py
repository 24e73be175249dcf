"""Turns a source's response into a listing. For a web page, it first looks for the site's feed or sitemap."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import urljoin

from scraper.crawling.sitemap_walk import read_sitemaps
from scraper.http.errors import ScrapeError
from scraper.http.fetch import Response
from scraper.http.politeness import PoliteClient
from scraper.models import Host, Source
from scraper.parsing.discovery import find_feeds, find_sitemaps, sitemaps_in_robots
from scraper.parsing.feeds.reader import read_feed
from scraper.parsing.front_pages.reader import matches_pattern, read_front_page
from scraper.parsing.items import ReadError
from scraper.parsing.listings import Listing, check_count
from scraper.parsing.sitemaps import MAX_SITEMAP_BYTES, is_sitemap
from scraper.parsing.urls import clean_link, host_of, is_home_page

ACCEPT = "application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
CANDIDATES_TRIED = 3
MAX_TITLE_LENGTH = 1000
USUAL_FEED_PATHS = ("/feed", "/rss.xml", "/feed.xml")


@dataclass(frozen=True)
class ReadResult:
    listing: Listing
    response: Response
    found_url: str = ""  # The feed or sitemap that the source's page led to, if the listing came from there.


def fetch_listing(client: PoliteClient, url: str, validators: Mapping[str, str] | None = None) -> Response:
    """The answer may be a sitemap, the largest kind of listing. The other kinds' readers have their own limits."""
    return client.get(url, {"Accept": ACCEPT, **(validators or {})}, MAX_SITEMAP_BYTES)


def read_source(source: Source, response: Response, client: PoliteClient, *, explore: bool) -> ReadResult:
    """With `explore`, a page's feed or sitemap is read in its place, if it has one.

    A source without full text is never explored, because only its own address may be fetched.
    """
    if listing := _read_document(source, response, client):
        result = ReadResult(listing, response)
    elif source.kind in (Source.Kind.FEED, Source.Kind.SITEMAP):
        raise ScrapeError(f"The address answered with a web page or other file instead of its {source.kind}.")
    else:
        page = ReadResult(_read_page(source, response), response)
        may_explore = explore and source.full_text and not source.link_selector
        result = (_explore(source, page, client) if may_explore else None) or page
        if result is page and not page.listing.items:
            raise ScrapeError(_explain_empty_page(source, response))
    _keep_wanted(source, result.listing)
    return result


def _read_document(source: Source, response: Response, client: PoliteClient) -> Listing | None:
    if is_sitemap(response.body):
        return read_sitemaps(source, response, client)
    return read_feed(
        response.body, response.url, content_type=response.content_type, zone=source.zone, language=source.language
    )


def _read_page(source: Source, response: Response) -> Listing:
    page = read_front_page(
        response.body,
        response.url,
        content_type=response.content_type,
        link_selector=source.link_selector,
        url_pattern=source.include_pattern,
    )
    return Listing(kind=Source.Kind.PAGE, title=page.title, language=page.language, items=page.items)


def _explore(source: Source, page: ReadResult, client: PoliteClient) -> ReadResult | None:
    """A feed is best, then a news sitemap, then the page's own links, then any sitemap or a feed at a usual path."""
    response = page.response
    feeds = find_feeds(response.body, response.url, content_type=response.content_type)
    if found := next(_try_each(source, feeds, client), None):
        return found
    # Sitemaps and the usual feed paths cover the whole site, so they do not suit a source that is one section.
    if not (is_home_page(source.url) or is_home_page(response.url)):
        return None
    plain = None
    for found in _try_each(source, _named_sitemaps(response), client):
        if any(item.title for item in found.listing.items):
            return found
        plain = plain or found
    if page.listing.items:
        return None
    return plain or next(_try_each(source, [urljoin(response.url, path) for path in USUAL_FEED_PATHS], client), None)


def _named_sitemaps(response: Response) -> list[str]:
    robots = Host.objects.get(name=host_of(response.url)).robots
    named = find_sitemaps(response.body, response.url, content_type=response.content_type)
    return list(dict.fromkeys(named + sitemaps_in_robots(robots, response.url)))


def _try_each(source: Source, urls: list[str], client: PoliteClient) -> Iterator[ReadResult]:
    for url in urls[:CANDIDATES_TRIED]:
        try:
            response = fetch_listing(client, url)
            response.raise_unless_ok()
            listing = _read_document(source, response, client)
        except ScrapeError, ReadError:
            continue
        if listing and listing.items:
            yield ReadResult(listing, response, response.moved_to or url)


def _explain_empty_page(source: Source, response: Response) -> str:
    if source.link_selector or source.include_pattern:
        return "No link on the page fits the selector or pattern for article links."
    if not source.full_text and (feeds := find_feeds(response.body, response.url, content_type=response.content_type)):
        return f"Without full text, only this address is fetched. Use its feed instead: {clean_link(feeds[0])}"
    return "The address answered with no feed, no sitemap and no links to articles."


def _keep_wanted(source: Source, listing: Listing) -> None:
    check_count(listing.items, listing.kind)
    for item in listing.items:
        item.url, item.title = clean_link(item.url), item.title[:MAX_TITLE_LENGTH]
    if source.include_pattern:
        listing.items = [item for item in listing.items if matches_pattern(source.include_pattern, item.url)]
    if source.exclude_pattern:
        listing.items = [item for item in listing.items if not matches_pattern(source.exclude_pattern, item.url)]
