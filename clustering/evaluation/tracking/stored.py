"""Trackers as the pages run them, on a labelled file that has been imported. All of this runs in a scratch archive."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Floats, Integers
from clustering.engine.tracking import thresholds
from clustering.evaluation.tracking.protocol import Run, Task
from clustering.models import Membership
from clustering.tracking.archive import Settings, track
from clustering.writer.run import cluster_waiting
from scraper.parsing.items import StoryRecord
from scraper.stories.store import store_imported


class Imported(NamedTuple):
    """The id of each record's story and of its main cluster, or 0 if it has none."""

    stories: Integers
    clusters: Integers

    def seed_of(self, task: Task) -> dict[int, list[int]]:
        return {int(self.clusters[task.seed]): [int(self.stories[task.seed])]}

    def by_story(self, scores: Mapping[int, float]) -> Floats:
        """Each story has its cluster's score. A cluster that was no candidate is never reported."""
        return np.array([scores.get(cluster, -np.inf) for cluster in self.clusters.tolist()])


def import_records(records: Sequence[StoryRecord]) -> Imported:
    stories = [story or 0 for story in store_imported(records)]
    cluster_waiting()
    cluster_of = dict(Membership.objects.filter(main=True).values_list("story", "cluster"))
    return Imported(np.array(stories), np.array([cluster_of.get(story, 0) for story in stories]))


def run_tasks(imported: Imported, tasks: Sequence[Task], settings: Settings, verdicts: int = 0) -> list[Run]:
    """A simulated reader judges the first `verdicts` clusters that each tracker reports, after they are counted."""
    runs = []
    for task in tasks:
        scores = imported.by_story(track(imported.seed_of(task), {}, settings=settings).scores)
        runs.append(task.judge(_with_feedback(imported, task, settings, scores, verdicts) if verdicts else scores))
    return runs


def _with_feedback(imported: Imported, task: Task, settings: Settings, scores: Floats, verdicts: int) -> Floats:
    """The scores of the stories after the last verdict are replaced, apart from those in the judged clusters."""
    relevant, rejected = imported.seed_of(task), dict[int, list[int]]()
    on_topic, last_judged = task.on_topic(len(scores)), len(scores)
    for place in (task.seed + 1 + np.flatnonzero(scores[task.seed + 1 :] > thresholds.REPORT)).tolist():
        cluster = int(imported.clusters[place])
        if cluster not in relevant | rejected and len(relevant | rejected) <= verdicts:
            members, last_judged = imported.clusters == cluster, place
            side = relevant if on_topic[members].mean() >= 0.5 else rejected
            side[cluster] = imported.stories[members].tolist()
    kept = (np.arange(len(scores)) <= last_judged) | np.isin(imported.clusters, [*relevant, *rejected])
    return np.where(kept, scores, imported.by_story(track(relevant, rejected, settings=settings).scores))
