"""Tracking the events of a labelled set, each from one of its stories, and counting the errors."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Flags, Floats, Records
from clustering.engine.detection.centroids import from_stories
from clustering.engine.scorer import Score
from clustering.engine.text.analysis import Analyser
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.tracking.following import SimulatedReader, Tracker, follow
from clustering.engine.tracking.items import make_items
from clustering.engine.tracking.learned import BACKGROUND_STORIES, LearnedTracker
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.metrics import Errors

SMALLEST_TOPIC = 5
SEED_NUMBER = 4
_COUNTED_AT_ONCE = 25


class Task(NamedTuple):
    event: str
    seed: int
    later: list[int]  # the event's stories after the seed


class Run(NamedTuple):
    """The score of each story after a task's seed, and whether it is really on the topic."""

    scores: Floats
    on_topic: Flags


class LabelledStream:
    """A labelled set in the order of its file. A story's id is its position."""

    def __init__(self, labelled: LabelledSet) -> None:
        self.name = labelled.name
        self.articles = sorted(labelled.articles, key=lambda article: article.id)
        self.events: dict[str, list[int]] = defaultdict(list)
        for place, event in sorted(labelled.events.items()):
            self.events[event].append(place)
        self.tasks = [
            Task(event, places[SEED_NUMBER - 1], places[SEED_NUMBER:])
            for event, places in self.events.items()
            if len(places) >= SMALLEST_TOPIC
        ]

    @cached_property
    def items(self) -> Records:
        """Stories are weighed before they are counted, so that no weight depends on a later story."""
        analyser, frequencies, batches = Analyser(), Frequencies(), []
        for start in range(0, len(self.articles), _COUNTED_AT_ONCE):
            analysis = analyser.analyse(self.articles[start : start + _COUNTED_AT_ONCE])
            batches.append(from_stories(analysis, frequencies.weigh(analysis)))
            frequencies.count(analysis)
        return make_items(np.concatenate(batches), [article.language for article in self.articles])

    def start_learned(self, seed: int, merge_threshold: float, scorer: Score | None = None) -> LearnedTracker:
        """A tracker that has already gone through the stories before the seed, newest first, as it would an archive."""
        archive = np.arange(seed)[::-1]
        tracker = LearnedTracker(self.items, [seed], archive[:BACKGROUND_STORIES], scorer=scorer)
        follow(tracker, archive, merge_threshold)
        return tracker

    def run(self, task: Task, tracker: Tracker, merge_threshold: float, reader: SimulatedReader | None = None) -> Run:
        later = np.arange(task.seed + 1, len(self.articles))
        return Run(follow(tracker, later, merge_threshold, reader), np.isin(later, task.later))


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
