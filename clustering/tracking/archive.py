"""Follows a topic through the archive and up to the newest story.

Nothing is kept from one run to the next, so feedback, merges and corrections all take effect at once.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from clustering.engine.tracking import thresholds
from clustering.engine.tracking.following import follow
from clustering.engine.tracking.learned import BACKGROUND_STORIES, LearnedTracker
from clustering.engine.tracking.search_terms import main_place_names, top_words
from clustering.models import Cluster
from clustering.tracking import candidates
from clustering.tracking.stored import Items, join, read_clusters, read_lone_stories

# The ids of example stories, grouped by the id of their main cluster, in the order that the reader gave them.
Examples = Mapping[int, Sequence[int]]

_ROUNDS = 2
_LONE_STORIES_A_CLUSTER = 3
_MOST_LONE_STORIES = 30


@dataclass(frozen=True)
class Tracked:
    scores: dict[int, float]  # by cluster id, for every candidate
    words: list[str]  # the words that describe the topic, most important first


def track(relevant: Examples, rejected: Examples, also_scored: Collection[int] = ()) -> Tracked:
    examples, refused = _read_examples(relevant), _read_examples(rejected)
    if not examples.cluster_ids:
        return Tracked({}, [])
    first_day = float(examples.items["first_day"].min())
    background = candidates.background(first_day, BACKGROUND_STORIES)
    finder, languages = candidates.Finder(first_day), set(examples.languages)
    example_count, rejected_count = len(examples.cluster_ids), len(refused.cluster_ids)

    stream, wanted = join(examples, refused), {*background, *also_scored, *candidates.first_and_latest(first_day)}
    members, shares = list(range(example_count)), np.ones(example_count)
    # Clusters that join the topic in the first round may bring new names, so the search is repeated with those.
    for _ in range(_ROUNDS):
        words = top_words(stream.items[members], shares)
        wanted |= finder.search(words, main_place_names(stream.items[members], shares))
        wanted |= candidates.in_same_topics({*relevant, *(stream.cluster_ids[place] for place in members)})
        stream = join(stream, read_clusters(wanted.difference(stream.cluster_ids), languages))
        tracker, scores = _follow_stream(stream, example_count, rejected_count, background)
        members, shares = [*tracker.examples, *tracker.merged], tracker.description.shares
        if not tracker.merged:
            break
    return Tracked(scores, top_words(stream.items[members], shares))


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


def _follow_stream(
    stream: Items, example_count: int, rejected_count: int, background: Sequence[int]
) -> tuple[LearnedTracker, dict[int, float]]:
    """Score the candidates, going back in time from the first example and then forward.

    The stream must hold the examples first, then the rejected items, then the candidates.
    """
    cluster_ids, days = np.array(stream.cluster_ids), stream.items["day"]
    judged = example_count + rejected_count
    places = judged + np.lexsort((cluster_ids[judged:], days[judged:]))
    tracker = LearnedTracker(
        stream.items,
        examples=range(example_count),
        background=places[np.isin(cluster_ids[places], background)],
        rejected=range(example_count, judged),
    )
    earlier = days[places] < days[:example_count].min()
    order = np.concatenate([places[earlier][::-1], places[~earlier]])
    scores = follow(tracker, order, thresholds.MERGE)
    return tracker, dict(zip(cluster_ids[order].tolist(), scores.tolist(), strict=True))
