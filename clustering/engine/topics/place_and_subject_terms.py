"""Which of a centroid's hashed terms name a place or suggest a subject."""

import zlib
from functools import cache
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Integers, mix
from clustering.engine.text.analysis import STOP_WORD_RARITY
from clustering.engine.text.lexicon import TERM_BITS, TOKEN, Lexicon
from clustering.engine.text.places import known_places
from clustering.engine.topics.subjects import SUBJECTS

# A place is numbered like a term, so that it can stand among them. Zero is none.
CUE = np.dtype(
    [("country", "u4"), ("state", "u4"), ("subject", "i1"), ("first", "u4"), ("second", "u4"), ("certain", "?")]
)
NO_SUBJECT = -1
_LARGE_CITY_RARITY = 480
_SIEVE_CELLS = 1 << 18


class Cues(NamedTuple):
    """One entry for each term that is a cue."""

    row: Integers
    column: Integers
    meaning: np.ndarray[tuple[int], np.dtype[np.void]]


def place_term(code: str) -> int:
    return zlib.crc32(f"place {code}".encode()) >> 32 - TERM_BITS if code else 0


class CueTable:
    def __init__(self, language: str) -> None:
        lexicon = Lexicon()
        cues = _place_cues(lexicon, language)
        for number, subject in enumerate(SUBJECTS.values()):
            for term in np.frombuffer(lexicon.tokenise(subject.words.get(language, ""), language), TOKEN)[
                "term"
            ].tolist():
                cues[term] = (0, 0, number, 0, 0, False)
        self._terms = np.array([*sorted(cues), 1 << TERM_BITS], dtype=np.uint32)
        self._meanings = np.array([cues[term] for term in sorted(cues)], dtype=CUE)
        self._sieve = np.zeros(_SIEVE_CELLS, dtype=bool)
        self._sieve[self._terms[:-1] % _SIEVE_CELLS] = True

    def find(self, terms: Integers) -> Cues:
        row, column = np.nonzero(self._sieve[terms % _SIEVE_CELLS])
        places = np.searchsorted(self._terms, terms[row, column])
        found = self._terms[places] == terms[row, column]
        return Cues(row[found], column[found], self._meanings[places[found]])


@cache
def cue_table(language: str) -> CueTable:
    return CueTable(language)


def _place_cues(lexicon: Lexicon, language: str) -> dict[int, tuple[int, ...]]:
    """A name of two words is known by its pair term. Longer ones have no term of their own."""
    # Cities and provinces are spelt in English, which other languages follow mostly for the large ones.
    places = [place for place in known_places() if language == "en" or place.least_rarity <= _LARGE_CITY_RARITY]
    packed = [lexicon.tokenise(place.name, language) for place in places]
    tokens = np.frombuffer(b"".join(packed), TOKEN)
    terms, rarities = tokens["term"].tolist(), tokens["rarity"].tolist()
    pairs = np.maximum(mix(tokens["term"][:-1], tokens["term"][1:]) >> 32 - TERM_BITS, 1).tolist()
    cues: dict[int, tuple[int, ...]] = {}
    end = 0
    for place, name in zip(places, packed, strict=True):
        start, end = end, end + len(name) // TOKEN.itemsize
        kept = [word for word in range(start, end) if rarities[word] > STOP_WORD_RARITY]
        if len(kept) == 1 and rarities[kept[0]] >= place.least_rarity:
            term, parts = terms[kept[0]], (0, 0)
        elif len(kept) == 2 and kept[1] == kept[0] + 1:
            term, parts = pairs[kept[0]], (terms[kept[0]], terms[kept[1]])
        else:
            continue
        if term not in cues:
            state = place_term(place.state and f"{place.country}-{place.state}")
            cues[term] = (place_term(place.country), state, NO_SUBJECT, *parts, place.region)
    return cues
