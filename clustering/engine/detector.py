"""Online event detection.

Each story of a batch starts as a cluster of one. In rounds, every changed cluster is scored against its nearest
neighbours, and the surest pairs are joined. So one rule both places stories and merges clusters that converge.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from clustering.engine import centroids
from clustering.engine.analysis import BODY, Analysis
from clustering.engine.arrays import Floats
from clustering.engine.candidates import Candidates, find_candidates
from clustering.engine.frequencies import Frequencies
from clustering.engine.outcome import Merge, Outcome, Placement, Reason
from clustering.engine.pool import Pool
from clustering.engine.reprints import find_reprints

BAR = 0.5
LEAST_COSINE = 0.1
DEFAULT_CAP = 150
MOST_ROUNDS = 8
WORTH_ANOTHER_LOOK = 0.15

Score = Callable[[dict[str, Floats]], Floats]


class Detector:
    def __init__(self, score: Score, cap: int = DEFAULT_CAP, frequencies: Frequencies | None = None) -> None:
        self.score, self.cap = score, cap
        self.frequencies = frequencies or Frequencies()
        self.pool = Pool()
        # Pairs of clusters that must never merge.
        self.apart: set[frozenset[int]] = set()
        # Training looks here at every pair that is scored, and at the stories so far in each new cluster.
        self.watch: Callable[[Candidates], None] | None = None

    def place(self, analysis: Analysis, first_id: int, revised: Sequence[int] = ()) -> Outcome:
        """Cluster new stories. New clusters are numbered from `first_id`; `revised` ones get a chance to merge."""
        counted = self.frequencies.count(analysis)
        newcomers = range(first_id, first_id + len(analysis.stories))
        self.pool.put(newcomers, centroids.from_stories(analysis, self.frequencies.weigh(analysis)))
        self.pool.fingerprints.update(zip(newcomers, map(bytes, analysis.fingerprints), strict=True))

        batch = _Batch(self, dict(zip(newcomers, analysis.stories["id"].tolist(), strict=True)))
        batch.run([*sorted(revised), *newcomers])
        outcome = batch.finish(first_id, revised)
        outcome.counted = counted
        return outcome

    def rebuild(self, cluster: int, members: Analysis) -> None:
        """Make a cluster's centroid afresh from its stories, reprints left out."""
        parts = centroids.from_stories(members, self.frequencies.weigh(members))
        self.pool.put([cluster], centroids.combine(parts, np.zeros(len(parts), dtype=np.int64)))
        self.pool.fingerprints[cluster] = members.fingerprints.tobytes()

    def score_pairs(self, candidates: Candidates) -> Floats:
        """Clusters that share next to no words are never one event, whatever the scorer makes of the rest."""
        return np.where(candidates.overlap.cosine(BODY) >= LEAST_COSINE, self.score(candidates.features), 0)

    def bar(self, size: int) -> float:
        """The score needed to make a cluster of this size. It rises steadily from the cap to three times the cap."""
        if size > 3 * self.cap:
            return np.inf
        return BAR + (1 - BAR) * max(size - self.cap - 1, 0) / (2 * self.cap)


