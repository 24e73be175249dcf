"""Gives the clusters of each batch their topics."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import F

from clustering.engine.arrays import Records
from clustering.engine.frequencies import Frequencies
from clustering.engine.outcome import Merge
from clustering.models import Cluster, Topic


class ClusterUpdate(NamedTuple):
    id: int
    topic_id: int | None  # None for a new cluster
    continues: int | None  # the full cluster, older than this one, whose topic it must share
    headline: str
    language: str
    last_published: datetime


class TopicAssigner:
    """Each writer keeps one, and replaces it whenever its memory may no longer match the database."""

    def assign(
        self, clusters: Sequence[ClusterUpdate], centroids: Records, merges: Sequence[Merge], frequencies: Frequencies
    ) -> list[int]:
        """The topic of each new or changed cluster, in order of id. This runs in the commit, before they are saved."""
        for merge in merges:
            Topic.objects.filter(clusters=merge.absorbed).update(cluster_count=F("cluster_count") - 1)
        founders = [cluster for cluster in clusters if cluster.topic_id is None and cluster.continues is None]
        opened = Topic.objects.bulk_create(
            Topic(name=each.headline[:200], cluster_count=1, last_published=each.last_published) for each in founders
        )
        topic_of = {cluster.id: topic.pk for cluster, topic in zip(founders, opened, strict=True)}
        for cluster in clusters:
            if cluster.topic_id:
                topic_of[cluster.id] = cluster.topic_id
                older = Topic.objects.filter(pk=cluster.topic_id, last_published__lt=cluster.last_published)
                older.update(last_published=cluster.last_published)
            elif cluster.continues:
                topic_of[cluster.id] = (
                    topic_of.get(cluster.continues) or Cluster.objects.get(pk=cluster.continues).topic_id
                )
                Topic.objects.filter(pk=topic_of[cluster.id]).update(cluster_count=F("cluster_count") + 1)
        return [topic_of[cluster.id] for cluster in clusters]
