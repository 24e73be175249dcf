"""Find the articles that a front page links to."""

import re
from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

import regex

from scraper.parsing.article_urls import (
    cannot_be_article,
    host_and_path,
    is_numbered,
    looks_like_article,
    publisher_domain,
    sections_above,
    url_shape,
)
from scraper.parsing.articles.metadata import PageMetadata
from scraper.parsing.articles.notices import has_error_title
from scraper.parsing.front_pages.links import Link, find_links
from scraper.parsing.html import parse_page
from scraper.parsing.items import Item, ReadError
from scraper.parsing.soups import parse_soup, select_tags

PATTERN_SECONDS = 0.2
MIN_LINKS_OF_A_SHAPE = 3
MIN_LINKS_TO_OWN_DOMAIN = 10


@dataclass(frozen=True, slots=True)
class FrontPage:
    title: str
    language: str
    items: list[Item]


def read_front_page(
    body: bytes, url: str, *, content_type: str = "", link_selector: str = "", url_pattern: str = ""
) -> FrontPage:
    """The page's articles, in page order. A selector or a pattern replaces the guess; given both, both must hold."""
    metadata = PageMetadata(parse_page(body, content_type))
    soup = parse_soup(body, content_type)
    links = find_links(soup, url, select_tags(soup, link_selector) if link_selector else [soup])
    if url_pattern:
        links = [link for link in links if matches_pattern(url_pattern, link.url)]
    elif not link_selector:
        links = _guess_articles(links, _own_domains(links, url, metadata.canonical_url(url)))
    if has_error_title(metadata) and len(links) < MIN_LINKS_OF_A_SHAPE:
        links = []  # A maintenance page may link to its own status report.
    return FrontPage(metadata.site_name or metadata.window_title, metadata.language_tag, _items(links))


def check_url_pattern(pattern: str) -> None:
    """Raise ReadError unless the pattern can be used."""
    matches_pattern(pattern, "")


def _own_domains(links: list[Link], page_url: str, canonical_url: str) -> set[str]:
    """A mirror, or a site that has changed its name, links to its articles under another domain."""
    links = [link for link in links if not link.in_prose and not link.in_navigation]
    commonest = Counter(publisher_domain(link.url) for link in links).most_common(1)
    usual = {domain for domain, count in commonest if count >= max(MIN_LINKS_TO_OWN_DOMAIN, 0.3 * len(links))}
    return {publisher_domain(page_url), publisher_domain(canonical_url)} | usual


def _guess_articles(links: list[Link], domains: set[str]) -> list[Link]:
    """Keep the links whose address, wording and place on the page together mark an article of this site."""
    sections = {section for link in links for section in sections_above(link.url)}
    links = [
        link
        for link in links
        if not link.in_navigation and publisher_domain(link.url) in domains and not cannot_be_article(link.url)
    ]
    # An address is a section if articles lie below it, as /sport/final-goes-to-five-sets lies below /sport.
    links = [link for link in links if host_and_path(link.url) not in sections or is_numbered(link.url)]
    headlined = {link.url for link in links if link.reads_as_headline and not link.in_prose}
    headlines_by_shape = Counter(url_shape(url) for url in headlined)

    urls_are_distinctive = sum(map(looks_like_article, headlined)) >= max(MIN_LINKS_OF_A_SHAPE, 0.8 * len(headlined))

    def is_article(link: Link) -> bool:
        if link.in_prose:
            return False
        has_peers = headlines_by_shape[url_shape(link.url)] >= MIN_LINKS_OF_A_SHAPE
        if looks_like_article(link.url):
            return link.reads_as_headline or not link.title or link.is_permalink or _is_short_headline(link, has_peers)
        # If most headlines have addresses that look like articles', a link without one needs more evidence.
        return link.reads_as_headline and (has_peers or (link.is_heading and not urls_are_distinctive))

    return [link for link in links if is_article(link)]


def _is_short_headline(link: Link, has_peers: bool) -> bool:
    return has_peers and (link.is_heading or " " in link.title)


def matches_pattern(pattern: str, url: str) -> bool:
    try:
        return regex.search(pattern, url, timeout=PATTERN_SECONDS) is not None
    except regex.error as error:
        raise ReadError(f"“{pattern}” is not a regular expression: {error}") from error
    except TimeoutError as error:
        raise ReadError(f"The address pattern “{pattern}” takes too long; simplify it.") from error


def _items(links: list[Link]) -> list[Item]:
    """One item for each article, though its picture, headline and comment count are separate links."""
    links_by_article: dict[tuple[str, str, str], list[Link]] = {}
    for link in links:
        links_by_article.setdefault(_article_key(link.url), []).append(link)
    return [
        Item(url=min((link.url for link in group), key=len), title=max(group, key=_title_rank).title)
        for group in links_by_article.values()
    ]


def _article_key(url: str) -> tuple[str, str, str]:
    parts = urlsplit(url)
    # Where the path already names the article, a query only says which box on the page was clicked.
    named_by_path = looks_like_article(parts.path) and not re.search(r"(?:^|&)(?:\w*id|p|v)=", parts.query, re.I)
    return parts.netloc, parts.path.rstrip("/"), "" if named_by_path else parts.query


def _title_rank(link: Link) -> tuple[bool, bool, bool]:
    return link.reads_as_headline and link.is_heading, link.reads_as_headline, bool(link.title)
