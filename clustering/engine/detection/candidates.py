"""Pairs of clusters worth a close look, and the words that explain a match."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, best_in_rows
from clustering.engine.detection.centroids import SPELT_TERMS, words_of
from clustering.engine.detection.features import describe_pairs
from clustering.engine.detection.overlap import Overlap, find_overlap
from clustering.engine.detection.pool import NEIGHBOURS, Neighbours, Pool
from clustering.engine.text.analysis import BODY
from clustering.engine.text.frequencies import Frequencies

CANDIDATES = 3
LEAST_CANDIDATE_COSINE = 0.04
_REASON_TERMS = 5


@dataclass
class Candidates:
    """Pairs of clusters to score, with one entry for each pair.

    `own` is a cluster whose neighbours were looked up, and `other` is one of the nearest of them.
    """

    own: list[int]
    other: list[int]
    own_sizes: Integers
    other_sizes: Integers
    features: dict[str, Floats]
    overlap: Overlap
    own_words: list[bytes]
    neighbours: Neighbours  # of every cluster that was looked up, even one that is in no pair

    def shared_words(self, pairs: Sequence[int]) -> list[list[str]]:
        return shared_words(self.overlap, [self.own_words[pair] for pair in pairs], pairs)


def find_candidates(pool: Pool, frequencies: Frequencies, clusters: Sequence[int], cap: int) -> Candidates:
    neighbours = pool.neighbours(clusters, frequencies)
    asker, rank = np.nonzero(_worth_scoring(pool, neighbours, cap))
    other_ids = neighbours.ids[asker, rank]
    centroids, own, other = pool.centroids, pool.slots(clusters)[asker], pool.slots(other_ids.tolist())
    # Terms are hashed with their language, so only a collision brings two languages together.
    alike = centroids["language"][own] == centroids["language"][other]
    asker, own, other, other_ids = asker[alike], own[alike], other[alike], other_ids[alike]
    overlap = find_overlap(centroids, own, other)
    return Candidates(
        own=np.array(clusters)[asker].tolist(),
        other=other_ids.tolist(),
        own_sizes=centroids["size"][own],
        other_sizes=centroids["size"][other],
        features=describe_pairs(centroids, own, other, overlap, asker, neighbours.cosines, frequencies),
        overlap=overlap,
        own_words=centroids["words"][own].tolist(),
        neighbours=neighbours,
    )


def shared_words(overlap: Overlap, own_words: Sequence[bytes], pairs: Sequence[int]) -> list[list[str]]:
    """For each of these pairs, the words that add most to its similarity, spelt as in its `own` cluster."""
    row_of = np.full(overlap.pair_count, -1)
    row_of[list(pairs)] = np.arange(len(pairs))
    entries = np.flatnonzero((row_of[overlap.pair] >= 0) & (overlap.own_place < SPELT_TERMS))
    strength = overlap.own[BODY, entries] * overlap.other[BODY, entries]
    rows, _, places, _ = best_in_rows(
        row_of[overlap.pair[entries]], strength, overlap.own_place[entries], 2 * _REASON_TERMS
    )
    spellings = [words_of(words) for words in own_words]
    shared: list[list[str]] = [[] for _ in pairs]
    for row, place in zip(rows.tolist(), places.tolist(), strict=True):
        if place < len(spellings[row]) and spellings[row][place]:
            shared[row].append(spellings[row][place])
    return [words[:_REASON_TERMS] for words in shared]


def _worth_scoring(pool: Pool, neighbours: Neighbours, cap: int) -> Flags:
    """Which neighbours to score: each cluster's nearest few.

    Clusters past the size cap do not count towards the few, or they could crowd out the cluster that continues them.
    """
    near = neighbours.cosines > LEAST_CANDIDATE_COSINE
    full = np.zeros_like(near)
    for depth in (CANDIDATES, NEIGHBOURS):
        looked_at = near & (np.arange(NEIGHBOURS) < depth)
        full[looked_at] = pool.centroids["size"][pool.slots(neighbours.ids[looked_at].tolist())] > cap
        if not full.any():
            return looked_at
    return near & (np.cumsum(~full, axis=1) - ~full < CANDIDATES)
