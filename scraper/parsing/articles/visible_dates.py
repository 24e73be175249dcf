"""Find the date that a page shows for its article, among those of its comments and of other stories."""

import re
from collections.abc import Iterator

from scraper.parsing.articles.boilerplate import Part, classify
from scraper.parsing.html import Element
from scraper.parsing.plain_text import element_line

DATE_NAME = re.compile(r"publish|pubdate|timestamp|(?:post|entry|article|story)[-_]*date|(?:^|\s)date(?:\s|$)", re.I)
BYLINE_NAME = re.compile(r"byline|dateline|posted|submitted|(?:^|[\s_-])(?:meta|date|time)(?:[\s_-]|$)", re.IGNORECASE)
OTHER_STORIES_NAME = re.compile(r"related|recommend|popular|trending|teaser|sidebar|read-?(?:more|next)|more-", re.I)
CREDIT = re.compile(r"\b(?:by|von|par|por|published|posted)\b", re.IGNORECASE)
LONGEST_BYLINE = 200
MOST_BYLINES = 20
DATE_IN_LINE = re.compile(
    r"(?:[^\W\d]{3,}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?(?:st|nd|rd|th|\.)? (?:de )?[^\s\d]{3,} (?:de )?\d{4}"
    r"|\d{4}[/.年-]\d\d?[/.月-]\d\d?日?|\d\d?[/.]\d\d?[/.]\d{4})"
    r"(?:\D{1,7}\d\d?[:h]\d\d(?::\d\d)?(?: ?(?i:[ap]\.?m\b\.?))?(?: (?!BY)[A-Z]{2,4}\b)?(?: ?[+-]\d\d:?\d\d)?)?"
)


def visible_dates(root: Element) -> Iterator[str]:
    """Marked dates come first, then those that stand among the other words of a byline."""
    bylines = []
    for element in root.iter("time", "span", "abbr", "p", "div", "li"):
        names = f"{element.get('class', '')} {element.get('itemprop', '')}"
        if element.tag == "time" or (len(element) < 3 and DATE_NAME.search(names)):
            if not is_about_another_text(element):
                yield element.get("datetime") or element.get("content") or _date_in(element_line(element))
        elif BYLINE_NAME.search(names):
            bylines.append(element)
    lines = [element_line(element) for element in bylines[:MOST_BYLINES] if not is_about_another_text(element)]
    # A line that names the author is likelier to date the article than something that it reports.
    for line in sorted(lines, key=lambda line: not CREDIT.search(line)):
        if len(line) <= LONGEST_BYLINE and (date := DATE_IN_LINE.search(line)):
            yield date[0]


def _date_in(line: str) -> str:
    """A line with nothing but a date is left whole, as it may name its zone in any way."""
    date = DATE_IN_LINE.search(line[:LONGEST_BYLINE])
    return date[0] if date and re.search(r"(?i)\bby\b|[|•·] *[^\W\d]", line[:LONGEST_BYLINE]) else line


def is_about_another_text(element: Element) -> bool:
    """Whether the element is in a comment, menu or list of stories. A box that holds the headline is none of these."""
    for box in (element, *element.iterancestors()):
        is_other = (
            box.tag in ("aside", "nav")
            or classify(box) is Part.UNRELATED
            or OTHER_STORIES_NAME.search(f"{box.get('class', '')} {box.get('id', '')}")
            or (box.get("itemtype") or "").endswith(("Comment", "Comments"))
        )
        if is_other and box.tag not in ("body", "html"):
            return box.find(".//h1") is None
    return False
