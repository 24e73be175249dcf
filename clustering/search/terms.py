"""The terms that the index holds for a story, and the terms that a typed word may match."""

import itertools
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from clustering.engine.text.words import UNSPACED_LETTER, split_terms, term_of

# No word contains these signs, so terms made with them can share the index with words, and no query can forge one.
EVERY_STORY = "¶"
LANGUAGE_PREFIX = "¤"
OUTLET_PREFIX = "§"
ERA_PREFIX = "†"
GAP = "¦"

UNSPACED_CHARACTER = regex.compile(UNSPACED_LETTER, regex.V1)

# The accented letters that each language's stemmer looks for in an ending.
ENDING_ACCENTS = {
    "ca": "àéèíïóòú",
    "cs": "áčéěíňřšůýž",
    "de": "äöü",
    "el": "άέήίόύώ",
    "es": "áéíó",
    "et": "äõöü",
    "fi": "äö",
    "fr": "âéèîï",
    "hu": "áéíóöőúüű",
    "it": "àèéìòù",
    "lt": "ąčęėįšųūž",
    "pl": "ąćęńóśż",
    "pt": "áâãçéêíóõ",
    "ro": "âăîșț",
    "sv": "äåö",
    "tr": "çğöşü",
}
ENDING_LENGTH = 5
MAX_PHRASE_FORMS = 16


def unpair(terms: Iterable[str]) -> list[str]:
    """Turns the engine's overlapping pairs back into characters, with a gap between one run and the next.

    Any stretch of Chinese or Thai, however short, can then be found as a phrase.
    """
    units: list[str] = []
    previous: list[str] = []
    for term in terms:
        characters = [] if term.isascii() else UNSPACED_CHARACTER.findall(term)
        if len(characters) == len(previous) == 2 and characters[0] == previous[1]:
            units.append(characters[1])
        elif characters and previous:
            units += [GAP, *characters]
        else:
            units += characters or [term]
        previous = characters
    return units


def index_form(joined_terms: str) -> str:
    if joined_terms.isascii() or not UNSPACED_CHARACTER.search(joined_terms):
        return joined_terms
    return " ".join(unpair(joined_terms.split()))


@lru_cache(maxsize=4096)
def outlet_terms(outlet: str) -> tuple[str, ...]:
    """A term for each word of an outlet's name and each pair of neighbours, which avoids slow phrase searches."""
    words = [OUTLET_PREFIX + term for term in unpair(split_terms(outlet, ""))]
    return (*words, *(first + second for first, second in itertools.pairwise(words)))


@lru_cache(maxsize=4096)
def phrase_forms(words: tuple[str, ...], language: str) -> tuple[tuple[str, ...], ...]:
    """Every sequence of terms that these typed words may appear as in a story of this language."""
    forms = itertools.product(*(_word_forms(word, language) for word in words))
    return tuple(tuple(unpair(form)) for form in itertools.islice(forms, MAX_PHRASE_FORMS))


def _word_forms(word: str, language: str) -> list[str]:
    """Stories are stemmed with their accents on, so `universite` must also be tried as `université`."""
    spellings = [word]
    if accents := ENDING_ACCENTS.get(language):
        start, ending = word[:-ENDING_LENGTH], word[-ENDING_LENGTH:].lower()
        choices = [_with_and_without_accents(letter, accents) for letter in ending]
        spellings += [start + "".join(letters) for letters in itertools.product(*choices)]
    return list(dict.fromkeys(term_of(spelling, language) for spelling in spellings))


def _with_and_without_accents(letter: str, accents: str) -> list[str]:
    bare = _bare(letter)
    if bare != letter and letter not in accents:
        return [letter]
    return [bare, *(accented for accented in accents if _bare(accented) == bare)]


def _bare(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0]
