"""Online grouping of clusters into topics.

Each new cluster starts as a topic of one. In rounds, every changed topic is scored against its nearest neighbours,
and the surest pairs are joined. So one rule both places clusters and merges topics that converge.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from clustering.engine.arrays import Floats, Records
from clustering.engine.detection.outcome import follow_merges
from clustering.engine.detection.pool import Pool
from clustering.engine.scorer import Score
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.topics import records
from clustering.engine.topics.features import describe_pairs
from clustering.engine.topics.themes import large_topics, match_themes

THRESHOLD = 0.46
# Past this many clusters the threshold rises, and it is out of reach at three times as many.
SOFT_CAP = 300
CANDIDATES = 5
LEAST_CANDIDATE_COSINE = 0.08
# Two topics must share some words, and not just a country, whatever they score.
LEAST_WORDS_COSINE = 0.04
SAME_THEME = 0.47
_LEFTOVER = 2  # clusters
ROUNDS = 8
WINDOW_DAYS = 180


class ChangedCluster(Protocol):
    @property
    def topic_id(self) -> int | None: ...
    @property
    def former_size(self) -> int: ...
    @property
    def language(self) -> str: ...


@dataclass
class Grouping:
    """What happened to the topics during one batch. Topics from `first_new` on were made in it."""

    first_new: int
    topics: list[int] = field(default_factory=list)  # each cluster's topic, before any were joined
    survivors: dict[int, int] = field(default_factory=dict)  # for each absorbed topic, the one that absorbed it
    changed: set[int] = field(default_factory=set)  # the topics whose records changed

    def survivor_of(self, topic: int) -> int:
        return follow_merges(self.survivors, topic)


class Grouper:
    def __init__(self, score: Score, threshold: float = THRESHOLD) -> None:
        self.score = score
        self._threshold = threshold
        self.pool = Pool(records.TOPIC, WINDOW_DAYS, records.prominence)
        # The topics that editors have touched. They may absorb others, but are never absorbed.
        self.curated: set[int] = set()
        # Training sets this callback to collect every pair that is scored.
        self.watch: Callable[[Grouping, list[int], list[int], dict[str, Floats]], None] | None = None

    def take_in(self, clusters: Sequence[ChangedCluster], centroids: Records, first_id: int) -> Grouping:
        """Give each new cluster its own topic, numbered from `first_id`, and update the topics of grown clusters."""
        grouping = Grouping(first_id)
        fresh = records.from_clusters(centroids, [cluster.language for cluster in clusters])
        replaced: dict[int, int] = {}
        grown = defaultdict(list)
        for row, (cluster, size) in enumerate(zip(clusters, centroids["size"].tolist(), strict=True)):
            topic = cluster.topic_id or first_id + row
            grouping.topics.append(topic)
            # One more story hardly changes a cluster, so its topic is updated only each time that the cluster doubles.
            doubled = size.bit_length() > cluster.former_size.bit_length()
            revised = size <= cluster.former_size
            if topic not in self.pool or ((doubled or revised) and self._size(topic) == 1):
                replaced[topic] = row
            elif doubled:
                fresh["size"][row], fresh["stories"][row] = 0, size - cluster.former_size
                fresh["mass"][row] = size**0.5 - cluster.former_size**0.5
                grown[topic].append(row)
        self.pool.put(list(replaced), fresh[list(replaced.values())])
        if grown:
            parts = np.concatenate([self.pool.get(grown), fresh[[row for rows in grown.values() for row in rows]]])
            numbers = np.arange(len(grown))
            groups = np.concatenate([numbers, np.repeat(numbers, [len(rows) for rows in grown.values()])])
            order = np.argsort(groups, kind="stable")
            self.pool.put(list(grown), records.combine(parts[order], groups[order]))
        grouping.changed = {*replaced, *grown}
        return grouping

    def leave(self, grouping: Grouping, topic: int, other: int) -> None:
        """Record that a cluster of `topic` has merged into one of `other`.

        If either had no other cluster, they join.
        """
        topic, other = grouping.survivor_of(topic), grouping.survivor_of(other)
        if topic != other and self._size(topic) == 1 and topic not in self.curated:
            # The topic's only cluster is now part of the merged one, so its record has nothing to add.
            self.pool.remove([topic])
            grouping.survivors[topic] = other
            grouping.changed.discard(topic)
            return
        if topic != other and self._size(other) == 1:
            self.join(grouping, topic, other)
        topic = grouping.survivor_of(topic)
        record = self.pool.get([topic])
        record["size"] = np.maximum(record["size"] - 1, 1)
        self.pool.put([topic], record)
        grouping.changed.add(topic)

    def join(self, grouping: Grouping, topic: int, other: int) -> None:
        pair = {grouping.survivor_of(topic), grouping.survivor_of(other)}
        if len(pair) == 2 and not pair <= self.curated:
            self._merge(grouping, [sorted(pair)])

    def settle(self, grouping: Grouping, frequencies: Frequencies) -> None:
        """Join the changed topics with those that they belong to."""
        unsettled = sorted(grouping.changed)
        for done in range(ROUNDS):
            # A round costs nearly as much for a few topics as for many, so the last few wait until they change again.
            if len(unsettled) < max(done, 1):
                break
            groups, waiting = self._choose_groups(self._likely_pairs(grouping, unsettled, frequencies))
            if groups:
                self._merge(grouping, groups)
            unsettled = sorted({grouping.survivor_of(topic) for topic in (*(group[0] for group in groups), *waiting)})
        self._absorb_leftovers(grouping)

    def _absorb_leftovers(self, grouping: Grouping) -> None:
        """Join the smallest changed topics to a large one with the same theme.

        The scorer takes a crowd of alike news for look-alikes, which is wrong when one storyline fills the news.
        """
        hosts = [topic for topic, size in large_topics(self.pool).items() if size < 2 * SOFT_CAP]
        small = sorted(topic for topic in grouping.changed - self.curated if hosts and self._size(topic) <= _LEFTOVER)
        host_of: dict[int, int] = {}
        for topic, host, cosine in match_themes(self.pool, small, hosts):
            if cosine >= SAME_THEME:
                host_of.setdefault(topic, host)
        groups: dict[int, list[int]] = {}
        for topic, host in host_of.items():
            groups.setdefault(host, [host]).append(topic)
        if groups:
            self._merge(grouping, list(groups.values()))

    def _size(self, topic: int) -> int:
        return int(self.pool.centroids["size"][self.pool.slots([topic])[0]])

    def _likely_pairs(self, grouping: Grouping, topics: list[int], frequencies: Frequencies) -> list[tuple[int, int]]:
        """The pairs of topics that score enough to join, best first, each with its larger topic first."""
        neighbours = self.pool.neighbours(topics, frequencies)
        asker, rank = np.nonzero(neighbours.cosines[:, :CANDIDATES] > LEAST_CANDIDATE_COSINE)
        own, other = np.array(topics)[asker], neighbours.ids[asker, rank]
        ours, theirs = self.pool.get(own.tolist()), self.pool.get(other.tolist())
        features = describe_pairs(ours, theirs, asker, neighbours.cosines, frequencies)
        if self.watch:
            self.watch(grouping, own.tolist(), other.tolist(), features)
        possible = (ours["language"] == theirs["language"]) & (features["words cosine"] ** 2 >= LEAST_WORDS_COSINE)
        scores = self.score(features) * possible
        thresholds = self._threshold + (1 - self._threshold) * (ours["size"] + theirs["size"] - SOFT_CAP).clip(0) / (
            2 * SOFT_CAP
        )
        order = np.argsort(-scores, kind="stable")
        order = order[(scores > thresholds)[order]]
        leads = (ours["size"] > theirs["size"]) | (ours["size"] == theirs["size"]) & (own < other)
        anchors, joiners = np.where(leads, own, other), np.where(leads, other, own)
        return list(zip(anchors[order].tolist(), joiners[order].tolist(), strict=True))

    def _choose_groups(self, pairs: list[tuple[int, int]]) -> tuple[list[list[int]], set[int]]:
        """The groups of topics that can be joined without scoring again, and the topics to score in the next round."""
        groups: dict[int, list[int]] = {}
        moved: set[int] = set()
        waiting: set[int] = set()
        sizes = self.pool.centroids["size"][self.pool.slots(joiner for _, joiner in pairs)].tolist()
        for (anchor, joiner), size in zip(pairs, sizes, strict=True):
            group = groups.get(anchor, [anchor])
            if joiner in moved or joiner in waiting or (joiner in self.curated and self.curated.intersection(group)):
                continue
            if anchor in moved or joiner in groups or (anchor in groups and size > 1):
                waiting.add(joiner)
            else:
                groups[anchor] = [*group, joiner]
                moved.add(joiner)
        return list(groups.values()), waiting

    def _merge(self, grouping: Grouping, groups: list[list[int]]) -> None:
        """Merge each group.

        A curated topic's id survives if there is one, then a stored topic's, as readers may know it.
        """
        parts = self.pool.get(topic for group in groups for topic in group)
        numbers = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
        survivors = [
            min(group, key=lambda topic: (topic not in self.curated, topic >= grouping.first_new)) for group in groups
        ]
        joined = {
            topic: survivor
            for group, survivor in zip(groups, survivors, strict=True)
            for topic in group
            if topic != survivor
        }
        self.pool.remove(joined)
        self.pool.put(survivors, records.combine(parts, numbers))
        grouping.survivors |= joined
        grouping.changed = grouping.changed.difference(joined).union(survivors)
