"""Fitting the tracker's scorer on the stories that the running tracker itself meets."""

import random
from collections.abc import Sequence
from functools import cache

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers
from clustering.engine.scorer import Score, Scorer
from clustering.engine.tracking import thresholds
from clustering.evaluation.detection.training import FOLDS, Examples, fit, fold_of
from clustering.evaluation.metrics import Errors
from clustering.evaluation.tracking.protocol import LabelledStream, Run, Task

FEWEST_TOPICS = 10
MOST_TASKS = 500
SEEDS_AN_EVENT = 3
NETWORKS = 5
# A file counts by its number of topics, up to this many.
FULL_WEIGHT_TOPICS = 150
_CLOSEST_KEPT = 50
_LEAST_KEPT_SHARE = 0.03


def train(streams: Sequence[LabelledStream], without_fold: int = -1) -> Scorer:
    """Run, fit and run again, since a better scorer merges other stories and so meets other topics."""
    rough = fit([_watch_plain_cosine(stream) for stream in streams], without_fold, networks=1)
    return fit([_watch_stream(stream, rough, without_fold) for stream in streams], networks=NETWORKS)


def run_tasks(stream: LabelledStream, tasks: Sequence[Task], score: Score) -> list[Run]:
    return [
        stream.run(task, stream.start_learned(task.seed, thresholds.MERGE, score), thresholds.MERGE) for task in tasks
    ]


def cross_validate(streams: Sequence[LabelledStream]) -> list[list[Run]]:
    """Each topic is tracked by a scorer that was fitted without it."""
    runs: list[list[Run]] = [[] for _ in streams]
    for fold in range(FOLDS):
        score = train(streams, without_fold=fold)
        for stream, held_out in zip(streams, runs, strict=True):
            held_out += run_tasks(stream, [task for task in stream.tasks if fold_of(task.event) == fold], score)
    return runs


def leave_each_set_out(streams: Sequence[LabelledStream]) -> list[list[Run]]:
    return [run_tasks(each, each.tasks, train([other for other in streams if other is not each])) for each in streams]


@cache
def _watch_plain_cosine(stream: LabelledStream) -> Examples:
    """The examples from a run with no fitted scorer. They are the same for every fold, so they are cached."""
    return _watch_stream(stream, _plain_cosine)


def _plain_cosine(features: dict[str, Floats]) -> Floats:
    """Stands in for the scorer in the first run.

    It merges stories whose cosine with the examples is above about 0.3.
    """
    return 0.5 + 0.5 * np.tanh(5 * (features["examples cosine"] ** 2 - 0.3) + thresholds.MERGE / 2)


def _practice_tasks(stream: LabelledStream) -> list[Task]:
    """Any story of an event can be a seed, which gives far more to learn from than the protocol's one."""
    chance = random.Random(0)
    tasks = [
        Task(event, places[number], places[number + 1 :])
        for event, places in stream.events.items()
        if len(places) > 2
        for number in chance.sample(range(len(places) - 1), SEEDS_AN_EVENT if len(places) > 4 else 1)
    ]
    return chance.sample(tasks, min(len(tasks), MOST_TASKS))


def _watch_stream(stream: LabelledStream, score: Score, without_fold: int = -1) -> Examples:
    """Collect examples, each weighted by what an error on it would cost.

    Those plainly off the topic are only sampled.
    """
    chance = np.random.default_rng(0)
    tasks = [task for task in _practice_tasks(stream) if fold_of(task.event) != without_fold]
    names: list[str] = []
    inputs, labels, weights = [], [], []
    for task in tasks:
        features, on_topic = _watch_task(stream, task, score)
        names = list(features)
        closeness = features["body cosine"] ** 2 + 0.15 * features["country cosine"] ** 2
        ranks = np.argsort(np.argsort(-closeness)) + 1
        kept_share = np.where(on_topic, 1, np.clip(_CLOSEST_KEPT / ranks, _LEAST_KEPT_SHARE, 1))
        kept = chance.random(len(on_topic)) < kept_share
        miss, false_alarm = Errors(1 / on_topic.sum(), 0), Errors(0, 1 / max(int((~on_topic).sum()), 1))
        inputs.append(np.array(list(features.values()), dtype=np.float32).T[kept])
        labels.append(on_topic[kept])
        weights.append((np.where(on_topic, miss.cost, false_alarm.cost) / kept_share)[kept])
    same = np.concatenate(labels)
    importance = min(len(stream.tasks), FULL_WEIGHT_TOPICS) / len(tasks)
    folds = np.repeat([fold_of(task.event) for task in tasks], [len(each) for each in labels])[:, None]
    return Examples(stream.name, names, np.concatenate(inputs), same, np.concatenate(weights) * importance, folds)


def _watch_task(stream: LabelledStream, task: Task, score: Score) -> tuple[dict[str, Floats], Flags]:
    tracker = stream.start_learned(task.seed, thresholds.MERGE, score)
    seen: dict[str, Floats] = {}

    def watch(places: Integers, features: dict[str, Floats]) -> None:
        for name, values in features.items():
            if name not in seen:
                seen[name] = np.zeros(len(stream.articles), dtype=np.float32)
            seen[name][places] = values

    tracker.watch = watch
    run = stream.run(task, tracker, thresholds.MERGE)
    return {name: values[task.seed + 1 :] for name, values in seen.items()}, run.on_topic
