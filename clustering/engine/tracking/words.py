"""The words that a topic is followed by."""

from collections import defaultdict

import numpy as np

from clustering.engine.arrays import Floats, Records
from clustering.engine.centroids import SPELT_TERMS, prominence, words_of

WORDS_SHOWN = 16


def telling_words(members: Records, shares: Floats) -> list[str]:
    """The weightiest words of these centroids, each of which counts by its share. Bare numbers tell little."""
    weights = prominence(members["weights"][:, :, :SPELT_TERMS].astype(np.float32).swapaxes(0, 1)) * shares[:, None]
    totals: dict[int, float] = defaultdict(float)
    spellings: dict[int, str] = {}
    for terms, row, words in zip(members["terms"].tolist(), weights.tolist(), members["words"].tolist(), strict=True):
        for term, weight, word in zip(terms, row, words_of(words), strict=False):
            if word and not word[0].isdigit():
                totals[term] += weight
                spellings.setdefault(term, word)
    return [spellings[term] for term in sorted(totals, key=lambda term: -totals[term])[:WORDS_SHOWN]]
