"""How well a method follows each event of a labelled set from one of its stories."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from django.core.management.base import CommandError

from clustering.engine.arrays import Floats
from clustering.engine.tracking import thresholds
from clustering.engine.tracking.following import SimulatedReader, Tracker
from clustering.evaluation.files import read_labelled
from clustering.evaluation.tracking import okapi_baseline
from clustering.evaluation.tracking.protocol import SMALLEST_TOPIC, LabelledStream, Run, errors_at, mean_errors
from scraper.stories.files.reader import StoryFile

VERDICTS_A_TOPIC = 10


@dataclass(frozen=True)
class Method:
    start: Callable[[int, float], Tracker]  # makes a tracker, given a seed and a merge threshold
    threshold: float
    merge_threshold: float
    thresholds_tried: Floats
    merge_thresholds_tried: Sequence[float]


def read_stream(file: StoryFile) -> LabelledStream:
    stream = LabelledStream(read_labelled(file))
    if not stream.tasks:
        raise CommandError(f"{file.path}: tracking needs an event with {SMALLEST_TOPIC} or more stories")
    return stream


def choose_method(name: str, stream: LabelledStream) -> Method:
    if name == "okapi":
        words = okapi_baseline.OkapiStream(stream.articles)
        return Method(
            start=lambda seed, _: okapi_baseline.OkapiTracker(words, seed),
            threshold=okapi_baseline.REPORT,
            merge_threshold=okapi_baseline.MERGE,
            thresholds_tried=np.geomspace(0.0001, 0.3, 141),
            merge_thresholds_tried=(0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.3),
        )
    return Method(
        start=stream.start_learned,
        threshold=thresholds.REPORT,
        merge_threshold=thresholds.MERGE,
        thresholds_tried=np.linspace(-6, 8, 141),
        merge_thresholds_tried=(0, 1, 2, 3, 3.5, 4, 5, 6, 8, 12),
    )


def track_all(stream: LabelledStream, method: Method, merge_threshold: float, verdicts: int = 0) -> list[Run]:
    """Track every topic.

    A simulated reader judges the first `verdicts` reports of each, after they have been scored.
    """
    return [
        stream.run(
            task,
            method.start(task.seed, merge_threshold),
            merge_threshold,
            SimulatedReader(set(task.later), method.threshold, verdicts),
        )
        for task in stream.tasks
    ]


def measure(stream: LabelledStream, method: Method, runs: Sequence[Run]) -> dict[str, float]:
    errors = errors_at(runs, method.threshold)
    best_cost, best_threshold = find_best(runs, np.append(method.thresholds_tried, method.threshold))
    with_feedback = track_all(stream, method, method.merge_threshold, VERDICTS_A_TOPIC)
    figures = {
        "stories": len(stream.articles),
        "topics": len(runs),
        "threshold": method.threshold,
        "miss": errors.miss,
        "false_alarm": errors.false_alarm,
        "cost": errors.cost,
        "best_threshold": best_threshold,
        "best_cost": best_cost,
        "feedback_cost": errors_at(with_feedback, method.threshold).cost,
    }
    return {name: round(value, 4) for name, value in figures.items()}


def find_best(runs: Sequence[Run], tried: Floats) -> tuple[float, float]:
    """The lowest cost, and the middle one of the thresholds that give it."""
    costs = np.array([errors.cost for errors in mean_errors(runs, tried)])
    equal = np.sort(tried[costs == costs.min()])
    return float(costs.min()), float(equal[len(equal) // 2])


def reported_places(stream: LabelledStream, method: Method, runs: Sequence[Run]) -> dict[int, list[int]]:
    """The stories said to be on each seed's topic."""
    return {
        task.seed: (np.flatnonzero(run.scores > method.threshold) + task.seed + 1).tolist()
        for task, run in zip(stream.tasks, runs, strict=True)
    }
