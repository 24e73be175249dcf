"""Decides whether an imported story that repeats an id is an edit of the stored one.

Many files number their rows from 1, so the id alone proves nothing. In doubt both are kept, since a wrong edit loses a
story for good. Each rule works both ways round, so that an earlier file can be imported again.
"""

from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import NamedTuple

from scraper.parsing.article_urls import is_numbered, looks_like_article
from scraper.parsing.plain_text import UNSPACED_SCRIPT
from scraper.parsing.urls import is_home_page
from scraper.stories.matching import MAX_COMPARED_CHARACTERS, NEXT_ISSUE, NUMBER, is_typo_fix

# A shorter text may be a notice that many stories carry.
MIN_DISTINCTIVE_LENGTH = 100
# A shorter text may be a template with a word or two filled in.
MIN_CORRECTED_LENGTH = 500
PASSAGE_LENGTH = 12
PASSAGES_SAMPLED = 30


class Version(NamedTuple):
    """What one line says of a story. `published` is None if it gave no date."""

    title: str
    text: str
    published: datetime | None


def is_repeat(one: Version, other: Version) -> bool:
    return (one.title, one.text) == (other.title, other.text) and _gap(one, other) < NEXT_ISSUE


def is_edit(one: Version, other: Version, url: str) -> bool:
    """Judges two versions with the same id, outlet and address."""
    same_title = bool(one.title and other.title) and is_typo_fix(one.title, other.title)
    same_text = _one_contains_other(one.text, other.text)
    alike_text = same_text or _share_alike(one.text, other.text) >= 0.5
    if _gap(one, other) >= NEXT_ISSUE:
        if min(len(one.text), len(other.text)) >= MIN_DISTINCTIVE_LENGTH and same_text and _fit_titles(one, other):
            return same_title or bool(url)
        if same_title and url and looks_like_article(url) and _is_corrected(one.text, other.text):
            return True
        return bool(url) and is_numbered(url) and (same_title or (alike_text and _fit_titles(one, other)))

    same_date = one.published is not None and one.published == other.published
    same_time = same_date and one.published is not None and one.published.time() != time()
    has_page = bool(url) and not is_home_page(url)
    if has_page and (same_time or same_title or looks_like_article(url)):
        return True
    if same_title:
        return same_date or alike_text or not (one.text and other.text)
    if same_text:
        # A text that fits either title is an article and not a notice, however the other title is worded.
        return _fit_titles(one, one) or _fit_titles(other, other)
    # Notices from one template are alike too, so a changed title and text need the page or the very same time.
    if has_page or same_time:
        if one.text and other.text:
            return alike_text and _fit_titles(one, other)
        return _one_contains_other(one.title, other.title)
    return False


def _gap(one: Version, other: Version) -> timedelta:
    return abs(one.published - other.published) if one.published and other.published else timedelta()


def _one_contains_other(one: str, other: str) -> bool:
    return bool(one and other) and (one in other or other in one)


def _is_corrected(one: str, other: str) -> bool:
    """A daily report may change nothing but its figures, so they must be the same."""
    is_long = min(len(one), len(other)) >= MIN_CORRECTED_LENGTH
    return is_long and _share_alike(one, other) >= 0.9 and NUMBER.findall(one) == NUMBER.findall(other)


def _share_alike(one: str, other: str) -> float:
    """The share of the passages sampled from the shorter text that are in the longer."""
    shorter, longer = sorted((one, other), key=len)
    starts = range(0, len(shorter) - PASSAGE_LENGTH + 1, len(shorter) // PASSAGES_SAMPLED + 1)
    return _share_found([shorter[start : start + PASSAGE_LENGTH] for start in starts], longer)


def _fit_titles(one: Version, other: Version) -> bool:
    """Whether the texts are about both titles, as a paywall's notice is not."""
    if not (one.title and other.title):
        return len(one.text) >= MIN_DISTINCTIVE_LENGTH or not (one.title or other.title)
    return all(_share_found(_stems(each.title), each.text.casefold()) >= 0.4 for each in (one, other))


def _stems(title: str) -> list[str]:
    title = title[:MAX_COMPARED_CHARACTERS].casefold()
    if UNSPACED_SCRIPT.search(title):
        return [first + second for first, second in pairwise(title)]
    return [word[:5] for word in title.split() if len(word) > 3 or not word.isascii()]


def _share_found(pieces: list[str], text: str) -> float:
    return sum(piece in text for piece in pieces) / max(len(pieces), 1)
