"""Gives the clusters of each batch their topics."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Max

from clustering.database.ids import among
from clustering.database.raw_sql import skip_used_ids
from clustering.engine.arrays import Records
from clustering.engine.detection.outcome import Merge
from clustering.engine.scorer import shipped_scorer
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.text.shortening import shorten
from clustering.engine.topics.grouper import Grouper, Grouping
from clustering.engine.topics.naming import LONGEST_NAME
from clustering.engine.topics.records import subjects_of
from clustering.engine.topics.themes import large_topics
from clustering.models import Cluster, Topic, TopicCentroid
from clustering.topics.memory import TopicMemory
from clustering.topics.nesting import inherit_parents, nest_topics
from clustering.topics.summaries import summarise_topics
from scraper.database.raw_sql import insert_rows, run_for_each, stored_time


class _TopicRow(NamedTuple):
    id: int
    name: str
    subject: str
    cluster_count: int
    first_published: str
    last_published: str


class _TopicChoice(NamedTuple):
    topic_id: int
    by_editor: bool


class ClusterUpdate(NamedTuple):
    """What topic assignment needs to know about a cluster that a batch opened or changed."""

    id: int
    topic_id: int | None  # None for a new cluster
    former_size: int  # in stories, without reprints
    continues: int | None  # the older, full cluster that this one continues, and whose topic it must share
    headline: str
    language: str
    first_published: datetime
    last_published: datetime


class TopicAssigner:
    """Assigns topics, with recent ones held in memory. A writer replaces it when the database may have changed."""

    def __init__(self) -> None:
        self._grouper = Grouper(shipped_scorer("clustering.engine.topics"))
        self._memory = TopicMemory(self._grouper.pool)
        self._touched: set[int] = set()
        self._unsummarised: set[int] = set()
        self._former_sizes: dict[int, int] = {}

    def assign(
        self,
        clusters: Sequence[ClusterUpdate],
        centroids: Records,
        merges: Sequence[Merge],
        frequencies: Frequencies,
        settle: bool,
    ) -> list[int]:
        """The topic of each new or changed cluster.

        Call this in the batch's transaction, before saving the clusters. Only with `settle` are topics joined.
        """
        if not clusters:
            return []
        grouper = self._grouper
        grouper.curated = set(Topic.objects.filter(curated=True).values_list("pk", flat=True))
        clusters, departures = _follow_merges(clusters, merges)
        full = Cluster.objects.filter(pk__in={cluster.continues for cluster in clusters if cluster.continues})
        topic_of = dict(full.values_list("pk", "topic_id"))
        known = {cluster.topic_id for cluster in clusters if cluster.topic_id}
        known.update(topic_of.values(), *departures)
        self._memory.focus(centroids["last_day"].min().item(), centroids["last_day"].max().item())
        self._memory.recall(known)
        self._former_sizes = large_topics(grouper.pool)

        grouping = grouper.take_in(clusters, centroids, (Topic.objects.aggregate(last=Max("pk"))["last"] or 0) + 1)
        topic_of.update(zip((cluster.id for cluster in clusters), grouping.topics, strict=True))
        for topic, other in departures:
            if grouping.survivor_of(topic) in grouper.pool:
                grouper.leave(grouping, topic, other)
        for cluster in clusters:
            if cluster.continues:
                grouper.join(grouping, topic_of[cluster.continues], topic_of[cluster.id])
        if settle:
            grouper.settle(grouping, frequencies)

        # A new topic with one cluster is inserted with its summary, so only the other topics need summarising.
        self._unsummarised = {grouping.survivor_of(topic) for topic in (*known, *grouping.survivors)}
        self._touched = self._unsummarised | grouping.changed
        self._unsummarised |= self._save(grouping, clusters)
        return [grouping.survivor_of(topic) for topic in grouping.topics]

    def finish(self, rebuilding: bool, settle: bool) -> None:
        """Summarise and store the topics that changed. Call this once the clusters and their centroids are saved."""
        summarise_topics(self._unsummarised)
        if rebuilding:
            self._memory.rebuild(self._touched)
        held = sorted(topic for topic in self._touched if topic in self._grouper.pool)
        self._memory.save(held)
        if rebuilding:
            self._save_subjects(held)
        if settle:
            summarise_topics(nest_topics(self._grouper.pool, held, {} if rebuilding else self._former_sizes))
        self._memory.release(held)
        self._touched, self._unsummarised = set(), set()

    def rebuild(self, topic_ids: Collection[int]) -> None:
        """Store new records for these topics, whose clusters an editor has changed. No topic is merged."""
        self._touched = set(topic_ids)
        self.finish(rebuilding=True, settle=False)

    def _save(self, grouping: Grouping, clusters: Sequence[ClusterUpdate]) -> set[int]:
        """Store the new topics and the merges. Returns the storylines that lost a topic to a merge."""
        first_clusters = {
            topic: cluster
            for topic, cluster in zip(grouping.topics, clusters, strict=True)
            if not cluster.topic_id and topic not in grouping.survivors
        }
        subjects = subjects_of(self._grouper.pool.get(first_clusters))
        rows = [
            _TopicRow(
                id=topic,
                name=shorten(cluster.headline, LONGEST_NAME),
                subject=subject,
                cluster_count=1,
                first_published=stored_time(cluster.first_published),
                last_published=stored_time(cluster.last_published),
            )
            for (topic, cluster), subject in zip(first_clusters.items(), subjects, strict=True)
        ]
        insert_rows(Topic, _TopicRow._fields, rows)
        skip_used_ids(Topic)
        self._save_subjects(sorted(grouping.changed.difference(first_clusters)))
        absorbed = [topic for topic in grouping.survivors if topic < grouping.first_new]
        return _redirect({topic: grouping.survivor_of(topic) for topic in absorbed})

    def _save_subjects(self, topic_ids: list[int]) -> None:
        subjects = subjects_of(self._grouper.pool.get(topic_ids))
        run_for_each(
            "UPDATE clustering_topic SET subject = %s WHERE id = %s AND subject <> %s",
            list(zip(subjects, topic_ids, subjects, strict=True)),
        )


def _follow_merges(
    clusters: Sequence[ClusterUpdate], merges: Sequence[Merge]
) -> tuple[Sequence[ClusterUpdate], list[tuple[int, int]]]:
    """Decide the topic of each pair of merged clusters: the survivor's, unless an editor chose only the other's.

    Returns the clusters with those topics, and for each merge the topic that loses a cluster and the one that keeps it.
    """
    if not merges:
        return clusters, []
    involved = Cluster.objects.filter(pk__in={pk for merge in merges for pk in (merge.absorbed, merge.survivor)})
    stored = {
        pk: _TopicChoice(topic, fixed) for pk, topic, fixed in involved.values_list("pk", "topic_id", "topic_fixed")
    }
    departures = []
    for merge in merges:
        leaving, staying = stored[merge.absorbed], stored[merge.survivor]
        if leaving.by_editor and not staying.by_editor:
            leaving, staying = staying, leaving
            stored[merge.survivor] = staying
            Cluster.objects.filter(pk=merge.survivor).update(topic_fixed=True)
        departures.append((leaving.topic_id, staying.topic_id))
    updated = [each._replace(topic_id=stored[each.id].topic_id) if each.id in stored else each for each in clusters]
    return updated, departures


def _redirect(survivors: dict[int, int]) -> set[int]:
    """Move the clusters of each absorbed topic to its survivor, and record the merge. Returns their parents."""
    if not survivors:
        return set()
    moves = [(survivor, topic) for topic, survivor in survivors.items()]
    run_for_each("UPDATE clustering_cluster SET topic_id = %s WHERE topic_id = %s", moves)
    Topic.record_merges(survivors)
    Topic.objects.filter(pk__in=among(survivors)).update(cluster_count=0)
    TopicCentroid.objects.filter(pk__in=survivors).delete()
    return inherit_parents(survivors)
