"""A rough measure of whether two texts are on one subject, which needs no knowledge of their language."""

import re

from scraper.parsing.plain_text import UNSPACED_SCRIPT

# Short words are mostly grammar, and endings are inflections, so only the starts of longer words are compared.
# The range after \w adds the vowel signs of Indic scripts. A Korean word says as much in two syllables.
LETTER = r"[\w\u0900-\u0dff]"
WORD_START = re.compile(rf"(?<!{LETTER})(?:[가-힣]{{2}}|(?!\d){LETTER}{{4,5}})")
# Scripts without spaces are compared by short runs: two Chinese characters, or four letters of Thai or kana.
UNSPACED_PIECE = re.compile(rf"(?=([\u3400-\u9fff]{{2}}|{UNSPACED_SCRIPT.pattern}{{4}}))")


def word_starts(text: str) -> set[str]:
    text = text.lower()
    if text.isascii() or not UNSPACED_SCRIPT.search(text):
        return set(WORD_START.findall(text))
    return {*WORD_START.findall(UNSPACED_SCRIPT.sub(" ", text)), *UNSPACED_PIECE.findall(text)}


def share_found(words: set[str], among: set[str]) -> float:
    return len(words & among) / max(len(words), 1)


def overlap(one: set[str], other: set[str]) -> float:
    """The share of the smaller set that is in the larger."""
    return len(one & other) / max(min(len(one), len(other)), 1)


def count_unlike(word_sets: list[set[str]], most_overlap: float, enough: int) -> int:
    """How many of the sets are unlike each other. Counting stops at `enough`."""
    unlike: list[set[str]] = []
    for words in word_sets:
        if all(overlap(words, other) <= most_overlap for other in unlike):
            unlike.append(words)
            if len(unlike) == enough:
                break
    return len(unlike)