class _Batch:
    def __init__(self, detector: Detector, newcomers: dict[int, int]) -> None:
        self._detector, self._pool = detector, detector.pool
        self._newcomers = newcomers  # the story in each cluster of one
        self._joined: dict[int, int] = {}
        self._reasons: dict[int, Reason] = {}
        self._originals: dict[int, int] = {}  # by story
        self._turned_away: dict[int, int] = {}

    def run(self, unsettled: list[int]) -> None:
        for round_number in range(MOST_ROUNDS):
            if not unsettled:
                return
            candidates = find_candidates(self._pool, self._detector.frequencies, unsettled)
            if self._detector.watch:
                self._detector.watch(candidates)
            if round_number == 0:
                self._fold_reprints(candidates)
            unsettled = self._join_surest(candidates, self._detector.score_pairs(candidates))

    def _fold_reprints(self, candidates: Candidates) -> None:
        reprints = find_reprints(candidates, self._pool.fingerprints, self._newcomers)
        for reprint, words in zip(reprints, candidates.shared_words([each.pair for each in reprints]), strict=True):
            copy = candidates.own[reprint.pair]
            self._joined[copy], self._reasons[copy] = candidates.other[reprint.pair], Reason(1.0, words)
            self._originals[self._newcomers[copy]] = self._originals.get(reprint.original, reprint.original)
        self._pool.remove(self._joined)

    def _join_surest(self, candidates: Candidates, scores: Floats) -> list[int]:
        """Join what can be joined without scoring again, and return the clusters that need another look."""
        own, other = candidates.own, candidates.other
        sizes = dict(zip(own + other, candidates.own_sizes.tolist() + candidates.other_sizes.tolist(), strict=True))
        groups: dict[int, list[int]] = {}  # by anchor, the cluster that the others were compared with
        moved: set[int] = set()
        waiting: set[int] = set()
        reasons: dict[int, int] = {}
        ranking = [pair for pair in np.argsort(-scores, kind="stable").tolist() if scores[pair] > WORTH_ANOTHER_LOOK]
        for pair in ranking:
            if scores[pair] <= BAR:
                break
            anchor, joiner = sorted((own[pair], other[pair]), key=lambda cluster: (-sizes[cluster], cluster))
            if joiner in moved or joiner in waiting or joiner not in self._pool:
                continue
            group = groups.get(anchor, [anchor])
            if (
                anchor in moved
                or anchor not in self._pool
                or joiner in groups
                or (anchor in groups and sizes[joiner] > 1)
            ):
                waiting.add(joiner)
            elif scores[pair] < self._detector.bar(sizes[anchor] + sizes[joiner]):
                self._turned_away.setdefault(joiner, anchor)
            elif not any(frozenset((member, joiner)) in self._detector.apart for member in group):
                # The oldest id survives, so the pair explains whichever side loses its own.
                reasons[max(min(group), joiner)] = pair
                groups[anchor] = [*group, joiner]
                sizes[anchor] += sizes[joiner]
                moved.add(joiner)

        for (cluster, pair), words in zip(
            reasons.items(), candidates.shared_words(list(reasons.values())), strict=True
        ):
            self._reasons[cluster] = Reason(round(float(scores[pair]), 3), words)
        affected = [
            own[pair]
            for pair in ranking
            if other[pair] in groups or other[pair] not in self._pool or other[pair] in moved
        ]
        self._merge([sorted(group) for group in groups.values()])
        return sorted({self._home(cluster) for cluster in (*groups, *waiting, *affected)})

    def _merge(self, groups: list[list[int]]) -> None:
        if not groups:
            return
        pool = self._pool
        parts = pool.get(cluster for group in groups for cluster in group)
        numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        for survivor, *absorbed in groups:
            pool.fingerprints[survivor] += b"".join(pool.fingerprints[cluster] for cluster in absorbed)
            self._joined.update(dict.fromkeys(absorbed, survivor))
            pool.remove(absorbed)
        pool.put([group[0] for group in groups], centroids.combine(parts, numbers))
        self._detector.apart = {frozenset(map(self._home, pair)) for pair in self._detector.apart}

    def _home(self, cluster: int) -> int:
        while cluster in self._joined:
            cluster = self._joined[cluster]
        return cluster

    def finish(self, first_id: int, revised: Iterable[int]) -> Outcome:
        opened = [cluster for cluster in self._newcomers if cluster not in self._joined]
        new_ids = {cluster: first_id + place for place, cluster in enumerate(opened)}
        self._pool.renumber(new_ids)

        def final(cluster: int) -> int:
            home = self._home(cluster)
            return new_ids.get(home, home)

        outcome = Outcome(opened=list(new_ids.values()))
        for cluster, story in self._newcomers.items():
            reason = self._reasons.get(cluster)
            outcome.placements.append(Placement(story, final(cluster), reason, self._originals.get(story)))
        outcome.merges = [Merge(old, final(old), self._reasons[old]) for old in self._joined if old < first_id]
        outcome.changed = sorted({final(cluster) for cluster in (*self._newcomers, *self._joined, *revised)})
        for cluster, full in self._turned_away.items():
            earlier, later = sorted((final(cluster), final(full)))
            if later >= first_id and later != earlier:
                outcome.continues.setdefault(later, earlier)
        return outcome
