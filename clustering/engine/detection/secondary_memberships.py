"""Finds the stories that cover two events. This runs after a batch's merges, and changes no centroid."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from clustering.engine.arrays import Records
from clustering.engine.detection.candidates import shared_words
from clustering.engine.detection.outcome import Placement, Reason
from clustering.engine.detection.overlap import find_overlap
from clustering.engine.detection.pool import Pool
from clustering.engine.text.analysis import BODY, LEAD

LEAST_COSINE = 0.23
# The story must mention terms that carry this share of the weight of the cluster's leads.
LEAST_COVERED = 0.4
MOST_DAYS_APART = 2
# Two clusters count as one event if their cosine exceeds this share of the story's lower cosine with them.
MOST_ALIKE = 0.7


def find_secondary_memberships(pool: Pool, stories: Records, options: Mapping[int, list[int]]) -> list[Placement]:
    """Place stories in further clusters. A story must give the gist of two that have little else in common.

    `options` maps a position in `stories` to the story's own cluster, followed by others that it resembles.
    """
    places = np.array([place for place, clusters in options.items() for _ in clusters], dtype=np.int64)
    clusters = [cluster for each in options.values() for cluster in each]
    slots = pool.slots(clusters)
    distinct, other = np.unique(slots, return_inverse=True)
    records = np.concatenate([pool.centroids.take(distinct), stories])
    own = len(distinct) + places
    overlap = find_overlap(records, own, other)
    cosines = overlap.cosine(BODY)
    covers = (cosines >= LEAST_COSINE) & (overlap.total(overlap.other[LEAD] ** 2) >= LEAST_COVERED)
    covers &= records["size"][other] > 1
    covers &= np.abs(records["mean_day"][other] - records["mean_day"][own]) <= MOST_DAYS_APART

    covered: dict[int, list[int]] = {}
    for pair in np.flatnonzero(covers).tolist():
        covered.setdefault(int(places[pair]), []).append(pair)
    rivals = np.array([both for pairs in covered.values() for both in combinations(pairs, 2)], np.int64).reshape(-1, 2)
    alike = find_overlap(records, other[rivals[:, 0]], other[rivals[:, 1]]).cosine(BODY)
    too_alike = alike > MOST_ALIKE * cosines[rivals].min(axis=1)
    # Of two alike clusters only the earlier counts, which is the story's own or else the nearer.
    ruled_out = set(rivals[too_alike, 1].tolist())

    chosen = []
    for place, pairs in covered.items():
        distinct_events = [pair for pair in pairs if pair not in ruled_out]
        if len(distinct_events) > 1:
            chosen += [pair for pair in distinct_events if clusters[pair] != options[place][0]]
    words = shared_words(overlap, records["words"][own[chosen]].tolist(), chosen)
    return [
        Placement(
            int(records["headline_story"][own[pair]]), clusters[pair], Reason(round(float(cosines[pair]), 3), terms)
        )
        for pair, terms in zip(chosen, words, strict=True)
        if len(terms) > 1
    ]
