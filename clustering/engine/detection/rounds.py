"""Joins clusters, a round at a time, and keeps track of what has been joined during one batch."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from clustering.engine.arrays import Floats
from clustering.engine.detection import centroids
from clustering.engine.detection.candidates import Candidates
from clustering.engine.detection.outcome import Merge, Outcome, Placement, Reason, follow_merges
from clustering.engine.detection.pool import Pool
from clustering.engine.detection.reprints import find_reprints

# A cluster that scored this much with another is looked at again when that other changes.
_WORTH_ANOTHER_LOOK = 0.15


@dataclass
class Rounds:
    pool: Pool
    threshold: Callable[[int], float]  # gives the score needed to make a cluster of a given size
    apart: set[frozenset[int]]
    may_join: Callable[[int, int], bool] = lambda one, other: True

    # For each absorbed cluster: the cluster that absorbed it, and why.
    joined: dict[int, int] = field(default_factory=dict)
    reasons: dict[int, Reason] = field(default_factory=dict)
    originals: dict[int, int] = field(default_factory=dict)  # for each reprint, the story that it copies
    # For each cluster that only the size cap kept from joining another: that other cluster.
    blocked_by_cap: dict[int, int] = field(default_factory=dict)

    def survivor_of(self, cluster: int) -> int:
        return follow_merges(self.joined, cluster)

    def join_reprints(self, candidates: Candidates, newcomers: dict[int, int]) -> None:
        """A reprint joins its original's cluster whatever the size, and leaves the centroid as it is."""
        reprints = find_reprints(candidates, self.pool.fingerprints, newcomers)
        for reprint, words in zip(reprints, candidates.shared_words([each.pair for each in reprints]), strict=True):
            copy = candidates.own[reprint.pair]
            self.joined[copy], self.reasons[copy] = candidates.other[reprint.pair], Reason(1.0, words)
            self.originals[newcomers[copy]] = self.originals.get(reprint.original, reprint.original)
        self.pool.remove(self.joined)

    def join_surest(self, candidates: Candidates, scores: Floats) -> list[int]:
        """Join what can be joined without scoring again, and return the clusters that need another look."""
        groups, reasons, waiting = self._choose_groups(candidates, scores)
        explanations = candidates.shared_words(list(reasons.values()))
        for (cluster, pair), words in zip(reasons.items(), explanations, strict=True):
            self.reasons[cluster] = Reason(round(float(scores[pair]), 3), words)
        self._merge([sorted(group) for group in groups.values()])

        changed = {self.survivor_of(anchor) for anchor in groups}
        for pair in np.flatnonzero(scores > _WORTH_ANOTHER_LOOK).tolist():
            if candidates.other[pair] in changed or candidates.other[pair] in self.joined:
                waiting.add(candidates.own[pair])
        # A cluster that only gained a reprint is as it was.
        return sorted(changed | {cluster for cluster in waiting if cluster not in self.joined})

    def outcome(
        self, newcomers: dict[int, int], first_id: int, revised: Sequence[int], secondary: Sequence[Placement] = ()
    ) -> Outcome:
        """Renumber the surviving new clusters without gaps, and report where each story and cluster ended up."""
        opened = [cluster for cluster in newcomers if cluster not in self.joined]
        new_ids = {cluster: first_id + place for place, cluster in enumerate(opened)}
        self.pool.renumber(new_ids)

        def final(cluster: int) -> int:
            survivor = self.survivor_of(cluster)
            return new_ids.get(survivor, survivor)

        outcome = Outcome(opened=list(new_ids.values()))
        for cluster, story in newcomers.items():
            outcome.placements.append(
                Placement(story, final(cluster), self.reasons.get(cluster), self.originals.get(story))
            )
        outcome.secondary_placements = [each._replace(cluster=final(each.cluster)) for each in secondary]
        outcome.merges = [Merge(old, final(old), self.reasons[old]) for old in self.joined if old < first_id]
        outcome.changed = sorted(
            set(map(final, [*newcomers, *self.joined, *revised, *(each.cluster for each in secondary)]))
        )
        for cluster, full in self.blocked_by_cap.items():
            earlier, later = sorted((final(cluster), final(full)))
            if later >= first_id and later != earlier:
                outcome.continues.setdefault(later, earlier)
        return outcome

    def _choose_groups(
        self, candidates: Candidates, scores: Floats
    ) -> tuple[dict[int, list[int]], dict[int, int], set[int]]:
        """Choose the clusters to merge in this round, taking the best pairs first.

        A group is an anchor and clusters that each scored well with that anchor, so no two are chained through a third.
        Returns the groups by anchor, the pair that explains each absorbed cluster, and the clusters to score again.
        """
        own, other = candidates.own, candidates.other
        sizes = dict(zip(own + other, candidates.own_sizes.tolist() + candidates.other_sizes.tolist(), strict=True))
        groups: dict[int, list[int]] = {}
        reasons: dict[int, int] = {}
        moved, waiting = set(self.joined), set[int]()
        for pair in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores > self.threshold(1))].tolist():
            anchor, joiner = own[pair], other[pair]
            if (sizes[joiner], anchor) > (sizes[anchor], joiner):  # The larger is the anchor, or else the older.
                anchor, joiner = joiner, anchor
            if joiner in moved or joiner in waiting or not self.may_join(anchor, joiner):
                continue
            group = groups.get(anchor, [anchor])
            if anchor in moved or joiner in groups or (anchor in groups and sizes[joiner] > 1):
                waiting.add(joiner)
            elif scores[pair] < self.threshold(sizes[anchor] + sizes[joiner]):
                self.blocked_by_cap.setdefault(joiner, anchor)
            elif not self._kept_apart(group, joiner):
                # The oldest id survives a merge, so the reason is stored for the newer one, which is absorbed.
                reasons[max(min(group), joiner)] = pair
                groups[anchor] = [*group, joiner]
                sizes[anchor] += sizes[joiner]
                moved.add(joiner)
        return groups, reasons, waiting

    def _kept_apart(self, group: Iterable[int], joiner: int) -> bool:
        return bool(self.apart) and any(frozenset((member, joiner)) in self.apart for member in group)

    def _merge(self, groups: Sequence[list[int]]) -> None:
        if not groups:
            return
        pool = self.pool
        parts = pool.get(cluster for group in groups for cluster in group)
        numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        for survivor, *absorbed in groups:
            pool.fingerprints[survivor] += b"".join(pool.fingerprints[cluster] for cluster in absorbed)
            self.joined.update(dict.fromkeys(absorbed, survivor))
            pool.remove(absorbed)
        pool.put([group[0] for group in groups], centroids.combine(parts, numbers))
        self.apart = {frozenset(map(self.survivor_of, pair)) for pair in self.apart}
