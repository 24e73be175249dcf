"""Measures of detection quality, as used in the Topic Detection and Tracking evaluations."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

_MISS_COST, _FALSE_ALARM_COST, _TARGET_SHARE = 10, 1, 0.02


class Judged(NamedTuple):
    event: Hashable
    cluster: Hashable


class Errors(NamedTuple):
    miss: float
    false_alarm: float

    @property
    def cost(self) -> float:
        """0 is perfect, and 1 is the cost of always saying no."""
        weighed = _MISS_COST * self.miss * _TARGET_SHARE + _FALSE_ALARM_COST * self.false_alarm * (1 - _TARGET_SHARE)
        return weighed / (_MISS_COST * _TARGET_SHARE)


class BCubed(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall)


def b_cubed(stories: Sequence[Judged]) -> BCubed:
    return mean_b_cubed(b_cubed_by_story(stories))


def b_cubed_by_story(stories: Sequence[Judged]) -> list[BCubed]:
    """The share of each story's cluster that is on its event, and the share of its event that is in its cluster."""
    shared, events, clusters = _tally(stories)
    return [BCubed(shared[each] / clusters[each.cluster], shared[each] / events[each.event]) for each in stories]


def mean_b_cubed(scores: Sequence[BCubed]) -> BCubed:
    return BCubed(_mean(score.precision for score in scores), _mean(score.recall for score in scores))


def detection_errors(stories: Sequence[Judged]) -> Errors:
    """Each event of two or more stories is matched with its cheapest cluster, and events count equally."""
    shared, events, clusters = _tally(stories)
    options = defaultdict(list)
    for (event, cluster), count in shared.items():
        if events[event] > 1:
            others = max(len(stories) - events[event], 1)
            options[event].append(Errors(1 - count / events[event], (clusters[cluster] - count) / others))
    best = [min(errors, key=lambda each: each.cost) for errors in options.values()]
    return Errors(_mean(each.miss for each in best), _mean(each.false_alarm for each in best))


def new_event_errors(stories: Sequence[Judged]) -> Errors:
    """Is the first story of each event, and no other, the first of its cluster? Stories are in order of time."""
    events, clusters = set(), set()
    misses, false_alarms = [], []
    for event, cluster in stories:
        if event in events:
            false_alarms.append(cluster not in clusters)
        else:
            misses.append(cluster in clusters)
        events.add(event)
        clusters.add(cluster)
    return Errors(_mean(misses), _mean(false_alarms))


def link_errors(stories: Sequence[Judged]) -> Errors:
    """Over all pairs of stories: are they in one cluster exactly when they are on one event?"""
    right, same_event, same_cluster = (sum(n * (n - 1) // 2 for n in tally.values()) for tally in _tally(stories))
    unrelated = len(stories) * (len(stories) - 1) // 2 - same_event
    return Errors((same_event - right) / max(same_event, 1), (same_cluster - right) / max(unrelated, 1))


def _tally(stories: Sequence[Judged]) -> tuple[Counter[Judged], Counter[Hashable], Counter[Hashable]]:
    return Counter(stories), Counter(story.event for story in stories), Counter(story.cluster for story in stories)


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / max(len(listed), 1)
