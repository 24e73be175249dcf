"""A cluster as the engine knows it: one record of fixed size, which is also how it is stored.

A new story is a cluster of one, so joining a cluster and merging two are the same operation.
"""

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records, best_in_rows, group_by, run_lengths, run_starts
from clustering.engine.text.analysis import BODY, LEAD, NAMES, OPENING_NAME, TITLE, TITLE_NAME, VIEWS, Analysis
from clustering.engine.text.frequencies import TermWeights
from clustering.engine.text.lexicon import TERM_BITS

WIDTH = 128
SPELT_TERMS = 32
# The rows of `weights` after the views hold the share of the cluster's stories that have each term, and its weight in
# the cluster's theme: the words that it keeps coming back to, however common they are in recent news.
SHARE, THEME = VIEWS, VIEWS + 1
_ROWS = VIEWS + 2
_THEME_POWER = 0.8
# The theme's main terms are kept too, but behind those that tell one event from another.
_THEME_PROMINENCE = 0.25
PAIR_WEIGHT = 0.6
_HEADLINE_TERMS = 12
_TITLE_NAMES, _OPENING_NAMES = 4, 8
_WORD_BYTES = 320

CENTROID = np.dtype(
    [
        ("first_day", "<f8"),
        ("mean_day", "<f8"),
        ("last_day", "<f8"),
        ("headline_story", "<i8"),
        ("size", "<i4"),  # reprints do not count
        ("reviewed_size", "<i4"),  # its size when it was last made from its stories
        ("language", "<u4"),
        ("outlet", "<u4"),  # zero for several, or an unknown one
        ("titled", "<u4"),  # whether the headline story has a title
        ("norms", "<f4", VIEWS),
        ("headline_terms", "<u4", _HEADLINE_TERMS),
        ("title_names", "<u4", _TITLE_NAMES),  # who and where the headline story is about
        ("opening_names", "<u4", _OPENING_NAMES),
        ("name_terms", "<f4"),  # how many of the terms below an average story has as names or numbers
        ("plain_terms", "<f4"),  # and how many of the others
        ("terms", "<u4", WIDTH),  # weightiest first, padded with zeros
        ("weights", "<f2", (_ROWS, WIDTH)),  # means over the stories' unit vectors
        ("words", f"S{_WORD_BYTES}"),  # the spellings of the first terms, joined by spaces; an unknown one is empty
    ]
)
# These describe the story that heads the cluster.
HEADLINE_FIELDS = ("headline_story", "headline_terms", "titled", "title_names", "opening_names")


def from_stories(analysis: Analysis, term_weights: TermWeights) -> Records:
    """A centroid for each story, as a cluster of one."""
    stories, story = analysis.stories, analysis.entry_story
    weights = np.ones((_ROWS, len(story)), dtype=np.float32)
    scale = np.where(analysis.entry_word, 1, PAIR_WEIGHT).astype(np.float32)
    starts = run_starts(story)
    lengths = run_lengths(starts, len(story))
    weights[:VIEWS] = np.log1p(analysis.entry_counts) * (term_weights.event * scale)
    weights[THEME] = analysis.entry_counts[BODY] ** _THEME_POWER * term_weights.theme * scale
    for row in (*weights[:VIEWS], weights[THEME]):
        row /= np.sqrt(np.add.reduceat(row * row, starts) + 1e-12).repeat(lengths)

    centroids = np.zeros(len(stories), dtype=CENTROID)
    centroids["first_day"] = centroids["mean_day"] = centroids["last_day"] = stories["day"]
    centroids["headline_story"], centroids["size"] = stories["id"], 1
    for field in ("language", "outlet", "titled"):
        centroids[field] = stories[field]
    spelt = _keep_weightiest(centroids, story, analysis.entry_term, weights)
    _store_spellings(
        centroids, np.array(analysis.words, dtype=object)[np.append(analysis.entry_word, np.int32(0))[spelt]]
    )

    for field, view, wanted in (
        ("headline_terms", TITLE, (weights[TITLE] > 0) & (analysis.entry_word > 0)),
        ("title_names", BODY, analysis.entry_role == TITLE_NAME),
        ("opening_names", BODY, analysis.entry_role >= OPENING_NAME),
    ):
        rows, ranks, terms, _ = best_in_rows(
            story[wanted], weights[view, wanted], analysis.entry_term[wanted], CENTROID[field].shape[0]
        )
        centroids[field][rows, ranks] = terms
    return centroids


