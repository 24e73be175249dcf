"""Find the link to the next page of an article that is split over several."""

import re

from scraper.parsing.html import Element, absolute_url, base_url
from scraper.parsing.plain_text import element_line
from scraper.parsing.urls import page_of, site_of

# What the address of a later page adds to that of the first: "/2", "-2", "?page=2", "/seite-2" and the like.
PAGE_WORD = r"(?:p|pg|pn|page[ds]?|page_?(?:no|num|number)|pagina|seite|side|sida|sayfa|strona)"
PAGE_NUMBER = r"(?:(?:^|[/_,.?&-])" + PAGE_WORD + r"[/_=-]?|(?P<bare>^|[/_,-])){}(?![^/.?&#])"
FILE_ENDING = re.compile(r"\.[a-z]{3,5}(?=\?)|[/?&#]")


def next_page_url(root: Element, url: str, first_url: str, number: int) -> str:
    """The address of page `number` of the article that starts at `first_url`, if the page at `url` links to it.

    Blogs also mark the link to their next post as `rel="next"`, so that alone is not enough.
    """
    digits = str(number)
    page_number = re.compile(PAGE_NUMBER.format(number), re.IGNORECASE)
    for link in root.iter("a", "link"):
        href = link.get("href") or ""
        if digits not in href or not page_number.search(href):
            continue
        is_next = "next" in (link.get("rel") or "").lower().split()
        is_numbered = len(link) < 2 and element_line(link).strip("[]()").lstrip("0") == digits
        target = absolute_url(base_url(root, url), href)
        if not target or site_of(target) != site_of(url):
            continue
        if _continues(target, first_url, number, is_next or is_numbered):
            return target
    return ""


def _continues(target: str, first_url: str, number: int, is_announced: bool) -> bool:
    first = page_of(first_url)
    # In "/news/1" the number is the article's, so only a page that is named as such counts as the first.
    ones = (one for one in re.finditer(PAGE_NUMBER.format(1), first, re.IGNORECASE) if not one["bare"])
    firsts = {_outline(first), *(_outline(first, one) for one in ones if not one[0].startswith(("?p=", "&p=")))}
    address = page_of(target)
    for match in re.finditer(PAGE_NUMBER.format(number), address, re.IGNORECASE):
        # "police-log-2" may be another article of the same name, unless its link says that it comes next.
        if _outline(address, match) in firsts and (is_announced or match["bare"] in (None, "/")):
            return True
    return False


def _outline(address: str, number: re.Match[str] | None = None) -> str:
    """The address less its page number and punctuation."""
    if number:
        address = address[: number.start()] + address[number.end() :]
    return FILE_ENDING.sub("", address)
