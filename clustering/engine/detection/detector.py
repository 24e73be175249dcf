"""Online event detection.

Each story of a batch starts as a cluster of one. In rounds, every changed cluster is scored against its nearest
neighbours, and the surest pairs are joined. So one rule both places stories and merges clusters that converge.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from clustering.engine.arrays import Flags, Records
from clustering.engine.detection import centroids
from clustering.engine.detection.candidates import Candidates, find_candidates
from clustering.engine.detection.outcome import Outcome
from clustering.engine.detection.pool import Neighbours, Pool
from clustering.engine.detection.rounds import Rounds
from clustering.engine.detection.secondary_memberships import find_secondary_memberships
from clustering.engine.detection.templates import share_only_a_template
from clustering.engine.scorer import Score
from clustering.engine.text.analysis import BODY, Analysis
from clustering.engine.text.frequencies import Frequencies

THRESHOLD = 0.5
# The least cosine needed to join, whatever the score. The scorer learned from labelled sets with few events, where one
# shared rare word is often enough. In a day of real feeds it is not.
LEAST_COSINE = 0.11
MORE_FOR_LONE_STORIES = 0.1
MORE_FOR_ONE_OUTLET = 0.1
# The two additions above apply in full to a pair that shares few terms, and not at all to one that shares many.
FEW_AND_MANY_TERMS = (8, 24)
DEFAULT_CAP = 150
MOST_ROUNDS = 24
_SECONDARY_COSINE = 0.18


class Detector:
    def __init__(self, score: Score, cap: int = DEFAULT_CAP, least_score: float = THRESHOLD) -> None:
        self.score, self.cap, self.least_score = score, cap, least_score
        self.frequencies = Frequencies()
        self.pool = Pool()
        # Pairs of clusters that must never merge.
        self.apart: set[frozenset[int]] = set()
        # Training sets this callback to collect every pair that is scored.
        self.watch: Callable[[Candidates], None] | None = None

    def place(self, analysis: Analysis, first_id: int, revised: Sequence[int] = ()) -> Outcome:
        """Cluster a batch of new stories, numbering new clusters from `first_id`.

        The `revised` clusters, whose centroids have just been rebuilt, are also checked for merges.
        """
        counted = self.frequencies.count(analysis)
        stories = self.story_centroids(analysis)
        newcomers = self.add_stories(stories, analysis.fingerprints, first_id)
        rounds = Rounds(self.pool, self.threshold, self.apart)
        candidates = self.find_candidates([*newcomers, *sorted(revised)])
        rounds.join_reprints(candidates, newcomers)
        self.settle(rounds, candidates)
        self.apart = rounds.apart
        options = _secondary_options(rounds, candidates.neighbours, newcomers)
        secondary = find_secondary_memberships(self.pool, stories, options)
        return replace(rounds.outcome(newcomers, first_id, revised, secondary), counted=counted)

    def rebuild(self, cluster: int, members: Analysis) -> None:
        """Make a cluster's centroid afresh from its stories, reprints left out."""
        self.pool.put([cluster], centroids.combine_all(self.story_centroids(members)))
        self.pool.fingerprints[cluster] = members.fingerprints.tobytes()

    def threshold(self, size: int) -> float:
        """The score needed to make a cluster of this size. It rises from the cap, to 1 at three times the cap."""
        if size > 3 * self.cap:
            return np.inf
        return self.least_score + (1 - self.least_score) * max(size - self.cap - 1, 0) / (2 * self.cap)

    def story_centroids(self, analysis: Analysis) -> Records:
        return centroids.from_stories(analysis, self.frequencies.weigh(analysis))

    def add_stories(self, stories: Records, fingerprints: Records, first_id: int) -> dict[int, int]:
        """Make each story a cluster of one, numbered from `first_id`. Returns the story of each."""
        newcomers = dict(enumerate(stories["headline_story"].tolist(), first_id))
        self.pool.put(list(newcomers), stories)
        self.pool.fingerprints.update(zip(newcomers, map(bytes, fingerprints), strict=True))
        return newcomers

    def find_candidates(self, clusters: Sequence[int]) -> Candidates:
        candidates = find_candidates(self.pool, self.frequencies, clusters, self.cap)
        if self.watch:
            self.watch(candidates)
        return candidates

    def settle(self, rounds: Rounds, candidates: Candidates) -> None:
        """Join clusters, round after round, until none changes. `candidates` are those of the first round."""
        for rounds_left in reversed(range(MOST_ROUNDS)):
            scores = np.where(_share_enough(candidates), self.score(candidates.features), 0)
            unsettled = rounds.join_surest(candidates, scores)
            if not unsettled or not rounds_left:
                return
            candidates = self.find_candidates(unsettled)


def _share_enough(candidates: Candidates) -> Flags:
    """Which pairs share enough words to be one event. The others never join, whatever the scorer says."""
    lone = 1 / np.maximum(candidates.own_sizes, candidates.other_sizes)
    doubt = MORE_FOR_LONE_STORIES * lone + MORE_FOR_ONE_OUTLET * candidates.features["one outlet"]
    least = LEAST_COSINE + doubt * np.interp(np.expm1(candidates.features["shared terms"]), FEW_AND_MANY_TERMS, (1, 0))
    enough: Flags = candidates.overlap.cosine(BODY) >= least
    return enough & ~share_only_a_template(candidates.features)


def _secondary_options(rounds: Rounds, neighbours: Neighbours, newcomers: dict[int, int]) -> dict[int, list[int]]:
    """For each new story that resembles several clusters, by position in the batch: its own, then up to three more."""
    options, survivor_of = {}, cache(rounds.survivor_of)
    counts = np.count_nonzero(neighbours.cosines > _SECONDARY_COSINE, axis=1).tolist()
    for place, ((cluster, story), count, ids) in enumerate(
        zip(newcomers.items(), counts, neighbours.ids.tolist(), strict=False)
    ):
        if count > 1 and story not in rounds.originals:
            clusters = list(dict.fromkeys(map(survivor_of, [cluster, *ids[:count]])))
            if len(clusters) > 1:
                options[place] = clusters[:4]
    return options