def combine(parts: Records, groups: Integers) -> Records:
    """Merge centroids, giving one for each group.

    `groups` has each part's group number, counted from zero and in order. A group's oldest part must come first.
    """
    starts = run_starts(groups)
    centroids = np.zeros(len(starts), dtype=CENTROID)
    centroids["size"] = np.add.reduceat(parts["size"], starts)
    centroids["reviewed_size"] = np.maximum.reduceat(parts["reviewed_size"], starts)
    shares = parts["size"] / centroids["size"][groups]
    centroids["first_day"] = np.minimum.reduceat(parts["first_day"], starts)
    centroids["last_day"] = np.maximum.reduceat(parts["last_day"], starts)
    centroids["mean_day"] = np.add.reduceat(parts["mean_day"] * shares, starts)
    centroids["language"] = parts["language"][starts]
    outlets = np.minimum.reduceat(parts["outlet"], starts)
    centroids["outlet"] = np.where(outlets == np.maximum.reduceat(parts["outlet"], starts), outlets, 0)

    cells = np.flatnonzero(parts["terms"])
    distinct, order, entry = group_by(groups[cells // WIDTH] << TERM_BITS | parts["terms"].ravel()[cells])
    cells = cells[order]
    scaled = parts["weights"].astype(np.float32) * shares.astype(np.float32)[:, None, None]
    sums = [np.bincount(entry, scaled[:, view].ravel()[cells], len(distinct)) for view in range(_ROWS)]
    weights = np.array(sums, dtype=np.float32)
    spelt = _keep_weightiest(centroids, distinct >> TERM_BITS, distinct & (1 << TERM_BITS) - 1, weights)
    _store_spellings(centroids, _spellings(parts, cells, entry, len(distinct))[spelt])
    _choose_headlines(centroids, parts, groups)
    return centroids


def combine_all(stories: Records) -> Records:
    """The centroid of a cluster that is made afresh from these stories."""
    centroid = combine(stories, np.zeros(len(stories), dtype=np.int64))
    centroid["reviewed_size"] = len(stories)
    return centroid


def words_of(packed: bytes) -> list[str]:
    """The spelling of each of a centroid's first terms, from its `words`."""
    return packed.decode().split(" ")


def readable_terms(packed: bytes) -> list[str]:
    """The ten words that name a cluster, from its centroid's `words`."""
    words = [word for word in words_of(packed) if word]
    return (list(filter(is_informative, words)) or words)[:10]


def is_informative(word: str) -> bool:
    """A bare number or a single Latin letter says little on its own."""
    return (len(word) > 1 or not word.isascii()) and not word[0].isdigit()


def prominence(weights: Floats) -> Floats:
    """Blend the views into one weight for each term. The first axis of `weights` is the view."""
    blend: Floats = weights[BODY] + 0.4 * weights[LEAD] + 0.2 * weights[NAMES]
    return blend


def _keep_weightiest(centroids: Records, owners: Integers, terms: Integers, weights: Floats) -> Integers:
    """Fill each centroid with its `WIDTH` most prominent terms and their weights.

    Returns the index in `terms` of each centroid's first `SPELT_TERMS` terms, or -1 where it has fewer.
    """
    merit = np.maximum(prominence(weights), _THEME_PROMINENCE * weights[THEME])
    rows, ranks, entries, _ = best_in_rows(owners, merit, np.arange(len(terms)), WIDTH)
    chosen = np.full((len(centroids), WIDTH), -1)
    chosen[rows, ranks] = entries
    centroids["terms"] = np.append(terms, np.uint32(0))[chosen]
    for view, row in enumerate(weights):
        kept = np.append(row, np.float32(0))[chosen]
        centroids["weights"][:, view] = kept
        if view < VIEWS:
            centroids["norms"][:, view] = np.sqrt(np.einsum("ij,ij->i", kept, kept))
    for field, wanted in (("name_terms", weights[NAMES] > 0), ("plain_terms", weights[NAMES] == 0)):
        centroids[field] = np.append(weights[SHARE] * wanted, np.float32(0))[chosen].sum(axis=1)
    return chosen[:, :SPELT_TERMS]


def _store_spellings(centroids: Records, words: Records) -> None:
    packed = [" ".join(row).encode() for row in words.tolist()]
    centroids["words"] = [row if len(row) <= _WORD_BYTES else row[:_WORD_BYTES].rpartition(b" ")[0] for row in packed]


def _spellings(parts: Records, cells: Integers, entry: Integers, entry_count: int) -> Records:
    """A spelling for each entry, from the oldest part that has one. An empty one is added last, for the index -1."""
    padded = [words + b" " * (SPELT_TERMS - 1 - words.count(b" ")) for words in parts["words"].tolist()]
    known = np.array(words_of(b" ".join(padded)), dtype=object).reshape(-1, SPELT_TERMS)
    early = np.flatnonzero(cells % WIDTH < SPELT_TERMS)
    words = known[cells[early] // WIDTH, cells[early] % WIDTH]
    present = words.astype(bool)
    words, entries = words[present], entry[early][present]
    spellings = np.full(entry_count + 1, "", dtype=object)
    firsts = run_starts(entries)
    spellings[entries[firsts]] = words[firsts]
    return spellings


def _choose_headlines(centroids: Records, parts: Records, groups: Integers) -> None:
    """Give each merged cluster the headline, among its parts', that covers most of what its leads say.

    A story with a real title is always preferred to one that has only its opening words.
    """
    terms = parts["headline_terms"]
    found = (terms[:, :, None] == centroids["terms"][groups, None, :SPELT_TERMS]).any(axis=1)
    covered = (found * centroids["weights"][groups, LEAD, :SPELT_TERMS]).sum(axis=1, dtype=np.float32)
    merit = covered / np.sqrt(np.count_nonzero(terms, axis=1) + 6)
    # The oldest part's headline gets a small bonus, since one that changed with every story would be hard to follow.
    merit[run_starts(groups)] *= 1.05
    _, _, best, _ = best_in_rows(groups, merit + 4 * parts["titled"], np.arange(len(parts)), 1)
    for field in HEADLINE_FIELDS:
        centroids[field] = parts[field][best]
