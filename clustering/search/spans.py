"""Finds where each index term stands in a text as it was written."""

import itertools
from functools import lru_cache

import regex

from clustering.engine.text import LONGEST_TEXT, split_terms
from clustering.search.terms import GAP, UNSPACED_CHARACTER, unpair

# Thai and Lao "am", half-width voicing and Korean jamo change the character before them when text is normalised.
_CHARACTER = rf"{UNSPACED_CHARACTER.pattern}[\u0e33\u0eb3\uff9e\uff9f\u1160-\u11ff\p{{M}}\p{{Cf}}]*|\uff70"
_LETTERS = rf"(?:(?!{UNSPACED_CHARACTER.pattern})[\w\p{{N}}\p{{Cf}}])+"
# Cuts only where the engine would cut too, so the terms of the pieces are the terms of the whole.
WORD = regex.compile(rf"(?P<unspaced>{_CHARACTER})|{_LETTERS}(?:\.?[.,'’．，]{_LETTERS})*(?:(?<=\.\w)\.)?", regex.V1)
PART_OF_WORD = regex.compile(r"[^_.,'’]+")


def distinct_terms(text: str, language: str) -> set[str]:
    """Several times quicker than locating them."""
    if not text.isascii() and UNSPACED_CHARACTER.search(text):
        return set(unpair(split_terms(text, language)))
    return set().union(*map(_remembered_terms, text.split(), itertools.repeat(language)))


def locate_terms(text: str, language: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The terms that the index holds for this text, and the start and end of each."""
    terms, spans = [], []
    unspaced_end = None
    for word in WORD.finditer(text, endpos=LONGEST_TEXT):
        offset = word.start()
        if word.lastgroup and unspaced_end not in (None, offset):
            terms.append(GAP)
            spans.append((offset, offset))
        unspaced_end = word.end() if word.lastgroup else None
        for term, start, end in _terms_within(word[0], language):
            terms.append(term)
            spans.append((offset + start, offset + end))
    return terms, spans


_remembered_terms = lru_cache(maxsize=30_000)(split_terms)


@lru_cache(maxsize=10_000)
def _terms_within(word: str, language: str) -> list[tuple[str, int, int]]:
    """`L’élection` is two terms, each with its own place. `U.S.` is one, and covers the whole word."""
    terms = unpair(split_terms(word, language))
    if len(terms) > 1:
        parts = [
            (term, *part.span()) for part in PART_OF_WORD.finditer(word) for term in split_terms(part[0], language)
        ]
        if [term for term, _, _ in parts] == terms:
            return parts
    return [(term, 0, len(word)) for term in terms]
