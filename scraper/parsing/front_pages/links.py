"""Describe each link of a page: where it leads, what it says and where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement

from scraper.parsing.html import absolute_url
from scraper.parsing.plain_text import BREAKING_TAGS, HEADING_TAGS, UNSPACED_SCRIPT, tidy
from scraper.parsing.soups import attribute, link_base

MAX_LINKS = 20_000
MAX_NODES_IN_LINK = 200
MAX_TITLE_LENGTH = 300
NAVIGATION_ROLES = frozenset({"navigation", "contentinfo", "menu", "menubar"})
NAVIGATION_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|global|page|sub|primary|mobile)[-_]?)?(?:nav|navbar|navigation|menu|footer|ftr"
    r"|breadcrumbs?|pagination)(?:\s|$)",
    re.IGNORECASE,
)
TITLE_NAME = re.compile(r"title|headline|heading|\bhed\b", re.IGNORECASE)
# Words that lead to an article without naming it.
READ_MORE = re.compile(
    r"\W*(?:(?:read|see|learn) more|continue reading|read (?:the )?(?:full|whole|rest)|full (?:story|article)|permalink"
    r"|permanent link|weiterlesen|mehr lesen|lire la suite|leer más|leia mais|leggi tutto"
    r"|(?:see|view|show|load) (?:all|older)|older (?:posts|stories|entries))\b|\W*\d*\W*(?:comments?)?\W*$",
    re.IGNORECASE,
)
TIMESTAMP = re.compile(r"(?:\w+\W+){0,3}\d{4}\W+(?:at )?\d\d?:\d\d.{0,10}|\w+ \d\d?, \d{4}|\d\d? \w+ \d{4}|\d+ \w+ ago")


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    title: str
    is_heading: bool
    is_permalink: bool
    in_navigation: bool
    in_prose: bool

    @property
    def reads_as_headline(self) -> bool:
        words = len(self.title.split()) + len(UNSPACED_SCRIPT.findall(self.title)) / 2
        return words >= 4 or (words >= 3 and len(self.title) >= 18)


def find_links(soup: BeautifulSoup, page_url: str, within: list[Tag]) -> list[Link]:
    """The http(s) links that are, are in, or enclose the given tags, other than those to the page itself."""
    base = link_base(soup, page_url)
    navigation = _navigation_anchors(soup)
    # Anchors are keyed by id(), because Beautiful Soup's tags compare as equal when they look alike.
    anchors = {id(anchor): anchor for anchor in _anchors(within)}
    links: list[Link] = []
    for identity, anchor in islice(anchors.items(), MAX_LINKS):
        url = absolute_url(base, attribute(anchor, "href"))
        if url and url.rstrip("/") != page_url.rstrip("/"):
            links.append(_describe(anchor, url, identity in navigation))
    return links


def _anchors(tags: list[Tag]) -> Iterator[Tag]:
    for tag in tags:
        yield from [tag] if tag.name == "a" else tag.find_all("a") or tag.find_parents("a", limit=1)


def _navigation_anchors(soup: BeautifulSoup) -> set[int]:
    anchors: set[int] = set()
    pending: list[Tag] = [soup]
    for tag in pending:
        # A menu whose tag was never closed contains the rest of the page, so one that holds <main> does not count.
        if _is_navigation(tag) and tag.find("main") is None:
            anchors.update(map(id, tag.find_all("a")))
        else:
            pending += [child for child in tag.children if isinstance(child, Tag)]
    return anchors


def _is_navigation(tag: Tag) -> bool:
    if tag.name == "footer":  # A card's own footer may hold its only link.
        return tag.parent is None or tag.parent.name not in ("article", "li")
    if tag.name in ("nav", "menu") or attribute(tag, "role") in NAVIGATION_ROLES:
        return True
    is_box = tag.name in ("div", "ul", "section", "header")
    return is_box and NAVIGATION_NAME.search(f"{attribute(tag, 'class')} {attribute(tag, 'id')}") is not None


def _describe(anchor: Tag, url: str, in_navigation: bool) -> Link:
    heading = _heading_within(anchor)
    text = (" ".join(_lines(heading)) if heading else "") or _headline_part(_lines(anchor))
    in_heading = any(parent.name in HEADING_TAGS for parent in islice(anchor.parents, 3))
    is_read_more = READ_MORE.match(text) is not None
    title = tidy(attribute(anchor, "aria-label") or attribute(anchor, "title")) if is_read_more else text
    return Link(
        url=url,
        title="" if READ_MORE.match(title) or TIMESTAMP.fullmatch(title) else title.lstrip("•·»› ")[:MAX_TITLE_LENGTH],
        is_heading=in_heading or heading is not None,
        is_permalink="bookmark" in attribute(anchor, "rel"),
        in_navigation=in_navigation,
        in_prose=not is_read_more and not in_heading and _is_in_sentence(anchor),
    )


def _heading_within(anchor: Tag) -> Tag | None:
    tags = [anchor, *(node for node in islice(anchor.descendants, MAX_NODES_IN_LINK) if isinstance(node, Tag))]
    headings = [tag for tag in tags if tag.name in HEADING_TAGS]
    return next(iter(headings or [tag for tag in tags if TITLE_NAME.search(attribute(tag, "class"))]), None)


def _lines(tag: Tag) -> list[str]:
    lines = [""]
    for node in islice(tag.descendants, MAX_NODES_IN_LINK):
        if isinstance(node, Tag) and node.name in BREAKING_TAGS:
            lines.append("")
        elif node.parent and node.parent.name != "title":  # Inside a link, <title> is an SVG icon's label.
            lines[-1] += _text(node)
    return list(filter(None, map(tidy, lines)))


def _headline_part(lines: list[str]) -> str:
    """One link may wrap a short label, a headline and a teaser, so the first long line is taken as the headline."""
    return next((line for line in lines if len(line) >= 20), max(lines, key=len, default=""))


def _is_in_sentence(anchor: Tag) -> bool:
    """Whether words run up to the link. A date before a headline does not count."""
    before, after = _text(anchor.previous_sibling), _text(anchor.next_sibling)
    return len(f"{before}{after}".strip()) > 20 and re.search(r"[^\W\d],?\s?$", before[-3:]) is not None


def _text(node: PageElement | None) -> str:
    """Checks the exact type, because comments, scripts and styles are subclasses of NavigableString."""
    return str(node) if type(node) is NavigableString else ""
