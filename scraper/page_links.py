"""Describe each link of a page: where it leads, what it says and where it stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from scraper.documents import Element, absolute_url, base_url
from scraper.markup import HEADING_TAGS, UNSPACED_SCRIPT, element_line, element_text, tidy

MAX_LINKS = 20_000
MAX_TITLE_LENGTH = 300
NAVIGATION_ROLES = frozenset({"navigation", "contentinfo", "menu", "menubar"})
NAVIGATION_NAME = re.compile(
    r"(?:^|\s)(?:(?:site|main|top|global|page|sub|primary|mobile)[-_]?)?(?:nav|navbar|navigation|menu|footer|ftr"
    r"|breadcrumbs?|pagination)(?:\s|$)",
    re.IGNORECASE,
)
TITLE_NAME = re.compile(r"title|headline|heading|\bhed\b", re.IGNORECASE)
# Words that lead to an article without naming it.
POINTER = re.compile(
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


def find_links(root: Element, page_url: str, within: list[Element]) -> list[Link]:
    """The http(s) links that are, are in, or enclose the given elements, other than those to the page itself."""
    etree.strip_elements(root, "script", "style", "svg", "template", with_tail=False)
    base = base_url(root, page_url)
    navigation = _navigation_anchors(root)
    links: list[Link] = []
    for anchor in dict.fromkeys(_anchors(within)):
        url = absolute_url(base, anchor.get("href") or "")
        if url and url.rstrip("/") != page_url.rstrip("/"):
            links.append(_describe(anchor, url, anchor in navigation))
        if len(links) == MAX_LINKS:
            break
    return links


def _anchors(elements: list[Element]) -> Iterator[Element]:
    for element in elements:
        yield from [element] if element.tag == "a" else list(element.iter("a")) or list(element.iterancestors("a"))[:1]


def _navigation_anchors(root: Element) -> set[Element]:
    anchors: set[Element] = set()
    for element in root.iter("nav", "footer", "menu", "div", "ul", "section", "header"):
        names = f"{element.get('class', '')} {element.get('id', '')}"
        marked = element.tag in ("nav", "footer", "menu") or element.get("role") in NAVIGATION_ROLES
        # A menu that was never closed swallows the page, and a card's own footer may hold its only link.
        if (marked or NAVIGATION_NAME.search(names)) and element.find(".//main") is None and not _in_card(element):
            anchors.update(element.iter("a"))
    return anchors


def _in_card(element: Element) -> bool:
    parent = element.getparent()
    return element.tag == "footer" and parent is not None and parent.tag in ("article", "li")


def _describe(anchor: Element, url: str, in_navigation: bool) -> Link:
    heading = next(anchor.iter(*HEADING_TAGS), None)
    if heading is None:
        heading = next(
            (part for part in anchor.iter(etree.Element) if TITLE_NAME.search(part.get("class") or "")), None
        )
    text = (element_line(heading) if heading is not None else "") or _headline_part(element_text(anchor))
    parent = anchor.getparent()
    around = "" if parent is None else (parent.text or "").strip() + (anchor.tail or "").strip()
    in_heading = any(ancestor.tag in HEADING_TAGS for ancestor in islice(anchor.iterancestors(), 3))
    title = text if not POINTER.match(text) else tidy(anchor.get("aria-label") or anchor.get("title") or "")
    return Link(
        url=url,
        title="" if POINTER.match(title) or TIMESTAMP.fullmatch(title) else title.lstrip("•·»› ")[:MAX_TITLE_LENGTH],
        is_heading=in_heading or heading is not None,
        is_permalink="bookmark" in (anchor.get("rel") or ""),
        in_navigation=in_navigation,
        in_prose=len(around) > 20 and not POINTER.match(text) and _follows_text(anchor) and not in_heading,
    )


def _headline_part(text: str) -> str:
    """A card that is one link holds a label, a headline and a teaser: take the first part of any length."""
    parts = text.split("\n\n")
    return next((part for part in parts if len(part) >= 20), max(parts, key=len))


def _follows_text(anchor: Element) -> bool:
    """Whether words come just before the link, as in a sentence. A date before a headline does not count."""
    previous, parent = anchor.getprevious(), anchor.getparent()
    before = previous.tail if previous is not None else parent.text if parent is not None else ""
    return re.search(r"[^\W\d],? ?$", (before or "")[-3:]) is not None
