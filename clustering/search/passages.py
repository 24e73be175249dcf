"""Shows where a query matches a title or a text, as plain pieces that a template escapes and marks."""

import bisect
from typing import NamedTuple

import regex

from clustering.engine.text import LONGEST_TEXT, base_language
from clustering.search.query import Query
from clustering.search.spans import locate_terms
from clustering.search.terms import phrase_forms

SNIPPET_LENGTH = 220
LEAD_IN = 60
ELLIPSIS = "…"

SENTENCE_START = regex.compile(r"(?<=\w{3}[.!?][\"”’]?\s+|[。！？\n])\S", regex.REVERSE)

Pieces = list[tuple[str, bool]]


class Mention(NamedTuple):
    start: int
    end: int
    phrase_number: int


def highlight(query: Query, title: str, language: str) -> Pieces:
    """The whole title, with True on the pieces that match."""
    return _cut(title, _find_mentions(query, title, language), 0, len(title))


def snippet(query: Query, text: str, language: str) -> Pieces:
    """The first passage that shows the most of the query, or the opening when nothing in the text matches."""
    text = " ".join(text[:LONGEST_TEXT].split())
    mentions = _find_mentions(query, text, language)
    start = _passage_start(text, _richest(mentions).start) if mentions else 0
    end = _passage_end(text, start)
    pieces = _cut(text, mentions, start, end)
    if start:
        pieces.insert(0, (f"{ELLIPSIS} ", False))
    if end < len(text):
        pieces.append((f" {ELLIPSIS}", False))
    return pieces


def _find_mentions(query: Query, text: str, language: str) -> list[Mention]:
    language = base_language(language)
    if not query.wanted_phrases:
        return []
    terms, spans = locate_terms(text, language)
    places: dict[str, list[int]] = {}
    for place, term in enumerate(terms):
        places.setdefault(term, []).append(place)
    return sorted(
        Mention(spans[place][0], spans[place + len(form) - 1][1], number)
        for number, phrase in enumerate(query.wanted_phrases)
        for form in phrase_forms(phrase.words, language)
        for place in places.get(form[0], ())
        if tuple(terms[place : place + len(form)]) == form
    )


def _richest(mentions: list[Mention]) -> Mention:
    """The first of the mentions that have the most different parts of the query close after them."""

    def variety(index: int) -> int:
        last = bisect.bisect(mentions, (mentions[index].start + SNIPPET_LENGTH - 2 * LEAD_IN,))
        return len({mention.phrase_number for mention in mentions[index:last]})

    return mentions[max(range(len(mentions)), key=variety)]


def _passage_start(text: str, mention_start: int) -> int:
    if mention_start <= LEAD_IN:
        return 0
    earliest = mention_start - LEAD_IN
    if sentence := SENTENCE_START.search(text[: mention_start + 1], earliest):
        return sentence.start()
    return text.find(" ", earliest, mention_start) + 1 or earliest


def _passage_end(text: str, start: int) -> int:
    latest = start + SNIPPET_LENGTH
    if latest >= len(text):
        return len(text)
    space = text.rfind(" ", latest - LEAD_IN // 2, latest + 1)
    return space if space >= 0 else latest


def _cut(text: str, mentions: list[Mention], start: int, end: int) -> Pieces:
    pieces = []
    for mention in mentions:
        first, last = max(mention.start, start), min(mention.end, end)
        if first < last:
            pieces += [(text[start:first], False), (text[first:last], True)]
            start = last
    pieces.append((text[start:end], False))
    return [piece for piece in pieces if piece[0]]
