"""Turns stories into counted terms. This needs no clustering state, so it can run in another process."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records, group_by, mix, run_starts
from clustering.engine.text.datelines import dateline_of
from clustering.engine.text.fingerprints import take_fingerprints
from clustering.engine.text.languages import RAREST, word_rarities
from clustering.engine.text.lexicon import (
    CAPITALISED,
    FULL_STOP,
    LOWER_CASE,
    NO_PAUSE,
    NUMBER,
    TERM_BITS,
    TOKEN,
    Lexicon,
)
from clustering.engine.text.titles import strip_outlet
from clustering.engine.text.words import LONGEST_TEXT, split_words

# A story has four views, each a vector over the same terms: of the whole text, the opening, the names and the title.
BODY, LEAD, NAMES, TITLE = range(4)
VIEWS = 4
# A term may say who or where its story is about: as a name in the opening, or in the title as well.
OPENING_NAME, TITLE_NAME = 1, 2

MOST_WORDS = 700
TITLE_WORDS = 40
OPENING_WORDS = 16
LEAD_WORDS = 60
STOP_WORD_RARITY = 290
NAME_RARITY = 480
EARLY_WORDS = 100
UNRELATED_TEXT_WEIGHT = 0.03
UNRELATED_TEXT_WORDS = 60
# With fewer informative words than this, a title is a label such as "Morning update", and says little about its story.
INFORMATIVE_TITLE_WORDS = 3


class Article(NamedTuple):
    id: int
    title: str
    text: str
    outlet: str
    language: str
    day: float  # days since 1970


class Tokens(NamedTuple):
    """The packed tokens of each story's title and of its text, with the lexicon that they refer to."""

    packed: list[tuple[bytes, bytes]]
    lexicon: Lexicon


@dataclass
class Analysis:
    """A batch of stories. The `entry_` arrays have one row for each distinct term of each story."""

    stories: Records
    fingerprints: Records
    entry_story: Integers
    entry_term: Integers
    entry_counts: Floats  # by view
    entry_rarity: Integers
    entry_role: Integers  # OPENING_NAME, TITLE_NAME or zero
    entry_word: Integers  # an index into `words`; 0, the empty word, for a term made of two words
    words: list[str]

    def without(self, story_ids: Collection[int]) -> Analysis:
        if not story_ids:
            return self
        kept = ~np.isin(self.stories["id"], list(story_ids))
        entries = kept[self.entry_story]
        return Analysis(
            stories=self.stories[kept],
            fingerprints=self.fingerprints[kept],
            entry_story=(np.cumsum(kept) - 1)[self.entry_story[entries]],
            entry_term=self.entry_term[entries],
            entry_counts=self.entry_counts[:, entries],
            entry_rarity=self.entry_rarity[entries],
            entry_role=self.entry_role[entries],
            entry_word=self.entry_word[entries],
            words=self.words,
        )


STORY = np.dtype(
    [("id", "i8"), ("day", "f8"), ("language", "u4"), ("outlet", "u4"), ("titled", "?"), ("has_word_list", "?")]
)


class Analyser:
    def __init__(self) -> None:
        self._lexicon = Lexicon()

    def tokenise(self, articles: Sequence[Article]) -> Tokens:
        if self._lexicon.is_full():
            self._lexicon = Lexicon()
        parts: dict[str, list[str]] = defaultdict(list)
        for each in articles:
            parts[each.language] += strip_outlet(each.title[:LONGEST_TEXT], each.outlet), each.text[:LONGEST_TEXT]
        tokens = {language: iter(self._lexicon.tokenise_all(texts, language)) for language, texts in parts.items()}
        return Tokens([(next(tokens[each.language]), next(tokens[each.language])) for each in articles], self._lexicon)

    def analyse(self, articles: Sequence[Article]) -> Analysis:
        articles = [each._replace(text=_first_words(each.text)) for each in articles]
        return count_terms(articles, self.tokenise(articles))


def _first_words(text: str) -> str:
    """A start of the text that has all the words that are counted. The rest would only take time and memory."""
    for length in (2 * MOST_WORDS, 12 * MOST_WORDS):
        # The margin keeps the word that is cut out of those counted.
        if len(text) > 8 * length and len(split_words(text[:length])) > MOST_WORDS + 10:
            return text[:length]
    return text


