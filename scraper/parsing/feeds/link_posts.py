"""Reads Reddit's entries, which link to their comments and name the article only in a footer."""

import html
import re
from dataclasses import replace

from scraper.parsing.items import Item
from scraper.parsing.urls import clean_link, host_of, is_media_file

FOOTER = re.compile(r"\s*(?:submitted by\s+\S+(?:\s+to\s+\S+)?\s+)?\[link\]\s+\[comments\]\Z")
ARTICLE_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]+)["'][^<>]*>\s*\[link\]\s*</a>""")
OWN_HOST = re.compile(r"(.+\.)?(redd\.it|reddit\.com)")
FOOTER_CHARACTERS = 200


def unwrap_link_post(item: Item, markup: str, feed_url: str) -> Item:
    """A post of text, a picture or a video keeps its own link. Any other item is returned as it is."""
    footer = FOOTER.search(item.summary, max(len(item.summary) - FOOTER_CHARACTERS, 0))
    if not footer or not (links := ARTICLE_LINK.findall(markup)):
        return item
    item = replace(item, summary=item.summary[: footer.start()])
    url = clean_link(html.unescape(links[-1]), feed_url)
    if not url or url == item.url or is_media_file(url) or OWN_HOST.fullmatch(host_of(url)):
        return item
    # The entry's author is whoever posted the link.
    return replace(item, url=url, author="")
