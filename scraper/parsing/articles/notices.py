"""Recognise consent walls, paywall stubs and error pages by what they say to the reader."""

import re

from scraper.parsing.articles.metadata import TITLE_SEPARATOR, PageMetadata
from scraper.parsing.articles.notice_phrases import (
    CONSENT_SUBJECT,
    CONSENT_TITLE,
    CONSENT_WORDING,
    ERROR,
    ERROR_TITLE,
    OFFER,
    PAYWALL,
    QUOTATION,
)

# Longer text than this is an article, even if a notice follows it.
LONGEST_STUB = 1500
LONGEST_LOCKED_TEASER = 800
LONGEST_STRAY_MESSAGE = 200
NOTICE_SHARE = 0.4
# Runs of four letters are compared instead of words, so that inflected and unspaced languages match too.
WORD_PIECE = re.compile(r"(?=(\w{4}))")


def notice_kind(paragraphs: list[str], nearby: list[str], metadata: PageMetadata, headline: str) -> str:
    """What kind of notice the text is, or an empty string.

    `nearby` is all text in and just after it. `headline` is what the source called the article, if anything.
    """
    length = sum(map(len, paragraphs))
    is_short = length <= LONGEST_STUB
    if not is_short and metadata.declares_article:
        return ""
    statements = [_without_quotations(paragraph) for paragraph in paragraphs]
    is_expected = metadata.has_title(headline)
    if not is_expected and CONSENT_TITLE.fullmatch(_titles(metadata)[0]):
        return "a consent wall"
    if _is_consent(statements) and not (is_expected and CONSENT_SUBJECT.search(headline.lower())):
        return "a consent wall"
    if not is_short:
        return ""
    if _is_paywalled(statements, nearby) or (metadata.is_locked and length <= LONGEST_LOCKED_TEASER):
        return "a paywall stub"
    if (has_error_title(metadata) and not is_expected) or _share(statements, ERROR) >= NOTICE_SHARE:
        return "an error page"
    if metadata.declares_article or not statements:
        return ""
    if ERROR.search(statements[0]):
        return "an error page"
    if length <= LONGEST_STRAY_MESSAGE and is_unrelated(headline, " ".join([metadata.title, *paragraphs])):
        return "a short message about something else"
    return ""


def has_error_title(metadata: PageMetadata) -> bool:
    return any(map(ERROR_TITLE.fullmatch, _titles(metadata)[:2]))


def _titles(metadata: PageMetadata) -> list[str]:
    return [part.strip(" .!?…").lower() for part in (metadata.title, *TITLE_SEPARATOR.split(metadata.window_title))]


def is_unrelated(headline: str, text: str) -> bool:
    """Whether the text shares no part of a word with the headline, which reveals a notice in any language."""
    pieces = set(WORD_PIECE.findall(headline.lower()))
    return bool(pieces) and pieces.isdisjoint(WORD_PIECE.findall(text.lower()))


def _is_consent(statements: list[str]) -> bool:
    on_subject = [text for text in statements if CONSENT_SUBJECT.search(text)]
    return _share(statements, CONSENT_SUBJECT) >= NOTICE_SHARE and _share(on_subject, CONSENT_WORDING) >= NOTICE_SHARE


def _is_paywalled(statements: list[str], nearby: list[str]) -> bool:
    surroundings = statements + [_without_quotations(line) for line in nearby]
    # Offers to subscribe follow whole articles too, so they count only inside the text or after one that trails off.
    trails_off = any(text.endswith(("...", "…")) for text in statements[-3:])
    return any(map(PAYWALL.search, surroundings)) or any(map(OFFER.search, surroundings if trails_off else statements))


def _without_quotations(paragraph: str) -> str:
    return QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), paragraph[:2000]).lower()


def _share(statements: list[str], phrases: re.Pattern[str]) -> float:
    return sum(len(text) for text in statements if phrases.search(text)) / max(sum(map(len, statements)), 1)
