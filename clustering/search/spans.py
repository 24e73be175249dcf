"""Finds where each index term stands in a text as it was written."""

import itertools
import operator
import re
from collections.abc import Iterator
from functools import lru_cache

import regex

from clustering.engine.text.words import LONGEST_TEXT, split_terms
from clustering.search.terms import GAP, UNSPACED_CHARACTER, unpair

# Thai and Lao "am", half-width voicing and Korean jamo change the character before them when text is normalised.
_CHARACTER = rf"{UNSPACED_CHARACTER.pattern}[\u0e33\u0eb3\uff9e\uff9f\u1160-\u11ff\p{{M}}\p{{Cf}}]*|\uff70"
_LETTERS = rf"(?:(?!{UNSPACED_CHARACTER.pattern})[\w\p{{N}}\p{{Cf}}])+"
# This splits only where the engine would split too, so the pieces give the same terms as the whole text.
WORD = regex.compile(rf"(?P<unspaced>{_CHARACTER})|{_LETTERS}(?:\.?[.,'’．，]{_LETTERS})*(?:(?<=\.\w)\.)?", regex.V1)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
PART_OF_WORD = regex.compile(r"[^_.,'’]+")


def terms_present(text: str, language: str, wanted: frozenset[str]) -> frozenset[str]:
    """Those of the wanted terms that the text contains. This is several times quicker than locating them."""
    if _is_unspaced(text):
        return wanted.intersection(unpair(split_terms(text, language)))
    return wanted.intersection(itertools.chain.from_iterable(_terms_of_words(text.split(), language)))


def stretches_with(text: str, language: str, wanted: frozenset[str]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of words that hold wanted terms, so that the rest need not be located."""
    if _is_unspaced(text):
        yield 0, len(text)
        return
    words = text.split(" ")
    terms = list(_terms_of_words(words, language))
    runs: list[list[int]] = []
    for place in itertools.compress(itertools.count(), map(operator.not_, map(wanted.isdisjoint, terms))):
        # A lone dash has no terms, and does not end a phrase.
        if runs and not any(terms[runs[-1][1] : place]):
            runs[-1][1] = place + 1
        else:
            runs.append([place, place + 1])
    letters_before = [0, *itertools.accumulate(map(len, words))] if runs else []
    yield from ((letters_before[first] + first, letters_before[end] + end - 1) for first, end in runs)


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


def _is_unspaced(text: str) -> bool:
    # Testing for scripts is slow, so only the non-ASCII characters are tested. Most texts have just a few of those.
    return not text.isascii() and UNSPACED_CHARACTER.search("".join(_NOT_ASCII.findall(text))) is not None


def _terms_of_words(words: list[str], language: str) -> Iterator[list[str]]:
    return map(_remembered_terms, words, itertools.repeat(language))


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
