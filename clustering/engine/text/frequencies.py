"""How many recent stories hold each term, overall and at each outlet, in a table of fixed size."""

from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Floats, Integers, mix
from clustering.engine.text.analysis import BODY, Analysis
from clustering.engine.text.languages import RAREST

_TERM_CELLS = 1 << 21
_TOTAL_CELLS = 1 << 16
# The table holds terms, then terms by outlet, then the stories of each language, then those of each outlet.
_OUTLET_TERMS = _TERM_CELLS
_LANGUAGES = 2 * _TERM_CELLS
_OUTLETS = _LANGUAGES + _TOTAL_CELLS
_ALL_STORIES = _OUTLETS + _TOTAL_CELLS
# Halving the counts keeps them recent, and keeps the table from filling with words seen once.
_HALVE_AT = 40_000

# How many stories the archive needs before its own counts weigh as much as general usage.
PRIOR_STORIES = 300
GENERAL_SHARE = 0.4
_EVERYDAY_SHARE = 0.2
_FEW_STORIES = 20
_WORDS_IN_STORY = 300
# About three mentions, or one in the title and one in the text.
_REPEATED = 3.5
_GENERAL_FREQUENCY = -np.expm1(-_WORDS_IN_STORY * 10 ** (-np.arange(RAREST + 1) / 100)).astype(np.float32)
_GENERAL_IDF = -np.log(_GENERAL_FREQUENCY)


class TermWeights(NamedTuple):
    """Two weights for each entry of an analysis."""

    event: Floats  # its term's rarity, reduced if the story's outlet uses the term more than others do
    # A long storyline fills the news, and some outlets, with its own words. So a word that a story keeps coming back to
    # counts here by its rarity in the language.
    theme: Floats


class Frequencies:
    def __init__(self, saved: bytes | None = None) -> None:
        self._counts = np.zeros(_ALL_STORIES + 1, dtype="<u2") if saved is None else np.frombuffer(saved, "<u2").copy()

    def to_bytes(self) -> bytes:
        return self._counts.tobytes()

    def count(self, *batches: Analysis) -> bytes:
        """Count stories. The result, given to `replay`, does the same to another copy."""
        change = b"".join(map(_cells_to_count, batches))
        self.replay(change)
        return change

    def replay(self, change: bytes) -> None:
        if change and self._counts[_ALL_STORIES] >= _HALVE_AT:
            self._counts >>= 1
        np.add.at(self._counts, np.frombuffer(change, dtype="<u4"), np.uint16(1))

    def stories_with(self, terms: Integers) -> Floats:
        return self._counts[terms % _TERM_CELLS].astype(np.float32)

    def stories_in(self, languages: Integers) -> Floats:
        return self._counts[_LANGUAGES + languages % _TOTAL_CELLS].astype(np.float32)

    def weigh(self, analysis: Analysis) -> TermWeights:
        story, outlets = analysis.entry_story, analysis.stories["outlet"]
        total = self.stories_in(analysis.stories["language"])[story]
        found = np.minimum(self.stories_with(analysis.entry_term), total)
        expected = PRIOR_STORIES * _GENERAL_FREQUENCY[analysis.entry_rarity]
        idf = np.log((total + PRIOR_STORIES + 1) / (found + expected + 0.5))
        # A big event makes its own words common in the archive, so their rarity in the language is blended in.
        # In a language without a word list, though, only the archive can tell which words are everyday ones.
        share = found / (total + _FEW_STORIES) * ~analysis.stories["has_word_list"][story]
        trust = GENERAL_SHARE * np.clip(2 - share / _EVERYDAY_SHARE, 0, 1)
        idf += trust * (_GENERAL_IDF[analysis.entry_rarity] - idf)

        outlet_total = self._counts[_OUTLETS + outlets % _TOTAL_CELLS].astype(np.float32)[story]
        at_outlet = np.minimum(self._counts[_outlet_term_cells(analysis)], found)
        habit = (at_outlet - 1) / (outlet_total + 3) - (found - at_outlet) / (total - outlet_total).clip(1)
        event = idf * np.clip(1 - habit, 0.05, 1) ** 2
        repeated = (analysis.entry_counts[BODY] >= _REPEATED) & analysis.stories["has_word_list"][story]
        return TermWeights(event, np.where(repeated, np.maximum(_GENERAL_IDF[analysis.entry_rarity], event), event))


def _cells_to_count(analysis: Analysis) -> bytes:
    stories = analysis.stories
    cells = [
        analysis.entry_term % _TERM_CELLS,
        _outlet_term_cells(analysis),
        _LANGUAGES + stories["language"] % _TOTAL_CELLS,
        _OUTLETS + stories["outlet"] % _TOTAL_CELLS,
        np.full(len(stories), _ALL_STORIES),
    ]
    return np.concatenate(cells, dtype="<u4", casting="unsafe").tobytes()


def _outlet_term_cells(analysis: Analysis) -> Integers:
    return _OUTLET_TERMS + mix(analysis.stories["outlet"][analysis.entry_story], analysis.entry_term) % _TERM_CELLS