def count_terms(articles: Sequence[Article], tokenised: Tokens) -> Analysis:
    size = TOKEN.itemsize
    parts = [
        part for title, text in tokenised.packed for part in (title[: TITLE_WORDS * size], text[: MOST_WORDS * size])
    ]
    tokens = np.frombuffer(b"".join(parts), dtype=TOKEN)
    lengths = np.array([len(part) // size for part in parts], dtype=np.int64)
    stories = _describe(articles, lengths)
    fingerprints = take_fingerprints(stories, tokens["term"], lengths)

    kept = np.flatnonzero(tokens["rarity"] > STOP_WORD_RARITY)
    part = np.repeat(np.arange(len(parts)), lengths)[kept]
    place = kept - (np.cumsum(lengths) - lengths)[part]
    story, in_title = part >> 1, part & 1 == 0
    term, rarity, shape, word = (tokens[field][kept] for field in ("term", "rarity", "shape", "word"))
    # A capital proves nothing at the start of a sentence or in a headline, unless the word is rare.
    doubtful = in_title | (place == 0) | (tokens["pause"][kept - 1] == FULL_STOP)
    is_name = (shape == NUMBER) | (shape == CAPITALISED) & (~doubtful | (rarity >= NAME_RARITY))
    counts = _weigh_places(place, in_title, is_name, stories["titled"][story])

    doubted = _in_unrelated_texts(story, term, in_title, lengths)
    counts = [np.where(doubted, UNRELATED_TEXT_WEIGHT * each, each) for each in counts]

    adjacent = (np.diff(kept) == 1) & (place[1:] > 0) & (tokens["pause"][kept[:-1]] == NO_PAUSE)
    pairs = np.flatnonzero(adjacent & ((place[1:] < LEAD_WORDS) | is_name[1:] & is_name[:-1]))
    pair_term = pair_terms(term[pairs], term[pairs + 1])
    pair_rarity = np.minimum(rarity[pairs] + rarity[pairs + 1] - 200, RAREST)

    keys = np.concatenate([story << TERM_BITS | term, story[pairs] << TERM_BITS | pair_term])
    distinct, order, entry = group_by(keys)
    entry_counts = np.empty((VIEWS, len(distinct)), dtype=np.float32)
    for view, weights in enumerate(counts):
        with_pairs = np.concatenate([weights, np.minimum(weights[pairs], weights[pairs + 1])])
        entry_counts[view] = np.bincount(entry, with_pairs[order], len(distinct))

    def in_entries(flags: Flags) -> Flags:
        found = np.zeros(len(distinct), dtype=bool)
        found[entry[np.pad(flags, (0, len(pairs)))[order]]] = True
        return found

    opening, named = ~in_title & (place < LEAD_WORDS), is_name & (shape != NUMBER)
    after_dateline = place >= np.array([len(split_words(dateline_of(each.text))) for each in articles])[story]
    entry_role = OPENING_NAME * in_entries(opening & after_dateline & named)
    # A title's capitals say little, so its names are those that the text repeats, where there is a text.
    confirmed = np.where(lengths[1::2][story] > 0, opening & (shape != LOWER_CASE) & (shape != NUMBER), named)
    entry_role[in_entries(in_title) & in_entries(confirmed)] = TITLE_NAME

    # A term is spelt as it first appears in mid-sentence, where its case can be trusted.
    preference = np.concatenate([doubtful, np.ones(len(pairs), dtype=bool)])[order].astype(np.int64) << 32 | order
    chosen = np.minimum.reduceat(preference, run_starts(entry)) & 0xFFFFFFFF
    entry_word, words = _renumber_words(np.concatenate([word, np.full(len(pairs), -1)])[chosen], tokenised.lexicon)
    return Analysis(
        stories=stories,
        fingerprints=fingerprints,
        entry_story=(distinct >> TERM_BITS).astype(np.int32),
        entry_term=(distinct & (1 << TERM_BITS) - 1).astype(np.uint32),
        entry_counts=entry_counts,
        entry_rarity=np.concatenate([rarity, pair_rarity])[chosen],
        entry_role=entry_role.astype(np.uint8),
        entry_word=entry_word,
        words=words,
    )


def pair_terms(first: Integers, second: Integers) -> Integers:
    """The term that stands for each pair of neighbouring terms. It is never zero, which is used for padding."""
    terms: Integers = np.maximum(mix(first, second) >> 32 - TERM_BITS, 1)
    return terms


def _describe(articles: Sequence[Article], lengths: Integers) -> Records:
    stories = np.zeros(len(articles), dtype=STORY)
    stories["id"] = [article.id for article in articles]
    stories["day"] = [article.day for article in articles]
    stories["language"] = [zlib.crc32(article.language.encode()) for article in articles]
    stories["outlet"] = [zlib.crc32(article.outlet.encode()) for article in articles]
    stories["has_word_list"] = [bool(word_rarities(article.language)) for article in articles]
    stories["titled"] = lengths[::2] > 0
    return stories


def _weigh_places(place: Integers, in_title: Flags, is_name: Flags, titled: Flags) -> list[Floats]:
    """What each occurrence of a word adds to each view.

    Early words weigh more, since news puts the main facts first.
    """
    body = np.where(in_title, 3, 0.5 + 1.5 * EARLY_WORDS / (EARLY_WORDS + place)).astype(np.float32)
    title = np.where(titled, in_title, place < OPENING_WORDS).astype(np.float32)
    return [body, (place < LEAD_WORDS) + title, body * is_name, title]


def _in_unrelated_texts(story: Integers, term: Integers, in_title: Flags, lengths: Integers) -> Flags:
    """Which words are in a short text that shares none with its title. Such a text is often a stock notice."""
    title_words = np.bincount(story[in_title], minlength=len(lengths) // 2)
    is_unrelated = (title_words >= INFORMATIVE_TITLE_WORDS) & (lengths[1::2] <= UNRELATED_TEXT_WORDS)
    looked_at = is_unrelated[story]
    keys, titular = (story << TERM_BITS | term)[looked_at], in_title[looked_at]
    is_unrelated[np.intersect1d(keys[titular], keys[~titular]) >> TERM_BITS] = False
    unrelated: Flags = is_unrelated[story] & ~in_title
    return unrelated


def _renumber_words(lexicon_places: Integers, lexicon: Lexicon) -> tuple[Integers, list[str]]:
    """Keep only the words that the batch uses, so that the whole lexicon need not be sent between processes."""
    used = np.zeros(len(lexicon.words) + 1, dtype=bool)
    used[0] = used[lexicon_places + 1] = True
    words = ["", *map(lexicon.words.__getitem__, np.flatnonzero(used[1:]).tolist())]
    return (np.cumsum(used, dtype=np.int32) - 1)[lexicon_places + 1], words
