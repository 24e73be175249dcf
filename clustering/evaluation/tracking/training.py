"""Fitting the tracker's scorer on trackers that run as the pages run them. Each file has an archive of its own."""

import random
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Floats
from clustering.engine.scorer import Score, Scorer
from clustering.engine.tracking import thresholds
from clustering.engine.tracking.features import PLAIN_COSINE
from clustering.evaluation.detection.training import FOLDS, Examples, fit, fold_of
from clustering.evaluation.tracking import stored
from clustering.evaluation.tracking.examples import watch_tasks
from clustering.evaluation.tracking.measuring import LabelledFile
from clustering.evaluation.tracking.protocol import SMALLEST_TOPIC, Run, Task, stories_by_event
from clustering.evaluation.tracking.scratch import scratch_archive
from clustering.tracking.archive import Settings

FEWEST_TOPICS = 10
NETWORKS = 6
EPOCHS = 15
SEEDS_AN_EVENT = 3
MOST_TASKS = 450
MOST_ROUGH_TASKS = 40
# A file counts by its number of topics, within these bounds.
LEAST_WEIGHT, MOST_WEIGHT = 20, 150
# A long storyline looks different from each part of it, so it gets a further seed for this many stories.
_STORIES_A_FURTHER_SEED = 100


class Archive(NamedTuple):
    file: LabelledFile
    process: Executor
    imported: stored.Imported

    def start_tasks(self, tasks: Sequence[Task], score: Score) -> Future[list[Run]]:
        return self.process.submit(stored.run_tasks, self.imported, tasks, Settings(score))


@contextmanager
def open_archives(files: Sequence[LabelledFile]) -> Iterator[list[Archive]]:
    with ExitStack() as stack:
        processes = [(file, stack.enter_context(scratch_archive())) for file in files]
        imports = [(file, each, each.submit(stored.import_records, file.records)) for file, each in processes]
        yield [Archive(file, process, imported.result()) for file, process, imported in imports]


def gather_examples(archives: Sequence[Archive]) -> list[Examples]:
    """Run, fit and run again, since a better scorer merges other clusters and so meets other topics."""
    rough = fit(_watch(archives, _plain_cosine, MOST_ROUGH_TASKS), networks=2, epochs=2 * EPOCHS)
    return _watch(archives, rough, MOST_TASKS)


def train(examples: Sequence[Examples], without_fold: int = -1) -> Scorer:
    return fit(examples, without_fold, NETWORKS, EPOCHS)


def run_all(archives: Sequence[Archive], score: Score) -> list[list[Run]]:
    return [runs.result() for runs in [each.start_tasks(each.file.tasks, score) for each in archives]]


def cross_validate(archives: Sequence[Archive], examples: Sequence[Examples]) -> list[list[Run]]:
    """Each topic is tracked by a scorer that was fitted without it."""
    started: list[list[Future[list[Run]]]] = [[] for _ in archives]
    for fold in range(FOLDS):
        score = train(examples, without_fold=fold)
        for archive, runs in zip(archives, started, strict=True):
            runs.append(
                archive.start_tasks([task for task in archive.file.tasks if fold_of(task.event) == fold], score)
            )
    return [[run for fold_runs in runs for run in fold_runs.result()] for runs in started]


def leave_each_file_out(archives: Sequence[Archive], examples: Sequence[Examples]) -> list[list[Run]]:
    started = [
        archive.start_tasks(archive.file.tasks, train([other for other in examples if other is not own]))
        for archive, own in zip(archives, examples, strict=True)
    ]
    return [runs.result() for runs in started]


def _watch(archives: Sequence[Archive], score: Score, most_tasks: int) -> list[Examples]:
    started = []
    for file, process, imported in archives:
        weight = min(max(len(file.tasks), LEAST_WEIGHT), MOST_WEIGHT)
        started.append(
            process.submit(watch_tasks, file.name, imported, _practice_tasks(file, most_tasks), score, weight)
        )
    return [examples.result() for examples in started]


def _plain_cosine(features: dict[str, Floats]) -> Floats:
    """Stands in for the scorer in the first run. It merges clusters whose cosine with the topic is above 0.3."""
    return 0.5 + 0.5 * np.tanh(15 * (features[PLAIN_COSINE] - 0.3) + thresholds.MERGE / 2)


def _practice_tasks(file: LabelledFile, most: int) -> list[Task]:
    """Any story of an event can be a seed, which gives far more to learn from than the protocol's one."""
    chance, tasks = random.Random(0), list[Task]()
    for event, places in stories_by_event([record.event for record in file.records]).items():
        if len(places) > 2:
            seeds = SEEDS_AN_EVENT + len(places) // _STORIES_A_FURTHER_SEED if len(places) >= SMALLEST_TOPIC else 1
            tasks += [Task(event, seed, places) for seed in chance.sample(places[:-1], seeds)]
    return chance.sample(tasks, min(len(tasks), most))
