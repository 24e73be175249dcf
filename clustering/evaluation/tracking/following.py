"""Tracking story by story, as in the TDT-2 study: above the merge threshold, a story joins the topic."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from clustering.engine.arrays import Floats, Integers

_FIRST_STEP, _LONGEST_STEP = 128, 2048
# One story hardly changes a large topic, so it is described again only when it has grown by this share.
_GROWTH = 0.2


class Tracker(Protocol):
    """Scores stories against one topic. A story is identified by its position in the tracker's stream."""

    merged: list[int]

    def score(self, places: Integers) -> Floats: ...

    def merge(self, places: Sequence[int]) -> None: ...

    def judge(self, place: int, relevant: bool) -> None: ...


@dataclass
class SimulatedReader:
    """Simulated feedback: a reader who judges the first few stories that are reported."""

    relevant: Container[int]
    threshold: float
    verdicts_left: int


def follow(tracker: Tracker, places: Integers, merge_threshold: float, reader: SimulatedReader | None = None) -> Floats:
    """Score the stories in this order. Each is scored against the topic with the earlier ones' merges and feedback."""
    scores = np.zeros(len(places))
    start, step = 0, _FIRST_STEP
    while start < len(places):
        ahead = places[start : start + step]
        scores[start : start + step] = found = tracker.score(ahead)
        if reader and reader.verdicts_left:
            wanted = 1
            taken = np.flatnonzero(found > reader.threshold)[:wanted]
            for place in ahead[taken].tolist():
                tracker.judge(place, place in reader.relevant)
                reader.verdicts_left -= 1
        else:
            wanted = 1 + int(len(tracker.merged) * _GROWTH)
            taken = np.flatnonzero(found > merge_threshold)[:wanted]
            if len(taken):
                tracker.merge(ahead[taken].tolist())
        # Scores past the story that changed the topic are out of date, and are worked out again.
        if len(taken) == wanted:
            start, step = start + int(taken[-1]) + 1, _FIRST_STEP
        else:
            start, step = start + step, min(2 * step, _LONGEST_STEP)
    return scores
