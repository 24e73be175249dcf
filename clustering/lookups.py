"""The small reads that most pages need."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Topic, WriterState


def current_generation() -> int | None:
    """A number that rises whenever clusters change, for use in cache keys. It is None until the first change."""
    return next((generation for (generation,) in _generations()), None)


def clusters_by_id(cluster_ids: Iterable[int]) -> dict[int, Cluster]:
    return {cluster.pk: cluster for cluster in _clusters(cluster_ids)}


def load_topic(cluster: Cluster) -> None:
    """Set `cluster.topic` from a prepared query, which is quicker than letting the ORM fetch it."""
    for topic in _topics(cluster.topic_id):
        cluster.topic = topic


def parent_topics(topic_ids: Iterable[int]) -> dict[int, int]:
    """For each topic, the id of its storyline, or else its own."""
    return {pk: parent or pk for pk, parent in _parents(set(topic_ids))}


@prepared
def _parents(topic_ids: Id) -> QuerySet[Any]:
    return Topic.objects.filter(pk__in=topic_ids).values_list("pk", "parent")


@prepared
def _generations() -> QuerySet[Any]:
    return WriterState.objects.values_list("generation")


@prepared
def _clusters(cluster_ids: Id) -> QuerySet[Cluster]:
    return Cluster.objects.filter(pk__in=cluster_ids)


@prepared
def _topics(topic_id: Id) -> QuerySet[Topic]:
    return Topic.objects.filter(pk=topic_id)


def clusters_in_order(cluster_ids: Sequence[int]) -> list[Cluster]:
    clusters = clusters_by_id(cluster_ids)
    return [clusters[pk] for pk in cluster_ids if pk in clusters]
