"""What the scorer learns from: the clusters that running trackers meet. All of this runs in a scratch archive."""

from collections.abc import Iterator, Sequence

import numpy as np

from clustering.engine.arrays import Floats
from clustering.engine.scorer import Score
from clustering.engine.tracking.features import PLAIN_COSINE
from clustering.evaluation.detection.training import Examples, fold_of
from clustering.evaluation.metrics import Errors
from clustering.evaluation.tracking.protocol import Task
from clustering.evaluation.tracking.stored import Imported
from clustering.tracking.archive import Settings, track

_CLOSEST_KEPT = 30
_LEAST_KEPT_SHARE = 0.02
_MOST_ON_TOPIC = 100
# With only a few stories after a seed, one false alarm would outweigh everything else.
_FEWEST_OFF_TOPIC = 50


def watch_tasks(name: str, imported: Imported, tasks: Sequence[Task], score: Score, weight: float) -> Examples:
    """Each example is weighted by what an error on it would cost, times `weight` shared among the tasks."""
    chance = np.random.default_rng(0)
    names: list[str] = []
    inputs, stakes, folds = [], [], []
    for task in tasks:
        for features, gains in _watch_task(imported, task, score):
            kept_share = _share_to_keep(features, gains)
            kept = (chance.random(len(gains)) < kept_share) & (gains != 0)
            names = [name for name in features if name != PLAIN_COSINE]
            inputs.append(np.array([features[name][kept] for name in names], dtype=np.float32).T)
            stakes.append((gains / kept_share)[kept] * weight / len(tasks))
            folds += [[fold_of(task.event)]] * int(kept.sum())
    signed = np.concatenate(stakes)
    return Examples(name, names, np.concatenate(inputs), signed > 0, np.abs(signed), np.array(folds))


def _watch_task(imported: Imported, task: Task, score: Score) -> Iterator[tuple[dict[str, Floats], Floats]]:
    """Each batch that was scored, with what reporting each of its clusters would save. A repeat shares that saving."""
    batches: list[tuple[list[int], dict[str, Floats]]] = []
    track(imported.seed_of(task), {}, settings=Settings(score, watch=lambda *batch: batches.append(batch)))
    on_topic, clusters = task.on_topic(len(imported.clusters))[task.seed + 1 :], imported.clusters[task.seed + 1 :]
    miss, false_alarm = Errors(1 / on_topic.sum(), 0), Errors(0, 1 / max(int((~on_topic).sum()), _FEWEST_OFF_TOPIC))
    gains = np.bincount(clusters, np.where(on_topic, miss.cost, -false_alarm.cost), imported.clusters.max() + 1)
    times_scored = np.bincount([cluster for ids, _ in batches for cluster in ids])
    for ids, features in batches:
        yield features, gains[ids] / times_scored[ids]


def _share_to_keep(features: dict[str, Floats], gains: Floats) -> Floats:
    """Clusters that are plainly off the topic are only sampled, as are those of a very long storyline."""
    closeness = features[PLAIN_COSINE] + 0.15 * features["country cosine"] ** 2 + 0.2 * features["same topic"]
    ranks = np.argsort(np.argsort(-closeness)) + 1
    on_topic_share = min(1, _MOST_ON_TOPIC / max(int((gains > 0).sum()), 1))
    return np.where(gains > 0, on_topic_share, np.clip(_CLOSEST_KEPT / ranks, _LEAST_KEPT_SHARE, 1))
