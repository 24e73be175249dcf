"""What a topic can be searched for by: its words, and the names of where it happens."""

from collections import defaultdict
from functools import cache

import numpy as np

from clustering.engine.arrays import Floats, Records
from clustering.engine.detection.centroids import SPELT_TERMS, is_informative, prominence, words_of
from clustering.engine.text.places import known_places
from clustering.engine.topics.place_and_subject_terms import place_term
from clustering.engine.tracking.items import COUNTRY, STATE, entries_of

WORDS_SHOWN = 16
_NAMES_A_PLACE = 3
_MAIN_PLACE_SHARE = 0.45


def top_words(items: Records, shares: Floats) -> list[str]:
    """The most prominent informative words of these items. Each item counts in proportion to its share."""
    weights = prominence(np.moveaxis(items["weights"][:, :SPELT_TERMS].astype(np.float32), 2, 0)) * shares[:, None]
    totals: dict[int, float] = defaultdict(float)
    spellings: dict[int, str] = {}
    rows = zip(items["terms"][:, :SPELT_TERMS].tolist(), weights.tolist(), items["words"].tolist(), strict=True)
    for terms, row, words in rows:
        for term, weight, word in zip(terms, row, words_of(words), strict=False):
            if is_informative(word):
                totals[term] += weight
                spellings.setdefault(term, word)
    return [spellings[term] for term in sorted(totals, key=lambda term: -totals[term])[:WORDS_SHOWN]]


def main_place_names(items: Records, shares: Floats) -> list[str]:
    """The names of the items' main countries and states, such as Afghanistan and Afghan where they name only Kabul."""
    item, terms, weights = entries_of(items)
    # A state says more than its country.
    strengths = (weights[:, COUNTRY] + 2 * weights[:, STATE]) * shares[item]
    totals: dict[int, float] = defaultdict(float)
    for term, strength in zip(terms[strengths > 0].tolist(), strengths[strengths > 0].tolist(), strict=True):
        totals[term] += strength
    main = [term for term in sorted(totals) if totals[term] >= _MAIN_PLACE_SHARE * max(totals.values())]
    return [name for term in main for name in _region_names().get(term, ())]


@cache
def _region_names() -> dict[int, list[str]]:
    names = defaultdict(list)
    for place in known_places():
        if place.region and not place.least_rarity:
            names[place_term(place.country, place.state)].append(place.name)
    return {term: list(dict.fromkeys(spellings))[:_NAMES_A_PLACE] for term, spellings in names.items()}
