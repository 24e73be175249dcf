"""Online event detection.

Each story of a batch starts as a cluster of one. In rounds, every changed cluster is scored against its nearest
neighbours, and the surest pairs are joined. So one rule both places stories and merges clusters that converge.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from clustering.engine.arrays import Flags
from clustering.engine.detection import centroids
from clustering.engine.detection.candidates import Candidates, find_candidates
from clustering.engine.detection.outcome import Merge, Outcome, Placement
from clustering.engine.detection.pool import Neighbours, Pool
from clustering.engine.detection.rounds import Rounds
from clustering.engine.detection.secondary_memberships import find_secondary_memberships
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
        stories = centroids.from_stories(analysis, self.frequencies.weigh(analysis))
        newcomers = dict(enumerate(analysis.stories["id"].tolist(), first_id))
        self.pool.put(list(newcomers), stories)
        self.pool.fingerprints.update(zip(newcomers, map(bytes, analysis.fingerprints), strict=True))

        rounds = Rounds(self.pool, self.threshold, self.apart)
        neighbours = self._settle(rounds, newcomers, revised)
        self.apart = rounds.apart
        secondary = find_secondary_memberships(self.pool, stories, _secondary_options(rounds, neighbours, newcomers))
        outcome = _build_outcome(rounds, newcomers, first_id, revised, secondary)
        outcome.counted = counted
        return outcome

    def rebuild(self, cluster: int, members: Analysis) -> None:
        """Make a cluster's centroid afresh from its stories, reprints left out."""
        parts = centroids.from_stories(members, self.frequencies.weigh(members))
        self.pool.put([cluster], centroids.combine(parts, np.zeros(len(parts), dtype=np.int64)))
        self.pool.fingerprints[cluster] = members.fingerprints.tobytes()

    def threshold(self, size: int) -> float:
        """The score needed to make a cluster of this size. It rises from the cap, to 1 at three times the cap."""
        if size > 3 * self.cap:
            return np.inf
        return self.least_score + (1 - self.least_score) * max(size - self.cap - 1, 0) / (2 * self.cap)

    def _settle(self, rounds: Rounds, newcomers: dict[int, int], revised: Sequence[int]) -> Neighbours | None:
        """Join clusters, round after round, until none changes. Returns the neighbours found in the first round."""
        unsettled, first_neighbours = [*newcomers, *sorted(revised)], None
        for _ in range(MOST_ROUNDS):
            if not unsettled:
                break
            candidates = find_candidates(self.pool, self.frequencies, unsettled, self.cap)
            if self.watch:
                self.watch(candidates)
            if first_neighbours is None:
                first_neighbours = candidates.neighbours
                rounds.join_reprints(candidates, newcomers)
            scores = np.where(_share_enough(candidates), self.score(candidates.features), 0)
            unsettled = rounds.join_surest(candidates, scores)
        return first_neighbours


def _share_enough(candidates: Candidates) -> Flags:
    """Which pairs share enough words to be one event. The others never join, whatever the scorer says."""
    lone = 1 / np.maximum(candidates.own_sizes, candidates.other_sizes)
    doubt = MORE_FOR_LONE_STORIES * lone + MORE_FOR_ONE_OUTLET * candidates.features["one outlet"]
    least = LEAST_COSINE + doubt * np.interp(np.expm1(candidates.features["shared terms"]), FEW_AND_MANY_TERMS, (1, 0))
    enough: Flags = candidates.overlap.cosine(BODY) >= least
    return enough


def _secondary_options(
    rounds: Rounds, neighbours: Neighbours | None, newcomers: dict[int, int]
) -> dict[int, list[int]]:
    """For each new story that resembles several clusters, by position in the batch: its own, then up to three more."""
    if neighbours is None:
        return {}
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


def _build_outcome(
    rounds: Rounds, newcomers: dict[int, int], first_id: int, revised: Sequence[int], secondary: list[Placement]
) -> Outcome:
    """Renumber the surviving new clusters without gaps, and report where each story and cluster ended up."""
    opened = [cluster for cluster in newcomers if cluster not in rounds.joined]
    new_ids = {cluster: first_id + place for place, cluster in enumerate(opened)}
    rounds.pool.renumber(new_ids)

    def final(cluster: int) -> int:
        survivor = rounds.survivor_of(cluster)
        return new_ids.get(survivor, survivor)

    outcome = Outcome(opened=list(new_ids.values()))
    for cluster, story in newcomers.items():
        outcome.placements.append(
            Placement(story, final(cluster), rounds.reasons.get(cluster), rounds.originals.get(story))
        )
    outcome.secondary_placements = [each._replace(cluster=final(each.cluster)) for each in secondary]
    outcome.merges = [Merge(old, final(old), rounds.reasons[old]) for old in rounds.joined if old < first_id]
    outcome.changed = sorted(
        set(map(final, [*newcomers, *rounds.joined, *revised, *(each.cluster for each in secondary)]))
    )
    for cluster, full in rounds.blocked_by_cap.items():
        earlier, later = sorted((final(cluster), final(full)))
        if later >= first_id and later != earlier:
            outcome.continues.setdefault(later, earlier)
    return outcome
