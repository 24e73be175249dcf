"""Tracking the events of a labelled set, each from one of its stories, and counting the errors."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Flags, Floats
from clustering.evaluation.metrics import Errors

SMALLEST_TOPIC = 5
SEED_NUMBER = 4


class Task(NamedTuple):
    """Stories are known by their place in the file."""

    event: str
    seed: int
    stories: list[int]  # all of the event's

    def on_topic(self, story_count: int) -> Flags:
        """Whether each story of the file is on the event."""
        return np.isin(np.arange(story_count), self.stories)

    def judge(self, scores: Floats) -> Run:
        """Of a score for every story of the file, only those after the seed are tested."""
        return Run(scores[self.seed + 1 :], self.on_topic(len(scores))[self.seed + 1 :])


class Run(NamedTuple):
    """The score of each story after a task's seed, and whether it is really on the topic."""

    scores: Floats
    on_topic: Flags


def stories_by_event(labels: Sequence[str | None]) -> dict[str, list[int]]:
    events = defaultdict(list)
    for place, event in enumerate(labels):
        if event:
            events[event].append(place)
    return events


def tasks_of(labels: Sequence[str | None]) -> list[Task]:
    events = stories_by_event(labels).items()
    return [Task(event, places[SEED_NUMBER - 1], places) for event, places in events if len(places) >= SMALLEST_TOPIC]


def mean_errors(runs: Sequence[Run], thresholds: Floats) -> list[Errors]:
    """The errors at each threshold. Topics count equally."""
    rates = np.zeros((2, len(thresholds)))
    for scores, on_topic in runs:
        on, off = np.sort(scores[on_topic]), np.sort(scores[~on_topic])
        rates[0] += np.searchsorted(on, thresholds, side="right") / len(on)
        rates[1] += (len(off) - np.searchsorted(off, thresholds, side="right")) / max(len(off), 1)
    return [Errors(*pair) for pair in (rates.T / len(runs)).tolist()]


def errors_at(runs: Sequence[Run], threshold: float) -> Errors:
    return mean_errors(runs, np.array([threshold]))[0]
