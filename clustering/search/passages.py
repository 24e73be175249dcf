"""Shows where a query matches a title or a text, as plain pieces that a template escapes and highlights."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from clustering.engine.text.words import LONGEST_TEXT
from clustering.search.query import Phrase, Query
from clustering.search.spans import locate_terms, stretches_with, terms_present
from clustering.search.terms import phrase_forms

SNIPPET_LENGTH = 220
LEAD_IN = 60
ELLIPSIS = "…"

BLOCK = regex.compile(r".{1,300}(?: |$)|.{300}")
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
    start, mentions = _best_passage(query, text, language)
    end = _passage_end(text, start)
    pieces = _cut(text, mentions, start, end)
    if start:
        pieces.insert(0, (f"{ELLIPSIS} ", False))
    if end < len(text):
        pieces.append((f" {ELLIPSIS}", False))
    return pieces


def _best_passage(query: Query, text: str, language: str) -> tuple[int, list[Mention]]:
    """Where the best passage starts, and the mentions in and around it."""
    for block in _promising_blocks(query, text, language):
        offset = _word_start(text, max(block.start() - LEAD_IN, 0), block.start())
        nearby = _find_mentions(query, text[offset : block.end() + 2 * SNIPPET_LENGTH], language)
        mentions = [Mention(offset + start, offset + end, number) for start, end, number in nearby]
        if in_block := [mention for mention in mentions if mention.end > block.start() and mention.start < block.end()]:
            return _passage_start(text, _richest(in_block, mentions).start), mentions
    return 0, []


def _promising_blocks(query: Query, text: str, language: str) -> Iterator[regex.Match[str]]:
    """Stretches of the text that hold words of the query, those with the most first."""
    phrases, wanted = _sought(query.wanted_phrases, language)
    partial = []
    for block in BLOCK.finditer(text) if phrases else ():
        if not (present := terms_present(block[0], language, wanted)):
            continue
        share = sum(max(sum(term in present for term in form) / len(form) for form in forms) for forms in phrases)
        if share == len(phrases):
            yield block
        elif share:
            partial.append((share, block))
    yield from (block for _, block in sorted(partial, key=lambda scored: -scored[0]))


def _find_mentions(query: Query, text: str, language: str) -> list[Mention]:
    phrases, wanted = _sought(query.wanted_phrases, language)
    mentions = []
    for start, end in stretches_with(text[:LONGEST_TEXT], language, wanted):
        terms, spans = locate_terms(text[start:end], language)
        mentions += [
            Mention(start + spans[place][0], start + spans[place + len(form) - 1][1], number)
            for place, term in enumerate(terms)
            if term in wanted
            for number, forms in enumerate(phrases)
            for form in forms
            if tuple(terms[place : place + len(form)]) == form
        ]
    return sorted(mentions)


@lru_cache(maxsize=64)
def _sought(phrases: tuple[Phrase, ...], language: str) -> tuple[list[tuple[tuple[str, ...], ...]], frozenset[str]]:
    """The forms that each phrase may take in this language, and the set of all their terms."""
    forms = [phrase_forms(phrase.words, language) for phrase in phrases]
    return forms, frozenset(term for of_phrase in forms for form in of_phrase for term in form)


def _richest(candidates: list[Mention], mentions: list[Mention]) -> Mention:
    """The first candidate that has the most different parts of the query close after it."""

    def variety(first: Mention) -> int:
        reach = range(first.start, first.start + SNIPPET_LENGTH - 2 * LEAD_IN)
        return len({mention.phrase_number for mention in mentions if mention.start in reach})

    return max(candidates, key=variety)


def _passage_start(text: str, mention_start: int) -> int:
    if mention_start <= LEAD_IN:
        return 0
    earliest = mention_start - LEAD_IN
    if sentence := SENTENCE_START.search(text[: mention_start + 1], earliest):
        return sentence.start()
    return _word_start(text, earliest, mention_start)


def _word_start(text: str, earliest: int, latest: int) -> int:
    if earliest == 0:
        return 0
    return text.find(" ", earliest - 1, latest) + 1 or earliest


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
