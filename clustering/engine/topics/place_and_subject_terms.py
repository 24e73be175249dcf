"""Which of a centroid's hashed terms name a place or suggest a subject."""

import zlib
from functools import cache
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Integers, Records
from clustering.engine.text.analysis import STOP_WORD_RARITY, pair_terms
from clustering.engine.text.lexicon import TERM_BITS, TOKEN, Lexicon
from clustering.engine.text.places import known_places
from clustering.engine.topics.subjects import SUBJECTS

NO_SUBJECT = -1
_LARGE_CITY_RARITY = 480
_PREFILTER_CELLS = 1 << 18


class _Meaning(NamedTuple):
    """What one term stands for. Places are hashed like terms, so that they can be stored among them. Zero is none."""

    country: int = 0
    state: int = 0
    subject: int = NO_SUBJECT  # a position in SUBJECTS
    first_word: int = 0  # the terms that make up a name of two words
    second_word: int = 0
    is_region: bool = False  # the name of a country or state is recognised even where it has no capital


_TYPES = {"country": "u4", "state": "u4", "subject": "i1", "first_word": "u4", "second_word": "u4", "is_region": "?"}
_MEANING = np.dtype([(field, _TYPES[field]) for field in _Meaning._fields])


class FoundTerms(NamedTuple):
    """One entry for each term that names a place or suggests a subject."""

    row: Integers
    column: Integers
    meaning: Records  # with the fields of `_Meaning`


def place_term(country: str, state: str = "") -> int:
    code = f"{country}-{state}" if state else country
    return zlib.crc32(f"place {code}".encode()) >> 32 - TERM_BITS if code else 0


class PlaceAndSubjectTerms:
    def __init__(self, language: str) -> None:
        lexicon = Lexicon()
        meanings = _place_meanings(lexicon, language)
        for number, subject in enumerate(SUBJECTS.values()):
            tokens = np.frombuffer(lexicon.tokenise(subject.words.get(language, ""), language), TOKEN)
            meanings |= dict.fromkeys(tokens["term"].tolist(), _Meaning(subject=number))
        self._terms = np.array([*sorted(meanings), 1 << TERM_BITS], dtype=np.uint32)
        self._meanings = np.array([meanings[term] for term in sorted(meanings)], dtype=_MEANING)
        # Most terms are in no list, and this rules them out more quickly than the binary search can.
        self._prefilter = np.zeros(_PREFILTER_CELLS, dtype=bool)
        self._prefilter[self._terms[:-1] % _PREFILTER_CELLS] = True

    def find(self, terms: Integers) -> FoundTerms:
        row, column = np.nonzero(self._prefilter[terms % _PREFILTER_CELLS])
        positions = np.searchsorted(self._terms, terms[row, column])
        found = self._terms[positions] == terms[row, column]
        return FoundTerms(row[found], column[found], self._meanings[positions[found]])


@cache
def place_and_subject_terms(language: str) -> PlaceAndSubjectTerms:
    return PlaceAndSubjectTerms(language)


def _place_meanings(lexicon: Lexicon, language: str) -> dict[int, _Meaning]:
    """A name of two words is recognised by the term for that pair. Longer names have no term, and are left out."""
    # Cities and provinces are spelt in English, which other languages follow mostly for the large ones.
    places = [place for place in known_places() if language == "en" or place.least_rarity <= _LARGE_CITY_RARITY]
    packed = [lexicon.tokenise(place.name, language) for place in places]
    tokens = np.frombuffer(b"".join(packed), TOKEN)
    terms, rarities = tokens["term"].tolist(), tokens["rarity"].tolist()
    pairs = pair_terms(tokens["term"][:-1], tokens["term"][1:]).tolist()
    meanings: dict[int, _Meaning] = {}
    end = 0
    for place, name in zip(places, packed, strict=True):
        start, end = end, end + len(name) // TOKEN.itemsize
        kept = [word for word in range(start, end) if rarities[word] > STOP_WORD_RARITY]
        if len(kept) == 1 and rarities[kept[0]] >= place.least_rarity:
            term, first_word, second_word = terms[kept[0]], 0, 0
        elif len(kept) == 2 and kept[1] == kept[0] + 1:
            term, first_word, second_word = pairs[kept[0]], terms[kept[0]], terms[kept[1]]
        else:
            continue
        if term not in meanings:
            meanings[term] = _Meaning(
                country=place_term(place.country),
                state=place_term(place.country, place.state) if place.state else 0,
                first_word=first_word,
                second_word=second_word,
                is_region=place.region,
            )
    return meanings
