"""Small signatures that tell whether two texts are nearly the same (one-permutation MinHash)."""

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records, mix, places_in_runs

BINS = 64
FINGERPRINT = np.dtype([("story", "<i8"), ("day", "<f8"), ("outlet", "<u4"), ("words", "<u2"), ("bins", "<u2", BINS)])

# Papers cut wire copy from the end, so only the beginning is compared.
_COMPARED_WORDS = 200
_RUN = 3
_EMPTY = 0xFFFF
_FEWEST_WORDS = 5
# Below this a text is a caption or a stock phrase, and the title is what tells stories apart.
_SHORT_TEXT = 20


def take_fingerprints(stories: Records, terms: Integers, lengths: Integers) -> Records:
    """`terms` holds each story's title and then its text, and `lengths` the length of each of those."""
    title_lengths, text_lengths = lengths[::2], lengths[1::2]
    skipped = np.where(text_lengths < _SHORT_TEXT, 0, title_lengths)
    starts = (np.cumsum(lengths) - lengths)[::2] + skipped
    words = np.minimum(title_lengths + text_lengths - skipped, _COMPARED_WORDS)

    run_counts = np.maximum(words - _RUN + 1, 0)
    places = np.repeat(starts, run_counts) + places_in_runs(run_counts)
    hashes = mix(mix(terms[places], terms[places + 1]), terms[places + 2])
    bins = np.full(len(stories) * BINS, _EMPTY, dtype=np.uint16)
    cells = np.repeat(np.arange(len(stories)) * BINS, run_counts) + hashes % BINS
    np.minimum.at(bins, cells, (hashes >> 16).astype(np.uint16))

    fingerprints = np.zeros(len(stories), dtype=FINGERPRINT)
    fingerprints["story"], fingerprints["day"], fingerprints["outlet"] = (
        stories["id"],
        stories["day"],
        stories["outlet"],
    )
    fingerprints["words"], fingerprints["bins"] = words, bins.reshape(-1, BINS)
    return fingerprints


def resemblance(first: Records, second: Records) -> Floats:
    """The estimated share of three-word runs that each pair has in common, allowing for some cutting."""
    filled = (first["bins"] != _EMPTY) | (second["bins"] != _EMPTY)
    shared = ((first["bins"] == second["bins"]) & filled).sum(axis=1) / np.maximum(filled.sum(axis=1), 1)
    shorter, longer = np.minimum(first["words"], second["words"]), np.maximum(first["words"], second["words"])
    attainable = np.where(shorter < 2 * _SHORT_TEXT, 1, np.maximum(shorter / np.maximum(longer, 1), 0.6))
    shares: Floats = np.where(shorter < _FEWEST_WORDS, 0, shared / attainable)
    return shares


def are_copies(first: Records, second: Records, titles_agree: Flags) -> Flags:
    """Whether the stories of each pair are the same report."""
    short = np.minimum(first["words"], second["words"]) < 2 * _SHORT_TEXT
    # An outlet reuses its templates and notices for different news, so two of its own stories need more evidence.
    same_outlet = first["outlet"] == second["outlet"]
    days_apart = np.abs(first["day"] - second["day"])
    plausible = np.where(same_outlet, titles_agree & (days_apart < 0.9), ~short | titles_agree & (days_apart < 3))
    copies: Flags = plausible & (resemblance(first, second) >= np.where(short | same_outlet, 0.8, 0.6))
    return copies
