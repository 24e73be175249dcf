"""Follows a topic through the archive and up to the newest story.

Nothing is kept from one run to the next, so feedback, merges and corrections all take effect at once.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from clustering.engine.arrays import Floats
from clustering.engine.scorer import Score
from clustering.engine.tracking import thresholds
from clustering.engine.tracking.features import BACKGROUND_CLUSTERS
from clustering.engine.tracking.learned import Tracker
from clustering.engine.tracking.search_terms import main_place_names, top_words
from clustering.models import Cluster
from clustering.tracking import candidates
from clustering.tracking.searches import Finder
from clustering.tracking.stored import Items, join, read_clusters, read_lone_stories

# The ids of example stories, grouped by the id of their main cluster, in the order that the reader gave them.
Examples = Mapping[int, Sequence[int]]

_ROUNDS = 6
_ROUNDS_WITH_SEARCH = 2
_SAMPLE_OF_TOPICS = 300
_SCORED_AT_ONCE = 1000
_LONE_STORIES_A_CLUSTER = 3
_MOST_LONE_STORIES = 30


@dataclass(frozen=True)
class Settings:
    """What measuring and fitting may vary. The pages use the defaults."""

    scorer: Score | None = None
    merge_threshold: float = thresholds.MERGE
    # Is given the ids and the features of each batch of clusters that is scored.
    watch: Callable[[list[int], dict[str, Floats]], None] | None = None


@dataclass(frozen=True)
class Tracked:
    scores: dict[int, float]  # by cluster id, for every candidate
    words: list[str]  # the words that describe the topic, most important first


def track(
    relevant: Examples, rejected: Examples, also_scored: Collection[int] = (), settings: Settings = Settings()
) -> Tracked:
    """A cluster with a relevant story scores infinity, and any other with a rejected one gets no score."""
    verdicts = dict.fromkeys(relevant, math.inf)
    examples = _read_examples(relevant)
    if not examples.cluster_ids:
        return Tracked(verdicts, [])
    run = _Run(examples, relevant, rejected, settings)
    run.learn_topic(also_scored)
    run.score_the_rest()
    return Tracked(run.scores | verdicts, top_words(run.tracker.members, run.tracker.shares))


class _Run:
    def __init__(self, examples: Items, relevant: Examples, rejected: Examples, settings: Settings) -> None:
        self._settings, self._languages = settings, set(examples.languages)
        self._first_day = float(examples.items["first_day"].min())
        self._finder = Finder(self._first_day)
        self._seen = {*relevant, *rejected}
        self._matches: dict[int, float] = {}  # the day of each cluster that is reported at the default breadth
        self.scores: dict[int, float] = {}

        background = read_clusters(candidates.background(self._first_day, BACKGROUND_CLUSTERS), self._languages)
        self._pending = background.select(~np.isin(background.cluster_ids, list(self._seen)))
        self._seen.update(background.cluster_ids)
        refused = _read_examples(rejected)
        self.tracker = Tracker(examples.items, self._pending.items, refused.items, settings.scorer)
        # An example that was read on its own brings the rest of its cluster with it.
        self.tracker.merge(read_clusters(relevant.keys() - examples.cluster_ids).items)

    def learn_topic(self, also_scored: Collection[int]) -> None:
        """Merge the surest candidates into the topic, and score the others again, since they may now be nearer."""
        wanted = {*also_scored, *candidates.first_and_latest(self._first_day)}
        for number in range(1, _ROUNDS + 1):
            # Clusters that join the topic may bring new names, so the search is repeated with those.
            if number <= _ROUNDS_WITH_SEARCH:
                members, shares = self.tracker.members, self.tracker.shares
                wanted |= self._finder.search(top_words(members, shares), main_place_names(members, shares))
                in_topics = self._in_same_topics()
                wanted.update(in_topics[:: 1 + len(in_topics) // _SAMPLE_OF_TOPICS])
                self._pending = join(self._pending, self._read_unseen(wanted))
            sure = self._score(self._pending) > self._settings.merge_threshold
            if number == _ROUNDS or not sure.any():
                return
            self.tracker.merge(self._pending.items[sure])
            self._pending = self._pending.select(~sure)

    def score_the_rest(self) -> None:
        """Score all of a long storyline, a batch at a time so that its length does not decide the memory used."""
        self._score_unseen(self._in_same_topics())
        while found := self._finder.search_on(self._matches, sorted(self._matches.values())):
            self._score_unseen(found)

    def _in_same_topics(self) -> list[int]:
        return candidates.in_topics(np.unique(self.tracker.members["topic"]).tolist())

    def _read_unseen(self, cluster_ids: Collection[int]) -> Items:
        unseen = set(cluster_ids) - self._seen
        self._seen |= unseen
        return read_clusters(unseen, self._languages)

    def _score_unseen(self, cluster_ids: Collection[int]) -> None:
        for batch in batched(sorted(set(cluster_ids) - self._seen), _SCORED_AT_ONCE, strict=False):
            self._score(self._read_unseen(batch))

    def _score(self, clusters: Items) -> Floats:
        features = self.tracker.compare(clusters.items)
        if self._settings.watch:
            self._settings.watch(clusters.cluster_ids, features)
        scores = self.tracker.score(clusters.items, features)
        self.scores.update(zip(clusters.cluster_ids, scores.tolist(), strict=True))
        for place in np.flatnonzero(scores > thresholds.REPORT):
            self._matches[clusters.cluster_ids[place]] = clusters.items["day"][place]
        return scores


def _read_examples(examples: Examples) -> Items:
    """Where the examples make up most of a cluster, its centroid is used.

    Other examples are analysed from their text.
    """
    sizes = Cluster.objects.filter(pk__in=examples, centroid__isnull=False).values_list("pk", "story_count")
    whole = {pk for pk, size in sizes if 2 * len(examples[pk]) > size}
    lone = [story for pk in examples if pk not in whole for story in examples[pk][:_LONE_STORIES_A_CLUSTER]]
    # Reading text is slow, so only the seeds and the latest feedback are read.
    del lone[_MOST_LONE_STORIES // 2 : -_MOST_LONE_STORIES // 2]
    return join(read_clusters(whole), read_lone_stories(lone))
