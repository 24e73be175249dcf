"""How well a method follows each event of a labelled set from one of its stories."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from django.core.management.base import CommandError

from clustering.engine.arrays import Floats
from clustering.engine.tracking import thresholds
from clustering.evaluation.files import read_labelled, read_records
from clustering.evaluation.tracking import okapi_baseline, stored
from clustering.evaluation.tracking.protocol import SMALLEST_TOPIC, Run, Task, errors_at, mean_errors, tasks_of
from clustering.evaluation.tracking.scratch import scratch_archive
from clustering.tracking.archive import Settings
from scraper.parsing.items import StoryRecord
from scraper.stories.files.reader import StoryFile

VERDICTS_A_TOPIC = 10


class LabelledFile(NamedTuple):
    name: str
    records: list[StoryRecord]
    tasks: list[Task]


@dataclass(frozen=True)
class Method:
    # Tracks every topic, given a merge threshold and how many reports of each a simulated reader judges.
    run: Callable[[float, int], list[Run]]
    threshold: float
    merge_threshold: float
    thresholds_tried: Floats
    merge_thresholds_tried: Sequence[float]


def read_topics(file: StoryFile) -> LabelledFile:
    records = read_records(file)
    if not (tasks := tasks_of([record.event for record in records])):
        raise CommandError(f"{file.path}: tracking needs an event with {SMALLEST_TOPIC} or more stories")
    return LabelledFile(file.path.name.partition(".")[0], records, tasks)


def okapi_method(file: StoryFile, tasks: Sequence[Task]) -> Method:
    stream = okapi_baseline.OkapiStream(sorted(read_labelled(file).articles, key=lambda article: article.id))
    return Method(
        run=partial(okapi_baseline.run_tasks, stream, tasks),
        threshold=okapi_baseline.REPORT,
        merge_threshold=okapi_baseline.MERGE,
        thresholds_tried=np.geomspace(0.0001, 0.3, 141),
        merge_thresholds_tried=(0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.3),
    )


@contextmanager
def learned_method(labelled: LabelledFile) -> Iterator[Method]:
    with scratch_archive() as archive:
        imported = archive.submit(stored.import_records, labelled.records).result()

        def run(merge_threshold: float, verdicts: int) -> list[Run]:
            settings = Settings(merge_threshold=merge_threshold)
            return archive.submit(stored.run_tasks, imported, labelled.tasks, settings, verdicts).result()

        yield Method(
            run=run,
            threshold=thresholds.REPORT,
            merge_threshold=thresholds.MERGE,
            thresholds_tried=np.linspace(-6, 8, 141),
            merge_thresholds_tried=[thresholds.MERGE + step for step in (-2, -1, 0, 1, 3, 9)],
        )


def measure(labelled: LabelledFile, method: Method, runs: Sequence[Run]) -> dict[str, float]:
    errors = errors_at(runs, method.threshold)
    best_cost, best_threshold = find_best(runs, np.append(method.thresholds_tried, method.threshold))
    with_feedback = method.run(method.merge_threshold, VERDICTS_A_TOPIC)
    figures = {
        "stories": len(labelled.records),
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


def reported_places(tasks: Sequence[Task], method: Method, runs: Sequence[Run]) -> dict[int, list[int]]:
    """The stories said to be on each seed's topic."""
    return {
        task.seed: (np.flatnonzero(run.scores > method.threshold) + task.seed + 1).tolist()
        for task, run in zip(tasks, runs, strict=True)
    }
