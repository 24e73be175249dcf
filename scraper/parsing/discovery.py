"""Find the feeds and sitemaps that a page or a robots.txt names."""

import re
from urllib.parse import urlsplit

from bs4 import Tag

from scraper.parsing.article_urls import publisher_domain
from scraper.parsing.html import absolute_url
from scraper.parsing.soups import attribute, link_base, parse_soup

MAX_CANDIDATES = 20
FEED_TYPE = re.compile(r"(?:application|text)/(?:(?:x[-.])?(?:rss|atom|rdf)(?:\+xml)?|feed\+json)\b", re.IGNORECASE)
FEED_PATH = re.compile(r"(?:[/.](?:rss2?|atom|feed)/?|(?:rss|atom|feed|index)[^?]*\.xml|/feed\.json|/rss\.php)$", re.I)
FEED_HOST = re.compile(r"(?:feeds\d?\.feedburner\.com|feedpress\.me)$")
DISCUSSION = re.compile(r"\b(?:comments|kommentare?|commentaires|comentarios|commenti|forums?)\b", re.IGNORECASE)
SIDE_FEED = re.compile(r"podcast|video|/tag/|/category/|/author/", re.IGNORECASE)
ROBOTS_SITEMAP = re.compile(r"^[ \t\ufeff]*sitemap[ \t]*:[ \t]*([^\s#]+)", re.IGNORECASE | re.MULTILINE)


def find_feeds(body: bytes, url: str, *, content_type: str = "") -> list[str]:
    """Likely feeds, best first: those that the page declares, then those it links to. Comment feeds are left out."""
    soup = parse_soup(body, content_type)
    base = link_base(soup, url)
    declared = [absolute_url(base, attribute(link, "href")) for link in soup.find_all("link") if _declares_feed(link)]
    linked = [absolute_url(base, attribute(anchor, "href")) for anchor in soup.find_all("a")]
    # Someone who adds a section's page wants that section's feed, so it goes first.
    section = url.rstrip("/") + "/" if urlsplit(url).path.strip("/") else None
    declared.sort(key=lambda feed: (not (section and feed.startswith(section)), bool(SIDE_FEED.search(feed))))
    feeds = declared + [link for link in linked if _is_own_feed(link, url)]
    return _distinct([feed for feed in feeds if not DISCUSSION.search(urlsplit(feed)._replace(netloc="").geturl())])


def find_sitemaps(body: bytes, url: str, *, content_type: str = "") -> list[str]:
    """The sitemaps that a page declares, news sitemaps first."""
    soup = parse_soup(body, content_type)
    base = link_base(soup, url)
    links = (link for link in soup.find_all("link") if "sitemap" in _relations(link))
    return _news_first([absolute_url(base, attribute(link, "href")) for link in links])


def sitemaps_in_robots(text: str, url: str) -> list[str]:
    """The sitemaps that the robots.txt at `url` names, news sitemaps first."""
    return _news_first([absolute_url(url, address) for address in ROBOTS_SITEMAP.findall(text.replace("\r", "\n"))])


def is_news_sitemap_url(url: str) -> bool:
    parts = urlsplit(url)
    return re.search(r"news(?!letter)", f"{parts.path}?{parts.query}", re.IGNORECASE) is not None


def _declares_feed(link: Tag) -> bool:
    if not _relations(link) & {"alternate", "feed"} or DISCUSSION.search(attribute(link, "title")):
        return False
    media_type, href = attribute(link, "type"), attribute(link, "href")
    # Plain XML and JSON alternates are as often oEmbed or an API as a feed.
    return bool(FEED_TYPE.match(media_type)) or (
        media_type.endswith(("/xml", "/json")) and bool(re.search(r"feed|rss|atom", href, re.IGNORECASE))
    )


def _is_own_feed(link: str, page_url: str) -> bool:
    parts = urlsplit(link)
    if FEED_HOST.match(parts.netloc):
        return True
    looks_like_feed = bool(FEED_PATH.search(parts.path) or parts.query.startswith("feed="))
    return looks_like_feed and publisher_domain(link) == publisher_domain(page_url)


def _relations(link: Tag) -> set[str]:
    return set(attribute(link, "rel").lower().split())


def _news_first(urls: list[str]) -> list[str]:
    return _distinct(sorted(urls, key=is_news_sitemap_url, reverse=True))


def _distinct(urls: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, urls)))[:MAX_CANDIDATES]
